//! What a study's results account for: the files that they pin, and anything that those files merely complete.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Layout;
use super::list::{States, VersionIx};
use crate::data::{Fingerprint, Value};
use crate::git::{ObjectId, PinnedFile};
use crate::judge::case::Case;
use crate::judge::results::Scored;
use crate::judge::values;
use crate::ledger::{OneOrList, Pin};

/// How many recorded versions of a path, on each side in history, a version is compared with.
const NEIGHBOURS: usize = 4;

/// The files of each input of a layout.
pub type ByInput<T> = Vec<Vec<T>>;

pub struct Recorded<'c, 'a> {
    case: &'c Case<'a>,
    results: &'c [Scored<'a>],
    layout: &'c Layout<'a>,
    states: FxHashSet<ByInput<VersionIx>>,
    versions: FxHashSet<VersionIx>,
    /// The readable files at each path, in history's order.
    files: FxHashMap<&'c str, Vec<&'c Arc<PinnedFile>>>,
    by_values: OnceCell<FxHashMap<ByInput<Option<Fingerprint>>, &'c Scored<'a>>>,
}

impl<'c, 'a> Recorded<'c, 'a> {
    pub fn new(case: &'c Case<'a>, results: &'c [Scored<'a>], layout: &'c Layout<'a>, listed: &States) -> Self {
        let version = |pin: &Pin| version_of(layout, listed, pin);
        let state = |result: &Scored| {
            let pins = layout.inputs.iter().map(|input| result.recorded.inputs.get(input.name));
            pins.map(|pins| pins.into_iter().flat_map(OneOrList::as_slice).map(version).collect()).collect()
        };
        let pins = results.iter().flat_map(|result| result.recorded.inputs.values()).flat_map(OneOrList::as_slice);
        let mut files: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for file in results.iter().flat_map(Scored::files).filter(|file| file.repo == layout.repo.name) {
            files.entry(&file.path).or_default().push(file);
        }
        for versions in files.values_mut() {
            versions.sort_by_cached_key(|file| layout.repo.history().position(file.commit));
            versions.dedup_by_key(|file| file.blob);
        }
        let (states, versions) = (results.iter().filter_map(state).collect(), pins.filter_map(version).collect());
        Self { case, results, layout, states, versions, files, by_values: OnceCell::new() }
    }

    /// Whether a result pins exactly these files.
    pub fn has_state(&self, state: &ByInput<VersionIx>) -> bool {
        self.states.contains(state)
    }

    pub fn has_version(&self, version: VersionIx) -> bool {
        self.versions.contains(&version)
    }

    /// A result whose inputs have these values, however its files are named and spelled.
    pub fn with_values(&self, state: &ByInput<Option<Fingerprint>>) -> Option<&'c Scored<'a>> {
        let fingerprint = |file| self.case.judge.summaries.of_pinned(&self.case.workspace.datasets, file).fingerprint;
        let values_of = |result: &'c Scored| {
            let inputs = self.layout.inputs.iter().map(|input| result.inputs.get(input.name));
            inputs.map(|input| input.into_iter().flat_map(OneOrList::as_slice).map(fingerprint).collect()).collect()
        };
        let readable = self.results.iter().filter(|result| result.is_readable());
        let index = self.by_values.get_or_init(|| readable.map(|result| (values_of(result), result)).collect());
        index.get(state).copied()
    }

    /// Whether a recorded file at the same path has all that a version holds. `value` is `None` if it cannot be read.
    pub fn completes(&self, path: &str, commit: ObjectId, blob: ObjectId, value: Option<&Value>) -> bool {
        let (history, files) = (self.layout.repo.history(), self.files.get(path).map_or(&[][..], Vec::as_slice));
        let next = files.partition_point(|file| history.position(file.commit) < history.position(commit));
        let mut near = files[next..].iter().take(NEIGHBOURS).chain(files[..next].iter().rev().take(NEIGHBOURS));
        near.any(|file| {
            let whole = || values::of_pinned(&self.case.workspace.datasets, file);
            file.spellings().contains(&blob)
                || value.is_some_and(|value| whole().is_some_and(|whole| value.is_part_of(&whole)))
        })
    }
}

pub fn version_of(layout: &Layout, listed: &States, pin: &Pin) -> Option<VersionIx> {
    let path = layout.path_index.get(pin.path.as_str()).filter(|_| pin.repo == layout.repo.name)?;
    listed.version(*path, pin.blob)
}
