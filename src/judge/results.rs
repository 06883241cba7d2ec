//! Each recorded result, judged; and which of them is the headline.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::case::{Case, undecidable};
use super::model::{Evidence, StudyResult};
use super::{attempts, pins};
use crate::data::Origin;
use crate::finding::{Code, Fault, Finding, Severity};
use crate::gate::Verdict;
use crate::git::{PinnedFile, cited_path};
use crate::ledger::{Link, OneOrList, Pin, Recorded};
use crate::workspace::datasets::{Bound, Inputs, Read};

/// A result, with what the rest of the study's audit needs to know about it.
pub struct JudgedResult<'a> {
    pub link: &'a Link,
    pub recorded: &'a Recorded,
    pub shown: StudyResult,
    /// Indexes into the case's rules.
    pub governing: usize,
    pub rule: usize,
    /// The inputs that could be read.
    pub inputs: Inputs,
    pub bound: Bound,
    pub findings: Vec<Finding>,
}

impl JudgedResult<'_> {
    pub fn verdict(&self) -> Verdict {
        self.shown.judgement.verdict
    }

    pub fn is_readable(&self) -> bool {
        self.shown.timing.is_some()
    }

    pub fn has_passed(&self) -> bool {
        self.verdict().is_pass()
    }

    /// The files that could be read, each with its input's name.
    pub fn named_files(&self) -> impl Iterator<Item = (&str, &Arc<PinnedFile>)> {
        self.inputs.iter().flat_map(|(name, input)| input.as_slice().iter().map(|file| (name.as_str(), file)))
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<PinnedFile>> {
        self.named_files().map(|(_, file)| file)
    }

    /// The values that its working shows.
    pub fn reads(&self) -> BTreeMap<Origin, Read> {
        let outcomes = self.shown.judgement.subjects.iter().flat_map(|subject| &subject.criteria);
        let workings = outcomes.flat_map(|outcome| std::iter::once(&outcome.test).chain(&outcome.fails_if));
        self.bound.reads(workings.flat_map(|working| &working.clauses).flat_map(|clause| clause.reads.iter().copied()))
    }
}

/// Reads a result's pins: as they are shown, the inputs that could be read, and what there is to say about them.
pub fn open(case: &Case, recorded: &Recorded) -> (BTreeMap<String, OneOrList<Evidence>>, Inputs, Vec<Fault>) {
    let (mut shown, mut inputs, mut faults) = (BTreeMap::new(), Inputs::new(), Vec::new());
    for (name, pinned) in &recorded.inputs {
        let mut moved = None;
        let evidence = pinned.map(|pin| {
            let opened = pins::open(&case.workspace.repos, pin).map_err(|fault| faults.push(fault)).ok();
            if let Some((file, false)) = &opened {
                moved.get_or_insert_with(|| unreachable(pin, file.commit));
            }
            Evidence { pin: pin.clone(), file: opened.map(|(file, _)| file) }
        });
        faults.extend(moved);
        inputs.extend(evidence.try_map(|evidence| evidence.file.clone().ok_or(())).map(|files| (name.clone(), files)));
        shown.insert(name.clone(), evidence);
    }
    (shown, inputs, faults)
}

pub fn unreachable(pin: &Pin, read_at: crate::git::ObjectId) -> Fault {
    let (name, commit) = (cited_path(&pin.repo, &pin.path), pin.commit.short());
    let instead = if read_at == pin.commit {
        String::new()
    } else {
        format!("; the same content is read at {}", read_at.short())
    };
    let message = format!("`{name}` was pinned at {commit}, which this history does not reach{instead}");
    Fault::new(
        Code::CommitUnreachable,
        message,
        "a squash, a rebase or a shallow clone does this; merge commits keep pins reachable",
    )
}

/// A study's results in the order of their rows. Without a rule, none can be judged.
pub fn score_all<'a>(case: &Case<'a>) -> Vec<JudgedResult<'a>> {
    let rows = case.chain.results().filter(|_| !case.rules.is_empty());
    let mut results: Vec<JudgedResult> = rows.map(|(link, recorded)| score(case, link, recorded)).collect();
    attempts::number(case, &mut results);
    results
}

fn score<'a>(case: &Case<'a>, link: &'a Link, recorded: &'a Recorded) -> JudgedResult<'a> {
    let governing = case.rule_index(recorded.rule).unwrap_or(0);
    let (evidence, inputs, mut faults) = open(case, recorded);
    let unread = faults.iter().find(|fault| fault.code != Code::CommitUnreachable).cloned();
    let ruling = unread.map_or_else(|| case.decide(governing, &inputs), Err);
    faults.extend(ruling.as_ref().map_or_else(|fault| Some(fault.clone()), |ruling| ruling.limit()));
    let (timing, first_seen) =
        ruling.as_ref().ok().map(|ruling| case.timing_and_first_seen(ruling.rule, &inputs)).unzip();
    let (rule, judgement, bound) = match ruling {
        Ok(ruling) => (ruling.rule, ruling.judgement, ruling.bound),
        Err(fault) => (governing, undecidable(&fault.message), Bound::default()),
    };
    let under = |other: usize| match timing {
        Some(_) if other != rule => case.verdict(other, &inputs),
        _ => judgement.verdict,
    };
    let retracted = case.retracted.contains(&link.hash);
    let shown = StudyResult {
        line: link.line,
        attempt: 1,
        exploratory: recorded.exploratory,
        retracted,
        rule: case.rules[rule].link.line,
        governing: case.rules[governing].link.line,
        under: (0..case.rules.len()).map(|other| (case.rules[other].link.line, under(other))).collect(),
        judgement,
        timing: timing.map(|(timing, _)| timing),
        basis: timing.and_then(|(_, basis)| basis),
        first_seen: first_seen.flatten(),
        document_timing: None,
        inputs: evidence,
    };
    // Retracting is the way out for evidence that is gone for good. It is none for a row that lies.
    let excuse = |fault: Fault| match fault.code {
        Code::EvidenceMismatch => fault,
        _ if retracted => fault.with_severity(Severity::Disclosure),
        _ => fault,
    };
    let findings = faults.into_iter().map(|fault| excuse(fault).at(&case.chain.span(link.line))).collect();
    JudgedResult { link, recorded, shown, governing, rule, inputs, bound, findings }
}

/// The index of the headline among the confirmatory results that stand. One that cannot be read may be
/// a failure, so no later result takes its place.
pub fn headline(results: &[JudgedResult], stands: impl Fn(&JudgedResult) -> bool) -> Option<usize> {
    let candidates = || results.iter().enumerate().filter(|(_, result)| !result.shown.exploratory && stands(result));
    let settles = |result: &JudgedResult| {
        !result.is_readable() || result.verdict().is_answer() && result.rule == result.governing
    };
    let found = candidates().find(|(_, result)| settles(result));
    let found = found.or_else(|| candidates().find(|(_, result)| result.verdict().is_answer()));
    found.or_else(|| candidates().next_back()).map(|(index, _)| index)
}
