//! Which pages a site has: a file here for each kind.

pub mod diff;
pub mod entry;
mod feeds;
mod findings;
mod front;
mod indexes;
pub mod ledger;
mod lists;
pub mod provenance;
mod registry;
mod source;
mod study;
mod tables;

use super::page::{Writer, Written, for_each};
use crate::audit::model::StudyIndex;

/// Writes everything that comes from a template.
pub fn write(writer: Writer) -> Written {
    let sources = source::Sources::gather(writer.audit);
    // All at once: threads that create files in different folders do not wait for each other.
    let kinds: [&(dyn Fn(Writer) -> Written + Sync); 11] = [
        &|writer| for_each(&writer.audit.typed_order, |ix| entry::write(writer, *ix)),
        &|writer| for_each(0..writer.audit.studies.len(), |ix| study::write(writer, ix)),
        &front::write,
        &ledger::write,
        &study::write_shared,
        &findings::write,
        &registry::write,
        &indexes::write,
        &feeds::write,
        &|writer| provenance::write(writer, &sources, None),
        &|writer| sources.write(writer),
    ];
    for_each(kinds, |write| write(writer))
}

/// Writes a study's page and those that it may lead to, with nothing in them that only other pages draw on.
pub fn write_of_study(writer: Writer, ix: StudyIndex) -> Written {
    let tables = tables::Tables::of_study(writer.audit, ix);
    let sources = source::Sources::of_study(writer.audit, ix, &tables.values);
    tables.write(writer)?;
    study::write(writer, ix)?;
    study::write_shared(writer)?;
    findings::write_these(writer, &writer.audit.studies[ix].findings)?;
    provenance::write(writer, &sources, Some(ix))?;
    sources.write(writer)
}
