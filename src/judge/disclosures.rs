//! What a study's rows disclose about themselves: late rules, earlier attempts, overrides and corrections.

use super::case::Case;
use super::model::Timing;
use super::results::{self, Scored, headline};
use crate::finding::{Code, Fault, Finding};
use crate::gate::Verdict;
use crate::git::{Pattern, cited_path};
use crate::ledger::{self, Body, Decision, OneOrList, Recorded};
use crate::text::counted;

pub fn of_result(case: &Case, result: &Scored) -> Vec<Finding> {
    let checks = [not_prospective, input_changed, out_of_turn];
    let at = case.chain.span(result.link.line);
    checks.iter().filter_map(|check| check(case, result)).map(|fault| fault.at(&at)).collect()
}

fn not_prospective(case: &Case, result: &Scored) -> Option<Fault> {
    let timing = result.shown.timing.filter(|_| !result.shown.exploratory)?;
    let why = match timing {
        Timing::Prospective => return None,
        Timing::Retrospective if case.has_stale_claim(result.rule) => {
            "one of its claims reads only what was known beforehand"
        }
        Timing::Retrospective if result.shown.document_timing == Some(Timing::Prospective) => {
            "document prospective, rule transcribed later"
        }
        Timing::Retrospective => "the evidence existed before the rule",
        Timing::SameCommit => "the rule and the evidence first appear in one commit",
        Timing::Unknown => "this history is too incomplete to show whether the rule came first",
        Timing::Unordered if case.rules[result.rule].first_commits.commits.is_empty() => {
            "the rule is not committed yet"
        }
        Timing::Unordered => "history does not put the rule and the evidence in any order",
    };
    let message = format!("the timing of row {} of `{}` is {timing}: {why}", result.link.line, case.id);
    let hint = "commit a seal before the run, and have the run write the seal's hash into its results";
    Some(Fault::new(Code::NotProspective, message, hint))
}

fn input_changed(case: &Case, result: &Scored) -> Option<Fault> {
    case.rules[result.governing].sealed.plan.fresh_inputs().find_map(|(name, planned)| {
        let pins = result.recorded.inputs.get(name)?.as_slice();
        let pattern = Pattern::of(planned).ok()?;
        let stray =
            pins.iter().find(|pin| pin.repo != planned.repo || !pattern.matches(&pin.path) && pin.path != planned.path);
        let what = match stray {
            Some(pin) => format!("`{}`", cited_path(&pin.repo, &pin.path)),
            None => {
                let repo = case.workspace.repos.get(&planned.repo).ok().filter(|_| planned.is_glob())?;
                let commit = Some(pins.first()?.commit).filter(|commit| super::pins::is_reachable(repo, *commit))?;
                let all = repo.matches(commit, &pattern).ok()?;
                if all.iter().eq(pins.iter().map(|pin| &pin.path)) || all.is_empty() {
                    return None;
                }
                format!("{} of {} matching files", pins.len(), all.len())
            }
        };
        let message = format!(
            "row {} of `{}` takes `{name}` from {what}, where the rule planned `{planned}`",
            result.link.line, case.id
        );
        Some(Fault::new(Code::InputChanged, message, "amend the plan before the run if its output is to go elsewhere"))
    })
}

fn out_of_turn(case: &Case, result: &Scored) -> Option<Fault> {
    let ledger = &case.workspace.ledger;
    let had_go = |id: &String| {
        let row =
            result.recorded.after.get(id).zip(ledger.named(id)).and_then(|(go, study)| ledger.chains[study].link(*go));
        row.is_some_and(|link| matches!(&link.row.body, Body::Decision(decided) if decided.decision == Decision::Go))
    };
    let waiting = case.rules[result.governing].sealed.plan.after.iter().find(|id| !had_go(id))?;
    let message = format!("row {} of `{}` was recorded while `{waiting}` had no `go`", result.link.line, case.id);
    Some(Fault::new(Code::OutOfTurn, message, "decide a stage gate before you record the one that follows it"))
}

