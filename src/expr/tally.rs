//! Finds the items that decided an `all`, an `any` or a `count`.

use super::fold::Fold;
use super::machine::Machine;
use super::meter::Limit;
use super::sides::{show, show_both};
use super::syntax::{Call, Comprehension, Form, Loop, Node, Target};
use super::unknown::{Outcome, Stop, advice, in_brief, list};
use super::{Item, Tally};
use crate::data::{Kind, Value, key_step};

/// How many items a tally shows, and how many tallies a clause does.
const SHOWN: usize = 8;

/// The items so far that are false, true and unknown.
#[derive(Default)]
struct ItemsByTruth([ItemGroup; 3]);

#[derive(Default)]
struct ItemGroup {
    count: usize,
    /// How many of them are rows that are not to be published.
    withheld: usize,
    first: Vec<Item>,
}

impl ItemsByTruth {
    /// Counts an item, and describes it if there is room.
    fn add(&mut self, value: &Value, is_row: bool, details: impl FnOnce() -> Outcome<(String, String)>) -> Outcome<()> {
        let truth = value.as_bool();
        let pile = &mut self.0[truth.map_or(2, usize::from)];
        pile.count += 1;
        if is_row || value.holds_rows() {
            pile.withheld += 1;
        } else if pile.first.len() < SHOWN {
            let (label, filled) = details()?;
            let doubt = || {
                value.unknown_reason().map_or_else(
                    || format!("{} is not True or False{}", in_brief(value), advice(value).unwrap_or_default()),
                    str::to_owned,
                )
            };
            pile.first.push(Item { label, truth, shown: if truth.is_some() { filled } else { doubt() } });
        }
        Ok(())
    }

    fn tally(self, name: &str, fold: Fold) -> Tally {
        let [failing, holding, unknown] = self.0;
        let total = failing.count + holding.count + unknown.count;
        let doubts = if unknown.count > 0 { format!(", {} unknown", unknown.count) } else { String::new() };
        let verb = if holding.count == 1 { "holds" } else { "hold" };
        let summary = match total {
            0 => format!("{name}: no items"),
            _ => format!("{name}: {} of {total} {verb}{doubts}", holding.count),
        };
        let (fails, holds) = (["fails", "fail"], ["holds", "hold"]);
        let (deciding, verbs) = match fold {
            Fold::All if failing.count > 0 => (failing, fails),
            Fold::Any if holding.count > 0 => (holding, holds),
            _ if unknown.count > 0 => (unknown, ["is unknown", "are unknown"]),
            _ if holding.count > 0 => (holding, holds),
            _ => (failing, fails),
        };
        let summary = match deciding.withheld {
            0 => summary,
            1 => format!("{summary}; the row that {} is withheld", verbs[0]),
            rows => format!("{summary}; the {rows} rows that {} are withheld", verbs[1]),
        };
        Tally { summary, more: deciding.count - deciding.withheld - deciding.first.len(), items: deciding.first }
    }
}

fn tallied(call: &Call) -> Option<Fold> {
    call.function?.fold.filter(|fold| *fold != Fold::Sum)
}

