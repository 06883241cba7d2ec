//! Expressions, statistics and inputs.

mod eval;
mod formats;
#[cfg(target_os = "linux")]
mod limits;
mod recipes;
mod twins;
