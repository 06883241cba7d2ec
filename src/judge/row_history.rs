//! The rows that the project's history holds: where each first appears, and which the ledger has lost.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::row_order::RowOrders;
use crate::finding::{Code, Fault, Finding, Span};
use crate::git::{Change, Digest, History, ObjectId, Repo, is_lfs_pointer};
use crate::ledger::{self, Ledger, Row};
use crate::project::ENTRIES;
use crate::text::counted;
use crate::threads;
use crate::workspace::Workspace;

#[derive(Default)]
pub struct RowHistory {
    first: FxHashMap<Digest, Vec<ObjectId>>,
    /// Some versions of the ledger cannot be read, so a row may be older than it seems.
    pub uncertain: bool,
    /// The commits of those versions, by study. `None` stands for the ids that are gone.
    unreadable_versions: FxHashMap<Option<usize>, Vec<ObjectId>>,
    /// By the id of the study that they belong to, which may be gone. Oldest first.
    pub lost: BTreeMap<String, Vec<LostRow>>,
    /// The first committed version of each study's file in which some rows cannot be read: its commit and path.
    unreadable: BTreeMap<String, (ObjectId, String)>,
    /// The ids among those that have a version in Git LFS which this clone has not fetched.
    unfetched: BTreeSet<String>,
    /// Deleted studies of other projects, by the id that they share with one of this project's.
    pub namesakes: BTreeMap<String, Namesake>,
    pub orders: RowOrders,
}

pub struct Namesake {
    /// The last commit that changed its rows.
    pub commit: ObjectId,
    pub path: String,
    /// Every row that it ever had.
    pub rows: Vec<String>,
}

/// A row that was committed, and is neither in its study's file nor owned up to.
pub struct LostRow {
    pub text: String,
    pub row: Row,
    /// The first commit that holds it, and its file there.
    pub commit: ObjectId,
    pub path: String,
}

/// One committed version of a file of rows.
struct Version<'a> {
    change: Change<'a>,
    /// `None` if it cannot be read.
    hashes: Option<Vec<Digest>>,
}

/// The folder of the project and the id of the study whose rows a path would hold.
fn parts(path: &str) -> Option<(&str, &str)> {
    let (folder, id) = path.strip_suffix(".jsonl")?.rsplit_once('/')?;
    let prefix = folder.strip_suffix(ledger::FOLDER)?;
    (prefix.is_empty() || prefix.ends_with('/')).then_some((prefix, id))
}

/// The lines of a version, unless its content is missing or is not text.
fn with_lines<T>(repo: &Repo, change: &Change, take: impl FnOnce(Vec<&str>) -> T) -> Option<T> {
    let file = repo.version(change.commit, change.path, change.blob?).ok()?;
    Some(take(ledger::lines(&file.source()?.text).map(|(_, line)| line).collect()))
}

fn versions<'a>(repo: &'a Repo, paths: &[&str]) -> Vec<Version<'a>> {
    let changes = paths.iter().flat_map(|path| repo.history().changes(path));
    let changes: Vec<Change> = changes.filter(|change| change.blob.is_some()).collect();
    let hash = |lines: Vec<&str>| lines.iter().map(|line| Digest::of(line.as_bytes())).collect();
    threads::read_each(&changes, |change| Version { hashes: with_lines(repo, change, hash), change: *change })
}

