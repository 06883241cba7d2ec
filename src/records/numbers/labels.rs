//! Numbers that measure nothing: those in names, versions and references, and the levels of intervals.

use super::leading_digits;

/// Words after which a decimal numbers a part of a document, or a release.
const NUMBERED: &[&str] = &[
    "§",
    "section",
    "sections",
    "sec",
    "chapter",
    "chapters",
    "ch",
    "table",
    "tables",
    "figure",
    "figures",
    "fig",
    "equation",
    "equations",
    "eq",
    "eqs",
    "theorem",
    "thm",
    "lemma",
    "proposition",
    "prop",
    "corollary",
    "definition",
    "appendix",
    "exercise",
    "version",
    "draft",
    "release",
    "python",
    "doi",
    "arxiv",
];

pub(super) fn is_label(before: &str, number: &str, after: &str, bare_exponent: bool) -> bool {
    let mut back = before.chars().rev();
    let (last, earlier) = (back.next(), back.next());
    let word_before = |text: &str| text.len() - text.trim_end_matches(char::is_alphabetic).len();
    let tex_command = before[..before.len() - word_before(before)].ends_with('\\');
    // There is an equation 0.12 and a version 0.9, but nothing is numbered 0.991.
    let is_score = number.strip_prefix("0.").is_some_and(|rest| leading_digits(rest).len() >= 3);
    let in_name = last.is_some_and(|c| c.is_ascii_alphabetic() && !tex_command)
        || (last == Some('_') && before.trim_end_matches('_').ends_with(|c: char| c.is_alphanumeric() || c == '}'))
        || (matches!(last, Some('-' | '.'))
            && earlier.is_some_and(char::is_alphabetic)
            && !is_score
            && !before.ends_with("vs."));
    let dotted = (last == Some('.') && earlier.is_some_and(|c| c.is_ascii_digit()))
        || (after.starts_with('.') && after[1..].starts_with(|c: char| c.is_ascii_digit()));
    let hash_or_doi = (bare_exponent && after.starts_with(char::is_alphanumeric))
        || (after.starts_with('/') && after[1..].starts_with(char::is_alphabetic) && before.ends_with('/'));
    let spaced = before.trim_end_matches([' ', '\u{a0}', '~']);
    let word = spaced.strip_suffix(['.', ':']).unwrap_or(spaced);
    let numbered = word.ends_with('§')
        || NUMBERED.iter().any(|known| word[word.len() - word_before(word)..].eq_ignore_ascii_case(known));
    in_name || dotted || hash_or_doi || (numbered && !is_score && !number.ends_with('%'))
}

/// Whether the text after a percentage makes it the level of an interval, as in `95% CI`.
pub(super) fn is_interval_level(after: &str) -> bool {
    const INTERVALS: &[&str] = &["CI", "CIs", "CrI", "HDI", "HPD", "interval", "intervals"];
    const KINDS: &[&str] = &["confidence", "credible", "prediction", "bootstrap", "BCa", "Wilson"];
    let mut rest = after.trim_start_matches([' ', '\u{a0}', '-', '$', '~']);
    if let Some(after_kind) = KINDS.iter().find_map(|kind| rest.strip_prefix(kind)) {
        rest = after_kind.trim_start();
    }
    INTERVALS.iter().filter_map(|name| rest.strip_prefix(name)).any(|rest| !rest.starts_with(char::is_alphabetic))
}
