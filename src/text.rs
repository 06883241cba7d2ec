//! Bytes as text, and the small facts about text that every module needs.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;
use std::ops::Bound;

/// Text in UTF-8, or in the encoding that its byte order mark names, with LF line ends.
/// `None` if the bytes are not such text.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        None
    } else if text.contains("\r\n") {
        Some(Cow::Owned(text.replace("\r\n", "\n")))
    } else {
        Some(text)
    }
}

/// As [`decode`], without a copy of bytes that are the text already.
pub fn into_decoded(bytes: Vec<u8>) -> Option<String> {
    match decode(&bytes)? {
        Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).ok(),
        text => Some(text.into_owned()),
    }
}

/// Text with LF line ends, as UTF-8 with the line ends and the byte order mark of the file that it replaces.
pub fn saved_like(old: &[u8], text: &str) -> Vec<u8> {
    let mark = if old.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    format!("{mark}{}", text.replace('\n', if old.contains(&b'\r') { "\r\n" } else { "\n" })).into_bytes()
}

/// The folder of a path in a repository, with its last slash, and the file's name.
pub fn folder_and_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// What to tell someone whose file [`decode`] refuses.
pub const NOT_TEXT: &str = "is not UTF-8 text";

/// Whether a character is a control, or could start a line or reverse the words around it.
pub fn disturbs_line(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let most = (word.chars().count() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= most * 4 && word.len() < 200)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= most)
        .min()
        .map(|(_, candidate)| candidate)
}

/// "did you mean `x`?", if a candidate is close to `word`.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(word, candidates).map(|candidate| format!("did you mean `{candidate}`?"))
}

/// As [`did_you_mean`], among the keys that sort near `word`, so that many slips in a large project stay cheap.
pub fn suggest<K: Borrow<str> + Ord, V>(word: &str, names: &BTreeMap<K, V>) -> Option<String> {
    const NEAR: usize = 200;
    let before = names.range::<str, _>((Bound::Unbounded, Bound::Excluded(word))).rev().take(NEAR);
    let after = names.range::<str, _>((Bound::Included(word), Bound::Unbounded)).take(NEAR);
    did_you_mean(word, before.chain(after).map(|(name, _)| name.borrow()))
}

/// Text that TeX prints as it is, on one line. Its braces are paired, as BibTeX requires.
pub fn tex_escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        push_tex_escaped(if c.is_control() { ' ' } else { c }, &mut escaped);
    }
    escaped
}

/// Appends a character, or the command that prints it if TeX would take it for something else.
pub fn push_tex_escaped(c: char, out: &mut String) {
    match c {
        '#' | '$' | '%' | '&' | '_' => out.extend(['\\', c]),
        '\\' => *out += "\\textbackslash{}",
        '{' => *out += "\\textbraceleft{}",
        '}' => *out += "\\textbraceright{}",
        '~' => *out += "\\textasciitilde{}",
        '^' => *out += "\\textasciicircum{}",
        '<' => *out += "\\textless{}",
        '>' => *out += "\\textgreater{}",
        '|' => *out += "\\textbar{}",
        _ => out.push(c),
    }
}

/// "1 study", "2 studies".
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// "a, b and 3 more", naming at most `most`.
pub fn listed(items: &[String], most: usize) -> String {
    let named = items[..items.len().min(most)].join(", ");
    if items.len() > most { format!("{named} and {} more", items.len() - most) } else { named }
}

/// Orders text so that `seed-2` comes before `seed-10`.
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    /// A run of digits counts as one `0` with a size; any other byte stands for itself.
    fn pieces(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let both_digits = |a: &u8, b: &u8| a.is_ascii_digit() && b.is_ascii_digit();
        text.as_bytes().chunk_by(both_digits).map(|run| {
            if run[0].is_ascii_digit() {
                let digits = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
                (b'0', digits.len(), digits)
            } else {
                (run[0], 0, run)
            }
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_forms_decode_alike() {
        let utf16: Vec<u8> = "\u{feff}é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["é\n".as_bytes(), "\u{feff}é\r\n".as_bytes(), &utf16] {
            assert_eq!(decode(bytes).as_deref(), Some("é\n"));
        }
        assert_eq!(decode(b"caf\xe9"), None);
    }

    #[test]
    fn numbers_in_names_sort_by_size() {
        let mut names = ["s10", "s2", "s02", "s1b", "s", "t1"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["s", "s1b", "s02", "s2", "s10", "t1"]);
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(closest("defintion", ["title", "definition"]), Some("definition"));
        assert_eq!(closest("colour", ["title", "definition"]), None);
    }
}
