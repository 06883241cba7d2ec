//! Evaluates one expression for one subject after another, remembering what they have in common.

use std::sync::Arc;

use super::hollow::Lineage;
use super::machine::Machine;
use super::meter::Limit;
use super::paper::{LoopedTests, UsedTests};
use super::{Comparison, Expression, Hollow, Purpose, Tally, Working, unknown};
use crate::data::{Kind, Origin, Value};

/// How many of the scalars that were read are kept.
pub const READS: usize = 8;

/// What an evaluation met on its way.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub reads: Vec<Origin>,
    pub near_tie: Option<Arc<str>>,
    pub hollow: Option<Arc<Hollow>>,
    pub tests: UsedTests,
    /// How the list that is being made came to have its length.
    pub lineage: Lineage,
}

impl Trace {
    fn add(&mut self, origin: Origin) {
        if self.reads.len() < READS && !self.reads.contains(&origin) {
            self.reads.push(origin);
        }
    }

    pub(super) fn note(&mut self, value: &Value) {
        value.origin().filter(|_| !value.is_row()).into_iter().for_each(|origin| self.add(origin));
    }

    pub(super) fn note_items(&mut self, value: &Value) {
        if let Kind::List(list) = value.kind() {
            list.iter().take(READS - self.reads.len()).for_each(|item| self.note(&item));
        }
    }

    /// As if every item of a list had been noted in turn.
    pub(super) fn note_first_items(&mut self, value: &Value) {
        let Kind::List(list) = value.kind() else { return };
        for item in list.iter() {
            if self.reads.len() == READS {
                break;
            }
            self.note(&item);
        }
    }

    pub(super) fn extend(&mut self, other: &Self) {
        other.reads.iter().take(if self.reads.len() < READS { READS } else { 0 }).for_each(|origin| self.add(*origin));
        if self.near_tie.is_none() {
            self.near_tie.clone_from(&other.near_tie);
        }
        if self.hollow.is_none() {
            self.hollow.clone_from(&other.hollow);
        }
        self.tests.extend(&other.tests);
        self.lineage.merge(other.lineage);
    }

    /// Puts the result first if it is itself a scalar of a file, and adds the items of one that is a list.
    fn lead_with(&mut self, result: &Value) {
        if let Some(origin) = result.origin().filter(|_| !result.is_row()) {
            self.reads.retain(|read| *read != origin);
            self.reads.truncate(READS - 1);
            self.reads.insert(0, origin);
        }
        self.note_items(result);
    }
}

/// When a value became known. Of the two sides of a comparison, the earlier is the bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KnownFrom {
    Rule,
    FixedInput,
    Evidence,
}

/// A value under a name, with what the working of a test that uses the name needs to know.
#[derive(Clone, Debug)]
pub struct Binding {
    pub value: Value,
    /// The limit that left it unknown.
    pub limit: Option<&'static str>,
    pub(super) trace: Trace,
    pub(super) known_from: KnownFrom,
    pub(super) tallies: Vec<Tally>,
    /// If it is the result of one comparison.
    pub(super) comparison: Option<Box<Comparison>>,
}

impl Binding {
    pub fn evidence(value: Value) -> Self {
        Self {
            value,
            limit: None,
            trace: Trace::default(),
            known_from: KnownFrom::Evidence,
            tallies: Vec::new(),
            comparison: None,
        }
    }

    /// An input that was pinned when the rule was written.
    pub fn fixed(value: Value) -> Self {
        Self { known_from: KnownFrom::FixedInput, ..Self::evidence(value) }
    }

    /// An item of this list. A near tie, a hollow part or a statistical test in making the list bears on every item.
    pub fn item(&self, value: Value) -> Self {
        let Trace { near_tie, hollow, tests, lineage, .. } = &self.trace;
        let lineage = Lineage { sliced_off: 0, ..*lineage };
        Self {
            trace: Trace {
                reads: Vec::new(),
                near_tie: near_tie.clone(),
                hollow: hollow.clone(),
                tests: tests.clone(),
                lineage,
            },
            ..Self::evidence(value)
        }
    }
}

/// What is remembered about one node.
#[derive(Clone, Default)]
pub struct Memo {
    pub value: Option<(Value, Trace)>,
    pub tally: Option<Tally>,
}

/// Gives the binding of a name.
pub type Scope<'a> = &'a dyn Fn(&str) -> Option<Binding>;

pub struct Evaluator<'a> {
    expression: &'a Expression,
    /// The memos that hold for one subject only.
    varying: Vec<usize>,
    memos: Vec<Memo>,
    /// The working has memos and steps of its own, so that asking for it can never change a value.
    working_memos: Vec<Memo>,
    /// Those of the latest value.
    looped_tests: LoopedTests,
    /// Work that ran out for one subject is not tried again for each of the others.
    exhausted: Option<Limit>,
    working_exhausted: bool,
    steps: u64,
    working_steps: u64,
}

