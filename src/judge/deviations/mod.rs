//! A study's deviations from its plan, each with the verdict with it and without it.

pub mod model;
mod seen;

use std::collections::BTreeSet;

use self::model::{Deviation, DeviationKind, Deviations, Effect, Seen};
use self::seen::Outputs;
use super::case::Case;
use super::edits::Edited;
use super::model::{Change, Unrecorded};
use super::results::{self, JudgedResult};
use super::states::Unaccounted;
use super::{blind_spots, disclosures, plans, study};
use crate::finding::{Code, Finding};
use crate::gate::Verdict;
use crate::git::{Citation, OWN, cited_path};
use crate::ledger::{Link, OneOrList};
use crate::text::listed;

/// The most files that one unrecorded run names.
const NAMED: usize = 4;

/// A study whose results are judged and whose findings are all made.
pub struct Judged<'c, 'a> {
    pub case: &'c Case<'a>,
    pub results: &'c [JudgedResult<'a>],
    pub headline: Option<&'c JudgedResult<'a>>,
    pub findings: &'c [Finding],
}

impl Judged<'_, '_> {
    pub fn deviations(&self, edits: Vec<Edited>, unaccounted: &Unaccounted) -> Deviations {
        if self.case.rules.is_empty() {
            return Deviations { all: Vec::new(), may_be_more: self.has_doubtful_rows() };
        }
        let may_be_more = self.has_doubtful_rows() || self.has_gap_in_history();
        let outputs = Outputs::new(self.case, self.results, &unaccounted.files, may_be_more);
        let mut all: Vec<Deviation> = (1..self.case.rules.len()).map(|rule| self.amendment(rule, &outputs)).collect();
        all.extend(self.results.iter().filter_map(|result| self.changed_input(result)));
        all.extend(self.case.chain.corrections().filter_map(|(link, corrected)| {
            let retracted = self.case.chain.link(corrected.retract?)?.line;
            let index = self.results.binary_search_by_key(&retracted, |result| result.link.line).ok()?;
            Some(self.retraction(link, &self.results[index]))
        }));
        all.sort_by_key(|deviation| deviation.line);
        all.extend(edits.into_iter().map(|edit| edited_document(edit, &outputs)));
        all.extend(unaccounted.files.chunk_by(Unrecorded::is_of_the_same_state).map(|files| self.unrecorded(files)));
        all.extend(unaccounted.across_repos.as_deref().map(unrecorded_across_repos));
        Deviations { all, may_be_more }
    }

    fn has_doubtful_rows(&self) -> bool {
        let codes = [Code::ChainBroken, Code::LedgerRewritten, Code::RewriteDisclosed, Code::NotJudged];
        !self.case.chain.findings.is_empty() || self.findings.iter().any(|finding| codes.contains(&finding.code))
    }

    fn has_gap_in_history(&self) -> bool {
        let (case, rules) = (self.case, || self.case.rules.iter().map(|rule| rule.sealed));
        let inputs: BTreeSet<&Citation> = rules().flat_map(|rule| rule.plan.fresh_inputs()).map(|own| own.1).collect();
        let documents = rules().flat_map(|rule| &rule.documents).map(|pin| pin.repo.as_str());
        let repos: BTreeSet<&str> =
            inputs.iter().map(|input| input.repo.as_str()).chain(documents).chain([OWN]).collect();
        repos.iter().any(|name| !case.workspace.repos.get(name).is_ok_and(|repo| repo.history().is_complete()))
            || inputs.iter().any(|input| blind_spots::out_of_reach(case, input).is_some())
    }

    fn would_be(&self, verdict: Verdict) -> Effect {
        Effect::WouldBe(study::trusted(verdict, self.findings))
    }

    fn is_headline(&self, result: &JudgedResult) -> bool {
        self.headline.is_some_and(|headline| headline.link.line == result.link.line)
    }

    /// The verdict if this result were the headline.
    fn effect_of(&self, result: &JudgedResult) -> Effect {
        match () {
            () if self.is_headline(result) => Effect::Stands,
            () if result.is_readable() => self.would_be(result.verdict()),
            () => Effect::Unshown,
        }
    }

    fn amendment(&self, index: usize, outputs: &Outputs) -> Deviation {
        let rules = &self.case.rules;
        let (seen, seen_because) = outputs.before_amendment(index);
        let (with, without) = (self.under(index), self.under(index - 1));
        let note = match self.headline {
            None => Some("No confirmatory result stands.".to_owned()),
            Some(headline) if !headline.is_readable() => Some("The evidence cannot be read.".to_owned()),
            Some(headline) if headline.rule != index => Some(format!(
                "The study's verdict comes from the rule in row {}, not from this one.",
                headline.shown.rule
            )),
            Some(_) if without == Effect::Unshown => Some("No result records the earlier rule's inputs.".to_owned()),
            Some(_) => None,
        };
        let mut changes = plans::changes(rules[index - 1].sealed, rules[index].sealed);
        if changes.is_empty() {
            changes.push(change("the plan", "as sealed before", "sealed again, unchanged"));
        }
        let (kind, line) = (DeviationKind::Amendment, Some(rules[index].link.line));
        Deviation {
            kind,
            line,
            reason_line: line,
            changes,
            commits: Vec::new(),
            seen,
            seen_because,
            with,
            without,
            note,
        }
    }

