//! One repository, read at its pinned commit.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use git2::ObjectType;
use rustc_hash::FxHashMap;

use super::lfs::Pointer;
use super::object::{self, Commit, Item, Items, Kind};
use super::store::{Store, Unread};
use super::walk::{CHANGE_LIMIT, COMMIT_LIMIT, DEPTH_LIMIT};
use super::{Checkout, CommitInfo, Content, Digest, FILE_LIMIT, History, Notes, OWN, ObjectId, PackedObjects, Pattern};
use super::{PinnedFile, cited_path, packed};
use crate::finding::{Code, Fault};
use crate::memo::Memo;
use crate::text::{closest, natural_order};

/// The items of a tree, by name.
type Tree = FxHashMap<Box<str>, (Kind, ObjectId)>;

pub struct Repo {
    pub name: String,
    /// `None` if only vendored objects stand for it.
    pub checkout: Option<Checkout>,
    /// Where citations without `@REV` are read. `None` if it has no commit yet.
    pub pinned: Option<ObjectId>,
    /// Commits whose history counts too, though the pinned one may not reach them.
    pub tips: Vec<ObjectId>,
    store: Store,
    history: OnceLock<History>,
    revs: Memo<String, Option<ObjectId>>,
    roots: Memo<ObjectId, Option<ObjectId>>,
    visits: Memo<ObjectId, Arc<AtomicUsize>>,
    trees: Memo<ObjectId, Option<Arc<Tree>>>,
    contents: Memo<ObjectId, Arc<Content>>,
    files: Memo<(ObjectId, String), Arc<PinnedFile>>,
}

impl Repo {
    /// With `logged`, it notes what is read, for [`Self::pack`].
    pub fn new(name: &str, checkout: Option<Checkout>, kept: Option<PackedObjects>, logged: bool) -> Self {
        Self {
            name: name.to_owned(),
            store: Store { own: checkout.as_ref().map(Checkout::objects), kept, log: logged.then(Mutex::default) },
            checkout,
            pinned: None,
            tips: Vec::new(),
            history: OnceLock::new(),
            revs: Memo::default(),
            roots: Memo::default(),
            visits: Memo::default(),
            trees: Memo::default(),
            contents: Memo::default(),
            files: Memo::default(),
        }
    }

    /// "the project's repository" or "the repository `NAME`".
    pub fn title_of(name: &str) -> String {
        if name == OWN { "the project's repository".into() } else { format!("the repository `{name}`") }
    }

    pub fn title(&self) -> String {
        Self::title_of(&self.name)
    }

    pub fn kept(&self) -> Option<&PackedObjects> {
        self.store.kept.as_ref()
    }

    /// The checkout's HEAD, or else the commit that was vendored.
    pub fn head(&self) -> Option<ObjectId> {
        self.checkout.as_ref().and_then(|checkout| checkout.resolve("HEAD")).or_else(|| self.kept()?.notes.commit)
    }

    /// Where a repository stands now: at `rev` if one is given, or else at its head.
    pub fn current(&self, rev: Option<&str>) -> Result<ObjectId, Fault> {
        let rev = rev.unwrap_or("HEAD");
        let found = self.checkout.as_ref().map_or_else(|| self.kept()?.notes.commit, |checkout| checkout.resolve(rev));
        found.ok_or_else(|| self.no_commit(rev))
    }

    /// The checkout, if it has a working tree that is at this commit.
    pub fn working_copy(&self, commit: ObjectId) -> Option<&Checkout> {
        self.checkout.as_ref().filter(|checkout| checkout.work_tree.is_some() && self.head() == Some(commit))
    }

    /// The objects that were looked for in vain, if reads are noted.
    pub fn absent(&self) -> BTreeSet<ObjectId> {
        let mut absent = BTreeSet::new();
        self.store.note(|log| absent.clone_from(&log.notes.absent));
        absent
    }

    pub fn pinned(&self) -> Result<ObjectId, Fault> {
        let hint = "evidence is read from commits, so commit it first";
        self.pinned.ok_or_else(|| Fault::new(Code::CommitMissing, format!("{} has no commit", self.title()), hint))
    }

    /// The commit that a revision names.
    pub fn resolve(&self, rev: &str) -> Result<ObjectId, Fault> {
        let named = || {
            let here = self.checkout.as_ref().and_then(|checkout| checkout.resolve(rev));
            let found = here.or_else(|| self.kept()?.notes.revs.get(rev).copied()).or_else(|| ObjectId::parse(rev));
            self.store.note(|log| log.notes.revs.extend(found.map(|commit| (rev.to_owned(), commit))));
            found
        };
        let found = self.revs.get(rev, named).filter(|commit| self.has_commit(*commit));
        found.ok_or_else(|| self.no_commit(rev))
    }

