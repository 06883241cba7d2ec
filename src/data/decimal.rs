//! Numbers from and to their decimal text.

use std::fmt;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::number::{MAX_EXPONENT, Number};

/// Enough to spell every place from 10⁵⁰⁰⁰ down to 10⁻⁵⁰⁰⁰.
const MAX_DIGITS: usize = 10_001;

/// Why a text gives no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misspelled {
    NotANumber,
    /// The words that name the limit.
    Limit(&'static str),
}

impl Number {
    pub const EXPONENT_LIMIT: &str = "a number is past the limit of ±5,000 on a decimal exponent";

    /// The number that `text` spells in JSON's grammar.
    pub fn parse(text: &str) -> Result<Self, Misspelled> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (whole, rest) = leading_digits(unsigned);
        let (fraction, rest) = match rest.strip_prefix('.').map(leading_digits) {
            Some(("", _)) => return Err(Misspelled::NotANumber),
            Some(parts) => parts,
            None => ("", rest),
        };
        if whole.is_empty() || (whole.len() > 1 && whole.starts_with('0')) {
            return Err(Misspelled::NotANumber);
        }
        let number = Self::from_digits(whole, fraction, exponent_of(rest).ok_or(Misspelled::NotANumber)?)?;
        Ok(if unsigned.len() < text.len() { number.negated() } else { number })
    }

    /// As [`Self::parse`], but also `+1.5`, `.25`, `5.` and `007`.
    pub fn parse_loosely(text: &str) -> Result<Self, Misspelled> {
        let (whole, rest) = leading_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), leading_digits);
        let exponent = exponent_of(rest).filter(|_| whole.len() + fraction.len() > 0);
        let number = Self::from_digits(whole, fraction, exponent.ok_or(Misspelled::NotANumber)?)?;
        Ok(if text.starts_with('-') { number.negated() } else { number })
    }

    /// A whole number without a sign, in base 2, 8 or 16.
    pub fn parse_in_base(digits: &str, base: u32) -> Result<Self, Misspelled> {
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(base)) {
            return Err(Misspelled::NotANumber);
        }
        let whole = (digits.len() <= MAX_DIGITS).then(|| IBig::from_str_radix(digits, base).ok()).flatten();
        let number = whole.map(|whole| Self::scaled_big(whole, 0));
        number.filter(Self::is_within_limit).ok_or(Misspelled::Limit(Self::EXPONENT_LIMIT))
    }

    /// The number `whole.fraction × 10^exponent`, where both texts hold only digits.
    #[inline]
    fn from_digits(whole: &str, fraction: &str, exponent: i64) -> Result<Self, Misspelled> {
        let exponent = exponent - fraction.len() as i64;
        if whole.len() + fraction.len() <= 19 && exponent.abs() < MAX_EXPONENT - 20 {
            return Ok(Self::scaled(followed_by(followed_by(0, whole), fraction).into(), exponent as i32));
        }
        Self::from_many_digits(whole, fraction, exponent)
    }

    /// The digits of both texts, as one whole number, times `10^exponent`.
    #[cold]
    fn from_many_digits(whole: &str, fraction: &str, exponent: i64) -> Result<Self, Misspelled> {
        let joined = [whole, fraction].concat();
        let digits = joined.trim_start_matches('0');
        let significant = digits.trim_end_matches('0');
        if significant.is_empty() {
            Ok(Self::ZERO)
        } else if (exponent + digits.len() as i64 - 1).abs() > MAX_EXPONENT {
            Err(Misspelled::Limit(Self::EXPONENT_LIMIT))
        } else if significant.len() > MAX_DIGITS {
            Err(Misspelled::Limit("a number is past the limit of 10,001 digits"))
        } else {
            let mantissa: IBig = significant.parse().map_err(|_| Misspelled::NotANumber)?;
            Ok(Self::scaled_big(mantissa, exponent + (digits.len() - significant.len()) as i64))
        }
    }

    /// The shortest decimal that reads back as the double, which is what Python would write for it.
    pub fn from_f64(double: f64) -> Option<Self> {
        Self::parse(&format!("{double:e}")).ok()
    }

    /// Rounded half to even to `count` significant digits.
    pub fn significant(&self, count: usize) -> Digits {
        self.at_places(count as i64 - 1 - self.magnitude())
    }

    /// Rounded half to even at `places` digits after the point.
    pub fn at_places(&self, places: i64) -> Digits {
        let units = self.units(places).0;
        let mut digits = u64::try_from((&units).unsigned_abs())
            .map_or_else(|_| units.unsigned_abs().to_string(), |small| small.to_string());
        let (spelled, kept) = (digits.len(), digits.trim_end_matches('0').len());
        digits.truncate(kept);
        let magnitude = if digits.is_empty() { 0 } else { spelled as i64 - 1 - places };
        Digits { negative: self.sign().is_lt(), digits, magnitude }
    }

    /// All of its digits, if they come to an end.
    pub fn exact(&self) -> Option<Digits> {
        let places = match self {
            Self::Decimal { exponent, .. } => -i64::from(*exponent),
            Self::Ratio(ratio) => {
                let twos = ratio.denominator().trailing_zeros()?;
                let odd = ratio.denominator() >> twos;
                let fives = ((odd.bit_len() as f64 - 0.5) / (std::f64::consts::LOG2_10 - 1.0)).round() as usize;
                let places = twos.max(fives);
                (places <= 2 * MAX_DIGITS && UBig::from(5u8).pow(fives) == odd).then_some(places as i64)?
            }
        };
        Some(self.at_places(places))
    }
}

