//! The theorems that a Lean file states. Lean is not run.

use rustc_hash::{FxHashMap, FxHashSet};

/// Something unproved that a theorem draws on, with the name of the declaration that holds it.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    Sorry(String),
    Axiom(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Theorem {
    pub name: String,
    pub line: u32,
    pub sorry: bool,
    /// Reached through the declarations that it names, in this file.
    pub rests_on: Option<Gap>,
}

#[derive(Debug, Default)]
pub struct LeanText {
    pub theorems: Vec<Theorem>,
    /// A `sorry` stands outside every theorem.
    pub stray_sorry: bool,
}

/// Words that a name follows, other than `theorem` and `lemma`.
const DECLARATIONS: &[&str] = &["def", "abbrev", "instance", "structure", "class", "inductive", "axiom", "opaque"];
/// Other words that end the declaration before them.
const COMMANDS: &[&str] =
    &["example", "macro", "syntax", "notation", "variable", "open", "attribute", "#check", "#print", "#eval"];
/// Words after which a name is a new, local one.
const BINDERS: &[&str] = &["have", "let", "intro", "obtain", "fun"];
/// Scopes nested deeper than this are not searched for a name.
const DEEPEST: usize = 16;

pub fn read(text: &str) -> LeanText {
    let (mut reader, mut words) = (Reader::default(), Words { rest: text, line: 1 });
    let mut previous = ("", 0);
    while let Some((word, line)) = words.next() {
        let after = words.rest.trim_start_matches([' ', '\t']);
        let is_typed = after.starts_with(':') && !after.starts_with(":=") && !after.starts_with("::");
        let starts_tactic = previous.0 == "by" || previous.1 < line;
        // `open … in` may stand inside a proof, where it is indented.
        let before = &text[..text.len() - words.rest.len() - word.len()];
        match word {
            "theorem" | "lemma" => reader.theorem(words.next().map(|(name, _)| name), line),
            "namespace" | "section" | "mutual" => reader.open_scope(words.name().filter(|_| word == "namespace")),
            "end" if starts_tactic => reader.close_scope(),
            _ if DECLARATIONS.contains(&word) => reader.declare(words.name(), word == "axiom"),
            "open" if !before.ends_with('\n') => {}
            _ if COMMANDS.contains(&word) => reader.finish(),
            "sorry" | "admit" | "sorryAx" => reader.sorry(),
            _ if is_typed || BINDERS.contains(&previous.0) => _ = reader.current.locals.insert(word),
            "stop" if !after.starts_with(':') && (starts_tactic || before.trim_end().ends_with([';', '·'])) => {
                reader.stop();
            }
            _ => reader.mention(word),
        }
        previous = (word, line);
    }
    reader.finish();
    reader.found
}

#[derive(Default)]
struct Declaration<'a> {
    name: Option<&'a str>,
    is_theorem: bool,
    /// Its own, or else the first that it draws on.
    gap: Option<Gap>,
    locals: FxHashSet<&'a str>,
}

#[derive(Default)]
struct Reader<'a> {
    found: LeanText,
    current: Declaration<'a>,
    /// The open namespaces and, without a name, sections.
    scopes: Vec<Option<&'a str>>,
    by_full_name: FxHashMap<String, Option<Gap>>,
    /// For a name that is reached through `open` or a dot. Only declarations with a gap are here.
    by_last_part: FxHashMap<&'a str, Gap>,
}

impl<'a> Reader<'a> {
    fn theorem(&mut self, name: Option<&'a str>, line: u32) {
        self.declare(name, false);
        let Some(name) = self.current.name else { return };
        self.current.is_theorem = true;
        self.found.theorems.push(Theorem { name: name.to_owned(), line, sorry: false, rests_on: None });
    }

    fn declare(&mut self, name: Option<&'a str>, is_axiom: bool) {
        self.finish();
        self.current.name = name.map(|name| name.trim_end_matches('.'));
        self.current.gap = self.current.name.filter(|_| is_axiom).map(|name| Gap::Axiom(name.to_owned()));
    }

    fn finish(&mut self) {
        let Declaration { name: Some(name), is_theorem, gap, .. } = std::mem::take(&mut self.current) else { return };
        if let Some(theorem) = self.found.theorems.last_mut().filter(|theorem| is_theorem && !theorem.sorry) {
            theorem.rests_on = gap.clone();
        }
        self.by_last_part.extend(name.rsplit('.').next().zip(gap.clone()));
        self.by_full_name.insert(self.qualified(name, self.scopes.len()), gap);
    }

    fn open_scope(&mut self, name: Option<&'a str>) {
        self.finish();
        self.scopes.push(name);
    }

    fn close_scope(&mut self) {
        self.finish();
        self.scopes.pop();
    }

    /// A name as it reads inside the outermost `depth` scopes.
    fn qualified(&self, name: &str, depth: usize) -> String {
        let scopes = self.scopes.iter().take(depth.min(DEEPEST)).flatten().copied();
        scopes.chain([name]).collect::<Vec<_>>().join(".")
    }

    fn sorry(&mut self) {
        match self.found.theorems.last_mut().filter(|_| self.current.is_theorem) {
            Some(theorem) => theorem.sorry = true,
            None => self.found.stray_sorry = true,
        }
        self.current.gap = self.current.name.map(|name| Gap::Sorry(name.to_owned()));
    }

    /// The tactic `stop` is a `sorry` for the rest of the proof, but the word is also a common name.
    fn stop(&mut self) {
        if !self.current.locals.contains("stop") {
            self.sorry();
        }
    }

    fn mention(&mut self, word: &str) {
        if self.current.gap.is_some() || self.by_last_part.is_empty() {
            return;
        }
        let is_local = self.current.locals.contains(word.split('.').next().unwrap_or(word));
        let declared = if is_local { None } else { self.declared(word) };
        // What follows a declared or local name is a field, or a theorem reached by a dot.
        let (gap, known_parts) = declared.unwrap_or((None, usize::from(is_local)));
        let by_part = || word.split('.').skip(known_parts).find_map(|part| self.by_last_part.get(part));
        self.current.gap = gap.or_else(by_part).cloned();
    }

    /// The gap of the declaration that the start of a dotted word names, and how many parts name it.
    fn declared(&self, word: &str) -> Option<(Option<&Gap>, usize)> {
        let parts: Vec<&str> = word.split('.').take(DEEPEST).collect();
        (1..=parts.len()).rev().find_map(|length| {
            let name = parts[..length].join(".");
            let mut depths = (0..=self.scopes.len().min(DEEPEST)).rev();
            let gap = depths.find_map(|depth| self.by_full_name.get(&self.qualified(&name, depth)))?;
            Some((gap.as_ref(), length))
        })
    }
}

/// The names and keywords outside comments and strings, each with its line.
struct Words<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Words<'a> {
    /// The next word, if only spaces stand before it.
    fn name(&mut self) -> Option<&'a str> {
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
