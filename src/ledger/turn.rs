//! The lock under which a project's writers take turns.
//!
//! It is held on an empty file that is open for writing: Windows cannot lock a folder, and NFS cannot lock what is
//! open only for reading. In a repository the file stays in git's own folder, where no commit can put anything and
//! `git status` does not look. Elsewhere it is in the project, for as long as the lock is held.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::git::Checkout;

const FILE: &str = ".encyclo-writer";

/// A held lock. The system takes it back when the process ends, so a file left by a kill stops nobody.
pub struct Turn {
    file: Option<File>,
    to_remove: Option<PathBuf>,
}

impl Turn {
    pub fn wait_for(project: &Path) -> io::Result<Self> {
        let is_read_only =
            |error: &io::Error| matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem);
        match git_folder(project).map(|folder| lock_in(&folder)) {
            Some(Ok(file)) => Ok(Self { file: Some(file), to_remove: None }),
            Some(Err(error)) if !is_read_only(&error) => Err(error),
            _ => Ok(Self { file: Some(lock_in(project)?), to_remove: Some(project.join(FILE)) }),
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // Windows removes the file only if nobody has it open. Elsewhere it must go before the next writer's turn.
        if cfg!(windows) {
            self.file = None;
        }
        if let Some(path) = &self.to_remove {
            let _ = fs::remove_file(path);
        }
    }
}

/// A committed folder can be laid out as a repository, but cannot hold a `.git`.
fn git_folder(project: &Path) -> Option<PathBuf> {
    let checkout = Checkout::around(project).ok()??;
    checkout.work_tree?.join(".git").exists().then_some(checkout.common_dir)
}

fn lock_in(folder: &Path) -> io::Result<File> {
    let path = folder.join(FILE);
    loop {
        let Some(file) = open(folder, &path)? else { continue };
        let locked = file.lock();
        // A lock on a file that was removed during the wait keeps nobody out.
        if system::is_at(&file, &path)? {
            return locked.map(|()| file);
        }
    }
}

/// `None` if another writer removed the file just now. Nothing is ever created through a link, or written.
fn open(folder: &Path, path: &Path) -> io::Result<Option<File>> {
    match system::open(File::options().write(true).create_new(true), path) {
        Ok(file) => {
            system::share_like(&file, folder);
            return Ok(Some(file));
        }
        Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
        Err(_) => {}
    }
    let opened = fs::symlink_metadata(path).and_then(|about| match about.is_file() {
        true => system::open(File::options().write(true), path),
        false => Err(io::Error::other(format!("{} is not an ordinary file; delete it", path.display()))),
    });
    match opened {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some),
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    use super::*;

    pub fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
        options.open(path)
    }

    /// Whoever may write in the folder may take a turn, whatever the first writer's umask was.
    pub fn share_like(file: &File, folder: &Path) {
        let mode = fs::metadata(folder).map(|about| about.mode() & 0o666);
        let _ = mode.and_then(|mode| file.set_permissions(fs::Permissions::from_mode(mode)));
    }

    pub fn is_at(file: &File, path: &Path) -> io::Result<bool> {
        let identity = |about: fs::Metadata| (about.dev(), about.ino());
        match file.metadata().and_then(|held| Ok(identity(held) == identity(fs::symlink_metadata(path)?))) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle) => Ok(false),
            compared => compared,
        }
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;

    use super::*;

    const SHARE_READ_AND_WRITE: u32 = 0x1 | 0x2;
    /// Access denied and a sharing violation, which is what a file answers while it is being removed.
    const BUSY: [Option<i32>; 2] = [Some(5), Some(32)];

    pub fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
        options.share_mode(SHARE_READ_AND_WRITE);
        for _ in 0..50 {
            match options.open(path) {
                Err(error) if BUSY.contains(&error.raw_os_error()) => std::thread::sleep(Duration::from_millis(20)),
                opened => return opened,
            }
        }
        options.open(path)
    }

    /// A new file inherits its folder's permissions.
    pub fn share_like(_: &File, _: &Path) {}

    /// Deleting is not shared, so an open file stays where it is.
    pub fn is_at(_: &File, _: &Path) -> io::Result<bool> {
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn turns_never_overlap_though_each_removes_the_file() {
        let (project, is_taken) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
        std::thread::scope(|scope| {
            for _ in 0..6 {
                scope.spawn(|| {
                    for _ in 0..100 {
                        let _turn = Turn::wait_for(project.path()).unwrap();
                        assert!(!is_taken.swap(true, Ordering::SeqCst));
                        std::thread::yield_now();
                        is_taken.store(false, Ordering::SeqCst);
                    }
                });
            }
        });
        assert_eq!(fs::read_dir(project.path()).unwrap().count(), 0);
    }
}
