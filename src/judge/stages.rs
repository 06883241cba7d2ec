//! Stage gates: whether a `go` still has its grounds, and whether the next stage waited for one.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::case::Case;
use super::results::{self, JudgedResult};
use crate::finding::{Code, Finding};
use crate::git::Digest;
use crate::ledger::{Decided, Decision, Link};

/// Why a `go` deserves a second look.
#[derive(Clone)]
pub struct OverrideReason {
    /// The end of a sentence that starts "`ID` was given a `go`".
    words: String,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The writer had a verdict other than a pass in view.
    Overrides,
    /// Something came to light afterwards, which a later decision can take into account.
    Overtaken,
    /// The stage has no result yet, which matters once something rests on it.
    Waiting,
}

/// The doubts about a study's `go` rows, by their hashes.
pub type OverrideReasons = Arc<FxHashMap<Digest, OverrideReason>>;

fn decisions<'a>(case: &Case<'a>, wanted: Decision) -> impl Iterator<Item = (&'a Link, &'a Decided)> + use<'a> {
    case.chain.decisions().filter(move |(_, decided)| decided.decision == wanted)
}

fn doubts(case: &Case, results: &[JudgedResult]) -> OverrideReasons {
    let doubt = |(link, decided): (&Link, &Decided)| {
        Some((link.hash, about_results(case, results, decided).or_else(|| parallel_no_go(case, link))?))
    };
    Arc::new(decisions(case, Decision::Go).filter_map(doubt).collect())
}

/// A result that cannot be read gives no doubt: it says nothing either way.
fn about_results(case: &Case, results: &[JudgedResult], go: &Decided) -> Option<OverrideReason> {
    let in_view: FxHashSet<&Digest> = go.results.iter().collect();
    let then = results::headline(results, |result| in_view.contains(&result.link.hash)).map(|index| &results[index]);
    let now = results::headline(results, |result| !result.shown.retracted).map(|index| &results[index]);
    let is_unseen_failure = |result: &&JudgedResult| {
        let stands = !result.shown.exploratory && !result.shown.retracted;
        stands && result.verdict().is_adverse() && !in_view.contains(&result.link.hash)
    };
    let (kind, words) = match (then, now) {
        (Some(then), _) if then.is_readable() && !then.has_passed() => {
            (Kind::Overrides, format!("while its verdict was {}", then.verdict()))
        }
        (Some(then), _) if then.shown.retracted && now.is_none_or(|now| now.shown.attempt != then.shown.attempt) => {
            (Kind::Overtaken, format!("on the result in row {}, which was then retracted", then.link.line))
        }
        (None, Some(now)) if now.is_readable() && !now.has_passed() => {
            (Kind::Overtaken, format!("before its result was recorded, and the verdict is {}", now.verdict()))
        }
        (None, None) if case.chain.is_withdrawn() => (Kind::Overtaken, "and withdrawn without a result".to_owned()),
        (None, None) => (Kind::Waiting, "and has no result".to_owned()),
        _ => {
            let failure = results.iter().find(is_unseen_failure)?;
            (
                Kind::Overtaken,
                format!("without the result in row {} ({}) in view", failure.link.line, failure.verdict()),
            )
        }
    };
    Some(OverrideReason { words, kind })
}

fn parallel_no_go(case: &Case, go: &Link) -> Option<OverrideReason> {
    let is_parallel = |no_go: &Link| !case.writer_had_row(go, no_go) && !case.writer_had_row(no_go, go);
    let (no_go, _) = decisions(case, Decision::NoGo).find(|(no_go, _)| is_parallel(no_go))?;
    let words =
        format!("that a merge joins with the `no-go` in row {}; neither writer had the other's row", no_go.line);
    Some(OverrideReason { words, kind: Kind::Overtaken })
}

/// What a study's own `go` rows disclose.
pub fn of_decisions(case: &Case, results: &[JudgedResult]) -> Vec<Finding> {
    let doubts = doubts(case, results);
    let is_superseded = |go: &Link| case.chain.decisions().any(|(later, _)| case.writer_had_row(later, go));
    let disclose = |(go, _): (&Link, _)| {
        let doubt = doubts.get(&go.hash)?;
        let hint = match doubt.kind {
            Kind::Overrides => "the decision's reason is shown beside it".to_owned(),
            Kind::Overtaken if !is_superseded(go) => format!("decide again: `encyclo decide {} ...`", case.id),
            Kind::Overtaken | Kind::Waiting => return None,
        };
        let message = format!("`{}` was given a `go` {}", case.id, doubt.words);
        Some(Finding::new(Code::DecisionOverrides, &case.chain.span(go.line), message, hint))
    };
    decisions(case, Decision::Go).filter_map(disclose).collect()
}

