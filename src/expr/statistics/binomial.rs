//! The exact binomial test.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;

use super::options::{Alternative, alternative};
use super::probability;
use crate::data::{Number, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::Meter;
use crate::expr::power::double;
use crate::expr::unknown::{Outcome, unknown, whole};

/// The result is exact while `n` times the bits of the denominator of `p` is at most this, which also keeps it above 10⁻⁵⁰⁰⁰.
const EXACT_BITS: u64 = 16_000;
/// Two outcomes count as equally likely within one part in this many, as in R and SciPy.
const TOLERANCE: u32 = 10_000_000;

struct Test {
    k: u64,
    n: u64,
    alternative: Alternative,
}

pub fn binom_test(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (k, n, p) = (whole(given.value(0))?, whole(given.value(1))?, probability(meter, given.value(2))?);
    if !(1..=1 << 53).contains(&n) || !(0..=n).contains(&k) {
        return unknown(format!("needs n from 1 to 2⁵³ and k from 0 to n, but gets k = {k} and n = {n}"));
    }
    let test = Test { k: k as u64, n: n as u64, alternative: alternative(given, 3)? };
    meter.charge_number(p)?;
    if p.is_zero() || *p == Number::ONE {
        let certain = if p.is_zero() { 0 } else { test.n };
        Ok(Number::from(usize::from(test.counts(certain, || certain == test.k))).into())
    } else if test.n.saturating_mul(p.ratio().denominator().bit_len() as u64) <= EXACT_BITS {
        test.exactly(meter, &p.ratio()).map(Value::from)
    } else {
        test.in_doubles(meter, p).map(Value::from)
    }
}

impl Test {
    /// Whether an outcome is at least as extreme as the one observed.
    fn counts(&self, outcome: u64, is_no_likelier: impl FnOnce() -> bool) -> bool {
        match self.alternative {
            Alternative::TwoSided => is_no_likelier(),
            Alternative::Greater => outcome >= self.k,
            Alternative::Less => outcome <= self.k,
        }
    }

    /// With p = a / (a + b), outcome i has the whole weight C(n, i) aⁱ bⁿ⁻ⁱ.
    fn exactly(&self, meter: &mut Meter, p: &RBig) -> Outcome<Number> {
        let a = p.numerator().unsigned_abs();
        let b = p.denominator() - &a;
        let words = self.n * p.denominator().bit_len() as u64 / 64 + 1;
        meter.charge(100 + self.n * (16 + words) + words * words)?;
        let mut weights = vec![b.pow(self.n as usize)];
        for outcome in 0..self.n {
            weights.push(&weights[outcome as usize] * (&a * (self.n - outcome)) / (&b * (outcome + 1)));
        }
        let observed = &weights[self.k as usize];
        let bar = observed + observed / TOLERANCE;
        let extreme = weights.iter().zip(0..).filter(|(weight, outcome)| self.counts(*outcome, || **weight <= bar));
        let sum: UBig = extreme.map(|(weight, _)| weight).sum();
        Ok(RBig::from_parts(sum.into(), p.denominator().pow(self.n as usize)).into())
    }

    /// Weights relative to the mode's, by the four basic operations alone, which give the same doubles everywhere.
    fn in_doubles(&self, meter: &mut Meter, p: &Number) -> Outcome<Number> {
        let failure = meter.minus(&Number::ONE, p)?;
        let odds = double(&meter.over(p, &failure)?)?;
        let mode = (((self.n + 1) as f64 * p.to_f64()) as u64).min(self.n);
        let (n, start) = (self.n, Some((mode, 1.0)));
        let up = move |&(at, weight): &(u64, f64)| {
            (at < n).then(|| (at + 1, weight * ((n - at) as f64 / (at + 1) as f64 * odds)))
        };
        let down = move |&(at, weight): &(u64, f64)| {
            (at > 0).then(|| (at - 1, weight * (at as f64 / (n - at + 1) as f64 / odds)))
        };
        let weights = || {
            let is_weighty = |(_, weight): &(u64, f64)| *weight >= f64::MIN_POSITIVE;
            let below = std::iter::successors(start, down).skip(1).take_while(is_weighty);
            std::iter::successors(start, up).take_while(is_weighty).chain(below)
        };
        let (mut total, mut observed) = (0.0, 0.0);
        for (outcome, weight) in weights() {
            meter.charge(2)?;
            total += weight;
            if outcome == self.k {
                observed = weight;
            }
        }
        let bar = observed * (1.0 + 1.0 / f64::from(TOLERANCE));
        let extreme = weights().filter(|(outcome, weight)| self.counts(*outcome, || *weight <= bar));
        let sum = extreme.fold(0.0, |sum, (_, weight)| sum + weight);
        Number::from_f64((sum / total).min(1.0)).map_or_else(|| unknown("has no finite result as a double"), Ok)
    }
}
