//! `encyclo withdraw`.

use super::{LockedProject, words};
use crate::cli::{Context, Failure, Outcome, Status};
use crate::ledger::Body;

/// End a study. It stays on the site, with its results and the reason
#[derive(clap::Args)]
#[command(after_help = "Example:\n  encyclo withdraw transfer --reason \"The corpus lost its licence.\"")]
pub struct Args {
    /// The study to end
    id: String,
    /// Why
    #[arg(long, value_name = "TEXT", value_parser = words)]
    reason: String,
}

pub fn run(context: &Context, Args { id, reason }: Args) -> Outcome {
    let project = LockedProject::open(context)?;
    let (study, chain) = project.sealed(&id)?;
    if chain.is_withdrawn() {
        let hint = format!("to add to the reason, run `encyclo correct {id} --reason ...`");
        return Err(Failure::refused(format!("`{id}` is withdrawn already"), hint));
    }
    project.append(vec![(study, Body::Withdrawal { reason })])?;
    context.note(format!("Withdrew {id}."));
    project.next(&format!("Withdraw {id}"), "");
    Ok(Status::Done)
}
