//! Reads the optional files beside `entries.toml`: examples, figures, the bibliography, the reading map and templates.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Project, entry};
use crate::finding::{Code, Finding, SourceFile, Span, Typed};
use crate::project::assets::is_binary_asset;
use crate::project::document::{Document, Table, Value};
use crate::project::files::{Files, read_named, read_text};
use crate::project::keys;
use crate::project::settings::{Figure, ReadingRow};

const EXAMPLES: &str = "examples.toml";
const CAPTIONS: &str = "figures/captions.toml";
const READING_MAP: &str = "tsk_map.toml";

/// Any other file under `templates/`, such as a font, is not a template.
const TEMPLATE_ENDINGS: &[&str] = &[".html", ".css", ".js", ".xml", ".svg", ".txt", ".tera"];

/// Ids, each with a text.
pub type Notes = Vec<(Typed, Typed)>;

/// Whether a file is read for what it is, so that no glob in `include` takes it.
pub fn has_own_meaning(path: &str) -> bool {
    [EXAMPLES, CAPTIONS, READING_MAP].contains(&path) || path.starts_with("ledger/")
}

pub fn add(files: &dyn Files, project: &mut Project) {
    let examples = read_toml(files, EXAMPLES, &mut project.findings, |document| notes(document.pairs()));
    give_examples(examples, project);
    add_figures(files, project);
    add_bibliography(files, project);
    project.settings.reading_map = read_toml(files, READING_MAP, &mut project.findings, |document| {
        document.root(&keys::READING_MAP).each("row", &keys::READING_ROW, |row| Some(reading_row(row)))
    });
    for path in files.list("templates") {
        if TEMPLATE_ENDINGS.iter().any(|ending| path.ends_with(ending))
            && !path.contains("/.")
            && let Some(name) = path.strip_prefix("templates/")
            && let Some(source) = optional_text(files, &path, &mut project.findings)
        {
            project.settings.templates.insert(name.to_owned(), source.text.clone());
        }
    }
    add_binary_assets(files, project);
}

fn add_bibliography(files: &dyn Files, project: &mut Project) {
    let Some(typed) = &project.settings.site.bibliography else { return };
    // A commit and a proof know a file by one spelling of its path.
    let path = Typed { value: typed.replace('\\', "/").trim_start_matches("./").to_owned(), at: typed.at.clone() };
    project.settings.bibliography = read_named(files, &path).map_err(|finding| project.findings.push(finding)).ok();
}

fn add_binary_assets(files: &dyn Files, project: &mut Project) {
    let paths = files.list("templates/assets");
    for path in paths.iter().filter(|path| is_binary_asset(path)) {
        match files.read(path) {
            Ok(bytes) => {
                project.settings.binary_assets.extend(path.strip_prefix("templates/").map(str::to_owned).zip(bytes))
            }
            Err(why) => {
                let hint = "keep it as an ordinary file inside the project";
                project.findings.push(Finding::new(Code::Config, &Span::of_name(path), why, hint));
            }
        }
    }
}

pub fn notes(pairs: Vec<Value>) -> Notes {
    let notes = pairs.into_iter().filter_map(|value| Some((value.key(), value.text()?)));
    notes.filter(|(_, text)| !text.trim().is_empty()).collect()
}

/// Gives examples to the entries that have none yet.
pub fn give_examples(examples: Notes, project: &mut Project) {
    if examples.is_empty() {
        return;
    }
    let mut by_id: FxHashMap<_, _> =
        project.entries.iter_mut().map(|entry| (entry.id.as_str(), &mut entry.example)).collect();
    for (id, text) in examples {
        match by_id.get_mut(id.as_str()) {
            Some(example) => _ = example.get_or_insert(text),
            None => {
                let message = format!("the example for `{}` belongs to no entry", id.value);
                project.findings.push(Finding::new(Code::MatchNone, &id.at, message, "correct the id, or remove it"));
            }
        }
    }
}

fn add_figures(files: &dyn Files, project: &mut Project) {
    let ids: FxHashSet<&str> = project.entries.iter().map(|entry| entry.id.as_str()).collect();
    for path in files.list("figures") {
        if let Some(id) = path.strip_prefix("figures/").and_then(|name| name.strip_suffix(".svg"))
            && ids.contains(id)
            && let Some(source) = optional_text(files, &path, &mut project.findings)
        {
            project.settings.figures.insert(id.to_owned(), Figure { svg: source.text.clone(), caption: None });
        }
    }
    for (id, caption) in read_toml(files, CAPTIONS, &mut project.findings, |document| notes(document.pairs())) {
        match project.settings.figures.get_mut(id.as_str()) {
            Some(figure) => figure.caption = Some(caption),
            None => project.findings.push(Finding::new(
                Code::MatchNone,
                &id.at,
                format!("the caption for `{}` belongs to no figure", id.value),
                format!("it needs an entry with that id, and `figures/{}.svg`", id.value),
            )),
        }
    }
    for (id, spec) in project.entries.iter().filter_map(|entry| Some((&entry.id.value, entry.figure.as_ref()?))) {
        project.settings.figures.remove(id);
        if !spec.file.to_ascii_lowercase().ends_with(".svg") {
            continue;
        }
        match read_named(files, &spec.file) {
            Ok(source) => {
                let figure = Figure { svg: source.text.clone(), caption: spec.caption.clone() };
                project.settings.figures.insert(id.clone(), figure);
            }
            Err(_) if spec.is_read_from_a_commit(&project.settings) => {}
            Err(finding) => project.findings.push(finding),
        }
    }
}

fn reading_row(table: &Table) -> ReadingRow {
    let label = |key| entry::label(table, key).map(|text| text.value).unwrap_or_default();
    ReadingRow { tsk: label("tsk"), place: label("where"), entries: table.texts("entries"), chapter: label("chapter") }
}

fn optional_text(files: &dyn Files, path: &str, findings: &mut Vec<Finding>) -> Option<Arc<SourceFile>> {
    read_text(files, path).map_err(|finding| findings.push(finding)).ok()?
}

/// What `read` finds in a file; nothing if it is absent or is not TOML.
fn read_toml<T>(
    files: &dyn Files,
    path: &str,
    findings: &mut Vec<Finding>,
    read: impl FnOnce(&Document) -> Vec<T>,
) -> Vec<T> {
    let Some(source) = optional_text(files, path, findings) else { return Vec::new() };
    let (items, faults) = match Document::parse(&source) {
        Ok(document) => (read(&document), document.into_findings()),
        Err(faults) => (Vec::new(), faults),
    };
    findings.extend(faults);
    items
}
