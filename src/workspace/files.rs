//! Project files in a working tree, a commit or a proof, and a record of those that a build read.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::git::{Checkout, OWN, ObjectId, Pattern, Repo, is_lfs_pointer};
use crate::ledger;
use crate::project::{Files, Folder, Lock, TakePiece, assets};
use crate::text;

/// `""` for the root, and otherwise the folder with one slash at its end.
pub fn folder_prefix(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{}/", folder.trim_end_matches('/')) }
}

/// A project as git sees its folder: what is on disk, and what a sparse checkout leaves out but still holds.
pub struct WorkingTree {
    disk: Folder,
    /// The project at HEAD, if the checkout is sparse.
    sparse: Option<AtCommit>,
}

impl WorkingTree {
    pub fn new(dir: &Path, checkout: Option<Checkout>, prefix: &str) -> Self {
        let sparse = checkout.filter(Checkout::is_sparse).and_then(|checkout| {
            let repo = Repo::new(OWN, Some(checkout), None, false);
            Some(AtCommit { commit: repo.head()?, repo, prefix: prefix.to_owned() })
        });
        Self { disk: Folder::new(dir), sparse }
    }

    /// The commit to read a file from, if the checkout leaves it out.
    fn commit_for_sparse_path(&self, path: &str) -> Option<&AtCommit> {
        let head = self.sparse.as_ref()?;
        head.repo.checkout.as_ref()?.leaves_out(&format!("{}{path}", head.prefix)).then_some(head)
    }
}

impl Files for WorkingTree {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let Some(bytes) = self.disk.read(path)? else {
            let read = self.commit_for_sparse_path(path).map_or(Ok(None), |head| head.read(path));
            return read.map_err(|why| {
                format!("this sparse checkout leaves out `{path}` (`git sparse-checkout add` brings it), and {why}")
            });
        };
        let is_parsed =
            path.starts_with(&folder_prefix(ledger::FOLDER)) || path.ends_with(".toml") || path == Lock::FILE;
        if is_parsed && is_lfs_pointer(&bytes) {
            return Err(format!("`{path}` is only a Git LFS pointer; `git lfs pull` brings its content"));
        }
        Ok(Some(bytes))
    }

    fn read_in_pieces(&self, path: &str, take: TakePiece) -> Result<bool, String> {
        let mut is_first = true;
        let mut checked = |piece: &[u8]| {
            if std::mem::take(&mut is_first) && is_lfs_pointer(piece) {
                return Err(std::io::Error::other("it is only a Git LFS pointer; `git lfs pull` brings its content"));
            }
            take(piece)
        };
        if self.disk.read_in_pieces(path, &mut checked)? {
            return Ok(true);
        }
        self.commit_for_sparse_path(path).map_or(Ok(false), |head| head.read_in_pieces(path, take))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let mut paths = self.disk.list(folder);
        let committed = self.sparse.iter().flat_map(|head| head.list(folder));
        paths.extend(committed.filter(|path| self.commit_for_sparse_path(path).is_some()));
        paths.sort_unstable();
        paths.dedup();
        paths
    }
}

/// A project as a commit holds it.
pub struct AtCommit {
    pub repo: Repo,
    pub commit: ObjectId,
    pub prefix: String,
}

impl AtCommit {
    /// Where a path of the project is in the repository, once symbolic links are followed as they are on disk.
    fn locate(&self, path: &str) -> Result<String, String> {
        const MOST_LINKS: usize = 40;
        let outside = || format!("`{path}` leads outside the project's files");
        let backwards = |path: &str| path.rsplit('/').map(str::to_owned).collect::<Vec<_>>();
        let (mut ahead, mut real, mut links) = (backwards(&format!("{}{path}", self.prefix)), Vec::new(), 0);
        while let Some(segment) = ahead.pop() {
            match segment.as_str() {
                "" | "." => continue,
                ".." => _ = real.pop().ok_or_else(outside)?,
                _ => real.push(segment),
            }
            if let Some(target) = self.repo.link(self.commit, &real.join("/")) {
                links += 1;
                if links > MOST_LINKS || target.starts_with('/') {
                    return Err(outside());
                }
                real.pop();
                ahead.extend(backwards(&target));
            }
        }
        Some(real.join("/")).filter(|real| folder_prefix(real).starts_with(&self.prefix)).ok_or_else(outside)
    }
}

impl Files for AtCommit {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let path = self.locate(path)?;
        let Some(blob) = self.repo.find(self.commit, &path) else { return Ok(None) };
        let file = self.repo.version(self.commit, &path, blob).map_err(|fault| fault.message)?;
        Ok(Some(file.content.bytes.clone()))
    }

    fn read_in_pieces(&self, path: &str, take: TakePiece) -> Result<bool, String> {
        let Some(blob) = self.repo.find(self.commit, &self.locate(path)?) else { return Ok(false) };
        let bytes = self.repo.peek_within(blob, usize::MAX).map_err(|_| format!("the clone lacks `{path}`"))?;
        take(&bytes).map(|()| true).map_err(|error| format!("`{path}` cannot be read: {error}"))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let Ok(real) = self.locate(folder).map(|real| folder_prefix(&real)) else { return Vec::new() };
        let paths = self.repo.matches(self.commit, &Pattern::below(&real)).unwrap_or_default();
        let mut paths: Vec<String> = paths.iter().map(|path| folder_prefix(folder) + &path[real.len()..]).collect();
        paths.sort_unstable();
        paths
    }
}

/// A project as a proof carries it.
pub struct ProofFiles(pub BTreeMap<String, String>);

impl Files for ProofFiles {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(self.0.get(path).map(|text| assets::from_carried(path, text).unwrap_or_else(|| text.clone().into_bytes())))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let folder = folder_prefix(folder);
        self.0.keys().filter(|path| path.starts_with(&folder)).cloned().collect()
    }
}

/// Other files, and the text of each that has been read.
pub struct LoggedFiles {
    pub inner: Arc<dyn Files + Send>,
    pub read: Mutex<BTreeMap<String, String>>,
}

impl Files for LoggedFiles {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let bytes = self.inner.read(path)?;
        if let Some(bytes) = bytes.as_deref().filter(|_| assets::is_binary(path)) {
            self.read.lock().expect("no thread panicked").insert(path.to_owned(), assets::to_carried(bytes));
        } else if let Some(text) = bytes.as_deref().and_then(text::decode) {
            self.read.lock().expect("no thread panicked").insert(path.to_owned(), text.into_owned());
        }
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.inner.list(folder)
    }
}
