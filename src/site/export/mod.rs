//! The site, or one study, as a single HTML file: a title page, the contents, and each page's content in reading order.

mod for_printing;
mod inward_links;
mod outline;
mod supplement;
mod widths;

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use tera::Value;

pub use self::for_printing::{confined, with_page_numbers};
use self::inward_links::InwardLinks;
use self::outline::ExportedPage;
use super::page::{Writer, Written, list, view};
use super::{address, assets, pages};
use crate::audit::model::StudyIndex;

/// What one file holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everything,
    /// A supplement.
    Study(StudyIndex),
}

impl Scope {
    pub fn study(self) -> Option<StudyIndex> {
        match self {
            Self::Everything => None,
            Self::Study(study) => Some(study),
        }
    }
}

/// The content of each page, by its path without `.html`.
type Pages = BTreeMap<String, String>;

pub fn write(writer: Writer, scope: Scope) -> Written {
    let (audit, study) = (writer.audit, scope.study());
    let first_page = study.map_or("index.html".into(), |study| address::study(&audit.studies[study].id));
    let (collected, its_footer) = (Mutex::new(Pages::new()), OnceLock::new());
    let collect = |path: &str, bytes: &[u8]| {
        let Some(name) = path.strip_suffix(".html") else { return Ok(()) };
        let html = String::from_utf8_lossy(bytes);
        if path == first_page {
            its_footer.get_or_init(|| footer(&html).map(str::to_owned));
        }
        collected.lock().iter_mut().for_each(|pages| _ = pages.insert(name.to_owned(), content(&html).to_owned()));
        Ok(())
    };
    let collector = Writer { sink: &collect, ..writer };
    study.map_or_else(|| pages::write(collector), |study| pages::write_of_study(collector, study))?;
    let mut pages = collected.into_inner().unwrap_or_default();
    let first_name = first_page.strip_suffix(".html").unwrap_or_default();
    if study.is_some() {
        supplement::keep_what_is_linked(&mut pages, first_name);
    }

    let links = InwardLinks::among(&pages);
    let embedded = |name: &str, html: &str| {
        let html = widths::measured(&links.rewrite_links(name, html)).replace("<details>", "<details open>");
        let html = html.replace("<details class=\"reads\">", "<details class=\"reads\" open>");
        Value::safe_string(&assets::inline_in_markup(&audit.settings, html))
    };
    let sheets = outline::in_reading_order(writer, &pages, scope);
    let section = |sheet: &ExportedPage| {
        view! { id: sheet.name, kind: sheet.kind, opens: sheet.opens_part, html: embedded(sheet.name, &sheet.with_levels()) }
    };
    let page = writer.page("export.html".into());
    let view = view! {
        sections: list(&sheets, section),
        contents: outline::contents(&sheets, scope),
        supplement: study.map(|study| supplement::view(&page, study)),
        repos: list(pages::provenance::repos(audit, study), |repo| view! { name: repo.name, id: repo.commit }),
        footer: its_footer.into_inner().flatten().map(|html| embedded(first_name, &html)),
        style: Value::safe_string(&assets::inline_style(&audit.settings, &writer.site.templates)),
        font_licence: assets::FONT_LICENCE,
    };
    page.write("export.html", view)
}

/// What the first element of a name holds, up to the last end tag of that name.
fn inside<'h>(html: &'h str, name: &str) -> Option<&'h str> {
    let (_, rest) = html.split_once(&format!("<{name}"))?;
    Some(rest.split_once('>')?.1.rsplit_once(&format!("</{name}>"))?.0)
}

/// What a page has in its `main`, or else in its `body`, or else all of it.
fn content(html: &str) -> &str {
    inside(html, "main").or_else(|| inside(html, "body")).unwrap_or(html)
}

/// What a page has in the `footer` after its `main`.
fn footer(html: &str) -> Option<&str> {
    inside(html.rsplit_once("</main>")?.1, "footer")
}
