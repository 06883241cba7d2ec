//! Functions of one number or one text.

use super::Arguments;
use crate::data::{MAX_EXPONENT, Misspelled, Number, Value};
use crate::expr::meter::{ALLOCATION, ITEM, Limit, Meter};
use crate::expr::power::{self, logarithm, through_double};
use crate::expr::unknown::{Outcome, unknown, whole, wrong};

pub fn abs(meter: &mut Meter, given: &Arguments) -> Outcome {
    let number = given.number(0)?;
    meter.charge_words(number.words(), 0)?;
    Ok(number.abs().into())
}

pub fn sign(_: &mut Meter, given: &Arguments) -> Outcome {
    Ok(Number::scaled(given.number(0)?.sign() as i128, 0).into())
}

pub fn round(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (number, places) = (given.number(0)?, given.optional(1).map_or(Ok(0), whole)?);
    let places = i64::try_from(places)
        .ok()
        .filter(|places| (-MAX_EXPONENT..=MAX_EXPONENT).contains(places))
        .ok_or(Limit::EXPONENT)?;
    meter.charge_words(number.words() + 1, number.words().min(64) + places.unsigned_abs() / 4)?;
    Ok(Some(number.rounded(places)).filter(Number::is_within_limit).ok_or(Limit::EXPONENT)?.into())
}

pub fn sqrt(meter: &mut Meter, given: &Arguments) -> Outcome {
    power::sqrt(meter, given.number(0)?).map(Value::from)
}

pub fn exp(meter: &mut Meter, given: &Arguments) -> Outcome {
    through_double(meter, given.number(0)?, libm::exp).map(Value::from)
}

/// Bases 2 and 10 have functions of their own, which are exact for their powers.
pub fn log(meter: &mut Meter, given: &Arguments) -> Outcome {
    let Some(base) = given.optional(1).map(|_| given.number(1)).transpose()? else {
        return logarithm(meter, given.number(0)?, libm::log).map(Value::from);
    };
    meter.charge_number(base)?;
    match power::double(base)? {
        2.0 => log2(meter, given),
        10.0 => log10(meter, given),
        base if base <= 0.0 || base == 1.0 => unknown("needs a base above zero, other than 1"),
        base => logarithm(meter, given.number(0)?, |x| libm::log(x) / libm::log(base)).map(Value::from),
    }
}

pub fn log2(meter: &mut Meter, given: &Arguments) -> Outcome {
    logarithm(meter, given.number(0)?, libm::log2).map(Value::from)
}

pub fn log10(meter: &mut Meter, given: &Arguments) -> Outcome {
    logarithm(meter, given.number(0)?, libm::log10).map(Value::from)
}

/// A line end after the last line starts no further one.
pub fn lines(meter: &mut Meter, given: &Arguments) -> Outcome {
    let Some(text) = given.value(0).as_text() else { return wrong("text", given.value(0)) };
    meter.charge_text(text)?;
    let (mut lines, mut start) = (Vec::new(), 0);
    for ended in text.split_inclusive('\n') {
        meter.charge(ITEM + 8)?;
        let len = ended.trim_end_matches(['\n', '\r']).len();
        lines.push(given.value(0).found_at(start, text.part(start..start + len).into()));
        start += ended.len();
    }
    Ok(meter.list(lines)?)
}

/// The decimals in a text. A hyphen is a sign only where it does not follow a letter, a digit, `%` or a closing bracket.
pub fn numbers(meter: &mut Meter, given: &Arguments) -> Outcome {
    let Some(text) = given.value(0).as_text() else { return wrong("text", given.value(0)) };
    meter.charge(text.len() as u64 / 2)?;
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(skipped) = text[at..].find(|c: char| c.is_ascii_digit()) {
        let joins = |before: &str| before.ends_with(|c: char| c.is_alphanumeric() || "%)].".contains(c));
        let bare_point = text[..at + skipped].strip_suffix('.').is_some_and(|before| !joins(before));
        let start = at + skipped - usize::from(bare_point);
        at = start + decimal_len(&text[start..]);
        let negative = text[..start].strip_suffix(['-', '−']).is_some_and(|before| !joins(before));
        let digits = text[start..at].trim_start_matches('0');
        let padding = if digits.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
        let words = digits.len() as u64 / 16;
        meter.charge(ITEM + ALLOCATION + words * words)?;
        match Number::parse(&[if negative { "-" } else { "" }, padding, digits].concat()) {
            Ok(number) => found.push(given.value(0).found_at(start, number.into())),
            Err(Misspelled::Limit(limit)) => return Err(Limit(limit).into()),
            Err(Misspelled::NotANumber) => unreachable!("only a decimal was taken"),
        }
    }
    Ok(meter.list(found)?)
}

/// The length of the digits, fraction and exponent that a text starts with.
fn decimal_len(text: &str) -> usize {
    let digits_from = |at: usize| at + text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let part = |end: usize, marks: &[&str]| {
        let starts = marks.iter().filter(|mark| text[end..].starts_with(**mark)).map(|mark| end + mark.len());
        starts
            .map(|start| (start, digits_from(start)))
            .find(|(start, after)| after > start)
            .map_or(end, |(_, after)| after)
    };
    part(part(digits_from(0), &["."]), &["e", "E", "e-", "E-", "e+", "E+"])
}
