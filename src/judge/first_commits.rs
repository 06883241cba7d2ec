//! What ancestry shows about the order of two things.

use super::model::Timing;
use crate::git::{History, ObjectId};

/// The first commits that hold something, and the history that they were found in.
#[derive(Clone)]
pub struct FirstCommits<'a> {
    /// `None` if the repository is absent.
    pub history: Option<&'a History>,
    pub commits: Vec<ObjectId>,
}

impl FirstCommits<'_> {
    /// Only the first commits that have no ancestor among the others.
    pub fn earliest(&self) -> Self {
        let commits = self.history.map(|history| history.first_of(self.commits.iter().copied()));
        Self { history: self.history, commits: commits.unwrap_or_default() }
    }

    /// Two repositories can share commits, as a fork does, so both histories are asked.
    fn precedes(&self, other: &FirstCommits, earlier: ObjectId, later: ObjectId) -> bool {
        self.history.iter().chain(&other.history).any(|history| history.precedes(earlier, later))
    }

    /// Whether any commit of `self` is a strict ancestor of any commit of `other`.
    pub fn any_before(&self, other: &FirstCommits) -> bool {
        self.commits.iter().any(|earlier| other.commits.iter().any(|later| self.precedes(other, *earlier, *later)))
    }

    /// Whether any of the first commits is `head` or an ancestor of `head`.
    pub fn any_within(&self, head: ObjectId) -> bool {
        self.history.is_some_and(|history| self.commits.iter().any(|first| history.leads_to(*first, head)))
    }

    pub fn shares_a_commit_with(&self, other: &FirstCommits) -> bool {
        self.commits.iter().any(|commit| other.commits.contains(commit))
    }

    /// How a rule or a document, which these commits hold, stands to the first commits of some evidence.
    pub fn timing(&self, evidence: &FirstCommits) -> Timing {
        self.timing_if(History::is_complete, evidence)
    }

    /// As [`Self::timing`], where both were found by their blobs' ids, so that missing content hides nothing.
    pub fn timing_by_ids(&self, evidence: &FirstCommits) -> Timing {
        self.timing_if(History::shows_order, evidence)
    }

    fn timing_if(&self, is_enough: fn(&History) -> bool, evidence: &FirstCommits) -> Timing {
        let follows_these =
            |commit: &ObjectId| self.commits.iter().any(|first| self.precedes(evidence, *first, *commit));
        if evidence.any_before(self) {
            Timing::Retrospective
        } else if ![self.history, evidence.history].iter().all(|history| history.is_some_and(is_enough)) {
            Timing::Unknown
        } else if evidence.shares_a_commit_with(self) {
            Timing::SameCommit
        } else if !evidence.commits.is_empty() && evidence.commits.iter().all(follows_these) {
            Timing::Prospective
        } else {
            Timing::Unordered
        }
    }
}
