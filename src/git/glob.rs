//! The paths that a citation stands for.

use globset::{GlobBuilder, GlobMatcher};

use super::Citation;
use crate::finding::{Code, Fault};

/// One path, or a glob in which `*` stays inside a folder and `**` crosses folders.
pub struct Pattern {
    /// Every match starts with this.
    prefix: String,
    glob: Option<GlobMatcher>,
    /// How many segments a match has, if that is fixed.
    depth: Option<usize>,
}

impl Pattern {
    pub fn exact(path: &str) -> Self {
        Self { prefix: path.to_owned(), glob: None, depth: Some(path.split('/').count()) }
    }

    /// Everything below a folder, whose path is empty or ends with a slash.
    pub fn below(folder: &str) -> Self {
        let anything = globset::Glob::new("**").ok().map(|glob| glob.compile_matcher());
        Self { prefix: folder.to_owned(), glob: anything, depth: None }
    }

    pub fn of(citation: &Citation) -> Result<Self, Fault> {
        let path = &citation.path;
        if !citation.is_glob() {
            return Ok(Self::exact(path));
        }
        let built = GlobBuilder::new(path).literal_separator(true).backslash_escape(false).build();
        let invalid = |error: globset::Error| {
            let message = format!("`{citation}` is not a valid glob: {}", error.kind());
            Fault::new(Code::Config, message, "use `*`, `**`, `?` and `[a-z]`; write `[[]` for a bracket")
        };
        let glob = built.map_err(invalid)?;
        // Unlike a single matcher, a set reports a pattern that is too large instead of panicking.
        globset::GlobSet::new([&glob]).map_err(invalid)?;
        Ok(Self {
            prefix: path[..path.find(['*', '?', '[', '{']).unwrap_or(path.len())].to_owned(),
            glob: Some(glob.compile_matcher()),
            depth: (!path.contains("**") && !path.contains('{')).then(|| path.split('/').count()),
        })
    }

    pub fn is_glob(&self) -> bool {
        self.glob.is_some()
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    pub fn matches(&self, path: &str) -> bool {
        self.glob.as_ref().map_or(path == self.prefix, |glob| path.starts_with(&self.prefix) && glob.is_match(path))
    }

    /// Whether a match can lie inside this folder, whose path ends with a slash.
    pub fn may_enter(&self, folder: &str) -> bool {
        let deep_enough = self.depth.is_none_or(|depth| folder.matches('/').count() < depth);
        deep_enough && (self.prefix.starts_with(folder) || self.glob.is_some() && folder.starts_with(&self.prefix))
    }
}
