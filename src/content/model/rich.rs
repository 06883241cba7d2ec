//! Text whose links, citations and live values are resolved, and the evidence that it draws on.

use std::sync::Arc;

use super::{EntryIndex, StudyIndex};
use crate::git::{Excerpt, PinnedFile};
use crate::workspace::datasets::Read;

#[derive(Clone, Debug, Default)]
pub struct Rich {
    pub parts: Vec<Part>,
}

/// Only `Html` and the fields named `inner` are markup. Every other string is plain text.
#[derive(Clone, Debug)]
pub enum Part {
    /// Safe, and balanced with the other parts. Headings start at `h3`.
    Html(String),
    /// Without `words`, the link reads as the entry's title.
    Entry {
        entry: EntryIndex,
        words: Option<String>,
    },
    /// A link to what is cited.
    Cite {
        inner: String,
        excerpt: Excerpt,
    },
    /// A key of the audit's references.
    Reference {
        key: String,
        year_only: bool,
    },
    Live(Box<Live>),
    /// A link or live value that is in error, as typed.
    Broken(String),
}

/// The value of an expression, as printed.
#[derive(Clone, Debug)]
pub struct Live {
    pub expression: String,
    /// `None` while it waits for a pending study, and in a table's cell that is unknown.
    pub text: Option<String>,
    /// Why a table's cell has no value, unless it is null.
    pub why_unknown: Option<String>,
    /// Whether it has no text because it is a single row's, under `publish = "aggregates"`.
    pub is_withheld: bool,
    pub is_null: bool,
    /// For plots.
    pub number: Option<f64>,
    /// The study that it waits for.
    pub waits_for: Option<StudyIndex>,
    /// Whether the value is the first of `reads` as it stands in its file, with nothing computed.
    pub is_verbatim: bool,
    /// The first few scalars that it read.
    pub reads: Vec<Read>,
    /// The file that it links to if it read no scalar, as `len(m)` does not.
    pub file: Option<Arc<PinnedFile>>,
}

/// A part of a repository that the site draws on, and so gives a source page.
#[derive(Clone, Debug)]
pub enum Use {
    /// These lines may be published.
    Cited(Excerpt),
    /// This value may be published, but not the rest of its line.
    Value(Read),
    /// Only the file's name and pin may be published.
    Named(Arc<PinnedFile>),
}

impl Use {
    pub fn file(&self) -> &Arc<PinnedFile> {
        match self {
            Self::Cited(Excerpt { file, .. }) | Self::Value(Read { file, .. }) | Self::Named(file) => file,
        }
    }
}
