//! The changes as a comment on a pull request: what a reviewer must not miss, then the rest, within a comment's size.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::literal::{code, code_pair, differ_past_the_cut};
use super::range::Range;
use super::text;
use crate::audit::model::{Audit, Change, State};
use crate::compare::audits::{Changes, Moved, StudyStatus};
use crate::compare::rules::{Amendment, Means, RuleChange, is_wording};
use crate::finding::{Code, Finding, Severity};
use crate::gate::Verdict;
use crate::git::OWN;
use crate::ledger::Decision;
use crate::records::Standing;
use crate::text::{counted, listed};

const TEMPLATE: &str = include_str!("../../../templates/review/summary.md");

/// GitHub takes 65,536 characters in a comment. The rest is room for what a workflow adds.
const MOST_BYTES: usize = 60_000;
/// No line is shorter than 20 bytes, so no more than this could fit.
const MOST_ITEMS: usize = MOST_BYTES / 20;

/// In the order in which they are printed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Section {
    Verdicts,
    Rules,
    Dropped,
    Errors,
    Disclosures,
    Settings,
    Warnings,
    Resolved,
    Plans,
    Rows,
    Entries,
    Repos,
}

/// When there is no room for all, the last of these go first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Unfavourable,
    Notable,
    Routine,
}

/// One line. All users' text in `fields` has been made literal.
struct Item {
    section: Section,
    weight: Weight,
    /// Kinds take turns for the room, so a thousand findings with one code cannot crowd out a single failure.
    kind: &'static str,
    fields: Value,
}

pub fn summary(changes: &Changes, range: &Range, later: &Audit) -> String {
    let items = by_importance(items(changes));
    let errors = |findings: &[Finding]| findings.iter().filter(|finding| finding.is_error()).count();
    let old_errors = errors(&later.findings) - errors(&changes.findings.new);
    let head = json!({
        "from": code(&range.merge_bases.first().map_or_else(|| range.from.clone(), |fork| fork.short())),
        "to": range.to.as_deref().map(code),
        "is_fork": !range.merge_bases.is_empty(),
        "remarks": range.remarks().collect::<Vec<_>>(),
        "is_incomplete": later.findings.iter().any(|finding| finding.code == Code::HistoryIncomplete),
        "old_errors": (old_errors > 0).then(|| counted(old_errors, "error", "errors")),
        "needs_review": items.iter().any(|item| item.section <= Section::Settings),
    });
    let counts: Vec<usize> = (1..=items.len().min(MOST_ITEMS)).collect();
    let fitting = counts.partition_point(|count| render(&head, &items, *count).len() <= MOST_BYTES);
    render(&head, &items, fitting)
}

fn by_importance(items: Vec<Item>) -> Vec<Item> {
    let mut turns: BTreeMap<_, usize> = BTreeMap::new();
    let with_turn = |item: Item| {
        let turn = turns.entry((item.section, item.weight, item.kind)).or_default();
        *turn += 1;
        (*turn, item)
    };
    let mut items: Vec<(usize, Item)> = items.into_iter().map(with_turn).collect();
    items.sort_by_key(|(turn, item)| (item.weight, *turn));
    items.into_iter().map(|(_, item)| item).collect()
}

/// The summary with only the first `shown` items, and a count of the others.
fn render(head: &Value, items: &[Item], shown: usize) -> String {
    let mut sections: BTreeMap<Section, (Vec<&Item>, usize)> = BTreeMap::new();
    items[..shown].iter().for_each(|item| sections.entry(item.section).or_default().0.push(item));
    items[shown..].iter().for_each(|item| sections.entry(item.section).or_default().1 += 1);
    let section = |(name, (mut items, cut)): (Section, (Vec<&Item>, usize))| {
        items.sort_by_key(|item| (item.weight, item.kind));
        json!({"name": name, "items": items.iter().map(|item| &item.fields).collect::<Vec<_>>(), "cut": cut})
    };
    let sections: Vec<Value> = sections.into_iter().map(section).collect();
    let view = json!({"head": head, "sections": sections, "cut": items.len() - shown});
    let rendered = tera::Context::from_serialize(&view).and_then(|view| tera::Tera::one_off(TEMPLATE, &view, false));
    rendered.expect("the built-in template takes this view").trim().to_owned()
}

