//! The theorems that a Lean file states. Lean is not run.

#[derive(Clone, Debug, PartialEq)]
pub struct Theorem {
    pub name: String,
    pub line: u32,
    pub sorry: bool,
}

#[derive(Debug, Default)]
pub struct LeanText {
    pub theorems: Vec<Theorem>,
    /// A `sorry` stands outside every theorem.
    pub stray_sorry: bool,
}

/// Words that end the theorem before them.
const COMMANDS: &[&str] = &[
    "def",
    "abbrev",
    "instance",
    "example",
    "structure",
    "class",
    "inductive",
    "axiom",
    "opaque",
    "namespace",
    "section",
    "macro",
    "syntax",
    "notation",
    "variable",
];

pub fn read(text: &str) -> LeanText {
    let mut found = LeanText::default();
    let (mut words, mut in_theorem) = (Words { rest: text, line: 1 }, false);
    while let Some((word, line)) = words.next() {
        match word {
            "theorem" | "lemma" => {
                let name = words.next().map(|(name, _)| name.trim_end_matches('.').to_owned());
                found.theorems.extend(name.map(|name| Theorem { name, line, sorry: false }));
                in_theorem = true;
            }
            "sorry" | "admit" | "sorryAx" => match found.theorems.last_mut().filter(|_| in_theorem) {
                Some(theorem) => theorem.sorry = true,
                None => found.stray_sorry = true,
            },
            _ => in_theorem &= !COMMANDS.contains(&word),
        }
    }
    found
}

/// The names and keywords outside comments and strings, each with its line.
struct Words<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Iterator for Words<'a> {
    type Item = (&'a str, u32);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let first = self.rest.chars().next()?;
            let raw = raw_string_length(self.rest);
            let is_word = raw.is_none() && (first.is_alphabetic() || matches!(first, '_' | '«'));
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
        !(inside || c.is_alphanumeric() || "_.'!?".contains(c))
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
