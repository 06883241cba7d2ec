//! Statistics, exact wherever the result is rational. `docs/statistics.md` defines each.

mod binomial;
mod bootstrap;
mod groups;
mod moments;
mod multiple;
mod options;
mod ranks;

pub use binomial::binom_test;
#[cfg(test)]
pub use bootstrap::Generator;
pub use bootstrap::bootstrap;
pub use groups::leaks;
pub use moments::{mean, pearson, stdev};
pub use multiple::{bh, holm};
pub use ranks::{Ranking, auroc, median, quantile, spearman};

use super::functions::Arguments;
use super::meter::Meter;
use super::unknown::{Outcome, number, unknown, wrong};
use crate::data::{List, Number, Value};

/// The first argument, as a list with something in it.
fn sample<'a>(given: &'a Arguments) -> Outcome<&'a List> {
    let list = given.list(0)?;
    if list.is_empty() { unknown("has no items to go through") } else { Ok(list) }
}

/// The first two arguments, as lists of one length with something in them.
fn paired<'a>(given: &'a Arguments) -> Outcome<(&'a List, &'a List)> {
    match (given.list(0)?, given.list(1)?) {
        (a, b) if a.len() != b.len() => unknown(format!("gets lists of unequal length, {} and {}", a.len(), b.len())),
        (_, b) => Ok((sample(given)?, b)),
    }
}

fn numbers(meter: &mut Meter, list: &List) -> Outcome<Vec<Number>> {
    meter.charge_each(list.len(), 3)?;
    list.iter().map(|item| number(&item).cloned()).collect()
}

fn probability<'a>(meter: &mut Meter, value: &'a Value) -> Outcome<&'a Number> {
    let number = number(value)?;
    let inside = number.sign().is_ge() && meter.compare(number, &Number::ONE)?.is_le();
    if inside { Ok(number) } else { wrong("a number from 0 to 1", value) }
}