impl RowHistory {
    pub fn read(workspace: &Workspace) -> Self {
        let Ok(repo) = workspace.repos.own() else { return Self::default() };
        let history = repo.history();
        let (mut own, borrowed) = project_versions(repo, &workspace.source.prefix, &workspace.ledger);
        own.sort_by_cached_key(|version| history.position(version.change.commit));
        let mut first: FxHashMap<Digest, Vec<ObjectId>> = FxHashMap::default();
        for version in own.iter().chain(&borrowed) {
            for hash in version.hashes.iter().flatten() {
                let commits = first.entry(*hash).or_default();
                if !commits.iter().any(|earlier| history.leads_to(*earlier, version.change.commit)) {
                    commits.retain(|later| !history.precedes(version.change.commit, *later));
                    commits.push(version.change.commit);
                }
            }
        }
        let uncertain = history.lacks_trees || own.iter().any(|version| version.hashes.is_none());
        let namesakes = namesakes(repo, &borrowed, &workspace.ledger);
        let readable = own.iter().filter_map(|version| Some((version.change, version.hashes.as_deref()?)));
        let orders = RowOrders::new(&workspace.ledger, readable);
        let mut found = Self { first, uncertain, namesakes, orders, ..Self::default() };
        for Version { change, .. } in own.iter().filter(|version| version.hashes.is_none()) {
            let study = parts(change.path).and_then(|(_, id)| workspace.ledger.named(id));
            found.unreadable_versions.entry(study).or_default().push(change.commit);
        }
        found.note_missing_rows(repo, &own, &workspace.ledger);
        // A file that cannot be read is an error of its own, and may hold every row.
        let is_unread = |id: &str| {
            workspace.ledger.index(id).is_some_and(|study| !workspace.ledger.chains[study].findings.is_empty())
                && workspace.source.files.read(&ledger::rows_path(id)).is_err()
        };
        found.lost.retain(|id, _| !is_unread(id));
        found
    }

    /// The first commits that hold a row.
    pub fn commits(&self, row: Digest) -> &[ObjectId] {
        self.first.get(&row).map_or(&[], Vec::as_slice)
    }

    /// Whether a version that cannot be read may have held a study's row before, or beside, its first commits.
    pub fn may_hide_earlier(&self, history: &History, study: usize, first_commits: &[ObjectId]) -> bool {
        let mut versions =
            [Some(study), None].into_iter().filter_map(|own| self.unreadable_versions.get(&own)).flatten();
        versions.any(|version| !first_commits.iter().any(|first| history.leads_to(*first, *version)))
    }

    /// The ids that have lost rows or unreadable ones. Their studies may be gone.
    pub fn ids_with_lost_or_unreadable_rows(&self) -> impl Iterator<Item = &String> {
        self.lost.keys().chain(self.unreadable.keys())
    }

    pub fn findings(&self, id: &str) -> impl Iterator<Item = Finding> {
        let at = Span::of_name(&ledger::rows_path(id));
        let unread = self.unfetched_rows(id).into_iter().chain(self.unreadable_rows(id));
        self.lost_rows(id).into_iter().chain(unread.map(move |fault| fault.at(&at)))
    }

    /// Unreadable rows of a study that is gone, which may have been an earlier try at the study `id`.
    pub fn unreadable_beside(&self, ledger: &Ledger, id: &str) -> Option<Fault> {
        let fault = self.unreadable_rows(self.unreadable.keys().find(|other| ledger.index(other).is_none())?)?;
        Some(Fault { message: format!("whether `{id}` was tried before is unshown: {}", fault.message), ..fault })
    }

    fn unfetched_rows(&self, id: &str) -> Option<Fault> {
        let message =
            || format!("earlier rows of `{id}` are in Git LFS and not in this clone, so a lost row would not show");
        self.unfetched.contains(id).then(|| Fault::new(Code::HistoryIncomplete, message(), "run `git lfs fetch --all`"))
    }

    fn unreadable_rows(&self, id: &str) -> Option<Fault> {
        let (commit, path) = self.unreadable.get(id)?;
        let message =
            format!("commit {} holds rows in `{path}` that cannot be read, so they were not judged", commit.short());
        let hint =
            "fetch what this clone lacks (`git lfs fetch --all` for Git LFS), or upgrade if a later release wrote them";
        Some(Fault::new(Code::NotJudged, message, hint))
    }

