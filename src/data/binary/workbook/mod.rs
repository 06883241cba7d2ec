//! Reads the first sheet of an `.xlsx` workbook as a list of objects.

mod archive;
mod cell;
mod header_check;

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use self::header_check::HeaderCheck;
use super::guard::Allowance;
use super::table::{Open, ROW, Scalar, Table};
use super::{Outcome, Unreadable};
use crate::data::origin::{Grid, column_letters};
use crate::data::store::Tree;
use crate::data::table::extra_headers::NO_HEADER;
use crate::data::table::{is_number, is_word};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A row and a column, both counted from 0.
type Position = (u32, u32);

/// The last cell that a sheet can have.
const LAST_CELL: Position = (1_048_575, 16_383);
/// A longer run of empty rows is a stray cell far below the table, not missing values.
const MAX_EMPTY_ROWS: u32 = 10_000;
const HEADER: &str = "the first row must name every column: remove any title above the table, and any note beside it";

impl From<XlsxError> for Unreadable {
    fn from(error: XlsxError) -> Self {
        Self::damaged(error)
    }
}

fn address((row, column): Position) -> String {
    format!("{}{}", column_letters(column), u64::from(row) + 1)
}

pub fn read(bytes: &[u8]) -> Outcome<Tree> {
    archive::check(bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes))?;
    let sheet = first_sheet(&workbook)?;
    let extent = Extent::of(&mut workbook, &sheet)?;
    let mut rows = Rows::new(&extent)?;
    let mut cells = workbook.worksheet_cells_reader(&sheet)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let (position, value) = (cell.get_position(), cell.get_value());
        if position.0 > extent.last_row && (style == 0 || *value != DataRef::Empty) {
            // Formatting often reaches past a table. Any other empty cell is one that a program took care to write.
            let cause = format!(
                "row {} is empty and after the last value, so it may be a blank or missing values",
                position.0 + 1
            );
            return Err(Unreadable::new(
                cause,
                "delete the row if it is blank; if it is data, add a column that names each row",
            ));
        }
        if position.0 > extent.header_row && !cell::is_empty(value) {
            let scalar = cell::scalar(value, cells.styles().get(style)).ok_or_else(|| out_of_range(position))?;
            rows.add(position, scalar)?;
        }
    }
    rows.finish()
}

fn out_of_range(position: Position) -> Unreadable {
    let cause = format!("the cell {} is formatted as a date or time, but is out of range for one", address(position));
    Unreadable::new(cause, "format it as a number, or correct it")
}

fn first_sheet(workbook: &Workbook) -> Outcome<String> {
    let sheet = workbook.sheets_metadata().first().ok_or_else(|| Unreadable::damaged("it has no sheet"))?;
    let flaw = match (sheet.typ, sheet.visible) {
        (SheetType::WorkSheet, SheetVisible::Visible) => return Ok(sheet.name.clone()),
        (SheetType::WorkSheet, _) => "is hidden",
        _ => "is not a table",
    };
    let hint = "only the first sheet is read: move the sheet with the results to the front, and show it";
    Err(Unreadable::new(format!("its first sheet, `{}`, {flaw}", sheet.name), hint))
}

/// Where the values of a sheet lie. Its declared dimensions are often wrong, and are not used.
struct Extent {
    header_row: u32,
    last_row: u32,
    first_column: u32,
    last_column: u32,
    /// The names in the header, by their columns.
    names: Vec<(u32, String)>,
    /// Whether the first row has text, other than a mark such as `NA`.
    has_written_name: bool,
}

