//! The geometry of plots. Positions across are percentages, so a plot fits any width with its text at full size.

use tera::Value;

use crate::audit::model::{ComputedTable, Study};
use crate::gate::{Clause, Comparison};
use crate::site::markup::shorten;
use crate::site::page::{list, view};

const MOST_ROWS: usize = 40;
/// How many of one criterion's comparisons get a plot.
const MOST_CLAUSES: usize = 3;
const ROW_HEIGHT: usize = 38;
const BAR_LABEL_HEIGHT: usize = 11;
const AXIS_HEIGHT: usize = 24;

/// A linear axis that holds some numbers with a margin on both sides.
struct Axis {
    low: f64,
    span: f64,
}

impl Axis {
    fn holding(numbers: impl Iterator<Item = f64>) -> Option<Self> {
        let (low, high) = numbers.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
        let size = low.abs().max(high.abs());
        let spread = if high - low > size * 1e-12 { high - low } else { size.max(1e-6) };
        let axis = Self { low: low - spread * 0.2, span: spread * 1.4 };
        (low <= high && axis.low.is_finite() && axis.span.is_normal()).then_some(axis)
    }

    fn percent(&self, number: f64) -> f64 {
        ((number - self.low) / self.span * 1000.0).round() / 10.0
    }

    /// Round numbers, few enough for a phone, and none so near an end that its label is cut off.
    fn ticks(&self) -> Vec<(f64, String)> {
        let exponent = libm::floor(libm::log10(self.span / 5.0));
        let unit = libm::pow(10.0, exponent);
        let size = self.low.abs().max((self.low + self.span).abs());
        let most = if size / unit > 1e5 { 3.0 } else { 6.0 };
        let factor = [1.0, 2.0, 5.0, 10.0].into_iter().find(|factor| self.span / (unit * factor) <= most);
        let step = unit * factor.unwrap_or(20.0);
        let last_digit = libm::floor(libm::log10(step * 1.01));
        let label = |tick: f64| match size {
            1e-4..1e7 => format!("{tick:.*}", (-last_digit).max(0.0) as usize),
            _ if tick == 0.0 => "0".into(),
            _ => format!("{tick:.*e}", (libm::floor(libm::log10(size)) - last_digit).max(0.0) as usize),
        };
        let first = (self.low / step).ceil();
        let ticks = (0..8).map(|n| (first + f64::from(n)) * step + 0.0);
        let ticks = ticks.map(|tick| (self.percent(tick), label(tick).replacen('-', "−", usize::from(tick < 0.0))));
        ticks.filter(|(x, _)| (5.0..=95.0).contains(x)).collect()
    }

    /// A whole plot: `rows` stand above this axis and take `height`.
    fn plot(&self, title: &str, rows: Value, height: usize, more: usize) -> Value {
        let ticks = list(self.ticks(), |(x, label)| view! { x, label });
        view! { title, rows, more, ticks, axis_y: height, height: height + AXIS_HEIGHT }
    }
}

/// A plot for each column that has intervals.
pub fn intervals(table: &ComputedTable) -> Value {
    let plot = |(column, title): (usize, &String)| {
        let cells = table.rows.iter().filter_map(|row| {
            let cell = row.cells.get(column)?;
            let ends = cell.interval.as_ref().and_then(|(low, high)| low.number.zip(high.number));
            let value = cell.value.number.filter(|number| number.is_finite())?;
            Some((row, cell, value, ends.filter(|(low, high)| low.is_finite() && high.is_finite())))
        });
        let cells: Vec<_> = cells.collect();
        cells.iter().find(|(.., ends)| ends.is_some())?;
        let shown = &cells[..cells.len().min(MOST_ROWS)];
        let numbers = shown.iter().flat_map(|(.., value, ends)| ends.iter().flat_map(|e| [e.0, e.1]).chain([*value]));
        let axis = Axis::holding(numbers)?;
        let rows = list(shown.iter().enumerate(), |(n, (row, cell, value, ends))| {
            view! {
                y: n * ROW_HEIGHT + 24,
                label: shorten(&row.label, 40),
                text: cell.value.text,
                interval: cell.interval.as_ref().map(|(low, high)| view! { low: low.text, high: high.text }),
                x: axis.percent(*value),
                ends: ends.map(|(low, high)| view! { low: axis.percent(low), high: axis.percent(high) }),
            }
        });
        Some(axis.plot(title, rows, shown.len() * ROW_HEIGHT + 4, cells.len() - shown.len()))
    };
    Value::from(table.columns.iter().enumerate().filter_map(plot).collect::<Vec<_>>())
}

