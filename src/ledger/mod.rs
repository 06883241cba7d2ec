//! Rows, their chain, and appending to it.

mod append;
mod chain;
mod folder;
mod parse;
mod row;
mod turn;

pub use append::{Writer, replace_file, replace_files};
pub use chain::{Chain, Link, lines};
pub use folder::Ledger;
pub use parse::parse_row;
pub use row::*;

/// The folder of plans and rows, inside a project.
pub const FOLDER: &str = "ledger";

pub fn rows_path(id: &str) -> String {
    format!("{FOLDER}/{id}.jsonl")
}

pub fn plan_path(id: &str) -> String {
    format!("{FOLDER}/{id}.toml")
}
