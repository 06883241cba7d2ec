//! Which studies each file and each decision belongs to, across the whole ledger.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::git::{Digest, ObjectId, Pattern};
use crate::ledger::OneOrList;
use crate::workspace::Workspace;

#[derive(Default)]
pub struct Owners<'a> {
    /// The studies whose results pin a version, by repository, path and blob.
    recorders: FxHashMap<(&'a str, &'a str, ObjectId), Vec<usize>>,
    /// The paths that some rule names or some row pins, with their repository.
    in_use: FxHashSet<(&'a str, &'a str)>,
    decisions: FxHashMap<Digest, usize>,
    /// The studies that rows were written for under each id.
    bearers: FxHashMap<&'a str, BTreeSet<usize>>,
}

impl<'a> Owners<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let (mut owners, mut planned) = (Self::default(), BTreeSet::new());
        for (study, chain) in workspace.ledger.chains.iter().enumerate() {
            for pin in chain.results().flat_map(|(_, recorded)| recorded.inputs.values()).flat_map(OneOrList::as_slice)
            {
                let studies = owners.recorders.entry((&pin.repo, &pin.path, pin.blob)).or_default();
                studies.extend((studies.last() != Some(&study)).then_some(study));
                owners.in_use.insert((&pin.repo, &pin.path));
            }
            for (_, sealed) in chain.rules() {
                owners.in_use.extend(sealed.pins().map(|pin| (pin.repo.as_str(), pin.path.as_str())));
                planned.extend(sealed.plan.fresh_inputs().map(|(_, citation)| citation));
            }
            owners.decisions.extend(chain.decisions().map(|(link, _)| (link.hash, study)));
            for link in &chain.links {
                owners.bearers.entry(&link.row.study).or_default().insert(study);
            }
        }
        for citation in planned {
            owners.in_use.insert((&citation.repo, &citation.path));
            let repo = workspace.repos.get(&citation.repo).ok().filter(|_| citation.is_glob());
            let paths = repo.and_then(|repo| Some(repo.history().paths_matching(&Pattern::of(citation).ok()?)));
            owners.in_use.extend(paths.into_iter().flatten().map(|path| (citation.repo.as_str(), path)));
        }
        owners
    }

    /// A study other than `besides` that records this version.
    pub fn recorder(&self, repo: &str, path: &str, blob: ObjectId, besides: usize) -> Option<usize> {
        let recorders: &FxHashMap<(&str, &str, ObjectId), Vec<usize>> = &self.recorders;
        recorders.get(&(repo, path, blob))?.iter().copied().find(|study| *study != besides)
    }

    /// Whether the path is an input or a document of some sealed study, whose page then accounts for it.
    pub fn is_in_use(&self, repo: &str, path: &str) -> bool {
        let in_use: &FxHashSet<(&str, &str)> = &self.in_use;
        in_use.contains(&(repo, path))
    }

    pub fn of_decision(&self, row: Digest) -> Option<usize> {
        self.decisions.get(&row).copied()
    }

    /// The studies that have had an id. There are several if one was renamed and another took its name.
    pub fn studies_with_id(&self, id: &str) -> impl Iterator<Item = usize> {
        self.bearers.get(id).into_iter().flatten().copied()
    }
}
