//! One way in which a study departed from its plan.

use crate::finding::words;
use crate::gate::Verdict;
use crate::git::ObjectId;
use crate::judge::model::Change;

words! {
    DeviationKind {
        Amendment = "amendment",
        EditedDocument = "edited document",
        ChangedInput = "changed input",
        Retraction = "retraction",
        UnrecordedRun = "unrecorded run",
    }
}

words! {
    /// Whether a result could have been seen. Of several answers, the least is the one that counts.
    Seen {
        Yes = "yes",
        Unshown = "unshown",
        No = "no",
    }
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
    /// Those that rows hold, in the rows' order; then edited documents; then unrecorded runs.
    pub all: Vec<Deviation>,
    /// Whether a part of the history or the ledger could not be searched.
    pub may_be_more: bool,
}
