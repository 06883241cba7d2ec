//! Exact rational numbers, with a form that needs no heap for the decimals that files hold.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// The limit on the decimal exponent of any number, read or computed.
pub const MAX_EXPONENT: i64 = 5000;

/// A rational. One number may have several forms; equality, order and hash go by its value.
#[derive(Clone, Debug)]
pub enum Number {
    /// `mantissa × 10^exponent`.
    Decimal {
        mantissa: i64,
        exponent: i32,
    },
    Ratio(Arc<RBig>),
}

const POWERS: [i128; 39] = {
    let mut powers = [1; 39];
    let mut at = 1;
    while at < powers.len() {
        powers[at] = powers[at - 1] * 10;
        at += 1;
    }
    powers
};

pub fn ten_to(exponent: u64) -> UBig {
    match POWERS.get(exponent as usize) {
        Some(power) => UBig::from(power.unsigned_abs()),
        None => UBig::from(10u8).pow(exponent as usize),
    }
}

impl Number {
    pub const ZERO: Self = Self::Decimal { mantissa: 0, exponent: 0 };
    pub const ONE: Self = Self::Decimal { mantissa: 1, exponent: 0 };
    pub const HALF: Self = Self::Decimal { mantissa: 5, exponent: -1 };

    /// `mantissa × 10^exponent`.
    #[inline]
    pub fn scaled(mantissa: i128, exponent: i32) -> Self {
        match i64::try_from(mantissa) {
            Ok(0) => Self::ZERO,
            Ok(mantissa) => Self::Decimal { mantissa, exponent },
            Err(_) => Self::scaled_big(mantissa.into(), exponent.into()),
        }
    }

    #[inline(never)]
    pub fn scaled_big(mantissa: IBig, exponent: i64) -> Self {
        match i64::try_from(&mantissa) {
            Ok(small) => Self::scaled(small.into(), exponent as i32),
            Err(_) => ratio_of(mantissa, exponent).into(),
        }
    }

    pub fn ratio(&self) -> Arc<RBig> {
        match self {
            Self::Decimal { mantissa, exponent } => Arc::new(ratio_of((*mantissa).into(), (*exponent).into())),
            Self::Ratio(ratio) => ratio.clone(),
        }
    }

    /// About how many machine words its numerator and denominator take; 0 for an everyday decimal.
    #[inline(always)]
    pub fn words(&self) -> u64 {
        match self {
            Self::Decimal { exponent, .. } => u64::from(exponent.unsigned_abs() / 40) * 2,
            Self::Ratio(ratio) => words_of(ratio),
        }
    }

