//! Failures that an entry stops showing although they still stand.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::audit::model::{Audit, Entry, Study};
use crate::gate::Verdict;
use crate::records::Standing;

#[derive(Serialize)]
pub struct DroppedFailure {
    /// Its id on the earlier side.
    pub entry: String,
    /// "study" or "claim".
    pub r#type: &'static str,
    pub id: String,
    pub entry_removed: bool,
}

/// An entry's studies and claims, each as its type and id.
fn shown_by<'a>(audit: &'a Audit, entry: &'a Entry) -> impl Iterator<Item = (&'static str, &'a str)> {
    let studies = entry.studies.iter().map(|study| ("study", audit.studies[*study].id.as_str()));
    studies.chain(entry.imported.cited.claims.iter().map(|claim| ("claim", audit.records.claims[*claim].id.as_str())))
}

/// Whether it was withdrawn, or any run of it that counts failed or was inconclusive, on record or not.
fn has_bad_news(study: &Study) -> bool {
    let recorded = study.results.iter().filter(|result| !result.exploratory).map(|result| result.judgement.verdict);
    study.has_failed() || recorded.chain(study.unrecorded.iter().map(|file| file.verdict)).any(Verdict::is_adverse)
}

/// `renamed` gives the present id of each study that was renamed. A failure that is one no longer is a change of verdict.
pub fn dropped(old: &Audit, new: &Audit, renamed: &BTreeMap<&str, &str>) -> Vec<DroppedFailure> {
    let studies = new.studies.iter().filter(|study| has_bad_news(study)).map(|study| ("study", study.id.as_str()));
    let claims = new.records.claims.iter().filter(|claim| claim.standing == Standing::Against);
    let failures: BTreeSet<_> = studies.chain(claims.map(|claim| ("claim", claim.id.as_str()))).collect();
    let former = new.entries.iter().flat_map(|entry| entry.was.iter().map(move |was| (was, entry)));
    let entries: BTreeMap<&String, &Entry> = former.chain(new.entries.iter().map(|entry| (&entry.id, entry))).collect();
    let mut dropped = Vec::new();
    for entry in &old.entries {
        let now = entries.get(&entry.id);
        let shown: BTreeSet<_> = now.into_iter().flat_map(|now| shown_by(new, now)).collect();
        for (r#type, id) in shown_by(old, entry) {
            let id = renamed.get(id).filter(|_| r#type == "study").copied().unwrap_or(id);
            if failures.contains(&(r#type, id)) && !shown.contains(&(r#type, id)) {
                let (entry, id) = (entry.id.clone(), id.to_owned());
                dropped.push(DroppedFailure { entry, r#type, id, entry_removed: now.is_none() });
            }
        }
    }
    dropped
}
