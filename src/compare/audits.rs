//! What changed between two audits of one project. It is printed as JSON, so its fields are permanent.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::failures::{self, DroppedFailure};
use super::findings::FindingChanges;
use super::rules::{self, Amendment, RuleChange};
use crate::audit::model::{Audit, Entry, Part, Rich, State, Study, Timing, Use};
use crate::audit::{Audited, Qualifiers};
use crate::finding::Code;
use crate::gate::Verdict;
use crate::git::{Digest, ObjectId, cited_path};
use crate::ledger::{Body, OneOrList};
use crate::records::Standing;

#[derive(Default, Serialize)]
pub struct Changes {
    pub repos: Vec<Moved<ObjectId>>,
    /// Verdicts.
    pub studies: Vec<Moved<Verdict>>,
    /// Verdicts with all that qualifies them, so a pass that stops being clean is a change too.
    pub statuses: Vec<Moved<StudyStatus>>,
    pub rules: Vec<RuleChange>,
    /// Rows that only one side has. Results name their evidence.
    pub rows: Vec<RowChange>,
    pub entries: Vec<EntryChange>,
    /// Those that only the later side has, also of a study that is new.
    pub amendments: Vec<Amendment>,
    /// New edits to sealed plans that no amendment records.
    pub plan_edits: Vec<RuleChange>,
    pub findings: FindingChanges,
    /// The standing of imported claims, which is their verdict.
    pub claims: Vec<Moved<Standing>>,
    pub dropped_failures: Vec<DroppedFailure>,
}

/// A side is null where it does not exist.
#[derive(Serialize)]
pub struct Moved<T> {
    pub id: String,
    pub from: Option<T>,
    pub to: Option<T>,
}

#[derive(PartialEq, Serialize)]
pub struct StudyStatus {
    pub state: State,
    pub verdict: Verdict,
    pub timing: Option<Timing>,
    pub clean: bool,
    pub disclosures: Vec<Code>,
    #[serde(skip)]
    pub qualifiers: Qualifiers,
}

impl StudyStatus {
    fn of(study: &Study) -> Self {
        Self {
            state: study.state,
            verdict: study.verdict,
            timing: study.timing(),
            clean: study.is_clean(),
            disclosures: study.disclosures(),
            qualifiers: Qualifiers::of_study(study),
        }
    }
}

#[derive(Serialize)]
pub struct RowChange {
    pub study: String,
    /// "added" or "removed".
    pub change: &'static str,
    pub row: usize,
    pub r#type: &'static str,
    pub evidence: Vec<String>,
}

#[derive(Serialize)]
pub struct EntryChange {
    pub id: String,
    /// "added", "removed" or "changed".
    pub change: &'static str,
    pub parts: Vec<&'static str>,
}

/// Every key of either side, with what each side has for it.
fn paired<K: Ord, T>(
    old: impl Iterator<Item = (K, T)>,
    new: impl Iterator<Item = (K, T)>,
) -> BTreeMap<K, [Option<T>; 2]> {
    let mut pairs: BTreeMap<K, [Option<T>; 2]> = old.map(|(key, value)| (key, [Some(value), None])).collect();
    new.for_each(|(key, value)| pairs.entry(key).or_default()[1] = Some(value));
    pairs
}

impl Changes {
    /// `earlier` is `None` if there was no project yet.
    pub fn between(earlier: Option<&Audited>, later: &Audited) -> Self {
        let nothing = Audit::default();
        let (old, new) = (earlier.map_or(&nothing, |earlier| &earlier.audit), &later.audit);
        let mut changes = Self { plan_edits: rules::new_plan_edits(earlier, later), ..Self::default() };
        let [from, to] = [old, new].map(|audit| audit.repos.iter().filter_map(|repo| Some((&repo.name, repo.commit?))));
        let moved = paired(from, to).into_iter().filter(|(_, [from, to])| from != to);
        changes.repos = moved.map(|(name, [from, to])| Moved { id: name.clone(), from, to }).collect();

        // A study is known by its seal, so a renamed one goes under its new id.
        let seal = |study: &Study| study.rows.first().map(|row| row.hash);
        let ids: BTreeMap<Digest, &String> =
            new.studies.iter().filter_map(|study| Some((seal(study)?, &study.id))).collect();
        let [from, to] = [old, new].map(|audit| {
            audit
                .studies
                .iter()
                .map(|study| (seal(study).and_then(|seal| ids.get(&seal).copied()).unwrap_or(&study.id), &**study))
        });
        let mut renamed = BTreeMap::new();
        for (id, sides) in paired(from, to) {
            renamed.extend(sides[0].filter(|old| old.id != *id).map(|old| (old.id.as_str(), id.as_str())));
            changes.add_study(id, sides);
        }
        changes.findings = FindingChanges::between(old, new, &renamed);
        changes.dropped_failures = failures::dropped(old, new, &renamed);
        let moved = paired(standings(old), standings(new)).into_iter().filter(|(_, [from, to])| from != to);
        changes.claims = moved.map(|((id, _), [from, to])| Moved { id: id.to_owned(), from, to }).collect();

        let [from, to] =
            [old, new].map(|audit| audit.entries.iter().map(move |entry| (&entry.id, parts(audit, entry))));
        for (id, sides) in paired(from, to) {
            let (change, parts): (_, Vec<&str>) = match sides {
                [Some(old), Some(new)] if old == new => continue,
                [Some(old), Some(new)] => {
                    ("changed", old.iter().zip(&new).filter(|(a, b)| a != b).map(|(a, _)| a.0).collect())
                }
                [None, _] => ("added", Vec::new()),
                [_, None] => ("removed", Vec::new()),
            };
            changes.entries.push(EntryChange { id: id.clone(), change, parts });
        }
        changes
    }

