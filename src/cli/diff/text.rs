//! The changes as lines for a terminal.

use std::collections::BTreeSet;

use super::literal::LINE_BREAK;
use crate::audit::model::State;
use crate::compare::audits::{Changes, Moved, RowChange, StudyStatus};
use crate::compare::rules::{Amendment, RuleChange};

/// A line for one part of what moved; nothing if that part reads the same on both sides.
fn moved<T>(what: &str, moved: &Moved<T>, absent: &str, say: impl Fn(&T) -> String) -> Option<String> {
    let [from, to] = [&moved.from, &moved.to].map(|side| side.as_ref().map_or(absent.into(), &say));
    (from != to).then(|| format!("{what} {}: {from} -> {to}", moved.id))
}

fn listed(items: String) -> String {
    if items.is_empty() { items } else { format!(" ({items})") }
}

pub fn verdict(status: &StudyStatus) -> String {
    let withdrawn = (status.state == State::Withdrawn).then(|| status.state.word());
    let remarks: Vec<&str> = withdrawn.into_iter().chain(status.qualifiers.all()).collect();
    format!("{}{}", status.verdict, listed(remarks.join(", ")))
}

/// What a result's row found.
pub fn outcome(row: &RowChange) -> Option<String> {
    row.verdict.map(|verdict| format!("{verdict}{}", if row.exploratory { ", exploratory" } else { "" }))
}

fn disclosures(status: &StudyStatus) -> String {
    let codes: Vec<&str> = status.disclosures.iter().map(|code| code.word()).collect();
    if codes.is_empty() { "none".into() } else { codes.join(", ") }
}

pub fn describe(changes: &Changes) -> Vec<String> {
    let mut lines = Vec::new();
    for study in &changes.statuses {
        lines.extend(moved("verdict of", study, "absent", verdict));
        lines.extend(moved("disclosures of", study, "none", disclosures));
    }
    for Moved { id, from, to } in &changes.reused_ids {
        let [from, to] = [from, to].map(|side| side.as_ref().map(verdict).unwrap_or_default());
        lines.push(format!("id {id} now names another study: {from} -> {to}"));
    }
    lines.extend(changes.decisions.iter().filter_map(|it| moved("decision on", it, "none", ToString::to_string)));
    lines.extend(changes.claims.iter().filter_map(|claim| moved("standing of", claim, "absent", ToString::to_string)));
    lines.extend(
        changes
            .dropped_failures
            .iter()
            .map(|it| format!("failure dropped from entry {}: {} {}", it.entry, it.r#type, it.id)),
    );
    lines.extend(changes.rules.iter().map(|rule| format!("rule of {}: {}", rule.study, rule.change)));
    // `rules` compares two sides, so it has nothing for a study that is new, or for an amendment that was undone.
    let compared: BTreeSet<_> = changes.rules.iter().map(|rule| (&rule.study, rule.change.to_string())).collect();
    for Amendment { study, row, changes, superseded_by, .. } in &changes.amendments {
        let remark = superseded_by.map(|row| format!(" (row {row} stays in force)")).unwrap_or_default();
        let unlisted = changes.iter().filter(|change| !compared.contains(&(study, change.to_string())));
        lines.extend(unlisted.map(|change| format!("amendment in row {row} of {study}: {change}{remark}")));
    }
    lines.extend(changes.plan_edits.iter().map(|edit| format!("plan of {}, not amended: {}", edit.study, edit.change)));
    lines.extend(changes.seals.iter().map(|RuleChange { study, change, .. }| {
        format!("seal of {study}: {}: `{}`", change.what, change.to.as_deref().unwrap_or_default())
    }));
    lines.extend(changes.renamed.iter().map(|it| format!("study renamed: {} -> {}", it.from, it.to)));
    lines.extend(
        changes
            .rewound_repos
            .iter()
            .map(|repo| format!("history of {repo}: the commit that was read before is left out")),
    );
    lines.extend(changes.settings.iter().map(|setting| format!("setting {setting}")));
    for (change, findings) in [("new", &changes.findings.new), ("resolved", &changes.findings.resolved)] {
        lines.extend(findings.iter().map(|it| {
            format!("{change} {} {} at {}:{}: {}", it.severity, it.code, it.at.file.name, it.at.line(), it.message)
        }));
    }
    lines.extend(changes.rows.iter().map(|row| {
        let (evidence, outcome) =
            (listed(row.evidence.join(", ")), outcome(row).map(|it| format!(": {it}")).unwrap_or_default());
        format!("row {} of {}: {} {}{evidence}{outcome}", row.row, row.study, row.r#type, row.change)
    }));
    lines.extend(
        changes
            .entries
            .iter()
            .map(|each| format!("entry {}: {}{}", each.id, each.change, listed(each.parts.join(", ")))),
    );
    lines.extend(changes.reworded_claims.iter().map(|id| format!("claim {id}: reworded")));
    lines.extend(
        changes
            .repos
            .iter()
            .filter_map(|repo| moved("repository", repo, "absent", |commit| commit.short().to_string())),
    );
    // A CI service would obey a line of users' text that starts with `::`.
    lines.iter().map(|line| line.replace('\n', LINE_BREAK)).collect()
}
