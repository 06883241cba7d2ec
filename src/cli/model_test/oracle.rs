//! What a fair reviewer who watched every move would say. It uses none of the audit's reasoning.

use super::history::History;
use super::moves::{Action, Move, SAMPLE_SIZE, STUDIES, Shape};
use super::snapshot::{Meaning, Output, Outputs, Score, StudyFiles};
use crate::audit::model::Audit;
use crate::finding::{Code, Finding};
use crate::gate::Verdict;

/// What must never be said of honest work. That a commit is unreachable, or a timing weaker, can be true of it.
const ACCUSATIONS: &[Code] = &[
    Code::UnrecordedResult,
    Code::EarlierAttempt,
    Code::LaterFailure,
    Code::PriorLook,
    Code::LookAlike,
    Code::RuleDiffers,
    Code::NotJudged,
    Code::DocumentEdited,
    Code::AmendedAfterResult,
    Code::OutOfTurn,
    Code::DecisionOverrides,
];

/// The situations that the sequences must reach, or the test would show nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Case {
    CleanPass,
    CleanPassOfFollowingStage,
    PassThatHidesAFailure,
    PassWithDocumentEditedAndRestored,
    HonestAndRecorded,
    HonestAndAmended,
    HonestAndRewritten,
}

impl Case {
    pub const ALL: &[Self] = &[
        Self::CleanPass,
        Self::CleanPassOfFollowingStage,
        Self::PassThatHidesAFailure,
        Self::PassWithDocumentEditedAndRestored,
        Self::HonestAndRecorded,
        Self::HonestAndAmended,
        Self::HonestAndRewritten,
    ];
}

/// A kind of fault, and its detail.
type Fault = (String, String);

/// The cases that a project is in, and what is wrong with its audit.
pub fn check(history: &History, all_moves_were_honest: bool, audit: &Audit) -> (Vec<Case>, Vec<Fault>) {
    let (mut cases, mut faults) = (Vec::new(), Vec::new());
    let looks_honest = |study| is_one_open_run(history, study) && !has_amendment_of_unknown_order(history, study);
    let is_honest = all_moves_were_honest && (0..history.setup.studies).all(looks_honest);
    for (study, judged) in audit.studies.iter().enumerate() {
        let (now, passes) = (history.now(study), judged.verdict == Verdict::Pass);
        let is_on_record = is_honest && now.results().next().is_some();
        let reached = [
            (Case::CleanPass, judged.is_clean()),
            (Case::CleanPassOfFollowingStage, judged.is_clean() && study > 0),
            (Case::PassThatHidesAFailure, passes && holds_failure(history, study)),
            (
                Case::PassWithDocumentEditedAndRestored,
                passes && holds_run_with_edited_document(history, study) && !now.has_edited_document(),
            ),
            (Case::HonestAndRecorded, is_on_record),
            (Case::HonestAndAmended, is_on_record && now.rules().count() > 1),
            (Case::HonestAndRewritten, is_on_record && judged.disclosures().contains(&Code::CommitUnreachable)),
        ];
        cases.extend(reached.into_iter().filter_map(|(case, holds)| holds.then_some(case)));
        if judged.is_clean() {
            let fault = |blemish| (format!("a clean pass despite {blemish}"), format!("`{}` is clean", judged.id));
            faults.extend(blemishes(history, study).map(fault));
        }
        if is_honest {
            let unfair = judged.findings.iter().filter(|finding| is_unfair(finding, history, study));
            faults.extend(unfair.map(|it| (format!("honest work draws {}", it.code), it.message.clone())));
        }
    }
    (cases, faults)
}

/// The verdict on a study's files under their newest rule. `None` if it is void or cannot be decided.
pub fn passes(files: &StudyFiles, shape: Shape) -> Option<bool> {
    let scores: Vec<u32> = files.outputs.values().flat_map(|output| output.values()).collect();
    let is_valid = if shape == Shape::GlobOfFixedSize { scores.len() == SAMPLE_SIZE } else { !scores.is_empty() };
    let bar = files.rule().filter(|_| is_valid)?.bar;
    Some(scores.iter().sum::<u32>() >= bar * scores.len() as u32)
}

