//! A site that carries what it was built from, and the check that it was.

mod caveats;
mod project_files;
mod report;
mod secrets;
mod site_files;
mod verify;
mod withheld;

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

pub use verify::{Proof, Verified};

use crate::git::{Digest, PackError};
use crate::ledger::Ledger;
use crate::project::Lock;
use crate::site::{HOST_FILES, Sink, Site};
use crate::workspace::Workspace;
use crate::workspace::manifest::{FORMAT, Manifest, PROOF, PackFiles};

/// The version, and a digest of the sources that it was compiled from.
const RELEASE: &str = env!("ENCYCLO_RELEASE");

/// What a proof or a vendored folder makes public.
pub const CARRIES: &str = "carries whole cited files, with the earlier versions that the audit compared, and the history's file names, authors, messages and DVC pointers";

/// All of a proof but its list of the site's files. It is made first, so that a refusal leaves the site as it was.
pub struct Contents {
    manifest: Manifest,
    packs: PackFiles,
    /// Whether a password or token was taken out of `entries.toml`.
    pub is_redacted: bool,
}

impl Contents {
    pub fn of(workspace: &Workspace) -> Result<Self, PackError> {
        workspace.check_may_carry_files("a proof or an archive").map_err(PackError::Refused)?;
        let known = &workspace.settings.secrets;
        let mut project = workspace.source.files_read();
        if workspace.lock != workspace.lock_read {
            project.insert(Lock::FILE.into(), workspace.lock.to_toml());
        }
        // The first build writes the lock that the next one reads; both give the same proof.
        project.retain(|path, _| path != Lock::FILE || !workspace.lock.repos.is_empty());
        let is_redacted = secrets::redact(&mut project, known).map_err(PackError::Refused)?;
        project_files::carry_unusual_encodings(workspace, &project);
        let (manifest, packs) = Manifest::pack(&workspace.repos, &workspace.source.prefix, PROOF, |repo, object| {
            secrets::check_object(repo, object, known)
        })?;
        let format = if has_newer_studies(&workspace.ledger) { FORMAT } else { manifest.format };
        Ok(Self { manifest: Manifest { format, release: RELEASE.into(), project, ..manifest }, packs, is_redacted })
    }

    /// Makes every file of a site, and then its proof.
    pub fn render(self, site: &Site, sink: Sink) -> io::Result<()> {
        let mut files = pages(site, sink)?;
        for (path, pack) in self.packs {
            sink(&path, &pack)?;
            files.insert(path, Digest::of(&pack));
        }
        sink(&Manifest::path(PROOF), Manifest { site: files, ..self.manifest }.to_json().as_bytes())
    }
}

/// Whether a reader of format 1 might be unable to read a row or a draft, and so would call an honest site forged.
fn has_newer_studies(ledger: &Ledger) -> bool {
    ledger.chains.iter().any(|chain| chain.is_draft() || chain.links.iter().any(|link| link.row.format > 1))
}

/// Makes every file of a site, and gives the digest of each that a reader is served.
fn pages(site: &Site, sink: Sink) -> io::Result<BTreeMap<String, Digest>> {
    let digests = Mutex::new(BTreeMap::new());
    site.render(&|path, bytes| {
        let digest = Digest::of(bytes);
        digests.lock().expect("no thread panicked").insert(path.to_owned(), digest);
        sink(path, bytes)
    })?;
    let mut digests = digests.into_inner().expect("no thread panicked");
    HOST_FILES.iter().for_each(|(path, _)| _ = digests.remove(*path));
    Ok(digests)
}
