//! `[[entry.table]]`: a table computed from an entry's data.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::content::live::{placed, withheld};
use crate::content::model::{Cell, ComputedRow, ComputedTable, Live, Use};
use crate::content::text::Resolver;
use crate::data::{Origin, Value};
use crate::expr::{self, Expression, Format};
use crate::finding::{Code, Finding, Typed};
use crate::git::PinnedFile;
use crate::project::entry::TableSpec;
use crate::workspace::datasets::Bound;

/// The most cells that one table has.
const CELL_LIMIT: usize = 100_000;

struct Column<'a> {
    value: Formula<'a>,
    interval: Option<(Formula<'a>, Formula<'a>)>,
    format: Format,
}

struct Formula<'a> {
    typed: &'a Typed,
    expression: Expression,
}

/// `None` if the table has errors, or reads data that has.
pub fn compute(spec: &TableSpec, text: &mut Resolver) -> Option<ComputedTable> {
    let (mut names, faults) = (BTreeSet::new(), text.findings.len());
    let mut parse =
        |typed, also: &[&str]| formula(typed, also, text).inspect(|formula| names.extend(formula.expression.names()));
    let rows = parse(&spec.rows, &[]);
    let label = spec.label.as_ref().and_then(|label| parse(label, &["it"]));
    let mut columns = Vec::new();
    for column in &spec.columns {
        let [value, low, high] =
            [Some(&column.value), column.low.as_ref(), column.high.as_ref()].map(|typed| parse(typed?, &["it"]));
        let format = column.digits.map_or_else(Format::default, Format::digits);
        columns.extend(value.map(|value| Column { value, interval: low.zip(high), format }));
    }
    let data = &text.data;
    let rows = rows.filter(|_| text.findings.len() == faults && names.is_disjoint(&data.broken))?;
    let waits_for = names
        .iter()
        .filter(|name| !data.bound.values.contains_key(*name))
        .find_map(|name| data.waiting.get(name).copied());
    let exploratory = spec.exploratory || !names.is_disjoint(&data.exploratory);
    let files = data.bound.files_behind(&names);
    let mut sheet = TableEvaluator {
        bound: data.bound.clone(),
        file: data.bound.linked_file(&names),
        origins: Vec::new(),
        findings: Vec::new(),
        withheld_rows: 0,
    };
    let mut rows = if waits_for.is_some() { Some(Vec::new()) } else { sheet.rows(&rows, label.as_ref(), &columns) };
    text.findings.append(&mut sheet.findings);
    trace(rows.as_mut()?, &sheet.origins, text);
    let mut rows = rows?;
    let empty_columns: Vec<String> =
        (0..columns.len()).filter_map(|column| settle_missing_keys(&mut rows, column)).collect();
    let pending = if empty_columns.len() == columns.len() { "no value" } else { "still running" };
    Some(ComputedTable {
        title: spec.title.clone(),
        note: spec.note.as_ref().map(|note| text.inline(note)),
        exploratory,
        waits_for,
        pending: spec.pending.clone().unwrap_or_else(|| pending.into()),
        empty_columns,
        withheld_rows: sheet.withheld_rows,
        columns: spec.columns.iter().map(|column| column.title.clone()).collect(),
        rows,
        files,
    })
}

/// A key that some rows lack is taken to be on its way, so its cells need no explanation. One that every row lacks
/// may be mistyped, and the reason is returned.
fn settle_missing_keys(rows: &mut [ComputedRow], column: usize) -> Option<String> {
    let cells = rows.iter_mut().map(|row| &mut row.cells[column].value);
    let gaps: Vec<Option<String>> =
        cells.map(|value| value.why_unknown.take_if(|why| expr::is_due_to_missing_data(why))).collect();
    gaps.first()?.clone().filter(|_| gaps.iter().all(Option::is_some))
}

fn formula<'a>(typed: &'a Typed, also: &[&str], text: &mut Resolver) -> Option<Formula<'a>> {
    let parsed = Expression::parse(typed).map_err(|fault| text.findings.extend(placed([fault], typed, &typed.at)));
    let expression = parsed.ok()?;
    text.findings.extend(placed(text.data.check(&expression, also), typed, &typed.at));
    Some(Formula { typed, expression })
}

/// Gives each value the scalars that it read, which are looked up together. `origins` is in the order of evaluation.
fn trace(rows: &mut [ComputedRow], origins: &[Vec<Origin>], text: &mut Resolver) {
    let reads = text.data.bound.reads(origins.iter().flatten().copied());
    let mut origins = origins.iter();
    for Cell { value, interval } in rows.iter_mut().flat_map(|row| &mut row.cells) {
        let ends = interval.iter_mut().flat_map(|(low, high)| [low, high]);
        for (live, origins) in std::iter::once(value).chain(ends).zip(&mut origins) {
            live.reads = origins.iter().filter_map(|origin| reads.get(origin).cloned()).collect();
            text.uses.extend(live.reads.iter().cloned().map(Use::Value));
        }
    }
}

