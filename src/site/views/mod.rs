//! What templates are told about the things that appear on more than one kind of page.

pub mod bibtex;
pub mod deviations;
pub mod filters;
pub mod findings;
pub mod graph;
pub mod links;
pub mod plot;
pub mod records;
pub mod references;
pub mod rich;
pub mod score;
pub mod shared;
pub mod status;
pub mod study;
pub mod timeline;
pub mod timestamps;
mod whiskers;
pub mod words;
pub mod working;

use tera::Value;

use super::Scope;
use super::page::view;
use crate::audit::model::Audit;

/// The variable `site`, which every template gets.
pub fn site(audit: &Audit, export: Option<Scope>) -> Value {
    let supplement = export.and_then(Scope::study).is_some();
    let spec = &audit.settings.site;
    let commit = audit.repos.first().and_then(|repo| repo.commit);
    let number = commit.and_then(|id| audit.commit_number(id)).map(|number| number.to_string());
    view! {
        title: spec.title,
        base_url: spec.base_url,
        commit: number.clone().or(commit.map(|id| id.to_string())),
        short_commit: number.or(commit.map(|id| id.short())),
        anonymous: audit.anonymity.is_some(),
        version: env!("CARGO_PKG_VERSION"),
        errors: audit.findings.iter().filter(|finding| finding.is_error()).count(),
        has_registry: !audit.settings.registries.is_empty(),
        has_stages: !supplement && !audit.stages.is_empty(),
        proof: audit.proof,
        export: export.is_some(),
        supplement,
    }
}
