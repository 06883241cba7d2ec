//! Functions that gather equal values. Items and keys are passed on whole, so they keep their places in their files.

use super::Arguments;
use crate::data::Value;
use crate::expr::meter::{ITEM, Meter};
use crate::expr::statistics::number_groups;
use crate::expr::unknown::{Outcome, complete, unknown};

pub fn group(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (xs, keys) = (given.list(0)?, given.list(1)?);
    if xs.len() != keys.len() {
        return unknown(format!("gets lists of unequal length, {} and {}", xs.len(), keys.len()));
    }
    complete(given.value(0))?;
    let (numbered, count) = number_groups(meter, keys)?;
    meter.charge_each(xs.len(), ITEM + 2)?;
    meter.charge_each(count, 4 * ITEM)?;
    let mut groups: Vec<(Value, Vec<Value>)> = Vec::with_capacity(count);
    for (at, number) in numbered.into_iter().enumerate() {
        match groups.get_mut(number) {
            Some((_, items)) => items.push(xs.at(at)),
            None => groups.push((keys.at(at), vec![xs.at(at)])),
        }
    }
    let rows = groups.into_iter().map(|(key, items)| meter.list(items).map(|items| [key, items]));
    let objects = Value::objects(["key", "items"], rows)?;
    Ok(meter.list(objects)?)
}

pub fn unique(meter: &mut Meter, given: &Arguments) -> Outcome {
    let xs = given.list(0)?;
    let (numbered, count) = number_groups(meter, xs)?;
    meter.charge_each(count, ITEM + 2)?;
    let mut distinct = Vec::with_capacity(count);
    for (at, number) in numbered.into_iter().enumerate() {
        if number == distinct.len() {
            distinct.push(xs.at(at));
        }
    }
    Ok(meter.list(distinct)?)
}
