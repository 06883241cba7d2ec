//! What is pinned to each commit.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::model::{Audit, EntryIx, PinnedCommit, StudyIx};
use crate::git::{OWN, ObjectId, Repos};
use crate::ledger::Body;

#[derive(Default)]
struct Pinned<'a> {
    repo: &'a str,
    studies: BTreeMap<StudyIx, Vec<&'static str>>,
    entries: Vec<EntryIx>,
    documents: Vec<usize>,
}

#[derive(Default)]
struct Index<'a>(BTreeMap<ObjectId, Pinned<'a>>);

impl<'a> Index<'a> {
    fn at(&mut self, repo: &'a str, commit: ObjectId) -> &mut Pinned<'a> {
        self.0.entry(commit).or_insert_with(|| Pinned { repo, ..Pinned::default() })
    }

    fn study(&mut self, repo: &'a str, commit: ObjectId, study: StudyIx, part: &'static str) {
        let parts = self.at(repo, commit).studies.entry(study).or_default();
        parts.extend((!parts.contains(&part)).then_some(part));
    }
}

pub fn index(audit: &Audit, repos: &Repos) -> BTreeMap<ObjectId, PinnedCommit> {
    let mut index = Index::default();
    for repo in &audit.repos {
        repo.commit.into_iter().for_each(|commit| _ = index.at(&repo.name, commit));
    }
    for (number, study) in audit.studies.iter().enumerate() {
        for row in study.rows.iter().filter(|row| row.row.body.rule().is_some()) {
            let part = if matches!(row.row.body, Body::Seal(_)) { "seal" } else { "amendment" };
            row.commits.iter().for_each(|commit| index.study(OWN, *commit, number, part));
        }
        let documents: BTreeSet<_> =
            study.rules.iter().flat_map(|rule| &rule.documents).map(|excerpt| excerpt.file.key()).collect();
        for file in study.uses.iter().map(|used| used.file()) {
            index.study(
                &file.repo,
                file.commit,
                number,
                if documents.contains(&file.key()) { "document" } else { "evidence" },
            );
        }
    }
    for (number, entry) in audit.entries.iter().enumerate() {
        entry.uses.iter().for_each(|used| index.at(&used.file().repo, used.file().commit).entries.push(number));
    }
    audit.uses.iter().for_each(|used| _ = index.at(&used.file().repo, used.file().commit));
    for (number, document) in audit.records.documents.iter().enumerate() {
        for commit in document
            .sealed_in
            .iter()
            .chain(document.edits.iter().map(|edit| &edit.commit))
            .chain(document.amendments.iter().map(|own| &own.commit))
        {
            index.at(&document.repo, commit.id).documents.push(number);
        }
    }
    let describe = |(commit, mut pinned): (ObjectId, Pinned)| {
        pinned.entries.extend(pinned.studies.keys().flat_map(|study| &audit.study_links[*study].entries));
        pinned.entries.sort_unstable();
        pinned.entries.dedup();
        let Pinned { repo, studies, entries, documents } = pinned;
        let info = repos.get(repo).ok()?.info(commit)?;
        Some((
            commit,
            PinnedCommit { repo: repo.to_owned(), info, studies: studies.into_iter().collect(), entries, documents },
        ))
    };
    index.0.into_par_iter().filter_map(describe).collect()
}
