//! Refuses a sheet in which a row of names or units would be counted as data.

use crate::data::binary::table::Scalar;
use crate::data::binary::{Outcome, Unreadable};
use crate::data::table::extra_headers::{
    FLATTEN, ONE_HEADER, SECOND_HEADER, TOP_ROWS, continues_header, repeats_header,
};

/// Is shown every cell below the header, in order. Rows are numbered as a spreadsheet shows them.
pub struct HeaderCheck<'a> {
    names: Vec<&'a str>,
    row: Vec<String>,
    top: Vec<Vec<String>>,
    first_repeat: Option<u32>,
    has_values: bool,
}

impl<'a> HeaderCheck<'a> {
    pub fn new(names: Vec<&'a str>) -> Self {
        Self { names, row: Vec::new(), top: Vec::new(), first_repeat: None, has_values: false }
    }

    pub fn add_cell(&mut self, scalar: &Scalar) {
        self.has_values |= matches!(scalar, Scalar::Number(_) | Scalar::Bool(_));
        self.row.push(match scalar {
            Scalar::Text(text) => text.to_string(),
            Scalar::Number(number) => number.to_string(),
            Scalar::Bool(truth) => truth.to_string().to_uppercase(),
            Scalar::NaN | Scalar::Infinity { .. } => "NaN".to_owned(),
            Scalar::Null => String::new(),
        });
    }

    pub fn end_row(&mut self, number: u32) {
        if repeats_header(self.names.iter().copied(), self.row.iter().map(String::as_str)) {
            self.first_repeat.get_or_insert(number);
        }
        if self.top.len() < TOP_ROWS {
            self.top.push(self.row.clone());
        }
        self.row.clear();
    }

    pub fn finish(&self, first_row: u32) -> Outcome<()> {
        // In a single column of text, the column's name may be one of its words.
        if let Some(row) = self.first_repeat.filter(|_| self.names.len() > 1 || self.has_values) {
            return Err(Unreadable::new(format!("the header is repeated in row {row}"), ONE_HEADER));
        }
        let top: Vec<Vec<&str>> = self.top.iter().map(|row| row.iter().map(String::as_str).collect()).collect();
        if continues_header(self.names[0], &top) {
            return Err(Unreadable::new(format!("row {first_row} {SECOND_HEADER}"), FLATTEN));
        }
        Ok(())
    }
}
