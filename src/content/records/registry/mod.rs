//! Folders of preregistrations, read from their whole history.

mod disclosures;
mod document;
mod guessed;
mod lineage;
mod renames;
mod results;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::files::{no_file, no_match};
use crate::content::model::{Amendment, Document, Timing, Use};
use crate::content::text::Resolver;
use crate::finding::{Code, Fault, Finding, Typed};
use crate::git::{Change, Excerpt, ObjectId, Pattern, Repo, Repos, cited_path};
use crate::project::settings::{RegistrySpec, Settings};
use crate::records::pattern::Case;
use crate::records::registry::gaps;
use crate::text::{counted, listed, natural_order};
use document::DocumentHistory;

/// The most skipped numbers that one message names.
const NAMED: usize = 100;
const LONGEST_SLUG: usize = 120;

#[derive(Default)]
pub struct Registries {
    pub documents: Vec<Document>,
    pub gaps: Vec<String>,
    pub unclaimed_results: Vec<String>,
}

/// A repository's history up to one commit.
#[derive(Clone, Copy)]
struct HistoryUpTo<'a> {
    repo: &'a Repo,
    tip: ObjectId,
}

impl<'a> HistoryUpTo<'a> {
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
    pub fn read(settings: &Settings, text: &mut Resolver) -> Self {
        let (mut registries, repos) = (Self::default(), &text.shared.workspace.repos);
        let amending: Vec<&(Typed, Typed)> = settings.registries.iter().flat_map(|spec| &spec.amendments).collect();
        let amendments: BTreeSet<String> = amending.iter().filter_map(|(file, _)| citation_key(repos, file)).collect();
        let mut filed: Vec<DocumentHistory> = settings
            .registries
            .iter()
            .filter_map(|spec| registries.read_one(spec, &amendments, text))
            .flatten()
            .collect();
        // A document that two registries match is the first one's.
        let mut met = BTreeSet::new();
        filed.retain(|DocumentHistory { document: own, .. }| {
            met.insert((own.repo.clone(), own.path.clone(), own.deleted_in.as_ref().map(|commit| commit.id)))
        });
        amending.into_iter().for_each(|(file, plan)| _ = attach_amendment(file, plan, &mut filed, text));
        if let Some(spec) = &settings.results {
            registries.unclaimed_results = guessed::attach(spec, &mut filed, text);
        }
        filed
            .par_iter_mut()
            .for_each(|own| repos.get(&own.document.repo).into_iter().for_each(|repo| timeline::add(repo, own)));
        let imports = settings
            .results
            .as_ref()
            .and_then(|spec| Some(imports(&filed, spec.files.first()?, text)))
            .unwrap_or_default();
        let is_imported =
            |own: &DocumentHistory| import_commit(&own.document).is_some_and(|commit| imports.contains(&commit));
        registries.documents = filed
            .into_iter()
            .map(|own| (is_imported(&own), own))
            .map(|(is_told, own)| disclosures::disclose(own, is_told))
            .collect();
        give_slugs(&mut registries.documents);
        for document in &registries.documents {
            text.uses.extend(
                document.text.iter().chain(document.amendments.iter().map(|own| &own.text)).cloned().map(Use::Cited),
            );
            text.findings.extend(document.findings.iter().cloned());
        }
        registries
    }

