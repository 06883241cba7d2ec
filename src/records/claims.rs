//! A Markdown claims ledger, read so that no row is lost.

use super::Standing;
use super::lines::{lines, plain};
use super::standing::{Column, Vocabulary, classes, is_left_open, standing, together};
use super::table::{Row, Table, tables};
use crate::project::settings::ClaimColumns;

/// A body row of a ledger's table. Cells are Markdown.
#[derive(Clone, Debug)]
pub struct ClaimRow {
    pub line: u32,
    pub last_line: u32,
    pub id: String,
    /// The id's whole cell without markup: what an entry's `ledger` is matched with.
    pub key: String,
    pub name: String,
    pub text: String,
    /// The other cells, each under its header without markup.
    pub cells: Vec<(String, String)>,
    pub classes: Vec<String>,
    pub standing: Standing,
    /// How its outcome starts, if that has no word that is known.
    pub unknown_words: Option<String>,
    pub section: Option<String>,
    /// How many cells it has and how many its header has, if they differ.
    pub ragged: Option<(usize, usize)>,
}

#[derive(Debug, Default)]
pub struct Ledger {
    pub rows: Vec<ClaimRow>,
    /// Where rows stand under no header, and so are not read.
    pub strays: Vec<u32>,
}

pub fn read(text: &str, columns: Option<&ClaimColumns>, vocabulary: Vocabulary) -> Ledger {
    let found = tables(&lines(text));
    // In a ledger that has classes, another table's Status or Verdict is about something else.
    let has_classes = found.tables.iter().any(|table| table.column(|header| header.starts_with("class")).is_some());
    let defaults: &[&str] = if has_classes { &["class"] } else { &["status", "verdict", "outcome"] };
    let layouts: Vec<_> = found.tables.iter().map(|table| Layout::of(table, columns, defaults)).collect();
    let counted = found.tables.iter().zip(&layouts).filter_map(|(table, layout)| Some((table, layout.as_ref()?)));
    let rows = counted.flat_map(|(table, layout)| table.rows.iter().map(|row| layout.claim(table, row, vocabulary)));
    let strays = found.strays.iter().filter(|(_, table)| table.is_none_or(|table| layouts[table].is_some()));
    Ledger { rows: rows.collect(), strays: strays.map(|(line, _)| *line).collect() }
}

/// Whether an entry that lists `prefix` takes the row whose key this is: `GO-1` takes `GO-1b` but not `GO-10`.
pub fn takes(prefix: &str, key: &str) -> bool {
    !prefix.is_empty() && key.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

struct Layout {
    id: usize,
    claim: usize,
    class: Option<usize>,
    headers: Vec<String>,
}

impl Layout {
    /// `None` if the table lacks a header that `columns` names. `defaults` start the header of its class column.
    fn of(table: &Table, columns: Option<&ClaimColumns>, defaults: &[&str]) -> Option<Self> {
        let columns = columns.cloned().unwrap_or_default();
        let named = |name: &String| {
            let name = plain(name).to_lowercase();
            table.column(|header| header == name)
        };
        let class = match &columns.class {
            Some(name) => Some(named(name)?),
            None => defaults.iter().find_map(|start| table.column(|header| header.starts_with(start))),
        };
        Some(Self {
            id: columns.id.as_ref().map_or(Some(0), named)?,
            claim: columns.claim.as_ref().map_or(Some(1), named)?,
            class,
            headers: table.header.cells.iter().map(|header| plain(header)).collect(),
        })
    }

    fn claim(&self, table: &Table, row: &Row, vocabulary: Vocabulary) -> ClaimRow {
        let key = plain(row.cell(self.id));
        // Each pipe too many may have pushed the class one cell to the right.
        let surplus = row.cells.len().saturating_sub(self.headers.len());
        let class: Vec<&str> =
            self.class.iter().flat_map(|first| *first..=first + surplus).map(|at| row.cell(at)).collect();
        let column = self.class.map_or(Column::Class, |column| Column::under(&self.headers[column]));
        let standing = together(&class.iter().map(|cell| standing(cell, column, vocabulary)).collect::<Vec<_>>());
        let is_unknown = column == Column::Outcome && standing == Standing::None && !is_left_open(&class.join(" "));
        let others = row.cells.iter().enumerate().filter(|(column, _)| ![self.id, self.claim].contains(column));
        let header = |column: usize| self.headers.get(column).map_or("(no header)", String::as_str).to_owned();
        ClaimRow {
            line: row.line,
            last_line: row.last_line,
            id: key.split(' ').next().unwrap_or_default().to_owned(),
            key,
            name: row.cell(self.id).to_owned(),
            text: row.cell(self.claim).to_owned(),
            cells: others.map(|(column, cell)| (header(column), cell.clone())).collect(),
            classes: classes(&class.join(" ")),
            standing,
            unknown_words: is_unknown
                .then(|| plain(&class.join(" ")).split_whitespace().take(8).collect::<Vec<_>>().join(" ")),
            section: table.section.clone(),
            ragged: Some((row.cells.len(), self.headers.len())).filter(|(has, needs)| has != needs),
        }
    }
}
