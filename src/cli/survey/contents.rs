//! The paths and texts of a repository in which records are looked for.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::finding::SourceFile;
use crate::git::{Change, ObjectId, Repo};
use crate::records::guess::plans::{self, Plans};
use crate::records::survey::File;

/// What a repository holds and has held.
pub struct Contents<'a> {
    /// Every path that a citation can name.
    pub paths: Vec<&'a str>,
    /// The files that may be plans or records. A deleted file has its last text.
    texts: BTreeMap<&'a str, Text>,
}

struct Text {
    source: Option<Arc<SourceFile>>,
    is_deleted: bool,
}

impl<'a> Contents<'a> {
    pub fn of(repo: &'a Repo, commit: ObjectId) -> Self {
        let can_be_cited = |path: &&str| !path.contains(['\\', '\u{fffd}']) && path.trim() == *path;
        let paths: Vec<&str> = repo.history().paths().filter(can_be_cited).collect();
        let read = |path: &&'a str| {
            let now = repo.find(commit, path);
            let last = || repo.history().changes(path).rev().find_map(|change: Change| change.blob);
            let blob = now.or_else(last).filter(|_| !plans::is_opaque(path));
            let source = blob.and_then(|blob| repo.version(commit, path, blob).ok()?.source().cloned());
            (*path, Text { source, is_deleted: now.is_none() })
        };
        let wanted = paths
            .par_iter()
            .filter(|path| plans::may_be_plan(path) || has_ending(path, &["md", "markdown", "tex", "sty"]));
        Self { texts: wanted.map(read).collect(), paths }
    }

    pub fn text(&self, path: &str) -> &str {
        self.texts.get(path).and_then(|text| text.source.as_ref()).map_or("", |source| &source.text)
    }

    /// The text files with these endings that it holds now.
    pub fn present(&self, endings: &[&str]) -> Vec<File<'_>> {
        let present = self
            .texts
            .iter()
            .filter(|(path, text)| !text.is_deleted && text.source.is_some() && has_ending(path, endings));
        present.map(|(path, _)| (*path, self.text(path))).collect()
    }

    pub fn plans(&self, is_chapter: impl Fn(&str) -> bool) -> Plans<'a> {
        let candidates = self.texts.keys().filter(|path| plans::may_be_plan(path) && !is_chapter(path));
        let files: Vec<(&str, &str, bool)> =
            candidates.map(|path| (*path, self.text(path), self.texts[path].is_deleted)).collect();
        plans::find(&files)
    }
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| endings.iter().any(|wanted| ending.eq_ignore_ascii_case(wanted)))
}
