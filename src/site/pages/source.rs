//! Source pages. This is where it is decided what of a repository's file is published.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use tera::Value;

use super::lists::{self, Group, Item};
use crate::audit::model::{Audit, EntryIndex, StudyIndex, Use};
use crate::data::{FileFormat, Reading};
use crate::git::{Digest, ObjectId, PinnedFile};
use crate::site::markup::shorten;
use crate::site::page::{Failure, Page, Writer, Written, for_each, list, view};
use crate::site::paging::Paging;
use crate::site::views::links;
use crate::site::views::status::{least_favourable_entries, least_favourable_studies};
use crate::site::{address, paging};

/// The bytes of one line that are shown.
const LONGEST_LINE: usize = 30_000;
const LONGEST_VALUE: usize = 300;
/// How many of the values on one line are shown there. Pages of their own have them all.
const VALUES: usize = 2_000;
/// How many lines and ranges get a link to the forge.
const RANGES: usize = 200;
/// How many commits, entries and studies a page names.
const LINKS: usize = 50;

/// The first and last line of each range, with a commit at which it is read.
type Ranges = BTreeMap<(u32, u32), ObjectId>;

/// One content under one path, and all that the site draws from it.
struct Source<'a> {
    /// The file at each commit where it was read.
    pins: BTreeMap<ObjectId, &'a PinnedFile>,
    /// The ranges of lines that are cited.
    ranges: Ranges,
    cited_whole: bool,
    values: BTreeSet<&'a Reading>,
    entries: Vec<EntryIndex>,
    studies: Vec<StudyIndex>,
    file: &'a PinnedFile,
}

/// What is published of one line.
#[derive(Default)]
struct Line<'a> {
    text: Option<&'a str>,
    cited: bool,
    values: Vec<&'a Reading>,
}

impl Line<'_> {
    /// Whether its values are listed, because its text does not show them.
    fn lists_values(&self) -> bool {
        self.text.is_none_or(|text| text.len() > LONGEST_LINE)
    }

    fn has_too_many_values(&self) -> bool {
        self.lists_values() && self.values.len() > VALUES
    }
}

pub struct Sources<'a>(Vec<Source<'a>>);

impl<'a> Sources<'a> {
    pub fn gather(audit: &'a Audit) -> Self {
        let entries = audit.entries.iter().enumerate().map(|(ix, entry)| (&entry.uses[..], Some(ix), None));
        let studies = audit.studies.iter().enumerate().map(|(ix, study)| (&study.uses[..], None, Some(ix)));
        Self::of(entries.chain(studies).chain([(&audit.uses[..], None, None)]))
    }

