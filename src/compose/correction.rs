//! Owning up to rows that history holds and the ledger has lost.

use std::collections::BTreeSet;

use super::Refusal;
use crate::git::Digest;
use crate::judge::{LostRow, RowHistory};
use crate::workspace::Workspace;

/// What a study that was deleted needs before a correction can follow.
#[derive(Default)]
pub struct Restored {
    pub rows: Vec<String>,
    /// The last committed text of its plan, if the file is gone too.
    pub plan: Option<Vec<u8>>,
}

/// The text of the rows that a correction to `id` owns up to: its own, or else those of studies that are gone.
pub fn lost_rows(workspace: &Workspace, id: &str) -> Result<(Vec<String>, Restored), Refusal> {
    let (row_history, ledger) = (RowHistory::read(workspace), &workspace.ledger);
    let is_gone = |id: &str| ledger.index(id).is_none_or(|study| ledger.chains[study].is_draft());
    let orphans =
        || row_history.lost.iter().filter(|(other, _)| is_gone(other) && !is_gone(id)).flat_map(|(_, lost)| lost);
    let lost: Vec<&LostRow> =
        row_history.lost.get(id).map_or_else(|| orphans().collect(), |lost| lost.iter().collect());
    if lost.is_empty() {
        let hint = "`--lost-rows` is for a study that `encyclo audit` reports as `ledger-rewritten`";
        return Err(Refusal::unfit(format!("the history holds no row that `{id}` has lost"), hint));
    }
    let restored = if is_gone(id) { restore(workspace, id, &lost) } else { Restored::default() };
    Ok((lost.iter().map(|lost| lost.text.clone()).collect(), restored))
}

/// The first seal among the lost rows, and all that follows from it.
fn restore(workspace: &Workspace, id: &str, lost: &[&LostRow]) -> Restored {
    let mut chained = BTreeSet::new();
    let mut follows = |lost: &LostRow| {
        lost.row.prev.map_or(chained.is_empty(), |prev| chained.contains(&prev))
            && chained.insert(Digest::of(lost.text.as_bytes()))
    };
    let kept: Vec<&LostRow> = lost.iter().copied().filter(|lost| follows(lost)).collect();
    let plan = || {
        let (repo, rule) = (workspace.repos.own().ok()?, kept.iter().rfind(|lost| lost.row.body.rule().is_some())?);
        let path = format!("{}toml", rule.path.strip_suffix("jsonl")?);
        Some(repo.file(rule.commit, &path).ok()?.content.bytes.clone())
    };
    let has_plan = workspace.source.files.read(&crate::ledger::plan_path(id)) != Ok(None);
    Restored { rows: kept.iter().map(|lost| lost.text.clone()).collect(), plan: plan().filter(|_| !has_plan) }
}
