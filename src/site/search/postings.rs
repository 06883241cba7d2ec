//! For each term, the records that have it.
//!
//! A posting is a record's number, then three bits of weight. A term's postings are in rising order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::terms::{Term, for_each_term};

/// A title of more bytes than this is found by its words alone.
const LONGEST_TITLE: usize = 1_000;

/// Where in a record a term stands, from the least telling.
#[derive(Clone, Copy)]
pub enum Weight {
    Body = 0,
    Summary = 2,
    Alias = 4,
    LongTitle = 5,
    ShortTitle = 6,
    WholeTitle = 7,
}

/// The postings of one batch of records. Terms are numbered as they come.
#[derive(Default)]
pub struct Postings {
    /// A pair takes less room than one `u128`, for its alignment.
    by_key: FxHashMap<(u64, u64), u32>,
    by_text: FxHashMap<Box<str>, u32>,
    /// The terms end to end, and where each one ends.
    texts: String,
    ends: Vec<usize>,
    /// Each term's last posting so far.
    latest: Vec<u32>,
    /// All other postings, each after its term's number.
    earlier: Vec<(u32, u32)>,
}

impl Postings {
    /// Records must be added in rising order.
    pub fn add(&mut self, record: u32, text: &str, weight: Weight) {
        for_each_term(text, |term| self.post(term, record << 3 | weight as u32));
        if matches!(weight, Weight::ShortTitle | Weight::LongTitle) && text.len() <= LONGEST_TITLE {
            self.add_title(record, text);
        }
    }

    /// A title of several words is also one term, with spaces in it, so that a query for just that title can tell it
    /// from any number of others that have the same words.
    fn add_title(&mut self, record: u32, title: &str) {
        let mut words = String::with_capacity(title.len() + 1);
        for_each_term(title, |word| words.extend([word.text, " "]));
        words.pop();
        if words.contains(' ') {
            self.post(Term::new(&words), record << 3 | Weight::Body as u32);
        }
    }

    #[inline]
    fn post(&mut self, term: Term, posting: u32) {
        let next = self.latest.len() as u32;
        let number = match term.key {
            Some(key) => *self.by_key.entry((key as u64, (key >> 64) as u64)).or_insert(next),
            None => *self.by_text.entry(term.text.into()).or_insert(next),
        };
        let Some(latest) = self.latest.get_mut(number as usize) else {
            self.texts += term.text;
            self.ends.push(self.texts.len());
            return self.latest.push(posting);
        };
        // Whether a record has had the term already cannot be foreseen, so nothing branches on it.
        let is_repeat = *latest >> 3 == posting >> 3;
        self.earlier.push((number, *latest));
        self.earlier.truncate(self.earlier.len() - usize::from(is_repeat));
        // In running text, a term that comes again counts a little more. Any earlier record's posting is the lesser.
        *latest = posting.max(*latest | u32::from(*latest & 7 < Weight::Alias as u32));
    }

    pub fn finish(self) -> SortedPostings {
        let starts = [&0].into_iter().chain(&self.ends);
        let texts = starts.zip(&self.ends).map(|(start, end)| Ordered::new(&self.texts[*start..*end]));
        let mut order: Vec<(Ordered, usize)> = texts.zip(0..).collect();
        order.sort_unstable();
        // Each term's count of postings becomes the place for its next one.
        let mut places = vec![1; order.len()];
        self.earlier.iter().for_each(|(number, _)| places[*number as usize] += 1);
        let (mut terms, mut ends) = (String::with_capacity(self.texts.len()), Vec::with_capacity(order.len()));
        let mut total = 0;
        for (term, number) in order {
            let count = std::mem::replace(&mut places[number], total);
            total += count;
            terms += term.text;
            ends.push((terms.len(), total));
        }
        let mut postings = vec![0; total];
        for (number, posting) in self.earlier.into_iter().chain((0..).zip(self.latest)) {
            postings[places[number as usize]] = posting;
            places[number as usize] += 1;
        }
        SortedPostings { terms, postings, ends }
    }
}

