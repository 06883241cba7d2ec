//! Expressions, statistics and inputs.
