//! Repositories: a citation's bytes at a commit, and one index of each history.

mod citation;
mod file;
mod id;

pub use citation::{Citation, Lines, OWN, cited_path};
pub use file::{CommitInfo, Content, Excerpt, PinnedFile};
pub use id::{Digest, ObjectId};
