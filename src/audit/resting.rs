//! What rests on one commit, of any repository.

use std::collections::BTreeMap;

use super::Audited;
use super::model::{EntryIx, StudyIx};
use crate::finding::{Code, Fault};
use crate::git::{OWN, ObjectId, cited_path};
use crate::ledger::{Body, OneOrList, Pin};

pub struct Resting {
    pub commit: ObjectId,
    pub repo: String,
    /// Each with what it has there.
    pub studies: Vec<(StudyIx, Vec<&'static str>)>,
    pub entries: Vec<EntryIx>,
    /// The paths of registered documents.
    pub documents: Vec<String>,
}

impl Resting {
    /// A name that several repositories know, such as `HEAD`, means the project's own, unless it is written `REPO@REV`.
    pub fn on(audited: &Audited, rev: &str) -> Result<Self, Fault> {
        let audit = &audited.audit;
        let (repo, commit) = find(audited, rev)?;
        let pinned = audit.commits.get(&commit);
        let mut studies: BTreeMap<_, _> = pinned.iter().flat_map(|pinned| pinned.studies.iter().cloned()).collect();
        // A row may pin a commit that is gone, which has no page.
        for (study, part, _) in pins(audited).filter(|(_, _, pin)| pin.commit == commit) {
            studies.entry(study).or_insert_with(|| vec![part]);
        }
        let shown = studies.keys().flat_map(|study| &audit.study_links[*study].entries);
        let entries = audit.with_dependents(pinned.iter().flat_map(|pinned| &pinned.entries).chain(shown).copied());
        let documents = pinned.iter().flat_map(|pinned| &pinned.documents);
        let documents = documents.map(|document| &audit.records.documents[*document]);
        let documents = documents.map(|document| cited_path(&document.repo, &document.path)).collect();
        let repo = pinned.map_or(repo, |pinned| pinned.repo.clone());
        Ok(Self { commit, repo, studies: studies.into_iter().collect(), entries, documents })
    }
}

fn pins(audited: &Audited) -> impl Iterator<Item = (StudyIx, &'static str, &Pin)> {
    let rows =
        audited.audit.studies.iter().enumerate().flat_map(|(ix, study)| study.rows.iter().map(move |row| (ix, row)));
    rows.flat_map(|(study, row)| {
        let (documents, inputs) = match &row.row.body {
            Body::Seal(sealed) | Body::Amend(sealed) => (&sealed.documents[..], Some(&sealed.fixed)),
            Body::Result(recorded) => (&[][..], Some(&recorded.inputs)),
            _ => (&[][..], None),
        };
        let evidence = inputs.into_iter().flat_map(BTreeMap::values).flat_map(OneOrList::as_slice);
        documents
            .iter()
            .map(move |pin| (study, "document", pin))
            .chain(evidence.map(move |pin| (study, "evidence", pin)))
    })
}

fn find(audited: &Audited, typed: &str) -> Result<(String, ObjectId), Fault> {
    let repos = &audited.workspace.repos;
    if let Some((name, rev)) = typed.split_once('@').filter(|(name, _)| repos.0.contains_key(*name)) {
        return Ok((name.to_owned(), repos.get(name)?.resolve(rev)?));
    }
    let prefix = typed.to_ascii_lowercase();
    let recorded = pins(audited).map(|(_, _, pin)| (pin.commit, pin.repo.as_str()));
    let recorded = recorded.filter(|(commit, _)| prefix.len() >= 4 && commit.to_string().starts_with(&prefix));
    let known = repos.present().filter_map(|repo| Some((repo.resolve(typed).ok()?, repo.name.as_str())));
    let found: Vec<(ObjectId, &str)> = known.chain(recorded).collect();
    let is_id = |(commit, _): &(ObjectId, &str)| commit.to_string().starts_with(&prefix);
    match found.first() {
        Some(first) if found.iter().all(|other| other.0 == first.0) || first.1 == OWN && !is_id(first) => {
            Ok((first.1.to_owned(), first.0))
        }
        Some(first) => Err(Fault::new(
            Code::CommitMissing,
            format!("`{typed}` names several commits"),
            format!("give more of the id, or name the repository: `{}@{typed}`", first.1),
        )),
        None => Err(Fault::new(
            Code::CommitMissing,
            format!("no repository of the project has a commit `{typed}`"),
            "give a commit id, a tag or a branch; `REPO@REV` names the repository too",
        )),
    }
}
