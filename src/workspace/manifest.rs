//! What a proof and a vendored folder have in common: a manifest, and a pack for each repository.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::finding::Fault;
use crate::git::{Digest, Notes, OWN, PackError, PackedObjects, Repo, Repos, StoredObject};
use crate::project::{Files, suits_windows};

/// Where `vendor` writes, inside a project.
pub const VENDOR: &str = "ledger/vendor";
/// Where `build --proof` writes, inside a site.
pub const PROOF: &str = "proof";
/// The latest format. A manifest states the earliest one whose readers understand all of it.
pub const FORMAT: u64 = 2;
/// The keys of a repository's notes that a reader of format 1 knows, or may safely ignore. It ignores any other too.
const NOTES_OF_FORMAT_1: [&str; 7] = ["commit", "revs", "lfs", "absent", "too_large", "partial", "looked_over"];
/// The most bytes in one file of a pack. Hosts refuse files of 100 MiB, or of 100 MB.
pub const PART_BYTES: usize = 95 << 20;
/// Bounds the work that a stranger's manifest can ask for.
const MOST_PARTS: usize = 999;
/// With its endings, a pack's name must fit in the 255 bytes of a file name.
const LONGEST_STEM: usize = 230;
const OWN_STEM: &str = "_project";

/// The files of packs, by their paths.
pub type PackFiles = BTreeMap<String, Bytes>;

/// This is stored, so its fields are permanent.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub format: u64,
    /// In a proof, the release that built the site.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub release: String,
    /// The project's folder in its repository: empty, or ending with a slash.
    pub prefix: String,
    pub repos: BTreeMap<String, Notes>,
    /// The number of files of each repository whose pack is split.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<String, usize>,
    /// The repositories whose packs are named by a digest, because their own names would not serve everywhere.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub renamed: BTreeSet<String>,
    /// In a proof, the project's files.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub project: BTreeMap<String, String>,
    /// In a proof, every other file of the site.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub site: BTreeMap<String, Digest>,
}

impl Manifest {
    pub fn path(folder: &str) -> String {
        format!("{folder}/manifest.json")
    }

    /// Where a repository's pack lies, or would lie if it were not split. No repository's name has a `~`.
    pub fn pack_path(&self, folder: &str, repo: &str) -> String {
        if self.renamed.contains(repo) {
            return format!("{folder}/repo~{}.pack", &Digest::of(repo.as_bytes()).to_string()[..16]);
        }
        format!("{folder}/{}.pack", if repo == OWN { OWN_STEM } else { repo })
    }

    /// The files that make up a repository's pack, in order.
    pub fn pack_files(&self, folder: &str, repo: &str) -> Vec<String> {
        let path = self.pack_path(folder, repo);
        match self.parts.get(repo) {
            Some(count) => (1..=*count).map(|number| format!("{path}.{number:03}")).collect(),
            None => vec![path],
        }
    }

    /// Whether a path is named as a pack, or as a part of one.
    pub fn is_pack_file(path: &str) -> bool {
        let is_number = |ending: &str| ending.len() == 3 && ending.bytes().all(|byte| byte.is_ascii_digit());
        path.ends_with(".pack") || path.rsplit_once(".pack.").is_some_and(|(_, ending)| is_number(ending))
    }

    pub fn read(files: &dyn Files, folder: &str) -> Result<Option<Self>, String> {
        let path = Self::path(folder);
        let Some(bytes) = files.read(&path)? else { return Ok(None) };
        let text = crate::text::decode(&bytes).unwrap_or_default();
        let damaged = |error| format!("`{path}` cannot be read: {error}");
        let json: serde_json::Value = serde_json::from_str(&text).map_err(damaged)?;
        match json["format"].as_u64() {
            Some(format) if format > FORMAT => Err(format!("`{path}` has format {format}: upgrade encyclo to read it")),
            _ => match serde_json::from_value::<Self>(json).map_err(damaged)? {
                manifest if manifest.parts.values().all(|count| (1..=MOST_PARTS).contains(count)) => Ok(Some(manifest)),
                _ => Err(format!("`{path}` cannot be read: a pack has from 1 to {MOST_PARTS} parts")),
            },
        }
    }

