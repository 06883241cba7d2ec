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

pub use caveats::of_project as caveats_of_project;
pub use verify::{Proof, Verified};

use crate::git::{Digest, PackError};
use crate::ledger::Ledger;
use crate::project::Lock;
use crate::site::{FileFacts, HOST_FILES, Sink, Site};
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
    in_crate: bool,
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
        Ok(Self {
            manifest: Manifest { format, release: RELEASE.into(), project, ..manifest },
            packs,
            in_crate: false,
            is_redacted,
        })
    }

    /// Adds RO-Crate metadata to the files that the proof vouches for.
    pub fn in_crate(self) -> Self {
        Self { in_crate: true, ..self }
    }

    /// Makes every file of a site, and then its proof.
    pub fn render(self, site: &Site, sink: Sink) -> io::Result<()> {
        let packs = self.packs.iter().map(|(path, pack)| (path.clone(), (Digest::of(pack), pack.len())));
        let files = render_site(site, packs.collect(), self.in_crate, sink)?;
        self.packs.into_iter().try_for_each(|(path, pack)| sink(&path, &pack))?;
        sink(&Manifest::path(PROOF), Manifest { site: files, ..self.manifest }.to_json().as_bytes())
    }
}

/// Whether a reader of format 1 might be unable to read a row or a draft, and so would call an honest site forged.
fn has_newer_studies(ledger: &Ledger) -> bool {
    ledger.chains.iter().any(|chain| chain.is_draft() || chain.links.iter().any(|link| link.row.format > 1))
}

/// Makes every file of a site, and gives the digest of each that a reader is served, the `packs` among them.
fn render_site(site: &Site, packs: FileFacts, in_crate: bool, sink: Sink) -> io::Result<BTreeMap<String, Digest>> {
    let files = Mutex::new(packs);
    let held = || files.lock().expect("no thread panicked");
    let noting = |path: &str, bytes: &[u8]| {
        if !HOST_FILES.iter().any(|(for_host, _)| *for_host == path) {
            let facts = (Digest::of(bytes), bytes.len());
            held().insert(path.to_owned(), facts);
        }
        sink(path, bytes)
    };
    site.render(&noting)?;
    if in_crate {
        let described = held().clone();
        site.render_crate_metadata(&described, &noting)?;
    }
    Ok(std::mem::take(&mut *held()).into_iter().map(|(path, (digest, _))| (path, digest)).collect())
}
