//! A BibTeX file, as the works that `[@key]` can cite.
//!
//! The `biblatex` crate follows `@string` and `crossref` without a limit, so it is given one record or one value at a
//! time, and those two are followed here.

mod records;
#[cfg(test)]
mod tests;
mod words;
mod work;

use std::collections::BTreeMap;
use std::sync::Arc;

use biblatex::{Pair, RawBibliography, RawChunk};
use rustc_hash::FxHashMap;

use self::records::Record;
pub use self::work::Work;
use super::tex::Tex;
use crate::finding::{Code, Finding, SourceFile, Span};
use crate::text::suggest;

/// The most text that all uses of `@string` names together may stand for.
const MOST_EXPANDED: usize = 16 << 20;

/// A record's values as TeX, by their names in lower case.
type Fields = BTreeMap<String, String>;

pub struct Bibliography {
    file: Arc<SourceFile>,
    /// By key, each with the place of its record.
    works: BTreeMap<String, (Span, Fields)>,
    /// How many records have no key, as R's `toBibtex` writes them.
    keyless: usize,
}

impl Bibliography {
    /// The findings are warnings about records that are left out, or read in part.
    pub fn read(file: &Arc<SourceFile>) -> (Self, Vec<Finding>) {
        let bibliography = Self { file: file.clone(), works: BTreeMap::new(), keyless: 0 };
        let mut reader = Reader { bibliography, strings: FxHashMap::default(), expanded: 0, findings: Vec::new() };
        records::split(&file.text).into_iter().for_each(|record| reader.add(record));
        (reader.bibliography, reader.findings)
    }

    pub fn has(&self, key: &str) -> bool {
        self.works.contains_key(key)
    }

    /// As in BibTeX, a record inherits from the one that its `crossref` names, and from no further one.
    pub(super) fn work(&self, key: &str, tex: &Tex) -> Option<Work> {
        let (_, fields) = self.works.get(key)?;
        let parent = fields.get("crossref").filter(|parent| *parent != key).and_then(|parent| self.works.get(parent));
        Some(Work::of(key, fields, parent.map(|(_, fields)| fields), tex))
    }

    /// What to do about a key that it lacks.
    pub fn hint(&self, key: &str) -> String {
        let name = &self.file.name;
        suggest(key, &self.works).unwrap_or_else(|| match self.keyless {
            0 => format!("add the work to `{name}`, or write `\\@` for the sign"),
            _ => format!("add the work to `{name}`, or give this key to a record there that has none"),
        })
    }

    pub fn file_name(&self) -> &str {
        &self.file.name
    }
}

struct Reader {
    bibliography: Bibliography,
    /// The `@string`s met so far, by their names in lower case.
    strings: FxHashMap<String, String>,
    expanded: usize,
    findings: Vec<Finding>,
}

impl Reader {
    fn warn(&mut self, at: &Span, message: String, hint: &str) {
        self.findings.push(Finding::new(Code::ReferenceInvalid, at, message, hint));
    }

    fn add(&mut self, record: Record) {
        let at = Span { file: self.bibliography.file.clone(), range: record.opening };
        let kind = record.kind.to_ascii_lowercase();
        let Some(body) = record.body else {
            return self.warn(&at, "this record is never closed, and is left out".into(), "pair its braces and quotes");
        };
        if matches!(kind.as_str(), "comment" | "preamble") {
            return;
        }
        let source = format!("@{kind}{{{body}}}");
        let raw = match RawBibliography::parse(&source) {
            Ok(raw) => raw,
            Err(error) => {
                let message = format!("this record cannot be read, and is left out: {}", error.kind);
                return self.warn(&at, message, "write it as `@article{key, name = {value}, name = {value}}`");
            }
        };
        for pair in &raw.abbreviations {
            let value = self.value(pair, &at);
            self.strings.insert(pair.key.v.to_lowercase(), value);
        }
        if let Some(entry) = raw.entries.first() {
            self.add_work(entry.v.key.v, &entry.v.fields, at);
        }
    }

    fn add_work(&mut self, key: &str, pairs: &[Pair], at: Span) {
        if key.is_empty() {
            self.bibliography.keyless += 1;
            return;
        }
        if let Some((first, _)) = self.bibliography.works.get(key) {
            let message = format!("the key `{key}` is used on line {} too, so this record is left out", first.line());
            return self.warn(&at, message, "give it another key, or remove it");
        }
        let mut fields = Fields::new();
        for pair in pairs {
            let name = pair.key.v.to_lowercase();
            if work::is_shown(&name) && !fields.contains_key(&name) {
                fields.insert(name, self.value(pair, &at).trim().to_owned());
            }
        }
        fields.retain(|_, value| !value.is_empty());
        self.bibliography.works.insert(key.to_owned(), (at, fields));
    }

    fn value(&mut self, pair: &Pair, at: &Span) -> String {
        let mut value = String::new();
        for chunk in &pair.value.v {
            match chunk.v {
                RawChunk::Normal(text) => value += text,
                RawChunk::Abbreviation(name) => self.expand(name, &mut value, at),
            }
        }
        value
    }

    /// A name that cannot be expanded stands for itself, which suits the months: BibTeX's styles define those.
    fn expand(&mut self, name: &str, value: &mut String, at: &Span) {
        let (problem, hint) = match self.strings.get(&name.to_lowercase()) {
            Some(text) if self.expanded + text.len() <= MOST_EXPANDED => {
                self.expanded += text.len();
                return value.push_str(text);
            }
            Some(_) => (format!("passes the limit of {} MiB for all `@string`s", MOST_EXPANDED >> 20), "shorten it"),
            None if name.parse::<chrono::Month>().is_ok() => return value.push_str(name),
            None => ("is no `@string` that is defined above".into(), "define it, or put the value in braces"),
        };
        value.push_str(name);
        self.warn(at, format!("`{name}` {problem}, and is shown as typed"), hint);
    }
}
