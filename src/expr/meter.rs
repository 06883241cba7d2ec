//! Counts the steps of one evaluation, and does the arithmetic whose cost depends on size.
//!
//! A step stands for some nanoseconds or for a few bytes kept, so the one limit bounds both time and memory. A later
//! release may lower a charge but never raise it: what was decided under a seal must stay decided.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::unknown::{Outcome, unknown};
use crate::data::{MAX_NESTING, Number, Value};

const MAX_STEPS: u64 = 100_000_000;
const MAX_DRAWS: u64 = 10_000_000_000;

/// The steps charged for each item that is put in a list.
pub const ITEM: u64 = 4;
/// For anything else that is kept on the heap: a list, a long number, a reason.
pub const ALLOCATION: u64 = 24;

/// A limit that was passed, in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit(pub &'static str);

impl Limit {
    pub const STEPS: Self = Self("the expression is past the limit of 10⁸ steps");
    pub const DRAWS: Self = Self("the expression is past the limit of 10¹⁰ bootstrap draws or sign flips");
    pub const NESTING: Self = Self("a list is nested past the limit of 128");
    pub const EXPONENT: Self = Self(Number::EXPONENT_LIMIT);
}

#[derive(Default)]
pub struct Meter {
    steps: u64,
    draws: u64,
}

impl Meter {
    /// The work done so far, in steps. The limit on draws weighs as much as the limit on steps, and a charge that was
    /// refused counts only up to its limit.
    pub fn spent(&self) -> u64 {
        self.steps.min(MAX_STEPS) + self.draws.min(MAX_DRAWS) / (MAX_DRAWS / MAX_STEPS)
    }

    pub fn charge(&mut self, steps: u64) -> Result<(), Limit> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS { Err(Limit::STEPS) } else { Ok(()) }
    }

    /// Charges what another meter has counted, even past its limit.
    pub fn add(&mut self, other: &Self) -> Result<(), Limit> {
        self.charge(other.steps)?;
        self.charge_draws(other.draws)
    }

    pub fn charge_each(&mut self, count: usize, steps: u64) -> Result<(), Limit> {
        self.charge((count as u64).saturating_mul(steps))
    }

    pub fn charge_text(&mut self, text: &str) -> Result<(), Limit> {
        self.charge(text.len() as u64 / 16)
    }

    pub fn charge_draws(&mut self, draws: u64) -> Result<(), Limit> {
        self.draws = self.draws.saturating_add(draws);
        if self.draws > MAX_DRAWS { Err(Limit::DRAWS) } else { Ok(()) }
    }

    /// Charges for one operation on numbers of these sizes in words.
    pub fn charge_words(&mut self, a: u64, b: u64) -> Result<(), Limit> {
        let (short, long) = (a.min(b), a.max(b));
        // Between two long numbers, each pair of words takes far less time than between a long and a short one.
        let pairs = long.saturating_mul(short.min(16 + short / 8));
        if long == 0 { Ok(()) } else { self.charge(ALLOCATION + (a + b) / 2 + pairs / 4) }
    }

    /// Charges for taking one number apart, which may divide it by a power of ten as long as itself.
    pub fn charge_number(&mut self, number: &Number) -> Result<(), Limit> {
        self.charge_words(number.words(), number.words().min(64))
    }

    pub fn list(&mut self, items: Vec<Value>) -> Result<Value, Limit> {
        self.charge(ALLOCATION)?;
        Some(Value::list(items)).filter(|list| list.nesting() <= MAX_NESTING).ok_or(Limit::NESTING)
    }

    fn operate(&mut self, a: &Number, b: &Number, operation: impl FnOnce() -> Number) -> Result<Number, Limit> {
        self.charge_words(a.words(), b.words())?;
        let result = operation();
        self.charge(if a.words() + b.words() == 0 && result.words() > 0 { ALLOCATION } else { 0 })?;
        Some(result).filter(Number::is_within_limit).ok_or(Limit::EXPONENT)
    }

    pub fn plus(&mut self, a: &Number, b: &Number) -> Result<Number, Limit> {
        self.operate(a, b, || a.plus(b))
    }

    pub fn minus(&mut self, a: &Number, b: &Number) -> Result<Number, Limit> {
        self.operate(a, b, || a.minus(b))
    }

    pub fn times(&mut self, a: &Number, b: &Number) -> Result<Number, Limit> {
        self.operate(a, b, || a.times(b))
    }

    pub fn over(&mut self, a: &Number, b: &Number) -> Outcome<Number> {
        if b.is_zero() {
            return unknown("divides by zero");
        }
        self.charge(8)?;
        Ok(self.operate(a, b, || a.over(b).expect("the divisor is not zero"))?)
    }

    pub fn compare(&mut self, a: &Number, b: &Number) -> Result<Ordering, Limit> {
        self.charge_words(a.words(), b.words())?;
        Ok(a.cmp(b))
    }
}

/// A running sum. Decimals are added up apart for each exponent, and short fractions for each denominator, so that a
/// million rows take a million short additions and only a few long ones.
#[derive(Default)]
pub struct Total {
    decimals: Vec<(i32, IBig)>,
    fractions: BTreeMap<u32, i128>,
    /// Sums of the rest, each over twice as long as the next, so that additions are between numbers of like length.
    parts: Vec<Number>,
}

impl Total {
    pub fn add(&mut self, meter: &mut Meter, number: &Number) -> Result<(), Limit> {
        match number {
            Number::Decimal { mantissa, exponent } => self.add_decimal(meter, (*mantissa).into(), *exponent),
            Number::Ratio(ratio) => {
                if let (Ok(top), Ok(bottom)) = (i64::try_from(ratio.numerator()), ratio.denominator().try_into()) {
                    *self.fractions.entry(bottom).or_default() += i128::from(top);
                    return meter.charge(4);
                }
                self.add_part(meter, number.clone())
            }
        }
    }

    fn add_part(&mut self, meter: &mut Meter, mut part: Number) -> Result<(), Limit> {
        while let Some(last) = self.parts.pop_if(|last| last.words() <= 2 * part.words()) {
            part = meter.plus(&last, &part)?;
        }
        self.parts.push(part);
        Ok(())
    }

    pub fn add_product(&mut self, meter: &mut Meter, a: &Number, b: &Number) -> Result<(), Limit> {
        match (a, b) {
            (Number::Decimal { mantissa: a, exponent: m }, Number::Decimal { mantissa: b, exponent: n }) => {
                self.add_decimal(meter, i128::from(*a) * i128::from(*b), m + n)
            }
            _ => meter.times(a, b).and_then(|product| self.add(meter, &product)),
        }
    }

    fn add_decimal(&mut self, meter: &mut Meter, mantissa: i128, exponent: i32) -> Result<(), Limit> {
        match self.decimals.binary_search_by_key(&exponent, |(exponent, _)| *exponent) {
            Ok(at) => self.decimals[at].1 += mantissa,
            Err(at) => self.decimals.insert(at, (exponent, mantissa.into())),
        }
        meter.charge(1)
    }

    pub fn finish(mut self, meter: &mut Meter) -> Result<Number, Limit> {
        let mut sum = Number::ZERO;
        for (exponent, mantissa) in std::mem::take(&mut self.decimals) {
            sum = meter.plus(&sum, &Number::scaled_big(mantissa, exponent.into()))?;
        }
        for (bottom, top) in std::mem::take(&mut self.fractions) {
            self.add_part(meter, RBig::from_parts(top.into(), bottom.into()).into())?;
        }
        self.parts.iter().rev().try_fold(sum, |sum, part| meter.plus(&sum, part))
    }
}
