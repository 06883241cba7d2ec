//! A book, and the definition, equations, sources and chapters that an entry takes from it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::files::{Record, no_match};
use super::sources;
use crate::content::model::{Chapter, Entry, Imported, Use};
use crate::content::text::Resolver;
use crate::finding::{Code, Fault, Finding, Typed};
use crate::memo::Memo;
use crate::project::entry::EntrySpec;
use crate::project::settings::BookSpec;
use crate::records::book::{self, ChapterText, Definition, NumberedEquation, SourceRow};
use crate::records::lines::plain;
use crate::records::pattern::{Case, Pattern};
use crate::text::suggest;

pub struct Book {
    pub chapters: Vec<Chapter>,
    /// In step with `chapters`.
    prose: Vec<String>,
    glossary: Option<Record>,
    /// By headword without markup.
    definitions: BTreeMap<String, Definition>,
    /// The first headword that has each spelling in lower case.
    headwords: BTreeMap<String, String>,
    /// By tag. A tag that is used twice takes both displays.
    equations: BTreeMap<String, Vec<(Record, NumberedEquation)>>,
    /// Each row, after its source cell as it is searched.
    sources: Vec<(String, Record, SourceRow)>,
    terms: Memo<String, Result<Arc<Term>, Fault>>,
    /// Whether all that was named could be read. If not, what seems to be absent may exist.
    has_chapters: bool,
    has_glossary: bool,
}

struct Term {
    pattern: Arc<Pattern>,
    chapters: Vec<usize>,
}

/// What a strict entry is about. Without terms it covers everything.
pub struct Topic<'a> {
    title: String,
    terms: Vec<(&'a Typed, Arc<Pattern>)>,
}

impl<'a> Topic<'a> {
    fn new(spec: &EntrySpec, terms: Vec<(&'a Typed, Arc<Pattern>)>) -> Self {
        Self { title: spec.title.to_lowercase(), terms: if spec.imports.strict { terms } else { Vec::new() } }
    }

    pub fn covers(&self, words: &str, text: &mut Resolver) -> bool {
        self.terms.is_empty()
            || words.to_lowercase().contains(&self.title)
            || self.terms.iter().any(|(typed, pattern)| text.check(pattern.is_match(words), &typed.at) != Some(false))
    }
}

/// Says that the book's keys select nothing in a project that has no book.
pub fn without<'a>(spec: &'a EntrySpec, text: &mut Resolver) -> Topic<'a> {
    let keys = &spec.imports;
    let book_keys = [
        ("glossary", keys.glossary.as_ref().filter(|_| spec.definition.is_none())),
        ("equations", keys.equations.first()),
        ("book_records", keys.book_records.first()),
        ("book_terms", keys.book_terms.first()),
    ];
    let used: Vec<_> = book_keys.into_iter().filter_map(|(key, typed)| Some((key, typed?))).collect();
    if let Some((_, first)) = used.first() {
        let names = used.iter().map(|(key, _)| format!("`{key}`")).collect::<Vec<_>>().join(", ");
        let message = format!("there is no [book], so `{}` takes nothing for {names}", spec.id.value);
        text.findings.push(Finding::new(Code::MatchNone, &first.at, message, "add [book] to entries.toml"));
    }
    let term = |typed: &'a Typed| Some((typed, text.check(text.shared.pattern(typed, Case::Any), &typed.at)?));
    Topic::new(spec, keys.book_terms.iter().filter_map(term).collect())
}

/// Text in which both kinds of slash are alike.
fn with_forward_slashes(text: &str) -> String {
    text.replace("\\\\", "/").replace('\\', "/")
}

impl Book {
    pub fn read(spec: &BookSpec, text: &mut Resolver) -> Self {
        let (records, has_chapters) = Record::all(&spec.chapters, text);
        let glossary = spec.glossary.as_ref().and_then(|typed| Record::cited(typed, text));
        let mut book = Self {
            chapters: Vec::new(),
            prose: Vec::new(),
            definitions: BTreeMap::new(),
            headwords: BTreeMap::new(),
            equations: BTreeMap::new(),
            sources: Vec::new(),
            terms: Memo::default(),
            has_chapters,
            has_glossary: glossary.is_some() || spec.glossary.is_none(),
            glossary,
        };
        for definition in book.glossary.iter().flat_map(|record| book::glossary(record.text())) {
            let headword = plain(&definition.headword);
            book.headwords.entry(headword.to_lowercase()).or_insert_with(|| headword.clone());
            book.definitions.entry(headword).or_insert(definition);
        }
        let heading = spec.sources_heading.as_ref().map(|typed| typed.as_str());
        let read = |record: &Record| book::chapter(&record.file.path, record.text(), heading);
        for (chapter, record) in records.par_iter().map(read).collect::<Vec<_>>().into_iter().zip(&records) {
            book.add(chapter, record, text);
        }
        book
    }

