//! Exact values, read from evidence files.

mod binary;
mod dataset;
mod decimal;
mod format_1;
mod json;
mod likeness;
mod number;
mod origin;
mod outline;
mod packed;
mod picked;
mod privacy;
mod reader;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod text_formats;
mod toml;
mod value;
mod yaml;

#[cfg(test)]
pub use binary::fixtures;
pub use dataset::Dataset;
pub use decimal::{Digits, Misspelled};
pub use likeness::Fingerprint;
pub use number::{MAX_EXPONENT, Number, ten_to};
pub use origin::{Origin, Reading, key_step};
pub use picked::Cells;
pub use privacy::Privacy;
pub use reader::{Edition, FileFormat, Reader};
pub use store::Place;
pub use value::{Kind, List, MAX_NESTING, Object, Text, Value};
