//! Prints the two sides of a comparison, and the distance between them.

use super::syntax::Relation;
use super::unknown::quoted;
use super::{Comparison, WITHHELD};
use crate::data::{Digits, Kind, Number, Value};

/// What a test is for, which decides how a distance is worded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Holding is good news, so a value "clears" the bar.
    Passing,
    /// Holding may be either, so a value is only "above" or "below".
    Neutral,
}

/// Significant digits, unless more are needed.
const DIGITS: usize = 6;
/// A decimal with no more digits than this is never rounded.
const SHORT: usize = 12;

/// At least `count` significant digits, and every digit before the point of an everyday number.
pub fn brief(number: &Number, count: usize) -> Digits {
    let whole_digits = usize::try_from(number.magnitude() + 1).ok().filter(|digits| *digits <= 21).unwrap_or(0);
    let short = number.significant(SHORT.max(count));
    if number_of(&short) == *number { short } else { number.significant(count.max(whole_digits)) }
}

fn number_of(digits: &Digits) -> Number {
    let mantissa: dashu_int::IBig = digits.digits.parse().unwrap_or_default();
    let exponent = digits.magnitude + 1 - digits.digits.len() as i64;
    Number::scaled_big(if digits.negative { -mantissa } else { mantissa }, exponent)
}

/// Two numbers with enough digits that they compare as printed just as they do in full.
pub fn apart(a: &Number, b: &Number) -> (String, String) {
    let order = a.cmp(b);
    let shared = if a.is_near(b) { a.magnitude() - difference(a, b).magnitude() } else { 0 };
    let mut count = DIGITS.max(shared as usize);
    loop {
        let (left, right) = (brief(a, count), brief(b, count));
        if number_of(&left).cmp(&number_of(&right)) == order {
            // A side that has only a few digits more is better seen whole: 0.020000000000000018, not 0.02000000000000002.
            let whole = |number: &Number| Some(number.significant(count + 3)).filter(|all| number_of(all) == *number);
            let (left, right) = whole(a).zip(whole(b)).unwrap_or((left, right));
            return (left.to_string(), right.to_string());
        }
        count += 1;
    }
}

fn difference(a: &Number, b: &Number) -> Number {
    a.minus(b).abs()
}

/// Any value in a few characters, as the rule would spell it.
pub fn show(value: &Value) -> String {
    match value.kind() {
        _ if value.is_row() => WITHHELD.to_owned(),
        Kind::List(_) if value.holds_rows() => value.to_string(),
        Kind::Null => "None".to_owned(),
        Kind::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
        Kind::Number(number) => brief(number, DIGITS).to_string(),
        Kind::Text(text) => quoted(text),
        Kind::List(list) if list.len() <= 8 && value.nesting() <= 2 => {
            format!("[{}]", list.iter().map(|item| show(&item)).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

pub fn show_both(left: &Value, right: &Value) -> (String, String) {
    match (left.as_number(), right.as_number()) {
        (Some(a), Some(b)) if !left.is_row() && !right.is_row() => apart(a, b),
        _ => (show(left), show(right)),
    }
}

/// One link of a comparison, with its values.
pub struct Link<'a> {
    pub left: &'a Value,
    pub relation: Relation,
    pub right: &'a Value,
    pub truth: Option<bool>,
    pub bar_on_left: bool,
}

impl Link<'_> {
    pub fn comparison(&self, purpose: Purpose) -> Comparison {
        let (left, right) = show_both(self.left, self.right);
        let (value, bar) = if self.bar_on_left { (self.right, self.left) } else { (self.left, self.right) };
        let is_shown = !value.holds_rows() && !bar.holds_rows();
        let distance = match (value.as_number(), bar.as_number(), self.truth) {
            _ if !is_shown => None,
            (Some(value), Some(bar), Some(truth)) => Some(self.distance(value, bar, truth, purpose)),
            _ => self.first_difference(),
        };
        let value_and_bar = value.as_f64().zip(bar.as_f64()).filter(|_| is_shown);
        Comparison {
            left,
            operator: self.relation.symbol(),
            right,
            distance,
            value_and_bar,
            bar_on_left: self.bar_on_left,
            interval: None,
        }
    }

    fn distance(&self, value: &Number, bar: &Number, truth: bool, purpose: Purpose) -> String {
        let words = match (value > bar, purpose) {
            _ if value == bar => return "on the bar".to_owned(),
            _ if self.relation == Relation::Equal => "off by",
            _ if self.relation == Relation::Unequal => "differs by",
            (true, Purpose::Neutral) => "above by",
            (false, Purpose::Neutral) => "below by",
            _ if truth => "clears by",
            (true, _) => "over by",
            (false, _) => "short by",
        };
        let gap = difference(value, bar);
        let whole_digits = (gap.magnitude() + 1).clamp(0, 21) as usize;
        format!("{words} {}", gap.significant(DIGITS.max(whole_digits)))
    }

    /// Two lists or texts that differ may look alike once they are cut short.
    fn first_difference(&self) -> Option<String> {
        let differ = match self.relation {
            Relation::Equal => !self.truth?,
            Relation::Unequal => self.truth?,
            _ => false,
        };
        let (a, b) = match (self.left.kind(), self.right.kind()) {
            (Kind::List(a), Kind::List(b)) if differ => (a, b),
            (Kind::Text(a), Kind::Text(b)) if differ && quoted(a) == quoted(b) => {
                let same = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
                return Some(format!("they differ after {same} characters"));
            }
            _ => return None,
        };
        if a.len() != b.len() {
            return Some(format!("{} items against {}", a.len(), b.len()));
        }
        let meter = &mut super::meter::Meter::default();
        let at = a.iter().zip(b.iter()).position(|(a, b)| !super::compare::equal(meter, &a, &b).unwrap_or(false))?;
        let (left, right) = show_both(&a.at(at), &b.at(at));
        Some(format!("first difference at [{at}]: {left} against {right}"))
    }
}
