//! Where a project and its repositories are on this machine.

use std::path::PathBuf;

use crate::project::settings::RepoSpec;

#[derive(Clone, Debug)]
pub struct Place {
    /// The folder of `entries.toml`. Absolute.
    pub dir: PathBuf,
    /// What the paths in `[repos]` are relative to, if not to `dir`.
    pub root: Option<PathBuf>,
}

impl Place {
    /// Where one of `[repos]` should be.
    pub fn repo_path(&self, spec: &RepoSpec) -> PathBuf {
        self.root.as_ref().unwrap_or(&self.dir).join(spec.path.replace('\\', "/"))
    }
}
