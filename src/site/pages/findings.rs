//! Every finding, grouped by its code, with a link to the page that it concerns.

use rustc_hash::FxHashMap;
use tera::Value;

use crate::audit::model::Audit;
use crate::finding::{Code, Finding};
use crate::site::page::{Page, Writer, Written, list, view};
use crate::site::paging::Paging;
use crate::site::views::{findings, links};

/// The page that repeats a finding: how to link to it, and its index.
type Owner = (fn(&Page, usize) -> Value, usize);

pub fn write(writer: Writer) -> Written {
    write_these(writer, &writer.audit.findings)
}

pub fn write_these(writer: Writer, these: &[Finding]) -> Written {
    let (all, paging) = in_order(these);
    let owners = owners(writer.audit);
    paging.write(writer, "findings.html", |page, range, pager| {
        let groups = list(all[range].chunk_by(same_group), |group| {
            let items = list(group, |finding| {
                view! { finding: findings::one(page, finding), owner: owners.get(&key(finding)).map(|(link, ix)| link(page, *ix)) }
            });
            view! { code: group[0].code, severity: group[0].severity, items }
        });
        view! { pager, groups, tally: tally_of(page, &all, &paging) }
    })
}

/// How many there are of each code, and where they are listed.
pub fn tally(page: &Page) -> Value {
    let (all, paging) = in_order(&page.audit.findings);
    tally_of(page, &all, &paging)
}

fn tally_of(page: &Page, all: &[&Finding], paging: &Paging) -> Value {
    let mut at = 0;
    list(all.chunk_by(same_group), |group| {
        let (code, severity) = (group[0].code, group[0].severity);
        let href = page.href(&format!("{}#{severity}-{code}", paging.path_of(at)));
        at += group.len();
        view! { code, severity, href, count: group.len() }
    })
}

fn same_group(a: &&Finding, b: &&Finding) -> bool {
    (a.severity, a.code) == (b.severity, b.code)
}

fn in_order(all: &[Finding]) -> (Vec<&Finding>, Paging) {
    use crate::finding::Severity::Warning;
    let mut all: Vec<&Finding> = findings::published(all).collect();
    all.sort_by_key(|finding| (finding.severity == Warning, finding.severity, finding.code));
    let paging = Paging::new("findings", all.iter().map(|finding| 600 + finding.message.len() + finding.hint.len()));
    (all, paging)
}

fn key(finding: &Finding) -> (Code, &str, usize, &str) {
    (finding.code, &finding.at.file.name, finding.at.range.start, &finding.message)
}

fn owners(audit: &Audit) -> FxHashMap<(Code, &str, usize, &str), Owner> {
    let entries = audit.entries.iter().enumerate().map(|(ix, own)| (&own.findings, (links::entry as _, ix)));
    let studies = audit.studies.iter().enumerate().map(|(ix, own)| (&own.findings, (links::study as _, ix)));
    let documents = audit.records.documents.iter().enumerate();
    let documents = documents.map(|(ix, own)| (&own.findings, (links::document as _, ix)));
    let pages = entries.chain(studies).chain(documents);
    pages
        .flat_map(|(own, owner): (&Vec<Finding>, Owner)| own.iter().map(move |finding| (key(finding), owner)))
        .collect()
}
