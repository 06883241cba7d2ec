//! What a folder of preregistrations says by itself: whether a hash line fits, what is a rename, which numbers are skipped.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::SealCheck;
use crate::git::Digest;
use crate::text;

const LABEL: &[u8] = b"hash: sha256:";
/// How many of a document's `hash:` lines are tried.
const MOST_HASH_LINES: usize = 16;
/// A longer run of skipped numbers is named by its ends.
const LONGEST_LISTED_RUN: u128 = 50;

/// Checks a line `hash: sha256:HEX` against the document under each of the four conventions.
pub fn check_seal(document: &[u8]) -> SealCheck {
    let as_saved = without(document, memmem::find_iter(document, b"\r\n").map(|at| at..at + 1));
    let decoded = text::decode(document).filter(|text| text.as_bytes() != as_saved);
    // `Ok` sorts first and `None` last: a byte order mark may or may not have been hashed.
    check(&as_saved).min(decoded.map_or(SealCheck::None, |text| check(text.as_bytes())))
}

/// The number of the first line that states the document's own hash.
pub fn hash_line(text: &str) -> Option<usize> {
    text.lines().position(|line| line.trim_start().as_bytes().starts_with(LABEL)).map(|before| before + 1)
}

/// Whether a stretch of text, such as a status, stands in a sentence that speaks of it and does not state it:
/// "set this to STATUS: SEALED once it is final".
pub fn is_only_mentioned(text: &str, found: Range<usize>) -> bool {
    const UNDONE: &[&str] = &[
        "will", "would", "shall", "should", "must", "once", "when", "until", "if", "not", "yet", "set", "change",
        "become", "becomes", "say", "says", "read", "reads", "marked", "mark", "todo", "next", "carries", "carry",
        "with", "without",
    ];
    let above = &text[..found.start];
    let is_in_fence = above.lines().filter(|line| line.trim_start().starts_with("```")).count() % 2 == 1;
    let is_in_long_comment =
        above.rsplit_once("<!--").is_some_and(|(_, rest)| rest.contains('\n') && !rest.contains("-->"));
    let after = text[found.end..].trim_start_matches([' ', '*', '`']);
    let goes_on = ["is what ", "will ", "means ", "and commit"].iter().any(|words| after.starts_with(words));
    // A header may stand in a block too, so a block is an example only below a line that says "draft".
    let is_example = (is_in_fence || is_in_long_comment)
        && above
            .lines()
            .skip(1)
            .take_while(|line| !line.starts_with(['`', '<']))
            .any(|line| line.to_lowercase().contains("draft"));
    if !found.is_empty() && (goes_on || is_example || above.ends_with("[ ] ")) {
        return true;
    }
    let before = text[..found.start].rsplit('\n').next().unwrap_or_default();
    let before = before.rsplit(". ").next().unwrap_or_default();
    let words: Vec<String> =
        before.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
    let is_quoted = before.ends_with(['`', '"', '“', '\'']) && !before.contains([':', '=']);
    let starts_with_its_own_words = text[found.clone()].starts_with(char::is_alphanumeric) && text[found].contains(':');
    words.iter().any(|word| UNDONE.contains(&word.as_str()))
        || words.len() > 1 && is_quoted
        || words.len() > 3 && starts_with_its_own_words && !before.contains(['|', '·', ':'])
}

