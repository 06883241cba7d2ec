//! Walks the tree of an expression and gives its value.

use std::ops::Range;

use super::evaluator::{Binding, Memo, Trace};
use super::fold::ThreeValuedLogic;
use super::functions::Arguments;
use super::hollow::Repeated;
use super::meter::{ALLOCATION, ITEM, Limit, Meter};
use super::paper::LoopedTests;
use super::rows::{self, VisitedRows};
use super::syntax::{Call, Comprehension, Connective, Form, Loop, Node, Operator, Relation, Target};
use super::unknown::{self, Outcome, Stop, known, number, unknown};
use super::{Expression, compare, power, sides};
use crate::data::{Kind, List, Value};

/// A loop's list, and the same as a value.
type Opened = (List, Value);
type Visit<'a, M> = &'a mut dyn FnMut(&mut M) -> Outcome<()>;

/// The state of one evaluation.
pub struct Machine<'a> {
    pub expression: &'a Expression,
    /// In step with the expression's names.
    pub names: &'a [Binding],
    pub memos: &'a mut [Memo],
    pub meter: Meter,
    pub trace: Trace,
    pub variables: Vec<Value>,
    /// How far each running loop has got.
    pub positions: Vec<usize>,
    /// How many missing keys have been given a "did you mean", which is too slow to do for every row.
    pub suggestions: usize,
    pub repeated: Repeated,
    /// How many of the running loops lie outside the innermost remembered node, which they do not affect.
    pub outer_loops: usize,
    pub looped_tests: LoopedTests,
    /// For the working: those of the evaluation that it explains.
    pub earlier_tests: Option<&'a LoopedTests>,
    /// Whether any name holds rows that are not to be published.
    pub follows_rows: bool,
    /// Whether the node that is being computed has used such a row's value.
    pub has_met_row: bool,
    /// What the loops of the last finished comprehension went through.
    pub visits: VisitedRows,
}

impl<'a> Machine<'a> {
    pub fn new(expression: &'a Expression, names: &'a [Binding], memos: &'a mut [Memo]) -> Self {
        let variables = vec![Kind::Null.into(); expression.resolved.variables.len()];
        let (meter, trace, repeated, looped_tests) = Default::default();
        Self {
            expression,
            names,
            memos,
            meter,
            trace,
            variables,
            positions: Vec::new(),
            suggestions: 0,
            repeated,
            outer_loops: 0,
            looped_tests,
            earlier_tests: None,
            follows_rows: names.iter().any(|name| name.value.holds_rows()),
            has_met_row: false,
            visits: VisitedRows::default(),
        }
    }

    /// The node's value, which may be unknown. Only a limit is an error.
    pub fn value(&mut self, node: &Node) -> Result<Value, Limit> {
        self.meter.charge(1)?;
        let value = match node.memo {
            Some(slot) => self.remembered(node, slot),
            None => self.settled(node),
        };
        self.has_met_row |= self.follows_rows && value.as_ref().is_ok_and(Value::is_row);
        value
    }

    /// Computes a node, and marks it as a row's if it used a row's value.
    #[inline]
    fn settled(&mut self, node: &Node) -> Result<Value, Limit> {
        let outer = std::mem::take(&mut self.has_met_row);
        let value = self.compute(node).or_else(|stop| self.settle(stop, &node.range));
        if std::mem::replace(&mut self.has_met_row, outer) { value.map(Value::into_row) } else { value }
    }

    fn remembered(&mut self, node: &Node, slot: usize) -> Result<Value, Limit> {
        if self.memos[slot].value.is_none() {
            let (outer, mark) = (std::mem::take(&mut self.trace), self.repeated.mark());
            let outer_loops = std::mem::replace(&mut self.outer_loops, self.positions.len());
            let value = self.settled(node);
            self.outer_loops = outer_loops;
            let value = value?;
            self.check_repeated(mark);
            self.memos[slot].value = Some((value, std::mem::replace(&mut self.trace, outer)));
        }
        let (value, trace) = self.memos[slot].value.as_ref().expect("it was just remembered");
        self.trace.extend(trace);
        Ok(value.clone())
    }

