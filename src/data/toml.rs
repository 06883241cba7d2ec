//! Reads TOML, with exact numbers and with keys in the file's order.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Number;
use super::dataset::Refusal;
use super::outline::{self, Item, Shape};
use super::store::Tree;

const SYNTAX: &str = "write it with a TOML library, and check that the program that writes it ran to its end";

pub fn read(text: &str) -> Result<Tree, Refusal> {
    let root = DeTable::parse(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        Refusal::new(at, error.message().lines().collect::<Vec<_>>().join("; "), SYNTAX)
    })?;
    if root.get_ref().is_empty() {
        return Err(Refusal::empty());
    }
    table(0, root.get_ref(), 1)?.0.into_tree()
}

/// A value, and the first place at which the file says anything about it.
type Found = (Item, usize);

fn table(at: usize, table: &DeTable, depth: usize) -> Result<Found, Refusal> {
    let mut fields = Vec::with_capacity(table.len());
    for (key, value) in table {
        let (item, first) = item(value, depth + 1)?;
        // A table's heading may stand below that of a table inside it.
        fields.push((key.span().start.min(first), key.get_ref().as_ref().into(), item));
    }
    fields.sort_by_key(|(first, ..)| *first);
    let first = fields.first().map_or(usize::MAX, |(first, ..)| *first);
    let fields = fields.into_iter().map(|(_, key, item)| (key, item)).collect();
    Ok((Item::new(at, Shape::Object(fields))?, first))
}

fn item(value: &Spanned<DeValue>, depth: usize) -> Result<Found, Refusal> {
    let at = value.span().start;
    outline::check_nesting(at, depth - 1)?;
    let number = |parsed| outline::number(at, parsed)?.ok_or_else(|| Refusal::new(at, "invalid number", SYNTAX));
    let shape = match value.get_ref() {
        DeValue::Table(inner) => return table(at, inner, depth),
        DeValue::Array(values) => {
            Shape::List(values.iter().map(|value| Ok(item(value, depth + 1)?.0)).collect::<Result<_, Refusal>>()?)
        }
        DeValue::String(text) => Shape::Text(text.as_ref().into()),
        DeValue::Datetime(moment) => Shape::Text(moment.to_string().into()),
        DeValue::Boolean(truth) => Shape::Bool(*truth),
        DeValue::Integer(whole) if whole.radix() == 10 => number(Number::parse_loosely(whole.as_str()))?,
        DeValue::Integer(whole) => number(Number::parse_in_base(whole.as_str(), whole.radix()))?,
        DeValue::Float(float) => match float.as_str() {
            "nan" | "+nan" | "-nan" => Shape::NaN,
            spelled @ ("inf" | "+inf" | "-inf") => Shape::Infinity { negative: spelled.starts_with('-') },
            digits => number(Number::parse_loosely(digits))?,
        },
    };
    Ok((Item::new(at, shape)?, usize::MAX))
}
