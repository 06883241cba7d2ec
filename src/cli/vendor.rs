//! `encyclo vendor`.

use std::fs;

use super::checks::Checks;
use super::{Context, Failure, Outcome, Status, build, commit_warnings};
use crate::ledger::{FOLDER, Writer, replace_files};
use crate::proof;
use crate::workspace::manifest::{Manifest, VENDOR};

/// Keep the git objects that a build reads under ledger/, to serve where a repository is missing
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  encyclo vendor && git add ledger encyclo.lock && git commit -m \"Vendor the evidence\""
)]
pub struct Args {}

pub fn run(context: &Context, _: Args) -> Outcome {
    let place = context.project()?;
    let workspace = Checks::default().audit_without_errors(context, true)?.workspace;
    workspace.check_may_carry_files("`vendor`")?;
    let (manifest, mut files) = Manifest::pack(&workspace.repos, &workspace.source.prefix, VENDOR, |_, _| Ok(()))?;
    if files.is_empty() {
        return Err(Failure::refused(
            "no repository has a commit, so there is nothing to keep",
            "commit the project first",
        ));
    }
    files.insert(Manifest::path(VENDOR), manifest.to_json().into());
    build::extend_lock(context, &place, &workspace)?;
    let folder = place.dir.join(VENDOR);
    if [FOLDER, VENDOR].iter().any(|path| place.dir.join(path).is_symlink()) {
        return Err(Failure::refused(format!("`{VENDOR}` is a symbolic link or lies behind one"), "make it a folder"));
    }
    let write = || {
        let _sole = Writer::lock(&place.dir)?;
        fs::create_dir_all(&folder)?;
        // Packs are binary, whatever the attributes of the folders above say.
        let attributes = (folder.join(".gitattributes"), &b"*.pack binary\n*.pack.[0-9][0-9][0-9] binary\n"[..]);
        replace_files(files.iter().map(|(path, bytes)| (place.dir.join(path), &bytes[..])).chain([attributes]))?;
        let is_stale = |path: &String| Manifest::is_pack_file(path) && !files.contains_key(path);
        workspace
            .source
            .files
            .list(VENDOR)
            .into_iter()
            .filter(is_stale)
            .try_for_each(|path| fs::remove_file(place.dir.join(path)))
    };
    write().map_err(Failure::io("write in", &folder))?;
    commit_warnings::warn(context, &workspace.source, []);
    let size = files.values().map(|bytes| bytes.len()).sum::<usize>().div_ceil(1024);
    context.note(format!("Kept {size} KiB in {VENDOR}. It {}.\nNext: commit it.", proof::CARRIES));
    Ok(Status::Done)
}
