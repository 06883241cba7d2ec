//! The zip archive that a workbook is.

use std::io::{Cursor, sink};

use zip::ZipArchive;

use crate::data::binary::guard::Allowance;
use crate::data::binary::{Outcome, Unreadable};

/// How a file of the older Office formats starts, and also an encrypted workbook.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
/// A style takes far more room in memory than in the file.
const MAX_STYLES_BYTES: u64 = 8 << 20;

/// Unpacks every part once and keeps none, since the library neither limits their sizes nor reaches their checksums.
pub fn check(file: &[u8]) -> Outcome<()> {
    if file.starts_with(COMPOUND_FILE) {
        let cause = "it has a password, or is in the older `.xls` format";
        return Err(Unreadable::new(cause, "save it as `.xlsx`, without a password"));
    }
    if !file.starts_with(b"PK") {
        let hint = "check that it was saved as `.xlsx`, or give it the ending of its real format";
        return Err(Unreadable::new(
            if file.is_empty() { "the file is empty" } else { "it is not a zip archive" },
            hint,
        ));
    }
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(Unreadable::damaged)?;
    if archive.has_duplicate_names() {
        return Err(Unreadable::damaged("two of its parts have the same name"));
    }
    let (declared, real) = (Allowance::of_bytes(), Allowance::of_bytes());
    for index in 0..archive.len() {
        declared.spend(archive.by_index_raw(index).map_err(Unreadable::damaged)?.size())?;
    }
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(Unreadable::damaged)?;
        let is_styles = part.name_raw().to_ascii_lowercase().ends_with(b"styles.xml");
        if real.unpack(part, &mut sink())? > MAX_STYLES_BYTES && is_styles {
            return Err(Unreadable::new("its styles are past the limit of 8 MiB", "copy the values to a new workbook"));
        }
    }
    Ok(())
}
