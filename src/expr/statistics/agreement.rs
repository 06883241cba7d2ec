//! How well two lists of labels agree: Cohen's kappa and F1.

use super::groups::group_strictly;
use super::ranks::truths;
use super::{fraction, paired};
use crate::data::{Kind, List, Number, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::{ALLOCATION, ITEM, Meter, Total};
use crate::expr::unknown::{Outcome, list, unknown, whole, wrong};

/// How often one label occurs in the first list, in the second, and in both on the same row.
#[derive(Clone, Copy, Default)]
struct Class {
    first: u64,
    second: u64,
    both: u64,
}

/// One file's `True` is another's 1. A fraction is most likely a score, which would agree with no label.
fn class_label(label: Value) -> Outcome {
    match label.kind() {
        Kind::Bool(truth) => Ok(Number::from(usize::from(*truth)).into()),
        Kind::Number(_) if whole(&label).is_err() => wrong("text, a whole number or a boolean as each label", &label),
        _ => Ok(label),
    }
}

fn classes(meter: &mut Meter, first: &List, second: &List) -> Outcome<Vec<Class>> {
    meter.charge_each(first.len(), 2 * (ITEM + 4))?;
    let labels = Value::list(first.iter().chain(second.iter()).map(class_label).collect::<Outcome<_>>()?);
    let (numbered, count) = group_strictly(meter, list(&labels)?)?;
    let is_all_text = |list: &List| list.iter().all(|label| matches!(label.kind(), Kind::Text(_)));
    let has_no_text = |list: &List| !list.iter().any(|label| matches!(label.kind(), Kind::Text(_)));
    if is_all_text(first) && has_no_text(second) || is_all_text(second) && has_no_text(first) {
        return unknown("gets text as the labels of only one list, so no two could agree");
    }
    let mut classes = vec![Class::default(); count];
    for (a, b) in numbered.iter().zip(&numbered[first.len()..]) {
        classes[*a].first += 1;
        classes[*b].second += 1;
        classes[*a].both += u64::from(a == b);
    }
    Ok(classes)
}

pub fn kappa(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (a, b) = paired(given)?;
    let (classes, n) = (classes(meter, a, b)?, a.len() as u64);
    if classes.len() < 2 {
        return unknown("gets only one label, so chance explains all agreement");
    }
    meter.charge(ALLOCATION)?;
    let agreed: u64 = classes.iter().map(|class| class.both).sum();
    let by_chance: u64 = classes.iter().map(|class| class.first * class.second).sum();
    Ok(fraction(i128::from(n * agreed) - i128::from(by_chance), n * n - by_chance).into())
}

pub fn f1(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (labels, predicted) = paired(given)?;
    match given.optional(2).map_or(Some("binary"), Value::as_str) {
        Some("binary") => binary_f1(meter, labels, predicted),
        Some("macro") => macro_f1(meter, labels, predicted),
        _ => wrong("\"binary\" or \"macro\" as the average", given.value(2)),
    }
}

fn binary_f1(meter: &mut Meter, labels: &List, predicted: &List) -> Outcome {
    let (labels, predicted) = (truths(meter, labels)?, truths(meter, predicted)?);
    let positives = labels.iter().chain(&predicted).filter(|positive| **positive).count();
    let found = labels.iter().zip(&predicted).filter(|(label, predicted)| **label && **predicted).count();
    if positives == 0 {
        return unknown("gets no positive label and no positive prediction");
    }
    meter.over(&(2 * found).into(), &positives.into()).map(Value::from)
}

fn macro_f1(meter: &mut Meter, labels: &List, predicted: &List) -> Outcome {
    let (classes, mut total) = (classes(meter, labels, predicted)?, Total::default());
    for class in classes.iter().filter(|class| class.both > 0) {
        meter.charge(8)?;
        total.add(meter, &fraction(2 * class.both, class.first + class.second))?;
    }
    let total = total.finish(meter)?;
    meter.over(&total, &classes.len().into()).map(Value::from)
}
