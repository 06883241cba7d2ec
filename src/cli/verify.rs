//! `encyclo verify`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::failure::OTHER_FOLDER;
use super::reader_roots::ReaderRoots;
use super::{Context, Failure, Outcome, Status, terminal};
use crate::audit::model::{State, Study};
use crate::paths::real_path;
use crate::proof::{Proof, Verified};
use crate::site::Output;
use crate::text::counted;

/// Rebuild a site from the proof that it carries, with no repository and no network
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  encyclo verify downloaded-site\n  encyclo verify --strict --out rebuilt downloaded-site"
)]
pub struct Args {
    /// The folder of a site that was built with --proof
    site: PathBuf,
    /// Fail on every caveat too, such as a custom template, an incomplete history or an uncommitted lock
    #[arg(long)]
    strict: bool,
    /// Write the site afresh from the proof, with the built-in templates
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    roots: ReaderRoots,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let dir = context.path(&args.site);
    if dir.is_file() {
        let name = args.site.display();
        return Err(Failure::System(format!("`{name}` is a file; name the site's folder, after unpacking an archive")));
    }
    std::fs::read_dir(&dir).map_err(Failure::io("read", &args.site))?;
    let out = args.out.as_ref().map(|out| destination(context, out, &dir)).transpose()?;
    let roots = args.roots.read(context)?;
    let proof = Proof::open(&dir)?;
    let progress = terminal::progress("Rebuilding the site");
    let verified = proof.verify(&roots);
    drop(progress);
    show(context, &verified)?;
    if let Some(out) = out {
        write_afresh(context, &proof, &out)?;
    }
    conclude(context, &verified, args.strict)
}

fn show(context: &Context, verified: &Verified) -> Result<(), Failure> {
    // The site's authors choose its names, and must not be able to start a line of their own.
    let one_line = |text: &str| text.replace('\n', "\\n");
    for (label, lines) in [("", &verified.faults), ("note: ", &verified.remarks), ("caveat: ", &verified.caveats)] {
        lines.iter().for_each(|line| context.note(format!("{label}{}", one_line(line))));
    }
    let commits = verified.commits.iter().map(|(name, commit)| format!("{commit} {name}"));
    let studies = verified.studies.iter().map(|study| study_line(study, verified.lacks_objects));
    let timestamps = verified.timestamps.iter().map(|(study, timestamp)| timestamp.line(study));
    commits.chain(studies).chain(timestamps).try_for_each(|line| context.print(one_line(&line)))
}

/// Such as "study margin: pass, prospective; disclosures: unrecorded-result".
fn study_line(study: &Study, lacks_objects: bool) -> String {
    let state = matches!(study.state, State::Draft | State::Withdrawn).then(|| study.state.word());
    let standing = [Some(study.verdict.word()), study.timing().map(|timing| timing.word()), state];
    let standing: Vec<&str> = standing.into_iter().flatten().collect();
    let disclosures: Vec<&str> = study.disclosures().iter().map(|code| code.word()).collect();
    let disclosed = if !disclosures.is_empty() {
        format!("disclosures: {}", disclosures.join(", "))
    } else if lacks_objects {
        "no disclosures in what the proof carries".into()
    } else if study.is_clean() {
        "clean".into()
    } else {
        "no disclosures".into()
    };
    format!("study {}: {}; {disclosed}", study.id, standing.join(", "))
}

fn conclude(context: &Context, verified: &Verified, strict: bool) -> Outcome {
    if !verified.faults.is_empty() {
        let faults = counted(verified.faults.len(), "difference", "differences");
        return Err(Failure::refused(format!("the site is not what its proof gives: {faults}"), ""));
    }
    let caveats = counted(verified.caveats.len(), "caveat", "caveats");
    if strict && !verified.caveats.is_empty() {
        return Err(Failure::refused(format!("the site has {caveats}, and `--strict` allows none"), ""));
    }
    let with = if verified.caveats.is_empty() { String::new() } else { format!(", with {caveats}") };
    context.note(if verified.report_only {
        format!("Verified report.json only{with}. Go by the lines above, and not by the pages.")
    } else {
        format!("Verified{with}: all {} are what the proof gives.", counted(verified.files, "file", "files"))
    });
    context.note("Compare the commits above with those that the authors publish.");
    Ok(Status::Done)
}

/// Where `--out` writes. Unlike a build, this may run outside any project.
fn destination(context: &Context, typed: &Path, site: &Path) -> Result<PathBuf, Failure> {
    let out = if context.project().is_ok() { context.destination(typed)? } else { context.path(typed) };
    let (real, site) = (real_path(&out), real_path(site));
    let refuse = |problem: &str| Err(Failure::refused(format!("`{}` {problem}", typed.display()), OTHER_FOLDER));
    if real.starts_with(&site) || site.starts_with(&real) {
        refuse("overlaps the site that is being verified")
    } else if real.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
        refuse("would write into `.git/`, which is not for output")
    } else {
        Ok(out)
    }
}

fn write_afresh(context: &Context, proof: &Proof, out: &Path) -> Result<(), Failure> {
    let output = Output::open(out).map_err(Failure::output(out))?;
    let progress = terminal::progress("Writing the site");
    let rendered = proof.render_afresh(&|path, bytes| output.write(path, bytes));
    let written = rendered.and_then(|()| output.finish()).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Failure::refused(error.to_string(), OTHER_FOLDER),
        _ => Failure::io("write the site in", out)(error),
    })?;
    drop(progress);
    let (files, front) = (counted(written.files, "file", "files"), out.join("index.html"));
    let front = front.strip_prefix(&context.dir).unwrap_or(&front).display();
    context.note(format!("Wrote {files} from the proof, with the built-in templates. Open {front}"));
    Ok(())
}
