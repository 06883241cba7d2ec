//! Reads CSV and TSV as a list of objects, each cell on its own. Frozen: see the parent module.

use super::cells::{Cell, Rows};
use crate::data::dataset::Refusal;
use crate::data::store::{Keys, Node, Tree};
use crate::data::{Misspelled, Number};
use crate::text::counted;

const TITLE: &str = "the first row must name every column: remove any title or note above it";
const POINTS: &str = "save the file with decimal points and no thousands separators, as CSV with commas between cells";

pub fn read_tsv(text: &str) -> Result<Tree, Refusal> {
    read(text, 0, b'\t')
}

/// The separator is the one that a first line such as `sep=;` names, or else the first that splits the header.
pub fn read_csv(text: &str) -> Result<Tree, Refusal> {
    if let [b's', b'e', b'p', b'=', separator @ (b',' | b';' | b'\t' | b'|'), b'\n', ..] = text.as_bytes() {
        return read(text, 6, *separator);
    }
    let mut first_refusal = None;
    for separator in SEPARATORS {
        if widths(text, separator).next().is_some_and(|width| width > 1) {
            match read(text, 0, separator) {
                Ok(_) if separator == b',' && semicolons_fit_too(text) => {
                    let hint =
                        "quote the names that hold a comma or a semicolon, or add `sep=;` or `sep=,` as a first line";
                    return Err(Refusal::new(0, "every row splits evenly at commas, and also at semicolons", hint));
                }
                Ok(tree) => return Ok(tree),
                Err(refusal) => _ = first_refusal.get_or_insert(refusal),
            }
        }
    }
    first_refusal.map_or_else(|| read(text, 0, b','), Err)
}

const SEPARATORS: [u8; 4] = *b",;\t|";

/// The number of cells in each row, as far as the rows can be read.
fn widths(text: &str, separator: u8) -> impl Iterator<Item = usize> {
    let (mut rows, mut cells) = (Rows::new(text, 0, separator), Vec::new());
    std::iter::from_fn(move || rows.next_into(&mut cells).ok()?.then_some(cells.len()))
}

/// As when one column has decimal commas and one name has a comma.
fn semicolons_fit_too(text: &str) -> bool {
    let Some(width) = widths(text, b';').next().filter(|width| *width > 1) else { return false };
    let even = widths(text, b';').take_while(|found| *found == width).count();
    even > 1 && even == widths(text, b',').count()
}

/// Refuses a table that has one column only because its real separator is another.
fn check_single_column(text: &str, separator: u8, at: usize) -> Result<(), Refusal> {
    for other in SEPARATORS.into_iter().filter(|other| *other != separator) {
        let widths: Vec<usize> = widths(text, other).take(100).collect();
        let table = &widths[widths.iter().take(5).take_while(|width| **width == 1).count()..];
        if table.len() > 1 && table[0] > 1 && table.iter().all(|width| *width == table[0]) {
            let cause = format!("the header has one column, but the rows look separated by {:?}", other as char);
            let titled = table.len() < widths.len();
            return Err(Refusal::new(at, cause, if titled { TITLE } else { "name the file `.csv`, or use tabs" }));
        }
    }
    Ok(())
}

fn read(text: &str, start: usize, separator: u8) -> Result<Tree, Refusal> {
    let mut rows = Rows::new(text, start, separator);
    let (mut header, mut cells) = (Vec::new(), Vec::new());
    if !rows.next_into(&mut header)? {
        return Err(Refusal::new(0, "the file is empty", "a table needs at least a row that names its columns"));
    }
    if header.len() == 1 {
        check_single_column(text, separator, header[0].at)?;
    }
    // Spreadsheets write empty columns past the last one in use.
    let written = header.len();
    header.truncate(header.iter().rposition(|cell| !cell.text.is_empty()).map_or(1, |last| last + 1));
    let decimal_comma = separator == b';' && has_decimal_commas(rows.clone())?;
    if separator == b'\t' && text.contains(',') {
        check_thousands_points(rows.clone())?;
    }
    let mut tree = Tree::default();
    tree.keys.push(column_names(&header)?);
    let mut gap = None;
    rows.emptied = None;
    while rows.next_into(&mut cells)? {
        gap = gap.or(rows.emptied);
        check_row(&header, written, &cells, tree.level(1).len() < 10)?;
        let first = tree.level(2).len() as u32;
        for cell in &cells[..header.len()] {
            let node = node(&mut tree, cell, decimal_comma)?;
            tree.level(2).push(node);
        }
        tree.level(1).push(Node::Object { at: cells[0].at as u32, first, keys: 0, nesting: 1 });
    }
    // Where rows have names, one without is a blank. Among bare numbers it is also how a row of NaN is written.
    if let Some(at) = gap.filter(|_| !tree.level(2).iter().any(|node| matches!(node, Node::Text { .. }))) {
        let hint = "delete the row if it is blank; if it is data, add a column that names each row";
        return Err(Refusal::new(at, "an empty row among numbers may be a blank row or missing values", hint));
    }
    let len = tree.level(1).len() as u32;
    tree.level(0).push(Node::List { at: 0, first: 0, len, nesting: 2 });
    Ok(tree)
}

