//! A passing headline among the study's other results: those that came before it, and failures that came after.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::FirstCommits;
use super::case::Case;
use super::disclosures::is_off_plan;
use super::lost_rows::LostResult;
use super::results::JudgedResult;
use super::values;
use crate::finding::{Code, Finding};
use crate::git::{ObjectId, PinnedFile};
use crate::ledger::{OneOrList, Pin};
use crate::text::counted;

/// Numbers the results from 1. Rows that record the same values are one attempt.
pub fn number(case: &Case, results: &mut [JudgedResult]) {
    if results.len() < 2 {
        return;
    }
    let mut numbers = FxHashMap::default();
    for result in results {
        let value = |file: &Arc<PinnedFile>| case.summary_of_pinned(file, case.reader_at(&file.path)).fingerprint;
        let inputs = result.shown.inputs.iter().map(|(name, input)| {
            let files = input.as_slice().iter().map(|each| each.file.as_ref().and_then(value).ok_or(each.pin.sha256));
            (name.clone(), files.collect::<Vec<_>>())
        });
        let (evidence, next) = ((inputs.collect::<Vec<_>>(), result.verdict()), numbers.len() + 1);
        result.shown.attempt = *numbers.entry(evidence).or_insert(next);
    }
}

/// How a result stands to the pass. The order of lines is not enough to go by: a merge may have put
/// it later, or it may have been recorded after a run that came later.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Earlier,
    /// Neither writer had the other's row, and the pass's evidence is not shown to be the older.
    Parallel,
    Later,
}

pub fn disclosures(case: &Case, results: &[JudgedResult], pass: &JudgedResult, lost: &[LostResult]) -> Vec<Finding> {
    let others = || results.iter().filter(|other| !other.has_passed() && !is_progress(case, other, pass));
    let (unread, judged): (Vec<_>, Vec<_>) = others().partition(|other| !other.is_readable());
    let ordered: Vec<(&JudgedResult, Order)> =
        judged.into_iter().map(|other| (other, order(case, other, pass))).collect();
    let findings = [earlier(case, &ordered, pass, lost), later(case, &ordered), unreadable(case, &unread, lost)];
    findings.into_iter().flatten().collect()
}

/// Whether a result records a stage of the pass's own run, at which it had not failed.
fn is_progress(case: &Case, other: &JudgedResult, pass: &JudgedResult) -> bool {
    if !other.is_readable() || other.verdict().is_adverse() {
        return false;
    }
    let whole: FxHashMap<_, _> =
        pass.named_files().map(|(input, file)| ((input, &file.repo, &file.path), file)).collect();
    let value = |file| case.value_of(file);
    other.named_files().all(|(input, file)| {
        let values = whole.get(&(input, &file.repo, &file.path)).and_then(|whole| value(file).zip(value(whole)));
        values.is_some_and(|(part, whole)| values::is_stage_of(&part, &whole))
    })
}

fn order(case: &Case, other: &JudgedResult, pass: &JudgedResult) -> Order {
    if case.writer_had_row(pass.link, other.link) {
        return Order::Earlier;
    }
    let (theirs, ours) = (own_first_commits(case, other, pass), own_first_commits(case, pass, other));
    let any_before = |one: &[FirstCommits], two: &[FirstCommits]| {
        one.iter().map(FirstCommits::earliest).any(|earlier| two.iter().any(|later| earlier.any_before(later)))
    };
    match (case.writer_had_row(other.link, pass.link), any_before(&theirs, &ours)) {
        (true, true) => Order::Earlier,
        (true, false) => Order::Later,
        (false, false) if any_before(&ours, &theirs) => Order::Later,
        (false, _) => Order::Parallel,
    }
}

