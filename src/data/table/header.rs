//! Finds the row that names the columns, among comment lines, and holds every other row to it.

use super::TITLE;
use super::cells::{Cell, Rows};
use super::columns::{is_number, is_word};
use super::extra_headers::{self, FLATTEN, NO_HEADER, ONE_HEADER, SECOND_HEADER, TOP_ROWS};
use crate::data::dataset::Refusal;
use crate::data::store::Keys;
use crate::text::counted;

/// Where the `#` lines at the top of a table lie.
#[derive(Clone, Copy)]
pub struct Comments {
    start: usize,
    last: Option<usize>,
    pub end: usize,
}

impl Comments {
    pub fn at(text: &str, start: usize) -> Self {
        let (mut comments, mut at) = (Self { start, last: None, end: start }, start);
        for line in text[start..].split_inclusive('\n') {
            match line.trim_ascii_start().as_bytes() {
                // A column may be named `#`. A spreadsheet pads an empty comment with separators alone.
                [b'#', b',' | b';' | b'\t' | b'|', ..] if line.contains(char::is_alphanumeric) => break,
                [b'#', ..] => comments = Self { start, last: Some(at), end: at + line.len() },
                [] => {}
                _ => break,
            }
            at += line.len();
        }
        comments
    }

    /// Where the header starts: below the comments, or in the last of them, where NumPy and others put it.
    pub fn header_start(self, text: &str, separator: u8) -> Result<usize, Refusal> {
        let Some(last) = self.last else { return Ok(self.end) };
        let line = &text[..self.end];
        let comment = Rows::new(line, last, separator).filled().next().unwrap_or_default();
        let Some(below) = Rows::new(text, self.end, separator).filled().next() else { return Ok(last) };
        let has_number = |cells: &[Cell]| cells.iter().any(|cell| !cell.quoted && is_number(cell.text));
        let may_be_header = comment.len() == below.len() && reads_as_names(&comment, &line[last..]);
        if may_be_header && has_number(&below) {
            Ok(last)
        } else if !has_number(&below) && !self.could_name(text, separator, &below) {
            Ok(self.end)
        } else {
            let hint = "delete the `#` lines that are comments, and put the column names first, without a `#`";
            Err(Refusal::new(last, "a line that starts with `#` may be a comment or the header", hint))
        }
    }

    /// Whether some comment could be the header of this row. A row of words proves nothing: `crashed` is a word too.
    fn could_name(self, text: &str, separator: u8, row: &[Cell]) -> bool {
        let has_value = row.iter().any(|cell| !cell.text.is_empty() && !is_word(cell.text));
        let widths = filled_width(row)..=row.len();
        let mut lines = text[self.start..self.end].lines().map(|line| line.trim_start().trim_start_matches('#'));
        lines.any(|line| {
            let cells = Rows::new(line, 0, separator).filled().next().unwrap_or_default();
            widths.contains(&filled_width(&cells)) && (has_value || !cells.iter().any(|cell| is_remark(cell.text)))
        })
    }
}

fn filled_width(cells: &[Cell]) -> usize {
    cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1)
}

/// A sentence, or a setting such as `seed: 3`, which nobody names a column.
fn is_remark(text: &str) -> bool {
    text.contains(": ") || text.contains('=') || text.split_whitespace().count() > 3
}

/// Rather than as a sentence or a row of data.
fn reads_as_names(cells: &[Cell], line: &str) -> bool {
    let names = || cells.iter().map(|cell| cell.text.trim_start_matches('#').trim_start());
    let is_prose = names().any(|name| name.contains(' ')) && (cells.len() == 1 || line.contains(", "));
    !is_prose && names().all(|name| !name.is_empty() && !is_number(name))
}

pub struct Header<'a> {
    /// One for each column.
    pub names: Vec<Cell<'a>>,
    /// With the empty cells that spreadsheets write past the last column in use.
    written: usize,
}

impl<'a> Header<'a> {
    /// Takes the first row that is not empty.
    pub fn read(rows: &mut Rows<'a>) -> Result<Self, Refusal> {
        let mut names = Vec::new();
        if !rows.next_filled_into(&mut names)? {
            return Err(Refusal::new(0, "the file is empty", "a table needs at least a row that names its columns"));
        }
        // Beside the unnamed index of a data frame, numbers are names.
        if !names[0].text.is_empty() && names.iter().all(|name| !name.quoted && !is_word(name.text)) {
            let hint = "add a first row that names the columns; if these values are the names, put them in quotes";
            return Err(Refusal::new(names[0].at, NO_HEADER, hint));
        }
        if let Some(name) = names[0].text.strip_prefix("# ").map(str::trim_start)
            && !names[0].quoted
            && !name.contains(' ')
        {
            names[0].text = name;
        }
        if rows.filled().next().is_some_and(|first| starts_with_row_name(&names, &first, rows.separator)) {
            names.insert(0, Cell { text: "", ..names[0] });
        }
        let written = names.len();
        names.truncate(filled_width(&names).max(1));
        Ok(Self { names, written })
    }

