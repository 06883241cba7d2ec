//! What rests on one commit, of any repository.

use super::Audited;
use super::model::{EntryIndex, StudyIndex};
use crate::finding::{Code, Fault};
use crate::git::{OWN, ObjectId, cited_path};

pub struct CommitUses {
    pub commit: ObjectId,
    pub repo: String,
    /// Each with what it has there.
    pub studies: Vec<(StudyIndex, Vec<&'static str>)>,
    pub entries: Vec<EntryIndex>,
    /// The paths of registered documents.
    pub documents: Vec<String>,
}

impl CommitUses {
    /// A name that several repositories know, such as `HEAD`, means the project's own, unless it is written `REPO@REV`.
    pub fn of(audited: &Audited, rev: &str) -> Result<Self, Fault> {
        let audit = &audited.audit;
        let (repo, commit) = find(audited, rev)?;
        let pinned = audit.commits.get(&commit);
        let studies = pinned.map(|pinned| pinned.studies.clone()).unwrap_or_default();
        let entries = pinned.map(|pinned| audit.resting_on(pinned)).unwrap_or_default();
        let documents = pinned.iter().flat_map(|pinned| &pinned.documents);
        let documents = documents.map(|document| &audit.records.documents[*document]);
        let documents = documents.map(|document| cited_path(&document.repo, &document.path)).collect();
        let repo = pinned.map_or(repo, |pinned| pinned.repo.clone());
        Ok(Self { commit, repo, studies, entries, documents })
    }
}

fn find(audited: &Audited, typed: &str) -> Result<(String, ObjectId), Fault> {
    let repos = &audited.workspace.repos;
    if let Some((name, rev)) = typed.split_once('@').filter(|(name, _)| repos.0.contains_key(*name)) {
        return Ok((name.to_owned(), repos.get(name)?.resolve(rev)?));
    }
    let prefix = typed.to_ascii_lowercase();
    // A row may pin a commit that is gone, which no repository can resolve.
    let recorded = audited.audit.commits.values().map(|pinned| (pinned.id, pinned.repo.as_str()));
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
