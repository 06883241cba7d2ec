//! Freezing a plan's documents: single files, lines of them, folders and globs.

use crate::finding::{Code, Fault};
use crate::git::{Citation, Excerpt, Lines, ObjectId, Repo, cited_path};
use crate::judge::holds;
use crate::ledger::{DocumentSet, Pin};
use crate::workspace::Workspace;

/// The most files in one folder or glob. Each has a pin in the row and a page in the site.
const SET_LIMIT: usize = 2000;

/// The pins of one item of `documents`, and its set if it stands for several files.
pub fn freeze(workspace: &Workspace, citation: &Citation) -> Result<(Vec<Pin>, Option<DocumentSet>), Fault> {
    let (repo, commit) = workspace.locate_now(citation)?;
    let is_folder = repo.has_folder(commit, &citation.path);
    if !is_folder && (!citation.is_glob() || repo.find(commit, &citation.path).is_some()) {
        return Ok((vec![pin(repo, commit, citation, &citation.path, &citation.lines)?], None));
    }
    if !citation.lines.is_whole() {
        return Err(Fault::new(
            Code::Config,
            format!("`{citation}` names lines of several files"),
            "name one file, or no lines",
        ));
    }
    let set = DocumentSet { cited: citation.clone(), is_folder };
    let pattern = set.pattern()?;
    if !is_folder {
        repo.check_reach_of(commit, citation, &pattern)?;
    }
    let paths = repo.matches(commit, &pattern)?;
    if paths.is_empty() {
        let message = format!("no file matches `{citation}` at {}", commit.short());
        return Err(Fault::new(
            Code::EvidenceMissing,
            message,
            "files are frozen as a commit holds them, so commit them first",
        ));
    }
    if paths.len() > SET_LIMIT {
        let message =
            format!("`{citation}` has {} files, past the limit of {SET_LIMIT} that can be frozen", paths.len());
        return Err(Fault::new(
            Code::Config,
            message,
            "name the folders that hold the code, or a glob such as `src/**/*.py`",
        ));
    }
    if let Some(link) = paths.iter().find(|path| repo.link(commit, path).is_some()) {
        let link = cited_path(&citation.repo, link);
        return Err(Fault::new(
            Code::EvidenceMissing,
            format!("`{citation}` holds the symbolic link `{link}` at {}, which cannot be frozen", commit.short()),
            "name a glob that leaves the link out, such as `src/**/*.py`, or single files",
        ));
    }
    let pins = paths.iter().map(|path| pin(repo, commit, citation, path, &Lines::default()));
    Ok((pins.collect::<Result<_, _>>()?, Some(set)))
}

fn pin(repo: &Repo, commit: ObjectId, citation: &Citation, path: &str, lines: &Lines) -> Result<Pin, Fault> {
    let frozen = Excerpt { file: repo.file(commit, path)?, lines: lines.clone() };
    if !frozen.lines.is_whole() {
        frozen.file.passages(&frozen.lines)?;
    }
    let on_disk = repo.working_copy(commit).filter(|_| citation.rev.is_none());
    if let Some(bytes) = on_disk.and_then(|checkout| checkout.edited(&frozen.file))
        && !holds(&frozen.file.with_content(bytes), &frozen)
    {
        let message = format!("`{}` has changes that are not committed", frozen.file.name());
        return Err(Fault::new(
            Code::EvidenceMismatch,
            message,
            "commit them: the text is frozen as a commit holds it",
        ));
    }
    Ok(Pin::of(&frozen.file, frozen.lines))
}
