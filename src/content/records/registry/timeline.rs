//! A document's seal, edits, amendments and results, in the order of their commits.

use std::collections::BTreeMap;

use super::document::DocumentHistory;
use crate::content::model::{Event, Timing};
use crate::git::{ObjectId, Repo};
use crate::records::guess::results::is_output;

/// Fills in the timeline, and marks what came after the first result. A pilot does not count as that, nor
/// does data that may be an input, if there are files that are plainly output.
pub fn add(repo: &Repo, filed: &mut DocumentHistory) {
    let (history, document) = (repo.history(), &mut filed.document);
    let results = document.results.iter().filter(|result| result.timing != Timing::Retrospective);
    let has_outputs = results.clone().any(|result| is_output(&result.path));
    let results = results.filter(|result| !has_outputs || is_output(&result.path));
    let first = history
        .first_of(results.map(|result| result.first_version).filter(|commit| history.position(*commit).is_some()));
    let follows = |commit| first.iter().any(|result| history.leads_to(*result, commit));
    document.edits.iter_mut().for_each(|edit| edit.follows_a_result = follows(edit.commit.id));
    document.amendments.iter_mut().for_each(|amendment| amendment.follows_a_result = follows(amendment.commit.id));

    let mut events: BTreeMap<u32, Event> = BTreeMap::new();
    let mut note = |commit: ObjectId, change: &dyn Fn(&mut Event)| {
        let Some(position) = history.position(commit) else { return };
        if !events.contains_key(&position) {
            events.extend(repo.info(commit).map(|info| (position, Event::at(info))));
        }
        events.get_mut(&position).into_iter().for_each(change);
    };
    document.sealed_in.iter().for_each(|seal| note(seal.id, &|event| event.is_seal = true));
    for (index, edit) in document.edits.iter().enumerate() {
        note(edit.commit.id, &|event| event.edit = Some(index));
    }
    for (index, amendment) in document.amendments.iter().enumerate() {
        note(amendment.commit.id, &|event| event.amendments.push(index));
    }
    for (index, result) in document.results.iter().enumerate() {
        note(result.commit, &|event| event.results.push(index));
    }
    document.timeline = events.into_values().collect();
}
