//! What people wrote: entries, imported records and the texts of studies, typeset and with their links resolved.

mod addresses;
pub mod entry;
mod live;
pub mod model;
mod quoting;
pub mod records;
mod references;
mod study;
pub mod text;
mod withheld;
