//! Turns the changes to DVC's pointers into changes to the files that they stand for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pointer::{Holds, Output, Pointer, is_pointer, pipeline_of};
use super::{FETCH, Md5};
use crate::git::history::Step;
use crate::git::object::Kind;
use crate::git::walk::CHANGE_LIMIT;
use crate::git::{Citation, History, ObjectId, Pattern, Repo, cited_path};

const MEND: &str = "see what `dvc status` says of that commit, and commit what `dvc commit` writes";

/// A file or a folder of which some commit's content cannot be told, so that a run there may be missed.
pub struct Gap {
    path: String,
    pub why: String,
    pub hint: &'static str,
    /// If there is one, the gap is real only where its two contents differ.
    overlap: Option<Overlap>,
}

/// A path that both git and DVC have. The two are compared only for an input, as a proof carries whatever is read.
struct Overlap {
    commit: ObjectId,
    in_git: ObjectId,
    in_dvc: ObjectId,
}

impl Gap {
    fn new(path: String, why: String, hint: &'static str) -> Self {
        Self { path, why, hint, overlap: None }
    }

    fn is_real(&self, repo: &Repo) -> bool {
        self.overlap.as_ref().is_none_or(|Overlap { commit, in_git, in_dvc }| {
            !repo.version(*commit, &self.path, *in_git).is_ok_and(|file| file.spellings().contains(in_dvc))
        })
    }

    pub(super) fn in_output(repo: &str, commit: ObjectId, output: &Output, pointer: &str) -> Self {
        let (name, pointer, at) = (cited_path(repo, &output.path), cited_path(repo, pointer), commit.short());
        let (why, hint) = match output.holds {
            Holds::Folder(md5) => {
                let lack = format!("its listing {md5}.dir is missing from the cache or is damaged");
                (format!("DVC tracks the folder `{name}` at {at}, and {lack}"), FETCH)
            }
            _ => (format!("`{pointer}` at {at} cannot be read as DVC's pointer to `{name}`, or gives no md5"), MEND),
        };
        Self::new(output.path.clone(), why, hint)
    }
}

impl Repo {
    /// Why some version of what a citation stands for may be missing from the history's index.
    pub fn gap_in_dvc(&self, citation: &Citation) -> Option<&Gap> {
        let gaps = Some(&self.history().gaps).filter(|gaps| !gaps.is_empty())?;
        let pattern = Pattern::of(citation).ok()?;
        let may_hold_matches = |gap: &Gap| gap.overlap.is_none() && pattern.may_enter(&format!("{}/", gap.path));
        gaps.iter().find(|gap| (pattern.matches(&gap.path) || may_hold_matches(gap)) && gap.is_real(self))
    }

    /// The pointers that are not read because the repository is a pack made without them.
    pub fn unread_pointers(&self) -> BTreeSet<ObjectId> {
        self.indexed().filter(|_| !self.reads_dvc()).map(pointer_blobs).unwrap_or_default()
    }

    /// Adds the files that DVC tracks to an index of git's own.
    pub(in crate::git) fn add_dvc_files(&self, history: &mut History) {
        if !self.reads_dvc() {
            return self.store.note(|log| log.notes.absent.extend(pointer_blobs(history)));
        }
        let pointers: Vec<&str> = history.paths().filter(|path| is_pointer(path)).collect();
        if pointers.is_empty() {
            return;
        }
        self.dvc.in_history.store(true, Relaxed);
        let merges = history.commits_from(0).filter(|(.., parents)| parents.len() > 1).map(|(_, commit, _)| commit);
        let mut survey = Survey { repo: self, history, merges: merges.collect(), found: Found::default() };
        pointers.into_iter().for_each(|pointer| survey.follow(pointer));
        match survey.finish() {
            Some((changes, gaps)) => {
                history.replace(changes);
                history.gaps = gaps;
            }
            None => (history.past_limit, history.lacks_trees) = (true, true),
        }
    }
}

fn pointer_blobs(history: &History) -> BTreeSet<ObjectId> {
    let changes = history.paths().filter(|path| is_pointer(path)).flat_map(|path| history.changes(path));
    changes.filter_map(|change| change.blob).collect()
}

/// The pointers that have named a file, and the commits at which one of them changed it.
#[derive(Default)]
struct Tracked<'a> {
    pointers: Vec<&'a str>,
    commits: Vec<ObjectId>,
}

