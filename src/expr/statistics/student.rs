//! The t and F distributions, and what follows from an estimate, its variance and its degrees of freedom.

use std::f64::consts::LN_10;

use super::beta::Beta;
use super::options::Alternative;
use crate::data::{Kind, Number, Value};
use crate::expr::meter::{ALLOCATION, Limit, Meter};
use crate::expr::power::sqrt;
use crate::expr::unknown::Outcome;

/// The last digits of a double are noise. Without them, a p-value of exactly 0.001 compares as 0.001.
const P_DIGITS: i64 = 12;
/// Likewise, so that an interval that ends at exactly zero does not seem to exclude it.
const MARGIN_DIGITS: i64 = 13;
/// A smaller p-value is given as ten to this power, so that it is never zero and can still be computed with.
const LEAST_P_EXPONENT: i32 = -1000;

/// An estimate that follows a t distribution. Its `variance` is above zero, and `df` is at least 1.
pub struct Estimate {
    pub value: Number,
    pub variance: Number,
    pub df: Number,
}

impl Estimate {
    pub fn t(&self, meter: &mut Meter, null: &Number) -> Outcome<Number> {
        let distance = meter.minus(&self.value, null)?;
        standardized(meter, &distance, &self.variance)
    }

    pub fn p(&self, meter: &mut Meter, null: &Number, alternative: Alternative) -> Outcome<Number> {
        let distance = meter.minus(&self.value, null)?;
        let square = meter.times(&distance, &distance)?;
        let f = meter.over(&square, &self.variance)?;
        let both_tails = f_tail(meter, &f, &Number::ONE, &self.df)?;
        let one_tail = meter.times(&both_tails, &Number::HALF)?;
        Ok(match (alternative, distance.sign().is_gt()) {
            (Alternative::TwoSided, _) => both_tails,
            (Alternative::Greater, true) | (Alternative::Less, false) => one_tail,
            _ => meter.minus(&Number::ONE, &one_tail.rounded(P_DIGITS + 4))?,
        })
    }

    /// The margin is added to the exact estimate, so that a large offset takes none of its digits.
    pub fn interval(&self, meter: &mut Meter, critical: &Number, alternative: Alternative) -> Outcome<(Value, Value)> {
        let error = root(meter, &self.variance)?;
        let margin = meter.times(critical, &error)?;
        let margin = margin.rounded(MARGIN_DIGITS - 1 - margin.magnitude());
        let (low, high) = (meter.minus(&self.value, &margin)?.into(), meter.plus(&self.value, &margin)?.into());
        Ok(match alternative {
            Alternative::TwoSided => (low, high),
            Alternative::Greater => (low, Kind::Infinity { negative: false }.into()),
            Alternative::Less => (Kind::Infinity { negative: true }.into(), high),
        })
    }
}

/// The probability that F, with these degrees of freedom above and below, is at least `f`.
pub fn f_tail(meter: &mut Meter, f: &Number, above: &Number, below: &Number) -> Outcome<Number> {
    if f.is_zero() {
        return Ok(Number::ONE);
    }
    meter.charge_number(below)?;
    let (above, below) = (above.to_f64(), below.to_f64());
    let log_odds = log_of(meter, f)? + libm::log(above / below);
    let log_p = Beta { a: below / 2.0, b: above / 2.0 }.tail(meter, log_odds)?.log;
    if log_p <= f64::from(LEAST_P_EXPONENT) * LN_10 {
        return Ok(Number::scaled(1, LEAST_P_EXPONENT));
    }
    let p = exp_of(meter, log_p)?;
    Ok(p.rounded(P_DIGITS - 1 - p.magnitude()))
}

