//! Records that existed before the project, read from their repositories.

mod book;
mod claims;
mod files;
mod invariance;
mod quotes;
mod registry;
mod sources;

use super::model::{Claim, Entry, ReadingStep, Records, Use};
use super::text::{Resolver, Shared};
use crate::finding::{Code, Finding, Typed};
use crate::project::entry::EntrySpec;
use crate::project::settings::ReadingRow;
use book::Book;
use claims::Claims;
use invariance::Envelopes;
use registry::Registries;

/// The claims, registries and book that the settings name, read once for all entries.
pub struct RecordSources {
    claims: Claims,
    book: Option<Book>,
    envelopes: Envelopes,
    registries: Registries,
    reading_map: Vec<ReadingStep>,
    uses: Vec<Use>,
    findings: Vec<Finding>,
}

impl RecordSources {
    pub fn read(shared: &Shared) -> Self {
        let (settings, mut text) = (&shared.workspace.settings, Resolver::new(shared));
        Self {
            claims: Claims::read(&settings.claims, &mut text),
            book: settings.book.as_ref().map(|spec| Book::read(spec, &mut text)),
            envelopes: Envelopes::read(&settings.invariance, &mut text),
            registries: Registries::read(settings, &mut text),
            reading_map: settings.reading_map.iter().map(|row| reading_step(row, &mut text)).collect(),
            uses: text.uses,
            findings: text.findings,
        }
    }

    pub fn claim(&self, index: usize) -> &Claim {
        &self.claims.rows[index]
    }

    /// Fills in what one entry takes from the records: `imported`, and a definition from the glossary.
    pub fn import(&self, spec: &EntrySpec, text: &mut Resolver, entry: &mut Entry) {
        let keys = &spec.imports;
        let topic = match &self.book {
            Some(book) => book.import(spec, text, entry),
            None => book::without(spec, text),
        };
        let imported = &mut entry.imported;
        for index in self.claims.cited(&keys.ledger, text) {
            let stays = self.claim(index).standing.is_adverse() || topic.covers(&self.claims.words[index], text);
            if stays { &mut imported.cited } else { &mut imported.see_also }.claims.push(index);
        }
        imported.tables.extend(keys.cells.iter().filter_map(|cells| quotes::cells(cells, text)).flatten());
        imported.tables.extend(keys.results.iter().filter_map(|file| quotes::results(file, text)).flatten());
        imported.errata = quotes::errata(&keys.errata, text);
        imported.lean = spec.lean.iter().filter_map(|file| quotes::lean(file, text)).collect();
        imported.invariance = self.envelopes.of(spec, text);
        text.report_dead_links();
    }

    /// The records, what they publish, and their findings, once every entry is known.
    pub fn finish(mut self, entries: &[Entry]) -> (Records, Vec<Use>, Vec<Finding>) {
        for (index, Entry { imported, .. }) in entries.iter().enumerate() {
            for claim in imported.cited.claims.iter().chain(&imported.see_also.claims) {
                self.claims.rows[*claim].entries.push(index);
            }
        }
        let Registries { documents, gaps, unclaimed_results } = self.registries;
        let chapters = self.book.map(|book| book.chapters).unwrap_or_default();
        let records = Records {
            claims: self.claims.rows,
            documents,
            gaps,
            unclaimed_results,
            chapters,
            reading_map: self.reading_map,
        };
        (records, self.uses, self.findings)
    }
}

fn reading_step(row: &ReadingRow, text: &mut Resolver) -> ReadingStep {
    let entry = |id: &Typed| text.check(text.shared.entry(id, Code::RelatedUnknown), &id.at);
    let entries = row.entries.iter().filter_map(entry).collect();
    ReadingStep { tsk: row.tsk.clone(), place: row.place.clone(), chapter: row.chapter.clone(), entries }
}
