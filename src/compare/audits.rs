//! What changed between two audits of one project. It is printed as JSON, so its fields are permanent.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::failures::{self, DroppedFailure};
use super::findings::FindingChanges;
use super::identities::Studies;
use super::rules::{self, Amendment, Means, RuleChange};
use super::{settings, worsened};
use crate::audit::model::{Audit, Change, Claim, Entry, Part, Rich, State, Study, Timing, Use};
use crate::audit::{Audited, Qualifiers};
use crate::credentials;
use crate::finding::Code;
use crate::gate::Verdict;
use crate::git::{Digest, ObjectId, cited_path};
use crate::ledger::{Body, Decision, OneOrList};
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
    pub renamed: Vec<Renamed>,
    /// Ids that have passed from one study to another, so that whatever names them shows another verdict.
    pub reused_ids: Vec<Moved<StudyStatus>>,
    /// What each new seal asks for.
    pub seals: Vec<RuleChange>,
    pub settings: Vec<Change>,
    pub rewound_repos: Vec<String>,
    pub reworded_claims: Vec<String>,
    /// Each study's last `go` or `no-go`.
    pub decisions: Vec<Moved<Decision>>,
}

#[derive(Serialize)]
pub struct Renamed {
    pub from: String,
    pub to: String,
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
    /// A result's own, on the side that has the row.
    pub verdict: Option<Verdict>,
    pub exploratory: bool,
}

#[derive(Serialize)]
pub struct EntryChange {
    pub id: String,
    /// "added", "removed" or "changed".
    pub change: &'static str,
    pub parts: Vec<&'static str>,
}

