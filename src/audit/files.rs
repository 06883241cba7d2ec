//! Project files that are not on disk, and a record of those that a build read.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::git::{ObjectId, Pattern, Repo};
use crate::project::Files;
use crate::text;

/// `""` for the root, and otherwise the folder with one slash at its end.
fn slashed(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{}/", folder.trim_end_matches('/')) }
}

/// A project as a commit holds it.
pub struct AtCommit {
    pub repo: Repo,
    pub commit: ObjectId,
    pub prefix: String,
}

impl Files for AtCommit {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let path = format!("{}{}", self.prefix, path.trim_start_matches("./"));
        let Some(blob) = self.repo.find(self.commit, &path) else { return Ok(None) };
        let file = self.repo.version(self.commit, &path, blob).map_err(|fault| fault.message)?;
        Ok(Some(file.content.bytes.clone()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let below = Pattern::below(&format!("{}{}", self.prefix, slashed(folder)));
        let paths = self.repo.matches(self.commit, &below).unwrap_or_default();
        let mut paths: Vec<String> = paths.iter().map(|path| path[self.prefix.len()..].to_owned()).collect();
        paths.sort_unstable();
        paths
    }
}

/// A project as a proof carries it.
pub struct Carried(pub BTreeMap<String, String>);

impl Files for Carried {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(self.0.get(path).map(|text| text.clone().into_bytes()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let folder = slashed(folder);
        self.0.keys().filter(|path| path.starts_with(&folder)).cloned().collect()
    }
}

/// Other files, and the text of each that has been read.
pub struct Noted {
    pub inner: Arc<dyn Files + Send>,
    pub read: Mutex<BTreeMap<String, String>>,
}

impl Files for Noted {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let bytes = self.inner.read(path)?;
        if let Some(text) = bytes.as_deref().and_then(text::decode) {
            self.read.lock().expect("no thread panicked").insert(path.to_owned(), text.into_owned());
        }
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.inner.list(folder)
    }
}
