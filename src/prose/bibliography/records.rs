//! Cuts a BibTeX file into its records, so that one that is malformed costs no other.

use std::ops::Range;

/// One `@kind{…}` or `@kind(…)`.
pub struct Record<'a> {
    /// Where its `@kind{` is typed.
    pub opening: Range<usize>,
    pub kind: &'a str,
    /// What stands between its delimiters, without `%` comments. `None` if it is never closed.
    pub body: Option<String>,
}

/// Whatever stands between records is a comment, and so is a line from a `%` on.
pub fn split(text: &str) -> Vec<Record<'_>> {
    let (mut records, mut at) = (Vec::new(), 0);
    while let Some(skip) = memchr::memchr2(b'@', b'%', &text.as_bytes()[at..]) {
        at += skip;
        at = match opening(&text[at..]) {
            Some((kind, length)) => {
                let (body, end) = body(text, at + length, kind.eq_ignore_ascii_case("comment"));
                records.push(Record { opening: at..at + length, kind, body });
                end
            }
            None if text[at..].starts_with('%') => line_end(text, at),
            None => at + 1,
        };
    }
    records
}

/// The kind of the record that `text` starts with, and the length of its `@kind{`.
fn opening(text: &str) -> Option<(&str, usize)> {
    let name = text.strip_prefix('@')?.trim_start_matches(' ');
    let (kind, rest) = name.split_at(name.bytes().take_while(u8::is_ascii_alphabetic).count());
    let rest = rest.trim_start().strip_prefix(['{', '(']).filter(|_| !kind.is_empty())?;
    Some((kind, text.len() - rest.len()))
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length)
}

/// The body that begins at `start`, and where to read on. One that is left open ends where a line opens the next record.
fn body(text: &str, start: usize, is_comment: bool) -> (Option<String>, usize) {
    let bytes = text.as_bytes();
    let closer = if bytes[start - 1] == b'(' { b')' } else { b'}' };
    let (mut body, mut copied) = (String::new(), start);
    let (mut at, mut depth, mut in_quotes) = (start, 0_usize, false);
    while let Some(&byte) = bytes.get(at) {
        let is_between_values = depth == 0 && !in_quotes;
        match byte {
            _ if byte == closer && is_between_values => return (Some(body + &text[copied..at]), at + 1),
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ if is_comment => {}
            b'\\' => at += 1,
            b'"' if depth == 0 => in_quotes = !in_quotes,
            b'%' if is_between_values => {
                body += &text[copied..at];
                copied = line_end(text, at);
                at = copied - 1;
            }
            b'\n' if opening(text[at + 1..].trim_start_matches([' ', '\t'])).is_some() => return (None, at),
            _ => {}
        }
        at += 1;
    }
    (None, text.len())
}