/// Every key of either side, with what each side has for it.
pub(super) fn paired<K: Ord, T>(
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
        let studies = Studies::of(old, new);
        let mut changes =
            Self { plan_edits: rules::new_plan_edits(earlier, later, &studies.renamed), ..Self::default() };
        let [from, to] = [old, new].map(|audit| audit.repos.iter().filter_map(|repo| Some((&repo.name, repo.commit?))));
        let moved = paired(from, to).into_iter().filter(|(_, [from, to])| from != to);
        changes.repos = moved.map(|(name, [from, to])| Moved { id: name.clone(), from, to }).collect();

        studies.pairs.iter().for_each(|pair| changes.add_study(pair.id, pair.sides));
        changes.renamed =
            studies.renamed.iter().map(|(from, to)| Renamed { from: from.to_string(), to: to.to_string() }).collect();
        for [old, new] in &studies.reused {
            let [from, to] = [old, new].map(|study| Some(StudyStatus::of(study)));
            changes.reused_ids.push(Moved { id: new.id.clone(), from, to });
            changes
                .rules
                .extend(rules::changes(old, new).into_iter().map(|rule| RuleChange { means: Means::Reuse, ..rule }));
        }
        let mut worsened = Vec::new();
        if let Some(earlier) = earlier {
            let repos = [&*earlier.workspace.repos, &*later.workspace.repos];
            worsened.extend(studies.lasting().flat_map(|sides| worsened::findings(sides, repos)));
            changes.settings = settings::changes(earlier, later);
            changes.rewound_repos = settings::rewound_repos(earlier, later);
        }
        changes.findings = FindingChanges::between(old, new, &studies, &worsened);
        changes.dropped_failures = failures::dropped(old, new, &studies.renamed);
        for ((id, _), sides) in paired(claims(old), claims(new)) {
            let [from, to] = sides.map(|claim| claim.map(|claim| claim.standing));
            changes.claims.extend((from != to).then(|| Moved { id: id.to_owned(), from, to }));
            if let [Some(from), Some(to)] = sides
                && said(old, &from.text) != said(new, &to.text)
            {
                changes.reworded_claims.push(id.to_owned());
            }
        }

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
        changes.hide_credentials();
        changes
    }

    /// A job's log may be more public than the repository.
    fn hide_credentials(&mut self) {
        let rules =
            self.rules.iter_mut().chain(&mut self.plan_edits).chain(&mut self.seals).map(|rule| &mut rule.change);
        let mut texts = Vec::new();
        let mut changes: Vec<&mut Change> = rules.chain(&mut self.settings).collect();
        for amendment in &mut self.amendments {
            changes.extend(&mut amendment.changes);
            texts.push(&mut amendment.reason);
        }
        texts.extend(changes.into_iter().flat_map(|change| [&mut change.from, &mut change.to]));
        texts.into_iter().flatten().for_each(|text| *text = credentials::hide(text).into_owned());
    }

    fn add_study(&mut self, id: &str, sides: [Option<&Study>; 2]) {
        let [from, to] = sides.map(|study| study.map(|study| study.verdict));
        self.studies.extend((from != to).then(|| Moved { id: id.to_owned(), from, to }));
        let [from, to] = sides.map(|study| study.map(StudyStatus::of));
        self.statuses.extend((from != to).then(|| Moved { id: id.to_owned(), from, to }));
        let [from, to] = sides.map(|study| study.and_then(|study| study.decision));
        self.decisions.extend((from != to).then(|| Moved { id: id.to_owned(), from, to }));
        if let [old, Some(new)] = sides {
            self.rules.extend(old.into_iter().flat_map(|old| rules::changes(old, new)));
            self.amendments.extend(rules::new_amendments(old, new));
            self.seals.extend(rules::new_seal(old, new));
        }
        let [old, new] = sides.map(|study| study.map_or(&[][..], |study| &study.rows));
        for (change, side, rows, others) in [("removed", sides[0], old, new), ("added", sides[1], new, old)] {
            let others: BTreeSet<Digest> = others.iter().map(|row| row.hash).collect();
            for row in rows.iter().filter(|row| !others.contains(&row.hash)) {
                let pins = match &row.row.body {
                    Body::Result(recorded) => recorded.inputs.values().flat_map(OneOrList::as_slice).collect(),
                    _ => Vec::new(),
                };
                let evidence =
                    pins.iter().map(|pin| format!("{}@{}", cited_path(&pin.repo, &pin.path), pin.commit.short()));
                let (study, r#type) = (id.to_owned(), row.row.body.word());
                let result = side.and_then(|study| Some(&study.results[study.result_at(row.line)?]));
                self.rows.push(RowChange {
                    study,
                    change,
                    row: row.line,
                    r#type,
                    evidence: evidence.collect(),
                    verdict: result.map(|result| result.judgement.verdict),
                    exploratory: result.is_some_and(|result| result.exploratory),
                });
            }
        }
    }
}

/// Each claim, by its id and by how many claims with that id it makes.
fn claims(audit: &Audit) -> impl Iterator<Item = ((&str, usize), &Claim)> {
    let mut met = BTreeMap::<&str, usize>::new();
    audit.records.claims.iter().map(move |claim| {
        let count = met.entry(&claim.id).or_default();
        *count += 1;
        ((claim.id.as_str(), *count), claim)
    })
}

/// A text, with its live values as they read.
fn said(audit: &Audit, text: &Rich) -> String {
    let word = |part: &Part| match part {
        Part::Html(text) | Part::Broken(text) | Part::Cite { inner: text, .. } => text.clone(),
        Part::Entry { entry, words } => format!("{}{words:?}", audit.entries[*entry].id),
        Part::Reference { key, year_only } => format!("{year_only}{:?}", audit.references.get(key).map(|it| &it.work)),
        Part::Live(live) => format!("{:?}", live.text),
    };
    text.parts.iter().map(word).collect()
}

/// What a reader sees of an entry, part by part, with evidence by its content.
fn parts(audit: &Audit, entry: &Entry) -> Vec<(&'static str, Vec<String>)> {
    let said = |texts: Vec<&Rich>| texts.iter().map(|text| said(audit, text)).collect::<Vec<_>>();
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
