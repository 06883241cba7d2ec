//! Resolved text, as markup for a page or as plain words for search and summaries.

use tera::Value;

use super::{links, references};
use crate::audit::model::{Audit, Part, Rich};
use crate::site::page::Page;
use crate::site::{address, markup};

pub fn html(page: &Page, rich: &Rich) -> Value {
    let mut html = String::with_capacity(size(rich));
    for part in &rich.parts {
        match part {
            Part::Html(safe) => html += safe,
            Part::Entry { entry, words } => {
                let entry = &page.audit.entries[*entry];
                let title = words.as_ref().unwrap_or(&entry.title);
                links::push_link(page, title, &page.href(&address::entry(&entry.id)), &None, &mut html);
            }
            Part::Cite { inner, excerpt } => {
                html += &page.component("cite", links::citation(page, excerpt, Some(inner)))
            }
            Part::Reference { key, year_only } => html += &references::citation(page, key, *year_only),
            Part::Live(live) => links::push_live(page, live, &mut html),
            Part::Broken(typed) => html += &page.component("broken", typed.as_str().into()),
        }
    }
    if html.contains(" id=\"") {
        html = with_own_ids(&html, &page.fresh_prefix());
    }
    Value::safe_string(&html)
}

pub fn optional(page: &Page, rich: &Option<Rich>) -> Value {
    rich.as_ref().map_or(Value::none(), |rich| html(page, rich))
}

/// Keeps a text's footnotes apart from those of other texts, and of its own repetition, on one page.
fn with_own_ids(html: &str, prefix: &str) -> String {
    markup::retag(html, |attribute, value| {
        Some(match (attribute, value.strip_prefix('#')) {
            ("id", _) => [prefix, value].concat(),
            (_, Some(id)) if html.contains(&format!(" id=\"{id}\"")) => ["#", prefix, id].concat(),
            _ => value.into(),
        })
    })
}

/// Appends the words that a reader sees, and a space.
pub fn push_text(audit: &Audit, rich: &Rich, out: &mut String) {
    push_text_until(audit, rich, out, |_| false);
}

/// The first of those words, up to a number of bytes.
pub fn opening(audit: &Audit, rich: Option<&Rich>, most: usize) -> String {
    let mut text = String::with_capacity(4 * most);
    // This is asked after every tag, so it looks at no more than a fixed length, however much of the text is blank.
    let enough = |text: &str| text[..text.floor_char_boundary(2 * most)].trim().len() > most;
    rich.inspect(|rich| push_text_until(audit, rich, &mut text, enough));
    markup::shorten(&text, most)
}

fn push_text_until(audit: &Audit, rich: &Rich, out: &mut String, enough: impl Fn(&str) -> bool) {
    for part in &rich.parts {
        match part {
            _ if enough(out) => break,
            Part::Html(html) | Part::Cite { inner: html, .. } => markup::push_text_until(html, out, &enough),
            Part::Entry { entry, words } => *out += words.as_ref().unwrap_or(&audit.entries[*entry].title),
            Part::Reference { key, year_only } => *out += &references::words(audit, key, *year_only),
            Part::Live(live) => *out += live.text.as_deref().unwrap_or_else(|| links::word_for_absent(audit, live)),
            Part::Broken(typed) => *out += typed,
        }
    }
    out.push(' ');
}

pub fn text(audit: &Audit, rich: Option<&Rich>) -> String {
    let mut text = String::with_capacity(rich.map_or(0, size));
    rich.inspect(|rich| push_text(audit, rich, &mut text));
    text
}

/// About how many bytes of markup it makes.
pub fn size(rich: &Rich) -> usize {
    rich.parts.iter().map(|part| if let Part::Html(html) = part { html.len() } else { 500 }).sum()
}
