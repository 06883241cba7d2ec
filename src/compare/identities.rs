//! Which study of the earlier side is which of the later. A study is known by its seal, whatever its files are called.

use std::collections::{BTreeMap, BTreeSet};

use crate::audit::model::{Audit, Study};
use crate::git::Digest;

type ById<'a> = BTreeMap<&'a str, &'a Study>;

/// One study on both sides, or on the only side that has it.
pub struct Pair<'a> {
    /// Its last id.
    pub id: &'a str,
    pub sides: [Option<&'a Study>; 2],
}

pub struct Studies<'a> {
    /// By id.
    pub pairs: Vec<Pair<'a>>,
    /// For each id that has passed from one study to another, the two studies.
    pub reused: Vec<[&'a Study; 2]>,
    /// The present id of each study that was renamed.
    pub renamed: BTreeMap<&'a str, &'a str>,
}

fn seal(study: &Study) -> Option<Digest> {
    study.rows.first().map(|row| row.hash)
}

/// A draft has no seal, so it is known by its plan. Gives the present id of each that was renamed.
fn renamed_drafts<'a>(before: &ById<'a>, after: &ById<'a>) -> BTreeMap<&'a str, &'a str> {
    let old_seals: BTreeSet<Digest> = before.values().filter_map(|old| seal(old)).collect();
    let mut by_title: BTreeMap<&str, Vec<&Study>> = BTreeMap::new();
    for new in after.values().filter(|new| !before.contains_key(new.id.as_str())) {
        if seal(new).is_none_or(|seal| !old_seals.contains(&seal)) {
            by_title.entry(&new.plan.title).or_default().push(new);
        }
    }
    let gone = before.iter().filter(|(id, old)| old.rows.is_empty() && !after.contains_key(*id));
    let successor = |(id, old): (&&'a str, &&Study)| {
        let alike = by_title.get_mut(old.plan.title.as_str())?;
        Some((*id, alike.remove(alike.iter().position(|new| new.plan == old.plan)?).id.as_str()))
    };
    gone.filter_map(successor).collect()
}

impl<'a> Studies<'a> {
    pub fn of(old: &'a Audit, new: &'a Audit) -> Self {
        let by_id = |audit: &'a Audit| audit.studies.iter().map(|study| (study.id.as_str(), &**study)).collect();
        let (mut before, mut after): (ById, ById) = (by_id(old), by_id(new));
        let same_id: Vec<[&Study; 2]> = before.iter().filter_map(|(id, old)| Some([*old, *after.get(id)?])).collect();
        // A copy of a ledger has the seal of the original, which has not moved.
        let has_moved = |study: &&Study, other_side: &ById| {
            other_side.get(study.id.as_str()).is_none_or(|other| seal(other) != seal(study))
        };
        let left: Vec<&Study> = before.values().copied().filter(|old| has_moved(old, &after)).collect();
        let arrived = after.values().copied().filter(|new| has_moved(new, &before));
        let ids: BTreeMap<Digest, &str> = arrived.filter_map(|new| Some((seal(new)?, new.id.as_str()))).collect();
        let drafts = renamed_drafts(&before, &after);

        let (mut pairs, mut renamed) = (Vec::new(), BTreeMap::new());
        for old in left {
            let by_seal = seal(old).and_then(|seal| ids.get(&seal).copied());
            let Some(new) = by_seal.or(drafts.get(old.id.as_str()).copied()).and_then(|id| after.remove(id)) else {
                continue;
            };
            before.remove(old.id.as_str());
            renamed.insert(old.id.as_str(), new.id.as_str());
            pairs.push(Pair { id: &new.id, sides: [Some(old), Some(new)] });
        }
        let has_passed_on =
            |[old, _]: &[&Study; 2]| !before.contains_key(old.id.as_str()) || !after.contains_key(old.id.as_str());
        let reused = same_id.into_iter().filter(has_passed_on).collect();
        pairs.extend(before.into_iter().map(|(id, old)| Pair { id, sides: [Some(old), after.remove(id)] }));
        pairs.extend(after.into_iter().map(|(id, new)| Pair { id, sides: [None, Some(new)] }));
        pairs.sort_by_key(|pair| pair.id);
        Self { pairs, reused, renamed }
    }

    /// Each study that both sides have.
    pub fn lasting(&self) -> impl Iterator<Item = [&'a Study; 2]> {
        self.pairs.iter().filter_map(|Pair { sides: [old, new], .. }| Some([(*old)?, (*new)?]))
    }
}
