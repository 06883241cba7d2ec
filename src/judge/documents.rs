//! Frozen documents: when they were written, and what has become of them.

use super::FirstCommits;
use super::case::Case;
use super::model::{DocumentEdit, Timing};
use super::pins;
use super::results::{Scored, unreachable};
use crate::diff::Diff;
use crate::finding::{Code, Fault, Finding};
use crate::git::{Excerpt, PinnedFile, Repo};
use crate::ledger::Pin;

pub struct Frozen<'a> {
    pub pin: &'a Pin,
    pub read: Result<Excerpt, Fault>,
    reachable: bool,
    /// The first commits, up to its pin, that hold its content.
    pub first_commits: FirstCommits<'a>,
}

/// Whether a file has each of an excerpt's passages as whole lines; or, for a whole file, the same content.
pub fn holds(file: &PinnedFile, frozen: &Excerpt) -> bool {
    if frozen.lines.is_whole() {
        return frozen.file.spellings().contains(&file.blob)
            || file.content.sha256_line_ends_aside() == frozen.file.content.sha256_line_ends_aside();
    }
    let Some((source, passages)) = file.source().zip(frozen.file.passages(&frozen.lines).ok()) else { return false };
    let text = format!("\n{}\n", source.text);
    passages.iter().all(|passage| text.contains(&format!("\n{passage}\n")))
}

impl<'a> Frozen<'a> {
    pub fn open(case: &Case<'a>, pin: &'a Pin) -> Self {
        let repos = &case.workspace.repos;
        let opened = pins::open(repos, pin);
        let reachable = opened.as_ref().is_ok_and(|(_, reachable)| *reachable);
        let read = opened.map(|(file, _)| Excerpt { file, lines: pin.lines.clone() });
        let repo = repos.get(&pin.repo).ok();
        let commits = repo.zip(read.as_ref().ok()).filter(|_| reachable).map(|(repo, frozen)| {
            let history = repo.history();
            let mut blobs = frozen.file.spellings().to_vec();
            if !frozen.lines.is_whole() {
                let earlier =
                    history.changes(&pin.path).into_iter().filter(|change| history.leads_to(change.commit, pin.commit));
                let versions = earlier.filter_map(|change| repo.version(change.commit, change.path, change.blob?).ok());
                blobs.extend(versions.filter(|version| holds(version, frozen)).map(|version| version.blob));
            }
            history.first_commits(&blobs, |commit| history.leads_to(commit, pin.commit))
        });
        Self {
            pin,
            read,
            reachable,
            first_commits: FirstCommits { history: repo.map(Repo::history), commits: commits.unwrap_or_default() },
        }
    }

    /// What to say if it cannot be read where it was pinned. A document that is gone for good stops
    /// the build only while the plan still freezes it.
    pub fn fault(&self, still_planned: bool) -> Option<Fault> {
        let complete = self.first_commits.history.is_some_and(|history| history.is_complete());
        match &self.read {
            Ok(frozen) => (!self.reachable).then(|| unreachable(self.pin, frozen.file.commit)),
            Err(fault) if fault.code == Code::CommitMissing && !(still_planned && complete) => {
                Some(unreachable(self.pin, self.pin.commit))
            }
            Err(fault) => (still_planned || fault.code == Code::EvidenceMismatch).then(|| fault.clone()),
        }
    }

    /// How it differs at its repository's pinned commit. A file that only moved has not been edited.
    pub fn edit(&self, case: &Case) -> Option<(DocumentEdit, Fault)> {
        let (frozen, repo) = (self.read.as_ref().ok()?, case.workspace.repos.get(&self.pin.repo).ok()?);
        let (now, history) = (repo.pinned?, repo.history());
        if history.precedes(now, frozen.file.commit) {
            return None;
        }
        let mut paths = vec![frozen.file.path.as_str()];
        let mut next = 0;
        // Follow renames: the content that a path last had may have gone on under another.
        while let Some(path) = paths.get(next).copied().filter(|path| repo.find(now, path).is_none()) {
            let last = history
                .changes(path)
                .into_iter()
                .rfind(|change| change.blob.is_some() && history.reaches(change.commit));
            let holders = last.and_then(|change| change.blob).into_iter().flat_map(|blob| history.holders(blob));
            let others: Vec<&str> = holders.map(|change| change.path).filter(|path| !paths.contains(path)).collect();
            paths.extend(others);
            next += 1;
        }
        let current = paths.get(next).map(|path| repo.file(now, path)).transpose().ok()?;
        if current.as_ref().is_some_and(|current| holds(current, frozen)) {
            return None;
        }
        let texts = current.as_ref().and_then(|current| frozen.file.source().zip(current.source()));
        let diff = texts.map(|(old, new)| Diff::around(&old.text, &new.text, &frozen.lines.0));
        let what = match (&current, &diff) {
            (None, _) => "has been deleted or moved",
            (_, Some(diff)) if diff.appends_only => "has had text appended, and no other change,",
            _ => "has been edited",
        };
        let message = format!("`{}` {what} since it was frozen at {}", frozen.file.name(), frozen.file.commit.short());
        let fault =
            Fault::new(Code::DocumentEdited, message, "the study's page shows the frozen text and the difference");
        Some((DocumentEdit { frozen: frozen.clone(), now, diff }, fault))
    }
}

/// How a rule's documents stand to a result's fresh inputs.
pub fn timing(case: &Case, documents: &[Frozen], result: &Scored) -> Option<Timing> {
    let fresh = if documents.is_empty() || !result.is_readable() {
        Vec::new()
    } else {
        case.fresh(result.rule, &result.inputs)
    };
    let against = |births: FirstCommits| documents.iter().map(|document| document.first_commits.timing(&births)).min();
    fresh.into_iter().filter_map(|file| against(case.first_commits(file))).min()
}

/// The findings and edits of the documents that the last rule, or one that gave a verdict, freezes.
pub fn examine(case: &Case, frozen: &[Vec<Frozen>], results: &[Scored]) -> (Vec<DocumentEdit>, Vec<Finding>) {
    let (mut edits, mut findings, mut met) = (Vec::new(), Vec::new(), Vec::<&Pin>::new());
    for (index, documents) in frozen.iter().enumerate().rev() {
        let is_last = index + 1 == frozen.len();
        if !is_last && !results.iter().any(|result| [result.rule, result.governing].contains(&index)) {
            continue;
        }
        let at = case.chain.span(case.rules[index].link.line);
        for document in documents {
            let same = |pin: &&Pin| {
                (&pin.path, pin.blob, &pin.lines) == (&document.pin.path, document.pin.blob, &document.pin.lines)
            };
            findings.extend(document.fault(is_last).map(|fault| fault.at(&at)));
            if let Some((edit, fault)) = document.edit(case).filter(|_| !met.iter().any(same)) {
                edits.push(edit);
                findings.push(fault.at(&at));
            }
            met.push(document.pin);
        }
    }
    (edits, findings)
}
