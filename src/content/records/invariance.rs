//! Invariance envelopes: the tests that list each entry.

use rustc_hash::FxHashMap;

use super::files::Record;
use crate::content::model::{EntryIndex, InvarianceTest};
use crate::content::text::Resolver;
use crate::finding::{Code, Fault, Span, Typed};
use crate::project::entry::EntrySpec;
use crate::records::invariance::{self, RECORD, Test, outcome_order};

#[derive(Default)]
pub struct Envelopes {
    /// Each test with its file, and its transformation's family if that file declares one.
    tests: Vec<(Record, Test, Option<String>)>,
    /// The first family that any file gives each transformation.
    families: FxHashMap<String, String>,
    by_entry: FxHashMap<EntryIndex, Vec<usize>>,
}

impl Envelopes {
    pub fn read(named: &[Typed], text: &mut Resolver) -> Self {
        let mut envelopes = Self::default();
        for record in Record::all(named, text).0 {
            match invariance::read(record.text()) {
                Ok(envelope) => {
                    let families: FxHashMap<_, _> = envelope.families.into_iter().collect();
                    for test in envelope.tests {
                        let family = families.get(&test.transformation).cloned();
                        envelopes.add(&record, test, family, text);
                    }
                    families.into_iter().for_each(|(id, family)| _ = envelopes.families.entry(id).or_insert(family));
                }
                Err((problem, range)) => {
                    let message =
                        format!("`{}` cannot be read as an invariance registry: {problem}", record.file.name());
                    let fault = Fault::new(Code::EvidenceInvalid, message, "mend the TOML and commit it");
                    let at = Span { file: record.source.clone(), range };
                    text.findings.push(fault.with_severity(record.severity).at(&at));
                }
            }
        }
        envelopes
    }

    fn add(&mut self, record: &Record, test: Test, family: Option<String>, text: &mut Resolver) {
        for id in &test.entries {
            let at = record.span(test.lines).narrow(id);
            if let Some(entry) = text.check(text.shared.entry(id, Code::RelatedUnknown), &at) {
                let tests = self.by_entry.entry(entry).or_default();
                tests.extend((tests.last() != Some(&self.tests.len())).then_some(self.tests.len()));
            }
        }
        self.tests.push((record.clone(), test, family));
    }

    /// An entry's tests, grouped by outcome.
    pub fn of(&self, spec: &EntrySpec, text: &mut Resolver) -> Vec<(String, Vec<InvarianceTest>)> {
        let listed = text.shared.entry(&spec.id, Code::LinkUnknown).ok().and_then(|entry| self.by_entry.get(&entry));
        let mut tests = listed.cloned().unwrap_or_default();
        let outcome = |test: &usize| self.tests[*test].1.outcome.as_str();
        tests.sort_by_key(|test| outcome_order(outcome(test)));
        let group =
            |run: &[usize]| (outcome(&run[0]).to_owned(), run.iter().map(|test| self.show(*test, text)).collect());
        tests.chunk_by(|a, b| outcome(a) == outcome(b)).map(group).collect()
    }

    fn show(&self, index: usize, text: &mut Resolver) -> InvarianceTest {
        let (record, test, family) = &self.tests[index];
        let (source, at) = (record.excerpt([test.lines]), record.span(test.lines));
        text.note_quoted_lines(&source);
        let family = family.as_ref().or_else(|| self.families.get(&test.transformation));
        let field = |(label, words): &(&'static str, String)| {
            let link = (*label == RECORD).then(|| text.quote_citation(words, &source, &at)).flatten();
            (*label, link.unwrap_or_else(|| text.quote_cell(words, &source, &at)))
        };
        InvarianceTest {
            transformation: test.transformation.clone(),
            fields: test.fields.iter().map(field).collect(),
            family: family.map(|words| text.quote_cell(words, &source, &at)),
            claim: test.claim.as_ref().map(|words| text.quote_cell(words, &source, &at)),
            source,
        }
    }
}
