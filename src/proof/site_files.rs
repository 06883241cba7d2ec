//! The files that a site has, against those that it should have.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use crate::git::Digest;
use crate::project::{Files, Folder, files_under};
use crate::site::MANIFEST;
use crate::workspace::manifest::{Manifest, PROOF};

/// The digest of each file; `None` for one that cannot be read.
pub type Listing = BTreeMap<String, Option<Digest>>;

/// Every file but the proof's manifest, and those that a host needs and no reader is shown.
pub fn list(dir: &Path, site: &Folder) -> Listing {
    let hosts = [MANIFEST, "CNAME", ".nojekyll", ".gitignore", ".gitattributes", ".gitkeep", ".DS_Store"];
    let is_page = |(path, _): &(String, bool)| !hosts.contains(&path.as_str()) && *path != Manifest::path(PROOF);
    let digest = |(path, is_file): (String, bool)| {
        let bytes = is_file.then(|| site.read(&path).ok().flatten()).flatten();
        (path, bytes.map(|bytes| Digest::of(&bytes)))
    };
    files_under(dir).filter(is_page).collect::<Vec<_>>().into_par_iter().map(digest).collect()
}

pub fn differences(expected: &BTreeMap<String, Digest>, found: &Listing) -> Vec<String> {
    let differs = |path: &String| match (expected.get(path), found.get(path)) {
        (None, _) => Some(format!("{path}: added")),
        (_, None) => Some(format!("{path}: removed")),
        (Some(digest), Some(found)) => (Some(digest) != found.as_ref()).then(|| format!("{path}: changed")),
    };
    expected.keys().chain(found.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(differs).collect()
}