#[derive(Default)]
struct Found<'a> {
    versions: FxHashMap<(&'a str, ObjectId), Arc<Pointer>>,
    files: BTreeMap<String, Tracked<'a>>,
    /// How many files have been compared.
    steps: usize,
    /// The first for each path.
    gaps: BTreeMap<String, Gap>,
    /// The first for each path and pair of contents.
    overlaps: BTreeMap<(String, ObjectId, ObjectId), Gap>,
    /// What the outputs have held, other than those left over in a lock.
    held: FxHashSet<Holds>,
    left_over: BTreeMap<Output, (&'a str, ObjectId)>,
    unplaced: BTreeMap<String, (&'a str, ObjectId)>,
}

struct Survey<'a> {
    repo: &'a Repo,
    history: &'a History,
    merges: Vec<ObjectId>,
    found: Found<'a>,
}

type Changes = Vec<(String, Vec<Step>)>;

impl<'a> Survey<'a> {
    fn version(&mut self, pointer: &'a str, commit: ObjectId) -> Arc<Pointer> {
        self.found.versions.entry((pointer, commit)).or_insert_with(|| self.repo.pointer(commit, pointer)).clone()
    }

    fn note_gap(&mut self, gap: Gap) {
        self.found.gaps.entry(gap.path.clone()).or_insert(gap);
    }

    /// The commits at which a pointer can say something new. A merge can join a lock with another `dvc.yaml`.
    fn commits_of(&self, pointer: &str) -> Vec<ObjectId> {
        let pipeline: Vec<_> = pipeline_of(pointer).iter().flat_map(|path| self.history.changes(path)).collect();
        let merges = if pipeline.len() > 1 { &self.merges[..] } else { &[] };
        let changes = self.history.changes(pointer).chain(pipeline).map(|change| change.commit);
        self.in_order(changes.chain(merges.iter().copied()).collect())
    }

    fn in_order(&self, mut commits: Vec<ObjectId>) -> Vec<ObjectId> {
        commits.sort_by_cached_key(|commit| self.history.position(*commit));
        commits.dedup();
        commits
    }

    /// Notes the files that each version of a pointer changes, and what it leaves untold.
    fn follow(&mut self, pointer: &'a str) {
        let (mut named, mut unreadable_at) = (BTreeSet::new(), None);
        for commit in self.commits_of(pointer) {
            let now = self.version(pointer, commit);
            let before = self.history.parents(commit).next().map(|parent| self.version(pointer, parent));
            let before = before.unwrap_or_default();
            if Arc::ptr_eq(&now, &before) {
                continue;
            }
            unreadable_at = unreadable_at.or(now.is_unreadable.then_some(commit));
            for output in only_in(&now, &before) {
                named.extend((output.holds != Holds::Unknown).then(|| output.path.clone()));
                self.check(output, pointer, commit);
            }
            for output in &now.left_over {
                self.found.left_over.entry(output.clone()).or_insert((pointer, commit));
            }
            for end in &now.unplaced {
                self.found.unplaced.entry(end.clone()).or_insert((pointer, commit));
            }
            let (new, old) = (self.files(only_in(&now, &before), commit), self.files(only_in(&before, &now), commit));
            for (path, _) in new.symmetric_difference(&old) {
                let tracked = self.found.files.entry(path.clone()).or_default();
                tracked.pointers.extend((tracked.pointers.last() != Some(&pointer)).then_some(pointer));
                tracked.commits.push(commit);
            }
        }
        // An unreadable version may have named whatever the others name.
        let Some(commit) = unreadable_at else { return };
        for path in named {
            self.note_gap(Gap::in_output(&self.repo.name, commit, &Output { path, holds: Holds::Unknown }, pointer));
        }
    }

    fn check(&mut self, output: &Output, pointer: &str, commit: ObjectId) {
        self.found.held.insert(output.holds);
        let is_told = match output.holds {
            Holds::File(_) => true,
            Holds::Folder(md5) => self.repo.listing(md5, commit).is_some(),
            Holds::Unknown => self.repo.is_left_to_git(commit, output),
        };
        if !is_told {
            self.note_gap(Gap::in_output(&self.repo.name, commit, output, pointer));
        }
    }

    fn files<'o>(&mut self, outputs: impl Iterator<Item = &'o Output>, like: ObjectId) -> BTreeSet<(String, Md5)> {
        let mut files = BTreeSet::new();
        for Output { path, holds } in outputs {
            match *holds {
                _ if self.found.steps + files.len() > CHANGE_LIMIT => break,
                Holds::File(md5) => _ = files.insert((path.clone(), md5)),
                Holds::Folder(md5) => {
                    let listing = self.repo.listing(md5, like).unwrap_or_default();
                    files.extend(listing.iter().map(|(inside, md5)| (format!("{path}/{inside}"), *md5)));
                }
                Holds::Unknown => {}
            }
        }
        self.found.steps += files.len();
        files
    }

    /// The changes to every path that DVC has tracked, and the gaps. `None` past the limit.
    fn finish(mut self) -> Option<(Changes, Vec<Gap>)> {
        if self.found.steps > CHANGE_LIMIT {
            return None;
        }
        let files = std::mem::take(&mut self.found.files);
        let changes: Changes = files.into_iter().map(|(path, tracked)| self.changes(path, tracked)).collect();
        self.note_left_over();
        self.note_unplaced(self.history.paths().chain(changes.iter().map(|(path, _)| path.as_str())));
        Some((changes, self.found.gaps.into_values().chain(self.found.overlaps.into_values()).collect()))
    }

    fn changes(&mut self, path: String, Tracked { pointers, mut commits }: Tracked<'a>) -> (String, Vec<Step>) {
        let history = self.history;
        let was_in_git = history.changes(&path).next().is_some();
        commits.extend(history.changes(&path).map(|change| change.commit));
        // A merge can take each of a path's sources from another parent.
        if was_in_git || pointers.len() > 1 {
            commits.extend(&self.merges);
        }
        let mut steps = Vec::new();
        for commit in self.in_order(commits) {
            let mut blob_at = |commit| {
                let in_git = was_in_git.then(|| self.repo.look_up(commit, &path, Kind::File)).flatten();
                let in_dvc = self.tracked_at(commit, &path, &pointers);
                if let Some((in_git, in_dvc)) = in_git.zip(in_dvc) {
                    self.note_overlap(&path, Overlap { commit, in_git, in_dvc });
                }
                in_git.or(in_dvc)
            };
            let now = blob_at(commit);
            let mut before: Vec<_> = history.parents(commit).map(blob_at).collect();
            before.resize(before.len().max(1), None);
            if !before.contains(&now) {
                steps.extend(history.position(commit).map(|at| (at, now)));
            }
        }
        (path, steps)
    }

    fn note_overlap(&mut self, path: &str, overlap: Overlap) {
        let (name, at) = (cited_path(&self.repo.name, path), overlap.commit.short());
        let why = format!("git and DVC give `{name}` different contents at {at}");
        let key = (path.to_owned(), overlap.in_git, overlap.in_dvc);
        let hint = "keep the file in git or in DVC, not in both";
        self.found.overlaps.entry(key).or_insert(Gap { path: path.to_owned(), why, hint, overlap: Some(overlap) });
    }

    fn tracked_at(&mut self, commit: ObjectId, path: &str, pointers: &[&'a str]) -> Option<ObjectId> {
        let mut held = BTreeSet::new();
        for pointer in pointers {
            let version = self.version(pointer, commit);
            held.extend(version.outputs_over(path).filter_map(|output| self.repo.held_at(output, path, commit).ok()?));
        }
        if held.len() > 1 {
            let name = cited_path(&self.repo.name, path);
            let why = format!("DVC's pointers give `{name}` more than one content at {}", commit.short());
            self.note_gap(Gap::new(path.to_owned(), why, MEND));
        }
        held.first().map(|md5| md5.blob(commit))
    }

    /// A run that only ever appears under a stage which `dvc.yaml` lacks is a run all the same.
    fn note_left_over(&mut self) {
        for (Output { path, holds }, (lock, commit)) in std::mem::take(&mut self.found.left_over) {
            if !self.found.held.contains(&holds) && self.repo.item(commit, &path).is_none() {
                let (lock, at) = (cited_path(&self.repo.name, lock), commit.short());
                let why = format!("`{lock}` at {at} has `{path}` from a stage that `dvc.yaml` lacks");
                self.note_gap(Gap::new(path, why, "commit `dvc.yaml` together with `dvc.lock`"));
            }
        }
    }

    /// An output whose folder is a variable may be any file with the same end to its path.
    fn note_unplaced<'p>(&mut self, paths: impl Iterator<Item = &'p str>) {
        let unplaced = std::mem::take(&mut self.found.unplaced);
        for path in paths.take_while(|_| !unplaced.is_empty()) {
            let ends = super::places_over(path)
                .flat_map(|place| place.match_indices('/').map(|(slash, _)| &place[slash + 1..]).chain([place]));
            if let Some((lock, commit)) = ends.into_iter().find_map(|end| unplaced.get(end)) {
                let (lock, at) = (cited_path(&self.repo.name, lock), commit.short());
                let why = format!("`{lock}` at {at} may have `{path}`, from a stage with a variable in its `wdir`");
                self.note_gap(Gap::new(path.to_owned(), why, "write `wdir` as a plain path"));
            }
        }
    }
}

fn only_in<'p>(one: &'p Pointer, other: &'p Pointer) -> impl Iterator<Item = &'p Output> {
    one.outputs.iter().filter(|output| other.outputs.binary_search(output).is_err())
}
