//! `--trust`, which `audit` and `verify` share.

use std::path::PathBuf;

use super::{Context, Failure};
use crate::trust::timestamp::Certificate;

#[derive(clap::Args)]
pub struct ReaderRoots {
    /// A PEM file with the root of a time-stamping authority that you trust; repeat it for each
    #[arg(long, value_name = "FILE")]
    trust: Vec<PathBuf>,
}

impl ReaderRoots {
    pub fn read(&self, context: &Context) -> Result<Vec<Certificate>, Failure> {
        let mut certificates = Vec::new();
        for path in &self.trust {
            let bytes = std::fs::read(context.path(path)).map_err(Failure::io("read", path))?;
            certificates.extend(Certificate::all_in(&path.display().to_string(), &bytes)?);
        }
        if !certificates.is_empty() && !certificates.iter().any(Certificate::is_root) {
            let hint = "a root is its own issuer; get it from the authority";
            return Err(Failure::refused("no certificate of `--trust` is a root", hint));
        }
        Ok(certificates)
    }
}
