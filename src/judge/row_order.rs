//! Amendments that were written on parallel branches. Only their order in the file says which is the newer, and whoever
//! merges them chooses that order. So it has to be settled before the evidence is made.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::case::{Case, SealedRule};
use super::model::Timing;
use super::results::JudgedResult;
use crate::finding::{Code, Fault};
use crate::git::{Change, Digest, ObjectId, PinnedFile, Repo};
use crate::ledger::{Body, Chain, Ledger};

/// The committed versions of the files of those studies whose rows fork.
#[derive(Default)]
pub struct RowOrders(FxHashMap<usize, Versions>);

#[derive(Default)]
struct Versions {
    paths: BTreeSet<String>,
    /// By blob, in their order there.
    amendments: FxHashMap<ObjectId, Vec<Digest>>,
}

fn forks(chain: &Chain) -> bool {
    chain.links.windows(2).any(|pair| pair[1].row.prev != Some(pair[0].hash))
}

impl RowOrders {
    /// Each version comes with the hashes of its lines.
    pub fn new<'a>(ledger: &Ledger, versions: impl Iterator<Item = (Change<'a>, &'a [Digest])>) -> Self {
        let forked = ledger.chains.iter().enumerate().filter(|(_, chain)| forks(chain));
        let mut orders: FxHashMap<_, _> = forked.map(|(study, _)| (study, Versions::default())).collect();
        for (change, hashes) in versions {
            let Some(study) = hashes.first().and_then(|seal| ledger.sealed_by(*seal)) else { continue };
            let Some((known, blob)) = orders.get_mut(&study).zip(change.blob) else { continue };
            let is_amendment = |hash: &Digest| {
                ledger.chains[study].link(*hash).is_some_and(|link| matches!(link.row.body, Body::Amend(_)))
            };
            known.paths.insert(change.path.to_owned());
            known.amendments.insert(blob, hashes.iter().copied().filter(is_amendment).collect());
        }
        Self(orders)
    }

    /// Whether a parent of a commit has both amendments, in this order.
    fn stood_before(&self, own: &Repo, commit: ObjectId, study: usize, pair: [Digest; 2]) -> bool {
        let Some(Versions { paths, amendments }) = self.0.get(&study) else { return false };
        let blobs =
            own.history().parents(commit).flat_map(|parent| paths.iter().filter_map(move |it| own.find(parent, it)));
        blobs.filter_map(|blob| amendments.get(&blob)).any(|order| {
            let [first, second] = pair.map(|hash| order.iter().position(|own| *own == hash));
            first.is_some() && first < second
        })
    }
}

/// Tells the verdict of an amendment that would govern a result if two rows changed places.
pub fn disclosure(case: &Case, result: &JudgedResult) -> Option<Fault> {
    let named = &case.rules[result.governing];
    let is_rival = |other: &usize| {
        result.shown.under[*other].1 != result.verdict()
            && !case.writer_had_row(named.link, case.rules[*other].link)
            && case.timing(*other, &result.inputs).0 > Timing::SameCommit
    };
    let is_unsettled = |rival: &usize| {
        let mut files = case.fresh(result.governing, &result.inputs).into_iter();
        files.any(|(_, file)| !was_settled_for(case, file, [&case.rules[*rival], named]))
    };
    let others = (1..result.governing).rev().filter(|_| result.shown.timing == Some(Timing::Prospective));
    let (row, verdict) = result.shown.under[others.filter(is_rival).find(is_unsettled)?];
    let message = format!(
        "row {} of `{}` names the rule in row {}; the rule in row {row} is from a parallel branch and gives {verdict}, \
         and their order is not shown to be older than the evidence",
        result.link.line, case.id, named.link.line
    );
    Some(Fault::new(Code::RuleDiffers, message, "merge parallel amendments, and commit that, before the run"))
}

/// Whether each version of a file since the named rule either followed today's order, or has that rule's hash alone.
fn was_settled_for(case: &Case, file: &PinnedFile, [rival, named]: [&SealedRule; 2]) -> bool {
    let repos = &case.workspace.repos;
    let (Ok(own), Ok(repo)) = (repos.own(), repos.get(&file.repo)) else { return false };
    let pair = [rival.link.hash, named.link.hash];
    let follows = |commit| case.row_history.orders.stood_before(own, commit, case.index, pair);
    let has_chosen = |version: &PinnedFile| named.is_stamped_on(version) && !rival.is_stamped_on(version);
    let history = repo.history();
    let mut since = history
        .changes(&file.path)
        .filter(|change| history.leads_to(change.commit, file.commit) && !named.comes_after(history, change.commit));
    let is_settled = |Change { commit, path, blob }| {
        follows(commit) || blob.is_none_or(|blob| repo.version(commit, path, blob).is_ok_and(|it| has_chosen(&it)))
    };
    since.all(is_settled) && (has_chosen(file) || case.first_commits(file).commits.into_iter().all(follows))
}
