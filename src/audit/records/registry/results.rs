//! The result files that name each document, and how each stands to its seal.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Past;
use super::document::Filed;
use crate::audit::model::{DocumentResult, Timing};
use crate::audit::order::Firsts;
use crate::git::{ObjectId, cited_path};
use crate::records::mentions::Names;
use crate::text;

struct Found<'a> {
    past: Past<'a>,
    path: &'a str,
    deleted: bool,
    /// Indexes of the documents that it names.
    named: BTreeSet<usize>,
    births: Firsts<'a>,
    /// The first commits that hold any version of it.
    first_versions: Firsts<'a>,
}

pub fn attach(files: &[(Past, BTreeSet<&str>)], filed: &mut [Filed]) {
    let names = Names::new(filed.iter().map(|own| own.called.as_deref().filter(|_| !own.is_superseded)));
    for (past, paths) in files {
        let present: FxHashSet<ObjectId> = paths.iter().filter_map(|path| past.repo.find(past.tip, path)).collect();
        let found: Vec<Found> = paths.par_iter().filter_map(|path| find(*past, path, &present, &names)).collect();
        for result in &found {
            result.named.iter().for_each(|index| time(result, &mut filed[*index]));
        }
    }
}

/// `None` for a file that names no document, or that has only moved to another of the paths.
fn find<'a>(past: Past<'a>, path: &'a str, present: &FxHashSet<ObjectId>, names: &Names) -> Option<Found<'a>> {
    let (history, now) = (past.repo.history(), past.repo.find(past.tip, path));
    let versions: Vec<ObjectId> = past.changes(path).iter().filter_map(|change| change.blob).collect();
    let blob = now.or(versions.last().copied().filter(|last| !present.contains(last)))?;
    let (file, mut named) = (past.repo.version(past.tip, path, blob).ok(), names.within(path));
    if let Some(bytes) = file.as_ref().map(|file| &file.content.bytes) {
        named.extend(names.within(&text::decode(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes))));
    }
    let firsts =
        |blobs: &[ObjectId]| Firsts { history: Some(history), commits: history.births(blobs, |at| past.has(at)) };
    (!named.is_empty()).then(|| Found {
        births: firsts(file.as_ref().map_or(&[blob], |file| file.spellings())),
        first_versions: firsts(&versions),
        deleted: now.is_none(),
        past,
        path,
        named,
    })
}

fn time(result: &Found, filed: &mut Filed) {
    let (repo, timing) = (&result.past.repo.name, filed.seal.timing(&result.births));
    let path = if *repo == filed.document.repo { result.path.to_owned() } else { cited_path(repo, result.path) };
    let earlier = &result.first_versions;
    if timing == Timing::Prospective && (earlier.any_before(&filed.seal) || earlier.any_with(&filed.seal)) {
        filed.seen_before.push(path.clone());
    }
    let commit = result.births.commits.first().copied().unwrap_or(result.past.tip);
    filed.document.results.push(DocumentResult { path, timing, commit, deleted: result.deleted });
}
