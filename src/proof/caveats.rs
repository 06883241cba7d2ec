//! What a reader has to take on trust, even when a site is exactly what its proof gives.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::project_files;
use crate::audit::Audited;
use crate::audit::model::Study;
use crate::finding::Code;
use crate::git::{Notes, OWN, ObjectId, Repo};
use crate::ledger::{Body, Ledger, OneOrList};
use crate::site::custom_templates;
use crate::text::counted;
use crate::trust::timestamp::{Timestamp, Trust};
use crate::workspace::Workspace;

pub fn of_project(Audited { audit, workspace }: &Audited) -> Vec<String> {
    let custom = custom_templates(&audit.settings.templates)
        .map(|(name, _)| format!("`templates/{name}` is a custom template or style, so the pages may show anything"));
    let incomplete = audit.findings.iter().filter(|finding| finding.code == Code::HistoryIncomplete);
    let incomplete = incomplete.map(|finding| format!("incomplete history: {}", finding.message));
    let unread = audit.repos.iter().filter(|repo| repo.commit.is_none() && repo.name != OWN);
    let unread =
        unread.map(|repo| format!("incomplete history: the proof has nothing of {}", Repo::title_of(&repo.name)));
    let errors = audit.findings.iter().filter(|finding| finding.is_error()).map(|finding| finding.code.word());
    let errors = Vec::from_iter(errors.collect::<BTreeSet<_>>()).join(", ");
    let errors = (!errors.is_empty()).then(|| format!("the audit of this project has errors ({errors})"));
    custom.chain(incomplete).chain(unread).chain(project_files::differences(workspace)).chain(errors).collect()
}

/// For a reader who has named roots: each row whose tokens all rest on the authors' choice, and each governing rule
/// that has none. A token on some other row must not pass for that rule's.
pub fn of_timestamps(studies: &[Arc<Study>], timestamps: &[(String, Timestamp)]) -> Vec<String> {
    if timestamps.is_empty() {
        return vec!["the site has no timestamp to check against `--trust`".into()];
    }
    let rows = timestamps.chunk_by(|(one, a), (other, b)| one == other && a.row == b.row);
    let doubtful = rows.filter(|row| row.iter().all(|(_, own)| own.witness.trust == Trust::Project)).map(|row| &row[0]);
    let caveat = |(id, own): &(String, Timestamp)| {
        format!("no timestamp of row {} of `{id}` chains to a root that you gave, only to the project's own", own.row)
    };
    let stamped: BTreeSet<(&str, usize)> = timestamps.iter().map(|(id, own)| (id.as_str(), own.row)).collect();
    let rules = studies.iter().filter_map(|study| Some((study.id.as_str(), study.governing_rule()?.line)));
    let unstamped = rules.filter(|rule| !stamped.contains(rule));
    let unstamped = unstamped.map(|(id, row)| format!("the rule that governs `{id}`, in row {row}, has no timestamp"));
    doubtful.map(caveat).chain(unstamped).collect()
}

pub fn other_release(release: &str) -> String {
    format!(
        "another release ({release}) built this site, so its pages could not be rebuilt, and nothing shows that they \
         agree with the proof; `--out DIR` writes them afresh"
    )
}

/// Only the authors' word says that they lacked an object. A commit that only rows name is not counted: any rebase
/// loses those, and a gap in the history itself is reported as such.
pub fn admitted_gaps(workspace: &Workspace, repo: &str, notes: &Notes) -> Option<String> {
    let named = commits_in_rows(&workspace.ledger);
    // A row is the authors' word too, and could call the id of a file a commit.
    let is_file = |id| workspace.repos.get(repo).is_ok_and(|repo| repo.history().changes_to_blob(id).next().is_some());
    let absent = notes.absent.iter().filter(|id| !named.contains(id) || is_file(**id));
    let count = Some(absent.count() + notes.too_large.len()).filter(|count| *count > 0)?;
    let (objects, repo) = (counted(count, "object", "objects"), Repo::title_of(repo));
    Some(format!("incomplete history: the proof says that its build could not read {objects} of {repo}"))
}

/// About objects that this release looks at and another release need not have.
pub fn unexamined(repo: &str, count: usize) -> Option<String> {
    let (objects, repo) = (counted(count, "object", "objects"), Repo::title_of(repo));
    (count > 0).then(|| {
        format!(
            "this release would also examine {objects} of {repo} that the proof does not carry, and might disclose more"
        )
    })
}

fn commits_in_rows(ledger: &Ledger) -> BTreeSet<ObjectId> {
    let mut commits = BTreeSet::new();
    for link in ledger.chains.iter().flat_map(|chain| &chain.links) {
        match &link.row.body {
            Body::Seal(rule) | Body::Amend(rule) => {
                commits.extend(rule.pins().map(|pin| pin.commit));
                commits.extend(rule.heads.values().copied().chain(rule.seen.iter().filter_map(|seen| seen.commit)));
            }
            Body::Result(result) => {
                commits.extend(result.inputs.values().flat_map(OneOrList::as_slice).map(|pin| pin.commit));
            }
            _ => {}
        }
    }
    commits
}
