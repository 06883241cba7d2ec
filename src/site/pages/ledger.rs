//! The ledger: every study, then every row of the claims ledgers; and the sequence of stage gates.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tera::Value;

use super::lists::{self, Group};
use crate::audit::model::{Audit, Claim};
use crate::site::page::{Page, Writer, Written, for_each, list, view};
use crate::site::paging::Paging;
use crate::site::views::{filters, records, study};

pub fn write(writer: Writer) -> Written {
    let audit = writer.audit;
    let choices = Choices::of(audit);
    paging(writer).write_for_filter(writer, "ledger.html", |page, range, pager| view(page, range, pager, &choices))?;
    for_each(0..audit.records.claims.len(), |ix| {
        let claim = &audit.records.claims[ix];
        if claim.entries.len() <= records::CITING {
            return Ok(());
        }
        let (title, groups) =
            (format!("Entries that cite {}", claim.id), [Group::of_entries("Entries", &claim.entries)]);
        lists::write(writer, &records::citing_stem(ix), &title, &claim_address(writer, ix), &groups)
    })?;
    if audit.stages.is_empty() {
        return Ok(());
    }
    let sizes = audit.stages.iter().map(|ix| 600 + 200 * audit.study_links[*ix].after.len());
    Paging::new("stages", sizes).write(writer, "stages.html", |page, range, pager| {
        view! { pager, stages: list(&audit.stages[range], |ix| study::stage(page, *ix)) }
    })
}

pub fn claim_address(writer: Writer, claim: usize) -> String {
    format!("{}#claim-{}", paging(writer).path_of(writer.audit.studies.len() + claim), claim + 1)
}

/// Where the claims start.
pub fn claims_address(writer: Writer) -> String {
    format!("{}#claims", paging(writer).path_of(writer.audit.studies.len()))
}

/// How many claims have each standing.
pub fn standings<'a>(claims: impl IntoIterator<Item = &'a Claim>) -> Value {
    tally(claims.into_iter().map(|claim| claim.standing))
}

/// Each distinct word, in order, with how often it occurs.
fn tally<T: Ord + serde::Serialize>(words: impl Iterator<Item = T>) -> Value {
    let mut counts = BTreeMap::new();
    words.for_each(|word| *counts.entry(word).or_insert(0) += 1);
    list(counts, |(word, count)| view! { word, count })
}

fn paging<'a>(writer: Writer<'a>) -> &'a Paging {
    writer.site.ledger.get_or_init(|| {
        let studies = writer.audit.studies.iter().map(|own| study::line_size(own));
        Paging::new("ledger", studies.chain(writer.audit.records.claims.iter().map(records::claim_size)))
    })
}

/// What the filters offer, counted over the whole ledger.
struct Choices {
    verdicts: Value,
    timings: Value,
    cleanness: Value,
    standings: Value,
    classes: Value,
}

impl Choices {
    fn of(audit: &Audit) -> Self {
        let (studies, claims) = (&audit.studies, &audit.records.claims);
        Self {
            verdicts: tally(studies.iter().flat_map(|study| filters::verdicts(study))),
            timings: tally(studies.iter().filter_map(|study| study.timing())),
            cleanness: tally(studies.iter().filter_map(|study| filters::cleanness(study))),
            standings: standings(claims),
            classes: tally(claims.iter().flat_map(|claim| claim.classes.iter().collect::<BTreeSet<_>>())),
        }
    }
}

fn view(page: &Page, range: Range<usize>, pager: Value, choices: &Choices) -> Value {
    let (all_studies, all_claims) = (&page.audit.studies, &page.audit.records.claims);
    let count = all_studies.len();
    let studies = range.start.min(count)..range.end.min(count);
    let claims = range.start.saturating_sub(count)..range.end.saturating_sub(count);
    let ixs: Vec<usize> = claims.collect();
    let sections = list(ixs.chunk_by(|a, b| all_claims[*a].section == all_claims[*b].section), |run| {
        view! { heading: all_claims[run[0]].section, claims: list(run, |ix| records::claim(page, *ix)) }
    });
    view! {
        pager, sections,
        studies: list(studies, |ix| study::line(page, ix, true)),
        verdicts: choices.verdicts,
        timings: choices.timings,
        cleanness: choices.cleanness,
        standings: choices.standings,
        classes: choices.classes,
    }
}
