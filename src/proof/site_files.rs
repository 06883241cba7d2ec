//! The files that a site has, against those that it should have.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;
use sha2::{Digest as _, Sha256};

use crate::git::Digest;
use crate::project::{Files, Folder, files_under};
use crate::site::MANIFEST;
use crate::workspace::manifest::{Manifest, PROOF};

const TEXT_ENDINGS: [&str; 7] = [".html", ".css", ".js", ".json", ".svg", ".xml", ".txt"];

/// The digest of each file; `None` for one that cannot be read.
pub type Listing = BTreeMap<String, Option<Digest>>;

/// Every file but the proof's manifest, and those that a host needs and no reader is shown.
pub fn list(dir: &Path, site: &Folder, listed: &BTreeMap<String, Digest>) -> Listing {
    let hosts = [MANIFEST, "CNAME", ".nojekyll", ".gitignore", ".gitattributes", ".gitkeep", ".DS_Store"];
    let is_page = |(path, _): &(String, bool)| !hosts.contains(&path.as_str()) && *path != Manifest::path(PROOF);
    let with_digest = |(path, is_file): (String, bool)| {
        let found = is_file.then(|| digest(site, &path, listed.get(&path))).flatten();
        (path, found)
    };
    files_under(dir).filter(is_page).collect::<Vec<_>>().into_par_iter().map(with_digest).collect()
}

/// A checkout with `autocrlf` changes the line ends of text where the site's `.gitattributes` is missing. No
/// reader sees that, so such a file has the digest of what was built.
fn digest(site: &Folder, path: &str, listed: Option<&Digest>) -> Option<Digest> {
    let mut hasher = Sha256::new();
    let mut hash = |piece: &[u8]| {
        hasher.update(piece);
        Ok(())
    };
    site.read_in_pieces(path, &mut hash).ok().filter(|exists| *exists)?;
    let exact = Digest::from(hasher);
    if listed.is_none_or(|listed| *listed == exact) || !TEXT_ENDINGS.iter().any(|ending| path.ends_with(ending)) {
        return Some(exact);
    }
    let with_lf = site.read(path).ok().flatten().map(|bytes| Digest::line_ends_aside(&bytes));
    with_lf.filter(|with_lf| Some(with_lf) == listed).or(Some(exact))
}

pub fn differences(expected: &BTreeMap<String, Digest>, found: &Listing) -> Vec<String> {
    let differs = |path: &String| match (expected.get(path), found.get(path)) {
        (None, _) => Some(format!("{path}: added")),
        (_, None) => Some(format!("{path}: removed")),
        (Some(digest), Some(found)) => (Some(digest) != found.as_ref()).then(|| format!("{path}: changed")),
    };
    expected.keys().chain(found.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(differs).collect()
}
