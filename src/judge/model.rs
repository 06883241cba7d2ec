//! A study as it was judged. Rows are named by their line in the ledger file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use super::deviations::model::*;
pub use super::registration::Registration;
use crate::data::{Edition, Origin, Reader};
use crate::diff::Diff;
use crate::finding::{Code, Finding, Severity, Span};
use crate::gate::{Judgement, Verdict};
use crate::git::{Digest, Excerpt, ObjectId, PinnedFile};
use crate::ledger::{Decision, OneOrList, Pin, Row};
use crate::project::plan::Plan;
use crate::trust::signatures::Signature;
use crate::trust::timestamp::Timestamp;
use crate::workspace::datasets::{Bound, Read};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum State {
    Draft,
    Sealed,
    Scored,
    Withdrawn,
}

impl State {
    pub fn word(self) -> &'static str {
        self.into()
    }
}

/// How a rule stands to evidence. Of several timings, the least is the one that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Timing {
    Retrospective,
    SameCommit,
    Unknown,
    Unordered,
    Prospective,
}

impl Timing {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn word(self) -> &'static str {
        self.into()
    }
}

/// What shows that a rule came first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Basis {
    Ancestry,
    Hash,
}

#[derive(Debug)]
pub struct Study {
    pub id: String,
    /// The plan last sealed, or the draft.
    pub plan: Plan,
    /// Where the plan's claim is typed.
    pub claim_at: Span,
    pub registration: Option<Registration>,
    pub state: State,
    /// The headline's, but never `pass` while the ledger is in doubt.
    pub verdict: Verdict,
    /// An index into `results`.
    pub headline: Option<usize>,
    /// The last one.
    pub decision: Option<Decision>,
    /// The timeline.
    pub rows: Vec<StudyRow>,
    /// The tokens that verify, by row and then by time.
    pub timestamps: Vec<Timestamp>,
    /// The seal, then each amendment.
    pub rules: Vec<StudyRule>,
    pub results: Vec<StudyResult>,
    /// How many different sets of evidence the results record.
    pub attempts: usize,
    pub unrecorded: Vec<Unrecorded>,
    pub edits: Vec<DocumentEdit>,
    pub deviations: Deviations,
    /// What each origin in a result's working stands for.
    pub reads: BTreeMap<Origin, Read>,
    /// The inputs of each of `results`, for live values.
    pub result_values: Vec<Bound>,
    /// By the line of a row that has text, the inputs of what was the headline when it was written.
    pub row_values: BTreeMap<usize, Bound>,
    /// Whether judging met an error. One in its texts, such as a dead link, has no bearing on the verdict.
    pub(super) is_in_error: bool,
    pub findings: Vec<Finding>,
}

impl Study {
    pub fn headline(&self) -> Option<&StudyResult> {
        self.headline.map(|index| &self.results[index])
    }

    pub fn timing(&self) -> Option<Timing> {
        self.headline().and_then(|result| result.timing)
    }

