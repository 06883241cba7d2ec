//! The index of one history: what precedes what, and where each content first appears.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dvc::Gap;
use super::store::Store;
use super::walk::{self, Graph, Progress};
use super::{ObjectId, Pattern};
use crate::threads;

/// A commit at which a path differs from that path in every parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change<'a> {
    pub commit: ObjectId,
    pub path: &'a str,
    /// `None` where the file was removed.
    pub blob: Option<ObjectId>,
}

/// A change as it is stored: its commit's position, and the blob.
pub(super) type Step = (u32, Option<ObjectId>);

#[derive(Default)]
pub struct History {
    graph: Graph,
    /// The pinned commit reaches the commits before this position. Later ones are known from rows' pins.
    reached: u32,
    /// Sorted by path; each path's changes are by position.
    paths: Vec<(String, Vec<Step>)>,
    /// Each blob, with the position and the path of every change that gives it. Sorted.
    holders: Vec<(ObjectId, u32, u32)>,
    /// Some trees are missing, so a change may be dated too late.
    pub lacks_trees: bool,
    /// Some folder was nested past the limit. What lay below it is left out, and the rest is indexed.
    pub has_too_deep_folder: bool,
    pub(super) lacks_blobs: bool,
    pub(super) past_limit: bool,
    /// Some paths have been tracked by DVC, so a folder's tree does not show all its files.
    pub has_dvc_files: bool,
    pub(super) gaps: Vec<Gap>,
}

impl History {
    /// Indexes what `pinned` reaches, and what those of `more` that exist reach.
    pub(super) fn index(store: &Store, pinned: ObjectId, more: &[ObjectId]) -> Self {
        let mut graph = Graph::default();
        graph.lacks_commits |= !graph.add(store, pinned);
        let reached = graph.nodes.len() as u32;
        for tip in more {
            graph.add(store, *tip);
        }
        let progress = Progress::default();
        let shares = threads::on_each_core(|| walk::changes(store, &graph, &progress));
        let past_limit = progress.past_limit.load(Relaxed);
        let mut merged: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for (path, changes) in shares.into_iter().flatten().filter(|_| !past_limit) {
            merged.entry(String::from_utf8_lossy(&path).into_owned()).or_default().extend(changes);
        }
        let lacks_trees = progress.lacks_trees.load(Relaxed) || past_limit;
        let has_too_deep_folder = progress.has_too_deep_folder.load(Relaxed);
        let mut history = Self { graph, reached, lacks_trees, has_too_deep_folder, past_limit, ..Self::default() };
        history.set_paths(merged.into_iter().collect());
        history
    }

    fn set_paths(&mut self, mut paths: Vec<(String, Vec<Step>)>) {
        paths.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut holders = Vec::new();
        for (path, (_, changes)) in paths.iter_mut().enumerate() {
            changes.sort_unstable();
            holders.extend(changes.iter().filter_map(|(at, blob)| Some(((*blob)?, *at, path as u32))));
        }
        holders.sort_unstable();
        (self.paths, self.holders) = (paths, holders);
    }

    /// Puts the changes to the paths that DVC has tracked, which are sorted, in place of git's own.
    pub(super) fn replace(&mut self, tracked: Vec<(String, Vec<Step>)>) {
        self.has_dvc_files = !tracked.is_empty();
        let mut paths = std::mem::take(&mut self.paths);
        paths.retain(|(path, _)| tracked.binary_search_by(|(other, _)| other.cmp(path)).is_err());
        paths.extend(tracked.into_iter().filter(|(_, changes)| !changes.is_empty()));
        self.set_paths(paths);
    }

    /// Whether it is neither absent, shallow nor partial.
    pub fn is_complete(&self) -> bool {
        self.shows_order() && !self.lacks_blobs
    }

    /// Whether it has every commit and every list of files, though it may lack the content of some.
    pub fn shows_order(&self) -> bool {
        self.reached > 0 && !(self.graph.lacks_commits || self.lacks_trees)
    }

    /// A number that is smaller for an ancestor, and the same wherever this history is indexed.
    pub fn position(&self, commit: ObjectId) -> Option<u32> {
        self.graph.positions.get(&commit).copied()
    }

    /// Whether `commit` is the pinned commit or one of its ancestors.
    pub fn reaches(&self, commit: ObjectId) -> bool {
        self.position(commit).is_some_and(|at| at < self.reached)
    }

    /// A commit's parents, without any that the clone lacks.
    pub fn parents(&self, commit: ObjectId) -> impl Iterator<Item = ObjectId> {
        let parents = self.position(commit).into_iter().flat_map(|at| &self.graph.nodes[at as usize].parents);
        parents.map(|at| self.graph.nodes[*at as usize].id)
    }

