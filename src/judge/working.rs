//! What the working of a result discloses.

use super::case::Case;
use super::results::Scored;
use crate::finding::{Code, Fault, Finding};
use crate::gate::{Hollow, Outcome, Subject, Verdict, Working};
use crate::project::plan::Role;
use crate::text::counted;

pub fn disclosures(case: &Case, result: &Scored) -> Vec<Finding> {
    let at = case.chain.span(result.link.line);
    [reported_differs, near_tie, hollow_pass]
        .iter()
        .filter_map(|check| check(case, result))
        .map(|fault| fault.at(&at))
        .collect()
}

fn reported_differs(case: &Case, result: &Scored) -> Option<Fault> {
    let subjects = &result.shown.judgement.subjects;
    let mut differing = subjects
        .iter()
        .filter(|subject| subject.reported.is_some_and(|said| said != (subject.verdict == Verdict::Pass)));
    let first = differing.next()?;
    let subject =
        first.label.as_ref().map_or_else(|| format!("`{}`", case.id), |label| format!("`{label}` in `{}`", case.id));
    let more = Some(differing.count()).filter(|more| *more > 0);
    let message = format!(
        "the harness reports that {subject} {}, and the rule gives {}{}",
        if first.reported == Some(true) { "passed" } else { "did not pass" },
        first.verdict,
        more.map(|more| format!(" (they also differ on {})", counted(more, "more subject", "more subjects")))
            .unwrap_or_default()
    );
    Some(Fault::new(Code::ReportedDiffers, message, format!("`encyclo gate {}` shows the working", case.id)))
}

fn near_tie(case: &Case, result: &Scored) -> Option<Fault> {
    let mut outcomes = result.shown.judgement.subjects.iter().flat_map(|subject| &subject.criteria);
    let (id, tie) = outcomes
        .find_map(|outcome| Some((&outcome.id, workings(outcome).find_map(|working| working.near_tie.as_ref())?)))?;
    let message = format!("in `{id}` of `{}`, the sides of `{tie}` differ by under one part in a billion", case.id);
    Some(Fault::new(Code::NearTie, message, "rounding in the harness may have decided it"))
}

fn hollow_pass(case: &Case, result: &Scored) -> Option<Fault> {
    let subjects = &result.shown.judgement.subjects;
    let passing =
        subjects.iter().filter(|subject| result.verdict() == Verdict::Pass && subject.verdict == Verdict::Pass);
    let mut found = passing.flat_map(hollow_criteria);
    let (subject, id, hollow) = found.next()?;
    let (what, hint) = match hollow {
        Hollow::NoRows { source } => (
            format!("`{source}` goes through 0 rows"),
            "require rows with a validity criterion on `len(…)`; where a list may be empty, say so with `len(…) == 0 or …`",
        ),
        Hollow::DroppedItems { source, shortest, longest } => (
            format!("`{source}` gets lists of {shortest} and {longest} items and drops {}", longest - shortest),
            "require equal lengths with `zip(…, strict=True)`, or slice the lists to the items that count",
        ),
    };
    let label = subject.label.as_ref().map(|label| format!(" for `{label}`")).unwrap_or_default();
    let more = Some(found.count()).filter(|more| *more > 0);
    let more = more.map(|more| format!(" ({} likewise)", counted(more, "more test passes", "more tests pass")));
    let message = format!("`{id}` of `{}` passes{label}, but {what}{}", case.id, more.unwrap_or_default());
    Some(Fault::new(Code::HollowPass, message, hint))
}

/// The criteria that count towards a subject's pass and have a hollow part, by id.
fn hollow_criteria(subject: &Subject) -> impl Iterator<Item = (&Subject, &str, &Hollow)> {
    let counting = subject.criteria.iter().filter(|it| it.role != Role::Report && it.verdict == Verdict::Pass);
    counting.filter_map(move |outcome| {
        Some((subject, outcome.id.as_str(), workings(outcome).find_map(|working| working.hollow.as_ref())?))
    })
}

fn workings(outcome: &Outcome) -> impl Iterator<Item = &Working> {
    std::iter::once(&outcome.test).chain(&outcome.fails_if)
}
