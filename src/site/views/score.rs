//! A result in brief: which criteria came out how, and the commits at which its evidence was read.

use std::collections::BTreeMap;

use tera::Value;

use super::links;
use super::status::{Status, severity};
use crate::audit::model::{Study, StudyResult};
use crate::gate::{Outcome, Verdict};
use crate::project::plan::Role;
use crate::site::page::{Page, list, view};

/// How many criteria of one verdict are named on the study's own page, and in a list of studies.
const NAMED: usize = 40;
const NAMED_IN_LIST: usize = 3;
const COMMITS: usize = 3;

/// Each criterion's least favourable outcome among the subjects, with its place in the rule.
fn worst_outcomes(result: &StudyResult) -> impl Iterator<Item = (usize, &Outcome)> {
    let subjects = &result.judgement.subjects;
    (0..subjects.first().map_or(0, |subject| subject.criteria.len())).filter_map(|place| {
        let outcomes = subjects.iter().filter_map(|subject| subject.criteria.get(place));
        Some((place, outcomes.min_by_key(|outcome| severity(outcome.verdict))?))
    })
}

/// The criteria that count, grouped by verdict from the least favourable.
fn groups(result: &StudyResult) -> Vec<Vec<(usize, &Outcome)>> {
    let mut groups: BTreeMap<u8, Vec<_>> = BTreeMap::new();
    for (place, outcome) in worst_outcomes(result).filter(|(_, outcome)| outcome.role != Role::Report) {
        groups.entry(severity(outcome.verdict)).or_default().push((place, outcome));
    }
    groups.into_values().collect()
}

/// How many of the subjects pass; nothing if the plan has no `each`.
fn subjects(result: &StudyResult) -> Option<Value> {
    let all = &result.judgement.subjects;
    let passing = all.iter().filter(|subject| subject.verdict == Verdict::Pass).count();
    all.first()?.label.as_ref().map(|_| view! { passing, count: all.len() })
}

/// For the card on the study's page.
pub fn in_full(study: &Study) -> Option<Value> {
    let result = study.headline()?;
    let groups = list(groups(result), |group| {
        view! {
            status: Status::of_verdict(group[0].1.verdict),
            criteria: list(group.iter().take(NAMED), |(place, own)| view! { number: place + 1, id: own.id, role: own.role }),
            more: group.len().saturating_sub(NAMED),
        }
    });
    let plan = study.rule(result.rule).map_or(&study.plan, |rule| &rule.plan);
    Some(view! { groups, subjects: subjects(result), need: plan.need, need_subjects: plan.need_subjects })
}

/// For one line of another page.
pub fn in_brief(page: &Page, study: &Study) -> Option<Value> {
    let result = study.headline()?;
    let all = groups(result).concat();
    let unmet: Vec<&String> =
        all.iter().filter(|(_, own)| own.verdict != Verdict::Pass).map(|(_, own)| &own.id).collect();
    let pins = result.inputs.values().flat_map(|files| files.as_slice());
    let mut commits: Vec<_> = pins.map(|evidence| evidence.pin.commit).collect();
    commits.sort_unstable();
    commits.dedup();
    Some(view! {
        count: all.len(),
        met: all.len() - unmet.len(),
        unmet: unmet[..unmet.len().min(NAMED_IN_LIST)],
        more_unmet: unmet.len().saturating_sub(NAMED_IN_LIST),
        subjects: subjects(result),
        commits: list(commits.iter().take(COMMITS), |id| links::commit(page, *id)),
        more_commits: commits.len().saturating_sub(COMMITS),
    })
}
