//! Judging: verdicts, their timing, and what a ledger and its history disclose. It knows no prose or page.

mod case;
mod disclosures;
mod documents;
mod first_commits;
pub mod model;
mod pins;
pub mod plans;
mod results;
mod row_history;
mod study;
pub mod versions;
mod working;

use rayon::prelude::*;

pub use case::{Case, claims_the_known};
pub use documents::holds;
pub use first_commits::FirstCommits;
pub use row_history::{LostRow, RowHistory};

use crate::finding::Finding;
use crate::workspace::Workspace;
use model::Study;

/// Judges the studies of one project.
pub struct Judge<'a> {
    workspace: &'a Workspace,
    row_history: RowHistory,
}

impl<'a> Judge<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, row_history: RowHistory::read(workspace) }
    }

    pub fn study(&self, index: usize) -> Study {
        study::judge(self.workspace, &self.row_history, index)
    }

    /// Every study in the ledger's order, and the findings about studies that are gone.
    pub fn all_studies(&self) -> (Vec<Study>, Vec<Finding>) {
        let ledger = &self.workspace.ledger;
        let studies = (0..ledger.ids.len()).into_par_iter().map(|index| self.study(index));
        let gone = self.row_history.lost.keys().filter(|id| ledger.index(id).is_none());
        (studies.collect(), gone.filter_map(|id| self.row_history.finding(id)).collect())
    }
}
