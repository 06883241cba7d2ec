//! A project's repositories, by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Citation, Excerpt, OWN, ObjectId, Pattern, PinnedFile, Repo};
use crate::finding::{Code, Fault};

/// Each repository, or why it cannot be read.
#[derive(Default)]
pub struct Repos(pub BTreeMap<String, Result<Repo, Fault>>);

impl Repos {
    pub fn get(&self, name: &str) -> Result<&Repo, Fault> {
        match self.0.get(name) {
            Some(found) => found.as_ref().map_err(Fault::clone),
            None => {
                let message = format!("there is no repository `{name}` in [repos]");
                Err(Fault::new(Code::RepoMissing, message, "add it to [repos] in entries.toml, under that name"))
            }
        }
    }

    pub fn own(&self) -> Result<&Repo, Fault> {
        self.get(OWN)
    }

    /// Those that can be read.
    pub fn present(&self) -> impl Iterator<Item = &Repo> {
        self.0.values().flatten()
    }

    pub fn parse(&self, citation: &str) -> Result<Citation, Fault> {
        Citation::parse(citation, |name| name != OWN && self.0.contains_key(name))
    }

    /// A citation's repository, and its `@REV` or else the pinned commit.
    pub fn locate(&self, citation: &Citation) -> Result<(&Repo, ObjectId), Fault> {
        let repo = self.get(&citation.repo)?;
        Ok((repo, citation.rev.as_ref().map_or_else(|| repo.pinned(), |rev| repo.resolve(rev))?))
    }

    /// The one file that a citation names, checked to have the cited lines.
    pub fn excerpt(&self, citation: &Citation) -> Result<Excerpt, Fault> {
        let (repo, commit) = self.locate(citation)?;
        let file = repo.file(commit, &citation.path)?;
        if !citation.lines.is_whole() {
            file.passages(&citation.lines)?;
        }
        Ok(Excerpt { file, lines: citation.lines.clone() })
    }

    /// The files that a citation names: one for a path, and one or more for a glob.
    pub fn files(&self, citation: &Citation) -> Result<Vec<Arc<PinnedFile>>, Fault> {
        let (repo, commit) = self.locate(citation)?;
        repo.files(commit, citation)
    }
}

impl Repo {
    /// As [`Repos::files`], at a given commit.
    pub fn files(&self, commit: ObjectId, citation: &Citation) -> Result<Vec<Arc<PinnedFile>>, Fault> {
        if !citation.is_glob() || self.find(commit, &citation.path).is_some() {
            return Ok(vec![self.file(commit, &citation.path)?]);
        }
        let paths = self.matches(commit, &Pattern::of(citation)?)?;
        if paths.is_empty() {
            let message = format!("no file matches `{citation}` at {}", commit.short());
            return Err(Fault::new(
                Code::EvidenceMissing,
                message,
                "files are read from commits, so commit them first",
            ));
        }
        paths.iter().map(|path| self.file(commit, path)).collect()
    }
}
