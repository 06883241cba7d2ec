//! DVC's objects: in the caches of a checkout, or carried by a proof or a vendored pack.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Md5;
use super::pointer::{DOT_DVC, Listing, parse_listing, places_over};
use super::scan::Scanner;
use crate::git::store::{Log, Store, Unread};
use crate::git::{Checkout, FILE_LIMIT, ObjectId, Repo, object::Commit};
use crate::text;

impl Repo {
    /// The content of a file or of a folder's listing, checked against its md5. No pack carries it for this.
    pub(in crate::git) fn peek_in_dvc(&self, md5: Md5, like: ObjectId, most_bytes: usize) -> Result<Vec<u8>, Unread> {
        let caches = self.dvc.caches.get_or_init(|| self.checkout.as_ref().map(caches).unwrap_or_default());
        let stored = caches.iter().flat_map(|cache| places(cache, md5)).map(|path| read(&path, most_bytes));
        let packed = self.packed().map(|packed| &packed.notes);
        let carried = packed.and_then(|notes| notes.dvc.as_ref()?.get(&md5.blob(like)));
        let carried = carried.into_iter().map(|blob| self.store.peek(*blob, most_bytes));
        let mut is_too_large = self.dvc.sizes.peek(&md5).is_some_and(|size| size > most_bytes as u64)
            || packed.is_some_and(|notes| notes.too_large.contains(&md5.blob(like)));
        for found in stored.chain(carried) {
            is_too_large |= found == Err(Unread::TooLarge);
            if let Some(bytes) = found.ok().and_then(|bytes| md5.checked(bytes)) {
                return Ok(bytes);
            }
        }
        Err(if is_too_large { Unread::TooLarge } else { Unread::Missing })
    }

    /// A folder's listing. One that is missing is no gap in a proof as a whole: the audit tells it where it matters.
    pub(super) fn listing(&self, md5: Md5, like: ObjectId) -> Option<Arc<Listing>> {
        self.dvc.listings.get(&md5, || {
            let bytes = self.peek_in_dvc(md5, like, FILE_LIMIT).ok()?;
            self.store.note(|log| carry(log, md5.blob(like), &bytes));
            parse_listing(&bytes).map(Arc::new)
        })
    }

    /// As [`Self::peek_in_dvc`], on the record.
    pub(in crate::git) fn read_in_dvc(&self, md5: Md5, like: ObjectId) -> Result<Vec<u8>, Unread> {
        let (read, id) = (self.peek_in_dvc(md5, like, FILE_LIMIT), md5.blob(like));
        self.store.note(|log| match &read {
            Ok(bytes) => carry(log, id, bytes),
            Err(Unread::Missing) => _ = log.notes.absent.insert(id),
            Err(Unread::TooLarge) => _ = log.notes.too_large.insert(id),
        });
        read
    }
}

fn carry(log: &mut Log, id: ObjectId, bytes: &[u8]) {
    let carried = log.notes.dvc.get_or_insert_default();
    if !carried.contains_key(&id) {
        carried.extend(id.for_content(bytes).map(|blob| (id, blob)));
        log.large_files.push(bytes.to_vec());
    }
}

/// Where DVC 3 and DVC 2 keep an object, as a file and as a listing.
fn places(cache: &Path, md5: Md5) -> impl Iterator<Item = PathBuf> {
    let hex = md5.to_string();
    [("files/md5", ""), ("files/md5", ".dir"), ("", ""), ("", ".dir")]
        .map(|(layout, ending)| cache.join(layout).join(&hex[..2]).join(format!("{}{ending}", &hex[2..])))
        .into_iter()
}

fn read(path: &Path, most_bytes: usize) -> Result<Vec<u8>, Unread> {
    let size = fs::metadata(path).ok().filter(|about| about.is_file()).ok_or(Unread::Missing)?.len();
    if size > most_bytes as u64 {
        return Err(Unread::TooLarge);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    File::open(path).and_then(|file| file.take(size).read_to_end(&mut bytes)).map_err(|_| Unread::Missing)?;
    Ok(bytes)
}

/// The caches of every DVC project in a working tree. Any may serve, since a project can have been moved.
fn caches(checkout: &Checkout) -> Vec<PathBuf> {
    let Some(top) = &checkout.work_tree else { return Vec::new() };
    // A store with no log: what a proof carries must not depend on where HEAD is.
    let store = Store { own: Some(checkout.objects()), packed: None, log: None };
    let head = checkout.resolve("HEAD").and_then(|id| store.read(id, git2::ObjectType::Commit, Commit::parse).ok()?);
    let marks = head.and_then(|head| Scanner::default().marks(&store, head.tree).ok()).unwrap_or_default();
    let folders: BTreeSet<&str> = marks.iter().flat_map(|mark| places_over(mark)).chain(["."]).collect();
    let mut caches = Vec::new();
    for own in folders.into_iter().map(|folder| format!("{folder}/{DOT_DVC}")).filter(|own| top.join(own).is_dir()) {
        let configured = |name: &str| cache_dir(&text::decode(&checkout.on_disk(&format!("{own}/{name}"))?)?);
        let dirs = ["config.local", "config"].into_iter().filter_map(configured).chain(["cache".to_owned()]);
        caches.extend(dirs.map(|dir| top.join(&own).join(dir)));
    }
    caches
}

/// `dir` under `[cache]`, in a configuration file of DVC's.
fn cache_dir(config: &str) -> Option<String> {
    let lines = config.lines().map(str::trim).skip_while(|line| !line.eq_ignore_ascii_case("[cache]")).skip(1);
    let mut settings = lines.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    let value = settings.find(|(key, _)| key.trim().eq_ignore_ascii_case("dir"))?.1.trim();
    let dir = match value.chars().next()? {
        quote @ ('"' | '\'') => value[1..].split(quote).next()?,
        _ => value.split('#').next()?.trim_end(),
    };
    Some(dir.to_owned())
}
