//! An entry as typed.

use chrono::NaiveDate;

use crate::data::FileFormat;
use crate::finding::Typed;

/// One `[[entry]]`. Citations are still text: the audit resolves them.
#[derive(Clone, Debug)]
pub struct EntrySpec {
    pub id: Typed,
    pub title: String,
    pub kind: String,
    pub definition: Option<Typed>,
    /// Its own, or the one that `examples.toml` or its volume gives it.
    pub example: Option<Typed>,
    pub equation: Vec<Typed>,
    pub conditions: Vec<Typed>,
    pub studies: Vec<Typed>,
    pub evidence: Vec<Typed>,
    /// Citations, or `repo:path`.
    pub lean: Vec<Typed>,
    pub related: Vec<Typed>,
    pub depends_on: Vec<Typed>,
    pub aliases: Vec<String>,
    pub was: Vec<Typed>,
    pub known_as: Option<Typed>,
    pub first_stated: Option<Typed>,
    pub reviewed: Option<Typed<NaiveDate>>,
    /// In place of `figures/ID.svg`.
    pub figure: Option<Box<FigureSpec>>,
    pub data: Vec<(Typed, DataSpec)>,
    /// Names, each with its `EXPRESSION :FORMAT`.
    pub values: Vec<(Typed, Typed)>,
    pub measurements: Vec<MeasurementSpec>,
    pub tables: Vec<TableSpec>,
    pub sections: Vec<SectionSpec>,
    pub imports: ImportSpec,
    /// An index into the project's volumes.
    pub volume: Option<usize>,
    pub standing: Option<Typed>,
    pub online_page: Option<String>,
}

#[derive(Clone, Debug)]
pub struct FigureSpec {
    /// A path in the project's folder.
    pub file: Typed,
    pub caption: Option<Typed>,
}

impl FigureSpec {
    /// Only an SVG in the project's folder is text that a proof can carry as a project file.
    pub fn is_read_from_a_commit(&self, settings: &super::settings::Settings) -> bool {
        let folder = self.file.split_once('/').map(|(folder, _)| folder);
        !self.file.to_ascii_lowercase().ends_with(".svg")
            || settings.repos.iter().any(|repo| Some(repo.name.as_str()) == folder)
    }
}

/// Where a name in an entry's `data` gets its value.
#[derive(Clone, Debug)]
pub enum DataSpec {
    File(Typed, Option<FileFormat>),
    /// An input of a study's headline result.
    Study {
        study: Typed,
        input: Typed,
    },
    /// A name in the `[let]` of the rule that judged a study's headline result.
    Let {
        study: Typed,
        name: Typed,
    },
}

#[derive(Clone, Debug)]
pub struct MeasurementSpec {
    pub place: Option<Typed>,
    pub numbers: Typed,
    pub sources: Vec<Typed>,
}

#[derive(Clone, Debug)]
pub struct TableSpec {
    pub title: String,
    pub rows: Typed,
    pub label: Option<Typed>,
    pub columns: Vec<ColumnSpec>,
    /// Marks figures that no study records as exploratory all the same.
    pub exploratory: bool,
    /// What a row says when none of its cells is known.
    pub pending: Option<String>,
    pub note: Option<Typed>,
}

#[derive(Clone, Debug)]
pub struct ColumnSpec {
    pub title: String,
    pub value: Typed,
    pub low: Option<Typed>,
    pub high: Option<Typed>,
    pub digits: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct SectionSpec {
    pub title: String,
    pub body: Typed,
}

/// The keys that draw on records which exist already.
#[derive(Clone, Debug, Default)]
pub struct ImportSpec {
    pub ledger: Vec<Typed>,
    /// Absent when it is `""`.
    pub glossary: Option<Typed>,
    pub equations: Vec<Typed>,
    pub book_records: Vec<Typed>,
    pub book_terms: Vec<Typed>,
    /// As typed, or the default for the entry's kind.
    pub strict: bool,
    pub cells: Vec<Selection>,
    pub errata: Vec<Selection>,
    pub results: Vec<ResultFileSpec>,
}

/// The parts of a file that match a pattern.
#[derive(Clone, Debug)]
pub struct Selection {
    /// A citation: `repo` and `file`, joined.
    pub file: Typed,
    pub pattern: Typed,
}

#[derive(Clone, Debug)]
pub struct ResultFileSpec {
    /// A citation: `repo` and `file`, joined.
    pub file: Typed,
    pub note: Option<Typed>,
}
