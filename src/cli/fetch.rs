//! `encyclo fetch`: clones the repositories that a project names and this machine lacks.
//!
//! The project may be a stranger's, so neither its addresses nor its paths are trusted.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Context, Failure, Outcome, Status, terminal};
use crate::credentials::Secrets;
use crate::finding::{Code, Fault, Finding, Severity, Typed};
use crate::git::{Checkout, git_in};
use crate::paths::real_path;
use crate::project::settings::RepoSpec;
use crate::project::{self, Folder};
use crate::workspace::Place;

/// The transports that only move data. Any other is the name of a program.
const TRANSPORTS: &str = "file:git:http:https:ssh";

/// Clone each missing repository
#[derive(clap::Args)]
#[command(after_help = "Examples:
  encyclo fetch                clones each `url` of [repos] to its `path`
  encyclo --root deps fetch    the same, with paths taken from deps/")]
pub struct Args {}

pub fn run(context: &Context, _args: Args) -> Outcome {
    let place = context.project()?;
    let (settings, findings) = project::read_settings(&Folder::new(&place.dir));
    if findings.iter().any(Finding::is_error) {
        return Err(findings.into());
    }
    let mut faults = Vec::new();
    for repo in &settings.repos[1..] {
        let path = real_path(&place.repo_path(repo));
        if path.read_dir().map_or_else(|_| path.exists(), |mut items| items.next().is_some()) {
            context.note(format!("`{}` is at {} already.", repo.name.value, path.display()));
            continue;
        }
        let fault = match source(repo).and_then(|url| check_destination(&place, repo, &path).map(|()| url)) {
            Ok(url) => clone(&place, url, &path)?,
            Err(finding) => Some(finding),
        };
        faults.extend(fault.map(|mut finding| {
            if repo.optional && finding.code == Code::RepoMissing {
                finding.fault.severity = Severity::Warning;
            }
            finding
        }));
    }
    if faults.iter().any(Finding::is_error) {
        return Err(faults.into());
    }
    terminal::findings(&faults);
    context.note("Next: `encyclo build --locked`.");
    Ok(Status::Done)
}

fn source(repo: &RepoSpec) -> Result<&Typed, Finding> {
    let Some(url) = &repo.url else {
        let message = format!("the repository `{}` is missing and has no `url`", repo.name.value);
        return Err(Finding::new(Code::RepoMissing, &repo.name.at, message, "clone it to its `path`, or add a `url`"));
    };
    if !is_address(url) {
        let message = format!("`{}` is not the address of a repository", url.value);
        return Err(Finding::new(Code::Config, &url.at, message, "use an https, http, ssh, git or file address"));
    }
    Ok(url)
}

fn is_address(url: &str) -> bool {
    let names_a_program = url.split_once("::").is_some_and(|(before, _)| !before.contains(['/', '[']));
    !(url.starts_with('-') || names_a_program || url.contains(char::is_control))
}

/// Clones the history alone, so that none of a stranger's files is written out.
pub fn clone_bare(context: &Context, url: &str, folder: &Path) -> Result<(), Failure> {
    if !is_address(url) {
        return Err(Failure::refused(
            "that is not the address of a repository",
            "use an https, http, ssh, git or file address",
        ));
    }
    if succeeds(git_in(&context.dir).args(["clone", "--bare", "--quiet", "--", url]).arg(folder), url)? {
        return Ok(());
    }
    Err(Failure::refused(
        "git could not clone this repository",
        "git's reason is above; check the address and your access to it",
    ))
}

/// A clone may go beside the project's repository, or under `--root`, and never where programs keep their settings.
fn check_destination(place: &Place, repo: &RepoSpec, path: &Path) -> Result<(), Finding> {
    let own = place.dir.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&place.dir);
    let allowed = [Some(own), own.parent(), place.root.as_deref()];
    let mut within = allowed.into_iter().flatten().filter_map(|base| path.strip_prefix(real_path(base)).ok());
    let visible = |inside: &Path| inside.iter().all(|part| !part.to_string_lossy().starts_with('.'));
    let in_bare_repository =
        path.ancestors().any(|folder| folder.join("HEAD").is_file() && folder.join("objects").is_dir());
    let among_settings = settings_folder().is_some_and(|folder| path.starts_with(&folder) && !own.starts_with(&folder));
    if within.any(visible) && !among_settings && !in_bare_repository && !path.ancestors().any(Path::is_symlink) {
        return Ok(());
    }
    let message = format!("`{}` would be cloned to {}, where `fetch` does not write", repo.name.value, path.display());
    let hint = "it writes to visible folders in or beside the project's repository, or under `--root`; clone this one yourself";
    Err(Finding::new(Code::Config, &repo.name.at, message, hint))
}

/// Where programs keep their settings under a name that has no leading dot.
fn settings_folder() -> Option<PathBuf> {
    let name = if cfg!(windows) { Some("AppData") } else { cfg!(target_os = "macos").then_some("Library") }?;
    Some(real_path(&std::env::home_dir()?.join(name)))
}

/// Git talks to the user itself, for progress and passwords. Gives a finding if something could not be fetched.
fn clone(place: &Place, url: &Typed, path: &Path) -> Result<Option<Finding>, Failure> {
    // A project may say `rev = "origin/paper"`, whatever this user calls remotes.
    let clone = ["clone", "--no-recurse-submodules", "--origin", "origin", "--", url];
    if !succeeds(git_in(&place.dir).args(clone).arg(path), url)? {
        let hint = "git's reason is above; check the address and your access to it";
        return Ok(Some(Finding::new(Code::RepoMissing, &url.at, "git could not clone this repository", hint)));
    }
    // A clone gets the Git LFS content of one commit, and rows pin earlier ones.
    let has_used_lfs = Checkout::at(path).ok().flatten().is_some_and(|checkout| checkout.has_used_lfs());
    if has_used_lfs && !succeeds(git_in(path).args(["lfs", "fetch", "--all", "origin"]), url)? {
        let hint =
            format!("if evidence is among it, install Git LFS and run `git lfs fetch --all` in {}", path.display());
        let fault = Fault::new(Code::EvidenceMissing, "not all of this repository's Git LFS content was fetched", hint);
        return Ok(Some(fault.with_severity(Severity::Warning).at(&url.at)));
    }
    Ok(None)
}

/// Git repeats some kinds of token in its errors, so with one in `url` its words are passed on without it.
fn succeeds(git: &mut Command, url: &str) -> Result<bool, Failure> {
    let mut secrets = Secrets::default();
    secrets.add(url);
    git.env("GIT_ALLOW_PROTOCOL", TRANSPORTS).stdin(Stdio::inherit()).stdout(std::io::stderr());
    git.stderr(if secrets.is_empty() { Stdio::inherit() } else { Stdio::piped() });
    let output = git.output().map_err(Failure::io("run", Path::new("git")))?;
    String::from_utf8_lossy(&output.stderr).lines().for_each(|line| terminal::note(&secrets.hide_in(line, &[])));
    Ok(output.status.success())
}
