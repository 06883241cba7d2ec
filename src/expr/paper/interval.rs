//! A test's estimate and interval, in words and for a plot.

use super::Part;
use super::rounding::Rounding;
use crate::data::{Number, Value};
use crate::expr::{Compared, Interval};

/// What the test's p is computed against: one value, or the two bounds of equivalence.
pub fn null(part: Part) -> Vec<Number> {
    let given = |name| part.run.argument(name);
    match part.run.function {
        "tost" => {
            given("bounds").and_then(Value::items).iter().flatten().filter_map(|it| it.as_number().cloned()).collect()
        }
        "delong" if given("other").is_none() => vec![Number::HALF],
        "proportion" => Vec::new(),
        _ => vec![given("mu").and_then(Value::as_number).cloned().unwrap_or(Number::ZERO)],
    }
}

/// Such as "−1.58, 95% CI [−3.37, 0.21]", to about three digits of the interval's width.
pub fn in_words(part: Part, rounding: &Rounding) -> Option<String> {
    let (estimate, null) = (part.estimate()?, null(part));
    let Some((low, high)) = part.field("low").zip(part.field("high")) else {
        return Some(rounding.figure(&estimate, 2, &null));
    };
    let finite: Vec<&Number> = [&low, &estimate, &high].into_iter().filter_map(Value::as_number).collect();
    let width = finite.last()?.minus(finite[0]);
    let places = if width.is_zero() { 2 } else { (2 - width.magnitude()).clamp(0, 20) };
    let [estimate, low, high] = [&estimate, &low, &high].map(|figure| rounding.figure(figure, places, &null));
    let usual = Number::scaled(if part.run.function == "tost" { 90 } else { 95 }, -2);
    let level = part.run.argument("level").and_then(Value::as_number).unwrap_or(&usual).times(&100.into());
    Some(format!("{estimate}, {}% CI [{low}, {high}]", level.significant(12)))
}

/// `measured` is the figure that a clause compares.
pub fn of(part: Part, measured: &Value, rounding: &Rounding) -> Option<Interval> {
    let is_on_scale = ["estimate", "coef", "low", "high"].iter().any(|name| part.has(name, measured));
    let null: Vec<f64> = null(part).iter().map(Number::to_f64).collect();
    let compared = match (part.has("p", measured), is_on_scale) {
        (false, _) => Compared::Figure,
        (true, false) if !null.is_empty() && null.iter().all(|null| null.is_finite()) => Compared::P { null },
        // The value does not tell which of two figures the clause means.
        _ => return None,
    };
    let end = |name| part.field(name).filter(|end| end.unknown_reason().is_none());
    Some(Interval {
        estimate: part.estimate()?.as_f64()?,
        low: end("low")?.as_f64(),
        high: end("high")?.as_f64(),
        text: in_words(part, rounding)?,
        compared,
    })
}
