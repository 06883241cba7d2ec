//! One study from its rows: its results, its headline, and all that there is to disclose.

use std::collections::{BTreeMap, BTreeSet};

use super::case::{Case, SealedRule};
use super::deviations::Judged;
use super::documents::{self, Frozen};
use super::lost_rows::{self, LostResult};
use super::model::{Registration, State, Study, StudyRow, StudyRule};
use super::prior_look::PriorLooks;
use super::results::{self, JudgedResult};
use super::{attempts, blind_spots, disclosures, edits, look_alikes, plans, rewordings, stages, states, working};
use crate::finding::{self, Code, Finding};
use crate::gate::Verdict;
use crate::ledger::{Body, Link, OneOrList};
use crate::project::plan::{Field, Plan};
use crate::workspace::datasets::Bound;

pub fn judge(case: &Case) -> Study {
    let frozen: Vec<Vec<Frozen>> = case.rules.iter().map(|rule| documents::open(case, rule)).collect();
    let mut results = results::score_all(case);
    for result in &mut results {
        result.shown.document_timing = documents::timing(case, &frozen[result.rule], result);
    }
    let headline = results::headline(&results, |result| !result.shown.retracted);
    let mut lost = Vec::new();
    let rows: Vec<StudyRow> = case.chain.links.iter().map(|link| row(case, link, &mut lost)).collect();

    let (file, mut findings) = plans::check(case.workspace, case.index);
    let (edits, edited, about_documents) = edits::examine(case, &frozen, &results);
    let (unaccounted, about_states) = states::unrecorded(case, &results);
    findings.extend([about_rows(case, &results), about_results(case, &frozen, &results)].into_iter().flatten());
    let (timestamps, about_timestamps) = case.judge.timestamps().of_study(case.id, case.chain);
    findings.extend(about_documents.into_iter().chain(about_states).chain(about_timestamps));
    findings.extend(case.judge.signatures.as_ref().and_then(|signatures| signatures.disclosure(case, &rows)));
    if let Some(pass) = headline.map(|index| &results[index]).filter(|best| best.has_passed()) {
        findings.extend(about_a_pass(case, &results, pass, &lost));
    }
    finding::sort(&mut findings);
    let judged =
        Judged { case, results: &results, headline: headline.map(|index| &results[index]), findings: &findings };
    let deviations = judged.deviations(edited, &unaccounted);

    let typed = file.as_ref().and_then(|file| file.plan.as_ref());
    let plan = case.rules.last().map(|rule| &rule.sealed.plan).or(typed).cloned();
    Study {
        id: case.id.to_owned(),
        plan: plan.unwrap_or_else(|| Plan { title: case.id.to_owned(), ..Plan::default() }),
        claim_at: file.as_ref().map_or_else(|| case.chain.span(1), |file| file.span(&Field::Claim)),
        registration: Registration::of(case, typed),
        state: state(case, headline.is_some()),
        verdict: headline.map_or(Verdict::Pending, |headline| trusted(results[headline].verdict(), &findings)),
        decision: case.chain.decisions().next_back().map(|(_, decided)| decided.decision),
        rules: (0..frozen.len()).map(|index| rule(case, index, &frozen)).collect(),
        reads: results.iter().flat_map(JudgedResult::reads).collect(),
        result_values: results.iter().map(|result| result.bound.clone()).collect(),
        row_values: row_values(&rows, &results),
        is_in_error: findings.iter().any(Finding::is_error),
        attempts: results.iter().map(|result| result.shown.attempt).max().unwrap_or(0),
        results: results.into_iter().map(|result| result.shown).collect(),
        headline,
        rows,
        timestamps,
        unrecorded: unaccounted.files,
        edits,
        deviations,
        findings,
    }
}

/// No later result, retraction or amendment may change a number in what someone wrote.
fn row_values(rows: &[StudyRow], results: &[JudgedResult]) -> BTreeMap<usize, Bound> {
    let (mut values, mut retracted) = (BTreeMap::new(), BTreeSet::<usize>::new());
    for row in rows.iter().filter(|row| !matches!(row.row.body, Body::Result(_))) {
        let stood = |result: &JudgedResult| {
            result.shown.line < row.line && !result.shown.exploratory && !retracted.contains(&result.shown.line)
        };
        let judged = results::headline(results, |result| stood(result) && result.shown.rule < row.line);
        let answered = judged.map(|ix| &results[ix]).filter(|own| own.verdict().is_answer() || !own.is_readable());
        if let Some(headline) = answered.or_else(|| results.iter().rfind(|result| stood(result))) {
            values.insert(row.line, headline.bound.clone());
        }
        if matches!(row.row.body, Body::Correction(_)) {
            retracted.extend(&row.concerns);
        }
    }
    values
}

