//! Frozen documents: when they were written, and whether they can still be read.

use std::collections::BTreeMap;

use super::FirstCommits;
use super::case::{Case, SealedRule};
use super::model::Timing;
use super::pins;
use super::results::{JudgedResult, unreachable};
use crate::finding::{Code, Fault};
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

/// The documents that a rule freezes.
pub fn open<'a>(case: &Case<'a>, rule: &SealedRule<'a>) -> Vec<Frozen<'a>> {
    rule.sealed.documents.iter().map(|pin| Frozen::open(case, pin)).collect()
}

impl<'a> Frozen<'a> {
    fn open(case: &Case<'a>, pin: &'a Pin) -> Self {
        let repos = &case.workspace.repos;
        let opened = pins::open(repos, pin);
        let reachable = opened.as_ref().is_ok_and(|(_, reachable)| *reachable);
        let read = opened.map(|(file, _)| Excerpt { file, lines: pin.lines.clone() });
        let repo = repos.get(&pin.repo).ok();
        let commits = repo.zip(read.as_ref().ok()).filter(|_| reachable).map(|(repo, frozen)| {
            let history = repo.history();
            let mut blobs = frozen.file.spellings().to_vec();
            if !frozen.lines.is_whole() {
                let earlier = history.changes(&pin.path).filter(|change| history.leads_to(change.commit, pin.commit));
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
}

/// How a rule's documents stand to a result's fresh inputs.
pub fn timing(case: &Case, documents: &[Frozen], result: &JudgedResult) -> Option<Timing> {
    let fresh = if documents.is_empty() || !result.is_readable() {
        Vec::new()
    } else {
        case.fresh(result.rule, &result.inputs)
    };
    let distinct: BTreeMap<_, _> = documents
        .iter()
        .map(|document| ((&document.pin.repo, &document.first_commits.commits), &document.first_commits))
        .collect();
    let against = |evidence: FirstCommits| distinct.values().map(|document| document.timing(&evidence)).min();
    fresh.into_iter().filter_map(|(_, file)| against(case.first_commits(file))).min()
}
