//! Repositories: a citation's bytes at a commit, and one index of each history.

mod checkout;
mod citation;
mod contents;
mod dvc;
mod file;
mod glob;
mod history;
mod id;
mod lfs;
mod matches;
mod new_repository;
mod object;
mod pack_order;
mod packed;
mod people;
mod program;
mod repo;
mod repos;
mod settings;
mod signature;
mod sparse;
mod store;
mod trees;
mod walk;

pub use checkout::Checkout;
pub use citation::{Citation, Lines, OWN, cited_path};
pub use file::{CommitInfo, Content, Excerpt, PinnedFile};
pub use glob::Pattern;
pub use history::{Change, History};
pub use id::{Digest, ObjectId, split_at_short_ids};
pub use lfs::is_lfs_pointer;
pub use new_repository::NewRepository;
pub use pack_order::StoredObject;
pub use packed::{Notes, PackError, PackedObjects};
pub use people::Person;
pub use program::git_in;
pub use repo::Repo;
pub use repos::Repos;
pub use signature::SignedCommit;

/// The most bytes of one file that are read.
pub const FILE_LIMIT: usize = 256 << 20;