    fn lost_rows(&self, id: &str) -> Option<Finding> {
        let lost = self.lost.get(id)?;
        let LostRow { row, commit, path, .. } = &lost[0];
        let message = format!(
            "the ledger has lost {} of `{id}`; the first is the {} that commit {} holds",
            counted(lost.len(), "committed row", "committed rows"),
            row.body.word(),
            commit.short()
        );
        let hint = format!(
            "put the rows back from `git show {}:{path}`, or disclose the loss: `encyclo correct {id} --lost-rows --reason ...`",
            commit.short()
        );
        Some(Finding::new(Code::LedgerRewritten, &Span::of_name(&ledger::rows_path(id)), message, hint))
    }
}

/// The versions in the project's folder and in folders that it has moved from; then those in other
/// projects' folders that may hold rows which came here.
fn project_versions<'a>(repo: &'a Repo, prefix: &str, ledger: &Ledger) -> (Vec<Version<'a>>, Vec<Version<'a>>) {
    let history = repo.history();
    let mut folders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (path, (folder, _)) in history.paths().filter_map(|path| Some((path, parts(path)?))) {
        folders.entry(folder).or_default().push(path);
    }
    let mut own = versions(repo, &folders.remove(prefix).unwrap_or_default());
    let (mut homes, mut borrowed) = (vec![prefix], BTreeMap::new());
    let entries_changes = |folder: &str| history.changes(&format!("{folder}{ENTRIES}"));
    let is_ours = |version: &Version| version.hashes.iter().flatten().any(|hash| ledger.sealed_by(*hash).is_some());
    while let Some(home) = homes.pop().filter(|_| !folders.is_empty()) {
        let blobs: FxHashSet<_> = own.iter().map(|version| version.change.blob).collect();
        let arrival = entries_changes(home).next().map(|change| change.commit);
        folders.retain(|folder, paths| {
            let is_related = |path: &&str| {
                parts(path).is_some_and(|(_, id)| ledger.named(id).is_some())
                    || history.changes(path).any(|change| blobs.contains(&change.blob))
            };
            let related = versions(repo, &paths.iter().copied().filter(is_related).collect::<Vec<_>>());
            let left = entries_changes(folder).next_back().filter(|last| last.blob.is_none());
            let is_former = left.is_some_and(|left| Some(left.commit) == arrival || related.iter().any(is_ours));
            if is_former {
                own.extend(versions(repo, paths));
                homes.push(folder);
            }
            borrowed.insert(*folder, related);
            !is_former
        });
    }
    // A study that moved here from a project that lives on brings its past along.
    let has_left = |path: &str| history.changes(path).next_back().is_some_and(|last| last.blob.is_none());
    let (moved, borrowed): (Vec<_>, _) =
        borrowed.into_values().flatten().partition(|version| is_ours(version) && has_left(version.change.path));
    own.extend(moved);
    (own, borrowed)
}

/// Among other projects' files, those of a study with one of this project's ids that lives on nowhere.
fn namesakes(repo: &Repo, borrowed: &[Version], ledger: &Ledger) -> BTreeMap<String, Namesake> {
    let history = repo.history();
    let is_present = |path: &str| repo.pinned.is_some_and(|now| repo.find(now, path).is_some());
    let mut found = BTreeMap::new();
    for versions in borrowed.chunk_by(|a, b| a.change.path == b.change.path) {
        let last = versions[versions.len() - 1].change;
        let Some(study) = parts(last.path).and_then(|(_, id)| ledger.named(id)) else { continue };
        if last.blob.into_iter().flat_map(|blob| history.changes_to_blob(blob)).any(|holder| is_present(holder.path)) {
            continue;
        }
        let lines = |version: &Version| {
            with_lines(repo, &version.change, |lines| lines.into_iter().map(str::to_owned).collect::<Vec<_>>())
        };
        let rows: BTreeSet<String> = versions.iter().filter_map(lines).flatten().collect();
        let namesake = Namesake { commit: last.commit, path: last.path.to_owned(), rows: rows.into_iter().collect() };
        found.insert(ledger.ids[study].clone(), namesake);
    }
    found
}

