//! `encyclo amend`.

use super::{LockedProject, cautions, words};
use crate::cli::{Context, Outcome, Status};
use crate::compose;
use crate::judge::plans;
use crate::ledger::Body;

/// Put an edit to a sealed plan on record, and print the row's hash
#[derive(clap::Args)]
#[command(after_help = "Example:\n  encyclo amend transfer --reason \"The harness calls the key auroc, not auc.\"")]
pub struct Args {
    /// The study whose plan was edited
    id: String,
    /// Why the rule changes
    #[arg(long, value_name = "TEXT", value_parser = words)]
    reason: String,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let project = LockedProject::open(context)?;
    let (study, chain) = project.sealed(&args.id)?;
    let sealed = compose::amendment(&project.workspace, study, &args.reason)?;
    let changes = chain.rules().next_back().map(|(_, last)| plans::changes(last, &sealed)).unwrap_or_default();
    let cautions = cautions::about(&args.id, &sealed);
    project.append(vec![(study, Body::Amend(Box::new(sealed)))])?;
    context.note(format!("Amended {}.", args.id));
    changes.iter().for_each(|change| context.note(format!("  {change}")));
    cautions.into_iter().for_each(|note| context.note(note));
    if chain.results().next().is_some() {
        context.note("Results already recorded keep their rule, unless it leaves them undecidable.");
    }
    project.suggest_timestamp(&[&args.id]);
    project.next(&format!("Amend {}", args.id), "");
    Ok(Status::Done)
}
