//! A name of `data` that stands for a `let` of a study's rule, so that an entry quotes the sealed test and no copy of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::input_of;
use crate::content::model::{Study, StudyIndex, StudyResult, Use};
use crate::content::text::{Resolver, Shared};
use crate::finding::{Code, Fault, Typed};
use crate::gate::Rule;
use crate::project::plan::Plan;
use crate::text;
use crate::workspace::datasets::Bound;

/// Gives `name` the value that `definition` has in the headline result, or leaves it waiting for one.
/// `None` if it can do neither. The study itself reports a faulty rule, or evidence that cannot be read.
pub fn bind(name: &str, definition: &Typed, study: &Study, index: StudyIndex, text: &mut Resolver) -> Option<()> {
    let plan = study.governing_rule().map_or(&study.plan, |rule| &rule.plan);
    let rule = Rule::compile(plan).ok()?;
    let needed = rule.names_behind(definition).ok_or_else(|| not_quotable(study, plan, &rule, definition));
    let needed = text.check(needed, &definition.at)?;
    let Some(result) = study.headline() else {
        text.data.waiting.insert(name.to_owned(), index);
        return Some(());
    };
    let evidence = Evidence { shared: text.shared, study, index, result };
    let make = || evidence.compute(&needed, plan, &rule);
    let computed = text.shared.study_values.try_get(&(index, definition.value.clone()), make);
    let computed = text.check(computed, &definition.at)??;
    text.uses.extend(computed.files_behind(&needed).into_iter().map(Use::Named));
    text.data.bound.adopt(name, &computed, definition);
    Some(())
}

/// A study's headline result.
struct Evidence<'a> {
    shared: &'a Shared<'a>,
    study: &'a Study,
    index: StudyIndex,
    result: &'a StudyResult,
}

impl Evidence<'_> {
    /// The values of some inputs and definitions. `None` if a file cannot be read.
    fn compute(&self, names: &BTreeSet<String>, plan: &Plan, rule: &Rule) -> Result<Option<Arc<Bound>>, Fault> {
        let mut bound = Bound::default();
        for name in plan.inputs.keys().filter(|name| names.contains(*name)) {
            // All definitions share one reading, so that a row which two of them hold is known to be one row.
            let input = self.shared.study_values.try_get(&(self.index, name.clone()), || self.read(name))?;
            let Some(input) = input else { return Ok(None) };
            bound.adopt(name, &input, name);
        }
        for (name, expression) in rule.shared_lets().filter(|(name, _)| names.contains(name)) {
            bound.compute(name, expression);
        }
        Ok(Some(Arc::new(bound)))
    }

    fn read(&self, input: &str) -> Result<Option<Arc<Bound>>, Fault> {
        let Some(files) = input_of(self.result, &self.study.id, input)? else { return Ok(None) };
        let mut bound = Bound::default();
        bound.bind(&self.shared.workspace.datasets, input, &files, self.study.reader(self.result, input))?;
        Ok(Some(Arc::new(bound)))
    }
}

/// `plan` and `rule` are those that give the study's verdict.
fn not_quotable(study: &Study, plan: &Plan, rule: &Rule, name: &str) -> Fault {
    let id = &study.id;
    let message = if rule.varies(name) {
        format!("`{name}` depends on `it`, so it has a value for each subject of `{id}`")
    } else if plan.lets.contains_key(name) {
        format!("the rule of `{id}` defines `{name}`, but does not use it")
    } else if study.plan.lets.contains_key(name) {
        format!("`{name}` is in the plan of `{id}`, but not in the sealed rule that gives its verdict")
    } else {
        let near = text::did_you_mean(name, plan.lets.keys().map(String::as_str));
        let hint = near.unwrap_or_else(|| "name a definition under its `[let]`".to_owned());
        return Fault::new(Code::LinkUnknown, format!("the rule of `{id}` has no `let` called `{name}`"), hint);
    };
    Fault::new(Code::LinkUnknown, message, "take the study's `input` instead, and type the expression in the entry")
}
