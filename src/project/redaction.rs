//! The passwords and tokens in a project's settings, and its `entries.toml` without them.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::settings::RepoSpec;
use crate::credentials::{self, Secrets};

/// An `entries.toml` as a proof may carry it. Its lines keep their numbers.
pub fn redacted(text: &str) -> String {
    let (mut shown, mut copied) = (String::new(), 0);
    for range in settings_and_comments(text) {
        shown.extend([&text[copied..range.start], &credentials::hide(&text[range.clone()])]);
        copied = range.end;
    }
    shown + &text[copied..]
}

/// The secrets that [`redacted`] hides, and the secrets in `repos` once TOML's escapes are read.
pub fn secrets(text: &str, repos: &[RepoSpec]) -> Secrets {
    let mut secrets = Secrets::default();
    settings_and_comments(text).into_iter().for_each(|range| secrets.add(&text[range]));
    repos.iter().flat_map(|repo| &repo.url).for_each(|url| secrets.add(url));
    secrets
}

/// The stretches between the texts that are written for pages. An address in one of those is an example, or a
/// link that its author means to publish. Empty if the file has no password or token at all.
fn settings_and_comments(text: &str) -> Vec<Range<usize>> {
    if credentials::hide(text) == text {
        return Vec::new();
    }
    let mut for_pages = Vec::new();
    for (key, value) in DeTable::parse(text).map(Spanned::into_inner).unwrap_or_default().iter() {
        match (key.get_ref().as_ref(), value.get_ref()) {
            ("entry" | "book", _) => add_texts(value, &mut for_pages),
            ("site", DeValue::Table(site)) => {
                let shown = site.iter().filter(|(key, _)| matches!(key.get_ref().as_ref(), "title" | "description"));
                shown.for_each(|(_, value)| add_texts(value, &mut for_pages));
            }
            _ => {}
        }
    }
    for_pages.sort_by_key(|range| range.start);
    let starts = [0].into_iter().chain(for_pages.iter().map(|range| range.end));
    let ends = for_pages.iter().map(|range| range.start).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
}

fn add_texts(value: &Spanned<DeValue>, texts: &mut Vec<Range<usize>>) {
    match value.get_ref() {
        DeValue::String(_) => texts.push(value.span()),
        DeValue::Array(items) => items.iter().for_each(|item| add_texts(item, texts)),
        DeValue::Table(table) => table.iter().for_each(|(_, item)| add_texts(item, texts)),
        _ => {}
    }
}
