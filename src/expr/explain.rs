//! Takes a test apart into clauses, each with its values.

use std::ops::Range;

use super::evaluator::KnownFrom;
use super::machine::Machine;
use super::meter::Limit;
use super::paper::{self, Side, UsedTests};
use super::sides::{Link, Purpose};
use super::syntax::{Connective, Form, Node, Relation};
use super::unknown::Outcome;
use super::{Clause, Comparison, PrintedTests, Tally};
use crate::data::{Kind, Value};

/// The sides of a test that is one comparison of finite numbers.
type Sides = Option<(f64, f64)>;

impl Machine<'_> {
    /// `whole` is what the test as a whole used.
    pub fn explain_test(&mut self, purpose: Purpose, whole: &UsedTests) -> Result<(Vec<Clause>, Sides), Limit> {
        let (root, mut clauses) = (&self.expression.root, Vec::new());
        self.clauses(root, purpose, whole, &mut clauses)?;
        drop_repeated_tests(&mut clauses);
        let sides = match &*root.form {
            Form::Comparison(_, links) if links.len() == 1 => clauses[0].comparison.as_ref().and_then(|comparison| {
                comparison
                    .value_and_bar
                    .map(|(value, bar)| if comparison.bar_on_left { (bar, value) } else { (value, bar) })
            }),
            _ => None,
        };
        Ok((clauses, sides))
    }

    /// What a clause shows for a name that is bound to this expression.
    pub fn explain_name(&mut self) -> Result<(Vec<Tally>, Option<Comparison>), Limit> {
        let root = &self.expression.root;
        let comparison = match &*root.form {
            Form::Comparison(left, links) if links.len() == 1 => {
                self.link_clause(left, links[0].0, &links[0].1, Purpose::Neutral, &UsedTests::default())?.comparison
            }
            _ => None,
        };
        Ok((self.tallies(&[root])?, comparison))
    }

    fn clauses(
        &mut self,
        node: &Node,
        purpose: Purpose,
        whole: &UsedTests,
        clauses: &mut Vec<Clause>,
    ) -> Result<(), Limit> {
        match &*node.form {
            Form::Logic(connective, operands) => {
                for (at, operand) in operands.iter().enumerate() {
                    let first = clauses.len();
                    self.clauses(operand, purpose, whole, clauses)?;
                    clauses[first].joined_by = (at > 0).then_some(connective.word());
                    // The list of clauses is flat, so it keeps the parentheses without which it would read otherwise.
                    if *connective == Connective::And && matches!(*operand.form, Form::Logic(Connective::Or, _)) {
                        clauses[first].source.insert(0, '(');
                        clauses.last_mut().expect("an operand has clauses").source.push(')');
                    }
                }
            }
            Form::Comparison(first, links) => {
                let lefts = std::iter::once(first).chain(links.iter().map(|(_, right)| right));
                for (at, (left, (relation, right))) in lefts.zip(links).enumerate() {
                    let clause = self.link_clause(left, *relation, right, purpose, whole)?;
                    clauses.push(Clause { joined_by: (at > 0).then_some("and"), ..clause });
                }
            }
            _ => clauses.push(self.other_clause(node, purpose, whole)?),
        }
        Ok(())
    }

    fn other_clause(&mut self, node: &Node, purpose: Purpose, whole: &UsedTests) -> Result<Clause, Limit> {
        if let Form::Not(inner) = &*node.form
            && let Form::Comparison(left, links) = &*inner.form
            && let [(relation, right)] = &links[..]
        {
            let clause = self.link_clause(left, relation.opposite(), right, purpose, whole)?;
            return Ok(Clause { source: self.expression.text(&node.range), ..clause });
        }
        self.trace.reads.clear();
        self.trace.tests = UsedTests::default();
        let truth = self.truth(node);
        let used = std::mem::take(&mut self.trace.tests);
        let mut compared = used.clone();
        compared.extend(whole);
        let tests = paper::printed(&[Side { value: &Kind::Null.into(), used: &used, is_lookup: false }], &compared);
        let comparison = match *node.form {
            Form::Outer(name) => self.names[name].comparison.as_deref().cloned(),
            _ => None,
        };
        Ok(Clause { comparison, tests, ..self.clause(&node.range, truth, &[node])? })
    }

    fn link_clause(
        &mut self,
        left: &Node,
        relation: Relation,
        right: &Node,
        purpose: Purpose,
        whole: &UsedTests,
    ) -> Result<Clause, Limit> {
        self.trace.reads.clear();
        let ((a, used_by_a), (b, used_by_b)) = (self.side(left)?, self.side(right)?);
        // A side that is itself a scalar of a file, such as a maximum, comes before what was gone through to find it.
        let passed = std::mem::take(&mut self.trace);
        [&a, &b].into_iter().for_each(|side| self.trace.note(side));
        self.trace.extend(&passed);
        let truth = self.link(&a, relation, &b);
        let clause = self.clause(&(left.range.start..right.range.end), truth, &[left, right])?;
        self.charge_showing(&a, &b)?;
        let bar_on_left =
            (self.known_from(left), !used_by_a.is_empty()) < (self.known_from(right), !used_by_b.is_empty());
        let link = Link { left: &a, relation, right: &b, truth: clause.truth, bar_on_left };
        let sides = [side(left, &a, &used_by_a), side(right, &b, &used_by_b)];
        let mut compared = UsedTests::default();
        if !used_by_a.is_empty() || !used_by_b.is_empty() {
            compared.keep_apart(&a, &b);
            [whole, &used_by_a, &used_by_b].into_iter().for_each(|used| compared.extend(used));
        }
        let interval = sides[usize::from(bar_on_left)].interval(&compared).map(Box::new);
        let comparison = Some(Comparison { interval, ..link.comparison(purpose) });
        Ok(Clause { comparison, tests: paper::printed(&sides, &compared), ..clause })
    }

    /// The value of one side of a comparison, and the statistical tests that it used.
    fn side(&mut self, node: &Node) -> Result<(Value, UsedTests), Limit> {
        self.trace.tests = UsedTests::default();
        let value = self.value(node)?;
        Ok((value, std::mem::take(&mut self.trace.tests)))
    }

    pub fn charge_showing(&mut self, a: &Value, b: &Value) -> Result<(), Limit> {
        let words = |value: &Value| value.as_number().map_or(0, |number| number.words());
        self.meter.charge_words(words(a), words(b))
    }

    fn clause(&mut self, range: &Range<usize>, truth: Outcome<bool>, parts: &[&Node]) -> Result<Clause, Limit> {
        let (truth, reason) = self.truth_or_reason(truth, range)?;
        let reads = self.trace.reads.clone();
        let (source, tallies) = (self.expression.text(range), self.tallies(parts)?);
        Ok(Clause {
            joined_by: None,
            source,
            truth,
            reason,
            comparison: None,
            tallies,
            reads,
            tests: PrintedTests::default(),
        })
    }

    pub fn truth_or_reason(
        &mut self,
        truth: Outcome<bool>,
        range: &Range<usize>,
    ) -> Result<(Option<bool>, Option<String>), Limit> {
        Ok(match truth {
            Ok(truth) => (Some(truth), None),
            Err(stop) => (None, self.settle(stop, range)?.unknown_reason().map(str::to_owned)),
        })
    }

    /// The latest that any name in a node became known.
    fn known_from(&self, node: &Node) -> KnownFrom {
        let (mut open, mut latest) = (vec![node], KnownFrom::Rule);
        while let Some(node) = open.pop() {
            if let Form::Outer(name) = *node.form {
                latest = latest.max(self.names[name].known_from);
            }
            open.extend(node.form.children());
        }
        latest
    }
}

fn side<'a>(node: &Node, value: &'a Value, used: &'a UsedTests) -> Side<'a> {
    Side { value, used, is_lookup: matches!(*node.form, Form::Outer(_) | Form::Path(..)) }
}

/// Neighbouring clauses on one test, such as the two ends of its interval, print it once.
fn drop_repeated_tests(clauses: &mut [Clause]) {
    for at in (1..clauses.len()).rev() {
        if clauses[at].tests == clauses[at - 1].tests {
            clauses[at].tests = PrintedTests::default();
        }
    }
}
