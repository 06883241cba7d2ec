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
    /// Two repositories can share commits, as a fork does, so both histories are asked.
    fn precedes(&self, other: &FirstCommits, earlier: ObjectId, later: ObjectId) -> bool {
        self.history.iter().chain(&other.history).any(|history| history.precedes(earlier, later))
    }

    /// Whether one of these is a strict ancestor of one of the other's.
    pub fn any_before(&self, other: &FirstCommits) -> bool {
        self.commits.iter().any(|earlier| other.commits.iter().any(|later| self.precedes(other, *earlier, *later)))
    }

    /// Whether a commit is one of these, or comes after one.
    pub fn any_within(&self, head: ObjectId) -> bool {
        self.history.is_some_and(|history| self.commits.iter().any(|first| history.leads_to(*first, head)))
    }

    /// Whether one of these is one of the other's too.
    pub fn shares_a_commit_with(&self, other: &FirstCommits) -> bool {
        self.commits.iter().any(|commit| other.commits.contains(commit))
    }

    /// How a rule or a document, which these commits hold, stands to evidence with these births.
    pub fn timing(&self, births: &FirstCommits) -> Timing {
        let follows_these = |birth: &ObjectId| self.commits.iter().any(|first| self.precedes(births, *first, *birth));
        if births.any_before(self) {
            Timing::Retrospective
        } else if ![self.history, births.history].iter().all(|history| history.is_some_and(History::is_complete)) {
            Timing::Unknown
        } else if births.shares_a_commit_with(self) {
            Timing::SameCommit
        } else if !births.commits.is_empty() && births.commits.iter().all(follows_these) {
            Timing::Prospective
        } else {
            Timing::Unordered
        }
    }
}
