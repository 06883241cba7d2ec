//! One way in which a study departed from its plan.

use crate::gate::Verdict;
use crate::git::ObjectId;
use crate::judge::model::Change;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display, strum::IntoStaticStr)]
#[serde(into = "&str")]
#[strum(serialize_all = "kebab-case")]
pub enum DeviationKind {
    Amendment,
    #[strum(serialize = "edited document")]
    EditedDocument,
    #[strum(serialize = "changed input")]
    ChangedInput,
    Retraction,
    #[strum(serialize = "unrecorded run")]
    UnrecordedRun,
}

impl DeviationKind {
    pub fn word(self) -> &'static str {
        self.into()
    }
}

/// Whether a result could have been seen. Of several answers, the least is the one that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Seen {
    Yes,
    Unshown,
    No,
}

/// The verdict on one side of a deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// The study's own verdict.
    Stands,
    /// A verdict that is recomputed for comparison, and is not the study's.
    WouldBe(Verdict),
    Unshown,
    DoesNotApply,
}

/// Nothing in it names the newest commit as such, so it stays the same while unrelated work is committed.
#[derive(Clone, Debug)]
pub struct Deviation {
    pub kind: DeviationKind,
    /// The row that puts it on record.
    pub line: Option<usize>,
    /// The row whose reason is the deviation's. For an edit, that is the amendment that froze it.
    pub reason_line: Option<usize>,
    /// From what was planned to what was done.
    pub changes: Vec<Change>,
    /// The commits that `changes` name and that no row may pin, each with its repository.
    pub commits: Vec<(String, ObjectId)>,
    pub seen: Seen,
    /// What `seen` rests on, as a sentence.
    pub seen_because: String,
    pub with: Effect,
    pub without: Effect,
    /// How to read `with` and `without`, as a sentence.
    pub note: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Deviations {
    /// The deviations that rows hold, in the rows' order; then edited documents; then unrecorded runs.
    pub all: Vec<Deviation>,
    /// Whether a part of the history or the ledger could not be searched.
    pub may_be_more: bool,
}
