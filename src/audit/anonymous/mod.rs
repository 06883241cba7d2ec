//! An audit for anonymous review: the same verdicts, with nothing that names the authors or finds their repository.
//!
//! People and links are taken out of the audit itself, so no view can show them. Hashes have to stay, because the
//! audit is keyed by them, and they also stand in the authors' own text. So everything that is published passes
//! through [`Audit::published`], which puts a label in the place of each.

mod addresses;
mod hashes;
mod home_folders;
mod names;
mod own_text;
mod witnesses;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use self::addresses::Addresses;
use self::hashes::Hashes;
use super::Audited;
use super::model::{Audit, Document, Study, StudyRow};
use crate::finding::Finding;
use crate::git::{CommitInfo, ObjectId, Person, split_at_short_ids};
use crate::ledger::{self, Body};
use crate::project::settings::Settings;
use crate::trust::timestamp::Timestamp;
use crate::workspace::Place;

/// What an anonymous audit must not publish.
#[derive(Debug)]
pub struct Anonymity {
    hashes: Hashes,
    addresses: Addresses,
    /// Where the authors' own text gives them away. These quote names, so they are for the terminal alone.
    pub warnings: Vec<Finding>,
}

impl Anonymity {
    fn hide_in<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = self.addresses.hide_in(text);
        if let Cow::Owned(hidden) = home_folders::hide_in(&text) {
            text = Cow::Owned(hidden);
        }
        if let Cow::Owned(hidden) = self.hashes.hide_in(&text) {
            text = Cow::Owned(hidden);
        }
        text
    }
}

impl Audit {
    /// A text or a file's name as it may be published. Doing this twice changes nothing more.
    pub fn published<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.anonymity.as_ref().map_or(Cow::Borrowed(text), |anonymity| anonymity.hide_in(text))
    }

    /// As [`Self::published`], in place.
    pub fn publish(&self, text: &mut String) {
        if let Cow::Owned(published) = self.published(text) {
            *text = published;
        }
    }

    /// A commit's place in the order of ancestry, if the audit is anonymous.
    pub fn commit_number(&self, id: ObjectId) -> Option<usize> {
        self.anonymity.as_ref()?.hashes.commit_number(id)
    }

    /// What readers know a commit by: its short id, or a label such as "commit 3".
    pub fn commit_label(&self, id: ObjectId) -> String {
        if self.anonymity.is_some() { self.published(&id.to_string()).into_owned() } else { id.short() }
    }
}

/// The audit must have kept the project files that it read.
pub fn anonymise(audited: &mut Audited, place: &Place) {
    let Audited { audit, workspace } = audited;
    let writers = writers(audit);
    let named = writers.iter().chain(&audit.settings.site.authors);
    let mut people: BTreeSet<Person> = named.map(|name| Person::parse(name)).collect();
    for repo in workspace.repos.present() {
        people.extend(repo.history().commits_from(0).flat_map(|(_, commit, _)| repo.people(commit)));
    }
    let mut anonymity = Anonymity {
        hashes: Hashes::of(audit, &workspace.repos),
        addresses: Addresses::of(workspace, place, &people, witnesses::registrations(audit)),
        warnings: Vec::new(),
    };
    anonymity.warnings = own_text::warnings(audit, workspace, &anonymity, &people);

    audit.settings = Arc::new(without_addresses(&audit.settings, &anonymity));
    audit.repos.iter_mut().for_each(|repo| repo.url = None);
    audit.commits.values_mut().flat_map(|commit| &mut commit.info).for_each(forget_author);
    audit.records.documents.iter_mut().flat_map(commits_of).for_each(forget_author);
    studies(&mut audit.studies).flat_map(Study::rows_mut).for_each(|row| relabel_writers(row, &writers));
    studies(&mut audit.studies).flat_map(Study::timestamps_mut).for_each(forget_authority);
    witnesses::withhold(studies(&mut audit.studies));
    spell_out_numeric_ids(audit);
    audit.anonymity = Some(anonymity);
}

fn studies(studies: &mut [Arc<Study>]) -> impl Iterator<Item = &mut Study> {
    studies.iter_mut().map(|study| Arc::get_mut(study).expect("only a server's memory shares studies"))
}

