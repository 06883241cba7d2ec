//! Links between pages, turned into links inside one file: `study/a.html#b` becomes `#study/a:b`.

use rustc_hash::FxHashSet;

use super::Pages;
use crate::site::markup;

pub struct InwardLinks<'p> {
    pages: &'p Pages,
    /// Each page's name with each of its ids.
    anchors: FxHashSet<(&'p str, &'p str)>,
}

impl<'p> InwardLinks<'p> {
    pub fn among(pages: &'p Pages) -> Self {
        let of_page =
            |(name, html): (&'p String, &'p String)| markup::values(html, "id").map(move |id| (name.as_str(), id));
        Self { pages, anchors: pages.iter().flat_map(of_page).collect() }
    }

    /// The markup of the page `name`. A link to something that the file lacks keeps its words and loses its address.
    pub fn rewrite_links(&self, name: &str, html: &str) -> String {
        markup::retag(html, |attribute, value| {
            if attribute == "id" {
                return Some(format!("{name}:{value}"));
            }
            if ["http://", "https://", "mailto:"].iter().any(|scheme| value.to_lowercase().starts_with(scheme)) {
                return Some(value.into());
            }
            let (page, anchor) = target(self.pages, name, value)?;
            Some(if self.anchors.contains(&(page, anchor)) { format!("#{page}:{anchor}") } else { format!("#{page}") })
        })
    }
}

/// The page and the anchor that an address on the page `from` leads to.
pub fn target<'p, 'a>(pages: &'p Pages, from: &str, address: &'a str) -> Option<(&'p str, &'a str)> {
    let (path, anchor) = address.split_once('#').unwrap_or((address, ""));
    let name = if path.is_empty() { from } else { path.trim_start_matches("../").strip_suffix(".html")? };
    let folder = from.split_once('/').filter(|_| !path.starts_with("../"));
    let beside = folder.and_then(|(folder, _)| pages.get_key_value(&format!("{folder}/{name}")));
    Some((beside.or_else(|| pages.get_key_value(name))?.0.as_str(), anchor))
}
