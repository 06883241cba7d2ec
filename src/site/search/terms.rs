//! Text as terms, and for each term the records that have it. `templates/scripts/search.js` splits queries alike.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A longer run of letters is cut to this many, which still holds a SHA-256.
const LONGEST_TERM: usize = 64;
/// A title of more bytes than this is found by its words alone.
const LONGEST_TITLE: usize = 1_000;
/// How many letters make a term in a script that is written without spaces.
const WINDOW: usize = 3;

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
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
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

/// Scripts that put no space between words: Chinese, Japanese, Thai, Lao, Burmese, Khmer, the Tai scripts, Balinese and Javanese.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
        || matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{1950}'..='\u{19df}')
        || matches!(c, '\u{1a20}'..='\u{1aaf}' | '\u{1b05}'..='\u{1b7f}' | '\u{a984}'..='\u{a9df}')
}

/// Splits a run of letters and digits. Without spaces a word may start at any letter, so a term starts at each.
fn split_run(mut rest: &str, emit: &mut impl FnMut(&str)) {
    while let Some(first) = rest.chars().next() {
        let (length, step) = if is_unspaced(first) {
            (rest.chars().take(WINDOW).take_while(|c| is_unspaced(*c)).map(char::len_utf8).sum(), first.len_utf8())
        } else {
            let end = rest.find(is_unspaced).unwrap_or(rest.len());
            (end, end)
        };
        emit(&rest[..length]);
        rest = &rest[step..];
    }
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
            folded.split(|c: char| !c.is_alphanumeric()).for_each(|run| split_run(run, &mut emit));
        }
        (start, ascii) = (at + 1, true);
    }
}

/// For each term, its records in rising order: the record's number, then three bits of weight.
#[derive(Default)]
pub struct Postings {
    /// The number of each term that fits in its key, which makes it quicker to find. No term has a zero byte.
    short: FxHashMap<[u64; 2], u32>,
    long: FxHashMap<Box<str>, u32>,
    /// The terms end to end, by their numbers.
    text: String,
    terms: Vec<Term>,
    /// A term's number and a posting, for all but the latest of each term.
    earlier: Vec<(u32, u32)>,
}

struct Term {
    text_end: u32,
    latest: u32,
}

impl Postings {
    /// Records must be added in rising order.
    pub fn add(&mut self, record: u32, text: &str, weight: Weight) {
        for_each_term(text, |term| self.post(term, record << 3 | weight as u32));
        if matches!(weight, Weight::ShortTitle | Weight::LongTitle) && text.len() <= LONGEST_TITLE {
            self.add_title(record, text);
        }
    }

    fn post(&mut self, term: &str, posting: u32) {
        let next = self.terms.len() as u32;
        let number = match short_key(term.as_bytes()) {
            Some(key) => *self.short.entry(key).or_insert(next),
            None => *self.long.entry(term.into()).or_insert(next),
        };
        let Some(Term { latest, .. }) = self.terms.get_mut(number as usize) else {
            self.text += term;
            return self.terms.push(Term { text_end: self.text.len() as u32, latest: posting });
        };
        if *latest >> 3 == posting >> 3 {
            // In running text, a term that comes again counts a little more.
            *latest = posting.max(*latest | u32::from((*latest & 7) < Weight::Alias as u32));
        } else {
            self.earlier.push((number, std::mem::replace(latest, posting)));
        }
    }

    /// A title of several words is also one term, with spaces in it, so that a query for just that title can tell it
    /// from any number of others that have the same words.
    fn add_title(&mut self, record: u32, title: &str) {
        let mut words = String::with_capacity(title.len() + 1);
        for_each_term(title, |word| words.extend([word, " "]));
        words.pop();
        if words.contains(' ') {
            self.post(&words, record << 3 | Weight::Body as u32);
        }
    }

