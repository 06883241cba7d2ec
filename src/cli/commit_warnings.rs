//! Warns of project files that git would leave out of a commit, or commit as something else.

use std::collections::BTreeMap;

use super::{Context, terminal};
use crate::finding::{Code, Fault, Severity, Span};
use crate::git::Checkout;
use crate::project::{ENTRIES, Lock};
use crate::text::listed;
use crate::workspace::Source;
use crate::workspace::manifest::VENDOR;

/// Looks at the files that a command has just written, and at those that every commit of the project needs.
pub fn warn(context: &Context, source: &Source, written: impl IntoIterator<Item = String>) {
    let Some(place) = context.project().ok().filter(|_| !context.quiet) else { return };
    let Ok(Some(checkout)) = Checkout::around(&place.dir) else { return };
    let always = [ENTRIES, Lock::FILE].map(str::to_owned).into_iter().chain(source.files.list(VENDOR));
    let is_project_file = |path: &String| !path.contains("/.") && place.dir.join(path).is_file();
    let paths = written.into_iter().chain(always).filter(is_project_file);
    let paths: Vec<String> = paths.map(|path| format!("{}{path}", source.prefix)).collect();
    let mut filtered = checkout.filtered(&paths);
    // Rows are known by their hashes, so any filter harms them. Other files need only be in the commit themselves.
    filtered.retain(|(path, filter)| filter == "lfs" || path.ends_with(".jsonl"));
    let ignored = by_cause(checkout.ignored(&paths), &source.prefix).map(|(rule, paths)| ignored(&rule, &paths));
    let filtered = by_cause(filtered, &source.prefix).map(|(filter, paths)| taken_by_filter(&filter, &paths));
    let warning = |(fault, path): (Fault, String)| fault.with_severity(Severity::Warning).at(&Span::of_name(&path));
    terminal::findings(&ignored.chain(filtered).map(warning).collect::<Vec<_>>());
}

/// Each cause, with its paths from the project's folder.
fn by_cause(found: Vec<(String, String)>, prefix: &str) -> impl Iterator<Item = (String, Vec<String>)> {
    let mut causes = BTreeMap::<String, Vec<String>>::new();
    for (path, cause) in found {
        causes.entry(cause).or_default().push(path.strip_prefix(prefix).unwrap_or(&path).to_owned());
    }
    causes.into_iter()
}

fn ignored(rule: &str, paths: &[String]) -> (Fault, String) {
    let message = format!("git ignores {} (the rule {rule}), so a commit would lack it", named(paths));
    let hint = "add it with `git add -f`, or narrow the rule; `!/ledger/*.jsonl` at the end of the project's .gitignore exempts rows";
    (Fault::new(Code::Config, message, hint), paths[0].clone())
}

fn taken_by_filter(filter: &str, paths: &[String]) -> (Fault, String) {
    let message = match filter {
        "lfs" => format!("Git LFS takes {}, so a commit would hold only a pointer to it", named(paths)),
        _ => format!("git puts {} through the filter `{filter}`, so a commit may hold other rows", named(paths)),
    };
    let pattern = if paths[0].contains('/') { "ledger/**" } else { &paths[0] };
    let hint = format!(
        "end the project's .gitattributes with the lines `{pattern} !filter !diff !merge !text` and \
         `ledger/*.jsonl merge=union eol=lf`, then run `git add --renormalize .`"
    );
    (Fault::new(Code::Config, message, hint), paths[0].clone())
}

fn named(paths: &[String]) -> String {
    listed(&paths.iter().map(|path| format!("`{path}`")).collect::<Vec<_>>(), 3)
}
