//! An entry's page, the redirects from its former ids, and the list of its links when they are too many for it.

use tera::Value;

use super::lists::{self, Group};
use crate::audit::FAILURE_LIMIT;
use crate::audit::model::{Cited, Entry, EntryIndex, State, StudyIndex};
use crate::finding::Severity;
use crate::gate::Verdict;
use crate::site::page::{Page, Writer, Written, list, view};
use crate::site::views::status::{Status, least_favourable_entries, least_favourable_studies};
use crate::site::views::{bibtex, findings, graph, links, records, references, rich, study};
use crate::site::{address, assets};

/// How many links of one kind the page shows.
const LINKS: usize = 200;
/// How many studies it sums up.
const SUMMARIES: usize = 30;

pub fn write(writer: Writer, ix: EntryIndex) -> Written {
    let entry = &writer.audit.entries[ix];
    let path = address::entry(&entry.id);
    for former in &entry.was {
        let page = writer.page(address::entry(former));
        let to = view! { former, to: links::entry(&page, ix), to_path: path };
        page.write("redirect.html", to)?;
    }
    let links = [
        ("Related", &entry.related),
        ("Rests on", &entry.depends_on),
        ("Rests on a failure in", &entry.rests_on_failures),
        ("Entries that rest on it", &entry.dependents),
        ("Entries that link to it", &entry.backlinks),
    ];
    let overflows = entry.studies.len() > SUMMARIES || links.iter().any(|(_, all)| all.len() > LINKS);
    let all_links = overflows.then(|| format!("entry/{}~links", entry.id));
    if let Some(stem) = &all_links {
        let groups = links.map(|(heading, all)| Group::of_entries(heading, all));
        let groups: Vec<Group> = groups.into_iter().chain([Group::of_studies("Studies", &entry.studies)]).collect();
        lists::write(writer, stem, &format!("Links of {}", entry.title), &path, &groups)?;
    }
    let page = writer.page(path);
    let entry = view(&page, ix, all_links.map(|stem| page.href(&address::part(&stem, 0))));
    let own_references = references::placed_by(&page, "entry.html");
    let view = view! { entry, own_references, path: page.path };
    page.write_with_stencils("entry.html", view, &writer.site.shared.entry_stencils)
}

/// The keys of the texts that differ from entry to entry, and that `entry.html` and its components only print.
pub fn is_only_printed(key: &str) -> bool {
    matches!(
        key,
        "id" | "path" | "title" | "summary" | "bibtex" | "reviewed" | "href" | "name" | "place" | "preview" | "short"
    )
}

fn view(page: &Page, ix: EntryIndex, all_links: Option<String>) -> Value {
    let (audit, entry) = (page.audit, &page.audit.entries[ix]);
    let imported = &entry.imported;
    let some = |all: &[EntryIndex]| links::entries(page, &least_favourable_entries(audit, all, LINKS));
    let studies = &least_favourable_studies(audit, &entry.studies, SUMMARIES);
    let equations = entry.equations.iter().chain(&imported.cited.equations);
    let measurements = entry.measurements.iter().chain(&imported.cited.measurements);
    let invariance = list(&imported.invariance, |(outcome, tests)| {
        view! { outcome, tests: list(tests, |test| records::invariance_test(page, test)) }
    });
    let (status, mark) = links::status_and_mark(page, Status::of_entry(audit, entry));
    view! {
        status, mark,
        id: entry.id,
        title: entry.title,
        kind: entry.kind,
        bibtex: bibtex::record(page, "entry", &entry.id, &entry.title),
        aliases: entry.aliases,
        was: entry.was,
        reviewed: entry.reviewed,
        summary: rich::opening(audit, entry.definition.as_ref(), 160),
        definition: rich::optional(page, &entry.definition),
        definition_source: imported.definition_source.as_ref().map(|source| links::cited(page, source)),
        example: rich::optional(page, &entry.example),
        known_as: rich::optional(page, &entry.known_as),
        first_stated: rich::optional(page, &entry.first_stated),
        standing: rich::optional(page, &entry.standing),
        conditions: list(&entry.conditions, |text| rich::html(page, text)),
        sections: list(&entry.sections, |section| view! { title: section.title, body: rich::html(page, &section.body) }),
        equations: list(equations, |equation| records::equation(page, equation)),
        evidence: list(&entry.evidence, |excerpt| {
            view! { source: links::cited(page, excerpt), commit: links::commit(page, excerpt.file.commit) }
        }),
        figure: figure(page, entry),
        book: book(page, entry),
        online_page: entry.online_page.as_ref().map(|typed| view! { typed, href: address::web(typed) }),
        studies: list(studies, |study| study::note(page, *study)),
        more_studies: entry.studies.len() - studies.len(),
        summaries: list(studies, |study| study::summary(page, *study)),
        claims: list(&imported.cited.claims, |claim| records::claim(page, *claim)),
        standings: standings(page, &imported.cited.claims),
        measurements: list(measurements, |measurement| records::measurement(page, measurement)),
        tables: list(&entry.tables, |table| records::computed_table(page, table)),
        quoted_tables: list(&imported.tables, |table| records::quoted_table(page, table)),
        failures: failures(page, entry),
        invariance,
        lean: list(&imported.lean, |lean| records::lean_file(page, lean)),
        chapters: list(&imported.used_in, |chapter| {
            let chapter = &audit.records.chapters[*chapter];
            view! { title: records::numbered(&chapter.number, &chapter.title), source: links::cited(page, &chapter.source) }
        }),
        see_also: see_also(page, &imported.see_also),
        related: some(&entry.related),
        depends_on: some(&entry.depends_on),
        dependents: some(&entry.dependents),
        backlinks: some(&entry.backlinks),
        more_related: entry.related.len().saturating_sub(LINKS) + entry.depends_on.len().saturating_sub(LINKS),
        more_backlinks: entry.backlinks.len().saturating_sub(LINKS),
        all_links,
        graph: graph::of(page, entry),
        errors: findings::of(page, &entry.findings, Severity::Error),
        warnings: findings::of(page, &entry.findings, Severity::Warning),
        disclosures: findings::of(page, &entry.findings, Severity::Disclosure),
        previous: page.writer.site.alphabet.previous(ix).map(|previous| links::neighbour(page, previous)),
        next: page.writer.site.alphabet.next(ix).map(|next| links::neighbour(page, next)),
    }
}

