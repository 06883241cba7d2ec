//! Findings: what is wrong or worth knowing, where the user can act on it, and how.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use crate::credentials;

/// Errors stop a build, warnings can be mended, and disclosures are facts that nobody can undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[derive(strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Disclosure,
}

impl Severity {
    pub fn word(self) -> &'static str {
        self.into()
    }
}

/// The kinds of finding: errors first, then warnings, then disclosures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    Config,
    Expression,
    LinkUnknown,
    RepoMissing,
    CommitMissing,
    EvidenceMissing,
    EvidenceInvalid,
    EvidenceMismatch,
    ChainBroken,
    PlanEdited,
    LedgerRewritten,
    TimestampInvalid,
    HistoryIncomplete,
    PinBehind,
    ReviewStale,
    NumberUnsupported,
    RelatedUnknown,
    CitationUnresolved,
    ReferenceUnknown,
    ReferenceInvalid,
    MathInvalid,
    ClaimRow,
    MatchNone,
    AuthorNamed,
    NotProspective,
    AmendedAfterResult,
    PriorLook,
    EarlierAttempt,
    UnrecordedResult,
    LaterFailure,
    LookAlike,
    HollowPass,
    FewClusters,
    RuleDiffers,
    ReadingDiffers,
    NotJudged,
    ReportedDiffers,
    NearTie,
    DecisionOverrides,
    OutOfTurn,
    ResultRetracted,
    InputChanged,
    DocumentEdited,
    RewriteDisclosed,
    TimestampRemoved,
    CommitUnreachable,
    UnsignedRow,
    RestsOnFailure,
    SealBroken,
    DocumentDeleted,
    SequenceGap,
}

impl Code {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn word(self) -> &'static str {
        self.into()
    }

    /// The severity that a finding with this code has unless it says otherwise.
    pub fn severity(self) -> Severity {
        if self < Self::HistoryIncomplete {
            Severity::Error
        } else if self < Self::NotProspective {
            Severity::Warning
        } else {
            Severity::Disclosure
        }
    }
}

/// The text of a file that findings point into.
#[derive(Debug)]
pub struct SourceFile {
    /// Relative to the project, or a citation; never a path of the machine.
    pub name: String,
    pub text: String,
    /// For a cited file, its repository and its path there. `None` for a file of the project.
    pub cited: Option<(String, String)>,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), cited: None, line_starts: OnceLock::new() })
    }

    pub fn in_repo(name: String, repo: &str, path: &str, text: impl Into<String>) -> Arc<Self> {
        let cited = Some((repo.to_owned(), path.to_owned()));
        Arc::new(Self { name, text: text.into(), cited, line_starts: OnceLock::new() })
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    /// The bytes of a line, counted from 1, without its end. Empty past the last line.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let start = starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len());
        start..starts.get(line.max(1)).map_or(self.text.len(), |next| next - 1)
    }
}

/// A stretch of a file.
#[derive(Clone, Debug)]
pub struct Span {
    pub file: Arc<SourceFile>,
    pub range: Range<usize>,
}

impl Span {
    /// A whole line, counted from 1.
    pub fn of_line(file: &Arc<SourceFile>, line: usize) -> Self {
        Self { file: file.clone(), range: file.line_range(line) }
    }

    /// The start of a file whose text is not at hand.
    pub fn of_name(name: &str) -> Self {
        Self { file: SourceFile::new(name, ""), range: 0..0 }
    }

    pub fn line(&self) -> usize {
        self.file.line_starts().partition_point(|start| *start <= self.range.start)
    }

    /// Narrows to where `needle` is first spelled in the span, if it is.
    pub fn narrow(&self, needle: &str) -> Self {
        let found = self.file.text.get(self.range.clone()).and_then(|text| text.find(needle));
        match found.filter(|_| !needle.is_empty()) {
            Some(at) => {
                let start = self.range.start + at;
                Self { file: self.file.clone(), range: start..start + needle.len() }
            }
            None => self.clone(),
        }
    }

    /// Narrows to a part of the string `value`, if the span spells that string without escapes.
    pub fn part(&self, value: &str, part: Range<usize>) -> Self {
        let whole = self.narrow(value);
        if whole.range.len() != value.len() || part.end > value.len() {
            return self.narrow(value.get(part).unwrap_or_default());
        }
        let start = whole.range.start;
        Self { range: start + part.start..start + part.end, ..whole }
    }
}

/// A value and the place where it was typed.
#[derive(Clone, Debug)]
pub struct Typed<T = String> {
    pub value: T,
    pub at: Span,
}

impl<T> std::ops::Deref for Typed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A finding that has no place yet: lower modules return these, and the caller says where.
#[derive(Clone, Debug)]
pub struct Fault {
    pub code: Code,
    pub severity: Severity,
    /// One plain, neutral sentence without a full stop; names and paths stand in backticks.
    pub message: String,
    pub hint: String,
}

impl Fault {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let shown = |text: String| credentials::hide(&text).into_owned();
        Self { code, severity: code.severity(), message: shown(message.into()), hint: shown(hint.into()) }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn at(self, span: &Span) -> Finding {
        Finding { fault: self, at: span.clone() }
    }
}

/// A fault and the place where the user can act on it.
#[derive(Clone, Debug)]
pub struct Finding {
    pub fault: Fault,
    pub at: Span,
}

impl Finding {
    pub fn new(code: Code, at: &Span, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Fault::new(code, message, hint).at(at)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::ops::Deref for Finding {
    type Target = Fault;

    fn deref(&self) -> &Fault {
        &self.fault
    }
}

impl Serialize for Finding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = serializer.serialize_struct("Finding", 6)?;
        fields.serialize_field("code", &self.code)?;
        fields.serialize_field("severity", &self.severity)?;
        fields.serialize_field("message", &self.message)?;
        fields.serialize_field("hint", &self.hint)?;
        fields.serialize_field("file", &self.at.file.name)?;
        fields.serialize_field("line", &self.at.line())?;
        fields.end()
    }
}

/// Puts findings in the order in which they are reported, each once.
pub fn sort(findings: &mut Vec<Finding>) {
    fn key(f: &Finding) -> (Severity, &str, usize, Code, &str) {
        (f.severity, &f.at.file.name, f.at.range.start, f.code, &f.message)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup_by(|a, b| key(a) == key(b));
}
