//! What the working of a result discloses.

use super::case::Case;
use super::results::Scored;
use crate::finding::{Code, Fault, Finding};
use crate::gate::Verdict;
use crate::text::counted;

pub fn disclosures(case: &Case, result: &Scored) -> Vec<Finding> {
    let at = case.chain.span(result.link.line);
    [reported_differs, near_tie].iter().filter_map(|check| check(case, result)).map(|fault| fault.at(&at)).collect()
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
    let (id, tie) = outcomes.find_map(|outcome| {
        let mut workings = std::iter::once(&outcome.test).chain(&outcome.fails_if);
        Some((&outcome.id, workings.find_map(|working| working.near_tie.as_ref())?))
    })?;
    let message = format!("in `{id}` of `{}`, the sides of `{tie}` differ by under one part in a billion", case.id);
    Some(Fault::new(Code::NearTie, message, "rounding in the harness may have decided it"))
}
