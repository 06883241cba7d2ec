//! Claims, equations, measurements, tables and diffs, whether typed in an entry or taken from existing records.

use tera::Value;

use super::status::least_favourable_entries;
use super::{links, plot, rich};
use crate::audit::model::{
    Cell, Claim, ComputedTable, Diff, Equation, InvarianceTest, LeanFile, Measurement, QuotedTable, State, Theorem,
};
use crate::diff::DiffLine;
use crate::records::lean::Gap;
use crate::site::address;
use crate::site::page::{Page, list, view};

/// How many of the entries that cite a claim are named beside it. The rest are on a page of their own.
pub const CITING: usize = 100;

pub fn citing_stem(claim: usize) -> String {
    format!("ledger~claim-{}", claim + 1)
}

pub fn claim(page: &Page, ix: usize) -> Value {
    let claim = &page.audit.records.claims[ix];
    let cells = claim.cells.iter().filter(|(_, cell)| !cell.parts.is_empty());
    view! {
        number: ix + 1,
        href: page.href(&crate::site::pages::ledger::claim_address(page.writer, ix)),
        standing: claim.standing,
        classes: claim.classes,
        section: claim.section,
        name: rich::html(page, &claim.name),
        text: rich::html(page, &claim.text),
        cells: list(cells, |(header, cell)| view! { header, text: rich::html(page, cell) }),
        source: links::cited(page, &claim.source),
        documents: list(&page.audit.claim_documents[ix], |document| links::document(page, *document)),
        entries: page.writer.site.shared.claim_entries.get(page, ix, || {
            links::entries(page, &least_favourable_entries(page.audit, &claim.entries, CITING))
        }),
        all_entries: (claim.entries.len() > CITING).then(|| page.href(&address::part(&citing_stem(ix), 0))),
    }
}

pub fn claim_size(claim: &Claim) -> usize {
    let cells = claim.cells.iter().map(|(_, cell)| cell).chain([&claim.name, &claim.text]);
    900 + claim.entries.len().min(CITING) * 200 + cells.map(|cell| 80 + rich::size(cell)).sum::<usize>()
}

pub fn equation(page: &Page, equation: &Equation) -> Value {
    let source = equation.source.as_ref().map(|source| links::cited(page, source));
    view! { html: Value::safe_string(&equation.html), tag: equation.tag, source }
}

pub fn measurement(page: &Page, measurement: &Measurement) -> Value {
    view! {
        place: rich::html(page, &measurement.place),
        numbers: rich::html(page, &measurement.numbers),
        sources: rich::html(page, &measurement.sources),
        checked: measurement.unsupported.is_some(),
        unsupported: measurement.unsupported,
        row: measurement.row.as_ref().map(|row| links::cited(page, row)),
    }
}

pub fn computed_table(page: &Page, table: &ComputedTable) -> Value {
    let cell = |cell: &Cell| {
        let ends = |(low, high): &(_, _)| view! { low: links::live(page, low), high: links::live(page, high) };
        view! { value: links::live(page, &cell.value), interval: cell.interval.as_ref().map(ends) }
    };
    let rows = list(&table.rows, |row| {
        let known = row.cells.iter().any(Cell::has_something_to_show);
        view! { label: row.label, known, cells: list(&row.cells, cell) }
    });
    view! {
        rows,
        title: table.title,
        note: rich::optional(page, &table.note),
        exploratory: table.exploratory,
        waits_for: table.waits_for.map(|study| links::study(page, study)),
        is_withdrawn: table.waits_for.is_some_and(|study| page.audit.studies[study].state == State::Withdrawn),
        pending: table.pending,
        empty_columns: table.empty_columns,
        withheld_rows: table.withheld_rows,
        columns: table.columns,
        plots: plot::intervals(table),
    }
}

pub fn quoted_table(page: &Page, table: &QuotedTable) -> Value {
    view! {
        title: table.title,
        note: rich::optional(page, &table.note),
        header: list(&table.header, |cell| rich::html(page, cell)),
        rows: list(&table.rows, |row| list(row, |cell| rich::html(page, cell))),
        more: table.more,
        source: links::cited(page, &table.source),
    }
}

pub fn lean_file(page: &Page, lean: &LeanFile) -> Value {
    let theorem = |Theorem { name, line, sorry, rests_on }: &Theorem| {
        let rests_on = rests_on.as_ref().map(|gap| match gap {
            Gap::Sorry(name) => format!("the sorry in {name}"),
            Gap::Axiom(name) => format!("the axiom {name}"),
        });
        view! { name, sorry, rests_on, href: page.href(&address::source(&lean.source.file, Some(*line))) }
    };
    view! { file: links::file(page, &lean.source.file), theorems: list(&lean.theorems, theorem), sorry: lean.stray_sorry }
}

pub fn invariance_test(page: &Page, test: &InvarianceTest) -> Value {
    view! {
        transformation: test.transformation,
        family: rich::optional(page, &test.family),
        claim: rich::optional(page, &test.claim),
        cells: list(&test.fields, |(header, text)| view! { header, text: rich::html(page, text) }),
        source: links::cited(page, &test.source),
    }
}

/// The bytes that all the diffs on one page may take.
const ALL_DIFFS: usize = 400_000;

pub fn diff_line_size(line: &DiffLine) -> usize {
    line.text.len() + 90
}

/// Whether a diff is too long for its share of a page that shows `count` diffs.
pub fn is_cut(diff: &Diff, count: usize) -> bool {
    diff.hunks.iter().flatten().map(diff_line_size).sum::<usize>() > ALL_DIFFS / count.max(1)
}

/// The view of a diff, cut off at its share of a page that shows `count` diffs. No line is shown in part.
pub fn diff(diff: &Diff, count: usize) -> Value {
    let (share, mut used, mut more) = (ALL_DIFFS / count.max(1), 0, 0);
    let mut hunks = Vec::new();
    for lines in &diff.hunks {
        let fits = |line: &&DiffLine| {
            used += diff_line_size(line);
            used <= share
        };
        let fitting = lines.iter().take_while(fits).count();
        more += lines.len() - fitting;
        hunks.extend((fitting > 0).then(|| hunk(lines, fitting)));
    }
    view! { hunks, more, appends_only: diff.appends_only }
}

/// The first `count` lines of a hunk, with the changed words set apart.
pub fn hunk(lines: &[DiffLine], count: usize) -> Value {
    list(lines.iter().zip(super::words::stretches(lines)).take(count), |(line, stretches)| {
        let stretches = list(stretches, |(text, changed)| view! { text, changed });
        view! { sign: line.sign, number: line.number, text: line.text, stretches }
    })
}

/// A title after its number, unless it has the number among its first words already.
pub fn numbered(number: &str, title: &str) -> String {
    let has_it = title.split(|c: char| !c.is_alphanumeric()).take(2).any(|word| word == number);
    if number.is_empty() || has_it { title.into() } else { format!("{number}. {title}") }
}
