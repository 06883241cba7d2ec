//! A file of values that exists already: whether an export wrote it, and what in it is out of date.

use std::collections::BTreeMap;

use super::{ValuesFormat, WRITTEN_BY, tex};
use crate::data::{Dataset, Kind, Reader, Value};

/// The keys by which a file differs from what an export would write now.
#[derive(Default)]
pub struct Staleness {
    /// Then no key is named.
    pub is_malformed: bool,
    pub stale: Vec<String>,
    pub missing: Vec<String>,
    pub left_over: Vec<String>,
}

impl ValuesFormat {
    /// Whether replacing this text loses nothing but an earlier export and edits to its values.
    pub fn is_an_export(self, text: &str) -> bool {
        let is_marked = text.lines().take(20).any(|line| line.starts_with(['%', '#']) && line.contains(WRITTEN_BY));
        if text.trim().is_empty() || self == Self::Tex {
            return text.trim().is_empty() || is_marked && !text.contains("\\documentclass");
        }
        let Some(top) = self.parse(text) else { return is_marked || text.starts_with("{\n  \"entry\": {") };
        let Kind::Object(top) = top.kind() else { return is_marked };
        let is_group = |value: Value| match value.kind() {
            Kind::Object(ids) => ids.iter().all(|(_, fields)| matches!(fields.kind(), Kind::Object(_))),
            _ => false,
        };
        top.iter().all(|(key, value)| ["entry", "study"].contains(&&**key) && (is_marked || is_group(value)))
            && (is_marked || self == Self::Json && top.len() == 2)
    }

    /// `None` if `stored` is up to date. JSON and YAML may be laid out anew; in LaTeX any edit could change a value.
    pub fn staleness(self, stored: &str, fresh: &str) -> Option<Staleness> {
        if stored.trim() == fresh.trim() {
            return None;
        }
        if self != Self::Tex && self.parse(stored).is_none() {
            return Some(Staleness { is_malformed: true, ..Staleness::default() });
        }
        let (mut old, mut found) = (self.read(stored), Staleness::default());
        for (key, value) in self.read(fresh) {
            match old.remove(&key) {
                None => found.missing.push(key),
                Some(was) if was != value => found.stale.push(key),
                Some(_) => {}
            }
        }
        found.left_over = old.into_keys().collect();
        let has_same_values = found.stale.is_empty() && found.missing.is_empty() && found.left_over.is_empty();
        (!has_same_values || self == Self::Tex).then_some(found)
    }

    fn parse(self, text: &str) -> Option<Value> {
        let name = if self == Self::Json { "values.json" } else { "values.yml" };
        Dataset::read(name, text.as_bytes(), 0, Reader::default()).ok().map(|dataset| dataset.value())
    }

    fn read(self, text: &str) -> BTreeMap<String, String> {
        if self == Self::Tex {
            return tex::read(text);
        }
        let mut values = BTreeMap::new();
        self.parse(text).inspect(|top| flatten("", top, &mut values));
        values
    }
}

fn flatten(key: &str, value: &Value, values: &mut BTreeMap<String, String>) {
    if let Kind::Object(object) = value.kind() {
        let dot = if key.is_empty() { "" } else { "." };
        return object.iter().for_each(|(name, inner)| flatten(&format!("{key}{dot}{}", &**name), &inner, values));
    }
    let mut json = String::new();
    let written = value.write_json(&mut json, usize::MAX);
    values.insert(key.to_owned(), written.map_or_else(|why| why, |()| json));
}