/// How many standard errors an interval at this level reaches from its estimate.
pub fn critical_t(meter: &mut Meter, df: &Number, level: &Number, alternative: Alternative) -> Outcome<Number> {
    let central = match alternative {
        Alternative::TwoSided => level.clone(),
        _ => meter.plus(level, level)?.minus(&Number::ONE),
    };
    if central.is_zero() {
        return Ok(Number::ZERO);
    }
    meter.charge_number(df)?;
    let (inside, df) = (central.abs(), df.to_f64());
    let (beta, log_df) = (Beta { a: df / 2.0, b: 0.5 }, libm::log(df));
    // The odds are t² / df. The smaller of the two probabilities is the one whose logarithm keeps its digits.
    let log_odds = if inside >= Number::HALF {
        let log_outside = log_of(meter, &Number::ONE.minus(&inside))?;
        beta.inverse(meter, log_outside, libm::log(-2.0 * log_outside) - log_df)?
    } else {
        let log_inside = log_of(meter, &inside)?;
        -beta.mirrored().inverse(meter, log_inside, log_df - 2.0 * log_inside)?
    };
    let size = exp_of(meter, (log_odds + log_df) / 2.0)?;
    Ok(if central.sign().is_lt() { size.negated() } else { size })
}

/// `distance / √variance`, exact whenever it is rational.
pub fn standardized(meter: &mut Meter, distance: &Number, variance: &Number) -> Outcome<Number> {
    let square = meter.times(distance, distance)?;
    let ratio = meter.over(&square, variance)?;
    let size = root(meter, &ratio)?;
    Ok(if distance.sign().is_lt() { size.negated() } else { size })
}

/// A square root, also of a number beyond the range of doubles.
pub fn root(meter: &mut Meter, square: &Number) -> Outcome<Number> {
    let shift = excess_magnitude(meter, square)? / 2;
    let inside = meter.times(square, &Number::scaled(1, -2 * shift))?;
    let root = sqrt(meter, &inside)?;
    Ok(meter.times(&root, &Number::scaled(1, shift))?)
}

/// The power of ten to take out of a number before it becomes a double: none, if it is well within their range.
fn excess_magnitude(meter: &mut Meter, number: &Number) -> Result<i32, Limit> {
    meter.charge_number(number)?;
    Ok(Some(number.magnitude() as i32).filter(|magnitude| magnitude.abs() > 300).unwrap_or(0))
}

fn log_of(meter: &mut Meter, positive: &Number) -> Result<f64, Limit> {
    let shift = excess_magnitude(meter, positive)?;
    let inside = meter.times(positive, &Number::scaled(1, -shift))?;
    Ok(libm::log(inside.to_f64()) + f64::from(shift) * LN_10)
}

fn exp_of(meter: &mut Meter, log: f64) -> Result<Number, Limit> {
    meter.charge(ALLOCATION)?;
    let shift = if log.abs() > 700.0 { (log / LN_10) as i32 } else { 0 };
    let inside = Number::from_f64(libm::exp(log - f64::from(shift) * LN_10)).ok_or(Limit::EXPONENT)?;
    meter.times(&inside, &Number::scaled(1, shift))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tests/oracles/means.py` wrote these. With one degree of freedom above, F is the square of t.
    #[test]
    fn tails_and_their_inverses_equal_mpmath() {
        let lines: Vec<&str> = include_str!("../../../tests/oracles/tails.tsv").lines().skip(1).collect();
        assert!(lines.len() > 100);
        let agree = |a: &Number, b: &Number| (a.over(b).unwrap().to_f64() - 1.0).abs() < 1e-11;
        for line in lines {
            let numbers: Vec<Number> = line.split('\t').map(|text| Number::parse(text).unwrap()).collect();
            let ([above, below, f, p], meter) = (&numbers.try_into().unwrap(), &mut Meter::default());
            let found = f_tail(meter, f, above, below).unwrap();
            assert!(agree(&found, p), "{line}: {found:?}");
            if *above == Number::ONE {
                let t = critical_t(meter, below, &Number::ONE.minus(p), Alternative::TwoSided).unwrap();
                assert!(agree(&t.times(&t), f), "{line}: {t:?}");
            }
            assert!(meter.spent() < 20_000, "{line}: {}", meter.spent());
        }
    }
}
