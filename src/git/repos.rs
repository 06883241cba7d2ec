//! A project's repositories, by name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Change, Citation, Excerpt, OWN, ObjectId, Pattern, PinnedFile, Repo};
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

    /// The repositories that can be read.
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
    /// The paths that a citation stands for and that ever held a file.
    pub fn paths_ever(&self, citation: &Citation) -> BTreeSet<&str> {
        let history = self.history();
        let literal = history.changes(&citation.path).next().map(|change| change.path);
        Pattern::of(citation).iter().flat_map(|pattern| history.paths_matching(pattern)).chain(literal).collect()
    }

    /// The paths that ever held a file, and that a glob leaves out only because they are hidden.
    pub fn hidden_paths_ever(&self, citation: &Citation) -> Vec<&str> {
        let pattern = || Pattern::of(citation).ok().filter(Pattern::is_glob);
        let Some((strict, loose)) = pattern().zip(pattern()) else { return Vec::new() };
        let mut paths = self.history().paths_matching(&loose.with_hidden_and_without_dvc());
        paths.retain(|path| !strict.matches(path));
        paths
    }

    /// Every version that a citation's paths have had, ancestors first.
    pub fn versions(&self, citation: &Citation) -> Vec<Change<'_>> {
        let changes = self.paths_ever(citation).into_iter().flat_map(|path| self.history().changes(path));
        let mut versions: Vec<Change> = changes.filter(|change| change.blob.is_some()).collect();
        versions.sort_by_cached_key(|change| self.history().position(change.commit));
        versions
    }

    /// As [`Repos::files`], at a given commit.
    pub fn files(&self, commit: ObjectId, citation: &Citation) -> Result<Vec<Arc<PinnedFile>>, Fault> {
        if !citation.is_glob() || self.find(commit, &citation.path).is_some() {
            return Ok(vec![self.file(commit, &citation.path)?]);
        }
        self.check_reach(commit, citation)?;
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
