//! The order of the pages in one file, their headings' levels, and the table of contents.

use std::collections::BTreeMap;

use tera::Value;

use super::{Pages, Scope};
use crate::site::markup;
use crate::site::page::{Writer, list, view};
use crate::text::natural_order;

/// The kinds of page in reading order. A kind is a page's folder, or else its name.
const KINDS: [&str; 13] = [
    "index",
    "entry",
    "ledger",
    "stages",
    "study",
    "tables",
    "registry",
    "document",
    "findings",
    LISTS,
    "provenance",
    "source",
    "commit",
];
/// The kind of every other page: the indexes, and the lists of studies that share a file.
const LISTS: &str = "list";
/// The kind of the page at an entry's former id.
const REDIRECT: &str = "redirect";

/// One page of the site.
pub struct ExportedPage<'p> {
    pub name: &'p str,
    pub kind: &'static str,
    /// Whether this page is the first of a part: several pages under one heading, such as "Entries".
    pub opens_part: bool,
    /// Whether this page belongs to a part.
    is_in_part: bool,
    html: &'p str,
}

/// The front page, the entries from A to Z, the studies, then what they refer to. Overflow follows its own page.
pub fn in_reading_order<'p>(writer: Writer, pages: &'p Pages, scope: Scope) -> Vec<ExportedPage<'p>> {
    let entries = writer.site.alphabet.order.iter().map(|ix| writer.audit.entries[*ix].id.as_str());
    let places: BTreeMap<&str, usize> = entries.zip(0..).collect();
    let commits = writer.audit.commits.values();
    let dates: BTreeMap<String, _> =
        commits.map(|own| (own.id.to_string(), own.info.as_ref().map(|i| i.date))).collect();
    let stem = |name: &'p str| name.split('~').next().unwrap_or(name);
    let mut names: Vec<&str> = pages.keys().map(String::as_str).collect();
    names.sort_by(|a, b| natural_order(stem(a), stem(b)).then_with(|| natural_order(a, b)));
    let place = |name: &'p str| {
        let (folder, id) = stem(name).split_once('/').unwrap_or((stem(name), ""));
        let kind = KINDS.into_iter().find(|kind| *kind == folder).unwrap_or(LISTS);
        let rank = KINDS.iter().position(|own| *own == kind);
        let entry = (kind == "entry").then(|| places.get(id).copied().unwrap_or(usize::MAX));
        // A source's name is a hash and then the file's own name.
        let file = (kind == "source").then(|| id.split_once('-').map(|(_, file)| file));
        (
            (rank, entry, file, dates.get(id).filter(|_| kind == "commit")),
            if entry == Some(usize::MAX) { REDIRECT } else { kind },
        )
    };
    names.sort_by_cached_key(|name| place(name).0);
    let mut previous = "";
    let sheet = |name: &'p str| {
        let kind = place(name).1;
        let is_in_part = match kind {
            "study" => scope == Scope::Everything,
            _ => matches!(kind, "entry" | "document" | LISTS | "source" | "commit"),
        };
        let opens_part = std::mem::replace(&mut previous, kind) != kind && is_in_part;
        ExportedPage { name, kind, opens_part, is_in_part, html: &pages[name] }
    };
    names.into_iter().map(sheet).collect()
}

impl ExportedPage<'_> {
    fn is_overflow(&self) -> bool {
        self.name.contains('~')
    }

    /// Its markup, with each heading at its level in the whole file. A PDF's bookmarks are made from those levels.
    /// Commits are too many, and too short, for a bookmark each.
    pub fn with_levels(&self) -> String {
        let depth = usize::from(self.is_in_part) + usize::from(self.is_overflow());
        let mut out = String::with_capacity(self.html.len());
        for (text, tag) in markup::pieces(self.html) {
            let level = markup::name(tag).strip_prefix('h').and_then(|digit| digit.parse::<usize>().ok());
            out.push_str(text);
            match level {
                Some(_) if matches!(self.kind, "commit" | REDIRECT) => out += &markup::with(tag, "role", "none"),
                Some(level) if depth > 0 => out += &markup::with(tag, "aria-level", &(level + depth).to_string()),
                _ => out.push_str(tag),
            }
        }
        out
    }

    fn line(&self, lines: Value) -> Value {
        view! { id: self.name, title: heading(self.html, "h1").unwrap_or_else(|| self.name.into()), lines }
    }

    /// A line for each section that has an id and a heading.
    fn sections(&self) -> Value {
        let sections = self.html.split("<section id=\"").skip(1).filter_map(|html| {
            let id = format!("{}:{}", self.name, html.split('"').next()?);
            Some(view! { id, title: heading(html, "h2")? })
        });
        list(sections, |line| line)
    }
}

/// The words of the first heading of a level.
fn heading(html: &str, name: &str) -> Option<String> {
    let mut words = String::new();
    let (_, rest) = html.split_once(&format!("<{name}"))?;
    markup::push_text(rest.split_once('>')?.1.split_once(&format!("</{name}>"))?.0, &mut words);
    Some(words.trim().to_owned()).filter(|words| !words.is_empty())
}

/// A line for each part and for each page outside a part. The whole edition lists its entries, studies and
/// preregistrations below those; a supplement its study's sections and its sources.
pub fn contents(sheets: &[ExportedPage], scope: Scope) -> Value {
    let listed: Vec<&ExportedPage> =
        sheets.iter().filter(|sheet| sheet.kind != REDIRECT && !sheet.is_overflow()).collect();
    let is_supplement = scope != Scope::Everything;
    list(listed.chunk_by(|a, b| a.is_in_part && a.kind == b.kind), |run| {
        let first = run[0];
        if !first.is_in_part {
            return first.line(if first.kind == "study" { first.sections() } else { Value::none() });
        }
        let is_itemised =
            matches!(first.kind, "entry" | "study" | "document") || is_supplement && first.kind == "source";
        let lines = is_itemised.then(|| list(run, |sheet| sheet.line(Value::none())));
        view! { id: format!("part:{}", first.kind), part: first.kind, lines }
    })
}
