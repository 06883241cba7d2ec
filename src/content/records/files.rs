//! The files that a setting names, and what to say when a key selects nothing.

use std::sync::Arc;

use crate::content::text::Resolver;
use crate::finding::{Code, Fault, Finding, Severity, SourceFile, Span, Typed};
use crate::git::{Excerpt, Lines, Pattern, PinnedFile};

/// A text file among the records.
#[derive(Clone)]
pub struct Record {
    pub file: Arc<PinnedFile>,
    pub source: Arc<SourceFile>,
    /// The lines that the setting names.
    pub named: Lines,
    /// How grave a fault in it is: only a file that is named outright stops a build.
    pub severity: Severity,
}

impl Record {
    /// The one file that a citation names.
    pub fn cited(typed: &Typed, text: &mut Resolver) -> Option<Self> {
        let repos = &text.shared.workspace.repos;
        let excerpt = repos.parse(typed).and_then(|citation| repos.excerpt(&citation));
        text.check(excerpt.and_then(|excerpt| Self::of(excerpt, Severity::Error)), &typed.at)
    }

    /// The files that some citations or globs name, each once, and whether all of them could be read.
    pub fn all<'a>(named: impl IntoIterator<Item = &'a Typed>, text: &mut Resolver) -> (Vec<Self>, bool) {
        let (mut records, mut whole) = (Vec::<Self>::new(), true);
        for typed in named {
            let found = Self::matching(typed, text).unwrap_or_else(|fault| vec![Err(fault)]);
            for record in found {
                whole &= record.is_ok();
                records.extend(text.check(record, &typed.at));
            }
        }
        let mut met = rustc_hash::FxHashSet::default();
        records.retain(|record| met.insert((record.file.name(), record.file.commit)));
        (records, whole)
    }

    fn matching(typed: &Typed, text: &mut Resolver) -> Result<Vec<Result<Self, Fault>>, Fault> {
        let repos = &text.shared.workspace.repos;
        let citation = repos.parse(typed)?;
        let (repo, commit) = repos.locate(&citation)?;
        if !citation.is_glob() || repo.find(commit, &citation.path).is_some() {
            return Ok(vec![Self::of(repos.excerpt(&citation)?, Severity::Error)]);
        }
        let paths = repo.matches(commit, &Pattern::of(&citation)?)?;
        if paths.is_empty() {
            text.findings.push(no_file(typed));
        }
        let read = |path: &String| {
            let whole = repo.file(commit, path).map(|file| Excerpt { file, lines: Lines::default() });
            let record = whole.and_then(|excerpt| Self::of(excerpt, Severity::Warning));
            record.map_err(|fault| fault.with_severity(Severity::Warning))
        };
        Ok(paths.iter().map(read).collect())
    }

    fn of(Excerpt { file, lines }: Excerpt, severity: Severity) -> Result<Self, Fault> {
        Ok(Self { source: file.text()?.clone(), file, named: lines, severity })
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Whether the setting names this line.
    pub fn covers(&self, line: u32) -> bool {
        self.named.is_whole() || self.named.0.iter().any(|(first, last)| (*first..=*last).contains(&line))
    }

    pub fn excerpt(&self, lines: impl Into<Vec<(u32, u32)>>) -> Excerpt {
        Excerpt { file: self.file.clone(), lines: Lines(lines.into()) }
    }

    pub fn span(&self, (first, last): (u32, u32)) -> Span {
        let range = self.source.line_range(first as usize).start..self.source.line_range(last as usize).end;
        Span { file: self.source.clone(), range }
    }
}

/// `match-none`: "no WHAT `TYPED`".
pub fn no_match(what: &str, typed: &Typed, hint: Option<String>) -> Finding {
    let hint = if typed.contains('\u{8}') {
        "it holds a backspace, which is what `\\b` means between double quotes: put it in single quotes".into()
    } else {
        hint.unwrap_or_else(|| "correct it, or remove it".into())
    };
    Finding::new(Code::MatchNone, &typed.at, format!("no {what} `{}`", typed.replace('\u{8}', "\\b")), hint)
}

pub fn no_file(glob: &Typed) -> Finding {
    let hint = "files are read from commits, and paths start at the repository's root";
    no_match("file matches", glob, Some(hint.into()))
}
