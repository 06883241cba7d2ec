//! Other versions of the evidence that a rule or its documents could have been fitted to.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::FirstCommits;
use super::case::Case;
use super::documents::Frozen;
use super::model::Timing;
use super::results::JudgedResult;
use super::values::{self, Summary};
use crate::finding::{Code, Finding};
use crate::git::{Change, Citation, Digest, Repo, cited_path};
use crate::ledger::Seen;

/// A version of an input, and what it came no later than.
struct Earlier<'a> {
    repo: &'a Repo,
    change: Change<'a>,
    than: String,
}

pub struct PriorLooks<'c, 'a> {
    case: &'c Case<'a>,
    /// The documents of each rule.
    frozen: &'c [Vec<Frozen<'a>>],
    /// By rule and place.
    earlier: FxHashMap<(usize, Citation), Rc<[Earlier<'a>]>>,
}

impl<'c, 'a> PriorLooks<'c, 'a> {
    pub fn new(case: &'c Case<'a>, frozen: &'c [Vec<Frozen<'a>>]) -> Self {
        Self { case, frozen, earlier: FxHashMap::default() }
    }

    pub fn disclosure(&mut self, result: &JudgedResult) -> Option<Finding> {
        if !result.is_readable() {
            return None;
        }
        let what = self.listed_in_row(result).or_else(|| self.in_history(result))?;
        let message = format!("{what}, and is not what row {} is judged on", result.link.line);
        let hint = "a rule written with another run in view can be fitted to it";
        Some(Finding::new(Code::PriorLook, &self.case.chain.span(result.link.line), message, hint))
    }

    fn listed_in_row(&self, result: &JudgedResult) -> Option<String> {
        let rule = Some(&self.case.rules[result.governing]).filter(|rule| !rule.sealed.seen.is_empty())?;
        let files = self.case.fresh(result.governing, &result.inputs);
        let recorded: FxHashSet<_> = files
            .iter()
            .flat_map(|(_, file)| [file.content.sha256_line_ends_aside(), Digest::of_id(file.blob)])
            .collect();
        let seen = rule.sealed.seen.iter().find(|seen| !recorded.contains(&seen.sha256) && !self.was_blank(seen))?;
        let (name, line) = (cited_path(&seen.repo, &seen.path), rule.link.line);
        Some(format!("a version of `{name}` existed when the rule in row {line} was written"))
    }

    /// Rows of format 1 list placeholders too.
    fn was_blank(&self, seen: &Seen) -> bool {
        let committed = || {
            let repo = self.case.workspace.repos.get(&seen.repo).ok()?;
            repo.version(seen.commit?, &seen.path, repo.find(seen.commit?, &seen.path)?).ok()
        };
        seen.sha256 == Digest::of(b"")
            || committed().is_some_and(|file| {
                file.content.sha256_line_ends_aside() == seen.sha256
                    && values::is_blank(&seen.path, &file.content.bytes, self.case.reader_at(&seen.path))
            })
    }

    /// An input that an amendment dropped counts too: it may have been dropped for what it held.
    fn in_history(&mut self, result: &JudgedResult) -> Option<String> {
        let case = self.case;
        let files = case.fresh(result.governing, &result.inputs);
        let recorded: FxHashSet<_> = files.iter().flat_map(|(_, file)| file.spellings()).collect();
        let planned = case.rules[..=result.governing].iter().flat_map(|rule| rule.sealed.plan.fresh_inputs());
        let used = files.iter().map(|(_, file)| Citation::of(&file.repo, &file.path));
        let places: BTreeSet<Citation> = planned.map(|(_, citation)| citation.clone()).chain(used).collect();
        // A squash can put the evidence, in another spelling, into the rule's own commit. That shows no look at it.
        let is_squashed_with_rule = |summary: Summary| {
            result.shown.timing != Some(Timing::Retrospective)
                && summary.fingerprint.is_some()
                && files.iter().any(|(_, file)| case.summary_of_file(file).fingerprint == summary.fingerprint)
        };
        let is_another_run = |earlier: &&Earlier| {
            let summary = || case.summary_of_change(earlier.repo, &earlier.change);
            earlier.change.blob.is_some_and(|blob| !recorded.contains(&blob))
                && !summary().is_blank
                && !is_squashed_with_rule(summary())
        };
        places.into_iter().find_map(|place| {
            let versions = self.earlier(result.governing, place);
            let Earlier { repo, change, than } = versions.iter().find(is_another_run)?;
            let recorder = case.judge.owners().recorder(&repo.name, change.path, change.blob?, case.index);
            let whose = recorder.map(|study| format!(", which `{}` records,", case.workspace.ledger.ids[study]));
            let (name, commit) = (cited_path(&repo.name, change.path), change.commit.short());
            Some(format!(
                "a version of `{name}`{} was committed at {commit}, no later than {than}",
                whose.unwrap_or_default()
            ))
        })
    }

    fn earlier(&mut self, rule: usize, place: Citation) -> Rc<[Earlier<'a>]> {
        let (case, documents) = (self.case, &self.frozen[rule]);
        let find = |(rule, place): &(usize, Citation)| {
            let Ok(repo) = case.workspace.repos.get(&place.repo) else { return Rc::default() };
            let earlier = |change| {
                Some(Earlier { repo, change, than: came_no_later_than(case, *rule, documents, repo, &change)? })
            };
            repo.versions(place).into_iter().filter_map(earlier).collect()
        };
        self.earlier.entry((rule, place)).or_insert_with_key(find).clone()
    }
}

/// The rule or the document that a version came no later than.
fn came_no_later_than(case: &Case, rule: usize, documents: &[Frozen], repo: &Repo, change: &Change) -> Option<String> {
    let (rule, history) = (&case.rules[rule], repo.history());
    let version = FirstCommits { history: Some(history), commits: vec![change.commit] };
    let came_by = |other: &FirstCommits| {
        version.any_before(other) || version.shares_a_commit_with(other) && history.is_complete()
    };
    // A squash can put a stage of the run into the rule's commit. Its stamp still shows that it came later.
    let is_stamped = || {
        change
            .blob
            .and_then(|blob| repo.version(change.commit, change.path, blob).ok())
            .is_some_and(|file| rule.is_stamped_on(&file))
    };
    if came_by(&rule.first_commits) && !version.any_before(&rule.first_commits) && is_stamped() {
        return None;
    }
    if came_by(&rule.first_commits) && !case.row_history.uncertain {
        return Some(format!("the rule in row {}", rule.link.line));
    }
    let document = documents.iter().find(|document| came_by(&document.first_commits))?;
    Some(format!("`{}`", document.pin.path))
}
