//! Findings as pages show them.

use std::collections::{BTreeMap, BTreeSet};

use tera::Value;

use super::links;
use crate::audit::model::{Study, Timing};
use crate::finding::{Code, Finding, Severity};
use crate::site::page::{Page, list, view};

/// How many of one severity stand beside a verdict. The findings page has them all.
const BESIDE: usize = 40;

/// The findings that the site shows. `pin-behind` is left out, since it depends on the clone.
pub fn published(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| finding.code != Code::PinBehind)
}

/// Names and paths stand in backticks, so every second stretch is code. Commits stand outside them.
fn pieces(page: &Page, text: &str) -> Vec<Value> {
    let of_stretch = |(n, text): (usize, &str)| match n % 2 {
        0 => links::pieces_with_commits(page, text),
        _ => vec![view! { text, code: true }],
    };
    text.split('`').enumerate().flat_map(of_stretch).collect()
}

pub fn one(page: &Page, finding: &Finding) -> Value {
    let mendable = finding.severity != Severity::Disclosure;
    view! {
        code: finding.code,
        severity: finding.severity,
        message: pieces(page, &finding.message),
        hint: mendable.then(|| pieces(page, &finding.hint)),
        place: format!("{}:{}", finding.at.file.name, finding.at.line()),
    }
}

/// The view of the findings of one severity; nothing if there is none.
pub fn of(page: &Page, findings: &[Finding], severity: Severity) -> Value {
    let found: Vec<&Finding> = published(findings).filter(|finding| finding.severity == severity).collect();
    if found.is_empty() {
        return Value::none();
    }
    view! {
        severity,
        more: found.len().saturating_sub(BESIDE),
        all: page.href("findings.html"),
        items: list(some_of_each_code(found), |finding| one(page, finding)),
    }
}

/// When there are too many the codes take turns, so that many findings of one code cannot hide another.
fn some_of_each_code(mut found: Vec<&Finding>) -> Vec<&Finding> {
    if found.len() > BESIDE {
        let mut counts: BTreeMap<Code, usize> = BTreeMap::new();
        let mut turn = |code: Code| *counts.entry(code).and_modify(|count| *count += 1).or_default();
        let mut turns: Vec<(usize, &Finding)> = found.iter().map(|finding| (turn(finding.code), *finding)).collect();
        turns.sort_by_key(|(turn, _)| *turn);
        found = turns.into_iter().take(BESIDE).map(|(_, finding)| finding).collect();
    }
    found
}

/// The codes of a study's errors and disclosures, each once. They stand beside its timing, and do not repeat it.
pub fn codes(study: &Study) -> Value {
    let timing_says_it = study.timing().is_some_and(|timing| timing != Timing::Prospective);
    let kept = study.findings.iter().filter(|finding| finding.severity != Severity::Warning);
    let kept = kept.filter(|finding| !(timing_says_it && finding.code == Code::NotProspective));
    let codes: BTreeSet<_> = kept.map(|finding| (finding.severity, finding.code)).collect();
    list(codes, |(severity, code)| view! { severity, code })
}
