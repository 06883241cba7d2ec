//! The geometry of plots. Positions across are percentages, so a plot fits any width with its text at full size.

use tera::Value;

use super::whiskers;
use crate::audit::model::{ComputedTable, Study};
use crate::gate::{Clause, Comparison, Interval, Subject};
use crate::project::plan::Plan;
use crate::site::markup::shorten;
use crate::site::page::{list, view};

const MOST_ROWS: usize = 40;
/// How many of one criterion's comparisons get a plot.
const MOST_CLAUSES: usize = 3;
const ROW_HEIGHT: usize = 38;
/// For the line that gives an interval in figures.
const FIGURES_HEIGHT: usize = 20;
const BAR_LABEL_HEIGHT: usize = 11;
const AXIS_HEIGHT: usize = 24;

/// What a plot says under it.
#[derive(Default)]
struct Caption {
    /// How many rows it leaves out.
    more: usize,
    /// How many comparisons of its criterion have no plot.
    more_plots: usize,
    /// The line of its rule, if that is not the one that it stands beside.
    rule: Option<usize>,
}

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
    fn plot(&self, title: &str, rows: Value, height: usize, caption: Caption) -> Value {
        let ticks = list(self.ticks(), |(x, label)| view! { x, label });
        let Caption { more, more_plots, rule } = caption;
        view! { title, rows, more, more_plots, rule, ticks, axis_y: height, height: height + AXIS_HEIGHT }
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
        let caption = Caption { more: cells.len() - shown.len(), ..Caption::default() };
        Some(axis.plot(title, rows, shown.len() * ROW_HEIGHT + 4, caption))
    };
    Value::from(table.columns.iter().enumerate().filter_map(plot).collect::<Vec<_>>())
}

/// One subject of one attempt.
struct Point<'a> {
    result: usize,
    subject: &'a Subject,
    clause: &'a Clause,
    comparison: &'a Comparison,
    value: f64,
    bar: f64,
}

impl Point<'_> {
    fn holds(&self) -> bool {
        self.clause.truth == Some(true)
    }

    /// The distance to the bar, which is negative for a miss.
    fn margin(&self) -> f64 {
        (self.value - self.bar).abs() * if self.holds() { 1.0 } else { -1.0 }
    }

    /// With `on_p`, only one that is drawn against a null value; without, only one that is drawn against the bar.
    fn interval(&self, on_p: bool) -> Option<&Interval> {
        self.comparison.interval.as_deref().filter(|interval| whiskers::null(interval).is_some() == on_p)
    }

    fn label(&self, study: &Study) -> String {
        let names = self.subject.label.iter().map(|label| shorten(label, 32)).chain(study.attempt(self.result));
        names.collect::<Vec<_>>().join(", ")
    }
}

/// A plot for each comparison in a criterion: its value against its bar, across subjects and attempts.
/// Results whose rules mean different things by the criterion never share an axis. `place` is where to look first.
pub fn criterion(study: &Study, id: &str, place: usize) -> Value {
    let mut plots = Vec::new();
    for (at, results) in results_by_test(study, id).iter().enumerate() {
        let subjects: usize = results.iter().map(|result| study.results[*result].judgement.subjects.len()).sum();
        let mut clauses = points(study, results, id, place);
        // Equalities that all hold leave no distance to draw.
        clauses.retain(|points| points.iter().any(|point| point.comparison.operator != "==" || !point.holds()));
        let undrawn = clauses.len().saturating_sub(MOST_CLAUSES);
        if undrawn > 0 {
            clauses.sort_by_key(|points| points.iter().all(Point::holds));
        }
        for (number, mut points) in (1..=MOST_CLAUSES).zip(clauses) {
            if points.len() > MOST_ROWS {
                points.sort_by(|a, b| a.margin().total_cmp(&b.margin()));
                points.truncate(MOST_ROWS);
            }
            let caption = Caption {
                more: subjects - points.len(),
                more_plots: if number == MOST_CLAUSES { undrawn } else { 0 },
                rule: (at > 0).then(|| study.results[results[0]].rule),
            };
            plots.extend(against_bar(study, &points, caption));
        }
    }
    Value::from(plots)
}

