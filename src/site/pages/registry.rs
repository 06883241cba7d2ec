//! The registry of preregistrations: an overview of their seals, and a page for each.

use tera::Value;

use super::diff::WholeDiff;
use crate::audit::model::{Audit, Document, DocumentResult, Edit, Event, Timing};
use crate::finding::Severity;
use crate::git::{CommitInfo, cited_path};
use crate::records::SealCheck;
use crate::site::address;
use crate::site::page::{Page, Writer, Written, for_each, list, view};
use crate::site::paging::Paging;
use crate::site::views::{findings, links, records};

/// How many results of one document, and how many missing numbers, are listed.
const LISTED: usize = 1_000;

/// How many of a commit's results the timeline names, and how many steps it has before those of results are merged.
const NAMED: usize = 3;
const STEPS: usize = 20;

type DocumentFilter = fn(&Document) -> bool;

/// What a reviewer looks for first. The overview counts and filters by these.
const TRAITS: [(&str, DocumentFilter); 7] = [
    ("holds", |own| own.hash_now == SealCheck::Ok),
    ("broken", |own| own.hash_at_seal == SealCheck::Mismatch || own.hash_now == SealCheck::Mismatch),
    ("edited", |own| !own.edits.is_empty()),
    ("deleted", |own| own.deleted_in.is_some()),
    ("late", |own| own.results.iter().any(|result| result.timing != Timing::Prospective)),
    ("unanswered", |own| own.results.is_empty()),
    ("unsealed", |own| own.sealed_in.is_none()),
];

pub fn write(writer: Writer) -> Written {
    let audit = writer.audit;
    if audit.settings.registries.is_empty() {
        return Ok(());
    }
    let documents = &audit.records.documents;
    let sizes = documents.iter().map(|own| 1_200 + own.title.len() + own.path.len());
    let tally = tally(audit);
    Paging::new("registry", sizes).write_for_filter(writer, "registry.html", |page, range, pager| {
        let unclaimed = if range.start == 0 { &audit.records.unclaimed_results[..] } else { &[] };
        view! {
            pager,
            tally,
            guessed: audit.settings.results.is_some(),
            unclaimed: unclaimed[..unclaimed.len().min(LISTED)],
            more_unclaimed: unclaimed.len().saturating_sub(LISTED),
            documents: list(range, |ix| line(page, ix)),
        }
    })?;
    for_each(documents, |own| {
        let page = writer.page(address::document(&own.slug));
        (0..own.edits.len()).try_for_each(|edit| whole_diff(own, edit).write(writer, &own.path, &page.path))?;
        let document = document(&page, own);
        page.write("document.html", view! { document })
    })
}

fn whole_diff(own: &Document, edit: usize) -> WholeDiff<'_> {
    let stem = format!("document/{}~edit-{}", own.slug, edit + 1);
    WholeDiff { diff: &own.edits[edit].diff, count: own.edits.len(), stem }
}

pub fn tally(audit: &Audit) -> Value {
    let (documents, gaps) = (&audit.records.documents, &audit.records.gaps);
    let count = |has: DocumentFilter| documents.iter().filter(|own| has(own)).count();
    view! {
        count: documents.len(),
        traits: list(TRAITS, |(word, has)| view! { word, count: count(has) }),
        gaps: gaps[..gaps.len().min(LISTED)],
        more_gaps: gaps.len().saturating_sub(LISTED),
    }
}

fn line(page: &Page, ix: usize) -> Value {
    let own = &page.audit.records.documents[ix];
    let with = |timing: &Timing| own.results.iter().filter(|result| result.timing == *timing).count();
    let timings = Timing::ALL.iter().filter(|timing| with(timing) > 0);
    view! {
        link: links::document(page, ix),
        name: own.path.rsplit('/').next(),
        traits: list(TRAITS.iter().filter(|(_, has)| has(own)), |(word, _)| (*word).into()),
        sealed: own.sealed_in.as_ref().map(|info| links::dated_commit(page, &own.repo, info)),
        hash_at_seal: own.hash_at_seal,
        hash_now: own.hash_now,
        edits: own.edits.len(),
        appends_only: own.edits.iter().all(|edit| edit.diff.appends_only),
        late_edits: own.edits.iter().filter(|edit| edit.follows_a_result).count(),
        deleted: own.deleted_in.is_some(),
        timings: list(timings, |word| view! { count: with(word), timing: timing(page, *word) }),
    }
}

