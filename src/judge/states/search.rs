//! Judges the states of one layout, and keeps those that no result accounts for.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Budget;
use super::across_repos::Progress;
use super::layout::{Layout, PlannedInput};
use super::list::{State, States, VersionIndex};
use super::recorded::{ByInput, Recorded, version_of};
use crate::data::{Kind, Value};
use crate::gate::Verdict;
use crate::git::{ObjectId, PinnedFile};
use crate::judge::case::Case;
use crate::judge::results::JudgedResult;
use crate::judge::values::{self, Summary};
use crate::ledger::OneOrList;
use crate::workspace::datasets::Bound;

/// A state that has to be disclosed.
pub struct Found<'a> {
    pub commit: ObjectId,
    /// Its unrecorded files that no earlier state had; or else the path that made it a new state.
    pub paths: Vec<&'a str>,
    pub verdict: Verdict,
    /// Whether the rule that governs it has this layout.
    pub is_governed: bool,
    pub is_readable: bool,
    /// Another study that records it.
    pub recorder: Option<usize>,
}

/// What is remembered of a version that has been read.
#[derive(Clone, Copy)]
struct Examined {
    summary: Summary,
    /// It is a placeholder, or a recorded file has all that it holds.
    is_accounted_for: bool,
    /// The rule that would govern it.
    governing: usize,
}

pub struct Search<'c, 'a> {
    case: &'c Case<'a>,
    results: &'c [JudgedResult<'a>],
    layout: &'c Layout<'a>,
    listed: &'c States,
    recorded: Recorded<'c, 'a>,
    /// Baselines that the seal names with `@REV`, which may share a path with a fresh input.
    fixed: FxHashSet<VersionIndex>,
    /// The layout's inputs in other repositories.
    elsewhere: BTreeMap<String, Value>,
    examined: Vec<Option<Examined>>,
    /// The version of each path that was parsed last. Older values are dropped, so memory holds one state.
    parsed: Vec<Option<(VersionIndex, Option<Value>)>>,
    reported: FxHashSet<VersionIndex>,
    progress: Vec<Progress>,
}

