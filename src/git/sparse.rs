//! The files that a sparse checkout leaves off the disk on purpose.

use std::fs;

use git2::{IndexEntryExtendedFlag, Repository};
use rustc_hash::FxHashSet;

pub enum Sparse {
    /// The paths that the index marks as left out.
    Marked(FxHashSet<Vec<u8>>),
    /// The lines of `info/sparse-checkout`. libgit2 cannot read a sparse index, which git keeps only in cone mode.
    Cone(FxHashSet<String>),
}

impl Sparse {
    /// `None` for a full checkout.
    pub fn of(repository: &Repository) -> Option<Self> {
        repository.config().ok()?.get_bool("core.sparseCheckout").ok().filter(|is_on| *is_on)?;
        let Ok(index) = repository.index() else {
            return Some(Self::cone(&fs::read_to_string(repository.path().join("info/sparse-checkout")).ok()?));
        };
        let is_skipped = |flags| IndexEntryExtendedFlag::from_bits_truncate(flags).is_skip_worktree();
        Some(Self::Marked(index.iter().filter(|item| is_skipped(item.flags_extended)).map(|item| item.path).collect()))
    }

    fn cone(patterns: &str) -> Self {
        Self::Cone(patterns.lines().map(|line| line.replace('\\', "")).collect())
    }

    pub fn leaves_out(&self, path: &str) -> bool {
        match self {
            Self::Marked(paths) => paths.contains(path.as_bytes()),
            Self::Cone(lines) => !is_in_cone(lines, path),
        }
    }
}

/// The line `/a/` takes all that is in a folder, unless `!/a/*/` limits it to the files directly in it.
fn is_in_cone(lines: &FxHashSet<String>, path: &str) -> bool {
    let mut folders = path.rmatch_indices('/').map(|(slash, _)| &path[..slash]);
    let is_listed = |folder: &str| lines.contains(&format!("/{folder}/"));
    folders.next().is_none_or(is_listed)
        || folders.any(|above| is_listed(above) && !lines.contains(&format!("!/{above}/*/")))
}

#[cfg(test)]
mod tests {
    use super::Sparse;

    #[test]
    fn a_cone_holds_its_folders_and_the_files_on_the_way_to_them() {
        let cone = Sparse::cone("/*\n!/*/\n/wiki/\n!/wiki/*/\n/wiki/notes/\n");
        for path in ["README.md", "wiki/entries.toml", "wiki/notes/a.md", "wiki/notes/old/a.md"] {
            assert!(!cone.leaves_out(path), "{path}");
        }
        for path in ["ledger/s.jsonl", "wiki/ledger/s.jsonl", "wiki/ledger/vendor/manifest.json"] {
            assert!(cone.leaves_out(path), "{path}");
        }
    }
}
