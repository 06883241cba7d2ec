//! Keeping the passwords and tokens of repositories out of a proof.
//!
//! They are taken out of the settings. A git object or a row cannot be changed without changing its hash, and a
//! text for a page not without changing the page, so a proof that would carry one there is refused.

use std::collections::BTreeMap;

use crate::credentials::{self, Secrets};
use crate::finding::{Code, Fault};
use crate::git::{Repo, StoredObject};
use crate::project::{self, ENTRIES, Files, redaction};
use crate::text;

/// Takes them out of the project's files. Gives whether there were any.
pub fn redact(project: &mut BTreeMap<String, String>, secrets: &Secrets) -> Result<bool, Fault> {
    if secrets.is_empty() {
        return Ok(false);
    }
    let Some(entries) = project.get_mut(ENTRIES) else { return Ok(false) };
    let shown = redaction::redacted(entries);
    let repos = project::read_settings(&OnlyEntriesFile(&shown)).0.repos;
    let is_escaped = !redaction::secrets("", &repos).is_empty();
    *entries = shown;
    let holder = project.iter().find(|(_, text)| secrets.are_in(text.as_bytes())).map(|(path, _)| path.as_str());
    match holder.or(is_escaped.then_some(ENTRIES)) {
        Some(path) => Err(refusal(&format!("`{path}`"), "take it out of that file")),
        None => Ok(true),
    }
}

/// Refuses an object that has one of `secrets`, or is a version of some settings that has its own.
pub fn check_object(repo: &Repo, object: &StoredObject, secrets: &Secrets) -> Result<(), Fault> {
    let text = || text::decode(object.bytes).unwrap_or_default();
    let has_own = match object.path.rsplit('/').next() {
        Some(ENTRIES) => !redaction::secrets(&text(), &[]).is_empty(),
        Some(".gitmodules") => credentials::hide(&text()) != text(),
        _ => false,
    };
    if !has_own && (secrets.is_empty() || !secrets.are_in(object.bytes) && !secrets.are_in(text().as_bytes())) {
        return Ok(());
    }
    let named = if object.path.is_empty() { String::new() } else { format!(" (`{}`)", object.path) };
    let place = format!("the object {}{named} of {}", object.id.short(), repo.title());
    let way_out = if has_own {
        "commit the file without it, and cite no earlier version"
    } else {
        "revoke it, and take it out of entries.toml"
    };
    Err(refusal(&place, way_out))
}

fn refusal(place: &str, way_out: &str) -> Fault {
    let message = format!("the proof would publish the password or token of a repository, in {place}");
    Fault::new(Code::Config, message, format!("{way_out}; git can get it from a credential helper"))
}

/// A project that has only this `entries.toml`.
struct OnlyEntriesFile<'a>(&'a str);

impl Files for OnlyEntriesFile<'_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        Ok((path == ENTRIES).then(|| self.0.into()))
    }

    fn list(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
}
