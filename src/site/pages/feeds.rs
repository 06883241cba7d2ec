//! The sitemap and the Atom feed, for a site that knows its own address.

use std::cmp::Reverse;

use tera::Value;

use crate::audit::model::{Audit, Study, StudyRow};
use crate::ledger::Body;
use crate::site::address;
use crate::site::page::{Writer, Written, list, view};
use crate::site::views::status::Status;
use crate::site::views::{rich, timeline};

/// The most addresses that the sitemap protocol allows in one file.
const SITEMAP: usize = 50_000;

pub fn write(writer: Writer) -> Written {
    if writer.audit.settings.site.base_url.is_none() {
        return Ok(());
    }
    write_sitemap(writer).and_then(|()| write_feed(writer))
}

fn write_sitemap(writer: Writer) -> Written {
    let audit = writer.audit;
    let registry = (!audit.settings.registries.is_empty()).then_some("registry.html");
    let tops = ["index.html", "ledger.html", "findings.html", "provenance.html"].into_iter().chain(registry);
    let paths = tops.map(String::from).chain(audit.entries.iter().map(|entry| address::entry(&entry.id)));
    let paths = paths.chain(audit.studies.iter().map(|study| address::study(&study.id)));
    let paths = paths.chain(audit.records.documents.iter().map(|document| address::document(&document.slug)));
    let paths: Vec<String> =
        paths.chain(audit.commits.keys().map(|id| address::part(&address::commit_stem(*id), 0))).collect();
    let write = |path: &str, paths: &[String], index: bool| {
        writer.page(path.into()).write("sitemap.xml", view! { paths, index })
    };
    if paths.len() <= SITEMAP {
        return write("sitemap.xml", &paths, false);
    }
    let parts: Vec<String> = (1..=paths.len().div_ceil(SITEMAP)).map(|n| format!("sitemap~{n}.xml")).collect();
    parts.iter().zip(paths.chunks(SITEMAP)).try_for_each(|(part, paths)| write(part, paths, false))?;
    write("sitemap.xml", &parts, true)
}

fn write_feed(writer: Writer) -> Written {
    let audit = writer.audit;
    let rows = audit.studies.iter().flat_map(|study| study.rows.iter().rev().map(move |row| (&**study, row)));
    let mut rows: Vec<(&Study, &StudyRow)> = rows.collect();
    rows.sort_by_cached_key(|(_, row)| Reverse(timeline::time(row)));
    let newest = rows.first().and_then(|(_, row)| timeline::time(row));
    let updated = newest
        .or_else(|| audit.commits.values().filter_map(|commit| Some(commit.info.as_ref()?.date)).max())
        .unwrap_or_default();
    let items = list(rows, |(study, row)| item(audit, study, row));
    writer.page("feed.xml".into()).write("feed.xml", view! { updated: updated.to_rfc3339(), items })
}

fn item(audit: &Audit, study: &Study, row: &StudyRow) -> Value {
    let result = study.result_at(row.line);
    let outcome = match &row.row.body {
        Body::Decision(decided) => Some(decided.decision.to_string()),
        _ => result.map(|result| Status::of_result(study, result).text()),
    };
    let (texts, wording) = (study.texts(row.line), study.wording(row.line));
    let said = texts.reason.as_ref().or_else(|| wording?.claim.as_ref());
    let summary: String = said.into_iter().chain(&texts.then).map(|text| rich::text(audit, Some(text))).collect();
    view! {
        outcome,
        title: wording.map_or(&study.title, |wording| &wording.title),
        disclosures: result.map(|_| study.disclosures()),
        kind: row.row.body.word(),
        exploratory: result.is_some_and(|result| study.results[result].exploratory),
        retracted: result.is_some_and(|result| study.results[result].retracted),
        path: format!("{}#row-{}", address::study(&study.id), row.line),
        hash: row.hash,
        by: row.row.by,
        updated: timeline::time(row).unwrap_or_default().to_rfc3339(),
        summary: summary.trim(),
    }
}