fn timing(page: &Page, timing: Timing) -> Value {
    view! { rule: timing, document: (), href: page.href("provenance.html#timing") }
}

/// The commits of each step of a timeline. In a long one, commits that only bring results go together.
fn steps(own: &Document) -> impl Iterator<Item = &[Event]> {
    let only_results = |event: &Event| !event.is_seal && event.edit.is_none() && event.amendments.is_empty();
    let is_long = own.timeline.len() > STEPS;
    own.timeline.chunk_by(move |a, b| is_long && only_results(a) && only_results(b))
}

fn timeline_step(page: &Page, own: &Document, events: &[Event]) -> Value {
    let (first, last) = (&events[0], &events[events.len() - 1]);
    let results: Vec<&DocumentResult> =
        events.iter().flat_map(|event| &event.results).map(|at| &own.results[*at]).collect();
    let edit = |at: usize| view! { number: at + 1, only_adds: own.edits[at].diff.only_adds(), follows_a_result: own.edits[at].follows_a_result };
    let amendment = |at: &usize| view! { text: links::cited(page, &own.amendments[*at].text), follows_a_result: own.amendments[*at].follows_a_result };
    view! {
        at: links::dated_commit(page, &own.repo, &first.commit),
        until: (events.len() > 1).then(|| links::dated_commit(page, &own.repo, &last.commit)),
        is_seal: first.is_seal,
        edit: first.edit.map(edit),
        amendments: list(&first.amendments, amendment),
        count: results.len(),
        is_before: results.iter().all(|result| result.timing == Timing::Retrospective),
        paths: list(results.iter().take(NAMED), |result| result.path.as_str().into()),
    }
}

fn document(page: &Page, own: &Document) -> Value {
    let commit = |info: &CommitInfo| links::dated_commit(page, &own.repo, info);
    let result = |result: &DocumentResult| {
        view! { path: result.path, deleted: result.deleted, reason: result.pairing.reason(), timing: timing(page, result.timing), commit: links::commit(page, result.commit) }
    };
    let group = |wanted: &Timing| {
        let results: Vec<&DocumentResult> = own.results.iter().filter(|result| result.timing == *wanted).collect();
        let more = results.len().saturating_sub(LISTED / 2);
        (!results.is_empty()).then(|| view! { timing: timing(page, *wanted), count: results.len(), more, results: list(results.iter().copied().take(LISTED / 2), result) })
    };
    let edit = |(at, edit): (usize, &Edit)| {
        view! {
            whole: whole_diff(own, at).href(page),
            at: commit(&edit.commit),
            diff: records::diff(&edit.diff, own.edits.len()),
            only_adds: edit.diff.only_adds(),
            follows_a_result: edit.follows_a_result,
        }
    };
    view! {
        guessed: page.audit.settings.results.is_some(),
        timeline: list(steps(own), |step| timeline_step(page, own, step)),
        groups: list(Timing::ALL.iter().filter_map(group), |group| group),
        id: own.id,
        title: own.title,
        name: cited_path(&own.repo, &own.path),
        text: own.text.as_ref().map(|text| links::cited(page, text)),
        sealed: own.sealed_in.as_ref().map(commit),
        deleted: own.deleted_in.as_ref().map(commit),
        hash_at_seal: own.hash_at_seal,
        hash_now: own.hash_now,
        edits: list(own.edits.iter().enumerate(), edit),
        renames: list(&own.renames, |rename| view! { at: commit(&rename.commit), from: rename.from, to: rename.to }),
        results: list(own.results.iter().take(LISTED), result),
        more_results: own.results.len().saturating_sub(LISTED),
        disclosures: findings::of(page, &own.findings, Severity::Disclosure),
        warnings: findings::of(page, &own.findings, Severity::Warning),
    }
}
