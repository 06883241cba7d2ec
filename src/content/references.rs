//! The works of the bibliography that the project's texts cite.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::model::Part;
use super::text::{Resolver, TextOrigin};
use crate::finding::{Code, Finding, Span};
use crate::prose::{self, Piece};

/// The keys that texts have cited so far, from any thread.
#[derive(Default)]
pub struct CitedKeys(Mutex<BTreeSet<String>>);

impl CitedKeys {
    fn insert(&self, key: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key.to_owned());
    }

    pub fn all(&self) -> BTreeSet<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Resolver<'_> {
    /// `typed` is the key as it stands in the text, with its `@`.
    pub(super) fn reference(&mut self, key: String, typed: String, at: &Span, origin: TextOrigin) -> Part {
        match self.unknown_reference(&key, &typed, at) {
            None => {
                self.shared.cited_keys.insert(&key);
                self.references.push(key.clone());
                Part::Reference { key, year_only: typed.starts_with('-') }
            }
            Some(_) if matches!(origin, TextOrigin::Row | TextOrigin::Quoted(_)) => {
                Part::Html(prose::escape(&typed).into_owned())
            }
            Some(finding) => {
                self.findings.push(finding);
                Part::Broken(typed)
            }
        }
    }

    /// Warns of the unknown keys in a text that is typed somewhere in `at`, and is shown as a row words it.
    pub(super) fn check_references(&mut self, text: &str, at: &Span) {
        if self.shared.typesetter.bibliography.is_none() {
            return;
        }
        for piece in self.shared.typesetter.prose(text).pieces {
            if let Piece::Reference { key, typed } = piece {
                self.findings.extend(self.unknown_reference(&key, &typed, at));
            }
        }
    }

    fn unknown_reference(&self, key: &str, typed: &str, at: &Span) -> Option<Finding> {
        let bibliography = self.shared.typesetter.bibliography.as_ref().filter(|known| !known.has(key))?;
        let message = format!("`{}` has no work with the key `{key}`", bibliography.file_name());
        Some(Finding::new(Code::ReferenceUnknown, &whole_key(at, typed), message, bibliography.hint(key)))
    }
}

/// Narrows to where a key is typed, passing over longer keys that start as it does.
fn whole_key(at: &Span, typed: &str) -> Span {
    let text = at.file.text.get(at.range.clone()).unwrap_or_default();
    let mut starts = text.match_indices(typed).map(|(start, _)| start);
    let start =
        starts.find(|start| !text[start + typed.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_'));
    Span { range: at.range.start + start.unwrap_or(0)..at.range.end, ..at.clone() }.narrow(typed)
}
