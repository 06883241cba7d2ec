//! From a rule and evidence to a verdict with its working. Pure: no file, clock or history.

mod judgement;

pub use judgement::*;
