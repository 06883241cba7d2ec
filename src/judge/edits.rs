//! Changes to frozen documents: where the evidence was made, and now.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::case::Case;
use super::documents::{Frozen, holds};
use super::model::DocumentEdit;
use super::results::Scored;
use crate::diff::Diff;
use crate::finding::{Code, Fault, Finding};
use crate::git::{Change, Excerpt, OWN, ObjectId, PinnedFile, Repo};

const HINT: &str = "the study's page shows the frozen text and the difference";

/// The findings and edits of the documents that the last rule, or one that gave a verdict, freezes.
pub fn examine(case: &Case, frozen: &[Vec<Frozen>], results: &[Scored]) -> (Vec<DocumentEdit>, Vec<Finding>) {
    let (mut edits, mut findings, mut told) = (Vec::new(), Vec::new(), FxHashSet::default());
    for (index, documents) in frozen.iter().enumerate().rev().filter(|(_, documents)| !documents.is_empty()) {
        let is_last = index + 1 == frozen.len();
        let judged: Vec<&Scored> =
            results.iter().filter(|result| [result.rule, result.governing].contains(&index)).collect();
        if !is_last && judged.is_empty() {
            continue;
        }
        let (at, runs) = (case.chain.span(case.rules[index].link.line), Runs::of(case, index, &judged));
        for document in documents {
            findings.extend(document.fault(is_last).map(|fault| fault.at(&at)));
            let Some((excerpt, repo)) =
                document.read.as_ref().ok().zip(case.workspace.repos.get(&document.pin.repo).ok())
            else {
                continue;
            };
            let watched = Watched { repo, frozen: excerpt };
            for (edit, content, fault) in watched.now().into_iter().chain(runs.edit_of(&watched)) {
                if told.insert((&document.pin.path, document.pin.blob, &document.pin.lines, content)) {
                    edits.push(edit);
                    findings.push(fault.at(&at));
                }
            }
        }
    }
    (edits, findings)
}

/// An edit, the blob that it led to, and its disclosure.
type Disclosed = (DocumentEdit, Option<ObjectId>, Fault);

/// A frozen document in its repository.
struct Watched<'a> {
    repo: &'a Repo,
    frozen: &'a Excerpt,
}

impl Watched<'_> {
    fn now(&self) -> Option<Disclosed> {
        let (edit, content) = self.edit_at(self.repo.pinned?)?;
        let what = match (content, &edit.diff) {
            (None, _) => "has been deleted or moved",
            (_, Some(diff)) if diff.appends_only => "has had text appended, and no other change,",
            _ => "has been edited",
        };
        let file = &self.frozen.file;
        let message = format!("`{}` {what} since it was frozen at {}", file.name(), file.commit.short());
        Some((edit, content, Fault::new(Code::DocumentEdited, message, HINT)))
    }

    /// How it differs at a commit, and its blob there. Nothing before it was frozen is an edit, nor is a move.
    fn edit_at(&self, commit: ObjectId) -> Option<(DocumentEdit, Option<ObjectId>)> {
        let (frozen, history) = (self.frozen, self.repo.history());
        if self.repo.find(commit, &frozen.file.path) == Some(frozen.file.blob)
            || history.precedes(commit, frozen.file.commit)
        {
            return None;
        }
        let there = self.path_at(commit).map(|path| self.repo.file(commit, path)).transpose().ok()?;
        if there.as_ref().is_some_and(|there| holds(there, frozen)) {
            return None;
        }
        let texts = there.as_ref().and_then(|there| frozen.file.source().zip(there.source()));
        let diff = texts.map(|(old, new)| Diff::around(&old.text, &new.text, &frozen.lines.0));
        Some((DocumentEdit { frozen: frozen.clone(), now: commit, diff }, there.map(|there| there.blob)))
    }

    /// Follows renames: the content that a path last had may have gone on under another.
    fn path_at(&self, commit: ObjectId) -> Option<&str> {
        let (history, mut paths, mut next) = (self.repo.history(), vec![self.frozen.file.path.as_str()], 0);
        while let Some(path) = paths.get(next).copied().filter(|path| self.repo.find(commit, path).is_none()) {
            let last =
                history.changes(path).rfind(|change| change.blob.is_some() && history.leads_to(change.commit, commit));
            let holders = last.and_then(|change| change.blob).into_iter().flat_map(|blob| history.holders(blob));
            let others: Vec<&str> = holders.map(|change| change.path).filter(|path| !paths.contains(path)).collect();
            paths.extend(others);
            next += 1;
        }
        paths.get(next).copied()
    }

    /// The commits that changed it after it was frozen, or on a parallel branch.
    fn later_changes(&self) -> impl Iterator<Item = ObjectId> {
        let (history, file) = (self.repo.history(), &self.frozen.file);
        history.changes(&file.path).map(|change| change.commit).filter(|commit| !history.leads_to(*commit, file.commit))
    }
}

