//! The order in which objects enter a pack.
//!
//! An object is stored as its difference from one of the few that sort beside it by path, size and this order. So
//! each gets its path, and the versions of a path follow one another as they do in history.

use std::collections::BTreeSet;

use git2::{ObjectType, Odb};
use rustc_hash::FxHashSet;

use super::ObjectId;
use super::object::{Commit, Items};
use super::store::oid;

/// An object on its way into a pack.
pub struct StoredObject<'a> {
    pub id: ObjectId,
    /// A path at which history has it. Empty for a commit, a root tree, and content from outside git.
    pub path: &'a str,
    pub bytes: &'a [u8],
}

/// Visits each of `objects` once: commits from `tip` backwards, each with what it is the first to hold, and then
/// whatever `tip` does not reach. The order depends on nothing but the arguments.
pub fn visit<E: From<git2::Error>>(
    odb: &Odb,
    tip: ObjectId,
    objects: &BTreeSet<ObjectId>,
    mut take: impl FnMut(&StoredObject) -> Result<(), E>,
) -> Result<(), E> {
    let mut waiting: FxHashSet<ObjectId> = objects.iter().copied().collect();
    let is_commit = |id: &&ObjectId| odb.read_header(oid(**id)).is_ok_and(|(_, kind)| kind == ObjectType::Commit);
    for start in [&tip].into_iter().chain(objects.iter().filter(is_commit)).chain(objects) {
        let mut stack = Vec::from_iter(waiting.take(start).map(|id| (id, String::new())));
        while let Some((id, path)) = stack.pop() {
            let object = odb.read(oid(id))?;
            take(&StoredObject { id, path: &path, bytes: object.data() })?;
            if object.kind() == ObjectType::Tree {
                let items = Items::new(object.data(), id).filter(|item| waiting.remove(&item.id()));
                stack.extend(items.map(|item| (item.id(), joined(&path, item.name))));
            } else if let Some(commit) = Commit::parse(object.data()).filter(|_| object.kind() == ObjectType::Commit) {
                let named = commit.parents.into_iter().rev().chain([commit.tree]);
                stack.extend(named.filter(|id| waiting.remove(id)).map(|id| (id, String::new())));
            }
        }
    }
    Ok(())
}

fn joined(folder: &str, name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name);
    if folder.is_empty() { name.into_owned() } else { format!("{folder}/{name}") }
}
