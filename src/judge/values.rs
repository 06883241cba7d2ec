//! What files say, as opposed to how they are spelled.

use std::sync::Arc;

use crate::data::{Dataset, Fingerprint, Value};
use crate::git::{Change, ObjectId, PinnedFile, Repo};
use crate::ledger::OneOrList;
use crate::memo::Memo;
use crate::workspace::datasets::{Bound, Datasets, ending};

/// The value of a file that no result pins. Nothing keeps it in memory but the caller.
pub fn parse(path: &str, bytes: &[u8]) -> Option<Value> {
    Dataset::parse(path, bytes, 0).ok().map(|dataset| dataset.value())
}

/// The value of a file that a row pins, which is parsed only once.
pub fn of_pinned(datasets: &Datasets, file: &Arc<PinnedFile>) -> Option<Value> {
    let mut bound = Bound::default();
    bound.bind(datasets, "", &OneOrList::One(file.clone())).ok()?;
    bound.values.remove("")
}

/// Whether a file is a placeholder: it is empty, or holds only nulls, empty lists and objects, or a header.
pub fn is_blank(path: &str, bytes: &[u8]) -> bool {
    parse(path, bytes).map_or_else(|| is_white_space(bytes), |value| value.is_blank())
}

pub fn is_white_space(bytes: &[u8]) -> bool {
    crate::text::decode(bytes).is_some_and(|text| text.trim().is_empty())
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
        let is_blank = value.map_or_else(|| is_white_space(bytes), Value::is_blank);
        Self { fingerprint: value.map(Value::fingerprint), is_blank }
    }
}

/// By blob, and by the ending that says how to read it.
#[derive(Default)]
pub struct Summaries(Memo<(ObjectId, String), Summary>);

impl Summaries {
    pub fn of_pinned(&self, datasets: &Datasets, file: &Arc<PinnedFile>) -> Summary {
        let summarise = || Summary::of(of_pinned(datasets, file).as_ref(), &file.content.bytes);
        self.0.get(&(file.blob, ending(&file.path)), summarise)
    }

    pub fn of_file(&self, file: &PinnedFile) -> Summary {
        let bytes = &file.content.bytes;
        self.0.get(&(file.blob, ending(&file.path)), || Summary::of(parse(&file.path, bytes).as_ref(), bytes))
    }

    pub fn of_change(&self, repo: &Repo, change: &Change) -> Summary {
        let Some(blob) = change.blob else { return Summary::default() };
        let summarise = || {
            let file = repo.version(change.commit, change.path, blob)?;
            Ok(Summary::of(parse(change.path, &file.content.bytes).as_ref(), &file.content.bytes))
        };
        self.0.try_get::<_, crate::finding::Fault>(&(blob, ending(change.path)), summarise).unwrap_or_default()
    }
}
