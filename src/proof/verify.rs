//! Rebuilding a site from its proof, and naming what differs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::{RELEASE, pages};
use crate::audit::{self, Audited, Reader};
use crate::finding::{Code, Fault};
use crate::git::{Digest, Notes, ObjectId, Repo};
use crate::project::{Files, Folder, Lock, files_under};
use crate::site::{MANIFEST, REPORT, Site};
use crate::text::counted;
use crate::workspace::manifest::{Manifest, PROOF};
use crate::workspace::{Source, Workspace};

#[derive(Default)]
pub struct Verified {
    /// Each starts with the file that it is about.
    pub faults: Vec<String>,
    pub remarks: Vec<String>,
    /// The commit at which each repository was read.
    pub commits: Vec<(String, ObjectId)>,
    pub files: usize,
    /// The release that built the site, if this one writes other pages. Then only the report was recomputed.
    pub other_release: Option<String>,
}

/// The digest of each file; `None` for one that cannot be read.
type Listing = BTreeMap<String, Option<Digest>>;

pub fn verify(dir: &Path) -> Result<Verified, Fault> {
    let refuse =
        |why: String| Fault::new(Code::Config, why, "only a site from `encyclo build --proof` can be verified");
    let site = Arc::new(Folder::new(dir));
    let manifest = Manifest::read(&*site, PROOF).map_err(refuse)?;
    let mut manifest = manifest.ok_or_else(|| refuse(format!("the site has no `{}`", Manifest::path(PROOF))))?;
    let (listed, release) = (std::mem::take(&mut manifest.site), std::mem::take(&mut manifest.release));
    let notes = manifest.repos.clone();
    let found = listing(dir, &site);
    let mut audited = audit::of_source(Source::of_proof(site.clone(), manifest));
    audited.audit.proof = true;
    let rebuilt = Site::new(&audited.audit).ok().and_then(|site| pages(&site, &|_, _| Ok(())).ok());
    let mut rebuilt = rebuilt.unwrap_or_default();
    let is_pack = |path: &String| notes.keys().any(|repo| Manifest::pack_path(PROOF, repo) == *path);
    rebuilt.extend(listed.iter().filter(|(path, _)| is_pack(path)).map(|(path, digest)| (path.clone(), *digest)));

    let mut verified = Verified { files: found.len(), faults: differences(&rebuilt, &found), ..Verified::default() };
    if release != RELEASE && !verified.faults.is_empty() {
        verified.faults = differences(&listed, &found);
        verified.faults.extend(report_difference(&audited, &site));
        verified.other_release = Some(release);
    } else if verified.faults.is_empty() && listed != rebuilt {
        verified.faults.push(format!("{}: lists other files than the site has", Manifest::path(PROOF)));
    }
    verified.faults.extend(notes.iter().filter_map(|(repo, notes)| pack_fault(&audited.workspace, repo, notes)));
    verified.remarks = uncommitted(&audited);
    verified.remarks.extend(notes.iter().filter_map(|(repo, notes)| gaps(repo, notes)));
    verified.remarks.extend(audited.audit.has_errors().then(|| "note: the audit of this project has errors".into()));
    verified.commits = audited.audit.repos.iter().filter_map(|repo| Some((repo.name.clone(), repo.commit?))).collect();
    Ok(verified)
}

/// Every file but the proof's manifest, and those that a host needs and no reader is shown.
fn listing(dir: &Path, site: &Folder) -> Listing {
    let hosts = [MANIFEST, "CNAME", ".nojekyll", ".gitignore", ".gitattributes", ".gitkeep", ".DS_Store"];
    let is_page = |(path, _): &(String, bool)| !hosts.contains(&path.as_str()) && *path != Manifest::path(PROOF);
    let digest = |(path, is_file): (String, bool)| {
        let bytes = is_file.then(|| site.read(&path).ok().flatten()).flatten();
        (path, bytes.map(|bytes| Digest::of(&bytes)))
    };
    files_under(dir).filter(is_page).collect::<Vec<_>>().into_par_iter().map(digest).collect()
}

