//! The cited works, in the order of a list of references, each with a citation that no other has.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::model::{Reference, Study};
use super::order::folded;
use crate::content::text::Shared;

/// `studies` may be those of an earlier audit, whose keys `shared` has not seen.
pub fn cited(shared: &Shared, studies: &[Arc<Study>]) -> BTreeMap<String, Reference> {
    let mut keys = shared.cited_keys.all();
    keys.extend(studies.iter().flat_map(|study| &study.references).cloned());
    let mut works: Vec<_> = keys.into_iter().filter_map(|key| Some((shared.typesetter.work(&key)?, key))).collect();
    works.sort_by_cached_key(|(work, _)| {
        (folded(&work.cited_as), work.cited_as.clone(), work.year.clone(), work.title.as_deref().map(folded))
    });
    for alike in works.chunk_by_mut(|(a, _), (b, _)| a.cited_as == b.cited_as && a.year == b.year) {
        if alike.len() > 1 {
            alike.iter_mut().enumerate().for_each(|(place, (work, _))| work.year = year_with_letter(&work.year, place));
        }
    }
    works.into_iter().enumerate().map(|(place, (work, key))| (key, Reference { place, work })).collect()
}

/// "2020a", and on to "2020z" and "2020aa". A year in words takes a hyphen, as in "n.d.-a".
fn year_with_letter(year: &str, place: usize) -> String {
    let places = std::iter::successors(Some(place), |place| (place / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|place| char::from(b'a' + (place % 26) as u8)).collect();
    let joint = if year.ends_with(|c: char| c.is_ascii_digit()) { "" } else { "-" };
    [year, joint, &String::from_iter(letters.into_iter().rev())].concat()
}
