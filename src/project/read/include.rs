//! Reads the files that `include` names, with their volumes.

use globset::GlobBuilder;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::side_files::{self, Notes};
use super::split::{self, Parts};
use super::{ENTRIES, Project, entry};
use crate::finding::{Code, Finding, Typed};
use crate::project::document::Table;
use crate::project::files::{Files, read_named};
use crate::project::keys;
use crate::project::settings::{RepoSpec, Volume};
use crate::text;

const GLOB_SIGNS: [char; 4] = ['*', '?', '[', '{'];

/// What an included file says besides its entries.
struct Head {
    volume: Option<Volume>,
    examples: Notes,
}

/// Adds the entries of each included file, once, in the order of `patterns`.
pub fn add_included(files: &dyn Files, patterns: &[Typed], project: &mut Project) {
    let mut seen = FxHashSet::from_iter([ENTRIES.to_owned()]);
    let mut paths = Vec::new();
    for pattern in patterns {
        match matching(files, pattern) {
            Ok(found) => paths.extend(found.into_iter().filter(|path| seen.insert(path.value.clone()))),
            Err(finding) => project.findings.push(finding),
        }
    }
    let included: Vec<_> = paths.par_iter().map(|path| read_file(files, path, &project.settings.repos)).collect();
    let mut examples = Notes::new();
    for file in included {
        match file {
            Ok(Parts { head, mut entries, findings }) => {
                let volume = head.volume.is_some().then_some(project.settings.volumes.len());
                entries.iter_mut().for_each(|entry| entry.volume = volume);
                project.settings.volumes.extend(head.volume);
                project.entries.append(&mut entries);
                project.findings.extend(findings);
                examples.extend(head.examples);
            }
            Err(findings) => project.findings.extend(findings),
        }
    }
    side_files::give_examples(examples, project);
}

/// The paths that a pattern stands for, each with the place of the pattern.
fn matching(files: &dyn Files, pattern: &Typed) -> Result<Vec<Typed>, Finding> {
    let refuse = |code, problem: &str, hint: &str| {
        Finding::new(code, &pattern.at, format!("`{}` {problem}", pattern.value), hint)
    };
    let segments: Vec<&str> = pattern.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if pattern.trim().starts_with(['/', '\\']) || segments.contains(&"..") {
        return Err(refuse(Code::Config, "is outside the project", "include files from the project's folder or below"));
    }
    let typed = |value| Typed { value, at: pattern.at.clone() };
    let Some(fixed) = segments.iter().position(|part| part.contains(GLOB_SIGNS)) else {
        return Ok(vec![typed(segments.join("/"))]);
    };
    let glob = GlobBuilder::new(&segments.join("/")).literal_separator(true).build();
    let glob = glob.map_err(|error| refuse(Code::Config, "is not a valid glob", &error.kind().to_string()))?;
    let glob = glob.compile_matcher();
    let mut paths = files.list(&segments[..fixed].join("/"));
    let hidden = |path: &str| path.split('/').skip(fixed).any(|part| part.starts_with('.'));
    paths.retain(|path| glob.is_match(path) && !hidden(path) && !side_files::has_own_meaning(path));
    if paths.is_empty() {
        return Err(refuse(Code::MatchNone, "matches no file", "paths start at the folder of entries.toml"));
    }
    paths.sort_by(|a, b| text::natural_order(a, b));
    Ok(paths.into_iter().map(typed).collect())
}

fn read_file(files: &dyn Files, path: &Typed, repos: &[RepoSpec]) -> Result<Parts<Head>, Vec<Finding>> {
    let source = read_named(files, path).map_err(|finding| vec![finding])?;
    split::read(&source, &keys::INCLUDED, |root| {
        let volume = root.table("volume", &keys::VOLUME).map(|table| volume(&table, path));
        (repos.to_vec(), Head { volume, examples: side_files::notes(root.pairs("examples")) })
    })
}

fn volume(table: &Table, path: &str) -> Volume {
    Volume {
        number: entry::label(table, "number").map(|number| number.value),
        title: table.plain("title").unwrap_or_else(|| path.to_owned()),
        repo: table.plain("repo"),
        standing: table.text("standing"),
    }
}