/// A 1 in each byte. Scores have some sixteen digits, so they are tested and added up eight at a time.
const ONES: u64 = u64::from_le_bytes([1; 8]);

#[inline]
fn leading_digits(text: &str) -> (&str, &str) {
    // A digit's upper half is 3, and still is with 6 added.
    let are_digits = |bytes: &&[u8; 8]| {
        let word = u64::from_le_bytes(**bytes);
        word & (0xf0 * ONES) == 0x30 * ONES && (word + 6 * ONES) & (0xf0 * ONES) == 0x30 * ONES
    };
    let in_eights = 8 * text.as_bytes().as_chunks().0.iter().take_while(are_digits).count();
    text.split_at(in_eights + text.as_bytes()[in_eights..].iter().take_while(|byte| byte.is_ascii_digit()).count())
}

/// A whole number with more digits written after it. They must fit.
#[inline]
fn followed_by(number: u64, digits: &str) -> u64 {
    let (eights, rest) = digits.as_bytes().as_chunks();
    let number = eights.iter().fold(number, |number, bytes| {
        // The first digit is the lowest byte. Each step joins neighbours.
        let ones = u64::from_le_bytes(*bytes) & (0x0f * ONES);
        let twos = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
        number * 100_000_000 + (fours & 0xffff) * 10_000 + (fours >> 32)
    });
    rest.iter().fold(number, |number, digit| number * 10 + u64::from(digit - b'0'))
}

/// The value of a suffix such as `e-3`, or of none. One that is absurdly long stays absurd without overflowing.
#[inline]
fn exponent_of(suffix: &str) -> Option<i64> {
    if suffix.is_empty() {
        return Some(0);
    }
    let signed = suffix.strip_prefix(['e', 'E'])?;
    let (digits, rest) = leading_digits(signed.strip_prefix(['+', '-']).unwrap_or(signed));
    let size = digits.bytes().fold(0i64, |size, digit| (size * 10 + i64::from(digit - b'0')).min(1 << 40));
    (!digits.is_empty() && rest.is_empty()).then_some(if signed.starts_with('-') { -size } else { size })
}

/// A decimal, ready to be laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digits {
    pub negative: bool,
    /// Without zeros at either end, so empty for zero.
    pub digits: String,
    /// The decimal exponent of the first digit.
    pub magnitude: i64,
}

impl Digits {
    /// The digits before and after the point, the latter padded with zeros to `places`.
    pub fn split(&self, places: usize) -> (String, String) {
        let before = (self.magnitude + 1).max(0) as usize;
        let (whole, fraction) = self.digits.split_at(before.min(self.digits.len()));
        let leading_zeros = (-self.magnitude - 1).max(0) as usize;
        (between_zeros(0, whole, before.max(1)), between_zeros(leading_zeros, fraction, places))
    }

    /// The same digits with the point after the first.
    pub fn mantissa(&self) -> Self {
        Self { magnitude: 0, ..self.clone() }
    }
}

/// Digits after some zeros, and before as many as make up a length.
fn between_zeros(leading: usize, digits: &str, least_length: usize) -> String {
    let mut text = String::with_capacity(least_length.max(leading + digits.len()));
    text.extend(std::iter::repeat_n('0', leading));
    text += digits;
    text.extend(std::iter::repeat_n('0', least_length.saturating_sub(text.len())));
    text
}

/// A JSON number, with an exponent only where zeros would be hard to count.
impl fmt::Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !(-6..21.max(self.digits.len() as i64)).contains(&self.magnitude) {
            return write!(f, "{}e{}", self.mantissa(), self.magnitude);
        }
        let (whole, fraction) = self.split(0);
        let sign = if self.negative { "-" } else { "" };
        f.write_str(&[sign, &whole, if fraction.is_empty() { "" } else { "." }, &fraction].concat())
    }
}

/// A JSON number: exact if its digits end, and otherwise one that reads back as the nearest double.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nearest = || Some(self.to_f64()).filter(|double| double.is_normal()).and_then(Self::from_f64)?.exact();
        self.exact().or_else(nearest).unwrap_or_else(|| self.significant(17)).fmt(f)
    }
}
