//! Notices when something that a build read has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::git::{Checkout, ObjectId};
use crate::project::settings::RepoSpec;
use crate::project::{Files, Folder};
use crate::workspace::Place;

/// An editor saves in several steps. This much quiet means that it has finished.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_SAVE: Duration = Duration::from_secs(1);
/// How often each repository is asked for its commits.
const POLL: Duration = Duration::from_millis(300);

/// A project's files. Each is watched from just before it is read, so that no edit is missed,
/// and large folders that no build reads are left alone.
pub struct Watched {
    dir: PathBuf,
    folder: Folder,
    interests: Mutex<WatchedPaths>,
}

struct WatchedPaths {
    watcher: RecommendedWatcher,
    /// Each watched folder, and whether those below it are watched too.
    watched: BTreeMap<PathBuf, bool>,
    read: BTreeSet<PathBuf>,
    listed: BTreeSet<PathBuf>,
    /// Why a folder could not be watched, until the user has been told.
    trouble: Option<notify::Error>,
}

pub type Events = Receiver<notify::Result<Event>>;

impl Watched {
    pub fn new(dir: &Path) -> notify::Result<(Self, Events)> {
        let (sender, events) = channel();
        let watcher = RecommendedWatcher::new(sender, notify::Config::default().with_follow_symlinks(false))?;
        let (read, listed) = Default::default();
        let interests = Mutex::new(WatchedPaths { watcher, watched: BTreeMap::new(), read, listed, trouble: None });
        Ok((Self { dir: dir.to_owned(), folder: Folder::new(dir), interests }, events))
    }

    fn interests(&self) -> MutexGuard<'_, WatchedPaths> {
        self.interests.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take_error(&self) -> Option<notify::Error> {
        self.interests().trouble.take()
    }

    /// Returns once a file has been saved, or `moved` says that a repository has.
    pub fn wait(&self, events: &Events, moved: impl Fn() -> bool) {
        let next_within = |span: Duration| {
            let end = Instant::now() + span;
            let next = || events.recv_timeout(end.checked_duration_since(Instant::now())?).ok();
            std::iter::from_fn(next).flatten().find(|event| self.matters(event))
        };
        let mut last = next_within(POLL);
        while last.is_none() && !moved() {
            last = next_within(POLL);
        }
        let started = Instant::now();
        while let Some(event) = last.filter(|_| started.elapsed() < LONGEST_SAVE) {
            // Linux says when a file that is being written is closed. Until then it would be read in part.
            let is_open = cfg!(target_os = "linux") && matches!(event.kind, EventKind::Modify(ModifyKind::Data(_)));
            last = next_within(if is_open { LONGEST_SAVE } else { QUIET });
        }
        // A folder that was deleted and made again needs a new watch.
        self.interests().watched.clear();
    }

    fn matters(&self, event: &Event) -> bool {
        let is_change =
            !event.kind.is_access() || event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write));
        let interests = self.interests();
        event.need_rescan() || (is_change && event.paths.iter().any(|path| interests.cover(path, &self.dir)))
    }
}

impl WatchedPaths {
    fn cover(&self, path: &Path, root: &Path) -> bool {
        // The path itself or a folder above it: what is under it sorts right after it.
        let leads_to = |paths: &BTreeSet<PathBuf>| {
            paths.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path))
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let editors_own = name.starts_with(['.', '#']) || name.ends_with('~');
        // Only an `include` lists the root, which also holds the site.
        let listed = |folder: &Path| self.listed.contains(folder) && (folder != root || name.ends_with(".toml"));
        leads_to(&self.read) || leads_to(&self.listed) || (!editors_own && path.ancestors().any(listed))
    }

    /// Watches a folder and each one above it in the project, as far as they exist.
    fn watch(&mut self, folder: &Path, below: bool, root: &Path) {
        if !folder.starts_with(root) || self.watched.get(folder).is_some_and(|&already| already || !below) {
            return;
        }
        if let Some(parent) = folder.parent() {
            self.watch(parent, false, root);
        }
        self.watched.insert(folder.to_owned(), below);
        let mode = if below { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        if folder.is_dir()
            && let Err(error) = self.watcher.watch(folder, mode)
        {
            self.trouble = Some(error);
        }
    }
}

impl Files for Watched {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let file = self.dir.join(path);
        let mut interests = self.interests();
        interests.watch(file.parent().unwrap_or(&self.dir), false, &self.dir);
        interests.read.insert(file);
        drop(interests);
        self.folder.read(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let path: PathBuf = self.dir.join(folder).components().collect();
        let mut interests = self.interests();
        interests.watch(&path, true, &self.dir);
        interests.listed.insert(path);
        drop(interests);
        self.folder.list(folder)
    }
}

/// Where each repository stands now: at HEAD, and at its `rev`. The project's own is first in `repos`.
pub fn tips(place: &Place, repos: &[RepoSpec]) -> Vec<Option<ObjectId>> {
    let of_repo = |(n, repo): (usize, &RepoSpec)| {
        let checkout = if n == 0 { Checkout::around(&place.dir) } else { Checkout::at(&place.repo_path(repo)) };
        let checkout = checkout.ok().flatten();
        [Some("HEAD"), repo.rev.as_ref().map(|rev| rev.as_str())].map(|rev| checkout.as_ref()?.resolve(rev?))
    };
    repos.iter().enumerate().flat_map(of_repo).collect()
}
