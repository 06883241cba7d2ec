//! Records that existed before the project, read from their repositories.

use super::model::{Claim, Entry, Records, Use};
use super::text::{Resolver, Shared};
use crate::finding::Finding;
use crate::project::entry::EntrySpec;

/// The claims, registries and book that the settings name, read once for all entries.
#[derive(Default)]
pub struct Library {
    records: Records,
}

impl Library {
    pub fn read(_shared: &Shared) -> Self {
        Self::default()
    }

    pub fn claim(&self, index: usize) -> &Claim {
        &self.records.claims[index]
    }

    /// Fills in what one entry takes from the records: `imported`, and a definition from the glossary.
    pub fn import(&self, _spec: &EntrySpec, _text: &mut Resolver, _entry: &mut Entry) {}

    /// The records, what they publish, and their findings, once every entry is known.
    pub fn finish(self, _entries: &[Entry]) -> (Records, Vec<Use>, Vec<Finding>) {
        (self.records, Vec::new(), Vec::new())
    }
}
