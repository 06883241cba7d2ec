//! New rows: what goes into each, and when one is refused. Nothing here writes.

mod correction;
mod documents;
mod result;
mod rule;
mod stages;

pub use correction::{Restored, lost_rows};
pub use result::{Evidence, Request};
pub use rule::{amendment, seal};
pub use stages::StageOrder;

use chrono::{SecondsFormat, Utc};

use crate::finding::{Code, Finding, Span};
use crate::git::Digest;
use crate::ledger::{self, Body, Chain, Row};
use crate::workspace::Workspace;

/// Why a row cannot be written.
#[derive(Debug)]
pub enum Refusal {
    /// Something is wrong in the project.
    Findings(Vec<Finding>),
    /// The project is sound, and the request does not fit it.
    Unfit { message: String, hint: String },
}

impl Refusal {
    pub fn unfit(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Unfit { message: message.into(), hint: hint.into() }
    }

    /// Refuses if any of the findings is an error.
    fn on_errors(findings: impl IntoIterator<Item = Finding>) -> Result<(), Self> {
        let errors: Vec<Finding> = findings.into_iter().filter(Finding::is_error).collect();
        if errors.is_empty() { Ok(()) } else { Err(Self::Findings(errors)) }
    }
}

/// A study's rows, if there are any and more can follow them.
pub fn sealed_chain(workspace: &Workspace, study: usize) -> Result<&Chain, Refusal> {
    let (id, chain) = (&workspace.ledger.ids[study], &workspace.ledger.chains[study]);
    Refusal::on_errors(chain.findings.iter().cloned())?;
    if chain.is_draft() {
        return Err(Refusal::unfit(format!("`{id}` is a draft"), format!("seal it first: `encyclo seal {id}`")));
    }
    Ok(chain)
}

/// The name that git would give the author of a commit in the project's repository.
pub fn author(workspace: &Workspace) -> String {
    let name = workspace.repos.own().ok().and_then(|repo| repo.checkout.as_ref()?.author());
    name.or_else(|| std::env::var("GIT_AUTHOR_NAME").ok()).unwrap_or_else(|| "unknown".into())
}

/// The line of a row that is written now.
pub fn line(by: &str, id: &str, prev: Option<Digest>, body: Body) -> String {
    let at = Utc::now().to_rfc3339_opts(SecondsFormat::Secs, true);
    let row = Row { format: body.format_to_write(), body, study: id.to_owned(), at, by: by.to_owned(), prev };
    serde_json::to_string(&row).expect("a row has only strings as keys")
}

fn no_plan(id: &str) -> Finding {
    let path = ledger::plan_path(id);
    Finding::new(Code::Config, &Span::of_name(&path), format!("`{path}` is missing"), "restore it from git")
}
