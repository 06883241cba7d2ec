//! `encyclo decide`.

use super::{LockedProject, words};
use crate::cli::{Context, Outcome, Status, one_of};
use crate::ledger::{Body, Decided, Decision};

/// Put on record whether the work goes on after a gate
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    encyclo decide transfer no-go --reason \"Below both nulls.\" --then \"Drop the encoder from the panel.\"")]
pub struct Args {
    /// The study that was decided on
    id: String,
    #[arg(value_parser = one_of(Decision::ALL, Decision::word))]
    decision: Decision,
    /// Why
    #[arg(long, value_name = "TEXT", value_parser = words)]
    reason: String,
    /// A consequence; repeat it for each
    #[arg(long, value_name = "TEXT", value_parser = words)]
    then: Vec<String>,
}

pub fn run(context: &Context, Args { id, decision, reason, then }: Args) -> Outcome {
    let project = LockedProject::open(context)?;
    let (study, chain) = project.sealed(&id)?;
    let results = chain.results().map(|(link, _)| link.hash).filter(|hash| !chain.is_retracted(*hash)).collect();
    project.append(vec![(study, Body::Decision(Decided { decision, reason, then, results }))])?;
    context.note(format!("Decided {id}: {decision}."));
    project.next(&format!("Decide {id}"), "");
    Ok(Status::Done)
}
