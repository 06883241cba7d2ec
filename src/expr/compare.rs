//! Equality, membership and order.

use std::cmp::Ordering;

use super::meter::Meter;
use super::syntax::Relation;
use super::unknown::{Outcome, Stop, advice, complete, describe, in_brief, known, looks_numeric, unknown, wrong};
use crate::data::{Kind, List, Value};

pub fn relate(meter: &mut Meter, left: &Value, relation: Relation, right: &Value) -> Outcome<bool> {
    let (left, right) = (known(left)?, known(right)?);
    Ok(match relation {
        Relation::Equal | Relation::Is => equal(meter, left, right)?,
        Relation::Unequal | Relation::IsNot => !equal(meter, left, right)?,
        Relation::In => contains(meter, right, left)?,
        Relation::NotIn => !contains(meter, right, left)?,
        Relation::Less => scalar_order(meter, left, right)?.is_lt(),
        Relation::AtMost => scalar_order(meter, left, right)?.is_le(),
        Relation::Greater => scalar_order(meter, left, right)?.is_gt(),
        Relation::AtLeast => scalar_order(meter, left, right)?.is_ge(),
    })
}

fn mismatch<T>(a: &Value, b: &Value) -> Outcome<T> {
    let (a, b) = (known(a)?, known(b)?);
    let advice = advice(a).or_else(|| advice(b)).unwrap_or_default();
    unknown(format!("compares {} with {}{advice}", in_brief(a), in_brief(b)))
}

/// Lists and objects of one shape are compared throughout, so that an unknown anywhere in them spreads.
/// A cell that keeps its spelling is compared with text by that spelling.
pub fn equal(meter: &mut Meter, a: &Value, b: &Value) -> Outcome<bool> {
    meter.charge(1)?;
    match (complete(a)?.kind(), complete(b)?.kind()) {
        (Kind::Text(_), _) | (_, Kind::Text(_)) if let (Some(a), Some(b)) = (a.as_text(), b.as_text()) => {
            Ok(text_order(meter, a, b)?.is_eq())
        }
        (Kind::Null, _) | (_, Kind::Null) => Ok(a.is_null() && b.is_null()),
        (Kind::Bool(a), Kind::Bool(b)) => Ok(a == b),
        (Kind::List(a), Kind::List(b)) if a.len() != b.len() => Ok(false),
        (Kind::List(a), Kind::List(b)) => {
            (0..a.len()).try_fold(true, |same, at| Ok(same & equal(meter, &a.at(at), &b.at(at))?))
        }
        (Kind::Object(a), Kind::Object(b)) => {
            a.keys().iter().try_for_each(|key| meter.charge(2 + key.len() as u64 / 4))?;
            let pairs: Option<Vec<_>> = a.iter().map(|(key, value)| Some((value, b.get(key)?))).collect();
            match pairs.filter(|_| a.len() == b.len()) {
                Some(pairs) => pairs.iter().try_fold(true, |same, (a, b)| Ok(same & equal(meter, a, b)?)),
                None => Ok(false),
            }
        }
        _ => Ok(order(meter, a, b)?.is_eq()),
    }
}

fn contains(meter: &mut Meter, container: &Value, wanted: &Value) -> Outcome<bool> {
    match (container.kind(), wanted.as_text()) {
        (Kind::List(list), _) => Ok(position(meter, list, wanted)?.is_some()),
        (Kind::Object(object), Some(key)) => Ok(meter.charge_text(key).map(|()| object.get(key).is_some())?),
        (_, Some(part)) if let Some(text) = container.as_text() => {
            Ok(meter.charge(text.len() as u64 / 4).map(|()| text.contains(&**part))?)
        }
        (Kind::Object(_) | Kind::Text(_), _) => wrong("text to look for", wanted),
        _ => wrong("a list, an object or text to look in", container),
    }
}

/// Where a value first stands. An unknown item spreads; one of another type only if the value is not found.
pub fn position(meter: &mut Meter, list: &List, wanted: &Value) -> Outcome<Option<usize>> {
    let (mut found, mut doubt) = (None, None);
    for (at, item) in list.iter().enumerate() {
        match equal(meter, wanted, known(&item)?) {
            Ok(same) => found = found.or(same.then_some(at)),
            Err(stop @ Stop::Unknown(_)) => {
                meter.charge(super::meter::ALLOCATION)?;
                doubt.get_or_insert(stop);
            }
            Err(stop) => return Err(stop),
        }
    }
    doubt.filter(|_| found.is_none()).map_or(Ok(found), Err)
}

/// The order behind `<`, `min` and `max`. It refuses the two cases where the order of letters or of first items would
/// be mistaken for the order of numbers.
pub fn scalar_order(meter: &mut Meter, a: &Value, b: &Value) -> Outcome<Ordering> {
    match (a.kind(), b.kind()) {
        (Kind::List(_), Kind::List(_)) => unknown("compares two lists; compare their items with `all` and `zip`"),
        (Kind::Text(x), Kind::Text(y)) if x.len().max(y.len()) <= 64 && looks_numeric(x) && looks_numeric(y) => {
            unknown(format!("would order numbers that are stored as text, such as {}", describe(a)))
        }
        _ => order(meter, a, b),
    }
}

fn text_order(meter: &mut Meter, a: &str, b: &str) -> Outcome<Ordering> {
    meter.charge_text(if a.len() < b.len() { a } else { b })?;
    Ok(a.cmp(b))
}

/// Numbers with infinities, text by code point, and lists by their first difference.
pub fn order(meter: &mut Meter, a: &Value, b: &Value) -> Outcome<Ordering> {
    let side = |negative: bool| if negative { Ordering::Less } else { Ordering::Greater };
    match (a.kind(), b.kind()) {
        (Kind::Number(a), Kind::Number(b)) => Ok(meter.compare(a, b)?),
        (Kind::Infinity { negative: a }, Kind::Infinity { negative: b }) => Ok(b.cmp(a)),
        (Kind::Infinity { negative }, Kind::Number(_)) => Ok(side(*negative)),
        (Kind::Number(_), Kind::Infinity { negative }) => Ok(side(!negative)),
        (Kind::Text(_) | Kind::Bool(_), Kind::Text(_) | Kind::Bool(_))
            if let (Some(a), Some(b)) = (a.as_text(), b.as_text()) =>
        {
            text_order(meter, a, b)
        }
        (Kind::List(a), Kind::List(b)) => {
            for at in 0..a.len().min(b.len()) {
                meter.charge(1)?;
                let found = order(meter, &a.at(at), &b.at(at))?;
                if found.is_ne() {
                    return Ok(found);
                }
            }
            Ok(a.len().cmp(&b.len()))
        }
        _ => mismatch(a, b),
    }
}
