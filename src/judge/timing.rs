//! Whether a rule came before its evidence, and so which rule governs.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::FirstCommits;
use super::case::{Case, SealedRule};
use super::model::{Basis, FirstSeen, Timing};
use crate::git::{Change, Digest, History, ObjectId, PinnedFile, Repo};
use crate::ledger::{Body, OneOrList};
use crate::memo::Memo;
use crate::workspace::datasets::Inputs;

/// How many of a path's versions from before a rule, or from a parallel branch, are compared with the evidence by
/// value, newest first.
pub const COMPARED_VERSIONS: usize = 100;

/// By repository, blob, and the file's own commit where the pinned one does not reach it.
pub type FirstCommitsMemo = Memo<(String, ObjectId, Option<ObjectId>), Vec<ObjectId>>;

/// By repository and path.
pub type VersionsMemo<'a> = Memo<(String, String), Arc<[Change<'a>]>>;

/// The content that a rule's own row shows its writer to have had, with the paths that held it.
#[derive(Default)]
pub struct InView<'a> {
    recorded: FxHashMap<ObjectId, FxHashSet<&'a str>>,
    seen: FxHashMap<Digest, FxHashSet<&'a str>>,
}

/// Where the same content counts as this evidence.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    AnyPath,
    /// For content that says nothing of the result, such as `{}`, and so recurs by chance.
    OwnPath,
}

/// How a rule stands to one file, and the commits from which that follows.
struct FileTiming {
    timing: Timing,
    basis: Basis,
    first_commits: Vec<ObjectId>,
}

/// The basis is given only for a prospective timing.
type TimingAndBasis = (Timing, Option<Basis>);

impl<'a> SealedRule<'a> {
    fn in_view(&self, case: &Case<'a>) -> &InView<'a> {
        self.in_view.get_or_init(|| {
            let mut view = InView::default();
            for link in case.chain.lineage(self.link) {
                let Body::Result(recorded) = &link.row.body else { continue };
                for pin in recorded.inputs.values().flat_map(OneOrList::as_slice) {
                    view.recorded.entry(pin.blob).or_default().insert(&pin.path);
                }
            }
            for seen in &self.sealed.seen {
                view.seen.entry(seen.sha256).or_default().insert(&seen.path);
            }
            view
        })
    }

    /// The versions of a path that came before it, or on a branch that did not have it yet.
    fn versions_unshown_to_follow(&self, repo: &'a Repo, path: &str) -> Arc<[Change<'a>]> {
        let (history, firsts) = (repo.history(), &self.first_commits.commits);
        let is_in_this_history = firsts.iter().any(|first| history.position(*first).is_some());
        let is_parallel = |commit| is_in_this_history && !firsts.iter().any(|first| history.precedes(*first, commit));
        self.unshown_to_follow.get(&(repo.name.clone(), path.to_owned()), || {
            let versions = history.changes(path).rev().filter(|change| change.blob.is_some());
            versions
                .filter(|change| is_parallel(change.commit) || self.comes_after(history, change.commit))
                .take(COMPARED_VERSIONS)
                .collect()
        })
    }

    /// Whether a file holds the hash of its row.
    pub fn is_stamped_on(&self, file: &PinnedFile) -> bool {
        memchr::memmem::find(&file.content.bytes, self.link.hash.to_string().as_bytes()).is_some()
    }

    /// Whether its writer had a commit. Every head is asked, since a repository may have been renamed.
    pub fn writer_had_commit(&self, history: &History, commit: ObjectId) -> bool {
        self.sealed.heads.values().any(|head| history.leads_to(commit, *head))
    }

    /// Whether history puts a commit no later than this rule.
    pub fn comes_after(&self, history: &History, commit: ObjectId) -> bool {
        self.first_commits.commits.iter().any(|first| history.leads_to(commit, *first))
            || self.writer_had_commit(history, commit)
    }
}

impl<'a> Case<'a> {
    /// The first commits that hold a file's content, under any path.
    pub fn first_commits(&self, file: &PinnedFile) -> FirstCommits<'a> {
        let history = self.workspace.repos.get(&file.repo).ok().map(Repo::history);
        let commits = history.map(|history| {
            let key = (file.repo.clone(), file.blob, (!history.reaches(file.commit)).then_some(file.commit));
            let find = || history.first_commits(file.spellings(), |commit| counts(history, file, commit));
            self.first_commits.get(&key, find)
        });
        FirstCommits { history, commits: commits.unwrap_or_default() }
    }

