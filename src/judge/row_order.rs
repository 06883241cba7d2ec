//! Amendments that were written on parallel branches. Only their order in the file says which is the newer.

use rustc_hash::FxHashMap;

use super::FirstCommits;
use crate::git::{Digest, ObjectId};
use crate::ledger::{Body, Chain, Ledger};

/// For each study whose rows fork, the order of its amendments in each committed version of its file.
#[derive(Default)]
pub struct RowOrders(FxHashMap<usize, Vec<(ObjectId, Vec<Digest>)>>);

fn forks(chain: &Chain) -> bool {
    chain.links.windows(2).any(|pair| pair[1].row.prev != Some(pair[0].hash))
}

impl RowOrders {
    /// Each version is given by its commit and the hashes of its lines.
    pub fn new<'a>(ledger: &Ledger, versions: impl Iterator<Item = (ObjectId, &'a [Digest])>) -> Self {
        let forked = ledger.chains.iter().enumerate().filter(|(_, chain)| forks(chain));
        let mut orders: FxHashMap<_, Vec<_>> = forked.map(|(study, _)| (study, Vec::new())).collect();
        for (commit, hashes) in versions {
            let Some(study) = hashes.first().and_then(|seal| ledger.sealed_by(*seal)) else { continue };
            let Some(known) = orders.get_mut(&study) else { continue };
            let is_amendment = |hash: &Digest| {
                ledger.chains[study].link(*hash).is_some_and(|link| matches!(link.row.body, Body::Amend(_)))
            };
            known.push((commit, hashes.iter().copied().filter(is_amendment).collect()));
        }
        Self(orders)
    }

    /// A commit that has two amendments the other way round, unless a later one set them in today's order before all
    /// of `evidence` was made.
    pub fn reversed_at(&self, study: usize, today: [Digest; 2], evidence: &[FirstCommits]) -> Option<ObjectId> {
        let (mut reversed, mut settled) = (Vec::new(), Vec::new());
        for (commit, hashes) in self.0.get(&study)? {
            let [Some(first), Some(second)] = today.map(|hash| hashes.iter().position(|own| *own == hash)) else {
                continue;
            };
            if first > second {
                reversed.push(*commit);
            } else if evidence.iter().all(|made| made.all_follow(*commit)) {
                settled.push(*commit);
            }
        }
        let history = evidence.first().and_then(|made| made.history);
        let is_overruled = |commit| history.is_some_and(|it| settled.iter().any(|later| it.precedes(commit, *later)));
        reversed.into_iter().find(|commit| !is_overruled(*commit))
    }
}