/// The writer of a row, and of each row that it says was lost.
fn writers_of(row: &StudyRow) -> Vec<String> {
    let lost = if let Body::Correction(corrected) = &row.row.body { &corrected.lost_rows[..] } else { &[] };
    let lost = lost.iter().filter_map(|text| ledger::parse_row(text).ok());
    std::iter::once(row.row.by.clone()).chain(lost.map(|row| row.by)).collect()
}

/// Each once, in the order of their first rows, which says nothing about their names.
fn writers(audit: &Audit) -> Vec<String> {
    let mut met = BTreeSet::new();
    let all = audit.studies.iter().flat_map(|study| &study.rows).flat_map(writers_of);
    all.filter(|writer| met.insert(writer.clone())).collect()
}

fn relabel_writers(row: &mut StudyRow, writers: &[String]) {
    let label = |name: &str| format!("Author {}", writers.iter().take_while(|other| *other != name).count() + 1);
    let mut names = writers_of(row);
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    for description in &mut row.lost {
        if let Some(name) = names.iter().find(|name| description.contains(&format!(" by {name}, "))) {
            *description = description.replace(&format!(" by {name}, "), &format!(" by {}, ", label(name)));
        }
    }
    row.row.by = label(&row.row.by);
}

fn forget_author(commit: &mut CommitInfo) {
    commit.author.clear();
    commit.subject.clear();
}

/// The authority may be the authors' own institute, and the token's name holds the row's hash.
fn forget_authority(Timestamp { file, witness, .. }: &mut Timestamp) {
    [file, &mut witness.authority, &mut witness.root, &mut witness.fingerprint].into_iter().for_each(String::clear);
}

fn commits_of(document: &mut Document) -> impl Iterator<Item = &mut CommitInfo> {
    (document.sealed_in.iter_mut().chain(&mut document.drafted_in).chain(&mut document.deleted_in))
        .chain(document.edits.iter_mut().map(|edit| &mut edit.commit))
        .chain(document.amendments.iter_mut().map(|amendment| &mut amendment.commit))
        .chain(document.renames.iter_mut().map(|rename| &mut rename.commit))
        .chain(document.timeline.iter_mut().map(|event| &mut event.commit))
}

/// Figures and assets may be published in base 64, in which nothing could be found later.
fn without_addresses(settings: &Settings, anonymity: &Anonymity) -> Settings {
    let mut settings = settings.clone();
    settings.site.base_url = None;
    settings.site.authors.clear();
    for repo in &mut settings.repos {
        (repo.url, repo.rev, repo.path) = (None, None, String::new());
    }
    let assets = settings.templates.iter_mut().filter(|(name, _)| name.starts_with("assets/")).map(|(_, text)| text);
    for text in assets.chain(settings.figures.values_mut().map(|figure| &mut figure.svg)) {
        *text = anonymity.hide_in(text).into_owned();
    }
    settings
}

/// A short id such as `4071925` could not be told from a measurement later, so messages get the full id instead.
fn spell_out_numeric_ids(audit: &mut Audit) {
    let numeric: Vec<(String, String)> = (audit.commits.keys().map(|id| (id.short(), id.to_string())))
        .filter(|(short, _)| hashes::reads_as_number(short))
        .collect();
    if numeric.is_empty() {
        return;
    }
    let spell_out = |text: &mut String| {
        let mut spelled = String::new();
        for (piece, _) in split_at_short_ids(text) {
            let id = numeric.iter().find(|(short, _)| short == piece && !spelled.ends_with('.'));
            spelled += id.map_or(piece, |(_, full)| full.as_str());
        }
        *text = spelled;
    };
    let in_findings = |findings: &mut [Finding]| {
        findings.iter_mut().flat_map(|found| [&mut found.fault.message, &mut found.fault.hint]).for_each(spell_out);
    };
    in_findings(&mut audit.findings);
    audit.entries.iter_mut().for_each(|entry| in_findings(&mut entry.findings));
    audit.records.documents.iter_mut().for_each(|document| in_findings(&mut document.findings));
    studies(&mut audit.studies).for_each(|study| in_findings(study.findings_mut()));
}
