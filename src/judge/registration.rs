//! A study's link to an outside registry, and whether a rule holds it.

use super::case::Case;
use crate::project::plan::{Plan, is_registration};

#[derive(Clone, Debug)]
pub struct Registration {
    pub url: String,
    /// The line of the first rule that holds the link. `None` if only the plan's file has it.
    pub row: Option<usize>,
}

impl Registration {
    /// The last rule's link, or else one that was added to the plan since.
    pub(super) fn of(case: &Case, typed: Option<&Plan>) -> Option<Self> {
        let sealed = case.rules.last().and_then(|rule| rule.sealed.plan.registration.as_ref());
        // A row may have been written by hand.
        let url = sealed.or_else(|| typed?.registration.as_ref()).filter(|url| is_registration(url))?;
        let first = case.rules.iter().find(|rule| rule.sealed.plan.registration.as_ref() == Some(url));
        Some(Self { url: url.clone(), row: first.map(|rule| rule.link.line) })
    }
}
