//! How a command ends.

use std::io;
use std::path::Path;

use super::terminal;
use crate::compose::Refusal;
use crate::finding::{Fault, Finding};
use crate::git::PackError;
use crate::site::OutputError;

pub type Outcome = Result<Status, Failure>;

pub const OTHER_FOLDER: &str = "name an empty folder, or a new one, with `--out`";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Done = 0,
    /// An error in the project, or a refusal.
    Faulty = 1,
    /// Wrong usage, no project, or the system failed.
    Stopped = 2,
    /// A verdict other than `pass`, or an unknown value.
    Unpassed = 3,
}

/// Why a command could not do its job. Nothing has been printed about it yet.
#[derive(Debug)]
pub enum Failure {
    Refused {
        message: String,
        hint: String,
    },
    Findings(Vec<Finding>),
    /// One for each study that was refused.
    Several(Vec<Failure>),
    /// Wrong usage, no project, or the system failed.
    System(String),
}

impl Failure {
    pub fn refused(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Refused { message: message.into(), hint: hint.into() }
    }

    /// For `map_err`: "cannot `action` `path`", with the system's reason.
    pub fn io(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::System(format!("cannot {action} {}: {error}", path.display()))
    }

    /// For `map_err`: why the folder that `--out` names cannot take a site.
    pub fn output(folder: &Path) -> impl FnOnce(OutputError) -> Self {
        move |error| match error {
            OutputError::Refused(why) => Self::refused(why, OTHER_FOLDER),
            OutputError::Io(error) => Self::io("write in", folder)(error),
        }
    }

    /// Prints the failure and gives its status.
    pub fn report(self) -> Status {
        match self {
            Self::Refused { message, hint } => terminal::error(&message, &hint),
            Self::Findings(mut findings) => {
                crate::finding::sort(&mut findings);
                terminal::findings(&findings);
            }
            Self::Several(failures) => failures.into_iter().for_each(|failure| _ = failure.report()),
            Self::System(message) => {
                terminal::error(&message, "");
                return Status::Stopped;
            }
        }
        Status::Faulty
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::refused(fault.message, fault.hint)
    }
}

impl From<Finding> for Failure {
    fn from(finding: Finding) -> Self {
        Self::Findings(vec![finding])
    }
}

impl From<Vec<Finding>> for Failure {
    fn from(findings: Vec<Finding>) -> Self {
        Self::Findings(findings)
    }
}

impl From<PackError> for Failure {
    fn from(error: PackError) -> Self {
        match error {
            PackError::Refused(fault) => fault.into(),
            PackError::Failed(why) => Self::System(why),
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Findings(findings) => Self::Findings(findings),
            Refusal::Unfit { message, hint } => Self::Refused { message, hint },
        }
    }
}
