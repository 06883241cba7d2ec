//! How the rules of a study changed between two audits, and by what means.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::audit::Audited;
use crate::audit::model::{Change, Study, StudyRow};
use crate::finding::Code;
use crate::judge::plans;
use crate::ledger::{Body, Sealed};
use crate::project::plan::Plan;
use crate::project::read_plan;

#[derive(Clone, Copy, PartialEq)]
pub enum Means {
    /// The earlier plan was not sealed.
    Draft,
    Amendment,
    /// An older amendment has been moved below the one that was in force.
    Reordering,
    /// A link to a registry, which needs no row.
    Link,
    /// The earlier rule is no longer in the ledger.
    Replacement,
    /// The plan file of a sealed study was edited, and no row records it.
    Edit,
    /// The id has passed to another study.
    Reuse,
    /// There was no rule before.
    Seal,
}

#[derive(Serialize)]
pub struct RuleChange {
    pub study: String,
    #[serde(flatten)]
    pub change: Change,
    #[serde(skip)]
    pub means: Means,
}

#[derive(Serialize)]
pub struct Amendment {
    pub study: String,
    pub row: usize,
    pub reason: Option<String>,
    /// From the rule before it.
    pub changes: Vec<Change>,
    /// The row of a rule that the earlier side has too, if a merge has put that last.
    pub superseded_by: Option<usize>,
}

fn last_rule(study: &Study) -> Option<(&StudyRow, &Sealed)> {
    study.rows.iter().rev().find_map(|row| Some((row, row.row.body.rule()?)))
}

fn has_row(study: &Study, row: &StudyRow) -> bool {
    study.rows.iter().any(|own| own.hash == row.hash)
}

fn is_new(old: Option<&Study>, row: &StudyRow) -> bool {
    old.is_none_or(|old| !has_row(old, row))
}

/// How the last rule, or the draft, of one study differs from what it was.
pub fn changes(old: &Study, new: &Study) -> Vec<RuleChange> {
    let last_kept = new.rows.iter().rfind(|row| row.row.body.rule().is_some() && has_row(old, row));
    let means = match last_rule(old) {
        None => Means::Draft,
        Some((row, _)) if last_kept.is_some_and(|kept| kept.hash == row.hash) => Means::Amendment,
        Some((row, _)) if has_row(new, row) => Means::Reordering,
        Some(_) => Means::Replacement,
    };
    let changes = match last_rule(old).zip(last_rule(new)) {
        Some(((_, old), (_, new))) => plans::changes(old, new),
        None => plans::differences(&old.plan, &new.plan).into_iter().map(|(_, change)| change).collect(),
    };
    // A link can be added with no row, so the two studies' own are compared.
    let [from, to] = [old, new].map(|study| study.registration.as_ref().map(|own| own.url.clone()));
    let link = (from != to).then(|| Change { what: plans::REGISTRATION.into(), from, to });
    let is_amended = |link: &Change| new_amendments(Some(old), new).iter().any(|it| it.changes.contains(link));
    let link =
        link.map(|link| (if means == Means::Amendment && !is_amended(&link) { Means::Link } else { means }, link));
    let changes = changes.into_iter().filter(|change| change.what != plans::REGISTRATION).map(|change| (means, change));
    changes.chain(link).map(|(means, change)| RuleChange { study: new.id.clone(), change, means }).collect()
}

/// All that bears on the verdict in a seal that the earlier side does not have.
pub fn new_seal(old: Option<&Study>, new: &Study) -> Vec<RuleChange> {
    let seal = new.rules.first().filter(|_| new.rows.first().is_some_and(|row| is_new(old, row)));
    let parts = seal.into_iter().flat_map(|seal| plans::differences(&Plan::default(), &seal.plan));
    let is_default = |part: &Change| part.what.ends_with(": role") && part.to.as_deref() == Some("claim");
    let parts = parts.map(|(_, part)| part).filter(|part| !is_wording(part) && !is_default(part));
    parts.map(|change| RuleChange { study: new.id.clone(), change, means: Means::Seal }).collect()
}

/// Whether a part of a plan only names or describes something.
pub fn is_wording(Change { what, .. }: &Change) -> bool {
    ["title", "label", plans::REGISTRATION].contains(&what.as_str())
        || what.starts_with("criterion ") && what.ends_with(": text")
}

pub fn new_amendments(old: Option<&Study>, new: &Study) -> Vec<Amendment> {
    let kept = last_rule(new).filter(|(row, _)| !is_new(old, row));
    let amendment = |row: &StudyRow| {
        let Body::Amend(sealed) = &row.row.body else { return None };
        is_new(old, row).then(|| Amendment {
            study: new.id.clone(),
            row: row.line,
            reason: sealed.reason.clone(),
            changes: new.rule(row.line).map(|rule| rule.changes.clone()).unwrap_or_default(),
            superseded_by: kept.map(|(row, _)| row.line),
        })
    };
    new.rows.iter().filter_map(amendment).collect()
}

/// Every difference between a plan file and its last rule that the earlier side did not have already.
/// The finding `plan-edited` names only the first.
pub fn new_plan_edits(earlier: Option<&Audited>, later: &Audited, renamed: &BTreeMap<&str, &str>) -> Vec<RuleChange> {
    let before = earlier.map(plan_edits).unwrap_or_default();
    let mut edits = plan_edits(later);
    let is_same = |old: &RuleChange, new: &RuleChange| {
        renamed.get(old.study.as_str()).copied().unwrap_or(&old.study) == new.study && old.change == new.change
    };
    edits.retain(|edit| !before.iter().any(|old| is_same(old, edit)));
    edits
}

fn plan_edits(Audited { audit, workspace }: &Audited) -> Vec<RuleChange> {
    let mut edits = Vec::new();
    for study in audit.studies.iter().filter(|study| study.findings.iter().any(|it| it.code == Code::PlanEdited)) {
        let typed = read_plan(&*workspace.source.files, &study.id, &workspace.settings).and_then(|file| file.plan);
        let differences = typed.into_iter().flat_map(|typed| plans::differences(&study.plan, &typed));
        edits.extend(differences.map(|(_, change)| RuleChange { study: study.id.clone(), change, means: Means::Edit }));
    }
    edits
}
