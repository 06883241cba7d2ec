//! One study's audit: its verdicts, their timing, and what its ledger and history disclose.

mod case;
mod disclosures;
mod documents;
mod pins;
pub mod plans;
mod results;
pub mod versions;

pub use case::{Case, claims_the_known};
pub use documents::holds;

use super::Holdings;
use super::model::{State, Study, StudyRow, StudyRule, Use};
use super::text::{Resolver, Shared, Voice};
use crate::finding::{self, Code, Finding, Typed};
use crate::gate::Verdict;
use crate::git::Excerpt;
use crate::ledger::{Body, Link, OneOrList};
use crate::project::plan::{Field, Plan};
use disclosures::LostResult;
use documents::Frozen;
use results::Scored;

pub fn audit(shared: &Shared, holdings: &Holdings, index: usize) -> Study {
    let case = Case::new(shared.workspace, holdings, index);
    let (file, mut findings) = plans::check(shared.workspace, index);
    findings.extend(case.chain.findings.iter().cloned().chain(holdings.finding(case.id)));
    let open = |pin| Frozen::open(&case, pin);
    let frozen: Vec<Vec<Frozen>> =
        case.rules.iter().map(|rule| rule.sealed.documents.iter().map(open).collect()).collect();
    let mut results = score(&case, &frozen, &mut findings);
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
    let mut text = Resolver::new(shared);
    match headline {
        Some(headline) => text.data.bound = std::mem::take(&mut results[headline].bound),
        None => text.data.waiting = plan.inputs.keys().map(|name| (name.clone(), index)).collect(),
    }
    let claim_at = file.as_ref().map_or_else(|| case.chain.span(1), |file| file.span(&Field::Claim));
    let claim = plan.claim.clone().map(|value| text.say(&Typed { value, at: claim_at }, Voice::Plan));
    let mut lost = Vec::new();
    let rows = case.chain.links.iter().map(|link| row(&case, link, &mut text, &mut lost)).collect();
    let rules = frozen.iter().enumerate().map(|(index, frozen)| rule(&case, index, frozen, &mut text)).collect();
    if let Some(headline) = headline {
        results[headline].bound = std::mem::take(&mut text.data.bound);
        let passed = Some(&results[headline]).filter(|best| best.verdict() == Verdict::Pass);
        findings.extend(passed.and_then(|best| disclosures::earlier_attempt(&case, &results, best, &lost)));
    }
    findings.append(&mut text.findings);
    finding::sort(&mut findings);

    let mut study = Study {
        id: case.id.to_owned(),
        state: state(&case, headline.is_some()),
        verdict: headline.map_or(Verdict::Pending, |headline| trusted(results[headline].verdict(), &findings)),
        decision: case.chain.decisions().next_back().map(|(_, decided)| decided.decision),
        reads: Default::default(),
        results: Vec::new(),
        uses: text.uses,
        plan,
        claim,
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
    for (origin, read) in result.bound.reads(clauses.flat_map(|clause| clause.reads.iter().copied())) {
        study.uses.push(Use::Value(study.reads.entry(origin).or_insert(read).clone()));
    }
    let evidence = result.shown.inputs.values().flat_map(OneOrList::as_slice);
    study.uses.extend(evidence.filter_map(|evidence| evidence.file.clone()).map(Use::Named));
    study.results.push(result.shown);
}

/// A row of the timeline. The results that it owns up to losing go to `lost_results`.
fn row(case: &Case, link: &Link, text: &mut Resolver, lost_results: &mut Vec<LostResult>) -> StudyRow {
    let at = case.chain.span(link.line);
    let mut say = |words: &String| text.say(&Typed { value: words.clone(), at: at.clone() }, Voice::Row);
    let (reason, then, concerns, lost) = match &link.row.body {
        Body::Seal(sealed) | Body::Amend(sealed) => (sealed.reason.as_ref(), &[][..], &[][..], &[][..]),
        Body::Result(_) => (None, &[][..], &[][..], &[][..]),
        Body::Decision(decided) => (Some(&decided.reason), &decided.then[..], &decided.results[..], &[][..]),
        Body::Correction(corrected) => {
            (Some(&corrected.reason), &[][..], corrected.retract.as_slice(), &corrected.lost_rows[..])
        }
        Body::Withdrawal { reason } => (Some(reason), &[][..], &[][..], &[][..]),
    };
    let lost = if case.rules.is_empty() { Vec::new() } else { disclosures::lost_rows(case, lost) };
    lost_results.extend(lost.iter().filter_map(|(_, result)| result.clone()));
    StudyRow {
        line: link.line,
        hash: link.hash,
        row: link.row.clone(),
        commits: case.holdings.commits(link.hash).to_vec(),
        reason: reason.map(&mut say),
        then: then.iter().map(say).collect(),
        concerns: concerns.iter().filter_map(|hash| case.chain.link(*hash)).map(|link| link.line).collect(),
        lost: lost.into_iter().map(|(words, _)| words).collect(),
    }
}

fn rule(case: &Case, index: usize, frozen: &[Frozen], text: &mut Resolver) -> StudyRule {
    let case::SealedRule { link, sealed, ready, .. } = &case.rules[index];
    let documents: Vec<Excerpt> = frozen.iter().filter_map(|document| document.read.clone().ok()).collect();
    text.uses.extend(documents.iter().cloned().map(Use::Cited));
    let fixed = ready.iter().flat_map(|(_, fixed)| fixed.values()).flat_map(OneOrList::as_slice);
    text.uses.extend(fixed.cloned().map(Use::Named));
    let at = case.chain.span(link.line);
    let mut say = |words: &String| text.say(&Typed { value: words.clone(), at: at.clone() }, Voice::Row);
    StudyRule {
        line: link.line,
        plan: sealed.plan.clone(),
        texts: sealed.plan.criteria.iter().map(|criterion| criterion.text.as_ref().map(&mut say)).collect(),
        documents,
        changes: index
            .checked_sub(1)
            .map(|before| plans::changes(case.rules[before].sealed, sealed))
            .unwrap_or_default(),
    }
}
