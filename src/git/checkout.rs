//! A repository on this machine: its names for commits, its settings and its working tree.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock};

use git2::{ErrorCode, Repository, RepositoryOpenFlags};
use walkdir::WalkDir;

use super::settings;
use super::sparse::Sparse;
use super::store::{self, Objects};
use super::{FILE_LIMIT, ObjectId, Pattern};
use crate::paths::{canonical, git_spelling};
use crate::text::natural_order;

pub struct Checkout {
    repository: Mutex<Repository>,
    /// `None` if the repository is bare.
    pub work_tree: Option<PathBuf>,
    /// The folder of its objects and refs, which worktrees share.
    pub common_dir: PathBuf,
    sparse: OnceLock<Option<Sparse>>,
    lfs_store: OnceLock<PathBuf>,
}

impl Checkout {
    /// The repository that `dir` is in. The error is why one that is there cannot be used.
    pub fn around(dir: &Path) -> Result<Option<Self>, String> {
        Self::open(dir, RepositoryOpenFlags::CROSS_FS)
    }

    /// The repository whose root is `dir`.
    pub fn at(dir: &Path) -> Result<Option<Self>, String> {
        Self::open(dir, RepositoryOpenFlags::NO_SEARCH)
    }

    fn open(dir: &Path, flags: RepositoryOpenFlags) -> Result<Option<Self>, String> {
        match Repository::open_ext(dir, flags, [] as [&Path; 0]) {
            Ok(repository) => {
                let work_tree = repository.workdir().and_then(|dir| canonical(dir).ok());
                Ok(Some(Self::new(repository, work_tree)))
            }
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            Err(error) if error.code() == ErrorCode::Owner => Self::trusted(dir)
                .map(Some)
                .ok_or("it belongs to another user; add it to git's `safe.directory`".into()),
            Err(error) if error.message().contains("refstorage") => {
                Err("its refs are in the reftable format; run `git refs migrate --ref-format=files` in it".into())
            }
            Err(error) if error.message().contains("extension") => Err(error.message().into()),
            Err(_) => Err("it is damaged or unreadable; see what `git fsck` says in it".into()),
        }
    }

    /// Another user's repository, if git would trust it by settings that libgit2 does not read.
    fn trusted(dir: &Path) -> Option<Self> {
        let dir = canonical(dir).ok()?;
        let (git_dir, top) = dir.ancestors().find_map(|folder| {
            let is_bare = folder.join("HEAD").is_file() && folder.join("objects").is_dir();
            let is_top = folder.join(".git").exists();
            (is_top || is_bare).then(|| (Repository::discover_path(folder, [] as [&Path; 0]), is_top.then_some(folder)))
        })?;
        let git_dir = canonical(git_dir.ok()?).ok()?;
        // Opening by the git folder is the one way in which libgit2 leaves the question of ownership to its caller.
        let repository = settings::trusts(top.unwrap_or(&git_dir)).then(|| Repository::open_bare(&git_dir))?;
        Some(Self::new(repository.ok()?, top.map(Path::to_owned)))
    }

    fn new(repository: Repository, work_tree: Option<PathBuf>) -> Self {
        let (common_dir, repository) = (repository.commondir().to_owned(), Mutex::new(repository));
        Self { repository, work_tree, common_dir, sparse: OnceLock::new(), lfs_store: OnceLock::new() }
    }

