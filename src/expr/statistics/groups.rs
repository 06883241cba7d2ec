//! Rows grouped by a label, and the groups that leak across splits.

use std::collections::HashMap;

use super::paired;
use crate::data::{Kind, List, Number, Text, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::{ALLOCATION, Meter};
use crate::expr::unknown::{Outcome, wrong};

/// What rows can be grouped by. Labels of different types are different labels.
#[derive(PartialEq, Eq, Hash)]
enum Label {
    Bool(bool),
    Number(Number),
    Text(Text),
    List(Vec<Label>),
}

impl Label {
    fn of(meter: &mut Meter, value: &Value) -> Outcome<Self> {
        meter.charge(4)?;
        Ok(match value.kind() {
            Kind::Bool(truth) => Self::Bool(*truth),
            Kind::Number(number) => meter.charge_number(number).map(|()| Self::Number(number.clone()))?,
            Kind::Text(text) => meter.charge_text(text).map(|()| Self::Text(text.clone()))?,
            Kind::List(list) => {
                meter.charge(ALLOCATION)?;
                Self::List(list.iter().map(|item| Self::of(meter, &item)).collect::<Outcome<_>>()?)
            }
            _ => return wrong("text or a number as each label", value),
        })
    }
}

/// The group of each row, numbered from 0 as they first appear, and the number of groups.
pub fn group(meter: &mut Meter, labels: &List) -> Outcome<(Vec<usize>, usize)> {
    let (mut numbered, mut groups) = (HashMap::new(), Vec::new());
    for label in labels.iter() {
        let next = numbered.len();
        groups.push(*numbered.entry(Label::of(meter, &label)?).or_insert(next));
        meter.charge(if numbered.len() > next { 16 } else { 0 })?;
    }
    Ok((groups, numbered.len()))
}

pub fn leaks(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (groups, splits) = paired(given)?;
    let ((groups, count), (splits, _)) = (group(meter, groups)?, group(meter, splits)?);
    let (mut first_split, mut leaking) = (vec![None; count], vec![false; count]);
    for (group, split) in groups.into_iter().zip(splits) {
        leaking[group] |= *first_split[group].get_or_insert(split) != split;
    }
    Ok(Number::from(leaking.into_iter().filter(|leaks| *leaks).count()).into())
}
