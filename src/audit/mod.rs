//! The whole audit: judged studies and resolved entries, put together with what links them.

mod anonymous;
mod commit_uses;
mod commits;
mod links;
mod memory;
pub mod model;
mod order;
mod qualifiers;
mod references;
mod report;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use self::links::FAILURE_LIMIT;
pub use anonymous::anonymise;
pub use commit_uses::CommitUses;
pub use memory::Memory;
pub use qualifiers::{Qualifiers, wording_before_amendment};
pub use report::{Reader, report_of_study};

use crate::content::text::{self, Resolver, Shared};
use crate::content::{entry, records};
use crate::finding::{self, Code, Fault, Finding, Span};
use crate::judge::Judge;
use crate::project::entry::EntrySpec;
use crate::project::{self, Project};
use crate::threads::SMALL_SHARE;
use crate::trust::timestamp::Certificate;
use crate::workspace::{Options, Place, Source, Workspace};
use model::{Audit, Entry, RepoState, Study};

/// An audit, and what it was made from.
pub struct Audited {
    pub audit: Audit,
    pub workspace: Workspace,
}

/// Audits the project at a place. The fault is that there is none at the revision asked for.
/// `roots` are those that a reader trusts for timestamps.
pub fn run(place: &Place, options: &Options, roots: &[Certificate]) -> Result<Audited, Fault> {
    let mut source = Source::open(place, options)?;
    let project = source.read_project();
    Ok(examine_trusting(source, project, None, roots))
}

pub fn of_source(source: Source) -> Audited {
    let project = project::read(&*source.files);
    examine(source, project, None)
}

/// Audits a project that has been read from `source`.
pub fn examine(source: Source, project: Project, memory: Option<&mut Memory>) -> Audited {
    examine_trusting(source, project, memory, &[])
}

fn examine_trusting(
    source: Source,
    project: Project,
    mut memory: Option<&mut Memory>,
    roots: &[Certificate],
) -> Audited {
    let Project { settings, entries: specs, mut findings, readable } = project;
    let mut workspace = Workspace::new(source, settings);
    if let Some(memory) = &mut memory {
        memory.recall_repos(&mut workspace);
    }
    let mut audit = Audit { settings: workspace.settings.clone(), repos: repo_states(&workspace), ..Audit::default() };
    // Without the settings, every plan and pin would seem to name the wrong repository.
    if readable {
        let typed_order = order::places_by_title(&specs);
        let mut in_order: Vec<&EntrySpec> = specs.iter().collect();
        order::move_to(&typed_order, &mut in_order);
        let (mut shared, setting_findings) = Shared::new(&workspace, &in_order);
        let depends_on_places: Vec<Option<Span>> =
            in_order.iter().map(|spec| Some(spec.depends_on.first()?.at.clone())).collect();
        shared.typesetter.remembered = memory.as_mut().map(|memory| memory.typeset(&workspace));
        let (studies, gone) = match memory {
            Some(memory) => memory.studies(&workspace, &in_order, || audit_studies(&shared, roots)),
            None => audit_studies(&shared, roots),
        };
        audit.data_files = shared.data_files.clone();
        let library = records::RecordSources::read(&shared);
        let auditor = entry::EntryResolver::new(&shared, &studies, &library);
        // Entries as typed are freed in the order in which they were read, so that their memory is used again.
        let mut entries: Vec<Entry> =
            specs.into_par_iter().with_max_len(SMALL_SHARE).map(|spec| auditor.audit(&spec)).collect();
        order::move_to(&typed_order, &mut entries);
        links::link_entries(&mut entries, &depends_on_places);
        let (study_links, stages, cycles) = links::link_studies(&workspace, &studies, &entries);
        let mut text = Resolver::new(&shared);
        let description = workspace.settings.site.description.as_ref().map(|typed| text.prose(typed));
        let (records, mut uses, record_findings) = library.finish(&entries);
        uses.append(&mut text.uses);
        audit = Audit { description, entries, typed_order, studies, study_links, stages, records, uses, ..audit };
        audit.references = references::cited(&shared, &audit.studies);
        audit.claim_documents = links::link_claims(&audit.records);
        findings.extend([setting_findings, gone, cycles, record_findings, text.findings].into_iter().flatten());
        findings.extend(workspace.ledger.findings.iter().cloned().chain(workspace.history_findings()));
    }
    audit.findings = gather(&audit, findings, &workspace.findings);
    audit.commits = commits::index(&audit, &workspace.repos);
    Audited { audit, workspace }
}

/// One study, audited without the entries: links in its text are not checked.
pub fn one_study(workspace: &Workspace, index: usize) -> Study {
    let mut study = Study::resolve(&Shared::new(workspace, &[]).0, index, Judge::new(workspace).study(index));
    study.drop_findings(|finding| finding.code == Code::LinkUnknown && finding.message.starts_with(text::NO_ENTRY));
    study
}

fn audit_studies(shared: &Shared, roots: &[Certificate]) -> memory::Studies {
    let (studies, findings) = Judge::new(shared.workspace).trusting(roots).all_studies();
    let resolve = |(index, study)| Arc::new(Study::resolve(shared, index, study));
    (studies.into_par_iter().enumerate().map(resolve).collect(), findings)
}

fn repo_states(workspace: &Workspace) -> Vec<RepoState> {
    let state = |spec: &project::settings::RepoSpec| RepoState {
        name: spec.name.value.clone(),
        commit: workspace.repos.get(&spec.name).ok().and_then(|repo| repo.pinned),
        url: spec.url.as_ref().map(|url| url.value.clone()),
        publish_files: spec.publish == project::settings::Publish::Files,
    };
    workspace.settings.repos.iter().map(state).collect()
}

/// All findings in order. A repository that cannot be read is reported once, not at each citation of it.
fn gather(audit: &Audit, mut findings: Vec<Finding>, about_repos: &[Finding]) -> Vec<Finding> {
    let entries = audit.entries.iter().flat_map(|entry| &entry.findings);
    findings.extend(entries.chain(audit.studies.iter().flat_map(|study| &study.findings)).cloned());
    let reported: FxHashSet<&str> = about_repos.iter().map(|finding| finding.message.as_str()).collect();
    findings.retain(|finding| !reported.contains(finding.message.as_str()));
    findings.extend_from_slice(about_repos);
    finding::sort(&mut findings);
    findings
}
