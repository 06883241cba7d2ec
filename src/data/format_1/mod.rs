//! CSV and TSV as rules sealed in format 1 read them.
//!
//! Those rules keep their verdicts, so what this module makes of any bytes must never change, faults included. That is
//! why it shares no table code with today's reader.

mod cells;
mod table;

pub use table::{read_csv, read_tsv};