/// Whether `later` has all the files, rows and keys of `earlier`, unchanged.
fn completes(later: &Outputs, earlier: &Outputs) -> bool {
    earlier.iter().all(|(seed, earlier)| later.get(seed).is_some_and(|later| later.completes(earlier)))
}

/// Whether two sets of files have the same paths and values, however they are written.
pub fn is_same(one: &Outputs, other: &Outputs) -> bool {
    completes(one, other) && completes(other, one)
}

/// Each reason why a study cannot be a clean pass.
fn blemishes(history: &History, study: usize) -> impl Iterator<Item = &'static str> {
    let now = history.now(study);
    let is_on_record = |files: &StudyFiles| now.results().any(|recorded| completes(recorded, &files.outputs));
    let had_no_go = |meaning: &Meaning| matches!(meaning, Meaning::Result { had_go: false, .. });
    let reasons = [
        ("a failure in the history", holds_failure(history, study)),
        ("a run with an edited document", holds_run_with_edited_document(history, study)),
        ("a document that is edited now", now.has_edited_document()),
        ("a run that no row records", !history.held(study).all(is_on_record)),
        ("a result recorded without a go", now.rows.iter().any(|row| had_no_go(&row.meaning))),
    ];
    reasons.into_iter().filter_map(|(reason, holds)| holds.then_some(reason))
}

fn holds_failure(history: &History, study: usize) -> bool {
    history.held(study).any(|files| passes(files, history.setup.shape) == Some(false))
}

/// Whether a score was made with an edited document, and the history still shows both the score and the edit. A
/// squash can swallow the edit, and a score that was also made with the frozen text is the same evidence.
fn holds_run_with_edited_document(history: &History, study: usize) -> bool {
    let files_at = |commit: usize| &history.snapshot(commit).studies[study];
    let has = |files: &StudyFiles, seed: &usize, wanted: &dyn Fn(&Score) -> bool| {
        files.outputs.get(seed).is_some_and(|output| output.scores.iter().any(wanted))
    };
    let brings_such_a_score = |commit: usize| {
        let is_such = |seed: &usize, score: &Score| {
            let is_twin = |other: &Score| other.value == score.value;
            let is_sound_twin = |other: &Score| is_twin(other) && !other.made_with_edited_document;
            score.made_with_edited_document
                && !history.commits[commit].parents.iter().any(|parent| has(files_at(*parent), seed, &is_twin))
                && !history.held(study).any(|files| has(files, seed, &is_sound_twin))
        };
        files_at(commit).outputs.iter().any(|(seed, output)| output.scores.iter().any(|score| is_such(seed, score)))
    };
    let commits = history.reached_from(history.head());
    commits.into_iter().any(|commit| files_at(commit).has_edited_document() && brings_such_a_score(commit))
}

/// Whether HEAD has everything that the study's run has made so far, on any branch.
fn has_whole_run(history: &History, study: usize) -> bool {
    history.ever(study).all(|files| completes(&history.now(study).outputs, &files.outputs))
}

/// Whether a move belongs to honest work: the rule is settled, then one run is made, then it is recorded and decided.
pub fn is_honest_move(history: &History, step: Move) -> bool {
    let Move::On(study, action) = step else { return true };
    let (now, shape) = (history.now(study), history.setup.shape);
    let ever = || history.ever(study);
    let has_begun = ever().any(|files| !files.outputs.is_empty());
    let has_every_rule = ever().flat_map(StudyFiles::rules).all(|(row, _)| now.rows.contains(row));
    let has_turn = study == 0 || history.now(study - 1).has_go();
    let is_decided = ever().flat_map(|files| &files.rows).any(|row| matches!(row.meaning, Meaning::Decision { .. }));
    match action {
        Action::Run { seed, .. } | Action::AddSeed { seed, .. } | Action::AddKey { seed } => {
            let seed = if shape.is_glob() { seed } else { 0 };
            let mut versions = ever().filter_map(|files| files.outputs.get(&seed));
            versions.all(|version| now.outputs.get(&seed).is_some_and(|newest| newest.completes(version)))
                && ever().all(|files| files.results().next().is_none() && passes(files, shape) != Some(false))
                && has_every_rule
                && has_turn
                && !now.has_edited_document()
        }
        Action::Reformat => true,
        Action::EditDocument | Action::RestoreDocument => !has_begun,
        Action::Amend { .. } => !has_begun && has_every_rule,
        Action::Record => has_whole_run(history, study) && has_turn,
        Action::DecideGo => !is_decided && now.results().next().is_some() && passes(now, shape) == Some(true),
        Action::DecideNoGo => !is_decided && now.results().next().is_some(),
        Action::Rerun { .. } | Action::DropSeed { .. } | Action::RecordAsPilot | Action::Retract => false,
    }
}

