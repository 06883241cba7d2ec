//! Objects that a proof lacks, and whether its authors could have known to carry them.
//!
//! A proof carries what its own release read. A later release may look further, at files beside an input for
//! example, and their absence is then no fault of the authors. So this file lists what every release reads, apart
//! from the judge, which is free to change. Add to the list only what the first release read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::git::{Change, Citation, Notes, ObjectId, Pattern, PinnedFile, Repo};
use crate::judge::Judge;
use crate::ledger::{self, Chain, OneOrList, Pin};
use crate::project::{self, ENTRIES};
use crate::workspace::{Source, Workspace};

pub type ObjectsByRepo = BTreeMap<String, BTreeSet<ObjectId>>;

/// The objects that an audit looked for in vain, and that the authors do not say they lacked too.
pub fn unexplained(workspace: &Workspace, notes: &BTreeMap<String, Notes>) -> ObjectsByRepo {
    let missing = notes.iter().map(|(name, notes)| {
        let absent = workspace.repos.get(name).map_or_else(|_| notes.commit.into_iter().collect(), Repo::absent);
        (name.clone(), &absent - &notes.absent)
    });
    missing.filter(|(_, objects)| !objects.is_empty()).collect()
}

pub fn without(mut objects: ObjectsByRepo, others: &ObjectsByRepo) -> ObjectsByRepo {
    for (repo, objects) in &mut objects {
        objects.retain(|object| others.get(repo).is_none_or(|others| !others.contains(object)));
    }
    objects
}

/// The objects that this release's judge looks for in vain, and that another release need not have read.
pub fn needed_only_by_this_release(source: Source) -> ObjectsByRepo {
    let settings = project::read_settings(&*source.files).0;
    let workspace = Workspace::new(source, settings);
    read_past_rows(&workspace);
    // A file that differs from a carried one only in its line ends was known by its id, and never read.
    let twins: BTreeSet<ObjectId> =
        workspace.ledger.chains.iter().flat_map(|chain| read_study(&workspace, chain)).collect();
    // The first release read none of DVC's pointers. A proof that has some must have them all.
    let required = |repo: &Repo| &(&repo.absent() - &twins) - &repo.unread_pointers();
    let required: Vec<_> = workspace.repos.present().map(required).collect();
    Judge::new(&workspace).all_studies();
    let repos = workspace.repos.present().zip(required);
    repos.map(|(repo, required)| (repo.name.clone(), &repo.absent() - &required)).collect()
}

/// Reads each version of the rows in the project's folder or the one that it came from, and of any study with an
/// id of ours.
fn read_past_rows(workspace: &Workspace) {
    let Ok(repo) = workspace.repos.own() else { return };
    let (history, home) = (repo.history(), workspace.source.prefix.as_str());
    let entries_changes = |folder: &str| history.changes(&format!("{folder}{ENTRIES}"));
    let arrival = entries_changes(home).next().map(|change| change.commit);
    let is_former_home = |folder: &str| {
        entries_changes(folder).next_back().is_some_and(|last| last.blob.is_none() && Some(last.commit) == arrival)
    };
    let is_ours = |(folder, id)| folder == home || workspace.ledger.named(id).is_some() || is_former_home(folder);
    let paths = history.paths().filter(|path| project_folder_and_study(path).is_some_and(is_ours));
    paths.flat_map(|path| history.changes(path)).for_each(|change| _ = read(repo, change));
}

fn project_folder_and_study(path: &str) -> Option<(&str, &str)> {
    let (folder, id) = path.strip_suffix(".jsonl")?.rsplit_once('/')?;
    let project = folder.strip_suffix(ledger::FOLDER)?;
    (project.is_empty() || project.ends_with('/')).then_some((project, id))
}

/// Reads a study's pins, the versions of its fresh inputs, and its documents as they are now. Gives the ids that the
/// pinned files and the versions would have with other line ends.
fn read_study(workspace: &Workspace, chain: &Chain) -> Vec<ObjectId> {
    let repo = |name: &str| workspace.repos.get(name).ok();
    let recorded: Vec<&Pin> =
        chain.results().flat_map(|(_, result)| result.inputs.values().flat_map(OneOrList::as_slice)).collect();
    let pins = chain.rules().flat_map(|(_, rule)| rule.pins()).chain(recorded.iter().copied());
    let pinned = pins.filter_map(|pin| read_pin(repo(&pin.repo)?, pin));
    let inputs: BTreeSet<&Citation> =
        chain.rules().flat_map(|(_, rule)| rule.plan.fresh_inputs()).map(|(_, input)| input).collect();
    let versions = inputs.into_iter().filter_map(|input| Some(read_versions(repo(&input.repo)?, input, &recorded)));
    let twins = pinned.chain(versions.flatten()).flat_map(|file| file.spellings().to_vec()).collect();

    let governing = chain.results().filter_map(|(_, result)| chain.link(result.rule)?.row.body.rule());
    let documents = governing.chain(chain.rules().next_back().map(|(_, rule)| rule)).flat_map(|rule| &rule.documents);
    documents.for_each(|pin| _ = repo(&pin.repo).and_then(|repo| read_document_now(repo, pin)));
    twins
}

fn read(repo: &Repo, change: Change) -> Option<Arc<PinnedFile>> {
    repo.version(change.commit, change.path, change.blob?).ok()
}

/// A pin's own commit is needed only if history holds its content nowhere.
fn read_pin(repo: &Repo, pin: &Pin) -> Option<Arc<PinnedFile>> {
    let holders = || repo.history().changes_to_blob(pin.blob);
    match holders().next() {
        Some(_) => read(repo, holders().find(|change| change.path == pin.path)?),
        None => repo.file(pin.commit, &pin.path).ok(),
    }
}

/// The versions that the repository's pinned commit reaches, or a recorded pin that is ahead of that commit.
fn read_versions(repo: &Repo, input: &Citation, recorded: &[&Pin]) -> impl Iterator<Item = Arc<PinnedFile>> {
    let history = repo.history();
    let is_ahead = |commit: &ObjectId| repo.pinned.is_some_and(|pinned| history.precedes(pinned, *commit));
    let mut ahead: BTreeSet<ObjectId> =
        recorded.iter().filter(|pin| pin.repo == repo.name).map(|pin| pin.commit).collect();
    ahead.retain(is_ahead);
    let counts = move |change: &Change| {
        history.reaches(change.commit) || ahead.iter().any(|pin| history.leads_to(change.commit, *pin))
    };
    let mut paths: BTreeSet<&str> = Pattern::of(input).iter().flat_map(|glob| history.paths_matching(glob)).collect();
    paths.insert(&input.path);
    let changes: Vec<Change> = paths.into_iter().flat_map(|path| history.changes(path)).filter(counts).collect();
    changes.into_iter().filter_map(|change| read(repo, change))
}

fn read_document_now(repo: &Repo, pin: &Pin) -> Option<Arc<PinnedFile>> {
    let (history, now) = (repo.history(), repo.pinned?);
    let was_there =
        history.changes_to_blob(pin.blob).any(|change| change.path == pin.path && history.reaches(change.commit));
    (was_there && !history.precedes(now, pin.commit)).then(|| repo.file(now, &pin.path).ok())?
}
