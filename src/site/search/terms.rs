//! Text as terms, and for each term the records that have it. `templates/scripts/search.js` splits queries alike.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A longer run of letters is cut to this many, which still holds a SHA-256.
const LONGEST_TERM: usize = 64;

/// Where in a record a term stands, from the least telling. It takes three bits of a posting.
#[derive(Clone, Copy)]
pub enum Weight {
    Body = 0,
    Summary = 2,
    Alias = 4,
    LongTitle = 5,
    ShortTitle = 6,
    WholeTitle = 7,
}

/// Lower case, without accents.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for c in text.nfkd().flat_map(char::to_lowercase).filter(|c| !is_combining_mark(*c)) {
        match c {
            'ß' => folded += "ss",
            'æ' => folded += "ae",
            'œ' => folded += "oe",
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ => folded.push(c),
        }
    }
    folded
}

/// Scripts that put no space between words: each of their characters is a term.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

pub fn for_each_term(text: &str, mut each: impl FnMut(&str)) {
    let mut emit = |term: &str| {
        if !term.is_empty() {
            each(&term[..term.floor_char_boundary(LONGEST_TERM)]);
        }
    };
    // Nearly every word is ASCII, and needs no Unicode tables.
    let lower = text.to_ascii_lowercase();
    let (mut start, mut ascii) = (0, true);
    for (at, byte) in lower.bytes().chain([b' ']).enumerate() {
        ascii &= byte.is_ascii();
        if byte.is_ascii_alphanumeric() || !byte.is_ascii() {
            continue;
        }
        if ascii {
            emit(&lower[start..at]);
        } else {
            let folded = fold(&lower[start..at]);
            for run in folded.split(|c: char| !c.is_alphanumeric()).flat_map(|run| run.split_inclusive(stands_alone)) {
                let last = run.char_indices().next_back().filter(|(_, c)| stands_alone(*c));
                let (word, alone) = run.split_at(last.map_or(run.len(), |(at, _)| at));
                emit(word);
                emit(alone);
            }
        }
        (start, ascii) = (at + 1, true);
    }
}

/// For each term, its records in rising order: the record's number, then three bits of weight.
#[derive(Default)]
pub struct Postings(FxHashMap<Box<str>, Vec<u32>>);

impl Postings {
    /// Records must be added in rising order.
    pub fn add(&mut self, record: u32, text: &str, weight: Weight) {
        let posting = record << 3 | weight as u32;
        for_each_term(text, |term| {
            let Some(postings) = self.0.get_mut(term) else {
                self.0.insert(term.into(), vec![posting]);
                return;
            };
            match postings.last_mut().filter(|last| **last >> 3 == record) {
                // In running text, a term that comes again counts a little more.
                Some(last) if (*last & 7) < Weight::Alias as u32 => *last = posting.max(*last | 1),
                Some(last) => *last = posting.max(*last),
                None => postings.push(posting),
            }
        });
    }
}

/// The terms of all batches in order, each with its postings as text.
pub fn merge(batches: &[Postings]) -> Vec<(&str, String)> {
    let mut lists: FxHashMap<&str, Vec<&[u32]>> = FxHashMap::default();
    for (term, postings) in batches.iter().flat_map(|batch| &batch.0) {
        lists.entry(term).or_default().push(postings);
    }
    let mut terms: Vec<_> = lists.into_par_iter().map(|(term, lists)| (term, encode(&lists))).collect();
    terms.par_sort_unstable_by_key(|(term, _)| *term);
    terms
}

/// Each posting, with its record as a step from the one before, in base 32 from the lowest digit.
/// A number's last digit counts from `#` and its others from `]`, so that JSON has nothing to escape.
fn encode(lists: &[&[u32]]) -> String {
    let (mut text, mut previous) = (String::new(), 0);
    for posting in lists.iter().copied().flatten() {
        let mut number = posting - previous;
        previous = posting & !7;
        while number >= 32 {
            text.push(char::from(b']' + (number & 31) as u8));
            number >>= 5;
        }
        text.push(char::from(b'#' + number as u8));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_folded_and_split() {
        let mut terms = Vec::new();
        for_each_term("Naïve STRAßE—x²; 0.467 ab音楽cd Łódź", |term| terms.push(term.to_owned()));
        assert_eq!(terms, ["naive", "strasse", "x2", "0", "467", "ab", "音", "楽", "cd", "lodz"]);
    }

    #[test]
    fn a_record_is_posted_once_with_its_best_weight() {
        let (mut first, mut second) = (Postings::default(), Postings::default());
        first.add(1, "gate gate", Weight::Body);
        second.add(6, "gate", Weight::WholeTitle);
        second.add(6, "gate", Weight::Body);
        // 1·8 + 1 = 9, then 5·8 + 7 = 47 = 15 + 1·32.
        assert_eq!(merge(&[first, second]), [("gate", ",l$".to_owned())]);
    }
}
