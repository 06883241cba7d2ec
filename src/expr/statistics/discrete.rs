//! The p-value of a count, from a distribution with one peak that is given by the ratios of neighbouring outcomes.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::normal::p_value;
use super::options::Alternative;
use crate::data::Number;
use crate::expr::meter::Meter;
use crate::expr::unknown::Outcome;

/// A p-value is exact while its denominator has at most this many bits, which also keeps it above 10⁻⁵⁰⁰⁰.
pub const EXACT_BITS: u64 = 16_000;
/// In doubles, outcomes this close count as equally likely. It is well above the rounding error of the longest walk.
const TOLERANCE: f64 = 1e-10;
/// The peak's weight is large, so that a tail of 10⁻³⁰⁸ keeps all its digits.
const PEAK_WEIGHT: f64 = 1e200;
const NEGLIGIBLE_WEIGHT: f64 = 1e-140;

/// A test of a count whose outcomes run from 0 to `most`.
pub struct CountTest<F> {
    pub observed: u64,
    pub most: u64,
    /// How much likelier `x + 1` is than `x`, as a numerator and a denominator.
    pub ratio: F,
    pub alternative: Alternative,
}

pub fn choose(n: u64, k: u64) -> UBig {
    (0..k).fold(UBig::ONE, |ways, taken| ways * (n - taken) / (taken + 1))
}

impl<F: Fn(u64) -> (u128, u128)> CountTest<F> {
    fn is_as_extreme(&self, outcome: u64, is_no_likelier: bool) -> bool {
        match self.alternative {
            Alternative::TwoSided => is_no_likelier,
            Alternative::Greater => outcome >= self.observed,
            Alternative::Less => outcome <= self.observed,
        }
    }

    /// `first` gives a weight for outcome 0 that makes every weight a whole number of at most `bits` bits.
    pub fn exactly(&self, meter: &mut Meter, bits: u64, first: impl FnOnce() -> UBig) -> Outcome<Number> {
        let words = bits / 64 + 1;
        meter.charge(100 + self.most * (16 + words) + words * words)?;
        let mut weights = vec![first()];
        for outcome in 0..self.most {
            let (top, bottom) = (self.ratio)(outcome);
            weights.push(&weights[outcome as usize] * top / bottom);
        }
        let bar = &weights[self.observed as usize];
        let extreme = weights.iter().zip(0..).filter(|(weight, outcome)| self.is_as_extreme(*outcome, *weight <= bar));
        let sum: UBig = extreme.map(|(weight, _)| weight).sum();
        Ok(RBig::from_parts(sum.into(), weights.iter().sum()).into())
    }

    /// Walks outwards from `peak`, the likeliest outcome, for some 40 standard deviations each way.
    pub fn in_doubles(&self, meter: &mut Meter, peak: u64, variance: f64) -> Outcome<Number> {
        meter.charge(4000 + (400.0 * libm::sqrt(variance)) as u64)?;
        let ratio = |outcome: u64| {
            let (top, bottom) = (self.ratio)(outcome);
            top as f64 / bottom as f64
        };
        let up = |&(at, weight): &(u64, f64)| (at < self.most).then(|| (at + 1, weight * ratio(at)));
        let down = |&(at, weight): &(u64, f64)| (at > 0).then(|| (at - 1, weight / ratio(at - 1)));
        let weights = || {
            let (start, matters) = (Some((peak, PEAK_WEIGHT)), |(_, weight): &(u64, f64)| *weight > NEGLIGIBLE_WEIGHT);
            let below = std::iter::successors(start, down).skip(1).take_while(matters);
            std::iter::successors(start, up).take_while(matters).chain(below)
        };
        let observed = weights().find(|(outcome, _)| *outcome == self.observed);
        let bar = observed.map_or(0.0, |(_, weight)| weight * (1.0 + TOLERANCE));
        let (mut extreme, mut total) = (0.0, 0.0);
        for (outcome, weight) in weights() {
            total += weight;
            if self.is_as_extreme(outcome, weight <= bar) {
                extreme += weight;
            }
        }
        p_value(extreme / total)
    }
}
