//! Expressions, statistics and inputs.

mod eval;
#[cfg(target_os = "linux")]
mod limits;
mod recipes;
mod twins;
