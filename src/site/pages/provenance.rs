//! The provenance page, which lists every commit that a page names, and a page for each commit with what rests on it.

use std::cmp::Reverse;

use tera::Value;

use super::lists::{self, Group, Item};
use super::source::Sources;
use crate::audit::model::{Audit, PinnedCommit, RepoState, StudyIndex};
use crate::git::OWN;
use crate::site::address;
use crate::site::page::{Page, Writer, Written, for_each, list, view};
use crate::site::paging::Paging;
use crate::site::views::links;

/// With `only`, just that study's commits, and nothing else that rests on them.
pub fn write(writer: Writer, sources: &Sources, only: Option<StudyIndex>) -> Written {
    let of_study = only.map(|study| commits_of(writer.audit, study));
    let mut commits: Vec<&PinnedCommit> =
        of_study.as_ref().map_or_else(|| writer.audit.commits.values().collect(), |own| own.iter().collect());
    commits.sort_by_key(|commit| {
        Reverse((writer.audit.commit_number(commit.id), commit.info.as_ref().map(|info| info.date)))
    });
    Paging::new("provenance", commits.iter().map(|_| 700)).write(writer, "provenance.html", |page, range, pager| {
        view! {
            pager,
            first: range.start == 0,
            repos: list(repos(page.audit, only), |own| repo(page, own)),
            commits: list(&commits[range], |commit| line(page, commit)),
        }
    })?;
    let files = sources.by_commit();
    for_each(commits, |commit| {
        let id = commit.id;
        let mut groups = vec![
            Group::new("Studies", commit.studies.iter().map(|(study, roles)| Item::Study(*study, roles))),
            Group::of_entries("Entries", &writer.audit.resting_on(commit)),
            Group::new("Preregistrations", commit.documents.iter().copied().map(Item::Document)),
            Group::new("Files", files.get(&id).into_iter().flatten().map(|file| Item::File(file))),
        ];
        groups.retain(|group| only.is_none() || !group.items.is_empty());
        lists::write_with(writer, &address::commit_stem(id), "commit.html", &groups, |page| {
            view! {
                id,
                repo: commit.repo,
                commit: described(page, commit),
                forge: links::forge(page.audit, &commit.repo).map(|forge| forge.commit(id)),
            }
        })
    })
}

/// The repositories that were read: all, or the project's own and those of one study.
pub fn repos(audit: &Audit, only: Option<StudyIndex>) -> impl Iterator<Item = &RepoState> {
    let commits = only.map(|study| commits_of(audit, study));
    audit.repos.iter().filter(move |repo| {
        repo.name == OWN || commits.as_ref().is_none_or(|commits| commits.iter().any(|own| own.repo == repo.name))
    })
}

fn commits_of(audit: &Audit, study: StudyIndex) -> Vec<PinnedCommit> {
    let alone = |commit: &PinnedCommit| {
        let studies = vec![commit.studies.iter().find(|(own, _)| *own == study)?.clone()];
        Some(PinnedCommit { studies, entries: Vec::new(), documents: Vec::new(), ..commit.clone() })
    };
    audit.commits.values().filter_map(alone).collect()
}

/// The view of a commit. If the history does not hold the commit, only its id is known.
fn described(page: &Page, commit: &PinnedCommit) -> Value {
    match &commit.info {
        Some(info) => links::dated_commit(page, &commit.repo, info),
        None => view! { link: links::commit(page, commit.id), date: (), author: (), subject: () },
    }
}

fn repo(page: &Page, repo: &RepoState) -> Value {
    view! {
        name: repo.name,
        id: repo.commit,
        commit: repo.commit.map(|id| links::commit(page, id)),
        forge: links::forge(page.audit, &repo.name).map(|forge| forge.home),
        publish_files: repo.publish_files,
    }
}

fn line(page: &Page, commit: &PinnedCommit) -> Value {
    view! {
        repo: commit.repo,
        commit: described(page, commit),
        studies: commit.studies.len(),
        entries: commit.entries.len(),
        documents: commit.documents.len(),
    }
}
