//! Disclosures that read as they did, although there is something new behind them.

use std::collections::BTreeSet;

use crate::audit::model::{DocumentEdit, Study, Unrecorded};
use crate::finding::{Code, Finding};
use crate::git::{Digest, Excerpt, ObjectId, Repo, Repos};
use crate::ledger::{DocumentSet, Sealed};

/// What a study's disclosures of one code rest on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Ground<'a> {
    /// The file of some frozen lines, and its changed lines and those around them, with their signs.
    EditedText(String, Vec<(char, &'a str)>),
    /// A frozen file or folder, with a file of it that was edited or added, and that file's content.
    EditedFile(String, String, Option<Digest>),
    /// A file of a run that no row records.
    Run(&'a str, Option<ObjectId>),
}

fn grounds<'a>(study: &'a Study, repos: &Repos) -> BTreeSet<Ground<'a>> {
    let blob = |repo: &str, commit, path: &str| repos.get(repo).ok()?.find(commit, path);
    let edit = |DocumentEdit { frozen: Excerpt { file, lines }, now, diff }: &'a DocumentEdit| match diff {
        Some(diff) if !lines.is_whole() && !diff.hunks.is_empty() => {
            let shown = diff.hunks.iter().flatten();
            Ground::EditedText(file.name(), shown.map(|line| (line.sign, line.text.as_str())).collect())
        }
        _ => {
            let content = repos.get(&file.repo).ok().and_then(|repo| content(repo, *now, &file.path));
            Ground::EditedFile(file.name(), file.path.clone(), content)
        }
    };
    let run = |file: &'a Unrecorded| Ground::Run(&file.path, blob(&file.repo, file.commit, &file.path));
    let rules = study.rows.iter().filter_map(|row| row.row.body.rule());
    let added =
        rules.flat_map(|rule| rule.document_sets.iter().filter_map(|set| additions(rule, set, repos)).flatten());
    study.edits.iter().map(edit).chain(added).chain(study.unrecorded.iter().map(run)).collect()
}

fn content(repo: &Repo, commit: ObjectId, path: &str) -> Option<Digest> {
    Some(repo.file(commit, path).ok()?.content.sha256_line_ends_aside())
}

/// The files that have joined a frozen folder or glob.
fn additions<'a>(rule: &Sealed, set: &DocumentSet, repos: &Repos) -> Option<Vec<Ground<'a>>> {
    let repo = repos.get(&set.cited.repo).ok()?;
    let frozen: BTreeSet<&String> =
        rule.documents.iter().filter(|pin| pin.repo == repo.name).map(|pin| &pin.path).collect();
    let (now, pattern) = (repo.pinned?, set.pattern().ok()?);
    let added = repo.matches(now, &pattern).ok()?.into_iter().filter(|path| !frozen.contains(path));
    Some(added.map(|path| Ground::EditedFile(set.cited.to_string(), path.clone(), content(repo, now, &path))).collect())
}

/// The later side's findings about a document that was edited further, or about one more run that is not recorded.
pub fn findings<'a>([old, new]: [&'a Study; 2], [old_repos, new_repos]: [&Repos; 2]) -> Vec<&'a Finding> {
    if !new.findings.iter().any(|finding| matches!(finding.code, Code::DocumentEdited | Code::UnrecordedResult)) {
        return Vec::new();
    }
    let (before, after) = (grounds(old, old_repos), grounds(new, new_repos));
    let (mut documents, mut has_new_run) = (BTreeSet::new(), false);
    for ground in after.difference(&before) {
        match ground {
            Ground::EditedText(name, _) | Ground::EditedFile(name, ..) => _ = documents.insert(name.as_str()),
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
