//! Where a command was started, and how it speaks.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Failure, terminal};
use crate::finding::Finding;
use crate::paths::{canonical, real_path};
use crate::project::read_settings;
use crate::project::settings::Settings;
use crate::workspace::{Options, Place, Source};

#[derive(Clone)]
pub struct Context {
    /// The current folder, after `-C`. Absolute.
    pub dir: PathBuf,
    /// `--root`. Absolute.
    pub root: Option<PathBuf>,
    /// For a command that another one runs: it prints nothing.
    pub quiet: bool,
    /// Who writes rows, if not the user.
    pub author: Option<&'static str>,
}

impl Context {
    pub fn new(directory: Option<PathBuf>, root: Option<PathBuf>) -> Result<Self, Failure> {
        let asked = directory.unwrap_or_else(|| ".".into());
        let dir = canonical(&asked).map_err(Failure::io("enter", &asked))?;
        Ok(Self { root: root.map(|root| dir.join(root)), dir, quiet: false, author: None })
    }

    /// A path from the command line.
    pub fn path(&self, typed: &Path) -> PathBuf {
        self.dir.join(typed)
    }

    /// A path from the command line to write at. It may not lie in git's folder, or in one that the project is read from.
    pub fn destination(&self, typed: &Path) -> Result<PathBuf, Failure> {
        let (path, project) = (self.path(typed), self.project().ok());
        let real = real_path(&path);
        let inside = project.and_then(|project| real.strip_prefix(project.dir).ok());
        let top = inside.and_then(|inside| inside.iter().next());
        let is_read = |name: &&str| top.is_some_and(|top| top.eq_ignore_ascii_case(name));
        let in_git = inside.unwrap_or(&real).iter().any(|part| part.eq_ignore_ascii_case(".git"));
        match ["ledger", "templates", "figures"].into_iter().find(is_read).or(in_git.then_some(".git")) {
            Some(folder) => Err(Failure::refused(
                format!("`{}` would write into `{folder}/`, which is not for output", typed.display()),
                "name another place with `--out`",
            )),
            None => Ok(path),
        }
    }

    /// The nearest project at or above the current folder.
    pub fn project(&self) -> Result<Place, Failure> {
        match self.dir.ancestors().find(|dir| dir.join("entries.toml").exists()) {
            Some(dir) => Ok(Place { dir: dir.to_owned(), root: self.root.clone() }),
            None => Err(Failure::System(format!(
                "there is no entries.toml in {} or above it; `encyclo init` starts a project",
                self.dir.display()
            ))),
        }
    }

    /// The project's files and its settings, without its entries.
    pub fn settings(&self) -> Result<(Source, Settings), Failure> {
        let source = Source::open(&self.project()?, &Options::default())?;
        let (settings, mut findings) = read_settings(&*source.files);
        findings.retain(Finding::is_error);
        if findings.is_empty() { Ok((source, settings)) } else { Err(findings.into()) }
    }

    /// Writes a line of data to standard output. A reader that has gone away is no failure.
    pub fn print(&self, data: impl AsRef<str>) -> Result<(), Failure> {
        if self.quiet {
            return Ok(());
        }
        let mut out = io::stdout().lock();
        match writeln!(out, "{}", terminal::escape_controls(data.as_ref())).and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::System(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// Says what was done, or what to do next, on standard error.
    pub fn note(&self, message: impl AsRef<str>) {
        if !self.quiet {
            terminal::note(message.as_ref());
        }
    }
}
