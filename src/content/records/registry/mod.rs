//! Folders of preregistrations, read from their whole history.

mod disclosures;
mod document;
mod lineage;
mod renames;
mod results;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::named::{no_file, nothing};
use crate::content::model::{Document, Use};
use crate::content::text::Resolver;
use crate::finding::{Code, Fault, Finding, Typed};
use crate::git::{Change, ObjectId, Pattern, Repo, Repos};
use crate::project::settings::RegistrySpec;
use crate::records::pattern::Case;
use crate::records::registry::gaps;
use crate::text::{listed, natural_order};
use document::Filed;

/// The most skipped numbers that one message names.
const NAMED: usize = 100;
const LONGEST_SLUG: usize = 120;

#[derive(Default)]
pub struct Registries {
    pub documents: Vec<Document>,
    pub gaps: Vec<String>,
}

/// A repository's history up to one commit.
#[derive(Clone, Copy)]
struct Past<'a> {
    repo: &'a Repo,
    tip: ObjectId,
}

impl<'a> Past<'a> {
    fn has(&self, commit: ObjectId) -> bool {
        let history = self.repo.history();
        if self.repo.pinned == Some(self.tip) { history.reaches(commit) } else { history.leads_to(commit, self.tip) }
    }

    /// The changes to a path, ancestors first.
    fn changes(&self, path: &str) -> Vec<Change<'a>> {
        self.repo.history().changes(path).filter(|change| self.has(change.commit)).collect()
    }

    /// What the first parent that has the changed path holds there.
    fn before(&self, change: &Change) -> Option<ObjectId> {
        self.repo.history().parents(change.commit).find_map(|parent| self.repo.find(parent, change.path))
    }

    /// Every path that a glob ever matched.
    fn matching(repos: &'a Repos, glob: &str) -> Result<(Self, Vec<&'a str>), Fault> {
        let citation = repos.parse(glob)?;
        let (repo, tip) = repos.locate(&citation)?;
        let (past, mut paths) = (Self { repo, tip }, repo.history().paths_matching(&Pattern::of(&citation)?));
        paths.retain(|path| !past.changes(path).is_empty());
        Ok((past, paths))
    }

    /// As [`Self::matching`] for several globs, gathered by repository. `must` says that each should match.
    fn all(globs: &[Typed], must: bool, repos: &'a Repos, text: &mut Resolver) -> Vec<(Self, BTreeSet<&'a str>)> {
        let mut found = BTreeMap::new();
        for glob in globs {
            let Some((past, paths)) = text.check(Self::matching(repos, glob), &glob.at) else { continue };
            text.findings.extend((must && paths.is_empty()).then(|| no_file(glob)));
            found.entry((&past.repo.name, past.tip)).or_insert((past, BTreeSet::new())).1.extend(paths);
        }
        found.into_values().collect()
    }
}

impl Registries {
    pub fn read(specs: &[RegistrySpec], text: &mut Resolver) -> Self {
        let mut registries = Self::default();
        specs.iter().for_each(|spec| _ = registries.add(spec, text));
        // A document that two registries match is the first one's.
        let mut met = BTreeSet::new();
        registries.documents.retain(|own| {
            met.insert((own.repo.clone(), own.path.clone(), own.deleted_in.as_ref().map(|commit| commit.id)))
        });
        give_slugs(&mut registries.documents);
        for document in &registries.documents {
            text.uses.extend(document.text.clone().map(Use::Cited));
            text.findings.extend(document.findings.iter().cloned());
        }
        registries
    }

    /// `None` if one of its patterns cannot be used.
    fn add(&mut self, spec: &RegistrySpec, text: &mut Resolver) -> Option<()> {
        let repos = &text.shared.workspace.repos;
        let mut pattern = |typed: &Option<Typed>, case| match typed {
            Some(typed) => text.check(text.shared.pattern(typed, case), &typed.at).map(Some),
            None => Some(None),
        };
        let (id, sealed_when) = (pattern(&spec.id, Case::Any), pattern(&spec.sealed_when, Case::Exact));
        let reader = document::Reader { spec, typesetter: &text.shared.typesetter, id: id?, sealed_when: sealed_when? };
        let mut filed = Vec::new();
        for (past, paths) in Past::all(&spec.files, true, repos, text) {
            let lineages = lineage::trace(past, &paths);
            let read: Result<Vec<Filed>, Finding> = lineages.par_iter().map(|own| reader.read(past, own)).collect();
            filed.extend(read.map_err(|finding| text.findings.push(finding)).ok()?);
        }
        filed.sort_by(|Filed { document: a, .. }, Filed { document: b, .. }| {
            a.repo.cmp(&b.repo).then_with(|| natural_order(&a.path, &b.path))
        });
        if filed.is_empty() {
            return Some(());
        }
        let unmatched = |typed: &Option<Typed>, what, matched: fn(&Document) -> bool| {
            typed
                .as_ref()
                .filter(|_| !filed.iter().any(|own| matched(&own.document)))
                .map(|typed| nothing(what, typed, None))
        };
        text.findings.extend(unmatched(&spec.id, "document's path matches", |own| own.id.is_some()));
        text.findings
            .extend(unmatched(&spec.sealed_when, "version of a document matches", |own| own.sealed_in.is_some()));
        mark_superseded(&mut filed);
        // A registry may honestly have no result yet.
        results::attach(&Past::all(&spec.results, false, repos, text), &mut filed);
        let skipped = gaps(filed.iter().flat_map(|own| &own.ids).map(String::as_str));
        // A history that is cut short may have lost the documents that filled a gap.
        let is_whole = filed.iter().all(|own| own.seal.history.is_some_and(|history| history.is_complete()));
        if let Some(id) = spec.id.as_ref().filter(|_| is_whole && !skipped.is_empty()) {
            text.findings.push(gap_finding(id, &skipped));
            self.gaps.extend(skipped);
        }
        self.documents.extend(filed.into_iter().map(disclosures::disclose));
        Some(())
    }
}

/// A draft whose id a sealed document bears has no results of its own, and may be deleted without remark.
fn mark_superseded(filed: &mut [Filed]) {
    let id = |own: &Filed| own.document.id.as_ref().map(|id| id.to_lowercase());
    let sealed: BTreeSet<String> = filed.iter().filter(|own| own.document.sealed_in.is_some()).filter_map(id).collect();
    for own in filed {
        own.is_superseded = own.document.sealed_in.is_none() && id(own).is_some_and(|id| sealed.contains(&id));
    }
}

fn gap_finding(id: &Typed, skipped: &[String]) -> Finding {
    let message = format!("the ids skip {}", listed(skipped, NAMED));
    Finding::new(Code::SequenceGap, &id.at, message, "no commit holds such a document; say what became of each number")
}

/// Names each page after its document's file. The earliest seal keeps a name that several want.
fn give_slugs(documents: &mut [Document]) {
    let mut order: Vec<&mut Document> = documents.iter_mut().collect();
    order.sort_by_key(|own| own.sealed_in.as_ref().map_or(i64::MAX, |commit| commit.date.timestamp()));
    let (mut taken, mut tries) = (BTreeSet::new(), BTreeMap::<String, usize>::new());
    for document in order {
        let words = document::stem(&document.path).split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let mut base = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        base.truncate(LONGEST_SLUG);
        if !base.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            base.insert_str(0, "document");
        }
        let count = tries.entry(base.to_ascii_lowercase()).or_default();
        document.slug = loop {
            *count += 1;
            let slug = if *count == 1 { base.clone() } else { format!("{base}-{count}") };
            if taken.insert(slug.to_ascii_lowercase()) {
                break slug;
            }
        };
    }
}