impl<'a> Evaluator<'a> {
    /// `varies` tells the names whose values differ from one call to the next.
    pub fn new(expression: &'a Expression, varies: impl Fn(&str) -> bool) -> Self {
        let resolved = &expression.resolved;
        let is_varying = |slot: &usize| resolved.memos[*slot].iter().any(|name| varies(&resolved.names[*name].text));
        let varying = (0..resolved.memos.len()).filter(is_varying).collect();
        let memos = vec![Memo::default(); resolved.memos.len()];
        let working_memos = memos.clone();
        Self {
            expression,
            varying,
            working_memos,
            memos,
            looped_tests: LoopedTests::default(),
            exhausted: None,
            working_exhausted: false,
            steps: 0,
            working_steps: 0,
        }
    }

    /// The steps that all its values so far took, whether or not they were explained.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The steps that explaining them took.
    pub fn working_steps(&self) -> u64 {
        self.working_steps
    }

    /// Its value; with `explained`, also what the working of a test that uses it would show.
    pub fn value(&mut self, scope: Scope, explained: bool) -> Binding {
        let (mut binding, names) = self.run(scope);
        let explained = explained.then(|| self.explain(&names, |machine| machine.explain_name())).flatten();
        if let Some((tallies, comparison)) = explained {
            (binding.tallies, binding.comparison) = (tallies, comparison.map(Box::new));
        }
        binding
    }

    /// Its truth as a test, and the limit that left it unknown. Without a `purpose` there are no clauses.
    pub fn test(&mut self, scope: Scope, purpose: Option<Purpose>) -> (Working, Option<&'static str>) {
        let (Binding { value, trace, limit, .. }, names) = self.run(scope);
        let truth = value.as_bool();
        let reason = truth.is_none().then(|| match value.unknown_reason() {
            Some(reason) => reason.to_owned(),
            None if value.is_row() => "a test must give True or False, but this gives a value that is withheld".into(),
            None => format!("a test must give True or False, but this gives {}", unknown::describe(&value)),
        });
        let purpose = purpose.filter(|_| limit.is_none());
        let explained =
            purpose.and_then(|purpose| self.explain(&names, |machine| machine.explain_test(purpose, &trace.tests)));
        let (clauses, sides) = explained.unwrap_or_default();
        let (near_tie, hollow) = (trace.near_tie.as_deref().map(str::to_owned), trace.hollow.as_deref().cloned());
        let few_clusters = trace.tests.few_clusters.as_deref().cloned();
        (Working { truth, reason, clauses, sides, near_tie, hollow, few_clusters }, limit)
    }

    fn run(&mut self, scope: Scope) -> (Binding, Vec<Binding>) {
        for slot in &self.varying {
            (self.memos[*slot], self.working_memos[*slot]) = Default::default();
        }
        let absent = |name: &str| Binding::evidence(Value::unknown(format!("`{name}` is not available")));
        let names = self.expression.resolved.names.iter();
        let names: Vec<Binding> = names.map(|name| scope(&name.text).unwrap_or_else(|| absent(&name.text))).collect();
        let mut machine = Machine::new(self.expression, &names, &mut self.memos);
        let result = self.exhausted.map_or_else(|| machine.value(&self.expression.root), Err);
        self.steps += machine.meter.spent();
        let limit = result.as_ref().err().copied();
        self.exhausted = limit.filter(|limit| [Limit::STEPS, Limit::DRAWS].contains(limit));
        let value = result.unwrap_or_else(|limit| Value::unknown(limit.0));
        self.looped_tests = machine.looped_tests;
        let mut trace = machine.trace;
        trace.lead_with(&value);
        let known_from = names.iter().map(|name| name.known_from).max().unwrap_or(KnownFrom::Rule);
        (Binding { trace, known_from, limit: limit.map(|limit| limit.0), ..Binding::evidence(value) }, names)
    }

    fn explain<T>(&mut self, names: &[Binding], explain: impl FnOnce(&mut Machine) -> Result<T, Limit>) -> Option<T> {
        if self.exhausted.is_some() || self.working_exhausted {
            return None;
        }
        for (own, known) in self.working_memos.iter_mut().zip(&self.memos).filter(|(own, _)| own.value.is_none()) {
            own.value.clone_from(&known.value);
        }
        let mut machine = Machine::new(self.expression, names, &mut self.working_memos);
        machine.earlier_tests = Some(&self.looped_tests);
        let explained = explain(&mut machine);
        self.working_steps += machine.meter.spent();
        self.working_exhausted = matches!(explained, Err(Limit::STEPS | Limit::DRAWS));
        explained.ok()
    }
}
