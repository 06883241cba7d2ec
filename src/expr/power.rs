//! Powers, roots and logarithms: exact where they are rational by construction, and otherwise through doubles.

use dashu_int::ops::{SquareRootRem, UnsignedAbs};
use dashu_ratio::RBig;

use super::meter::{ALLOCATION, Limit, Meter};
use super::unknown::{Outcome, unknown};
use crate::data::{MAX_EXPONENT, Number};

pub fn power(meter: &mut Meter, base: &Number, exponent: &Number) -> Outcome<Number> {
    meter.charge_number(base)?;
    meter.charge_number(exponent)?;
    if base.is_zero() && exponent.sign().is_lt() {
        unknown("divides by zero")
    } else if exponent.ratio().is_int() {
        whole_power(meter, base, exponent)
    } else if base.sign().is_lt() {
        unknown("takes a root of a negative number")
    } else if *exponent == Number::HALF {
        sqrt(meter, base)
    } else {
        let exponent = double(exponent)?;
        through_double(meter, base, |base| libm::pow(base, exponent))
    }
}

fn whole_power(meter: &mut Meter, base: &Number, exponent: &Number) -> Outcome<Number> {
    if exponent.is_zero() {
        return Ok(Number::ONE);
    } else if base.is_zero() || base.abs() == Number::ONE {
        let is_even = exponent.times(&Number::HALF).ratio().is_int();
        return Ok(if is_even { base.abs() } else { base.clone() });
    }
    // A first look spares the work; the exact check follows on the result.
    let magnitude = base.magnitude();
    let digits = libm::log10(base.abs().times(&Number::scaled(1, -magnitude as i32)).to_f64()) + magnitude as f64;
    if (digits * exponent.to_f64()).abs() > (MAX_EXPONENT + 10) as f64 {
        return Err(Limit::EXPONENT.into());
    }
    let times = exponent.whole().and_then(|times| i32::try_from(times).ok()).ok_or(Limit::STEPS)?;
    if times == 2 && base.words() == 0 {
        return Ok(meter.times(base, base)?);
    }
    let ratio = base.ratio();
    let bits = dashu_int::ops::BitTest::bit_len(&(ratio.numerator().unsigned_abs() * ratio.denominator())) as u64;
    let words = bits.saturating_mul(times.unsigned_abs().into()) / 64 + 1;
    meter.charge_words(words, words / 8)?;
    let result = Number::from(ratio.pow(times as isize));
    Ok(Some(result).filter(Number::is_within_limit).ok_or(Limit::EXPONENT)?)
}

/// Exact for the square of a rational, so that `sqrt(0.0049) >= 0.07` holds.
pub fn sqrt(meter: &mut Meter, number: &Number) -> Outcome<Number> {
    if number.sign().is_lt() {
        return unknown("takes the root of a negative number");
    }
    meter.charge_words(number.words(), number.words() / 8)?;
    let ratio = number.ratio();
    let (top, top_left) = ratio.numerator().unsigned_abs().sqrt_rem();
    let (bottom, bottom_left) = ratio.denominator().sqrt_rem();
    if top_left.is_zero() && bottom_left.is_zero() {
        meter.charge(ALLOCATION)?;
        return Ok(RBig::from_parts(top.into(), bottom).into());
    }
    through_double(meter, number, libm::sqrt)
}

pub fn logarithm(meter: &mut Meter, number: &Number, function: impl FnOnce(f64) -> f64) -> Outcome<Number> {
    if number.sign().is_le() {
        return unknown("takes the logarithm of a number that is not above zero");
    }
    through_double(meter, number, function)
}

/// Applies a function to the nearest double, and takes its result as the shortest decimal that stands for it.
pub fn through_double(meter: &mut Meter, number: &Number, function: impl FnOnce(f64) -> f64) -> Outcome<Number> {
    meter.charge(ALLOCATION)?;
    meter.charge_number(number)?;
    Number::from_f64(function(double(number)?)).map_or_else(|| unknown("has no finite result as a double"), Ok)
}

pub fn double(number: &Number) -> Outcome<f64> {
    let double = number.to_f64();
    if double.is_finite() && (double != 0.0 || number.is_zero()) {
        Ok(double)
    } else {
        unknown("needs a number within the range of doubles")
    }
}
