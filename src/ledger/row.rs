//! Rows as they are stored. Every field here is permanent: later releases may only add optional ones.
//!
//! Whatever a rule is made of refuses a key that it does not know, since that key may bear on the verdict.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::data::Edition;
use crate::finding::Fault;
use crate::git::{Citation, Digest, Lines, ObjectId, Pattern, PinnedFile};
use crate::project::plan::Plan;

/// The newest format that this release reads. It reads every earlier one too.
pub const FORMAT: u64 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub format: u64,
    #[serde(flatten)]
    pub body: Body,
    /// The study's id when the row was written.
    pub study: String,
    /// The writer's clock, in RFC 3339. It is shown and never trusted.
    pub at: String,
    pub by: String,
    pub prev: Option<Digest>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Body {
    Seal(Box<Sealed>),
    Amend(Box<Sealed>),
    Result(Recorded),
    Decision(Decided),
    Correction(Corrected),
    Withdrawal { reason: String },
}

impl Row {
    /// How the rule in this row reads its evidence.
    pub fn edition(&self) -> Edition {
        if self.format == 1 { Edition::Format1 } else { Edition::Current }
    }
}

impl Body {
    /// The row's `type`.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Seal(_) => "seal",
            Self::Amend(_) => "amend",
            Self::Result(_) => "result",
            Self::Decision(_) => "decision",
            Self::Correction(_) => "correction",
            Self::Withdrawal { .. } => "withdrawal",
        }
    }

    /// The format in which a new row is written. A release that reads only format 1 ignores keys that it does not
    /// know, so it must be kept from judging a new rule.
    pub fn format_to_write(&self) -> u64 {
        if self.rule().is_some() { FORMAT } else { 1 }
    }

    pub fn rule(&self) -> Option<&Sealed> {
        match self {
            Self::Seal(sealed) | Self::Amend(sealed) => Some(sealed),
            _ => None,
        }
    }
}

/// A rule: what a seal or an amendment holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sealed {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub plan: Plan,
    /// One for each file of the plan's documents.
    pub documents: Vec<Pin>,
    /// The plan's documents that are folders or globs. Since format 2.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub document_sets: Vec<DocumentSet>,
    /// The inputs with `@REV`.
    pub fixed: BTreeMap<String, Pins>,
    pub seen: Vec<Seen>,
    /// In an amendment, where each repository stood. Its writer had all that these commits reach.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub heads: BTreeMap<String, ObjectId>,
}

impl Sealed {
    /// Its documents, then its fixed inputs.
    pub fn pins(&self) -> impl Iterator<Item = &Pin> {
        self.documents.iter().chain(self.fixed.values().flat_map(OneOrList::as_slice))
    }
}

/// A frozen folder or glob. Any file in it that the rule has no pin for was added later.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DocumentSet {
    pub cited: Citation,
    pub is_folder: bool,
}

impl DocumentSet {
    /// It takes hidden files, since one such as `.Rprofile` changes what code does.
    pub fn pattern(&self) -> Result<Pattern, Fault> {
        if self.is_folder {
            Ok(Pattern::below(&format!("{}/", self.cited.path)))
        } else {
            Pattern::of(&self.cited).map(Pattern::with_hidden)
        }
    }
}

/// Content that a fresh input held already when a rule was written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seen {
    pub input: String,
    pub repo: String,
    pub path: String,
    /// The hash of the content with LF line ends.
    pub sha256: Digest,
    /// Null if the content was only on disk.
    pub commit: Option<ObjectId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recorded {
    /// The governing rule.
    pub rule: Digest,
    pub exploratory: bool,
    pub inputs: BTreeMap<String, Pins>,
    /// For each study in the rule's `after` that had a `go` then, that decision's row.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub after: BTreeMap<String, Digest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Decision {
    Go,
    NoGo,
}

impl Decision {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn word(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decided {
    pub decision: Decision,
    pub reason: String,
    pub then: Vec<String>,
    /// The results that stood when it was made.
    pub results: Vec<Digest>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Corrected {
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retract: Option<Digest>,
    /// The text of rows that history holds and the file lost.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost_rows: Vec<String>,
}

/// A file's content at a commit, named so that anyone can check it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub repo: String,
    pub commit: ObjectId,
    pub path: String,
    pub blob: ObjectId,
    /// The hash of the whole file; for a Git LFS pointer, of the content that it stands for.
    pub sha256: Digest,
    #[serde(default, skip_serializing_if = "Lines::is_whole")]
    pub lines: Lines,
}

impl Pin {
    pub fn of(file: &PinnedFile, lines: Lines) -> Self {
        let PinnedFile { repo, commit, path, blob, content, .. } = file;
        let sha256 = content.sha256();
        Self { repo: repo.clone(), commit: *commit, path: path.clone(), blob: *blob, sha256, lines }
    }
}

/// One item for an input that names a path, or a list for an input that is a glob.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum OneOrList<T> {
    One(T),
    List(Vec<T>),
}

pub type Pins = OneOrList<Pin>;

/// Written out because the derived one hides what is wrong with an item.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrList<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = OneOrList<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object or a list of objects")
            }

            fn visit_map<A: MapAccess<'de>>(self, item: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(item)).map(OneOrList::One)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items)).map(OneOrList::List)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}

impl OneOrList<Arc<PinnedFile>> {
    /// As [`Self::for_citation`], except that a file which has the citation's very brackets in its name is one file.
    pub fn for_files(citation: &Citation, mut files: Vec<Arc<PinnedFile>>) -> Self {
        match &files[..] {
            [file] if file.path == citation.path => Self::One(files.remove(0)),
            _ => Self::for_citation(citation, files),
        }
    }
}

impl<T> OneOrList<T> {
    /// A list for a glob, however many match it; otherwise the one item.
    pub fn for_citation(citation: &Citation, mut items: Vec<T>) -> Self {
        if citation.is_glob() || items.len() != 1 { Self::List(items) } else { Self::One(items.remove(0)) }
    }

    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::List(items) => items,
        }
    }

    pub fn map<'a, U>(&'a self, mut change: impl FnMut(&'a T) -> U) -> OneOrList<U> {
        match self {
            Self::One(item) => OneOrList::One(change(item)),
            Self::List(items) => OneOrList::List(items.iter().map(change).collect()),
        }
    }

    pub fn try_map<U, E>(&self, mut change: impl FnMut(&T) -> Result<U, E>) -> Result<OneOrList<U>, E> {
        Ok(match self {
            Self::One(item) => OneOrList::One(change(item)?),
            Self::List(items) => OneOrList::List(items.iter().map(change).collect::<Result<_, _>>()?),
        })
    }
}
