//! What an audit finds out. The report, the terminal and the site are all views of this.

use std::collections::BTreeMap;
use std::sync::Arc;

pub use crate::content::model::*;
pub use crate::judge::model::{
    Basis, Change, DocumentEdit, Evidence, Rewording, State, StudyRow, StudyRule, Unrecorded,
};
pub use crate::judge::model::{Deviation, DeviationKind, Effect};
pub use crate::workspace::datasets::Read;

use super::anonymous::Anonymity;
use crate::finding::Finding;
use crate::git::{CommitInfo, ObjectId};
use crate::project::settings::Settings;
use crate::prose::Work;
use crate::workspace::people::DataFiles;

#[derive(Debug, Default)]
pub struct Audit {
    pub settings: Arc<Settings>,
    pub description: Option<Rich>,
    /// Whether the site carries its project files and git objects, for `encyclo verify`.
    pub proof: bool,
    /// Set if the audit is for anonymous review. See [`Audit::published`].
    pub anonymity: Option<Anonymity>,
    /// The project's own first.
    pub repos: Vec<RepoState>,
    /// The files whose lines are withheld.
    pub data_files: Arc<DataFiles>,
    /// In order of title, A to Z.
    pub entries: Vec<Entry>,
    /// The same entries in the order typed. Their texts lie in memory in that order, and neighbours tend to share studies.
    pub typed_order: Vec<EntryIndex>,
    /// In natural order of id.
    pub studies: Vec<Arc<Study>>,
    /// How each study stands to the others and to the entries; in step with `studies`.
    pub study_links: Vec<StudyLinks>,
    /// The studies that have or are named in an `after`, each later than those that it follows.
    pub stages: Vec<StudyIndex>,
    pub records: Records,
    /// For each claim, the indexes of the registered documents that it cites.
    pub claim_documents: Vec<Vec<usize>>,
    /// The works of the bibliography that any text cites, by key.
    pub references: BTreeMap<String, Reference>,
    /// Every commit that anything is pinned to, or that a page names.
    pub commits: BTreeMap<ObjectId, PinnedCommit>,
    /// What the site's description and the imported records publish.
    pub uses: Vec<Use>,
    /// All of them, in the order reported; entries, studies and documents repeat their own.
    /// `pin-behind` is among them and must not enter the site.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub struct Reference {
    /// Among all references, from A to Z.
    pub place: usize,
    /// Its year has a letter if another would be cited alike.
    pub work: Work,
}

#[derive(Clone, Debug)]
pub struct RepoState {
    pub name: String,
    /// `None` if the repository is absent or has no commit.
    pub commit: Option<ObjectId>,
    pub url: Option<String>,
    pub publish_files: bool,
}

#[derive(Clone, Debug)]
pub struct PinnedCommit {
    pub id: ObjectId,
    pub repo: String,
    /// `None` if a row pins it and the history does not hold it.
    pub info: Option<CommitInfo>,
    /// Each with what it has there: the kind of a row, "document", "evidence" and so on.
    pub studies: Vec<(StudyIndex, Vec<&'static str>)>,
    /// The entries that cite the commit, or show a study that pins it. See also [`Audit::resting_on`].
    pub entries: Vec<EntryIndex>,
    /// Indexes into [`Records::documents`], for those whose pages name it.
    pub documents: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct StudyLinks {
    pub entries: Vec<EntryIndex>,
    pub after: Vec<StudyIndex>,
    pub before: Vec<StudyIndex>,
    /// Each input or document that other studies use too: its name, and every study that uses it, this one included.
    pub shared: Vec<(String, Arc<[StudyIndex]>)>,
}

impl Audit {
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }

    /// The date of the commit at which the project's own repository was read.
    pub fn commit_date(&self) -> Option<chrono::DateTime<chrono::FixedOffset>> {
        Some(self.commits.get(&self.repos.first()?.commit?)?.info.as_ref()?.date)
    }

    /// Every part of a repository that a page draws on.
    pub fn all_uses(&self) -> impl Iterator<Item = &Use> {
        let of_entries = self.entries.iter().flat_map(|entry| &entry.uses);
        of_entries.chain(self.studies.iter().flat_map(|study| &study.uses)).chain(&self.uses)
    }

    /// The one commit among [`Self::commits`] that has this short id.
    pub fn commit_named(&self, short: &str) -> Option<ObjectId> {
        let from_there = self.commits.range(ObjectId::least_with(short)?..).map(|(id, _)| *id);
        let mut matching = from_there.take_while(|id| id.short() == short);
        matching.next().filter(|_| matching.next().is_none())
    }

    /// The entries that rest on a commit, directly or through `depends_on`, A to Z.
    pub fn resting_on(&self, commit: &PinnedCommit) -> Vec<EntryIndex> {
        self.with_dependents(commit.entries.iter().copied())
    }

    /// These entries and all that depend on them, however indirectly, A to Z.
    pub fn with_dependents(&self, entries: impl Iterator<Item = EntryIndex>) -> Vec<EntryIndex> {
        let mut found: std::collections::BTreeSet<EntryIndex> = entries.collect();
        let mut queue: Vec<EntryIndex> = found.iter().copied().collect();
        while let Some(entry) = queue.pop() {
            queue.extend(self.entries[entry].dependents.iter().filter(|next| found.insert(**next)));
        }
        found.into_iter().collect()
    }
}
