//! Every commit that a sequence has made, those that a squash or a rebase left behind included.

use std::collections::BTreeSet;

use super::moves::Setup;
use super::snapshot::{Snapshot, StudyFiles};

/// Commits are named by their index, so a parent's is lower than its child's.
pub struct History {
    pub setup: Setup,
    pub commits: Vec<Commit>,
    pub main: usize,
    pub branch: Option<usize>,
    pub is_on_branch: bool,
}

pub struct Commit {
    pub parents: Vec<usize>,
    pub snapshot: Snapshot,
}

impl History {
    pub fn new(setup: Setup) -> Self {
        Self { setup, commits: Vec::new(), main: 0, branch: None, is_on_branch: false }
    }

    pub fn head(&self) -> usize {
        self.branch.filter(|_| self.is_on_branch).unwrap_or(self.main)
    }

    pub fn move_head(&mut self, commit: usize) {
        if self.is_on_branch { self.branch = Some(commit) } else { self.main = commit }
    }

    pub fn snapshot(&self, commit: usize) -> &Snapshot {
        &self.commits[commit].snapshot
    }

    /// A study as HEAD has it.
    pub fn now(&self, study: usize) -> &StudyFiles {
        &self.snapshot(self.head()).studies[study]
    }

    /// A study at each commit that HEAD reaches.
    pub fn held(&self, study: usize) -> impl Iterator<Item = &StudyFiles> {
        self.reached_from(self.head()).into_iter().map(move |commit| &self.snapshot(commit).studies[study])
    }

    /// A study at each commit that was ever made.
    pub fn ever(&self, study: usize) -> impl Iterator<Item = &StudyFiles> {
        self.commits.iter().map(move |commit| &commit.snapshot.studies[study])
    }

    /// A commit and its ancestors.
    pub fn reached_from(&self, tip: usize) -> BTreeSet<usize> {
        let mut reached = BTreeSet::from([tip]);
        for commit in (0..=tip).rev() {
            if reached.contains(&commit) {
                reached.extend(&self.commits[commit].parents);
            }
        }
        reached
    }

    pub fn merge_base(&self, one: usize, other: usize) -> usize {
        let shared = &self.reached_from(one) & &self.reached_from(other);
        *shared.last().expect("all commits share the first")
    }
}
