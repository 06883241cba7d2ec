//! `encyclo init --from`: settings for the records that a repository holds already.

use std::path::Path;

use super::{Context, Failure};

/// The text of `entries.toml` for a new project in `project`, which need not exist yet. Says what it found.
pub fn entries_toml(_context: &Context, _project: &Path, _repo: &Path) -> Result<String, Failure> {
    Err(Failure::System("`init --from` is not written yet".into()))
}
