//! Which pages a site has: a file here for each kind.

pub mod entry;
mod feeds;
mod findings;
mod front;
mod indexes;
pub mod ledger;
mod lists;
mod provenance;
mod registry;
mod source;
mod study;

use super::page::{Writer, Written, for_each};

/// Writes everything that comes from a template.
pub fn write(writer: Writer) -> Written {
    let sources = source::Sources::gather(writer.audit);
    for_each(0..writer.audit.entries.len(), |ix| entry::write(writer, ix))?;
    for_each(0..writer.audit.studies.len(), |ix| study::write(writer, ix))?;
    let kinds: [&(dyn Fn(Writer) -> Written + Sync); 9] = [
        &front::write,
        &ledger::write,
        &study::write_shared,
        &findings::write,
        &registry::write,
        &indexes::write,
        &feeds::write,
        &|writer| provenance::write(writer, &sources),
        &|writer| sources.write(writer),
    ];
    for_each(kinds, |write| write(writer))
}
