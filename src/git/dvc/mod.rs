//! Files that DVC tracks. Each has a blob id made from its md5, and is then a file like any other at its own path.

mod cache;
mod history;
mod md5;
mod pointer;
mod scan;
#[cfg(test)]
mod tests;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use git2::ObjectType;

pub(super) use self::md5::Md5;
use self::pointer::{DOT_DVC, Holds, LOCK, Listing, Output, Pointer, is_pointer, pipeline_of};
pub(super) use self::pointer::{joined, places_over};
use super::object::Kind;
use super::store::Unread;
use super::{ObjectId, Pattern, Repo, cited_path};
use crate::finding::{Code, Fault};
use crate::memo::Memo;
pub(super) use history::Gap;

const FETCH: &str = "run `dvc fetch --all-commits` in that repository, or vendor again where the cache is whole; \
                     delete a damaged object first";

/// The outputs of one commit by their paths, each with the path of its pointer.
type Outputs = BTreeMap<String, Vec<(Output, String)>>;

/// What has been learnt of a repository's use of DVC.
#[derive(Default)]
pub struct Dvc {
    /// Whether the history's index has met a pointer. Until then, no file needs its md5.
    pub in_history: Arc<AtomicBool>,
    scanner: scan::Scanner,
    caches: OnceLock<Vec<PathBuf>>,
    /// By path, blob, and the blob of `dvc.yaml`.
    pointers: Memo<(String, ObjectId, Option<ObjectId>), Arc<Pointer>>,
    listings: Memo<Md5, Option<Arc<Listing>>>,
    outputs: Memo<ObjectId, Arc<Outputs>>,
    /// As the pointers state them.
    sizes: Memo<Md5, u64>,
}

/// Whether a name in a folder shows that DVC is used there.
pub fn is_dvc_marker(name: &str) -> bool {
    name == LOCK || name.ends_with(DOT_DVC)
}

impl Repo {
    /// A pack from a release that did not read DVC has no pointers, and gives the results that it gave then.
    fn reads_dvc(&self) -> bool {
        self.checkout.is_some() || self.packed().is_some_and(|packed| packed.notes.dvc.is_some())
    }

    /// The md5 that a blob id stands for, unless it is one of git's own.
    pub(super) fn md5_of(&self, blob: ObjectId) -> Option<Md5> {
        Md5::in_blob(blob).filter(|_| !self.store.has(blob))
    }

    /// Whether a blob id is that of a file in DVC.
    pub fn is_in_dvc(&self, blob: ObjectId) -> bool {
        self.md5_of(blob).is_some()
    }

    /// Whether a commit may track a path. It asks only the folders above the path, to spare other repositories a search.
    fn may_track(&self, commit: ObjectId, path: &str) -> bool {
        if self.indexed().is_some_and(|history| !self.dvc.in_history.load(Relaxed) && history.reaches(commit)) {
            return false;
        }
        let mut folder = self.root(commit);
        path.split('/').any(|segment| {
            let Some(tree) = folder else { return false };
            let child = |name: &str| self.child(tree, name).flatten();
            folder = child(segment).filter(|(kind, _)| *kind == Kind::Folder).map(|(_, id)| id);
            [DOT_DVC, LOCK, &format!("{segment}{DOT_DVC}")].into_iter().any(|name| child(name).is_some())
        })
    }

    /// The pointer that a commit has at a path; an empty one if it has none.
    fn pointer(&self, commit: ObjectId, path: &str) -> Arc<Pointer> {
        let Some(blob) = self.look_up(commit, path, Kind::File) else { return Arc::default() };
        let pipeline = pipeline_of(path).and_then(|path| self.look_up(commit, &path, Kind::File));
        self.dvc.pointers.get(&(path.to_owned(), blob, pipeline), || {
            self.store.note(|log| _ = log.notes.dvc.get_or_insert_default());
            let read = |blob| self.store.read(blob, ObjectType::Blob, <[u8]>::to_vec);
            let pointer = match (read(blob), pipeline.map(read).transpose()) {
                (Ok(bytes), Ok(pipeline)) => Pointer::parse(path, &bytes, pipeline.as_deref()),
                (bytes, _) => Pointer::unreadable(path, &bytes.unwrap_or_default()),
            };
            pointer.sizes.iter().for_each(|(md5, size)| _ = self.dvc.sizes.get(md5, || *size));
            Arc::new(pointer)
        })
    }

