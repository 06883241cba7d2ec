//! The one pass over a history that its index is made from.

use std::cmp::Ordering;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use git2::{ObjectType, OdbObject};
use rustc_hash::FxHashMap;

use super::ObjectId;
use super::object::{Commit, Item, Items, Kind};
use super::store::Store;
use crate::threads;

/// The most changes to files, over all commits, that an index holds.
pub const CHANGE_LIMIT: usize = 20_000_000;
/// The most in one commit. A few trees that name each other over and over can stand for billions of files.
pub const COMMIT_LIMIT: usize = 2_000_000;
/// The deepest that folders are followed.
pub const DEPTH_LIMIT: usize = 256;
/// How many bytes of trees a thread keeps for the commits to come.
const CACHED_BYTES: usize = 16 << 20;

pub struct Node {
    pub id: ObjectId,
    pub tree: ObjectId,
    /// The positions of those that are present.
    pub parents: Vec<u32>,
    /// Every commit from this position up to the node's own is an ancestor, or the node itself.
    pub covers_from: u32,
}

/// Commits, each after its parents.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub positions: FxHashMap<ObjectId, u32>,
    pub lacks_commits: bool,
}

impl Graph {
    /// Adds what `tip` reaches, depth first and first parents first. Whether the tip itself is present.
    pub fn add(&mut self, store: &Store, tip: ObjectId) -> bool {
        /// The position of a commit that is on the stack, or missing.
        const NONE: u32 = u32::MAX;
        let mut stack: Vec<(ObjectId, Commit, usize, u32)> = Vec::new();
        let (mut next, mut missing) = (Some(tip), Vec::new());
        loop {
            if let Some(id) = next.filter(|id| !self.positions.contains_key(id)) {
                self.positions.insert(id, NONE);
                match store.read(id, ObjectType::Commit, Commit::parse) {
                    Ok(Some(commit)) => stack.push((id, commit, 0, self.nodes.len() as u32)),
                    _ => missing.push(id),
                }
            }
            let Some((_, commit, visited, _)) = stack.last_mut() else { break };
            next = commit.parents.get(*visited).copied();
            *visited += 1;
            if let Some((id, commit, _, covers_from)) = stack.pop_if(|_| next.is_none()) {
                let parents = commit.parents.iter().map(|parent| self.positions[parent]).filter(|at| *at != NONE);
                let node = Node { id, tree: commit.tree, parents: parents.collect(), covers_from };
                self.positions.insert(id, self.nodes.len() as u32);
                self.nodes.push(node);
            }
        }
        for id in missing {
            self.positions.remove(&id);
            self.lacks_commits |= id != tip;
        }
        self.positions.contains_key(&tip)
    }
}

/// For each path, the positions of the commits that gave it content which none of their parents had there.
/// No blob is a removal.
pub type Changes = FxHashMap<Box<[u8]>, Vec<(u32, Option<ObjectId>)>>;

/// What the threads that compare trees share.
#[derive(Default)]
pub struct Progress {
    next: AtomicUsize,
    steps: AtomicUsize,
    pub lacks_trees: AtomicBool,
    pub has_too_deep_folder: AtomicBool,
    pub past_limit: AtomicBool,
}

/// One thread's share of a graph's changes.
pub fn changes(store: &Store, graph: &Graph, progress: &Progress) -> Changes {
    // Within a batch, one commit's trees serve the next. Smaller ones towards the end keep every thread busy.
    let batch = |start: usize| (graph.nodes.len().saturating_sub(start) / (4 * threads::cores())).max(32);
    let mut differ = Differ {
        store,
        progress,
        trees: FxHashMap::default(),
        cached: 0,
        path: Vec::new(),
        at: 0,
        steps: 0,
        found: Changes::default(),
    };
    loop {
        let start = progress.next.update(Relaxed, Relaxed, |start| start + batch(start));
        if start >= graph.nodes.len() || progress.past_limit.load(Relaxed) {
            return differ.found;
        }
        for (at, node) in graph.nodes.iter().enumerate().skip(start).take(batch(start)) {
            if progress.past_limit.load(Relaxed) {
                break;
            }
            let mut old: Vec<_> = node.parents.iter().map(|parent| Some(graph.nodes[*parent as usize].tree)).collect();
            old.resize(old.len().max(1), None);
            (differ.at, differ.steps) = (at as u32, 0);
            differ.compare(Some(node.tree), &old, 0);
        }
    }
}