    fn repository(&self) -> MutexGuard<'_, Repository> {
        self.repository.lock().expect("no thread panicked")
    }

    pub(super) fn objects(&self) -> Objects {
        self.objects_in(&self.common_dir.join("objects"))
    }

    pub(super) fn objects_in(&self, folder: &Path) -> Objects {
        Objects::new(folder, self.repository().object_format())
    }

    /// The commit that a revision names. A branch that a clone has only from a remote counts: that of `origin`,
    /// or else the one commit on which the other remotes agree.
    pub fn resolve(&self, rev: &str) -> Option<ObjectId> {
        let repository = self.repository();
        let commit = |rev: &str| Some(store::id(repository.revparse_single(rev).ok()?.peel_to_commit().ok()?.id()));
        let on_remote = |remote: &str| commit(&format!("refs/remotes/{remote}/{rev}"));
        commit(rev).or_else(|| on_remote("origin")).or_else(|| {
            let remotes = repository.remotes().ok()?;
            let mut found: BTreeSet<ObjectId> =
                remotes.iter_bytes().filter_map(|remote| on_remote(&String::from_utf8_lossy(remote))).collect();
            found.pop_first().filter(|_| found.is_empty())
        })
    }

    /// Whether `earlier` is `later` or an ancestor of it, asked of git itself. For notes about this clone only.
    pub fn leads_to(&self, earlier: ObjectId, later: ObjectId) -> bool {
        let descends = || self.repository().graph_descendant_of(store::oid(later), store::oid(earlier));
        earlier == later || descends().unwrap_or(false)
    }

    /// The best common ancestors of two commits, newest first. None if this clone shows no common history.
    pub fn merge_bases(&self, one: ObjectId, other: ObjectId) -> Vec<ObjectId> {
        let found = self.repository().merge_bases(store::oid(one), store::oid(other));
        found.map(|bases| bases.iter().copied().map(store::id).collect()).unwrap_or_default()
    }

    pub fn is_shallow(&self) -> bool {
        self.repository().is_shallow()
    }

    /// The commits of every branch and tag in this clone.
    pub fn all_commits(&self) -> Vec<ObjectId> {
        let repository = self.repository();
        let walk = repository.revwalk().and_then(|mut walk| walk.push_glob("*").map(|()| walk));
        walk.into_iter().flatten().map_while(Result::ok).map(store::id).collect()
    }

    pub fn remote_urls(&self) -> Vec<String> {
        let Ok(remotes) = self.repository().remotes() else { return Vec::new() };
        let url = |remote| self.setting(&format!("remote.{}.url", String::from_utf8_lossy(remote)));
        remotes.iter_bytes().filter_map(url).collect()
    }

    /// A value of git's configuration.
    pub(super) fn setting(&self, name: &str) -> Option<String> {
        settings::value(&self.repository(), name)
    }

    /// Whether it was cloned with a filter, and so may lack files that its history names.
    pub(super) fn is_partial(&self) -> bool {
        let packs = fs::read_dir(self.common_dir.join("objects/pack")).into_iter().flatten().flatten();
        packs.into_iter().any(|pack| pack.path().extension().is_some_and(|ending| ending == "promisor"))
    }

    pub(super) fn lfs_file(&self, path: &str) -> Option<Vec<u8>> {
        let store = || self.common_dir.join(self.setting("lfs.storage").unwrap_or_else(|| "lfs".into()));
        read_small(&self.lfs_store.get_or_init(store).join(path))
    }

    /// A file of the working tree. `None` if it is absent, too large, or behind a link that leads outside.
    pub fn on_disk(&self, path: &str) -> Option<Vec<u8>> {
        read_small(&self.inside(path)?)
    }

    /// Whether a committed file that is not on disk was deleted, and not just left out of this checkout.
    pub fn should_hold(&self, path: &str) -> bool {
        let is_checked_out = self.repository().path().join("index").exists();
        is_checked_out && self.inside(path).is_none() && !self.leaves_out(path)
    }

    pub fn is_sparse(&self) -> bool {
        self.sparse().is_some()
    }

    /// Whether this is a sparse checkout that keeps a path off the disk.
    pub fn leaves_out(&self, path: &str) -> bool {
        self.sparse().is_some_and(|sparse| sparse.leaves_out(path)) && self.inside(path).is_none()
    }

    fn sparse(&self) -> Option<&Sparse> {
        self.sparse.get_or_init(|| Sparse::of(&self.repository())).as_ref()
    }

    fn inside(&self, path: &str) -> Option<PathBuf> {
        let top = self.work_tree.as_ref()?;
        canonical(top.join(path)).ok().filter(|real| real.starts_with(top))
    }

    /// The files of the working tree that match, tracked or not, and the links to folders that could hold more.
    /// In natural order.
    pub fn matches_on_disk(&self, pattern: &Pattern) -> Vec<String> {
        let is_file = self.inside(pattern.text()).is_some_and(|path| path.is_file());
        if is_file || !pattern.is_glob() {
            return is_file.then(|| pattern.text().to_owned()).into_iter().collect();
        }
        let folder = &pattern.prefix()[..pattern.prefix().rfind('/').map_or(0, |slash| slash + 1)];
        let Some(start) = self.inside(folder) else { return Vec::new() };
        let name = |found: &walkdir::DirEntry| {
            let below = found.path().strip_prefix(&start).unwrap_or(found.path());
            format!("{folder}{}", git_spelling(below))
        };
        let wanted = |found: &walkdir::DirEntry| {
            found.file_name() != ".git" && (!found.file_type().is_dir() || pattern.may_enter(&(name(found) + "/")))
        };
        let found = WalkDir::new(&start).min_depth(1).into_iter().filter_entry(wanted).flatten();
        let counts = |found: &walkdir::DirEntry| {
            let is_linked_folder = found.path_is_symlink() && found.path().is_dir();
            pattern.matches(&name(found)) || is_linked_folder && pattern.may_enter(&(name(found) + "/"))
        };
        let files = found.filter(|found| !found.file_type().is_dir());
        let mut paths: Vec<String> = files.filter(counts).map(|found| name(&found)).collect();
        paths.sort_by(|a, b| natural_order(a, b));
        paths
    }
}

fn read_small(path: &Path) -> Option<Vec<u8>> {
    fs::metadata(path).ok().filter(|about| about.is_file() && about.len() <= FILE_LIMIT as u64)?;
    fs::read(path).ok()
}
