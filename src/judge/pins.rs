//! From a pin in a row back to the file that it names.

use std::sync::Arc;

use crate::finding::{Code, Fault};
use crate::git::{OWN, ObjectId, PinnedFile, Repo, Repos};
use crate::ledger::Pin;
use crate::workspace::datasets::ending;

/// Whether a commit is part of a repository's history: the pinned commit reaches it, or, in another
/// repository, the lock has yet to catch up with it.
pub fn is_reachable(repo: &Repo, commit: ObjectId) -> bool {
    let history = repo.history();
    history.reaches(commit) || repo.name != OWN && repo.pinned.is_some_and(|lock| history.precedes(lock, commit))
}

/// A pin's file, and whether the pin's commit is still part of the history.
pub fn open(repos: &Repos, pin: &Pin) -> Result<(Arc<PinnedFile>, bool), Fault> {
    let repo = repos.get(&pin.repo)?;
    let reachable = is_reachable(repo, pin.commit);
    let (commit, path) = (!reachable).then(|| reachable_copy(repo, pin)).flatten().unwrap_or((pin.commit, &pin.path));
    if !repo.has_commit(commit) {
        let message = format!(
            "{} has no commit {}, and its history nowhere holds `{}` as it was pinned",
            repo.title(),
            commit.short(),
            pin.path
        );
        let hint = "fetch the full history, or commit that very content again; failing that, retract the result or amend the plan";
        return Err(Fault::new(Code::CommitMissing, message, hint));
    }
    let file = repo.file(commit, path)?;
    if file.blob != pin.blob || file.content.sha256() != pin.sha256 {
        let message = format!("`{}` at {} is not the content that this row pins", file.name(), commit.short());
        return Err(Fault::new(
            Code::EvidenceMismatch,
            message,
            "restore the row from git, and check the clone with `git fsck`",
        ));
    }
    Ok((file, reachable))
}

/// The first commit in reachable history that holds a pin's content: at its path, or else in the same format.
fn reachable_copy<'a>(repo: &'a Repo, pin: &Pin) -> Option<(ObjectId, &'a str)> {
    let history = repo.history();
    let holders = || history.changes_to_blob(pin.blob).filter(|change| is_reachable(repo, change.commit));
    let alike = || holders().find(|change| ending(change.path) == ending(&pin.path));
    holders().find(|change| change.path == pin.path).or_else(alike).map(|change| (change.commit, change.path))
}
