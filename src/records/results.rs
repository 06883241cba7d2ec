//! A result file of any shape, laid out as tables.

use crate::data::{Kind, Value};

const MOST_TABLES: usize = 50;
const MOST_ROWS: usize = 200;
const MOST_COLUMNS: usize = 24;
/// How many items of a list one cell shows.
const MOST_IN_CELL: usize = 40;

/// Cells are plain text.
#[derive(Debug, Default, PartialEq)]
pub struct Grid {
    /// The way to it from the file's root; empty for the root.
    pub key: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many rows are left out. The last grid also counts one for each grid that is left out.
    pub more: usize,
}

/// Records of one shape become a table with a column for each key; anything else is listed by key.
pub fn grids(value: &Value) -> Vec<Grid> {
    let mut grids = Vec::new();
    lay_out(String::new(), value, &mut grids);
    grids
}

fn lay_out(key: String, value: &Value, grids: &mut Vec<Grid>) {
    if let Some(last) = grids.get_mut(MOST_TABLES - 1) {
        last.more += 1;
        return;
    }
    let (count, members) = members(value);
    let more = count.saturating_sub(members.len());
    if let Some((header, rows)) = as_records(&members, matches!(value.kind(), Kind::List(_))) {
        return grids.push(Grid { key, header, rows, more });
    }
    let (cells, nested): (Vec<_>, Vec<_>) = members.into_iter().partition(|(_, member)| fits_cell(member));
    let mut rows: Vec<_> = cells.into_iter().map(|(name, member)| vec![name, cell(&member)]).collect();
    if count == 0 {
        rows.push(vec![key.clone(), cell(value)]);
    }
    if !rows.is_empty() || more > 0 {
        grids.push(Grid { key: key.clone(), header: vec!["key".into(), "value".into()], rows, more });
    }
    for (name, member) in nested {
        lay_out(joined(&key, &name), &member, grids);
    }
}

fn joined(key: &str, name: &str) -> String {
    if key.is_empty() || name.starts_with('[') { format!("{key}{name}") } else { format!("{key}.{name}") }
}

/// How many members a list or an object has, and the first of them by name.
fn members(value: &Value) -> (usize, Vec<(String, Value)>) {
    match value.kind() {
        Kind::List(list) => {
            (list.len(), list.iter().take(MOST_ROWS).zip(0..).map(|(item, n)| (format!("[{n}]"), item)).collect())
        }
        Kind::Object(object) => {
            (object.len(), object.iter().take(MOST_ROWS).map(|(key, item)| (key.to_string(), item)).collect())
        }
        _ => (0, Vec::new()),
    }
}

/// A scalar, an empty object, or a list of scalars.
fn fits_cell(value: &Value) -> bool {
    match value.kind() {
        Kind::List(_) => value.nesting() <= 1,
        Kind::Object(object) => object.keys().is_empty(),
        _ => true,
    }
}

fn cell(value: &Value) -> String {
    match value.kind() {
        Kind::List(list) => {
            let items: Vec<String> = list.iter().take(MOST_IN_CELL).map(|item| item.to_string()).collect();
            let rest = if list.len() > items.len() {
                format!(", and {} more", list.len() - items.len())
            } else {
                String::new()
            };
            format!("[{}{rest}]", items.join(", "))
        }
        Kind::Object(_) => "{}".into(),
        _ => value.to_string(),
    }
}

/// The cells of an object, with dotted names for those of objects inside it. `None` if it is not that simple.
fn flatten(prefix: &str, value: &Value, cells: &mut Vec<(String, String)>) -> Option<()> {
    let Kind::Object(object) = value.kind() else { return None };
    for (key, member) in object.iter() {
        if fits_cell(&member) {
            cells.push((joined(prefix, key), cell(&member)));
        } else {
            flatten(&joined(prefix, key), &member, cells)?;
        }
        if cells.len() > MOST_COLUMNS {
            return None;
        }
    }
    Some(())
}

/// The members as a header and rows, if they are objects that fill most of one table.
fn as_records(members: &[(String, Value)], in_list: bool) -> Option<(Vec<String>, Vec<Vec<String>>)> {
    let (mut header, mut rows, mut filled) = (Vec::new(), Vec::new(), 0);
    for (_, member) in members {
        let (mut cells, mut row) = (Vec::new(), Vec::new());
        flatten("", member, &mut cells)?;
        filled += cells.len();
        for (name, text) in cells {
            let column = header.iter().position(|known| *known == name).unwrap_or(header.len());
            header.extend((column == header.len()).then_some(name));
            row.resize(row.len().max(column + 1), String::new());
            row[column] = text;
        }
        rows.push(row);
        if header.len() > MOST_COLUMNS {
            return None;
        }
    }
    if header.is_empty() || (!in_list && (rows.len() < 2 || 2 * filled <= rows.len() * header.len())) {
        return None;
    }
    rows.iter_mut().for_each(|row| row.resize(header.len(), String::new()));
    if !in_list {
        header.insert(0, "key".into());
        rows.iter_mut().zip(members).for_each(|(row, (name, _))| row.insert(0, name.clone()));
    }
    Some((header, rows))
}
