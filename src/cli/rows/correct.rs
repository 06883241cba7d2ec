//! `encyclo correct`.

use super::{LockedProject, words};
use crate::cli::{Context, Failure, Outcome, Status};
use crate::compose::{self, Restored};
use crate::git::Digest;
use crate::ledger::{self, Body, Chain, Corrected};
use crate::text::counted;

/// Add a correction: a note, a retracted result, or rows that the ledger lost
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    encyclo correct transfer --retract 2 --reason \"The run loaded the wrong checkpoint.\"\n  \
    encyclo correct transfer --lost-rows --reason \"A merge dropped a result.\"")]
pub struct Args {
    /// The study to correct
    id: String,
    /// What was wrong
    #[arg(long, value_name = "TEXT", value_parser = words)]
    reason: String,
    /// Set aside the result on this line of the study's rows
    #[arg(long, value_name = "ROW")]
    retract: Option<usize>,
    /// Own up to the rows that history holds and the ledger has lost
    #[arg(long)]
    lost_rows: bool,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let (project, id) = (LockedProject::open(context)?, &args.id);
    let (lost_rows, restored) =
        if args.lost_rows { compose::lost_rows(&project.workspace, id)? } else { Default::default() };
    let lost = lost_rows.len();
    let mut corrected = Corrected { reason: args.reason, retract: None, lost_rows };
    if restored.rows.is_empty() || args.retract.is_some() {
        let (study, chain) = project.sealed(id)?;
        corrected.retract = args.retract.map(|line| result_on(chain, line, id)).transpose()?;
        project.append(vec![(study, Body::Correction(corrected))])?;
    } else {
        restore_deleted_study(&project, id, restored, corrected)?;
    }
    context.note(format!("Corrected {id}."));
    if let Some(line) = args.retract {
        context.note(format!("The result in row {line} is set aside, and stays on the study's page."));
    }
    if lost > 0 {
        context.note(format!("The correction holds {}.", counted(lost, "lost row", "lost rows")));
    }
    project.next(&format!("Correct {id}"), "");
    Ok(Status::Done)
}

fn result_on(chain: &Chain, line: usize, id: &str) -> Result<Digest, Failure> {
    let standing = || chain.results().map(|(link, _)| link).filter(|link| !chain.is_retracted(link.hash));
    standing().find(|link| link.line == line).map(|link| link.hash).ok_or_else(|| {
        let lines: Vec<String> = standing().map(|link| link.line.to_string()).collect();
        let hint = match lines.len() {
            0 => "it has no result that could be retracted".to_owned(),
            _ => format!("the rows that can be retracted are: {}", lines.join(", ")),
        };
        Failure::refused(format!("row {line} of `{id}` is no result, or is retracted already"), hint)
    })
}

/// A study that was deleted has no row for a correction to follow, so it gets its rows back.
fn restore_deleted_study(
    project: &LockedProject,
    id: &str,
    Restored { mut rows, plan }: Restored,
    corrected: Corrected,
) -> Result<(), Failure> {
    crate::project::check_id(id)?;
    let prev = rows.last().map(|line| Digest::of(line.as_bytes()));
    rows.push(compose::line(&project.author(), id, prev, Body::Correction(corrected)));
    project.write(&[(id.to_owned(), rows.join("\n"))])?;
    if let Some(plan) = plan {
        let path = project.place.dir.join(ledger::plan_path(id));
        ledger::replace_file(&path, &plan).map_err(Failure::io("write", &path))?;
    }
    project.context.note(format!("Brought {id} back from the history; `encyclo withdraw` ends it in the open."));
    Ok(())
}
