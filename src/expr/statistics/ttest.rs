//! Tests of one mean or of the difference of two: the t-test, and two one-sided ones for equivalence.

use dashu_int::IBig;

use super::column::{Column, fraction, product, sum, sum_of_products};
use super::options::{Alternative, alternative, level, optional_list};
use super::student::{Estimate, critical_t, standardized};
use super::{numbers, paired, record, sample};
use crate::data::{List, Number, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::{Limit, Meter};
use crate::expr::unknown::{Outcome, boolean, list, number, unknown, wrong};

pub fn ttest(meter: &mut Meter, given: &Arguments) -> Outcome {
    let mu = given.optional(2).map_or(Ok(&Number::ZERO), number)?;
    let (alternative, level) = (alternative(given, 5)?, level(given, 6)?);
    let comparison = Comparison::of(meter, given, flag(given, 3)?, flag(given, 4)?)?;
    let (t, p) = (comparison.estimate.t(meter, mu)?, comparison.estimate.p(meter, mu, alternative)?);
    comparison.report(meter, (t, p), mu, &level, alternative)
}

pub fn tost(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (low, high) = bounds(meter, given.value(2))?;
    let level = if given.optional(4).is_some() { level(given, 4)? } else { Number::scaled(9, -1) };
    let comparison = Comparison::of(meter, given, flag(given, 3)?, false)?;
    let estimate = &comparison.estimate;
    // The test against the nearer bound has the larger p-value.
    let middle = meter.plus(&low, &high)?.times(&Number::HALF);
    let is_nearer_low = meter.compare(&estimate.value, &middle)?.is_le();
    let (bound, side) = if is_nearer_low { (low, Alternative::Greater) } else { (high, Alternative::Less) };
    let (t, p) = (estimate.t(meter, &bound)?, estimate.p(meter, &bound, side)?);
    comparison.report(meter, (t, p), &Number::ZERO, &level, Alternative::TwoSided)
}

fn flag(given: &Arguments, position: usize) -> Outcome<bool> {
    given.optional(position).map_or(Ok(false), boolean)
}

fn bounds(meter: &mut Meter, value: &Value) -> Outcome<(Number, Number)> {
    let Some(pair) = list(value).ok().filter(|list| list.len() == 2) else {
        return wrong("`bounds` as two numbers, such as [-0.2, 0.2]", value);
    };
    let (low, high) = (number(&pair.at(0))?.clone(), number(&pair.at(1))?.clone());
    if meter.compare(&low, &high)?.is_ge() {
        return unknown("needs its first bound to be below its second");
    }
    Ok((low, high))
}

/// A sample, reduced to what the tests need.
struct Summary {
    count: usize,
    mean: Number,
    /// The sum of squared distances from the mean.
    squares: Number,
}

impl Summary {
    fn of(meter: &mut Meter, list: &List) -> Outcome<Self> {
        let values = numbers(meter, list)?;
        let column = Column::of(meter, &values)?;
        Ok(Self::of_column(meter, &column)?)
    }

    fn of_column(meter: &mut Meter, Column { units, scale, .. }: &Column) -> Result<Self, Limit> {
        let (total, squares) = (sum(meter, units)?, sum_of_products(meter, units.iter().zip(units))?);
        let divisor = scale * units.len();
        let spread = squares * units.len() - product(meter, &total, &total)?;
        let spread_divisor = product(meter, &divisor, scale)?;
        let squares = fraction(meter, spread, spread_divisor)?;
        Ok(Self { count: units.len(), mean: fraction(meter, total, divisor)?, squares })
    }

    fn of_differences(meter: &mut Meter, xs: &List, ys: &List) -> Outcome<Self> {
        let (mut values, ys) = (numbers(meter, xs)?, numbers(meter, ys)?);
        let count = ys.len();
        values.extend(ys);
        let mut column = Column::of(meter, &values)?;
        if column.is_rounded {
            // Rounding each side would make equal differences vary.
            let differences = (0..count).map(|row| meter.minus(&values[row], &values[count + row]));
            let differences = differences.collect::<Result<Vec<_>, _>>()?;
            column = Column::of(meter, &differences)?;
        } else {
            let ys: Vec<IBig> = column.units.split_off(count);
            column.units.iter_mut().zip(ys).for_each(|(x, y)| *x -= y);
        }
        Ok(Self::of_column(meter, &column)?)
    }

    fn variance_of_mean(&self, meter: &mut Meter) -> Outcome<Number> {
        meter.over(&self.squares, &Number::from(self.count).times(&(self.count - 1).into()))
    }
}

/// A mean or a difference of means, with the variance of single rows by which Cohen's d measures it.
struct Comparison {
    estimate: Estimate,
    row_variance: Number,
    count: usize,
}

impl Comparison {
    fn of(meter: &mut Meter, given: &Arguments, is_paired: bool, is_pooled: bool) -> Outcome<Self> {
        let has_ys = optional_list(given, 1)?.is_some();
        match (has_ys, is_paired) {
            (false, true) => unknown("needs `ys` to pair with"),
            (false, false) => {
                let xs = Summary::of(meter, sample(given)?)?;
                Self::one_sample(meter, xs, "gets a list that does not vary")
            }
            (true, true) => {
                let (xs, ys) = paired(given)?;
                let differences = Summary::of_differences(meter, xs, ys)?;
                Self::one_sample(meter, differences, "gets pairs whose difference does not vary")
            }
            (true, false) if given.list(1)?.is_empty() => unknown("has no items to go through"),
            (true, false) => {
                let (xs, ys) = (Summary::of(meter, sample(given)?)?, Summary::of(meter, given.list(1)?)?);
                Self::two_samples(meter, &xs, &ys, is_pooled)
            }
        }
    }

    fn one_sample(meter: &mut Meter, xs: Summary, if_constant: &str) -> Outcome<Self> {
        if xs.count < 2 {
            return unknown("needs at least two items");
        } else if xs.squares.is_zero() {
            return unknown(if_constant);
        }
        let df = Number::from(xs.count - 1);
        let (variance, row_variance) = (xs.variance_of_mean(meter)?, meter.over(&xs.squares, &df)?);
        Ok(Self { estimate: Estimate { value: xs.mean, variance, df }, row_variance, count: xs.count })
    }

    fn two_samples(meter: &mut Meter, xs: &Summary, ys: &Summary, is_pooled: bool) -> Outcome<Self> {
        let (count, squares) = (xs.count + ys.count, meter.plus(&xs.squares, &ys.squares)?);
        if !is_pooled && xs.count.min(ys.count) < 2 {
            return unknown("needs at least two items in each list");
        } else if count < 3 {
            return unknown("needs at least three items in all");
        } else if squares.is_zero() {
            return unknown("gets two lists of which neither varies");
        }
        let row_variance = meter.over(&squares, &(count - 2).into())?;
        let (variance, df) = if is_pooled {
            let weight = meter.over(&count.into(), &Number::from(xs.count).times(&ys.count.into()))?;
            (meter.times(&row_variance, &weight)?, (count - 2).into())
        } else {
            welch(meter, xs, ys)?
        };
        Ok(Self { estimate: Estimate { value: meter.minus(&xs.mean, &ys.mean)?, variance, df }, row_variance, count })
    }

    fn report(
        self,
        meter: &mut Meter,
        (t, p): (Number, Number),
        null: &Number,
        level: &Number,
        alternative: Alternative,
    ) -> Outcome {
        let critical = critical_t(meter, &self.estimate.df, level, alternative)?;
        let (low, high) = self.estimate.interval(meter, &critical, alternative)?;
        let effect = meter.minus(&self.estimate.value, null)?;
        let d = standardized(meter, &effect, &self.row_variance)?;
        let fields = [
            ("estimate", self.estimate.value.into()),
            ("t", t.into()),
            ("df", self.estimate.df.into()),
            ("p", p.into()),
            ("low", low),
            ("high", high),
            ("d", d.into()),
            ("n", Number::from(self.count).into()),
        ];
        record(meter, fields)
    }
}

/// The variance of the difference of two means, and the degrees of freedom of Welch and Satterthwaite.
fn welch(meter: &mut Meter, xs: &Summary, ys: &Summary) -> Outcome<(Number, Number)> {
    let (of_xs, of_ys) = (xs.variance_of_mean(meter)?, ys.variance_of_mean(meter)?);
    let variance = meter.plus(&of_xs, &of_ys)?;
    let mut inverse_df = Number::ZERO;
    for (part, count) in [(of_xs, xs.count), (of_ys, ys.count)] {
        let share = meter.over(&part, &variance)?;
        let square = meter.times(&share, &share)?;
        let term = meter.over(&square, &(count - 1).into())?;
        inverse_df = meter.plus(&inverse_df, &term)?;
    }
    Ok((variance, meter.over(&Number::ONE, &inverse_df)?))
}
