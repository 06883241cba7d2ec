//! From a project's files to its settings, entries and plans, with every fault found on the way.

mod entry;
mod include;
mod plan;
mod settings;
mod side_files;
mod split;

use std::sync::Arc;

pub use plan::{PlanFile, read_plan};

use super::document::Document;
use super::document::Value;
use super::entry::EntrySpec;
use super::files::{Files, read_text};
use super::settings::Settings;
use super::{keys, names, redaction};
use crate::data::FileFormat;
use crate::finding::Typed;
use crate::finding::{Code, Finding, SourceFile, Span};

/// The file that makes a folder a project.
pub const ENTRIES: &str = "entries.toml";

/// All that people have typed, but for plans.
#[derive(Clone, Debug)]
pub struct Project {
    pub settings: Settings,
    /// In the order typed. Ids are valid, and differ by more than letter case.
    pub entries: Vec<EntrySpec>,
    pub findings: Vec<Finding>,
    /// False if `entries.toml` could not be read or parsed at all.
    pub readable: bool,
}

pub fn read(files: &dyn Files) -> Project {
    let source = entries_file(files);
    let mut project = read_entries(files, source.clone());
    if let Ok(source) = source {
        project.settings.secrets = redaction::secrets(&source.text, &project.settings.repos);
    }
    project
}

fn read_entries(files: &dyn Files, source: Result<Arc<SourceFile>, Vec<Finding>>) -> Project {
    let whole = source.and_then(|source| {
        split::read(&source, &keys::PROJECT, |root| {
            let settings = settings::read(root);
            (settings.repos.clone(), (settings, root.texts("include")))
        })
    });
    let split::Parts { head: (settings, includes), entries, findings } = match whole {
        Ok(parts) => parts,
        Err(findings) => return Project { settings: settings::unread(), entries: vec![], findings, readable: false },
    };
    let mut project = Project { settings, entries, findings, readable: true };
    include::add_included(files, &includes, &mut project);
    names::drop_repeated_ids(&mut project.entries, &mut project.findings);
    side_files::add(files, &mut project);
    project
}

/// The site, the repositories and `[trust]` alone, without reading the entries.
pub fn read_settings(files: &dyn Files) -> (Settings, Vec<Finding>) {
    let read = |source: Arc<SourceFile>| {
        let document = split::settings_part(&source).map_or_else(|| Document::parse(&source), Ok)?;
        let settings = settings::read_site_and_repos(&document.root(&keys::PROJECT));
        Ok((settings, document.into_findings()))
    };
    entries_file(files).and_then(read).unwrap_or_else(|findings| (settings::unread(), findings))
}

fn entries_file(files: &dyn Files) -> Result<Arc<SourceFile>, Vec<Finding>> {
    let missing = || {
        let message = format!("there is no `{ENTRIES}`");
        Finding::new(Code::Config, &Span::of_name(ENTRIES), message, "`encyclo init` makes one")
    };
    read_text(files, ENTRIES).and_then(|source| source.ok_or_else(missing)).map_err(|finding| vec![finding])
}

/// A citation of data, by itself or as `{ path = "…", format = "…" }`.
fn file_and_format(value: Value) -> Option<(Typed, Option<FileFormat>)> {
    if !value.is_table() {
        return Some((value.filled_text()?, None));
    }
    let table = value.table(&keys::FILE_AND_FORMAT)?;
    let formats: Vec<_> = FileFormat::ALL.iter().map(|format| (format.word(), *format)).collect();
    let format = table.get("format").and_then(|format| format.choice(&formats));
    Some((table.required_text("path")?, format))
}
