//! Citations of the bibliography, and the list of references on each page that has any.

use tera::Value;

use crate::audit::model::Audit;
use crate::site::address;
use crate::site::page::{Page, list, view};

/// "Student, 1908", or the year alone.
pub fn words(audit: &Audit, key: &str, year_only: bool) -> String {
    match audit.references.get(key).map(|reference| &reference.work) {
        Some(work) if year_only => work.year.clone(),
        Some(work) => format!("{}, {}", work.cited_as, work.year),
        None => format!("@{key}"),
    }
}

/// A link to the page's own list, which will then hold the work.
pub fn citation(page: &Page, key: &str, year_only: bool) -> String {
    page.cited.borrow_mut().insert(key.to_owned());
    page.component("reference_link", view! { id: id(key), words: words(page.audit, key, year_only) })
}

/// The list for a template that has a place for it. A project's own may have none, so then the frame shows the list.
pub fn placed_by(page: &Page, template: &str) -> Option<Value> {
    if page.writer.site.templates.is_overridden(template) { None } else { take(page) }
}

/// The works that the page has cited and not yet listed.
pub fn take(page: &Page) -> Option<Value> {
    let keys = page.cited.take();
    let mut cited: Vec<_> = keys.iter().filter_map(|key| page.audit.references.get_key_value(key)).collect();
    cited.sort_by_key(|(_, reference)| reference.place);
    (!cited.is_empty()).then(|| {
        list(cited, |(key, reference)| {
            let work = &reference.work;
            let doi = work.doi.as_ref().map(|doi| format!("https://doi.org/{}", address::encode(doi, address::DOI)));
            let title = work.title.as_ref().filter(|_| work.names.is_some());
            view! {
                id: id(key),
                names: work.names.as_ref().unwrap_or(&work.cited_as),
                year: work.year,
                title: title.map(|title| sentence(title)),
                container: work.container,
                details: (!work.details.is_empty()).then(|| sentence(&work.details.join(", "))),
                href: doi.or_else(|| address::web(work.url.as_ref()?)),
            }
        })
    })
}

fn sentence(words: &str) -> String {
    [words, if words.ends_with(['.', '?', '!', '…']) { "" } else { "." }].concat()
}

/// Different keys give different ids, and none needs escaping in an address.
fn id(key: &str) -> String {
    format!("ref-{}", address::encode(key, address::PATH).replace('~', "%7E").replace('%', "~"))
}
