//! Which removed file became which added one, commit by commit.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::HistoryUpTo;
use crate::git::{Change, ObjectId};
use crate::records::registry::Fingerprint;
use crate::workspace::datasets::ending;

/// Git's default, in hundredths.
const SIMILAR: usize = 50;
/// Git's default limit on the pairs compared in one commit. Past it, only files of one name are compared.
const MOST_PAIRS: usize = 1_000_000;

type File<'a> = (&'a str, ObjectId);

pub struct Renames<'a> {
    past: HistoryUpTo<'a>,
    /// Only files with these endings are compared by their text; any other must move unchanged.
    endings: BTreeSet<String>,
    /// The changes of each commit that removes a file, until it is asked about.
    unpaired: FxHashMap<ObjectId, Vec<Change<'a>>>,
    /// Each rename, both ways: its old path gives the new one, and its new path the old.
    partners: FxHashMap<(ObjectId, &'a str), &'a str>,
}

impl<'a> Renames<'a> {
    pub fn new(past: HistoryUpTo<'a>, documents: &BTreeSet<&str>) -> Self {
        let history = past.repo.history();
        let all = || history.paths().flat_map(|path| history.changes(path));
        let removals = all().filter(|change| change.blob.is_none());
        let mut unpaired: FxHashMap<_, _> = removals.map(|change| (change.commit, Vec::new())).collect();
        all().for_each(|change| unpaired.get_mut(&change.commit).into_iter().for_each(|changes| changes.push(change)));
        let endings = documents.iter().copied().chain([".md", ".markdown", ".txt"]).map(ending).collect();
        Self { past, endings, unpaired, partners: FxHashMap::default() }
    }

    /// Where a file that this change removes went, or where one that it adds came from.
    pub fn partner(&mut self, change: &Change<'a>) -> Option<&'a str> {
        if let Some(changes) = self.unpaired.remove(&change.commit) {
            for (from, to) in self.pairs(&changes) {
                self.partners.extend([((change.commit, from), to), ((change.commit, to), from)]);
            }
        }
        let partner = self.partners.get(&(change.commit, change.path)).copied()?;
        // A proof must carry both sides of this rename, and none of the other files that they were compared with.
        let side = change.blob.or_else(|| self.past.before(change));
        side.into_iter().for_each(|blob| _ = self.past.repo.version(change.commit, change.path, blob));
        Some(partner)
    }

    fn pairs(&self, changes: &[Change<'a>]) -> Vec<(&'a str, &'a str)> {
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for change in changes {
            match (self.past.before(change), change.blob) {
                (Some(blob), None) => removed.push((change.path, blob)),
                (None, Some(blob)) => added.push((change.path, blob)),
                _ => {}
            }
        }
        let (mut pairs, mut taken) = (Vec::new(), FxHashSet::default());
        for pass in [MatchBy::SameNameAndBlob, MatchBy::SameBlob, MatchBy::Similar] {
            let candidates = match pass {
                MatchBy::SameNameAndBlob => zipped(&removed, &added, |(path, blob)| (name(path), blob)),
                MatchBy::SameBlob => zipped(&removed, &added, |(_, blob)| blob),
                MatchBy::Similar => self.similar(&removed, &added),
            };
            for (from, to) in candidates {
                if !taken.contains(from) && !taken.contains(to) {
                    taken.extend([from, to]);
                    pairs.push((from, to));
                }
            }
            [&mut removed, &mut added].into_iter().for_each(|files| files.retain(|(path, _)| !taken.contains(path)));
        }
        pairs
    }

    /// The pairs that share half of their text, the likeliest first.
    fn similar(&self, removed: &[File<'a>], added: &[File<'a>]) -> Vec<(&'a str, &'a str)> {
        let [removed, added]: [Vec<File>; 2] = [removed, added]
            .map(|files| files.iter().copied().filter(|(path, _)| self.endings.contains(&ending(path))).collect());
        let candidates = if removed.len() * added.len() > MOST_PAIRS {
            zipped(&removed, &added, |(path, _)| name(path))
        } else {
            removed.iter().flat_map(|(from, _)| added.iter().map(move |(to, _)| (*from, *to))).collect()
        };
        let print = |&(path, blob): &File<'a>| Some((path, Fingerprint::of(&self.past.repo.peek(blob)?)));
        let files = removed.iter().chain(&added).filter(|_| !candidates.is_empty());
        let prints: FxHashMap<&str, Fingerprint> = files.filter_map(print).collect();
        let score = |(from, to): (&'a str, &'a str)| {
            let similarity = prints.get(from)?.similarity(prints.get(to)?);
            (similarity >= SIMILAR).then_some((name(from) != name(to), Reverse(similarity), from, to))
        };
        let scored: BTreeSet<_> = candidates.into_iter().filter_map(score).collect();
        scored.into_iter().map(|(.., from, to)| (from, to)).collect()
    }
}

enum MatchBy {
    SameNameAndBlob,
    SameBlob,
    Similar,
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Pairs removed and added files that have one key, in order of path.
fn zipped<'a, K: std::hash::Hash + Eq>(
    removed: &[File<'a>],
    added: &[File<'a>],
    key: impl Fn(File<'a>) -> K,
) -> Vec<(&'a str, &'a str)> {
    let mut waiting: FxHashMap<K, Vec<&str>> = FxHashMap::default();
    added.iter().rev().for_each(|file| waiting.entry(key(*file)).or_default().push(file.0));
    removed.iter().filter_map(|file| Some((file.0, waiting.get_mut(&key(*file))?.pop()?))).collect()
}
