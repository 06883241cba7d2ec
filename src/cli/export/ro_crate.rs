//! `encyclo export crate`.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::sync::{Mutex, PoisonError};

use zip::write::{PreparedZipFile, SimpleFileOptions};
use zip::{CompressionMethod, System, ZipWriter};

use super::Args;
use super::out_file::{self, Kind};
use crate::cli::build::note_what_a_proof_carries;
use crate::cli::{Context, Failure, Outcome, terminal};
use crate::proof::{self, Contents};
use crate::site::Site;

/// Workbooks and Word files are zip files too, so only the ending counts.
const ZIP: Kind = Kind { name: "named as a zip file", ending: Some("zip"), opening: b"" };

/// Every file is dated 1980-01-01 and has the same permissions, on every system.
const OPTIONS: SimpleFileOptions = SimpleFileOptions::DEFAULT
    .compression_method(CompressionMethod::Deflated)
    .system(System::Unix)
    .unix_permissions(0o644);

pub fn run(context: &Context, args: &Args) -> Outcome {
    let mut audited = args.audit(context, true)?;
    audited.audit.proof = true;
    if audited.audit.commit_date().is_none() {
        return Err(Failure::refused("an archive is dated by its commit, and the project has none", "commit it first"));
    }
    let site = Site::new(&audited.audit)?;
    let contents = Contents::of(&audited.workspace)?.in_crate();
    let is_redacted = contents.is_redacted;
    let zip = zipped(contents, &site).map_err(Failure::io("write", &args.out))?;
    let status = out_file::write(context, &args.out, &ZIP, &zip)?;
    note_what_a_proof_carries(context, is_redacted);
    // A deposit cannot be changed afterwards.
    for caveat in proof::caveats_of_project(&audited) {
        context.note(format!("`verify` will give a caveat: {caveat}"));
    }
    Ok(status)
}

/// Each file is compressed as it is made, and all are then put in the order of their paths.
fn zipped(contents: Contents, site: &Site) -> io::Result<Vec<u8>> {
    let _progress = terminal::progress("Writing the archive");
    let files = Mutex::new(BTreeMap::new());
    contents.render(site, &|path, bytes| {
        let file = PreparedZipFile::from_data(path, OPTIONS.large_file(u32::try_from(bytes.len()).is_err()), bytes)?;
        files.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), file);
        Ok(())
    })?;
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files.into_inner().unwrap_or_else(PoisonError::into_inner).into_values() {
        zip.add_prepared_file(file)?;
    }
    Ok(zip.finish()?.into_inner())
}
