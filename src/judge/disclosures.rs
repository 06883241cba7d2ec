//! What a study's rows disclose about themselves: late rules, other inputs than were planned, and corrections.

use super::case::Case;
use super::model::Timing;
use super::results::JudgedResult;
use crate::finding::{Code, Fault, Finding};
use crate::git::{Citation, Pattern, cited_path};
use crate::ledger::Pin;
use crate::text::counted;

pub fn of_result(case: &Case, result: &JudgedResult) -> Vec<Finding> {
    let at = case.chain.span(result.link.line);
    let checks =
        [not_prospective, rule_differs, super::row_order::disclosure, input_changed, super::readings::disclosure];
    checks.iter().filter_map(|check| check(case, result)).map(|fault| fault.at(&at)).collect()
}

fn not_prospective(case: &Case, result: &JudgedResult) -> Option<Fault> {
    let (timing, rule) = (result.shown.timing.filter(|_| !result.shown.exploratory)?, &case.rules[result.rule]);
    let why = match timing {
        Timing::Prospective => return None,
        Timing::Retrospective if rule.has_stale_claim => "one of its claims reads only what was known beforehand",
        Timing::Retrospective if result.shown.document_timing == Some(Timing::Prospective) => {
            "document prospective, rule transcribed later"
        }
        Timing::Retrospective => "the evidence existed before the rule",
        Timing::SameCommit => "the rule and the evidence first appear in one commit",
        Timing::Unknown => "this history is too incomplete to show whether the rule came first",
        Timing::Unordered if rule.first_commits.commits.is_empty() => "the rule is not committed yet",
        Timing::Unordered => "history does not put the rule and the evidence in any order",
    };
    let message = format!("the timing of row {} of `{}` is {timing}: {why}", result.link.line, case.id);
    let hint = "commit a seal before the run, and have the run write the seal's hash into its results";
    Some(Fault::new(Code::NotProspective, message, hint))
}

/// Whether an amendment that a result's row passes over came in time for it all the same.
fn came_in_time(case: &Case, amendment: usize, result: &JudgedResult) -> bool {
    let has_its_inputs =
        case.rules[amendment].sealed.plan.fresh_inputs().any(|(name, _)| result.inputs.contains_key(name));
    result.is_readable()
        && has_its_inputs
        && match case.timing(amendment, &result.inputs).0 {
            Timing::Prospective => true,
            Timing::Unordered => case.writer_had_row(result.link, case.rules[amendment].link),
            Timing::Retrospective | Timing::SameCommit | Timing::Unknown => false,
        }
}

/// The row names its governing rule, and that choice stands. Where history gives another, both verdicts are told.
fn rule_differs(case: &Case, result: &JudgedResult) -> Option<Fault> {
    let verdict_under = |rule: usize| result.shown.under[rule].1;
    let later = (result.governing + 1..case.rules.len()).rfind(|rule| came_in_time(case, *rule, result));
    let earlier = || {
        let is_late = result.rule == result.governing && result.shown.timing == Some(Timing::Retrospective);
        let by_history = is_late.then(|| case.governing(&result.inputs))?;
        (by_history < result.governing && verdict_under(by_history) != result.verdict()).then_some(by_history)
    };
    let by_history = later.or_else(earlier)?;
    let message = format!(
        "row {} of `{}` names the rule in row {}; by history the rule in row {} governs it, and gives {}",
        result.link.line,
        case.id,
        result.shown.governing,
        case.rules[by_history].link.line,
        verdict_under(by_history)
    );
    Some(Fault::new(Code::RuleDiffers, message, "the verdict is shown under every rule"))
}

/// A file that a result takes for an input, and that the plan does not name there.
fn stray<'r>(planned: &Citation, pins: &'r [Pin], is_format_1: bool) -> Option<&'r Pin> {
    let pattern = Pattern::of(planned).ok()?;
    let pattern = if is_format_1 { pattern.with_hidden_and_without_dvc() } else { pattern };
    pins.iter().find(|pin| pin.repo != planned.repo || !pattern.matches(&pin.path))
}

/// Whether a result may have been recorded when globs took hidden files, and none that DVC tracks.
fn is_format_1(case: &Case, result: &JudgedResult) -> bool {
    case.rules[result.governing].link.row.format == 1
}

/// Whether a result reads any file from another place than its rule planned.
pub fn is_off_plan(case: &Case, result: &JudgedResult) -> bool {
    case.rules[result.governing].sealed.plan.fresh_inputs().any(|(name, planned)| {
        result
            .recorded
            .inputs
            .get(name)
            .is_some_and(|pins| stray(planned, pins.as_slice(), is_format_1(case, result)).is_some())
    })
}