    /// A rule's verdict on the headline; or, if it reads other files, on the result that would be its own headline.
    fn under(&self, rule: usize) -> Effect {
        let Some(headline) = self.headline else { return Effect::Stands };
        if headline.rule == rule {
            return Effect::Stands;
        }
        let plan = |rule: usize| &self.case.rules[rule].sealed.plan;
        let has_its_inputs = |result: &JudgedResult| {
            plan(rule).fresh_inputs().all(|(name, input)| plan(result.governing).inputs.get(name) == Some(input))
        };
        let own = || results::headline(self.results, |result| !result.shown.retracted && has_its_inputs(result));
        let result = Some(headline).filter(|headline| has_its_inputs(headline)).or_else(|| Some(&self.results[own()?]));
        match result.filter(|result| result.is_readable()) {
            Some(result) => self.would_be(result.shown.under[rule].1),
            None => Effect::Unshown,
        }
    }

    fn changed_input(&self, result: &JudgedResult) -> Option<Deviation> {
        let changed: Vec<_> = disclosures::changed_inputs(self.case, result).collect();
        let as_change = |(name, planned, taken): &(&String, &Citation, String)| {
            change(format!("input {name}"), planned.to_string(), taken.replace('`', ""))
        };
        let changes: Vec<Change> = changed.iter().map(as_change).collect();
        changes.first()?;
        let as_planned = self.verdict_as_planned(result, changed.iter().map(|(name, planned, _)| (*name, *planned)));
        let notes = [
            result.shown.exploratory.then_some("This result is exploratory."),
            (!self.is_headline(result)).then_some("This result is not the one that gives the study's verdict."),
            as_planned.is_none().then_some("The planned files are missing or cannot be read."),
        ];
        Some(Deviation {
            kind: DeviationKind::ChangedInput,
            line: Some(result.link.line),
            reason_line: Some(result.link.line),
            changes,
            commits: Vec::new(),
            seen: Seen::Yes,
            seen_because: "The change is on record only from when the result was recorded.".to_owned(),
            with: self.effect_of(result),
            without: as_planned.map_or(Effect::Unshown, |verdict| self.would_be(verdict)),
            note: Some(notes.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|note| !note.is_empty()),
        })
    }

