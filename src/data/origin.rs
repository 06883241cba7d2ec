//! Where a value came from, so that a page can lead from a number to the line that holds it.

/// A scalar in a parsed file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The number that the caller gave the file. Two files with the same content have different ones.
    pub file: u32,
    /// Where the scalar starts in the file's decoded text. In a file that is not text, its number in reading order.
    pub offset: u32,
}

/// A scalar as its file spells it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reading {
    /// Counted from 1. In a file that is not text, the row.
    pub line: u32,
    pub offset: u32,
    /// Only in a file that is not text: the column's name, or its letters in a sheet.
    pub column: Option<String>,
    /// The way to it from the file's root, such as `[0].trained_auroc`.
    pub key: String,
    pub text: String,
}

/// How the rows and columns of a table that is not text are known to its users.
#[derive(Clone, Copy, Debug)]
pub enum Grid {
    /// Rows from 1, and columns by their names.
    Named,
    /// As a spreadsheet program labels them. The first row below the header is counted from 1, and its column from 0.
    Sheet { first_row: u32, first_column: u32 },
}

impl Grid {
    /// The labels of a cell, from its positions among the table's rows and columns, and its column's name.
    pub fn labels(self, row: usize, column: usize, name: &str) -> (u32, String) {
        match self {
            Self::Named => (row as u32 + 1, name.to_owned()),
            Self::Sheet { first_row, first_column } => {
                (first_row + row as u32, column_letters(first_column + column as u32))
            }
        }
    }
}

/// `A` for 0, and `AA` for 26.
pub fn column_letters(column: u32) -> String {
    let before = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// How an expression spells the step to a key: `.auroc`, or `["f1.5"]`.
pub fn key_step(key: &str) -> String {
    let plain = key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    if plain { format!(".{key}") } else { format!("[{}]", serde_json::Value::from(key)) }
}
