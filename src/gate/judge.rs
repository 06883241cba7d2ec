//! Applies a rule to evidence, one subject after another.

use std::collections::BTreeMap;

use super::rule::{IT, Rule, Test};
use super::{Judgement, Outcome, Subject, Verdict, Working, counting};
use crate::data::{Kind, Value};
use crate::expr::{Binding, Evaluator, Expression, Format, Purpose};
use crate::text::counted;

impl Rule {
    /// The verdict with its working. An input that is not among `inputs` is unknown.
    pub fn judge(&self, inputs: &BTreeMap<String, Value>) -> Judgement {
        Judge::new(self, inputs, true).judgement()
    }

    /// The same verdict, without the cost of the working.
    pub fn verdict(&self, inputs: &BTreeMap<String, Value>) -> Verdict {
        Judge::new(self, inputs, false).judgement().verdict
    }
}

/// The names that have values so far, and the first limit that was met.
struct Scope<'a> {
    names: BTreeMap<&'a str, Binding>,
    explained: bool,
    limit: Option<&'static str>,
}

impl<'a> Scope<'a> {
    fn value(&mut self, evaluator: &mut Evaluator, explained: bool) -> Binding {
        let binding = evaluator.value(&|name| self.names.get(name).cloned(), explained);
        self.limit = self.limit.or(binding.limit);
        binding
    }

    fn bind(&mut self, name: &'a str, evaluator: &mut Evaluator) {
        let binding = self.value(evaluator, self.explained);
        self.names.insert(name, binding);
    }

    fn test(&mut self, evaluator: &mut Evaluator, purpose: Purpose) -> Working {
        let (working, limit) = evaluator.test(&|name| self.names.get(name).cloned(), self.explained.then_some(purpose));
        self.limit = self.limit.or(limit);
        working
    }
}

struct Judge<'a> {
    rule: &'a Rule,
    scope: Scope<'a>,
    varying_lets: Vec<(&'a str, Evaluator<'a>)>,
    label: Option<Evaluator<'a>>,
    reported: Option<Evaluator<'a>>,
    criteria: Vec<(&'a Test, Evaluator<'a>, Option<Evaluator<'a>>)>,
}

impl<'a> Judge<'a> {
    fn new(rule: &'a Rule, inputs: &'a BTreeMap<String, Value>, explained: bool) -> Self {
        let evaluator = |expression: &'a Expression| Evaluator::new(expression, |name| rule.varying.contains(name));
        let names = inputs.iter().map(|(name, value)| (name.as_str(), Binding::evidence(value.clone()))).collect();
        let (mut scope, mut varying_lets) = (Scope { names, explained, limit: None }, Vec::new());
        for (name, expression) in &rule.lets {
            if rule.varying.contains(name) {
                varying_lets.push((name.as_str(), evaluator(expression)));
            } else {
                scope.bind(name, &mut evaluator(expression));
            }
        }
        let for_display = |expression: &'a Option<Expression>| expression.as_ref().filter(|_| explained).map(evaluator);
        let criteria =
            rule.criteria.iter().map(|one| (one, evaluator(&one.test), one.fails_if.as_ref().map(evaluator)));
        let (label, reported) = (for_display(&rule.label), for_display(&rule.reported));
        Self { rule, scope, varying_lets, label, reported, criteria: criteria.collect() }
    }

    fn judgement(mut self) -> Judgement {
        let (subjects, note) = self.subjects().map_or_else(|why| (Vec::new(), Some(why)), |subjects| (subjects, None));
        let verdicts: Vec<Verdict> = subjects.iter().map(|subject| subject.verdict).collect();
        let need = self.rule.need_subjects;
        let note = note.or(need.map(|need| {
            let passing = verdicts.iter().filter(|verdict| **verdict == Verdict::Pass).count();
            format!("{passing} of {} passed; the rule needs {need}", counted(verdicts.len(), "subject", "subjects"))
        }));
        Judgement {
            verdict: counting::result(&verdicts, need),
            subjects,
            note,
            limit: self.scope.limit.map(str::to_owned),
        }
    }

    /// The error says why there are none.
    fn subjects(&mut self) -> Result<Vec<Subject>, String> {
        let Some(each) = &self.rule.each else { return Ok(vec![self.subject(None)]) };
        let items = self.scope.value(&mut Evaluator::new(each, |_| false), false);
        match (items.value.kind(), items.value.unknown_reason()) {
            (_, Some(reason)) => Err(format!("`each` is unknown: {reason}")),
            (Kind::List(list), _) if list.is_empty() => Err("`each` gives an empty list".to_owned()),
            (Kind::List(list), _) => {
                let subjects = list.iter().enumerate().map(|(at, item)| {
                    self.scope.names.insert(IT, items.item(item));
                    self.subject(Some(at + 1))
                });
                Ok(subjects.collect())
            }
            (Kind::Object(_), _) => {
                Err("`each` must give a list, but gives an object; `values(…)` lists what it holds".to_owned())
            }
            _ => Err("`each` must give a list, but gives a single value".to_owned()),
        }
    }

    /// `number` counts the items of `each` from 1.
    fn subject(&mut self, number: Option<usize>) -> Subject {
        let scope = &mut self.scope;
        for (name, evaluator) in &mut self.varying_lets {
            scope.bind(name, evaluator);
        }
        let criteria = self.criteria.iter_mut().map(|(criterion, test, fails_if)| {
            let test = scope.test(test, Purpose::Passing);
            let fails_if = fails_if.as_mut().map(|fails_if| scope.test(fails_if, Purpose::Neutral));
            let verdict = counting::criterion(test.truth, fails_if.as_ref().map(|working| working.truth));
            Outcome { id: criterion.id.clone(), role: criterion.role, verdict, test, fails_if }
        });
        let mut criteria: Vec<Outcome> = criteria.collect();
        let verdict = counting::subject(&criteria, self.rule.need);
        if !scope.explained {
            criteria = Vec::new();
        }
        let named = self.label.as_mut().and_then(|label| Format::default().show(&scope.value(label, false).value).ok());
        let label =
            number.map(|number| named.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("item {number}")));
        let reported = self.reported.as_mut().and_then(|reported| scope.value(reported, false).value.as_bool());
        Subject { label, verdict, reported, criteria }
    }
}