impl Machine<'_> {
    /// The tallies in some nodes and behind the names that they use, in the order written.
    pub fn tallies(&mut self, nodes: &[&Node]) -> Result<Vec<Tally>, Limit> {
        let (mut tallies, mut names) = (Vec::new(), Vec::new());
        let mut open: Vec<&Node> = nodes.iter().rev().copied().collect();
        while let Some(node) = open.pop().filter(|_| tallies.len() < SHOWN) {
            match (&*node.form, node.memo) {
                (Form::Outer(name), _) if !self.names[*name].tallies.is_empty() && !names.contains(name) => {
                    names.push(*name);
                    tallies.extend(self.names[*name].tallies.iter().take(SHOWN - tallies.len()).cloned());
                }
                (Form::Call(call), Some(slot)) if tallied(call).is_some() => {
                    if self.memos[slot].tally.is_none() {
                        self.memos[slot].tally = self.tally(call)?;
                    }
                    tallies.extend(self.memos[slot].tally.clone());
                }
                (form, _) => open.extend(form.children().into_iter().rev()),
            }
        }
        Ok(tallies)
    }

    /// `None` if there is no list to go through.
    fn tally(&mut self, call: &Call) -> Result<Option<Tally>, Limit> {
        let (argument, mut piles) = (&call.arguments[0].value, ItemsByTruth::default());
        let sorted = match &*argument.form {
            Form::Comprehension(comprehension) => self.sort_loops(comprehension, &mut piles),
            Form::List(items) => items.iter().try_for_each(|item| {
                piles.add(&self.value(item)?, false, || Ok((self.expression.excerpt(&item.range), self.filled(item)?)))
            }),
            _ => list(&self.value(argument)?).and_then(|list| {
                self.meter.charge_each(list.len(), 1)?;
                let mut items = list.iter().enumerate();
                items
                    .try_for_each(|(at, item)| piles.add(&item, false, || Ok((self.place(argument, at)?, show(&item)))))
            }),
        };
        match sorted {
            Ok(()) => Ok(tallied(call).map(|fold| piles.tally(&call.name, fold))),
            Err(Stop::Limit(limit)) => Err(limit),
            Err(_) => Ok(None),
        }
    }

    fn sort_loops(&mut self, Comprehension { item, loops }: &Comprehension, piles: &mut ItemsByTruth) -> Outcome<()> {
        self.each(loops, &mut |machine| {
            let is_row = machine.follows_rows && loops.iter().any(|one| machine.is_at_row(&one.target));
            piles.add(&machine.value(item)?, is_row, || Ok((machine.label(loops)?, machine.filled(item)?)))
        })
    }

    fn is_at_row(&self, target: &Target) -> bool {
        match target {
            Target::Name { variable, .. } => self.variables[*variable].is_row(),
            Target::Unpack(targets) => targets.iter().all(|target| self.is_at_row(target)),
        }
    }

    /// Where the innermost running loops stand.
    fn label(&mut self, loops: &[Loop]) -> Result<String, Limit> {
        let positions = self.positions[self.positions.len() - loops.len()..].to_vec();
        let places = loops.iter().zip(positions).map(|(one, next)| self.place(&one.over, next - 1));
        Ok(places.collect::<Result<Vec<_>, _>>()?.join(", "))
    }

    /// An item of a list, named by where the evidence holds it as far as that is plain.
    fn place(&mut self, list: &Node, at: usize) -> Result<String, Limit> {
        let object = match &*list.form {
            Form::Call(call) if call.name == "zip" => {
                let places = call.arguments.iter().take(SHOWN).map(|argument| self.place(&argument.value, at));
                return Ok(places.collect::<Result<Vec<_>, _>>()?.join(", "));
            }
            Form::Call(call) if ["values", "keys"].contains(&call.name.as_str()) => &call.arguments[0].value,
            _ => list,
        };
        let whole = self.value(object)?;
        Ok(match whole.kind() {
            Kind::Object(found) if !whole.holds_rows() => {
                self.expression.excerpt(&object.range) + &key_step(&found.keys()[at])
            }
            _ => format!("{}[{at}]", self.expression.excerpt(&list.range)),
        })
    }

    /// A condition with values in place of its operands.
    fn filled(&mut self, node: &Node) -> Result<String, Limit> {
        Ok(match &*node.form {
            Form::Logic(connective, operands) => {
                let parts = operands.iter().map(|operand| {
                    let grouped = matches!(*operand.form, Form::Logic(..));
                    self.filled(operand).map(|filled| if grouped { format!("({filled})") } else { filled })
                });
                parts.collect::<Result<Vec<_>, _>>()?.join(&format!(" {} ", connective.word()))
            }
            Form::Not(operand) => format!("not ({})", self.filled(operand)?),
            Form::Comparison(first, links) => {
                let (mut left, mut parts) = (self.value(first)?, Vec::new());
                for (relation, right) in links {
                    let right = self.value(right)?;
                    self.charge_showing(&left, &right)?;
                    let (a, b) = show_both(&left, &right);
                    parts.push(format!("{a} {} {b}", relation.symbol()));
                    left = right;
                }
                parts.join(" and ")
            }
            Form::Call(call) if tallied(call).is_some() => {
                self.tally(call)?.map_or_else(|| "unknown".to_owned(), |inner| inner.summary)
            }
            _ => show(&self.value(node)?),
        })
    }
}
