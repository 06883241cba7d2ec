//! One repository, read at its pinned commit.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, OnceLock};

use git2::ObjectType;

use super::dvc::Dvc;
use super::store::Store;
use super::trees::Tree;
use super::walk::{CHANGE_LIMIT, COMMIT_LIMIT, DEPTH_LIMIT};
use super::{Checkout, CommitInfo, Content, History, Notes, OWN, ObjectId, PackedObjects, PinnedFile, object, packed};
use crate::finding::{Code, Fault};
use crate::memo::Memo;

pub struct Repo {
    pub name: String,
    /// `None` if only vendored objects stand for it.
    pub checkout: Option<Checkout>,
    /// Where citations without `@REV` are read. `None` if it has no commit yet.
    pub pinned: Option<ObjectId>,
    /// Commits whose history counts too, though the pinned one may not reach them.
    pub tips: Vec<ObjectId>,
    pub(super) store: Store,
    pub(super) dvc: Dvc,
    history: OnceLock<History>,
    revs: Memo<String, Option<ObjectId>>,
    pub(super) roots: Memo<ObjectId, Option<ObjectId>>,
    pub(super) visits: Memo<ObjectId, Arc<AtomicUsize>>,
    pub(super) trees: Memo<ObjectId, Option<Arc<Tree>>>,
    pub(super) contents: Memo<ObjectId, Arc<Content>>,
    pub(super) files: Memo<(ObjectId, String), Arc<PinnedFile>>,
}

impl Repo {
    /// With `logged`, it notes what is read, for [`Self::pack`].
    pub fn new(name: &str, checkout: Option<Checkout>, packed: Option<PackedObjects>, logged: bool) -> Self {
        Self {
            name: name.to_owned(),
            store: Store { own: checkout.as_ref().map(Checkout::objects), packed, log: logged.then(Mutex::default) },
            checkout,
            pinned: None,
            tips: Vec::new(),
            dvc: Dvc::default(),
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

    /// The objects that were vendored for it, or that a proof carries.
    pub fn packed(&self) -> Option<&PackedObjects> {
        self.store.packed.as_ref()
    }

    /// The checkout's HEAD, or else the commit that was vendored.
    pub fn head(&self) -> Option<ObjectId> {
        self.checkout.as_ref().and_then(|checkout| checkout.resolve("HEAD")).or_else(|| self.packed()?.notes.commit)
    }

    /// Where a repository stands now: at `rev` if one is given, or else at its head.
    pub fn current(&self, rev: Option<&str>) -> Result<ObjectId, Fault> {
        let rev = rev.unwrap_or("HEAD");
        let found =
            self.checkout.as_ref().map_or_else(|| self.packed()?.notes.commit, |checkout| checkout.resolve(rev));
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
            let found = here.or_else(|| self.packed()?.notes.revs.get(rev).copied()).or_else(|| ObjectId::parse(rev));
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

    pub(super) fn past_limit(&self) -> Fault {
        let message = format!(
            "{} is past the limit of {CHANGE_LIMIT} changes to files, of {COMMIT_LIMIT} in one commit, or of folders {DEPTH_LIMIT} deep",
            self.title()
        );
        Fault::new(Code::HistoryIncomplete, message, "keep the evidence in a smaller repository")
    }

    /// The index of its history, made on first use.
    pub fn history(&self) -> &History {
        self.history.get_or_init(|| {
            let Some(pinned) = self.pinned else { return History::default() };
            let mut history = History::index(&self.store, pinned, &self.tips);
            history.lacks_blobs = match &self.checkout {
                Some(checkout) => checkout.is_partial() && !history.blobs().all(|blob| self.store.has(blob)),
                None => self.packed().is_some_and(|packed| packed.notes.partial),
            };
            self.store.note(|log| log.notes.partial = history.lacks_blobs);
            self.add_dvc_files(&mut history);
            history
        })
    }

    /// The index of its history, if that has been made.
    pub fn indexed(&self) -> Option<&History> {
        self.history.get()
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
