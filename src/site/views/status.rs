//! A verdict as it is shown everywhere: a shape, a word, and which attempt it was.

use std::borrow::Cow;

use serde::Serialize;

use crate::audit::model::{Audit, Entry, State, Study};
use crate::gate::Verdict;

#[derive(Serialize)]
pub struct Status {
    /// The class that gives it its shape and colour.
    pub shape: &'static str,
    pub word: Cow<'static, str>,
    pub attempt: Option<String>,
}

impl Status {
    fn plain(shape: &'static str, word: &'static str) -> Self {
        Self { shape, word: word.into(), attempt: None }
    }

    pub fn of_verdict(verdict: Verdict) -> Self {
        Self::plain(verdict.word(), verdict.word())
    }

    pub fn of_result(study: &Study, result: usize) -> Self {
        Self { attempt: study.attempt(result), ..Self::of_verdict(study.results[result].judgement.verdict) }
    }

    pub fn of_study(study: &Study) -> Self {
        let attempt = study.headline.and_then(|result| study.attempt(result));
        let status = match (study.state, study.verdict) {
            (State::Withdrawn, Verdict::Pending) => Self::plain("withdrawn", "withdrawn"),
            (State::Withdrawn, verdict) => {
                Self { word: format!("withdrawn ({verdict})").into(), ..Self::plain("withdrawn", "") }
            }
            (State::Draft, Verdict::Pending) => Self::plain("pending", "pending (draft)"),
            (_, verdict) => Self::of_verdict(verdict),
        };
        Self { attempt, ..status }
    }

    /// The least favourable thing that is known of an entry.
    pub fn of_entry(audit: &Audit, entry: &Entry) -> Option<Self> {
        let worst = entry.studies.iter().map(|study| &*audit.studies[*study]).min_by_key(|study| rank(study));
        match worst {
            Some(study) if study.has_failed() => Some(Self::of_study(study)),
            _ if entry.has_failure => Some(Self::plain("against", "claim against")),
            _ if !entry.rests_on_failures.is_empty() => Some(Self::plain("mixed", "rests on a failure")),
            worst => worst.map(Self::of_study),
        }
    }

    /// For places that have no markup.
    pub fn text(&self) -> String {
        self.attempt.as_ref().map_or_else(|| self.word.to_string(), |attempt| format!("{}, {attempt}", self.word))
    }
}

/// Orders verdicts from the least favourable.
pub fn severity(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Fail => 0,
        Verdict::Void => 1,
        Verdict::Undecidable => 2,
        Verdict::Inconclusive => 3,
        Verdict::Pending => 4,
        Verdict::Pass => 5,
    }
}

/// Of like verdicts, one that took several attempts comes first.
fn rank(study: &Study) -> (bool, u8, bool) {
    (!study.has_failed(), severity(study.verdict), study.results.len() < 2)
}