    /// One repository's objects, which are read from `files` if they are ever needed.
    pub fn packed(&self, files: &Arc<dyn Files + Send>, folder: &str, repo: &str) -> Option<PackedObjects> {
        let (files, paths) = (files.clone(), self.pack_files(folder, repo));
        let read = move |out: &mut dyn Write| {
            paths.iter().try_for_each(|path| {
                let exists = files.read_in_pieces(path, &mut |piece| out.write_all(piece))?;
                exists.then_some(()).ok_or_else(|| format!("`{path}` is missing"))
            })
        };
        Some(PackedObjects::new(self.repos.get(repo)?.clone(), Box::new(read)))
    }

    /// Packs all that was read from the repositories, unless `check` refuses an object.
    pub fn pack(
        repos: &Repos,
        prefix: &str,
        folder: &str,
        check: impl Fn(&Repo, &StoredObject) -> Result<(), Fault>,
    ) -> Result<(Self, PackFiles), PackError> {
        let mut manifest = Self { prefix: prefix.to_owned(), ..Self::default() };
        let mut packs = BTreeMap::new();
        for repo in repos.present() {
            let named = |error| match error {
                PackError::Failed(why) => PackError::Failed(format!("cannot pack {}: {why}", repo.title())),
                refused => refused,
            };
            if let Some((notes, pack)) = repo.pack(&|object| check(repo, object)).transpose().map_err(named)? {
                manifest.repos.insert(repo.name.clone(), notes);
                packs.insert(repo.name.clone(), Bytes::from(pack));
            }
        }
        let files = manifest.lay_out(folder, packs, PART_BYTES)?;
        Ok((manifest, files))
    }

    /// Gives each repository's pack its files, and notes how a reader finds them.
    fn lay_out(
        &mut self,
        folder: &str,
        packs: BTreeMap<String, Bytes>,
        part_bytes: usize,
    ) -> Result<PackFiles, PackError> {
        let (mut files, mut taken) = (PackFiles::new(), BTreeSet::from([case_insensitive_name(OWN_STEM)]));
        for (repo, pack) in packs {
            let is_usable = repo.len() <= LONGEST_STEM && suits_windows(&format!("{repo}.pack"));
            if repo != OWN && !(is_usable && taken.insert(case_insensitive_name(&repo))) {
                self.renamed.insert(repo.clone());
            }
            let count = pack.len().div_ceil(part_bytes);
            if count > MOST_PARTS {
                let title = Repo::title_of(&repo);
                return Err(PackError::Failed(format!("the pack of {title} is past the limit of {MOST_PARTS} parts")));
            }
            self.parts.extend((count > 1).then(|| (repo.clone(), count)));
            let parts = pack.chunks(part_bytes).map(|part| pack.slice_ref(part));
            files.extend(self.pack_files(folder, &repo).into_iter().zip(parts));
        }
        self.format = if self.fits_format_1() { 1 } else { FORMAT };
        Ok(files)
    }

    fn fits_format_1(&self) -> bool {
        let fits = |notes: &Notes| {
            let notes = serde_json::to_value(notes).unwrap_or_default();
            notes.as_object().is_some_and(|notes| notes.keys().all(|key| NOTES_OF_FORMAT_1.contains(&key.as_str())))
        };
        self.parts.is_empty() && self.renamed.is_empty() && self.repos.values().all(fits)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest has only strings as keys") + "\n"
    }
}

/// A name as a file system sees it that ignores letter case and how a letter is composed.
fn case_insensitive_name(name: &str) -> String {
    name.nfkc().collect::<String>().to_uppercase().to_lowercase()
}

#[cfg(test)]
mod tests;
