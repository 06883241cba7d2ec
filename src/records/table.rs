//! Markdown tables as people keep them: blank lines between rows, ragged rows, pipes inside code and maths.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{Kind, Line, plain};
use super::standing::classes;
use crate::prose::maths_ranges;

#[derive(Clone, Debug)]
pub struct Table {
    pub header: Row,
    /// The heading above it, without markup.
    pub section: Option<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub line: u32,
    /// Later than `line` if the row is wrapped.
    pub last_line: u32,
    /// As the file spells it.
    pub text: String,
    /// Trimmed Markdown.
    pub cells: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Tables {
    pub tables: Vec<Table>,
    /// The first line of each run of rows, or of ends of rows, that stands under no header, and the index of the table before it.
    pub strays: Vec<(u32, Option<usize>)>,
}

impl Table {
    /// The first column whose header, in lower case and without markup, passes the test.
    pub fn column(&self, test: impl Fn(&str) -> bool) -> Option<usize> {
        self.header.cells.iter().position(|header| test(&plain(header).to_lowercase()))
    }
}

impl Row {
    /// Empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn of(lines: &[Line], width: Option<usize>) -> Self {
        let text = lines.iter().map(bare).collect::<Vec<_>>().join(" ");
        Self { line: lines[0].number, last_line: lines[lines.len() - 1].number, cells: cells(&text, width), text }
    }
}

/// A line without the indent and quotation marks before it.
fn bare<'a>(line: &Line<'a>) -> &'a str {
    line.text.trim_start_matches([' ', '\t', '>']).trim()
}

fn is_delimiter(line: &Line) -> bool {
    let text = bare(line);
    line.kind == Kind::Text && text.contains('|') && text.contains("--") && text.chars().all(|c| "|-: \t".contains(c))
}

/// `|-|-|` is a delimiter only if no table is open: inside one it is a row of dashes.
fn is_short_delimiter(line: &Line) -> bool {
    let text = bare(line);
    line.kind == Kind::Text && text.contains('|') && text.contains('-') && text.chars().all(|c| "|-: \t".contains(c))
}

fn is_header(lines: &[Line], at: usize, after_row: bool) -> bool {
    let delimits = |next: &Line| is_delimiter(next) || (!after_row && is_short_delimiter(next));
    lines[at].kind == Kind::Text && lines[at].text.contains('|') && lines.get(at + 1).is_some_and(delimits)
}

/// Whether a cell opens with a class, as no header's does and no sentence's.
fn has_class(cells: &[String]) -> bool {
    cells.iter().any(|cell| plain(cell).starts_with('[') && !classes(cell).is_empty())
}

/// Whether a line above a delimiter is one more row of this table, and the delimiter only a rule between rows.
fn is_above_rule(line: &Line, table: &Table, after_row: bool) -> bool {
    let headers = &table.header.cells;
    let own = cells(bare(line), Some(headers.len()));
    let words = |cells: &[String]| -> FxHashSet<String> {
        cells.iter().filter(|cell| !cell.is_empty()).map(|cell| plain(cell).to_lowercase()).collect()
    };
    (has_class(&own) && !has_class(headers) && (after_row || own.len() == headers.len()))
        || (after_row && own.len() == headers.len() && words(&own).is_disjoint(&words(headers)))
}

/// A table goes on across blank lines, until other text or a new header.
pub fn tables(lines: &[Line]) -> Tables {
    let mut found = Tables::default();
    let (mut section, mut open, mut in_stray, mut at) = (None, false, false, 0);
    while let Some(line) = lines.get(at) {
        let after_row = open && lines[at - 1].kind == Kind::Text;
        let mut length = 1;
        if line.kind == Kind::Hidden || (line.kind != Kind::Code && bare(line).is_empty()) {
            // Neither a row nor other text.
        } else if is_header(lines, at, after_row)
            && !found.tables.last().is_some_and(|table| open && is_above_rule(line, table, after_row))
        {
            found.tables.push(Table {
                header: Row::of(&lines[at..=at], None),
                section: section.clone(),
                rows: Vec::new(),
            });
            (open, in_stray, length) = (true, false, 2);
        } else if let Some(table) = found.tables.last_mut().filter(|table| open && is_row(line, table, after_row)) {
            let width = table.header.cells.len();
            length = wrapped_length(&lines[at..], table);
            let row = Row::of(&lines[at..at + length], Some(width));
            if !is_short_delimiter(line) && row.cells.iter().any(|cell| !cell.is_empty()) {
                table.rows.push(row);
            }
        } else {
            let text = bare(line);
            let stray = line.kind == Kind::Text
                && (text.starts_with('|') || text.ends_with(" |"))
                && cells(text, None).len() > 1;
            if stray && !in_stray {
                found.strays.push((line.number, found.tables.len().checked_sub(1)));
            }
            section = line.heading().map(plain).or(section);
            (open, in_stray) = (false, stray);
        }
        at += length;
    }
    found
}