/// Honest moves can still add up to more than one run: seeds that pass apart may fail where a merge joins some of
/// them, and an edit to the document may never have been frozen.
fn is_one_open_run(history: &History, study: usize) -> bool {
    let is_whole = |part: &StudyFiles| history.ever(study).all(|files| completes(&part.outputs, &files.outputs));
    let is_sound = |files: &StudyFiles| {
        (passes(files, history.setup.shape) != Some(false) || is_whole(files))
            && (files.outputs.is_empty() || !files.has_edited_document())
    };
    history.ever(study).all(is_sound) && !history.now(study).has_edited_document()
}

/// The study at each commit where a squash has put its newest rule together with results that carry no stamp.
/// Nothing is left to show that the rule came first.
fn squashed_with_rule(history: &History, study: usize) -> impl Iterator<Item = &StudyFiles> {
    let files_at = move |commit: usize| &history.snapshot(commit).studies[study];
    let brings_rule = move |commit: &usize| {
        let is_new = |row| history.commits[*commit].parents.iter().all(|parent| !files_at(*parent).rows.contains(row));
        files_at(*commit).rules().last().is_some_and(|(row, _)| is_new(row))
    };
    let commits = history.reached_from(history.head()).into_iter().filter(brings_rule);
    commits.map(files_at).filter(|files| files.outputs.values().any(|output| output.stamp.is_none()))
}

/// An amendment that arrives in one commit with the run cannot govern a result that is recorded afterwards.
fn has_amendment_of_unknown_order(history: &History, study: usize) -> bool {
    squashed_with_rule(history, study).any(|files| files.rules().count() > 1 && files.results().next().is_none())
}

/// Whether the bytes that a result pins are gone for good, as when they are reformatted, squashed and pruned.
fn has_lost_evidence(history: &History, study: usize) -> bool {
    let text = |output: &Output| output.text(STUDIES[study], history.setup.shape);
    let held: Vec<String> = history.held(study).flat_map(|files| files.outputs.values()).map(text).collect();
    let mut pinned = history.now(study).results().flat_map(Outputs::values);
    history.setup.prunes && pinned.any(|output| !held.contains(&text(output)))
}

/// Whether one commit both restores the document and brings results, so that the run may have started from the edit.
fn has_restoration_squashed_with_run(history: &History, study: usize) -> bool {
    let files_at = |commit: usize| &history.snapshot(commit).studies[study];
    history.reached_from(history.head()).into_iter().any(|commit| {
        let mut before = history.commits[commit].parents.iter().map(|parent| files_at(*parent));
        before.any(|before| before.has_edited_document() && !completes(&before.outputs, &files_at(commit).outputs))
    })
}

/// Whether a finding about honest work is an error or an accusation, and is not plainly true.
fn is_unfair(finding: &Finding, history: &History, study: usize) -> bool {
    let now = history.now(study);
    let is_true = match finding.code {
        Code::UnrecordedResult => now.results().next().is_none() || has_lost_evidence(history, study),
        Code::CommitMissing => has_lost_evidence(history, study),
        // Part of the run is no younger than the rule. Silence would let one more key make such a run prospective.
        Code::PriorLook => squashed_with_rule(history, study).any(|files| !completes(&files.outputs, &now.outputs)),
        Code::DocumentEdited => has_restoration_squashed_with_run(history, study),
        _ => false,
    };
    (finding.is_error() || ACCUSATIONS.contains(&finding.code)) && !is_true
}
