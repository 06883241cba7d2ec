//! What one audit leaves for the next in the same process, so that a saved entry shows quickly.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::model::Study;
use crate::finding::Finding;
use crate::git::Repos;
use crate::ledger;
use crate::project::entry::EntrySpec;
use crate::prose::Typeset;
use crate::trust::timestamp;
use crate::workspace::Workspace;
use crate::workspace::datasets::Datasets;

/// The studies, and the findings about those that are gone.
pub type Studies = (Vec<Arc<Study>>, Vec<Finding>);

/// It is never written to disk, and is used only while all that it was made from is unchanged.
#[derive(Default)]
pub struct Memory {
    repos: Option<(u64, Arc<Repos>, Arc<Datasets>)>,
    studies: Option<(u64, Studies)>,
    typeset: (u64, Arc<Typeset>),
}

impl Memory {
    /// Gives the workspace the repositories of the last audit, with all that was read from them, if none has moved.
    pub(super) fn recall_repos(&mut self, workspace: &mut Workspace) {
        let mut state = DefaultHasher::new();
        for (name, repo) in &workspace.repos.0 {
            let folder = |repo: &crate::git::Repo| repo.checkout.as_ref().map(|checkout| checkout.common_dir.clone());
            (name, repo.as_ref().ok().map(|repo| (repo.pinned, repo.head(), &repo.tips, folder(repo))))
                .hash(&mut state);
        }
        crate::workspace::people::withholding(&workspace.settings).hash(&mut state);
        let key = state.finish();
        match &self.repos {
            Some((known, repos, datasets))
                if *known == key && repos.present().all(|repo| repo.history_fault().is_none()) =>
            {
                (workspace.repos, workspace.datasets) = (repos.clone(), datasets.clone());
            }
            _ => {
                let repos = Some((key, workspace.repos.clone(), workspace.datasets.clone()));
                *self = Self { repos, ..Self::default() }
            }
        }
    }

    /// The texts that have been typeset since a repository last moved, or a macro or the bibliography changed.
    pub(super) fn typeset(&mut self, workspace: &Workspace) -> Arc<Typeset> {
        let key = typesetting_state(workspace).finish();
        if self.typeset.0 != key {
            self.typeset = (key, Arc::default());
        }
        self.typeset.1.clone()
    }

    /// The studies of the last audit, unless a plan, a row, a token, a file of `[trust]`, a macro, the bibliography or
    /// the list of entries has changed.
    pub(super) fn studies(
        &mut self,
        workspace: &Workspace,
        entries: &[&EntrySpec],
        audit: impl FnOnce() -> Studies,
    ) -> Studies {
        let mut state = typesetting_state(workspace);
        for (id, chain) in workspace.ledger.ids.iter().zip(&workspace.ledger.chains) {
            (id, &chain.source.text, workspace.source.files.read(&ledger::plan_path(id))).hash(&mut state);
        }
        let authorities = workspace.settings.trust.authorities.iter().map(|path| path.value.clone());
        for path in authorities.chain(timestamp::paths(workspace)) {
            (workspace.source.files.read(&path), path).hash(&mut state);
        }
        for (index, entry) in entries.iter().enumerate() {
            entry.was.iter().chain([&entry.id]).for_each(|id| (index, &id.value).hash(&mut state));
        }
        let signers = workspace.settings.trust.signers.as_ref();
        signers.map(|path| (&path.value, workspace.source.files.read(path))).hash(&mut state);
        let key = state.finish();
        let is_sound =
            |(studies, _): &Studies| !studies.iter().flat_map(|study| &study.findings).any(Finding::is_error);
        let known = self.studies.take().filter(|(known, studies)| *known == key && is_sound(studies));
        self.studies.insert(known.unwrap_or_else(|| (key, audit()))).1.clone()
    }
}

/// A hash of all that a typeset text depends on besides its own words.
fn typesetting_state(workspace: &Workspace) -> DefaultHasher {
    let mut state = DefaultHasher::new();
    workspace.settings.site.macros.iter().for_each(|(name, tex)| (name, &tex.value).hash(&mut state));
    workspace.settings.bibliography.as_ref().map(|file| (&file.name, &file.text)).hash(&mut state);
    state
}