/// Whether a line that is no row to this release was written as one, unlike a conflict marker or a torn line.
fn looks_like_a_row(line: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(line).is_ok_and(|row| row.get("format").is_some())
}

/// The studies whose corrections hold the text of each lost row.
fn owned_up(ledger: &Ledger) -> FxHashMap<Digest, BTreeSet<usize>> {
    let mut owned_up: FxHashMap<Digest, BTreeSet<usize>> = FxHashMap::default();
    for (study, chain) in ledger.chains.iter().enumerate() {
        for text in chain.corrections().flat_map(|(_, corrected)| &corrected.lost_rows) {
            owned_up.entry(Digest::of(text.as_bytes())).or_default().insert(study);
        }
    }
    owned_up
}

impl RowHistory {
    fn note_missing_rows(&mut self, repo: &Repo, versions: &[Version], ledger: &Ledger) {
        // A row that was moved away from its seal breaks the chain that it lands in, and is still missing from its own.
        let sound = ledger.chains.iter().filter(|chain| chain.findings.is_empty());
        let settled: FxHashSet<Digest> = sound.flat_map(|chain| chain.hashes()).collect();
        let (owned_up, mut met) = (owned_up(ledger), FxHashSet::default());
        // A study that was renamed and then deleted keeps the name under which its seal was first met.
        let mut gone: FxHashMap<Digest, &str> = FxHashMap::default();
        for Version { change, hashes } in versions {
            let Some((_, id)) = parts(change.path) else { continue };
            let Some(hashes) = hashes else {
                // A partial clone lacks every old version, which is reported once for the repository.
                if repo.history().is_complete() {
                    let owner = ledger.named(id).map_or(id, |study| &ledger.ids[study]);
                    self.note_unreadable(owner, change);
                    if change.blob.and_then(|blob| repo.peek(blob)).is_some_and(|bytes| is_lfs_pointer(&bytes)) {
                        self.unfetched.insert(owner.to_owned());
                    }
                }
                continue;
            };
            let Some(seal) = hashes.first() else { continue };
            let same_name = || ledger.index(id).filter(|study| !ledger.chains[*study].is_draft());
            let study = ledger.sealed_by(*seal).or_else(same_name);
            let owner = study.map_or_else(|| *gone.entry(*seal).or_insert(id), |study| &ledger.ids[study]);
            let is_owned_up = |hash| owned_up.get(hash).is_some_and(|by| study.is_none_or(|study| by.contains(&study)));
            let is_present =
                |hash| settled.contains(&hash) || study.is_some_and(|study| ledger.chains[study].holds(hash));
            let missing = hashes.iter().enumerate().filter(|(_, hash)| !is_present(**hash) && !is_owned_up(*hash));
            let missing: Vec<usize> = missing.filter(|(_, hash)| met.insert(**hash)).map(|(index, _)| index).collect();
            if !missing.is_empty() {
                with_lines(repo, change, |lines| {
                    missing.iter().for_each(|at| self.note_lost(owner, change, lines[*at]))
                });
            }
        }
    }

    fn note_lost(&mut self, owner: &str, change: &Change, line: &str) {
        match ledger::parse_row(line) {
            Ok(row) => {
                let lost = LostRow { text: line.to_owned(), row, commit: change.commit, path: change.path.to_owned() };
                self.lost.entry(owner.to_owned()).or_default().push(lost);
            }
            Err(_) if looks_like_a_row(line) => self.note_unreadable(owner, change),
            Err(_) => {}
        }
    }

    fn note_unreadable(&mut self, owner: &str, change: &Change) {
        self.unreadable.entry(owner.to_owned()).or_insert_with(|| (change.commit, change.path.to_owned()));
    }
}
