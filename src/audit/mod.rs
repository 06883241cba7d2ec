//! From a project and its histories to the audit: verdicts, timing and findings.

pub mod model;
mod place;

pub use place::Place;
