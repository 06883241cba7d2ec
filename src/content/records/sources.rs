//! A row of a book's sources table as a measurement.

use super::files::Record;
use crate::content::model::{Measurement, Part};
use crate::content::text::Resolver;
use crate::git::Excerpt;
use crate::records::book::SourceRow;
use crate::records::source_cell::SourceCell;

pub fn measurement(row: &SourceRow, record: &Record, text: &mut Resolver) -> Measurement {
    let (source, at) = (record.excerpt([row.lines]), record.span(row.lines));
    text.note_quoted_lines(&source);
    let cell = SourceCell::read(&row.source);
    let sources = text.quote_cell(&cell.markdown, &source, &at);
    let cited = sources.parts.iter().filter_map(|part| match part {
        Part::Cite { excerpt, .. } => Some(excerpt.clone()),
        _ => None,
    });
    let cited: Vec<Excerpt> = cited.collect();
    // A source that is not at hand may hold the number, so nothing is said against it.
    let is_at_hand = cell.files == Some(cited.len());
    Measurement {
        place: text.quote_cell(&row.place, &source, &at),
        numbers: text.quote_cell(&row.numbers, &source, &at),
        unsupported: is_at_hand.then(|| text.check_numbers(&row.numbers, &at, &cited)).flatten(),
        sources,
        row: Some(source),
    }
}
