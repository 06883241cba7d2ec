//! One preregistration: its seal, its hash line, and its edits and renames.

use std::sync::Arc;

use super::HistoryUpTo;
use super::lineage::{Lineage, Version};
use crate::content::model::{Diff, Document, Edit, Rename};
use crate::finding::{Fault, Finding, Typed};
use crate::git::{Excerpt, Lines, PinnedFile, cited_path};
use crate::judge::FirstCommits;
use crate::project::settings::RegistrySpec;
use crate::prose::Typesetter;
use crate::records::SealCheck;
use crate::records::guess::plans::{is_opaque, title};
use crate::records::lines::{first_heading, plain};
use crate::records::pattern::Pattern;
use crate::records::registry::{check_seal, is_only_mentioned};

/// A document, with what its results and disclosures are worked out from.
pub struct DocumentHistory<'a> {
    pub document: Document,
    /// The first commits that hold its sealed version.
    pub seal: FirstCommits<'a>,
    /// Each id that one of its paths had, the latest first.
    pub ids: Vec<String>,
    /// What its results call it.
    pub called: Option<String>,
    /// The version at the tip, or else the last.
    pub latest: Option<Arc<PinnedFile>>,
    /// That version's text is the sealed one.
    pub is_as_sealed: bool,
    /// It was never sealed, and another document with its id was.
    pub is_superseded: bool,
}

impl DocumentHistory<'_> {
    /// Every path that it or one of its amendments has had, as it is cited.
    pub fn cited_paths(&self) -> impl Iterator<Item = String> {
        let Document { repo, path, renames, amendments, .. } = &self.document;
        let former = renames.iter().map(|rename| &rename.from);
        former.chain(amendments.iter().map(|own| &own.text.file.path)).chain([path]).map(|path| cited_path(repo, path))
    }
}

pub struct Reader<'s> {
    pub spec: &'s RegistrySpec,
    pub typesetter: &'s Typesetter,
    pub id: Option<Arc<Pattern>>,
    pub sealed_when: Option<Arc<Pattern>>,
}

/// A file's name without its ending.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether two versions differ at most in their line ends and byte order mark.
fn same_text(a: &PinnedFile, b: &PinnedFile) -> bool {
    match a.source().zip(b.source()) {
        Some((a, b)) => a.text == b.text,
        None => a.content.sha256_line_ends_aside() == b.content.sha256_line_ends_aside(),
    }
}

fn read(past: HistoryUpTo, version: &Version) -> Option<Arc<PinnedFile>> {
    past.repo.version(version.commit, version.path, version.blob).ok()
}

