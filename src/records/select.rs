//! The parts of a Markdown file that a pattern picks: table rows, sections and paragraphs.

use std::ops::Range;

use super::lines::{Kind, Line, extent, joined, lines, section_end};
use super::pattern::Pattern;
use super::table::{Table, tables};
use crate::finding::Fault;

/// Each table that has matching rows, with only those rows.
pub fn matching_rows(text: &str, pattern: &Pattern) -> Result<Vec<Table>, Fault> {
    let mut picked = Vec::new();
    for mut table in tables(&lines(text)).tables {
        let matches = table.rows.iter().map(|row| pattern.is_match(&row.text)).collect::<Result<Vec<_>, _>>()?;
        let mut matches = matches.into_iter();
        table.rows.retain(|_| matches.next() == Some(true));
        if !table.rows.is_empty() {
            picked.push(table);
        }
    }
    Ok(picked)
}

/// Markdown quoted from a file.
#[derive(Debug, PartialEq)]
pub struct Passage {
    pub text: String,
    pub lines: Vec<(u32, u32)>,
}

/// The section of each matching heading and the paragraph of each other matching line, whole and each once.
/// A list's item counts as a paragraph, and a table's row as one under its header.
pub fn matching_passages(text: &str, pattern: &Pattern) -> Result<Vec<Passage>, Fault> {
    let lines = lines(text);
    let tables = tables(&lines).tables;
    let (mut passages, mut at, mut done) = (Vec::<Passage>::new(), 0, 0);
    while let Some(line) = lines.get(at) {
        if matches!(line.kind, Kind::Blank | Kind::Hidden) || !pattern.is_match(line.text)? {
            at += 1;
            continue;
        }
        if let Some((header, row)) = row_at(&tables, line.number) {
            let (head, body) = (&lines[header..header + 2], &lines[row.clone()]);
            if passages.last().is_none_or(|last| last.lines[0] != extent(head)) {
                passages.push(Passage { text: joined(head), lines: vec![extent(head)] });
            }
            if let Some(passage) = passages.last_mut() {
                passage.text.extend(["\n", &joined(body)]);
                passage.lines.push(extent(body));
            }
            done = row.end;
        } else {
            let range = block_around(&lines[done..], at - done);
            let block = &lines[done..][range.clone()];
            let block = &block[..=block.iter().rposition(|line| line.kind != Kind::Blank).unwrap_or(0)];
            let shown: Vec<Line> = block.iter().filter(|line| is_shown(line)).copied().collect();
            passages.push(Passage { text: joined(&shown), lines: vec![extent(block)] });
            done += range.end;
        }
        at = done;
    }
    Ok(passages)
}

/// A comment is not quoted, but the rule under a heading is.
fn is_shown(line: &Line) -> bool {
    line.kind != Kind::Hidden || line.text.trim().trim_matches(['=', '-']).is_empty()
}

/// For a line in a table's body: the index of the header's line, and those of the row's lines.
fn row_at(tables: &[Table], number: u32) -> Option<(usize, Range<usize>)> {
    let table = tables[..tables.partition_point(|table| table.header.line < number)].last()?;
    let row = table.rows[..table.rows.partition_point(|row| row.line <= number)].last()?;
    (number <= row.last_line).then(|| (table.header.line as usize - 1, row.line as usize - 1..row.last_line as usize))
}

fn block_around(lines: &[Line], at: usize) -> Range<usize> {
    let kind = lines[at].kind;
    if matches!(kind, Kind::Heading(_)) {
        return at..section_end(lines, at);
    }
    let start = lines[..at].iter().rposition(|line| line.kind != kind).map_or(0, |other| other + 1);
    let item = lines[start..=at].iter().rposition(starts_item).filter(|_| kind == Kind::Text);
    let ends = |line: &Line| line.kind != kind || (item.is_some() && starts_item(line));
    start + item.unwrap_or(0)..lines[at + 1..].iter().position(ends).map_or(lines.len(), |before| at + 1 + before)
}

/// Whether a line opens an item of an outermost list. A wrapped sentence may start with a year, so numbers are short.
fn starts_item(line: &Line) -> bool {
    let numbered = line.text.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[&str] = match line.text.len() - numbered.len() {
        0 => &["- ", "* ", "+ "],
        1 | 2 => &[". ", ") "],
        _ => &[],
    };
    marks.iter().any(|mark| numbered.starts_with(mark))
}