fn items(changes: &Changes) -> Vec<Item> {
    let routine = |section, fields| Item { section, weight: Weight::Routine, kind: "", fields };
    let mut items: Vec<Item> = changes.statuses.iter().filter_map(verdict).collect();
    items.extend(changes.reused_ids.iter().map(|id| {
        let [from, to] = [&id.from, &id.to].map(|side| side.as_ref().map(status));
        let fields = json!({"reused": code(&id.id), "from": from, "to": to});
        Item { section: Section::Verdicts, weight: Weight::Unfavourable, kind: "reuse", fields }
    }));
    items.extend(changes.decisions.iter().map(|it| Item {
        section: Section::Verdicts,
        weight: if it.from.is_some() || it.to != Some(Decision::Go) { Weight::Unfavourable } else { Weight::Notable },
        kind: "decision",
        fields: json!({"decided": code(&it.id), "from": it.from, "to": it.to}),
    }));
    items.extend(changes.claims.iter().map(claim));
    items.extend(changes.dropped_failures.iter().map(|it| {
        let fields =
            json!({"entry": code(&it.entry), "type": it.r#type, "id": code(&it.id), "is_removed": it.entry_removed});
        Item { section: Section::Dropped, weight: Weight::Unfavourable, kind: "", fields }
    }));
    let rules = changes
        .plan_edits
        .iter()
        .chain(&changes.rules)
        .chain(&changes.seals)
        .filter(|rule| rule.means != Means::Amendment);
    items.extend(rules.map(|RuleChange { study, change, means }| rule(study, change, *means, None)));
    for amendment in &changes.amendments {
        let changes = amendment.changes.iter();
        items.extend(changes.map(|change| rule(&amendment.study, change, Means::Amendment, Some(amendment))));
    }
    items.extend(
        changes
            .renamed
            .iter()
            .map(|it| routine(Section::Plans, json!({"renamed": code(&it.from), "to": code(&it.to)}))),
    );
    items.extend(changes.rewound_repos.iter().map(|repo| Item {
        section: Section::Settings,
        weight: Weight::Unfavourable,
        kind: "",
        fields: json!({"rewound": code(repo)}),
    }));
    items.extend(changes.settings.iter().map(|setting| {
        let [from, to] = code_pair(setting.from.as_deref(), setting.to.as_deref());
        let fields = json!({"what": code(&setting.what), "from": from, "to": to});
        Item { section: Section::Settings, weight: Weight::Notable, kind: "", fields }
    }));
    items.extend(changes.findings.new.iter().map(new_finding));
    items.extend(changes.findings.resolved.iter().map(|finding| routine(Section::Resolved, finding_fields(finding))));
    items.extend(changes.rows.iter().map(|row| {
        let evidence = (!row.evidence.is_empty()).then(|| code(&listed(&row.evidence, 3)));
        let fields = json!({
            "study": code(&row.study), "row": row.row, "type": row.r#type, "change": row.change, "evidence": evidence,
            "outcome": text::outcome(row),
        });
        let weight = if row.change == "removed" { Weight::Notable } else { Weight::Routine };
        Item { weight, ..routine(Section::Rows, fields) }
    }));
    items.extend(changes.entries.iter().map(|entry| {
        let fields = json!({"id": code(&entry.id), "change": entry.change, "parts": entry.parts.join(", ")});
        routine(Section::Entries, fields)
    }));
    items.extend(changes.reworded_claims.iter().map(|id| routine(Section::Entries, json!({"reworded": code(id)}))));
    // The project's own repository moves with every commit, and the first line says from where to where.
    items.extend(changes.repos.iter().filter(|repo| repo.id != OWN).map(|repo| {
        let [from, to] = [repo.from, repo.to].map(|side| side.map(|commit| code(&commit.short())));
        routine(Section::Repos, json!({"id": code(&repo.id), "from": from, "to": to}))
    }));
    items
}

fn status(status: &StudyStatus) -> String {
    match status.state {
        State::Draft | State::Sealed => format!("{} ({})", status.verdict, status.state),
        _ => text::verdict(status),
    }
}

/// `None` if only the study's disclosures changed, which have their own lines.
fn verdict(study: &Moved<StudyStatus>) -> Option<Item> {
    let [from, to] = [&study.from, &study.to].map(|side| side.as_ref().map(status));
    let was_open = study.from.as_ref().is_none_or(|old| old.state == State::Draft);
    let (section, weight, kind) = match &study.to {
        _ if from == to => return None,
        None => (Section::Verdicts, Weight::Unfavourable, "absent"),
        Some(new) if was_open && matches!(new.state, State::Draft | State::Sealed) => {
            (Section::Plans, Weight::Routine, "")
        }
        Some(new) if new.clean => (Section::Verdicts, Weight::Notable, ""),
        // A failure that has turned into something else needs a look as much as a new one does.
        Some(_) if study.from.as_ref().is_some_and(|old| old.verdict == Verdict::Fail) => {
            (Section::Verdicts, Weight::Unfavourable, "after a failure")
        }
        Some(new) => (Section::Verdicts, Weight::Unfavourable, new.verdict.word()),
    };
    Some(Item { section, weight, kind, fields: json!({"study": code(&study.id), "from": from, "to": to}) })
}

fn claim(claim: &Moved<Standing>) -> Item {
    let is_adverse = [claim.from, claim.to].into_iter().flatten().any(Standing::is_adverse);
    let weight = if is_adverse { Weight::Unfavourable } else { Weight::Notable };
    let fields = json!({"claim": code(&claim.id), "from": claim.from, "to": claim.to});
    Item { section: Section::Verdicts, weight, kind: "standing", fields }
}

fn rule(study: &str, change: &Change, means: Means, amendment: Option<&Amendment>) -> Item {
    let what = change.what.as_str();
    let (section, weight) = match means {
        _ if is_wording(change) => (Section::Plans, Weight::Routine),
        Means::Seal => (Section::Plans, Weight::Routine),
        // A new name moves no bar until a test uses it, and that is a change of its own.
        _ if change.from.is_none() && what.starts_with("let ") => (Section::Rules, Weight::Notable),
        Means::Draft => (Section::Rules, Weight::Notable),
        _ => (Section::Rules, Weight::Unfavourable),
    };
    let kind = match means {
        Means::Draft => "draft",
        Means::Amendment => "amendment",
        Means::Reordering => "reordering",
        Means::Link => "link",
        Means::Replacement => "replacement",
        Means::Edit => "edit",
        Means::Reuse => "reuse",
        Means::Seal => "seal",
    };
    let [from, to] = code_pair(change.from.as_deref(), change.to.as_deref());
    let fields = json!({
        "study": code(study), "what": code(what), "from": from, "to": to, "means": kind,
        "differs_further": change.to.as_ref().is_some_and(|new| differ_past_the_cut(change.from.as_deref().unwrap_or_default(), new)),
        "row": amendment.map(|amendment| amendment.row),
        "superseded_by": amendment.and_then(|amendment| amendment.superseded_by),
        "reason": amendment.and_then(|amendment| amendment.reason.as_deref()).map(code),
    });
    Item { section, weight, kind, fields }
}

fn new_finding(finding: &Finding) -> Item {
    let (section, weight) = match finding.severity {
        Severity::Error => (Section::Errors, Weight::Unfavourable),
        Severity::Disclosure => (Section::Disclosures, Weight::Unfavourable),
        Severity::Warning => (Section::Warnings, Weight::Notable),
    };
    Item { section, weight, kind: finding.code.word(), fields: finding_fields(finding) }
}

fn finding_fields(finding: &Finding) -> Value {
    let place = format!("{}:{}", finding.at.file.name, finding.at.line());
    json!({"code": finding.code, "place": code(&place), "message": code(&finding.message)})
}
