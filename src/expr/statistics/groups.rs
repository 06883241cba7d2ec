//! Rows grouped by a label, and the groups that leak across splits.

use std::collections::HashMap;
use std::mem::discriminant;

use super::paired;
use crate::data::{Kind, List, Number, Text, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::{ALLOCATION, Meter};
use crate::expr::unknown::{Outcome, in_brief, quoted, unknown, wrong};

/// What rows can be grouped by. One column may mix types, as `007` and `100` do in a CSV file.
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

    /// The same for all the types in which a file might store this label. Text with an `e` is more likely a hash.
    fn without_types(self) -> Self {
        match self {
            Self::Bool(truth) => Self::Number(usize::from(truth).into()),
            Self::Text(text) if text.eq_ignore_ascii_case("true") => Self::Number(Number::ONE),
            Self::Text(text) if text.eq_ignore_ascii_case("false") => Self::Number(Number::ZERO),
            Self::Text(text) if text.len() <= 100 && !text.contains(['e', 'E']) => {
                Number::parse(&text).map_or(Self::Text(text), Self::Number)
            }
            Self::List(labels) => Self::List(labels.into_iter().map(Self::without_types).collect()),
            other => other,
        }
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
    if let Some(text) = spelled_both_ways(meter, &numbered)? {
        return unknown(format!("gets the label {} both as text and as a number", quoted(text)));
    }
    Ok((groups, numbered.len()))
}

/// As [`group`], but unknown wherever two labels differ only in type, as `1` and `True` or `[17]` and `["17"]` do.
/// Sealed verdicts rest on `leaks` and `bootstrap` keeping those apart.
pub fn group_strictly(meter: &mut Meter, labels: &List) -> Outcome<(Vec<usize>, usize)> {
    let (groups, count) = group(meter, labels)?;
    let mut first_rows = Vec::with_capacity(count);
    for (row, group) in groups.iter().enumerate() {
        if *group == first_rows.len() {
            first_rows.push(row);
        }
    }
    let distinct = || first_rows.iter().map(|row| labels.at(*row));
    if distinct().zip(distinct().skip(1)).any(|(a, b)| !have_same_types(&a, &b)) {
        let mut seen = HashMap::new();
        for label in distinct() {
            meter.charge(16)?;
            let twin = seen.entry(Label::of(meter, &label)?.without_types()).or_insert_with(|| label.clone());
            if !have_same_types(twin, &label) {
                return unknown(format!(
                    "gets labels that differ only in type, {} and {}",
                    in_brief(twin),
                    in_brief(&label)
                ));
            }
        }
    }
    Ok((groups, count))
}

fn have_same_types(a: &Value, b: &Value) -> bool {
    match (a.kind(), b.kind()) {
        (Kind::List(a), Kind::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| have_same_types(&a, &b))
        }
        (a, b) => discriminant(a) == discriminant(b),
    }
}

/// The first text that spells a whole number among the labels. Two files that store one id in two ways would hide a leak.
fn spelled_both_ways<'a>(meter: &mut Meter, labels: &'a HashMap<Label, usize>) -> Outcome<Option<&'a str>> {
    if !labels.keys().any(|label| matches!(label, Label::Number(_))) {
        return Ok(None);
    }
    meter.charge_each(labels.len(), 4)?;
    let is_twin = |text: &str| {
        let is_integer = text.len() <= 100 && !text.contains(['e', 'E', '.']);
        is_integer && Number::parse(text).is_ok_and(|number| labels.contains_key(&Label::Number(number)))
    };
    let twins = labels.iter().filter_map(|(label, group)| match label {
        Label::Text(text) if is_twin(text) => Some((group, &**text)),
        _ => None,
    });
    Ok(twins.min().map(|(_, text)| text))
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