    /// Only the first column may go unnamed, as the index of a data frame does.
    pub fn keys(&self) -> Result<Keys, Refusal> {
        if let Some(unnamed) = self.names.iter().skip(1).position(|cell| cell.text.is_empty()) {
            return Err(Refusal::new(self.names[0].at, format!("column {} has no name", unnamed + 2), TITLE));
        }
        let names = self.names.iter().map(|cell| cell.unescaped().unwrap_or_else(|| cell.text.into()));
        Keys::new(&names.collect::<Vec<String>>()).map_err(|repeat| {
            let cause = format!("the column name `{}` is a duplicate", self.names[repeat].text);
            Refusal::new(self.names[repeat].at, cause, "give each column a name of its own in the first row")
        })
    }

    /// Above a single column, a title or a code fence leaves no ragged row to give it away.
    pub fn check_not_a_title(&self, rows: &Rows) -> Result<(), Refusal> {
        let [name] = self.names[..] else { return Ok(()) };
        let mut below = rows.filled().map(|cells| cells[0].text).filter(|text| !text.is_empty());
        let is_title =
            name.text.contains(' ') && below.next().is_some_and(is_word) && below.next().is_some_and(is_number);
        if name.text.starts_with("```") || is_title && !below.any(is_word) {
            return Err(Refusal::new(name.at, "the first row looks like a title above the header", TITLE));
        }
        Ok(())
    }

    /// The rows must have passed [`Self::check_row`].
    pub fn check_is_one_row(&self, rows: &Rows) -> Result<(), Refusal> {
        let top: Vec<Vec<Cell>> = rows.filled().take(TOP_ROWS).collect();
        let texts: Vec<Vec<&str>> =
            top.iter().map(|row| row[..self.names.len()].iter().map(|cell| cell.text).collect()).collect();
        if extra_headers::continues_header(self.names[0].text, &texts) {
            return Err(Refusal::new(top[0][0].at, format!("a row {SECOND_HEADER}"), FLATTEN));
        }
        Ok(())
    }

    pub fn is_repeated_in(&self, cells: &[Cell]) -> bool {
        extra_headers::repeats_header(self.names.iter().map(|name| name.text), cells.iter().map(|cell| cell.text))
    }

    /// `near_top` says that a title may be what was taken for the header.
    pub fn check_row(&self, cells: &[Cell], near_top: bool) -> Result<(), Refusal> {
        let width = self.names.len();
        if !cells[0].quoted && cells[0].text.starts_with('\u{feff}') {
            let cause = "a byte order mark starts another file, so the header is repeated";
            return Err(Refusal::new(cells[0].at, cause, ONE_HEADER));
        }
        if cells.len() < width
            || cells[width..].iter().any(|cell| !cell.text.is_empty())
            || cells.len() > self.written + 1
        {
            Err(self.ragged(cells, near_top))
        } else if width > 1 && self.is_repeated_in(cells) {
            Err(repeated(cells[0].at))
        } else {
            Ok(())
        }
    }

    fn ragged(&self, cells: &[Cell], near_top: bool) -> Refusal {
        let width = self.names.len();
        let (found, named) = (counted(cells.len(), "cell", "cells"), counted(width, "column", "columns"));
        let hint = if cells[0].text.starts_with('#') {
            "delete the line if it is a comment; `#` lines may stand only above the header"
        } else if cells.len() < width {
            "give every row a cell for each column, even an empty one, and remove any title or note"
        } else if near_top && cells.len() == width + 1 {
            "remove any title above the header, write decimals with a point, and quote cells that hold the separator; \
             if the rows start with their names, give that column a heading (`col.names = NA` in R)"
        } else if near_top {
            "remove any title above the header, write decimals with a point, and quote cells that hold the separator"
        } else {
            "write decimals with a point, and quote cells that hold the separator"
        };
        Refusal::new(cells[0].at, format!("a row has {found} but the header names {named}"), hint)
    }
}

pub fn repeated(at: usize) -> Refusal {
    Refusal::new(at, "the header is repeated", ONE_HEADER)
}

/// R's `write.table` gives the row names no heading. Between commas, one cell more may instead be a decimal comma, and
/// a header of one cell may be a title.
fn starts_with_row_name(names: &[Cell], first_row: &[Cell], separator: u8) -> bool {
    separator != b','
        && names.len() > 1
        && first_row.len() == names.len() + 1
        && first_row[0].quoted
        && !first_row[names.len()].text.is_empty()
        && names.iter().all(|name| name.quoted && !name.text.is_empty())
}
