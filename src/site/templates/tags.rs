//! Finding the tags in a template's text, for the passes that rewrite it before Tera reads it.

use std::ops::Range;

pub fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The next tag or comment at or after `from`.
pub fn next_tag(source: &str, from: usize) -> Option<Range<usize>> {
    let opens = source.as_bytes()[from..].windows(2).position(|pair| matches!(pair, b"{{" | b"{%" | b"{#"));
    let start = from + opens?;
    let inner = &source[start + 2..];
    let length = match source.as_bytes()[start + 1] {
        b'#' => inner.find("#}")?,
        kind => {
            let closer = if kind == b'{' { "}}" } else { "%}" };
            outside_strings(inner).find(|(at, _)| inner[*at..].starts_with(closer))?.0
        }
    };
    Some(start..start + length + 4)
}

/// Each stretch of text with the tag that follows it; the last has none.
pub fn pieces(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut from = Some(0);
    std::iter::from_fn(move || {
        let start = from?;
        let tag = next_tag(text, start);
        from = tag.as_ref().map(|tag| tag.end);
        Some(tag.map_or((&text[start..], ""), |tag| (&text[start..tag.start], &text[tag])))
    })
}

/// Where the `endraw` tag starts.
pub fn raw_end(source: &str, from: usize) -> usize {
    let is_end = |at: &usize| source[at + 2..].trim_start_matches('-').trim_start().starts_with("endraw");
    source[from..].match_indices("{%").map(|(at, _)| from + at).find(is_end).unwrap_or(source.len())
}

fn outside_strings(code: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut escaped) = (None, false);
    code.char_indices().filter(move |(_, c)| {
        let inside = quote.is_some();
        match quote {
            None if matches!(c, '"' | '\'' | '`') => quote = Some(*c),
            Some(open) if open == *c && !escaped => quote = None,
            _ => {}
        }
        escaped = inside && !escaped && *c == '\\';
        !inside && quote.is_none()
    })
}

/// The same code, byte for byte, with spaces in place of its strings.
pub fn blank_strings(code: &str) -> String {
    let mut blanked = String::with_capacity(code.len());
    for (at, c) in outside_strings(code).chain([(code.len(), ' ')]) {
        blanked.extend(std::iter::repeat_n(' ', at - blanked.len()));
        blanked.push(c);
    }
    blanked.pop();
    blanked
}
