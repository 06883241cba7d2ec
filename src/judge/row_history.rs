//! The rows that the project's history holds: where each first appears, and which the ledger has lost.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::{Code, Finding, Span};
use crate::git::{Change, Digest, ObjectId, Repo};
use crate::ledger::{self, Ledger, Row};
use crate::project::ENTRIES;
use crate::text::counted;
use crate::workspace::Workspace;

#[derive(Default)]
pub struct RowHistory {
    first: FxHashMap<Digest, Vec<ObjectId>>,
    /// Some versions of the ledger cannot be read, so a row may be older than it seems.
    pub uncertain: bool,
    /// By the id of the study that they belong to, which may be gone. Oldest first.
    pub lost: BTreeMap<String, Vec<LostRow>>,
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

/// The lines of a version. One that is not text has none.
fn with_lines<T>(repo: &Repo, change: &Change, take: impl FnOnce(Vec<&str>) -> T) -> Option<T> {
    let file = repo.version(change.commit, change.path, change.blob?).ok()?;
    let text = file.source().map_or("", |source| &source.text);
    Some(take(ledger::lines(text).map(|(_, line)| line).collect()))
}

fn versions<'a>(repo: &'a Repo, paths: &[&str]) -> Vec<Version<'a>> {
    let changes = paths.iter().flat_map(|path| repo.history().changes(path));
    let changes: Vec<Change> = changes.filter(|change| change.blob.is_some()).collect();
    let hash = |lines: Vec<&str>| lines.iter().map(|line| Digest::of(line.as_bytes())).collect();
    changes.into_par_iter().map(|change| Version { hashes: with_lines(repo, &change, hash), change }).collect()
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
        Self { first, uncertain, lost: lost(repo, &own, &workspace.ledger) }
    }

    /// The first commits that hold a row.
    pub fn commits(&self, row: Digest) -> &[ObjectId] {
        self.first.get(&row).map_or(&[], Vec::as_slice)
    }

    /// The finding for a study that has lost rows.
    pub fn finding(&self, id: &str) -> Option<Finding> {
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
        let arrival = entries_changes(home).first().map(|change| change.commit);
        folders.retain(|folder, paths| {
            let is_related = |path: &&str| {
                parts(path).is_some_and(|(_, id)| ledger.named(id).is_some())
                    || history.changes(path).iter().any(|change| blobs.contains(&change.blob))
            };
            let related = versions(repo, &paths.iter().copied().filter(is_related).collect::<Vec<_>>());
            let left = entries_changes(folder).pop().filter(|last| last.blob.is_none());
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
    let has_left = |path: &str| history.changes(path).last().is_some_and(|last| last.blob.is_none());
    let (moved, borrowed): (Vec<_>, _) =
        borrowed.into_values().flatten().partition(|version| is_ours(version) && has_left(version.change.path));
    own.extend(moved);
    (own, borrowed)
}

fn lost(repo: &Repo, versions: &[Version], ledger: &Ledger) -> BTreeMap<String, Vec<LostRow>> {
    // A row that was moved away from its seal breaks the chain that it lands in, and is still missing from its own.
    let sound = ledger.chains.iter().filter(|chain| chain.findings.is_empty());
    let settled: FxHashSet<Digest> = sound.flat_map(|chain| chain.hashes()).collect();
    let mut owned_up: FxHashMap<Digest, BTreeSet<usize>> = FxHashMap::default();
    for (study, chain) in ledger.chains.iter().enumerate() {
        for text in chain.corrections().flat_map(|(_, corrected)| &corrected.lost_rows) {
            owned_up.entry(Digest::of(text.as_bytes())).or_default().insert(study);
        }
    }
    let (mut lost, mut met) = (BTreeMap::<String, Vec<LostRow>>::new(), FxHashSet::default());
    // A study that was renamed and then deleted keeps the name under which its seal was first met.
    let mut gone: FxHashMap<Digest, &str> = FxHashMap::default();
    for Version { change, hashes } in versions {
        let Some((hashes @ [seal, ..], (_, id))) = hashes.as_deref().zip(parts(change.path)) else { continue };
        let same_name = || ledger.index(id).filter(|study| !ledger.chains[*study].is_draft());
        let study = ledger.sealed_by(*seal).or_else(same_name);
        let owner = study.map_or_else(|| *gone.entry(*seal).or_insert(id), |study| &ledger.ids[study]);
        let is_owned_up = |hash| owned_up.get(hash).is_some_and(|by| study.is_none_or(|study| by.contains(&study)));
        let is_present = |hash| settled.contains(&hash) || study.is_some_and(|study| ledger.chains[study].holds(hash));
        let missing = hashes.iter().enumerate().filter(|(_, hash)| !is_present(**hash) && !is_owned_up(*hash));
        let missing: Vec<usize> = missing.filter(|(_, hash)| met.insert(**hash)).map(|(index, _)| index).collect();
        if missing.is_empty() {
            continue;
        }
        with_lines(repo, change, |lines| {
            for text in missing.into_iter().map(|index| lines[index]) {
                let Ok(row) = ledger::parse_row(text) else { continue };
                let found = LostRow { text: text.to_owned(), row, commit: change.commit, path: change.path.to_owned() };
                lost.entry(owner.to_owned()).or_default().push(found);
            }
        });
    }
    lost
}
