//! Splits Lean's source into words.

/// The names and keywords outside comments and strings, each with its line.
pub(super) struct Words<'a> {
    pub rest: &'a str,
    pub line: u32,
}

impl<'a> Words<'a> {
    /// The next word, if only spaces stand before it.
    pub fn name(&mut self) -> Option<&'a str> {
        let is_next = self.rest.trim_start_matches(' ').starts_with(|c: char| c.is_alphabetic() || "_«".contains(c));
        if is_next { self.next().map(|(name, _)| name) } else { None }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = (&'a str, u32);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let first = self.rest.chars().next()?;
            let raw = raw_string_length(self.rest);
            let is_word = raw.is_none() && (first.is_alphabetic() || matches!(first, '_' | '«'));
            let is_word = is_word || ["#check", "#print", "#eval"].iter().any(|word| self.rest.starts_with(word));
            let length =
                if is_word { word_length(self.rest) } else { raw.unwrap_or_else(|| skipped_length(self.rest, first)) };
            let ((token, rest), line) = (self.rest.split_at(length), self.line);
            self.rest = rest;
            self.line += token.matches('\n').count() as u32;
            if is_word {
                return Some((token, line));
            }
        }
    }
}

/// The length of the `r"…"` or `r#"…"#` that `text` starts with. A backslash in it escapes nothing.
fn raw_string_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('r')?.trim_start_matches('#').strip_prefix('"')?;
    let opening = text.len() - inside.len();
    let closing = format!("\"{}", "#".repeat(opening - 2));
    Some(inside.find(&closing).map_or(text.len(), |at| opening + at + closing.len()))
}

fn word_length(text: &str) -> usize {
    let mut quoted = false;
    let ends = |c: char| {
        let inside = quoted || c == '«';
        quoted = inside && c != '»' && c != '\n';
        !(inside || c.is_alphanumeric() || "_.'!?#".contains(c))
    };
    text.find(ends).unwrap_or(text.len())
}

/// The length of the comment, string or character literal that `text` starts with, or else of its first character.
fn skipped_length(text: &str, first: char) -> usize {
    let bytes = text.as_bytes();
    match bytes {
        [b'-', b'-', ..] => text.find('\n').unwrap_or(text.len()),
        [b'/', b'-', ..] => {
            let (mut depth, mut at) = (1, 2);
            while depth > 0 && at < bytes.len() {
                let step = i32::from(bytes[at..].starts_with(b"/-")) - i32::from(bytes[at..].starts_with(b"-/"));
                depth += step;
                at += if step == 0 { 1 } else { 2 };
            }
            at
        }
        [b'"', ..] => {
            let mut at = 1;
            while at < bytes.len() && bytes[at] != b'"' {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            bytes.len().min(at + 1)
        }
        [b'\'', b'"', b'\'', ..] => 3,
        [b'\'', b'\\', b'"', b'\'', ..] => 4,
        _ => first.len_utf8(),
    }
}
