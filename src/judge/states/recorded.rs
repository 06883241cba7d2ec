//! What a study's results account for: the files that they pin, and anything that those files merely complete.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Layout, PlannedInput};
use super::list::{States, Version, VersionIndex};
use crate::data::{Fingerprint, Value};
use crate::git::PinnedFile;
use crate::judge::case::Case;
use crate::judge::results::JudgedResult;
use crate::judge::values;
use crate::ledger::{OneOrList, Pin};

/// How many recorded versions of a path, on each side in history, a version is compared with.
const NEIGHBOURS: usize = 4;

/// The files of each input of a layout.
pub type ByInput<T> = Vec<Vec<T>>;

pub struct Recorded<'c, 'a> {
    case: &'c Case<'a>,
    results: &'c [JudgedResult<'a>],
    layout: &'c Layout<'a>,
    states: FxHashSet<ByInput<VersionIndex>>,
    versions: FxHashSet<VersionIndex>,
    /// The readable files at each path, in history's order.
    files: FxHashMap<&'c str, Vec<&'c Arc<PinnedFile>>>,
    by_values: OnceCell<FxHashMap<ByInput<Option<Fingerprint>>, &'c JudgedResult<'a>>>,
}

impl<'c, 'a> Recorded<'c, 'a> {
    pub fn new(case: &'c Case<'a>, results: &'c [JudgedResult<'a>], layout: &'c Layout<'a>, listed: &States) -> Self {
        let version = |pin: &Pin| version_of(layout, listed, pin);
        let state = |result: &JudgedResult| {
            let pins = layout.inputs.iter().map(|input| result.recorded.inputs.get(input.name));
            pins.map(|pins| pins.into_iter().flat_map(OneOrList::as_slice).map(version).collect()).collect()
        };
        let pins = results.iter().flat_map(|result| result.recorded.inputs.values()).flat_map(OneOrList::as_slice);
        let mut files: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for file in results.iter().flat_map(JudgedResult::files).filter(|file| file.repo == layout.repo.name) {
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
    pub fn has_state(&self, state: &ByInput<VersionIndex>) -> bool {
        self.states.contains(state)
    }

    pub fn has_version(&self, version: VersionIndex) -> bool {
        self.versions.contains(&version)
    }

    /// A result whose inputs have these values, however its files are named and spelled.
    pub fn with_values(&self, state: &ByInput<Option<Fingerprint>>) -> Option<&'c JudgedResult<'a>> {
        let values_of = |result: &'c JudgedResult| {
            let of_input = |input: &PlannedInput| {
                let files = result.inputs.get(input.name).into_iter().flat_map(OneOrList::as_slice);
                files.map(|file| self.case.summary_of_pinned(file, input.reader).fingerprint).collect()
            };
            self.layout.inputs.iter().map(of_input).collect()
        };
        let readable = self.results.iter().filter(|result| result.is_readable());
        let index = self.by_values.get_or_init(|| readable.map(|result| (values_of(result), result)).collect());
        index.get(state).copied()
    }

    /// Whether a recorded file at the same path has all that a version holds. `value` is `None` if it cannot be read.
    pub fn completes(&self, version: &Version, value: Option<&Value>) -> bool {
        let (path, reader) = (self.layout.paths[version.path], self.layout.input_of(version.path).reader);
        let (history, files) = (self.layout.repo.history(), self.files.get(path).map_or(&[][..], Vec::as_slice));
        let next = files.partition_point(|file| history.position(file.commit) < history.position(version.commit));
        let mut near = files[next..].iter().take(NEIGHBOURS).chain(files[..next].iter().rev().take(NEIGHBOURS));
        near.any(|file| {
            let whole = || values::of_pinned(&self.case.workspace.datasets, file, reader);
            file.spellings().contains(&version.blob)
                || value.is_some_and(|value| whole().is_some_and(|whole| values::is_stage_of(value, &whole)))
        })
    }
}

pub fn version_of(layout: &Layout, listed: &States, pin: &Pin) -> Option<VersionIndex> {
    let path = layout.path_index.get(pin.path.as_str()).filter(|_| pin.repo == layout.repo.name)?;
    listed.version(*path, pin.blob)
}
