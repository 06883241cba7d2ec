//! What a reviewer should know about one preregistration.

use super::document::DocumentHistory;
use crate::content::model::{Document, Timing};
use crate::finding::{Code, Fault, SourceFile, Span};
use crate::git::cited_path;
use crate::records::SealCheck;
use crate::records::registry::hash_line;
use crate::text::{counted, listed};

/// The most results that a message names.
const NAMED: usize = 5;

/// The document with its findings. `is_order_told` says that one finding about many documents covers its timing.
pub fn disclose(filed: DocumentHistory, is_order_told: bool) -> Document {
    let DocumentHistory { mut document, latest, is_as_sealed, is_superseded, .. } = filed;
    let gone = SourceFile::in_repo(cited_path(&document.repo, &document.path), &document.repo, &document.path, "");
    let name = format!("`{}`", document.path.rsplit('/').next().unwrap_or_default());
    let source = latest.as_ref().and_then(|latest| latest.source());
    let at = |line: usize| Span::of_line(source.unwrap_or(&gone), line);
    let hash_at = at(source.and_then(|source| hash_line(&source.text)).unwrap_or(1));
    let faults = [
        edited(&document, &name, is_as_sealed),
        deleted(&document, &name).filter(|_| !is_superseded),
        late(&document, &name).filter(|_| !is_order_told),
        prior_look(&document, &name),
    ];
    document.findings.extend(broken(&document, &name).map(|fault| fault.at(&hash_at)));
    document.findings.extend(faults.into_iter().flatten().map(|fault| fault.at(&at(1))));
    document
}

fn broken(document: &Document, name: &str) -> Option<Fault> {
    let problem = match (document.hash_at_seal, document.hash_now) {
        (SealCheck::Mismatch, _) => "did not fit its text at the seal",
        (SealCheck::Ok, SealCheck::Mismatch) => "fitted its text at the seal, and no longer does",
        (SealCheck::None, SealCheck::Mismatch) => "does not fit its text",
        (SealCheck::Ok, SealCheck::None) if !document.edits.is_empty() && document.deleted_in.is_none() => {
            "was removed after the seal"
        }
        _ => return None,
    };
    let hint = "its page shows the sealed text and each edit since";
    Some(Fault::new(Code::SealBroken, format!("the hash line of {name} {problem}"), hint))
}

fn edited(document: &Document, name: &str, is_as_sealed: bool) -> Option<Fault> {
    let seal = document.sealed_in.as_ref().filter(|_| !document.edits.is_empty())?;
    let appends = document.edits.iter().all(|edit| edit.diff.appends_only);
    let what = if appends { "had text appended, and no other change," } else { "was edited" };
    let then = match (is_as_sealed, document.hash_now) {
        (true, _) => ", and then restored",
        (false, SealCheck::Ok) if document.hash_at_seal == SealCheck::None => ", and has a hash line now",
        (false, SealCheck::Ok) => ", and sealed again",
        _ => "",
    };
    let when = match document.edits.iter().any(|edit| edit.follows_a_result) {
        false if !document.results.is_empty() => ", before any result",
        _ => "",
    };
    let commits = counted(document.edits.len(), "commit", "commits");
    let message = format!("{name} {what} in {commits} after its seal at {}{then}{when}", seal.id.short());
    let hint = "its page shows each edit; if the first versions were drafts, `sealed_when` says which is the seal";
    Some(Fault::new(Code::DocumentEdited, message, hint))
}

fn deleted(document: &Document, name: &str) -> Option<Fault> {
    let commit = document.deleted_in.as_ref()?;
    let unsealed = if document.sealed_in.is_none() { ", which was never sealed," } else { "" };
    let message = format!("{name}{unsealed} was deleted in {}", commit.id.short());
    Some(Fault::new(Code::DocumentDeleted, message, "its page still shows its text and its results"))
}

fn late(document: &Document, name: &str) -> Option<Fault> {
    let with = |timings: &[Timing]| {
        let results = document.results.iter().filter(|result| timings.contains(&result.timing));
        let paths: Vec<String> = results.map(|result| format!("`{}`", result.path)).collect();
        (!paths.is_empty()).then(|| listed(&paths, NAMED))
    };
    let groups = [
        (with(&[Timing::Retrospective]), "committed before it, perhaps a pilot"),
        (with(&[Timing::SameCommit]), "in the same commit"),
        (with(&[Timing::Unknown, Timing::Unordered]), "in no order that history shows"),
    ];
    let late: Vec<String> = groups.into_iter().filter_map(|(paths, how)| Some(format!("{} ({how})", paths?))).collect();
    let message = match document.sealed_in {
        Some(_) => format!("history does not show that {name} was sealed before {}", late.join("; ")),
        None => format!("{name} was never sealed, and is paired with {}", with(Timing::ALL)?),
    };
    let hint =
        "a file may be paired with a document and be no result of it; the document's page says why each was paired";
    (!late.is_empty()).then(|| Fault::new(Code::NotProspective, message, hint))
}

fn prior_look(document: &Document, name: &str) -> Option<Fault> {
    let paths: Vec<String> = document
        .results
        .iter()
        .filter(|result| result.had_earlier_version)
        .map(|result| format!("`{}`", result.path))
        .collect();
    let message =
        format!("another version of {} was committed before or with the seal of {name}", listed(&paths, NAMED));
    (!paths.is_empty()).then(|| Fault::new(Code::PriorLook, message, "the timing is that of its last version"))
}