    pub fn sign(&self) -> Ordering {
        match self {
            Self::Decimal { mantissa, .. } => mantissa.cmp(&0),
            Self::Ratio(ratio) => ratio.numerator().cmp(&IBig::ZERO),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.sign().is_eq()
    }

    pub fn abs(&self) -> Self {
        if self.sign().is_lt() { self.negated() } else { self.clone() }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Decimal { mantissa, exponent } => Self::scaled(-i128::from(*mantissa), *exponent),
            Self::Ratio(ratio) => (-&**ratio).into(),
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        match self.aligned(other) {
            Some((a, b, exponent)) => Self::scaled(a + b, exponent),
            None => (&*self.ratio() + &*other.ratio()).into(),
        }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Decimal { mantissa: a, exponent: m }, Self::Decimal { mantissa: b, exponent: n }) => {
                Self::scaled(i128::from(*a) * i128::from(*b), m + n)
            }
            _ => (&*self.ratio() * &*other.ratio()).into(),
        }
    }

    /// `None` for a division by zero.
    pub fn over(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| (&*self.ratio() / &*other.ratio()).into())
    }

    /// Two decimals as multiples of one power of ten, if their sum and difference fit.
    fn aligned(&self, other: &Self) -> Option<(i128, i128, i32)> {
        let (Self::Decimal { mantissa: a, exponent: m }, Self::Decimal { mantissa: b, exponent: n }) = (self, other)
        else {
            return None;
        };
        let exponent = *m.min(n);
        let widen = |mantissa: i64, own: i32| i128::from(mantissa) * POWERS[(own - exponent) as usize];
        (m.abs_diff(*n) <= 19).then(|| (widen(*a, *m), widen(*b, *n), exponent))
    }

    /// Whether the two differ, but by under one part in 10⁹ of the larger.
    pub fn is_near(&self, other: &Self) -> bool {
        const PARTS: u64 = 1_000_000_000;
        if let Some((a, b, _)) = self.aligned(other) {
            return a != b && a.abs_diff(b).saturating_mul(PARTS.into()) < a.unsigned_abs().max(b.unsigned_abs());
        }
        let (a, b) = (self.ratio(), other.ratio());
        let (a, b) = (a.numerator() * b.denominator(), b.numerator() * a.denominator());
        a != b && (&a - &b).unsigned_abs() * PARTS < a.unsigned_abs().max(b.unsigned_abs())
    }

    /// Its value if it is a whole number that fits.
    pub fn whole(&self) -> Option<i128> {
        match self {
            Self::Decimal { mantissa, exponent: 0 } => Some((*mantissa).into()),
            _ => Some(self.ratio()).filter(|ratio| ratio.is_int()).and_then(|ratio| ratio.numerator().try_into().ok()),
        }
    }

    /// The decimal exponent of its first digit: 2 for 150, −1 for 0.5, and 0 for 0.
    pub fn magnitude(&self) -> i64 {
        match self {
            Self::Decimal { mantissa, exponent } => {
                mantissa.unsigned_abs().checked_ilog10().map_or(0, |digits| i64::from(digits) + i64::from(*exponent))
            }
            Self::Ratio(ratio) => {
                let mut guess = rough_magnitude(ratio) + 1;
                while self.shifted(-guess).0.is_zero() {
                    guess -= 1;
                }
                guess
            }
        }
    }

    pub fn is_within_limit(&self) -> bool {
        let rough = match self {
            Self::Decimal { exponent, .. } => i64::from(*exponent),
            Self::Ratio(ratio) => rough_magnitude(ratio),
        };
        rough.abs() < MAX_EXPONENT - 20 || self.magnitude().abs() <= MAX_EXPONENT
    }

    /// `|self| × 10^places` as a quotient, a remainder and their divisor.
    fn shifted(&self, places: i64) -> (UBig, UBig, UBig) {
        let (top, bottom, places) = match self {
            Self::Decimal { mantissa, exponent } => {
                (mantissa.unsigned_abs().into(), UBig::ONE, places + i64::from(*exponent))
            }
            Self::Ratio(ratio) => (ratio.numerator().unsigned_abs(), ratio.denominator().clone(), places),
        };
        let power = ten_to(places.unsigned_abs());
        let (top, bottom) = if places >= 0 { (top * power, bottom) } else { (top, bottom * power) };
        let (quotient, remainder) = top.div_rem(&bottom);
        (quotient, remainder, bottom)
    }

    /// `self × 10^places` rounded half to even, and whether nothing was lost.
    pub fn units(&self, places: i64) -> (IBig, bool) {
        let (quotient, remainder, divisor) = self.shifted(places);
        let exact = remainder.is_zero();
        let up = match (remainder << 1).cmp(&divisor) {
            Ordering::Equal => quotient.bit(0),
            order => order.is_gt(),
        };
        let size = IBig::from(quotient + u8::from(up));
        (if self.sign().is_lt() { -size } else { size }, exact)
    }

    /// Rounded half to even at `places` digits after the point.
    pub fn rounded(&self, places: i64) -> Self {
        Self::scaled_big(self.units(places).0, -places)
    }

    /// A key of at most 96 bits that orders as the number does, made of its sign, its magnitude and its first 19 digits.
    /// Equal keys are equal numbers unless they are odd, which marks that digits were left out.
    pub fn order_key(&self) -> i128 {
        let (sign, magnitude, digits, cut) = match *self {
            Self::Decimal { mantissa, exponent } => {
                let Some(after_first) = mantissa.unsigned_abs().checked_ilog10() else { return 0 };
                let digits = i128::from(mantissa.unsigned_abs()) * POWERS[18 - after_first as usize];
                (mantissa.signum(), i64::from(after_first) + i64::from(exponent), digits, false)
            }
            Self::Ratio(_) => {
                let magnitude = self.magnitude();
                let (quotient, remainder, _) = self.shifted(18 - magnitude);
                (self.sign() as i64, magnitude, quotient.try_into().expect("19 digits fit"), !remainder.is_zero())
            }
        };
        i128::from(sign) * ((i128::from(magnitude + (1 << 20)) << 65) | (digits << 1) | i128::from(cut))
    }

    /// The nearest double, which may be zero or infinite.
    pub fn to_f64(&self) -> f64 {
        match *self {
            // Both factors are exact doubles, so the one rounding is the right one.
            Self::Decimal { mantissa, exponent: exponent @ -22..=0 } if mantissa.unsigned_abs() < 1 << 53 => {
                mantissa as f64 / POWERS[exponent.unsigned_abs() as usize] as f64
            }
            _ => self.ratio().to_f64().value(),
        }
    }
}

fn ratio_of(mantissa: IBig, exponent: i64) -> RBig {
    let power = ten_to(exponent.unsigned_abs());
    if exponent >= 0 { RBig::from(mantissa * power) } else { RBig::from_parts(mantissa, power) }
}

#[inline(never)]
fn words_of(ratio: &RBig) -> u64 {
    (ratio.numerator().bit_len() + ratio.denominator().bit_len()) as u64 / 64 + 1
}

/// Within 1 of the magnitude.
fn rough_magnitude(ratio: &RBig) -> i64 {
    let bits = ratio.numerator().unsigned_abs().bit_len() as i64 - ratio.denominator().bit_len() as i64;
    (bits as f64 * std::f64::consts::LOG10_2).floor() as i64
}

impl From<RBig> for Number {
    fn from(ratio: RBig) -> Self {
        let decimal = || {
            let (top, bottom) = (i64::try_from(ratio.numerator()).ok()?, u64::try_from(ratio.denominator()).ok()?);
            let twos = bottom.trailing_zeros();
            let fives = (bottom >> twos).ilog(5);
            let places = twos.max(fives);
            let factor =
                POWERS.get(places as usize).filter(|_| 5u64.pow(fives) == bottom >> twos)? / i128::from(bottom);
            Some(Self::Decimal { mantissa: top.checked_mul(factor.try_into().ok()?)?, exponent: -(places as i32) })
        };
        decimal().unwrap_or_else(|| Self::Ratio(Arc::new(ratio)))
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        Self::scaled(count as i128, 0)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.aligned(other), self, other) {
            (Some((a, b, _)), ..) => a.cmp(&b),
            (_, Self::Decimal { .. }, Self::Decimal { .. }) => self.order_key().cmp(&other.order_key()),
            _ => self.ratio().cmp(&other.ratio()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl std::hash::Hash for Number {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let key = self.order_key();
        key.hash(state);
        // Long identifiers may share their first 19 digits.
        if key & 1 == 1 {
            self.ratio().hash(state);
        }
    }
}
