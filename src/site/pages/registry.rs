//! The registry of preregistrations: an overview of their seals, and a page for each.

use tera::Value;

use crate::audit::model::{Audit, Document, DocumentResult, Timing};
use crate::finding::Severity;
use crate::git::{CommitInfo, cited_path};
use crate::records::SealCheck;
use crate::site::address;
use crate::site::page::{Page, Writer, Written, for_each, list, view};
use crate::site::paging::Paging;
use crate::site::views::{findings, links, records};

/// How many results of one document, and how many missing numbers, are listed.
const LISTED: usize = 1_000;

type Trait = fn(&Document) -> bool;

/// What a reviewer looks for first. The overview counts and filters by these.
const TRAITS: [(&str, Trait); 7] = [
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
    Paging::new("registry", sizes).write(writer, "registry.html", |page, range, pager| {
        view! { pager, tally, documents: list(range, |ix| line(page, ix)) }
    })?;
    for_each(documents, |own| {
        let page = writer.page(address::document(&own.slug));
        let document = document(&page, own);
        page.write("document.html", view! { document })
    })
}

pub fn tally(audit: &Audit) -> Value {
    let (documents, gaps) = (&audit.records.documents, &audit.records.gaps);
    let count = |has: Trait| documents.iter().filter(|own| has(own)).count();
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
        deleted: own.deleted_in.is_some(),
        timings: list(timings, |word| view! { count: with(word), timing: timing(page, *word) }),
    }
}

fn timing(page: &Page, timing: Timing) -> Value {
    view! { rule: timing, document: (), href: page.href("provenance.html#timing") }
}

fn document(page: &Page, own: &Document) -> Value {
    let commit = |info: &CommitInfo| links::dated_commit(page, &own.repo, info);
    let result = |result: &DocumentResult| {
        view! { path: result.path, deleted: result.deleted, timing: timing(page, result.timing), commit: links::commit(page, result.commit) }
    };
    view! {
        id: own.id,
        title: own.title,
        name: cited_path(&own.repo, &own.path),
        text: own.text.as_ref().map(|text| links::cited(page, text)),
        sealed: own.sealed_in.as_ref().map(commit),
        deleted: own.deleted_in.as_ref().map(commit),
        hash_at_seal: own.hash_at_seal,
        hash_now: own.hash_now,
        edits: list(&own.edits, |edit| view! { at: commit(&edit.commit), diff: records::diff(&edit.diff, own.edits.len()) }),
        renames: list(&own.renames, |rename| view! { at: commit(&rename.commit), from: rename.from, to: rename.to }),
        results: list(own.results.iter().take(LISTED), result),
        more_results: own.results.len().saturating_sub(LISTED),
        disclosures: findings::of(&own.findings, Severity::Disclosure),
        warnings: findings::of(&own.findings, Severity::Warning),
    }
}
