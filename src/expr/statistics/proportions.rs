//! An interval for one proportion, and a test of two that are measured on the same rows.

use dashu_int::UBig;

use super::discrete::{CountTest, EXACT_BITS};
use super::normal::{critical_z, from_double};
use super::options::{Alternative, alternative, level};
use super::ranks::truths;
use super::tables::count;
use super::{fraction, paired, record};
use crate::data::Number;
use crate::expr::functions::Arguments;
use crate::expr::meter::Meter;
use crate::expr::unknown::{Outcome, unknown};

pub fn proportion(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (k, n) = (count(given.value(0))?, count(given.value(1))?);
    if n == 0 || k > n {
        return unknown(format!("needs n of at least 1 and k from 0 to n, but gets k = {k} and n = {n}"));
    }
    let (alternative, level) = (alternative(given, 2)?, level(given, 3)?);
    let z = critical_z(meter, &level, alternative)?;
    let end = |z: f64| {
        // For huge counts, rounding could put an end on the wrong side of the estimate.
        let own_side = if z < 0.0 { Number::min } else { Number::max };
        if z == 0.0 {
            return Ok(fraction(k, n));
        }
        from_double(wilson_end(k as f64, n as f64, z)).map(|end| own_side(end, fraction(k, n)))
    };
    let low = if alternative == Alternative::Less { Number::ZERO } else { end(-z)? };
    let high = if alternative == Alternative::Greater { Number::ONE } else { end(z)? };
    let fields = [("estimate", fraction(k, n)), ("low", low), ("high", high), ("n", fraction(n, 1u8))];
    record(meter, fields)
}

/// The proportion that lies z of its own standard errors above k / n. The two roots multiply to k² / (n (n + z²)),
/// which gives the lower one without a subtraction.
fn wilson_end(k: f64, n: f64, z: f64) -> f64 {
    let upper = k + z * z / 2.0 + z.abs() * libm::sqrt(k * (n - k) / n + z * z / 4.0);
    match z < 0.0 {
        true if k == 0.0 => 0.0,
        true => k / n * (k / upper),
        false if k == n => 1.0,
        false => (upper / (n + z * z)).min(1.0),
    }
}

/// The binomial test, at one half, of the pairs that disagree.
pub fn mcnemar(meter: &mut Meter, given: &Arguments) -> Outcome {
    let ((a, b), alternative) = (paired(given)?, alternative(given, 2)?);
    let (a, b) = (truths(meter, a)?, truths(meter, b)?);
    let only = |one: &[bool], other: &[bool]| one.iter().zip(other).filter(|(one, other)| **one && !**other).count();
    let (only_a, only_b) = (only(&a, &b), only(&b, &a));
    let most = (only_a + only_b) as u64;
    let ratio = |x: u64| ((most - x).into(), (x + 1).into());
    let test = CountTest { observed: only_a as u64, most, ratio, alternative };
    let p = if most <= EXACT_BITS {
        test.exactly(meter, most, || UBig::ONE)?
    } else {
        test.in_doubles(meter, most / 2, most as f64 / 4.0)?
    };
    record(meter, [("p", p), ("only_a", only_a.into()), ("only_b", only_b.into()), ("n", a.len().into())])
}