fn about_rows(case: &Case, results: &[JudgedResult]) -> Vec<Finding> {
    let mut findings = case.chain.findings.clone();
    findings.extend(case.row_history.findings(case.id));
    if let Some(SealedRule { ready: Err(fault), link, .. }) = case.rules.last() {
        findings.push(fault.clone().at(&case.chain.span(link.line)));
    }
    findings.extend(disclosures::of_amendments(case, results));
    findings.extend(disclosures::of_corrections(case, results));
    findings.extend(stages::of_decisions(case, results));
    findings
}

fn about_results<'a>(case: &Case<'a>, frozen: &[Vec<Frozen<'a>>], results: &[JudgedResult]) -> Vec<Finding> {
    let (mut findings, mut prior_looks) = (stages::of_earlier_stages(case, results), PriorLooks::new(case, frozen));
    for result in results {
        findings.extend(result.findings.iter().cloned());
        findings.extend(disclosures::of_result(case, result));
        findings.extend(working::disclosures(case, result));
        findings.extend(prior_looks.disclosure(result));
    }
    findings
}

/// What qualifies a pass. Beside any other verdict these would only cast suspicion.
fn about_a_pass(case: &Case, results: &[JudgedResult], pass: &JudgedResult, lost: &[LostResult]) -> Vec<Finding> {
    let mut findings = attempts::disclosures(case, results, pass, lost);
    findings.extend(look_alikes::disclosures(case, pass));
    findings.extend(blind_spots::disclosures(case, pass));
    findings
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
pub fn trusted(verdict: Verdict, findings: &[Finding]) -> Verdict {
    let doubts =
        |finding: &Finding| matches!(finding.code, Code::ChainBroken | Code::LedgerRewritten | Code::EvidenceMismatch);
    if verdict == Verdict::Pass && findings.iter().any(doubts) { Verdict::Undecidable } else { verdict }
}

/// A row of the timeline. The results that it owns up to losing go to `lost_results`.
fn row(case: &Case, link: &Link, lost_results: &mut Vec<LostResult>) -> StudyRow {
    let (concerns, lost) = match &link.row.body {
        Body::Decision(decided) => (&decided.results[..], &[][..]),
        Body::Correction(corrected) if !case.rules.is_empty() => {
            (corrected.retract.as_slice(), &corrected.lost_rows[..])
        }
        _ => (&[][..], &[][..]),
    };
    let (lost, results) = lost_rows::describe(case, lost);
    lost_results.extend(results);
    let commits = case.row_history.commits(link.hash);
    StudyRow {
        line: link.line,
        hash: link.hash,
        row: link.row.clone(),
        commits: commits.to_vec(),
        signature: case.judge.signatures.as_ref().map(|signatures| signatures.of_row(case, commits)),
        concerns: concerns.iter().filter_map(|hash| case.chain.link(*hash)).map(|link| link.line).collect(),
        lost,
    }
}

fn rule(case: &Case, index: usize, frozen: &[Vec<Frozen>]) -> StudyRule {
    let readable =
        |rule: usize| frozen[rule].iter().filter_map(|document| document.read.clone().ok()).collect::<Vec<_>>();
    let SealedRule { link, sealed, ready, .. } = &case.rules[index];
    let before = index.checked_sub(1).map(|before| case.rules[before].sealed);
    StudyRule {
        line: link.line,
        plan: sealed.plan.clone(),
        edition: link.row.edition(),
        fixed: ready.iter().flat_map(|(_, fixed)| fixed.values()).flat_map(OneOrList::as_slice).cloned().collect(),
        documents: readable(index),
        changes: before.map(|before| plans::changes(before, sealed)).unwrap_or_default(),
        rewordings: index
            .checked_sub(1)
            .map_or_else(Vec::new, |before| rewordings::between(&readable(before), &readable(index))),
    }
}
