//! `encyclo verify`.

use std::path::PathBuf;

use super::{Context, Failure, Outcome, Status, terminal};
use crate::proof;
use crate::text::counted;

/// Rebuild a site from the proof that it carries, with no repository and no network
#[derive(clap::Args)]
#[command(after_help = "Example:\n  encyclo verify downloaded-site")]
pub struct Args {
    /// The folder of a site that was built with --proof
    site: PathBuf,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let dir = context.path(&args.site);
    std::fs::read_dir(&dir).map_err(Failure::io("read", &args.site))?;
    let progress = terminal::progress("Rebuilding the site");
    let verified = proof::verify(&dir)?;
    drop(progress);
    verified.faults.iter().chain(&verified.remarks).for_each(|line| context.note(line));
    for (name, commit) in &verified.commits {
        context.print(format!("{commit} {name}"))?;
    }
    if !verified.faults.is_empty() {
        let faults = counted(verified.faults.len(), "difference", "differences");
        return Err(Failure::refused(format!("the site is not what its proof gives: {faults}"), ""));
    }
    context.note(match verified.other_release {
        None => format!("Verified: all {} are what the proof gives.", counted(verified.files, "file", "files")),
        Some(release) => format!(
            "Verified report.json only. Another release ({release}) built this site, so its pages could not be \
             rebuilt, and nothing shows that they agree with the report. Check them with that release."
        ),
    });
    context.note("Compare the commits above with those that the authors publish.");
    Ok(Status::Done)
}