/// What the rows other than results disclose.
pub fn of_rows(case: &Case, results: &[Scored]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut disclose = |code, line: usize, message: String, hint: &str| {
        findings.push(Finding::new(code, &case.chain.span(line), message, hint));
    };
    for (index, rule) in case.rules.iter().enumerate() {
        if let Some(result) = results.iter().find(|result| !result.shown.exploratory && result.governing < index) {
            let (line, row) = (rule.link.line, result.link.line);
            let what = if case.has_stale_claim(index) {
                "has a claim that reads only what was known beforehand, so it does not"
            } else {
                "came too late to"
            };
            let message = format!("the amendment in row {line} of `{}` {what} govern the result in row {row}", case.id);
            disclose(Code::AmendedAfterResult, line, message, "the verdict is shown under every rule");
        }
    }
    for (link, decided) in case.chain.decisions().filter(|(_, decided)| decided.decision == Decision::Go) {
        let then = headline(results, |result| decided.results.contains(&result.link.hash))
            .map(|index| results[index].verdict());
        if let Some(verdict) = then.filter(|verdict| *verdict != Verdict::Pass) {
            let message = format!("`{}` was given a `go` while its verdict was {verdict}", case.id);
            disclose(Code::DecisionOverrides, link.line, message, "the decision's reason is shown beside it");
        }
    }
    for (link, corrected) in case.chain.corrections() {
        if let Some(result) = results.iter().find(|result| Some(result.link.hash) == corrected.retract) {
            let message =
                format!("the result in row {} of `{}` ({}) was retracted", result.link.line, case.id, result.verdict());
            disclose(Code::ResultRetracted, link.line, message, "it stays on the study's page, with the reason");
        }
        if !corrected.lost_rows.is_empty() {
            let rows = counted(corrected.lost_rows.len(), "committed row", "committed rows");
            let message = format!("the ledger once lost {rows}, whose text row {} of `{}` holds", link.line, case.id);
            disclose(Code::RewriteDisclosed, link.line, message, "the correction gives the reason");
        }
    }
    findings
}

/// The verdict of a result that the file lost, under the rule that governed it, even if that was lost too.
fn lost_verdict(case: &Case, recorded: &Recorded, lost: &[String]) -> Verdict {
    let (_, inputs, _) = results::open(case, recorded);
    let datasets = &case.workspace.datasets;
    if let Some(rule) = case.rule_index(recorded.rule) {
        return case.verdict(rule, &inputs, datasets);
    }
    let text = lost.iter().find(|text| crate::git::Digest::of(text.as_bytes()) == recorded.rule);
    let row = text.and_then(|text| ledger::parse_row(text).ok());
    row.as_ref()
        .and_then(|row| row.body.rule())
        .map_or(Verdict::Undecidable, |sealed| case.verdict_under(sealed, &inputs))
}

/// A result that the ledger lost: the study that it was written for, and its verdict.
pub type LostResult = (String, Verdict);

/// What each of a correction's lost rows was, and each result among them.
pub fn lost_rows(case: &Case, lost: &[String]) -> Vec<(String, Option<LostResult>)> {
    let describe = |text: &String| {
        let Ok(row) = ledger::parse_row(text) else { return ("an unreadable row".to_owned(), None) };
        let verdict =
            if let Body::Result(recorded) = &row.body { Some(lost_verdict(case, recorded, lost)) } else { None };
        let shown = verdict.map(|verdict| format!(" ({verdict})")).unwrap_or_default();
        let back =
            case.chain.link(crate::git::Digest::of(text.as_bytes())).map(|link| format!(", now row {}", link.line));
        let words = format!(
            "{}{shown} of {} by {}, {}{}",
            row.body.word(),
            row.study,
            row.by,
            row.at,
            back.as_deref().unwrap_or("")
        );
        (words, verdict.filter(|_| back.is_none()).map(|verdict| (row.study, verdict)))
    };
    lost.iter().map(describe).collect()
}

/// A result that did not pass and that a passing headline follows. The order of lines is not enough to go
/// by: a merge may have put it later, or it may have been recorded after a run that came later.
pub fn earlier_attempt(case: &Case, results: &[Scored], best: &Scored, lost: &[LostResult]) -> Option<Finding> {
    let first_commits = |result: &Scored| {
        let files = result.inputs.values().flat_map(OneOrList::as_slice);
        files.map(|file| (file.blob, case.first_commits(file))).collect::<Vec<_>>()
    };
    let born_first = |other: &Scored| {
        let (theirs, ours) = (first_commits(other), first_commits(best));
        let mut only_ours = ours.iter().filter(|(blob, _)| theirs.iter().all(|(other, _)| other != blob));
        let only_theirs = || theirs.iter().filter(|(blob, _)| ours.iter().all(|(other, _)| other != blob));
        only_ours.any(|(_, later)| only_theirs().any(|(_, earlier)| earlier.any_before(later)))
    };
    let follows = |other: &Scored| case.chain.lineage(other.link).any(|link| link.hash == best.link.hash);
    let earlier = results
        .iter()
        .filter(|other| other.verdict() != Verdict::Pass)
        .find(|other| !follows(other) || born_first(other));
    let what = match earlier {
        Some(other) => {
            let roles = [(other.shown.exploratory, "exploratory, "), (other.shown.retracted, "retracted, ")];
            let roles: String = roles.iter().filter(|(has, _)| *has).map(|(_, role)| *role).collect();
            format!("row {} ({roles}{})", other.link.line, other.verdict())
        }
        None => {
            let (study, verdict) = lost.iter().find(|(_, verdict)| *verdict != Verdict::Pass)?;
            format!("a row of `{study}` that was lost ({verdict})")
        }
    };
    let message = format!("the pass of `{}` follows an attempt that did not pass: {what}", case.id);
    Some(Finding::new(
        Code::EarlierAttempt,
        &case.chain.span(best.link.line),
        message,
        "every attempt is on the study's page",
    ))
}
