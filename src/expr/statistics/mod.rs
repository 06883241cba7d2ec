//! Statistics, exact wherever the result is rational. `docs/statistics.md` and `docs/inference.md` define each.

mod agreement;
mod anova;
mod beta;
mod binomial;
mod bootstrap;
mod column;
mod delong;
mod discrete;
mod groups;
mod least_squares;
mod moments;
mod multiple;
mod normal;
mod ols;
mod options;
mod permutation;
mod proportions;
mod rank_tests;
mod ranks;
mod student;
mod tables;
mod ttest;

pub use agreement::{f1, kappa};
pub use anova::anova;
pub use binomial::binom_test;
#[cfg(test)]
pub use bootstrap::Generator;
pub use bootstrap::bootstrap;
pub use delong::delong;
pub use groups::{group_strictly as number_groups, leaks};
pub use moments::{mean, pearson, stdev};
pub use multiple::{bh, holm};
pub use ols::ols;
pub use permutation::permutation;
pub use proportions::{mcnemar, proportion};
pub use rank_tests::{mannwhitney, wilcoxon};
pub use ranks::{Ranking, auroc, median, quantile, spearman};
pub use tables::{chisq, fisher};
pub use ttest::{tost, ttest};

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::functions::Arguments;
use super::meter::{ALLOCATION, Meter};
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

/// The denominator must not be zero.
fn fraction(numerator: impl Into<IBig>, denominator: impl Into<UBig>) -> Number {
    RBig::from_parts(numerator.into(), denominator.into()).into()
}

/// The object that a test gives.
fn record<const N: usize>(meter: &mut Meter, fields: [(&str, impl Into<Value>); N]) -> Outcome {
    meter.charge_each(N, 2 * ALLOCATION)?;
    Ok(Value::object(fields.into_iter().map(|(name, value)| (name, value.into())).collect()))
}

fn probability<'a>(meter: &mut Meter, value: &'a Value) -> Outcome<&'a Number> {
    let number = number(value)?;
    let inside = number.sign().is_ge() && meter.compare(number, &Number::ONE)?.is_le();
    if inside { Ok(number) } else { wrong("a number from 0 to 1", value) }
}
