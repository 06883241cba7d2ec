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

/// What a row of a claims ledger says for its claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Standing {
    Supports,
    Against,
    Mixed,
    None,
}

impl Standing {
    pub fn word(self) -> &'static str {
        self.into()
    }

    /// Whether the row belongs under failures.
    pub fn is_adverse(self) -> bool {
        matches!(self, Self::Against | Self::Mixed)
    }
}

/// Whether a document's `hash:` line fits its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SealCheck {
    Ok,
    Mismatch,
    None,
}
