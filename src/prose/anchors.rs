//! The ids that `[words](#id)` can lead to within one text, spelled as forges spell them.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scan::{OPTIONS, has_any};

#[derive(Default)]
pub(super) struct Anchors {
    /// The ids of the headings still to be written, last first.
    to_come: Vec<String>,
    all: FxHashSet<String>,
}

impl Anchors {
    /// A text with no link to a fragment needs none. `as_typed` restores what was lifted out of `markdown`.
    pub fn of(markdown: &str, as_typed: impl Fn(&str) -> String) -> Self {
        if !has_any(markdown, ["(#", ": #", "<#"]) {
            return Self::default();
        }
        let (mut ids, mut words) = (Vec::new(), String::new());
        let mut repeats: FxHashMap<String, usize> = FxHashMap::default();
        for event in Parser::new_ext(markdown, OPTIONS) {
            match event {
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::Text(text) | Event::Code(text) => words.push_str(&text),
                Event::End(TagEnd::Heading(_)) => {
                    let id = slug(&as_typed(&words));
                    let before = *repeats.entry(id.clone()).and_modify(|count| *count += 1).or_default();
                    ids.push(if before == 0 { id } else { format!("{id}-{before}") });
                }
                _ => {}
            }
        }
        ids.reverse();
        Self { all: ids.iter().cloned().collect(), to_come: ids }
    }

    /// The `id` attribute of the next heading, or nothing.
    pub fn next_attribute(&mut self) -> String {
        self.to_come.pop().filter(|id| !id.is_empty()).map(|id| format!(" id=\"{id}\"")).unwrap_or_default()
    }

    /// The id that an address leads to.
    pub fn target(&self, address: &str) -> Option<String> {
        let id = super::percent_decoded(address.strip_prefix('#')?).to_lowercase();
        self.all.contains(&id).then_some(id)
    }
}

fn slug(heading: &str) -> String {
    let dashed = heading.trim().to_lowercase().replace(' ', "-");
    dashed.chars().filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_')).collect()
}
