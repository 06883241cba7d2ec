//! `encyclo gate`.

mod trial;
mod working;

use std::io::{self, IsTerminal};

use super::checks::Deny;
use super::{Context, Outcome, Status, terminal};
use crate::audit::model::{State, Study, StudyResult};
use crate::audit::{self, Qualifiers, report_of_study, wording_before_amendment};
use crate::finding::{self, Code, Finding, Severity};
use crate::gate::Verdict;
use crate::git::cited_path;
use crate::project::Lock;
use crate::workspace::Workspace;
use working::working;

/// Show one study's verdict with its working. The status is 0 only for a pass
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  encyclo gate transfer && ./deploy\n  \
    encyclo gate transfer --deny not-prospective,unrecorded-result\n  encyclo gate transfer --json\n  \
    encyclo gate transfer --try --input m=pilot/scores.json\n\n\
    Exit status: 0 pass; 3 any other verdict, or a withdrawn study; 1 the study has errors or a denied finding.")]
pub struct Args {
    /// The study
    id: String,
    /// Print the study's part of the report as JSON
    #[arg(long)]
    json: bool,
    /// Rehearse: judge the plan as it is typed, draft or sealed, on the files on disk, and write nothing
    #[arg(long = "try", conflicts_with_all = ["json", "deny"])]
    is_trial: bool,
    /// In a trial, read an input from other files, such as a pilot's
    #[arg(long, value_name = "NAME=CITATION", value_parser = super::rows::record::assignment, requires = "is_trial")]
    input: Vec<(String, String)>,
    #[command(flatten)]
    deny: Deny,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let progress = terminal::progress("Judging");
    let (source, settings) = context.settings()?;
    let workspace = Workspace::new(source, settings);
    let index = workspace.ledger.index(&args.id).ok_or_else(|| workspace.ledger.unknown(&args.id))?;
    if args.is_trial {
        drop(progress);
        return trial::run(context, &workspace, index, &args.input);
    }
    let study = audit::one_study(&workspace, index);
    drop(progress);
    let mut findings = study.findings.clone();
    findings.extend(workspace.history_findings());
    let is_about_pins = |finding: &&Finding| finding.at.file.name == Lock::FILE || finding.code == Code::PinBehind;
    findings.extend(workspace.findings.iter().filter(is_about_pins).cloned());
    finding::sort(&mut findings);
    let has_errors = findings.iter().any(Finding::is_error);
    context.print(if args.json { report_of_study(&study) } else { describe(&study, has_errors).join("\n") })?;
    // A person who reads both streams has just seen the disclosures.
    let are_disclosures_seen = !args.json && io::stdout().is_terminal();
    terminal::findings(findings.iter().filter(|finding| !(are_disclosures_seen && is_disclosure(finding))));
    if let Some(finding) = findings.first() {
        terminal::point_to_explain(finding.code);
    }
    if let Some(step) = next_step(&study).filter(|_| !args.json && !has_errors) {
        context.note(step);
    }
    let denied = args.deny.failed_by(&findings);
    if !denied.is_empty() {
        context.note(format!("That fails {}.", denied.join(" and ")));
    }
    Ok(match study.verdict {
        _ if has_errors || !denied.is_empty() => Status::Faulty,
        Verdict::Pass if study.state != State::Withdrawn => Status::Done,
        _ => Status::Unpassed,
    })
}

/// What a study still waits for. A rule that is committed late cannot be made prospective, so that comes first.
fn next_step(study: &Study) -> Option<String> {
    let id = &study.id;
    let is_committed = |line: usize| study.rows.iter().any(|row| row.line == line && !row.commits.is_empty());
    Some(match study.state {
        State::Draft => format!("Next: `encyclo seal {id}`. To rehearse the plan first, add `--try`."),
        State::Sealed if study.rules.last().is_some_and(|rule| !is_committed(rule.line)) => {
            "The rule is not committed. Commit the ledger before any result, or history cannot show that it came first."
                .into()
        }
        _ if study.rows.iter().any(|row| row.commits.is_empty()) => {
            "Some of its rows are not committed, so no reader sees them yet. Commit the ledger.".into()
        }
        State::Sealed if !study.unrecorded.is_empty() => {
            format!("Next: `encyclo record {id}`, once the run is complete.")
        }
        State::Sealed => format!("Next: commit the experiment's results, then `encyclo record {id}`."),
        _ => return None,
    })
}

