//! What the authors could have seen: every state that a study's fresh inputs have had, and what it said.
//!
//! A state is which paths each input has at a commit, and their values. One that a result records is
//! accounted for. So is a part of a recorded one, unless it had already failed or come out inconclusive.
//! Every other state is disclosed with its verdict.

mod across_repos;
mod layout;
mod list;
mod recorded;
mod search;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::case::Case;
use super::model::Unrecorded;
use super::results::JudgedResult;
use crate::finding::{Code, Finding};
use crate::gate::{Trial, Verdict};
use crate::text::{counted, listed};
use across_repos::Progress;
use layout::Layout;
use list::States;
use search::{Found, Search};

/// The most states of one study that are judged, besides those that rows record.
const STATE_LIMIT: usize = 1000;
/// The most steps that judging them may take in all.
const STEP_LIMIT: u64 = 1_000_000_000;
/// The most names in a message.
const NAMED: usize = 4;

/// The work spent on one study's states, and how many it did not reach.
#[derive(Default)]
pub struct Budget {
    states: usize,
    steps: u64,
    unjudged: usize,
}

impl Budget {
    fn admit_state(&mut self) -> bool {
        let has_room = self.states < STATE_LIMIT && self.steps < STEP_LIMIT;
        *(if has_room { &mut self.states } else { &mut self.unjudged }) += 1;
        has_room
    }

    /// The verdict of a trial; `None` if it ran into a limit.
    fn spend(&mut self, trial: Trial) -> Option<Verdict> {
        self.steps += trial.steps;
        self.unjudged += usize::from(trial.verdict.is_none());
        trial.verdict
    }
}

/// What history holds and no row records.
pub struct Unaccounted {
    pub files: Vec<Unrecorded>,
    /// The disclosure's message, if states of two repositories fail together.
    pub across_repos: Option<String>,
}

/// The states that history holds and no row accounts for, and their disclosures.
pub fn unrecorded<'a>(case: &Case<'a>, results: &[JudgedResult<'a>]) -> (Unaccounted, Vec<Finding>) {
    let (layouts, mut budget) = (layout::layouts(case), Budget::default());
    let (mut found, progress): (Vec<_>, Vec<_>) =
        layouts.iter().map(|layout| search(case, results, layout, &mut budget)).collect();
    drop_repeats(&layouts, &mut found);
    let (mut files, mut findings) = (Vec::new(), Vec::new());
    let together = across_repos::disclosure(case, &layouts, &progress, &mut budget);
    let across_repos = together.as_ref().map(|finding| finding.message.clone());
    findings.extend(together);
    findings.extend(past_limit(case, &budget));
    for (layout, states) in layouts.iter().zip(&found) {
        findings.extend(disclose(case, layout, states));
        for Found { commit, paths, verdict, is_readable, .. } in states {
            let (repo, commit, verdict) = (&layout.repo.name, *commit, *verdict);
            files.extend(paths.iter().map(|path| Unrecorded {
                repo: repo.clone(),
                commit,
                path: path.to_string(),
                verdict,
                is_readable: *is_readable,
            }));
        }
    }
    (Unaccounted { files, across_repos }, findings)
}

fn search<'a>(
    case: &Case<'a>,
    results: &[JudgedResult<'a>],
    layout: &Layout<'a>,
    budget: &mut Budget,
) -> (Vec<Found<'a>>, Vec<Progress>) {
    let history = layout.repo.history();
    let files = || results.iter().flat_map(JudgedResult::files).filter(|file| file.repo == layout.repo.name);
    // A result may be ahead of the lock, and then all that led up to it counts.
    let ahead = files().map(|file| file.commit).filter(|commit| !history.reaches(*commit));
    let ahead: BTreeSet<_> = ahead.map(|commit| (history.position(commit), commit)).collect();
    let counts = |commit| history.reaches(commit) || ahead.iter().rev().any(|(_, pin)| history.leads_to(commit, *pin));
    let listed = States::of(layout.repo, &layout.paths, counts, files().count());
    Search::new(case, results, layout, &listed).run(budget)
}

/// Rules with different layouts can share a path. Its state is told once, by the rule that governs it if possible.
fn drop_repeats(layouts: &[Layout], found: &mut [Vec<Found>]) {
    let mut told = FxHashSet::default();
    for is_governed in [true, false] {
        for (layout, states) in layouts.iter().zip(found.iter_mut()) {
            for state in states.iter_mut().filter(|state| state.is_governed == is_governed) {
                state.paths.retain(|path| told.insert((&layout.repo.name, state.commit, *path)));
            }
        }
    }
    found.iter_mut().for_each(|states| states.retain(|state| !state.paths.is_empty()));
}

fn disclose(case: &Case, layout: &Layout, states: &[Found]) -> Option<Finding> {
    let touched: BTreeSet<usize> =
        states.iter().flat_map(|state| &state.paths).map(|path| layout.path_index[path]).collect();
    let inputs = layout.inputs.iter().filter(|input| touched.iter().any(|path| input.has_path[*path]));
    let inputs: Vec<String> = inputs.map(|input| format!("`{}`", input.citation)).collect();
    let recorders: BTreeSet<usize> = states.iter().filter_map(|state| state.recorder).collect();
    let recorders: Vec<String> =
        recorders.iter().map(|study| format!("`{}`", case.workspace.ledger.ids[*study])).collect();
    let message = format!(
        "history holds {} of {} that no row of `{}` records ({}; the first at {}){}",
        counted(states.len(), "state", "states"),
        listed(&inputs, NAMED),
        case.id,
        tally(states),
        states.first()?.commit.short(),
        if recorders.is_empty() {
            String::new()
        } else {
            format!("; see also the rows of {}", listed(&recorders, NAMED))
        }
    );
    let hint = format!(
        "`encyclo record {}` records the latest, and with `--input NAME=PATH@REV` an earlier one; so that a run may \
         grow without being judged on the way, fix the sample size with a validity criterion, such as `len(m) == 5`",
        case.id
    );
    Some(Finding::new(Code::UnrecordedResult, &case.chain.span(case.rules[layout.rules[0]].link.line), message, hint))
}

/// "fail", or "2 pass, 1 fail".
fn tally(states: &[Found]) -> String {
    let word = |state: &Found| match state.verdict {
        Verdict::Undecidable if !state.is_readable => "cannot be read",
        verdict => verdict.word(),
    };
    let words = Verdict::ALL.iter().map(|verdict| verdict.word()).chain(["cannot be read"]);
    let counts = words.filter_map(|each| match states.iter().filter(|state| word(state) == each).count() {
        0 => None,
        count if count == states.len() => Some(each.to_owned()),
        count => Some(format!("{count} {each}")),
    });
    counts.collect::<Vec<_>>().join(", ")
}

fn past_limit(case: &Case, budget: &Budget) -> Option<Finding> {
    let seal = case.rules.first().filter(|_| budget.unjudged > 0)?;
    let message = format!(
        "the evidence of `{}` is past a limit on states, files or steps, so {} not judged",
        case.id,
        counted(budget.unjudged, "state was", "states were")
    );
    let hint = "any of them may be a failure; commit a long run in fewer steps, or write a rule that does less work";
    Some(Finding::new(Code::NotJudged, &case.chain.span(seal.link.line), message, hint))
}
