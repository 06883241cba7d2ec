//! The objects that a build read, kept in git's pack format for a proof or for vendoring.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::sync::OnceLock;

use git2::{Config, Indexer, ObjectType, Odb, Repository};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::store::{self, Objects, Store};
use super::{Digest, ObjectId, StoredObject, pack_order};
use crate::finding::Fault;

/// What a repository told a build that its objects cannot. This is stored, so its fields are permanent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// The commit at which it was read.
    pub commit: Option<ObjectId>,
    /// The commit that each tag, branch or short id named.
    pub revs: BTreeMap<String, ObjectId>,
    /// The blob that holds the content of each Git LFS file.
    pub lfs: BTreeMap<Digest, ObjectId>,
    /// The blob that holds each of DVC's objects, by the id made from its md5. `None` if no pointer was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dvc: Option<BTreeMap<ObjectId, ObjectId>>,
    /// Objects that the build looked for and the repository lacked.
    pub absent: BTreeSet<ObjectId>,
    pub too_large: BTreeSet<ObjectId>,
    /// Files beside the evidence that the build looked at. It carries only those that it disclosed.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub looked_over: BTreeSet<ObjectId>,
    /// It was a partial clone that lacked some files' content.
    pub partial: bool,
}

/// Writes the bytes of a pack, which may be too many to hold at once.
type ReadPack = dyn Fn(&mut dyn Write) -> Result<(), String> + Send + Sync;

/// A pack and its notes.
pub struct PackedObjects {
    pub notes: Notes,
    read: Box<ReadPack>,
    unpacked: OnceLock<Result<(Objects, TempDir), String>>,
}

impl PackedObjects {
    pub fn new(notes: Notes, read: Box<ReadPack>) -> Self {
        Self { notes, read, unpacked: OnceLock::new() }
    }

    /// Indexing computes each object's id from its content, so no object can pass for another.
    pub(super) fn objects(&self) -> Result<&Objects, &str> {
        let unpack = || -> Result<_, Box<dyn std::error::Error>> {
            let format = store::format(self.notes.commit.ok_or("it names no commit")?);
            let folder = TempDir::new()?;
            let packs = folder.path().join("pack");
            std::fs::create_dir(&packs)?;
            let mut indexer = Indexer::new_ext(None, &packs, 0, false, format)?;
            (self.read)(&mut indexer)?;
            indexer.commit()?;
            Ok((Objects::new(folder.path(), format), folder))
        };
        let unpacked = self.unpacked.get_or_init(|| unpack().map_err(|error| error.to_string()));
        unpacked.as_ref().map(|(objects, _)| objects).map_err(String::as_str)
    }

    /// Checks every object against its id, needed or not.
    pub fn check(&self) -> Result<(), &str> {
        self.objects().map(drop)
    }

    /// Why the pack could not be used, if it was needed.
    pub fn fault(&self) -> Option<&str> {
        self.unpacked.get()?.as_ref().err().map(String::as_str)
    }
}

#[derive(Debug)]
pub enum PackError {
    /// An object may not be packed.
    Refused(Fault),
    Failed(String),
}

impl From<git2::Error> for PackError {
    fn from(error: git2::Error) -> Self {
        Self::Failed(error.message().into())
    }
}

/// Sees each object before it is packed, and may refuse it.
pub type CheckObject<'a> = &'a dyn Fn(&StoredObject) -> Result<(), Fault>;

/// Everything in a store's log as one pack. One thread and a fixed order give the same bytes each time.
pub(super) fn pack(store: &Store, commit: ObjectId, check: CheckObject) -> Result<(Notes, Vec<u8>), PackError> {
    let mut log = store::Log::default();
    store.note(|logged| log = std::mem::take(logged));
    let odb = Odb::new_ext(store::format(commit))?;
    let vendored = store.packed.as_ref().and_then(|packed| packed.unpacked.get()?.as_ref().ok());
    for objects in store.own.iter().chain(vendored.map(|(objects, _)| objects)) {
        odb.add_disk_alternate(&objects.folder.to_string_lossy())?;
    }
    odb.add_new_mempack_backend(1000)?;
    for content in &log.large_files {
        let blob = store::id(odb.write(ObjectType::Blob, content)?);
        log.notes.lfs.insert(Digest::of(content), blob);
        log.objects.insert(blob);
    }
    let repository = Repository::from_odb(odb)?;
    // The user's `pack.*` settings would change the bytes.
    repository.set_config(&Config::new()?)?;
    let mut builder = repository.packbuilder()?;
    builder.set_threads(1);
    pack_order::visit::<PackError>(&repository.odb()?, commit, &log.objects, |object| {
        check(object).map_err(PackError::Refused)?;
        Ok(builder.insert_object(store::oid(object.id), Some(object.path))?)
    })?;
    let mut bytes = Vec::new();
    builder.foreach(|piece| bytes.write_all(piece).is_ok())?;
    Ok((Notes { commit: Some(commit), ..log.notes }, bytes))
}
