//! Disclosures that read as they did, although there is something new behind them.

use std::collections::BTreeSet;

use crate::audit::model::{DocumentEdit, Study, Unrecorded};
use crate::finding::{Code, Finding};
use crate::git::{ObjectId, Repos};

/// What a study's disclosures of one code rest on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Ground<'a> {
    /// A frozen text's name, and its changed lines with their signs.
    EditedText(String, Vec<(char, &'a str)>),
    /// A frozen file that has no lines to compare, and what it has become.
    EditedFile(String, Option<ObjectId>),
    /// A file of a run that no row records.
    Run(&'a str, Option<ObjectId>),
}

fn grounds<'a>(study: &'a Study, repos: &Repos) -> BTreeSet<Ground<'a>> {
    let blob = |repo: &str, commit, path: &str| repos.get(repo).ok()?.find(commit, path);
    let edit = |DocumentEdit { frozen, now, diff }: &'a DocumentEdit| match diff {
        Some(diff) => {
            let changed = diff.hunks.iter().flatten().filter(|line| line.sign != ' ');
            Ground::EditedText(frozen.file.name(), changed.map(|line| (line.sign, line.text.as_str())).collect())
        }
        None => Ground::EditedFile(frozen.file.name(), blob(&frozen.file.repo, *now, &frozen.file.path)),
    };
    let run = |file: &'a Unrecorded| Ground::Run(&file.path, blob(&file.repo, file.commit, &file.path));
    study.edits.iter().map(edit).chain(study.unrecorded.iter().map(run)).collect()
}

/// The later side's findings about a document that was edited further, or about one more run that is not recorded.
pub fn findings<'a>([old, new]: [&'a Study; 2], [old_repos, new_repos]: [&Repos; 2]) -> Vec<&'a Finding> {
    let (before, after) = (grounds(old, old_repos), grounds(new, new_repos));
    let (mut documents, mut has_new_run) = (BTreeSet::new(), false);
    for ground in after.difference(&before) {
        match ground {
            Ground::EditedText(name, _) | Ground::EditedFile(name, _) => _ = documents.insert(name.as_str()),
            Ground::Run(..) => has_new_run = true,
        }
    }
    let has_worsened = |finding: &&Finding| match finding.code {
        Code::DocumentEdited => documents.iter().any(|name| finding.message.starts_with(&format!("`{name}`"))),
        Code::UnrecordedResult => has_new_run,
        _ => false,
    };
    new.findings.iter().filter(has_worsened).collect()
}
