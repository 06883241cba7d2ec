//! Finds the pointers of a commit. One may lie anywhere, and name outputs in other folders.

use std::sync::Arc;

use git2::ObjectType;

use super::pointer::{DOT_DVC, is_pointer};
use crate::git::ObjectId;
use crate::git::object::{Items, Kind};
use crate::git::store::{Store, Unread};
use crate::git::walk::{COMMIT_LIMIT, DEPTH_LIMIT};
use crate::memo::Memo;

/// Commits share most of their trees, so each tree is searched once.
#[derive(Default)]
pub struct Scanner(Memo<ObjectId, Arc<[String]>>);

impl Scanner {
    /// The paths of the pointers and `.dvc` folders below a tree.
    pub fn marks(&self, store: &Store, tree: ObjectId) -> Result<Arc<[String]>, Unread> {
        self.below(store, tree, 0, &mut 0)
    }

    fn below(&self, store: &Store, tree: ObjectId, depth: usize, made: &mut usize) -> Result<Arc<[String]>, Unread> {
        if depth > DEPTH_LIMIT {
            return Err(Unread::TooLarge);
        }
        self.0.try_get(&tree, || {
            let (bytes, mut marks) = (store.read(tree, ObjectType::Tree, <[u8]>::to_vec)?, Vec::new());
            for item in Items::new(&bytes, tree) {
                let name = String::from_utf8_lossy(item.name);
                match item.kind {
                    Kind::File if is_pointer(&name) => marks.push(name.into_owned()),
                    Kind::Folder if name == DOT_DVC => marks.push(name.into_owned()),
                    Kind::Folder => {
                        let inner = self.below(store, item.id(), depth + 1, made)?;
                        *made += inner.len();
                        if *made > COMMIT_LIMIT {
                            return Err(Unread::TooLarge);
                        }
                        marks.extend(inner.iter().map(|path| format!("{name}/{path}")));
                    }
                    _ => {}
                }
            }
            Ok(marks.into())
        })
    }
}
