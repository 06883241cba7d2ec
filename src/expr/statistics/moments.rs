//! The mean, the standard deviation and the correlation.

use super::{numbers, paired, sample};
use crate::data::{Number, Value};
use crate::expr::fold::Fold;
use crate::expr::functions::Arguments;
use crate::expr::meter::{Limit, Meter, Total};
use crate::expr::power::sqrt;
use crate::expr::unknown::{Outcome, number, unknown};

pub fn mean(meter: &mut Meter, given: &Arguments) -> Outcome {
    let list = sample(given)?;
    let sum = Fold::Sum.over(meter, list)?;
    meter.over(number(&sum)?, &list.len().into()).map(Value::from)
}

pub fn stdev(meter: &mut Meter, given: &Arguments) -> Outcome {
    let xs = numbers(meter, sample(given)?)?;
    if xs.len() < 2 {
        return unknown("needs at least two items");
    }
    let spread = comoment(meter, &xs, &xs)?;
    let variance = meter.over(&spread, &(xs.len() * (xs.len() - 1)).into())?;
    sqrt(meter, &variance).map(Value::from)
}

pub fn pearson(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (xs, ys) = paired(given)?;
    let (xs, ys) = (numbers(meter, xs)?, numbers(meter, ys)?);
    correlation(meter, &xs, &ys)
}

/// Exact up to one last root, so it never leaves −1 to 1, and is exact whenever it is rational.
pub fn correlation(meter: &mut Meter, xs: &[Number], ys: &[Number]) -> Outcome {
    let (xy, xx, yy) = (comoment(meter, xs, ys)?, comoment(meter, xs, xs)?, comoment(meter, ys, ys)?);
    if xx.is_zero() || yy.is_zero() {
        return unknown("gets a list that does not vary");
    }
    let (slope, inverse_slope) = (meter.over(&xy, &xx)?, meter.over(&xy, &yy)?);
    let square = meter.times(&slope, &inverse_slope)?;
    let size = sqrt(meter, &square)?;
    Ok(if xy.sign().is_lt() { size.negated() } else { size }.into())
}

/// n Σxy − Σx Σy, which cancels without loss in exact numbers.
fn comoment(meter: &mut Meter, xs: &[Number], ys: &[Number]) -> Result<Number, Limit> {
    let (mut x_sum, mut y_sum, mut products) = (Total::default(), Total::default(), Total::default());
    for (x, y) in xs.iter().zip(ys) {
        x_sum.add(meter, x)?;
        y_sum.add(meter, y)?;
        products.add_product(meter, x, y)?;
    }
    let (x_sum, y_sum, products) = (x_sum.finish(meter)?, y_sum.finish(meter)?, products.finish(meter)?);
    let (together, apart) = (meter.times(&products, &xs.len().into())?, meter.times(&x_sum, &y_sum)?);
    meter.minus(&together, &apart)
}
