//! `encyclo export`: its arguments, and a file for each format.

mod html;
mod out_file;

use std::path::PathBuf;

use super::checks::Checks;
use super::{Context, Failure, Outcome};
use crate::audit::Audited;

const EXAMPLES: &str = "\
Examples:
  encyclo export html --out encyclopedia.html";

/// Write one file for a paper, its supplement or an archive
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    format: Format,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Read the project as it was at this commit
    #[arg(long, value_name = "REV")]
    at: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Every page in one file
    Html,
}

impl Args {
    /// The audit that every format is made from. With `keep`, what it reads can be packed afterwards.
    fn audit(&self, context: &Context, keep: bool) -> Result<Audited, Failure> {
        Checks::at(self.at.clone()).sound_audit(context, keep)
    }
}

pub fn run(context: &Context, args: Args) -> Outcome {
    match args.format {
        Format::Html => html::run(context, &args),
    }
}
