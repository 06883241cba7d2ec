//! The files of `[results]`, each paired with the documents that it seems to belong to.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::document::DocumentHistory;
use super::results::{Found, time};
use super::{HistoryUpTo, citation_key};
use crate::content::records::files::no_match;
use crate::content::text::Resolver;
use crate::git::{ObjectId, cited_path};
use crate::judge::FirstCommits;
use crate::project::settings::ResultsSpec;
use crate::records::guess::pairing::{Pairer, Pairing, Plan};

/// How much of each end of a result is searched for the names of plans.
const SEARCHED: usize = 32 << 10;

/// Gives the documents their results. Returns the results that none claims.
pub fn attach(spec: &ResultsSpec, filed: &mut [DocumentHistory], text: &mut Resolver) -> Vec<String> {
    let repos = &text.shared.workspace.repos;
    let excluded = cited(&HistoryUpTo::all(&spec.exclude, false, repos, text));
    let mut stated: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut files = HistoryUpTo::all(&spec.files, true, repos, text);
    for (plan, globs) in &spec.pairs {
        let key = citation_key(repos, plan);
        let Some(index) = filed.iter().position(|own| Some(cited_path(&own.document.repo, &own.document.path)) == key)
        else {
            text.findings.push(no_match("document of a registry has the path", plan, None));
            continue;
        };
        let more = HistoryUpTo::all(globs, true, repos, text);
        cited(&more).into_iter().for_each(|path| stated.entry(path).or_default().push(index));
        files.extend(more);
    }
    let documents: BTreeSet<String> = filed.iter().flat_map(DocumentHistory::cited_paths).collect();
    let (mut met, mut results) = (BTreeSet::new(), Vec::new());
    for (past, paths) in &files {
        let is_new = |path: &&str| {
            let name = cited_path(&past.repo.name, path);
            !excluded.contains(&name) && !documents.contains(&name) && met.insert(name)
        };
        results.extend(last_versions(*past, paths.iter().copied().filter(is_new).collect()));
    }
    let paired = pair(&results, filed, &stated);
    // A registry's own `results` may have paired some of them already.
    let of_document = |(index, own): (usize, &DocumentHistory)| {
        Vec::from_iter(own.document.results.iter().map(|result| (index, result.path.clone())))
    };
    let known: BTreeSet<(usize, String)> = filed.iter().enumerate().flat_map(of_document).collect();
    let mut unclaimed = Vec::new();
    for (result, plans) in results.iter().zip(paired) {
        unclaimed.extend(
            (plans.is_empty() && !result.found.deleted)
                .then(|| cited_path(&result.found.past.repo.name, result.found.path)),
        );
        for (plan, pairing) in plans {
            if !known.contains(&(plan, result.found.path.to_owned())) {
                time(&result.found, pairing, &mut filed[plan]);
            }
        }
    }
    unclaimed
}

fn cited(files: &[(HistoryUpTo, BTreeSet<&str>)]) -> BTreeSet<String> {
    files.iter().flat_map(|(past, paths)| paths.iter().map(|path| cited_path(&past.repo.name, path))).collect()
}

struct Candidate<'a> {
    found: Found<'a>,
    blob: ObjectId,
}

/// Each path's version at the tip, or else its last, unless that has only moved to another path.
fn last_versions<'a>(past: HistoryUpTo<'a>, paths: Vec<&'a str>) -> Vec<Candidate<'a>> {
    let history = past.repo.history();
    let now: Vec<Option<ObjectId>> = paths.par_iter().map(|path| past.repo.find(past.tip, path)).collect();
    let present: FxHashSet<ObjectId> = now.iter().flatten().copied().collect();
    let candidate = |(path, now): (&'a str, Option<ObjectId>)| {
        let changes = past.changes(path);
        let blob =
            now.or_else(|| changes.iter().rev().find_map(|change| change.blob).filter(|blob| !present.contains(blob)))?;
        let among = |commits| FirstCommits { history: Some(history), commits };
        let first_seen = among(history.first_commits(&[blob], |commit| past.has(commit)));
        let first_versions = among(history.first_of(changes.iter().map(|change| change.commit)));
        Some(Candidate { found: Found { past, path, deleted: now.is_none(), first_seen, first_versions }, blob })
    };
    paths.into_par_iter().zip(now).filter_map(candidate).collect()
}

fn pair(
    results: &[Candidate],
    filed: &[DocumentHistory],
    stated: &BTreeMap<String, Vec<usize>>,
) -> Vec<BTreeMap<usize, Pairing>> {
    let current: Vec<usize> = (0..filed.len()).filter(|index| !filed[*index].is_superseded).collect();
    let plans: Vec<Plan> = current.iter().map(|index| as_plan(&filed[*index])).collect();
    let pairer = Pairer::new(&plans, results.iter().map(|result| result.found.path));
    let pair_one = |Candidate { found: Found { past, path, .. }, blob }: &Candidate| {
        if let Some(plans) = stated.get(&cited_path(&past.repo.name, path)) {
            return plans.iter().map(|plan| (*plan, Pairing::Stated)).collect();
        }
        let file = past.repo.version(past.tip, path, *blob).ok();
        let text = file.map(|file| first_and_last_lines(&file.content.bytes)).unwrap_or_default();
        pairer.pair(path, &text).into_iter().map(|(plan, pairing)| (current[plan], pairing)).collect()
    };
    results.par_iter().map(pair_one).collect()
}

fn as_plan<'a>(filed: &'a DocumentHistory) -> Plan<'a> {
    Plan {
        path: &filed.document.path,
        ids: filed.document.id.iter().map(String::as_str).collect(),
        text: filed.latest.as_ref().and_then(|file| file.source()).map_or("", |source| &source.text),
        is_deleted: filed.document.deleted_in.is_some(),
    }
}

/// A result names its plan in its first or last lines, if at all.
fn first_and_last_lines(bytes: &[u8]) -> String {
    if bytes.len() <= 2 * SEARCHED {
        return crate::text::decode(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes)).into_owned();
    }
    [&bytes[..SEARCHED], &bytes[bytes.len() - SEARCHED..]].map(String::from_utf8_lossy).join("\n")
}
