//! Formulas and links that Markdown took for plain words. Each search is of a stretch of text, with its maths lifted out.

use std::ops::Range;

const LONGEST: usize = 200;
const FILE_ENDINGS: &[&str] = &["png", "jpg", "jpeg", "svg", "webp", "md", "pdf", "csv", "json", "txt"];

/// What opens a display.
pub(super) fn display_opener(text: &str, stretch: Range<usize>) -> Option<&str> {
    let (before, rest, words) = (&text[..stretch.start], &text[stretch.start..], &text[stretch]);
    if before.ends_with('\\') {
        return rest.starts_with("[\n").then_some("\\[");
    }
    let environment = words.match_indices('\\').map(|(at, _)| &words[at..]).find(|rest| rest.starts_with("\\begin{"));
    let environment = environment.and_then(|rest| rest.split_inclusive('}').next());
    environment.or(words.starts_with("$$").then_some("$$"))
}

/// TeX with a space just inside one of its dollars, such as `$ \alpha $`.
pub(super) fn spaced_formula(text: &str, stretch: Range<usize>) -> Option<&str> {
    starts_of(text, stretch, '$').find_map(|start| {
        let inner = until(&text[start + 1..], '$')?;
        let has_command = inner.split('\\').skip(1).any(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()));
        let is_tex = has_command || inner.contains('^') || inner.contains("_{");
        (is_tex && !inner.contains(['`', '|']) && inner.trim() != inner).then(|| &text[start..start + inner.len() + 2])
    })
}

/// The address of `[words](my notes.md)`, which its space keeps from being a link.
pub(super) fn spaced_address(text: &str, stretch: Range<usize>) -> Option<&str> {
    starts_of(text, stretch, ']').find_map(|start| {
        let address = until(text[start..].strip_prefix("](")?, ')')?;
        let mut endings = address.split(' ').filter_map(|word| word.rsplit_once('.'));
        let names_file = endings.any(|(_, ending)| FILE_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending)));
        (names_file && address.contains(' ')).then_some(address)
    })
}

/// Where a sign stands in the stretch, unescaped.
fn starts_of(text: &str, stretch: Range<usize>, sign: char) -> impl Iterator<Item = usize> {
    let first = stretch.start;
    text[stretch].match_indices(sign).map(move |(at, _)| first + at).filter(|at| !text[..*at].ends_with('\\'))
}

/// The text before `end`, if that is near and on the same line.
fn until(text: &str, end: char) -> Option<&str> {
    let (at, found) = text.char_indices().take(LONGEST).find(|(_, c)| [end, '\n'].contains(c))?;
    (found == end).then(|| &text[..at])
}
