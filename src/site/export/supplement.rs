//! What sets one study's supplement apart from the whole edition.

use std::collections::BTreeSet;

use tera::Value;

use super::Pages;
use super::inward_links::target;
use crate::audit::model::StudyIndex;
use crate::site::markup;
use crate::site::page::{Page, list, view};
use crate::site::views::{findings, links};

/// Drops each page that the study's page does not lead to, such as the whole of a list that was not cut short.
/// Its tables stay, and so does the provenance page, which explains its words.
pub fn keep_what_is_linked(pages: &mut Pages, study_page: &str) {
    let mut queue = vec![study_page, "tables", "provenance"];
    let mut reached: BTreeSet<String> = queue.iter().map(|name| (*name).to_owned()).collect();
    while let Some(from) = queue.pop() {
        let addresses = pages.get(from).into_iter().flat_map(|html| markup::values(html, "href"));
        let linked = addresses.filter_map(|address| target(pages, from, address)).map(|(name, _)| name);
        queue.extend(linked.filter(|name| reached.insert((*name).to_owned())));
    }
    pages.retain(|name, _| reached.contains(name));
}

/// What the title page says of the study, and the codes that a reader has to be told the meaning of.
pub fn view(page: &Page, ix: StudyIndex) -> Value {
    let study = &page.audit.studies[ix];
    let codes: BTreeSet<_> = findings::published(&study.findings).map(|own| (own.severity, own.code)).collect();
    view! { id: study.id, link: links::study(page, ix), codes: list(codes, |(severity, code)| view! { severity, code }) }
}