    /// Each commit from a position on, with its position and those of its parents.
    pub fn commits_from(&self, start: u32) -> impl Iterator<Item = (u32, ObjectId, &[u32])> {
        (start..).zip(&self.graph.nodes[start as usize..]).map(|(at, node)| (at, node.id, &node.parents[..]))
    }

    /// Whether `earlier` is a strict ancestor of `later`.
    pub fn precedes(&self, earlier: ObjectId, later: ObjectId) -> bool {
        let Some((earlier, later)) = self.position(earlier).zip(self.position(later)) else { return false };
        if earlier >= later {
            return false;
        }
        let (mut stack, mut seen) = (vec![later], FxHashSet::default());
        while let Some(at) = stack.pop() {
            let node = &self.graph.nodes[at as usize];
            if node.covers_from <= earlier {
                return true;
            }
            stack.extend(node.parents.iter().filter(|parent| **parent >= earlier && seen.insert(**parent)));
        }
        false
    }

    /// Whether `earlier` is `later` or an ancestor of it.
    pub fn leads_to(&self, earlier: ObjectId, later: ObjectId) -> bool {
        earlier == later || self.precedes(earlier, later)
    }

    /// The earliest of `commits`, oldest first: each commit that has no ancestor among the others.
    pub fn first_of(&self, commits: impl IntoIterator<Item = ObjectId>) -> Vec<ObjectId> {
        let mut commits: Vec<_> = commits.into_iter().collect();
        commits.sort_by_cached_key(|commit| self.position(*commit));
        let mut first: Vec<ObjectId> = Vec::new();
        for commit in commits {
            if !first.iter().any(|earlier| self.leads_to(*earlier, commit)) {
                first.push(commit);
            }
        }
        first
    }

    /// Every path that ever held a file, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(|(path, _)| path.as_str())
    }

    /// The paths that ever held a file directly in a folder, whose path is empty or ends with a slash.
    pub fn paths_in<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> {
        let start = self.paths.partition_point(|(path, _)| path.as_str() < folder);
        let below = self.paths[start..].iter().map(|(path, _)| path.as_str());
        below.take_while(move |path| path.starts_with(folder)).filter(|path| !path[folder.len()..].contains('/'))
    }

    /// The paths that ever held a file and match.
    pub fn paths_matching<'a>(&'a self, pattern: &Pattern) -> Vec<&'a str> {
        let start = self.paths.partition_point(|(path, _)| path.as_str() < pattern.prefix());
        let near = self.paths[start..].iter().map(|(path, _)| path.as_str());
        let near = near.take(if pattern.is_glob() { usize::MAX } else { 1 });
        near.take_while(|path| path.starts_with(pattern.prefix())).filter(|path| pattern.matches(path)).collect()
    }

    /// The changes to one path, ancestors first. Those that [`Self::reaches`] come before the rest.
    pub fn changes<'a>(&'a self, path: &str) -> impl DoubleEndedIterator<Item = Change<'a>> + use<'a> {
        let found = self.paths.binary_search_by(|(other, _)| other.as_str().cmp(path));
        let (path, steps) = found.map_or(("", &[][..]), |at| (&self.paths[at].0, &self.paths[at].1));
        steps.iter().map(move |(at, blob)| Change { commit: self.graph.nodes[*at as usize].id, path, blob: *blob })
    }

    /// The changes that give this blob to any path, ancestors first.
    pub fn changes_to_blob(&self, blob: ObjectId) -> impl Iterator<Item = Change<'_>> {
        let start = self.holders.partition_point(|(other, ..)| *other < blob);
        self.holders[start..].iter().take_while(move |(other, ..)| *other == blob).map(move |(_, at, path)| Change {
            commit: self.graph.nodes[*at as usize].id,
            path: &self.paths[*path as usize].0,
            blob: Some(blob),
        })
    }

    /// The first commits that hold any of these blobs, under any path, among the commits that count.
    pub fn first_commits(&self, blobs: &[ObjectId], counts: impl Fn(ObjectId) -> bool) -> Vec<ObjectId> {
        let holders = blobs.iter().flat_map(|blob| self.changes_to_blob(*blob));
        self.first_of(holders.map(|change| change.commit).filter(|commit| counts(*commit)))
    }

    /// Every blob that a path has held, some more than once.
    pub fn blobs(&self) -> impl Iterator<Item = ObjectId> {
        self.holders.iter().map(|(blob, ..)| *blob)
    }
}
