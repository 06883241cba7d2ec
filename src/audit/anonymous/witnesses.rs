//! Signers, their keys and the links to registries, each of which names the authors.

use std::collections::BTreeMap;

use crate::audit::model::{Audit, Study};

/// The links that any rule or plan has had, each as far as it is spelled alike in a page and in the report.
pub fn registrations(audit: &Audit) -> impl Iterator<Item = String> {
    let urls = audit.studies.iter().flat_map(|study| {
        let sealed = study.rules.iter().filter_map(|rule| rule.plan.registration.as_ref());
        sealed.chain(study.registration.as_ref().map(|own| &own.url))
    });
    let start = |url: &String| Some(url.split_once("://")?.1.split(['&', '\'']).next()?.trim_end_matches('/').into());
    urls.filter_map(start).filter(|start: &String| start.contains('.'))
}

/// Signers are numbered by their first row, which says nothing about their names.
pub fn withhold<'a>(studies: impl Iterator<Item = &'a mut Study>) {
    let mut numbers = BTreeMap::new();
    for study in studies {
        study.drop_registration();
        for signature in study.rows_mut().iter_mut().filter_map(|row| row.signature.as_mut()) {
            let next = numbers.len() + 1;
            let label = |name| format!("Signer {}", numbers.entry(name).or_insert(next));
            (signature.signer, signature.key) = (signature.signer.take().map(label), None);
        }
    }
}
