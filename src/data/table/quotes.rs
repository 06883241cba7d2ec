//! Settles whether quotes between tabs hold line ends, since some writers quote such cells and others quote nothing.

use super::cells::{Cell, Rows};
use super::columns::is_number;
use crate::data::dataset::Refusal;

/// The rows in the one reading that fits them.
pub fn settle(quoting: Rows) -> Result<Rows, Refusal> {
    if quoting.separator != b'\t' || !quoting.rest().contains('"') {
        return Ok(quoting);
    }
    let cells = || quoting.filled().flatten();
    let Some(spanning) = cells().find(|cell| cell.quoted && cell.text.contains('\n')) else { return Ok(quoting) };
    let by_line = quoting.line_by_line();
    if !is_even(&by_line) {
        return Ok(quoting);
    }
    // A writer that quotes would have quoted this cell too.
    let has_bare_quote = |cell: Cell| !cell.quoted && cell.text.contains('"');
    if !is_even(&quoting) || cells().any(has_bare_quote) || has_a_number_on_every_line(&by_line) {
        return Ok(by_line);
    }
    let hint = "save the file as CSV with commas, where every such cell is quoted";
    Err(Refusal::new(spanning.at, "a quote may open a cell of several lines, or be part of one row's text", hint))
}

/// Whether the rows below the header are equally wide, with at most one more cell for their names.
fn is_even(rows: &Rows) -> bool {
    let mut widths = rows.widths();
    let (Some(header), Some(first)) = (widths.next(), widths.next()) else { return true };
    (header..=header + 1).contains(&first) && widths.all(|width| width == first)
}

/// In one column, which lines inside a cell would not have.
fn has_a_number_on_every_line(rows: &Rows) -> bool {
    let mut columns: Vec<usize> = (0..rows.widths().nth(1).unwrap_or(0)).collect();
    for cells in rows.filled().skip(1) {
        columns.retain(|column| is_number(cells[*column].text));
    }
    !columns.is_empty()
}
