//! `encyclo record`.

use rayon::prelude::*;

use super::{LockedProject, all_or_none, named};
use crate::cli::{Context, Failure, Outcome, Status, terminal};
use crate::compose::{Evidence, Request};
use crate::finding::Code;
use crate::gate::Verdict;
use crate::judge::Judge;
use crate::judge::model::{Study, Timing};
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

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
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
    let judge = Judge::new(workspace);
    let record = |study: &usize| {
        let evidence = Evidence::gather(workspace, *study, &request)?;
        // `--all` never turns a pilot that is on record as exploratory into the study's verdict.
        let is_idle = args.all && (evidence.has_no_file_yet || evidence.earlier().next().is_some());
        (!is_idle).then(|| evidence.record(&judge).map(|recorded| (*study, Body::Result(recorded)))).transpose()
    };
    let results: Vec<_> = studies.par_iter().map(record).collect();
    drop(progress);
    let rows: Vec<(usize, Body)> = all_or_none(results)?.into_iter().flatten().collect();
    if rows.is_empty() {
        context.note("No sealed study has new evidence in a commit.");
        return Ok(Status::Done);
    }
    let recorded: Vec<usize> = rows.iter().map(|(study, _)| *study).collect();
    project.append(rows)?;
    context.note(outcomes(&project, &recorded)?.join("\n"));
    let ids: Vec<&String> = recorded.iter().map(|study| &ledger.ids[*study]).collect();
    project.next(&format!("Record {}", named(&ids)), "\nThen `encyclo build`.");
    Ok(Status::Done)
}

/// What an audit makes of each study's new row.
fn outcomes(project: &LockedProject, studies: &[usize]) -> Result<Vec<String>, Failure> {
    let workspace = project.read_again()?;
    let judge = Judge::new(&workspace).before_commit();
    Ok(studies.par_iter().filter_map(|study| outcome(&judge.study(*study))).collect())
}

fn outcome(study: &Study) -> Option<String> {
    let (id, result) = (&study.id, study.results.last()?);
    let mut words = vec![result.judgement.verdict.word()];
    words.extend(result.timing.map(Timing::word));
    words.extend(result.exploratory.then_some("exploratory"));
    let mut asides = Vec::from_iter((study.attempts > 1).then(|| format!("attempt {}", result.attempt)));
    let codes: Vec<&str> = study.disclosures().into_iter().map(Code::word).collect();
    asides.extend((!codes.is_empty()).then(|| format!("disclosed: {}", codes.join(", "))));
    let more = match () {
        () if study.attempts > 1 => format!(" ({}; `encyclo gate {id}` shows which one counts)", asides.join("; ")),
        () if !asides.is_empty() => format!(" ({}; `encyclo gate {id}` says more)", asides.join("; ")),
        () if result.judgement.verdict == Verdict::Undecidable => format!(" (`encyclo gate {id}` says why)"),
        () => String::new(),
    };
    Some(format!("Recorded {id}: {}{more}.", words.join(", ")))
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