/// One subject of one attempt.
struct Point<'a> {
    label: String,
    clause: &'a Clause,
    comparison: &'a Comparison,
    value: f64,
    bar: f64,
}

/// A plot for each comparison in a criterion: its value against its bar, across subjects and attempts.
pub fn criterion(study: &Study, id: &str, place: usize) -> Value {
    let plot = |clause: usize| {
        let mut points = points(study, id, place, clause);
        let shown: Vec<Point> = points.by_ref().take(MOST_ROWS).collect();
        // Equalities that all hold leave no distance to draw.
        shown.iter().find(|point| point.comparison.operator != "==" || point.clause.truth != Some(true))?;
        let axis = Axis::holding(shown.iter().flat_map(|point| [point.value, point.bar]))?;
        let height = if shown.iter().all(|point| point.label.is_empty()) { 22 } else { ROW_HEIGHT };
        let rows =
            list(shown.iter().enumerate(), |(n, point)| row(point, &axis, BAR_LABEL_HEIGHT + (n + 1) * height - 10));
        Some(axis.plot(&shown[0].clause.source, rows, BAR_LABEL_HEIGHT + shown.len() * height + 2, points.count()))
    };
    Value::from((0..MOST_CLAUSES).filter_map(plot).collect::<Vec<_>>())
}

/// The headline's points come first, so that they are never the ones left out. `place` is where to look first.
fn points<'a>(study: &'a Study, id: &'a str, place: usize, clause: usize) -> impl Iterator<Item = Point<'a>> {
    let others = (0..study.results.len()).filter(|result| Some(*result) != study.headline);
    study.headline.into_iter().chain(others).flat_map(move |result| {
        study.results[result].judgement.subjects.iter().filter_map(move |subject| {
            let outcome = subject.criteria.get(place).into_iter().chain(&subject.criteria).find(|own| own.id == id)?;
            let clause = outcome.test.clauses.get(clause)?;
            let comparison = clause.comparison.as_ref()?;
            let (value, bar) = comparison.value_and_bar?;
            let names = subject.label.iter().map(|label| shorten(label, 32)).chain(study.attempt(result));
            Some(Point { label: names.collect::<Vec<_>>().join(", "), clause, comparison, value, bar })
        })
    })
}

fn row(point: &Point, axis: &Axis, y: usize) -> Value {
    let Comparison { left, operator, right, bar_on_left, .. } = point.comparison;
    let bar = axis.percent(point.bar);
    let wanted = operator.starts_with(['<', '>']).then(|| {
        let above = operator.starts_with('>') != *bar_on_left;
        view! { from: if above { bar } else { 0.0 }, to: if above { 100.0 } else { bar } }
    });
    let (value_text, bar_text) = if *bar_on_left { (right, left) } else { (left, right) };
    view! {
        y, bar, wanted, value_text, bar_text,
        label: point.label,
        x: axis.percent(point.value),
        holds: point.clause.truth == Some(true),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(numbers: [f64; 2]) -> Vec<String> {
        Axis::holding(numbers.into_iter()).unwrap().ticks().into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels([-0.0463, 0.1]), ["−0.05", "0.00", "0.05", "0.10"]);
        assert_eq!(labels([30.87, 72.65]), ["30", "40", "50", "60", "70"]);
    }

    #[test]
    fn any_finite_pair_gets_distinct_labels_or_no_plot() {
        for pair in [[0.0, 0.0], [8.0, 8.0], [0.099_999_96, 0.1], [1e-30, 3e-30], [-1e200, 1e200], [0.1, 0.1 + 1e-16]] {
            let labels = labels(pair);
            assert!(!labels.is_empty() && labels.windows(2).all(|two| two[0] != two[1]), "{pair:?}: {labels:?}");
        }
        assert!(Axis::holding([f64::MIN, f64::MAX].into_iter()).is_none());
    }
}