    /// The verdict with the planned files, as they were at the result's commit, or else as they are now.
    fn verdict_as_planned<'p>(
        &self,
        result: &JudgedResult,
        planned: impl Iterator<Item = (&'p String, &'p Citation)>,
    ) -> Option<Verdict> {
        let mut inputs = Some(result.inputs.clone()).filter(|_| result.is_readable())?;
        for (name, citation) in planned {
            let repo = self.case.workspace.repos.get(&citation.repo).ok()?;
            let taken = result.inputs.get(name)?.as_slice().iter().find(|file| file.repo == citation.repo);
            let mut commits = taken.map(|file| file.commit).into_iter().chain(repo.pinned);
            let files = commits.find_map(|commit| repo.files(commit, citation).ok())?;
            inputs.insert(name.clone(), OneOrList::for_files(citation, files));
        }
        Some(self.case.decide(result.governing, &inputs).ok()?.judgement.verdict)
    }

    fn retraction(&self, correction: &Link, retracted: &JudgedResult) -> Deviation {
        let line = retracted.link.line;
        let restored = results::headline(self.results, |result| !result.shown.retracted || result.link.line == line);
        let without = restored.map_or(Effect::Stands, |index| self.effect_of(&self.results[index]));
        let role = if retracted.shown.exploratory { "exploratory " } else { "" };
        let verdict = verdict_in_words(retracted.verdict(), retracted.is_readable());
        let what = format!("the {role}result in row {line} ({verdict})");
        Deviation {
            kind: DeviationKind::Retraction,
            line: Some(correction.line),
            reason_line: Some(correction.line),
            changes: vec![change(what, "stands as recorded", "set aside")],
            commits: Vec::new(),
            seen: Seen::Yes,
            seen_because: format!("It follows the {role}result in row {line}."),
            with: Effect::Stands,
            without,
            note: (without == Effect::Unshown).then(|| "The retracted evidence cannot be read.".to_owned()),
        }
    }

    /// `files` are those of one state.
    fn unrecorded(&self, files: &[Unrecorded]) -> Deviation {
        let run = &files[0];
        let names: Vec<String> = files.iter().map(|file| cited_path(&file.repo, &file.path)).collect();
        let verdict = verdict_in_words(run.verdict, run.is_readable);
        let done = format!("the run at {} ({verdict}) is in no row", run.commit.short());
        let (without, note) = self.had_it_been_recorded(run);
        Deviation {
            commits: vec![(run.repo.clone(), run.commit)],
            ..unrecorded_run(change(listed(&names, NAMED), "every run is recorded", done), without, note)
        }
    }

    /// The first answer stands, so a run would have given the verdict only if it came before the headline.
    fn had_it_been_recorded(&self, run: &Unrecorded) -> (Effect, &'static str) {
        let instead = (self.would_be(run.verdict), "Recorded in its turn, this run would have given the verdict.");
        let no_change = (Effect::Stands, "Recorded in its turn, this run would not have given the verdict.");
        let unordered = (Effect::Unshown, "History does not order this run against the recorded one.");
        let history = self.case.workspace.repos.get(&run.repo).map(|repo| repo.history());
        match (self.headline, history) {
            _ if !run.is_readable => (Effect::Unshown, "This run cannot be read."),
            (None, _) => instead,
            (Some(_), _) if !run.verdict.is_answer() => no_change,
            (Some(headline), _) if headline.is_readable() && !headline.verdict().is_answer() => instead,
            (Some(headline), Ok(history)) => {
                let fresh = self.case.fresh(headline.rule, &headline.inputs);
                let pins: BTreeSet<_> =
                    fresh.iter().filter(|own| own.1.repo == run.repo).map(|own| own.1.commit).collect();
                match () {
                    () if pins.is_empty() => unordered,
                    () if pins.iter().all(|pin| history.precedes(run.commit, *pin)) => instead,
                    () if pins.iter().all(|pin| *pin == run.commit) => self.beside(headline, run),
                    () if pins.iter().all(|pin| history.precedes(*pin, run.commit)) => no_change,
                    () => unordered,
                }
            }
            (Some(_), Err(_)) => unordered,
        }
    }

    /// Of a run in the very commit that the headline pins. If that took other files than planned, it displaced the run.
    fn beside(&self, headline: &JudgedResult, run: &Unrecorded) -> (Effect, &'static str) {
        if disclosures::changed_inputs(self.case, headline).next().is_some() {
            (self.would_be(run.verdict), "Other files of the same commit were recorded in its place.")
        } else {
            (Effect::Unshown, "This run and the recorded one are in the same commit.")
        }
    }
}

fn edited_document(Edited { change, repo, commits, amendment }: Edited, outputs: &Outputs) -> Deviation {
    let (seen, seen_because) = outputs.before_edit(&repo, &commits);
    let last = commits.last().copied();
    let place = last.map(|commit| format!(", last changed at {}", commit.short())).unwrap_or_default();
    let frozen = amendment.map(|line| format!(" The amendment in row {line} puts this edit on record."));
    Deviation {
        kind: DeviationKind::EditedDocument,
        line: None,
        reason_line: amendment,
        changes: vec![Change { to: change.to.map(|done| done + &place), ..change }],
        commits: last.map(|commit| (repo, commit)).into_iter().collect(),
        seen,
        seen_because,
        with: Effect::Stands,
        without: Effect::DoesNotApply,
        note: Some(format!("No verdict is computed from a document.{}", frozen.unwrap_or_default())),
    }
}

fn unrecorded_across_repos(message: &str) -> Deviation {
    let change = change("inputs in several repositories", "every run is recorded", message.replace('`', ""));
    Deviation {
        seen: Seen::Unshown,
        seen_because: "Nothing orders the commits of two repositories.".to_owned(),
        ..unrecorded_run(change, Effect::Unshown, "History does not show that these files stood together.")
    }
}

fn unrecorded_run(change: Change, without: Effect, note: &str) -> Deviation {
    Deviation {
        kind: DeviationKind::UnrecordedRun,
        line: None,
        reason_line: None,
        changes: vec![change],
        commits: Vec::new(),
        seen: Seen::Yes,
        seen_because: "The run's own output was committed.".to_owned(),
        with: Effect::Stands,
        without,
        note: Some(note.to_owned()),
    }
}

fn verdict_in_words(verdict: Verdict, is_readable: bool) -> &'static str {
    if is_readable { verdict.word() } else { "cannot be read" }
}

pub fn change(what: impl Into<String>, planned: impl Into<String>, done: impl Into<String>) -> Change {
    Change { what: what.into(), from: Some(planned.into()), to: Some(done.into()) }
}
