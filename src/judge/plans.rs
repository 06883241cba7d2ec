//! The plan as it is typed now: whether it is sound, and how it differs from a sealed one.

use std::collections::{BTreeMap, BTreeSet};

use super::model::Change;
use crate::finding::{Code, Finding, Span};
use crate::gate::Rule;
use crate::git::{Citation, cited_path};
use crate::ledger::{self, Pin, Sealed};
use crate::project::plan::{Field, Plan};
use crate::project::{PlanFile, read_plan};
use crate::workspace::Workspace;

/// What a change to the link to a registry is called.
pub const REGISTRATION: &str = "registration";

/// A study's plan file, and its findings: its faults if it is a draft, or else any difference from the last rule.
pub fn check(workspace: &Workspace, study: usize) -> (Option<PlanFile>, Vec<Finding>) {
    let (id, chain) = (&workspace.ledger.ids[study], &workspace.ledger.chains[study]);
    let file = read_plan(&*workspace.source.files, id, &workspace.settings);
    let mut findings = file.iter().flat_map(|file| file.findings.clone()).collect::<Vec<_>>();
    let (typed, last) = (file.as_ref().and_then(|file| Some((file, file.plan.as_ref()?))), chain.rules().next_back());
    match (typed, last) {
        (Some((file, plan)), None) => findings.extend(faults(workspace, file, plan)),
        (Some((file, plan)), Some((link, sealed))) => {
            findings.extend(unknown_stages(workspace, file, plan));
            // A broken chain may hide the rule that the plan matches.
            if let Some((field, change)) = differences(&sealed.plan, plan).first().filter(|_| chain.findings.is_empty())
            {
                let message =
                    format!("the plan of `{id}` is not the one sealed in row {}: {} differs", link.line, change.what);
                let was = change.from.as_ref().map(|text| format!(" (it was `{text}`)")).unwrap_or_default();
                let hint = format!("undo the edit{was}, or put it on record: `encyclo amend {id} --reason ...`");
                findings.push(Finding::new(Code::PlanEdited, &file.span(field), message, hint));
            }
        }
        (None, Some((link, _))) if file.is_none() => {
            let message = format!("`{id}` is sealed, and its plan {} is missing", ledger::plan_path(id));
            let hint = format!("restore it from git; to end a study, run `encyclo withdraw {id} --reason ...`");
            findings.push(Finding::new(Code::PlanEdited, &chain.span(link.line), message, hint));
        }
        (None, _) => {}
    }
    (file, findings)
}

/// What keeps a well-formed plan from being sealed.
pub fn faults(workspace: &Workspace, file: &PlanFile, plan: &Plan) -> Vec<Finding> {
    let faults = Rule::compile(plan).err().into_iter().flatten();
    let place = |fault: crate::gate::PlanFault| {
        let span: Span = file.span(&fault.field);
        fault
            .fault
            .at(&expression(plan, &fault.field).map_or_else(|| span.clone(), |text| span.part(text, fault.range)))
    };
    faults.map(place).chain(unknown_stages(workspace, file, plan)).collect()
}

fn unknown_stages(workspace: &Workspace, file: &PlanFile, plan: &Plan) -> Vec<Finding> {
    let unknown = plan.after.iter().enumerate().filter(|(_, id)| workspace.ledger.named(id).is_none());
    unknown.map(|(index, id)| workspace.ledger.unknown(id).at(&file.span(&Field::After(index)))).collect()
}

fn expression<'a>(plan: &'a Plan, field: &Field) -> Option<&'a String> {
    match field {
        Field::Each => plan.each.as_ref(),
        Field::Label => plan.label.as_ref(),
        Field::Reported => plan.reported.as_ref(),
        Field::Let(name) => plan.lets.get(name),
        Field::Test(index) => Some(&plan.criteria.get(*index)?.test),
        Field::FailsIf(index) => plan.criteria.get(*index)?.fails_if.as_ref(),
        _ => None,
    }
}