/// The results, in groups whose rules have the same test for a criterion. The one that the page leads with is first.
fn results_by_test(study: &Study, id: &str) -> Vec<Vec<usize>> {
    let lead = study.headline.or(study.results.len().checked_sub(1));
    let mut groups: Vec<(&Plan, Vec<usize>)> = Vec::new();
    for result in lead.into_iter().chain((0..study.results.len()).filter(|result| Some(*result) != lead)) {
        let plan = study.rule(study.results[result].rule).map_or(&study.plan, |rule| &rule.plan);
        match groups.iter_mut().find(|(other, _)| test_the_same(plan, other, id)) {
            Some((_, results)) => results.push(result),
            None => groups.push((plan, vec![result])),
        }
    }
    groups.into_iter().map(|(_, results)| results).collect()
}

fn test_the_same(a: &Plan, b: &Plan, id: &str) -> bool {
    let [own, other] = [a, b].map(|plan| plan.criteria.iter().find(|own| own.id == id).map(|own| &own.test));
    own == other && a.lets == b.lets && a.each == b.each && a.inputs == b.inputs
}

/// For each clause of a criterion, the subjects for which it compares two numbers.
fn points<'a>(study: &'a Study, results: &[usize], id: &str, place: usize) -> Vec<Vec<Point<'a>>> {
    let mut clauses: Vec<Vec<Point>> = Vec::new();
    for &result in results {
        for subject in &study.results[result].judgement.subjects {
            let outcome = subject.criteria.get(place).into_iter().chain(&subject.criteria).find(|own| own.id == id);
            for (at, clause) in outcome.into_iter().flat_map(|outcome| outcome.test.clauses.iter().enumerate()) {
                clauses.resize_with(clauses.len().max(at + 1), Vec::new);
                if let Some(comparison) = &clause.comparison
                    && let Some((value, bar)) = comparison.value_and_bar
                {
                    clauses[at].push(Point { result, subject, clause, comparison, value, bar });
                }
            }
        }
    }
    clauses
}

fn against_bar(study: &Study, points: &[Point], caption: Caption) -> Option<Value> {
    // A p and an interval have different scales, so intervals take the place of p-values only if all have one.
    let on_p = points.iter().all(|point| point.interval(true).is_some());
    let axis = Axis::holding(points.iter().flat_map(|point| {
        let own = [point.value, point.bar];
        point.interval(on_p).map_or_else(|| own.to_vec(), |interval| whiskers::extent(interval, own))
    }))?;
    let below = if points.iter().any(|point| point.interval(on_p).is_some()) { FIGURES_HEIGHT } else { 0 };
    let height = below + if points.iter().all(|point| point.label(study).is_empty()) { 22 } else { ROW_HEIGHT };
    let rows = list(points.iter().enumerate(), |(n, point)| {
        row(study, point, point.interval(on_p), &axis, BAR_LABEL_HEIGHT + (n + 1) * height - 10 - below)
    });
    Some(axis.plot(&points[0].clause.source, rows, BAR_LABEL_HEIGHT + points.len() * height + 2, caption))
}

fn row(study: &Study, point: &Point, interval: Option<&Interval>, axis: &Axis, y: usize) -> Value {
    let Comparison { left, operator, right, bar_on_left, .. } = point.comparison;
    let null = interval.and_then(whiskers::null);
    let bar = axis.percent(null.map_or(point.bar, |null| null[0]));
    let second_bar = null.and_then(|null| null.get(1)).map(|bound| axis.percent(*bound));
    let wanted = (null.is_none() && operator.starts_with(['<', '>'])).then(|| {
        let above = operator.starts_with('>') != *bar_on_left;
        view! { from: if above { bar } else { 0.0 }, to: if above { 100.0 } else { bar } }
    });
    let (value_text, bar_text) = if *bar_on_left { (right, left) } else { (left, right) };
    view! {
        y, bar, second_bar, wanted, value_text, bar_text,
        label: point.label(study),
        bar_name: null.map_or("bar", |null| if null.len() == 1 { "null" } else { "bound" }),
        interval: interval.map(|interval| whiskers::view(interval, |number| axis.percent(number))),
        x: axis.percent(interval.filter(|_| null.is_some()).map_or(point.value, |interval| interval.estimate)),
        holds: point.holds(),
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
