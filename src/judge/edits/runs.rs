//! The commits at which a rule's evidence was made, as far as history shows them.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::git::{Change, OWN, ObjectId, PinnedFile, Repo};
use crate::judge::case::Case;
use crate::judge::results::JudgedResult;

/// The confirmatory evidence that one rule judged.
pub struct Runs<'c, 'a> {
    case: &'c Case<'a>,
    files: Vec<&'c Arc<PinnedFile>>,
    /// The first commits of the results' rows; `None` if one is not committed yet.
    rows: Option<Vec<ObjectId>>,
}

impl<'c, 'a> Runs<'c, 'a> {
    pub fn of(case: &'c Case<'a>, rule: usize, results: &[&'c JudgedResult]) -> Self {
        let confirmatory = || results.iter().filter(|result| !result.shown.exploratory);
        let files = confirmatory().flat_map(|result| case.fresh(rule, &result.inputs)).map(|(_, file)| file).collect();
        let rows = confirmatory().map(|result| case.row_history.commits(result.link.hash).first().copied()).collect();
        Self { case, files, rows }
    }

    /// The first difference that `at` finds where the evidence may have been made, and that place in words.
    /// `changes` are the commits at which what is frozen changed.
    pub fn find<T>(
        &self,
        repo: &Repo,
        changes: impl Iterator<Item = ObjectId>,
        at: impl Fn(ObjectId) -> Option<T>,
    ) -> Option<(T, String)> {
        self.where_made(repo, &at).or_else(|| {
            let (found, commit) =
                self.possibly_before_results(repo, changes).find_map(|commit| Some((at(commit)?, commit.short())))?;
            Some((found, format!("for a time, from {commit}, and the evidence was made in another repository")))
        })
    }

    /// A run starts from the parent of the commit that holds its output, so both are compared.
    fn where_made<T>(&self, repo: &Repo, at: impl Fn(ObjectId) -> Option<T>) -> Option<(T, String)> {
        let history = repo.history();
        let here = || self.files.iter().filter(|file| file.repo == repo.name);
        let paths: BTreeSet<&str> = here().map(|file| file.path.as_str()).collect();
        let pins: BTreeSet<_> = here().map(|file| (history.position(file.commit), file.commit)).collect();
        // A file may have been written under another name, and moved into place.
        let blobs: BTreeSet<ObjectId> = here().map(|file| file.blob).collect();
        let copies = blobs.into_iter().flat_map(|blob| history.changes_to_blob(blob));
        let changes = paths.into_iter().flat_map(|path| history.changes(path)).chain(copies);
        let led_to_a_result = |change: &Change| pins.iter().rev().any(|(_, pin)| history.leads_to(change.commit, *pin));
        let mut as_frozen = BTreeSet::new();
        changes.filter(led_to_a_result).find_map(|change| {
            let mut around = std::iter::once(change.commit).chain(history.parents(change.commit));
            let (found, commit) = around.find_map(|commit| {
                let found = (!as_frozen.contains(&commit)).then(|| at(commit)).flatten();
                as_frozen.extend(found.is_none().then_some(commit));
                Some((found?, commit))
            })?;
            let when = if commit == change.commit { "when" } else { "just before" };
            let place = format!("{when} the evidence was committed, at {}", commit.short());
            self.adds_values(repo, &change).then_some((found, place))
        })
    }

    /// A placeholder, a removal and a file that was only reformatted are not the output of a run.
    fn adds_values(&self, repo: &Repo, change: &Change) -> bool {
        let summary = self.case.summary_of_change(repo, change);
        let had_them = |parent: ObjectId| {
            let before = Change { commit: parent, blob: repo.find(parent, change.path), ..*change };
            summary.fingerprint.is_some()
                && self.case.summary_of_change(repo, &before).fingerprint == summary.fingerprint
        };
        change.blob.is_some() && !summary.is_blank && !repo.history().parents(change.commit).any(had_them)
    }

    /// Nothing shows which commit of one repository stood when evidence was made in another, so any change counts
    /// that is not known to have come after the results.
    fn possibly_before_results(
        &self,
        repo: &Repo,
        changes: impl Iterator<Item = ObjectId>,
    ) -> impl Iterator<Item = ObjectId> {
        let (history, rows) = (repo.history(), self.rows.as_ref().filter(|_| repo.name == OWN));
        let is_elsewhere = self.files.iter().any(|file| file.repo != repo.name);
        let may_be_before = move |commit| rows.is_none_or(|rows| rows.iter().any(|row| history.leads_to(commit, *row)));
        changes.filter(move |commit| is_elsewhere && history.reaches(*commit) && may_be_before(*commit))
    }
}