/// "2 of 3 matching files", if a result leaves out some that its glob matches at its commit.
fn part_of_glob(case: &Case, planned: &Citation, pins: &[Pin], is_format_1: bool) -> Option<String> {
    let repo = case.workspace.repos.get(&planned.repo).ok().filter(|_| planned.is_glob())?;
    let commit = Some(pins.first()?.commit).filter(|commit| super::pins::is_reachable(repo, *commit))?;
    let is_whole = |all: &Vec<String>| all.iter().eq(pins.iter().map(|pin| &pin.path));
    let pattern = || Pattern::of(planned).ok();
    if is_format_1 && repo.matches(commit, &pattern()?.with_hidden_and_without_dvc()).is_ok_and(|all| is_whole(&all)) {
        return None;
    }
    if !is_format_1 && repo.check_reach(commit, planned).is_err() {
        return Some("the files outside a link or a submodule".into());
    }
    let all = repo.matches(commit, &pattern()?).ok()?;
    (!all.is_empty() && !is_whole(&all)).then(|| format!("{} of {} matching files", pins.len(), all.len()))
}

/// Each input that a result takes from another place than was planned: its name, the plan, and the place in words.
pub fn changed_inputs<'c>(
    case: &'c Case,
    result: &'c JudgedResult,
) -> impl Iterator<Item = (&'c String, &'c Citation, String)> {
    case.rules[result.governing].sealed.plan.fresh_inputs().filter_map(|(name, planned)| {
        let pins = result.recorded.inputs.get(name)?.as_slice();
        let elsewhere = stray(planned, pins, is_format_1(case, result))
            .map(|pin| format!("`{}`", cited_path(&pin.repo, &pin.path)));
        Some((name, planned, elsewhere.or_else(|| part_of_glob(case, planned, pins, is_format_1(case, result)))?))
    })
}

fn input_changed(case: &Case, result: &JudgedResult) -> Option<Fault> {
    let (name, planned, what) = changed_inputs(case, result).next()?;
    let message = format!(
        "row {} of `{}` takes `{name}` from {what}, where the rule planned `{planned}`",
        result.link.line, case.id
    );
    Some(Fault::new(Code::InputChanged, message, "amend the plan before the run if its output is to go elsewhere"))
}

pub fn of_amendments(case: &Case, results: &[JudgedResult]) -> Vec<Finding> {
    let disclose = |amendment: usize| {
        let is_missed = |result: &&JudgedResult| {
            !result.shown.exploratory && result.governing < amendment && !came_in_time(case, amendment, result)
        };
        let (rule, result) = (&case.rules[amendment], results.iter().find(is_missed)?);
        let row = result.link.line;
        let what = if rule.has_stale_claim {
            "has a claim that reads only what was known beforehand, so it does not"
        } else if case.timing(amendment, &result.inputs).0 == Timing::SameCommit {
            "first appears in one commit with the evidence, so it does not"
        } else {
            "came too late to"
        };
        let line = rule.link.line;
        let message = format!("the amendment in row {line} of `{}` {what} govern the result in row {row}", case.id);
        let hint = "the verdict is shown under every rule";
        Some(Finding::new(Code::AmendedAfterResult, &case.chain.span(line), message, hint))
    };
    (1..case.rules.len()).filter_map(disclose).collect()
}

pub fn of_corrections(case: &Case, results: &[JudgedResult]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (link, corrected) in case.chain.corrections() {
        let at = case.chain.span(link.line);
        let retracted = corrected.retract.and_then(|hash| case.chain.link(hash));
        let retracted =
            retracted.and_then(|row| results.binary_search_by_key(&row.line, |result| result.link.line).ok());
        if let Some(result) = retracted.map(|index| &results[index]) {
            let message =
                format!("the result in row {} of `{}` ({}) was retracted", result.link.line, case.id, result.verdict());
            findings.push(Finding::new(
                Code::ResultRetracted,
                &at,
                message,
                "it stays on the study's page, with the reason",
            ));
        }
        if !corrected.lost_rows.is_empty() {
            let rows = counted(corrected.lost_rows.len(), "committed row", "committed rows");
            let message = format!("the ledger once lost {rows}, whose text row {} of `{}` holds", link.line, case.id);
            findings.push(Finding::new(Code::RewriteDisclosed, &at, message, "the correction gives the reason"));
        }
    }
    findings
}
