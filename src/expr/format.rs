//! How a live value or a table's cell is printed.

use super::sides::brief;
use super::unknown::describe;
use crate::data::{Digits, Kind, Number, Value};

/// The most digits that a format can ask for.
const MAX_DIGITS: usize = 100;
/// The most bytes of a value that stand in running text.
const MAX_SHOWN: usize = 10_000;

/// A part of Python's format language. Rounding is exact, and half to even.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    plus: bool,
    grouped: bool,
    style: Style,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Style {
    /// Up to 17 digits as they are, as a file spells them; anything longer to 6.
    #[default]
    Plain,
    Fixed(usize),
    Percent(usize),
    Scientific(usize),
    Significant(usize),
}

impl Format {
    /// That many digits after the point.
    pub fn digits(places: usize) -> Self {
        Self { style: Style::Fixed(places.min(MAX_DIGITS)), ..Self::default() }
    }

    /// Reads `[+][,][.DIGITS][f|%|e|g|d]`.
    pub(super) fn parse(spelled: &str) -> Option<Self> {
        let unsigned = spelled.strip_prefix('+').unwrap_or(spelled);
        let rest = unsigned.strip_prefix(',').unwrap_or(unsigned);
        let letter = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
        let digits = match &rest[..rest.len() - letter.len()] {
            "" => None,
            precision => Some(precision.strip_prefix('.')?.parse().ok().filter(|digits| *digits <= MAX_DIGITS)?),
        };
        let style = match (letter, digits) {
            ("", None) if !spelled.is_empty() => Style::Plain,
            ("d", None) => Style::Fixed(0),
            ("f", _) => Style::Fixed(digits.unwrap_or(6)),
            ("%", _) => Style::Percent(digits.unwrap_or(6)),
            ("e", _) => Style::Scientific(digits.unwrap_or(6)),
            ("g", _) | ("", Some(_)) => Style::Significant(digits.unwrap_or(6).max(1)),
            _ => return None,
        };
        Some(Self { plus: unsigned.len() < spelled.len(), grouped: rest.len() < unsigned.len(), style })
    }

    /// The value as text, a list with commas between its items. The error says why it cannot be shown.
    pub fn show(&self, value: &Value) -> Result<String, String> {
        if value.holds_rows() {
            return Err("it is a single row's, which `publish = \"aggregates\"` withholds".to_owned());
        }
        let mut shown = String::new();
        self.write(value, &mut shown, false)?;
        Ok(shown)
    }

    fn write(&self, value: &Value, out: &mut String, inside: bool) -> Result<(), String> {
        match value.kind() {
            Kind::Number(number) => out.push_str(&self.number(number)),
            Kind::List(list) => {
                let bracketed = inside || list.is_empty();
                out.push_str(if bracketed { "[" } else { "" });
                for (at, item) in list.iter().enumerate() {
                    out.push_str(if at == 0 { "" } else { ", " });
                    self.write(&item, out, true)?;
                }
                out.push_str(if bracketed { "]" } else { "" });
            }
            Kind::Unknown(_) | Kind::NaN => return Err(value.unknown_reason().unwrap_or_default().to_owned()),
            Kind::Object(object) => {
                let example = object.keys().first().map_or_else(String::new, |key| crate::data::key_step(key));
                return Err(format!("it is {value}; name one of its values, as in `…{example}`"));
            }
            Kind::Infinity { .. } => out.push_str(&value.to_string()),
            _ if *self == Self::default() => out.push_str(&value.to_string()),
            _ => return Err(format!("the format needs a number, but the value is {}", describe(value))),
        }
        if out.len() > MAX_SHOWN {
            Err("it is past the limit of 10,000 bytes for a value in text".to_owned())
        } else {
            Ok(())
        }
    }

    fn number(&self, number: &Number) -> String {
        let size = number.abs();
        let unsigned = match self.style {
            Style::Plain => {
                let all = (size.words() < 64).then(|| size.exact()).flatten().filter(|all| all.digits.len() <= 17);
                self.general(&all.unwrap_or_else(|| brief(&size, 6)), -6..21)
            }
            Style::Fixed(places) => self.fixed(&size.at_places(places as i64), places),
            Style::Percent(places) => self.fixed(&size.times(&100.into()).at_places(places as i64), places) + "%",
            Style::Scientific(places) => self.scientific(&size.significant(places + 1), places),
            Style::Significant(count) => self.general(&size.significant(count), -4..count as i64),
        };
        let sign = match (number.sign().is_lt(), self.plus) {
            (true, _) => "-",
            (false, true) => "+",
            (false, false) => "",
        };
        format!("{sign}{unsigned}")
    }

    fn general(&self, digits: &Digits, plain_magnitudes: std::ops::Range<i64>) -> String {
        if plain_magnitudes.contains(&digits.magnitude) { self.fixed(digits, 0) } else { self.scientific(digits, 0) }
    }

    fn scientific(&self, digits: &Digits, places: usize) -> String {
        format!("{}e{:+03}", self.fixed(&digits.mantissa(), places), digits.magnitude)
    }

    fn fixed(&self, digits: &Digits, places: usize) -> String {
        let (whole, fraction) = digits.split(places);
        let mut shown = String::new();
        for (at, digit) in whole.char_indices() {
            if self.grouped && at > 0 && (whole.len() - at) % 3 == 0 {
                shown.push(',');
            }
            shown.push(digit);
        }
        if fraction.is_empty() { shown } else { format!("{shown}.{fraction}") }
    }
}