    fn add(&mut self, chapter: ChapterText, record: &Record, text: &mut Resolver) {
        let named = || (record.file.path.rsplit('/').next().unwrap_or_default().to_owned(), 1);
        let (title, line) =
            chapter.heading.map_or_else(named, |(words, line)| (plain(&text.shared.typesetter.spelled(&words)), line));
        let source = record.excerpt([(line, line)]);
        text.uses.push(Use::Cited(source.clone()));
        self.chapters.push(Chapter { number: chapter.number, title, source });
        self.prose.push(chapter.prose);
        for equation in chapter.equations {
            self.equations.entry(equation.tag.clone()).or_default().push((record.clone(), equation));
        }
        let searched = |row: &SourceRow| {
            format!("{}\n{}", with_forward_slashes(&row.source), with_forward_slashes(&plain(&row.source)))
        };
        self.sources.extend(chapter.sources.into_iter().map(|row| (searched(&row), record.clone(), row)));
    }

    pub fn import<'a>(&self, spec: &'a EntrySpec, text: &mut Resolver, entry: &mut Entry) -> Topic<'a> {
        let keys = &spec.imports;
        let (mut terms, mut used_in) = (Vec::new(), BTreeSet::<usize>::new());
        for typed in &keys.book_terms {
            let Some(term) = text.check(self.term(typed, text), &typed.at) else { continue };
            if term.chapters.is_empty() && self.has_chapters {
                text.findings.push(no_match("chapter's prose matches", typed, None));
            }
            used_in.extend(&term.chapters);
            terms.push((typed, term.pattern.clone()));
        }
        let topic = Topic::new(spec, terms);
        entry.imported.used_in = used_in.into_iter().collect();
        if let Some(headword) = keys.glossary.as_ref().filter(|_| entry.definition.is_none()) {
            self.define(headword, text, entry);
        }
        self.cite_equations(&keys.equations, &topic, text, &mut entry.imported);
        self.cite_sources(&keys.book_records, &topic, text, &mut entry.imported);
        topic
    }

    fn term(&self, typed: &str, text: &Resolver) -> Result<Arc<Term>, Fault> {
        self.terms.get(typed, || {
            let (pattern, mut chapters) = (text.shared.pattern(typed, Case::Any)?, Vec::new());
            for (index, prose) in self.prose.iter().enumerate() {
                chapters.extend(pattern.matches_a_line(prose)?.then_some(index));
            }
            Ok(Arc::new(Term { pattern, chapters }))
        })
    }

    fn define(&self, typed: &Typed, text: &mut Resolver, entry: &mut Entry) {
        let headword = plain(typed);
        let in_any_case = || self.definitions.get(self.headwords.get(&headword.to_lowercase())?);
        let Some((record, definition)) =
            self.glossary.as_ref().zip(self.definitions.get(&headword).or_else(in_any_case))
        else {
            let unnamed = self.glossary.is_none().then(|| "name the glossary's file under [book]".to_owned());
            let hint = unnamed.or_else(|| suggest(&headword, &self.definitions));
            return text
                .findings
                .extend(self.has_glossary.then(|| no_match("glossary paragraph defines", typed, hint)));
        };
        let source = record.excerpt([definition.lines]);
        text.note_quoted_lines(&source);
        entry.definition = Some(text.quote(&definition.text, &source, &record.span(definition.lines)));
        entry.imported.definition_source = Some(source);
    }

    fn cite_equations(&self, tags: &[Typed], topic: &Topic, text: &mut Resolver, imported: &mut Imported) {
        let mut met = BTreeSet::new();
        for tag in tags.iter().filter(|tag| met.insert(tag.trim())) {
            let found = self.equations.get(tag.trim());
            if found.is_none() && self.has_chapters {
                text.findings.push(no_match("equation of the book has the tag", tag, None));
            }
            for (record, numbered) in found.into_iter().flatten() {
                let source = record.excerpt([numbered.lines]);
                text.note_quoted_lines(&source);
                let mut equation = text.equation(
                    &Typed { value: numbered.tex.clone(), at: record.span(numbered.lines) },
                    &Default::default(),
                );
                (equation.tag, equation.source) = (Some(numbered.tag.clone()), Some(source));
                let stays = topic.covers(&numbered.context, text);
                if stays { &mut imported.cited } else { &mut imported.see_also }.equations.push(equation);
            }
        }
    }

    fn cite_sources(&self, substrings: &[Typed], topic: &Topic, text: &mut Resolver, imported: &mut Imported) {
        let mut cited = BTreeSet::new();
        for typed in substrings {
            let wanted = with_forward_slashes(typed);
            let has_it = |row: &usize| !wanted.trim().is_empty() && self.sources[*row].0.contains(&wanted);
            let rows: Vec<usize> = (0..self.sources.len()).filter(has_it).collect();
            if rows.is_empty() && self.has_chapters {
                let hint =
                    self.sources.is_empty().then(|| "no sources table was found: check `sources_heading`".into());
                text.findings.push(no_match("row of the book's sources tables cites", typed, hint));
            }
            cited.extend(rows);
        }
        for (_, record, row) in cited.into_iter().map(|row| &self.sources[row]) {
            let words = [&row.place, &row.numbers, &row.source].map(|cell| plain(cell)).join("\n");
            let (stays, measurement) = (topic.covers(&words, text), sources::measurement(row, record, text));
            if stays { &mut imported.cited } else { &mut imported.see_also }.measurements.push(measurement);
        }
    }
}
