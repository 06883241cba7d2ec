//! Records that existed before the project: claims ledgers, registries, a book and what entries take from them.

use super::{Diff, EntryIndex, Equation, Measurement, Rich, Timing};
use crate::finding::Finding;
use crate::git::{CommitInfo, Excerpt, ObjectId};
use crate::records::guess::pairing::Pairing;
pub use crate::records::lean::Theorem;
use crate::records::{SealCheck, Standing};

#[derive(Clone, Debug, Default)]
pub struct Records {
    pub claims: Vec<Claim>,
    pub documents: Vec<Document>,
    /// The files of `[results]` that belong to no document, as they are cited.
    pub unclaimed_results: Vec<String>,
    /// The numbers that the registries skip, with their leading zeros.
    pub gaps: Vec<String>,
    /// The book's, in its order.
    pub chapters: Vec<Chapter>,
    pub reading_map: Vec<ReadingStep>,
}

/// A row of a claims ledger: stated, not recomputed.
#[derive(Clone, Debug)]
pub struct Claim {
    pub id: String,
    pub classes: Vec<String>,
    pub standing: Standing,
    /// The first cell, whole.
    pub name: Rich,
    pub text: Rich,
    /// Every other cell, under its header.
    pub cells: Vec<(String, Rich)>,
    /// The heading above its table.
    pub section: Option<String>,
    pub source: Excerpt,
    pub line: usize,
    pub entries: Vec<EntryIndex>,
}

/// A preregistration in a registry.
#[derive(Clone, Debug)]
pub struct Document {
    pub repo: String,
    /// Its last path.
    pub path: String,
    pub id: Option<String>,
    /// Its page is `document/SLUG.html`. Slugs are valid ids and differ by more than letter case.
    pub slug: String,
    pub title: String,
    /// `None` if no version matches `sealed_when`.
    pub sealed_in: Option<CommitInfo>,
    /// Where its first version is, if that was a draft.
    pub drafted_in: Option<CommitInfo>,
    /// The version that was sealed, or else the last.
    pub text: Option<Excerpt>,
    pub hash_at_seal: SealCheck,
    pub hash_now: SealCheck,
    pub edits: Vec<Edit>,
    pub renames: Vec<Rename>,
    pub deleted_in: Option<CommitInfo>,
    pub amendments: Vec<Amendment>,
    pub results: Vec<DocumentResult>,
    /// Ancestors first.
    pub timeline: Vec<Event>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub commit: CommitInfo,
    pub diff: Diff,
    /// It came with or after the document's first result, pilots aside.
    pub follows_a_result: bool,
}

/// A file of its own that amends a document.
#[derive(Clone, Debug)]
pub struct Amendment {
    /// As it was first committed.
    pub text: Excerpt,
    pub commit: CommitInfo,
    pub follows_a_result: bool,
}

/// What one commit did to a document. The numbers are indexes into the document's lists.
#[derive(Clone, Debug)]
pub struct Event {
    pub commit: CommitInfo,
    pub is_seal: bool,
    pub edit: Option<usize>,
    pub amendments: Vec<usize>,
    pub results: Vec<usize>,
}

impl Event {
    pub fn at(commit: CommitInfo) -> Self {
        Self { commit, is_seal: false, edit: None, amendments: Vec::new(), results: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub struct Rename {
    pub commit: CommitInfo,
    pub from: String,
    pub to: String,
}

#[derive(Clone, Debug)]
pub struct DocumentResult {
    pub path: String,
    pub timing: Timing,
    /// The first commit that holds it.
    pub commit: ObjectId,
    /// The first commit that holds any version of it.
    pub first_version: ObjectId,
    /// It follows the seal, but an earlier version of it does not.
    pub had_earlier_version: bool,
    pub pairing: Pairing,
    /// The pinned commit no longer holds it.
    pub deleted: bool,
}

#[derive(Clone, Debug)]
pub struct Chapter {
    /// As the book numbers it: "8", "S", "A". Empty if it has none.
    pub number: String,
    /// Its first heading.
    pub title: String,
    /// That heading's line.
    pub source: Excerpt,
}

/// A row of the reading map.
#[derive(Clone, Debug)]
pub struct ReadingStep {
    pub tsk: String,
    pub place: String,
    pub chapter: String,
    pub entries: Vec<EntryIndex>,
}

/// What one entry takes from the records.
#[derive(Clone, Debug, Default)]
pub struct Imported {
    /// The glossary's line, when the definition comes from there.
    pub definition_source: Option<Excerpt>,
    pub cited: Cited,
    /// What the entry cites and `strict` moved out of its body.
    pub see_also: Cited,
    /// From `cells` and `results`; they go under measurements.
    pub tables: Vec<QuotedTable>,
    /// They go under failures.
    pub errata: Vec<Quoted>,
    pub lean: Vec<LeanFile>,
    /// Grouped by outcome, in the order shown.
    pub invariance: Vec<(String, Vec<InvarianceTest>)>,
    /// Indexes into [`Records::chapters`].
    pub used_in: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Cited {
    pub equations: Vec<Equation>,
    /// Indexes into [`Records::claims`].
    pub claims: Vec<usize>,
    pub measurements: Vec<Measurement>,
}

#[derive(Clone, Debug)]
pub struct QuotedTable {
    /// For a JSON file, the key that holds this table.
    pub title: Option<String>,
    pub note: Option<Rich>,
    pub header: Vec<Rich>,
    pub rows: Vec<Vec<Rich>>,
    /// How many rows are left to the source page.
    pub more: usize,
    pub source: Excerpt,
}

#[derive(Clone, Debug)]
pub struct Quoted {
    pub text: Rich,
    pub source: Excerpt,
}

#[derive(Clone, Debug)]
pub struct LeanFile {
    pub source: Excerpt,
    pub theorems: Vec<Theorem>,
    /// A `sorry` stands outside every theorem.
    pub stray_sorry: bool,
}

#[derive(Clone, Debug)]
pub struct InvarianceTest {
    /// The transformation's id.
    pub transformation: String,
    pub family: Option<Rich>,
    pub claim: Option<Rich>,
    /// Each optional field that is filled in, with its label: boundary, witness, absorbed by, revision and record.
    pub fields: Vec<(&'static str, Rich)>,
    pub source: Excerpt,
}