    /// The unknown that a stop stands for, naming the source at fault.
    pub fn settle(&mut self, stop: Stop, range: &Range<usize>) -> Result<Value, Limit> {
        match stop {
            Stop::Spread(value) => Ok(*value),
            Stop::Limit(limit) => Err(limit),
            Stop::Unknown(what) => {
                let reason = format!("`{}` {what}", self.expression.excerpt(range));
                self.meter.charge(ALLOCATION + reason.len() as u64 / 8)?;
                if self.follows_rows {
                    let source = self.expression.excerpt(range);
                    return Ok(Value::unknown(format!("`{source}` {}", rows::without_values(&what))));
                }
                Ok(Value::unknown(reason))
            }
        }
    }

    fn compute(&mut self, node: &Node) -> Outcome {
        match &*node.form {
            Form::Literal(value) => Ok(value.clone()),
            Form::Name(_) => unreachable!("names are resolved when the expression is parsed"),
            Form::Outer(index) => self.outer(*index),
            Form::Variable(index) => self.noted(self.variables[*index].clone()),
            Form::List(items) => self.list(items),
            Form::Comprehension(comprehension) => self.comprehension(comprehension),
            Form::Call(call) => self.call(call, &node.range),
            Form::Path(base, steps) => self.path(base, steps),
            Form::Sign { negative, operand } => self.sign(*negative, operand),
            Form::Power(base, exponent) => self.power(base, exponent),
            Form::Arithmetic(first, rest) => self.arithmetic(first, rest),
            Form::Comparison(first, links) => self.comparison(first, links),
            Form::Not(operand) => self.truth(operand).map(|truth| (!truth).into()),
            Form::Logic(connective, operands) => self.logic(*connective, operands),
            Form::Choice { then, condition, otherwise } => self.choice(then, condition, otherwise),
        }
    }

    fn outer(&mut self, index: usize) -> Outcome {
        self.trace.extend(&self.names[index].trace);
        self.noted(self.names[index].value.clone())
    }

    /// Notes that a value was read.
    pub fn noted(&mut self, value: Value) -> Outcome {
        self.trace.note(&value);
        if matches!(value.kind(), Kind::NaN) { unknown("is NaN") } else { Ok(value) }
    }

