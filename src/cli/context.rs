//! Where a command was started, and how it speaks.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Failure, terminal};
use crate::audit::{Options, Place, Source};
use crate::finding::Finding;
use crate::project::read_settings;
use crate::project::settings::Settings;

#[derive(Clone)]
pub struct Context {
    /// The current folder, after `-C`. Absolute.
    pub dir: PathBuf,
    /// `--root`. Absolute.
    pub root: Option<PathBuf>,
    /// For a command that another one runs: it prints nothing.
    pub quiet: bool,
}

impl Context {
    pub fn new(directory: Option<PathBuf>, root: Option<PathBuf>) -> Result<Self, Failure> {
        let asked = directory.unwrap_or_else(|| ".".into());
        let dir = asked.canonicalize().map_err(Failure::io("enter", &asked))?;
        Ok(Self { root: root.map(|root| dir.join(root)), dir, quiet: false })
    }

    /// A path from the command line.
    pub fn path(&self, typed: &Path) -> PathBuf {
        self.dir.join(typed)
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
        match writeln!(out, "{}", terminal::inert(data.as_ref())).and_then(|()| out.flush()) {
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
