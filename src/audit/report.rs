//! The report: an audit as JSON. Scripts rely on it, so its fields are permanent.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::model::{Audit, Basis, Claim, Document, Entry, Evidence, State, Study, StudyResult, Timing};
use crate::finding::{Code, Finding};
use crate::gate::{Outcome, Subject, Verdict};
use crate::git::{Digest, ObjectId};
use crate::ledger::{Decision, OneOrList};
use crate::trust::signatures::Signature;
use crate::trust::timestamp::{Timestamp, rfc_3339};

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Report<'a> {
    format: u32,
    repos: BTreeMap<&'a str, Value>,
    entries: Vec<EntryReport<'a>>,
    studies: Vec<StudyReport<'a>>,
    claims: Vec<Value>,
    documents: Vec<Value>,
    unclaimed_results: &'a [String],
    findings: Vec<&'a Finding>,
}

#[derive(Serialize)]
struct EntryReport<'a> {
    id: &'a str,
    title: &'a str,
    kind: &'a str,
    page: String,
    links: Vec<&'a str>,
    backlinks: Vec<&'a str>,
    studies: Vec<&'a str>,
    claims: Vec<usize>,
}

#[derive(Serialize)]
struct StudyReport<'a> {
    id: &'a str,
    title: &'a str,
    page: String,
    state: State,
    verdict: Verdict,
    timing: Option<Timing>,
    clean: bool,
    disclosures: Vec<Code>,
    decision: Option<Decision>,
    registration: Option<&'a str>,
    /// The first row that holds that link.
    registration_row: Option<usize>,
    signatures: Vec<SignatureReport<'a>>,
    /// The row of the result that the verdict is taken from.
    headline: Option<usize>,
    results: Vec<ResultReport<'a>>,
    unrecorded: Vec<Value>,
    timestamps: Vec<Value>,
}

#[derive(Serialize)]
struct SignatureReport<'a> {
    row: usize,
    #[serde(flatten)]
    signature: &'a Signature,
}

#[derive(Serialize)]
struct ResultReport<'a> {
    row: usize,
    exploratory: bool,
    retracted: bool,
    rule: usize,
    verdict: Verdict,
    timing: Option<Timing>,
    basis: Option<Basis>,
    document_timing: Option<Timing>,
    under: Vec<VerdictUnderRule>,
    inputs: BTreeMap<&'a str, OneOrList<PinReport<'a>>>,
    subjects: Vec<SubjectReport<'a>>,
}

#[derive(Serialize)]
struct VerdictUnderRule {
    rule: usize,
    verdict: Verdict,
}

#[derive(Serialize)]
struct PinReport<'a> {
    repo: &'a str,
    commit: ObjectId,
    path: &'a str,
    sha256: Digest,
    /// The row's commit, when the content was read at another.
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded_commit: Option<ObjectId>,
}

#[derive(Serialize)]
struct SubjectReport<'a> {
    label: Option<&'a str>,
    verdict: Verdict,
    criteria: Vec<CriterionReport<'a>>,
}

#[derive(Serialize)]
struct CriterionReport<'a> {
    id: &'a str,
    verdict: Verdict,
    left: Option<f64>,
    right: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tests: Vec<TestReport<'a>>,
    /// Whether it rests on more tests than are listed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    more_tests: bool,
}

#[derive(Serialize)]
struct TestReport<'a> {
    call: &'a str,
    text: &'a str,
}

/// Who reads a report. What depends on one clone stays out of the site's.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Terminal,
    Site,
}

impl Audit {
    pub fn report(&self, reader: Reader) -> String {
        let report = Report {
            format: FORMAT,
            repos: self.repos.iter().map(|repo| (repo.name.as_str(), json!({ "commit": repo.commit }))).collect(),
            entries: self.entries.iter().map(|entry| self.entry_report(entry)).collect(),
            studies: self.studies.iter().map(|study| study_report(study)).collect(),
            claims: self.records.claims.iter().map(claim).collect(),
            documents: self
                .records
                .documents
                .iter()
                .map(|own| document(own, self.settings.results.is_some()))
                .collect(),
            unclaimed_results: &self.records.unclaimed_results,
            findings: self
                .findings
                .iter()
                .filter(|finding| reader == Reader::Terminal || finding.code != Code::PinBehind)
                .collect(),
        };
        serde_json::to_string(&report).expect("a report has only strings as keys")
    }

    fn entry_report<'a>(&'a self, entry: &'a Entry) -> EntryReport<'a> {
        let ids = |entries: &[usize]| {
            let mut ids: Vec<&str> = entries.iter().map(|entry| self.entries[*entry].id.as_str()).collect();
            ids.sort_unstable();
            ids
        };
        let claims = entry.imported.cited.claims.iter().chain(&entry.imported.see_also.claims);
        EntryReport {
            id: &entry.id,
            title: &entry.typed_title,
            kind: &entry.kind,
            page: format!("entry/{}.html", entry.id),
            links: ids(&entry.links),
            backlinks: ids(&entry.backlinks),
            studies: entry.studies.iter().map(|study| self.studies[*study].id.as_str()).collect(),
            claims: claims.map(|claim| self.records.claims[*claim].line).collect(),
        }
    }
}

