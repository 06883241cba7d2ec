//! RFC 3161 tokens: an authority's signed word that a row's hash existed by a time.

mod algorithms;
mod asn1;
mod certificate;
mod chain;
mod invalid;
mod removed;
mod request;
mod stored;
#[cfg(test)]
mod tests;
mod token;

use chrono::{DateTime, SecondsFormat, Utc};

pub use certificate::Certificate;
pub use chain::{Authorities, Witness};
pub use invalid::Invalid;
pub use request::Request;
pub use stored::{Timestamps, paths};
pub use token::{Token, as_reply};

use crate::git::Digest;
use crate::project::assets::TOKENS;

/// A real token with its whole chain has some 6 KiB.
pub const MOST_BYTES: usize = 256 << 10;

/// Who chose the root that a token chains to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Trust {
    Project,
    Reader,
}

/// A token that has been verified.
#[derive(Clone, Debug)]
pub struct Timestamp {
    /// The line of the row that it is for.
    pub row: usize,
    pub time: DateTime<Utc>,
    /// Its path in the project.
    pub file: String,
    pub witness: Witness,
}

impl Timestamp {
    /// For the terminal. The stranger's text comes last, where it cannot pass for the rest.
    pub fn line(&self, study: &str) -> String {
        let (row, time, Witness { trust, fingerprint, authority, .. }) = (self.row, rfc_3339(self.time), &self.witness);
        format!("timestamp {study}: row {row} existed by {time}; trust: {trust}; root {fingerprint}; by “{authority}”")
    }
}

/// With the fraction of a second, if there is one: without it, the time would be earlier than the authority's.
pub fn rfc_3339(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::AutoSi, true)
}

/// Where a token is stored. No rename of a study or merge of rows outdates the name, and no two tokens share one.
pub fn path_for(row: Digest, reply: &[u8]) -> String {
    format!("{TOKENS}/{row}-{}.tsr", &Digest::of(reply).to_string()[..12])
}

fn row_in_name(path: &str) -> Option<Digest> {
    Digest::parse(path.rsplit('/').next()?.split_once('-')?.0)
}