/// For each repository, the first commits of the files that `result` has and `other` lacks.
fn own_first_commits<'a>(case: &Case<'a>, result: &JudgedResult, other: &JudgedResult) -> Vec<FirstCommits<'a>> {
    let shared: FxHashSet<ObjectId> = other.files().map(|file| file.blob).collect();
    let (mut by_repo, mut met) = (BTreeMap::<&str, FirstCommits>::new(), FxHashSet::default());
    for file in result.files().filter(|file| !shared.contains(&file.blob)) {
        let FirstCommits { history, commits } = case.first_commits(file);
        let all = by_repo.entry(&file.repo).or_insert(FirstCommits { history, commits: Vec::new() });
        all.commits.extend(commits.into_iter().filter(|commit| met.insert((&file.repo, *commit))));
    }
    by_repo.into_values().collect()
}

/// "row 3 (exploratory, fail)".
fn describe(result: &JudgedResult) -> String {
    let roles = [(result.shown.exploratory, "exploratory, "), (result.shown.retracted, "retracted, ")];
    let roles: String = roles.iter().filter(|(has, _)| *has).map(|(_, role)| *role).collect();
    format!("row {} ({roles}{})", result.link.line, result.verdict())
}

fn earlier(
    case: &Case,
    others: &[(&JudgedResult, Order)],
    pass: &JudgedResult,
    lost: &[LostResult],
) -> Option<Finding> {
    let before = others.iter().filter(|(_, order)| *order != Order::Later);
    let lost = lost.iter().filter_map(|lost| Some((lost, lost.verdict.filter(|verdict| !verdict.is_pass())?)));
    let message = match before.min_by_key(|(other, _)| !other.verdict().is_adverse()) {
        Some((other, Order::Parallel)) => format!(
            "a merge joins the pass of `{}` with a parallel attempt that did not pass: {}",
            case.id,
            describe(other)
        ),
        Some((other, _)) => {
            format!("the pass of `{}` follows an attempt that did not pass: {}", case.id, describe(other))
        }
        None => {
            let (lost, verdict) = lost.min_by_key(|(_, verdict)| !verdict.is_adverse())?;
            let what = format!("a row of `{}` that was lost ({verdict})", lost.study);
            format!("the pass of `{}` follows an attempt that did not pass: {what}", case.id)
        }
    };
    let hint = "every attempt is on the study's page";
    Some(Finding::new(Code::EarlierAttempt, &case.chain.span(pass.link.line), message, hint))
}

/// Exploratory work on other files, such as an ablation, is meant to fail and says nothing against the pass.
fn later(case: &Case, others: &[(&JudgedResult, Order)]) -> Option<Finding> {
    let counts = |other: &JudgedResult| !other.shown.exploratory || !is_off_plan(case, other);
    let mut failures =
        others.iter().filter(|(other, order)| *order == Order::Later && other.verdict().is_adverse() && counts(other));
    let (first, more) = (failures.next()?.0, failures.count());
    let more = if more == 0 { String::new() } else { format!(", and {more} more") };
    let message =
        format!("the pass of `{}` is followed by a result that did not pass: {}{more}", case.id, describe(first));
    let hint = "the first answer stands; to have a whole run judged, fix the sample size with a validity criterion";
    Some(Finding::new(Code::LaterFailure, &case.chain.span(first.link.line), message, hint))
}

fn unreadable(case: &Case, unread: &[&JudgedResult], lost: &[LostResult]) -> Option<Finding> {
    let count = unread.len() + lost.iter().filter(|lost| lost.verdict.is_none()).count();
    let first_pin =
        unread.first().and_then(|result| result.recorded.inputs.values().flat_map(OneOrList::<Pin>::as_slice).next());
    let message = format!(
        "the evidence of {} of `{}` cannot be read, so nothing shows how that came out",
        counted(count, "other result", "other results"),
        case.id
    );
    let hint = match first_pin {
        Some(pin) => format!("fetch the repository and the commit that it pins, {}", pin.commit.short()),
        None => "fetch the repositories and commits that the lost rows pin".to_owned(),
    };
    let line = unread.first().map_or(1, |result| result.link.line);
    (count > 0).then(|| Finding::new(Code::NotJudged, &case.chain.span(line), message, hint))
}
