//! A project with its ledger read and its repositories pinned: what every command starts from.

pub mod datasets;
mod files;
pub mod manifest;
pub mod people;
mod place;
mod read_ahead;
mod source;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use files::folder_prefix;
pub use place::Place;
pub use source::{Options, Source};

use crate::finding::{Code, Fault, Finding, Span};
use crate::git::{Citation, OWN, ObjectId, Repo, Repos};
use crate::ledger::{Body, Ledger, OneOrList};
use crate::project::settings::{RepoSpec, Settings};
use crate::project::{ENTRIES, Lock, Locked};
use datasets::Datasets;
use manifest::{Manifest, VENDOR};

pub struct Workspace {
    pub source: Source,
    pub settings: Arc<Settings>,
    pub ledger: Ledger,
    pub repos: Arc<Repos>,
    pub datasets: Arc<Datasets>,
    /// The lock as it should be, and as it was read.
    pub lock: Lock,
    pub lock_read: Lock,
    /// About the lock and the repositories.
    pub findings: Vec<Finding>,
}

impl Workspace {
    pub fn new(source: Source, settings: Settings) -> Self {
        Self::with_tips(source, settings, |_, _| None)
    }

    /// `tip` names one more commit of each other repository whose history is wanted.
    pub fn with_tips(mut source: Source, settings: Settings, tip: fn(&Repo, &RepoSpec) -> Option<ObjectId>) -> Self {
        let ledger = Ledger::read(&*source.files);
        let mut findings = std::mem::take(&mut source.findings);
        let lock_read = Lock::read(&*source.files).map_err(|finding| findings.push(finding)).unwrap_or_default();
        let (mut repos, mut lock) = (Repos::default(), Lock::default());
        repos.0.insert(OWN.to_owned(), source.own_repo());
        for spec in settings.repos.iter().filter(|spec| spec.name.value != OWN) {
            let locked = lock_read.repos.get(&spec.name.value);
            lock.repos.extend(locked.map(|locked| (spec.name.value.clone(), locked.clone())));
            let repo = source.other_repo(spec).and_then(|mut repo| {
                let locked = pin(&repo, spec, locked, source.options.locked, &mut findings)?;
                repo.pinned = Some(locked.commit);
                repo.tips = pinned_commits(&ledger, &repo.name).into_iter().chain(tip(&repo, spec)).collect();
                lock.repos.insert(repo.name.clone(), locked);
                Ok(repo)
            });
            findings.extend(repo.as_ref().err().map(|fault| fault.clone().at(&spec.name.at)));
            repos.0.insert(spec.name.value.clone(), repo);
        }
        let datasets = Arc::new(Datasets::new(people::withholding(&settings)));
        let (settings, repos) = (Arc::new(settings), Arc::new(repos));
        Self { source, settings, ledger, repos, datasets, lock, lock_read, findings }
    }

    pub fn spec(&self, repo: &str) -> Option<&RepoSpec> {
        self.settings.repos.iter().find(|spec| spec.name.value == repo)
    }

    /// A repository, and the commit at which new pins are made: its `rev`, or its HEAD.
    pub fn current(&self, name: &str) -> Result<(&Repo, ObjectId), Fault> {
        let repo = self.repos.get(name)?;
        let commit = if name == OWN { repo.pinned() } else { repo.current(self.spec(name).and_then(rev)) };
        Ok((repo, commit?))
    }

    /// As [`Self::current`], unless the citation has an `@REV`.
    pub fn locate_now(&self, citation: &Citation) -> Result<(&Repo, ObjectId), Fault> {
        if citation.rev.is_some() { self.repos.locate(citation) } else { self.current(&citation.repo) }
    }

    /// What turned out to be missing from the histories and the vendored objects that were needed.
    pub fn history_findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for spec in &self.settings.repos {
            let Ok(repo) = self.repos.get(&spec.name) else { continue };
            findings.extend(repo.history_fault().map(|fault| fault.at(&spec.name.at)));
            if let Some(why) = repo.packed().and_then(|packed| packed.fault()) {
                let message = format!("the objects kept for {} cannot be used: {why}", repo.title());
                let at = Span::of_name(&Manifest::path(VENDOR));
                findings.push(Finding::new(
                    Code::EvidenceInvalid,
                    &at,
                    message,
                    "restore them, or run `encyclo vendor`",
                ));
            }
        }
        if self.repos.own().is_err() && !self.ledger.chains.iter().all(|chain| chain.is_draft()) {
            let message = "the project has no git history, so nothing shows what came first";
            let hint = "clone the repository; or run `encyclo vendor` in a clone before you archive it";
            findings.push(Finding::new(Code::HistoryIncomplete, &Span::of_name(ENTRIES), message, hint));
        }
        findings
    }
}

pub fn rev(spec: &RepoSpec) -> Option<&str> {
    spec.rev.as_ref().map(|rev| rev.as_str())
}

/// The lock's commit, unless the lock lacks the repository or was made for another `rev`.
fn pin(
    repo: &Repo,
    spec: &RepoSpec,
    locked: Option<&Locked>,
    must: bool,
    findings: &mut Vec<Finding>,
) -> Result<Locked, Fault> {
    let current = repo.current(rev(spec));
    let Some(locked) = locked.filter(|locked| locked.rev.as_deref() == rev(spec)) else {
        if must {
            let message = format!("{} does not pin {} as entries.toml asks", Lock::FILE, repo.title());
            let hint = "run `encyclo update` and commit the lock, or leave out `--locked`";
            findings.push(Finding::new(Code::Config, &spec.name.at, message, hint));
        }
        return Ok(Locked { commit: current?, rev: rev(spec).map(str::to_owned) });
    };
    if !repo.has_commit(locked.commit) {
        let message = format!("{} has no commit {}, which {} pins", repo.title(), locked.commit.short(), Lock::FILE);
        return Err(Fault::new(
            Code::CommitMissing,
            message,
            "fetch that commit, or move the lock with `encyclo update`",
        ));
    }
    let is_ahead = |now: &ObjectId| repo.checkout.as_ref().is_some_and(|clone| !clone.leads_to(*now, locked.commit));
    if let Some(now) = current.ok().filter(is_ahead) {
        let message =
            format!("{} is read at {}, and has moved on to {}", repo.title(), locked.commit.short(), now.short());
        findings.push(Finding::new(
            Code::PinBehind,
            &spec.name.at,
            message,
            format!("run `encyclo update {}`", repo.name),
        ));
    }
    Ok(locked.clone())
}

/// The commits of one repository that rows pin.
fn pinned_commits(ledger: &Ledger, repo: &str) -> BTreeSet<ObjectId> {
    let mut commits = BTreeSet::new();
    for link in ledger.chains.iter().flat_map(|chain| &chain.links) {
        let (documents, inputs) = match &link.row.body {
            Body::Seal(sealed) | Body::Amend(sealed) => (&sealed.documents[..], &sealed.fixed),
            Body::Result(recorded) => (&[][..], &recorded.inputs),
            _ => continue,
        };
        let pins = documents.iter().chain(inputs.values().flat_map(OneOrList::as_slice));
        commits.extend(pins.filter(|pin| pin.repo == repo).map(|pin| pin.commit));
    }
    commits
}
