//! A name of `data` that stands for a `let` of a study's rule, so that an entry quotes the sealed test and no copy of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::input_of;
use crate::content::model::{Study, StudyIndex, StudyResult, Use};
use crate::content::text::Resolver;
use crate::finding::{Code, Fault, Typed};
use crate::gate::Rule;
use crate::project::plan::Plan;
use crate::text;
use crate::workspace::datasets::{Bound, Datasets};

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
    let (shared, key) = (text.shared, (index, definition.value.clone()));
    let computed =
        shared.lets.try_get(&key, || compute(&needed, study, result, plan, &rule, &shared.workspace.datasets));
    let computed = text.check(computed, &definition.at)??;
    text.uses.extend(computed.files_behind(&needed).into_iter().map(Use::Named));
    text.data.bound.adopt(name, &computed, definition);
    Some(())
}

/// The values that some inputs and definitions have in a result. `None` if its evidence cannot be read.
fn compute(
    names: &BTreeSet<String>,
    study: &Study,
    result: &StudyResult,
    plan: &Plan,
    rule: &Rule,
    datasets: &Datasets,
) -> Result<Option<Arc<Bound>>, Fault> {
    let mut bound = Bound::default();
    for input in plan.inputs.keys().filter(|input| names.contains(*input)) {
        let Some(files) = input_of(result, &study.id, input)? else { return Ok(None) };
        bound.bind(datasets, input, &files, study.reader(result, input))?;
    }
    for (name, expression) in rule.shared_lets().filter(|(name, _)| names.contains(name)) {
        bound.compute(name, expression);
    }
    Ok(Some(Arc::new(bound)))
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
