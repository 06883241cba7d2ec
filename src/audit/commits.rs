//! Every commit that the audit names, and what it is named for.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::model::{Audit, Document, EntryIndex, PinnedCommit, Study, StudyIndex};
use crate::finding::{Code, Finding};
use crate::git::{OWN, ObjectId, Repos, split_at_short_ids};
use crate::ledger::{Body, OneOrList, Pin};

#[derive(Default)]
struct Pinned<'a> {
    repo: &'a str,
    /// Whether the audit has read it. A row may pin a commit that only some clones still have.
    was_read: bool,
    studies: BTreeMap<StudyIndex, Vec<&'static str>>,
    entries: Vec<EntryIndex>,
    documents: Vec<usize>,
}

impl Pinned<'_> {
    fn add_study(&mut self, study: StudyIndex, part: &'static str) {
        let parts = self.studies.entry(study).or_default();
        parts.extend((!parts.contains(&part)).then_some(part));
    }
}

#[derive(Default)]
struct Index<'a>(FxHashMap<ObjectId, Pinned<'a>>);

/// The audit's findings must be gathered already.
pub fn index(audit: &Audit, repos: &Repos) -> BTreeMap<ObjectId, PinnedCommit> {
    let mut index = Index::default();
    for repo in &audit.repos {
        repo.commit.into_iter().for_each(|commit| _ = index.at(&repo.name, commit));
    }
    for (number, study) in audit.studies.iter().enumerate() {
        index.add_study(number, study);
    }
    for (number, entry) in audit.entries.iter().enumerate() {
        entry.uses.iter().for_each(|used| index.at(&used.file().repo, used.file().commit).entries.push(number));
    }
    audit.uses.iter().for_each(|used| _ = index.at(&used.file().repo, used.file().commit));
    for (number, document) in audit.records.documents.iter().enumerate() {
        commits_of(document).for_each(|commit| index.at(&document.repo, commit).documents.push(number));
    }
    index.add_findings(audit, repos);
    index.0.into_par_iter().map(|(id, pinned)| (id, describe(audit, repos, id, pinned))).collect()
}

