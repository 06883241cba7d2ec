//! `encyclo record`.

use rayon::prelude::*;

use super::{LockedProject, all_or_none, named};
use crate::cli::{Context, Failure, Outcome, Status, terminal};
use crate::compose::{Evidence, Request};
use crate::judge::RowHistory;
use crate::ledger::Body;

/// Pin the committed results of a sealed study
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  encyclo record transfer\n  \
    encyclo record transfer --exploratory --input m=results/pilot.json")]
pub struct Args {
    /// The studies to record
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    ids: Vec<String>,
    /// Record every sealed study that has new evidence
    #[arg(long)]
    all: bool,
    /// Show the result, but never as the study's verdict
    #[arg(long)]
    exploratory: bool,
    /// Read an input from another file than the planned one, or from an earlier commit with @REV
    #[arg(long, value_name = "NAME=CITATION", value_parser = assignment, conflicts_with = "all")]
    input: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, citation) = text.split_once('=').ok_or("write NAME=CITATION, such as m=results/second.json")?;
    Ok((name.trim().to_owned(), citation.to_owned()))
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let project = LockedProject::open(context)?;
    let (workspace, ledger) = (&project.workspace, &project.workspace.ledger);
    let request = request(&project, &args)?;
    let is_open = |study: &usize| !ledger.chains[*study].is_draft() && !ledger.chains[*study].is_withdrawn();
    let studies =
        if args.all { (0..ledger.ids.len()).filter(is_open).collect() } else { project.studies(&args.ids)? };
    let progress = terminal::progress("Reading the evidence");
    let row_history = RowHistory::read(workspace);
    let record = |study: &usize| {
        let evidence = Evidence::gather(workspace, *study, &request)?;
        // `--all` never turns a pilot that is on record as exploratory into the study's verdict.
        let is_idle = args.all && (evidence.is_awaited || evidence.earlier().next().is_some());
        (!is_idle).then(|| evidence.record(&row_history).map(|result| (*study, result))).transpose()
    };
    let results: Vec<_> = studies.par_iter().map(record).collect();
    drop(progress);
    let (mut rows, mut ids, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (study, (recorded, verdict, timing)) in all_or_none(results)?.into_iter().flatten() {
        let (id, role) = (&ledger.ids[study], if args.exploratory { ", exploratory" } else { "" });
        let attempt = match ledger.chains[study].results().count() {
            0 => String::new(),
            earlier => format!(" (attempt {}; `encyclo gate {id}` shows which one counts)", earlier + 1),
        };
        notes.push(format!("Recorded {id}: {verdict}, {timing}{role}{attempt}."));
        rows.push((study, Body::Result(recorded)));
        ids.push(id);
    }
    if rows.is_empty() {
        context.note("No sealed study has new evidence in a commit.");
        return Ok(Status::Done);
    }
    project.append(rows)?;
    context.note(notes.join("\n"));
    project.next(&format!("Record {}", named(&ids)), "\nThen `encyclo build`.");
    Ok(Status::Done)
}

fn request(project: &LockedProject, args: &Args) -> Result<Request, Failure> {
    let mut request = Request { exploratory: args.exploratory, elsewhere: Default::default() };
    for (name, typed) in &args.input {
        let citation = project.workspace.repos.parse(typed)?;
        if !citation.lines.is_whole() {
            return Err(Failure::refused(format!("`{typed}` names lines"), "an input is a whole file"));
        }
        if request.elsewhere.insert(name.clone(), citation).is_some() {
            return Err(Failure::System(format!("`--input` names `{name}` twice")));
        }
    }
    Ok(request)
}
