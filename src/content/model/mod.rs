//! Entries, imported records and studies, with their texts resolved.

mod entry;
mod records;
mod rich;

pub use entry::*;
pub use records::*;
pub use rich::*;

pub use super::study::Study;
pub use crate::diff::Diff;
pub use crate::judge::model::{StudyResult, Timing};

/// An index into the entries, which are in order of title.
pub type EntryIndex = usize;
/// An index into the studies, which are in the ledger's order.
pub type StudyIndex = usize;
