//! Text quoted from the records, and typed numbers set against their sources.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::model::{Part, Rich, Use};
use super::text::{Resolver, TextOrigin};
use crate::finding::{Code, Finding, Span};
use crate::git::Excerpt;
use crate::prose;
use crate::records::{NumberIndex, unsupported_by};
use crate::text::listed;

/// The most dead links that one warning names.
const NAMED: usize = 10;

/// A link or citation in quoted text that leads nowhere.
pub struct DeadLink {
    pub target: String,
    pub finding: Finding,
}

impl Resolver<'_> {
    /// Paragraphs from `source`, which `at` spans.
    pub fn quote(&mut self, markdown: &str, source: &Excerpt, at: &Span) -> Rich {
        self.resolve(self.shared.typesetter.prose(markdown), at, TextOrigin::Quoted(source))
    }

    pub fn quote_cell(&mut self, markdown: &str, source: &Excerpt, at: &Span) -> Rich {
        self.resolve(self.shared.typesetter.cell(markdown), at, TextOrigin::Quoted(source))
    }

    /// A link, if all of the text is a citation that resolves.
    pub fn quote_citation(&mut self, text: &str, source: &Excerpt, at: &Span) -> Option<Rich> {
        let excerpt = self.code_citation(text, at, TextOrigin::Quoted(source))?;
        Some(Rich { parts: vec![Part::Cite { inner: format!("<code>{}</code>", prose::escape(text)), excerpt }] })
    }

    /// Notes that an entry shows these lines of the records, which may change after its review.
    pub fn note_quoted_lines(&mut self, excerpt: &Excerpt) {
        self.uses.push(Use::Cited(excerpt.clone()));
        let repo = self.shared.workspace.repos.get(&excerpt.file.repo);
        self.moving.extend(repo.is_ok_and(|repo| repo.pinned == Some(excerpt.file.commit)).then(|| excerpt.clone()));
    }

    /// Gives one warning for all the dead links that were quoted from each file.
    pub fn report_dead_links(&mut self) {
        let mut by_file: BTreeMap<String, Vec<DeadLink>> = BTreeMap::new();
        for link in std::mem::take(&mut self.dead_links) {
            by_file.entry(link.finding.at.file.name.clone()).or_default().push(link);
        }
        for (file, mut links) in by_file {
            let mut met = rustc_hash::FxHashSet::default();
            links.retain(|link| met.insert(link.target.clone()));
            let name = |link: &DeadLink| format!("`{}` (line {})", link.target, link.finding.at.line());
            let names: Vec<String> = links.iter().map(name).collect();
            let message = format!("{} links in `{file}` lead nowhere: {}", links.len(), listed(&names, NAMED));
            let hint = "they are shown as text; commit what they name, or mend them";
            let first = links.swap_remove(0).finding;
            self.findings.push(if names.len() == 1 {
                first
            } else {
                Finding::new(first.code, &first.at, message, hint)
            });
        }
    }

    /// The numbers typed at `at` that no source holds. `None` if there is no source, or one is not text.
    pub fn check_numbers(&mut self, numbers: &str, at: &Span, sources: &[Excerpt]) -> Option<Vec<String>> {
        let index = |Excerpt { file, lines }: &Excerpt| {
            let read = || file.passages(lines).map(|passages| Arc::new(NumberIndex::new(&passages)));
            self.shared.numbers.try_get(&(file.blob, lines.clone()), read).ok()
        };
        let indexes = sources.iter().map(index).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())?;
        let unsupported = unsupported_by(numbers, &indexes.iter().map(Arc::as_ref).collect::<Vec<_>>());
        for number in &unsupported {
            let message = format!("{number} is in none of this measurement's sources");
            let hint = "correct it, cite the source that holds it, or compute it with a live value";
            self.findings.push(Finding::new(Code::NumberUnsupported, &at.narrow(number), message, hint));
        }
        Some(unsupported)
    }
}
