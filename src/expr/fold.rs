//! Three-valued logic, and the functions that go through their items once without keeping them.

use std::ops::Range;

use super::hollow::Operand;
use super::machine::Machine;
use super::meter::{ALLOCATION, Limit, Meter, Total};
use super::rows::Terms;
use super::syntax::{Comprehension, Connective};
use super::unknown::{Outcome, Stop, boolean, number, unknown};
use crate::data::{List, Number, Value};

/// An `and` or an `or` in the making. One decisive operand settles it, whatever else is unknown.
pub struct ThreeValuedLogic {
    decisive: bool,
    settled: bool,
    doubt: Option<Stop>,
}

impl ThreeValuedLogic {
    pub fn new(connective: Connective) -> Self {
        Self { decisive: connective.decisive(), settled: false, doubt: None }
    }

    /// Gives whether it is settled now.
    pub fn add(&mut self, operand: Outcome<bool>) -> Result<bool, Limit> {
        match operand {
            Ok(truth) => self.settled |= truth == self.decisive,
            Err(Stop::Limit(limit)) => return Err(limit),
            Err(stop) => _ = self.doubt.get_or_insert(stop),
        }
        Ok(self.settled)
    }

    pub fn finish(self) -> Outcome<bool> {
        if self.settled { Ok(self.decisive) } else { self.doubt.map_or(Ok(!self.decisive), Err) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    All,
    Any,
    Count,
    Sum,
}

/// A fold in the making. It sees every item, so that a list and the comprehension that makes it come to the same.
struct RunningFold {
    fold: Fold,
    seen: usize,
    holding: usize,
    total: Total,
    doubt: Option<Stop>,
}

impl RunningFold {
    fn new(fold: Fold) -> Self {
        Self { fold, seen: 0, holding: 0, total: Total::default(), doubt: None }
    }

    fn add(&mut self, meter: &mut Meter, item: &Value) -> Result<(), Limit> {
        let added = match self.fold {
            Fold::Sum => number(item).and_then(|number| Ok(self.total.add(meter, number)?)),
            _ => boolean(item).map(|truth| self.holding += usize::from(truth)),
        };
        match added {
            Ok(()) => self.seen += 1,
            Err(Stop::Limit(limit)) => return Err(limit),
            Err(stop) => {
                meter.charge(if matches!(stop, Stop::Unknown(_)) { ALLOCATION } else { 4 })?;
                self.doubt.get_or_insert(stop);
            }
        }
        Ok(())
    }

    fn finish(self, meter: &mut Meter) -> Outcome {
        match (self.fold, self.doubt) {
            (Fold::All, _) if self.holding < self.seen => Ok(false.into()),
            (Fold::Any, _) if self.holding > 0 => Ok(true.into()),
            (_, Some(doubt)) => Err(doubt),
            (Fold::Count, None) => Ok(Number::from(self.holding).into()),
            (Fold::Sum, None) => Ok(self.total.finish(meter)?.into()),
            _ if self.seen == 0 => unknown("has no items to go through"),
            (fold, None) => Ok((fold == Fold::All).into()),
        }
    }
}

impl Fold {
    pub fn over(self, meter: &mut Meter, list: &List) -> Outcome {
        meter.charge_each(list.len(), 1)?;
        let mut folding = RunningFold::new(self);
        list.iter().try_for_each(|item| folding.add(meter, &item))?;
        folding.finish(meter)
    }
}

impl Machine<'_> {
    pub fn fold(&mut self, fold: Fold, comprehension: &Comprehension, source: &Range<usize>) -> Outcome {
        let mut folding = Box::new(RunningFold::new(fold));
        let outer = std::mem::take(&mut self.trace.lineage);
        let (mut gave_rows, mut terms) = (false, Terms::default());
        let ended = self.each(&comprehension.loops, &mut |machine| {
            let item = machine.value(&comprehension.item)?;
            gave_rows |= item.is_row();
            if machine.follows_rows {
                terms.add(&item);
            }
            Ok(folding.add(&mut machine.meter, &item)?)
        });
        let list = Operand::list(folding.seen, std::mem::replace(&mut self.trace.lineage, outer));
        let result = ended.and_then(|()| folding.finish(&mut self.meter))?;
        self.check_rows(source, list);
        self.has_met_row =
            self.follows_rows && (terms.are_one_row() || self.loops_give_a_row(comprehension, Some(fold), gave_rows));
        Ok(result)
    }
}
