//! Tells a minus from a dash, a hyphen and the middle of a range.

use super::Sign;

/// The length of any dash, spaced or not, that stands where only a minus can: `r = – `.
fn minus_after_operator(before: &str) -> Option<usize> {
    let is_space = |c: char| c.is_whitespace() && c != '\n';
    let unspaced = before.trim_end_matches(is_space);
    let dash = unspaced.strip_suffix(['-', '−', '–', '—', '‐', '‑', '‒', '－']);
    let rest = dash.or_else(|| unspaced.strip_suffix("$-$"))?;
    let last = rest.trim_end_matches(is_space).chars().next_back()?;
    let is_minus = "=≈<>≤≥([".contains(last) || (unspaced.len() == before.len() && ",:".contains(last));
    is_minus.then_some(before.len() - rest.len())
}

/// The sign that a number has after this text, and how many bytes spell it.
pub(super) fn sign_before(before: &str) -> (Sign, usize) {
    if ["±", "± ", "+/-", "+/- ", "+-", "\\pm", "\\pm "].iter().any(|either| before.ends_with(either)) {
        return (Sign::Either, 0);
    }
    if let Some(length) = minus_after_operator(before) {
        return (Sign::Minus, length);
    }
    // Markup may stand between the sign and the digits: `$-$0.45`, `-**0.45**`.
    let unmarked = before.trim_end_matches(['*', '$']);
    let markup = before.len() - unmarked.len();
    let mut back = unmarked.chars().rev();
    let last = back.next();
    let mut back = back.skip_while(|c| markup > 0 && matches!(c, '*' | '$'));
    let ends_number = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit() || c == '%');
    match (last, back.next()) {
        (Some('-' | '−' | '–'), earlier) if ends_number(earlier) => (Sign::Plus, 0),
        (Some('-'), Some(earlier)) if earlier.is_alphabetic() || earlier == '-' => (Sign::Either, 0),
        (Some('-'), Some(' ')) if ends_number(back.next()) => (Sign::Either, 1 + markup),
        (Some(minus @ ('-' | '−')), _) => (Sign::Minus, minus.len_utf8() + markup),
        (Some('–'), _) | (Some(' '), Some('−')) => (Sign::Either, 0),
        _ => (Sign::Plus, 0),
    }
}
