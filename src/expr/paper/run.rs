//! Describes each call of a statistical test as it is made.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use crate::data::{Kind, Number, Value};
use crate::expr::functions::Function;
use crate::expr::machine::Machine;
use crate::expr::syntax::{Call, Form, Node};
use crate::expr::unknown::quoted;

const TESTS: [&str; 14] = [
    "anova",
    "binom_test",
    "bootstrap",
    "chisq",
    "delong",
    "fisher",
    "mannwhitney",
    "mcnemar",
    "ols",
    "permutation",
    "proportion",
    "tost",
    "ttest",
    "wilcoxon",
];

/// How many results from inside loops are kept for the working.
const LOOPED: usize = 10_000;
/// How much of a call is searched for a loop variable to name it by.
const SEARCHED_NODES: usize = 64;

/// Only the order of serial numbers within one judgement is ever used, and that is the same on every run.
static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);

/// The note in which `bootstrap` tells how many clusters it drew from. A new field would change `values(bootstrap(…))`.
pub struct Clusters(pub usize);

/// One call of a test.
pub struct Run {
    pub serial: u64,
    pub function: &'static str,
    /// The call as written, with the turn of its loop.
    pub source: String,
    pub clusters: Option<usize>,
    /// By parameter. A sample stands as its length, so that its rows are not kept alive.
    arguments: Vec<(&'static str, Value)>,
    /// The numbers in its result, without their signs and in rising order.
    figures: Vec<f64>,
}

impl Run {
    pub fn of(result: &Value) -> Option<&Self> {
        result.note()?.downcast_ref()
    }

    /// `None` if it was left out or given as `None`.
    pub fn argument(&self, name: &str) -> Option<&Value> {
        self.arguments.iter().find(|(own, value)| *own == name && !value.is_null()).map(|(_, value)| value)
    }

    pub fn has_figure(&self, size: f64) -> bool {
        self.figures.binary_search_by(|own| own.total_cmp(&size)).is_ok()
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.argument(name).and_then(Value::as_bool) == Some(true)
    }
}

pub fn field(result: &Value, name: &str) -> Option<Value> {
    if let Kind::Object(object) = result.kind() { object.get(name) } else { None }
}

/// The results of tests inside loops, so that the working can go through those loops without computing them again.
/// The key is where the call starts, and how far the loops around it have got.
#[derive(Default)]
pub struct LoopedTests(FxHashMap<(usize, Vec<usize>), Value>);

impl Machine<'_> {
    /// A test that was computed at this turn of these loops while the expression's value was.
    pub fn recalled_test(&self, call: &Call) -> Option<Value> {
        self.earlier_tests.filter(|tests| !tests.0.is_empty())?.0.get(&self.turn(call)).cloned()
    }

    fn turn(&self, call: &Call) -> (usize, Vec<usize>) {
        (call.name_range.start, self.positions[self.outer_loops..].to_vec())
    }

    /// Gives the result of a call back, with its description if it is a test's.
    pub fn described(&mut self, call: &Call, source: &Range<usize>, given: &[Option<Value>], result: Value) -> Value {
        let Some(function) = call.function else { return result };
        self.trace.tests.is_corrected |= matches!(function.name, "holm" | "bh");
        if !TESTS.contains(&function.name) {
            return result;
        }
        let run = Arc::new(Run {
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            function: function.name,
            source: self.expression.excerpt(source) + &self.turn_in_words(call),
            clusters: result.note().and_then(|note| note.downcast_ref()).map(|Clusters(count)| *count),
            arguments: arguments(function, given),
            figures: figures(&result),
        });
        if result.as_number().is_some() {
            self.trace
                .tests
                .read(&Value::object(vec![("p", result.clone())]).with_note(run).with_privacy(result.privacy()));
            return result;
        }
        let result = result.with_note(run);
        if self.positions.len() > self.outer_loops && self.looped_tests.0.len() < LOOPED {
            self.looped_tests.0.insert(self.turn(call), result.clone());
        }
        result
    }

    fn turn_in_words(&self, call: &Call) -> String {
        let Some(position) = self.positions[self.outer_loops..].last() else { return String::new() };
        let named = outer_variables(call).into_iter().find_map(|variable| {
            let text = quoted(Some(&self.variables[variable]).filter(|value| !value.is_row())?.as_str()?);
            Some(format!(" with {} = {text}", self.expression.resolved.variables[variable]))
        });
        named.unwrap_or_else(|| format!(" for item {position}"))
    }
}

/// Variables of the loops around a call that it uses.
fn outer_variables(call: &Call) -> Vec<usize> {
    let mut open: Vec<&Node> = call.arguments.iter().rev().map(|argument| &argument.value).collect();
    let (mut used, mut first_inner) = (Vec::new(), usize::MAX);
    for _ in 0..SEARCHED_NODES {
        let Some(node) = open.pop() else { break };
        match &*node.form {
            Form::Variable(variable) => used.push(*variable),
            Form::Comprehension(inner) => first_inner = first_inner.min(inner.loops[0].target.first_variable()),
            _ => {}
        }
        open.extend(node.form.children().into_iter().take(SEARCHED_NODES).rev());
    }
    used.retain(|variable| *variable < first_inner);
    used
}

fn figures(result: &Value) -> Vec<f64> {
    let fields = match result.kind() {
        Kind::Object(object) => object.iter().map(|(_, field)| field).collect(),
        _ => vec![result.clone()],
    };
    let values = fields.into_iter().flat_map(|field| field.items().unwrap_or_else(|| vec![field]));
    let mut sizes: Vec<f64> = values.filter_map(|value| Some(value.as_number()?.to_f64().abs())).collect();
    sizes.sort_by(f64::total_cmp);
    sizes
}

fn arguments(function: &Function, given: &[Option<Value>]) -> Vec<(&'static str, Value)> {
    let kept = |(parameter, value): (&&'static str, &Option<Value>)| {
        let (name, value) = (parameter.split('=').next()?, value.as_ref()?);
        Some(match value.kind() {
            Kind::List(list) if name != "bounds" => (name, Number::from(list.len()).into()),
            _ => (name, value.clone()),
        })
    };
    function.parameters.iter().zip(given).filter_map(kept).collect()
}
