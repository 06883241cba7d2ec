//! From a rule and evidence to a verdict with its working. Pure: no file, clock or history.

mod counting;
mod judge;
mod judgement;
mod rule;
#[cfg(test)]
mod tests;

pub use judgement::*;
pub use rule::{PlanFault, Rule};
