//! `encyclo diff`.

mod literal;
mod markdown;
mod range;
mod text;

use serde::Serialize;

use super::checks::Checks;
use super::{Context, Failure, Outcome, Status};
use crate::audit::Audited;
use crate::compare::audits::Changes;
use crate::finding::{Code, Finding};
use crate::git::ObjectId;
use range::Range;

/// Show what changed in verdicts, rules, findings, evidence and entries
#[derive(clap::Args)]
#[command(after_help = "Examples:
  encyclo diff v1.0                      from a tag to the working tree
  encyclo diff main feature --json       from one commit to another
  encyclo diff main...HEAD --markdown    what a branch changes, for its pull request")]
pub struct Args {
    /// The earlier commit; or A...B, for what B changed since it forked from A
    #[arg(value_name = "REV")]
    from: String,
    /// The later commit [default: the working tree]
    #[arg(value_name = "REV")]
    to: Option<String>,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
    /// Print the changes as Markdown, for a comment or a job summary
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    changes: &'a Changes,
    merge_base: Option<ObjectId>,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let range = Range::new(context, args.from, args.to)?;
    let earlier = range.starts_with_project.then(|| audit(context, Some(&range.from))).transpose()?;
    let later = audit(context, range.to.as_deref())?;
    let changes = Changes::between(earlier.as_ref(), &later);
    range.remarks().for_each(|remark| context.note(remark));
    if args.json {
        let answer = Answer { changes: &changes, merge_base: range.merge_bases.first().copied() };
        context.print(serde_json::to_string_pretty(&answer).expect("changes have only strings as keys"))?;
    } else if args.markdown {
        context.print(markdown::summary(&changes, &range, &later.audit))?;
    } else {
        match &text::describe(&changes)[..] {
            [] => context.note("Nothing changed."),
            lines => context.print(lines.join("\n"))?,
        }
    }
    Ok(Status::Done)
}

fn audit(context: &Context, at: Option<&str>) -> Result<Audited, Failure> {
    let side = at.map_or("the working tree".into(), |rev| format!("`{rev}`"));
    let audited = Checks::at(at.map(str::to_owned)).audit(context, false)?;
    let audit = &audited.audit;
    let errors: Vec<Finding> = audit.findings.iter().filter(|finding| finding.is_error()).cloned().collect();
    // What could not be read would look as if it had been removed.
    if errors.iter().any(|error| error.code == Code::Config) && audit.entries.is_empty() && audit.studies.is_empty() {
        context.note(format!("The project cannot be read in {side}, so nothing is compared."));
        return Err(Failure::from(errors));
    }
    if !errors.is_empty() {
        context.note(format!("The project has errors in {side}, which `encyclo audit` lists."));
    }
    Ok(audited)
}