    fn add_study(&mut self, id: &str, sides: [Option<&Study>; 2]) {
        let [from, to] = sides.map(|study| study.map(|study| study.verdict));
        self.studies.extend((from != to).then(|| Moved { id: id.to_owned(), from, to }));
        let [from, to] = sides.map(|study| study.map(StudyStatus::of));
        self.statuses.extend((from != to).then(|| Moved { id: id.to_owned(), from, to }));
        if let [old, Some(new)] = sides {
            self.rules.extend(old.into_iter().flat_map(|old| rules::changes(old, new)));
            self.amendments.extend(rules::new_amendments(old, new));
        }
        let [old, new] = sides.map(|study| study.map_or(&[][..], |study| &study.rows));
        for (change, rows, others) in [("removed", old, new), ("added", new, old)] {
            let others: BTreeSet<Digest> = others.iter().map(|row| row.hash).collect();
            for row in rows.iter().filter(|row| !others.contains(&row.hash)) {
                let pins = match &row.row.body {
                    Body::Result(recorded) => recorded.inputs.values().flat_map(OneOrList::as_slice).collect(),
                    _ => Vec::new(),
                };
                let evidence =
                    pins.iter().map(|pin| format!("{}@{}", cited_path(&pin.repo, &pin.path), pin.commit.short()));
                let (study, r#type) = (id.to_owned(), row.row.body.word());
                self.rows.push(RowChange { study, change, row: row.line, r#type, evidence: evidence.collect() });
            }
        }
    }
}

/// Each claim's standing, by its id and by how many claims with that id it makes.
fn standings(audit: &Audit) -> impl Iterator<Item = ((&str, usize), Standing)> {
    let mut met = BTreeMap::<&str, usize>::new();
    audit.records.claims.iter().map(move |claim| {
        let count = met.entry(&claim.id).or_default();
        *count += 1;
        ((claim.id.as_str(), *count), claim.standing)
    })
}

/// What a reader sees of an entry, part by part, with live values as they read and evidence by its content.
fn parts(audit: &Audit, entry: &Entry) -> Vec<(&'static str, Vec<String>)> {
    let word = |part: &Part| match part {
        Part::Html(text) | Part::Broken(text) | Part::Cite { inner: text, .. } => text.clone(),
        Part::Entry { entry, words } => format!("{}{words:?}", audit.entries[*entry].id),
        Part::Reference { key, year_only } => format!("{year_only}{:?}", audit.references.get(key).map(|it| &it.work)),
        Part::Live(live) => format!("{:?}", live.text),
    };
    let said = |texts: Vec<&Rich>| texts.iter().map(|rich| rich.parts.iter().map(word).collect()).collect();
    let cells = entry.tables.iter().flat_map(|table| &table.rows).flat_map(|row| &row.cells);
    let links = entry.related.iter().chain(&entry.depends_on).map(|other| audit.entries[*other].id.clone());
    let content = |used: &Use| match used {
        Use::Cited(cited) => Some(Digest::of(cited.file.passages(&cited.lines).ok()?.concat().as_bytes()).to_string()),
        _ => None,
    };
    let evidence = entry.uses.iter().map(|used| content(used).unwrap_or_else(|| used.file().blob.to_string()));
    vec![
        ("title", [&entry.title, &entry.kind].into_iter().chain(&entry.aliases).chain(&entry.was).cloned().collect()),
        ("definition", said(entry.definition.iter().collect())),
        ("example", said(entry.example.iter().collect())),
        ("equation", entry.equations.iter().map(|equation| equation.html.clone()).collect()),
        ("conditions", said(entry.conditions.iter().collect())),
        ("history", said(entry.known_as.iter().chain(&entry.first_stated).chain(&entry.standing).collect())),
        ("measurements", said(entry.measurements.iter().flat_map(|each| [&each.place, &each.numbers]).collect())),
        ("tables", cells.map(|cell| format!("{:?}", cell.value.text)).collect()),
        ("values", entry.values.iter().map(|it| format!("{} {:?}", it.name.value, it.text.as_ref().ok())).collect()),
        (
            "sections",
            entry
                .sections
                .iter()
                .flat_map(|each| said(vec![&each.body]).into_iter().chain([each.title.clone()]))
                .collect(),
        ),
        ("studies", entry.studies.iter().map(|study| audit.studies[*study].id.clone()).collect()),
        ("links", links.collect()),
        ("evidence", evidence.collect()),
        ("reviewed", entry.reviewed.iter().map(ToString::to_string).collect()),
    ]
}