/// One item of the report's `studies`, as JSON.
pub fn report_of_study(study: &Study) -> String {
    serde_json::to_string(&study_report(study)).expect("a report has only strings as keys")
}

fn study_report(study: &Study) -> StudyReport<'_> {
    let unrecorded = study.unrecorded.iter();
    StudyReport {
        id: &study.id,
        title: &study.plan.title,
        page: format!("study/{}.html", study.id),
        state: study.state,
        verdict: study.verdict,
        timing: study.timing(),
        clean: study.is_clean(),
        disclosures: study.disclosures(),
        decision: study.decision,
        registration: study.registration.as_ref().map(|own| own.url.as_str()),
        registration_row: study.registration.as_ref().and_then(|own| own.row),
        signatures: (study.rows.iter())
            .filter_map(|row| Some(SignatureReport { row: row.line, signature: row.signature.as_ref()? }))
            .collect(),
        headline: study.headline().map(|result| result.line),
        results: study.results.iter().map(result).collect(),
        timestamps: study.timestamps.iter().map(timestamp).collect(),
        unrecorded: unrecorded
            .map(|found| json!({ "commit": found.commit, "path": found.path, "verdict": found.verdict }))
            .collect(),
    }
}

fn timestamp(Timestamp { row, time, file, witness }: &Timestamp) -> Value {
    let unless_withheld = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    json!({
        "row": row,
        "time": rfc_3339(*time),
        "authority": unless_withheld(&witness.authority),
        "trust": witness.trust,
        "file": unless_withheld(file),
        "root": unless_withheld(&witness.root),
        "root_sha256": unless_withheld(&witness.fingerprint),
    })
}

fn result(result: &StudyResult) -> ResultReport<'_> {
    ResultReport {
        row: result.line,
        exploratory: result.exploratory,
        retracted: result.retracted,
        rule: result.rule,
        verdict: result.judgement.verdict,
        timing: result.timing,
        basis: result.basis,
        document_timing: result.document_timing,
        under: result.under.iter().map(|&(rule, verdict)| VerdictUnderRule { rule, verdict }).collect(),
        inputs: result.inputs.iter().map(|(name, input)| (name.as_str(), input.map(pin))).collect(),
        subjects: result.judgement.subjects.iter().map(subject).collect(),
    }
}

fn pin(Evidence { pin, file }: &Evidence) -> PinReport<'_> {
    let (commit, path) = file.as_ref().map_or((pin.commit, &pin.path), |file| (file.commit, &file.path));
    let recorded_commit = (commit != pin.commit).then_some(pin.commit);
    PinReport { repo: &pin.repo, commit, path, sha256: pin.sha256, recorded_commit }
}

fn subject(subject: &Subject) -> SubjectReport<'_> {
    fn criterion(outcome: &Outcome) -> CriterionReport<'_> {
        let (left, right) = outcome.test.sides.unzip();
        let clauses = outcome.test.clauses.iter().chain(outcome.fails_if.iter().flat_map(|working| &working.clauses));
        let more_tests = clauses.clone().any(|clause| clause.tests.more.is_some());
        let mut seen = BTreeSet::new();
        let tests = clauses.flat_map(|clause| &clause.tests.shown).filter(|test| seen.insert((&test.call, &test.text)));
        let tests = tests.map(|test| TestReport { call: &test.call, text: &test.text }).collect();
        CriterionReport { id: &outcome.id, verdict: outcome.verdict, left, right, tests, more_tests }
    }
    SubjectReport {
        label: subject.label.as_deref(),
        verdict: subject.verdict,
        criteria: subject.criteria.iter().map(criterion).collect(),
    }
}

fn claim(claim: &Claim) -> Value {
    json!({
        "id": claim.id,
        "classes": claim.classes,
        "standing": claim.standing,
        "repo": claim.source.file.repo,
        "file": claim.source.file.path,
        "line": claim.line,
    })
}

/// Where results are paired by guessing, each says how.
fn document(document: &Document, is_guessed: bool) -> Value {
    let results = document.results.iter().map(|result| match is_guessed {
        true => json!({ "path": result.path, "timing": result.timing, "pairing": result.pairing }),
        false => json!({ "path": result.path, "timing": result.timing }),
    });
    let late = document.edits.iter().filter(|edit| edit.follows_a_result);
    let amendments = document.amendments.iter().map(
        |own| json!({ "path": own.text.file.path, "commit": own.commit.id, "after_result": own.follows_a_result }),
    );
    json!({
        "repo": document.repo,
        "path": document.path,
        "id": document.id,
        "page": format!("document/{}.html", document.slug),
        "sealed_in": document.sealed_in.as_ref().map(|commit| commit.id),
        "hash_at_seal": document.hash_at_seal,
        "hash_now": document.hash_now,
        "edits": document.edits.iter().map(|edit| edit.commit.id).collect::<Vec<_>>(),
        "edits_after_result": late.map(|edit| json!({ "commit": edit.commit.id, "only_adds": edit.diff.only_adds() })).collect::<Vec<_>>(),
        "amendments": amendments.collect::<Vec<_>>(),
        "deleted": document.deleted_in.is_some(),
        "results": results.collect::<Vec<_>>(),
    })
}
