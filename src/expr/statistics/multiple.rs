//! P-values adjusted for a family of tests.

use super::{Ranking, numbers, probability, sample};
use crate::data::{Number, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::{ITEM, Meter};
use crate::expr::unknown::Outcome;

/// Holm's step-down: the running maximum of `(m − rank + 1) × p` from the smallest up, and at most 1.
pub fn holm(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (mut ps, ranking) = family(meter, given)?;
    let mut highest = Number::ZERO;
    for (smaller, at) in ranking.places().enumerate() {
        let scaled = meter.times(&ps[at], &(ps.len() - smaller).into())?.min(Number::ONE);
        if meter.compare(&scaled, &highest)?.is_gt() {
            highest = scaled;
        }
        ps[at] = highest.clone();
    }
    Ok(meter.list(ps.into_iter().map(Value::from).collect())?)
}

/// Benjamini and Hochberg's step-up: the running minimum of `m × p / rank` from the largest down.
pub fn bh(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (mut ps, ranking) = family(meter, given)?;
    let mut lowest = Number::ONE;
    for (smaller, at) in ranking.places().enumerate().rev() {
        let spread = meter.times(&ps[at], &ps.len().into())?;
        let scaled = meter.over(&spread, &(smaller + 1).into())?;
        if meter.compare(&scaled, &lowest)?.is_lt() {
            lowest = scaled;
        }
        ps[at] = lowest.clone();
    }
    Ok(meter.list(ps.into_iter().map(Value::from).collect())?)
}

fn family(meter: &mut Meter, given: &Arguments) -> Outcome<(Vec<Number>, Ranking)> {
    let list = sample(given)?;
    meter.charge_each(list.len(), ITEM)?;
    list.iter().try_for_each(|p| probability(meter, &p).map(drop))?;
    Ok((numbers(meter, list)?, Ranking::of(meter, list)?))
}
