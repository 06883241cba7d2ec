//! `encyclo init`: a new project that builds as it is.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Context, Failure, Outcome, Status, example, survey};
use crate::project::ENTRIES;

const STARTER: &str = include_str!("starters/entries.toml");

/// The lines that git's files get. They go last, where they overrule a rule for every `*.jsonl`.
const GIT_SETTINGS: [(&str, &str); 2] =
    [(".gitattributes", include_str!("starters/gitattributes")), (".gitignore", include_str!("starters/gitignore"))];

/// Start a project
#[derive(clap::Args)]
#[command(after_help = "Examples:
  encyclo init                        in the current folder
  encyclo init demo --example         a git repository with a worked history
  encyclo init review --from ../lab   for the records that ../lab keeps already")]
pub struct Args {
    /// The project's folder, made if it is missing
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Make a git repository with sealed, passed, failed and pending studies
    #[arg(long)]
    example: bool,
    /// Set up the claims ledgers and preregistrations found in REPO
    #[arg(long, value_name = "REPO", conflicts_with = "example")]
    from: Option<PathBuf>,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let dir: PathBuf = context.path(&args.dir).components().collect();
    if dir.join(ENTRIES).symlink_metadata().is_ok() {
        let message = format!("{} is a project already", dir.display());
        return Err(Failure::refused(message, "`encyclo build` builds it; for a new one, name another folder"));
    }
    if args.example {
        example::make(&dir)?;
    } else if let Some(repo) = &args.from {
        start(&dir, &survey::entries_toml(context, &dir, &context.path(repo))?)?;
    } else {
        start(&dir, STARTER)?;
    }
    let in_git = dir.ancestors().any(|folder| folder.join(".git").exists());
    let quote = if args.dir.to_string_lossy().contains(' ') { "\"" } else { "" };
    let steps = [
        (args.dir != Path::new(".")).then(|| format!("cd {quote}{}{quote}", args.dir.display())),
        (!in_git).then(|| "git init".to_owned()),
        Some("encyclo build".to_owned()),
    ];
    let steps: Vec<String> = steps.into_iter().flatten().collect();
    context.note(format!("Started a project in {}. Next:\n  {}", dir.display(), steps.join("\n  ")));
    Ok(Status::Done)
}

/// Writes the files that every project starts with.
pub fn start(dir: &Path, entries: &str) -> Result<(), Failure> {
    create(&dir.join(ENTRIES), entries)?;
    GIT_SETTINGS.iter().try_for_each(|(path, lines)| lines.lines().try_for_each(|line| add_line(&dir.join(path), line)))
}

/// Writes a file that must not exist yet, and any folder that it needs.
pub fn create(path: &Path, text: &str) -> Result<(), Failure> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let mut file = folder.and_then(|()| File::create_new(path)).map_err(Failure::io("create", path))?;
    file.write_all(text.as_bytes()).map_err(|error| {
        // Half a file would stand in the way of the next try.
        let _ = fs::remove_file(path);
        Failure::io("write", path)(error)
    })
}

/// Adds a line to one of git's settings files, keeping all that it has.
fn add_line(path: &Path, line: &str) -> Result<(), Failure> {
    if !path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
        return create(path, &format!("{line}\n"));
    }
    let bytes = fs::read(path).map_err(Failure::io("read", path))?;
    let text = String::from_utf8_lossy(&bytes);
    if text.lines().any(|present| present.trim() == line) {
        return Ok(());
    }
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let file = File::options().append(true).open(path);
    file.and_then(|mut file| writeln!(file, "{gap}{line}")).map_err(Failure::io("write", path))
}
