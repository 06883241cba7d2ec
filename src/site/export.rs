//! The whole site as one HTML file: each page's content in reading order, with its links turned inwards.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use tera::Value;

use super::page::{Writer, Written, list, view};
use super::{address, assets, markup, pages};

pub fn write(writer: Writer) -> Written {
    let (collected, front_page) = (Mutex::new(BTreeMap::new()), OnceLock::new());
    let collect = |path: &str, bytes: &[u8]| {
        if path == "index.html" {
            front_page.get_or_init(|| String::from_utf8_lossy(bytes).into_owned());
        }
        if let (Some(name), Ok(mut collected)) = (path.strip_suffix(".html"), collected.lock()) {
            collected.insert(name.to_owned(), content(&String::from_utf8_lossy(bytes)).to_owned());
        }
        Ok(())
    };
    pages::write(Writer { sink: &collect, ..writer })?;
    let pages: BTreeMap<String, String> = collected.into_inner().unwrap_or_default();
    let embedded = |name: &str, html: &str| {
        let html = with_focusable_formulas(&turn_inwards(name, html, &pages));
        Value::safe_string(&assets::inline_in_markup(&writer.audit.settings, html))
    };
    let section = |name: &String| view! { id: name, html: embedded(name, &pages[name]) };
    let footer = front_page.get().and_then(|html| footer(html)).map(|html| embedded("index", html));
    let sections = list(reading_order(writer, &pages), section);
    let style = Value::safe_string(&assets::inline_style(&writer.audit.settings, &writer.site.templates));
    writer
        .page("export.html".into())
        .write("export.html", view! { sections, style, footer, font_licence: assets::FONT_LICENCE })
}

/// What a page has in its `main`, or else in its `body`, or else all of it.
fn content(html: &str) -> &str {
    let inside = |name: &str| {
        let (_, rest) = html.split_once(&format!("<{name}"))?;
        Some(rest.split_once('>')?.1.rsplit_once(&format!("</{name}>"))?.0)
    };
    inside("main").or_else(|| inside("body")).unwrap_or(html)
}

/// What a page has in the `footer` after its `main`.
fn footer(html: &str) -> Option<&str> {
    let (_, rest) = html.rsplit_once("</main>")?.1.split_once("<footer")?;
    Some(rest.split_once('>')?.1.rsplit_once("</footer>")?.0)
}

/// Lets the keyboard reach each formula that may have to scroll. On the site a script measures them; here none runs.
fn with_focusable_formulas(html: &str) -> String {
    const LONG: usize = 300;
    let mut pieces = html.split("<math");
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_long = piece.find("</math>").is_some_and(|length| length > LONG);
        out.extend([if is_long { "<math tabindex=\"0\"" } else { "<math" }, piece]);
    }
    out
}

/// The front page, the entries from A to Z, the studies, then what they refer to.
fn reading_order<'p>(writer: Writer, pages: &'p BTreeMap<String, String>) -> Vec<&'p String> {
    const PLACES: [&str; 8] = ["index", "entry", "ledger", "stages", "study", "registry", "document", "findings"];
    const LAST: [&str; 3] = ["provenance", "commit", "source"];
    let entries = writer.site.alphabet.order.iter().map(|ix| address::entry(&writer.audit.entries[*ix].id));
    let places: BTreeMap<String, usize> = entries.zip(0..).collect();
    let key = |name: &str| {
        let kind = name.split(['/', '~']).next().unwrap_or_default();
        let last = LAST.iter().position(|own| *own == kind).map(|at| at + 1 + PLACES.len());
        let rank = PLACES.iter().position(|own| *own == kind).or(last).unwrap_or(PLACES.len());
        (rank, places.get(&address::part(name, 0)).copied().unwrap_or(usize::MAX))
    };
    let mut names: Vec<&String> = pages.keys().collect();
    names.sort_by(|a, b| crate::text::natural_order(a, b));
    names.sort_by_cached_key(|name| key(name));
    names
}

/// A page's markup in which `study/a.html#b` has become `#study/a:b`. Links to what is not a page are dropped.
fn turn_inwards(name: &str, html: &str, pages: &BTreeMap<String, String>) -> String {
    markup::retag(html, |attribute, value| {
        if attribute == "id" {
            return Some(format!("{name}:{value}"));
        }
        if ["http://", "https://", "mailto:"].iter().any(|scheme| value.to_lowercase().starts_with(scheme)) {
            return Some(value.into());
        }
        let (path, anchor) = value.split_once('#').unwrap_or((value, ""));
        let target = if path.is_empty() { name } else { path.trim_start_matches("../").strip_suffix(".html")? };
        let beside = name.split_once('/').map(|(folder, _)| format!("{folder}/{target}"));
        let target =
            beside.as_deref().filter(|own| !path.starts_with("../") && pages.contains_key(*own)).unwrap_or(target);
        let joint = if anchor.is_empty() { "" } else { ":" };
        pages.contains_key(target).then(|| format!("#{target}{joint}{anchor}"))
    })
}
