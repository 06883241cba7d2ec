//! Other versions of a study's fresh inputs: those that came before a rule, and those that no row reports.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::FirstCommits;
use super::case::Case;
use super::documents::Frozen;
use super::model::Unrecorded;
use super::results::Scored;
use crate::finding::{Code, Finding};
use crate::gate::Verdict;
use crate::git::{Change, Citation, ObjectId, Pattern, PinnedFile, Repo, cited_path};
use crate::ledger::OneOrList;
use crate::text::counted;
use crate::workspace::datasets::{Datasets, Input, Inputs};

/// Every version that a repository's index has of the paths that a citation stands for, oldest first.
pub fn of<'a>(repo: &'a Repo, citation: &Citation) -> Vec<Change<'a>> {
    let history = repo.history();
    let mut paths: BTreeSet<&str> =
        Pattern::of(citation).iter().flat_map(|pattern| history.paths_matching(pattern)).collect();
    paths.insert(&citation.path);
    let changes = paths.into_iter().flat_map(|path| history.changes(path));
    let mut versions: Vec<Change> = changes.filter(|change| change.blob.is_some()).collect();
    versions.sort_by_cached_key(|change| history.position(change.commit));
    versions
}

fn blobs<'a>(files: impl IntoIterator<Item = &'a Arc<PinnedFile>>) -> FxHashSet<ObjectId> {
    files.into_iter().flat_map(|file| file.spellings()).copied().collect()
}

/// Whether the rule that governs a result, or one of its documents, could have been fitted to another version.
pub fn prior_look(case: &Case, result: &Scored, documents: &[Frozen]) -> Option<Finding> {
    let (rule, files) = (&case.rules[result.governing], case.fresh(result.governing, &result.inputs));
    let disclose = |what: String| {
        let message = format!("{what}, and is not what row {} is judged on", result.link.line);
        let hint = "a rule written with another run in view can be fitted to it";
        Some(Finding::new(Code::PriorLook, &case.chain.span(result.link.line), message, hint))
    };
    if !rule.sealed.seen.is_empty() && result.is_readable() {
        let recorded: FxHashSet<_> = files.iter().map(|file| file.content.sha256_line_ends_aside()).collect();
        if let Some(seen) = rule.sealed.seen.iter().find(|seen| !recorded.contains(&seen.sha256)) {
            let (name, line) = (cited_path(&seen.repo, &seen.path), rule.link.line);
            return disclose(format!("a version of `{name}` existed when the rule in row {line} was written"));
        }
    }
    let recorded = blobs(files.iter().copied());
    let planned = rule.sealed.plan.fresh_inputs().map(|(_, citation)| citation.clone());
    let places: BTreeSet<Citation> =
        planned.chain(files.iter().map(|file| Citation::of(&file.repo, &file.path))).collect();
    for citation in places.iter().filter(|_| result.is_readable()) {
        let Ok(repo) = case.workspace.repos.get(&citation.repo) else { continue };
        for change in
            of(repo, citation).iter().filter(|change| change.blob.is_some_and(|blob| !recorded.contains(&blob)))
        {
            let version = FirstCommits { history: Some(repo.history()), commits: vec![change.commit] };
            let came_by = |other: &FirstCommits| {
                version.any_before(other) || version.shares_a_commit_with(other) && repo.history().is_complete()
            };
            let by_rule = (came_by(&rule.first_commits) && !case.row_history.uncertain)
                .then(|| format!("the rule in row {}", rule.link.line));
            let by_document = documents.iter().find(|document| came_by(&document.first_commits));
            if let Some(what) = by_rule.or_else(|| by_document.map(|document| format!("`{}`", document.pin.path))) {
                let (name, commit) = (cited_path(&repo.name, change.path), change.commit.short());
                return disclose(format!("a version of `{name}` was committed at {commit}, no later than {what}"));
            }
        }
    }
    None
}

