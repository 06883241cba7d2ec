//! A test of a mean against zero, by flipping the signs of whole clusters. Its stream of draws is permanent.

use super::bootstrap::{Generator, clusters};
use super::groups::group_strictly;
use super::options::{Alternative, alternative, optional_list, resamples, seed};
use super::{fraction, mean, record};
use crate::data::Number;
use crate::expr::functions::Arguments;
use crate::expr::meter::Meter;
use crate::expr::unknown::Outcome;

pub fn permutation(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (resamples, seed, alternative) = (resamples(given, 2, 9999)?, seed(given, 3)?, alternative(given, 4)?);
    if let Some(labels) = optional_list(given, 1)? {
        // `clusters` is the bootstrap's, which lets more through.
        group_strictly(meter, labels)?;
    }
    let sums: Vec<i128> = clusters(meter, given)?.0.iter().map(|cluster| cluster.units).collect();
    let p = Flips::of(&sums, alternative).p(meter, resamples as u64, seed)?;
    let fields = [("estimate", mean(meter, given)?), ("p", p.into()), ("n", Number::from(given.list(0)?.len()).into())];
    record(meter, fields)
}

struct Flips {
    /// The clusters' sums without their signs, in rising order, so that `a - b` and `b - a` meet the same flips.
    sizes: Vec<i128>,
    all_positive: i128,
    observed: i128,
    alternative: Alternative,
}

impl Flips {
    fn of(sums: &[i128], alternative: Alternative) -> Self {
        let mut sizes: Vec<i128> = sums.iter().map(|sum| sum.abs()).collect();
        sizes.sort_unstable();
        Self { all_positive: sizes.iter().sum(), sizes, observed: sums.iter().sum(), alternative }
    }

    fn p(&self, meter: &mut Meter, resamples: u64, seed: u64) -> Outcome<Number> {
        let count = self.sizes.len() as u64;
        let every_flip = (count < 64).then(|| 1u64 << count).filter(|flips| *flips <= resamples);
        meter.charge_draws(every_flip.unwrap_or(resamples).saturating_mul(8 + count / 2))?;
        if let Some(flips) = every_flip {
            return Ok(fraction((0..flips).filter(|signs| self.is_as_extreme(|| *signs)).count(), flips));
        }
        let mut generator = Generator(seed);
        let extreme = (0..resamples).filter(|_| self.is_as_extreme(|| generator.next())).count();
        Ok(fraction(extreme + 1, resamples + 1))
    }

    /// `signs` gives one bit for each of the next 64 clusters, from the lowest bit up. A 1 makes the cluster negative.
    fn is_as_extreme(&self, mut signs: impl FnMut() -> u64) -> bool {
        let mut negative = 0;
        for sizes in self.sizes.chunks(64) {
            let mut bits = signs() & (u64::MAX >> (64 - sizes.len()));
            while bits != 0 {
                negative += sizes[bits.trailing_zeros() as usize];
                bits &= bits - 1;
            }
        }
        let sum = self.all_positive - 2 * negative;
        match self.alternative {
            Alternative::TwoSided => sum.abs() >= self.observed.abs(),
            Alternative::Greater => sum >= self.observed,
            Alternative::Less => sum <= self.observed,
        }
    }
}
