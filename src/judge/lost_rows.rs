//! Rows that are known only by their text, from a correction or from history.

use super::case::Case;
use super::results;
use crate::finding::Code;
use crate::gate::Verdict;
use crate::git::Digest;
use crate::ledger::{self, Body, Recorded};

/// A result that is in no study's file.
pub struct LostResult {
    /// The study that it was written for.
    pub study: String,
    /// `None` if its evidence or its rule cannot be read.
    pub verdict: Option<Verdict>,
}

/// What each row was, in words; and the results among them that have not been put back.
pub fn describe(case: &Case, lost: &[String]) -> (Vec<String>, Vec<LostResult>) {
    let (mut descriptions, mut results) = (Vec::new(), Vec::new());
    for text in lost {
        let Ok(row) = ledger::parse_row(text) else {
            descriptions.push("an unreadable row".to_owned());
            continue;
        };
        let restored = case.chain.link(Digest::of(text.as_bytes()));
        let mut what = row.body.word().to_owned();
        if let Body::Result(recorded) = &row.body {
            let verdict = verdict(case, recorded, lost);
            what += &format!(" ({})", verdict.unwrap_or(Verdict::Undecidable));
            results.extend(restored.is_none().then(|| LostResult { study: row.study.clone(), verdict }));
        }
        let now = restored.map(|link| format!(", now row {}", link.line)).unwrap_or_default();
        descriptions.push(format!("{what} of {} by {}, {}{now}", row.study, row.by, row.at));
    }
    (descriptions, results)
}

/// Under the rule that governed the result, even if that was lost too.
fn verdict(case: &Case, recorded: &Recorded, lost: &[String]) -> Option<Verdict> {
    let (_, inputs, faults) = results::open(case, recorded);
    if faults.iter().any(|fault| fault.code != Code::CommitUnreachable) {
        return None;
    }
    if let Some(rule) = case.rule_index(recorded.rule) {
        return Some(case.verdict(rule, &inputs));
    }
    let row = ledger::parse_row(lost.iter().find(|text| Digest::of(text.as_bytes()) == recorded.rule)?).ok()?;
    case.verdict_under(&row, &inputs)
}
