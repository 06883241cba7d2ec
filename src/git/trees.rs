//! What one commit has at a path.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use git2::ObjectType;
use rustc_hash::FxHashMap;

use super::object::{Commit, Item, Items, Kind};
use super::{ObjectId, Repo, cited_path};
use crate::finding::{Code, Fault};
use crate::text::closest;

/// The items of a tree, by name.
pub type Tree = FxHashMap<Box<str>, (Kind, ObjectId)>;

impl Repo {
    pub(super) fn root(&self, commit: ObjectId) -> Option<ObjectId> {
        self.roots.get(&commit, || Some(self.store.read(commit, ObjectType::Commit, Commit::parse).ok()??.tree))
    }

    /// `None` if the tree is missing.
    pub(super) fn items(&self, id: ObjectId) -> Option<Tree> {
        let named = |item: Item| (String::from_utf8_lossy(item.name).into(), (item.kind, item.id()));
        self.store.read(id, ObjectType::Tree, |bytes| Items::new(bytes, id).map(named).collect()).ok()
    }

    /// What a tree has under a name. Only a tree that is asked again and again is kept in memory.
    pub(super) fn child(&self, id: ObjectId, name: &str) -> Option<Option<(Kind, ObjectId)>> {
        let visits = self.visits.get(&id, Arc::default);
        if visits.fetch_add(1, Ordering::Relaxed) >= 8 {
            return Some(self.trees.get(&id, || self.items(id).map(Arc::new))?.get(name).copied());
        }
        let is_named = |item: &Item| {
            item.name == name.as_bytes() || !name.is_ascii() && String::from_utf8_lossy(item.name) == name
        };
        let find = |bytes: &[u8]| Items::new(bytes, id).find(is_named).map(|item| (item.kind, item.id()));
        self.store.read(id, ObjectType::Tree, find).ok()
    }

    pub(super) fn lacks(&self, what: &str) -> Fault {
        let hint = "the clone is partial or damaged; fetch everything with `git fetch --refetch --no-filter`";
        Fault::new(Code::EvidenceMissing, format!("{} lacks the objects of `{what}`", self.title()), hint)
    }

    /// What git itself has at a path.
    pub(super) fn item(&self, commit: ObjectId, path: &str) -> Option<(Kind, ObjectId)> {
        let step = |(kind, id), segment| self.child(Some(id).filter(|_| kind == Kind::Folder)?, segment)?;
        path.split('/').try_fold((Kind::Folder, self.root(commit)?), step)
    }

    pub(super) fn look_up(&self, commit: ObjectId, path: &str, wanted: Kind) -> Option<ObjectId> {
        self.item(commit, path).filter(|(kind, _)| *kind == wanted).map(|(_, id)| id)
    }

    /// The blob that a commit has at a path, if it has a file there: in git, or else in DVC.
    pub fn find(&self, commit: ObjectId, path: &str) -> Option<ObjectId> {
        self.look_up(commit, path, Kind::File).or_else(|| self.find_in_dvc(commit, path).ok()?)
    }

    /// What the symbolic link at a path points to, if a commit has one there.
    pub fn link(&self, commit: ObjectId, path: &str) -> Option<String> {
        let target = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        self.store.read(self.look_up(commit, path, Kind::Link)?, ObjectType::Blob, target).ok()
    }

    /// The tree that a commit has at a path, which is empty for the root.
    pub fn folder(&self, commit: ObjectId, path: &str) -> Option<ObjectId> {
        if path.is_empty() { self.root(commit) } else { self.look_up(commit, path, Kind::Folder) }
    }

    pub fn has_folder(&self, commit: ObjectId, path: &str) -> bool {
        self.look_up(commit, path, Kind::Folder).is_some()
    }

    /// As [`Self::find`], saying why there is none.
    pub(super) fn blob_at(&self, commit: ObjectId, path: &str) -> Result<ObjectId, Fault> {
        self.blob_in_git(commit, path).or_else(|fault| self.find_in_dvc(commit, path)?.ok_or(fault))
    }

    fn blob_in_git(&self, commit: ObjectId, path: &str) -> Result<ObjectId, Fault> {
        let name = || cited_path(&self.name, path);
        let refuse = |problem: &str, hint: &str| {
            Err(Fault::new(Code::EvidenceMissing, format!("`{}` {problem} at {}", name(), commit.short()), hint))
        };
        let mut found = (Kind::Folder, self.root(commit).ok_or_else(|| self.no_commit(&commit.to_string()))?);
        for segment in path.split('/') {
            found = match found {
                (Kind::Folder, id) => {
                    let Some(next) = self.child(id, segment).ok_or_else(|| self.lacks(&name()))? else {
                        let tree = self.trees.get(&id, || self.items(id).map(Arc::new)).unwrap_or_default();
                        let hint = match closest(segment, tree.keys().map(|name| &**name)) {
                            Some(near) => format!("did you mean `{near}` for `{segment}`?"),
                            None => "files are read from commits, and paths start at the repository's root".into(),
                        };
                        return refuse("does not exist", &hint);
                    };
                    next
                }
                (Kind::File, _) => return refuse("does not exist", "a part of the path is a file"),
                _ => break,
            };
        }
        match found {
            (Kind::File, blob) => Ok(blob),
            (Kind::Folder, _) => refuse("is a folder", "cite a file in it"),
            (Kind::Link, _) => refuse("is a symbolic link or lies behind one", "cite the file that it points to"),
            (Kind::Submodule, _) => {
                refuse("is in a submodule", "declare the submodule in [repos] and cite it by that name")
            }
        }
    }
}