fn check(text: &[u8]) -> SealCheck {
    let hex_at = |label: usize| {
        let start = label + LABEL.len();
        let length = text[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        Some(start..start + length).filter(|hex| length > 0 && text[hex.clone()].iter().all(u8::is_ascii_hexdigit))
    };
    let every_hex: Vec<Range<usize>> = memmem::find_iter(text, LABEL).filter_map(hex_at).collect();
    let own_lines = every_hex.iter().filter_map(|hex| {
        let label = hex.start - LABEL.len();
        let start = label - text[..label].iter().rev().take_while(|byte| b" \t".contains(byte)).count();
        (start == 0 || text[start - 1] == b'\n').then_some((start, hex))
    });
    let check_line = |(start, hex): (usize, &Range<usize>)| {
        let end = memchr::memchr(b'\n', &text[hex.end..]).map_or(text.len(), |after| hex.end + after);
        let stated = std::str::from_utf8(&text[hex.clone()]).ok().and_then(Digest::parse);
        let cut = |range: Range<usize>| without(text, std::iter::once(range));
        let bodies = [
            without(text, every_hex.iter().cloned()),
            cut(hex.clone()),
            cut(start..text.len().min(end + 1)),
            cut(hex.start - " sha256:".len()..end),
        ];
        if bodies.iter().any(|body| Some(Digest::of(body)) == stated) { SealCheck::Ok } else { SealCheck::Mismatch }
    };
    own_lines.take(MOST_HASH_LINES).map(check_line).min().unwrap_or(SealCheck::None)
}

fn without(bytes: &[u8], cuts: impl Iterator<Item = Range<usize>>) -> Vec<u8> {
    let (mut kept, mut at) = (Vec::with_capacity(bytes.len()), 0);
    for cut in cuts {
        kept.extend_from_slice(&bytes[at..cut.start]);
        at = cut.end;
    }
    kept.extend_from_slice(&bytes[at..]);
    kept
}

/// A file as git sees it when it looks for renames: how many of its bytes lie in each distinct line,
/// with long lines cut into pieces of 64 bytes.
#[derive(Debug)]
pub struct Fingerprint {
    size: usize,
    pieces: FxHashMap<Vec<u8>, usize>,
}

impl Fingerprint {
    pub fn of(content: &[u8]) -> Self {
        let content = without(content, memmem::find_iter(content, b"\r\n").map(|at| at..at + 1));
        let mut pieces = FxHashMap::default();
        for piece in content.split_inclusive(|byte| *byte == b'\n').flat_map(|line| line.chunks(64)) {
            *pieces.entry(piece.to_vec()).or_default() += piece.len();
        }
        Self { size: content.len(), pieces }
    }

    /// The share of the larger file that both hold, in hundredths. Git calls 50 or more a rename.
    pub fn similarity(&self, other: &Self) -> usize {
        let shared =
            |(piece, bytes): (&Vec<u8>, &usize)| other.pieces.get(piece).map_or(0, |theirs| *bytes.min(theirs));
        100 * self.pieces.iter().map(shared).sum::<usize>() / self.size.max(other.size).max(1)
    }
}

/// The numbers that the ids' trailing numbers skip, with their leading zeros.
///
/// Ids that differ before the number form one sequence if their numbers carry on from one another,
/// and separate ones if they start again, as they may each year.
pub fn gaps<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    // For each stem, its numbers and how wide each is written.
    let mut series: BTreeMap<String, BTreeMap<u128, usize>> = BTreeMap::new();
    for id in ids {
        let stem = id.trim_end_matches(|c: char| c.is_ascii_digit());
        if let Ok(number) = id[stem.len()..].parse() {
            series.entry(stem.to_lowercase()).or_default().insert(number, id.len() - stem.len());
        }
    }
    let ends = |numbers: &BTreeMap<u128, usize>| Some((*numbers.keys().next()?, *numbers.keys().next_back()?));
    let spans: Vec<_> = series.values().filter_map(ends).collect::<BTreeSet<_>>().into_iter().collect();
    if spans.len() == series.len() && spans.windows(2).all(|pair| pair[0].1 < pair[1].0) {
        return skipped("", &series.into_values().flatten().collect());
    }
    series.iter().flat_map(|(stem, numbers)| skipped(&stem.to_uppercase(), numbers)).collect()
}

fn skipped(stem: &str, numbers: &BTreeMap<u128, usize>) -> Vec<String> {
    let mut names = Vec::new();
    for ((low, width), high) in numbers.iter().zip(numbers.keys().skip(1)) {
        let name = |number: u128| format!("{stem}{number:0width$}");
        if high - low > LONGEST_LISTED_RUN {
            names.push(format!("{} to {}", name(low + 1), name(high - 1)));
        } else {
            names.extend((low + 1..*high).map(name));
        }
    }
    names
}