    /// The codes of its disclosures, each once, in the manual's order.
    pub fn disclosures(&self) -> Vec<Code> {
        let disclosed = self.findings.iter().filter(|finding| finding.severity == Severity::Disclosure);
        disclosed.map(|finding| finding.code).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether it is a pass that a reader may take at its word: prospective, standing, and with nothing to disclose.
    pub fn is_clean(&self) -> bool {
        self.verdict == Verdict::Pass
            && self.state == State::Scored
            && self.timing() == Some(Timing::Prospective)
            && !self.is_in_error
            && self.disclosures().is_empty()
    }

    /// "attempt 2 of 3" for a result, when there are several.
    pub fn attempt(&self, result: usize) -> Option<String> {
        (self.attempts > 1).then(|| format!("attempt {} of {}", self.results[result].attempt, self.attempts))
    }

    /// Whether what rests on it rests on a failure.
    pub fn has_failed(&self) -> bool {
        self.verdict == Verdict::Fail || self.state == State::Withdrawn
    }

    /// How the rule that gave a result's verdict reads an input. Another rule may be the only one to name it.
    pub fn reader(&self, result: &StudyResult, input: &str) -> Reader {
        let mut rules = self.rule(result.rule).into_iter().chain(self.rules.iter().rev());
        let rule = rules.find(|rule| rule.plan.inputs.contains_key(input));
        rule.map(|rule| rule.plan.reader(input, rule.edition)).unwrap_or_default()
    }

    /// The rule that gave the verdict, or else the newest.
    pub fn governing_rule(&self) -> Option<&StudyRule> {
        self.headline().and_then(|result| self.rule(result.rule)).or(self.rules.last())
    }

    /// The index in `results` of the result in a row.
    pub fn result_at(&self, line: usize) -> Option<usize> {
        self.results.binary_search_by_key(&line, |result| result.line).ok()
    }

    pub fn rule(&self, line: usize) -> Option<&StudyRule> {
        self.rules.iter().find(|rule| rule.line == line)
    }
}

#[derive(Clone, Debug)]
pub struct StudyRow {
    pub line: usize,
    pub hash: Digest,
    pub row: Row,
    /// The first commits that hold it. None if it is not committed yet.
    pub commits: Vec<ObjectId>,
    /// `None` unless the project names signers.
    pub signature: Option<Signature>,
    /// The lines of the results that a decision was made on, or of the one that a correction retracts.
    pub concerns: Vec<usize>,
    /// For each row that a correction owns up to losing, what it was: "a result (fail) by …".
    pub lost: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct StudyRule {
    pub line: usize,
    pub plan: Plan,
    pub edition: Edition,
    /// The files of its fixed inputs.
    pub fixed: Vec<Arc<PinnedFile>>,
    /// The frozen documents that could be read.
    pub documents: Vec<Excerpt>,
    /// How it differs from the rule before it.
    pub changes: Vec<Change>,
    /// How its frozen text differs from that of the rule before it.
    pub rewordings: Vec<Rewording>,
}

/// A document that an amendment freezes with other words than the rule before it.
#[derive(Clone, Debug)]
pub struct Rewording {
    pub before: Excerpt,
    pub after: Excerpt,
    pub diff: Diff,
}

/// One difference between two plans. A side is `None` where the plan lacks that part.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Change {
    /// Such as "criterion margin: test".
    pub what: String,
    pub from: Option<String>,
    pub to: Option<String>,
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [from, to] =
            [&self.from, &self.to].map(|side| side.as_ref().map_or("none".into(), |text| format!("`{text}`")));
        write!(f, "{}: {from} -> {to}", self.what)
    }
}

#[derive(Clone, Debug)]
pub struct StudyResult {
    pub line: usize,
    /// Counted from 1. Rows that record the same values share a number.
    pub attempt: usize,
    pub exploratory: bool,
    pub retracted: bool,
    /// The rule that gave the verdict.
    pub rule: usize,
    /// The governing rule. It differs from `rule` if it left the result undecidable and a later rule decided.
    pub governing: usize,
    /// Undecidable, with no subjects, if the evidence cannot be read.
    pub judgement: Judgement,
    /// `None` if the evidence cannot be read.
    pub timing: Option<Timing>,
    pub basis: Option<Basis>,
    /// Where the file that decides `timing` first appears.
    pub first_seen: Option<FirstSeen>,
    pub document_timing: Option<Timing>,
    /// Each rule, and the verdict under it.
    pub under: Vec<(usize, Verdict)>,
    pub inputs: BTreeMap<String, OneOrList<Evidence>>,
}

/// The earliest commits that hold a file's content, which may have had another path there.
#[derive(Clone, Debug)]
pub struct FirstSeen {
    pub repo: String,
    pub path: String,
    pub commits: Vec<ObjectId>,
}

#[derive(Clone, Debug)]
pub struct Evidence {
    /// As the row holds it.
    pub pin: Pin,
    /// Where it was read: another commit than the pin's if that one is gone. `None` if it cannot be read.
    pub file: Option<Arc<PinnedFile>>,
}

/// A file by which a state of the evidence differs from those that are recorded, with the whole state's verdict.
#[derive(Clone, Debug)]
pub struct Unrecorded {
    pub repo: String,
    pub commit: ObjectId,
    pub path: String,
    pub verdict: Verdict,
    pub is_readable: bool,
}

impl Unrecorded {
    pub fn is_of_the_same_state(&self, other: &Self) -> bool {
        (&self.repo, self.commit, self.verdict) == (&other.repo, other.commit, other.verdict)
    }
}

/// A frozen document whose text was not always what was frozen.
#[derive(Clone, Debug)]
pub struct DocumentEdit {
    pub frozen: Excerpt,
    /// The commit that was compared: the pinned one, or one at which evidence was made.
    pub now: ObjectId,
    /// `None` if the file is gone or is not text.
    pub diff: Option<Diff>,
}
