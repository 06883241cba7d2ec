//! An entry with everything that its page shows.

use std::sync::Arc;

use chrono::NaiveDate;

use super::{EntryIndex, Imported, Live, Rich, StudyIndex, Use};
use crate::finding::{Finding, Typed};
use crate::git::{Excerpt, PinnedFile};

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub id: String,
    pub title: String,
    /// With its formulas as TeX, which is how the report has it.
    pub typed_title: String,
    pub kind: String,
    pub aliases: Vec<String>,
    pub was: Vec<String>,
    pub reviewed: Option<NaiveDate>,
    /// Its own, or else the glossary's.
    pub definition: Option<Rich>,
    pub example: Option<Rich>,
    /// Those typed in the entry. The book's are in `imported`.
    pub equations: Vec<Equation>,
    pub conditions: Vec<Rich>,
    pub known_as: Option<Rich>,
    pub first_stated: Option<Rich>,
    pub evidence: Vec<Excerpt>,
    /// The studies that the entry lists, then any other that its `data` reads.
    pub studies: Vec<StudyIndex>,
    /// Those typed in the entry. The book's are in `imported`.
    pub measurements: Vec<Measurement>,
    pub tables: Vec<ComputedTable>,
    pub values: Vec<NamedValue>,
    pub sections: Vec<Section>,
    /// The `data:` address of a figure that is read from a commit.
    pub figure: Option<String>,
    /// For that figure, or for the one in the settings that has this entry's id.
    pub caption: Option<Rich>,
    /// An index into the settings' volumes.
    pub volume: Option<usize>,
    /// Its own, or else its volume's.
    pub standing: Option<Rich>,
    /// As typed: it is a link only if it is an `http` or `https` address.
    pub online_page: Option<String>,
    pub imported: Imported,
    pub related: Vec<EntryIndex>,
    pub depends_on: Vec<EntryIndex>,
    pub dependents: Vec<EntryIndex>,
    /// Every other entry that its text, `related` or `depends_on` names.
    pub links: Vec<EntryIndex>,
    pub backlinks: Vec<EntryIndex>,
    /// Whether one of its own studies failed or was withdrawn, or one of its claims is against it.
    pub has_failure: bool,
    /// The entries with a failure that it rests on, however indirectly, up to a limit.
    pub rests_on_failures: Vec<EntryIndex>,
    pub uses: Vec<Use>,
    pub findings: Vec<Finding>,
}

/// One of an entry's `values`.
#[derive(Clone, Debug)]
pub struct NamedValue {
    pub name: Typed,
    /// As printed, or why it cannot be.
    pub text: Result<String, Vec<Finding>>,
}

#[derive(Clone, Debug)]
pub struct Equation {
    /// Display MathML, or the TeX as code if it cannot be typeset.
    pub html: String,
    /// The book's number for it.
    pub tag: Option<String>,
    pub source: Option<Excerpt>,
}

/// Numbers that someone typed, and where they say that they came from.
#[derive(Clone, Debug, Default)]
pub struct Measurement {
    pub place: Rich,
    pub numbers: Rich,
    /// The sources as text with links.
    pub sources: Rich,
    /// The numbers that none of the sources holds. `None` if there was nothing to check against.
    pub unsupported: Option<Vec<String>>,
    /// For a row of the book's sources table, that row.
    pub row: Option<Excerpt>,
}

#[derive(Clone, Debug)]
pub struct ComputedTable {
    pub title: String,
    pub note: Option<Rich>,
    /// It reads an exploratory result, or says that it is exploratory.
    pub exploratory: bool,
    /// The study that it waits for. Then it has no rows.
    pub waits_for: Option<StudyIndex>,
    /// What a row says when none of its cells is known.
    pub pending: String,
    /// For each column that no row has a value for, the reason.
    pub empty_columns: Vec<String>,
    /// How many rows it leaves out, each being a single row of data about people.
    pub withheld_rows: usize,
    pub columns: Vec<String>,
    pub rows: Vec<ComputedRow>,
    /// Every file that it rests on. They are not for showing, since a name may be withheld.
    pub files: Vec<Arc<PinnedFile>>,
}

#[derive(Clone, Debug)]
pub struct ComputedRow {
    pub label: String,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub value: Live,
    /// Low and high, when both are known.
    pub interval: Option<(Live, Live)>,
}

impl Cell {
    /// A row with no such cell is pending.
    pub fn has_something_to_show(&self) -> bool {
        self.value.text.is_some() || self.value.why_unknown.is_some() || self.value.is_withheld
    }
}

#[derive(Clone, Debug)]
pub struct Section {
    pub title: String,
    pub body: Rich,
}