impl Reader<'_> {
    /// The finding is that a pattern ran away.
    pub fn read<'a>(&self, past: HistoryUpTo<'a>, lineage: &Lineage) -> Result<DocumentHistory<'a>, Finding> {
        let (repo, history, versions) = (past.repo, past.repo.history(), &lineage.versions);
        let at = |typed: &Option<Typed>, fault: Fault| fault.at(&typed.as_ref().unwrap_or(&self.spec.files[0]).at);
        let ids = self.ids(lineage).map_err(|fault| at(&self.spec.id, fault))?;
        let seal = self.seal(past, versions).map_err(|fault| at(&self.spec.sealed_when, fault))?;
        let copies = versions.iter().filter(|version| seal.is_some_and(|seal| seal.blob == version.blob));
        let first_commits =
            FirstCommits { history: Some(history), commits: history.first_of(copies.map(|version| version.commit)) };
        let sealed = seal.and_then(|seal| read(past, seal));
        let now = lineage.now.and_then(|(path, blob)| repo.version(past.tip, path, blob).ok());
        let latest = now.clone().or_else(|| read(past, lineage.last()));
        let is_as_sealed =
            sealed.as_ref().zip(latest.as_ref()).is_none_or(|(sealed, latest)| same_text(sealed, latest));
        let mut edits = edits(past, versions, &first_commits);
        if let Some((sealed, latest)) =
            sealed.as_ref().zip(latest.as_ref()).filter(|_| edits.is_empty() && !is_as_sealed)
        {
            // A merge preferred a version that was written beside the seal, not after it.
            let written =
                versions.iter().find(|version| version.blob == latest.blob).map_or(past.tip, |own| own.commit);
            edits.extend(repo.info(written).map(|commit| Edit {
                commit,
                diff: diff(sealed, latest),
                follows_a_result: false,
            }));
        }
        let path = lineage.now.map_or(lineage.last().path, |(path, _)| path);
        let shown = sealed.clone().or_else(|| latest.clone());
        let heading = latest.as_ref().and_then(|file| {
            let text = &file.source().filter(|_| !is_opaque(path))?.text;
            let ending = path.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_lowercase());
            title(text, &ending).or_else(|| first_heading(text).filter(|_| ending == "md"))
        });
        let check = |file: &Option<Arc<PinnedFile>>| {
            file.as_ref().map_or(SealCheck::None, |file| check_seal(&file.content.bytes))
        };
        let rename = |version: &Version| {
            Some(Rename {
                from: version.renamed_from?.into(),
                to: version.path.into(),
                commit: repo.info(version.commit)?,
            })
        };
        let document = Document {
            repo: repo.name.clone(),
            path: path.to_owned(),
            id: ids.first().cloned(),
            slug: String::new(),
            title: heading
                .map(|words| plain(&self.typesetter.spelled(&words)))
                .filter(|words| !words.is_empty())
                .unwrap_or_else(|| stem(path).into()),
            sealed_in: seal.and_then(|seal| repo.info(seal.commit)),
            drafted_in: versions
                .first()
                .filter(|first| seal.is_none_or(|seal| seal.commit != first.commit))
                .and_then(|first| repo.info(first.commit)),
            text: shown.map(|file| Excerpt { file, lines: Lines::default() }),
            hash_at_seal: check(&sealed),
            hash_now: check(&now),
            edits,
            renames: versions.iter().filter_map(rename).collect(),
            deleted_in: lineage.deleted_in.and_then(|commit| repo.info(commit)),
            amendments: Vec::new(),
            results: Vec::new(),
            timeline: Vec::new(),
            findings: Vec::new(),
        };
        let called = if self.id.is_some() { document.id.clone() } else { Some(stem(path).to_owned()) };
        Ok(DocumentHistory { document, seal: first_commits, ids, called, latest, is_as_sealed, is_superseded: false })
    }

    fn ids(&self, lineage: &Lineage) -> Result<Vec<String>, Fault> {
        let Some(pattern) = &self.id else { return Ok(Vec::new()) };
        let former = lineage.versions.iter().rev().map(|version| version.path);
        let mut paths: Vec<&str> = lineage.now.iter().map(|(path, _)| *path).chain(former).collect();
        paths.dedup();
        let mut ids = Vec::new();
        for path in paths {
            // The file's own name says more than its folder's.
            let in_name = pattern.find(path.rsplit('/').next().unwrap_or(path))?;
            ids.extend(in_name.or(pattern.find(path)?).map(str::to_owned));
        }
        Ok(ids)
    }

    fn seal<'v>(&self, past: HistoryUpTo, versions: &'v [Version<'v>]) -> Result<Option<&'v Version<'v>>, Fault> {
        let Some(pattern) = &self.sealed_when else { return Ok(versions.first()) };
        for version in versions {
            let Some(file) = read(past, version) else { continue };
            let text = file
                .source()
                .map_or_else(|| String::from_utf8_lossy(&file.content.bytes), |source| source.text.as_str().into());
            if pattern.is_match_where(&text, |found| !is_only_mentioned(&text, found))? {
                return Ok(Some(version));
            }
        }
        Ok(None)
    }
}

fn diff(old: &PinnedFile, new: &PinnedFile) -> Diff {
    let text = |file: &PinnedFile| match file.source() {
        Some(source) => Some(source.text.clone()),
        None => (!file.content.bytes.contains(&0)).then(|| String::from_utf8_lossy(&file.content.bytes).into_owned()),
    };
    text(old)
        .zip(text(new))
        .filter(|_| !is_opaque(&new.path))
        .map(|(old, new)| Diff::between(&old, &new))
        .unwrap_or_default()
}

/// Each version that descends from the seal and changes the text of the last one that it descends from.
fn edits(past: HistoryUpTo, versions: &[Version], seal: &FirstCommits) -> Vec<Edit> {
    let history = past.repo.history();
    let is_since = |version: &&Version| seal.commits.iter().any(|first| history.leads_to(*first, version.commit));
    let since: Vec<&Version> = versions.iter().filter(is_since).collect();
    let edit = |(at, version): (usize, &&Version)| {
        let base = since[..at].iter().rfind(|earlier| history.precedes(earlier.commit, version.commit))?;
        let (old, new) = read(past, base).zip(read(past, version)).filter(|(old, new)| !same_text(old, new))?;
        Some(Edit { commit: past.repo.info(version.commit)?, diff: diff(&old, &new), follows_a_result: false })
    };
    since.iter().enumerate().filter_map(edit).collect()
}
