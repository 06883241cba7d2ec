//! Follows the values of single rows through an evaluation, for `publish = "aggregates"`. `docs/people.md` has the rules.
//!
//! Whatever is computed from a row's value is a row's value, unless it is a count or a statistic of several rows.
//! Nothing here changes a value or takes a step.

use super::fold::Fold;
use super::machine::Machine;
use super::syntax::{Comprehension, Form, Loop, Node, Target};
use crate::data::{Kind, List, Number, Place, Privacy, Value};

/// What stands in the place of a row's value.
pub const WITHHELD: &str = "withheld";

/// The fewest rows whose statistic is shown.
const FEWEST: usize = 2;

/// The functions whose results are shown when they pool several rows. A function that is not named here is withheld.
const STATISTICS: &str = "anova auroc bootstrap chisq delong f1 fisher kappa leaks mannwhitney mcnemar mean median ols \
    pearson permutation quantile spearman stdev sum tost ttest wilcoxon";

/// What the loops of one comprehension went through.
#[derive(Clone, Copy, Default)]
pub struct VisitedRows {
    rows: usize,
    items: usize,
    is_at_new_row: bool,
    went_inside_a_row: bool,
}

impl VisitedRows {
    /// Notes that a loop takes an item of `list`.
    pub fn step(&mut self, list: &Value) {
        self.is_at_new_row |= list.holds_rows() && !list.is_row();
    }

    pub fn open(&mut self, list: &Value) {
        self.went_inside_a_row |= list.is_row();
    }

    /// Notes an item that has passed every filter.
    pub fn visit(&mut self) {
        self.rows += usize::from(std::mem::take(&mut self.is_at_new_row));
        self.items += 1;
    }

    fn are_within_one_row(self, gave_rows: bool) -> bool {
        self.rows < FEWEST && (self.went_inside_a_row || gave_rows && self.items > self.rows)
    }
}

/// The terms of a sum that are not zero. Zeros pool nothing, as in `sum(r.x if r.age > 90 else 0 for r in rows)`.
#[derive(Default)]
pub struct Terms {
    count: usize,
    has_a_rows_value: bool,
}

impl Terms {
    pub fn add(&mut self, term: &Value) {
        if let Some(number) = term.as_number().filter(|number| !number.is_zero()) {
            self.count += 1;
            // A sum of ones and zeros is a count.
            self.has_a_rows_value |= term.is_row() && *number != Number::from(1_usize);
        }
    }

    pub fn are_one_row(&self) -> bool {
        self.count < FEWEST && self.has_a_rows_value
    }
}

impl Machine<'_> {
    /// Whether the comprehension that has just run, or its fold, is one row's. `gave_rows` is whether an item was.
    pub fn loops_give_a_row(&self, comprehension: &Comprehension, fold: Option<Fold>, gave_rows: bool) -> bool {
        self.visits.are_within_one_row(gave_rows)
            || gave_rows
                && match fold {
                    None => self.mixes_in_a_row(comprehension),
                    Some(Fold::Sum) => self.visits.rows < FEWEST || self.mixes_in_a_row(comprehension),
                    Some(_) => false,
                }
    }

    /// Notes that a filter has used a row's value. What it picks from an open list tells of that row, as in
    /// `[d for d in ['flu', 'none'] if d == rows[0].diagnosis]`. `lists` are those of the loops that have started.
    pub fn note_choice_by_a_row(&mut self, loops: &[Loop], lists: &[(List, Value)], visits: &mut VisitedRows) {
        let open = loops.iter().zip(lists).filter(|(_, (_, whole))| !whole.holds_rows());
        open.for_each(|(own, _)| self.mark_as_row(&own.target));
        visits.went_inside_a_row |= !lists.iter().any(|(_, whole)| whole.holds_rows());
    }

    fn mark_as_row(&mut self, target: &Target) {
        match target {
            Target::Name { variable, .. } => self.variables[*variable] = self.variables[*variable].clone().into_row(),
            Target::Unpack(targets) => targets.iter().for_each(|target| self.mark_as_row(target)),
        }
    }

    /// Whether every item is computed with one row from outside the loops, as in `mean(r.x - it.x for r in rows)`.
    fn mixes_in_a_row(&self, Comprehension { item, loops }: &Comprehension) -> bool {
        let (mut open, first_own) = (vec![item], loops[0].target.first_variable());
        if !varies(item, first_own) {
            return true;
        }
        while let Some(node) = open.pop() {
            match *node.form {
                Form::Variable(variable) if variable < first_own && self.variables[variable].is_row() => return true,
                Form::Outer(name) if self.names[name].value.is_row() => return true,
                _ => open.extend(node.form.children()),
            }
        }
        false
    }
}

