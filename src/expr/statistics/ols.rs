//! Linear regression, with plain or clustered standard errors.

use dashu_int::IBig;

use super::column::{Column, fraction, product};
use super::groups::group_strictly;
use super::least_squares::Fit;
use super::options::{Alternative, alternative, level, optional_list};
use super::student::{Estimate, critical_t, root};
use super::{numbers, sample};
use crate::data::{Kind, List, Number, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::{ALLOCATION, Meter};
use crate::expr::unknown::{Outcome, unknown, wrong};

/// The fields that are lists, with one item for each coefficient.
const LISTS: [&str; 6] = ["coef", "se", "t", "p", "low", "high"];

/// The variances of the coefficients in the columns' units, each as its top over a shared bottom.
struct Variances {
    tops: Vec<IBig>,
    bottom: IBig,
    df: usize,
}

pub fn ols(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (alternative, level) = (alternative(given, 3)?, level(given, 4)?);
    let rows = sample(given)?.len();
    let columns = columns(meter, given)?;
    let fit = Fit::of(meter, &columns)?;
    let variances = match optional_list(given, 2)? {
        Some(labels) => clustered(meter, &fit, of_length(labels, rows)?)?,
        None => plain(meter, &fit, rows)?,
    };
    let df = Number::from(variances.df);
    let critical = critical_t(meter, &df, &level, alternative)?;
    let mut lists = LISTS.map(|_| Vec::new());
    for (term, top) in variances.tops.iter().enumerate() {
        let (own, outcome) = (&columns[term].scale, &columns[fit.terms()].scale);
        let value = rescaled(meter, (fit.coefficient(term), &fit.determinant), (own, outcome))?;
        let squared_scales = (product(meter, own, own)?, product(meter, outcome, outcome)?);
        let variance = rescaled(meter, (top, &variances.bottom), (&squared_scales.0, &squared_scales.1))?;
        let items = describe(meter, &Estimate { value, variance, df: df.clone() }, &critical, alternative)?;
        lists.iter_mut().zip(items).for_each(|(list, item)| list.push(item));
    }
    let unexplained = rescaled(meter, (fit.residual_squares(), &fit.determinant), (&rows.into(), fit.total_squares()))?;
    let r2 = meter.minus(&Number::ONE, &unexplained)?;
    meter.charge(24 * ALLOCATION)?;
    let mut fields: Vec<_> = LISTS.into_iter().zip(lists.map(Value::list)).collect();
    fields.extend([("r2", r2.into()), ("df", df.into()), ("n", Number::from(rows).into())]);
    Ok(Value::object(fields))
}

/// The ones of the intercept, the predictors, and last the outcome.
fn columns(meter: &mut Meter, given: &Arguments) -> Outcome<Vec<Column>> {
    let (outcome, predictors) = (sample(given)?, given.list(1)?);
    meter.charge_each(outcome.len(), 2)?;
    let mut columns = vec![Column::ones(outcome.len())];
    for value in predictors.iter().chain([given.value(0).clone()]) {
        let Kind::List(items) = value.kind() else {
            return wrong("a list of numbers as each predictor, as in `ols(ys, [xs])`", &value);
        };
        let values = numbers(meter, of_length(items, outcome.len())?)?;
        meter.charge(ALLOCATION)?;
        columns.push(Column::of(meter, &values)?);
    }
    if outcome.len() < columns.len() {
        return unknown(format!("needs at least {} rows, one more than it has coefficients", columns.len()));
    }
    Ok(columns)
}

fn of_length(list: &List, rows: usize) -> Outcome<&List> {
    if list.len() == rows {
        Ok(list)
    } else {
        unknown(format!("gets lists of unequal length, {rows} and {}", list.len()))
    }
}

fn plain(meter: &mut Meter, fit: &Fit, rows: usize) -> Outcome<Variances> {
    let df = rows - fit.terms();
    let bottom = product(meter, &fit.determinant, &fit.determinant)? * df;
    Ok(Variances { tops: fit.plain_variances(meter)?, bottom, df })
}

/// CR1: the sandwich, times G / (G − 1) × (n − 1) / (n − k).
fn clustered(meter: &mut Meter, fit: &Fit, labels: &List) -> Outcome<Variances> {
    let ((cluster_of, count), rows) = (group_strictly(meter, labels)?, labels.len());
    if count < 2 {
        return unknown("needs at least two clusters");
    }
    meter.charge_each(rows, 2)?;
    let mut order: Vec<usize> = (0..rows).collect();
    order.sort_by_key(|row| cluster_of[*row]);
    let sandwich = fit.clustered_variances(meter, order.chunk_by(|a, b| cluster_of[*a] == cluster_of[*b]))?;
    let square = product(meter, &fit.determinant, &fit.determinant)?;
    let bottom = product(meter, &square, &square)? * (count - 1) * (rows - fit.terms());
    Ok(Variances { tops: sandwich.into_iter().map(|top| top * count * (rows - 1)).collect(), bottom, df: count - 1 })
}

/// The product of two fractions, each given as its top and bottom.
fn rescaled(meter: &mut Meter, value: (&IBig, &IBig), factor: (&IBig, &IBig)) -> Outcome<Number> {
    let (top, bottom) = (product(meter, value.0, factor.0)?, product(meter, value.1, factor.1)?);
    Ok(fraction(meter, top, bottom)?)
}

/// One coefficient's items of [`LISTS`]. Without any error the coefficient stands, but there is no test of it.
fn describe(
    meter: &mut Meter,
    estimate: &Estimate,
    critical: &Number,
    alternative: Alternative,
) -> Outcome<[Value; 6]> {
    let (coefficient, error) = (estimate.value.clone().into(), root(meter, &estimate.variance)?.into());
    if estimate.variance.is_zero() {
        let untested = Value::unknown("`ols` finds a standard error of zero, which leaves nothing to test against");
        return Ok([coefficient, error, untested.clone(), untested.clone(), untested.clone(), untested]);
    }
    let (t, p) = (estimate.t(meter, &Number::ZERO)?, estimate.p(meter, &Number::ZERO, alternative)?);
    let (low, high) = estimate.interval(meter, critical, alternative)?;
    Ok([coefficient, error, t.into(), p.into(), low, high])
}
