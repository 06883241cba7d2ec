//! Tails of the normal and chi-squared distributions, by `libm` alone, so that every machine gives the same bits.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use super::options::Alternative;
use crate::data::Number;
use crate::expr::meter::{ALLOCATION, Meter};
use crate::expr::power::double;
use crate::expr::unknown::{Outcome, unknown};

pub fn from_double(double: f64) -> Outcome<Number> {
    Number::from_f64(double).map_or_else(|| unknown("has no finite result as a double"), Ok)
}

/// A tail that is too small for a double is given as an upper bound, since no outcome that was observed has p = 0.
pub fn p_value(tail: f64) -> Outcome<Number> {
    from_double(tail.clamp(f64::MIN_POSITIVE, 1.0))
}

fn above(z: f64) -> f64 {
    libm::erfc(z * FRAC_1_SQRT_2) / 2.0
}

pub fn normal_p(meter: &mut Meter, z: f64, alternative: Alternative) -> Outcome<Number> {
    meter.charge(2 * ALLOCATION)?;
    p_value(match alternative {
        Alternative::TwoSided => 2.0 * above(z.abs()),
        Alternative::Greater => above(z),
        Alternative::Less => above(-z),
    })
}

/// How many standard errors an interval at this level reaches from its estimate.
pub fn critical_z(meter: &mut Meter, level: &Number, alternative: Alternative) -> Outcome<f64> {
    meter.charge(16 * ALLOCATION)?;
    let central = match alternative {
        Alternative::TwoSided => level.clone(),
        _ => meter.minus(&level.plus(level), &Number::ONE)?,
    };
    // Both shares are taken from the exact level, so that neither loses digits near 0 or 1.
    let (inside, outside) = (double(&central.abs())?, double(&meter.minus(&Number::ONE, &central.abs())?)?);
    let is_too_short =
        |z: f64| if inside < 0.5 { libm::erf(z * FRAC_1_SQRT_2) < inside } else { 2.0 * above(z) > outside };
    // Positive doubles are ordered as their bits are.
    let (mut low, mut high) = (0, 40f64.to_bits());
    while low < high {
        let middle = low.midpoint(high);
        if is_too_short(f64::from_bits(middle)) { low = middle + 1 } else { high = middle }
    }
    Ok(if central.sign().is_lt() { -f64::from_bits(low) } else { f64::from_bits(low) })
}

/// With whole degrees of freedom the tail is a finite sum of positive terms, so nothing cancels and nothing has to converge.
pub fn chi_squared_p(meter: &mut Meter, statistic: f64, df: usize) -> Outcome<Number> {
    meter.charge(2 * ALLOCATION + 4 * df as u64)?;
    let half = statistic / 2.0;
    if half == 0.0 {
        return Ok(Number::ONE);
    }
    let (first, offset) = if df % 2 == 1 { (libm::erfc(libm::sqrt(half)), 0.5) } else { (0.0, 0.0) };
    p_value((0..df / 2).fold(first, |sum, k| sum + poisson_term(k as f64 + offset, half)))
}

/// `meanᵏ e⁻ᵐᵉᵃⁿ / Γ(k + 1)`. For large k, Stirling's series lets the large logarithms cancel before they are rounded.
fn poisson_term(k: f64, mean: f64) -> f64 {
    if k < 50.0 {
        return libm::exp(k * libm::log(mean) - mean - libm::lgamma(k + 1.0));
    }
    let series = (1.0 / 12.0 - (1.0 / 360.0 - 1.0 / (1260.0 * k * k)) / (k * k)) / k;
    let log_ratio = if k < mean / 2.0 { libm::log(k / mean) } else { libm::log1p((k - mean) / mean) };
    libm::exp(k - mean - k * log_ratio - series) / libm::sqrt(TAU * k)
}
