//! The output folder: what may be written there, and what may be removed.
//!
//! A manifest lists the files that builds have written. A new file is added to it before it is
//! created, so whatever a killed build left behind is known to the next. The manifest is also the
//! lock that makes builds take turns.

mod batch;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use self::batch::Batch;
use crate::project::{ENTRIES, files_under};

/// The name of the manifest inside the output folder.
pub const MANIFEST: &str = ".encyclo-manifest";
const HEADER: &str = "Files that encyclo wrote here, and may replace or remove:\n";

#[derive(Debug)]
pub enum OutputError {
    /// The folder is somebody else's. The text is a sentence that says so, and what to do.
    Refused(String),
    Io(io::Error),
}

impl From<io::Error> for OutputError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Counts of files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Written {
    pub files: usize,
    pub changed: usize,
    pub removed: usize,
}

/// An output folder, held until this is finished or dropped.
pub struct Output {
    dir: PathBuf,
    manifest: Mutex<File>,
    /// The manifest as it was found.
    manifest_text: String,
    listed: FxHashSet<String>,
    /// What the folder held, and whether each is an ordinary file. No symbolic link was followed to find them.
    found: FxHashMap<String, bool>,
    /// Folders known to be real ones.
    folders: Mutex<FxHashSet<String>>,
    /// One for each thread.
    batches: Vec<Mutex<Batch>>,
    written: Mutex<Vec<String>>,
    /// In lower case, the files that were there under another letter case.
    respelled: Mutex<FxHashSet<String>>,
    changed: AtomicUsize,
}

impl Output {
    /// Waits for any other build into the same folder.
    pub fn open(dir: &Path) -> Result<Self, OutputError> {
        let dir: PathBuf = dir.components().collect();
        let refuse = |problem: &str| {
            Err(OutputError::Refused(format!("`{}` {problem}; name another folder with `--out`", dir.display())))
        };
        let foreign = "holds files that encyclo did not write";
        match fs::symlink_metadata(&dir) {
            Ok(metadata) if metadata.is_symlink() => return refuse("is a symbolic link"),
            Ok(metadata) if !metadata.is_dir() => return refuse("is not a folder"),
            Ok(_) => {}
            Err(_) => fs::create_dir_all(&dir)?,
        }
        // In this order, because another build may be starting: it makes its manifest first.
        let path = dir.join(MANIFEST);
        let usable = match (is_vacant(&dir)?, fs::symlink_metadata(&path)) {
            (_, Ok(metadata)) => metadata.is_file() && !dir.join(ENTRIES).exists(),
            (vacant, Err(_)) => vacant,
        };
        if !usable {
            return refuse(foreign);
        }
        let mut manifest = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        manifest.lock().or_else(|error| if error.kind() == ErrorKind::Unsupported { Ok(()) } else { Err(error) })?;
        let Some(manifest_text) = resume_manifest(&mut manifest, &dir)? else { return refuse(foreign) };
        Ok(Self {
            listed: manifest_text.lines().filter_map(|line| line.strip_prefix('\t')).map(str::to_owned).collect(),
            found: files_under(&dir).collect(),
            dir,
            manifest: Mutex::new(manifest),
            manifest_text,
            folders: Mutex::default(),
            batches: (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect(),
            written: Mutex::default(),
            respelled: Mutex::default(),
            changed: AtomicUsize::new(0),
        })
    }

    /// Makes `path`, with `/` between its segments, hold `bytes` by the time that [`Self::finish`] returns.
    /// An error names the file, which may be an earlier one. It is `AlreadyExists` if somebody else's file is in the way.
    pub fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        if !is_inside(path) {
            let outside = io::Error::new(ErrorKind::InvalidInput, "this is not a path inside the site");
            return Err(self.naming(path)(outside));
        }
        match self.found.get(path) {
            Some(is_file) => self.replace(path, *is_file, bytes).map_err(self.naming(path))?,
            None => self.add(path, bytes)?,
        }
        held(&self.written).push(path.to_owned());
        Ok(())
    }

    fn naming(&self, path: &str) -> impl FnOnce(io::Error) -> io::Error {
        move |error| io::Error::new(error.kind(), format!("{}: {error}", self.dir.join(path).display()))
    }

    fn add(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.make_folders(path).map_err(self.naming(path))?;
        if bytes.len() > Batch::LARGEST_FILE {
            return self.list([path]).and_then(|()| self.create(path, bytes)).map_err(self.naming(path));
        }
        let mut batch = held(&self.batches[rayon::current_thread_index().unwrap_or(0) % self.batches.len()]);
        batch.push(path, bytes);
        if batch.is_full() { self.create_all(&mut batch) } else { Ok(()) }
    }

    fn create_all(&self, batch: &mut Batch) -> io::Result<()> {
        self.list(batch.files().map(|(path, _)| path)).map_err(self.naming(MANIFEST))?;
        let created = batch.files().try_for_each(|(path, bytes)| self.create(path, bytes).map_err(self.naming(path)));
        batch.clear();
        created
    }

    fn replace(&self, path: &str, is_file: bool, bytes: &[u8]) -> io::Result<()> {
        let (file, is_listed) = (self.dir.join(path), self.listed.contains(path));
        // Settings for a host may have been written or edited by hand. A killed build leaves an empty file.
        if is_the_users(path) && !(is_file && is_listed && holds(&file, b"")) {
            return Ok(());
        }
        if is_file && holds(&file, bytes) {
            return self.list([path]);
        }
        if !is_listed {
            return Err(foreign());
        }
        // Writing into it would also change whatever it is linked to.
        fs::remove_file(&file)?;
        self.create(path, bytes)
    }

