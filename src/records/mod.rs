//! Readers for records that exist already. They take text and touch no file.

pub mod book;
pub mod claims;
pub mod guess;
pub mod invariance;
pub mod lean;
pub mod lines;
pub mod mentions;
pub mod notation;
mod numbers;
pub mod pattern;
pub mod registry;
pub mod results;
pub mod select;
pub mod source_cell;
pub mod standing;
pub mod survey;
pub mod table;
#[cfg(test)]
mod tests;

pub use numbers::{NumberIndex, unsupported_by};

use crate::finding::words;

words! {
    /// What a row of a claims ledger says for its claim.
    Standing {
        Supports = "supports",
        Against = "against",
        Mixed = "mixed",
        None = "none",
    }
}

impl Standing {
    /// Whether the row belongs under failures.
    pub fn is_adverse(self) -> bool {
        matches!(self, Self::Against | Self::Mixed)
    }
}

words! {
    /// Whether a document's `hash:` line fits its text.
    SealCheck {
        Ok = "ok",
        Mismatch = "mismatch",
        None = "none",
    }
}
