//! The order that plans give their studies with `after`, as far as it is needed to refuse a cycle.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::project::read_plan;
use crate::workspace::Workspace;

/// Reads the plans once, however many of them are sealed.
#[derive(Default)]
pub struct StageOrder(OnceLock<Vec<Vec<usize>>>);

impl StageOrder {
    /// Whether `study` would wait for itself by waiting for `stage`.
    pub fn leads_back(&self, workspace: &Workspace, stage: usize, study: usize) -> bool {
        let after = self.0.get_or_init(|| towards_cycles(after_lists(workspace)));
        let (mut next, mut met) = (vec![stage], BTreeSet::new());
        while let Some(stage) = next.pop() {
            if stage == study {
                return true;
            }
            next.extend(after[stage].iter().filter(|earlier| met.insert(**earlier)));
        }
        false
    }
}

fn after_lists(workspace: &Workspace) -> Vec<Vec<usize>> {
    let after = |id: &String| {
        let plan = read_plan(&*workspace.source.files, id, &workspace.settings).and_then(|file| file.plan);
        plan.iter().flat_map(|plan| &plan.after).filter_map(|id| workspace.ledger.named(id)).collect()
    };
    workspace.ledger.ids.iter().map(after).collect()
}

/// Empties the list of every study that leads to no cycle, so that a search stops there at once.
fn towards_cycles(mut after: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let mut followers = vec![Vec::new(); after.len()];
    for (study, stages) in after.iter().enumerate() {
        stages.iter().for_each(|stage| followers[*stage].push(study));
    }
    let mut waiting: Vec<usize> = after.iter().map(Vec::len).collect();
    let mut free: Vec<usize> = (0..after.len()).filter(|study| waiting[*study] == 0).collect();
    while let Some(stage) = free.pop() {
        after[stage].clear();
        for follower in &followers[stage] {
            waiting[*follower] -= 1;
            free.extend((waiting[*follower] == 0).then_some(follower));
        }
    }
    after
}
