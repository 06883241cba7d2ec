//! `encyclo inspect`: an audit of any repository, with the settings that `init --from` would write.

mod answer;

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::survey::Survey;
use super::{Context, Failure, Outcome, Status, fetch, terminal};
use crate::audit::{self, Audited, Reader};
use crate::finding::Finding;
use crate::site::{Output, Site};
use crate::workspace::Source;

/// Say whether a repository's plans came before its results. It needs no project
#[derive(clap::Args)]
#[command(after_help = "Examples:
  encyclo inspect https://example.org/lab/study.git
  encyclo inspect ../lab --rev v1.0 --out review      also a site, with each plan's timeline")]
pub struct Args {
    /// A repository's folder, bare or not, or an address to clone into a temporary folder
    #[arg(value_name = "PATH_OR_URL")]
    repository: String,
    /// Read it as it was at this commit, tag or branch [default: HEAD]
    #[arg(long)]
    rev: Option<String>,
    /// Print the audit's report as JSON
    #[arg(long)]
    json: bool,
    /// Write the site here. Nothing else is written
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let (folder, clone) = locate(context, &args.repository)?;
    let progress = terminal::progress("Reading the history");
    let survey = Survey::of(&folder, args.rev.as_deref())?;
    let settings = survey.settings(&survey.folder.to_string_lossy());
    let Audited { audit, workspace } = audit::of_source(Source::of_settings(settings, survey.repo));
    drop(progress);
    context.print(if args.json {
        audit.report(Reader::Terminal)
    } else {
        answer::describe(&audit, &workspace, &args)
    })?;
    if let Some(projects) = args.json.then(|| answer::projects(&workspace)).flatten() {
        context.note(projects);
    }
    terminal::findings(audit.findings.iter().filter(|finding| finding.is_error()));
    if let Some(out) = &args.out {
        let site = Site::new(&audit).map_err(Failure::from)?;
        write(&site, &context.destination(out)?)?;
        context.note(format!("Wrote the site. Open {}", out.join("registry.html").display()));
    }
    drop((workspace, clone));
    Ok(if audit.findings.iter().any(Finding::is_error) { Status::Faulty } else { Status::Done })
}

/// The repository's folder; and the temporary folder that holds it, if it had to be cloned.
fn locate(context: &Context, typed: &str) -> Result<(PathBuf, Option<TempDir>), Failure> {
    let path = context.path(Path::new(typed));
    if path.exists() || !typed.contains(':') {
        return Ok((path, None));
    }
    let scratch = TempDir::new().map_err(Failure::io("create a folder in", &std::env::temp_dir()))?;
    let last = typed.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default();
    let name: String = last.chars().map(|c| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' }).collect();
    let folder = scratch.path().join(format!("{}.git", name.trim_end_matches("-git")));
    fetch::clone_bare(context, typed, &folder)?;
    Ok((folder, Some(scratch)))
}

fn write(site: &Site, out: &Path) -> Result<(), Failure> {
    let output = Output::open(out).map_err(Failure::output(out))?;
    let written = site.render(&|path: &str, bytes: &[u8]| output.write(path, bytes)).and_then(|()| output.finish());
    written.map(drop).map_err(Failure::io("write the site in", out))
}
