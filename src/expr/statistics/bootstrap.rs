//! A percentile interval for a mean, resampling whole clusters. Its stream of draws is permanent.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use dashu_ratio::RBig;

use super::groups::group;
use super::options::{level, resamples, seed};
use super::ranks::interpolate;
use super::{mean, numbers, paired, sample};
use crate::data::{Number, Value, ten_to};
use crate::expr::functions::Arguments;
use crate::expr::meter::{ALLOCATION, Limit, Meter};
use crate::expr::paper::Clusters;
use crate::expr::unknown::{Outcome, unknown};

/// Values are added as whole multiples of a unit, each below 10²⁴, so that no sum within the limits overflows.
const GRID_DIGITS: i64 = 24;

/// SplitMix64, by Steele, Lea and Flood.
pub struct Generator(pub u64);

impl Generator {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next()) * count as u128) >> 64) as usize
    }
}

/// The rows of a cluster or of a resample.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rows {
    pub units: i128,
    count: u64,
}

impl Rows {
    fn add(&mut self, other: Self) {
        self.units += other.units;
        self.count += other.count;
    }

    /// By whole parts and then remainders, whose products cannot overflow.
    fn compare_means(&self, other: &Self) -> Ordering {
        let (m, n) = (i128::from(self.count), i128::from(other.count));
        let wholes = self.units.div_euclid(m).cmp(&other.units.div_euclid(n));
        wholes.then_with(|| (self.units.rem_euclid(m) * n).cmp(&(other.units.rem_euclid(n) * m)))
    }
}

pub fn bootstrap(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (resamples, seed, level) = (resamples(given, 2, 2000)?, seed(given, 3)?, level(given, 4)?);
    let (clusters, unit) = clusters(meter, given)?;
    meter.charge_draws((resamples as u64).saturating_mul(clusters.len() as u64))?;
    meter.charge_each(resamples, 8)?;
    let mut generator = Generator(seed);
    let mut means = vec![Rows::default(); resamples];
    for resample in &mut means {
        (0..clusters.len()).for_each(|_| resample.add(clusters[generator.below(clusters.len())]));
    }
    let at_most_zero = means.iter().filter(|mean| mean.units <= 0).count();
    let at_least_zero = means.iter().filter(|mean| mean.units >= 0).count();
    let p = meter.over(&(2 * (at_most_zero.min(at_least_zero) + 1)).into(), &(resamples + 1).into())?;
    let mut ranked = |rank: usize| {
        let Rows { units, count } = *means.select_nth_unstable_by(rank, Rows::compare_means).1;
        Value::from(Number::from(RBig::from_parts(units.into(), count.into())).times(&unit))
    };
    let tail = meter.minus(&Number::ONE, &level)?.times(&Number::HALF);
    let low = interpolate(meter, resamples, &tail, &mut ranked)?;
    let high = interpolate(meter, resamples, &Number::ONE.minus(&tail), &mut ranked)?;
    meter.charge(16 * ALLOCATION)?;
    let fields = [("estimate", mean(meter, given)?), ("low", low), ("high", high), ("p", p.min(Number::ONE).into())];
    Ok(Value::object(fields.into()).with_note(Arc::new(Clusters(clusters.len()))))
}

/// The clusters by sum and then size, an order that neither shuffling the rows nor renaming them changes; and the unit.
pub fn clusters(meter: &mut Meter, given: &Arguments) -> Outcome<(Vec<Rows>, Number)> {
    let labels = given.optional(1).filter(|labels| !labels.is_null()).map(|_| paired(given)).transpose()?;
    let xs = numbers(meter, sample(given)?)?;
    meter.charge_each(xs.len(), 12)?;
    let (groups, count) = match labels {
        Some((_, labels)) => group(meter, labels)?,
        None => ((0..xs.len()).collect(), xs.len()),
    };
    if count < 2 {
        return unknown("needs at least two clusters or items to resample");
    }
    let (units, unit) = on_grid(meter, &xs)?;
    let mut clusters = vec![Rows::default(); count];
    groups.into_iter().zip(units).for_each(|(group, units)| clusters[group].add(Rows { units, count: 1 }));
    clusters.sort_unstable();
    Ok((clusters, unit))
}

/// The values as multiples of a unit: exactly if 24 digits or a common denominator can hold them, or else rounded.
fn on_grid(meter: &mut Meter, xs: &[Number]) -> Result<(Vec<i128>, Number), Limit> {
    xs.iter().try_for_each(|x| meter.charge_number(x))?;
    let largest = xs.iter().filter(|x| !x.is_zero()).map(Number::magnitude).max().unwrap_or(0);
    let places = GRID_DIGITS - 1 - largest;
    let (mut units, mut all_exact) = (Vec::with_capacity(xs.len()), true);
    for x in xs {
        meter.charge(places.unsigned_abs() / 40 * ALLOCATION)?;
        let (rounded, exact) = x.units(places);
        units.push(rounded.try_into().expect("24 digits fit"));
        all_exact &= exact;
    }
    if !all_exact && let Some(grid) = common_denominator(meter, xs)? {
        return Ok(grid);
    }
    Ok((units, Number::scaled(1, -places as i32)))
}

fn common_denominator(meter: &mut Meter, xs: &[Number]) -> Result<Option<(Vec<i128>, Number)>, Limit> {
    let (mut common, most) = (UBig::ONE, ten_to(GRID_DIGITS as u64));
    for x in xs {
        meter.charge(ALLOCATION)?;
        let ratio = x.ratio();
        common = ratio.denominator() / (&common).gcd(ratio.denominator()) * common;
        if common >= most {
            return Ok(None);
        }
    }
    let units = |x: &Number| {
        let ratio = x.ratio();
        i128::try_from(ratio.numerator() * (&common / ratio.denominator()))
            .ok()
            .filter(|units| most > units.unsigned_abs().into())
    };
    let units: Option<Vec<i128>> = xs.iter().map(units).collect();
    Ok(units.map(|units| (units, RBig::from_parts(1.into(), common).into())))
}
