//! What a proof and a vendored folder have in common: a manifest, and a pack for each repository.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::git::{Digest, Notes, OWN, PackedObjects, Repos};
use crate::project::Files;

/// Where `vendor` writes, inside a project.
pub const VENDOR: &str = "ledger/vendor";
/// Where `build --proof` writes, inside a site.
pub const PROOF: &str = "proof";
const FORMAT: u64 = 1;

/// This is stored, so its fields are permanent.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub format: u64,
    /// In a proof, the release that built the site.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub release: String,
    /// The project's folder in its repository: empty, or ending with a slash.
    pub prefix: String,
    pub repos: BTreeMap<String, Notes>,
    /// In a proof, the project's files.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub project: BTreeMap<String, String>,
    /// In a proof, every other file of the site.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub site: BTreeMap<String, Digest>,
}

impl Manifest {
    pub fn path(folder: &str) -> String {
        format!("{folder}/manifest.json")
    }

    /// No repository's name starts with an underscore.
    pub fn pack_path(folder: &str, repo: &str) -> String {
        format!("{folder}/{}.pack", if repo == OWN { "_project" } else { repo })
    }

    pub fn read(files: &dyn Files, folder: &str) -> Result<Option<Self>, String> {
        let path = Self::path(folder);
        let Some(bytes) = files.read(&path)? else { return Ok(None) };
        let text = crate::text::decode(&bytes).unwrap_or_default();
        let damaged = |error| format!("`{path}` cannot be read: {error}");
        let json: serde_json::Value = serde_json::from_str(&text).map_err(damaged)?;
        match json["format"].as_u64() {
            Some(format) if format > FORMAT => Err(format!("`{path}` has format {format}: upgrade encyclo to read it")),
            _ => serde_json::from_value(json).map(Some).map_err(damaged),
        }
    }

    /// One repository's objects, which are read from `files` if they are ever needed.
    pub fn kept(&self, files: &Arc<dyn Files + Send>, folder: &str, repo: &str) -> Option<PackedObjects> {
        let (files, path) = (files.clone(), Self::pack_path(folder, repo));
        let read = move || files.read(&path)?.ok_or_else(|| format!("`{path}` is missing"));
        Some(PackedObjects::new(self.repos.get(repo)?.clone(), Box::new(read)))
    }

    /// Packs all that was read from the repositories. Gives the manifest, and each pack by its path.
    pub fn pack(repos: &Repos, prefix: &str, folder: &str) -> Result<(Self, BTreeMap<String, Vec<u8>>), String> {
        let mut manifest = Self { format: FORMAT, prefix: prefix.to_owned(), ..Self::default() };
        let mut packs = BTreeMap::new();
        for repo in repos.present() {
            if let Some((notes, pack)) = repo.pack().transpose()? {
                manifest.repos.insert(repo.name.clone(), notes);
                packs.insert(Self::pack_path(folder, &repo.name), pack);
            }
        }
        Ok((manifest, packs))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest has only strings as keys") + "\n"
    }
}
