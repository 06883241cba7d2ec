//! Readers for records that exist already. They take text and touch no file.

mod numbers;
#[cfg(test)]
mod tests;

pub use numbers::{NumberIndex, unsupported_by, unsupported_numbers};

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

words! {
    /// Whether a document's `hash:` line fits its text.
    SealCheck {
        Ok = "ok",
        Mismatch = "mismatch",
        None = "none",
    }
}
