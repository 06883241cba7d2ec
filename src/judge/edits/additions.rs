//! Files that have joined a frozen folder or glob.

use std::collections::BTreeSet;

use super::Edited;
use super::runs::Runs;
use crate::finding::{Code, Fault};
use crate::git::{Citation, ObjectId, Pattern, Repo, cited_path};
use crate::judge::deviations::change;
use crate::judge::documents::Frozen;
use crate::ledger::{DocumentSet, Sealed};
use crate::text::listed;

/// The most names in a message.
const NAMED: usize = 5;
const HINT: &str = "a new file can change what frozen code does; amend the plan before the run to freeze it too";

pub fn disclosures(repo: &Repo, set: &DocumentSet, documents: &[Frozen], runs: &Runs) -> Vec<(Edited, Fault)> {
    let Some(watched) = Watched::new(repo, set, documents) else { return Vec::new() };
    let (cited, frozen_at) = (&set.cited, watched.frozen_at.short());
    let now = repo.pinned.and_then(|now| Some((watched.added_at(now)?, now)));
    let strangers =
        repo.history().paths_matching(&watched.pattern).into_iter().filter(|path| !watched.paths.contains(path));
    let changes: Vec<ObjectId> =
        strangers.flat_map(|path| repo.history().changes(path)).map(|change| change.commit).collect();
    let on_its_branch = |commit| {
        repo.history().precedes(watched.frozen_at, commit).then(|| Some((watched.added_at(commit)?, commit)))?
    };
    let then = (!changes.is_empty()).then(|| runs.find(repo, changes.iter().copied(), on_its_branch)).flatten();
    let then = then.filter(|((added, _), _)| now.as_ref().is_none_or(|(since, _)| since != added));
    let disclose = |added: &str, compared: ObjectId, message: String| {
        let told = change(
            cited.to_string(),
            format!("as frozen at {frozen_at}"),
            format!("gained {}", added.replace('`', "")),
        );
        let edited = Edited::new(told, repo, [watched.frozen_at, compared], changes.clone());
        (edited, Fault::new(Code::DocumentEdited, message, HINT))
    };
    let then = then.map(|((added, commit), when)| {
        disclose(&added, commit, format!("`{cited}`, frozen at {frozen_at}, also held {added} {when}"))
    });
    let now = now.map(|(added, commit)| {
        disclose(&added, commit, format!("`{cited}` has gained {added} since it was frozen at {frozen_at}"))
    });
    now.into_iter().chain(then).collect()
}

/// Whether a later rule froze a file that had joined the set, at a commit that has all of the addition.
pub fn is_frozen_by(later: &Sealed, addition: &Edited, repo: &Repo, set: &DocumentSet, documents: &[Frozen]) -> bool {
    let Some((watched, last)) = Watched::new(repo, set, documents).zip(addition.commits.last()) else { return false };
    later.documents.iter().any(|pin| {
        let has_joined = watched.pattern.matches(&pin.path) && !watched.paths.contains(pin.path.as_str());
        pin.repo == repo.name && has_joined && repo.history().leads_to(*last, pin.commit)
    })
}

struct Watched<'a> {
    repo: &'a Repo,
    cited: &'a Citation,
    pattern: Pattern,
    paths: BTreeSet<&'a str>,
    /// The newest commit that one of its files is read at. After a squash they may differ.
    frozen_at: ObjectId,
}

impl<'a> Watched<'a> {
    fn new(repo: &'a Repo, set: &'a DocumentSet, documents: &'a [Frozen]) -> Option<Self> {
        let pattern = set.pattern().ok()?;
        let members: Vec<&Frozen> = documents
            .iter()
            .filter(|document| document.pin.repo == repo.name && pattern.matches(&document.pin.path))
            .collect();
        let commits = members.iter().filter_map(|document| Some(document.read.as_ref().ok()?.file.commit));
        let frozen_at = commits.max_by_key(|commit| repo.history().position(*commit))?;
        let paths = members.iter().map(|document| document.pin.path.as_str()).collect();
        Some(Self { repo, cited: &set.cited, pattern, paths, frozen_at })
    }

    /// What it holds at a commit besides the frozen files, in words.
    fn added_at(&self, commit: ObjectId) -> Option<String> {
        if self.repo.history().leads_to(commit, self.frozen_at) {
            return None;
        }
        let Ok(all) = self.repo.matches(commit, &self.pattern) else {
            return Some("something that cannot be listed, such as a link or a submodule,".to_owned());
        };
        let added = all.iter().filter(|path| !self.paths.contains(path.as_str()));
        let names: Vec<String> = added.map(|path| format!("`{}`", cited_path(&self.cited.repo, path))).collect();
        (!names.is_empty()).then(|| listed(&names, NAMED))
    }
}
