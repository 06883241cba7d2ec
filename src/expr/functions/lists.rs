//! Functions that measure, search and rearrange lists and objects.

use std::cmp::Ordering;

use super::Arguments;
use crate::data::{Kind, Number, Object, Value};
use crate::expr::compare::{order, position, scalar_order};
use crate::expr::meter::{ITEM, Meter};
use crate::expr::statistics::Ranking;
use crate::expr::unknown::{self, Outcome, boolean, complete, describe, known, unknown, wrong};

pub fn len(meter: &mut Meter, given: &Arguments) -> Outcome {
    let len = match complete(given.value(0))?.kind() {
        Kind::List(list) => list.len(),
        Kind::Object(object) => object.len(),
        _ if let Some(text) = given.value(0).as_text() => meter.charge_text(text).map(|()| text.chars().count())?,
        _ => return wrong("a list, an object or text", given.value(0)),
    };
    Ok(Number::from(len).into())
}

pub fn min(meter: &mut Meter, given: &Arguments) -> Outcome {
    extreme(meter, given, Ordering::Less)
}

pub fn max(meter: &mut Meter, given: &Arguments) -> Outcome {
    extreme(meter, given, Ordering::Greater)
}

/// The least or greatest of several arguments, or of one argument's items. Only such items may be lists, as in
/// `max(zip(scores, names))`.
fn extreme(meter: &mut Meter, given: &Arguments, wanted: Ordering) -> Outcome {
    let several = given.optional(1).is_some();
    let items: Box<dyn Iterator<Item = Value>> =
        if several { Box::new(given.all().cloned()) } else { Box::new(given.list(0)?.iter()) };
    let mut best: Option<Value> = None;
    for item in items {
        meter.charge(1)?;
        // The first item meets itself, so that one without an order is refused even when it is alone.
        let rival = best.as_ref().unwrap_or(&item);
        let found = match item.kind() {
            Kind::List(_) if !several => known_throughout(meter, &item).and_then(|()| order(meter, &item, rival)),
            _ => scalar_order(meter, &item, rival),
        }?;
        if best.is_none() || found == wanted {
            best = Some(item);
        }
    }
    best.map_or_else(|| unknown("has no items to go through"), Ok)
}

/// Spreads an unknown that an order settled by earlier items would pass over.
fn known_throughout(meter: &mut Meter, value: &Value) -> Outcome<()> {
    meter.charge(1)?;
    match known(value)?.kind() {
        Kind::List(list) => list.iter().try_for_each(|item| known_throughout(meter, &item)),
        _ => Ok(()),
    }
}

pub fn zip(meter: &mut Meter, given: &Arguments) -> Outcome {
    let strict = given.optional(1).map_or(Ok(false), boolean)?;
    let lists = [given.value(0)].into_iter().chain(given.0[2..].iter().flatten());
    let lists = lists.map(unknown::list).collect::<Outcome<Vec<_>>>()?;
    let len = lists.iter().map(|list| list.len()).min().unwrap_or(0);
    if strict && let Some(longer) = lists.iter().find(|list| list.len() > len) {
        return unknown(format!("gets lists of {len} and {} items", longer.len()));
    }
    meter.charge_each(len, (lists.len() as u64 + 1) * ITEM)?;
    let rows = (0..len).map(|at| meter.list(lists.iter().map(|list| list.at(at)).collect()));
    let rows = rows.collect::<Result<_, _>>()?;
    Ok(meter.list(rows)?)
}

pub fn sorted(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (list, reverse) = (given.list(0)?, given.optional(1).map_or(Ok(false), boolean)?);
    meter.charge_each(list.len(), ITEM + 2)?;
    let mut items: Vec<Value> = if list.iter().next().is_some_and(|first| first.as_number().is_some()) {
        Ranking::of(meter, list)?.places().map(|at| list.at(at)).collect()
    } else {
        let items: Vec<Value> = list.iter().collect();
        items.iter().try_for_each(|item| known_throughout(meter, item))?;
        if let [alone] = &items[..] {
            order(meter, alone, alone)?;
        }
        merge_sort(meter, &items)?
    };
    if reverse {
        items.reverse();
    }
    Ok(meter.list(items)?)
}

/// A sort of our own, because a comparison can fail, and which pairs are compared must not change with the compiler.
fn merge_sort(meter: &mut Meter, items: &[Value]) -> Outcome<Vec<Value>> {
    if items.len() < 2 {
        return Ok(items.to_vec());
    }
    meter.charge_each(items.len(), 2)?;
    let (left, right) = items.split_at(items.len() / 2);
    let mut right = merge_sort(meter, right)?.into_iter().peekable();
    let mut merged = Vec::with_capacity(items.len());
    for item in merge_sort(meter, left)? {
        while let Some(next) = right.peek()
            && order(meter, next, &item)?.is_lt()
        {
            merged.extend(right.next());
        }
        merged.push(item);
    }
    merged.extend(right);
    Ok(merged)
}

fn object<'a>(given: &'a Arguments) -> Outcome<&'a Object> {
    match given.value(0).kind() {
        Kind::Object(object) => Ok(object),
        _ => wrong("an object", given.value(0)),
    }
}

pub fn keys(meter: &mut Meter, given: &Arguments) -> Outcome {
    keys_of(meter, object(given)?)
}

pub fn keys_of(meter: &mut Meter, object: &Object) -> Outcome {
    meter.charge_each(object.len(), ITEM + 2)?;
    Ok(meter.list(object.keys().iter().cloned().map(Value::from).collect())?)
}

pub fn values(meter: &mut Meter, given: &Arguments) -> Outcome {
    let object = object(given)?;
    meter.charge_each(object.len(), ITEM + 2)?;
    Ok(meter.list(object.iter().map(|(_, value)| value).collect())?)
}

pub fn paths(meter: &mut Meter, given: &Arguments) -> Outcome {
    let paths = if let Kind::List(list) = given.value(0).kind() { list.paths() } else { None };
    let Some(paths) = paths else { return wrong("a whole input that is a glob", given.value(0)) };
    meter.charge_each(paths.len(), ITEM + 2)?;
    Ok(meter.list(paths.iter().cloned().map(Value::from).collect())?)
}

pub fn index(meter: &mut Meter, given: &Arguments) -> Outcome {
    match position(meter, given.list(0)?, given.value(1))? {
        Some(at) => Ok(Number::from(at).into()),
        None => unknown(format!("does not find {}", describe(given.value(1)))),
    }
}
