//! What the working of a result discloses.

use super::case::Case;
use super::results::JudgedResult;
use crate::finding::{Code, Fault, Finding};
use crate::gate::{FewClusters, Hollow, Outcome, Subject, Verdict, Working};
use crate::project::plan::Role;
use crate::text::counted;

pub fn disclosures(case: &Case, result: &JudgedResult) -> Vec<Finding> {
    let at = case.chain.span(result.link.line);
    [reported_differs, near_tie, hollow_pass, few_clusters]
        .iter()
        .filter_map(|check| check(case, result))
        .map(|fault| fault.at(&at))
        .collect()
}

fn reported_differs(case: &Case, result: &JudgedResult) -> Option<Fault> {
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

fn near_tie(case: &Case, result: &JudgedResult) -> Option<Fault> {
    let mut outcomes = result.shown.judgement.subjects.iter().flat_map(|subject| &subject.criteria);
    let (id, tie) = outcomes
        .find_map(|outcome| Some((&outcome.id, workings(outcome).find_map(|working| working.near_tie.as_ref())?)))?;
    let message = format!("in `{id}` of `{}`, the sides of `{tie}` differ by under one part in a billion", case.id);
    Some(Fault::new(Code::NearTie, message, "rounding in the harness may have decided it"))
}

fn hollow_pass(case: &Case, result: &JudgedResult) -> Option<Fault> {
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

/// Too narrow an interval makes a failure look as sure as a pass, so this stands beside any verdict.
fn few_clusters(case: &Case, result: &JudgedResult) -> Option<Fault> {
    let subjects = &result.shown.judgement.subjects;
    let (subject, id, few) =
        subjects.iter().flat_map(bootstraps_with_few_clusters).min_by_key(|(.., few)| few.count)?;
    // A bootstrap that made the list of subjects bears on them all.
    let is_shared = subjects.iter().all(|other| bootstraps_with_few_clusters(other).any(|(.., own)| own == few));
    let label =
        subject.label.as_ref().filter(|_| !is_shared).map(|label| format!(" for `{label}`")).unwrap_or_default();
    let FewClusters { source, count, are_rows } = few;
    let message = format!(
        "`{id}` of `{}` rests{label} on `{source}`, which resamples only {count} {}; with fewer than {}, its interval tends to be too narrow, and `ttest` or `permutation` is safer",
        case.id,
        if *are_rows { "rows" } else { "clusters" },
        FewClusters::ENOUGH
    );
    let hint = "with so few, use `ttest` on one value for each cluster, or `permutation` with the same `clusters`";
    Some(Fault::new(Code::FewClusters, message, hint))
}

/// The bootstraps over too few clusters that a subject's verdict rests on, by the id of their criterion.
fn bootstraps_with_few_clusters(subject: &Subject) -> impl Iterator<Item = (&Subject, &str, &FewClusters)> {
    subject.criteria.iter().filter(|outcome| outcome.role != Role::Report).flat_map(move |outcome| {
        workings(outcome).filter_map(move |working| Some((subject, &*outcome.id, working.few_clusters.as_ref()?)))
    })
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
