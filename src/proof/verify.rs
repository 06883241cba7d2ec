//! Rebuilding a site from its proof, and naming what differs.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::withheld::{self, ObjectsByRepo};
use super::{Contents, RELEASE, caveats, render_site, report, site_files};
use crate::audit::model::{Audit, Study};
use crate::audit::{self, Audited, Reader};
use crate::finding::{Code, Fault};
use crate::git::{Digest, ObjectId, PackError, Repo};
use crate::project::{Files, Folder};
use crate::site::{CRATE_METADATA, FileFacts, REPORT, Sink, Site, misstated_verdicts};
use crate::trust::timestamp::{Certificate, Timestamp, Timestamps};
use crate::workspace::manifest::{Manifest, PROOF};
use crate::workspace::{Source, Workspace};

/// The folder of a site that carries a proof. Nothing in it is trusted.
pub struct Proof {
    dir: PathBuf,
    site: Arc<Folder>,
    manifest: Manifest,
}

#[derive(Default)]
pub struct Verified {
    /// Where the site is not what its proof gives. Each starts with the file that it is about.
    pub faults: Vec<String>,
    /// What a reader still has to take on trust.
    pub caveats: Vec<String>,
    /// Where this release reads the history otherwise than the one that built the site, and the like.
    pub remarks: Vec<String>,
    /// The commit at which each repository was read.
    pub commits: Vec<(String, ObjectId)>,
    /// As they were judged again.
    pub studies: Vec<Arc<Study>>,
    /// Each with the id of its study, and as the reader's roots show it.
    pub timestamps: Vec<(String, Timestamp)>,
    /// Whether the proof lacks some object that judging looked for.
    pub lacks_objects: bool,
    pub files: usize,
    /// Whether another release built the site and this one writes other pages. Then only the report was checked.
    pub report_only: bool,
}

impl Proof {
    pub fn open(dir: &Path) -> Result<Self, Fault> {
        let refuse =
            |why: String| Fault::new(Code::Config, why, "only a site from `encyclo build --proof` can be verified");
        let site = Arc::new(Folder::new(dir));
        let manifest = Manifest::read(&*site, PROOF).map_err(refuse)?;
        let manifest = manifest.ok_or_else(|| refuse(format!("the site has no `{}`", Manifest::path(PROOF))))?;
        Ok(Self { dir: dir.to_owned(), site, manifest })
    }

    /// The pages are compared as their authors built them, whatever roots the reader gives.
    pub fn verify(&self, reader_roots: &[Certificate]) -> Verified {
        let audited = self.audit(self.manifest.clone());
        let commits = audited.audit.repos.iter().filter_map(|repo| Some((repo.name.clone(), repo.commit?)));
        let mut verified =
            Verified { commits: commits.collect(), studies: audited.audit.studies.clone(), ..Verified::default() };
        self.check_files(&audited, &mut verified);
        self.check_packs(&audited.workspace, &mut verified);
        // These come last: they look at objects that no build needed.
        verified.caveats.extend(caveats::of_project(&audited));
        verified.timestamps = timestamps(&audited.workspace, reader_roots);
        if !reader_roots.is_empty() {
            verified.caveats.extend(caveats::of_timestamps(&verified.studies, &verified.timestamps));
        }
        verified
    }

    /// Makes the site again with the built-in templates, and with a proof of its own.
    pub fn render_afresh(&self, sink: Sink) -> io::Result<()> {
        let mut manifest = self.manifest.clone();
        manifest.project.retain(|path, _| !path.starts_with("templates/"));
        let audited = self.audit(manifest);
        let site = Site::new(&audited.audit).map_err(|_| io::Error::other("the built-in templates failed"))?;
        let contents = Contents::of(&audited.workspace).map_err(|error| match error {
            PackError::Refused(fault) => io::Error::other(fault.message),
            PackError::Failed(why) => io::Error::other(why),
        })?;
        contents.render(&site, sink)
    }

    fn audit(&self, manifest: Manifest) -> Audited {
        let mut audited = audit::of_source(Source::of_proof(self.site.clone(), manifest));
        audited.audit.proof = true;
        audited
    }

    fn is_of_another_release(&self) -> bool {
        self.manifest.release != RELEASE
    }

    fn check_files(&self, audited: &Audited, verified: &mut Verified) {
        let (found, rebuilt) =
            (site_files::list(&self.dir, &self.site, &self.manifest.site), self.rebuilt_files(audited));
        verified.files = found.len();
        verified.faults = site_files::differences(&rebuilt, &found);
        if verified.faults.is_empty() {
            let is_mislisted = self.manifest.site != rebuilt;
            let fault = || format!("{}: lists other files than the site has", Manifest::path(PROOF));
            verified.faults.extend(is_mislisted.then(fault));
        } else if self.is_of_another_release() {
            let published = self.site.read(REPORT).ok().flatten().unwrap_or_default();
            let compared = report::compare(&published, &audited.audit.report(Reader::Site));
            verified.faults = [site_files::differences(&self.manifest.site, &found), compared.faults].concat();
            verified.faults.extend(self.metadata_faults(&audited.audit));
            verified.remarks.extend(compared.remarks);
            verified.caveats.push(caveats::other_release(&self.manifest.release));
            verified.report_only = true;
        }
    }

