//! Applies a rule to evidence, one subject after another.

use std::collections::BTreeMap;

use super::rule::{IT, MAX_STEPS_ACROSS_EACH, Rule, Test};
use super::{Judgement, Outcome, Subject, Trial, Verdict, Working, counting};
use crate::data::{Kind, List, Value};
use crate::expr::{Binding, Evaluator, Expression, Format, Purpose, WITHHELD};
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

    /// The verdict on evidence that no row records, for which the limit across `each` always holds.
    pub fn trial(&self, inputs: &BTreeMap<String, Value>) -> Trial {
        let mut judge = Judge::new(self, inputs, false);
        judge.max_steps = judge.max_steps.min(MAX_STEPS_ACROSS_EACH);
        let Judgement { verdict, subjects, limit, .. } = judge.judgement();
        let is_settled = match verdict {
            Verdict::Undecidable => false,
            // A failing subject would outweigh a void one.
            Verdict::Void => judge.unjudged == 0 && subjects.iter().all(|it| it.verdict != Verdict::Undecidable),
            _ => true,
        };
        let steps = judge.shared_steps + judge.spent(Evaluator::steps);
        Trial { verdict: (limit.is_none() || is_settled).then_some(verdict), steps }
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
    /// Whether a subject keeps its criteria, or only its verdict.
    keeps_criteria: bool,
    /// Spent before the first subject.
    shared_steps: u64,
    /// For all subjects together. What is only shown has as many again, so that it cannot change a verdict.
    max_steps: u64,
    /// How many subjects lay past `max_steps`.
    unjudged: usize,
}

impl<'a> Judge<'a> {
    fn new(rule: &'a Rule, inputs: &'a BTreeMap<String, Value>, explained: bool) -> Self {
        let evaluator = |expression: &'a Expression| Evaluator::new(expression, |name| rule.varying.contains(name));
        let bind = |name: &str, value: Value| {
            if rule.fixed.contains(name) { Binding::fixed(value) } else { Binding::evidence(value) }
        };
        let names = inputs.iter().map(|(name, value)| (name.as_str(), bind(name, value.clone()))).collect();
        let (mut scope, mut varying_lets) = (Scope { names, explained, limit: None }, Vec::new());
        let mut shared_steps = 0;
        for (name, expression) in &rule.lets {
            let mut evaluator = evaluator(expression);
            if rule.varying.contains(name) {
                varying_lets.push((name.as_str(), evaluator));
            } else {
                scope.bind(name, &mut evaluator);
                shared_steps += evaluator.steps();
            }
        }
        let for_display = |expression: &'a Option<Expression>| expression.as_ref().filter(|_| explained).map(evaluator);
        let criteria =
            rule.criteria.iter().map(|one| (one, evaluator(&one.test), one.fails_if.as_ref().map(evaluator)));
        let (label, reported) = (for_display(&rule.label), for_display(&rule.reported));
        let (criteria, max_steps) = (criteria.collect(), rule.max_steps_across_each);
        Self {
            rule,
            scope,
            varying_lets,
            label,
            reported,
            criteria,
            keeps_criteria: explained,
            shared_steps,
            max_steps,
            unjudged: 0,
        }
    }