    /// `None` if one of its patterns cannot be used.
    fn read_one<'a>(
        &mut self,
        spec: &RegistrySpec,
        amendments: &BTreeSet<String>,
        text: &mut Resolver<'a>,
    ) -> Option<Vec<DocumentHistory<'a>>> {
        let repos = &text.shared.workspace.repos;
        let mut pattern = |typed: &Option<Typed>, case| match typed {
            Some(typed) => text.check(text.shared.pattern(typed, case), &typed.at).map(Some),
            None => Some(None),
        };
        let (id, sealed_when) = (pattern(&spec.id, Case::Any), pattern(&spec.sealed_when, Case::Exact));
        let reader = document::Reader { spec, typesetter: &text.shared.typesetter, id: id?, sealed_when: sealed_when? };
        let mut filed = Vec::new();
        for (past, mut paths) in HistoryUpTo::all(&spec.files, true, repos, text) {
            paths.retain(|path| !amendments.contains(&cited_path(&past.repo.name, path)));
            let lineages = lineage::trace(past, &paths);
            let read: Result<Vec<DocumentHistory>, Finding> =
                lineages.par_iter().map(|own| reader.read(past, own)).collect();
            filed.extend(read.map_err(|finding| text.findings.push(finding)).ok()?);
        }
        filed.sort_by(|DocumentHistory { document: a, .. }, DocumentHistory { document: b, .. }| {
            a.repo.cmp(&b.repo).then_with(|| natural_order(&a.path, &b.path))
        });
        if filed.is_empty() {
            return None;
        }
        let unmatched = |typed: &Option<Typed>, what, matched: fn(&Document) -> bool| {
            let typed = typed.as_ref().filter(|_| !filed.iter().any(|own| matched(&own.document)));
            typed.map(|typed| no_match(what, typed, None))
        };
        text.findings.extend(unmatched(&spec.id, "document's path matches", |own| own.id.is_some()));
        text.findings
            .extend(unmatched(&spec.sealed_when, "version of a document matches", |own| own.sealed_in.is_some()));
        mark_superseded(&mut filed);
        results::attach(&HistoryUpTo::all(&spec.results, true, repos, text), &mut filed);
        let skipped = gaps(filed.iter().flat_map(|own| &own.ids).map(String::as_str));
        // A history that is cut short may have lost the documents that filled a gap.
        let is_whole = filed.iter().all(|own| own.seal.history.is_some_and(|history| history.is_complete()));
        if let Some(id) = spec.id.as_ref().filter(|_| is_whole && !skipped.is_empty()) {
            text.findings.push(gap_finding(id, &skipped));
            self.gaps.extend(skipped);
        }
        Some(filed)
    }
}

/// A citation of one file, as that file is named everywhere else.
fn citation_key(repos: &Repos, typed: &str) -> Option<String> {
    repos.parse(typed).ok().map(|citation| cited_path(&citation.repo, &citation.path))
}

fn attach_amendment(file: &Typed, plan: &Typed, filed: &mut [DocumentHistory], text: &mut Resolver) -> Option<()> {
    let repos = &text.shared.workspace.repos;
    let citation = text.check(repos.parse(file), &file.at)?;
    let (repo, tip) = text.check(repos.locate(&citation), &file.at)?;
    let first = HistoryUpTo { repo, tip }.changes(&citation.path).into_iter().next();
    let key = citation_key(repos, plan);
    let owner = filed.iter_mut().find(|own| own.cited_paths().any(|path| Some(path) == key));
    text.findings.extend(first.is_none().then(|| no_file(file)));
    text.findings.extend(owner.is_none().then(|| no_match("document of a registry has the path", plan, None)));
    let commit = first?.commit;
    let excerpt = Excerpt { file: repo.file(commit, &citation.path).ok()?, lines: Default::default() };
    owner?.document.amendments.push(Amendment { text: excerpt, commit: repo.info(commit)?, follows_a_result: false });
    Some(())
}

/// The commit in which a document arrived, if all its results arrived there too.
fn import_commit(document: &Document) -> Option<ObjectId> {
    let is_all_at_once =
        !document.results.is_empty() && document.results.iter().all(|own| own.timing == Timing::SameCommit);
    document.sealed_in.as_ref().filter(|_| is_all_at_once).map(|seal| seal.id)
}

/// The commits that bring several documents together with all their results. Each is disclosed once.
fn imports(filed: &[DocumentHistory], at: &Typed, text: &mut Resolver) -> BTreeSet<ObjectId> {
    let mut counts: BTreeMap<ObjectId, usize> = BTreeMap::new();
    filed
        .iter()
        .filter_map(|own| import_commit(&own.document))
        .for_each(|commit| *counts.entry(commit).or_default() += 1);
    counts.retain(|_, count| *count > 1);
    for (commit, count) in &counts {
        let message = format!(
            "{} and their results arrive in one commit, {}, so history shows no order",
            counted(*count, "plan", "plans"),
            commit.short()
        );
        text.findings.push(Finding::new(
            Code::NotProspective,
            &at.at,
            message,
            "work that was imported or squashed looks like this",
        ));
    }
    counts.into_keys().collect()
}

/// A draft whose id a sealed document bears has no results of its own, and may be deleted without remark.
fn mark_superseded(filed: &mut [DocumentHistory]) {
    let id = |own: &DocumentHistory| own.document.id.as_ref().map(|id| id.to_lowercase());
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
