//! Rounds a test's figures, but never onto or across a bar.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::data::{Kind, Number, Value};

/// No two numbers that are worth telling apart in print share more digits.
const MOST_EXTRA_DIGITS: i64 = 400;
/// How many bars are kept.
const MOST_BARS: usize = 64;

/// The bars that figures were compared with closely: the nearest on each side of each figure.
/// Signs are left out, so that `abs(t.d) > 0.8` bears on a negative d.
#[derive(Clone, Debug, Default)]
pub struct Rounding(BTreeMap<(Number, Ordering), Number>);

impl Rounding {
    /// Figures are printed to two digits or more, which moves them by a twentieth at most.
    pub fn keep_apart(&mut self, figure: &Number, bar: &Number) {
        let (x, y) = (figure.to_f64(), bar.to_f64());
        let are_far_apart = (x - y).abs() > 0.1 * x.abs().max(y.abs());
        if !are_far_apart {
            self.add(figure.abs(), bar.abs());
        }
    }

    pub fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|((figure, _), bar)| self.add(figure.clone(), bar.clone()));
    }

    fn add(&mut self, figure: Number, bar: Number) {
        let side = figure.cmp(&bar);
        let key = (figure, side);
        if self.0.get(&key).map_or(self.0.len() < MOST_BARS, |known| bar.cmp(known) == side) {
            self.0.insert(key, bar);
        }
    }

    /// Two digits, and as many more as keep it on its side of the usual levels too.
    pub fn p(&self, p: &Value) -> String {
        let Some(p) = p.as_number() else { return no_number(p) };
        let usual = [(1, 0), (1, -1), (5, -2), (1, -2), (5, -3), (1, -3)].map(|(top, at)| Number::scaled(top, at));
        let text = self.rounded(p, if *p == Number::ONE { 0 } else { 2 }, &usual, -4);
        text.strip_prefix("0.").map_or_else(|| text.clone(), |fraction| format!(".{fraction}"))
    }

    /// At least `places` after the point, and at least two digits. `null` is a bar besides the rule's.
    pub fn figure(&self, value: &Value, places: i64, null: &[Number]) -> String {
        value.as_number().map_or_else(|| no_number(value), |number| self.rounded(number, places, null, -6))
    }

    /// A whole number as it is, and any other as a figure.
    pub fn count(&self, value: &Value, places: i64) -> String {
        let whole = value.as_number().and_then(Number::whole);
        whole.map_or_else(|| self.figure(value, places, &[]), |whole| whole.to_string())
    }

    /// A number whose magnitude is below `least_plain` gets an exponent.
    fn rounded(&self, number: &Number, places: i64, more_bars: &[Number], least_plain: i64) -> String {
        if number.is_zero() {
            return "0".into();
        }
        let (size, magnitude, is_negative) = (number.abs(), number.magnitude(), number.sign().is_lt());
        let least = match magnitude {
            _ if size == Number::ONE => places,
            15.. => 1 - magnitude,
            _ => places.max(1 - magnitude),
        };
        let compared = self.0.iter().filter(|((figure, _), _)| *figure == size).map(|(_, bar)| bar.clone());
        let mirrored = more_bars.iter().map(|bar| if is_negative { bar.negated() } else { bar.clone() });
        // A number that is on a bar such as 1/3 has no decimal that is.
        let bars: Vec<Number> = compared.chain(mirrored).filter(|bar| *bar != size || size.exact().is_some()).collect();
        let is_faithful = |places: &i64| bars.iter().all(|bar| size.rounded(*places).cmp(bar) == size.cmp(bar));
        let Some(places) = (least..least + MOST_EXTRA_DIGITS).find(is_faithful) else { return number.to_string() };
        let (digits, sign) = (size.at_places(places), if is_negative { "−" } else { "" });
        if !(least_plain..15).contains(&magnitude) {
            return format!("{sign}{}e{}", digits.mantissa(), digits.magnitude);
        }
        let (whole, fraction) = digits.split(places.max(0) as usize);
        format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })
    }
}

fn no_number(value: &Value) -> String {
    match value.kind() {
        Kind::Infinity { negative: true } => "−∞",
        Kind::Infinity { negative: false } => "∞",
        _ => "unknown",
    }
    .into()
}
