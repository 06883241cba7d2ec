//! A rule beside what was measured under it: each criterion, each subject's values, and the verdict.

use tera::Value;

use super::status::Status;
use super::{links, plot, rich, timeline};
use crate::audit::model::{Study, StudyResult, StudyRule};
use crate::gate::{Clause, Subject, Verdict, Working};
use crate::ledger::Sealed;
use crate::project::plan::{Criterion, Plan};
use crate::site::markup::shorten;
use crate::site::page::{Page, list, view};

/// A criterion that passed folds a longer list of deciding items away. One that did not pass always shows them.
const UNFOLDED_ITEMS: usize = 3;

/// A rule's criteria with no result: what was promised.
pub fn planned_criteria(page: &Page, study: &Study) -> Value {
    criteria(page, study, study.rules.last(), None, &[], false)
}

/// The criteria of a result's rule, each with its outcome for some of the subjects.
pub fn measured(page: &Page, study: &Study, result: &StudyResult, subjects: &[&Subject], plots: bool) -> Value {
    criteria(page, study, study.rule(result.rule), Some(result), subjects, plots)
}

fn criteria(
    page: &Page,
    study: &Study,
    rule: Option<&StudyRule>,
    result: Option<&StudyResult>,
    subjects: &[&Subject],
    plots: bool,
) -> Value {
    let wording = rule.and_then(|rule| study.wording(result.map_or(rule.line, |result| result.line)));
    let sealed = rule.and_then(|rule| timeline::row_at(study, rule.line)?.row.body.rule());
    let plan = rule.map_or(&study.plan, |rule| &rule.plan);
    let criterion = |(place, criterion): (usize, &Criterion)| {
        let outcomes = subjects.iter().filter_map(|subject| Some((subject, subject.criteria.get(place)?)));
        let outcomes = list(outcomes, |(subject, outcome)| {
            view! {
                label: label(subject),
                status: Status::of_verdict(outcome.verdict),
                test: working(page, study, &outcome.test, outcome.verdict),
                fails_if: outcome.fails_if.as_ref().map(|fails_if| working(page, study, fails_if, outcome.verdict)),
            }
        });
        let text = match wording.and_then(|wording| wording.criteria.get(place)) {
            Some(text) => rich::optional(page, text),
            None => Value::from_serializable(&criterion.text),
        };
        view! {
            text, outcomes,
            id: criterion.id,
            role: criterion.role,
            test: criterion.test,
            fails_if: criterion.fails_if,
            plots: plots.then(|| plot::criterion(study, &criterion.id, place)),
        }
    };
    let named = subjects.iter().filter(|subject| subject.label.is_some());
    view! {
        criteria: list(plan.criteria.iter().enumerate(), criterion),
        subjects: list(named, |subject| {
            view! { label: label(subject), status: Status::of_verdict(subject.verdict), reported: subject.reported }
        }),
        terms: terms(page, plan, sealed),
        is_left_out: subjects.is_empty() && result.is_some_and(|result| !result.judgement.subjects.is_empty()),
    }
}

fn label(subject: &Subject) -> Option<String> {
    subject.label.as_ref().map(|label| shorten(label, 200))
}

/// What a reader needs beside the tests to read them.
fn terms(page: &Page, plan: &Plan, sealed: Option<&Sealed>) -> Value {
    let fixed_at = |name: &String| Some(links::commit(page, sealed?.fixed.get(name)?.as_slice().first()?.commit));
    view! {
        inputs: list(&plan.inputs, |(name, cited)| view! { name, text: cited.to_string(), fixed: cited.rev.is_some(), commit: fixed_at(name) }),
        lets: list(&plan.lets, |(name, text)| view! { name, text }),
        each: plan.each,
        reported: plan.reported,
        need: plan.need,
        claims: plan.claim_count(),
        need_subjects: plan.need_subjects,
    }
}

fn working(page: &Page, study: &Study, working: &Working, verdict: Verdict) -> Value {
    let explained = working.clauses.iter().any(|clause| clause.reason == working.reason);
    view! {
        clauses: list(&working.clauses, |own| clause(page, study, own, verdict)),
        several: working.clauses.len() > 1,
        truth: truth(working.truth),
        reason: working.reason.as_ref().filter(|_| !explained),
        near_tie: working.near_tie,
    }
}

fn clause(page: &Page, study: &Study, clause: &Clause, verdict: Verdict) -> Value {
    let tallies = list(&clause.tallies, |tally| {
        let items = list(&tally.items, |item| view! { label: item.label, truth: truth(item.truth), shown: item.shown });
        let folded = verdict == Verdict::Pass && tally.items.len() > UNFOLDED_ITEMS;
        view! { summary: tally.summary, items, folded, more: tally.more }
    });
    view! {
        tallies,
        tests: list(&clause.tests.shown, |test| view! { call: clause.tests.has_several_calls.then_some(&test.call), phrases: test.phrases().collect::<Vec<_>>() }),
        more_tests: clause.tests.more,
        joined_by: clause.joined_by,
        source: clause.source,
        truth: truth(clause.truth),
        reason: clause.reason,
        comparison: comparison(clause),
        reads: list(clause.reads.iter().filter_map(|origin| study.reads.get(origin)), |read| links::read(page, read)),
    }
}

pub fn comparison(clause: &Clause) -> Option<Value> {
    let sides = clause.comparison.as_ref()?;
    Some(view! {
        left: sides.left, relation: relation(sides.operator, clause.truth), right: sides.right,
        distance: sides.distance, bar_on_left: sides.bar_on_left,
    })
}

/// What stands between the two sides. One that does not hold is negated, so that a page never prints a falsehood.
fn relation(operator: &str, truth: Option<bool>) -> &str {
    match (operator, truth == Some(false)) {
        (">=", false) => "≥",
        ("<=", false) => "≤",
        ("==", false) | ("!=", true) => "=",
        ("!=", false) | ("==", true) => "≠",
        (">=", true) => "not ≥",
        ("<=", true) => "not ≤",
        (">", true) => "not >",
        ("<", true) => "not <",
        ("in", true) => "not in",
        ("not in", true) => "in",
        ("is", true) => "is not",
        ("is not", true) => "is",
        _ => operator,
    }
}

pub fn truth(truth: Option<bool>) -> &'static str {
    truth.map_or("unknown", |holds| if holds { "true" } else { "false" })
}

/// About how many bytes of markup a subject's outcomes make.
pub fn size(subject: &Subject) -> usize {
    let tests = subject.criteria.iter().flat_map(|outcome| outcome.fails_if.iter().chain([&outcome.test]));
    let clause = |clause: &Clause| {
        let items = clause.tallies.iter().flat_map(|tally| &tally.items);
        let items: usize = items.map(|item| 100 + item.label.len() + item.shown.len()).sum();
        600 + clause.source.len() + (clause.reads.len() + clause.tests.shown.len()) * 260 + items
    };
    400 + tests.flat_map(|test| &test.clauses).map(clause).sum::<usize>()
}