fn is_row(line: &Line, table: &Table, after_row: bool) -> bool {
    let (text, width) = (bare(line), table.header.cells.len());
    let fits = || {
        let own = cells(text, Some(width));
        match table.header.text.starts_with('|') {
            true => own.len() >= width && (after_row || has_class(&own)),
            false => after_row || own.len() == width || has_class(&own),
        }
    };
    line.kind == Kind::Text && (text.starts_with('|') || text.contains('|') && fits())
}

/// A row that lacks cells and its closing pipe goes on to the next line that has one, unless another row comes first.
fn wrapped_length(lines: &[Line], table: &Table) -> usize {
    let (first, width) = (bare(&lines[0]), table.header.cells.len());
    if first.ends_with('|') || !first.starts_with('|') || !table.header.text.ends_with('|') {
        return 1;
    }
    let mut rest = lines[1..].iter().take_while(|line| line.kind == Kind::Text && !bare(line).starts_with('|'));
    let length = rest.position(|line| bare(line).ends_with('|')).map_or(1, |before| before + 2);
    if Row::of(&lines[..length], Some(width)).cells.len() == width { length } else { 1 }
}

/// Splits a row. A stray backtick or a price can pair with one in another cell, so if guarding code and maths
/// gives the wrong number of cells and guarding less gives the right one, less is guarded.
pub fn cells(row: &str, width: Option<usize>) -> Vec<String> {
    let code = code_spans(row);
    let maths: Vec<_> = maths_ranges(row).map(|(whole, ..)| whole).collect();
    let guarded = split(row, &code, &maths);
    let fits = |cells: &Vec<String>| width.is_none_or(|width| cells.len() == width);
    if fits(&guarded) {
        return guarded;
    }
    [split(row, &code, &[]), split(row, &[], &maths), split(row, &[], &[])].into_iter().find(fits).unwrap_or(guarded)
}

fn split(row: &str, code: &[Range<usize>], maths: &[Range<usize>]) -> Vec<String> {
    let within = |ranges: &[Range<usize>], at: usize| {
        ranges.get(ranges.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at)
    };
    let (mut cells, mut cell, mut start) = (Vec::new(), String::new(), 0);
    for at in memchr::memchr_iter(b'|', row.as_bytes()) {
        let escaped = row[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
        if escaped && !within(maths, at) {
            cell.push_str(&row[start..at - 1]);
            start = at;
        } else if !escaped && !within(code, at) && !within(maths, at) && !in_entry_link(row, at) {
            cell.push_str(&row[start..at]);
            if at > 0 {
                cells.push(cell.trim().to_owned());
            }
            cell.clear();
            start = at + 1;
        }
    }
    cell.push_str(&row[start..]);
    cells.extend(Some(cell.trim().to_owned()).filter(|last| !last.is_empty()));
    cells
}

/// Whether the pipe at `at` is that of `[[id|words]]`.
fn in_entry_link(row: &str, at: usize) -> bool {
    let before = row[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-_.".contains(c));
    before.ends_with("[[") && row[at + 1..].split('|').next().is_some_and(|words| words.contains("]]"))
}

/// A run of backticks opens a span that the next run of its length closes.
fn code_spans(row: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in memchr::memchr_iter(b'`', row.as_bytes()) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    let mut next_of_length = FxHashMap::default();
    let mut closers: Vec<_> = runs.iter().rev().map(|run| next_of_length.insert(run.len(), run.end)).collect();
    closers.reverse();
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (run, closer) in runs.iter().zip(closers) {
        if spans.last().is_none_or(|span| span.end <= run.start) && !row[..run.start].ends_with('\\') {
            spans.extend(closer.map(|end| run.start..end));
        }
    }
    spans
}
