//! From an audit to pages.

mod output;

pub use output::{MANIFEST, Output, OutputError, Written};