fn differences(expected: &BTreeMap<String, Digest>, found: &Listing) -> Vec<String> {
    let differs = |path: &String| match (expected.get(path), found.get(path)) {
        (None, _) => Some(format!("{path}: added")),
        (_, None) => Some(format!("{path}: removed")),
        (Some(digest), Some(found)) => (Some(digest) != found.as_ref()).then(|| format!("{path}: changed")),
    };
    expected.keys().chain(found.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(differs).collect()
}

/// An object that the rebuild looked for in vain must be one that the authors' build lacked too.
fn pack_fault(workspace: &Workspace, name: &str, notes: &Notes) -> Option<String> {
    let (path, repo) = (Manifest::pack_path(PROOF, name), workspace.repos.get(name).ok());
    // A repository whose pack is damaged may not have opened at all.
    let unopened = workspace.source.kept(name)?;
    if let Err(why) = repo.and_then(Repo::kept).unwrap_or(&unopened).check() {
        return Some(format!("{path}: cannot be used: {why}"));
    }
    let absent = repo.map_or_else(|| notes.commit.into_iter().collect(), Repo::absent);
    absent.difference(&notes.absent).next().map(|object| format!("{path}: lacks the object {object}"))
}

fn report_difference(audited: &Audited, site: &Folder) -> Option<String> {
    let published = site.read(REPORT).ok().flatten().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    let recomputed: Value = serde_json::from_str(&audited.audit.report(Reader::Site)).ok()?;
    let parts = ["repos", "entries", "studies", "claims", "documents", "findings"];
    let differs = |part: &&str| !published.as_ref().is_some_and(|report| agrees(&report[part], &recomputed[part]));
    parts.into_iter().find(differs).map(|part| format!("{REPORT}: its `{part}` differ from those that the proof gives"))
}

/// The keys that every release reports. Any other counts only if both reports have it.
const FACTS: &str = "commit id title kind page links backlinks state verdict timing decision results row exploratory \
    retracted rule basis document_timing under inputs repo path sha256 subjects label criteria left right unrecorded \
    code severity claims classes standing file line sealed_in hash_at_seal hash_now edits deleted";
const WORDING: [&str; 2] = ["message", "hint"];

fn agrees(published: &Value, recomputed: &Value) -> bool {
    match (published, recomputed) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agrees(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            // The keys of `repos` and `inputs` are the user's names, and all of them count.
            let has_names = b.values().all(|value| value.is_object() || value.is_array());
            let counts = |key: &&String| match a.contains_key(*key) && b.contains_key(*key) {
                true => !WORDING.contains(&key.as_str()),
                false => FACTS.split(' ').any(|fact| fact == *key),
            };
            let keys = a.keys().chain(b.keys().filter(|key| !a.contains_key(*key)));
            keys.filter(|key| has_names || counts(key)).all(|key| agrees(&published[key], &recomputed[key]))
        }
        _ => published == recomputed,
    }
}

/// Only the authors' word says that they lacked an object.
fn gaps(repo: &str, notes: &Notes) -> Option<String> {
    let count = Some(notes.absent.len() + notes.too_large.len()).filter(|count| *count > 0)?;
    let (objects, repo) = (counted(count, "object", "objects"), Repo::title_of(repo));
    Some(format!("note: the proof says that its build could not read {objects} of {repo}"))
}

/// The commit vouches only for the project files that it holds.
fn uncommitted(audited: &Audited) -> Vec<String> {
    let source = &audited.workspace.source;
    let Some((repo, commit)) = audited.workspace.repos.own().ok().and_then(|repo| Some((repo, repo.pinned?))) else {
        return vec!["note: the project had no commit, so nothing vouches for its own files".into()];
    };
    let is_committed = |path: &str, text: &str| {
        let spellings = [text.to_owned(), text.replace('\n', "\r\n")].map(|text| [format!("\u{feff}{text}"), text]);
        let blob = repo.find(commit, &format!("{}{path}", source.prefix));
        blob.is_some_and(|blob| spellings.iter().flatten().any(|text| blob.for_content(text.as_bytes()) == Some(blob)))
    };
    let mut files = source.files_read();
    files.retain(|path, text| path != Lock::FILE && !is_committed(path, text));
    files.keys().map(|path| format!("note: `{path}` is not as commit {} holds it", commit.short())).collect()
}
