//! A verdict with its working, ready to print.

pub use crate::expr::{Clause, Compared, Comparison, FewClusters, Hollow, Interval, Working};
use crate::project::plan::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Fail,
    Inconclusive,
    Undecidable,
    Void,
    /// Only a study is pending: it has no result to go by.
    Pending,
}

impl Verdict {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn word(self) -> &'static str {
        self.into()
    }

    pub fn is_pass(self) -> bool {
        self == Self::Pass
    }

    /// Whether it is an answer other than the hoped-for one.
    pub fn is_adverse(self) -> bool {
        matches!(self, Self::Fail | Self::Inconclusive)
    }

    /// Whether it answers the question that the study asked.
    pub fn is_answer(self) -> bool {
        matches!(self, Self::Pass | Self::Fail | Self::Inconclusive)
    }
}

/// One rule applied to one set of evidence.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The subjects that were judged.
    pub subjects: Vec<Subject>,
    /// Why there are no subjects, how they were counted for `need_subjects`, and how many were not judged.
    pub note: Option<String>,
    /// The limit that was met. An expression past a limit is unknown, and a subject past one is undecidable.
    pub limit: Option<String>,
}

/// A verdict without its working, and what it cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial {
    /// `None` if a limit was met and the verdict could be another without it.
    pub verdict: Option<Verdict>,
    pub steps: u64,
}

#[derive(Clone, Debug)]
pub struct Subject {
    /// `None` for the single subject of a plan without `each`.
    pub label: Option<String>,
    pub verdict: Verdict,
    /// The harness's own verdict, if the plan names one and it is a boolean.
    pub reported: Option<bool>,
    /// In the plan's order.
    pub criteria: Vec<Outcome>,
}

/// One criterion for one subject.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub id: String,
    pub role: Role,
    pub verdict: Verdict,
    pub test: Working,
    pub fails_if: Option<Working>,
}
