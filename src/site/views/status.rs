//! A verdict as it is shown everywhere: a shape, a word, which attempt it was, and what keeps a pass from being clean.

use std::borrow::Cow;

use serde::Serialize;

use crate::audit::Qualifiers;
use crate::audit::model::{Audit, Entry, EntryIndex, State, Study, StudyIndex};
use crate::finding::Code;
use crate::gate::Verdict;
use crate::records::Standing;

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Status {
    /// The kind of verdict. Every pass has the same.
    pub shape: &'static str,
    /// The classes that give it its sign and colour.
    pub class: &'static str,
    pub word: Cow<'static, str>,
    pub attempt: Option<String>,
    /// Whether this is the status of a study with a clean pass.
    pub clean: bool,
    /// All of `qualifiers`, in words.
    pub qualifier: Option<String>,
    #[serde(skip_serializing_if = "Qualifiers::is_empty")]
    pub qualifiers: Qualifiers,
    /// The codes of the study's disclosures.
    pub disclosures: Vec<Code>,
    /// Whether that study's verdict is a fail, which a withdrawal does not undo.
    #[serde(skip)]
    has_failed: bool,
}

impl Status {
    fn plain(shape: &'static str, word: &'static str) -> Self {
        Self {
            shape,
            class: shape,
            word: word.into(),
            attempt: None,
            clean: false,
            qualifier: None,
            qualifiers: Qualifiers::default(),
            disclosures: Vec::new(),
            has_failed: false,
        }
    }

    fn qualified(self, qualifiers: Qualifiers) -> Self {
        if qualifiers.is_empty() {
            return self;
        }
        let qualifier = Some(qualifiers.all().collect::<Vec<_>>().join(", "));
        Self { class: "pass qualified", qualifier, qualifiers, ..self }
    }

    pub fn of_verdict(verdict: Verdict) -> Self {
        Self::plain(verdict.word(), verdict.word())
    }

    /// A verdict that is recomputed for comparison. Such a pass must not read as a clean one.
    pub fn hypothetical(verdict: Verdict) -> Self {
        let others = verdict.is_pass().then_some("hypothetical").into_iter().collect();
        Self::of_verdict(verdict).qualified(Qualifiers { timing: None, others })
    }

    pub fn of_result(study: &Study, ix: usize) -> Self {
        let result = &study.results[ix];
        let status = Self { attempt: study.attempt(ix), ..Self::of_verdict(result.judgement.verdict) };
        status.qualified(Qualifiers::of_result(study, result))
    }

    pub fn of_study(study: &Study) -> Self {
        let attempt = study.headline.and_then(|result| study.attempt(result));
        let status = match (study.state, study.verdict) {
            (State::Withdrawn, Verdict::Pending) => Self::plain("withdrawn", "withdrawn"),
            (State::Withdrawn, verdict) => {
                Self { word: format!("withdrawn ({verdict})").into(), ..Self::plain("withdrawn", "") }
            }
            (State::Draft, Verdict::Pending) => Self::plain("pending", "pending (draft)"),
            (_, verdict) => Self::of_verdict(verdict).qualified(Qualifiers::of_study(study)),
        };
        let has_failed = study.verdict == Verdict::Fail;
        Self { attempt, has_failed, clean: study.is_clean(), disclosures: study.disclosures(), ..status }
    }

    /// The least favourable thing that is known of an entry.
    pub fn of_entry(audit: &Audit, entry: &Entry) -> Option<Self> {
        let worst = entry.studies.iter().map(|study| &*audit.studies[*study]).min_by_key(|study| rank(study));
        let is_mixed = |claim: &usize| audit.records.claims[*claim].standing == Standing::Mixed;
        let is_unblemished = worst.is_none_or(|study| matches!(study.verdict, Verdict::Pass | Verdict::Pending));
        match worst {
            Some(study) if study.has_failed() => Some(Self::of_study(study)),
            _ if entry.has_failure => Some(Self::plain("against", "claim against")),
            _ if !entry.rests_on_failures.is_empty() => Some(Self::plain("mixed", "rests on a failure")),
            _ if is_unblemished && entry.imported.cited.claims.iter().any(is_mixed) => {
                Some(Self::plain("mixed", "claim mixed"))
            }
            worst => worst.map(Self::of_study),
        }
    }

    /// All that it says, phrase by phrase.
    pub fn phrases(&self) -> Vec<&str> {
        let mut phrases = vec![&*self.word];
        phrases.extend(self.attempt.as_deref());
        phrases.extend(self.qualifiers.all().map(|words| -> &str { words }));
        phrases
    }

    /// For places that have no markup.
    pub fn text(&self) -> String {
        self.phrases().join(", ")
    }
}

/// At most `most` items: all of them in their order, or else the least favourable. Having no status is best of all.
pub fn least_favourable<T>(mut items: Vec<T>, most: usize, status: impl Fn(&T) -> Option<Status>) -> Vec<T> {
    if items.len() > most {
        items.sort_by_cached_key(|item| status(item).map_or(u8::MAX, |status| favourability(&status)));
        items.truncate(most);
    }
    items
}

pub fn least_favourable_entries(audit: &Audit, all: &[EntryIndex], most: usize) -> Vec<EntryIndex> {
    least_favourable(all.to_vec(), most, |ix| Status::of_entry(audit, &audit.entries[*ix]))
}

pub fn least_favourable_studies(audit: &Audit, all: &[StudyIndex], most: usize) -> Vec<StudyIndex> {
    least_favourable(all.to_vec(), most, |ix| Some(Status::of_study(&audit.studies[*ix])))
}

/// As [`least_favourable_studies`], for a sequence: those that are kept stay in their order.
pub fn least_favourable_gates(audit: &Audit, all: &[StudyIndex], most: usize) -> Vec<StudyIndex> {
    let kept = least_favourable_studies(audit, all, most);
    all.iter().copied().filter(|gate| kept.contains(gate)).collect()
}

fn favourability(status: &Status) -> u8 {
    match status.shape {
        "fail" | "against" => 0,
        "withdrawn" => u8::from(!status.has_failed),
        "mixed" => 2,
        "void" => 3,
        "undecidable" => 4,
        "pending" => 6,
        "pass" => 7 + u8::from(status.clean),
        _ => 5,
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

/// Sorts the least favourable study first. Among equal verdicts, a clean pass comes last, and one that took several
/// attempts comes first.
fn rank(study: &Study) -> (bool, u8, bool, bool) {
    (!study.has_failed(), severity(study.verdict), study.is_clean(), study.results.len() < 2)
}
