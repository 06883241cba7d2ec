//! Things that resemble a pass's evidence or its study. They may be unrelated, so the words stay neutral.

mod beside;
mod converted;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::case::Case;
use super::lost_rows;
use super::results::JudgedResult;
use crate::data::Reader;
use crate::finding::{Code, Fault, Finding};
use crate::git::{Change, ObjectId, PinnedFile, Repo};
use crate::memo::Memo;

/// What the studies of a project share, so that no folder or history is searched twice.
#[derive(Default)]
pub struct Indexes<'a> {
    /// The versions of the files that belong to no study, by repository and folder.
    unused_files: Memo<(String, String), Arc<[Change<'a>]>>,
    /// The keys of each of them that has been read.
    columns: Memo<(ObjectId, Reader), Arc<BTreeSet<String>>>,
    by_numbers: converted::Indexes<'a>,
}

pub fn disclosures<'a>(case: &Case<'a>, pass: &JudgedResult) -> Vec<Finding> {
    let faults = beside::disclosures(case, pass).chain(converted::disclosure(case, pass)).chain(namesake(case));
    faults.map(|fault| fault.at(&case.chain.span(pass.link.line))).collect()
}

/// The files that the claims of a result's rule read, each with its input's name.
fn claimed_files<'r>(case: &Case, result: &'r JudgedResult) -> Vec<(&'r str, &'r Arc<PinnedFile>)> {
    let mut files = case.fresh(result.rule, &result.inputs);
    files.retain(|(input, _)| case.rules[result.rule].claimed.contains(*input));
    files
}

/// Reads a file on the record, so that a proof or a vendored pack gives the same disclosure.
fn publish(repo: &Repo, change: &Change) {
    change.blob.into_iter().for_each(|blob| drop(repo.version(change.commit, change.path, blob)));
}

fn namesake(case: &Case) -> Option<Fault> {
    let namesake = case.row_history.namesakes.get(case.id)?;
    let (_, results) = lost_rows::describe(case, &namesake.rows);
    let mut verdicts: Vec<&str> =
        results.iter().map(|result| result.verdict.map_or("cannot be read", |verdict| verdict.word())).collect();
    verdicts.sort_unstable();
    verdicts.dedup();
    let message = format!(
        "another project had a study named `{}` too, in `{}` at {}, and it has been deleted ({})",
        case.id,
        namesake.path,
        namesake.commit.short(),
        if verdicts.is_empty() { "no result".to_owned() } else { verdicts.join(", ") }
    );
    let hint = format!("it may be unrelated; `git show {}:{}` has its rows", namesake.commit.short(), namesake.path);
    Some(Fault::new(Code::LookAlike, message, hint))
}