impl<'c, 'a> Search<'c, 'a> {
    pub fn new(
        case: &'c Case<'a>,
        results: &'c [JudgedResult<'a>],
        layout: &'c Layout<'a>,
        listed: &'c States,
    ) -> Self {
        let fixed = case.rules[0].sealed.fixed.values().flat_map(OneOrList::as_slice);
        Self {
            case,
            results,
            layout,
            listed,
            recorded: Recorded::new(case, results, layout, listed),
            fixed: fixed.filter_map(|pin| version_of(layout, listed, pin)).collect(),
            elsewhere: inputs_elsewhere(case, results, layout),
            examined: vec![None; listed.versions.len()],
            parsed: vec![None; layout.paths.len()],
            reported: FxHashSet::default(),
            progress: Vec::new(),
        }
    }

    /// The states to disclose; and, if the rule has inputs in other repositories, those that are progress.
    pub fn run(mut self, budget: &mut Budget) -> (Vec<Found<'a>>, Vec<Progress>) {
        budget.unjudged += self.listed.unlisted;
        let found = self.listed.states.iter().filter_map(|state| self.examine(state, budget)).collect();
        (found, self.progress)
    }

    fn examine(&mut self, state: &State, budget: &mut Budget) -> Option<Found<'a>> {
        let inputs = self.by_input(state);
        let is_known = self.recorded.has_state(&inputs) || state.files.iter().all(|file| self.fixed.contains(file));
        if is_known || !budget.admit_state() {
            return None;
        }
        let files: Vec<Examined> = state.files.iter().map(|version| self.read(*version)).collect();
        let values = self.values(&inputs);
        if self.is_a_result_respelled(&inputs, &values, budget) {
            return None;
        }
        let governing = files.iter().map(|file| file.governing).min()?;
        let is_governed = self.layout.rules.contains(&governing);
        let is_part = files.iter().all(|file| file.is_accounted_for);
        if is_part && !is_governed {
            return None;
        }
        let verdict = self.verdict(governing, &values, budget);
        if is_part && (!verdict.is_adverse() || self.is_placeholder(state, &files)) {
            self.note_progress(state, governing, values);
            return None;
        }
        let is_new = |(version, file): (&VersionIndex, &Examined)| (!file.is_accounted_for).then_some(*version);
        let unrecorded: Vec<VersionIndex> = state.files.iter().zip(&files).filter_map(is_new).collect();
        let recorder = self.recorder(&unrecorded);
        if recorder.is_some() && self.is_other_work(state, verdict) {
            return None;
        }
        let is_readable = files.iter().all(|file| file.summary.fingerprint.is_some() || file.is_accounted_for);
        let paths = self.paths_to_report(state, &unrecorded);
        Some(Found { commit: state.commit, paths, verdict, is_governed, is_readable, recorder })
    }

    /// A blank file can be a run that found nothing, but not before the seal, and not if it is a bare `{}`.
    fn is_placeholder(&self, state: &State, files: &[Examined]) -> bool {
        let is_bare = |version: &VersionIndex| match &self.parsed[self.listed.versions[*version].path] {
            Some((_, Some(value))) => matches!(value.kind(), Kind::Object(object) if object.len() == 0),
            _ => true,
        };
        files.iter().all(|file| file.summary.is_blank)
            && (state.files.iter().all(is_bare)
                || self.case.rules[0].comes_after(self.layout.repo.history(), state.commit))
    }

    fn note_progress(&mut self, state: &State, governing: usize, mut own: BTreeMap<String, Value>) {
        if !self.elsewhere.is_empty() {
            own.retain(|name, _| !self.elsewhere.contains_key(name));
            self.progress.push(Progress { commit: state.commit, governing, own, elsewhere: self.elsewhere.clone() });
        }
    }

    fn by_input(&self, state: &State) -> ByInput<VersionIndex> {
        let of_input = |input: &PlannedInput| {
            state.files.iter().copied().filter(|version| input.has_path[self.listed.versions[*version].path]).collect()
        };
        self.layout.inputs.iter().map(of_input).collect()
    }

    /// Makes a version the parsed one of its path.
    fn read(&mut self, index: VersionIndex) -> Examined {
        let version = &self.listed.versions[index];
        if let (Some(examined), Some((parsed, _))) = (self.examined[index], &self.parsed[version.path])
            && *parsed == index
        {
            return examined;
        }
        let path = self.layout.paths[version.path];
        let file = self.layout.repo.version(version.commit, path, version.blob).ok();
        let value = file
            .as_ref()
            .and_then(|file| values::parse(path, &file.content.bytes, self.layout.input_of(version.path).reader));
        let examined = self.examined[index].unwrap_or_else(|| self.summarise(index, file.as_deref(), value.as_ref()));
        (self.examined[index], self.parsed[version.path]) = (Some(examined), Some((index, value)));
        examined
    }

    fn summarise(&self, index: VersionIndex, file: Option<&PinnedFile>, value: Option<&Value>) -> Examined {
        let version = &self.listed.versions[index];
        let summary = file.map(|file| Summary::of(value, &file.content.bytes)).unwrap_or_default();
        let is_accounted_for = summary.is_blank
            || self.fixed.contains(&index)
            || self.recorded.has_version(index)
            || self.recorded.completes(version, value);
        let governing = file.map_or(0, |file| self.case.governing_file(self.layout.input_of(version.path).name, file));
        Examined { summary, is_accounted_for, governing }
    }

    /// A version of the state that was read last. One that cannot be read is unknown, and an empty one is left out.
    fn value(&self, input: &PlannedInput, index: VersionIndex) -> Option<Value> {
        let (version, layout) = (&self.listed.versions[index], self.layout);
        let parsed = if layout.input_of(version.path).reader == input.reader {
            self.parsed[version.path].as_ref()?.1.clone()
        } else {
            let file = layout.repo.version(version.commit, layout.paths[version.path], version.blob).ok();
            file.and_then(|file| values::parse(&file.path, &file.content.bytes, input.reader))
        };
        let is_empty = self.examined[index]?.summary.is_blank;
        parsed.or_else(|| (!is_empty).then(|| Value::unknown("the file cannot be read")))
    }

    /// The inputs of the state that was read last.
    fn values(&self, inputs: &ByInput<VersionIndex>) -> BTreeMap<String, Value> {
        let mut values = self.elsewhere.clone();
        for (input, files) in self.layout.inputs.iter().zip(inputs) {
            let path = |version: &VersionIndex| self.layout.paths[self.listed.versions[*version].path];
            let (present, paths): (Vec<Value>, Vec<&str>) =
                files.iter().filter_map(|version| Some((self.value(input, *version)?, path(version)))).unzip();
            if !present.is_empty() {
                let value = match OneOrList::for_citation(input.citation, present) {
                    OneOrList::One(value) => value,
                    OneOrList::List(mut items) if self.is_one_bracketed_file(input, files) => items.remove(0),
                    OneOrList::List(items) => Value::list_of_files(items, &paths),
                };
                values.insert(input.name.to_owned(), value);
            }
        }
        values
    }

    /// Whether an input that looks like a glob is the name of its only file. Format 1 made a list of it.
    fn is_one_bracketed_file(&self, input: &PlannedInput, files: &[VersionIndex]) -> bool {
        matches!(files, [only] if self.layout.paths[self.listed.versions[*only].path] == input.citation.path)
            && self.layout.rules.last().is_some_and(|rule| self.case.rules[*rule].link.row.format > 1)
    }

    /// A rule can read the order of keys, so the same values are the same run only if the verdict is the same too.
    fn is_a_result_respelled(
        &self,
        inputs: &ByInput<VersionIndex>,
        values: &BTreeMap<String, Value>,
        budget: &mut Budget,
    ) -> bool {
        if self.results.is_empty() {
            return false;
        }
        let fingerprint = |version: &VersionIndex| self.examined[*version]?.summary.fingerprint;
        let fingerprints = inputs.iter().map(|files| files.iter().map(fingerprint).collect()).collect();
        self.recorded.with_values(&fingerprints).is_some_and(|result| {
            let mut all = result.bound.values.clone();
            let here = self.layout.inputs.iter().filter_map(|input| values.get_key_value(input.name));
            all.extend(here.map(|(name, value)| (name.clone(), value.clone())));
            budget.spend(self.case.trial(result.rule, &all)).is_none_or(|verdict| verdict == result.verdict())
        })
    }

    /// The verdict that recording the state would have given.
    fn verdict(&self, governing: usize, values: &BTreeMap<String, Value>, budget: &mut Budget) -> Verdict {
        let mut under =
            self.layout.rules_from(governing).iter().map(|rule| budget.spend(self.case.trial(*rule, values)));
        under.find(|verdict| *verdict != Some(Verdict::Undecidable)).flatten().unwrap_or(Verdict::Undecidable)
    }

    /// Another study, if other studies record all of these versions.
    fn recorder(&self, versions: &[VersionIndex]) -> Option<usize> {
        let mut recorders = versions.iter().map(|index| {
            let (version, repo) = (&self.listed.versions[*index], &self.layout.repo.name);
            self.case.judge.owners().recorder(repo, self.layout.paths[version.path], version.blob, self.case.index)
        });
        recorders.next()?.filter(|_| recorders.all(|recorder| recorder.is_some()))
    }

    /// Whether a state that another study records has no bearing on this one: it passes, or it is
    /// something that this rule cannot judge from before the seal or after a result.
    fn is_other_work(&self, state: &State, verdict: Verdict) -> bool {
        let (repo, history) = (&self.layout.repo.name, self.layout.repo.history());
        let follows = |file: &PinnedFile| file.repo == *repo && history.precedes(file.commit, state.commit);
        let answered = self.results.iter().find(|result| !result.shown.exploratory && result.verdict().is_answer());
        let is_outside = || {
            self.case.rules[0].comes_after(history, state.commit)
                || answered.is_some_and(|result| result.files().any(|file| follows(file)))
        };
        verdict == Verdict::Pass || verdict == Verdict::Undecidable && is_outside()
    }

    fn paths_to_report(&mut self, state: &State, unrecorded: &[VersionIndex]) -> Vec<&'a str> {
        let new = unrecorded.iter().filter(|version| self.reported.insert(**version));
        let paths: Vec<&str> = new.map(|version| self.layout.paths[self.listed.versions[*version].path]).collect();
        if paths.is_empty() { vec![self.layout.paths[state.changed]] } else { paths }
    }
}

/// Nothing orders the commits of two repositories, so the other inputs are taken from the first
/// confirmatory result that has them, or else as they are now.
fn inputs_elsewhere(case: &Case, results: &[JudgedResult], layout: &Layout) -> BTreeMap<String, Value> {
    let (rule, mut bound) = (&case.rules[layout.rules[0]], Bound::default());
    let plan = &rule.sealed.plan;
    for (name, citation) in plan.fresh_inputs().filter(|(_, citation)| citation.repo != layout.repo.name) {
        let mut confirmatory = results.iter().filter(|result| !result.shown.exploratory);
        let recorded = confirmatory.find_map(|result| result.inputs.get(name)).cloned();
        let now = || Some(OneOrList::for_files(citation, case.workspace.repos.files(citation).ok()?));
        if let Some(input) = recorded.or_else(now) {
            // An input that cannot be parsed stays unknown.
            let _ = bound.bind(&case.workspace.datasets, name, &input, plan.reader(name, rule.link.row.edition()));
        }
    }
    bound.values
}
