//! Entries' tables and studies' deviations, as booktabs tables.

use super::{publishable, tex};
use crate::audit::model::{Audit, Cell, Change, ComputedTable, Deviation, Effect, State, Study};
use crate::expr::WITHHELD;
use crate::site::views::{deviations, rich};

/// A table with more rows may break across pages.
const SHORT_TABLE: usize = 25;
/// The characters that fit on a line. The cells of a wider table wrap.
const WIDTH: usize = 64;
/// A page can break only between rows, so a longer text goes on in the next row.
const CELL: usize = 600;

/// Each table's key and its LaTeX.
pub fn all(audit: &Audit) -> impl Iterator<Item = (String, String)> {
    let of_entries = audit.entries.iter().flat_map(move |entry| {
        entry.tables.iter().zip(1..).flat_map(move |(table, number): (_, usize)| {
            let key = format!("table.{}.{number}", entry.id);
            [(format!("{key}.title"), text(audit, &table.title)), (key, computed(audit, table))]
        })
    });
    of_entries
        .chain(audit.studies.iter().map(move |study| (format!("deviations.{}", study.id), of_study(audit, study))))
}

fn computed(audit: &Audit, table: &ComputedTable) -> String {
    if let Some(study) = table.waits_for.map(|study| &audit.studies[study]) {
        let why = if study.state == State::Withdrawn { "was withdrawn without a result" } else { "has no result yet" };
        return text(audit, &format!("This table has no values: the study {} {why}.", study.id));
    }
    if table.withheld_rows > 0 {
        return tex::text(
            "The rows of this table are withheld: only counts and statistics of this data are published.",
        );
    }
    let mut rows = vec![[&[String::new()][..], &table.columns].concat()];
    for own in &table.rows {
        let mut cells: Vec<String> = own.cells.iter().map(cell).collect();
        if !own.cells.iter().any(Cell::has_something_to_show) {
            cells.fill(String::new());
            cells.iter_mut().take(1).for_each(|first| first.clone_from(&table.pending));
        }
        rows.push([vec![own.label.clone()], cells].concat());
    }
    let (columns, alignments) = layout(&rows);
    let set = |cells: &Vec<String>| {
        row(cells.iter().zip(&alignments).map(|(cell, align)| format!("{align}{}", text(audit, cell))))
    };
    let (head, body): (String, String) = (set(&rows[0]), rows[1..].iter().map(set).collect());
    let command = if table.rows.len() > SHORT_TABLE { "encycloLongTable" } else { "encycloTable" };
    let notes = table.exploratory.then(|| "Exploratory.".to_owned()).into_iter();
    let notes = notes.chain(table.empty_columns.iter().map(|why| format!("In every row, {why}.")));
    let notes: Vec<String> = notes.chain(table.note.iter().map(|note| rich::text(audit, Some(note)))).collect();
    let note =
        if notes.is_empty() { String::new() } else { format!("\\encycloNote{{{}}}", text(audit, &notes.join(" "))) };
    format!("\\{command}{{{columns}}}{{%\n{head}}}{{%\n{body}}}{note}")
}

fn cell(Cell { value, interval }: &Cell) -> String {
    let absent = if value.is_withheld { Some(WITHHELD) } else { value.why_unknown.as_ref().map(|_| "unknown") };
    let shown = value.text.as_deref().or(absent).unwrap_or_default();
    match interval.as_ref().and_then(|(low, high)| low.text.as_ref().zip(high.text.as_ref())) {
        Some((low, high)) => format!("{shown} [{low}, {high}]"),
        None => shown.to_owned(),
    }
}

/// The columns' specification, and what starts each column's cells. A column that wraps gets room for its longest
/// word, and a part of what is left by the length of its longest cell.
fn layout(rows: &[Vec<String>]) -> (String, Vec<&'static str>) {
    let count = rows[0].len();
    let longest = |measure: fn(&str) -> usize| -> Vec<usize> {
        (0..count).map(|column| rows.iter().map(|row| measure(&row[column])).max().unwrap_or(0) + 3).collect()
    };
    let cells = longest(|cell| cell.chars().count());
    if cells.iter().sum::<usize>() <= WIDTH {
        return (format!("l{}", "r".repeat(count - 1)), vec![""; count]);
    }
    let words = longest(|cell| cell.split(' ').map(|word| word.chars().count().min(24)).max().unwrap_or(0));
    let (needed, wanted) = (words.iter().sum::<usize>(), cells.iter().sum::<usize>());
    let spare = WIDTH.saturating_sub(needed) as f64 / (wanted - needed).max(1) as f64;
    let share = |(word, cell): (&usize, &usize)| (*word as f64 + (cell - word) as f64 * spare) / WIDTH as f64;
    let alignments = (0..count).map(|column| if column == 0 { "\\raggedright" } else { "\\raggedleft" });
    (words.iter().zip(&cells).map(share).map(wrapping).collect(), alignments.collect())
}

