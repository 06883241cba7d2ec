//! The front page: what failed, passed, waits and was disclosed, then the entries from A to Z.

use std::ops::Range;

use tera::Value;

use super::{findings, indexes, ledger, registry};
use crate::audit::model::{Entry, State, Study};
use crate::finding::Severity;
use crate::gate::Verdict;
use crate::site::alphabet::initial;
use crate::site::page::{Page, Writer, Written, list, view};
use crate::site::paging::Paging;
use crate::site::views::status::{least_favourable_gates, least_favourable_studies};
use crate::site::views::{links, rich, study};

/// How many studies of each outcome, and how many gates, it shows. The ledger has them all.
const STUDIES: usize = 20;
/// Up to this many entries, each has the start of its definition.
const DESCRIBED: usize = 400;

pub fn write(writer: Writer) -> Written {
    let order = &writer.site.alphabet.order;
    let entries: Vec<&Entry> = order.iter().map(|ix| &writer.audit.entries[*ix]).collect();
    let paging = Paging::new("index", entries.iter().map(|entry| 700 + entry.title.len() + entry.id.len()));
    let initials: Vec<char> = entries.iter().copied().map(initial).collect();
    let mut starts = std::collections::BTreeMap::new();
    for (ix, initial) in initials.iter().enumerate() {
        starts.entry(*initial).or_insert(ix);
    }
    let anchor =
        |initial: char| format!("letter-{}", if initial == '#' { "other".into() } else { initial.to_string() });
    paging.write(writer, "index.html", |page, range: Range<usize>, pager| {
        let ixs: Vec<usize> = range.clone().collect();
        let runs = list(ixs.chunk_by(|a, b| initials[*a] == initials[*b]), |run| {
            let letter = initials[run[0]];
            let id = (starts[&letter] == run[0]).then(|| anchor(letter));
            view! { letter, id, entries: list(run, |place| entry(page, order[*place])) }
        });
        view! {
            pager, runs,
            overview: (range.start == 0).then(|| overview(page)),
            count: entries.len(),
            described: entries.len() <= DESCRIBED,
            indexes: indexes::links(page),
            letters: list(&starts, |(letter, ix)| {
                view! { letter, href: format!("{}#{}", paging.path_of(*ix), anchor(*letter)) }
            }),
        }
    })
}

fn entry(page: &Page, ix: usize) -> Value {
    let entry = &page.audit.entries[ix];
    let described = page.audit.entries.len() <= DESCRIBED;
    if !described && page.has_built_in_templates() {
        return links::entry_markup(page, ix);
    }
    let summary = described.then(|| rich::opening(page.audit, entry.definition.as_ref(), 170));
    view! { link: links::entry(page, ix), kind: described.then_some(&entry.kind), summary }
}

fn outcome(study: &Study) -> &'static str {
    match study.verdict {
        _ if study.state == State::Withdrawn => "withdrawn",
        Verdict::Pass => "pass",
        Verdict::Fail => "fail",
        Verdict::Pending => "pending",
        Verdict::Inconclusive | Verdict::Undecidable | Verdict::Void => "undecidable",
    }
}

fn overview(page: &Page) -> Value {
    let audit = page.audit;
    let group = |shape: &str| {
        let all: Vec<usize> = (0..audit.studies.len()).filter(|ix| outcome(&audit.studies[*ix]) == shape).collect();
        let studies = list(least_favourable_studies(audit, &all, STUDIES), |ix| study::line(page, ix, false));
        view! { shape, count: all.len(), studies, more: all.len().saturating_sub(STUDIES) }
    };
    view! {
        description: rich::optional(page, &audit.description),
        studies: audit.studies.len(),
        clean: audit.studies.iter().filter(|study| study.is_clean()).count(),
        groups: list(["fail", "pass", "undecidable", "withdrawn", "pending"], group),
        stages: list(least_favourable_gates(audit, &audit.stages, STUDIES), |ix| study::stage(page, ix)),
        more_stages: audit.stages.len().saturating_sub(STUDIES),
        findings: findings::tally(page),
        disclosures: audit.findings.iter().filter(|finding| finding.severity == Severity::Disclosure).count(),
        claims: audit.records.claims.len(),
        claims_href: (!audit.records.claims.is_empty()).then(|| ledger::claims_address(page.writer)),
        standings: ledger::standings(&audit.records.claims),
        registry: (!audit.records.documents.is_empty()).then(|| registry::tally(audit)),
    }
}
