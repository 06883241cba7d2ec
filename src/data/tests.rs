//! Tests of numbers and readers.
