//! The ledger's many small files, read while the cores are busy with the entries and the history.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::project::{Files, TakePiece, check_id};
use crate::{ledger, threads};

/// Other files, of which some may have been read already. Each of those is handed out once, and read anew after that.
pub struct ReadAhead {
    inner: Arc<dyn Files + Send>,
    ready: Mutex<FxHashMap<String, Vec<u8>>>,
}

impl ReadAhead {
    pub fn new(inner: Arc<dyn Files + Send>) -> Self {
        Self { inner, ready: Mutex::default() }
    }

    /// Reads every plan and every file of rows. One that cannot be read is left to whoever asks for it.
    pub fn read_ledger(&self) {
        let mut paths = self.inner.list(ledger::FOLDER);
        paths.retain(|path| {
            let name = &path[ledger::FOLDER.len() + 1..];
            matches!(name.rsplit_once('.'), Some((id, "toml" | "jsonl")) if check_id(id).is_ok())
        });
        let contents = threads::read_each(&paths, |path| self.inner.read(path).ok().flatten());
        let read = paths.into_iter().zip(contents).filter_map(|(path, bytes)| Some((path, bytes?)));
        self.ready.lock().expect("no thread panicked").extend(read);
    }
}

impl Files for ReadAhead {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let ready = self.ready.lock().expect("no thread panicked").remove(path);
        ready.map_or_else(|| self.inner.read(path), |bytes| Ok(Some(bytes)))
    }

    fn read_in_pieces(&self, path: &str, take: TakePiece) -> Result<bool, String> {
        self.inner.read_in_pieces(path, take)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.inner.list(folder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Folder;

    #[test]
    fn only_plans_and_rows_are_read_ahead_and_a_second_read_is_fresh() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(dir.path().join("ledger/kept")).unwrap();
        let paths = [
            "ledger/a.toml",
            "ledger/a.jsonl",
            "ledger/.a.toml",
            "ledger/a.md",
            "ledger/kept/a.toml",
            "ledger/a b.jsonl",
        ];
        let write = |text: &str| paths.iter().for_each(|path| std::fs::write(dir.path().join(path), text).unwrap());
        write("old");
        let files = ReadAhead::new(Arc::new(Folder::new(dir.path())));
        files.read_ledger();
        write("new");
        let read = || paths.map(|path| String::from_utf8(files.read(path).unwrap().unwrap()).unwrap());
        assert_eq!(read(), ["old", "old", "new", "new", "new", "new"]);
        assert_eq!(read(), ["new"; 6]);
    }
}