    /// Adds to the manifest those of the paths that it lacks.
    fn list<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> io::Result<()> {
        let new = paths.into_iter().filter(|path| !self.listed.contains(*path));
        let lines: String = new.flat_map(|path| ["\t", path, "\n"]).collect();
        held(&self.manifest).write_all(lines.as_bytes())
    }

    fn create(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.changed.fetch_add(1, Ordering::Relaxed);
        let file = self.dir.join(path);
        let created = File::create_new(&file).or_else(|error| {
            if error.kind() != ErrorKind::AlreadyExists {
                return Err(error);
            }
            let lower = path.to_lowercase();
            if self.found.keys().any(|other| !self.listed.contains(other) && other.to_lowercase() == lower) {
                return Err(foreign());
            }
            held(&self.respelled).insert(lower);
            fs::remove_file(&file).and_then(|()| File::create_new(&file))
        });
        created?.write_all(bytes)
    }

    fn make_folders(&self, path: &str) -> io::Result<()> {
        let mut known = held(&self.folders);
        for folder in path.match_indices('/').map(|(end, _)| &path[..end]) {
            if known.contains(folder) {
                continue;
            }
            let place = self.dir.join(folder);
            match fs::create_dir(&place) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) if !fs::symlink_metadata(&place)?.is_dir() => {
                    let message = format!("`{folder}` is a file or a symbolic link where the site needs a folder");
                    return Err(io::Error::new(ErrorKind::NotADirectory, message));
                }
                _ => known.insert(folder.to_owned()),
            };
        }
        Ok(())
    }

    /// Creates the files that still wait, and removes what earlier builds wrote and this one did not.
    pub fn finish(self) -> io::Result<Written> {
        self.batches.iter().try_for_each(|batch| self.create_all(&mut held(batch)))?;
        let mut written = std::mem::take(&mut *held(&self.written));
        written.sort_unstable();
        written.dedup();
        let mut removed = 0;
        for path in self.listed.iter().filter(|path| written.binary_search(path).is_err()) {
            let found = self.found.get(path) == Some(&true);
            if found && !is_the_users(path) && !held(&self.respelled).contains(&path.to_lowercase()) {
                fs::remove_file(self.dir.join(path))?;
                removed += 1;
                // Each folder that this leaves empty goes too; the others refuse.
                path.rmatch_indices('/').all(|(end, _)| fs::remove_dir(self.dir.join(&path[..end])).is_ok());
            }
        }
        let text: String = [HEADER].into_iter().chain(written.iter().flat_map(|path| ["\t", path, "\n"])).collect();
        if text != self.manifest_text {
            overwrite(&mut held(&self.manifest), &text)?;
        }
        Ok(Written { files: written.len(), changed: self.changed.into_inner(), removed })
    }
}

/// What a finished site's folder holds besides the site, sorted.
pub fn foreign_files(dir: &Path) -> Vec<String> {
    let manifest = fs::read_to_string(dir.join(MANIFEST)).unwrap_or_default();
    let listed: FxHashSet<&str> = manifest.lines().filter_map(|line| line.strip_prefix('\t')).collect();
    let others = files_under(dir).map(|(path, _)| path).filter(|path| path != MANIFEST && !listed.contains(&**path));
    let mut paths: Vec<String> = others.chain(dir.join(".git").exists().then(|| ".git".into())).collect();
    paths.sort_unstable();
    paths
}

/// Reads the manifest, or starts it, and leaves it ready for more lines. `None` if the folder is not ours.
fn resume_manifest(manifest: &mut File, dir: &Path) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    manifest.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let ours = text.lines().next() == HEADER.lines().next();
    if !ours && !is_vacant(dir)? {
        return Ok(None);
    }
    // A last line without its end was torn, and names no file.
    let whole = text.rfind('\n').filter(|_| ours).map_or(HEADER, |end| &text[..=end]);
    if whole != text {
        overwrite(manifest, whole)?;
    }
    Ok(Some(whole.to_owned()))
}

/// In place, because the lock is held on this very file.
fn overwrite(manifest: &mut File, text: &str) -> io::Result<()> {
    manifest.rewind()?;
    manifest.write_all(text.as_bytes())?;
    manifest.set_len(text.len() as u64)
}

fn foreign() -> io::Error {
    io::Error::new(ErrorKind::AlreadyExists, "encyclo did not write this file")
}

/// Hosts keep their settings in dotfiles and `CNAME`.
fn is_the_users(path: &str) -> bool {
    path.starts_with('.') || path == "CNAME"
}

fn is_vacant(dir: &Path) -> io::Result<bool> {
    Ok(fs::read_dir(dir)?.flatten().all(|item| is_the_users(&item.file_name().to_string_lossy())))
}

fn is_inside(path: &str) -> bool {
    let plain = |segment: &str| !matches!(segment, "" | "." | ".." | MANIFEST) && !segment.eq_ignore_ascii_case(".git");
    let splits_on_windows = |c| cfg!(windows) && matches!(c, '\\' | ':');
    path.split('/').all(plain) && !path.contains(|c: char| c.is_control() || splits_on_windows(c))
}

/// Reads one byte more than is wanted, so that a longer file differs.
fn holds(file: &Path, bytes: &[u8]) -> bool {
    let mut present = vec![0; bytes.len() + 1];
    let read = File::open(file).and_then(|mut file| file.read(&mut present));
    read.is_ok_and(|length| present[..length] == *bytes)
}

fn held<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
