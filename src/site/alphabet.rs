//! The entries from A to Z, in the order that the front page, previous and next, and the one-file edition share.

use rayon::prelude::*;

use super::search::fold;
use crate::audit::model::{Entry, EntryIndex};

pub struct Alphabet {
    /// The entries, grouped by their first letter. Punctuation at the start of a title does not count.
    pub order: Vec<EntryIndex>,
    /// Each entry's place in `order`.
    pub places: Vec<usize>,
}

impl Alphabet {
    pub fn of(entries: &[Entry]) -> Self {
        let mut order: Vec<EntryIndex> = (0..entries.len()).collect();
        let key =
            |entry: &Entry| (initial(entry), fold(entry.title.trim_start_matches(|c: char| !c.is_alphanumeric())));
        order.par_sort_by_cached_key(|ix| key(&entries[*ix]));
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, ix)| places[*ix] = place);
        Self { order, places }
    }

    pub fn previous(&self, entry: EntryIndex) -> Option<EntryIndex> {
        Some(self.order[self.places[entry].checked_sub(1)?])
    }

    pub fn next(&self, entry: EntryIndex) -> Option<EntryIndex> {
        self.order.get(self.places[entry] + 1).copied()
    }
}

/// The letter that an entry is listed under; `#` if its title starts with no Latin letter.
pub fn initial(entry: &Entry) -> char {
    let first = entry.title.chars().find(|c| c.is_alphanumeric()).and_then(|c| fold(&c.to_string()).chars().next());
    first.filter(char::is_ascii_alphabetic).map_or('#', |c| c.to_ascii_uppercase())
}
