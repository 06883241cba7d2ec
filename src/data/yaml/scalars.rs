//! What a scalar means in the core schema of YAML 1.2, and which tags are known.

use saphyr_parser::{ScalarStyle, Tag};

use crate::data::Number;
use crate::data::dataset::Refusal;
use crate::data::outline::{self, Shape};

pub fn shape(at: usize, text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Shape, Refusal> {
    let as_text = || Shape::Text(text.into());
    let Some(tag) = tag else {
        return Ok(if style == ScalarStyle::Plain { plain(at, text)?.unwrap_or_else(as_text) } else { as_text() });
    };
    let name = match core_name(tag) {
        Some("str" | "timestamp") => return Ok(as_text()),
        Some(name @ ("null" | "bool" | "int" | "float")) => name,
        _ => return Err(unknown_tag(at, tag)),
    };
    match (name, plain(at, text)?) {
        ("null", Some(shape @ Shape::Null))
        | ("bool", Some(shape @ Shape::Bool(_)))
        | ("float", Some(shape @ (Shape::Number(_) | Shape::Infinity { .. } | Shape::NaN))) => Ok(shape),
        ("int", Some(shape @ Shape::Number(_))) if !text.contains('.') => Ok(shape),
        _ => Err(Refusal::new(at, format!("a value is not what its tag `!!{name}` says"), "remove the tag")),
    }
}

/// `allowed` holds the names of the tags that leave a list or a mapping as it is.
pub fn check_tag(at: usize, tag: Option<&Tag>, allowed: &[&str]) -> Result<(), Refusal> {
    match tag {
        Some(tag) if !core_name(tag).is_some_and(|name| allowed.contains(&name)) => Err(unknown_tag(at, tag)),
        _ => Ok(()),
    }
}

fn core_name(tag: &Tag) -> Option<&str> {
    tag.is_yaml_core_schema().then_some(&tag.suffix)
}

fn unknown_tag(at: usize, tag: &Tag) -> Refusal {
    let handle = if tag.is_yaml_core_schema() { "!!" } else { &tag.handle };
    let hint = "write plain values: in Python, call `float(x)` or `x.tolist()` on NumPy's, and use `yaml.safe_dump`";
    Refusal::new(at, format!("the tag `{handle}{}` is outside YAML's core schema", tag.suffix), hint)
}

/// `None` for text.
fn plain(at: usize, text: &str) -> Result<Option<Shape>, Refusal> {
    Ok(Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Shape::Null,
        "true" | "True" | "TRUE" => Shape::Bool(true),
        "false" | "False" | "FALSE" => Shape::Bool(false),
        ".nan" | ".NaN" | ".NAN" => Shape::NaN,
        _ if matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF") => {
            Shape::Infinity { negative: text.starts_with('-') }
        }
        _ if let Some(digits) = text.strip_prefix("0x") => {
            return outline::number(at, Number::parse_in_base(digits, 16));
        }
        _ if let Some(digits) = text.strip_prefix("0o") => {
            return outline::number(at, Number::parse_in_base(digits, 8));
        }
        _ => return outline::number(at, Number::parse_loosely(text)),
    }))
}