    /// The digest of each file that this release makes of the proof, and of each pack as the manifest lists it.
    fn rebuilt_files(&self, audited: &Audited) -> BTreeMap<String, Digest> {
        let packs = self.manifest.repos.keys().flat_map(|repo| self.manifest.pack_files(PROOF, repo));
        let with_facts =
            |path: String| Some((path.clone(), (*self.manifest.site.get(&path)?, self.size_in_crate(&path))));
        let packs: FileFacts = packs.filter_map(with_facts).collect();
        let rebuild = |site| render_site(&site, packs.clone(), self.is_crate(), &|_, _| Ok(())).ok();
        let packs_alone = || packs.iter().map(|(path, (digest, _))| (path.clone(), *digest)).collect();
        Site::new(&audited.audit).ok().and_then(rebuild).unwrap_or_else(packs_alone)
    }

    fn is_crate(&self) -> bool {
        self.manifest.site.contains_key(CRATE_METADATA)
    }

    /// Only a crate's metadata states sizes, so a pack is not read again for any other site.
    fn size_in_crate(&self, path: &str) -> usize {
        let bytes = self.is_crate().then(|| self.site.read(path).ok().flatten()).flatten();
        bytes.map_or(0, |bytes| bytes.len())
    }

    /// Another release may word a crate's metadata otherwise, but it gives the same verdicts.
    fn metadata_faults(&self, audit: &Audit) -> Vec<String> {
        let Ok(Some(metadata)) = self.site.read(CRATE_METADATA) else { return Vec::new() };
        let fault =
            |study: &Study| format!("{CRATE_METADATA}: does not give `{}` its verdict, {}", study.id, study.verdict);
        misstated_verdicts(audit, &metadata).into_iter().map(fault).collect()
    }

    /// The missing objects that another release had no reason to carry.
    fn excused_objects(&self) -> ObjectsByRepo {
        let for_judging = |manifest: &Manifest| {
            withheld::needed_only_by_this_release(Source::of_proof(self.site.clone(), manifest.clone()))
        };
        // An entry may cite a file that the judge also wants. An audit without the studies shows which those are.
        let mut no_studies = self.manifest.clone();
        no_studies.project.retain(|path, _| !path.starts_with("ledger/"));
        let missing = withheld::unexplained(&self.audit(no_studies.clone()).workspace, &self.manifest.repos);
        let cited = withheld::without(missing, &for_judging(&no_studies));
        withheld::without(for_judging(&self.manifest), &cited)
    }

    fn check_packs(&self, workspace: &Workspace, verified: &mut Verified) {
        let missing = withheld::unexplained(workspace, &self.manifest.repos);
        let may_excuse = self.is_of_another_release() && !missing.is_empty();
        let excused = if may_excuse { self.excused_objects() } else { ObjectsByRepo::new() };
        for (name, notes) in &self.manifest.repos {
            let is_excused = |object: &ObjectId| excused.get(name).is_some_and(|objects| objects.contains(object));
            let (unexamined, withheld): (Vec<_>, Vec<_>) =
                missing.get(name).into_iter().flatten().copied().partition(is_excused);
            let lacks = || withheld.first().map(|object| format!("lacks the object {object}"));
            let fault = damage(workspace, name).or_else(lacks);
            let gaps = [caveats::admitted_gaps(workspace, name, notes), caveats::unexamined(name, unexamined.len())];
            verified.lacks_objects |= fault.is_some() || gaps.iter().any(Option::is_some);
            verified.faults.extend(fault.map(|fault| format!("{}: {fault}", self.manifest.pack_path(PROOF, name))));
            verified.caveats.extend(gaps.into_iter().flatten());
        }
    }
}

fn timestamps(workspace: &Workspace, reader_roots: &[Certificate]) -> Vec<(String, Timestamp)> {
    let (all, ledger) = (Timestamps::read(workspace, reader_roots), &workspace.ledger);
    let studies = ledger.ids.iter().zip(&ledger.chains);
    studies.flat_map(|(id, chain)| all.of_study(id, chain).0.into_iter().map(|own| (id.clone(), own))).collect()
}

/// What is wrong with a repository's pack as a whole.
fn damage(workspace: &Workspace, name: &str) -> Option<String> {
    // A repository whose pack is damaged may not have opened at all.
    let unopened = workspace.source.packed(name)?;
    let pack = workspace.repos.get(name).ok().and_then(Repo::packed).unwrap_or(&unopened);
    pack.check().err().map(|why| format!("cannot be used: {why}"))
}
