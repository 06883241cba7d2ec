//! What an entry quotes from files that it names: table rows, errata, results and Lean theorems.

use std::collections::BTreeSet;

use super::files::{Record, no_match};
use crate::content::live::withheld;
use crate::content::model::{LeanFile, Part, Quoted, QuotedTable, Rich};
use crate::content::text::Resolver;
use crate::data::Dataset;
use crate::finding::Typed;
use crate::git::PinnedFile;
use crate::project::entry::{ResultFileSpec, Selection};
use crate::prose::escape;
use crate::records::pattern::Case;
use crate::records::results::{Grid, grids};
use crate::records::select::{matching_passages, matching_rows};
use crate::records::table::{Row, Table};

/// Whether a file may be quoted. Otherwise the author is warned.
fn may_quote(file: &PinnedFile, typed: &Typed, text: &mut Resolver) -> bool {
    let is_data = text.shared.data_files.contains(file);
    text.findings.extend(is_data.then(|| withheld(&format!("what is quoted from `{}`", typed.value), &typed.at)));
    !is_data
}

pub fn cells(selection: &Selection, text: &mut Resolver) -> Option<Vec<QuotedTable>> {
    let Selection { file, pattern: typed } = selection;
    let (record, pattern) = (Record::cited(file, text), text.check(text.shared.pattern(typed, Case::Exact), &typed.at));
    let (record, pattern) = record.filter(|record| may_quote(&record.file, file, text)).zip(pattern)?;
    let mut tables = text.check(matching_rows(record.text(), &pattern), &typed.at)?;
    tables.iter_mut().for_each(|table| table.rows.retain(|row| record.covers(row.line)));
    tables.retain(|table| !table.rows.is_empty());
    if tables.is_empty() {
        text.findings.push(no_match(&format!("table row of `{}` matches", record.file.name()), typed, None));
    }
    Some(tables.into_iter().map(|table| quoted_table(table, &record, text)).collect())
}

fn quoted_table(table: Table, record: &Record, text: &mut Resolver) -> QuotedTable {
    let all = || std::iter::once(&table.header).chain(&table.rows);
    let source = record.excerpt(joined(all().map(|row| (row.line, row.last_line))));
    text.note_quoted_lines(&source);
    let width = all().map(|row| row.cells.len()).max().unwrap_or_default();
    let mut quote = |row: &Row| -> Vec<Rich> {
        let at = record.span((row.line, row.last_line));
        (0..width).map(|column| text.quote_cell(row.cell(column), &source, &at)).collect()
    };
    let (header, rows) = (quote(&table.header), table.rows.iter().map(&mut quote).collect());
    QuotedTable {
        title: table.section.map(|words| text.shared.typesetter.spelled(&words)),
        note: None,
        header,
        rows,
        more: 0,
        source,
    }
}

/// Ranges of lines, with those that touch made one.
fn joined(ranges: impl IntoIterator<Item = (u32, u32)>) -> Vec<(u32, u32)> {
    let mut joined: Vec<(u32, u32)> = Vec::new();
    for (first, last) in ranges {
        match joined.last_mut() {
            Some(before) if before.1 + 1 == first => before.1 = last,
            _ => joined.push((first, last)),
        }
    }
    joined
}

/// The passages that any of the selections picks, each once.
pub fn errata(selections: &[Selection], text: &mut Resolver) -> Vec<Quoted> {
    let (mut errata, mut met) = (Vec::new(), BTreeSet::new());
    for Selection { file, pattern: typed } in selections {
        let pattern = text.check(text.shared.pattern(typed, Case::Exact), &typed.at);
        let record = Record::cited(file, text).filter(|record| may_quote(&record.file, file, text));
        let Some((record, pattern)) = record.zip(pattern) else { continue };
        let Some(mut passages) = text.check(matching_passages(record.text(), &pattern), &typed.at) else { continue };
        passages.retain(|passage| passage.lines.iter().any(|(first, last)| (*first..=*last).any(|n| record.covers(n))));
        if passages.is_empty() {
            text.findings.push(no_match(&format!("line of `{}` matches", record.file.name()), typed, None));
        }
        for passage in passages.iter().filter(|passage| met.insert((record.file.blob, passage.lines.clone()))) {
            let source = record.excerpt(joined(passage.lines.iter().copied()));
            let at = record.span((passage.lines[0].0, passage.lines[passage.lines.len() - 1].1));
            text.note_quoted_lines(&source);
            errata.push(Quoted { text: text.quote(&passage.text, &source, &at), source });
        }
    }
    errata
}

pub fn results(spec: &ResultFileSpec, text: &mut Resolver) -> Option<Vec<QuotedTable>> {
    let mut note = spec.note.as_ref().map(|note| text.prose(note));
    let source = text.cite(&spec.file).filter(|source| may_quote(&source.file, &spec.file, text))?;
    let dataset = text.check(Dataset::parse(&source.file.name(), &source.file.content.bytes, 0), &spec.file.at)?;
    let row = |cells: Vec<String>| -> Vec<Rich> {
        cells.iter().map(|cell| Rich { parts: vec![Part::Html(escape(cell).into_owned())] }).collect()
    };
    let table = |Grid { key, header, rows, more }| QuotedTable {
        title: Some(key).filter(|key: &String| !key.is_empty()),
        note: note.take(),
        header: row(header),
        rows: rows.into_iter().map(row).collect(),
        more,
        source: source.clone(),
    };
    Some(grids(&dataset.value()).into_iter().map(table).collect())
}

pub fn lean(typed: &Typed, text: &mut Resolver) -> Option<LeanFile> {
    let repos = &text.shared.workspace.repos;
    let in_repo = typed.split_once(':').filter(|(repo, _)| repos.0.contains_key(*repo));
    let value = in_repo.map_or_else(|| typed.value.clone(), |(repo, path)| format!("{repo}/{path}"));
    let record = Record::cited(&Typed { value, at: typed.at.clone() }, text)?;
    let (mut found, source) = (crate::records::lean::read(record.text()), record.excerpt(record.named.0.clone()));
    found.theorems.retain(|theorem| record.covers(theorem.line));
    text.note_quoted_lines(&source);
    Some(LeanFile { source, theorems: found.theorems, stray_sorry: found.stray_sorry })
}
