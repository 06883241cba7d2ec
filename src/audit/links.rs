//! How entries and studies stand to one another: backlinks, inherited failures, stages, shared evidence and cited plans.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::model::{Claim, Entry, Part, Records, Study, StudyIndex, StudyLinks};
use crate::finding::{Code, Finding, Span};
use crate::git::cited_path;
use crate::ledger::{self, OneOrList};
use crate::workspace::Workspace;

/// The most failures that an entry is said to rest on.
pub const FAILURE_LIMIT: usize = 50;
/// The most names in a message.
const NAMED: usize = 8;

/// Every node, each after those that it leads to; and the last few nodes of each cycle met.
fn depth_first<'a>(count: usize, next: impl Fn(usize) -> &'a [usize]) -> (Vec<usize>, Vec<Vec<usize>>) {
    let (mut order, mut cycles) = (Vec::with_capacity(count), Vec::new());
    let (mut met, mut depth) = (vec![false; count], vec![None; count]);
    for start in 0..count {
        let mut stack = if std::mem::replace(&mut met[start], true) { Vec::new() } else { vec![(start, 0)] };
        while let Some(&(node, taken)) = stack.last() {
            let top = stack.len() - 1;
            (depth[node], stack[top].1) = (Some(top), taken + 1);
            match next(node).get(taken).map(|to| (*to, depth[*to])) {
                Some((_, Some(from))) => {
                    cycles.push(stack[from..].iter().rev().take(NAMED).rev().map(|(node, _)| *node).collect())
                }
                Some((to, None)) => stack.extend((!std::mem::replace(&mut met[to], true)).then_some((to, 0))),
                None => {
                    depth[node] = None;
                    order.push(node);
                    stack.pop();
                }
            }
        }
    }
    (order, cycles)
}

fn cycle_finding<'a>(key: &str, cycle: &[usize], id: impl Fn(usize) -> &'a str, at: &Span) -> Finding {
    let ids: Vec<&str> = cycle.last().into_iter().chain(cycle).map(|node| id(*node)).collect();
    Finding::new(
        Code::Config,
        at,
        format!("`{key}` goes round in a cycle: {}", ids.join(" → ")),
        "remove one of these steps",
    )
}

/// Fills in what each entry owes to the others. `depends_on_places` has, for each entry, where that key was typed.
pub fn link_entries(entries: &mut [Entry], depends_on_places: &[Option<Span>]) {
    for from in 0..entries.len() {
        entries[from].links.retain(|to| *to != from);
        for to in entries[from].links.clone() {
            entries[to].backlinks.push(from);
        }
        for to in entries[from].depends_on.clone() {
            entries[to].dependents.push(from);
        }
    }
    let (order, cycles) = depth_first(entries.len(), |entry| &entries[entry].depends_on);
    for cycle in cycles {
        let last = cycle[cycle.len() - 1];
        let place = depends_on_places[last].as_ref();
        let finding = place.map(|at| cycle_finding("depends_on", &cycle, |entry| &entries[entry].id, at));
        entries[last].findings.extend(finding);
    }
    for index in order {
        let direct = entries[index].depends_on.iter().filter(|other| entries[**other].has_failure);
        let inherited = entries[index].depends_on.iter().flat_map(|other| &entries[*other].rests_on_failures);
        let mut met = BTreeSet::from([index]);
        let failures: Vec<usize> =
            direct.chain(inherited).copied().filter(|entry| met.insert(*entry)).take(FAILURE_LIMIT).collect();
        if !failures.is_empty() {
            let names: Vec<String> =
                failures.iter().take(NAMED).map(|entry| format!("`{}`", entries[*entry].id)).collect();
            let more = if failures.len() > NAMED { " and more" } else { "" };
            let message = format!(
                "`{}` rests on {}{more}, where a study failed or was withdrawn or a claim is refuted",
                entries[index].id,
                names.join(", ")
            );
            let hint = "check that the entry still holds";
            let place = depends_on_places[index].as_ref();
            entries[index].findings.extend(place.map(|at| Finding::new(Code::RestsOnFailure, at, message, hint)));
        }
        entries[index].rests_on_failures = failures;
    }
}

/// Each study's links, the sequence of stage gates, and any cycle among those.
pub fn link_studies(
    workspace: &Workspace,
    studies: &[Arc<Study>],
    entries: &[Entry],
) -> (Vec<StudyLinks>, Vec<StudyIndex>, Vec<Finding>) {
    let mut links = vec![StudyLinks::default(); studies.len()];
    for (index, entry) in entries.iter().enumerate() {
        entry.studies.iter().for_each(|study| links[*study].entries.push(index));
    }
    let mut users: BTreeMap<String, BTreeSet<StudyIndex>> = BTreeMap::new();
    for (index, study) in studies.iter().enumerate() {
        for earlier in study.plan.after.iter().filter_map(|id| workspace.ledger.named(id)) {
            links[index].after.push(earlier);
            links[earlier].before.push(index);
        }
        let plans = study.rules.iter().map(|rule| &rule.plan).chain([&study.plan]);
        let planned =
            plans.flat_map(|plan| plan.inputs.values().chain(&plan.documents)).map(|cited| (&cited.repo, &cited.path));
        let recorded = study.results.iter().flat_map(|result| result.inputs.values()).flat_map(OneOrList::as_slice);
        for (repo, path) in planned.chain(recorded.map(|evidence| (&evidence.pin.repo, &evidence.pin.path))) {
            users.entry(cited_path(repo, path)).or_default().insert(index);
        }
    }
    for (name, users) in users.into_iter().filter(|(_, users)| users.len() > 1) {
        let users: Arc<[StudyIndex]> = users.into_iter().collect();
        users.iter().for_each(|study| links[*study].shared.push((name.clone(), users.clone())));
    }
    let (mut stages, cycles) = depth_first(studies.len(), |study| &links[study].after);
    stages.retain(|study| !links[*study].after.is_empty() || !links[*study].before.is_empty());
    let finding = |cycle: Vec<usize>| {
        let at = Span::of_name(&ledger::plan_path(&studies[cycle[cycle.len() - 1]].id));
        cycle_finding("after", &cycle, |study| &studies[study].id, &at)
    };
    (links, stages, cycles.into_iter().map(finding).collect())
}

/// For each claim, the registered documents that its row cites, under their present or any former path.
pub fn link_claims(records: &Records) -> Vec<Vec<usize>> {
    let mut by_path = BTreeMap::new();
    for (index, document) in records.documents.iter().enumerate() {
        for rename in &document.renames {
            by_path.entry((&document.repo, &rename.from)).or_insert(index);
        }
        by_path.insert((&document.repo, &document.path), index);
    }
    let cited_by = |claim: &Claim| {
        let texts = claim.cells.iter().map(|(_, cell)| cell).chain([&claim.name, &claim.text]);
        let cited = texts.flat_map(|text| &text.parts).filter_map(|part| match part {
            Part::Cite { excerpt, .. } => by_path.get(&(&excerpt.file.repo, &excerpt.file.path)).copied(),
            _ => None,
        });
        BTreeSet::from_iter(cited).into_iter().collect()
    };
    records.claims.iter().map(cited_by).collect()
}
