//! The paths that a citation stands for.

use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobMatcher};

use super::Citation;
use crate::finding::{Code, Fault};

const SPECIAL: [char; 4] = ['*', '?', '[', '{'];

/// One path, or a glob in which `*` stays inside a folder and `**` crosses folders. No wildcard stands for the dot
/// that starts a hidden name.
#[derive(Debug)]
pub struct Pattern {
    /// As it was typed. A file of this very name matches, whatever brackets it has.
    text: String,
    /// Every match starts with this.
    prefix: String,
    glob: Option<GlobMatcher>,
    segments: Vec<Segment>,
    takes_hidden: bool,
    takes_dvc_files: bool,
}

/// The part of a glob between two slashes.
#[derive(Debug)]
struct Segment {
    text: String,
    /// Whether it can stand for any number of names: `**`, or braces with a slash inside.
    spans_folders: bool,
    spells_dot: bool,
    glob: OnceLock<Option<GlobMatcher>>,
}

impl Segment {
    fn new(text: &str) -> Self {
        let spans_folders = text == "**" || text.contains('/') || text.contains("**") && text.contains('{');
        let is_dot = |rest: &str| rest.starts_with('.') || rest.starts_with("[.]");
        let has_choices = text.starts_with('{') || spans_folders;
        let spells_dot = is_dot(text) || has_choices && text.split(['{', ',', '/']).any(is_dot);
        Self { text: text.to_owned(), spans_folders, spells_dot, glob: OnceLock::new() }
    }

    fn takes(&self, name: &str, with_hidden: bool) -> bool {
        let glob = || self.glob.get_or_init(|| build(&self.text).ok().map(|glob| glob.compile_matcher()));
        let fits = || self.text.contains(SPECIAL) && glob().as_ref().is_none_or(|glob| glob.is_match(name));
        (with_hidden || self.spells_dot || !name.starts_with('.'))
            && (self.spans_folders || self.text == name || fits())
    }
}

fn build(text: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(text).literal_separator(true).backslash_escape(false).build()
}

/// Splits at each slash that is not in brackets or braces.
fn segments(glob: &str) -> Vec<Segment> {
    let (mut braces, mut in_brackets) = (0_usize, false);
    let is_separator = |c: char| {
        match c {
            '[' | ']' => in_brackets = c == '[',
            '{' if !in_brackets => braces += 1,
            '}' if !in_brackets => braces = braces.saturating_sub(1),
            _ => {}
        }
        c == '/' && braces == 0 && !in_brackets
    };
    glob.split(is_separator).map(Segment::new).collect()
}

impl Pattern {
    pub fn exact(path: &str) -> Self {
        Self {
            text: path.into(),
            prefix: path.into(),
            glob: None,
            segments: Vec::new(),
            takes_hidden: false,
            takes_dvc_files: true,
        }
    }

    /// Everything that git has below a folder, whose path is empty or ends with a slash.
    pub fn below(folder: &str) -> Self {
        let anything = Glob::new("**").ok().map(|glob| glob.compile_matcher());
        Self { glob: anything, segments: segments("**"), ..Self::exact(folder) }.with_hidden_and_without_dvc()
    }

    pub fn of(citation: &Citation) -> Result<Self, Fault> {
        let path = &citation.path;
        if !citation.is_glob() {
            return Ok(Self::exact(path));
        }
        let invalid = |error: globset::Error| {
            let message = format!("`{citation}` is not a valid glob: {}", error.kind());
            Fault::new(Code::Config, message, "use `*`, `**`, `?` and `[a-z]`; write `[[]` for a bracket")
        };
        let glob = build(path).map_err(invalid)?;
        // Unlike a single matcher, a set reports a pattern that is too large instead of panicking.
        globset::GlobSet::new([&glob]).map_err(invalid)?;
        Ok(Self {
            prefix: path[..path.find(SPECIAL).unwrap_or(path.len())].to_owned(),
            glob: Some(glob.compile_matcher()),
            segments: segments(path),
            ..Self::exact(path)
        })
    }

    /// The pattern as it was read when rows had format 1.
    pub fn with_hidden_and_without_dvc(self) -> Self {
        Self { takes_dvc_files: false, ..self.with_hidden() }
    }

