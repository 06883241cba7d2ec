//! Exact values, read from JSON, JSON Lines, CSV and TSV.

mod origin;

pub use origin::{Origin, Reading};