    /// The first commits that hold a file as evidence for a rule: also reformatted, unless that followed the rule.
    fn first_commits_for(&self, rule: &SealedRule<'a>, file: &PinnedFile, scope: Scope) -> FirstCommits<'a> {
        let mut found = self.first_commits(file);
        let Some((repo, history)) = self.workspace.repos.get(&file.repo).ok().zip(found.history) else { return found };
        let is_this_content = |change: &Change| change.blob.is_some_and(|blob| file.spellings().contains(&blob));
        if scope == Scope::OwnPath {
            let here = history.changes(&file.path).filter(is_this_content).map(|change| change.commit);
            found.commits = history.first_of(here.filter(|commit| counts(history, file, *commit)));
        }
        let is_reformatted = |change: &Change| {
            let earlier = self.summary_of_change(repo, change).fingerprint;
            earlier.is_some() && earlier == self.summary_of_file(file).fingerprint
        };
        let earlier = rule.versions_unshown_to_follow(repo, &file.path);
        let earlier =
            earlier.iter().copied().filter(|change| !is_this_content(change) && counts(history, file, change.commit));
        let reformatted = earlier.filter(is_reformatted).map(|change| change.commit);
        found.commits = history.first_of(reformatted.chain(found.commits));
        found
    }

    /// Whether a rule's writer had this content: in a fresh input, in a result recorded before, or in a commit.
    fn writer_had_content(&self, rule: &SealedRule<'a>, file: &PinnedFile, first: &FirstCommits, scope: Scope) -> bool {
        let view = rule.in_view(self);
        let counts = |paths: &FxHashSet<&str>| scope == Scope::AnyPath || paths.contains(file.path.as_str());
        view.recorded.get(&file.blob).is_some_and(counts)
            || !view.seen.is_empty() && view.seen.get(&file.content.sha256_line_ends_aside()).is_some_and(counts)
            || rule.sealed.heads.values().any(|head| first.any_within(*head))
    }

    fn timing_within(&self, rule: &SealedRule<'a>, file: &PinnedFile, scope: Scope) -> FileTiming {
        let first = self.first_commits_for(rule, file, scope);
        let by_ancestry = match rule.first_commits.timing(&first) {
            Timing::Retrospective if self.row_history.uncertain => Timing::Unknown,
            timing => timing,
        };
        let (timing, basis) =
            if by_ancestry == Timing::Retrospective || self.writer_had_content(rule, file, &first, scope) {
                (Timing::Retrospective, Basis::Ancestry)
            } else if rule.is_stamped_on(file) {
                (Timing::Prospective, Basis::Hash)
            } else {
                (by_ancestry, Basis::Ancestry)
            };
        FileTiming { timing, basis, first_commits: first.commits }
    }

    fn file_timing(&self, rule: &SealedRule<'a>, input: &str, file: &PinnedFile) -> FileTiming {
        let anywhere = self.timing_within(rule, file, Scope::AnyPath);
        let is_claimed = || self.rules.iter().any(|rule| rule.claimed.contains(input));
        if anywhere.timing == Timing::Prospective || is_claimed() && !self.summary_of_file(file).is_blank {
            return anywhere;
        }
        self.timing_within(rule, file, Scope::OwnPath)
    }

    /// How a rule stands to evidence. The basis is `hash` only if every file has that basis.
    pub fn timing(&self, rule: usize, inputs: &Inputs) -> TimingAndBasis {
        self.timing_and_first_seen(rule, inputs).0
    }

    /// As [`Self::timing`], and where the fresh file with the least favourable timing first appears.
    pub fn timing_and_first_seen(&self, rule: usize, inputs: &Inputs) -> (TimingAndBasis, Option<FirstSeen>) {
        let (files, rule) = (self.fresh(rule, inputs), &self.rules[rule]);
        let each = files.into_iter().map(|(input, file)| (self.file_timing(rule, input, file), file));
        let Some((worst, file)) = each.min_by_key(|(own, _)| (own.timing, own.basis)) else {
            return ((Timing::Retrospective, None), None);
        };
        let timing = if rule.has_stale_claim { Timing::Retrospective } else { worst.timing };
        let first_seen = FirstSeen { repo: file.repo.clone(), path: file.path.clone(), commits: worst.first_commits };
        let basis = (timing == Timing::Prospective).then_some(worst.basis);
        ((timing, basis), Some(first_seen).filter(|first| !first.commits.is_empty()))
    }

    /// How a rule stands to files that it need not read itself, each with its input's name. `None` without any.
    pub fn timing_of_files(&self, rule: usize, files: Vec<(&str, &Arc<PinnedFile>)>) -> Option<Timing> {
        files.into_iter().map(|(input, file)| self.file_timing(&self.rules[rule], input, file).timing).min()
    }

    /// The latest rule that is neither retrospective nor of the same commit, or else the seal.
    pub fn governing(&self, inputs: &Inputs) -> usize {
        (1..self.rules.len()).rfind(|rule| self.timing(*rule, inputs).0 > Timing::SameCommit).unwrap_or(0)
    }

    /// As [`Self::governing`], for one file.
    pub fn governing_file(&self, input: &str, file: &PinnedFile) -> usize {
        let came_in_time = |rule: &SealedRule<'a>| {
            !rule.has_stale_claim && self.file_timing(rule, input, file).timing > Timing::SameCommit
        };
        (1..self.rules.len()).rfind(|rule| came_in_time(&self.rules[*rule])).unwrap_or(0)
    }
}

/// Whether a commit of a file's repository counts for it: the pinned commit or the file's own reaches it.
fn counts(history: &History, file: &PinnedFile, commit: ObjectId) -> bool {
    history.reaches(commit) || history.leads_to(commit, file.commit) && history.position(commit).is_some()
}
