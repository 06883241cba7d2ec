//! Pinned files as values: each content parsed once, and each scalar traceable to its file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::data::{Dataset, Kind, Origin, Privacy, Reader, Reading, Value};
use crate::expr::{Evaluated, Expression, READS};
use crate::finding::Fault;
use crate::git::{ObjectId, PinnedFile};
use crate::ledger::OneOrList;
use crate::memo::Memo;

/// The file of an input, or the files of a glob.
pub type Input = OneOrList<Arc<PinnedFile>>;
pub type Inputs = BTreeMap<String, Input>;

#[derive(Default)]
pub struct Datasets {
    /// The repositories that publish only aggregates.
    withholding: Vec<String>,
    parsed: Memo<(ObjectId, Reader), Dataset>,
    count: AtomicU32,
}

pub fn ending(path: &str) -> String {
    path.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default()
}

/// Without what the reader said of the content, which may quote it.
fn without_parser_message(mut fault: Fault, file: &PinnedFile) -> Fault {
    let name = format!("`{}`", file.name());
    let said = fault.message.strip_prefix(&name).unwrap_or_default();
    let up_to_line = said.split_once(", ").map(|(start, _)| start).filter(|start| start.contains(": on line "));
    fault.message = format!("{name}{}, for a reason that is withheld", up_to_line.unwrap_or(" cannot be read"));
    fault.hint = "the reason may quote a row; `encyclo eval` on the file gives it".to_owned();
    fault
}

impl Datasets {
    pub fn new(withholding: Vec<String>) -> Self {
        Self { withholding, ..Self::default() }
    }

    pub fn withholds_rows(&self, repo: &str) -> bool {
        self.withholding.iter().any(|name| name == repo)
    }

    pub fn withholds_any_rows(&self) -> bool {
        !self.withholding.is_empty()
    }

    pub fn content(&self, file: &PinnedFile, reader: Reader) -> Result<Dataset, Fault> {
        let parse = || Dataset::read(&file.name(), &file.content.bytes, 0, reader);
        let parsed = self.parsed.try_get(&(file.blob, reader.settled_for(&file.path)), parse);
        parsed
            .map_err(|fault| if self.withholds_rows(&file.repo) { without_parser_message(fault, file) } else { fault })
    }

    /// Under a new number, so that its scalars are told from those of any other file with the same content.
    fn get(&self, file: &PinnedFile, reader: Reader) -> Result<(u32, Dataset), Fault> {
        let content = self.content(file, reader)?;
        let number = self.count.fetch_add(1, Ordering::Relaxed);
        let is_withheld = self.withholds_rows(&file.repo);
        Ok((number, if is_withheld { content.for_file_of_rows(number) } else { content.for_file(number) }))
    }
}

/// A scalar that was read from a file.
#[derive(Clone, Debug)]
pub struct Read {
    pub file: Arc<PinnedFile>,
    pub reading: Reading,
}

/// Names and their values.
#[derive(Clone, Debug, Default)]
pub struct Bound {
    pub values: BTreeMap<String, Value>,
    sources: BTreeMap<String, Source>,
    files: BTreeMap<u32, (Arc<PinnedFile>, Dataset)>,
}

/// Where the value of one name comes from.
#[derive(Clone, Debug)]
struct Source {
    files: Vec<Arc<PinnedFile>>,
    /// The first of them that may be named.
    linked: Option<Arc<PinnedFile>>,
    /// For a value that was computed, the first few scalars that were read.
    reads: Vec<Origin>,
}

impl Bound {
    /// Gives `name` the value of its files, or leaves it as it was.
    pub fn bind(&mut self, datasets: &Datasets, name: &str, input: &Input, reader: Reader) -> Result<(), Fault> {
        let values = input.try_map(|file| {
            let (number, dataset) = datasets.get(file, reader)?;
            let value = self.files.entry(number).or_insert((file.clone(), dataset)).1.value();
            let privacy = match (input, value.kind()) {
                _ if !value.is_row() => Privacy::Open,
                (OneOrList::List(_), _) => Privacy::FileOfGlob,
                (_, Kind::Number(_) | Kind::Bool(_)) => Privacy::Open,
                _ => Privacy::Table,
            };
            Ok::<_, Fault>(value.with_privacy(privacy))
        })?;
        let value = match values {
            OneOrList::One(value) => value,
            OneOrList::List(values) => {
                Value::list_of_files(values, &input.as_slice().iter().map(|file| file.real_path()).collect::<Vec<_>>())
            }
        };
        // The name of a glob's file may be a person's.
        let is_named = matches!(input, OneOrList::One(_)) || !value.holds_rows();
        self.values.insert(name.to_owned(), value);
        let files = input.as_slice().to_vec();
        let linked = files.first().filter(|_| is_named).cloned();
        self.sources.insert(name.to_owned(), Source { files, linked, reads: Vec::new() });
        Ok(())
    }

    /// Gives `name` the value of an expression over the other names.
    pub fn compute(&mut self, name: &str, expression: &Expression) {
        let (Evaluated { value, reads, .. }, names) = (self.evaluate(expression), expression.names());
        let source = Source { files: self.files_behind(&names), linked: self.linked_file(&names), reads };
        self.values.insert(name.to_owned(), value);
        self.sources.insert(name.to_owned(), source);
    }

    /// Gives `name` the value that `theirs` has in `other`.
    pub fn adopt(&mut self, name: &str, other: &Self, theirs: &str) {
        self.values.extend(other.values.get(theirs).map(|value| (name.to_owned(), value.clone())));
        self.sources.extend(other.sources.get(theirs).map(|source| (name.to_owned(), source.clone())));
        self.files.extend(other.files.clone());
    }

    /// What it read includes what its computed names read.
    pub fn evaluate(&self, expression: &Expression) -> Evaluated {
        let mut evaluated = expression.evaluate(&self.values);
        let computed = self.sources.iter().filter(|(_, source)| !source.reads.is_empty());
        let used = computed.filter(|(name, _)| expression.names().contains(*name));
        for read in used.flat_map(|(_, source)| &source.reads) {
            if evaluated.reads.len() < READS && !evaluated.reads.contains(read) {
                evaluated.reads.push(*read);
            }
        }
        evaluated
    }

    /// The file that stands for a value which uses these names.
    pub fn linked_file(&self, names: &BTreeSet<String>) -> Option<Arc<PinnedFile>> {
        self.sources_of(names).find_map(|source| source.linked.clone())
    }

    /// Every file that these names rest on, once.
    pub fn files_behind(&self, names: &BTreeSet<String>) -> Vec<Arc<PinnedFile>> {
        let files = self.sources_of(names).flat_map(|source| &source.files);
        files.map(|file| (file.key(), file)).collect::<BTreeMap<_, _>>().into_values().cloned().collect()
    }

    fn sources_of(&self, names: &BTreeSet<String>) -> impl Iterator<Item = &Source> {
        names.iter().filter_map(|name| self.sources.get(name))
    }

    /// What each origin stands for.
    pub fn reads(&self, origins: impl IntoIterator<Item = Origin>) -> BTreeMap<Origin, Read> {
        let mut origins: Vec<Origin> = origins.into_iter().collect();
        origins.sort_unstable();
        origins.dedup();
        let mut reads = BTreeMap::new();
        for group in origins.chunk_by(|a, b| a.file == b.file) {
            let Some((file, dataset)) = self.files.get(&group[0].file) else { continue };
            let read = |reading| Read { file: file.clone(), reading };
            reads.extend(group.iter().copied().zip(dataset.readings(group).into_iter().map(read)));
        }
        reads
    }
}
