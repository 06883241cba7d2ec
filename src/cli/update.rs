//! `encyclo update`.

use std::collections::BTreeMap;

use super::{Context, Failure, Outcome, Status, commit_warnings, terminal};
use crate::compare::citations::{self, Edit, Move};
use crate::finding::{Finding, Severity, Span};
use crate::git::OWN;
use crate::ledger::{Writer, replace_files};
use crate::project::entry::EntrySpec;
use crate::project::settings::RepoSpec;
use crate::project::{self, Lock, Locked};
use crate::text;
use crate::workspace::{Options, Source, rev};

/// Move the lock to each repository's rev or HEAD, and follow cited lines that moved
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  encyclo update\n  encyclo update book")]
pub struct Args {
    /// Names in [repos] [default: all]
    #[arg(value_name = "REPO")]
    repos: Vec<String>,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let place = context.project()?;
    let _sole = Writer::lock(&place.dir).map_err(Failure::io("lock", &place.dir))?;
    let mut source = Source::open(&place, &Options { keep: true, ..Options::default() })?;
    let project = project::read(&*source.files);
    // A file that cannot be read may hold citations, which could not be followed once the lock has moved.
    let errors: Vec<Finding> = project.findings.into_iter().filter(Finding::is_error).collect();
    if !errors.is_empty() {
        return Err(errors.into());
    }
    let mut texts = source.files_read();
    texts.retain(|path, _| path.to_lowercase().ends_with(".toml"));
    let specs: Vec<&RepoSpec> = project.settings.repos.iter().filter(|spec| spec.name.value != OWN).collect();
    let names = || specs.iter().map(|spec| spec.name.as_str());
    if let Some(name) = args.repos.iter().find(|name| !names().any(|known| known == *name)) {
        let hint = text::did_you_mean(name, names()).unwrap_or_else(|| "name one of [repos] in entries.toml".into());
        return Err(Failure::refused(format!("there is no repository `{name}` to update"), hint));
    }
    let before = Lock::read(&*source.files)?;
    let mut lock = before.clone();
    lock.repos.retain(|name, _| names().any(|known| known == name));
    let (mut findings, mut lines, mut edits) = (Vec::new(), Vec::new(), BTreeMap::<&String, Vec<Edit>>::new());
    for spec in specs.iter().filter(|spec| args.repos.is_empty() || args.repos.contains(&spec.name.value)) {
        let name = &spec.name.value;
        let (repo, to) = match source.other_repo(spec).and_then(|repo| repo.current(rev(spec)).map(|to| (repo, to))) {
            Ok(found) => found,
            Err(fault) => {
                findings.push(fault.at(&spec.name.at));
                continue;
            }
        };
        let locked = Locked { commit: to, rev: rev(spec).map(str::to_owned) };
        let from = lock.repos.insert(name.clone(), locked).map(|locked| locked.commit);
        let Some(from) = from.filter(|from| *from != to) else {
            lines.push(format!("{name}: at {}", to.short()));
            continue;
        };
        lines.push(format!("{name}: {} -> {}", from.short(), to.short()));
        if !repo.has_commit(from) {
            lines.push("  the old commit is gone, so cited lines cannot be followed: check them".into());
        }
        let moved = Move::new(&repo, from, to);
        let bare = bare_files(&project.entries, name);
        for (path, text) in &texts {
            let (new, notes) = citations::follow(text, bare.get(path.as_str()).map_or(&[], Vec::as_slice), &moved);
            lines.extend(notes.iter().map(|(line, note)| format!("  {path}:{line}: {note}")));
            edits.entry(path).or_default().extend(new);
        }
    }
    if findings.iter().any(|finding| finding.severity == Severity::Error) {
        return Err(findings.into());
    }
    edits.retain(|_, edits| !edits.is_empty());
    let mut edited: BTreeMap<String, String> =
        edits.into_iter().map(|(path, edits)| (path.clone(), citations::edited(&texts[path], edits))).collect();
    edited.extend((lock != before).then(|| (Lock::FILE.to_owned(), lock.to_toml())));
    let saved = |(path, new): (&String, &String)| {
        let old = source.files.read(path).ok().flatten().unwrap_or_default();
        (place.dir.join(path), text::saved_like(&old, new))
    };
    replace_files(edited.iter().map(saved)).map_err(Failure::io("write in", &place.dir))?;
    terminal::findings(&findings);
    commit_warnings::warn(context, &source, []);
    lines.iter().try_for_each(|line| context.print(line))?;
    context.note(if edited.is_empty() {
        "Nothing has moved."
    } else {
        "Next: `encyclo build`, and commit the changes."
    });
    Ok(Status::Done)
}

/// By project file, where the text of each `file` starts that stands beside this `repo`.
fn bare_files<'a>(entries: &'a [EntrySpec], repo: &str) -> BTreeMap<&'a str, Vec<usize>> {
    let (mut starts, prefix) = (BTreeMap::<&str, Vec<usize>>::new(), format!("{repo}/"));
    for imports in entries.iter().map(|entry| &entry.imports) {
        let selected = imports.cells.iter().chain(&imports.errata).map(|selection| &selection.file);
        let files = selected.chain(imports.results.iter().map(|result| &result.file));
        for Span { file, range } in files.filter(|file| file.starts_with(&prefix)).map(|file| &file.at) {
            let start = range.end - file.text[range.clone()].trim_start_matches(['"', '\'']).len();
            starts.entry(&file.name).or_default().push(start);
        }
    }
    starts
}
