//! Rows, their chain, and appending to it.

mod row;

pub use row::*;
