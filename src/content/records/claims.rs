//! The rows of the claims ledgers, and which of them an entry cites.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use super::files::{Record, no_match};
use crate::content::model::{Claim, Use};
use crate::content::text::Resolver;
use crate::finding::{Code, Finding, Typed};
use crate::project::settings::ClaimsSpec;
use crate::records::Standing;
use crate::records::claims::{self, ClaimRow, takes};
use crate::records::lines::plain;
use crate::records::standing::Vocabulary;
use crate::text::{counted, suggest};

#[derive(Default)]
pub struct Claims {
    pub rows: Vec<Claim>,
    /// Each row without markup, for `strict`.
    pub words: Vec<String>,
    /// The rows that have each first cell.
    by_key: BTreeMap<String, Vec<usize>>,
    ids: BTreeMap<String, ()>,
    /// A ledger could not be read, so a row that is not here may yet exist.
    incomplete: bool,
}

impl Claims {
    pub fn read(specs: &[ClaimsSpec], text: &mut Resolver) -> Self {
        let (mut claims, mut met) = (Self::default(), BTreeSet::new());
        for spec in specs {
            let (records, whole) = Record::all([&spec.file], text);
            claims.incomplete |= !whole;
            for record in records {
                let rows = rows(spec, &record, text).into_iter();
                for row in rows.filter(|row| met.insert((record.file.name(), record.file.commit, row.line))) {
                    claims.add(row, &record, text);
                }
                text.report_dead_links();
            }
        }
        claims
    }

    fn add(&mut self, row: ClaimRow, record: &Record, text: &mut Resolver) {
        let lines = (row.line, row.last_line);
        let (source, at) = (record.excerpt([lines]), record.span(lines));
        if let Some((has, needs)) = row.ragged {
            let message = format!("the row `{}` has {}, and its header {needs}", row.id, counted(has, "cell", "cells"));
            let hint = if has > needs { "write a pipe inside a cell as `\\|`" } else { "add the missing cells" };
            text.findings.push(Finding::new(Code::ClaimRow, &at, message, format!("it is shown all the same; {hint}")));
        }
        if let Some(words) = &row.unknown_words {
            let message = format!("the row `{}` has no standing: none of the words in `{words}` is known", row.id);
            let hint = "list this ledger's words in `supports` and `against`";
            text.findings.push(Finding::new(Code::ClaimRow, &at, message, hint));
        }
        text.uses.push(Use::Cited(source.clone()));
        let cells = [&row.name, &row.text].into_iter().chain(row.cells.iter().map(|(_, cell)| cell));
        self.words.push(cells.map(|cell| plain(cell)).collect::<Vec<_>>().join("\n"));
        self.by_key.entry(row.key).or_default().push(self.rows.len());
        self.ids.insert(row.id.clone(), ());
        let typesetter = &text.shared.typesetter;
        let mut quote = |cell: &str| text.quote_cell(cell, &source, &at);
        self.rows.push(Claim {
            name: quote(&row.name),
            text: quote(&row.text),
            cells: row.cells.into_iter().map(|(header, cell)| (typesetter.spelled(&header), quote(&cell))).collect(),
            id: row.id,
            classes: row.classes,
            standing: row.standing,
            section: row.section.map(|words| typesetter.spelled(&words)),
            source,
            line: row.line as usize,
            entries: Vec::new(),
        });
    }

    /// The rows that an entry's `ledger` takes, each once, in the ledgers' order.
    pub fn cited(&self, prefixes: &[Typed], text: &mut Resolver) -> BTreeSet<usize> {
        let mut cited = BTreeSet::new();
        for prefix in prefixes {
            let from = self.by_key.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
            let near = from.take_while(|(key, _)| key.starts_with(prefix.as_str()));
            let rows: Vec<usize> =
                near.filter(|(key, _)| takes(prefix, key)).flat_map(|(_, rows)| rows).copied().collect();
            if rows.is_empty() && !self.incomplete {
                let hint = match self.rows.is_empty() {
                    true => Some("name the ledger's file under [[claims]]".into()),
                    false => suggest(prefix, &self.ids),
                };
                text.findings.push(no_match("row of a claims ledger has the id", prefix, hint));
            }
            cited.extend(rows);
        }
        cited.iter().for_each(|row| text.note_quoted_lines(&self.rows[*row].source));
        cited
    }
}

/// A ledger's rows, with what there is to say about the file as a whole.
fn rows(spec: &ClaimsSpec, record: &Record, text: &mut Resolver) -> Vec<ClaimRow> {
    let vocabulary = Vocabulary { supports: spec.supports.as_deref(), against: spec.against.as_deref() };
    let mut ledger = claims::read(record.text(), spec.columns.as_ref(), vocabulary);
    ledger.rows.retain(|row| record.covers(row.line));
    for line in ledger.strays.into_iter().filter(|line| record.covers(*line)) {
        let message = "these cells are cut off from any table, so they are not read as claims";
        let hint = "join them to the start of their row, or repeat the table's header above them";
        text.findings.push(Finding::new(Code::ClaimRow, &record.span((line, line)), message, hint));
    }
    let name = record.file.name();
    let problem = match (ledger.rows.is_empty(), &spec.columns) {
        (true, Some(_)) => (format!("no table in `{name}` has rows under these `columns`"), "copy the headers' words"),
        (true, None) => (format!("`{name}` has no table with rows"), "a table needs `|---|---|` under its header"),
        _ if ledger.rows.iter().any(|row| row.standing != Standing::None) => return ledger.rows,
        _ => (
            format!("no row of `{name}` has a standing"),
            "name its class column in `columns`, and its words in `supports` and `against`",
        ),
    };
    text.findings.push(Finding::new(Code::MatchNone, &spec.file.at, problem.0, problem.1));
    ledger.rows
}
