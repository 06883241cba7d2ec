//! The project's files in a proof, against the commit that is meant to vouch for them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use crate::credentials::HIDDEN;
use crate::git::{OWN, ObjectId, Pattern, Repo};
use crate::ledger::{Ledger, plan_path};
use crate::project::{self, ENTRIES, Files, Lock};
use crate::text;
use crate::workspace::{Workspace, folder_prefix};

/// The project's folder at the commit that was read.
struct Committed<'a> {
    repo: &'a Repo,
    commit: ObjectId,
    prefix: &'a str,
}

impl<'a> Committed<'a> {
    fn of(workspace: &'a Workspace) -> Option<Self> {
        let repo = workspace.repos.own().ok()?;
        Some(Self { repo, commit: repo.pinned?, prefix: &workspace.source.prefix })
    }

    fn blob(&self, path: &str) -> Option<ObjectId> {
        self.repo.find(self.commit, &format!("{}{path}", self.prefix))
    }

    fn holds(&self, path: &str, text: &str) -> bool {
        if let Some(bytes) = project::assets::from_carried(path, text) {
            return self.blob(path).is_some_and(|blob| blob.for_content(&bytes) == Some(blob));
        }
        self.blob(path).is_some_and(|blob| is_id_of(blob, text) || self.decodes_to(blob, text))
    }

    fn decodes_to(&self, blob: ObjectId, text: &str) -> bool {
        self.repo.peek(blob).is_some_and(|bytes| text::decode(&bytes).is_some_and(|decoded| decoded == text))
    }

    /// `folder` is empty, or ends with a slash.
    fn list(&self, folder: &str) -> Vec<String> {
        let below = Pattern::below(&format!("{}{folder}", self.prefix));
        let paths = self.repo.matches(self.commit, &below).unwrap_or_default();
        paths.iter().filter_map(|path| path.strip_prefix(self.prefix)).map(str::to_owned).collect()
    }
}

/// Whether a blob is this text as UTF-8, with or without a byte order mark and CRLF.
fn is_id_of(blob: ObjectId, text: &str) -> bool {
    let spellings = [text.to_owned(), text.replace('\n', "\r\n")].map(|text| [format!("\u{feff}{text}"), text]);
    spellings.iter().flatten().any(|text| blob.for_content(text.as_bytes()) == Some(blob))
}

/// A proof holds project files as decoded text. Where a file's id cannot be computed from that, as with UTF-16 or
/// mixed line ends, this reads the committed file, so that the pack carries it.
pub fn carry_unusual_encodings(workspace: &Workspace, carried: &BTreeMap<String, String>) {
    let Some(committed) = Committed::of(workspace) else { return };
    for (path, text) in carried {
        let unusual = committed.blob(path).filter(|blob| !is_id_of(*blob, text) && committed.decodes_to(*blob, text));
        _ = unusual.map(|blob| committed.repo.version(committed.commit, path, blob));
    }
}

/// A sentence on each project file that the proof has otherwise than the commit, or leaves out.
pub fn differences(workspace: &Workspace) -> Vec<String> {
    let Some(committed) = Committed::of(workspace) else {
        return vec!["the project had no commit, so nothing vouches for its own files".into()];
    };
    let (carried, commit) = (workspace.source.files_read(), committed.commit.short());
    let changed = carried.iter().filter(|(path, text)| *path != Lock::FILE && !committed.holds(path, text));
    let changed = changed.map(|(path, text)| {
        let is_redacted = path == ENTRIES && text.contains(&format!("://{HIDDEN}@"));
        let remark =
            if is_redacted { "; a password was taken out, and nothing shows that no more was changed" } else { "" };
        format!("`{path}` is not as commit {commit} holds it{remark}")
    });
    let left_out = left_out(&committed, &carried).into_iter();
    let left_out = left_out.map(|path| format!("`{path}` is in commit {commit}, and the site was built without it"));
    lock_difference(workspace, &committed, &carried).into_iter().chain(changed).chain(left_out).collect()
}

/// Another lock can stop a repository's history short of a failed run.
fn lock_difference(workspace: &Workspace, committed: &Committed, carried: &BTreeMap<String, String>) -> Option<String> {
    let (lock, commit) = (Lock::FILE, committed.commit.short());
    let is_needed = workspace.repos.present().any(|repo| repo.name != OWN);
    let is_committed = carried.get(lock).is_some_and(|text| committed.holds(lock, text));
    if !is_needed || is_committed && workspace.lock == workspace.lock_read {
        return None;
    }
    Some(match committed.blob(lock) {
        Some(_) => format!("the other repositories were not read as `{lock}` in commit {commit} pins them"),
        None => {
            format!("commit {commit} has no `{lock}`, so nothing vouches for where the other repositories were read")
        }
    })
}

/// The committed files that a build would have read, had the proof carried them.
fn left_out(committed: &Committed, carried: &BTreeMap<String, String>) -> BTreeSet<String> {
    let files = Combined { committed, carried, left_out: Mutex::default() };
    project::read(&files);
    Ledger::read(&files).ids.iter().for_each(|id| _ = files.read(&plan_path(id)));
    files.left_out.into_inner().expect("no thread panicked")
}

/// The carried files, listed together with the committed ones. It notes each that is asked for and only committed.
struct Combined<'a> {
    committed: &'a Committed<'a>,
    carried: &'a BTreeMap<String, String>,
    left_out: Mutex<BTreeSet<String>>,
}

impl Files for Combined<'_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let text = self.carried.get(path);
        if text.is_none() && self.committed.blob(path).is_some() {
            self.left_out.lock().expect("no thread panicked").insert(path.to_owned());
        }
        Ok(text.map(|text| text.clone().into_bytes()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let folder = folder_prefix(folder);
        let carried = self.carried.keys().filter(|path| path.starts_with(&folder)).cloned();
        carried.chain(self.committed.list(&folder)).collect::<BTreeSet<_>>().into_iter().collect()
    }
}