/// The versions of fresh inputs that history holds and no row pins, each with the verdict that recording it would have given.
pub fn unrecorded(case: &Case, results: &[Scored]) -> (Vec<Unrecorded>, Vec<Finding>) {
    let files: Vec<_> =
        results.iter().flat_map(|result| result.inputs.values()).flat_map(OneOrList::as_slice).collect();
    let pins =
        results.iter().map(|result| &result.recorded.inputs).chain(case.rules.iter().map(|rule| &rule.sealed.fixed));
    let mut known = blobs(files.iter().copied());
    known.extend(pins.flat_map(BTreeMap::values).flat_map(OneOrList::as_slice).map(|pin| pin.blob));
    let (mut all, mut findings, mut planned) = (Vec::new(), Vec::new(), BTreeSet::new());
    for rule in &case.rules {
        for (name, citation) in rule.sealed.plan.fresh_inputs().filter(|(_, citation)| planned.insert(*citation)) {
            let Ok(repo) = case.workspace.repos.get(&citation.repo) else { continue };
            let counts = |commit| {
                let by_pin = |file: &&Arc<PinnedFile>| file.repo == repo.name && case.counts(file, commit);
                repo.history().reaches(commit) || files.iter().any(by_pin)
            };
            let mut trial =
                Trial { case, repo, name, citation, fallback: results.first(), verdicts: FxHashMap::default() };
            let start = all.len();
            for change in of(repo, citation) {
                let Some(blob) = change.blob.filter(|blob| !known.contains(blob) && counts(change.commit)) else {
                    continue;
                };
                let version = repo.version(change.commit, change.path, blob).ok();
                known.extend(version.iter().flat_map(|file| file.spellings()).chain([&blob]));
                let verdict = version.map_or(Verdict::Undecidable, |version| trial.verdict(version));
                all.push(Unrecorded {
                    repo: repo.name.clone(),
                    commit: change.commit,
                    path: change.path.to_owned(),
                    verdict,
                });
            }
            findings.extend(disclose(case, citation, &all[start..], rule.link.line));
        }
    }
    (all, findings)
}

fn disclose(case: &Case, citation: &Citation, versions: &[Unrecorded], line: usize) -> Option<Finding> {
    let tally = |verdict: &Verdict| match versions.iter().filter(|version| version.verdict == *verdict).count() {
        0 => None,
        count if count == versions.len() => Some(verdict.to_string()),
        count => Some(format!("{count} {verdict}")),
    };
    let message = format!(
        "history holds {} of `{citation}` that no row of `{}` records ({}; the first at {})",
        counted(versions.len(), "version", "versions"),
        case.id,
        Verdict::ALL.iter().filter_map(tally).collect::<Vec<_>>().join(", "),
        versions.first()?.commit.short()
    );
    let hint =
        format!("`encyclo record {}` records the latest; add `--input NAME=PATH@REV` for an earlier one", case.id);
    Some(Finding::new(Code::UnrecordedResult, &case.chain.span(line), message, hint))
}

/// Judges versions of one input.
struct Trial<'a> {
    case: &'a Case<'a>,
    repo: &'a Repo,
    name: &'a str,
    citation: &'a Citation,
    /// Where another input is taken from if the version's commit lacks it.
    fallback: Option<&'a Scored<'a>>,
    /// A glob's files are judged together, once for each commit.
    verdicts: FxHashMap<ObjectId, Verdict>,
}

impl Trial<'_> {
    fn verdict(&mut self, version: Arc<PinnedFile>) -> Verdict {
        if let Some(verdict) = self.verdicts.get(&version.commit) {
            return *verdict;
        }
        let (case, commit) = (self.case, version.commit);
        let mut inputs: Inputs = self.fallback.map(|result| result.inputs.clone()).unwrap_or_default();
        for (name, citation) in case.rules.iter().flat_map(|rule| rule.sealed.plan.fresh_inputs()) {
            if name != self.name && citation.repo == self.repo.name {
                inputs.extend(self.at(commit, citation).map(|input| (name.clone(), input)));
            }
        }
        let own = if self.citation.is_glob() { self.at(commit, self.citation) } else { None };
        // The files of a glob recur from commit to commit; a lone version is needed only now.
        let scratch = Datasets::default();
        let datasets = if own.is_some() { &case.workspace.datasets } else { &scratch };
        inputs.insert(self.name.to_owned(), own.unwrap_or(OneOrList::One(version)));
        let mut under = (case.governing(&inputs)..case.rules.len()).map(|rule| case.verdict(rule, &inputs, datasets));
        let verdict = under.find(|verdict| *verdict != Verdict::Undecidable).unwrap_or(Verdict::Undecidable);
        *self.verdicts.entry(commit).or_insert(verdict)
    }

    fn at(&self, commit: ObjectId, citation: &Citation) -> Option<Input> {
        self.repo.files(commit, citation).ok().map(|files| OneOrList::for_citation(citation, files))
    }
}
