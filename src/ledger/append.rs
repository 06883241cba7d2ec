//! Writing rows so that none is lost to another writer, a kill or a full disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::turn::Turn;
use super::{FOLDER, rows_path};
use crate::paths::canonical;
use crate::text;

/// The sole right to write a project's ledger. The system takes it back when the process ends.
pub struct Writer {
    project: PathBuf,
    _turn: Turn,
}

impl Writer {
    /// Waits for any other writer. Read the rows only after this.
    pub fn lock(project: &Path) -> io::Result<Self> {
        Ok(Self { project: project.to_owned(), _turn: Turn::wait_for(project)? })
    }

    /// Adds lines to studies' files, with the line ends that each file has.
    pub fn append(&self, rows: &[(String, String)]) -> io::Result<()> {
        let folder = self.project.join(FOLDER);
        fs::create_dir_all(&folder)?;
        if !canonical(&folder)?.starts_with(&self.project) {
            return Err(io::Error::other("it is a link that leads out of the project"));
        }
        let mut files = Vec::new();
        for (id, lines) in rows {
            let path = self.project.join(rows_path(id));
            let old = match fs::read(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
                read => read?,
            };
            let mut new = text::decode(&old).ok_or_else(|| io::Error::other(text::NOT_TEXT))?.into_owned();
            if !new.is_empty() && !new.ends_with('\n') {
                new.push('\n');
            }
            new.extend([lines, "\n"]);
            files.push((path, text::saved_like(&old, &new)));
        }
        replace_files(files)?;
        // The rows are in place, so a file system that cannot flush a folder must not make them look refused.
        if cfg!(unix) {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

/// Gives a file new content all at once, or leaves it as it was.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    put_in_place(stage(path, content)?, path)
}

/// As [`replace_file`]. Every new file is written in full before the first takes the old one's place.
pub fn replace_files(files: impl IntoIterator<Item = (PathBuf, impl AsRef<[u8]>)>) -> io::Result<()> {
    let staged = files.into_iter().map(|(path, content)| Ok((stage(&path, content.as_ref())?, path)));
    staged.collect::<io::Result<Vec<_>>>()?.into_iter().try_for_each(|(temporary, path)| put_in_place(temporary, &path))
}

/// Unlike `TempPath::persist`, this takes long paths on Windows, and replaces a file that a build is reading.
fn put_in_place(mut temporary: tempfile::TempPath, path: &Path) -> io::Result<()> {
    fs::rename(&temporary, path)?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// The content on disk beside `path`, under a name that the next attempt takes over if this one is killed.
fn stage(path: &Path, content: &[u8]) -> io::Result<tempfile::TempPath> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let temporary = tempfile::TempPath::try_from_path(path.with_file_name(format!(".{name}.new")))?;
    let permissions = fs::metadata(path).ok().map(|about| about.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let _ = fs::remove_file(&temporary);
    let mut file = File::create_new(&temporary)?;
    file.write_all(content)?;
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    flush(&file)?;
    Ok(temporary)
}

/// On macOS this asks the drive to empty its cache, which network shares say that they cannot do.
fn flush(file: &File) -> io::Result<()> {
    const ENOTSUP_ON_MACOS: i32 = 45;
    match file.sync_all() {
        Err(error) if cfg!(target_os = "macos") && error.raw_os_error() == Some(ENOTSUP_ON_MACOS) => Ok(()),
        flushed => flushed,
    }
}
