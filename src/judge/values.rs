//! What files say, as opposed to how they are spelled.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::case::Case;
use crate::data::{Dataset, FileFormat, Fingerprint, Reader, Value};
use crate::finding::Fault;
use crate::git::{Change, ObjectId, Pattern, PinnedFile, Repo};
use crate::ledger::{Chain, OneOrList};
use crate::memo::Memo;
use crate::workspace::datasets::Datasets;

/// The value of a file that no result pins. Nothing keeps it in memory but the caller.
pub fn parse(path: &str, bytes: &[u8], reader: Reader) -> Option<Value> {
    Dataset::read(path, bytes, 0, reader).ok().map(|dataset| dataset.value())
}

/// The value of a file that a row pins, which is parsed only once.
pub fn of_pinned(datasets: &Datasets, file: &PinnedFile, reader: Reader) -> Option<Value> {
    datasets.content(file, reader).ok().map(|dataset| dataset.value())
}

/// Whether a file is a placeholder: it is empty, or holds only nulls, empty lists and objects, or a header.
pub fn is_blank(path: &str, bytes: &[u8], reader: Reader) -> bool {
    is_white_space(bytes) || parse(path, bytes, reader).is_some_and(|value| value.is_blank())
}

fn is_white_space(bytes: &[u8]) -> bool {
    // An empty file in any encoding has nothing but a byte order mark, spaces and line ends.
    !bytes.iter().any(u8::is_ascii_graphic) && crate::text::decode(bytes).is_some_and(|text| text.trim().is_empty())
}

/// Whether one file's value is a stage of another's. A log is one if the other has all its lines and then more.
pub fn is_stage_of(part: &Value, whole: &Value) -> bool {
    match part.as_str().zip(whole.as_str()) {
        Some((part, whole)) => whole
            .strip_prefix(part)
            .is_some_and(|rest| rest.is_empty() || part.ends_with('\n') || rest.starts_with('\n')),
        None => part.is_part_of(whole),
    }
}

/// What is remembered of a version once its value is dropped.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// `None` if it cannot be read.
    pub fingerprint: Option<Fingerprint>,
    pub is_blank: bool,
}

impl Summary {
    pub fn of(value: Option<&Value>, bytes: &[u8]) -> Self {
        Self {
            fingerprint: value.map(Value::fingerprint),
            is_blank: is_white_space(bytes) || value.is_some_and(Value::is_blank),
        }
    }
}

/// By blob, and by how it is read.
pub type Summaries = Memo<(ObjectId, Reader), Summary>;

/// The formats that a study's rules name, by the paths that they apply to.
#[derive(Default)]
pub struct NamedFormats<'a> {
    recorded: FxHashMap<&'a str, FileFormat>,
    /// The newest rule's first.
    planned: Vec<(Pattern, FileFormat)>,
}

impl<'a> NamedFormats<'a> {
    pub fn of(chain: &'a Chain) -> Self {
        let (mut found, mut by_input) = (Self::default(), FxHashMap::default());
        for (_, sealed) in chain.rules().rev() {
            for (name, format) in &sealed.plan.formats {
                by_input.entry(name).or_insert(*format);
                let pattern = sealed.plan.inputs.get(name).and_then(|citation| Pattern::of(citation).ok());
                found.planned.extend(pattern.map(|pattern| (pattern, *format)));
            }
        }
        for (name, pins) in chain.results().flat_map(|(_, recorded)| &recorded.inputs) {
            let Some(format) = by_input.get(name) else { continue };
            found.recorded.extend(OneOrList::as_slice(pins).iter().map(|pin| (pin.path.as_str(), *format)));
        }
        found
    }
}

/// Where no one rule is asked, files are compared as the study's newest rule reads them.
impl Case<'_> {
    pub fn reader_at(&self, path: &str) -> Reader {
        let NamedFormats { recorded, planned } = &self.formats;
        let planned = || planned.iter().find(|(pattern, _)| pattern.matches(path)).map(|(_, format)| *format);
        let edition = self.rules.last().map(|rule| rule.link.row.edition()).unwrap_or_default();
        Reader { format: recorded.get(path).copied().or_else(planned), edition }
    }

    pub fn value_of(&self, file: &PinnedFile) -> Option<Value> {
        of_pinned(&self.workspace.datasets, file, self.reader_at(&file.path))
    }

    pub fn summary_of_pinned(&self, file: &Arc<PinnedFile>, reader: Reader) -> Summary {
        let summarise = || Summary::of(of_pinned(&self.workspace.datasets, file, reader).as_ref(), &file.content.bytes);
        self.judge.summaries.get(&(file.blob, reader.settled_for(&file.path)), summarise)
    }

    pub fn summary_of_file(&self, file: &PinnedFile) -> Summary {
        let reader = self.reader_at(&file.path);
        self.judge.summaries.get(&(file.blob, reader.settled_for(&file.path)), || summarise(file, reader))
    }

    pub fn summary_of_change(&self, repo: &Repo, change: &Change) -> Summary {
        let (Some(blob), reader) = (change.blob, self.reader_at(change.path)) else { return Summary::default() };
        let read = || Ok::<_, Fault>(summarise(&*repo.version(change.commit, change.path, blob)?, reader));
        self.judge.summaries.try_get(&(blob, reader.settled_for(change.path)), read).unwrap_or_default()
    }
}

fn summarise(file: &PinnedFile, reader: Reader) -> Summary {
    Summary::of(parse(&file.path, &file.content.bytes, reader).as_ref(), &file.content.bytes)
}
