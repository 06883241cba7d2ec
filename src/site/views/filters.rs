//! The words under which the ledger's filters find a study.

use super::status::Status;
use crate::audit::model::{State, Study};
use crate::gate::Verdict;

/// Withdrawing a study hides no failure, so it is also found under its verdict. It no longer stands as a pass, though,
/// and nothing is pending.
pub fn verdicts(study: &Study) -> Vec<&'static str> {
    let mut words = vec![Status::of_study(study).shape];
    if study.state == State::Withdrawn && !matches!(study.verdict, Verdict::Pass | Verdict::Pending) {
        words.push(study.verdict.word());
    }
    words
}

/// Only a pass can be clean, but any study can have a disclosure.
pub fn cleanness(study: &Study) -> Option<&'static str> {
    if study.is_clean() { Some("clean") } else { (!study.disclosures().is_empty()).then_some("disclosed") }
}
