//! `encyclo export`.

use std::path::PathBuf;

use super::checks::Checks;
use super::{Context, Failure, Outcome, Status};
use crate::ledger::replace_file;
use crate::site;

/// Write the whole encyclopedia as one file, fit to print
#[derive(clap::Args)]
#[command(after_help = "Example:\n  encyclo export html --out encyclopedia.html")]
pub struct Args {
    #[arg(value_parser = ["html"])]
    format: String,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Read the project as it was at this commit
    #[arg(long, value_name = "REV")]
    at: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let html = site::export_html(&Checks::at(args.at).sound_audit(context, false)?.audit)?;
    let path = context.path(&args.out);
    if path.exists() && !path.is_file() {
        return Err(Failure::System(format!("{} is not an ordinary file", args.out.display())));
    }
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Failure::io("write", &path))?;
    replace_file(&path, html.as_bytes()).map_err(Failure::io("write", &path))?;
    context.note(format!("Wrote {}", args.out.display()));
    Ok(Status::Done)
}
