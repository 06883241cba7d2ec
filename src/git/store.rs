//! One repository's objects: its own, and vendored ones where those are missing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use git2::{ObjectFormat, ObjectType, Odb, OdbLookupFlags, OdbObject, Oid};

use super::{FILE_LIMIT, Notes, ObjectId, PackedObjects};

/// libgit2 locks a database while it reads, so threads are spread over several handles.
const HANDLES: usize = 8;

pub fn oid(id: ObjectId) -> Oid {
    Oid::from_bytes(id.as_bytes()).expect("an id has the length of one of git's hashes")
}

pub fn id(oid: Oid) -> ObjectId {
    ObjectId::from_bytes(oid.as_bytes()).expect("git has two lengths of hash")
}

pub fn format(id: ObjectId) -> ObjectFormat {
    oid(id).object_format()
}

impl ObjectId {
    /// The id that a blob with this content would have in the same repository.
    pub fn for_content(self, content: &[u8]) -> Option<Self> {
        Oid::hash_object_ext(ObjectType::Blob, content, format(self)).ok().map(id)
    }
}

/// A folder of objects in git's layout.
pub struct Objects {
    pub folder: PathBuf,
    format: ObjectFormat,
    handles: [OnceLock<Option<Odb<'static>>>; HANDLES],
}

impl Objects {
    pub fn new(folder: &Path, format: ObjectFormat) -> Self {
        // Evidence is checked against its SHA-256, and a pack's ids are computed when git or encyclo takes it in.
        git2::opts::strict_hash_verification(false);
        git2::opts::enable_caching(false);
        Self { folder: folder.to_owned(), format, handles: Default::default() }
    }

    fn handle(&self, id: ObjectId) -> Option<&Odb<'static>> {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static SLOT: usize = THREADS.fetch_add(1, Ordering::Relaxed) % HANDLES);
        let open = || {
            let odb = Odb::new_ext(self.format).ok()?;
            odb.add_disk_alternate(self.folder.to_str()?).ok().map(|()| odb)
        };
        self.handles[SLOT.with(|slot| *slot)].get_or_init(open).as_ref().filter(|_| format(id) == self.format)
    }

    fn has(&self, id: ObjectId) -> bool {
        self.handle(id).is_some_and(|odb| odb.exists_ext(oid(id), OdbLookupFlags::NO_REFRESH))
    }

    fn open(&self, id: ObjectId, kind: ObjectType, most_bytes: usize) -> Result<OdbObject<'_>, Unread> {
        let odb = self.handle(id).ok_or(Unread::Missing)?;
        if kind == ObjectType::Blob && odb.read_header(oid(id)).map_err(|_| Unread::Missing)?.0 > most_bytes {
            return Err(Unread::TooLarge);
        }
        odb.read(oid(id)).ok().filter(|object| object.kind() == kind).ok_or(Unread::Missing)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unread {
    Missing,
    TooLarge,
}

/// What a build asked of a repository, for a proof or for vendoring.
#[derive(Default)]
pub struct Log {
    pub objects: BTreeSet<ObjectId>,
    /// The content of Git LFS files and DVC objects, which is in no repository.
    pub large_files: Vec<Vec<u8>>,
    pub notes: Notes,
}

pub struct Store {
    pub own: Option<Objects>,
    pub packed: Option<PackedObjects>,
    pub log: Option<Mutex<Log>>,
}

impl Store {
    /// The vendored objects are unpacked only when something is missing.
    fn sources(&self) -> impl Iterator<Item = &Objects> {
        self.own.iter().chain(self.packed.iter().filter_map(|packed| packed.objects().ok()))
    }

    pub fn has(&self, id: ObjectId) -> bool {
        self.sources().any(|objects| objects.has(id))
    }

    /// Hands an object's bytes to `take`.
    pub fn read<T>(&self, id: ObjectId, kind: ObjectType, take: impl FnOnce(&[u8]) -> T) -> Result<T, Unread> {
        self.open(id, kind).map(|object| take(object.data()))
    }

    /// As [`Self::read`], for a caller that keeps the bytes.
    pub fn open(&self, id: ObjectId, kind: ObjectType) -> Result<OdbObject<'_>, Unread> {
        let mut found = self.open_unlogged(id, kind, FILE_LIMIT);
        if found.is_err() && self.packed.as_ref().is_some_and(|packed| packed.notes.too_large.contains(&id)) {
            found = Err(Unread::TooLarge);
        }
        self.note(|log| {
            match found {
                Ok(_) => log.objects.insert(id),
                Err(Unread::Missing) => log.notes.absent.insert(id),
                Err(Unread::TooLarge) => log.notes.too_large.insert(id),
            };
        });
        found
    }

    /// A blob's bytes, which the log does not note.
    pub fn peek(&self, id: ObjectId, most_bytes: usize) -> Result<Vec<u8>, Unread> {
        self.open_unlogged(id, ObjectType::Blob, most_bytes).map(|object| object.data().to_vec())
    }

    fn open_unlogged(&self, id: ObjectId, kind: ObjectType, most_bytes: usize) -> Result<OdbObject<'_>, Unread> {
        let mut attempts = self.sources().map(|objects| objects.open(id, kind, most_bytes));
        attempts.find(|read| !matches!(read, Err(Unread::Missing))).unwrap_or(Err(Unread::Missing))
    }

    /// Adds to the log, if one is being kept.
    pub fn note(&self, write: impl FnOnce(&mut Log)) {
        if let Some(log) = &self.log {
            write(&mut log.lock().expect("no thread panicked"));
        }
    }
}
