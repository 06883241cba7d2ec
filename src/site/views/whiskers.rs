//! The rows of a plot that draws intervals: against the bar, or for a clause on p against the null value.

use tera::Value;

use crate::gate::{Compared, Interval};
use crate::site::page::view;

/// The numbers that an axis must hold for one row. `value_and_bar` are the clause's.
pub fn extent(interval: &Interval, value_and_bar: [f64; 2]) -> Vec<f64> {
    let marks = null(interval).unwrap_or(&value_and_bar);
    marks.iter().copied().chain([interval.estimate]).chain(interval.low).chain(interval.high).collect()
}

/// What the interval is drawn against, if that is not the clause's bar.
pub fn null(interval: &Interval) -> Option<&[f64]> {
    match &interval.compared {
        Compared::Figure => None,
        Compared::P { null } => Some(null),
    }
}

/// An end that is infinite runs to the edge.
pub fn view(interval: &Interval, percent: impl Fn(f64) -> f64) -> Value {
    view! {
        text: interval.text,
        estimate: percent(interval.estimate),
        low: interval.low.map_or(0.0, &percent),
        high: interval.high.map_or(100.0, &percent),
        is_open_below: interval.low.is_none(),
        is_open_above: interval.high.is_none(),
    }
}
