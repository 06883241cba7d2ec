//! The user's own `git`, for what only it can say: its filters, its ignore rules and its author.
//!
//! Nothing that `audit`, `build` or `verify` reaches may call this module.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::lfs::Pointer;
use super::store::Store;
use super::{Checkout, FILE_LIMIT, ObjectId, PinnedFile};

/// Set while a hook runs, these would turn a command on the repository of that hook.
const HOOK_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];

/// `git`, to be run in a folder.
pub fn git_in(dir: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(dir);
    for variable in HOOK_VARIABLES {
        git.env_remove(variable);
    }
    git
}

/// What a command prints, if it starts and succeeds.
fn output(git: &mut Command) -> Option<Vec<u8>> {
    git.stderr(Stdio::null()).output().ok().filter(|output| output.status.success()).map(|output| output.stdout)
}

impl Checkout {
    /// A project can hold a committed folder that is laid out as a repository, with settings that name programs.
    /// No commit can hold a `.git`, so git is run only beside one.
    fn git(&self) -> Option<Command> {
        let mut git = git_in(self.work_tree.as_ref().filter(|top| top.join(".git").exists())?);
        git.args(["-c", "core.fsmonitor=", "-c", "safe.bareRepository=explicit"]).env("GIT_NO_LAZY_FETCH", "1");
        Some(git)
    }

    /// The name that a commit made now would have as its author's.
    pub fn author(&self) -> Option<String> {
        // Git would refuse to name an author whose address it cannot guess.
        let ident =
            self.git().and_then(|mut git| output(git.args(["var", "GIT_AUTHOR_IDENT"]).env("GIT_AUTHOR_EMAIL", "-")));
        let name = ident.and_then(|ident| Some(String::from_utf8_lossy(&ident).split_once(" <")?.0.to_owned()));
        name.or_else(|| std::env::var("GIT_AUTHOR_NAME").ok()).or_else(|| self.setting("user.name"))
    }

    /// What a commit would hold of a file on disk, after clean filters, `ident` and `working-tree-encoding`.
    /// For Git LFS that is the content, not the pointer. Where git cannot say, it is the file as it is.
    pub fn as_committed(&self, path: &str) -> Option<Vec<u8>> {
        let bytes = self.on_disk(path)?;
        Some(self.cleaned(path).filter(|cleaned| Pointer::parse(cleaned).is_none()).unwrap_or(bytes))
    }

    /// What a commit would hold of a file now, if it is on disk and that is not what was committed.
    /// Git is asked only if the bytes differ.
    pub fn edited(&self, file: &PinnedFile) -> Option<Vec<u8>> {
        self.on_disk(&file.path).filter(|bytes| !file.is_spelled(bytes))?;
        self.as_committed(&file.path).filter(|bytes| !file.is_spelled(bytes))
    }

    /// Git hands out a cleaned file only as an object, which goes to a folder of its own to leave no trace.
    fn cleaned(&self, path: &str) -> Option<Vec<u8>> {
        let (mut git, folder) = (self.git()?, tempfile::tempdir().ok()?);
        git.args(["-c", "core.looseCompression=0", "-c", "core.safecrlf=false", "hash-object", "-w", "--", path]);
        let printed = output(git.env("GIT_OBJECT_DIRECTORY", folder.path()))?;
        let blob = ObjectId::parse(std::str::from_utf8(&printed).ok()?.trim())?;
        Store { own: Some(self.objects_in(folder.path())), packed: None, log: None }.peek(blob, FILE_LIMIT).ok()
    }

    /// The paths that `git add` would pass over, each with the rule that ignores it.
    pub fn ignored(&self, paths: &[String]) -> Vec<(String, String)> {
        let fields = self.ask_about(paths, &["check-ignore", "--verbose", "-z", "--stdin"]);
        let matches = fields.as_chunks().0.iter().filter(|[_, _, pattern, _]| !pattern.starts_with('!'));
        matches.map(|[file, line, pattern, path]| (path.clone(), format!("`{pattern}` at {file}:{line}"))).collect()
    }

    /// The paths that `git add` would put through a filter, each with the filter's name.
    pub fn filtered(&self, paths: &[String]) -> Vec<(String, String)> {
        let fields = self.ask_about(paths, &["check-attr", "-z", "--stdin", "filter"]);
        let is_name = |value: &str| !["unspecified", "unset", "set", ""].contains(&value);
        let named = fields.as_chunks().0.iter().filter(|[_, _, value]| is_name(value));
        named.map(|[path, _, filter]| (path.clone(), filter.clone())).collect()
    }

    /// The fields that a command prints for a list of paths. There are none if git cannot be asked.
    fn ask_about(&self, paths: &[String], args: &[&str]) -> Vec<String> {
        let ask = || {
            // A file, unlike a pipe, cannot fill up while git waits for its answers to be read.
            let mut list = tempfile::tempfile().ok()?;
            list.write_all(paths.join("\0").as_bytes()).and_then(|()| list.rewind()).ok()?;
            output(self.git()?.args(args).stdin(list))
        };
        String::from_utf8_lossy(&ask().unwrap_or_default()).split_terminator('\0').map(str::to_owned).collect()
    }

    /// Whether any commit of any branch hands files to Git LFS.
    pub fn has_used_lfs(&self) -> bool {
        let log = ["log", "--all", "-1", "--format=%H", "--no-textconv", "-Gfilter=lfs", "--", "*.gitattributes"];
        self.git().and_then(|mut git| output(git.args(log))).is_some_and(|commit| !commit.is_empty())
    }
}
