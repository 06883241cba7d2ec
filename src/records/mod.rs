//! Readers for records that exist already. They take text and touch no file.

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