impl<'a> Index<'a> {
    /// A commit that the audit has read.
    fn at(&mut self, repo: &'a str, commit: ObjectId) -> &mut Pinned<'a> {
        let pinned = self.0.entry(commit).or_default();
        if !pinned.was_read {
            (pinned.repo, pinned.was_read) = (repo, true);
        }
        pinned
    }

    fn add_study(&mut self, number: StudyIndex, study: &'a Study) {
        for row in &study.rows {
            let part = if matches!(row.row.body, Body::Amend(_)) { "amendment" } else { row.row.body.word() };
            row.commits.iter().for_each(|commit| self.at(OWN, *commit).add_study(number, part));
        }
        let documents: BTreeSet<_> =
            study.rules.iter().flat_map(|rule| &rule.documents).map(|excerpt| excerpt.file.key()).collect();
        for file in study.uses.iter().map(|used| used.file()) {
            let part = if documents.contains(&file.key()) { "document" } else { "evidence" };
            self.at(&file.repo, file.commit).add_study(number, part);
        }
        for (part, pin) in study.rows.iter().flat_map(|row| pins(&row.row.body)) {
            let pinned = self.0.entry(pin.commit).or_insert_with(|| Pinned { repo: &pin.repo, ..Pinned::default() });
            pinned.studies.entry(number).or_insert_with(|| vec![part]);
        }
        for first in study.results.iter().filter_map(|result| result.first_seen.as_ref()) {
            first.commits.iter().for_each(|commit| self.at(&first.repo, *commit).add_study(number, "evidence"));
        }
        for state in &study.unrecorded {
            self.at(&state.repo, state.commit).add_study(number, "unrecorded evidence");
        }
        for edit in &study.edits {
            self.at(&edit.frozen.file.repo, edit.now).add_study(number, "edited document");
        }
        for deviation in &study.deviations.all {
            for (repo, commit) in &deviation.commits {
                self.at(repo, *commit).studies.entry(number).or_insert_with(|| vec![deviation.kind.word()]);
            }
        }
    }

    /// Adds the commits that findings name in their messages, each for whatever the finding is about.
    fn add_findings(&mut self, audit: &'a Audit, repos: &'a Repos) {
        let by_short_id = commits_in_findings(audit, repos);
        let named = |findings: &'a [Finding]| short_ids(findings).filter_map(|short| by_short_id.get(short)).flatten();
        named(&audit.findings).for_each(|(repo, commit)| _ = self.at(repo, *commit));
        for (number, study) in audit.studies.iter().enumerate() {
            for (repo, commit) in named(&study.findings) {
                self.at(repo, *commit).studies.entry(number).or_insert_with(|| vec!["finding"]);
            }
        }
        for (number, entry) in audit.entries.iter().enumerate() {
            named(&entry.findings).for_each(|(repo, commit)| self.at(repo, *commit).entries.push(number));
        }
        for (number, document) in audit.records.documents.iter().enumerate() {
            named(&document.findings).for_each(|(repo, commit)| self.at(repo, *commit).documents.push(number));
        }
    }
}

/// The files that a row pins, each with its part in the study.
fn pins(body: &Body) -> impl Iterator<Item = (&'static str, &Pin)> {
    let (documents, inputs) = match body {
        Body::Seal(sealed) | Body::Amend(sealed) => (&sealed.documents[..], Some(&sealed.fixed)),
        Body::Result(recorded) => (&[][..], Some(&recorded.inputs)),
        _ => (&[][..], None),
    };
    let evidence = inputs.into_iter().flat_map(BTreeMap::values).flat_map(OneOrList::as_slice);
    documents.iter().map(|pin| ("document", pin)).chain(evidence.map(|pin| ("evidence", pin)))
}

fn commits_of(document: &Document) -> impl Iterator<Item = ObjectId> {
    let described = (document.sealed_in.iter().chain(&document.deleted_in))
        .chain(document.edits.iter().map(|edit| &edit.commit))
        .chain(document.amendments.iter().map(|amendment| &amendment.commit))
        .chain(document.renames.iter().map(|rename| &rename.commit))
        .chain(document.timeline.iter().map(|event| &event.commit));
    described.map(|info| info.id).chain(document.results.iter().map(|result| result.commit))
}

/// `pin-behind` is left out: it depends on the clone, and the site must not.
fn short_ids(findings: &[Finding]) -> impl Iterator<Item = &str> {
    let published = findings.iter().filter(|finding| finding.code != Code::PinBehind);
    let outside_code = published.flat_map(|finding| finding.message.split('`').step_by(2));
    outside_code.flat_map(split_at_short_ids).filter_map(|(text, is_id)| is_id.then_some(text))
}

type CommitsByShortId<'a> = FxHashMap<&'a str, Vec<(&'a str, ObjectId)>>;

/// For each short id in a message, the commits that have it, with their repositories. Only histories that the audit
/// has indexed are searched, so no object is read that an older proof might lack.
fn commits_in_findings<'a>(audit: &'a Audit, repos: &'a Repos) -> CommitsByShortId<'a> {
    let mut found: CommitsByShortId = short_ids(&audit.findings).map(|short| (short, Vec::new())).collect();
    if found.is_empty() {
        return found;
    }
    for (repo, history) in repos.present().filter_map(|repo| Some((repo, repo.indexed()?))) {
        for (_, commit, _) in history.commits_from(0).filter(|(_, commit, _)| history.reaches(*commit)) {
            if let Some(commits) = found.get_mut(commit.short().as_str()) {
                commits.push((&repo.name, commit));
            }
        }
    }
    found
}

fn describe(audit: &Audit, repos: &Repos, id: ObjectId, pinned: Pinned) -> PinnedCommit {
    let Pinned { repo, was_read, studies, mut entries, mut documents } = pinned;
    entries.extend(studies.keys().flat_map(|study| &audit.study_links[*study].entries));
    for numbers in [&mut entries, &mut documents] {
        numbers.sort_unstable();
        numbers.dedup();
    }
    let holder = repos.get(repo).ok();
    let holder = holder.filter(|holder| was_read || holder.indexed().is_some_and(|history| history.reaches(id)));
    let info = holder.and_then(|holder| holder.info(id));
    PinnedCommit { id, repo: repo.to_owned(), info, studies: studies.into_iter().collect(), entries, documents }
}
