//! The words that stand beside a pass that is not clean. The terminal and the site take them from here, so they agree.

use serde::Serialize;

use super::model::{State, Study, StudyResult, Timing};
use crate::finding::{Code, Finding};
use crate::gate::Verdict;
use crate::project::plan::Plan;

/// Empty for a clean pass, and for every verdict that is no pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Qualifiers {
    /// The timing, unless it is prospective. It is kept apart for the places that show a timing anyway.
    pub timing: Option<&'static str>,
    /// Such as "with disclosures".
    pub others: Vec<&'static str>,
}

impl Qualifiers {
    /// A withdrawn study has none, since "withdrawn" stands beside its verdict already.
    pub fn of_study(study: &Study) -> Self {
        let is_standing_pass = study.verdict == Verdict::Pass && study.state != State::Withdrawn;
        let headline = study.headline().filter(|_| is_standing_pass);
        headline.map(|headline| Self::of_result(study, headline)).unwrap_or_default()
    }

    /// A result never reads as a clean pass unless its study is one.
    pub fn of_result(study: &Study, result: &StudyResult) -> Self {
        if result.judgement.verdict != Verdict::Pass {
            return Self::default();
        }
        let timing = match result.timing {
            Some(Timing::Prospective) => None,
            Some(Timing::Unknown) | None => Some("timing unknown"),
            Some(timing) => Some(timing.word()),
        };
        if study.is_clean() {
            return Self { timing, others: Vec::new() };
        }
        let is_headline = study.headline().is_some_and(|headline| headline.line == result.line);
        let is_said_by_timing = |code: &Code| *code == Code::NotProspective && timing.is_some();
        let candidates = [
            (!is_headline && study.verdict != Verdict::Pass, "not the study's verdict"),
            (study.state == State::Withdrawn, "withdrawn"),
            (wording_before_amendment(study, result).is_some(), "amended since"),
            (!study.disclosures().iter().all(is_said_by_timing), "with disclosures"),
            (study.findings.iter().any(Finding::is_error), "with errors"),
        ];
        let mut others: Vec<_> = candidates.into_iter().filter_map(|(holds, words)| holds.then_some(words)).collect();
        if timing.is_none() && others.is_empty() {
            others.push("not clean");
        }
        Self { timing, others }
    }

    pub fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    pub fn all(&self) -> impl Iterator<Item = &'static str> {
        self.timing.into_iter().chain(self.others.iter().copied())
    }
}

/// The plan that judged a result, if a later amendment has given the study another title or claim.
pub fn wording_before_amendment<'a>(study: &'a Study, result: &StudyResult) -> Option<&'a Plan> {
    let plan = &study.rule(result.rule)?.plan;
    (plan.title != study.plan.title || plan.claim != study.plan.claim).then_some(plan)
}
