//! Takes a test apart into clauses, each with its values.

use std::ops::Range;

use super::evaluator::KnownFrom;
use super::machine::Machine;
use super::meter::Limit;
use super::sides::{Link, Purpose};
use super::syntax::{Connective, Form, Node, Relation};
use super::unknown::Outcome;
use super::{Clause, Comparison, Tally};
use crate::data::Value;

/// The sides of a test that is one comparison of finite numbers.
type Sides = Option<(f64, f64)>;

impl Machine<'_> {
    pub fn explain_test(&mut self, purpose: Purpose) -> Result<(Vec<Clause>, Sides), Limit> {
        let (root, mut clauses) = (&self.expression.root, Vec::new());
        self.clauses(root, purpose, &mut clauses)?;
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
                self.link_clause(left, links[0].0, &links[0].1, Purpose::Neutral)?.comparison
            }
            _ => None,
        };
        Ok((self.tallies(&[root])?, comparison))
    }

    fn clauses(&mut self, node: &Node, purpose: Purpose, clauses: &mut Vec<Clause>) -> Result<(), Limit> {
        match &*node.form {
            Form::Logic(connective, operands) => {
                for (at, operand) in operands.iter().enumerate() {
                    let first = clauses.len();
                    self.clauses(operand, purpose, clauses)?;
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
                    let clause = self.link_clause(left, *relation, right, purpose)?;
                    clauses.push(Clause { joined_by: (at > 0).then_some("and"), ..clause });
                }
            }
            _ => clauses.push(self.other_clause(node, purpose)?),
        }
        Ok(())
    }

    fn other_clause(&mut self, node: &Node, purpose: Purpose) -> Result<Clause, Limit> {
        if let Form::Not(inner) = &*node.form
            && let Form::Comparison(left, links) = &*inner.form
            && let [(relation, right)] = &links[..]
        {
            let clause = self.link_clause(left, relation.opposite(), right, purpose)?;
            return Ok(Clause { source: self.expression.text(&node.range), ..clause });
        }
        self.trace.reads.clear();
        let truth = self.truth(node);
        let comparison = match *node.form {
            Form::Outer(name) => self.names[name].comparison.as_deref().cloned(),
            _ => None,
        };
        Ok(Clause { comparison, ..self.clause(&node.range, truth, &[node])? })
    }

    fn link_clause(
        &mut self,
        left: &Node,
        relation: Relation,
        right: &Node,
        purpose: Purpose,
    ) -> Result<Clause, Limit> {
        self.trace.reads.clear();
        let (a, b) = (self.value(left)?, self.value(right)?);
        // A side that is itself a scalar of a file, such as a maximum, comes before what was gone through to find it.
        let passed = std::mem::take(&mut self.trace);
        [&a, &b].into_iter().for_each(|side| self.trace.note(side));
        self.trace.extend(&passed);
        let truth = self.link(&a, relation, &b);
        let clause = self.clause(&(left.range.start..right.range.end), truth, &[left, right])?;
        self.charge_showing(&a, &b)?;
        let bar_on_left = self.known_from(left) < self.known_from(right);
        let link = Link { left: &a, relation, right: &b, truth: clause.truth, bar_on_left };
        Ok(Clause { comparison: Some(link.comparison(purpose)), ..clause })
    }

    pub fn charge_showing(&mut self, a: &Value, b: &Value) -> Result<(), Limit> {
        let words = |value: &Value| value.as_number().map_or(0, |number| number.words());
        self.meter.charge_words(words(a), words(b))
    }

    fn clause(&mut self, range: &Range<usize>, truth: Outcome<bool>, parts: &[&Node]) -> Result<Clause, Limit> {
        let (truth, reason) = self.truth_or_reason(truth, range)?;
        let reads = self.trace.reads.clone();
        let (source, tallies) = (self.expression.text(range), self.tallies(parts)?);
        Ok(Clause { joined_by: None, source, truth, reason, comparison: None, tallies, reads })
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