    /// Adds up one kind of steps over the subjects so far.
    fn spent(&self, steps: fn(&Evaluator<'a>) -> u64) -> u64 {
        let tests = self.criteria.iter().flat_map(|(_, test, fails_if)| std::iter::once(test).chain(fails_if));
        self.varying_lets.iter().map(|(_, evaluator)| evaluator).chain(tests).map(steps).sum()
    }

    fn judgement(&mut self) -> Judgement {
        let (subjects, note) = self.subjects().map_or_else(|why| (Vec::new(), Some(why)), |subjects| (subjects, None));
        let mut verdicts: Vec<Verdict> = subjects.iter().map(|subject| subject.verdict).collect();
        verdicts.resize(subjects.len() + self.unjudged, Verdict::Undecidable);
        let need = self.rule.need_subjects;
        let note = note.or(need.map(|need| {
            let passing = verdicts.iter().filter(|verdict| **verdict == Verdict::Pass).count();
            format!("{passing} of {} passed; the rule needs {need}", counted(verdicts.len(), "subject", "subjects"))
        }));
        let cut_short = (self.unjudged > 0).then(|| {
            let (unjudged, all) = (self.unjudged, verdicts.len());
            let verb = if unjudged == 1 { "was" } else { "were" };
            format!("{unjudged} of {all} subjects {verb} not judged, past the limit of 2 × 10⁸ steps across `each`")
        });
        Judgement {
            verdict: counting::result(&verdicts, need),
            subjects,
            note: note.into_iter().chain(cut_short.clone()).reduce(|first, second| format!("{first}; {second}")),
            limit: cut_short.or(self.scope.limit.map(str::to_owned)),
        }
    }

    /// The error says why there are none.
    fn subjects(&mut self) -> Result<Vec<Subject>, String> {
        let Some(each) = &self.rule.each else { return Ok(vec![self.subject(None)]) };
        let mut each = Evaluator::new(each, |_| false);
        let items = self.scope.value(&mut each, false);
        self.shared_steps += each.steps();
        match (items.value.kind(), items.value.unknown_reason()) {
            (_, Some(reason)) => Err(format!("`each` is unknown: {reason}")),
            (Kind::List(list), _) if list.is_empty() => Err("`each` gives an empty list".to_owned()),
            (Kind::List(list), _) => Ok(self.subjects_within_limit(&items, list)),
            (Kind::Object(_), _) => {
                Err("`each` must give a list, but gives an object; `values(…)` lists what it holds".to_owned())
            }
            _ => Err("`each` must give a list, but gives a single value".to_owned()),
        }
    }

    fn subjects_within_limit(&mut self, items: &Binding, list: &List) -> Vec<Subject> {
        let mut subjects = Vec::new();
        for item in list.iter() {
            if self.spent(Evaluator::steps) > self.max_steps {
                break;
            }
            self.stop_costly_display();
            self.scope.names.insert(IT, items.item(item));
            subjects.push(self.subject(Some(subjects.len() + 1)));
        }
        self.unjudged = list.len() - subjects.len();
        if items.value.holds_rows() && list.iter().any(|item| item.is_row()) {
            hide_order(&mut subjects);
        }
        subjects
    }

    fn stop_costly_display(&mut self) {
        self.scope.explained = self.scope.explained && self.spent(Evaluator::working_steps) <= self.max_steps;
        self.label.take_if(|label| label.steps() > self.max_steps);
        self.reported.take_if(|reported| reported.steps() > self.max_steps);
    }

    /// `number` counts the items of `each` from 1.
    fn subject(&mut self, number: Option<usize>) -> Subject {
        let scope = &mut self.scope;
        for (name, evaluator) in &mut self.varying_lets {
            scope.bind(name, evaluator);
        }
        let criteria = self.criteria.iter_mut().map(|(criterion, test, fails_if)| {
            let test = scope.test(test, Purpose::Passing);
            let fails_if = fails_if.as_mut().map(|fails_if| scope.test(fails_if, Purpose::Neutral).after(&test));
            let verdict = counting::criterion(test.truth, fails_if.as_ref().map(|working| working.truth));
            Outcome { id: criterion.id.clone(), role: criterion.role, verdict, test, fails_if }
        });
        let mut criteria: Vec<Outcome> = criteria.collect();
        let verdict = counting::subject(&criteria, self.rule.need);
        if !self.keeps_criteria {
            criteria = Vec::new();
        }
        let name = self.label.as_mut().map(|label| scope.value(label, false).value);
        let label = number.map(|number| match name.as_ref().and_then(|name| Format::default().show(name).ok()) {
            Some(name) if !name.is_empty() => name,
            _ if name.as_ref().is_some_and(Value::holds_rows) => withheld_label(number),
            _ => format!("item {number}"),
        });
        let reported = self.reported.as_mut().and_then(|reported| scope.value(reported, false).value.as_bool());
        Subject { label, verdict, reported, criteria }
    }
}

fn withheld_label(number: usize) -> String {
    format!("item {number} (name {WITHHELD})")
}

/// Numbers subjects that are single rows by their outcomes, since a row's place in its file would tell whose it is.
fn hide_order(subjects: &mut [Subject]) {
    subjects.sort_by_cached_key(|subject| {
        let tests = subject.criteria.iter().flat_map(|outcome| std::iter::once(&outcome.test).chain(&outcome.fails_if));
        let truths: Vec<_> = tests.flat_map(|test| &test.clauses).map(|clause| clause.truth).collect();
        (subject.verdict.is_pass(), subject.verdict.word(), truths, subject.reported)
    });
    for (subject, number) in subjects.iter_mut().zip(1..) {
        subject.label = Some(withheld_label(number));
    }
}
