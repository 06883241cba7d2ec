//! The theorems that a Lean file states. Lean is not run.

mod words;

use rustc_hash::{FxHashMap, FxHashSet};

use words::Words;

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
const DECLARATIONS: &[&str] =
    &["def", "abbrev", "instance", "structure", "class", "inductive", "axiom", "opaque", "irreducible_def", "alias"];
/// Other words that end the declaration before them.
const COMMANDS: &[&str] = &[
    "example",
    "macro",
    "macro_rules",
    "elab",
    "syntax",
    "notation",
    "variable",
    "open",
    "attribute",
    "#check",
    "#print",
    "#eval",
];
/// Words after which a name is a new, local one.
const BINDERS: &[&str] = &["have", "let", "intro", "obtain", "fun"];
/// Words that a tactic follows.
const TACTIC_OPENERS: &[&str] = &["by", "all_goals", "any_goals", "try", "repeat", "first", "focus"];
/// Words that a term follows.
const TERM_OPENERS: &[&str] = &["exact", "apply", "refine", "using", "from"];
/// Scopes nested deeper than this are not searched for a name.
const DEEPEST: usize = 16;

pub fn read(text: &str) -> LeanText {
    let (mut reader, mut words) = (Reader::default(), Words { rest: text, line: 1 });
    let (mut previous, mut previous_end) = (("", 0), 0);
    while let Some((word, line)) = words.next() {
        let before = &text[..text.len() - words.rest.len() - word.len()];
        let after = words.rest.trim_start_matches([' ', '\t']);
        let place = Place { previous: previous.0, gap: &before[previous_end..], after };
        let starts_tactic = previous.0 == "by" || previous.1 < line;
        reader.current.has_body |= place.gap.contains(":=");
        if let Some(others) = place.other_parameters().filter(|_| !reader.current.has_body) {
            reader.current.locals.extend(others.split_whitespace().chain([word]));
        }
        match word {
            "theorem" | "lemma" => reader.theorem(words.next().map(|(name, _)| name), line),
            "namespace" | "section" | "mutual" => reader.open_scope(words.name().filter(|_| word == "namespace")),
            "end" if starts_tactic => reader.close_scope(),
            _ if DECLARATIONS.contains(&word) => reader.declare(words.name(), word == "axiom"),
            "constant" if before.is_empty() || before.ends_with('\n') => reader.declare(words.name(), true),
            // `open … in` may stand inside a proof, where it is indented.
            "open" if !before.ends_with('\n') => {}
            _ if COMMANDS.contains(&word) => reader.finish(),
            "sorry" | "admit" | "sorryAx" => reader.sorry(),
            _ if place.binds() => _ = reader.current.locals.insert(word),
            "stop" if !after.starts_with(':') && (starts_tactic || place.may_be_tactic()) => {
                reader.stop();
            }
            _ => reader.mention(word),
        }
        (previous, previous_end) = ((word, line), text.len() - words.rest.len());
    }
    reader.finish();
    reader.found
}

/// What stands around a word.
struct Place<'a> {
    previous: &'a str,
    /// The signs and spaces between the previous word and this one.
    gap: &'a str,
    after: &'a str,
}

impl<'a> Place<'a> {
    /// Whether the word is a new, local name. The `h` of `have := h` and of `exact (h : P)` is not.
    fn binds(&self) -> bool {
        let follows_binder = BINDERS.contains(&self.previous) && !self.gap.contains([':', '\n']);
        follows_binder || (starts_with_type(self.after) && !self.opens_term())
    }

    fn opens_term(&self) -> bool {
        self.gap.strip_suffix('(').is_some_and(|before| {
            TERM_OPENERS.contains(&self.previous) || before.trim_end().ends_with(|c| ":=+*/<>≤≥^↑".contains(c))
        })
    }

    /// The `b c` of `(a b c : T)`, if the word is its `a`.
    fn other_parameters(&self) -> Option<&'a str> {
        let before = self.gap.strip_suffix(['(', '{'])?.trim_end();
        let follows_name = before.is_empty() && ["theorem", "lemma", "def"].contains(&self.previous);
        if !follows_name && !before.ends_with([')', '}', ']', '∀']) {
            return None;
        }
        let rest = self.after.trim_start_matches(|c: char| c.is_alphanumeric() || "_' ".contains(c));
        starts_with_type(rest).then(|| &self.after[..self.after.len() - rest.len()])
    }

    /// Whether a tactic may stand here, in the middle of a line.
    fn may_be_tactic(&self) -> bool {
        let has_tactic_after = self.after.starts_with(char::is_alphabetic);
        let gap = self.gap.trim_end();
        TACTIC_OPENERS.contains(&self.previous)
            || [";", "·", "<;>"].iter().any(|sign| gap.ends_with(sign))
            || (gap.ends_with("=>") && (has_tactic_after || self.after.starts_with(['\n', '\r'])))
    }
}

fn starts_with_type(text: &str) -> bool {
    text.starts_with(':') && !text.starts_with(":=") && !text.starts_with("::")
}

#[derive(Default)]
struct Declaration<'a> {
    name: Option<&'a str>,
    is_theorem: bool,
    /// Its `:=` has been read.
    has_body: bool,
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