/// Only the first column may go unnamed, as the index of a data frame does.
fn column_names(header: &[Cell]) -> Result<Keys, Refusal> {
    if let Some(unnamed) = header.iter().skip(1).position(|cell| cell.text.is_empty()) {
        return Err(Refusal::new(header[0].at, format!("column {} has no name", unnamed + 2), TITLE));
    }
    let names: Vec<String> = header.iter().map(|cell| cell.unescaped().unwrap_or_else(|| cell.text.into())).collect();
    Keys::new(&names).map_err(|repeat| {
        let cause = format!("the column name `{}` is a duplicate", header[repeat].text);
        Refusal::new(header[repeat].at, cause, "give each column a name of its own in the first row")
    })
}

fn check_row(header: &[Cell], written: usize, cells: &[Cell], near_top: bool) -> Result<(), Refusal> {
    let width = header.len();
    let repeats_header = width > 1 && header.iter().zip(cells).all(|(name, cell)| name.text == cell.text);
    if cells.len() < width || cells[width..].iter().any(|cell| !cell.text.is_empty()) || cells.len() > written + 1 {
        let (found, named) = (counted(cells.len(), "cell", "cells"), counted(width, "column", "columns"));
        let hint = if cells.len() < width {
            "give every row a cell for each column, even an empty one, and remove any title or note"
        } else if near_top {
            "remove any title above the header, write decimals with a point, and quote cells that hold the separator"
        } else {
            "write decimals with a point, and quote cells that hold the separator"
        };
        Err(Refusal::new(cells[0].at, format!("a row has {found} but the header names {named}"), hint))
    } else if repeats_header && header.iter().all(|name| Number::parse(name.text).is_err()) {
        Err(Refusal::new(cells[0].at, "the header is repeated", "keep only the first header when joining files"))
    } else {
        Ok(())
    }
}

fn node(tree: &mut Tree, cell: &Cell, decimal_comma: bool) -> Result<Node, Refusal> {
    let at = cell.at as u32;
    let number = if decimal_comma { Number::parse(&cell.text.replacen(',', ".", 1)) } else { Number::parse(cell.text) };
    Ok(match number {
        Ok(number) => tree.number(at, number).map_err(|limit| Refusal::long_number(cell.at, limit))?,
        Err(Misspelled::Limit(limit)) => {
            let hint =
                "write a number with fewer digits; give an id such as `3e81234` a letter in front, to make it text";
            return Err(Refusal::new(cell.at, limit, hint));
        }
        Err(Misspelled::NotANumber) if cell.text.is_empty() => Node::Null { at },
        Err(Misspelled::NotANumber) => match cell.unescaped() {
            Some(text) => tree.escaped_text(at, &text),
            None => Node::Text { at, start: at + u32::from(cell.quoted), len: cell.text.len() as u32, escaped: false },
        },
    })
}

/// Semicolons come from places where either mark may be the decimal one, so the cells must settle which it is.
fn has_decimal_commas(mut rows: Rows) -> Result<bool, Refusal> {
    let (mut first, mut settled, mut cells) = (None::<(char, Cell)>, false, Vec::new());
    while rows.next_into(&mut cells)? {
        for cell in &cells {
            let Some((mark, may_group)) = decimal_mark(cell.text) else { continue };
            let (first_mark, example) = *first.get_or_insert((mark, *cell));
            if mark != first_mark {
                let cause =
                    format!("`{}` and the earlier `{}` mix a decimal comma and a point", cell.text, example.text);
                return Err(Refusal::new(cell.at, cause, POINTS));
            }
            settled |= !may_group;
        }
    }
    match first {
        Some((_, cell)) if !settled => Err(Refusal::new(
            cell.at,
            format!("`{}` may hold a decimal mark or a thousands separator", cell.text),
            POINTS,
        )),
        _ => Ok(first.is_some_and(|(mark, _)| mark == ',')),
    }
}

/// Between tabs `0,91` is only text, but beside it `1.200` must not be taken for 1.2 unless some cell settles that.
fn check_thousands_points(mut rows: Rows) -> Result<(), Refusal> {
    let (mut comma, mut point, mut cells) = (None, None, Vec::new());
    while rows.next_into(&mut cells)? {
        for cell in &cells {
            match decimal_mark(cell.text) {
                Some(('.', false)) => return Ok(()),
                Some(('.', true)) => _ = point.get_or_insert(*cell),
                Some((_, false)) => _ = comma.get_or_insert(cell.text),
                _ => {}
            }
        }
    }
    let Some((comma, point)) = comma.zip(point) else { return Ok(()) };
    let cause = format!("`{}` may hold a thousands separator, as `{comma}` has a decimal comma", point.text);
    Err(Refusal::new(point.at, cause, POINTS))
}

/// The comma or point in a number, and whether it could instead separate thousands.
fn decimal_mark(text: &str) -> Option<(char, bool)> {
    let (whole, fraction) = text.split_once([',', '.'])?;
    Number::parse(&format!("{whole}.{fraction}")).ok()?;
    let digits = whole.trim_start_matches('-');
    let may_group = digits != "0" && digits.len() <= 3 && fraction.len() == 3 && !fraction.contains(['e', 'E']);
    Some((text.as_bytes()[whole.len()] as char, may_group))
}
