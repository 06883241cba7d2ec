//! The one door through which a project's own files are read.

use std::fs;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::finding::{Code, Finding, SourceFile, Span, Typed};
use crate::paths::{canonical, git_spelling};
use crate::text;

const MOST_BYTES: u64 = 256 << 20;
const PIECE_BYTES: u64 = 8 << 20;

/// Takes the bytes of a file, one piece after another.
pub type TakePiece<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

/// A project's files, by their path inside it, with `/` between segments.
pub trait Files: Sync {
    /// `None` if there is no such file. An error is a sentence that names the file.
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String>;

    /// As [`Self::read`], for a file of any size. Gives whether there is one.
    fn read_in_pieces(&self, path: &str, take: TakePiece) -> Result<bool, String> {
        let Some(bytes) = self.read(path)? else { return Ok(false) };
        take(&bytes).map(|()| true).map_err(|error| unreadable(path, &error))
    }

    /// The paths, from the project's root, of all files under a folder at any depth, sorted. `""` is the root.
    fn list(&self, folder: &str) -> Vec<String>;
}

/// A project on disk. Nothing outside it, and nothing inside `.git`, can be reached.
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(dir: &Path) -> Self {
        Self { root: canonical(dir).unwrap_or_else(|_| dir.to_owned()) }
    }

    /// Where a path really is, once symbolic links are followed.
    fn locate(&self, path: &str) -> Result<Option<PathBuf>, String> {
        if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(format!("`{path}` is outside the project"));
        }
        let real = match canonical(self.root.join(path)) {
            Ok(real) => real,
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            Err(error) => return Err(unreadable(path, &error)),
        };
        match real.strip_prefix(&self.root) {
            Ok(inside) if !inside.iter().any(|part| part.eq_ignore_ascii_case(".git")) => Ok(Some(real)),
            _ => Err(format!("`{path}` leads outside the project's files")),
        }
    }

    /// Where an ordinary file really is, and its size.
    fn locate_file(&self, path: &str) -> Result<Option<(PathBuf, u64)>, String> {
        let Some(real) = self.locate(path)? else { return Ok(None) };
        let metadata = fs::metadata(&real).map_err(|error| unreadable(path, &error))?;
        if !metadata.is_file() {
            return Err(format!("`{path}` is not an ordinary file"));
        }
        Ok(Some((real, metadata.len())))
    }
}

fn unreadable(path: &str, error: &io::Error) -> String {
    format!("`{path}` cannot be read: {error}")
}

impl Files for Folder {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let Some((real, size)) = self.locate_file(path)? else { return Ok(None) };
        if size > MOST_BYTES {
            return Err(format!("`{path}` is over the limit of {} MiB for one file", MOST_BYTES >> 20));
        }
        fs::read(&real).map(Some).map_err(|error| unreadable(path, &error))
    }

    fn read_in_pieces(&self, path: &str, take: TakePiece) -> Result<bool, String> {
        let Some((real, size)) = self.locate_file(path)? else { return Ok(false) };
        let mut read = || {
            let mut file = BufReader::with_capacity(size.clamp(1, PIECE_BYTES) as usize, fs::File::open(&real)?);
            while let piece @ [_, ..] = file.fill_buf()? {
                let length = piece.len();
                take(piece)?;
                file.consume(length);
            }
            Ok(true)
        };
        read().map_err(|error| unreadable(path, &error))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let folder = folder.trim_end_matches('/');
        let Ok(Some(real)) = self.locate(folder) else { return Vec::new() };
        let mut paths: Vec<String> = files_under(&real)
            .map(|(path, _)| if folder.is_empty() { path } else { format!("{folder}/{path}") })
            .collect();
        paths.sort_unstable();
        paths
    }
}

/// Everything but folders under `dir`, by its path from there, and whether it is an ordinary file.
/// Symbolic links are listed and not followed, and `.git` is passed over.
pub fn files_under(dir: &Path) -> impl Iterator<Item = (String, bool)> {
    let walk = walkdir::WalkDir::new(dir).min_depth(1).into_iter();
    walk.filter_entry(|item| item.file_name() != ".git").flatten().filter_map(move |item| {
        let path = git_spelling(item.path().strip_prefix(dir).ok()?);
        (!item.file_type().is_dir()).then(|| (path, item.file_type().is_file()))
    })
}

/// A text file that has to exist. Any fault is placed where its path was typed.
pub fn read_named(files: &dyn Files, path: &Typed) -> Result<Arc<SourceFile>, Finding> {
    read_text(files, path).map_err(|finding| finding.fault.at(&path.at))?.ok_or_else(|| {
        let beside = files.list(path.rsplit_once('/').map_or("", |(folder, _)| folder));
        let hint = text::did_you_mean(path, beside.iter().map(String::as_str));
        let hint = hint.unwrap_or_else(|| "paths start at the folder of entries.toml".into());
        Finding::new(Code::Config, &path.at, format!("there is no file `{}`", path.value), hint)
    })
}

/// A text file, if it exists.
pub fn read_text(files: &dyn Files, path: &str) -> Result<Option<Arc<SourceFile>>, Finding> {
    let refuse = |message: String, hint| Finding::new(Code::Config, &Span::of_name(path), message, hint);
    let bytes = files.read(path).map_err(|why| refuse(why, "keep it as an ordinary file inside the project"))?;
    let Some(bytes) = bytes else { return Ok(None) };
    match text::into_decoded(bytes) {
        Some(text) => Ok(Some(SourceFile::new(path, text))),
        None => Err(refuse(format!("`{path}` {}", text::NOT_TEXT), "save it as UTF-8")),
    }
}
