//! Judging: verdicts, their timing, and what a ledger and its history disclose. It knows no prose or page.

mod attempts;
mod blind_spots;
mod case;
mod deviations;
mod disclosures;
mod documents;
mod edits;
mod first_commits;
mod look_alikes;
mod lost_rows;
pub mod model;
mod owners;
mod pins;
pub mod plans;
mod prior_look;
mod readings;
mod registration;
mod results;
mod rewordings;
mod row_history;
mod row_order;
mod signatures;
mod stages;
mod states;
mod study;
mod timing;
mod values;
mod working;

use std::sync::OnceLock;

use rayon::prelude::*;

pub use case::{Case, claims_only_fixed_inputs};
pub use documents::holds;
pub use first_commits::FirstCommits;
pub use readings::would_read_anew;
pub use row_history::{LostRow, RowHistory};
pub use values::is_blank;

use crate::finding::Finding;
use crate::git::Repo;
use crate::ledger::Link;
use crate::memo::Memo;
use crate::threads::SMALL_SHARE;
use crate::trust::timestamp::{Certificate, Timestamps};
use crate::workspace::Workspace;
use model::Study;
use owners::Owners;
use signatures::Signatures;

/// Judges the studies of one project, and holds what they have in common.
pub struct Judge<'a> {
    workspace: &'a Workspace,
    row_history: RowHistory,
    /// `None` unless the project names signers.
    signatures: Option<Signatures>,
    summaries: values::Summaries,
    owners: OnceLock<Owners<'a>>,
    /// By study.
    doubts: Memo<usize, stages::OverrideReasons>,
    look_alikes: look_alikes::Indexes<'a>,
    /// The root certificates that the reader named with `--trust`.
    reader_roots: &'a [Certificate],
    timestamps: OnceLock<Timestamps>,
}

impl<'a> Judge<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        let (summaries, owners, doubts, look_alikes, timestamps) = Default::default();
        Self {
            workspace,
            row_history: RowHistory::read(workspace),
            signatures: Signatures::read(workspace),
            summaries,
            owners,
            doubts,
            look_alikes,
            reader_roots: &[],
            timestamps,
        }
    }

    pub fn trusting(self, reader_roots: &'a [Certificate]) -> Self {
        Self { reader_roots, ..self }
    }

    /// For rows that have just been written, which no commit can have signed yet.
    pub fn before_commit(mut self) -> Self {
        self.signatures.iter_mut().for_each(|signatures| signatures.awaits_commit = true);
        self
    }

    pub fn case(&'a self, study: usize) -> Case<'a> {
        Case::new(self, study)
    }

    pub fn study(&'a self, index: usize) -> Study {
        study::judge(&self.case(index))
    }

    /// Every study in the ledger's order, and the findings that belong to none of them.
    pub fn all_studies(&'a self) -> (Vec<Study>, Vec<Finding>) {
        let ledger = &self.workspace.ledger;
        let studies = (0..ledger.ids.len()).into_par_iter().with_max_len(SMALL_SHARE).map(|index| self.study(index));
        let gone = self.row_history.ids_with_lost_or_unreadable_rows().filter(|id| ledger.index(id).is_none());
        let gone = gone.flat_map(|id| self.row_history.findings(id));
        let about_signers = self.signatures.iter().flat_map(|signatures| signatures.findings.iter().cloned());
        (studies.collect(), gone.chain(self.timestamps().other_findings(ledger)).chain(about_signers).collect())
    }

    fn timestamps(&self) -> &Timestamps {
        self.timestamps.get_or_init(|| Timestamps::read(self.workspace, self.reader_roots))
    }

    fn owners(&self) -> &Owners<'a> {
        self.owners.get_or_init(|| Owners::of(self.workspace))
    }

    fn first_commits_of(&self, row: &Link) -> FirstCommits<'a> {
        let history = self.workspace.repos.own().ok().map(Repo::history);
        FirstCommits { history, commits: self.row_history.commits(row.hash).to_vec() }
    }
}