fn figure(page: &Page, entry: &Entry) -> Option<Value> {
    let drawn = page.audit.settings.figures.get(&entry.id);
    let drawn = drawn.map(|figure| assets::data_address("image/svg+xml", figure.svg.as_bytes()));
    let address = drawn.or_else(|| entry.figure.clone())?;
    Some(view! { address, caption: rich::optional(page, &entry.caption) })
}

/// The volume that the entry belongs to, or else the book, with the commit at which it is read.
fn book(page: &Page, entry: &Entry) -> Option<Value> {
    let settings = &page.audit.settings;
    if let Some(volume) = entry.volume.map(|volume| &settings.volumes[volume]) {
        let commit = volume.repo.as_ref().and_then(|name| links::repo(page.audit, name)?.commit);
        return Some(
            view! { title: volume.title, volume: volume.number, commit: commit.map(|id| links::commit(page, id)) },
        );
    }
    let commit = page.audit.records.chapters.first().map(|chapter| links::commit(page, chapter.source.file.commit));
    settings.book.as_ref().map(|book| view! { title: book.title, volume: (), commit })
}

/// How many of some claims have each standing.
fn standings(page: &Page, claims: &[usize]) -> Value {
    super::ledger::standings(claims.iter().map(|claim| &page.audit.records.claims[*claim]))
}

/// Nothing if there is nothing against the entry.
fn failures(page: &Page, entry: &Entry) -> Option<Value> {
    let audit = page.audit;
    let adverse = |ix: &&StudyIndex| {
        let study = &audit.studies[**ix];
        matches!(study.verdict, Verdict::Fail | Verdict::Void) || study.state == State::Withdrawn
    };
    let studies: Vec<StudyIndex> = entry.studies.iter().filter(adverse).copied().collect();
    let is_adverse = |ix: &&usize| audit.records.claims[**ix].standing.is_adverse();
    let claims: Vec<&usize> = entry.imported.cited.claims.iter().filter(is_adverse).collect();
    let errata = &entry.imported.errata;
    (studies.len() + claims.len() + errata.len() + entry.rests_on_failures.len() > 0).then(|| {
        view! {
            studies: links::studies(page, &least_favourable_studies(audit, &studies, LINKS)),
            more_studies: studies.len().saturating_sub(LINKS),
            claims: list(claims, |claim| records::claim(page, *claim)),
            errata: list(errata, |it| view! { text: rich::html(page, &it.text), source: links::cited(page, &it.source) }),
            dependencies: links::entries(page, &entry.rests_on_failures),
            may_rest_on_more: entry.rests_on_failures.len() >= FAILURE_LIMIT,
        }
    })
}

fn see_also(page: &Page, cited: &Cited) -> Option<Value> {
    (cited.equations.len() + cited.claims.len() + cited.measurements.len() > 0).then(|| {
        view! {
            equations: list(&cited.equations, |equation| records::equation(page, equation)),
            claims: list(&cited.claims, |claim| records::claim(page, *claim)),
            measurements: list(&cited.measurements, |measurement| records::measurement(page, measurement)),
        }
    })
}
