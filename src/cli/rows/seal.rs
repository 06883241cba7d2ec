//! `encyclo seal`.

use rayon::prelude::*;

use super::{LockedProject, all_or_none, cautions, named};
use crate::cli::{Context, Outcome, Status};
use crate::compose;
use crate::ledger::{Body, plan_path};
use crate::project::windows_note;

/// Seal a plan before its experiment, and print the row's hash
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  encyclo seal transfer\n  encyclo seal last-years-study --seen")]
pub struct Args {
    /// The studies to seal
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    ids: Vec<String>,
    /// Seal every draft
    #[arg(long)]
    all: bool,
    /// Seal although a fresh input exists already, and put that on record
    #[arg(long)]
    seen: bool,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let project = LockedProject::open(context)?;
    let (workspace, ledger) = (&project.workspace, &project.workspace.ledger);
    let drafts = || (0..ledger.ids.len()).filter(|study| ledger.chains[*study].is_draft()).collect();
    let studies: Vec<usize> = if args.all { drafts() } else { project.studies(&args.ids)? };
    if studies.is_empty() {
        context.note("There is no draft to seal.");
        return Ok(Status::Done);
    }
    let order = compose::StageOrder::default();
    let seals: Vec<_> = studies.par_iter().map(|study| compose::seal(workspace, *study, args.seen, &order)).collect();
    let seals = all_or_none(seals)?;
    let ids: Vec<&String> = studies.iter().map(|study| &ledger.ids[*study]).collect();
    let saw: Vec<bool> = seals.iter().map(|sealed| !sealed.seen.is_empty()).collect();
    let cautions: Vec<String> = ids.iter().zip(&seals).flat_map(|(id, sealed)| cautions::about(id, sealed)).collect();
    project
        .append(studies.iter().copied().zip(seals.into_iter().map(|sealed| Body::Seal(Box::new(sealed)))).collect())?;
    for (id, saw) in ids.iter().zip(&saw) {
        context.note(format!("Sealed {id}{}.", if *saw { ", noting the evidence that exists already" } else { "" }));
    }
    cautions.into_iter().for_each(|note| context.note(note));
    ids.iter().filter_map(|id| windows_note(&plan_path(id))).for_each(|note| context.note(note));
    let record = if let [id] = ids[..] { id.as_str() } else { "--all" };
    let run = if saw.contains(&false) { "push, run the experiment, commit its results, and " } else { "" };
    project.suggest_timestamp(&ids);
    project.next(&format!("Seal {}", named(&ids)), &format!("\nThen {run}`encyclo record {record}`."));
    Ok(Status::Done)
}
