//! `encyclo build`.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Mutex;

use super::checks::Checks;
use super::{Context, Failure, Outcome, Status, terminal};
use crate::audit::Audited;
use crate::ledger::{Writer, replace_file};
use crate::paths::canonical;
use crate::project::{Lock, windows_note};
use crate::proof;
use crate::site::{Output, Site, foreign_files};
use crate::text::counted;
use crate::workspace::manifest::PART_BYTES;
use crate::workspace::{Place, Workspace};

const REDACTED: &str = "Note: an address in entries.toml has a password, token or user name. The proof leaves it out, so \
    `verify` will say that the file is not the committed one. Take it out, and let a credential helper give it to git.";

/// Audit the project, then write its site
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  encyclo build\n  encyclo build --locked --strict --proof --out public")]
pub struct Args {
    /// Where to write [default: site, in the project]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write the site in spite of errors, and show them on its pages
    #[arg(long)]
    keep_going: bool,
    /// Add the project's files and the git objects that were read, so that anyone can `verify` the site
    #[arg(long)]
    proof: bool,
    /// Withhold names, commit ids and links to the repositories, for anonymous review
    #[arg(long, conflicts_with = "proof")]
    anonymous: bool,
    #[command(flatten)]
    checks: Checks,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let args = Args { checks: args.checks.anonymous(args.anonymous), ..args };
    let place = context.project()?;
    let mut audited = args.checks.audit(context, args.proof)?;
    audited.audit.proof = args.proof;
    let Audited { audit: own_audit, workspace } = audited;
    let audit = &own_audit;
    let site = Site::new(audit);
    site.as_ref().err().into_iter().for_each(terminal::findings);
    let fails = args.checks.report(context, audit);
    let Some(site) = site.ok().filter(|_| !fails || args.keep_going) else {
        context.note("Nothing was written.");
        return Ok(Status::Faulty);
    };
    let out = args.out.as_ref().map_or_else(|| Ok(place.dir.join("site")), |out| context.destination(out))?;
    let is_linked_away = || canonical(&out).is_ok_and(|real| !real.starts_with(&place.dir));
    if args.out.is_none() && is_linked_away() {
        return Err(Failure::refused("`site` is a link that leads out of the project", "name the folder with `--out`"));
    }
    let contents = args.proof.then(|| proof::Contents::of(&workspace)).transpose()?;
    let is_redacted = contents.as_ref().is_some_and(|contents| contents.is_redacted);
    let output = Output::open(&out).map_err(Failure::output(&out))?;
    if !fails {
        extend_lock(context, &place, &workspace)?;
    }
    let progress = terminal::progress("Writing the site");
    let notes = Mutex::new(BTreeSet::new());
    let sink = |path: &str, bytes: &[u8]| {
        if let Some(note) = windows_note(path).or_else(|| size_note(path, bytes.len())) {
            notes.lock().expect("no thread panicked").insert(note);
        }
        output.write(path, bytes)
    };
    let render = || contents.map_or_else(|| site.render(&sink), |contents| contents.render(&site, &sink));
    // The pages need only the audit, and can use the memory of the histories and the rows.
    let ((), rendered) = rayon::join(|| drop(workspace), render);
    let written = rendered.and_then(|()| output.finish()).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Failure::refused(error.to_string(), "move it away, and build again to finish the site")
        }
        _ => Failure::io("write the site in", &out)(error),
    })?;
    drop(progress);
    notes.into_inner().expect("no thread panicked").into_iter().for_each(|note| context.note(note));
    context.note(format!(
        "Built {} and {}: {}, {} changed, {} removed. Open {}",
        counted(audit.entries.len(), "entry", "entries"),
        counted(audit.studies.len(), "study", "studies"),
        counted(written.files, "file", "files"),
        written.changed,
        written.removed,
        out.strip_prefix(&context.dir).unwrap_or(&out).join("index.html").display()
    ));
    if args.proof {
        note_what_a_proof_carries(context, is_redacted);
    }
    if args.anonymous {
        leftovers_note(&foreign_files(&out)).into_iter().for_each(|note| context.note(note));
    }
    // The system takes their memory back far sooner than dropping them piece by piece would.
    std::mem::forget(site);
    std::mem::forget(own_audit);
    Ok(if fails { Status::Faulty } else { Status::Done })
}

pub fn note_what_a_proof_carries(context: &Context, is_redacted: bool) {
    context.note(format!("The proof {}.", proof::CARRIES));
    if is_redacted {
        context.note(REDACTED);
    }
}

/// Files that a build leaves alone, such as `CNAME`, may name their owner.
fn leftovers_note(paths: &[String]) -> Option<String> {
    const NAMED: usize = 8;
    let names: Vec<String> = paths.iter().take(NAMED).map(|path| format!("`{path}`")).collect();
    let more = if paths.len() > NAMED { format!(" and {} more", paths.len() - NAMED) } else { String::new() };
    let advice =
        "which encyclo did not write and has not anonymised. Send the site without them, or build into a new folder";
    (!paths.is_empty()).then(|| format!("Note: the folder also holds {}{more}, {advice}.", names.join(", ")))
}

/// Only packs are split.
fn size_note(path: &str, bytes: usize) -> Option<String> {
    (bytes > PART_BYTES).then(|| format!("Note: `{path}` has {} MiB, which some hosts refuse.", bytes >> 20))
}

/// Adds to the lock the repositories that it lacked.
pub fn extend_lock(context: &Context, place: &Place, workspace: &Workspace) -> Result<(), Failure> {
    let options = &workspace.source.options;
    if workspace.lock == workspace.lock_read || options.at.is_some() || options.locked {
        return Ok(());
    }
    let path = place.dir.join(Lock::FILE);
    let _sole = Writer::lock(&place.dir).map_err(Failure::io("lock", &place.dir))?;
    replace_file(&path, workspace.lock.to_toml().as_bytes()).map_err(Failure::io("write", &path))?;
    context.note(format!("Wrote {}; commit it, so that others read the same commits.", Lock::FILE));
    Ok(())
}
