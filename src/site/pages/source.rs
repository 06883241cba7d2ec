//! Source pages. This is where it is decided what of a repository's file is published.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use tera::Value;

use crate::audit::model::{Audit, EntryIx, StudyIx, Use};
use crate::data::{FileFormat, Reading};
use crate::git::{Digest, ObjectId, PinnedFile};
use crate::site::markup::shorten;
use crate::site::page::{Page, Writer, Written, for_each, list, view};
use crate::site::views::links;
use crate::site::{address, paging};

/// The bytes of one line that are shown.
const LONGEST_LINE: usize = 30_000;
/// How many of the values on one line are shown.
const VALUES: usize = 2_000;
/// How many commits, entries and studies a page names.
const LINKS: usize = 50;

/// One content under one path, and all that the site draws from it.
struct Source<'a> {
    /// The file at each commit where it was read.
    pins: BTreeMap<ObjectId, &'a PinnedFile>,
    /// Each cited range, with a commit at which it is cited.
    ranges: BTreeMap<(u32, u32), ObjectId>,
    cited_whole: bool,
    values: BTreeSet<&'a Reading>,
    entries: Vec<EntryIx>,
    studies: Vec<StudyIx>,
    file: &'a PinnedFile,
}

/// What is published of one line.
#[derive(Default)]
struct Line<'a> {
    text: Option<&'a str>,
    cited: bool,
    values: Vec<&'a Reading>,
}

pub struct Sources<'a>(Vec<Source<'a>>);

impl<'a> Sources<'a> {
    pub fn gather(audit: &'a Audit) -> Self {
        let entries = audit.entries.iter().enumerate().map(|(ix, entry)| (&entry.uses, Some(ix), None));
        let studies = audit.studies.iter().enumerate().map(|(ix, study)| (&study.uses, None, Some(ix)));
        let (mut sources, mut places) = (Vec::new(), FxHashMap::default());
        for (uses, entry, study) in entries.chain(studies).chain([(&audit.uses, None, None)]) {
            for used in uses {
                let file = used.file();
                let place = *places.entry((&file.repo, &file.path, file.blob)).or_insert_with(|| {
                    sources.push(Source::new(file));
                    sources.len() - 1
                });
                let source: &mut Source = &mut sources[place];
                source.add(used);
                source.entries.extend(entry.filter(|entry| source.entries.last() != Some(entry)));
                source.studies.extend(study.filter(|study| source.studies.last() != Some(study)));
            }
        }
        sources.sort_by_key(|source| source.file.key());
        Self(sources)
    }

    pub fn by_commit(&self) -> BTreeMap<ObjectId, Vec<&'a PinnedFile>> {
        let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (commit, file) in self.0.iter().flat_map(|source| &source.pins) {
            files.entry(*commit).or_default().push(*file);
        }
        files
    }

    pub fn write(&self, writer: Writer) -> Written {
        for_each(&self.0, |source| source.write(writer))
    }
}

impl<'a> Source<'a> {
    fn new(file: &'a PinnedFile) -> Self {
        let (pins, ranges, values, entries, studies) = Default::default();
        Self { file, pins, ranges, cited_whole: false, values, entries, studies }
    }

    fn add(&mut self, used: &'a Use) {
        self.pins.insert(used.file().commit, used.file());
        match used {
            Use::Cited(excerpt) => {
                self.cited_whole |= excerpt.lines.is_whole();
                self.ranges.extend(excerpt.lines.0.iter().map(|range| (*range, excerpt.file.commit)));
            }
            Use::Value(read) => drop(self.values.insert(&read.reading)),
            Use::Named(_) => {}
        }
    }

    /// Whether it is Parquet or a workbook, whose bytes may be valid text by chance. Its rows stand in for lines.
    fn is_binary(&self) -> bool {
        matches!(FileFormat::of_path(&self.file.path), Some(FileFormat::Parquet | FileFormat::Xlsx))
            || self.values.iter().any(|reading| reading.column.is_some())
    }

