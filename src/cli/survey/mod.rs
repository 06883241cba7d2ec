//! Settings for the records that a repository holds already. `init --from` writes them, and `inspect` audits with them.

mod contents;
mod draft;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use self::contents::Contents;
use self::draft::{Draft, quoted};
use super::{Context, Failure};
use crate::git::{Checkout, ObjectId, Repo};
use crate::paths::{canonical, real_path};

/// The text of `entries.toml` for a new project in `project`, which need not exist yet. Says what it found.
pub fn entries_toml(context: &Context, project: &Path, repo: &Path) -> Result<String, Failure> {
    let survey = Survey::of(repo, None)?;
    context.note(format!(
        "In {} at {}:\n  {}",
        survey.folder.display(),
        survey.commit.short(),
        survey.found.join("\n  ")
    ));
    Ok(survey.settings(&relative(context.root.as_deref().unwrap_or(project), &survey.folder)))
}

pub struct Survey {
    /// Under the name that a project will give it, and pinned.
    pub repo: Repo,
    pub folder: PathBuf,
    commit: ObjectId,
    /// The settings that follow `[repos]`, and lines that say what is in them.
    records: String,
    found: Vec<String>,
}

impl Survey {
    pub fn of(folder: &Path, rev: Option<&str>) -> Result<Self, Failure> {
        let (mut repo, folder) = open(folder)?;
        let no_commit = || {
            Failure::refused(
                format!("{} has no commit", folder.display()),
                "records are read from commits, so commit them first",
            )
        };
        let commit = rev.map_or_else(|| repo.head().ok_or_else(no_commit), |rev| Ok(repo.resolve(rev)?))?;
        repo.pinned = Some(commit);
        let Draft { toml: records, found, .. } = Draft::of(&repo.name, &Contents::of(&repo, commit));
        Ok(Self { repo, folder, commit, records, found })
    }

    /// The text of `entries.toml`, with the repository at `path`.
    pub fn settings(&self, path: &str) -> String {
        let name = &self.repo.name;
        let repo = match self.repo.head() {
            Some(head) if head == self.commit => quoted(path),
            _ => format!("{{ path = {}, rev = \"{}\" }}", quoted(path), self.commit),
        };
        format!(
            "# Written by `encyclo init --from`, from the names and text that it found. Check each guess.\n\n\
             [site]\ntitle = {}\n\n\
             # Read at the commit in encyclo.lock; `encyclo update` moves it.\n[repos]\n{name} = {repo}\n{}\n\
             # Each entry is a page. One that cites rows of a ledger looks like this:\n\
             # [[entry]]\n# id = \"first-result\"\n# title = \"the first result\"\n# ledger = [\"THE-ROW'S-ID\"]\n",
            quoted(&format!("An audit of {name}")),
            self.records
        )
    }
}

fn open(typed: &Path) -> Result<(Repo, PathBuf), Failure> {
    let folder = canonical(typed).map_err(Failure::io("read", typed))?;
    let refuse = |problem: &str, hint: &str| Failure::refused(format!("{} {problem}", folder.display()), hint);
    let checkout = Checkout::at(&folder).map_err(|why| refuse(&format!("cannot be read: {why}"), "clone it again"))?;
    let checkout = checkout.ok_or_else(|| {
        let around = folder.ancestors().find(|each| each.is_dir()).and_then(|dir| Checkout::around(dir).ok()?);
        let top = around.and_then(|around| around.work_tree).map(|top| format!(": {}", top.display()));
        let hint = format!("name the folder that holds `.git`{}", top.unwrap_or_default());
        refuse("is not the root of a git repository", &hint)
    })?;
    let typed_name = folder.file_name().unwrap_or_default().to_string_lossy();
    let words = typed_name.trim_end_matches(".git").split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = words.map(|word| word.trim_matches('_')).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    Ok((Repo::new(if name.is_empty() { "records" } else { &name }, Some(checkout), None, false), folder))
}

/// The way from a folder, which need not exist, to one that does.
fn relative(from: &Path, to: &Path) -> String {
    let real = real_path(from);
    let shared = real.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    // No relative path leads to another drive.
    if shared == 0 {
        return to.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    }
    let up = real.components().skip(shared).map(|_| "..".into());
    let steps: Vec<_> = up.chain(to.components().skip(shared).map(|part| part.as_os_str().to_string_lossy())).collect();
    if steps.is_empty() { ".".into() } else { steps.join("/") }
}
