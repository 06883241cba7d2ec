//! The states that a set of paths has had in one history: which of them exist together, and with what content.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::git::{ObjectId, Repo};

/// Listing stops once the states hold this many files in all, beyond the allowance and the share of each change.
const FILE_LIMIT: usize = 1_000_000;
const FILES_PER_CHANGE: usize = 16;

/// An index into [`States::versions`]. Versions are numbered path by path, so a sorted list is in the paths' order.
pub type VersionIndex = usize;

/// One content of one path.
pub struct Version {
    /// An index into the paths.
    pub path: usize,
    pub blob: ObjectId,
    /// The first commit that has it.
    pub commit: ObjectId,
}

pub struct State {
    /// The first commit that has it.
    pub commit: ObjectId,
    /// Sorted, and never empty.
    pub files: Rc<[VersionIndex]>,
    /// A path by which it differs from the state before it.
    pub changed: usize,
}

#[derive(Default)]
pub struct States {
    pub versions: Vec<Version>,
    /// Each once, ancestors first.
    pub states: Vec<State>,
    /// How many more commits change the paths, past the limit.
    pub unlisted: usize,
    by_content: FxHashMap<(usize, ObjectId), VersionIndex>,
}

/// What one commit does: the new version of each path that it changes, or `None` for a removal.
type Step = BTreeMap<usize, Option<VersionIndex>>;

impl States {
    /// Lists the states at the commits that count. `allowance` raises the limit on files.
    pub fn of(repo: &Repo, paths: &[&str], counts: impl Fn(ObjectId) -> bool, allowance: usize) -> Self {
        let mut listing = Listing { repo, paths, found: Self::default(), listed: FxHashSet::default() };
        let steps = listing.steps();
        if paths.len() == 1 {
            // A merge cannot make a new state of a single path without changing it.
            for (commit, step) in steps.values().filter(|(commit, _)| counts(*commit)) {
                listing.note(*commit, &step.values().flatten().copied().collect(), 0);
            }
        } else {
            let changes: usize = steps.values().map(|(_, step)| step.len()).sum();
            listing.follow(&steps, counts, FILE_LIMIT + allowance + FILES_PER_CHANGE * changes);
        }
        listing.found
    }

    pub fn version(&self, path: usize, blob: ObjectId) -> Option<VersionIndex> {
        self.by_content.get(&(path, blob)).copied()
    }
}

struct Listing<'a> {
    repo: &'a Repo,
    paths: &'a [&'a str],
    found: States,
    listed: FxHashSet<Rc<[VersionIndex]>>,
}

impl Listing<'_> {
    /// The commits that change the paths, by position.
    fn steps(&mut self) -> BTreeMap<u32, (ObjectId, Step)> {
        let (history, mut steps) = (self.repo.history(), BTreeMap::new());
        let States { versions, by_content, .. } = &mut self.found;
        for (path, name) in self.paths.iter().enumerate() {
            for change in history.changes(name) {
                let version = change.blob.map(|blob| {
                    *by_content.entry((path, blob)).or_insert_with(|| {
                        versions.push(Version { path, blob, commit: change.commit });
                        versions.len() - 1
                    })
                });
                let position = history.position(change.commit).expect("a change is in its own history");
                steps.entry(position).or_insert_with(|| (change.commit, Step::new())).1.insert(path, version);
            }
        }
        steps
    }

    /// Carries the files from each commit to its children.
    fn follow(&mut self, steps: &BTreeMap<u32, (ObjectId, Step)>, counts: impl Fn(ObjectId) -> bool, limit: usize) {
        let Some(start) = steps.keys().next().copied() else { return };
        // DVC's pointer to a file can lie in any folder.
        let folder = if self.repo.history().has_dvc_files { "" } else { common_folder(self.paths) };
        let nothing = Rc::<[VersionIndex]>::default();
        let (mut files_at, mut spent) = (Vec::<Rc<[VersionIndex]>>::new(), 0);
        let mut ahead = steps.iter().peekable();
        for (position, commit, parents) in self.repo.history().commits_from(start) {
            if spent > limit {
                self.found.unlisted = ahead.filter(|(_, (commit, _))| counts(*commit)).count();
                return;
            }
            let step = ahead.next_if(|(at, _)| **at == position).map(|(_, (_, step))| step);
            let of_parent = |at: &u32| at.checked_sub(start).map_or(&nothing, |at| &files_at[at as usize]);
            let before = parents.first().map_or(&nothing, of_parent);
            let parents_agree = parents.iter().all(|at| Rc::ptr_eq(of_parent(at), before));
            let files = match (parents_agree, step) {
                (true, None) => before.clone(),
                (true, Some(step)) => self.after(before, step),
                (false, _) => self.merged(commit, &parents.iter().map(of_parent).collect::<Vec<_>>(), step, folder),
            };
            if !Rc::ptr_eq(&files, before) && !parents.iter().any(|at| Rc::ptr_eq(of_parent(at), &files)) {
                spent += files.len();
                if counts(commit) {
                    self.note(commit, &files, self.changed_path(before, &files));
                }
            }
            files_at.push(files);
        }
    }

    fn after(&self, before: &[VersionIndex], step: &Step) -> Rc<[VersionIndex]> {
        let kept = before.iter().filter(|version| !step.contains_key(&self.found.versions[**version].path));
        let mut files: Vec<VersionIndex> = kept.chain(step.values().flatten()).copied().collect();
        files.sort();
        files.into()
    }

    /// A merge may take each path from any parent, which only its own tree shows.
    fn merged(
        &self,
        commit: ObjectId,
        of_parents: &[&Rc<[VersionIndex]>],
        step: Option<&Step>,
        folder: &str,
    ) -> Rc<[VersionIndex]> {
        let (repo, own_folder) = (self.repo, self.repo.folder(commit, folder));
        if let Some(parent) =
            repo.history().parents(commit).position(|parent| repo.folder(parent, folder) == own_folder)
        {
            return of_parents[parent].clone();
        }
        let inherited = of_parents.iter().flat_map(|files| files.iter()).map(|at| self.found.versions[*at].path);
        let paths: BTreeSet<usize> = inherited.chain(step.into_iter().flat_map(Step::keys).copied()).collect();
        let version = |path: usize| self.found.version(path, repo.find(commit, self.paths[path])?);
        let files: Rc<[VersionIndex]> = paths.into_iter().filter_map(version).collect();
        of_parents.iter().find(|parent| ***parent == files).map_or(files, |parent| (*parent).clone())
    }

    /// A path that is new or changed, or else one that was removed.
    fn changed_path(&self, before: &[VersionIndex], files: &[VersionIndex]) -> usize {
        let only_in = |one: &[VersionIndex], other: &[VersionIndex]| {
            one.iter().rfind(|version| other.binary_search(version).is_err()).copied()
        };
        only_in(files, before).or_else(|| only_in(before, files)).map_or(0, |version| self.found.versions[version].path)
    }

    fn note(&mut self, commit: ObjectId, files: &Rc<[VersionIndex]>, changed: usize) {
        if !files.is_empty() && self.listed.insert(files.clone()) {
            self.found.states.push(State { commit, files: files.clone(), changed });
        }
    }
}

/// The deepest folder that holds all the paths, without a slash at its end.
fn common_folder<'a>(paths: &[&'a str]) -> &'a str {
    let Some(first) = paths.first() else { return "" };
    let holds_all = |end: &usize| paths.iter().all(|path| path.starts_with(&first[..=*end]));
    first.rmatch_indices('/').map(|(end, _)| end).find(holds_all).map_or("", |end| &first[..end])
}
