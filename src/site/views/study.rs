//! A study as other pages show it: a line in a list, a gate in a sequence, or a summary on an entry.

use tera::Value;

use super::status::{Status, least_favourable_gates, severity};
use super::{findings, links, rich, score, timeline, working};
use crate::audit::model::{Study, StudyIndex, StudyResult, StudyRow, Timing};
use crate::audit::wording_before_amendment;
use crate::finding::Severity;
use crate::gate::Clause;
use crate::site::address;
use crate::site::markup::shorten;
use crate::site::page::{Page, list, view};

/// How many outcomes a summary shows, the least favourable first.
const OUTCOMES: usize = 8;
/// How many of a study's latest rows a line of the ledger shows.
const TRAIL: usize = 12;
/// How many of the gates that it follows are named beside a gate.
pub const EARLIER_GATES: usize = 12;
const CLAIM: usize = 240;
/// How many of a test's conditions a summary shows.
const CLAUSES: usize = 4;

/// With `trail`, its rows too.
pub fn line(page: &Page, ix: StudyIndex, trail: bool) -> Value {
    let study = &page.audit.studies[ix];
    let step = |row: &StudyRow| view! { line: row.line, kind: row.row.body.word(), date: timeline::date(row) };
    view! {
        id: study.id,
        link: links::study(page, ix),
        claim: rich::opening(page.audit, study.judged_claim.as_ref(), CLAIM),
        reworded: reworded(page, study),
        timing: timing(page, study.headline()),
        decision: study.decision,
        score: score::in_brief(page, study),
        codes: findings::codes(study),
        verdicts: super::filters::verdicts(study),
        cleanness: super::filters::cleanness(study),
        earlier_rows: study.rows.len().saturating_sub(TRAIL),
        trail: trail.then(|| list(&study.rows[study.rows.len().saturating_sub(TRAIL)..], step)),
    }
}

/// The title and claim as they are now, if an amendment has changed either since the verdict.
fn reworded(page: &Page, study: &Study) -> Option<Value> {
    wording_before_amendment(study, study.headline()?)?;
    let claim = rich::opening(page.audit, study.claim.as_ref(), CLAIM);
    Some(view! { title: shorten(&study.title, CLAIM), claim })
}

pub fn line_size(study: &Study) -> usize {
    1_600 + CLAIM + study.judged_title().len() + study.rows.len().min(TRAIL) * (100 + study.id.len())
}

/// How a result stands to its rule and to its documents.
pub fn timing(page: &Page, result: Option<&StudyResult>) -> Option<Value> {
    let result = result?;
    Some(view! { rule: result.timing?, document: result.document_timing, href: page.href("provenance.html#timing") })
}

/// The last decision, with its reason and consequences.
pub fn decision(page: &Page, study: &Study) -> Option<Value> {
    let row = timeline::decision_row(study)?;
    Some(view! {
        word: study.decision,
        date: timeline::date(row),
        reason: rich::optional(page, &study.texts(row.line).reason),
        then: list(&study.texts(row.line).then, |text| rich::html(page, text)),
    })
}

/// A gate is dated by its decision, or else by its headline, or else by its last row.
pub fn stage(page: &Page, ix: StudyIndex) -> Value {
    let study = &page.audit.studies[ix];
    let after = &page.audit.study_links[ix].after;
    let named =
        page.writer.site.shared.earlier_gates.get(&ix, || least_favourable_gates(page.audit, after, EARLIER_GATES));
    let headline = || timeline::row_at(study, study.headline()?.line);
    view! {
        link: links::study(page, ix),
        date: timeline::decision_row(study).or_else(headline).or(study.rows.last()).and_then(timeline::date),
        decision: study.decision,
        has_rows: !study.rows.is_empty(),
        after: links::studies(page, &named),
        more_after: after.len().saturating_sub(EARLIER_GATES),
        all_gates: (after.len() > EARLIER_GATES).then(|| page.href(&address::part(&address::gates_stem(&study.id), 0))),
        codes: findings::codes(study),
        timing: timing(page, study.headline().filter(|result| result.timing != Some(Timing::Prospective))),
        current: page.path == address::study(&study.id),
    }
}

/// The markup on an entry's card.
pub fn note(page: &Page, ix: StudyIndex) -> Value {
    page.writer.site.shared.study_notes.get(page, ix, || {
        let study = &page.audit.studies[ix];
        let (link, timing) = (links::study(page, ix), timing(page, study.headline()));
        let view = view! { link, timing, decision: study.decision, codes: findings::codes(study) };
        Value::safe_string(&page.component("study_note", view))
    })
}

/// The markup under an entry's ledger.
pub fn summary(page: &Page, ix: StudyIndex) -> Value {
    // Each page has to learn which works it must list.
    if !page.audit.studies[ix].references.is_empty() {
        return Value::safe_string(&page.component("study_summary", summary_view(page, ix)));
    }
    page.writer.site.shared.study_summaries.get(page, ix, || {
        let mut piece = page.writer.page(page.path.clone());
        piece.scope = format!("s{ix}");
        let html = piece.component("study_summary", summary_view(&piece, ix));
        page.absorb(piece);
        Value::safe_string(&html)
    })
}

fn summary_view(page: &Page, ix: StudyIndex) -> Value {
    let study = &page.audit.studies[ix];
    let subjects = study.headline().into_iter().flat_map(|result| &result.judgement.subjects);
    let mut outcomes: Vec<_> =
        subjects.flat_map(|subject| subject.criteria.iter().map(move |o| (subject, o))).collect();
    let more = outcomes.len().saturating_sub(OUTCOMES);
    if more > 0 {
        outcomes.sort_by_key(|(_, outcome)| severity(outcome.verdict));
    }
    let outcomes = list(outcomes.into_iter().take(OUTCOMES), |(subject, outcome)| {
        let mut clauses: Vec<&Clause> = outcome.test.clauses.iter().collect();
        let more = clauses.len().saturating_sub(CLAUSES);
        if more > 0 {
            clauses.sort_by_key(|clause| clause.truth == Some(true));
        }
        let clauses = list(clauses.into_iter().take(CLAUSES), |clause| {
            view! {
                // Out of their order, `and` and `or` would join the wrong conditions.
                joined_by: clause.joined_by.filter(|_| more == 0),
                comparison: working::comparison(clause),
                summary: clause.tallies.first().map_or(working::truth(clause.truth), |tally| &tally.summary),
            }
        });
        let label = subject.label.as_ref().map(|label| shorten(label, 80));
        view! { id: outcome.id, role: outcome.role, label, clauses, more, status: Status::of_verdict(outcome.verdict) }
    });
    view! {
        outcomes, more,
        score: score::in_brief(page, study),
        link: links::study(page, ix),
        claim: rich::optional(page, &study.judged_claim),
        reworded: reworded(page, study),
        timing: timing(page, study.headline()),
        decision: decision(page, study),
        errors: findings::of(page, &study.findings, Severity::Error),
        disclosures: findings::of(page, &study.findings, Severity::Disclosure),
    }
}
