//! A short cut for the commonest comprehension: `[r.score for r in m if r.group == "treated"]`.
//!
//! It gives the value, the trace and the charge that the machine's loops would give. At the first row that needs more
//! than a look, such as a missing key or a near tie, it leaves the whole list to them.

use super::compare;
use super::machine::Machine;
use super::meter::{ALLOCATION, ITEM, Limit, Meter};
use super::syntax::{Comprehension, Form, Loop, Node, Relation, Selector, Step, Target};
use crate::data::{Cells, List, Value};

/// What the machine charges for setting the loop's variable, for `r.key`, and for comparing that with a literal.
const ROW: u64 = 1;
const CELL: u64 = 2;
const FILTER: u64 = 1 + CELL + 1;

/// `r.key`, a relation and a literal.
struct Filter<'a> {
    cells: Cells<'a>,
    relation: Relation,
    literal: &'a Value,
}

impl<'a> Filter<'a> {
    fn of(node: &'a Node, variable: usize, rows: &'a List) -> Option<Self> {
        let Form::Comparison(cell, links) = &*node.form else { return None };
        let [(relation, other)] = links.as_slice() else { return None };
        let Form::Literal(literal) = &*other.form else { return None };
        Some(Self { cells: cells(cell, variable, rows)?, relation: *relation, literal })
    }

    fn passes(&mut self, meter: &mut Meter, row: usize) -> Option<bool> {
        let cell = self.cells.get(row)?;
        meter.charge(FILTER).ok()?;
        let truth = compare::relate(meter, &cell, self.relation, self.literal).ok()?;
        let is_near_tie = cell.as_number().zip(self.literal.as_number()).is_some_and(|(a, b)| a.is_near(b));
        (!is_near_tie).then_some(truth)
    }
}

/// The cells that `node` names, if it is one key of the loop's variable.
fn cells<'a>(node: &'a Node, variable: usize, rows: &'a List) -> Option<Cells<'a>> {
    let Form::Path(base, steps) = &*node.form else { return None };
    match (&*base.form, steps.as_slice()) {
        (Form::Variable(used), [Step { selector: Selector::Key(key), .. }]) if *used == variable => {
            Cells::of(rows, key)
        }
        _ => None,
    }
}

/// The list and how long it is. `meter` is charged for the filters.
fn pick(Comprehension { item, loops }: &Comprehension, rows: &List, meter: &mut Meter) -> Option<(Value, usize)> {
    let [Loop { target: Target::Name { variable, .. }, filters, .. }] = loops.as_slice() else { return None };
    let cells = cells(item, *variable, rows)?;
    let mut filters: Vec<Filter> = filters.iter().map(|it| Filter::of(it, *variable, rows)).collect::<Option<_>>()?;
    let mut kept = Vec::with_capacity(rows.len());
    'rows: for row in 0..rows.len() {
        for filter in &mut filters {
            if !filter.passes(meter, row)? {
                continue 'rows;
            }
        }
        kept.push(row as u32);
    }
    let count = kept.len();
    Some((cells.pick(kept)?, count))
}

impl Machine<'_> {
    /// The comprehension's value, if the short cut can give it. `rows` is the list of its first loop.
    pub fn picked(&mut self, comprehension: &Comprehension, rows: &List) -> Result<Option<Value>, Limit> {
        // Either would have something to note about single rows.
        if self.follows_rows || !self.trace.tests.is_empty() {
            return Ok(None);
        }
        let mut filtering = Meter::default();
        let Some((column, count)) = pick(comprehension, rows, &mut filtering) else { return Ok(None) };
        self.meter.add(&filtering)?;
        self.meter.charge(rows.len() as u64 * ROW + count as u64 * (ITEM + CELL) + ALLOCATION)?;
        self.trace.lineage.filtered |= count < rows.len();
        self.trace.note_first_items(&column);
        Ok(Some(column))
    }
}