struct Differ<'a> {
    store: &'a Store,
    progress: &'a Progress,
    /// One commit's new trees are most often a later one's old trees.
    trees: FxHashMap<ObjectId, Tree<'a>>,
    cached: usize,
    path: Vec<u8>,
    /// The commit in hand, and how many names differ in it so far.
    at: u32,
    steps: usize,
    found: Changes,
}

/// One that is absent or missing is empty.
#[derive(Clone)]
struct Tree<'a>(Option<Rc<OdbObject<'a>>>);

impl Tree<'_> {
    fn bytes(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |object| object.data())
    }
}

impl<'a> Differ<'a> {
    fn tree(&mut self, id: Option<ObjectId>, keep: bool) -> Tree<'a> {
        let Some(id) = id else { return Tree(None) };
        let cached = self.trees.remove(&id).inspect(|tree| self.cached -= tree.bytes().len());
        let tree = cached.unwrap_or_else(|| Tree(self.store.open(id, ObjectType::Tree).ok().map(Rc::new)));
        if tree.0.is_none() {
            self.progress.lacks_trees.store(true, Relaxed);
        }
        if keep {
            if self.cached > CACHED_BYTES {
                (self.trees, self.cached) = Default::default();
            }
            self.cached += tree.bytes().len();
            self.trees.insert(id, tree.clone());
        }
        tree
    }

    /// Notes what in `new` differs from every one of `old`.
    fn compare(&mut self, new: Option<ObjectId>, old: &[Option<ObjectId>], depth: usize) {
        let Some(like) = new.or(old[0]).filter(|_| !old.contains(&new)) else { return };
        if depth > DEPTH_LIMIT {
            return self.progress.has_too_deep_folder.store(true, Relaxed);
        }
        let old_trees: Vec<_> = old.iter().map(|id| self.tree(*id, false)).collect();
        let new_tree = self.tree(new, true);
        let differing = differences(Items::new(new_tree.bytes(), like), Items::new(old_trees[0].bytes(), like));
        let steps = self.progress.steps.fetch_add(differing.len(), Relaxed);
        self.steps += differing.len();
        if steps > CHANGE_LIMIT || self.steps > COMMIT_LIMIT {
            return self.progress.past_limit.store(true, Relaxed);
        }
        let mut others: Vec<_> = old_trees[1..].iter().map(|tree| Items::new(tree.bytes(), like).peekable()).collect();
        for (item, now, before) in differing {
            let mut olds = vec![before];
            for other in &mut others {
                while other.next_if(|passed| passed.order(&item).is_lt()).is_some() {}
                olds.push(other.next_if(|found| found.order(&item).is_eq()));
            }
            let length = self.path.len();
            self.path.extend_from_slice(item.name);
            let kind = if item.kind == Kind::Folder { Kind::Folder } else { Kind::File };
            let id = |item: &Option<Item>| item.filter(|item| item.kind == kind).map(|item| item.id());
            let olds: Vec<_> = olds.iter().map(id).collect();
            if kind == Kind::Folder {
                self.path.push(b'/');
                self.compare(id(&now), &olds, depth + 1);
            } else if !olds.contains(&id(&now)) {
                match self.found.get_mut(&self.path[..]) {
                    Some(changes) => changes.push((self.at, id(&now))),
                    None => drop(self.found.insert(self.path[..].into(), vec![(self.at, id(&now))])),
                }
            }
            self.path.truncate(length);
        }
    }
}

/// Each name at which two trees differ: an item that has it, then the new tree's and the old one's.
fn differences<'a>(mut new: Items<'a>, mut old: Items<'a>) -> Vec<(Item<'a>, Option<Item<'a>>, Option<Item<'a>>)> {
    let mut found = Vec::new();
    loop {
        new.skip_shared(&mut old);
        let (mut new_rest, mut old_rest) = (new.clone(), old.clone());
        let (now, before) = (new_rest.next(), old_rest.next());
        let (item, order) = match (now, before) {
            (Some(now), Some(before)) if now.order(&before).is_gt() => (before, Ordering::Greater),
            (Some(now), Some(before)) => (now, now.order(&before)),
            (Some(now), None) => (now, Ordering::Less),
            (None, Some(before)) => (before, Ordering::Greater),
            (None, None) => return found,
        };
        let (now, before) = (now.filter(|_| order.is_le()), before.filter(|_| order.is_ge()));
        if now.is_some() {
            new = new_rest;
        }
        if before.is_some() {
            old = old_rest;
        }
        if !now.zip(before).is_some_and(|(now, before)| now.is_like(&before)) {
            found.push((item, now, before));
            if new.rest == old.rest {
                return found;
            }
        }
    }
}
