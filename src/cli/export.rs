//! `encyclo export`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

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
    let path = context.destination(&args.out)?;
    if path.exists() && !path.is_file() {
        return Err(Failure::System(format!("{} is not an ordinary file", args.out.display())));
    }
    if path.exists() && !is_replaceable(&path) {
        let message = format!("`{}` exists, and is not an HTML file", args.out.display());
        return Err(Failure::refused(message, "name another file with `--out`"));
    }
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Failure::io("write", &path))?;
    replace_file(&path, html.as_bytes()).map_err(Failure::io("write", &path))?;
    context.note(format!("Wrote {}", args.out.display()));
    Ok(Status::Done)
}

/// Whether a file is empty, or HTML by its name or its first words.
fn is_replaceable(path: &Path) -> bool {
    const OPENING: &[u8] = b"<!doctype html";
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(OPENING.len() as u64).read_to_end(&mut start));
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html"))
        || read.is_ok_and(|length| length == 0 || start.eq_ignore_ascii_case(OPENING))
}