/// A text that sorts as any other does, but mostly by one number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ordered<'a> {
    first_bytes: u64,
    text: &'a str,
}

impl<'a> Ordered<'a> {
    fn new(text: &'a str) -> Self {
        let first_bytes = std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0));
        Self { first_bytes: u64::from_be_bytes(first_bytes), text }
    }
}

/// A batch's terms in order and their postings, laid end to end, since every batch is held until the last is done.
pub struct SortedPostings {
    terms: String,
    postings: Vec<u32>,
    ends: Vec<(usize, usize)>,
}

impl SortedPostings {
    fn iter(&self) -> impl Iterator<Item = (&str, &[u32])> {
        let starts = [&(0, 0)].into_iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(start, end)| (&self.terms[start.0..end.0], &self.postings[start.1..end.1]))
    }
}

/// The terms of all batches in order, in shards that end once they have `bytes`: each shard's first term, and its text.
///
/// That is `~TERM!POSTINGS` for each term. A browser reads one long string much faster than thousands of short ones.
pub fn shards(batches: &[SortedPostings], bytes: usize) -> impl Iterator<Item = (&str, String)> {
    let mut merged = merge(batches).peekable();
    std::iter::from_fn(move || {
        let (first, _) = *merged.peek()?;
        let mut text = String::with_capacity(bytes + bytes / 4);
        while let Some(&(term, _)) = merged.peek().filter(|_| text.len() < bytes) {
            text.extend(["~", term, "!"]);
            let mut previous = 0;
            while let Some((_, postings)) = merged.next_if(|(next, _)| *next == term) {
                encode(postings, &mut previous, &mut text);
            }
        }
        Some((first, text))
    })
}

/// In order of term, and then of batch.
fn merge(batches: &[SortedPostings]) -> impl Iterator<Item = (&str, &[u32])> {
    let mut rests: Vec<_> = batches.iter().map(SortedPostings::iter).collect();
    let mut next_of =
        move |batch: usize| rests[batch].next().map(|(term, postings)| Reverse((Ordered::new(term), batch, postings)));
    let mut heads: BinaryHeap<_> = (0..batches.len()).filter_map(&mut next_of).collect();
    std::iter::from_fn(move || {
        let Reverse((term, batch, postings)) = heads.pop()?;
        heads.extend(next_of(batch));
        Some((term.text, postings))
    })
}

/// Each posting, with its record as a step from the one before, in base 32 from the lowest digit.
/// A number's last digit counts from `#` and its others from `]`, so that JSON has nothing to escape.
fn encode(postings: &[u32], previous: &mut u32, text: &mut String) {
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
    fn a_record_is_posted_once_with_its_best_weight() {
        let (mut first, mut second) = (Postings::default(), Postings::default());
        first.add(1, "gate gate", Weight::Body);
        second.add(6, "gate", Weight::WholeTitle);
        second.add(6, "gate", Weight::Body);
        // 1·8 + 1 = 9, then 5·8 + 7 = 47 = 15 + 1·32.
        let batches = [first.finish(), second.finish()];
        assert_eq!(Vec::from_iter(shards(&batches, 100)), [("gate", "~gate!,l$".to_owned())]);
    }

    #[test]
    fn terms_of_any_length_are_merged_in_order_and_never_split_between_shards() {
        let (mut first, mut second) = (Postings::default(), Postings::default());
        first.add(0, "zeta preregistrations a", Weight::Body);
        first.add(1, "preregistration a", Weight::Body);
        second.add(2, "preregistrations é b", Weight::Body);
        let batches = [first.finish(), second.finish()];
        let expected = [
            ("a", "~a!#+~b!3"),
            ("e", "~e!3~preregistration!+"),
            ("preregistrations", "~preregistrations!#3"),
            ("zeta", "~zeta!#"),
        ];
        assert_eq!(Vec::from_iter(shards(&batches, 6)), expected.map(|(first, text)| (first, text.to_owned())));
    }
}
