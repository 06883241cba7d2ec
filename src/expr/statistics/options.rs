//! The arguments that several tests share.

use crate::data::{List, Number, Value};
use crate::expr::functions::Arguments;
use crate::expr::unknown::{Outcome, list, whole, wrong};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alternative {
    TwoSided,
    Greater,
    Less,
}

/// The argument at a position as an alternative, which is two-sided unless it is given.
pub fn alternative(given: &Arguments, position: usize) -> Outcome<Alternative> {
    match given.optional(position).map_or(Some("two-sided"), Value::as_str) {
        Some("two-sided") => Ok(Alternative::TwoSided),
        Some("greater") => Ok(Alternative::Greater),
        Some("less") => Ok(Alternative::Less),
        _ => wrong("\"two-sided\", \"greater\" or \"less\" as the alternative", given.value(position)),
    }
}

/// The argument at a position as an interval's level, which is 0.95 unless it is given.
pub fn level(given: &Arguments, position: usize) -> Outcome<Number> {
    let level = given.optional(position).map_or(Ok(Number::scaled(95, -2)), |_| given.number(position).cloned())?;
    if level.sign().is_le() || level >= Number::ONE {
        return wrong("a level between 0 and 1, such as 0.95", given.value(position));
    }
    Ok(level)
}

/// A list that the rule may leave out or give as `None`. A null in a file is missing data, and must not choose another test.
pub fn optional_list<'a>(given: &'a Arguments, position: usize) -> Outcome<Option<&'a List>> {
    given.optional(position).filter(|value| !value.is_null() || value.origin().is_some()).map(list).transpose()
}

pub fn resamples(given: &Arguments, position: usize, default: i128) -> Outcome<usize> {
    let resamples = given.optional(position).map_or(Ok(default), whole)?;
    if resamples < 2 {
        return wrong("at least 2 resamples", given.value(position));
    }
    Ok(resamples.try_into().unwrap_or(usize::MAX))
}

pub fn seed(given: &Arguments, position: usize) -> Outcome<u64> {
    let seed = given.optional(position).map_or(Ok(0), whole)?;
    seed.try_into().or_else(|_| wrong("a seed from 0 to 2⁶⁴ − 1", given.value(position)))
}
