//! The order from A to Z, and the entries in it.

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::model::EntryIndex;
use crate::project::entry::EntrySpec;

/// Where each entry stands from A to Z.
pub fn places_by_title(specs: &[EntrySpec]) -> Vec<EntryIndex> {
    let mut sorted = Vec::from_iter(0..specs.len());
    sorted.par_sort_by_cached_key(|at| (folded(&specs[*at].title), specs[*at].id.as_str()));
    let mut places = vec![0; specs.len()];
    sorted.into_iter().enumerate().for_each(|(place, at)| places[at] = place);
    places
}

/// Moves each item to its place. No two have the same.
pub fn move_to<T>(places: &[usize], items: &mut [T]) {
    let mut places = places.to_vec();
    for at in 0..items.len() {
        while places[at] != at {
            let place = places[at];
            items.swap(at, place);
            places.swap(at, place);
        }
    }
}

/// Text as it sorts from A to Z.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_item_ends_at_its_place(places in (0..30_usize).prop_flat_map(|count| Just(Vec::from_iter(0..count)).prop_shuffle())) {
            let mut items = places.clone();
            super::move_to(&places, &mut items);
            prop_assert_eq!(items, Vec::from_iter(0..places.len()));
        }
    }
}
