//! A list of numbers as whole multiples of one fraction, so that sums of products need no rational arithmetic.

use dashu_int::ops::{BitTest, Gcd};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::data::{Number, ten_to};
use crate::expr::meter::{ALLOCATION, Limit, Meter};

/// A common denominator is kept if it has at most this many bits, or at most [`MAX_BITS_OF_ALL_ROWS`] over all rows.
const MAX_BITS: usize = 256;
const MAX_BITS_OF_ALL_ROWS: usize = 1 << 20;
/// How many digits of its range a rounded column keeps.
pub const ROUNDED_DIGITS: i64 = 50;

/// Each value is its `units` over `scale`.
pub struct Column {
    pub units: Vec<IBig>,
    pub scale: IBig,
    pub is_rounded: bool,
}

impl Column {
    pub fn of(meter: &mut Meter, values: &[Number]) -> Result<Self, Limit> {
        match common_denominator(meter, values)? {
            Some(denominator) => Self::exact(meter, values, denominator),
            None => Self::rounded(meter, values),
        }
    }

    pub fn ones(count: usize) -> Self {
        Self { units: vec![IBig::ONE; count], scale: IBig::ONE, is_rounded: false }
    }

    fn exact(meter: &mut Meter, values: &[Number], denominator: UBig) -> Result<Self, Limit> {
        let exponents = values.iter().filter_map(|value| match value {
            Number::Decimal { exponent, .. } => Some(*exponent),
            Number::Ratio(_) => None,
        });
        let (least, most) = exponents.fold((0, 0), |(least, most), exponent| (exponent.min(least), exponent.max(most)));
        let power = ten_to(least.unsigned_abs().into());
        let first_factor = IBig::from(&denominator / (&denominator).gcd(&power));
        let scale = &first_factor * IBig::from(power);
        let mut factors = vec![first_factor];
        for at in 0..(most - least) as usize {
            meter.charge(1 + words(&factors[at]))?;
            factors.push(&factors[at] * 10);
        }
        let mut units = Vec::with_capacity(values.len());
        for value in values {
            let whole = match value {
                Number::Decimal { mantissa, exponent } => &factors[(exponent - least) as usize] * IBig::from(*mantissa),
                Number::Ratio(ratio) => {
                    meter.charge(4 + words(&scale) * value.words() / 16)?;
                    &scale / ratio.denominator() * ratio.numerator()
                }
            };
            meter.charge(words(&whole))?;
            units.push(whole);
        }
        Ok(Self { units, scale, is_rounded: false })
    }

    /// The digits are counted from the range, so an offset that all values share costs none of them.
    fn rounded(meter: &mut Meter, values: &[Number]) -> Result<Self, Limit> {
        values.iter().try_for_each(|value| meter.charge(12 + value.words() * value.words() / 16))?;
        let (least, most) =
            (values.iter().min().unwrap_or(&Number::ZERO), values.iter().max().unwrap_or(&Number::ZERO));
        let range = if least == most { most.clone() } else { meter.minus(most, least)? };
        let places = (ROUNDED_DIGITS - 1 - range.magnitude()).max(0);
        let mut units = Vec::with_capacity(values.len());
        for value in values {
            let whole = value.units(places).0;
            meter.charge(words(&whole) + places as u64 / 20)?;
            units.push(whole);
        }
        Ok(Self { units, scale: ten_to(places as u64).into(), is_rounded: true })
    }
}

/// The common denominator of the values that are not short decimals. `None` if it is too long for so many rows.
fn common_denominator(meter: &mut Meter, values: &[Number]) -> Result<Option<UBig>, Limit> {
    let most_bits = MAX_BITS.max(MAX_BITS_OF_ALL_ROWS / values.len().max(1));
    let mut common = UBig::ONE;
    for value in values {
        let Number::Ratio(ratio) = value else { continue };
        meter.charge(2 + common.bit_len() as u64 / 64 * value.words() / 16)?;
        if !(&common % ratio.denominator()).is_zero() {
            meter.charge_words(common.bit_len() as u64 / 64, value.words())?;
            common = ratio.denominator() / (&common).gcd(ratio.denominator()) * common;
            if common.bit_len() > most_bits {
                return Ok(None);
            }
        }
    }
    Ok(Some(common))
}

pub fn words(whole: &IBig) -> u64 {
    whole.bit_len() as u64 / 64
}

pub fn product(meter: &mut Meter, a: &IBig, b: &IBig) -> Result<IBig, Limit> {
    meter.charge(1 + (words(a) + 1) * (words(b) + 1) / 64)?;
    Ok(a * b)
}

/// `top / bottom`, where `bottom` is above zero.
pub fn fraction(meter: &mut Meter, top: IBig, bottom: IBig) -> Result<Number, Limit> {
    meter.charge(ALLOCATION)?;
    meter.charge_words(words(&top), words(&bottom))?;
    Some(Number::from(RBig::from_parts_signed(top, bottom))).filter(Number::is_within_limit).ok_or(Limit::EXPONENT)
}

pub fn sum(meter: &mut Meter, units: &[IBig]) -> Result<IBig, Limit> {
    let one = IBig::ONE;
    sum_of_products(meter, units.iter().map(|whole| (whole, &one)))
}

/// Factors below 2¹⁰⁰ are multiplied in halves of 50 bits, whose products add up without the heap. Those sums hold 2²⁵
/// rows, which is more than the meter lets a column have.
pub fn sum_of_products<'a>(
    meter: &mut Meter,
    pairs: impl ExactSizeIterator<Item = (&'a IBig, &'a IBig)>,
) -> Result<IBig, Limit> {
    meter.charge(1 + pairs.len() as u64 / 4)?;
    let (mut high, mut middle, mut low, mut long) = (0i128, 0i128, 0i128, IBig::ZERO);
    for (a, b) in pairs {
        if let (Some((a_high, a_low)), Some((b_high, b_low))) = (halves(a), halves(b)) {
            high += a_high * b_high;
            middle += a_high * b_low + a_low * b_high;
            low += a_low * b_low;
        } else {
            long += product(meter, a, b)?;
        }
    }
    Ok((((IBig::from(high) << 50) + middle) << 50) + low + long)
}

fn halves(whole: &IBig) -> Option<(i128, i128)> {
    let whole = i128::try_from(whole).ok().filter(|whole| whole.unsigned_abs() < 1 << 100)?;
    Some((whole >> 50, whole & ((1 << 50) - 1)))
}
