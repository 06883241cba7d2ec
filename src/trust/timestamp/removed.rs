//! Tokens that were committed, and that the ledger no longer has under any name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::stored::Stored;
use super::{Token, row_in_name};
use crate::finding::{Code, Fault};
use crate::git::{Change, Digest, ObjectId};
use crate::project::ENTRIES;
use crate::project::assets::{TOKENS, is_token};
use crate::workspace::Workspace;

pub(super) struct Removed {
    /// The first that holds it, in the project's present folder if any does.
    commit: ObjectId,
}

impl Removed {
    /// It repeats nothing that the token says, since nobody has vouched for that.
    pub fn fault(&self, row: &str) -> Fault {
        let commit = self.commit.short();
        let message = format!("a timestamp for {row}, which commit {commit} holds, was removed or replaced");
        Fault::new(Code::TimestampRemoved, message, format!("put it back: `git checkout {commit} -- {TOKENS}`"))
    }
}

/// The folder of the project whose token a path would be.
fn project_of(path: &str) -> Option<&str> {
    let (project, inside) = path.split_at(path.rfind(TOKENS)?);
    (is_token(inside) && (project.is_empty() || project.ends_with('/'))).then_some(project)
}

/// By the hash of the row that each is for. A file that was damaged when it was committed is no loss.
pub(super) fn by_row(workspace: &Workspace, present: &[Stored]) -> FxHashMap<Digest, Vec<Removed>> {
    let Ok(repo) = workspace.repos.own() else { return FxHashMap::default() };
    let history = repo.history();
    let paths = history.paths().filter(|path| project_of(path).is_some());
    let mut changes: Vec<Change> = paths.flat_map(|path| history.changes(path)).collect();
    changes.retain(|change| history.reaches(change.commit));
    changes.sort_by_key(|change| history.position(change.commit));
    if changes.is_empty() {
        return FxHashMap::default();
    }

    let rows: FxHashSet<Digest> = workspace.ledger.chains.iter().flat_map(|chain| chain.hashes()).collect();
    let is_here = |change: &Change| project_of(change.path) == Some(workspace.source.prefix.as_str());
    let is_kept_by_another_project = |change: &Change, now| {
        let entries = format!("{}{ENTRIES}", project_of(change.path).unwrap_or_default());
        repo.find(now, change.path) == change.blob && repo.find(now, &entries).is_some()
    };
    // The project, or one of its studies, may have come from another folder.
    let may_be_ours = |change: &Change| {
        is_here(change)
            || row_in_name(change.path).is_none_or(|row| rows.contains(&row))
                && repo.pinned.is_some_and(|now| !is_kept_by_another_project(change, now))
    };
    // Each blob is read once, and a token of this folder counts whatever its row.
    changes.retain(may_be_ours);
    changes.sort_by_key(|change| !is_here(change));
    // Tokens that are still there are read too, so that a vendored copy can show their removal later.
    let mut blobs = FxHashSet::default();
    let mut statements: FxHashSet<Digest> =
        present.iter().flat_map(|own| &own.token).map(|own| own.statement).collect();
    let mut removed: FxHashMap<Digest, Vec<Removed>> = FxHashMap::default();
    for change in changes {
        if let Some(blob) = change.blob.filter(|blob| blobs.insert(*blob))
            && let Ok(file) = repo.version(change.commit, change.path, blob)
            && let Ok(token) = Token::parse(&file.content.bytes)
            && let Ok(row) = token.row()
            && (is_here(&change) || rows.contains(&row))
            && statements.insert(token.statement)
        {
            removed.entry(row).or_default().push(Removed { commit: change.commit });
        }
    }
    removed
}
