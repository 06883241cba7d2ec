//! The bytes of a file: from git, Git LFS or DVC.

use std::sync::Arc;

use git2::ObjectType;

use super::lfs::Pointer;
use super::store::Unread;
use super::{Content, Digest, FILE_LIMIT, ObjectId, PinnedFile, Repo, cited_path};
use crate::finding::{Code, Fault};

impl Repo {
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

    /// Reads a blob without logging it, so that no proof or vendored pack carries the blob because of this read.
    pub fn peek(&self, blob: ObjectId) -> Option<Vec<u8>> {
        self.store.peek(blob, FILE_LIMIT).ok()
    }

    /// As [`Self::peek`], through Git LFS or DVC, and only up to a size.
    pub fn peek_within(&self, blob: ObjectId, most_bytes: usize) -> Result<Vec<u8>, Unread> {
        if let Some(md5) = self.md5_of(blob) {
            return self.peek_in_dvc(md5, blob, most_bytes);
        }
        let bytes = self.store.peek(blob, most_bytes)?;
        match Pointer::parse(&bytes) {
            Some(pointer) if pointer.size > most_bytes as u64 => Err(Unread::TooLarge),
            Some(pointer) => self.large_file(&pointer).ok_or(Unread::Missing),
            None => Ok(bytes),
        }
    }

    /// As [`Self::peek_within`], for a search that must tell what it missed. `Ok(None)` is a file that is too large,
    /// or one that the makers of a pack looked over and left out.
    pub fn peek_for_search(&self, blob: ObjectId, most_bytes: usize) -> Result<Option<Vec<u8>>, Unread> {
        let read = self.peek_within(blob, most_bytes);
        if read == Err(Unread::Missing) && !self.packed().is_some_and(|packed| packed.notes.looked_over.contains(&blob))
        {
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
        let content =
            |bytes, is_outside_git| Arc::new(Content::new(bytes, is_outside_git, self.dvc.in_history.clone()));
        if let Some(md5) = self.md5_of(blob) {
            return match self.read_in_dvc(md5, blob) {
                Ok(bytes) => Ok(content(bytes, true)),
                Err(Unread::Missing) => Err(Self::lacks_in_dvc(&name(), md5)),
                Err(Unread::TooLarge) => Err(too_large()),
            };
        }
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
        Ok(content(bytes, pointer.is_some()))
    }

    fn large_file(&self, pointer: &Pointer) -> Option<Vec<u8>> {
        let fits = |bytes: &Vec<u8>| Digest::of(bytes) == pointer.sha256;
        let stored = self.checkout.as_ref().and_then(|checkout| checkout.lfs_file(&pointer.path())).filter(fits);
        stored.or_else(|| self.peek(*self.packed()?.notes.lfs.get(&pointer.sha256)?).filter(fits))
    }
}