    /// The value of a node that only selects, so that what it reads is not what the result comes from.
    pub fn selecting<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let reads = self.trace.reads.len();
        let result = evaluate(self);
        self.trace.reads.truncate(reads);
        result
    }

    /// The value of a condition, or its unknown.
    pub fn truth(&mut self, node: &Node) -> Outcome<bool> {
        let value = self.value(node)?;
        value.as_bool().map_or_else(|| Err(self.no_condition(value, node)), Ok)
    }

    fn no_condition(&mut self, value: Value, node: &Node) -> Stop {
        let what = || Stop::Unknown(format!("must be True or False, but is {}", unknown::describe(&value)));
        let stop = known(&value).err().unwrap_or_else(what);
        self.settle(stop, &node.range).map_or_else(Stop::Limit, |value| Stop::Spread(Box::new(value)))
    }

    fn list(&mut self, items: &[Node]) -> Outcome {
        self.meter.charge_each(items.len(), ITEM)?;
        self.trace.lineage.filtered |= items.is_empty();
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.push(self.value(item)?);
        }
        Ok(self.meter.list(values)?)
    }

    fn comprehension(&mut self, comprehension: &Comprehension) -> Outcome {
        let first = self.open(&comprehension.loops[0].over)?;
        if let Some(column) = self.picked(comprehension, &first.0)? {
            self.trace.lineage.looped = true;
            return Ok(column);
        }
        let mut items = Vec::new();
        self.each_from(first, &comprehension.loops, &mut |machine| {
            machine.meter.charge(ITEM)?;
            // What is sliced off an item does not shorten this list.
            let sliced_off = machine.trace.lineage.sliced_off;
            items.push(machine.value(&comprehension.item)?);
            machine.trace.lineage.sliced_off = sliced_off;
            Ok(())
        })?;
        items.shrink_to_fit();
        self.has_met_row =
            self.follows_rows && self.loops_give_a_row(comprehension, None, items.iter().any(Value::is_row));
        self.trace.lineage.looped = true;
        Ok(self.meter.list(items)?)
    }

    /// Calls `visit` for each binding of the loops' variables that passes their filters.
    /// It keeps its own stack, so that many loops in deep comprehensions do not multiply the machine's.
    pub fn each(&mut self, loops: &[Loop], visit: Visit<Self>) -> Outcome<()> {
        let first = self.open(&loops[0].over)?;
        self.each_from(first, loops, visit)
    }

    fn each_from(&mut self, first: Opened, loops: &[Loop], visit: Visit<Self>) -> Outcome<()> {
        let outer = self.positions.len();
        let result = self.run_loops(first, loops, visit);
        self.positions.truncate(outer);
        result
    }

    fn run_loops(&mut self, first: Opened, loops: &[Loop], visit: Visit<Self>) -> Outcome<()> {
        let (outer, mut visits) = (self.positions.len(), VisitedRows::default());
        let mut lists = vec![self.start(first, &mut visits)];
        while let Some((list, whole)) = lists.last() {
            let level = lists.len() - 1;
            let position = self.positions[outer + level];
            if position == list.len() {
                lists.pop();
                self.positions.pop();
                continue;
            }
            self.positions[outer + level] += 1;
            if self.follows_rows {
                visits.step(whole);
            }
            self.assign(&loops[level].target, list.at(position))?;
            let had_met_row = std::mem::take(&mut self.has_met_row);
            let passes = self.passes(&loops[level].filters);
            if self.has_met_row {
                self.note_choice_by_a_row(loops, &lists, &mut visits);
            }
            self.has_met_row |= had_met_row;
            if passes? {
                match loops.get(level + 1) {
                    Some(inner) => {
                        let opened = self.open(&inner.over)?;
                        lists.push(self.start(opened, &mut visits));
                    }
                    None => {
                        visits.visit();
                        visit(self)?;
                    }
                }
            } else {
                self.trace.lineage.filtered = true;
            }
        }
        self.visits = visits;
        Ok(())
    }

    /// What a loop goes through. An object gives its keys.
    fn open(&mut self, over: &Node) -> Outcome<Opened> {
        let (mut value, operand) = self.operand(over)?;
        self.trace.lineage.merge(operand.lineage);
        if let Kind::Object(object) = value.kind() {
            value = rows::labels(&value, super::functions::keys_of(&mut self.meter, object)?);
        }
        Ok((unknown::list(&value)?.clone(), value))
    }

    fn start(&mut self, opened: Opened, visits: &mut VisitedRows) -> Opened {
        self.positions.push(0);
        visits.open(&opened.1);
        opened
    }

    fn passes(&mut self, filters: &[Node]) -> Outcome<bool> {
        let mut all = ThreeValuedLogic::new(Connective::And);
        for filter in filters {
            if all.add(self.selecting(|machine| machine.truth(filter)))? {
                break;
            }
        }
        all.finish()
    }

    fn assign(&mut self, target: &Target, value: Value) -> Outcome<()> {
        self.meter.charge(1)?;
        match target {
            Target::Name { variable, .. } => self.variables[*variable] = value,
            Target::Unpack(targets) => match value.kind() {
                Kind::List(list) if list.len() == targets.len() => {
                    targets.iter().zip(list.iter()).try_for_each(|(target, item)| self.assign(target, item))?;
                }
                _ => return unknown::wrong(&format!("a list of {} to unpack", targets.len()), &value),
            },
        }
        Ok(())
    }

    fn call(&mut self, call: &Call, source: &Range<usize>) -> Outcome {
        let Some(function) = call.function else { return unknown("is not a call that can be made") };
        if let Some(fold) = function.fold
            && let Form::Comprehension(comprehension) = &*call.arguments[0].value.form
        {
            return self.fold(fold, comprehension, source);
        }
        if let Some(result) = self.recalled_test(call) {
            return Ok(result);
        }
        let mut given = vec![None; function.parameters.len().max(call.arguments.len() + 1)];
        let mut operands = Vec::new();
        for argument in &call.arguments {
            let (value, operand) = self.operand(&argument.value)?;
            operands.extend(operand.len.map(|_| operand));
            if function.name != "len" {
                self.trace.note_items(&value);
            }
            self.trace.tests.read(&value);
            given[argument.parameter] = Some(value);
        }
        self.meter.charge(2)?;
        given.iter().flatten().try_for_each(|value| known(value).map(drop))?;
        let result = (function.run)(&mut self.meter, &Arguments(&given))?;
        self.check_call(function, source, &operands, &result);
        let result = if self.follows_rows { rows::of_call(function.name, &given, result) } else { result };
        self.has_met_row = false;
        Ok(self.described(call, source, &given, result))
    }

    fn sign(&mut self, negative: bool, operand: &Node) -> Outcome {
        let value = self.value(operand)?;
        let number = number(&value)?;
        self.meter.charge_words(number.words(), 0)?;
        Ok(if negative { number.negated() } else { number.clone() }.into())
    }

    fn power(&mut self, base: &Node, exponent: &Node) -> Outcome {
        let (base, exponent) = (self.value(base)?, self.value(exponent)?);
        self.meter.charge(ALLOCATION)?;
        Ok(power::power(&mut self.meter, number(&base)?, number(&exponent)?)?.into())
    }

    fn arithmetic(&mut self, first: &Node, rest: &[(Operator, Node)]) -> Outcome {
        let mut left = self.value(first)?;
        for (operator, right) in rest {
            let right = self.value(right)?;
            left = operate(&mut self.meter, &left, *operator, &right)?;
        }
        Ok(left)
    }

    fn comparison(&mut self, first: &Node, links: &[(Relation, Node)]) -> Outcome {
        let mut all = ThreeValuedLogic::new(Connective::And);
        let (mut left, mut start) = (self.operand(first)?, first.range.start);
        for (relation, node) in links {
            let right = self.operand(node)?;
            if matches!(right.0.kind(), Kind::List(_)) {
                self.check_link(&(start..node.range.end), left.1, *relation, right.1);
            }
            if all.add(self.link(&left.0, *relation, &right.0))? {
                break;
            }
            (left, start) = (right, node.range.start);
        }
        all.finish().map(Value::from)
    }

    pub fn link(&mut self, left: &Value, relation: Relation, right: &Value) -> Outcome<bool> {
        let truth = compare::relate(&mut self.meter, left, relation, right)?;
        self.trace.tests.compared(left, right);
        if let (Some(a), Some(b), None) = (left.as_number(), right.as_number(), &self.trace.near_tie)
            && a.is_near(b)
        {
            self.meter.charge_each(4 * ALLOCATION as usize, 1 + a.words() + b.words())?;
            let is_withheld = left.is_row() || right.is_row();
            let (a, b) = if is_withheld { (rows::WITHHELD.into(), rows::WITHHELD.into()) } else { sides::apart(a, b) };
            self.trace.near_tie = Some(format!("{a} {} {b}", relation.symbol()).into());
        }
        Ok(truth)
    }

    /// An operand that settles the whole is all that the whole rests on.
    fn logic(&mut self, connective: Connective, operands: &[Node]) -> Outcome {
        let mut whole = ThreeValuedLogic::new(connective);
        let (outer, mut earlier, first_mark) = (self.trace.hollow.take(), None, self.repeated.mark());
        for operand in operands {
            let mark = self.repeated.mark();
            if whole.add(self.truth(operand))? {
                self.repeated.clear(first_mark..mark);
                earlier = self.trace.hollow.take();
                break;
            }
            earlier = earlier.or(self.trace.hollow.take());
        }
        self.trace.hollow = outer.or(earlier);
        whole.finish().map(Value::from)
    }

    fn choice(&mut self, then: &Node, condition: &Node, otherwise: &Node) -> Outcome {
        let chosen = if self.selecting(|machine| machine.truth(condition))? { then } else { otherwise };
        Ok(self.value(chosen)?)
    }
}

fn operate(meter: &mut Meter, left: &Value, operator: Operator, right: &Value) -> Outcome {
    if let (Kind::List(a), Operator::Plus) = (left.kind(), operator) {
        let b = unknown::list(right)?;
        meter.charge_each(a.len() + b.len(), ITEM + 2)?;
        return Ok(meter.list(a.iter().chain(b.iter()).collect())?);
    }
    let (a, b) = (number(left)?, number(right)?);
    Ok(Value::from(match operator {
        Operator::Plus => meter.plus(a, b)?,
        Operator::Minus => meter.minus(a, b)?,
        Operator::Times => meter.times(a, b)?,
        Operator::Over => meter.over(a, b)?,
    }))
}