/// The confirmatory evidence that one rule judged.
struct Runs<'c, 'a> {
    case: &'c Case<'a>,
    files: Vec<&'c Arc<PinnedFile>>,
    /// The first commits of the results' rows; `None` if one is not committed yet.
    rows: Option<Vec<ObjectId>>,
}

impl<'c, 'a> Runs<'c, 'a> {
    fn of(case: &'c Case<'a>, rule: usize, results: &[&'c Scored]) -> Self {
        let confirmatory = || results.iter().filter(|result| !result.shown.exploratory);
        let files = confirmatory().flat_map(|result| case.fresh(rule, &result.inputs)).map(|(_, file)| file).collect();
        let rows = confirmatory().map(|result| case.row_history.commits(result.link.hash).first().copied()).collect();
        Self { case, files, rows }
    }

    fn edit_of(&self, document: &Watched) -> Option<Disclosed> {
        let file = &document.frozen.file;
        let (name, frozen_at) = (file.name(), file.commit.short());
        if let Some((edit, content)) = self.edit_where_made(document) {
            let at = edit.now.short();
            let message = format!("`{name}` was not as frozen at {frozen_at} when the evidence was made, at {at}");
            return Some((edit, content, Fault::new(Code::DocumentEdited, message, HINT)));
        }
        let (edit, content) = self.edit_meanwhile(document)?;
        let message = format!(
            "`{name}` was not as frozen at {frozen_at} for a time, from {}, and the evidence was made in another repository",
            edit.now.short()
        );
        Some((edit, content, Fault::new(Code::DocumentEdited, message, HINT)))
    }

    /// A run starts from the parent of the commit that holds its output, so both are compared.
    fn edit_where_made(&self, document: &Watched) -> Option<(DocumentEdit, Option<ObjectId>)> {
        let (repo, history) = (document.repo, document.repo.history());
        let here = || self.files.iter().filter(|file| file.repo == repo.name);
        let paths: BTreeSet<&str> = here().map(|file| file.path.as_str()).collect();
        let pins: BTreeSet<_> = here().map(|file| (history.position(file.commit), file.commit)).collect();
        let led_to_a_result = |change: &Change| pins.iter().rev().any(|(_, pin)| history.leads_to(change.commit, *pin));
        // A file may have been written under another name, and moved into place.
        let blobs: BTreeSet<ObjectId> = here().map(|file| file.blob).collect();
        let copies = blobs.into_iter().flat_map(|blob| history.holders(blob));
        let mut changes =
            paths.into_iter().flat_map(|path| history.changes(path)).chain(copies).filter(led_to_a_result);
        let mut unedited = FxHashSet::default();
        changes.find_map(|change| {
            let around = std::iter::once(change.commit).chain(history.parents(change.commit));
            let edit = around.into_iter().find_map(|commit| {
                let is_on_its_branch = || history.precedes(document.frozen.file.commit, commit);
                let edit = (!unedited.contains(&commit)).then(|| document.edit_at(commit)).flatten();
                let edit = edit.filter(|(_, content)| content.is_some() || is_on_its_branch());
                unedited.extend(edit.is_none().then_some(commit));
                edit
            })?;
            self.adds_values(repo, &change).then_some(edit)
        })
    }

    /// A placeholder, a removal and a file that was only reformatted are not the output of a run.
    fn adds_values(&self, repo: &Repo, change: &Change) -> bool {
        let (summaries, history) = (&self.case.judge.summaries, repo.history());
        let summary = summaries.of_change(repo, change);
        let had_them = |parent: ObjectId| {
            let before = Change { commit: parent, blob: repo.find(parent, change.path), ..*change };
            summary.fingerprint.is_some() && summaries.of_change(repo, &before).fingerprint == summary.fingerprint
        };
        change.blob.is_some() && !summary.is_blank && !history.parents(change.commit).any(had_them)
    }

    /// Nothing shows which commit of one repository stood when evidence was made in another, so any edit counts
    /// that is not known to have come after the results.
    fn edit_meanwhile(&self, document: &Watched) -> Option<(DocumentEdit, Option<ObjectId>)> {
        let (repo, history) = (document.repo, document.repo.history());
        self.files.iter().find(|file| file.repo != repo.name)?;
        let rows = self.rows.as_ref().filter(|_| repo.name == OWN);
        let may_be_before =
            |commit: &ObjectId| rows.is_none_or(|rows| rows.iter().any(|row| history.leads_to(*commit, *row)));
        let changes = document.later_changes().filter(|commit| history.reaches(*commit));
        changes.filter(may_be_before).find_map(|commit| document.edit_at(commit))
    }
}