    /// Whether a path that an unreadable pointer mentions is git's after all, as a stage's script is.
    fn is_left_to_git(&self, commit: ObjectId, output: &Output) -> bool {
        output.holds == Holds::Unknown && self.item(commit, &output.path).is_some()
    }

    fn outputs(&self, commit: ObjectId) -> Result<Arc<Outputs>, Fault> {
        self.dvc.outputs.try_get(&commit, || {
            let Some(root) = self.root(commit).filter(|_| self.reads_dvc()) else { return Ok(Arc::default()) };
            let marks = self.dvc.scanner.marks(&self.store, root).map_err(|unread| match unread {
                Unread::Missing => self.lacks(&commit.short()),
                Unread::TooLarge => self.past_limit(),
            })?;
            let mut outputs = Outputs::new();
            for path in marks.iter().filter(|path| is_pointer(path)) {
                let pointer = self.pointer(commit, path);
                for output in pointer.outputs.iter().filter(|output| !self.is_left_to_git(commit, output)) {
                    outputs.entry(output.path.clone()).or_default().push((output.clone(), path.clone()));
                }
            }
            Ok(Arc::new(outputs))
        })
    }

    /// What an output holds at a path, which is its own or lies below it. An error if that cannot be told.
    fn held_at(&self, output: &Output, path: &str, like: ObjectId) -> Result<Option<Md5>, Unread> {
        match (output.holds, path[output.path.len()..].strip_prefix('/')) {
            (Holds::File(md5), None) => Ok(Some(md5)),
            (Holds::Folder(md5), Some(inside)) => {
                Ok(self.listing(md5, like).ok_or(Unread::Missing)?.get(inside).copied())
            }
            (Holds::Unknown, _) => Err(Unread::Missing),
            _ => Ok(None),
        }
    }

    /// The file that DVC tracks at a path of a commit.
    pub(super) fn find_in_dvc(&self, commit: ObjectId, path: &str) -> Result<Option<ObjectId>, Fault> {
        if !self.may_track(commit, path) {
            return Ok(None);
        }
        let (outputs, mut found) = (self.outputs(commit)?, BTreeSet::new());
        for (output, pointer) in places_over(path).filter_map(|place| outputs.get(place)).flatten() {
            found.extend(self.held_at(output, path, commit).map_err(|_| self.unlisted(commit, output, pointer))?);
        }
        if found.len() > 1 {
            let name = cited_path(&self.name, path);
            let message = format!("DVC's pointers give `{name}` more than one content at {}", commit.short());
            return Err(Fault::new(
                Code::EvidenceInvalid,
                message,
                "remove the pointer or the stage that is out of date",
            ));
        }
        Ok(found.first().map(|md5| md5.blob(commit)))
    }

    /// The matching paths that DVC tracks at a commit.
    pub(super) fn matches_in_dvc(&self, commit: ObjectId, pattern: &Pattern) -> Result<Vec<String>, Fault> {
        let mut paths = Vec::new();
        for (output, pointer) in self.outputs(commit)?.values().flatten() {
            let may_hold_matches = || pattern.may_enter(&format!("{}/", output.path));
            match output.holds {
                Holds::File(_) => paths.push(output.path.clone()),
                Holds::Folder(md5) if may_hold_matches() => {
                    let listing = self.listing(md5, commit).ok_or_else(|| self.unlisted(commit, output, pointer))?;
                    paths.extend(listing.keys().map(|inside| format!("{}/{inside}", output.path)));
                }
                Holds::Unknown if may_hold_matches() || pattern.matches(&output.path) => {
                    return Err(self.unlisted(commit, output, pointer));
                }
                _ => {}
            }
        }
        paths.retain(|path| pattern.matches(path));
        Ok(paths)
    }

    /// Why it cannot be told which files an output has.
    fn unlisted(&self, commit: ObjectId, output: &Output, pointer: &str) -> Fault {
        let Gap { why, hint, .. } = Gap::in_output(&self.name, commit, output, pointer);
        Fault::new(Code::EvidenceMissing, why, hint)
    }

    pub(super) fn lacks_in_dvc(name: &str, md5: Md5) -> Fault {
        let message = format!("DVC tracks `{name}`, and its object {md5} is missing from the cache or is damaged");
        Fault::new(Code::EvidenceMissing, message, FETCH)
    }
}
