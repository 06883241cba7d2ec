//! States of inputs that lie in different repositories, which no commit ties together.

use std::collections::BTreeMap;

use super::Budget;
use super::layout::Layout;
use crate::data::Value;
use crate::finding::{Code, Finding};
use crate::git::ObjectId;
use crate::judge::case::Case;
use crate::text::listed;

/// One repository's inputs at a stage of a recorded run.
pub struct Progress {
    pub commit: ObjectId,
    /// The rule that would have governed it.
    pub governing: usize,
    pub own: BTreeMap<String, Value>,
    /// The other repositories' inputs, as they were recorded.
    pub elsewhere: BTreeMap<String, Value>,
}

/// Each stage has been judged beside the others' finished inputs. Two unfinished ones may fail where neither does alone.
pub fn disclosure(case: &Case, layouts: &[Layout], progress: &[Vec<Progress>], budget: &mut Budget) -> Option<Finding> {
    let pairs = (0..layouts.len()).flat_map(|one| (one + 1..layouts.len()).map(move |other| (one, other)));
    pairs.filter(|(one, other)| layouts[*one].rules == layouts[*other].rules).find_map(|(one, other)| {
        let mut stages = progress[one].iter().flat_map(|a| progress[other].iter().map(move |b| (a, b)));
        let (a, b, verdict) = stages.find_map(|(a, b)| {
            let rule = budget.admit_state().then(|| layouts[one].rules_from(a.governing.min(b.governing))[0])?;
            let values = a.elsewhere.iter().chain(&a.own).chain(&b.own).map(|(name, value)| (name.clone(), value.clone()));
            Some((a, b, budget.spend(case.trial(rule, &values.collect())).filter(|verdict| verdict.is_adverse())?))
        })?;
        let commits = [a, b].map(|stage| stage.commit.short().to_string());
        let message = format!(
            "history holds earlier states of the evidence of `{}` in two repositories ({}) that together give {verdict}; \
             nothing shows whether they stood at the same time",
            case.id,
            listed(&commits, 2)
        );
        let hint = "so that a run may grow without being judged on the way, fix the sample size with a validity criterion";
        Some(Finding::new(Code::UnrecordedResult, &case.chain.span(case.rules[layouts[one].rules[0]].link.line), message, hint))
    })
}
