//! The ways in which an operation gives no value, and the words for them.

use super::meter::Limit;
use crate::data::{Kind, List, Number, Value};

#[derive(Debug)]
pub enum Stop {
    /// An operand was unknown already; this is that operand.
    Spread(Box<Value>),
    /// The operation is at fault: what it does, worded to follow its source, as in "divides by zero".
    Unknown(String),
    Limit(Limit),
}

pub type Outcome<T = Value> = Result<T, Stop>;

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

pub fn unknown<T>(what_it_does: impl Into<String>) -> Outcome<T> {
    Err(Stop::Unknown(what_it_does.into()))
}

/// Whether a value is unknown because a key, an item or a value is not there, rather than there and unusable.
pub fn is_due_to_missing_data(reason: &str) -> bool {
    reason.contains("` is missing") || reason.ends_with(" null")
}

/// Spreads the value if it is unknown.
pub fn known(value: &Value) -> Outcome<&Value> {
    match value.kind() {
        Kind::Unknown(_) => Err(Stop::Spread(Box::new(value.clone()))),
        Kind::NaN => unknown("meets a NaN"),
        _ => Ok(value),
    }
}

/// Spreads an item that could not be computed, for an operation that would not otherwise look at the items.
pub fn complete(value: &Value) -> Outcome<&Value> {
    known(value.computed_unknown().unwrap_or(value)).map(|_| value)
}

/// For a value that is unknown, or not what is wanted.
pub fn wrong<T>(wanted: &str, found: &Value) -> Outcome<T> {
    unknown(format!("needs {wanted}, but gets {}", describe(known(found)?)))
}

pub fn number(value: &Value) -> Outcome<&Number> {
    value.as_number().map_or_else(|| wrong("a number", value), Ok)
}

pub fn whole(value: &Value) -> Outcome<i128> {
    let small = value.as_number().filter(|number| number.words() < 4);
    small.and_then(Number::whole).map_or_else(|| wrong("a whole number", value), Ok)
}

pub fn boolean(value: &Value) -> Outcome<bool> {
    value.as_bool().map_or_else(|| wrong("True or False", value), Ok)
}

pub fn list(value: &Value) -> Outcome<&List> {
    match value.kind() {
        Kind::List(list) => Ok(list),
        Kind::Object(_) => unknown("needs a list, but gets an object; `values(…)` lists what it holds"),
        _ => wrong("a list", value),
    }
}

/// A value in a few words and then any advice, for the end of a sentence.
pub fn describe(value: &Value) -> String {
    in_brief(value) + &advice(value).unwrap_or_default()
}

/// A value in a few words, for the middle of a sentence.
pub fn in_brief(value: &Value) -> String {
    match value.kind() {
        Kind::Number(number) if number.words() > 8 => "a long number".to_owned(),
        Kind::Number(number) => format!("the number {}", number.significant(20)),
        Kind::Bool(truth) => format!("the boolean {truth}"),
        Kind::Text(text) => format!("the text {}", quoted(text)),
        _ => value.to_string(),
    }
}

/// A clause to end a sentence about text that was probably meant as a number or a boolean.
pub fn advice(value: &Value) -> Option<String> {
    match value.kind() {
        Kind::Text(text) if text.len() <= 40 && looks_numeric(text) && Number::parse(text).is_err() => {
            Some("; a number is spelled like -1234.5, with a decimal point and no thousands separator".to_owned())
        }
        Kind::Text(text) if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") => {
            Some(format!("; to get a boolean from the text, compare it with `== {}`", quoted(text)))
        }
        _ => None,
    }
}

/// Text in quotes, cut short.
pub fn quoted(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(60)];
    format!("{}{}", serde_json::Value::from(kept), if kept.len() < text.len() { "…" } else { "" })
}

/// Whether text is a number in some spelling, such as `0.5`, `1e-3`, `1,200` or `45%`.
pub fn looks_numeric(text: &str) -> bool {
    let numeric = |part: &str| {
        let unsigned = part.trim_start_matches(['-', '+', '−']);
        unsigned.chars().all(|c| c.is_whitespace() || "0123456789.,%".contains(c))
            && unsigned.bytes().any(|byte| byte.is_ascii_digit())
    };
    text.splitn(2, ['e', 'E']).all(numeric)
}
