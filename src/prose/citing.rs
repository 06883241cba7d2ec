//! Finds Pandoc's citations of a bibliography: `[@a]`, `[see @a, p. 3; @b]` and `[-@a]`.
//!
//! Only the keys and the brackets are lifted out, so the words around them are Markdown like any other.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::Bibliography;
use super::scan::{Found, Kind, OPTIONS};

const LONGEST_KEY: usize = 200;
/// What a key may hold besides letters, digits and `_`, but not end with.
const PUNCTUATION: &str = ":.#%&-+?/'";

/// Adds the citations of a text to the stretches that are `lifted` from it, in order.
pub(super) fn add(text: &str, bibliography: &Bibliography, lifted: &mut Vec<Found>) {
    if !text.contains('@') {
        return;
    }
    let text = &masked(text, lifted);
    let mut finder = Finder { text, bibliography, open: None, keys: Vec::new(), read_to: 0, found: lifted };
    let mut shielded = 0_usize;
    for (event, range) in Parser::new_ext(text, OPTIONS).into_offset_iter() {
        match event {
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::CodeBlock(_)) => shielded += 1,
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::CodeBlock) => shielded -= 1,
            Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::Start(_) | Event::End(_) => finder.open = None,
            Event::Text(_) if shielded == 0 => range.for_each(|at| finder.step(at)),
            _ => {}
        }
    }
    lifted.sort_by_key(|found| found.whole.start);
}

/// The text with a control character in the place of each byte that is lifted already.
fn masked(text: &str, lifted: &[Found]) -> String {
    let mut masked = String::with_capacity(text.len());
    for found in lifted {
        masked += &text[masked.len()..found.whole.start];
        masked.extend(found.whole.clone().map(|_| '\u{1a}'));
    }
    let end = masked.len();
    masked + &text[end..]
}

struct Finder<'a> {
    text: &'a str,
    bibliography: &'a Bibliography,
    /// The last `[` of this block, and the keys since.
    open: Option<usize>,
    keys: Vec<Found>,
    /// Where the last key ended.
    read_to: usize,
    found: &'a mut Vec<Found>,
}

impl Finder<'_> {
    fn step(&mut self, at: usize) {
        let bytes = self.text.as_bytes();
        if at < self.read_to || bytes[..at].ends_with(b"\\") {
            return;
        }
        match bytes[at] {
            b'[' => (self.open, self.keys) = (Some(at), Vec::new()),
            b']' => self.close(at),
            b'@' if self.open.is_some() => {
                let key = key_at(self.text, at);
                self.read_to = key.as_ref().map_or(at, |key| key.whole.end);
                self.keys.extend(key);
            }
            _ => {}
        }
    }

    /// Brackets around no known key stay brackets.
    fn close(&mut self, at: usize) {
        let Some(open) = self.open.take() else { return };
        if self.keys.iter().any(|key| self.bibliography.has(&self.text[key.inner.clone()])) {
            let bracket = |at, shown| Found { kind: Kind::Bracket(shown), whole: at..at + 1, inner: at..at };
            self.found.extend([bracket(open, "("), bracket(at, ")")]);
        }
        self.found.append(&mut self.keys);
    }
}

/// The `@key`, `-@key` or `@{key}` whose `@` is at `at`. After a letter it would be an e-mail address.
fn key_at(text: &str, at: usize) -> Option<Found> {
    let start = at - usize::from(text[..at].ends_with('-'));
    if !text[..start].ends_with(|c: char| c.is_whitespace() || "[;,(".contains(c)) {
        return None;
    }
    let rest = &text[at + 1..text.floor_char_boundary(at + LONGEST_KEY)];
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (inner, braces): (Range<usize>, _) = match rest.strip_prefix('{') {
        Some(braced) => {
            let length = braced.find(|c: char| c == '}' || c.is_whitespace() || c.is_control())?;
            (braced[length..].starts_with('}').then_some(at + 2..at + 2 + length)?, 1)
        }
        None => {
            let run = rest.split(|c| !is_word(c) && !PUNCTUATION.contains(c)).next()?;
            (run.starts_with(is_word).then(|| at + 1..at + 1 + run.trim_end_matches(|c| !is_word(c)).len())?, 0)
        }
    };
    (!inner.is_empty()).then(|| Found { kind: Kind::Reference, whole: start..inner.end + braces, inner })
}
