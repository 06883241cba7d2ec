//! `encyclo export values`.

use std::io::ErrorKind;
use std::path::Path;

use super::Args;
use super::out_file;
use crate::audit::Audited;
use crate::cli::{Context, Failure, Outcome, Status};
use crate::git::{Pattern, Repo};
use crate::paths::{git_spelling, real_path};
use crate::site::ValuesFormat;
use crate::text;

pub fn run(context: &Context, args: &Args) -> Outcome {
    let (out, name) = (&args.out, args.out.display());
    let format = out.extension().and_then(|ending| ValuesFormat::of_ending(ending.to_str()?)).ok_or_else(|| {
        Failure::System(format!("cannot tell the format of `{name}`; end its name with .tex, .json or .yml"))
    })?;
    let audited = args.audit(context, false)?;
    let fresh = format.write(&audited.audit)?;
    let path = context.path(out);
    let stored = read(&path)?;
    let old = stored.as_deref().map(text::decode);
    if args.check && old.iter().flatten().any(|old| format.staleness(old, &fresh).is_none()) {
        context.note(format!("{name} is up to date."));
        return Ok(Status::Done);
    }
    // `--check` refuses these too, since its advice to export again would lead here.
    let refuse = |why: &str| Err(Failure::refused(format!("`{name}` {why}"), "name another file with `--out`"));
    context.destination(out)?;
    if is_evidence(&audited, &path) {
        return refuse("is evidence that the project reads or plans to read");
    }
    if old.as_ref().is_some_and(|old| !old.as_ref().is_some_and(|old| format.is_an_export(old))) {
        return refuse("exists, and holds more than an earlier export of values");
    }
    if args.check {
        let why = old.flatten().map_or("does not exist".into(), |old| why_stale(format, &old, &fresh));
        return Err(Failure::refused(format!("`{name}` {why}"), "run the same command without `--check`"));
    }
    out_file::replace(context, out, &path, &text::saved_like(stored.as_deref().unwrap_or_default(), &fresh))
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    if path.exists() && !path.is_file() {
        return Err(Failure::System(format!("{} is not an ordinary file", path.display())));
    }
    match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(Failure::io("read", path)),
    }
}

/// What is wrong with an earlier export that is not up to date.
fn why_stale(format: ValuesFormat, stored: &str, fresh: &str) -> String {
    let found = format.staleness(stored, fresh).unwrap_or_default();
    if found.is_malformed {
        return "is not well formed, so none of its values can be read".into();
    }
    let kinds = [("stale", found.stale), ("missing", found.missing), ("left over", found.left_over)];
    let lines =
        kinds.iter().flat_map(|(kind, keys)| keys.iter().map(move |key| format!("\n{kind}: {}", key.escape_debug())));
    match lines.collect::<String>() {
        lines if lines.is_empty() => "has the right values, but differs elsewhere from what would be written".into(),
        lines => format!("is out of date:{lines}"),
    }
}

/// Whether a path is an input or a document of a study, even one that is not there yet, or a file that is cited.
fn is_evidence(Audited { audit, workspace }: &Audited, path: &Path) -> bool {
    let real = real_path(path);
    workspace.repos.present().any(|repo: &Repo| {
        let top = repo.checkout.as_ref().and_then(|checkout| checkout.work_tree.as_deref());
        let Some(inside) = top.and_then(|top| real.strip_prefix(real_path(top)).ok()) else { return false };
        let inside = git_spelling(inside);
        let plans =
            audit.studies.iter().flat_map(|study| study.rules.iter().map(|rule| &rule.plan).chain([&study.plan]));
        let mut planned = plans.flat_map(|plan| plan.inputs.values().chain(&plan.documents));
        let of_entries = audit.entries.iter().flat_map(|entry| &entry.uses);
        let mut used = audit.studies.iter().flat_map(|study| &study.uses).chain(of_entries).chain(&audit.uses);
        planned.any(|cited| cited.repo == repo.name && Pattern::of(cited).is_ok_and(|pattern| pattern.matches(&inside)))
            || used.any(|used| used.file().repo == repo.name && used.file().path == inside)
    })
}