    /// The pattern with wildcards that stand for a leading dot too.
    pub fn with_hidden(self) -> Self {
        Self { takes_hidden: true, ..self }
    }

    pub(super) fn takes_dvc_files(&self) -> bool {
        self.takes_dvc_files
    }

    pub fn is_glob(&self) -> bool {
        self.glob.is_some()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    pub fn matches(&self, path: &str) -> bool {
        let is_in_sight = || !path.starts_with('.') && !path.contains("/.") || self.takes_hidden;
        let fits = |glob: &GlobMatcher| {
            path.starts_with(&self.prefix)
                && glob.is_match(path)
                && (is_in_sight() || self.next_segments(path)[self.segments.len()])
        };
        path == self.text || self.glob.as_ref().is_some_and(fits)
    }

    /// Whether a match can lie inside this folder, whose path ends with a slash.
    pub fn may_enter(&self, folder: &str) -> bool {
        let has_more_to_match = || {
            let next = self.next_segments(folder.trim_end_matches('/'));
            next[..self.segments.len()].contains(&true)
        };
        self.text.starts_with(folder) || self.is_glob() && folder.starts_with(&self.prefix) && has_more_to_match()
    }

    /// For each segment, and then for the end, whether matching can have come to it after the names of a path.
    fn next_segments(&self, path: &str) -> Vec<bool> {
        let mut next = vec![false; self.segments.len() + 1];
        next[0] = true;
        self.skip_spans(&mut next);
        for name in path.split('/') {
            let before = std::mem::replace(&mut next, vec![false; self.segments.len() + 1]);
            for (at, segment) in self.segments.iter().enumerate() {
                if before[at] && segment.takes(name, self.takes_hidden) {
                    next[if segment.spans_folders { at } else { at + 1 }] = true;
                }
            }
            self.skip_spans(&mut next);
        }
        next
    }

    fn skip_spans(&self, next: &mut [bool]) {
        for (at, segment) in self.segments.iter().enumerate() {
            next[at + 1] |= next[at] && segment.spans_folders;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Pattern {
        Pattern::of(&Citation::of(".", text)).unwrap()
    }

    #[test]
    fn only_a_spelled_dot_takes_a_hidden_name() {
        for (glob, path, is_match) in [
            ("out/*.json", "out/.a.json", false),
            ("out/*.json", "out/.json", false),
            ("out/?a.json", "out/.a.json", false),
            ("out/[!x]a.json", "out/.a.json", false),
            ("out/.*.json", "out/.a.json", true),
            ("out/{.a,b}*", "out/.a.json", true),
            ("out/**", "out/.old/a.json", false),
            ("**/a.json", ".old/a.json", false),
            ("**/.old/*.json", "x/y/.old/a.json", true),
            ("**/.old/*.json", ".x/.old/a.json", false),
            (".runs/**/*.json", ".runs/a.json", true),
            (".runs/**/*.json", ".runs/x/.a.json", false),
            ("{a/.b,c}/*.json", "a/.b/m.json", true),
            ("{a/b,c}/*.json", "a/b/.m.json", false),
            (".runs[1]/m[lr=2].json", ".runs[1]/m[lr=2].json", true),
        ] {
            assert_eq!(pattern(glob).matches(path), is_match, "{glob} on {path}");
            assert!(pattern(glob).with_hidden_and_without_dvc().matches(path), "{glob} on {path}");
            let mut folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
            assert!(!is_match || folders.all(|folder| pattern(glob).may_enter(folder)), "{glob} on {path}");
        }
    }

    #[test]
    fn a_folder_is_entered_only_if_it_can_hold_a_match() {
        for (glob, folder, is_entered) in [
            ("runs/*-final/m.json", "runs/a-final/", true),
            ("runs/*-final/m.json", "runs/latest/", false),
            ("runs/*/m.json", "runs/a/b/", false),
            ("runs/*.json", "runs/a.json/", false),
            ("runs/**/m.json", "runs/a/b/", true),
            ("runs/**/m.json", "runs/.a/", false),
            ("runs/m.json", "runs/m.json/", false),
        ] {
            assert_eq!(pattern(glob).may_enter(folder), is_entered, "{glob} on {folder}");
        }
    }
}
