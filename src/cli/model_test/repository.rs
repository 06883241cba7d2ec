//! A real git repository with a working tree, written through libgit2 because starting `git` for each move is slow.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use git2::{ObjectType, Oid, Signature, Time};
use tempfile::TempDir;

use super::snapshot::Files;

pub struct Repository {
    git: git2::Repository,
    pub dir: PathBuf,
    _scratch: TempDir,
    on_disk: Files,
    /// The trees and blobs that need not be written again, by content.
    written: BTreeMap<Vec<u8>, Oid>,
    /// For each commit in the order made: its id, and the ids of its trees and blobs.
    commits: Vec<(Oid, Vec<Oid>)>,
}

impl Repository {
    pub fn new() -> Self {
        // Each row is flushed to disk, which costs nothing in memory.
        let scratch = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let dir = crate::paths::canonical(scratch.path()).unwrap();
        // The least that git takes for a repository. `init` takes longer than a whole move.
        for folder in ["objects", "refs/heads"] {
            fs::create_dir_all(dir.join(".git").join(folder)).unwrap();
        }
        fs::write(dir.join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
        fs::write(dir.join(".git/config"), "[core]\nrepositoryformatversion = 0\n[user]\nname = test\n").unwrap();
        let git = git2::Repository::open(&dir).unwrap();
        Self { git, dir, _scratch: scratch, on_disk: Files::new(), written: BTreeMap::new(), commits: Vec::new() }
    }

    /// Parents are named by the order in which they were made. No branch moves.
    pub fn commit(&mut self, files: &Files, parents: &[usize]) {
        let mut objects = Vec::new();
        let files = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
        let tree = self.write_tree(files, &mut objects);
        let tree = self.git.find_tree(tree).unwrap();
        let parents: Vec<_> =
            parents.iter().map(|index| self.git.find_commit(self.commits[*index].0).unwrap()).collect();
        let time = Time::new(1_700_000_000 + self.commits.len() as i64, 0);
        let author = Signature::new("test", "test@encyclo.invalid", &time).unwrap();
        let id = self.git.commit(None, &author, &author, "Work\n", &tree, &parents.iter().collect::<Vec<_>>());
        self.commits.push((id.unwrap(), objects));
    }

    fn write_tree(&mut self, files: Vec<(&str, &str)>, objects: &mut Vec<Oid>) -> Oid {
        let mut entries = BTreeMap::new();
        let mut folders = BTreeMap::<&str, Vec<_>>::new();
        for (path, text) in files {
            match path.split_once('/') {
                Some((folder, below)) => folders.entry(folder).or_default().push((below, text)),
                None => _ = entries.insert(path, ("100644", self.write_object(ObjectType::Blob, text.into(), objects))),
            }
        }
        for (folder, files) in folders {
            entries.insert(folder, ("40000", self.write_tree(files, objects)));
        }
        // No folder's name here starts another name, so git's order of entries is the plain one.
        let entry =
            |(name, (mode, id)): (&str, (&str, Oid))| [format!("{mode} {name}\0").as_bytes(), id.as_bytes()].concat();
        self.write_object(ObjectType::Tree, entries.into_iter().flat_map(entry).collect(), objects)
    }

    fn write_object(&mut self, kind: ObjectType, content: Vec<u8>, objects: &mut Vec<Oid>) -> Oid {
        let write = |content: &Vec<u8>| self.git.odb().unwrap().write(kind, content).unwrap();
        let id = *self.written.entry(content).or_insert_with_key(write);
        objects.push(id);
        id
    }

    /// Sets the branches, and puts HEAD on the last of them.
    pub fn set_branches(&self, branches: &[(&str, usize)]) {
        let git_dir = self.git.path();
        for (name, commit) in branches {
            fs::write(git_dir.join("refs/heads").join(name), format!("{}\n", self.commits[*commit].0)).unwrap();
        }
        let (current, _) = branches.last().expect("there is a branch");
        fs::write(git_dir.join("HEAD"), format!("ref: refs/heads/{current}\n")).unwrap();
    }

    pub fn delete_branch(&self, name: &str) {
        self.git.find_reference(&format!("refs/heads/{name}")).unwrap().delete().unwrap();
    }

    /// Makes the working tree hold these files and no others.
    pub fn check_out(&mut self, files: Files) {
        for path in self.on_disk.keys().filter(|path| !files.contains_key(*path)) {
            fs::remove_file(self.dir.join(path)).unwrap();
        }
        for (path, text) in files.iter().filter(|(path, text)| self.on_disk.get(*path) != Some(text)) {
            write(&self.dir.join(path), text);
        }
        self.on_disk = files;
    }

    pub fn edit(&mut self, path: String, text: String) {
        write(&self.dir.join(&path), &text);
        self.on_disk.insert(path, text);
    }

    /// Deletes every object that these commits do not need.
    pub fn prune(&mut self, kept: &BTreeSet<usize>) {
        let objects = |index: usize| self.commits[index].1.iter().chain([&self.commits[index].0]);
        let needed: BTreeSet<&Oid> = kept.iter().copied().flat_map(objects).collect();
        self.written.retain(|_, id| needed.contains(id));
        let all: BTreeSet<&Oid> = (0..self.commits.len()).flat_map(objects).collect();
        for id in all.difference(&needed).map(ToString::to_string) {
            let path = self.git.path().join("objects").join(&id[..2]).join(&id[2..]);
            if path.exists() {
                fs::remove_file(path).unwrap();
            }
        }
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().expect("it is in the repository")).unwrap();
    fs::write(path, text).unwrap();
}
