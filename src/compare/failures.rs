//! Failures that an entry stops showing although they still stand.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::audit::FAILURE_LIMIT;
use crate::audit::model::{Audit, Entry, Study};
use crate::gate::Verdict;

#[derive(Serialize)]
pub struct DroppedFailure {
    /// Its id on the earlier side.
    pub entry: String,
    /// "study", "claim" or "entry".
    pub r#type: &'static str,
    pub id: String,
    pub entry_removed: bool,
}

/// An entry's studies and claims, and the failed entries that it rests on, each as its type and id.
fn shown_by<'a>(audit: &'a Audit, entry: &'a Entry) -> impl Iterator<Item = (&'static str, &'a str)> {
    let studies = entry.studies.iter().map(|study| ("study", audit.studies[*study].id.as_str()));
    let claims = entry.imported.cited.claims.iter().map(|claim| ("claim", audit.records.claims[*claim].id.as_str()));
    studies
        .chain(claims)
        .chain(entry.rests_on_failures.iter().map(|other| ("entry", audit.entries[*other].id.as_str())))
}

/// Whether it was withdrawn, or any run of it that counts failed or was inconclusive, on record or not.
fn has_bad_news(study: &Study) -> bool {
    let recorded = study.results.iter().filter(|result| !result.exploratory).map(|result| result.judgement.verdict);
    study.has_failed() || recorded.chain(study.unrecorded.iter().map(|file| file.verdict)).any(Verdict::is_adverse)
}

/// `renamed` gives the present id of each study that was renamed. A failure that is one no longer is a change of verdict.
pub fn dropped(old: &Audit, new: &Audit, renamed: &BTreeMap<&str, &str>) -> Vec<DroppedFailure> {
    let studies = new.studies.iter().filter(|study| has_bad_news(study)).map(|study| ("study", study.id.as_str()));
    let claims = new.records.claims.iter().filter(|claim| claim.standing.is_adverse());
    let failed = new.entries.iter().filter(|entry| entry.has_failure).map(|entry| ("entry", entry.id.as_str()));
    let failures: BTreeSet<_> = studies.chain(claims.map(|claim| ("claim", claim.id.as_str()))).chain(failed).collect();
    let former = new.entries.iter().flat_map(|entry| entry.was.iter().map(move |was| (was.as_str(), entry)));
    let entries: BTreeMap<&str, &Entry> =
        former.chain(new.entries.iter().map(|entry| (entry.id.as_str(), entry))).collect();
    let mut dropped = Vec::new();
    for entry in &old.entries {
        let now = entries.get(entry.id.as_str());
        let shown: BTreeSet<_> = now.into_iter().flat_map(|now| shown_by(new, now)).collect();
        for (r#type, id) in shown_by(old, entry) {
            let id = match r#type {
                "study" => renamed.get(id).copied().unwrap_or(id),
                // An entry that is gone rests on nothing, and a full list may have no room for this one.
                "entry" if now.is_none_or(|now| now.rests_on_failures.len() == FAILURE_LIMIT) => continue,
                "entry" => entries.get(id).map_or(id, |other| &other.id),
                _ => id,
            };
            if failures.contains(&(r#type, id)) && !shown.contains(&(r#type, id)) {
                let (entry, id) = (entry.id.clone(), id.to_owned());
                dropped.push(DroppedFailure { entry, r#type, id, entry_removed: now.is_none() });
            }
        }
    }
    dropped
}