/// What a study's results disclose about the stages that they were to follow.
pub fn of_earlier_stages(case: &Case, results: &[JudgedResult]) -> Vec<Finding> {
    let (mut findings, mut weighed) = (Vec::new(), BTreeSet::new());
    for result in results {
        let at = case.chain.span(result.link.line);
        for id in &case.rules[result.governing].sealed.plan.after {
            match go_for(case, result, id) {
                Ok((stage, go)) if weighed.insert(go.hash) => {
                    let Some(doubt) = standing_doubt(case, stage, go) else { continue };
                    let message = format!("`{}` follows `{id}`, which was given a `go` {}", case.id, doubt.words);
                    findings.push(Finding::new(
                        Code::DecisionOverrides,
                        &at,
                        message,
                        format!("see the page of `{id}`"),
                    ));
                }
                Ok(_) => {}
                Err(why) => {
                    let message = format!("row {} of `{}` was recorded {why}", result.link.line, case.id);
                    let hint = "decide a stage gate before you record the one that follows it";
                    findings.push(Finding::new(Code::OutOfTurn, &at, message, hint));
                }
            }
        }
    }
    findings
}

/// The stage and the `go` that a result names for `id`, if history bears that out.
fn go_for<'a>(case: &Case<'a>, result: &JudgedResult, id: &str) -> Result<(usize, &'a Link), String> {
    let (judge, ledger) = (case.judge, &case.workspace.ledger);
    let named = || {
        let hash = *result.recorded.after.get(id)?;
        let stage = judge.owners().of_decision(hash)?;
        let has_the_name = ledger.ids[stage] == id || judge.owners().studies_with_id(id).any(|bearer| bearer == stage);
        let (go, decided) = ledger.chains[stage].decisions().find(|(link, _)| link.hash == hash)?;
        (has_the_name && decided.decision == Decision::Go).then_some((stage, go))
    };
    let (stage, go) = named().ok_or_else(|| format!("while `{id}` had no `go`"))?;
    let came_before =
        |earlier: &Link, later: &Link| judge.first_commits_of(earlier).any_before(&judge.first_commits_of(later));
    let last_before =
        ledger.chains[stage].decisions().rfind(|(link, _)| link.line > go.line && came_before(link, result.link));
    if let Some((no_go, _)) = last_before.filter(|(_, decided)| decided.decision == Decision::NoGo) {
        return Err(format!("after the `no-go` in row {} of `{id}` was committed", no_go.line));
    }
    let mut earlier = ledger.chains[stage].decisions().filter(|(link, _)| link.line < go.line);
    if let Some((no_go, _)) = earlier.next_back().filter(|(_, decided)| decided.decision == Decision::NoGo) {
        let (stopped, resumed) = (judge.first_commits_of(no_go), judge.first_commits_of(go));
        let mut evidence =
            case.fresh(result.rule, &result.inputs).into_iter().map(|(_, file)| case.first_commits(file));
        if evidence.any(|made| stopped.any_before(&made) && made.any_before(&resumed)) {
            return Err(format!(
                "on evidence that was committed while the `no-go` in row {} of `{id}` stood",
                no_go.line
            ));
        }
    }
    let (rule, seal_of) = (case.rules[result.governing].link, |study: usize| &ledger.chains[study].links[0]);
    let meant = judge.owners().studies_with_id(id).find(|other| *other != stage && came_before(seal_of(*other), rule));
    match meant.filter(|_| came_before(rule, seal_of(stage))) {
        Some(meant) => {
            Err(format!("on a `go` of a study that took the name `{id}` from `{}` later", ledger.ids[meant]))
        }
        None => Ok((stage, go)),
    }
}

/// The doubt about another study's `go`, unless a later one that is free of doubt has taken its place.
/// A `go` that knowingly overrides a verdict has lost no grounds, and its own study discloses it.
fn standing_doubt(case: &Case, stage: usize, go: &Link) -> Option<OverrideReason> {
    let judge = case.judge;
    let doubts = judge.doubts.get(&stage, || {
        let stage = judge.case(stage);
        doubts(&stage, &results::score_all(&stage))
    });
    let doubt = doubts.get(&go.hash)?;
    let (last, decided) = case.workspace.ledger.chains[stage].decisions().next_back()?;
    let is_renewed = decided.decision == Decision::Go && !doubts.contains_key(&last.hash);
    (doubt.kind != Kind::Overrides && !is_renewed).then(|| doubt.clone())
}