    /// The lines that may be shown, or that hold a value that may.
    fn lines(&self, whole: bool) -> BTreeMap<u32, Line<'a>> {
        let mut lines: BTreeMap<u32, Line> = BTreeMap::new();
        let text = ((whole || !self.ranges.is_empty()) && !self.is_binary()).then(|| self.file.source()).flatten();
        if let Some(text) = text {
            let (mut ranges, mut cited_to) = (self.ranges.keys().peekable(), 0);
            for (number, text) in (1..).zip(text.text.lines()) {
                while let Some((_, last)) = ranges.next_if(|(first, _)| *first <= number) {
                    cited_to = cited_to.max(*last);
                }
                let cited = number <= cited_to;
                if whole || cited {
                    lines.insert(number, Line { text: Some(text), cited, values: Vec::new() });
                }
            }
        }
        for reading in &self.values {
            lines.entry(reading.line).or_default().values.push(reading);
        }
        lines
    }

    fn write(&self, writer: Writer) -> Written {
        let file = self.file;
        let whole = self.cited_whole || links::repo(writer.audit, &file.repo).is_some_and(|repo| repo.publish_files);
        let mut parts: BTreeMap<usize, Vec<(u32, Line)>> = BTreeMap::from([(0, Vec::new())]);
        for (number, line) in self.lines(whole) {
            parts.entry(address::source_part(file, number)).or_default().push((number, line));
        }
        let (stem, numbers) = (address::source_stem(file), parts.keys().copied().collect::<Vec<_>>());
        let (sha256, binary) = (Digest::of(&file.content.bytes), self.is_binary());
        for (at, (part, lines)) in parts.iter().enumerate() {
            let page = writer.page(address::part(&stem, *part));
            let view = view! {
                whole, sha256, binary,
                name: file.name(),
                blob: file.blob,
                bytes: file.content.bytes.len(),
                pins: self.pins(&page),
                ranges: self.ranges_on_forge(&page),
                runs: list(lines.chunk_by(|a, b| a.0 + 1 == b.0), |run| list(run, |own| line(own, whole && !binary))),
                entries: links::entries(&page, self.entries.iter().take(LINKS)),
                studies: links::studies(&page, self.studies.iter().take(LINKS)),
                more: self.entries.len().saturating_sub(LINKS) + self.studies.len().saturating_sub(LINKS),
                pager: paging::pager(&page, &stem, &numbers, at),
            };
            page.write("source.html", view)?;
        }
        Ok(())
    }

    fn pins(&self, page: &Page) -> Value {
        let forge = links::forge(page.audit, &self.file.repo);
        list(self.pins.keys().take(LINKS), |id| {
            view! { commit: links::commit(page, *id), forge: forge.as_ref().map(|at| at.file(*id, &self.file.path, None)) }
        })
    }

    /// The forge's addresses for the cited ranges and for the lines of the values.
    fn ranges_on_forge(&self, page: &Page) -> Option<Value> {
        let forge = links::forge(page.audit, &self.file.repo).filter(|_| !self.is_binary())?;
        let mut ranges = self.ranges.clone();
        ranges.extend(self.values.iter().map(|reading| ((reading.line, reading.line), self.file.commit)));
        Some(list(ranges.into_iter().take(LINKS * 4), |((first, last), commit)| {
            view! { first, last, href: forge.file(commit, &self.file.path, Some((first, last))) }
        }))
    }
}

fn line((number, line): &(u32, Line), whole: bool) -> Value {
    let text = line.text.map(|text| &text[..text.floor_char_boundary(LONGEST_LINE)]);
    let cut = text != line.text;
    let values = line.values.iter().take(VALUES).filter(|_| text.is_none() || cut);
    view! {
        number, text, cut,
        marked: whole && (line.cited || !line.values.is_empty()),
        values: list(values, |reading| {
            let column = reading.column.as_ref().map(|column| shorten(column, 100));
            view! { column, key: reading.key, text: shorten(&reading.text, 300) }
        }),
    }
}
