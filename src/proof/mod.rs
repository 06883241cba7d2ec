//! A site that carries what it was built from, and the check that it was.

mod caveats;
mod project_files;
mod report;
mod site_files;
mod verify;
mod withheld;

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

pub use verify::{Proof, Verified};

use crate::git::Digest;
use crate::project::Lock;
use crate::site::{Sink, Site};
use crate::workspace::Workspace;
use crate::workspace::manifest::{Manifest, PROOF};

/// The version, and a digest of the sources that it was compiled from.
const RELEASE: &str = env!("ENCYCLO_RELEASE");

/// What a proof or a vendored folder makes public.
pub const CARRIES: &str = "carries whole cited files, with the earlier versions that the audit compared, and the history's file names, authors and messages";

/// Makes every file of a site, and then its proof.
pub fn render(site: &Site, workspace: &Workspace, sink: Sink) -> io::Result<()> {
    let mut files = pages(site, sink)?;
    project_files::carry_unusual_encodings(workspace);
    let (manifest, packs) =
        Manifest::pack(&workspace.repos, &workspace.source.prefix, PROOF).map_err(io::Error::other)?;
    for (path, pack) in packs {
        sink(&path, &pack)?;
        files.insert(path, Digest::of(&pack));
    }
    let mut project = workspace.source.files_read();
    if workspace.lock != workspace.lock_read {
        project.insert(Lock::FILE.into(), workspace.lock.to_toml());
    }
    // The first build writes the lock that the next one reads; both give the same proof.
    project.retain(|path, _| path != Lock::FILE || !workspace.lock.repos.is_empty());
    let manifest = Manifest { release: RELEASE.into(), project, site: files, ..manifest };
    sink(&Manifest::path(PROOF), manifest.to_json().as_bytes())
}

/// Makes every file of a site, and gives the digest of each.
fn pages(site: &Site, sink: Sink) -> io::Result<BTreeMap<String, Digest>> {
    let digests = Mutex::new(BTreeMap::new());
    site.render(&|path, bytes| {
        let digest = Digest::of(bytes);
        digests.lock().expect("no thread panicked").insert(path.to_owned(), digest);
        sink(path, bytes)
    })?;
    Ok(digests.into_inner().expect("no thread panicked"))
}