/// Whether a node uses a variable from `first` on. What is remembered uses none of the loops around it.
fn varies(node: &Node, first: usize) -> bool {
    match *node.form {
        Form::Variable(variable) => variable >= first,
        _ => node.memo.is_none() && node.form.children().into_iter().any(|child| varies(child, first)),
    }
}

/// The result of a call, marked by what it was given.
pub fn of_call(function: &str, given: &[Option<Value>], result: Value) -> Value {
    let arguments = || given.iter().flatten();
    let Some(first) = arguments().next().filter(|_| arguments().any(Value::holds_rows)) else { return result };
    let has_row = arguments().any(Value::is_row);
    let (result, is_row) = match function {
        "len" | "count" | "all" | "any" | "min" | "max" | "sorted" | "unique" | "group" => (result, has_row),
        "values" if !has_row => (result, false),
        "zip" => (with_items(result, |pair| if is_all_rows(&pair) { pair.into_row() } else { pair }), has_row),
        "values" | "keys" | "paths" | "lines" | "numbers" | "holm" | "bh" => (labels(first, result), false),
        _ if STATISTICS.split(' ').any(|name| name == function) && arguments().all(is_pooled) => {
            let is_row = falls_on_one_row(function, first, &result);
            (result, is_row)
        }
        _ => (result, true),
    };
    if is_row { result.into_row() } else { result }
}

/// A list that has an item for each part of `whole`, such as its keys.
pub fn labels(whole: &Value, list: Value) -> Value {
    if !whole.holds_rows() {
        return list;
    }
    let list = with_items(list, Value::into_row);
    if whole.privacy() == Privacy::Row { list.into_row() } else { list }
}

fn with_items(list: Value, mark: impl Fn(Value) -> Value) -> Value {
    list.items().map_or(list, |items| Value::list(items.into_iter().map(mark).collect()))
}

fn is_all_rows(list: &Value) -> bool {
    matches!(list.kind(), Kind::List(list) if list.iter().all(|item| item.is_row()))
}

/// Whether an argument holds values from several rows, or from none. In a list of lists, that must hold for each list.
fn is_pooled(argument: &Value) -> bool {
    let is_list = |item: &Value| matches!(item.kind(), Kind::List(_));
    match argument.kind() {
        _ if !argument.holds_rows() => true,
        Kind::List(list) if !argument.is_row() => {
            if Place::of(argument).is_none() && list.iter().any(|item| is_list(&item) && !item.is_row()) {
                return list.iter().all(|inner| is_pooled(&inner));
            }
            count_up_to_two(list.iter().filter(Value::holds_rows)) > 1
        }
        _ => false,
    }
}

/// Lists that are joined may hold the same cell more than once, and it counts as one.
fn count_up_to_two(items: impl Iterator<Item = Value>) -> usize {
    let mut cells = items.map(|item| item.origin());
    cells.next().map_or(0, |first| 1 + usize::from(cells.any(|other| other.is_none() || other != first)))
}

/// Whether a statistic has picked a value that a single row has, or adds nothing but zeros to one.
fn falls_on_one_row(function: &str, sample: &Value, result: &Value) -> bool {
    let Kind::List(sample) = sample.kind() else { return false };
    let picked = match (function, result.kind()) {
        ("sum" | "mean" | "stdev", _) => {
            let mut terms = Terms::default();
            sample.iter().for_each(|term| terms.add(&term));
            return terms.are_one_row();
        }
        ("median" | "quantile", _) => vec![result.clone()],
        ("bootstrap", Kind::Object(figures)) => ["low", "high"].iter().filter_map(|end| figures.get(end)).collect(),
        _ => return false,
    };
    picked
        .iter()
        .any(|figure| count_up_to_two(sample.iter().filter(|item| item.as_number() == figure.as_number())) == 1)
}

/// What an operation does wrong, up to where it would quote a value or a key.
pub fn without_values(what: &str) -> String {
    let what = what.split("; ").next().unwrap_or_default();
    let starts = [what.find(|c: char| c.is_ascii_digit() || "\"`-".contains(c)), what.find("true"), what.find("false")];
    match starts.into_iter().flatten().min() {
        Some(start) => format!("{}… ({WITHHELD})", &what[..start]),
        None => what.to_owned(),
    }
}
