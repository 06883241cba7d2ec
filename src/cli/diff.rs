//! `encyclo diff`.

use super::checks::Checks;
use super::{Context, Failure, Outcome, Status};
use crate::audit::model::State;
use crate::compare::audits::{Changes, Moved, StudyStatus};
use crate::finding::{Code, Finding};

/// Show what changed in verdicts, rules, evidence and entries
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  encyclo diff v1.0\n  encyclo diff main feature --json")]
pub struct Args {
    /// The earlier commit
    #[arg(value_name = "REV")]
    from: String,
    /// The later commit [default: the working tree]
    #[arg(value_name = "REV")]
    to: Option<String>,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let audit = |at: Option<String>| {
        let side = at.as_ref().map_or("the working tree".into(), |rev| format!("`{rev}`"));
        let audit = Checks::at(at).audit(context, false)?.audit;
        let errors: Vec<Finding> = audit.findings.iter().filter(|finding| finding.is_error()).cloned().collect();
        // What could not be read would look as if it had been removed.
        if errors.iter().any(|error| error.code == Code::Config) && audit.entries.is_empty() && audit.studies.is_empty()
        {
            return Err(Failure::from(errors));
        }
        if !errors.is_empty() {
            context.note(format!("The project has errors in {side}, which `encyclo audit` lists."));
        }
        Ok(audit)
    };
    let changes = Changes::between(&audit(Some(args.from))?, &audit(args.to)?);
    let lines = describe(&changes);
    if args.json {
        context.print(serde_json::to_string_pretty(&changes).expect("changes have only strings as keys"))?;
    } else if lines.is_empty() {
        context.note("Nothing changed.");
    } else {
        context.print(lines.join("\n"))?;
    }
    Ok(Status::Done)
}

/// A line for one part of what moved; nothing if that part reads the same on both sides.
fn moved<T>(what: &str, moved: &Moved<T>, absent: &str, say: impl Fn(&T) -> String) -> Option<String> {
    let [from, to] = [&moved.from, &moved.to].map(|side| side.as_ref().map_or(absent.into(), &say));
    (from != to).then(|| format!("{what} {}: {from} -> {to}", moved.id))
}

fn listed(items: String) -> String {
    if items.is_empty() { items } else { format!(" ({items})") }
}

fn verdict(status: &StudyStatus) -> String {
    let withdrawn = (status.state == State::Withdrawn).then(|| status.state.word());
    let remarks: Vec<&str> = withdrawn.into_iter().chain(status.qualifiers.all()).collect();
    format!("{}{}", status.verdict, listed(remarks.join(", ")))
}

fn disclosures(status: &StudyStatus) -> String {
    let codes: Vec<&str> = status.disclosures.iter().map(|code| code.word()).collect();
    if codes.is_empty() { "none".into() } else { codes.join(", ") }
}

fn describe(changes: &Changes) -> Vec<String> {
    let mut lines = Vec::new();
    for study in &changes.statuses {
        lines.extend(moved("verdict of", study, "absent", verdict));
        lines.extend(moved("disclosures of", study, "none", disclosures));
    }
    lines.extend(changes.rules.iter().map(|rule| format!("rule of {}: {}", rule.study, rule.change)));
    lines.extend(changes.rows.iter().map(|row| {
        format!("row {} of {}: {} {}{}", row.row, row.study, row.r#type, row.change, listed(row.evidence.join(", ")))
    }));
    lines.extend(
        changes
            .entries
            .iter()
            .map(|each| format!("entry {}: {}{}", each.id, each.change, listed(each.parts.join(", ")))),
    );
    lines.extend(
        changes
            .repos
            .iter()
            .filter_map(|repo| moved("repository", repo, "absent", |commit| commit.short().to_string())),
    );
    lines
}
