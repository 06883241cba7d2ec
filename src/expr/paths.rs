//! Keys, indexes and slices.

use super::machine::Machine;
use super::meter::{ALLOCATION, ITEM, Meter};
use super::syntax::{Form, Node, Selector, Step};
use super::unknown::{Outcome, describe, known, quoted, unknown, whole, wrong};
use crate::data::{Kind, Object, Text, Value};
use crate::text;

impl Machine<'_> {
    pub fn path(&mut self, base: &Node, steps: &[Step]) -> Outcome {
        // `row.key` is what loops do most, and needs no copy of the row.
        if let (Form::Variable(variable), [Step { selector: Selector::Key(key), .. }]) = (&*base.form, steps)
            && let Kind::Object(object) = self.variables[*variable].kind()
            && let Some(value) = object.get(key)
        {
            self.meter.charge(1)?;
            self.trace.tests.read(&self.variables[*variable]);
            let value = if self.follows_rows { self.variables[*variable].mark_field(value, Some(key)) } else { value };
            return self.noted(value);
        }
        let mut value = self.value(base)?;
        self.has_met_row = false;
        for step in steps {
            self.meter.charge(1)?;
            value = match self.select(&value, &step.selector) {
                Ok(selected) if self.follows_rows => marked(&value, &step.selector, selected),
                Ok(selected) => selected,
                Err(stop) => return Ok(self.settle(stop, &(base.range.start..step.end))?),
            };
        }
        self.noted(value)
    }

    fn select(&mut self, value: &Value, selector: &Selector) -> Outcome {
        match selector {
            Selector::Key(key) => self.key(known(value)?, key),
            Selector::Index(index) => {
                let index = self.selecting(|machine| machine.value(index))?;
                match index.as_text().filter(|_| index.as_number().is_none() || matches!(value.kind(), Kind::Object(_)))
                {
                    Some(key) => self.key(known(value)?, key),
                    None => item(&mut self.meter, known(value)?, &index),
                }
            }
            Selector::Slice(bounds) => self.slice(value, bounds),
        }
    }

    fn key(&mut self, value: &Value, key: &str) -> Outcome {
        self.meter.charge_text(key)?;
        self.trace.tests.read(value);
        match value.kind() {
            Kind::Object(object) => object.get(key).map_or_else(|| self.missing(object, key), Ok),
            Kind::List(_) => {
                unknown(format!("asks {value} for a key; pick an item with `[0]`, or go through them with `for`"))
            }
            _ => unknown(format!("asks for a key of {}", describe(value))),
        }
    }

    fn missing(&mut self, object: &Object, key: &str) -> Outcome {
        self.suggestions += 1;
        let keys = || object.keys().iter().map(|key| &**key);
        let advice = if self.suggestions > 16 {
            String::new()
        } else if let Some(close) = text::did_you_mean(key, keys().take(1000)) {
            format!("; {close}")
        } else if (1..=8).contains(&object.len()) {
            format!("; the keys there are {}", keys().map(quoted).collect::<Vec<_>>().join(", "))
        } else {
            String::new()
        };
        unknown(format!("is missing{advice}"))
    }

    fn slice(&mut self, value: &Value, bounds: &[Option<Node>; 3]) -> Outcome {
        let mut given = [None; 3];
        for (bound, node) in given.iter_mut().zip(bounds) {
            if let Some(node) = node {
                *bound = Some(whole(&self.selecting(|machine| machine.value(node))?)?);
            }
        }
        let sliced = slice(&mut self.meter, value, given)?;
        if let (Kind::List(whole), Kind::List(part), None | Some(1 | -1)) = (value.kind(), sliced.kind(), given[2]) {
            self.trace.lineage.sliced_off += whole.len() - part.len();
        }
        Ok(sliced)
    }
}

/// What was selected from `whole`, marked as a row's if it is one. The items of a list have their own marks.
fn marked(whole: &Value, selector: &Selector, selected: Value) -> Value {
    match (whole.kind(), selector) {
        (Kind::Object(_), Selector::Key(name)) => whole.mark_field(selected, Some(name)),
        (Kind::Object(_), _) => whole.mark_field(selected, None),
        (Kind::List(_), Selector::Index(_)) => selected,
        _ if whole.is_row() => selected.into_row(),
        _ => selected,
    }
}

fn item(meter: &mut Meter, value: &Value, index: &Value) -> Outcome {
    let place = |len: usize| {
        let index = whole(index)?;
        let from_start = usize::try_from(if index < 0 { index + len as i128 } else { index });
        match from_start.ok().filter(|at| *at < len) {
            Some(at) => Ok(at),
            None => unknown(format!("is missing: the index is {index} and the length is {len}")),
        }
    };
    match value.kind() {
        Kind::List(list) => Ok(list.at(place(list.len())?)),
        _ if let Some(text) = value.as_text() => {
            let letters = letters(meter, text)?;
            Ok(Text::from(&*letters[place(letters.len())?].to_string()).into())
        }
        Kind::Object(_) => wrong("text as a key", index),
        _ => wrong("a list to take an item from", value),
    }
}

fn letters(meter: &mut Meter, text: &str) -> Outcome<Vec<char>> {
    meter.charge(ALLOCATION + text.len() as u64)?;
    Ok(text.chars().collect())
}

fn slice(meter: &mut Meter, value: &Value, bounds: [Option<i128>; 3]) -> Outcome {
    match value.kind() {
        Kind::List(list) => {
            let places = places(list.len(), bounds)?;
            meter.charge_each(places.len(), ITEM + 2)?;
            Ok(meter.list(places.map(|at| list.at(at)).collect())?)
        }
        _ if let Some(text) = value.as_text() => {
            let letters = letters(meter, text)?;
            Ok(Text::from(&*places(letters.len(), bounds)?.map(|at| letters[at]).collect::<String>()).into())
        }
        _ => wrong("a list to slice", value),
    }
}

/// The places that a slice takes, by Python's rules.
fn places(len: usize, [start, stop, stride]: [Option<i128>; 3]) -> Outcome<impl ExactSizeIterator<Item = usize>> {
    let len = len as i128;
    let stride = stride.unwrap_or(1).clamp(-len - 1, len + 1);
    if stride == 0 {
        return unknown("has a stride of zero");
    }
    let (first, past) = if stride > 0 { (0, len) } else { (len - 1, -1) };
    let inside = |bound: i128| (if bound < 0 { bound + len } else { bound }).clamp(first.min(past), first.max(past));
    let (start, stop) = (start.map_or(first, inside), stop.map_or(past, inside));
    let count = ((stop - start + stride - stride.signum()) / stride).max(0) as usize;
    Ok((0..count).map(move |step| (start + step as i128 * stride) as usize))
}