    pub fn finish(self) -> FinishedPostings {
        // Each term's count becomes the place of its first posting, and then of each next one.
        let mut places = vec![1; self.terms.len()];
        self.earlier.iter().for_each(|(number, _)| places[*number as usize] += 1);
        let total = places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        let mut postings = vec![0; total];
        for (number, posting) in self.earlier.into_iter().chain((0..).zip(self.terms.iter().map(|term| term.latest))) {
            postings[places[number as usize]] = posting;
            places[number as usize] += 1;
        }
        let ends = self.terms.iter().map(|term| term.text_end as usize).zip(places).collect();
        FinishedPostings { terms: self.text, postings, ends }
    }
}

fn short_key(term: &[u8]) -> Option<[u64; 2]> {
    let mut key = [0; 16];
    key.get_mut(..term.len())?.copy_from_slice(term);
    let key = u128::from_le_bytes(key);
    Some([key as u64, (key >> 64) as u64])
}

/// The same, laid end to end, since those of every batch are held until the last is done.
pub struct FinishedPostings {
    terms: String,
    postings: Vec<u32>,
    ends: Vec<(usize, usize)>,
}

impl FinishedPostings {
    fn iter(&self) -> impl Iterator<Item = (&str, &[u32])> {
        let starts = [&(0, 0)].into_iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(start, end)| (&self.terms[start.0..end.0], &self.postings[start.1..end.1]))
    }
}

/// The terms of all batches in order, each with its postings as text.
pub fn merge(batches: &[FinishedPostings]) -> Vec<(&str, String)> {
    // Each term's place in `terms`, and the last of its records so far.
    let (mut terms, mut known) = (Vec::new(), FxHashMap::default());
    for (term, postings) in batches.iter().flat_map(FinishedPostings::iter) {
        let (place, previous) = known.entry(term).or_insert_with(|| {
            terms.push((term, String::new()));
            (terms.len() - 1, 0)
        });
        encode(postings, previous, &mut terms[*place].1);
    }
    terms.sort_unstable_by_key(|(term, _)| *term);
    terms
}

/// `~TERM!POSTINGS` for each term. A browser reads one long string much faster than thousands of short ones.
pub fn joined(terms: &[(&str, String)]) -> String {
    terms.iter().flat_map(|(term, postings)| ["~", term, "!", postings]).collect()
}

/// Each posting, with its record as a step from the one before, in base 32 from the lowest digit.
/// A number's last digit counts from `#` and its others from `]`, so that JSON has nothing to escape.
fn encode(postings: &[u32], previous: &mut u32, text: &mut String) {
    text.reserve(2 * postings.len());
    for posting in postings {
        let mut number = posting - std::mem::replace(previous, posting & !7);
        while number >= 32 {
            text.push(char::from(b']' + (number & 31) as u8));
            number >>= 5;
        }
        text.push(char::from(b'#' + number as u8));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_folded_and_split() {
        let mut terms = Vec::new();
        for_each_term("Naïve STRAßE—x²; 0.467 ab音楽cd Łódź", |term| terms.push(term.to_owned()));
        assert_eq!(terms, ["naive", "strasse", "x2", "0", "467", "ab", "音楽", "楽", "cd", "lodz"]);
    }

    #[test]
    fn a_term_starts_at_each_letter_of_an_unspaced_alphabet() {
        let mut terms = Vec::new();
        for_each_term("abทดลองcd", |term| terms.push(term.to_owned()));
        assert_eq!(terms, ["ab", "ทดล", "ดลอ", "ลอง", "อง", "ง", "cd"]);
    }

    #[test]
    fn a_record_is_posted_once_with_its_best_weight() {
        let (mut first, mut second) = (Postings::default(), Postings::default());
        first.add(1, "gate gate", Weight::Body);
        second.add(6, "gate", Weight::WholeTitle);
        second.add(6, "gate", Weight::Body);
        // 1·8 + 1 = 9, then 5·8 + 7 = 47 = 15 + 1·32.
        assert_eq!(merge(&[first.finish(), second.finish()]), [("gate", ",l$".to_owned())]);
    }
}
