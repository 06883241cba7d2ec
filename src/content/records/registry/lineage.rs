//! Each document's versions, followed through renames into, within and out of its registry.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::HistoryUpTo;
use super::renames::Renames;
use crate::git::{Change, ObjectId};

#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub commit: ObjectId,
    pub path: &'a str,
    pub blob: ObjectId,
    pub renamed_from: Option<&'a str>,
}

#[derive(Default)]
pub struct Lineage<'a> {
    /// Ancestors first. Never empty.
    pub versions: Vec<Version<'a>>,
    /// Its path and blob at the tip.
    pub now: Option<(&'a str, ObjectId)>,
    /// The commit that removed it, if the tip lacks it.
    pub deleted_in: Option<ObjectId>,
}

/// The documents that ever had one of these paths.
pub fn trace<'a>(past: HistoryUpTo<'a>, paths: &BTreeSet<&'a str>) -> Vec<Lineage<'a>> {
    let mut renames = Renames::new(past, paths);
    let mut lineages: Vec<Lineage> = Vec::new();
    // The document that last had each path.
    let mut owners: FxHashMap<&str, usize> = FxHashMap::default();
    for change in connected_changes(past, paths, &mut renames) {
        let (owner, partner) = (owners.get(change.path).copied(), renames.partner(&change));
        let Some(blob) = change.blob else {
            owner
                .into_iter()
                .filter(|_| partner.is_none())
                .for_each(|own| lineages[own].deleted_in = Some(change.commit));
            continue;
        };
        // A file that is put back is the same document, but a new file at a path that one has left is not.
        let is_same = |own: &usize| lineages[*own].last().path == change.path || past.before(&change).is_some();
        let index = partner.and_then(|from| owners.get(from).copied()).or(owner.filter(is_same)).unwrap_or_else(|| {
            lineages.push(Lineage::default());
            lineages.len() - 1
        });
        owners.insert(change.path, index);
        lineages[index].deleted_in = None;
        lineages[index].versions.push(Version {
            commit: change.commit,
            path: change.path,
            blob,
            renamed_from: partner,
        });
    }
    for (index, lineage) in lineages.iter_mut().enumerate() {
        let own = lineage.versions.iter().rev().map(|version| version.path).filter(|path| owners[path] == index);
        lineage.now = own.into_iter().find_map(|path| Some((path, past.repo.find(past.tip, path)?)));
        let removal = || lineage.deleted_in.unwrap_or_else(|| dropped_in(past, lineage.last()));
        lineage.deleted_in = lineage.now.is_none().then(removal);
    }
    lineages.retain(|lineage| lineage.versions.iter().any(|version| paths.contains(version.path)));
    lineages
}

impl<'a> Lineage<'a> {
    pub fn last(&self) -> &Version<'a> {
        self.versions.last().expect("a lineage starts with a version")
    }
}

/// The changes to these paths and to every path that a rename joins to one, ancestors first.
fn connected_changes<'a>(
    past: HistoryUpTo<'a>,
    paths: &BTreeSet<&'a str>,
    renames: &mut Renames<'a>,
) -> Vec<Change<'a>> {
    let (mut met, mut changes) = (paths.clone(), Vec::new());
    let mut queue: Vec<&str> = paths.iter().copied().collect();
    while let Some(path) = queue.pop() {
        for change in past.changes(path) {
            queue.extend(renames.partner(&change).filter(|other| met.insert(other)));
            changes.push(change);
        }
    }
    changes.sort_by_cached_key(|change| (past.repo.history().position(change.commit), change.path));
    changes
}

/// The merge that left out a file which only one of its parents had: no change records that.
fn dropped_in(past: HistoryUpTo, last: &Version) -> ObjectId {
    let history = past.repo.history();
    let lacks =
        |commit: &ObjectId| history.leads_to(last.commit, *commit) && past.repo.find(*commit, last.path).is_none();
    std::iter::successors(Some(past.tip), |commit| history.parents(*commit).find(lacks)).last().unwrap_or(past.tip)
}