    pub fn no_commit(&self, rev: &str) -> Fault {
        let hint = "check the revision, and fetch it if this clone lacks it: `git fetch --tags`, with `--unshallow` in a shallow clone";
        Fault::new(Code::CommitMissing, format!("{} has no commit `{rev}`", self.title()), hint)
    }

    pub fn has_commit(&self, commit: ObjectId) -> bool {
        self.root(commit).is_some()
    }

    pub fn info(&self, commit: ObjectId) -> Option<CommitInfo> {
        self.store.read(commit, ObjectType::Commit, |bytes| object::describe(commit, bytes)).ok()
    }

    fn root(&self, commit: ObjectId) -> Option<ObjectId> {
        self.roots.get(&commit, || Some(self.store.read(commit, ObjectType::Commit, Commit::parse).ok()??.tree))
    }

    /// `None` if the tree is missing.
    fn items(&self, id: ObjectId) -> Option<Tree> {
        let named = |item: Item| (String::from_utf8_lossy(item.name).into(), (item.kind, item.id()));
        self.store.read(id, ObjectType::Tree, |bytes| Items::new(bytes, id).map(named).collect()).ok()
    }

    /// What a tree has under a name. Only a tree that is asked again and again is kept in memory.
    fn child(&self, id: ObjectId, name: &str) -> Option<Option<(Kind, ObjectId)>> {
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

    fn lacks(&self, what: &str) -> Fault {
        let hint = "the clone is partial or damaged; fetch everything with `git fetch --refetch --no-filter`";
        Fault::new(Code::EvidenceMissing, format!("{} lacks the objects of `{what}`", self.title()), hint)
    }

    fn look_up(&self, commit: ObjectId, path: &str, wanted: Kind) -> Option<ObjectId> {
        let step = |(kind, id), segment| self.child(Some(id).filter(|_| kind == Kind::Folder)?, segment)?;
        let (kind, id) = path.split('/').try_fold((Kind::Folder, self.root(commit)?), step)?;
        (kind == wanted).then_some(id)
    }

    /// The blob that a commit has at a path, if it has a file there.
    pub fn find(&self, commit: ObjectId, path: &str) -> Option<ObjectId> {
        self.look_up(commit, path, Kind::File)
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
    fn blob_at(&self, commit: ObjectId, path: &str) -> Result<ObjectId, Fault> {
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

    /// The files of a commit that match, in natural order.
    pub fn matches(&self, commit: ObjectId, pattern: &Pattern) -> Result<Vec<String>, Fault> {
        let root = self.root(commit).ok_or_else(|| self.no_commit(&commit.to_string()))?;
        if !pattern.is_glob() {
            return Ok(self.find(commit, pattern.prefix()).iter().map(|_| pattern.prefix().to_owned()).collect());
        }
        let (mut folders, mut paths, mut steps) = (vec![(String::new(), root)], Vec::new(), 0);
        while let Some((folder, id)) = folders.pop() {
            let tree = self.items(id).ok_or_else(|| self.lacks(&folder))?;
            steps += tree.len();
            if steps > COMMIT_LIMIT || folder.matches('/').count() > DEPTH_LIMIT {
                return Err(self.past_limit());
            }
            for (name, (kind, id)) in tree.iter() {
                let path = format!("{folder}{name}{}", if *kind == Kind::Folder { "/" } else { "" });
                match kind {
                    Kind::Folder if pattern.may_enter(&path) => folders.push((path, *id)),
                    Kind::File | Kind::Link if pattern.matches(&path) => paths.push(path),
                    _ => {}
                }
            }
        }
        paths.sort_by(|a, b| natural_order(a, b));
        Ok(paths)
    }

    fn past_limit(&self) -> Fault {
        let message = format!(
            "{} is past the limit of {CHANGE_LIMIT} changes to files, of {COMMIT_LIMIT} in one commit, or of folders {DEPTH_LIMIT} deep",
            self.title()
        );
        Fault::new(Code::HistoryIncomplete, message, "keep the evidence in a smaller repository")
    }

    /// A file at a commit. It is read once, and stays in memory.
    pub fn file(&self, commit: ObjectId, path: &str) -> Result<Arc<PinnedFile>, Fault> {
        self.files.try_get(&(commit, path.to_owned()), || {
            let blob = self.blob_at(commit, path)?;
            let content = self.contents.try_get(&blob, || self.content(blob, path))?;
            Ok(PinnedFile::new(&self.name, commit, path, blob, content))
        })
    }

    /// A version of a file from the history's index. Its memory goes when it is dropped.
    pub fn version(&self, commit: ObjectId, path: &str, blob: ObjectId) -> Result<Arc<PinnedFile>, Fault> {
        Ok(PinnedFile::new(&self.name, commit, path, blob, self.content(blob, path)?))
    }

    /// A blob that may be nobody's business: no proof or vendored pack carries it for having been read here.
    pub fn glance(&self, blob: ObjectId) -> Option<Vec<u8>> {
        self.store.glance(blob, FILE_LIMIT).ok()
    }

    /// As [`Self::glance`], through a Git LFS pointer, and only up to a size.
    pub fn glance_within(&self, blob: ObjectId, most_bytes: usize) -> Result<Vec<u8>, Unread> {
        let bytes = self.store.glance(blob, most_bytes)?;
        match Pointer::parse(&bytes) {
            Some(pointer) if pointer.size > most_bytes as u64 => Err(Unread::TooLarge),
            Some(pointer) => self.large_file(&pointer).ok_or(Unread::Missing),
            None => Ok(bytes),
        }
    }

    /// As [`Self::glance_within`], for a search that must tell what it missed. `Ok(None)` is a file that is too large,
    /// or one that the makers of a pack looked over and left out.
    pub fn look_over(&self, blob: ObjectId, most_bytes: usize) -> Result<Option<Vec<u8>>, Unread> {
        let read = self.glance_within(blob, most_bytes);
        if read == Err(Unread::Missing) && !self.kept().is_some_and(|kept| kept.notes.looked_over.contains(&blob)) {
            return Err(Unread::Missing);
        }
        self.store.note(|log| _ = log.notes.looked_over.insert(blob));
        Ok(read.ok())
    }

    fn content(&self, blob: ObjectId, path: &str) -> Result<Arc<Content>, Fault> {
        let name = || cited_path(&self.name, path);
        let too_large = || {
            let message = format!("`{}` is past the limit of {} MiB for a file", name(), FILE_LIMIT >> 20);
            Fault::new(Code::EvidenceInvalid, message, "commit the columns that the rule needs in a file of their own")
        };
        let mut bytes = self.store.read(blob, ObjectType::Blob, <[u8]>::to_vec).map_err(|unread| match unread {
            Unread::Missing => self.lacks(&name()),
            Unread::TooLarge => too_large(),
        })?;
        let pointer = Pointer::parse(&bytes);
        if let Some(pointer) = &pointer {
            if pointer.size > FILE_LIMIT as u64 {
                return Err(too_large());
            }
            bytes = self.large_file(pointer).ok_or_else(|| {
                let message = format!("`{}` is a Git LFS pointer, and the local LFS store lacks its content", name());
                Fault::new(Code::EvidenceMissing, message, "run `git lfs fetch --all` in that repository")
            })?;
            self.store.note(|log| log.large_files.push(bytes.clone()));
        }
        Ok(Arc::new(Content::new(bytes, pointer.is_some())))
    }

    fn large_file(&self, pointer: &Pointer) -> Option<Vec<u8>> {
        let fits = |bytes: &Vec<u8>| Digest::of(bytes) == pointer.sha256;
        let stored = self.checkout.as_ref().and_then(|checkout| checkout.lfs_file(&pointer.path())).filter(fits);
        stored.or_else(|| self.glance(*self.kept()?.notes.lfs.get(&pointer.sha256)?).filter(fits))
    }

    /// The index of its history, made on first use.
    pub fn history(&self) -> &History {
        self.history.get_or_init(|| {
            let Some(pinned) = self.pinned else { return History::default() };
            let mut history = History::index(&self.store, pinned, &self.tips);
            history.lacks_blobs = match &self.checkout {
                Some(checkout) => checkout.is_partial() && !history.blobs().all(|blob| self.store.has(blob)),
                None => self.kept().is_some_and(|kept| kept.notes.partial),
            };
            self.store.note(|log| log.notes.partial = history.lacks_blobs);
            history
        })
    }

    /// What is wrong with its history, if that was needed and is not all there.
    pub fn history_fault(&self) -> Option<Fault> {
        let history = self.history.get().filter(|_| self.pinned.is_some())?;
        if history.past_limit {
            return Some(self.past_limit());
        }
        if history.is_complete() {
            let message = format!("{} has had folders nested more than {DEPTH_LIMIT} deep", self.title());
            let hint = "files that lay below that depth are not seen; the rest of the history is read";
            return history.has_too_deep_folder.then(|| Fault::new(Code::HistoryIncomplete, message, hint));
        }
        Some(Fault::new(
            Code::HistoryIncomplete,
            format!("the history of {} is shallow or partial, so it cannot show what came first", self.title()),
            "fetch the rest: `git fetch --unshallow` for a shallow clone (in GitHub Actions, `fetch-depth: 0`), \
             `git fetch --refetch --no-filter` for a partial one",
        ))
    }

    /// All that has been read, as notes and a pack. `None` if it has no commit.
    pub fn pack(&self, check: packed::CheckObject) -> Option<Result<(Notes, Vec<u8>), packed::PackError>> {
        let pinned = self.pinned.filter(|pinned| self.has_commit(*pinned))?;
        Some(packed::pack(&self.store, pinned, check))
    }
}
