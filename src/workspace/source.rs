//! Where an audit's project files and repositories come from: a folder, a commit or a proof.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Place;
use super::files::{AtCommit, LoggedFiles, ProofFiles, WorkingTree};
use super::manifest::{Manifest, PROOF, VENDOR};
use super::read_ahead::ReadAhead;
use crate::finding::{Code, Fault, Finding, Severity, Span};
use crate::git::{Checkout, OWN, ObjectId, PackedObjects, Pattern, Repo};
use crate::paths::git_spelling;
use crate::project::settings::RepoSpec;
use crate::project::{self, ENTRIES, Files, Project};

#[derive(Clone, Default)]
pub struct Options {
    /// Read the project from this revision of its repository.
    pub at: Option<String>,
    /// Refuse a repository that the lock does not name.
    pub locked: bool,
    /// Note every file and object that is read, for a proof or for vendoring.
    pub keep: bool,
}

pub struct Source {
    /// `None` for a proof, which is read without looking at this machine.
    place: Option<Place>,
    pub options: Options,
    pub files: Arc<dyn Files + Send>,
    read_ahead: Arc<ReadAhead>,
    noted: Option<Arc<LoggedFiles>>,
    /// The project's folder in its repository: empty, or ending with a slash.
    pub prefix: String,
    /// The commit that `at` names.
    at: Option<ObjectId>,
    packed: Option<(Manifest, Arc<dyn Files + Send>, &'static str)>,
    opened: Option<Repo>,
    /// The project's own repository, if it was opened early.
    own: Option<Result<Repo, Fault>>,
    pub findings: Vec<Finding>,
}

impl Source {
    pub fn open(place: &Place, options: &Options) -> Result<Self, Fault> {
        let checkout = Checkout::around(&place.dir).ok().flatten();
        let top = checkout.as_ref().and_then(|checkout| checkout.work_tree.as_ref());
        let inside = top.and_then(|top| place.dir.strip_prefix(top).ok()).into_iter().flatten();
        let prefix: String = inside.map(|folder| format!("{}/", git_spelling(folder.as_ref()))).collect();
        let mut source = match &options.at {
            None => Self::of(Arc::new(WorkingTree::new(&place.dir, checkout, &prefix)), prefix, options),
            Some(rev) => {
                let repo = Repo::new(OWN, checkout, None, false);
                let commit = repo.resolve(rev)?;
                let prefix = former_prefix(&repo, commit, &prefix)?;
                let files = Arc::new(AtCommit { repo, commit, prefix: prefix.clone() });
                Self { at: Some(commit), ..Self::of(files, prefix, options) }
            }
        };
        source.place = Some(place.clone());
        match Manifest::read(&*source.files, VENDOR) {
            Ok(manifest) => source.packed = manifest.map(|manifest| (manifest, source.files.clone(), VENDOR)),
            Err(why) => {
                let hint = format!("restore {VENDOR} from git, or delete it and run `encyclo vendor`");
                source.findings.push(Finding::new(Code::Config, &Span::of_name(&Manifest::path(VENDOR)), why, hint));
            }
        }
        Ok(source.logging_reads())
    }

    /// The project that a site's proof carries.
    pub fn of_proof(site: Arc<dyn Files + Send>, mut manifest: Manifest) -> Self {
        let files = Arc::new(ProofFiles(std::mem::take(&mut manifest.project)));
        let source = Self::of(files, manifest.prefix.clone(), &Options { keep: true, ..Options::default() });
        Self { packed: Some((manifest, site, PROOF)), ..source }.logging_reads()
    }

    /// A project that is nothing but settings, about a repository that is open already.
    pub fn of_settings(entries: String, repo: Repo) -> Self {
        let files = Arc::new(ProofFiles(BTreeMap::from([(ENTRIES.to_owned(), entries)])));
        Self { opened: Some(repo), ..Self::of(files, String::new(), &Options::default()) }
    }

    fn of(files: Arc<dyn Files + Send>, prefix: String, options: &Options) -> Self {
        let (options, read_ahead) = (options.clone(), Arc::new(ReadAhead::new(files)));
        Self {
            place: None,
            options,
            files: read_ahead.clone(),
            read_ahead,
            noted: None,
            prefix,
            at: None,
            packed: None,
            opened: None,
            own: None,
            findings: Vec::new(),
        }
    }

    fn logging_reads(mut self) -> Self {
        if self.options.keep {
            let noted = Arc::new(LoggedFiles { inner: self.files, read: Default::default() });
            (self.files, self.noted) = (noted.clone(), Some(noted));
        }
        self
    }

