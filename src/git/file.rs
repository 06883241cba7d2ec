//! A file as one commit holds it.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::dvc::Md5;
use super::lfs::Pointer;
use super::{Digest, Lines, ObjectId, cited_path};
use crate::finding::{Code, Fault, SourceFile};
use crate::text;

/// The content of a blob; for a file in Git LFS or DVC, the content that its pointer stands for.
#[derive(Debug)]
pub struct Content {
    pub bytes: Vec<u8>,
    is_outside_git: bool,
    /// Whether its repository is known to use DVC.
    uses_dvc: Arc<AtomicBool>,
    sha256: OnceLock<Digest>,
    /// Without DVC, and with it.
    spellings: [OnceLock<Vec<ObjectId>>; 2],
}

impl Content {
    pub(super) fn new(bytes: Vec<u8>, is_outside_git: bool, uses_dvc: Arc<AtomicBool>) -> Self {
        Self { bytes, is_outside_git, uses_dvc, sha256: OnceLock::new(), spellings: Default::default() }
    }

    pub fn sha256(&self) -> Digest {
        *self.sha256.get_or_init(|| Digest::of(&self.bytes))
    }

    /// The digest that is the same whatever the line ends.
    pub fn sha256_line_ends_aside(&self) -> Digest {
        if self.bytes.contains(&b'\r') { Digest::line_ends_aside(&self.bytes) } else { self.sha256() }
    }
}

/// A file at a commit.
#[derive(Debug)]
pub struct PinnedFile {
    pub repo: String,
    pub commit: ObjectId,
    pub path: String,
    pub blob: ObjectId,
    pub content: Arc<Content>,
    /// Where it is, if `path` is a neutral name.
    real_path: Option<String>,
    source: OnceLock<Option<Arc<SourceFile>>>,
    identity: OnceLock<Digest>,
}

impl PinnedFile {
    pub(super) fn new(repo: &str, commit: ObjectId, path: &str, blob: ObjectId, content: Arc<Content>) -> Arc<Self> {
        let (source, identity) = Default::default();
        Arc::new(Self {
            repo: repo.into(),
            commit,
            path: path.into(),
            blob,
            content,
            real_path: None,
            source,
            identity,
        })
    }

    /// The same file under a name that may be published.
    pub fn shown_as(&self, path: &str) -> Arc<Self> {
        let Self { repo, commit, blob, content, .. } = self;
        let (repo, path, content) = (repo.clone(), path.to_owned(), content.clone());
        let (real_path, (source, identity)) = (Some(self.real_path().to_owned()), Default::default());
        Arc::new(Self { repo, commit: *commit, path, blob: *blob, content, real_path, source, identity })
    }

    /// Its path in the repository, for what is computed and never for what is shown.
    pub fn real_path(&self) -> &str {
        self.real_path.as_deref().unwrap_or(&self.path)
    }

    /// Every blob that would hold this content: with either kind of line end, and in git, Git LFS or DVC.
    pub fn spellings(&self) -> &[ObjectId] {
        let uses_dvc = self.content.uses_dvc.load(Relaxed);
        self.content.spellings[usize::from(uses_dvc)].get_or_init(|| {
            let bytes = &self.content.bytes;
            let mut blobs = vec![self.blob];
            // Content with mixed line ends is neither of the two spellings below.
            if uses_dvc {
                blobs.extend(self.blob.for_content(bytes).into_iter().chain([Md5::of(bytes).blob(self.blob)]));
            }
            for end in ["\n", "\r\n"] {
                let spelled = with_line_ends(bytes, end.as_bytes());
                let is_as_read = matches!(spelled, Cow::Borrowed(_));
                if !is_as_read || self.content.is_outside_git {
                    blobs.extend(self.blob.for_content(&spelled));
                }
                blobs.extend(uses_dvc.then(|| Md5::of(&spelled).blob(self.blob)));
                let sha256 = if is_as_read { self.content.sha256() } else { Digest::of(&spelled) };
                blobs.extend(self.blob.for_content(Pointer { sha256, size: spelled.len() as u64 }.text().as_bytes()));
            }
            blobs
        })
    }

    /// Whether these bytes are this file as a working tree may hold it.
    pub fn is_spelled(&self, bytes: &[u8]) -> bool {
        bytes == self.content.bytes
            || Digest::line_ends_aside(bytes) == self.content.sha256_line_ends_aside()
            || self.blob.for_content(bytes) == Some(self.blob)
    }

    /// The file as it would be if these bytes were committed in its place.
    pub fn with_content(&self, bytes: Vec<u8>) -> Arc<Self> {
        let blob = self.blob.for_content(&bytes).unwrap_or(self.commit);
        let content = Content::new(bytes, false, self.content.uses_dvc.clone());
        Self::new(&self.repo, self.commit, &self.path, blob, Arc::new(content))
    }

    /// The path as it is cited.
    pub fn name(&self) -> String {
        cited_path(&self.repo, &self.path)
    }

    /// Stands for this content under this path, at whatever commit.
    pub fn identity(&self) -> Digest {
        *self.identity.get_or_init(|| Digest::of(format!("{}\0{}\0{}", self.repo, self.path, self.blob).as_bytes()))
    }

    /// What tells one pinned file from another.
    pub fn key(&self) -> (&str, &str, ObjectId) {
        (&self.repo, &self.path, self.commit)
    }

    /// The content as text with LF line ends, which findings can point into. `None` if it is not text.
    pub fn source(&self) -> Option<&Arc<SourceFile>> {
        let decode = || {
            text::decode(&self.content.bytes).map(|text| SourceFile::in_repo(self.name(), &self.repo, &self.path, text))
        };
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

/// Borrowed exactly if every line ends that way already. Evidence is large, so nothing else is allocated.
fn with_line_ends<'a>(bytes: &'a [u8], end: &[u8]) -> Cow<'a, [u8]> {
    let breaks = memchr::memchr_iter(b'\n', bytes).count();
    let returns = memchr::memmem::find_iter(bytes, b"\r\n").count();
    let len = bytes.len() - returns + breaks * (end.len() - 1);
    if len == bytes.len() {
        return Cow::Borrowed(bytes);
    }
    let (mut spelled, mut start) = (Vec::with_capacity(len), 0);
    for at in memchr::memchr_iter(b'\n', bytes) {
        let line = &bytes[start..at];
        spelled.extend_from_slice(line.strip_suffix(b"\r").unwrap_or(line));
        spelled.extend_from_slice(end);
        start = at + 1;
    }
    spelled.extend_from_slice(&bytes[start..]);
    Cow::Owned(spelled)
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
