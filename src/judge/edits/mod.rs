//! Changes to frozen documents: where the evidence was made, and now.

mod additions;
mod runs;

use rustc_hash::FxHashSet;

use super::case::Case;
use super::deviations::change;
use super::documents::{Frozen, holds};
use super::model::{Change, DocumentEdit};
use super::results::JudgedResult;
use crate::diff::Diff;
use crate::finding::{Code, Fault, Finding};
use crate::git::{Excerpt, ObjectId, Pattern, Repo};
use crate::ledger::Sealed;
use runs::Runs;

const HINT: &str = "the study's page shows the frozen text and the difference";

/// An edit or an added file, as a deviation tells it.
pub struct Edited {
    pub change: Change,
    pub repo: String,
    /// The commits that may have made the edit, oldest first.
    pub commits: Vec<ObjectId>,
    /// The row of a later amendment that froze the outcome.
    pub amendment: Option<usize>,
}

impl Edited {
    /// Keeps only the `changes` that lie between the commits `frozen` and `compared`.
    fn new(change: Change, repo: &Repo, [frozen, compared]: [ObjectId; 2], changes: Vec<ObjectId>) -> Self {
        let (history, mut commits) = (repo.history(), changes);
        commits.retain(|commit| history.leads_to(*commit, compared) && !history.leads_to(*commit, frozen));
        commits.sort_by_key(|commit| history.position(*commit));
        commits.dedup();
        Self { change, repo: repo.name.clone(), commits, amendment: None }
    }
}

/// The findings and edits of the documents that the last rule, or one that gave a verdict, freezes.
pub fn examine(
    case: &Case,
    frozen: &[Vec<Frozen>],
    results: &[JudgedResult],
) -> (Vec<DocumentEdit>, Vec<Edited>, Vec<Finding>) {
    let (mut edited, mut told_additions) = (Vec::new(), FxHashSet::default());
    let (mut edits, mut findings, mut told) = (Vec::new(), Vec::new(), FxHashSet::default());
    for (index, documents) in frozen.iter().enumerate().rev().filter(|(_, documents)| !documents.is_empty()) {
        let is_last = index + 1 == frozen.len();
        let judged: Vec<&JudgedResult> =
            results.iter().filter(|result| [result.rule, result.governing].contains(&index)).collect();
        if !is_last && judged.is_empty() {
            continue;
        }
        let (at, runs) = (case.chain.span(case.rules[index].link.line), Runs::of(case, index, &judged));
        let amendment = |has_it: &dyn Fn(&Sealed) -> bool| {
            case.rules[index + 1..].iter().find(|later| has_it(later.sealed)).map(|later| later.link.line)
        };
        let sets = &case.rules[index].sealed.document_sets;
        for (set, repo) in sets.iter().filter_map(|set| Some((set, case.workspace.repos.get(&set.cited.repo).ok()?))) {
            for (mut addition, fault) in additions::disclosures(repo, set, documents, &runs) {
                addition.amendment =
                    amendment(&|later| additions::is_frozen_by(later, &addition, repo, set, documents));
                let is_new = told_additions.insert((addition.change.what.clone(), addition.change.to.clone()));
                edited.extend(is_new.then_some(addition));
                findings.push(fault.at(&at));
            }
        }
        let patterns: Vec<Pattern> = sets.iter().filter_map(|set| set.pattern().ok()).collect();
        for document in documents {
            findings.extend(document.fault(is_last).map(|fault| fault.at(&at)));
            let Some((excerpt, repo)) =
                document.read.as_ref().ok().zip(case.workspace.repos.get(&document.pin.repo).ok())
            else {
                continue;
            };
            let watched = Watched {
                repo,
                frozen: excerpt,
                is_in_set: patterns.iter().any(|set| set.matches(&document.pin.path)),
            };
            for (edit, content, fault) in watched.now().into_iter().chain(watched.during(&runs)) {
                if told.insert((&document.pin.path, document.pin.blob, &document.pin.lines, content)) {
                    let amendment = amendment(&|later| blob_frozen_by(later, document) == content);
                    edited.push(Edited { amendment, ..watched.as_deviation(&edit, content) });
                    edits.push(edit);
                    findings.push(fault.at(&at));
                }
            }
        }
    }
    (edits, edited, findings)
}

/// `None` if that rule does not freeze the document's path.
fn blob_frozen_by(rule: &Sealed, document: &Frozen) -> Option<ObjectId> {
    let mut pins = rule.documents.iter();
    pins.find(|pin| pin.repo == document.pin.repo && pin.path == document.pin.path).map(|pin| pin.blob)
}

/// An edit, the blob that it led to, and its disclosure.
type Disclosed = (DocumentEdit, Option<ObjectId>, Fault);

/// A frozen document in its repository.
struct Watched<'a> {
    repo: &'a Repo,
    frozen: &'a Excerpt,
    /// In a frozen folder or glob, a file's name is part of what is frozen.
    is_in_set: bool,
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

    /// A whole file was edited where it got this content. Of frozen lines, any change to their file may be the edit.
    fn as_deviation(&self, edit: &DocumentEdit, content: Option<ObjectId>) -> Edited {
        let (history, Excerpt { file, lines }) = (self.repo.history(), self.frozen);
        let here = history.changes(&file.path).filter(|change| change.blob == content || !lines.is_whole());
        let mut changes: Vec<_> = here.collect();
        if !changes.iter().any(|change| change.blob == content) {
            changes.extend(content.into_iter().flat_map(|blob| history.changes_to_blob(blob)));
        }
        let done = match (content, &edit.diff) {
            (None, _) => "deleted or moved",
            (_, Some(diff)) if diff.appends_only => "text appended",
            _ => "edited",
        };
        let name = if lines.is_whole() { file.name() } else { format!("{}:{lines}", file.name()) };
        let told = change(name, format!("as frozen at {}", file.commit.short()), done);
        Edited::new(told, self.repo, [file.commit, edit.now], changes.iter().map(|change| change.commit).collect())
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
            if self.is_in_set {
                return None;
            }
            let last =
                history.changes(path).rfind(|change| change.blob.is_some() && history.leads_to(change.commit, commit));
            let holders =
                last.and_then(|change| change.blob).into_iter().flat_map(|blob| history.changes_to_blob(blob));
            let others: Vec<&str> = holders.map(|change| change.path).filter(|path| !paths.contains(path)).collect();
            paths.extend(others);
            next += 1;
        }
        paths.get(next).copied()
    }

    /// An edit that stood where the evidence was made. A branch that forked before the file existed has not lost it.
    fn during(&self, runs: &Runs) -> Option<Disclosed> {
        let (history, file) = (self.repo.history(), &self.frozen.file);
        history.changes(&file.path).nth(1)?;
        let later = history
            .changes(&file.path)
            .map(|change| change.commit)
            .filter(|commit| !history.leads_to(*commit, file.commit));
        let at = |commit| {
            self.edit_at(commit).filter(|(_, content)| content.is_some() || history.precedes(file.commit, commit))
        };
        let ((edit, content), when) = runs.find(self.repo, later, at)?;
        let message = format!("`{}` was not as frozen at {} {when}", file.name(), file.commit.short());
        Some((edit, content, Fault::new(Code::DocumentEdited, message, HINT)))
    }
}