fn is_disclosure(finding: &Finding) -> bool {
    finding.severity == Severity::Disclosure
}

/// A study's verdict, with all that must be said in the same breath.
pub fn verdict(study: &Study) -> String {
    let mut remarks = remarks(study);
    remarks.extend(Qualifiers::of_study(study).all().map(String::from));
    with_remarks(study.verdict, &remarks)
}

/// Which attempt the verdict comes from, and a state that a reader would not assume.
fn remarks(study: &Study) -> Vec<String> {
    let state = matches!(study.state, State::Draft | State::Withdrawn).then(|| study.state.to_string());
    study.headline.and_then(|result| study.attempt(result)).into_iter().chain(state).collect()
}

fn with_remarks(verdict: Verdict, remarks: &[String]) -> String {
    if remarks.is_empty() { verdict.to_string() } else { format!("{verdict} ({})", remarks.join(", ")) }
}

fn describe(study: &Study, has_errors: bool) -> Vec<String> {
    let mut lines = vec![first_line(study)];
    lines.extend(wording(study));
    lines.push(String::new());
    let disclosures = terminal::plain(study.findings.iter().filter(|finding| is_disclosure(finding)));
    if study.is_clean() && !has_errors {
        lines.push("A clean pass: prospective, with nothing to disclose.\n".into());
    } else if !disclosures.is_empty() {
        lines.push(format!("{}\n", disclosures.trim_end()));
    }
    match study.headline() {
        Some(result) => lines.extend(working_and_pins(study, result)),
        None => lines.extend(study.plan.criteria.iter().map(|each| format!("{}: {}", each.id, each.test))),
    }
    if study.results.len() > 1 || study.rules.len() > 1 || study.headline.is_none() {
        lines.extend(study.results.first().map(|_| String::new()));
        lines.extend(study.results.iter().map(attempt));
    }
    lines
}

/// Scripts read its first words, so qualifiers come after the timing.
fn first_line(study: &Study) -> String {
    let ending = study.timing().map(|timing| timing.word()).into_iter().chain(Qualifiers::of_study(study).others);
    let ending: String = ending.flat_map(|words| [", ", words]).collect();
    format!("{}: {}{ending}", study.id, with_remarks(study.verdict, &remarks(study)))
}

/// The title and claim of the rule that gave the verdict, then what amendments have made of them.
fn wording(study: &Study) -> Vec<String> {
    let earlier = study.headline().and_then(|result| wording_before_amendment(study, result));
    let (judged, now) = (earlier.unwrap_or(&study.plan), &study.plan);
    let mut lines = vec![judged.title.clone()];
    lines.extend(judged.claim.iter().map(|claim| format!("claim: {}", claim.trim())));
    let later = study.rules.last().filter(|last| study.headline().is_some_and(|result| result.rule != last.line));
    lines.extend(later.map(|last| format!("amended in row {}, which does not judge this result", last.line)));
    lines.extend((now.title != judged.title).then(|| format!("  amended title: {}", now.title)));
    let amended_claim = || format!("  amended claim: {}", now.claim.as_deref().map_or("none", str::trim));
    lines.extend((now.claim != judged.claim).then(amended_claim));
    lines
}

fn attempt(result: &StudyResult) -> String {
    let marks = [(result.exploratory, ", exploratory"), (result.retracted, ", retracted")];
    let marks: String = marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| *mark).collect();
    let others = result.under.iter().filter(|(rule, _)| *rule != result.rule);
    let others: String = others.map(|(rule, verdict)| format!("; {verdict} under the rule in row {rule}")).collect();
    format!("result in row {}: {}{marks}{others}", result.line, result.judgement.verdict)
}

fn working_and_pins(study: &Study, result: &StudyResult) -> Vec<String> {
    let mut lines = working(&result.judgement, study.rule(result.rule).map(|rule| &rule.plan));
    lines.extend([String::new(), format!("rule in row {}, result in row {}", result.rule, result.line)]);
    if result.rule != result.governing {
        lines.push(format!(
            "the rule in row {} governs it but cannot decide, so the later rule is used",
            result.governing
        ));
    }
    for (name, evidence) in &result.inputs {
        let pins = evidence.as_slice().iter().map(|evidence| &evidence.pin);
        lines.extend(pins.map(|pin| format!("{name} = {}@{}", cited_path(&pin.repo, &pin.path), pin.commit.short())));
    }
    lines
}
