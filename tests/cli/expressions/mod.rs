//! Expressions, statistics and inputs.

mod eval;