    /// Only what one study draws on, and `more` of its files.
    pub fn of_study(audit: &'a Audit, ix: StudyIndex, more: &[&'a Use]) -> Self {
        let uses = audit.studies[ix].uses.iter().chain(more.iter().copied());
        Self::of(uses.map(|used| (std::slice::from_ref(used), None, Some(ix))))
    }

    fn of(users: impl Iterator<Item = (&'a [Use], Option<EntryIndex>, Option<StudyIndex>)>) -> Self {
        let (mut sources, mut places) = (Vec::new(), FxHashMap::default());
        for (uses, entry, study) in users {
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
    fn lines(&self, whole: bool, withheld: bool) -> BTreeMap<u32, Line<'a>> {
        let mut lines: BTreeMap<u32, Line> = BTreeMap::new();
        let text = ((whole || !self.ranges.is_empty()) && !self.is_binary()).then(|| self.file.source()).flatten();
        if let Some(text) = text.filter(|_| !withheld) {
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
        // A citation of withheld lines leads to the number of its first.
        lines.extend(self.ranges.keys().filter(|_| withheld).map(|(first, _)| (*first, Line::default())));
        for reading in &self.values {
            lines.entry(reading.line).or_default().values.push(reading);
        }
        lines
    }

    fn write(&self, writer: Writer) -> Written {
        let file = self.file;
        let withheld = writer.audit.data_files.contains(file);
        let whole = !withheld
            && (self.cited_whole || links::repo(writer.audit, &file.repo).is_some_and(|repo| repo.publish_files));
        let mut parts: BTreeMap<usize, Vec<(u32, Line)>> = BTreeMap::from([(0, Vec::new())]);
        for (number, line) in self.lines(whole, withheld) {
            if line.has_too_many_values() {
                self.write_values(writer, number, &line)?;
            }
            parts.entry(address::source_part(file, number)).or_default().push((number, line));
        }
        let (stem, numbers) = (address::source_stem(file), parts.keys().copied().collect::<Vec<_>>());
        let (sha256, binary) = (Digest::of(&file.content.bytes), self.is_binary());
        let entries = least_favourable_entries(writer.audit, &self.entries, LINKS);
        let studies = least_favourable_studies(writer.audit, &self.studies, LINKS);
        let ranges = self.ranges_and_lines_of_values();
        let all_uses = self.write_uses(writer)?;
        for (at, (part, lines)) in parts.iter().enumerate() {
            let page = writer.page(address::part(&stem, *part));
            let view = view! {
                whole, withheld, sha256, binary,
                name: file.name(),
                blob: file.blob,
                bytes: file.content.bytes.len(),
                pins: self.pins(&page),
                ranges: self.ranges_on_forge(&page, &ranges),
                more_ranges: ranges.len().saturating_sub(RANGES),
                runs: list(lines.chunk_by(|a, b| a.0 + 1 == b.0), |run| list(run, |own| self.line(&page, own, whole && !binary))),
                entries: links::entries(&page, &entries),
                studies: links::studies(&page, &studies),
                more: self.entries.len().saturating_sub(LINKS) + self.studies.len().saturating_sub(LINKS),
                more_pins: self.pins.len().saturating_sub(LINKS),
                all_uses: all_uses.as_ref().map(|path| page.href(path)),
                pager: paging::pager(&page, &stem, &numbers, at),
            };
            page.write("source.html", view)?;
        }
        Ok(())
    }

    /// Lists every study, entry and commit, if the source page cannot. Gives the list's path.
    fn write_uses(&self, writer: Writer) -> Result<Option<String>, Failure> {
        if self.studies.len().max(self.entries.len()).max(self.pins.len()) <= LINKS {
            return Ok(None);
        }
        let groups = [
            Group::of_studies("Studies", &self.studies),
            Group::of_entries("Entries", &self.entries),
            Group::new("Read at", self.pins.keys().copied().map(Item::Commit)),
        ];
        let stem = address::source_stem(self.file) + "~uses";
        let title = format!("What uses {}", self.file.name());
        lists::write(writer, &stem, &title, &address::source(self.file, None), &groups)?;
        Ok(Some(address::part(&stem, 0)))
    }

    fn values_stem(&self, line: u32) -> String {
        format!("{}~line-{line}", address::source_stem(self.file))
    }

    fn write_values(&self, writer: Writer, number: u32, line: &Line) -> Written {
        let sizes = line.values.iter().map(|reading| 100 + reading.key.len() + reading.text.len().min(LONGEST_VALUE));
        Paging::new(&self.values_stem(number), sizes).write(writer, "values.html", |page, range, pager| {
            view! {
                pager, number,
                name: self.file.name(),
                back: page.href(&address::source(self.file, Some(number))),
                values: list(&line.values[range], |reading| value(reading)),
            }
        })
    }

    fn line(&self, page: &Page, (number, line): &(u32, Line), whole: bool) -> Value {
        let text = line.text.map(|text| &text[..text.floor_char_boundary(LONGEST_LINE)]);
        view! {
            number, text,
            cut: text != line.text,
            marked: whole && (line.cited || !line.values.is_empty()),
            values: list(line.values.iter().take(VALUES).filter(|_| line.lists_values()), |reading| value(reading)),
            more_values: line.values.len().saturating_sub(VALUES),
            all_values: line.has_too_many_values().then(|| page.href(&address::part(&self.values_stem(*number), 0))),
        }
    }

    fn pins(&self, page: &Page) -> Value {
        let forge = links::forge(page.audit, &self.file.repo).filter(|_| self.file.path == self.file.real_path());
        list(self.pins.keys().take(LINKS), |id| {
            view! { commit: links::commit(page, *id), forge: forge.as_ref().map(|at| at.file(*id, &self.file.path, None)) }
        })
    }

    fn ranges_and_lines_of_values(&self) -> Ranges {
        let mut ranges = self.ranges.clone();
        ranges.extend(self.values.iter().map(|reading| ((reading.line, reading.line), self.file.commit)));
        ranges
    }

    fn ranges_on_forge(&self, page: &Page, ranges: &Ranges) -> Option<Value> {
        let forge = links::forge(page.audit, &self.file.repo).filter(|_| !self.is_binary())?;
        Some(list(ranges.iter().take(RANGES), |(&(first, last), &commit)| {
            view! { first, last, href: forge.file(commit, &self.file.path, Some((first, last))) }
        }))
    }
}

fn value(reading: &Reading) -> Value {
    let column = reading.column.as_ref().map(|column| shorten(column, 100));
    view! { column, key: reading.key, text: shorten(&reading.text, LONGEST_VALUE) }
}