/// Every part of a plan: its name in words, its field and its text. Defaults are spelled out.
fn parts(plan: &Plan) -> Vec<(String, Field, String)> {
    let joined = |texts: Vec<String>| (!texts.is_empty()).then(|| texts.join(", "));
    let mut parts = vec![
        ("title".to_owned(), Field::Title, Some(plan.title.clone())),
        ("claim".into(), Field::Claim, plan.claim.clone()),
        (REGISTRATION.into(), Field::Registration, plan.registration.clone()),
        ("documents".into(), Field::Document(0), joined(plan.documents.iter().map(Citation::to_string).collect())),
        ("after".into(), Field::After(0), joined(plan.after.clone())),
        ("each".into(), Field::Each, plan.each.clone()),
        ("label".into(), Field::Label, plan.label.clone()),
        ("reported".into(), Field::Reported, plan.reported.clone()),
        (
            "need".into(),
            Field::Title,
            plan.need.filter(|need| *need != plan.claim_count()).map(|need| need.to_string()),
        ),
        ("need_subjects".into(), Field::Title, plan.need_subjects.map(|need| need.to_string())),
    ];
    parts.extend(
        plan.inputs
            .iter()
            .map(|(name, input)| (format!("input {name}"), Field::Input(name.clone()), Some(input.to_string()))),
    );
    parts.extend(plan.formats.iter().map(|(name, format)| {
        (format!("format of input {name}"), Field::Input(name.clone()), Some(format.to_string()))
    }));
    parts.extend(
        plan.lets.iter().map(|(name, text)| (format!("let {name}"), Field::Let(name.clone()), Some(text.clone()))),
    );
    for (index, criterion) in plan.criteria.iter().enumerate() {
        let part = |key: &str, field, text| (format!("criterion {}: {key}", criterion.id), field, text);
        parts.push(part("test", Field::Test(index), Some(criterion.test.clone())));
        parts.push(part("fails_if", Field::FailsIf(index), criterion.fails_if.clone()));
        parts.push(part("role", Field::Test(index), Some(criterion.role.to_string())));
        parts.push(part("text", Field::Test(index), criterion.text.clone()));
    }
    parts.into_iter().filter_map(|(what, field, text)| Some((what, field, text?))).collect()
}

/// How two plans differ in meaning, each with its field in the new plan. Authors often get a registry's link only
/// after they have sealed, so adding one is no difference.
pub fn differences(old: &Plan, new: &Plan) -> Vec<(Field, Change)> {
    if old == new {
        return Vec::new();
    }
    let mut before: BTreeMap<_, _> = parts(old).into_iter().map(|(what, _, text)| (what, text)).collect();
    let mut changes = Vec::new();
    for (what, field, text) in parts(new) {
        let from = before.remove(&what);
        if from.as_ref() != Some(&text) && (from.is_some() || field != Field::Registration) {
            changes.push((field, Change { what, from, to: Some(text) }));
        }
    }
    changes.extend(before.into_iter().map(|(what, text)| (Field::Title, Change { what, from: Some(text), to: None })));
    let order =
        |plan: &Plan| Some(plan.criteria.iter().map(|criterion| criterion.id.as_str()).collect::<Vec<_>>().join(", "));
    if changes.is_empty() && order(old) != order(new) {
        changes
            .push((Field::Test(0), Change { what: "the order of criteria".into(), from: order(old), to: order(new) }));
    }
    changes
}

/// How two rules differ: in their plans, and in the content that they freeze under the same name.
pub fn changes<'a>(old: &'a Sealed, new: &'a Sealed) -> Vec<Change> {
    let mut changes: Vec<Change> = differences(&old.plan, &new.plan).into_iter().map(|(_, change)| change).collect();
    let by_name =
        |sealed: &'a Sealed| sealed.pins().map(|pin| ((&pin.repo, &pin.path), pin)).collect::<BTreeMap<_, _>>();
    let (before, after) = (by_name(old), by_name(new));
    let kept: BTreeSet<_> = old.pins().map(|pin| (&pin.repo, &pin.path, pin.blob)).collect();
    // Where the plan names other files, that is the change, and is listed already.
    let names_the_same = old.plan.documents == new.plan.documents && old.plan.inputs == new.plan.inputs;
    let at = |pin: &&Pin| format!("as at {}", pin.commit.short());
    for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let is_changed = match (before.get(name), after.get(name)) {
            (Some(_), Some(pin)) => !kept.contains(&(&pin.repo, &pin.path, pin.blob)),
            _ => names_the_same,
        };
        let what = format!("content of {}", cited_path(name.0, name.1));
        changes.extend(is_changed.then(|| Change {
            what,
            from: before.get(name).map(at),
            to: after.get(name).map(at),
        }));
    }
    changes
}
