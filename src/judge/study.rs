//! One study from its rows: its results, its headline, and all that there is to disclose.

use super::case::{self, Case};
use super::disclosures::{self, LostResult};
use super::documents::{self, Frozen};
use super::model::{State, Study, StudyRow, StudyRule};
use super::results::{self, Scored};
use super::{RowHistory, plans, versions, working};
use crate::finding::{self, Code, Finding};
use crate::gate::Verdict;
use crate::git::Excerpt;
use crate::ledger::{Body, Link, OneOrList};
use crate::project::plan::{Field, Plan};
use crate::workspace::Workspace;

pub fn judge(workspace: &Workspace, row_history: &RowHistory, index: usize) -> Study {
    let case = Case::new(workspace, row_history, index);
    let (file, mut findings) = plans::check(workspace, index);
    findings.extend(case.chain.findings.iter().cloned().chain(row_history.finding(case.id)));
    let open = |pin| Frozen::open(&case, pin);
    let frozen: Vec<Vec<Frozen>> =
        case.rules.iter().map(|rule| rule.sealed.documents.iter().map(open).collect()).collect();
    let results = score(&case, &frozen, &mut findings);
    let headline = results::headline(&results, |result| !result.shown.retracted);
    let (edits, edit_findings) = documents::examine(&case, &frozen, &results);
    let (unrecorded, version_findings) = versions::unrecorded(&case, &results);
    findings.extend(edit_findings.into_iter().chain(version_findings).chain(disclosures::of_rows(&case, &results)));
    findings.extend(
        case.rules
            .last()
            .and_then(|last| Some(last.ready.as_ref().err()?.clone().at(&case.chain.span(last.link.line)))),
    );

    let typed = file.as_ref().and_then(|file| file.plan.as_ref());
    let plan = case.rules.last().map(|rule| &rule.sealed.plan).or(typed).cloned();
    let plan = plan.unwrap_or_else(|| Plan { title: case.id.to_owned(), ..Plan::default() });
    let claim_at = file.as_ref().map_or_else(|| case.chain.span(1), |file| file.span(&Field::Claim));
    let mut lost = Vec::new();
    let rows = case.chain.links.iter().map(|link| row(&case, link, &mut lost)).collect();
    let rules = frozen.iter().enumerate().map(|(index, frozen)| rule(&case, index, frozen)).collect();
    if let Some(headline) = headline {
        let passed = Some(&results[headline]).filter(|best| best.verdict() == Verdict::Pass);
        findings.extend(passed.and_then(|best| disclosures::earlier_attempt(&case, &results, best, &lost)));
    }
    finding::sort(&mut findings);

    let mut study = Study {
        id: case.id.to_owned(),
        state: state(&case, headline.is_some()),
        verdict: headline.map_or(Verdict::Pending, |headline| trusted(results[headline].verdict(), &findings)),
        decision: case.chain.decisions().next_back().map(|(_, decided)| decided.decision),
        reads: Default::default(),
        results: Vec::new(),
        headline_values: headline.map(|headline| results[headline].bound.clone()).unwrap_or_default(),
        is_in_error: findings.iter().any(Finding::is_error),
        plan,
        claim_at,
        headline,
        rows,
        rules,
        unrecorded,
        edits,
        findings,
    };
    for result in results {
        publish(&mut study, result);
    }
    study
}

fn score<'a>(case: &Case<'a>, frozen: &[Vec<Frozen>], findings: &mut Vec<Finding>) -> Vec<Scored<'a>> {
    let score = |(link, recorded)| {
        let mut result = results::score(case, link, recorded);
        result.shown.document_timing = documents::timing(case, &frozen[result.rule], &result);
        findings.append(&mut result.findings);
        findings.extend(disclosures::of_result(case, &result));
        findings.extend(working::disclosures(case, &result));
        findings.extend(versions::prior_look(case, &result, &frozen[result.governing]));
        result
    };
    case.chain.results().filter(|_| !case.rules.is_empty()).map(score).collect()
}

fn state(case: &Case, has_headline: bool) -> State {
    match () {
        () if case.chain.is_withdrawn() => State::Withdrawn,
        () if has_headline => State::Scored,
        () if case.chain.is_draft() => State::Draft,
        () => State::Sealed,
    }
}

/// A ledger that has been tampered with, or has lost rows, may be hiding a failure.
fn trusted(verdict: Verdict, findings: &[Finding]) -> Verdict {
    let doubts =
        |finding: &Finding| matches!(finding.code, Code::ChainBroken | Code::LedgerRewritten | Code::EvidenceMismatch);
    if verdict == Verdict::Pass && findings.iter().any(doubts) { Verdict::Undecidable } else { verdict }
}

/// Adds a result to its study, with the files and values that its working shows.
fn publish(study: &mut Study, result: Scored) {
    let outcomes = result.shown.judgement.subjects.iter().flat_map(|subject| &subject.criteria);
    let clauses = outcomes
        .flat_map(|outcome| std::iter::once(&outcome.test).chain(&outcome.fails_if))
        .flat_map(|working| &working.clauses);
    study.reads.extend(result.bound.reads(clauses.flat_map(|clause| clause.reads.iter().copied())));
    study.results.push(result.shown);
}

/// A row of the timeline. The results that it owns up to losing go to `lost_results`.
fn row(case: &Case, link: &Link, lost_results: &mut Vec<LostResult>) -> StudyRow {
    let (concerns, lost) = match &link.row.body {
        Body::Decision(decided) => (&decided.results[..], &[][..]),
        Body::Correction(corrected) => (corrected.retract.as_slice(), &corrected.lost_rows[..]),
        _ => (&[][..], &[][..]),
    };
    let lost = if case.rules.is_empty() { Vec::new() } else { disclosures::lost_rows(case, lost) };
    lost_results.extend(lost.iter().filter_map(|(_, result)| result.clone()));
    StudyRow {
        line: link.line,
        hash: link.hash,
        row: link.row.clone(),
        commits: case.row_history.commits(link.hash).to_vec(),
        concerns: concerns.iter().filter_map(|hash| case.chain.link(*hash)).map(|link| link.line).collect(),
        lost: lost.into_iter().map(|(words, _)| words).collect(),
    }
}

fn rule(case: &Case, index: usize, frozen: &[Frozen]) -> StudyRule {
    let case::SealedRule { link, sealed, ready, .. } = &case.rules[index];
    let documents: Vec<Excerpt> = frozen.iter().filter_map(|document| document.read.clone().ok()).collect();
    let fixed = ready.iter().flat_map(|(_, fixed)| fixed.values()).flat_map(OneOrList::as_slice);
    StudyRule {
        line: link.line,
        plan: sealed.plan.clone(),
        fixed: fixed.cloned().collect(),
        documents,
        changes: index
            .checked_sub(1)
            .map(|before| plans::changes(case.rules[before].sealed, sealed))
            .unwrap_or_default(),
    }
}