    /// The text of each project file that has been read, if the options say to keep that.
    pub fn files_read(&self) -> BTreeMap<String, String> {
        self.noted.as_ref().map(|noted| noted.read.lock().expect("no thread panicked").clone()).unwrap_or_default()
    }

    pub fn packed(&self, repo: &str) -> Option<PackedObjects> {
        self.packed.as_ref().and_then(|(manifest, files, folder)| manifest.packed(files, folder, repo))
    }

    /// Reads the project's settings and entries. Its history and its ledger need neither, and are read meanwhile.
    pub fn read_project(&mut self) -> Project {
        let (files, read_ahead) = (self.files.clone(), self.read_ahead.clone());
        std::thread::scope(|scope| {
            scope.spawn(|| self.own = Some(self.own_repo().inspect(|repo| _ = repo.history())));
            scope.spawn(|| read_ahead.read_ledger());
            project::read(&*files)
        })
    }

    /// The project's own repository, pinned. It may change the prefix to the one that was vendored.
    pub fn own_repo(&mut self) -> Result<Repo, Fault> {
        if let Some(own) = self.own.take() {
            return own;
        }
        let found = self.place.as_ref().map_or(Ok(None), |place| Checkout::around(&place.dir));
        let mut repo = self.repo_from(OWN, found, "run `git init` and commit: evidence is read from commits")?;
        let tracks_project =
            repo.head().is_some_and(|head| repo.find(head, &format!("{}{ENTRIES}", self.prefix)).is_some());
        if let Some((manifest, ..)) = self.packed.as_ref().filter(|_| self.at.is_none() && repo.packed().is_some()) {
            // An archive may have been unpacked inside some unrelated repository.
            let has_head = repo.checkout.as_ref().is_some_and(|checkout| checkout.resolve("HEAD").is_some());
            if !has_head || !tracks_project {
                self.prefix = manifest.prefix.clone();
                repo = Repo::new(OWN, None, self.packed(OWN), self.options.keep);
            }
        }
        repo.pinned = self.at.or_else(|| repo.head());
        Ok(repo)
    }

    /// One of `[repos]`, not pinned yet.
    pub fn other_repo(&mut self, spec: &RepoSpec) -> Result<Repo, Fault> {
        if let Some(repo) = self.opened.take_if(|repo| repo.name == spec.name.value) {
            return Ok(repo);
        }
        let found = self.place.as_ref().map_or(Ok(None), |place| Checkout::at(&place.repo_path(spec)));
        let hint = match spec.url {
            Some(_) => "`encyclo fetch` clones it; if it is elsewhere, mend its path or give `--root DIR`",
            None => "its path must be the top folder of a git repository, relative to entries.toml or to `--root DIR`",
        };
        let severity = if spec.optional { Severity::Warning } else { Severity::Error };
        self.repo_from(&spec.name, found, hint).map_err(|fault| fault.with_severity(severity))
    }

    fn repo_from(&self, name: &str, found: Result<Option<Checkout>, String>, hint: &str) -> Result<Repo, Fault> {
        let title = Repo::title_of(name);
        match (found, self.packed(name)) {
            (Err(why), None) => Err(Fault::new(Code::RepoMissing, format!("{title} cannot be opened"), why)),
            (Ok(None), None) => Err(Fault::new(Code::RepoMissing, format!("{title} is missing"), hint)),
            (found, packed) => Ok(Repo::new(name, found.ok().flatten(), packed, self.options.keep)),
        }
    }
}

/// Where the project was at a commit: where it is now, or else in the only folder that had one.
fn former_prefix(repo: &Repo, commit: ObjectId, now: &str) -> Result<String, Fault> {
    if repo.find(commit, &format!("{now}{ENTRIES}")).is_some() {
        return Ok(now.to_owned());
    }
    let paths = repo.matches(commit, &Pattern::below(""))?;
    let moved_away = |path: &&String| repo.head().is_none_or(|head| repo.find(head, path).is_none());
    let projects = paths.iter().filter(|path| path.rsplit('/').next() == Some(ENTRIES)).filter(moved_away);
    match projects.collect::<Vec<_>>()[..] {
        [path] => Ok(path[..path.len() - ENTRIES.len()].to_owned()),
        _ => {
            let message = format!("commit {} has no `{now}{ENTRIES}`", commit.short());
            Err(Fault::new(Code::Config, message, "name a commit that holds the project"))
        }
    }
}
