//! Tables in files that are not text. They have no offsets, so their values are numbered in the order of reading.

#[cfg(test)]
pub mod fixtures;
mod guard;
mod parquet;
mod table;
mod workbook;

use super::FileFormat;
use super::store::Tree;

/// Why a file is refused.
#[derive(Debug)]
pub struct Unreadable {
    pub cause: String,
    pub hint: &'static str,
}

type Outcome<T> = Result<T, Unreadable>;
type ReadTable = fn(&[u8]) -> Outcome<Tree>;

impl Unreadable {
    fn new(cause: impl Into<String>, hint: &'static str) -> Self {
        Self { cause: cause.into(), hint }
    }

    fn damaged(detail: impl std::fmt::Display) -> Self {
        let detail: String = detail.to_string().chars().filter(|c| !c.is_control()).take(200).collect();
        let hint = "write it again, and check that the program that writes it ran to its end";
        Self::new(format!("it is damaged or cut short ({detail})"), hint)
    }

    fn too_large(cause: impl Into<String>) -> Self {
        Self::new(cause, "split it into several files and name them with a glob, or leave out what no rule reads")
    }
}

/// `None` if the format is text. The cause of a refusal reads on from the file's name.
pub fn read(format: FileFormat, bytes: &[u8]) -> Option<Outcome<Tree>> {
    let (name, read): (_, ReadTable) = match format {
        FileFormat::Parquet => ("Parquet", parquet::read),
        FileFormat::Xlsx => ("an .xlsx workbook", workbook::read),
        _ => return None,
    };
    let tree = guard::catching_panics(|| read(bytes));
    Some(tree.map_err(|Unreadable { cause, hint }| Unreadable::new(format!("cannot be read as {name}: {cause}"), hint)))
}
