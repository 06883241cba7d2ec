//! How tests make a criterion's verdict, criteria a subject's, and subjects a result's.

use super::{Outcome, Verdict};
use crate::project::plan::Role;

/// `fails_if` is `None` where the criterion has none. It wins over the test, so while it is unknown nothing is decided.
pub fn criterion(test: Option<bool>, fails_if: Option<Option<bool>>) -> Verdict {
    match (test, fails_if) {
        (_, Some(Some(true))) | (Some(false), None) => Verdict::Fail,
        (None, _) | (_, Some(None)) => Verdict::Undecidable,
        (Some(true), _) => Verdict::Pass,
        (Some(false), Some(Some(false))) => Verdict::Inconclusive,
    }
}

pub fn subject(criteria: &[Outcome], need: Option<usize>) -> Verdict {
    let of = |role: Role| criteria.iter().filter(move |outcome| outcome.role == role).map(|outcome| outcome.verdict);
    if of(Role::Validity).any(|verdict| verdict == Verdict::Fail) {
        Verdict::Void
    } else if of(Role::Validity).any(|verdict| verdict != Verdict::Pass) {
        Verdict::Undecidable
    } else {
        let claims: Vec<Verdict> = of(Role::Claim).collect();
        enough(&claims, need.unwrap_or(claims.len()))
    }
}

pub fn result(subjects: &[Verdict], need: Option<usize>) -> Verdict {
    use Verdict::{Fail, Inconclusive, Pass, Undecidable, Void};
    match need {
        Some(need) => enough(subjects, need),
        None => [Fail, Void, Undecidable, Inconclusive, Pass]
            .into_iter()
            .find(|it| subjects.contains(it))
            .unwrap_or(Undecidable),
    }
}

/// Whether `need` of the verdicts pass, or too few are left that still could.
fn enough(verdicts: &[Verdict], need: usize) -> Verdict {
    let count = |wanted: Verdict| verdicts.iter().filter(|verdict| **verdict == wanted).count();
    if verdicts.is_empty() {
        Verdict::Undecidable
    } else if count(Verdict::Pass) >= need {
        Verdict::Pass
    } else if verdicts.len() - count(Verdict::Fail) < need {
        Verdict::Fail
    } else if count(Verdict::Undecidable) + count(Verdict::Void) > 0 {
        Verdict::Undecidable
    } else {
        Verdict::Inconclusive
    }
}