/// A column that takes this share of the line, with its margins.
fn wrapping(share: f64) -> String {
    format!("p{{\\dimexpr{:.3}\\linewidth-2\\tabcolsep\\relax}}", (share * 1000.0).floor() / 1000.0)
}

fn row(cells: impl IntoIterator<Item = String>) -> String {
    cells.into_iter().collect::<Vec<_>>().join(" & ") + " \\tabularnewline\n"
}

fn of_study(audit: &Audit, study: &Study) -> String {
    let gap = study.deviations.may_be_more;
    if study.deviations.all.is_empty() {
        return text(
            audit,
            match () {
                () if gap => "Unshown: no deviation was found, but part of the history could not be searched.",
                () if study.rules.is_empty() => "None, since no plan is sealed yet.",
                () => "None: no amendment, edited document, changed input, retraction or unrecorded run.",
            },
        );
    }
    let blocks: Vec<String> = study.deviations.all.iter().map(|own| deviation(audit, study, own)).collect();
    let more = if gap { " Part of the history could not be searched, so there may be more deviations." } else { "" };
    format!(
        "\\encycloLongTable{{{}}}{{%\n{}}}{{%\n{}}}\\encycloNote{{{}}}",
        [0.24, 0.38, 0.38].map(wrapping).concat(),
        row(["Deviation", "Planned", "Done"].map(tex::text)),
        blocks.join("\\midrule\n"),
        text(audit, &format!("“Seen” is judged by the order of commits, which cannot show a private run.{more}")),
    )
}

fn deviation(audit: &Audit, study: &Study, deviation: &Deviation) -> String {
    let kind = deviation.kind.word();
    let place = deviation.line.map(|line| format!(", row {line}")).unwrap_or_default();
    let title = text(audit, &format!("{}{}{place}", kind[..1].to_uppercase(), &kind[1..]));
    let mut out = format!("\\multicolumn{{3}}{{l}}{{\\bfseries{title}}} \\tabularnewline*\n");
    for Change { what, from, to } in &deviation.changes {
        out += &side_by_side(audit, what, [from, to].map(|side| side.as_deref().unwrap_or("(absent)")));
    }
    let reason = deviation.reason_line.and_then(|line| study.texts(line).reason.as_ref());
    let verdict = |effect| match deviations::status(study, effect) {
        Some(status) => status.text(),
        None => if effect == Effect::Unshown { "unshown" } else { "does not apply" }.to_owned(),
    };
    let verdicts =
        [format!("without it: {}", verdict(deviation.without)), format!("with it: {}", verdict(deviation.with))];
    out += &side_by_side(audit, "Verdict", [&verdicts[0], &verdicts[1]]);
    out.extend(deviation.note.iter().map(|note| across(audit, "", note)));
    out += &across(audit, "Result seen?", &format!("{}. {}", deviation.seen, deviation.seen_because));
    out + &across(
        audit,
        "Reason",
        &reason.map_or_else(|| "none given".to_owned(), |reason| rich::text(audit, Some(reason))),
    )
}

fn text(audit: &Audit, words: &str) -> String {
    tex::text(&publishable(audit, words))
}

fn ragged(audit: &Audit, words: &str) -> String {
    format!("\\raggedright{}", text(audit, words))
}

fn side_by_side(audit: &Audit, label: &str, sides: [&str; 2]) -> String {
    let (label, sides) = (tex::narrow_text(&publishable(audit, label)), sides.map(pieces));
    let line = |at: usize| {
        let first = if at == 0 { format!("\\raggedright{label}") } else { String::new() };
        let rest = sides.iter().map(|side| ragged(audit, side.get(at).map_or("", String::as_str)));
        row(std::iter::once(first).chain(rest))
    };
    (0..sides[0].len().max(sides[1].len())).map(line).collect()
}

fn across(audit: &Audit, label: &str, words: &str) -> String {
    let line = |(at, piece): (usize, &String)| {
        let wide = format!("\\multicolumn{{2}}{{{}}}{{{}}}", wrapping(0.76), ragged(audit, piece));
        row([ragged(audit, if at == 0 { label } else { "" }), wide])
    };
    pieces(words).iter().enumerate().map(line).collect()
}

/// A text in pieces of about [`CELL`] bytes, cut between words.
fn pieces(text: &str) -> Vec<String> {
    let mut pieces = vec![String::new()];
    for word in text.split_inclusive(char::is_whitespace) {
        match pieces.last_mut() {
            Some(last) if last.len() < CELL => *last += word,
            _ => pieces.push(word.to_owned()),
        }
    }
    pieces
}
