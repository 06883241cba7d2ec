//! The result files that name each document, and how each stands to its seal.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::HistoryUpTo;
use super::document::DocumentHistory;
use crate::content::model::{DocumentResult, Timing};
use crate::git::{ObjectId, cited_path};
use crate::judge::FirstCommits;
use crate::records::guess::pairing::Pairing;
use crate::records::mentions::Names;
use crate::text;

pub struct Found<'a> {
    pub past: HistoryUpTo<'a>,
    pub path: &'a str,
    /// The path is gone, or holds something else now.
    pub deleted: bool,
    pub first_seen: FirstCommits<'a>,
    /// The first commits that hold any version of it.
    pub first_versions: FirstCommits<'a>,
}

pub fn attach(files: &[(HistoryUpTo, BTreeSet<&str>)], filed: &mut [DocumentHistory]) {
    let (owners, names) = names(filed);
    let named = |text: &str| names.within(text).into_iter().map(|name| owners[name]).collect();
    for (past, paths) in files {
        let present: FxHashSet<ObjectId> = paths.iter().filter_map(|path| past.repo.find(past.tip, path)).collect();
        let found: Vec<(Found, BTreeSet<usize>)> =
            paths.par_iter().flat_map_iter(|path| find(*past, path, &present, &named)).collect();
        for (result, named) in &found {
            named.iter().for_each(|index| time(result, Pairing::Id, &mut filed[*index]));
        }
    }
}

/// What results may call the documents, and whose each name is. A former id counts unless another document has it now.
fn names(filed: &[DocumentHistory]) -> (Vec<usize>, Names) {
    let current = || filed.iter().enumerate().filter(|(_, own)| !own.is_superseded);
    let taken: FxHashSet<String> = current().filter_map(|(_, own)| Some(own.called.as_ref()?.to_lowercase())).collect();
    let all = current().flat_map(|(index, own)| {
        let former = own.ids.iter().filter(|id| !taken.contains(&id.to_lowercase()));
        own.called.iter().chain(former).map(move |name| (index, name.as_str()))
    });
    let (owners, names): (Vec<usize>, Vec<&str>) = all.unzip();
    (owners, Names::new(names))
}

/// For each document that the file ever named, the last version that did, unless that has only moved to another path.
fn find<'a>(
    past: HistoryUpTo<'a>,
    path: &'a str,
    present: &FxHashSet<ObjectId>,
    named_in: &impl Fn(&str) -> BTreeSet<usize>,
) -> Vec<(Found<'a>, BTreeSet<usize>)> {
    let (history, now) = (past.repo.history(), past.repo.find(past.tip, path));
    let versions: Vec<ObjectId> = past.changes(path).iter().filter_map(|change| change.blob).collect();
    let first_commits = |blobs: &[ObjectId]| FirstCommits {
        history: Some(history),
        commits: history.first_commits(blobs, |at| past.has(at)),
    };
    let (mut found, mut read, mut met) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for blob in now.into_iter().chain(versions.iter().rev().copied()).filter(|blob| read.insert(*blob)) {
        let (file, mut named) = (past.repo.version(past.tip, path, blob).ok(), named_in(path));
        if let Some(bytes) = file.as_ref().map(|file| &file.content.bytes) {
            named.extend(named_in(&text::decode(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes))));
        }
        named.retain(|index| met.insert(*index));
        let deleted = now != Some(blob);
        if named.is_empty() || (deleted && present.contains(&blob)) {
            continue;
        }
        let first_seen = first_commits(file.as_ref().map_or(&[blob], |file| file.spellings()));
        found.push((Found { past, path, deleted, first_seen, first_versions: first_commits(&versions) }, named));
    }
    found
}

pub fn time(result: &Found, pairing: Pairing, filed: &mut DocumentHistory) {
    let (repo, timing) = (&result.past.repo.name, filed.seal.timing_by_ids(&result.first_seen));
    let path = if *repo == filed.document.repo { result.path.to_owned() } else { cited_path(repo, result.path) };
    let earlier = &result.first_versions;
    let had_earlier_version =
        timing == Timing::Prospective && (earlier.any_before(&filed.seal) || earlier.shares_a_commit_with(&filed.seal));
    let commit = result.first_seen.commits.first().copied().unwrap_or(result.past.tip);
    let (first_version, deleted) = (earlier.commits.first().copied().unwrap_or(commit), result.deleted);
    filed.document.results.push(DocumentResult {
        path,
        timing,
        commit,
        first_version,
        had_earlier_version,
        pairing,
        deleted,
    });
}
