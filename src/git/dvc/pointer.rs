//! What a `.dvc` file, a `dvc.lock` or the listing of a tracked folder says.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Md5, yaml};

pub const LOCK: &str = "dvc.lock";
/// The ending of a pointer, and the name of the folder that marks a DVC project.
pub const DOT_DVC: &str = ".dvc";

pub fn is_pointer(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name == LOCK || name.ends_with(DOT_DVC) && name != DOT_DVC
}

/// The `dvc.yaml` that goes with a pointer, if that is a lock.
pub fn pipeline_of(pointer: &str) -> Option<String> {
    pointer.strip_suffix(LOCK).map(|folder| format!("{folder}dvc.yaml"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Holds {
    File(Md5),
    /// The md5 is that of its listing.
    Folder(Md5),
    /// The pointer cannot be read, or gives no md5.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Output {
    /// From the repository's root.
    pub path: String,
    pub holds: Holds,
}

/// The outputs that one version of a pointer file keeps in the cache.
#[derive(Debug, Default)]
pub struct Pointer {
    /// Sorted.
    pub outputs: Vec<Output>,
    /// The outputs of stages that `dvc.yaml` does not have. DVC leaves them in the lock, and ignores them.
    pub left_over: Vec<Output>,
    /// How the paths end whose stage has a variable in its `wdir`.
    pub unplaced: Vec<String>,
    pub sizes: Vec<(Md5, u64)>,
    pub is_unreadable: bool,
}

impl Pointer {
    /// `pipeline` is the `dvc.yaml` beside a lock, if there is one.
    pub fn parse(path: &str, bytes: &[u8], pipeline: Option<&[u8]>) -> Self {
        let (folder, mut pointer) = (path.rsplit_once('/').map_or("", |(folder, _)| folder), Self::default());
        let read = yaml::parse(bytes).and_then(|top| match path.ends_with(DOT_DVC) {
            true => pointer.add_stage(folder, &top, &top, ""),
            false => pointer.add_lock(folder, &top, pipeline),
        });
        if read.is_none() {
            return Self::unreadable(path, bytes);
        }
        pointer.outputs.sort();
        pointer
    }

    /// It may stand for the file that it is named after, and for any path that it mentions.
    pub fn unreadable(path: &str, bytes: &[u8]) -> Self {
        let (folder, text) = (path.rsplit_once('/').map_or("", |(folder, _)| folder), String::from_utf8_lossy(bytes));
        let mentioned = text.lines().filter_map(|line| line.trim_start_matches([' ', '-']).strip_prefix("path:"));
        let mentioned = mentioned.filter_map(|name| joined(folder, name.trim().trim_matches(['"', '\''])));
        let paths = mentioned.chain(path.strip_suffix(DOT_DVC).map(str::to_owned));
        let mut outputs: Vec<Output> = paths.map(|path| Output { path, holds: Holds::Unknown }).collect();
        outputs.sort();
        Self { outputs, is_unreadable: true, ..Self::default() }
    }

    fn add_lock(&mut self, folder: &str, lock: &Value, pipeline: Option<&[u8]>) -> Option<()> {
        let pipeline = match pipeline {
            Some(bytes) => Some(yaml::parse(bytes)?),
            None => None,
        };
        // DVC 1 has its stages at the top.
        let stages = if lock.get("schema").is_some() { &lock["stages"] } else { lock.get("stages").unwrap_or(lock) };
        if is_empty(stages) {
            return Some(());
        }
        for (name, locked) in stages.as_object()? {
            let (group, item) = name.split_once('@').unwrap_or((name, ""));
            let declared = pipeline.as_ref().map(|pipeline| &pipeline["stages"][group]);
            let count = self.outputs.len();
            let stage = declared.map_or(&Value::Null, |stage| stage.get("do").unwrap_or(stage));
            self.add_stage(folder, locked, stage, item)?;
            if declared.is_some_and(Value::is_null) {
                self.left_over.extend(self.outputs.drain(count..));
            }
        }
        Some(())
    }

    /// `locked` has the hashes, and `declared` the settings. `item` names one stage of a `foreach`.
    fn add_stage(&mut self, folder: &str, locked: &Value, declared: &Value, item: &str) -> Option<()> {
        let outs = locked.as_object()?.get("outs").filter(|outs| !is_empty(outs));
        let Some(outs) = outs else { return Some(()) };
        let wdir = declared["wdir"].as_str().unwrap_or(".").replace("${item}", item).replace("${key}", item);
        let uncached = uncached_paths(declared);
        for out in outs.as_array()? {
            let name = out["path"].as_str()?;
            if is_false(&out["cache"]) || uncached.iter().any(|declared| may_be(declared, name)) || is_external(name) {
                continue;
            }
            if wdir.contains("${") {
                self.unplaced.extend(joined("", name.trim_start_matches("../")));
            } else if let Some(path) = joined(folder, &format!("{wdir}/{name}")).filter(|_| !is_external(&wdir)) {
                self.add_output(path, out)?;
            }
        }
        Some(())
    }

    fn add_output(&mut self, path: String, out: &Value) -> Option<()> {
        // With a versioned remote, a folder's files are listed in the pointer itself.
        if let Some(files) = out["files"].as_array() {
            let add = |file: &Value| self.add_output(joined(&path, file["relpath"].as_str()?)?, file);
            return files.iter().try_for_each(add);
        }
        let holds = match out["md5"].as_str().map(|md5| (md5, md5.strip_suffix(".dir"))) {
            Some((_, Some(listing))) => Holds::Folder(Md5::parse(listing)?),
            Some((md5, None)) => Holds::File(Md5::parse(md5)?),
            None => Holds::Unknown,
        };
        if let (Holds::File(md5), Some(Ok(size))) = (holds, out["size"].as_str().map(str::parse)) {
            self.sizes.push((md5, size));
        }
        self.outputs.push(Output { path, holds });
        Some(())
    }

    /// The outputs that are a path, or a folder above it.
    pub fn outputs_over<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a Output> {
        places_over(path).flat_map(|place| {
            let start = self.outputs.partition_point(|output| output.path.as_str() < place);
            self.outputs[start..].iter().take_while(move |output| output.path == place)
        })
    }
}

/// Each folder above a path but the root, and then the path.
pub fn places_over(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value == ""
}

fn is_false(value: &Value) -> bool {
    value.as_str().is_some_and(|word| word.eq_ignore_ascii_case("false"))
}

fn is_external(path: &str) -> bool {
    path.starts_with('/') || path.contains("://")
}

/// The outputs that a stage of `dvc.yaml` leaves to git. The lock does not say which they are.
fn uncached_paths(stage: &Value) -> Vec<&str> {
    let outs = ["outs", "metrics", "plots"].into_iter().filter_map(|key| stage[key].as_array()).flatten();
    let with_settings = outs.filter_map(Value::as_object).flatten();
    with_settings.filter(|(_, settings)| is_false(&settings["cache"])).map(|(path, _)| path.as_str()).collect()
}

/// Whether a path in `dvc.yaml`, which may have variables, can be this path in the lock.
fn may_be(declared: &str, locked: &str) -> bool {
    let declared = declared.trim_start_matches("./").trim_end_matches('/');
    match declared.split_once("${").zip(declared.rsplit_once('}')) {
        Some(((start, _), (_, end))) => locked.starts_with(start) && locked.ends_with(end),
        None => declared == locked.trim_start_matches("./").trim_end_matches('/'),
    }
}

/// A relative path as seen from the root. `None` if it is the root, or leaves the repository.
pub fn joined(folder: &str, relative: &str) -> Option<String> {
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(relative.split(['/', '\\'])) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            name => segments.push(name),
        }
    }
    (!segments.is_empty()).then(|| segments.join("/"))
}

/// The files of a tracked folder, by their paths inside it.
pub type Listing = BTreeMap<String, Md5>;

pub fn parse_listing(bytes: &[u8]) -> Option<Listing> {
    #[derive(Deserialize)]
    struct Listed {
        md5: String,
        relpath: String,
    }
    let files: Vec<Listed> = serde_json::from_slice(bytes).ok()?;
    let listing = files.iter().map(|file| Some((joined("", &file.relpath)?, Md5::parse(&file.md5)?)));
    listing.collect::<Option<Listing>>().filter(|listing| listing.len() == files.len())
}
