//! A name of `data` that stands for a `let` of a study's rule, so that an entry quotes the sealed test and no copy of it.

use super::input_of;
use crate::content::model::{Study, StudyIndex, Use};
use crate::content::text::Resolver;
use crate::finding::{Code, Fault, Typed};
use crate::gate::Rule;
use crate::text;
use crate::workspace::datasets::Bound;

/// Gives `name` the value that `definition` has in the headline result, or leaves it waiting for one.
/// `None` if it can do neither. The study itself reports a faulty rule, or evidence that cannot be read.
pub fn bind(name: &str, definition: &Typed, study: &Study, index: StudyIndex, text: &mut Resolver) -> Option<()> {
    let plan = study.governing_rule().map_or(&study.plan, |rule| &rule.plan);
    let rule = Rule::compile(plan).ok()?;
    let needed = rule.names_behind(definition).ok_or_else(|| not_shared(&study.id, definition, &rule));
    let needed = text.check(needed, &definition.at)?;
    let Some(result) = study.headline() else {
        text.data.waiting.insert(name.to_owned(), index);
        return Some(());
    };
    let mut source = Bound::default();
    for input in plan.inputs.keys().filter(|input| needed.contains(*input)) {
        let files = text.check(input_of(result, &study.id, input), &definition.at)??;
        let bound = source.bind(&text.shared.workspace.datasets, input, &files, study.reader(result, input));
        text.check(bound, &definition.at)?;
        text.uses.extend(files.as_slice().iter().cloned().map(Use::Named));
    }
    for (own, expression) in rule.shared_lets().filter(|(own, _)| needed.contains(own)) {
        let value = expression.evaluate(&source.values).value;
        source.values.insert(own.clone(), value);
    }
    let value = source.values.remove(&definition.value)?;
    text.data.bound.bind_computed(name, value, source);
    Some(())
}

fn not_shared(study: &str, name: &str, rule: &Rule) -> Fault {
    let near = text::did_you_mean(name, rule.shared_lets().map(|(own, _)| own.as_str()));
    let hint = near.unwrap_or_else(|| "name one that a criterion uses, and that does not depend on `it`".to_owned());
    Fault::new(Code::LinkUnknown, format!("the rule of `{study}` has no `let` called `{name}` with one value"), hint)
}
