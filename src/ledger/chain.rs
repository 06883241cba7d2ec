//! One study's rows, read from their file and checked to form a chain.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::parse::{RESTORE, parse_row};
use super::{Body, Decided, Recorded, Row, Sealed};
use crate::finding::{Code, Fault, Finding, SourceFile, Span};
use crate::git::{Citation, Digest};
use crate::text;

/// A file with more faults than this is no ledger at all, and listing them helps nobody.
const MOST_FAULTS: usize = 20;

/// A row in its place.
#[derive(Clone, Debug)]
pub struct Link {
    pub line: usize,
    pub hash: Digest,
    pub row: Row,
}

pub struct Chain {
    pub source: Arc<SourceFile>,
    /// The rows that can be read. A line that a merge has repeated counts once.
    pub links: Vec<Link>,
    pub findings: Vec<Finding>,
    /// The index in `links` of each line's hash; `None` for a line that is no row.
    known: FxHashMap<Digest, Option<usize>>,
}

/// The number and text of each line that is not blank.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
}

impl Chain {
    /// `name` is the file's path in the project.
    pub fn parse(name: &str, bytes: &[u8]) -> Self {
        let Some(decoded) = text::decode(bytes) else {
            return Self::unreadable(name, &format!("`{name}` {}", text::NOT_TEXT));
        };
        let source = SourceFile::new(name, decoded);
        let mut chain =
            Self { source: source.clone(), links: Vec::new(), findings: Vec::new(), known: FxHashMap::default() };
        for (line, text) in lines(&source.text) {
            let hash = Digest::of(text.as_bytes());
            if chain.known.contains_key(&hash) {
                continue;
            }
            let row = parse_row(text);
            let fault = row.as_ref().map_or_else(|fault| Some(fault.clone()), |row| chain.chain_fault(row));
            let fault = fault.filter(|_| chain.findings.len() < MOST_FAULTS);
            chain.findings.extend(fault.map(|fault| fault.at(&Span::of_line(&source, line))));
            chain.known.insert(hash, row.is_ok().then_some(chain.links.len()));
            chain.links.extend(row.map(|row| Link { line, hash, row }));
        }
        chain
    }

    pub fn unreadable(name: &str, why: &str) -> Self {
        let finding = Finding::new(Code::ChainBroken, &Span::of_name(name), why, RESTORE);
        Self { findings: vec![finding], ..Self::parse(name, b"") }
    }

    /// Whether some line has this hash, be it a row or not.
    pub fn holds(&self, hash: Digest) -> bool {
        self.known.contains_key(&hash)
    }

    /// Why a row cannot follow those read so far.
    fn chain_fault(&self, row: &Row) -> Option<Fault> {
        let is = |hash: &Digest, wanted: fn(&Body) -> bool| {
            self.known.get(hash).is_some_and(|link| link.is_none_or(|link| wanted(&self.links[link].row.body)))
        };
        let is_result: fn(&Body) -> bool = |body| matches!(body, Body::Result(_));
        let problem = match (&row.body, &row.prev) {
            (Body::Seal(_), None) if self.links.is_empty() => return unsound(row.body.rule()?),
            (Body::Seal(_), _) => {
                let hint =
                    "if two people sealed it, move the second seal and its rows to a study of their own, with its plan";
                return Some(Fault::new(
                    Code::ChainBroken,
                    "a study has one seal, in its first row, and this is another",
                    hint,
                ));
            }
            (_, None) => "this row has no `prev`, and is no seal",
            (_, Some(prev)) if !is(prev, |_| true) => {
                "this row's `prev` names no earlier row, so one was edited, moved or removed"
            }
            (Body::Amend(sealed), _) => return unsound(sealed),
            (Body::Result(recorded), _) if !is(&recorded.rule, |body| body.rule().is_some()) => {
                "this result's governing rule is no earlier seal or amendment"
            }
            (Body::Correction(corrected), _) if corrected.retract.is_some_and(|hash| !is(&hash, is_result)) => {
                "this correction retracts no earlier result"
            }
            (Body::Decision(decided), _) if !decided.results.iter().all(|hash| is(hash, is_result)) => {
                "this decision names a result that is no earlier row"
            }
            _ => return None,
        };
        Some(Fault::new(Code::ChainBroken, problem, RESTORE))
    }

    pub fn span(&self, line: usize) -> Span {
        Span::of_line(&self.source, line)
    }

    pub fn hashes(&self) -> impl Iterator<Item = Digest> {
        self.known.keys().copied()
    }

    pub fn link(&self, hash: Digest) -> Option<&Link> {
        Some(&self.links[(*self.known.get(&hash)?)?])
    }

    /// A row, then the one that its `prev` names, and so on: all that its writer had.
    pub fn lineage<'a>(&'a self, link: &'a Link) -> impl Iterator<Item = &'a Link> {
        std::iter::successors(Some(link), |link| self.link(link.row.prev?).filter(|prev| prev.line < link.line))
    }

    /// Whether the file has no line at all, or does not exist.
    pub fn is_draft(&self) -> bool {
        self.known.is_empty() && self.findings.is_empty()
    }

    /// The seal, then each amendment.
    pub fn rules(&self) -> impl DoubleEndedIterator<Item = (&Link, &Sealed)> {
        self.links.iter().filter_map(|link| Some((link, link.row.body.rule()?)))
    }

    pub fn results(&self) -> impl Iterator<Item = (&Link, &Recorded)> {
        self.links.iter().filter_map(|link| match &link.row.body {
            Body::Result(recorded) => Some((link, recorded)),
            _ => None,
        })
    }

    pub fn decisions(&self) -> impl DoubleEndedIterator<Item = (&Link, &Decided)> {
        self.links.iter().filter_map(|link| match &link.row.body {
            Body::Decision(decided) => Some((link, decided)),
            _ => None,
        })
    }

    pub fn corrections(&self) -> impl Iterator<Item = (&Link, &super::Corrected)> {
        self.links.iter().filter_map(|link| match &link.row.body {
            Body::Correction(corrected) => Some((link, corrected)),
            _ => None,
        })
    }

    pub fn is_retracted(&self, result: Digest) -> bool {
        self.corrections().any(|(_, corrected)| corrected.retract == Some(result))
    }

    pub fn is_withdrawn(&self) -> bool {
        self.links.iter().any(|link| matches!(link.row.body, Body::Withdrawal { .. }))
    }
}

/// Why no release could have written this rule.
fn unsound(sealed: &Sealed) -> Option<Fault> {
    let plan = &sealed.plan;
    let needs_some = plan.need.is_none_or(|need| need > 0) && plan.need_subjects.is_none_or(|need| need > 0);
    let is_set = |cited: &&Citation| sealed.document_sets.iter().any(|set| set.cited == **cited);
    let is_pinned = |cited: &Citation| sealed.documents.iter().any(|pin| pin.path == cited.path);
    let has_documents = match sealed.document_sets.len() {
        0 => plan.documents.len() == sealed.documents.len(),
        _ => plan.documents.iter().filter(|cited| !is_set(cited)).all(is_pinned),
    };
    let pinned =
        has_documents && plan.inputs.iter().all(|(name, input)| input.rev.is_some() == sealed.fixed.contains_key(name));
    let problem = "this rule lacks a claim to meet, or a pin for what it freezes";
    (plan.claim_count() == 0 || !needs_some || !pinned).then(|| Fault::new(Code::ChainBroken, problem, RESTORE))
}
