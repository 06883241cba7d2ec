//! A file as one commit holds it.

use std::sync::{Arc, OnceLock};

use super::{Lines, ObjectId, cited_path};
use crate::finding::{Code, Fault, SourceFile};
use crate::text;

/// The content of a blob; for a Git LFS pointer, the content that it stands for.
#[derive(Debug)]
pub struct Content {
    pub bytes: Vec<u8>,
}

/// A file at a commit.
#[derive(Debug)]
pub struct PinnedFile {
    pub repo: String,
    pub commit: ObjectId,
    pub path: String,
    pub blob: ObjectId,
    pub content: Arc<Content>,
    pub(super) source: OnceLock<Option<Arc<SourceFile>>>,
}

impl PinnedFile {
    /// The path as it is cited.
    pub fn name(&self) -> String {
        cited_path(&self.repo, &self.path)
    }

    /// What tells one pinned file from another.
    pub fn key(&self) -> (&str, &str, ObjectId) {
        (&self.repo, &self.path, self.commit)
    }

    /// The content as text with LF line ends, which findings can point into. `None` if it is not text.
    pub fn source(&self) -> Option<&Arc<SourceFile>> {
        let decode = || text::decode(&self.content.bytes).map(|text| SourceFile::new(self.name(), text));
        self.source.get_or_init(decode).as_ref()
    }

    /// As [`Self::source`], for a caller that cannot do without text.
    pub fn text(&self) -> Result<&Arc<SourceFile>, Fault> {
        self.source().ok_or_else(|| {
            let message = format!("`{}` {}", self.name(), text::NOT_TEXT);
            Fault::new(Code::EvidenceInvalid, message, "save it as UTF-8 and commit it")
        })
    }

    /// The text of each range of `lines`, without its last line end; the whole text if there is no range.
    pub fn passages(&self, lines: &Lines) -> Result<Vec<&str>, Fault> {
        let source = self.text()?;
        if lines.is_whole() {
            return Ok(vec![&source.text]);
        }
        let passage = |&(first, last): &(u32, u32)| {
            let end = source.line_range(last as usize);
            if first == 0 || first > last || end.start >= source.text.len() {
                let length = text::counted(source.text.lines().count(), "line", "lines");
                return Err(Fault::new(
                    Code::EvidenceMissing,
                    format!("`{}` has no line {last} at {}", self.name(), self.commit.short()),
                    format!("the file has {length} there"),
                ));
            }
            Ok(&source.text[source.line_range(first as usize).start..end.end])
        };
        lines.0.iter().map(passage).collect()
    }
}

/// Lines of a pinned file: what a citation resolves to.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub file: Arc<PinnedFile>,
    pub lines: Lines,
}

/// What a commit says about itself.
#[derive(Clone, Debug)]
pub struct CommitInfo {
    pub id: ObjectId,
    pub author: String,
    /// The committer's date, in the committer's time zone.
    pub date: chrono::DateTime<chrono::FixedOffset>,
    pub subject: String,
}