impl Extent {
    fn of(workbook: &mut Workbook, sheet: &str) -> Outcome<Self> {
        let mut cells = workbook.worksheet_cells_reader(sheet)?;
        let (mut extent, mut previous, text) = (None::<Self>, None, Allowance::of_bytes());
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            let (row, column) = cell.pos;
            if previous.replace(cell.pos) >= Some(cell.pos) || row > LAST_CELL.0 || column > LAST_CELL.1 {
                return Err(Unreadable::damaged(format!("the cell {} is out of place", address(cell.pos))));
            }
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                let cause = format!("the formula in {} has never been calculated", address(cell.pos));
                return Err(Unreadable::new(
                    cause,
                    "open and save the workbook in a spreadsheet program, or write values",
                ));
            }
            if !cell::is_empty(&cell.value) {
                let start = || Self {
                    header_row: row,
                    last_row: row,
                    first_column: column,
                    last_column: column,
                    names: Vec::new(),
                    has_written_name: false,
                };
                let extent = extent.get_or_insert_with(start);
                extent.include(cell.pos)?;
                if row == extent.header_row {
                    let name = column_name(cell.pos, &cell.value)?;
                    text.spend(name.len() as u64)?;
                    let is_text = matches!(cell.value, DataRef::String(_) | DataRef::SharedString(_));
                    extent.has_written_name |= is_text && (is_word(&name) || is_numeral(&name));
                    extent.names.push((column, name));
                }
            }
        }
        let hint = "only the first sheet is read, and it needs at least a row that names its columns";
        extent.ok_or_else(|| Unreadable::new(format!("its first sheet, `{sheet}`, is empty"), hint))
    }

    fn include(&mut self, position @ (row, column): Position) -> Outcome<()> {
        if row - self.last_row > MAX_EMPTY_ROWS + 1 {
            let cause = format!("the empty rows above {} are past the limit of 10,000", address(position));
            return Err(Unreadable::new(cause, "delete that cell if it is a stray one"));
        }
        // Only the first column may go unnamed, as the index of a data frame does.
        let is_named = row == self.header_row || (column <= self.last_column && column + 1 >= self.names[0].0);
        if !is_named {
            return Err(Unreadable::new(
                format!("the cell {} is in a column that has no name", address(position)),
                HEADER,
            ));
        }
        self.last_row = row;
        self.first_column = self.first_column.min(column);
        self.last_column = self.last_column.max(column);
        Ok(())
    }

    fn column_names(&self) -> Outcome<Vec<&str>> {
        if let Some(pair) = self.names.windows(2).find(|pair| pair[0].0 + 1 < pair[1].0) {
            return Err(Unreadable::new(format!("column {} has no name", column_letters(pair[0].0 + 1)), HEADER));
        }
        let index = (self.first_column < self.names[0].0).then_some("");
        // Beside the unnamed index of a data frame, numbers are names.
        if index.is_none() && !self.has_written_name {
            let hint = "add a first row that names the columns; if these values are the names, store them as text";
            return Err(Unreadable::new(NO_HEADER, hint));
        }
        Ok(index.into_iter().chain(self.names.iter().map(|(_, name)| name.as_str())).collect())
    }
}

/// Digits that are stored as text are meant as a name. pandas stores an infinity as text too, and means a value.
fn is_numeral(text: &str) -> bool {
    is_number(text) && text.contains(|c: char| c.is_ascii_digit())
}

fn column_name(position: Position, value: &DataRef) -> Outcome<String> {
    match cell::scalar(value, None) {
        Some(Scalar::Text(text)) => Ok(text.into_owned()),
        Some(Scalar::Number(number)) => Ok(number.to_string()),
        Some(Scalar::Bool(truth)) => Ok(if truth { "TRUE" } else { "FALSE" }.into()),
        _ => Err(Unreadable::new(format!("the cell {} holds an error in place of a name", address(position)), HEADER)),
    }
}

/// Takes the cells that have values, in order, and makes the others null.
struct Rows<'a> {
    extent: &'a Extent,
    table: Table,
    keys: u32,
    next: Position,
    row: Option<Open>,
    header_check: HeaderCheck<'a>,
}

impl<'a> Rows<'a> {
    fn new(extent: &'a Extent) -> Outcome<Self> {
        let (names, mut table) = (extent.column_names()?, Table::new());
        Allowance::of_values().spend(u64::from(extent.last_row - extent.header_row) * (names.len() as u64 + 1))?;
        let keys = table.keys(&names)?;
        let header_check = HeaderCheck::new(names);
        Ok(Self { extent, table, keys, next: (extent.header_row + 1, extent.first_column), row: None, header_check })
    }

    fn add(&mut self, position: Position, scalar: Scalar) -> Outcome<()> {
        self.fill_to(position)?;
        self.add_next(scalar)
    }

    fn fill_to(&mut self, position: Position) -> Outcome<()> {
        while self.next < position {
            self.add_next(Scalar::Null)?;
        }
        Ok(())
    }

    fn add_next(&mut self, scalar: Scalar) -> Outcome<()> {
        let row = self.row.take().map_or_else(|| self.table.open(ROW), Ok)?;
        self.header_check.add_cell(&scalar);
        self.table.scalar(ROW + 1, scalar)?;
        if self.next.1 < self.extent.last_column {
            (self.row, self.next.1) = (Some(row), self.next.1 + 1);
        } else {
            self.table.close_object(row, self.keys, 0);
            self.header_check.end_row(self.next.0 + 1);
            self.next = (self.next.0 + 1, self.extent.first_column);
        }
        Ok(())
    }

    fn finish(mut self) -> Outcome<Tree> {
        let Extent { header_row, last_row, first_column, .. } = *self.extent;
        self.fill_to((last_row + 1, first_column))?;
        self.header_check.finish(header_row + 2)?;
        Ok(self.table.finish(u8::from(last_row > header_row), Grid::Sheet { first_row: header_row + 2, first_column }))
    }
}