struct TableEvaluator {
    bound: Bound,
    file: Option<Arc<PinnedFile>>,
    origins: Vec<Vec<Origin>>,
    findings: Vec<Finding>,
    withheld_rows: usize,
}

impl TableEvaluator {
    fn refuse<T>(&mut self, formula: &Formula, message: String) -> Option<T> {
        self.findings.push(Finding::new(
            Code::Expression,
            &formula.typed.at,
            message,
            "`encyclo eval` tries an expression on a file",
        ));
        None
    }

    fn evaluate(&mut self, formula: &Formula) -> Option<(Value, Vec<Origin>)> {
        let evaluated = self.bound.evaluate(&formula.expression);
        match evaluated.limit {
            Some(limit) => self.refuse(formula, limit),
            None => Some((evaluated.value, evaluated.reads)),
        }
    }

    fn rows(&mut self, rows: &Formula, label: Option<&Formula>, columns: &[Column]) -> Option<Vec<ComputedRow>> {
        let (value, _) = self.evaluate(rows)?;
        let Some(items) = value.items() else {
            let why = value.unknown_reason().unwrap_or("it is not a list");
            return self.refuse(rows, format!("`{}` gives no rows: {why}", rows.typed.value));
        };
        if items.len() * columns.len() > CELL_LIMIT {
            return self.refuse(rows, format!("the table is past the limit of {CELL_LIMIT} cells"));
        }
        if items.iter().any(Value::is_row) {
            self.withheld_rows = items.len();
            self.findings.push(withheld("this table", &rows.typed.at));
            return Some(Vec::new());
        }
        let row = |(item, number): (Value, usize)| {
            self.bound.values.insert("it".into(), item);
            let label = label.map_or(Some(None), |label| self.label(label, number))?;
            let cells = columns.iter().map(|column| self.cell(column)).collect::<Option<_>>()?;
            Some(ComputedRow { label: label.unwrap_or_else(|| number.to_string()), cells })
        };
        items.into_iter().zip(1..).map(row).collect()
    }

    /// The inner `None` is a label that cannot be shown.
    fn label(&mut self, formula: &Formula, number: usize) -> Option<Option<String>> {
        let (value, _) = self.evaluate(formula)?;
        let neutral = || self.is_withheld(formula, &value).then(|| format!("{number} (name {})", expr::WITHHELD));
        Some(Format::default().show(&value).ok().or_else(neutral))
    }

    /// Warns of a value that is a row's, once for each formula.
    fn is_withheld(&mut self, Formula { typed, .. }: &Formula, value: &Value) -> bool {
        if value.holds_rows() && !self.findings.iter().any(|finding| finding.at.range == typed.at.range) {
            self.findings.push(withheld(&format!("`{}`", typed.value), &typed.at));
        }
        value.holds_rows()
    }

    fn cell(&mut self, column: &Column) -> Option<Cell> {
        let value = self.live(&column.value, &column.format)?;
        let Some((low, high)) = &column.interval else { return Some(Cell { value, interval: None }) };
        let (low, high) = (self.live(low, &column.format)?, self.live(high, &column.format)?);
        if low.text.is_some() && high.text.is_some() {
            return Some(Cell { value, interval: Some((low, high)) });
        }
        self.origins.truncate(self.origins.len() - 2);
        Some(Cell { value, interval: None })
    }

    fn live(&mut self, formula: &Formula, format: &Format) -> Option<Live> {
        let (value, origins) = self.evaluate(formula)?;
        self.origins.push(origins);
        let is_withheld = self.is_withheld(formula, &value);
        // A column's `digits` do not apply to text in it.
        let shown = format.show(&value).or_else(|_| Format::default().show(&value));
        // The advice after a semicolon may name keys that are not to be published.
        let why_unknown =
            shown.as_ref().err().filter(|_| !is_withheld).and_then(|why| why.split("; ").next()).map(str::to_owned);
        let (text, is_verbatim) = (shown.ok().filter(|_| !value.is_null()), value.origin().is_some());
        let (expression, file) = (formula.typed.value.clone(), self.file.clone());
        Some(Live {
            expression,
            text,
            why_unknown,
            is_verbatim,
            is_withheld,
            number: value.as_f64().filter(|_| !is_withheld),
            is_null: value.is_null(),
            waits_for: None,
            reads: Vec::new(),
            file,
        })
    }
}
