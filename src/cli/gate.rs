//! `encyclo gate`.

use super::{Context, Outcome, Status, terminal};
use crate::audit;
use crate::audit::model::{State, Study, StudyResult};
use crate::finding::{self, Finding};
use crate::gate::{Clause, Subject, Verdict, Working};
use crate::git::cited_path;
use crate::project::plan::Role;
use crate::workspace::Workspace;

/// Show one study's verdict with its working. The status is 0 only for a pass
#[derive(clap::Args)]
#[command(after_help = "Example:\n  encyclo gate transfer && ./deploy\n\n\
    Exit status: 0 pass; 3 any other verdict, or a withdrawn study; 1 the study has errors.")]
pub struct Args {
    /// The study
    id: String,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let progress = terminal::progress("Judging");
    let (source, settings) = context.settings()?;
    let workspace = Workspace::new(source, settings);
    let index = workspace.ledger.index(&args.id).ok_or_else(|| workspace.ledger.unknown(&args.id))?;
    let study = audit::one_study(&workspace, index);
    drop(progress);
    let mut findings = study.findings.clone();
    findings.extend(workspace.history_findings());
    findings.extend(
        workspace.findings.iter().filter(|finding| finding.at.file.name == crate::project::Lock::FILE).cloned(),
    );
    finding::sort(&mut findings);
    context.print(describe(&study).join("\n"))?;
    terminal::findings(&findings);
    Ok(match study.verdict {
        _ if findings.iter().any(Finding::is_error) => Status::Faulty,
        Verdict::Pass if study.state != State::Withdrawn => Status::Done,
        _ => Status::Unpassed,
    })
}

/// A study's verdict, with all that must be said in the same breath.
pub fn verdict(study: &Study) -> String {
    let state = matches!(study.state, State::Draft | State::Withdrawn).then(|| study.state.to_string());
    let remarks: Vec<String> =
        study.headline.and_then(|result| study.attempt(result)).into_iter().chain(state).collect();
    if remarks.is_empty() { study.verdict.to_string() } else { format!("{} ({})", study.verdict, remarks.join(", ")) }
}

fn describe(study: &Study) -> Vec<String> {
    let timing = study.timing().map(|timing| format!(", {timing}")).unwrap_or_default();
    let mut lines = vec![format!("{}: {}{timing}", study.id, verdict(study)), study.plan.title.clone(), String::new()];
    match study.headline() {
        Some(result) => lines.extend(working(study, result)),
        None => lines.extend(study.plan.criteria.iter().map(|each| format!("{}: {}", each.id, each.test))),
    }
    if study.results.len() > 1 || study.rules.len() > 1 || study.headline.is_none() {
        lines.extend(study.results.first().map(|_| String::new()));
        lines.extend(study.results.iter().map(attempt));
    }
    lines
}

fn attempt(result: &StudyResult) -> String {
    let marks = [(result.exploratory, ", exploratory"), (result.retracted, ", retracted")];
    let marks: String = marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| *mark).collect();
    let others = result.under.iter().filter(|(rule, _)| *rule != result.rule);
    let others: String = others.map(|(rule, verdict)| format!("; {verdict} under the rule in row {rule}")).collect();
    format!("result in row {}: {}{marks}{others}", result.line, result.judgement.verdict)
}

fn working(study: &Study, result: &StudyResult) -> Vec<String> {
    let mut lines = Vec::new();
    for subject in &result.judgement.subjects {
        lines.extend(subject.label.as_ref().map(|label| format!("{label}: {}", subject.verdict)));
        let indent = if subject.label.is_some() { "  " } else { "" };
        lines.extend(criteria(subject).into_iter().map(|line| format!("{indent}{line}")));
    }
    lines.extend(result.judgement.note.clone());
    if let Some(plan) = study.rule(result.rule).map(|rule| &rule.plan) {
        lines.extend(plan.need.map(|need| format!("{need} of the {} claims must pass", plan.claim_count())));
        lines.extend(plan.lets.iter().map(|(name, text)| format!("where {name} = {text}")));
    }
    lines.extend([String::new(), format!("rule in row {}, result in row {}", result.rule, result.line)]);
    for (name, evidence) in &result.inputs {
        let pins = evidence.as_slice().iter().map(|evidence| &evidence.pin);
        lines.extend(pins.map(|pin| format!("{name} = {}@{}", cited_path(&pin.repo, &pin.path), pin.commit.short())));
    }
    lines
}

fn criteria(subject: &Subject) -> Vec<String> {
    let mut lines = Vec::new();
    for outcome in &subject.criteria {
        let role = if outcome.role == Role::Claim { String::new() } else { format!(" ({})", outcome.role) };
        lines.push(format!("{}{role}: {}", outcome.id, outcome.verdict));
        lines.extend(test("", &outcome.test));
        lines.extend(outcome.fails_if.iter().flat_map(|working| test("fails if ", working)));
    }
    lines
}

fn test(opening: &str, working: &Working) -> Vec<String> {
    let mut lines = Vec::new();
    for clause in &working.clauses {
        let opening = clause.joined_by.map_or(opening.to_owned(), |word| format!("{word} "));
        lines.push(format!("  {opening}{}", clause.source));
        lines.push(format!("    {}", value(clause)));
        for tally in &clause.tallies {
            lines.push(format!("    {}", tally.summary));
            lines.extend(tally.items.iter().map(|item| {
                format!(
                    "      {}: {}{}",
                    item.label,
                    item.shown,
                    item.truth.map(|truth| format!(" is {truth}")).unwrap_or_default()
                )
            }));
            lines.extend((tally.more > 0).then(|| format!("      and {} more", tally.more)));
        }
    }
    let is_said = |reason: &&String| working.clauses.iter().any(|clause| clause.reason.as_ref() == Some(*reason));
    lines
        .extend(working.reason.iter().filter(|reason| !is_said(reason)).map(|reason| format!("    unknown: {reason}")));
    lines
}

fn value(clause: &Clause) -> String {
    let truth = match (clause.truth, &clause.reason) {
        (Some(truth), _) => truth.to_string(),
        (None, Some(reason)) => format!("unknown: {reason}"),
        (None, None) => "unknown".into(),
    };
    let Some(sides) = &clause.comparison else { return truth };
    let distance = sides.distance.as_ref().map(|distance| format!(", {distance}")).unwrap_or_default();
    format!("{} {} {} is {truth}{distance}", sides.left, sides.operator, sides.right)
}
