//! Scratch repositories, and the program run in them with a clean environment.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use serde_json::Value;
use tempfile::TempDir;

/// Where [`plan`] expects its evidence.
pub const RESULT: &str = "out/scores.json";
/// Evidence that passes [`GAIN`].
pub const GOOD: &str = "{\"model\": 0.81, \"baseline\": 0.6}\n";
/// Evidence that fails [`GAIN`].
pub const BAD: &str = "{\"model\": 0.62, \"baseline\": 0.6}\n";
pub const GAIN: &str = "r.model - r.baseline >= 0.05";

/// A plan with the input `r` and one criterion.
pub fn plan(test: &str) -> String {
    plan_with("", RESULT, test)
}

/// As [`plan`], with more keys at the top and `r` somewhere else.
pub fn plan_with(top: &str, input: &str, test: &str) -> String {
    format!(
        "title = \"The model gains\"\n{top}\n[inputs]\nr = '{input}'\n[[criterion]]\nid = \"gain\"\ntest = '{test}'\n"
    )
}

/// An entry titled "About ID".
pub fn entry(id: &str, keys: &str) -> String {
    format!("\n[[entry]]\nid = \"{id}\"\ntitle = \"About {id}\"\n{keys}\n")
}

/// The codes of a report's findings.
pub fn codes(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().expect("a list of findings");
    findings.iter().filter_map(|finding| finding["code"].as_str()).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The item of a JSON list that has this id.
pub fn with_id<'a>(items: &'a Value, id: &str) -> &'a Value {
    let found = items.as_array().and_then(|items| items.iter().find(|item| item["id"] == id));
    found.unwrap_or_else(|| panic!("no `{id}` in {items}"))
}

/// What one run printed.
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}\n{}", self.stdout, self.stderr))
    }

    /// Asserts that standard error has these words.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.stderr.contains(words), "no {words:?} in:\n{}", self.stderr);
        self
    }
}

/// A folder in a scratch area, which goes when its last folder is dropped.
#[derive(Clone)]
pub struct Dir {
    pub path: PathBuf,
    scratch: Arc<TempDir>,
}

impl Dir {
    /// An empty folder, outside any repository, in a new scratch area.
    pub fn new() -> Self {
        let scratch = Arc::new(TempDir::new().expect("a scratch folder"));
        Self { path: PathBuf::new(), scratch }.beside("project")
    }

    /// A repository whose one commit holds a project. `toml` follows the title in `[site]`.
    pub fn project(toml: &str) -> Self {
        let dir = Self::new().init();
        dir.write(".gitignore", "site/\n").write(".gitattributes", "*.jsonl merge=union\n");
        dir.write("entries.toml", format!("[site]\ntitle = \"Field notes\"\n{toml}")).commit();
        dir
    }

    /// A folder at the top of the same scratch area, made if it is missing.
    pub fn beside(&self, name: &str) -> Self {
        let path = self.scratch.path().canonicalize().expect("the scratch folder").join(name);
        fs::create_dir_all(&path).expect("a new folder");
        Self { path, scratch: self.scratch.clone() }
    }

    /// A folder inside this one.
    pub fn inside(&self, name: &str) -> Self {
        Self { path: self.path.join(name), scratch: self.scratch.clone() }
    }

    /// Makes the folder an empty repository.
    pub fn init(self) -> Self {
        self.git(&["init", "-qb", "main"]);
        self.git(&["config", "user.name", "Researcher"]);
        self
    }

    pub fn clone_to(&self, name: &str, options: &[&str]) -> Self {
        let (clone, url) = (self.beside(name), format!("file://{}", self.path.display()));
        clone.git(&[&["clone", "-q"], options, &[&url, "."]].concat());
        clone
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().expect("a folder")).and_then(|()| fs::write(path, content)).expect("a write");
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).exists()
    }

    pub fn remove(&self, name: &str) -> &Self {
        let path = self.path.join(name);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.expect("a removal");
        self
    }

    /// Every file under a folder, by its path inside it.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let top = self.path.join(folder);
        let files = walkdir::WalkDir::new(&top).into_iter().flatten().filter(|found| found.file_type().is_file());
        let name = |path: &Path| path.strip_prefix(&top).expect("a path inside").to_string_lossy().into_owned();
        files.map(|found| (name(found.path()), fs::read(found.path()).expect("a read"))).collect()
    }

    /// A program with no settings from this machine, and a fixed author and time for git.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.path).stdin(Stdio::null()).env_clear();
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("HOME", self.scratch.path());
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("EMAIL", "researcher@example.org");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Researcher");
            command.env(format!("GIT_{role}_DATE"), "2026-01-05T09:00:00Z");
        }
        command
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let run = finish(self.command("git").args(args));
        assert_eq!(run.status, 0, "git {args:?}: {}{}", run.stdout, run.stderr);
        run.stdout.trim().to_owned()
    }

    /// Commits everything, and gives the commit's id.
    pub fn commit(&self) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "Work"]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// The program, ready to be given arguments.
    pub fn encyclo(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_encyclo"))
    }

    /// Runs the program, whatever its status.
    pub fn try_run(&self, args: &[&str]) -> Run {
        finish(self.encyclo().args(args))
    }

    /// Runs the program and asserts its status.
    #[track_caller]
    pub fn ends(&self, status: i32, args: &[&str]) -> Run {
        let run = self.try_run(args);
        assert_eq!(run.status, status, "encyclo {args:?}:\n{}{}", run.stdout, run.stderr);
        run
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Run {
        self.ends(0, args)
    }

    /// The audit's report, with or without errors.
    pub fn report(&self) -> Value {
        self.try_run(&["audit", "--json"]).json()
    }

    pub fn study(&self, id: &str) -> Value {
        with_id(&self.report()["studies"], id).clone()
    }

    /// Writes a plan, seals it and commits. Gives the commit.
    #[track_caller]
    pub fn seal(&self, id: &str, plan: &str) -> String {
        self.write(&format!("ledger/{id}.toml"), plan).run(&["seal", id]);
        self.commit()
    }

    /// Commits evidence at [`RESULT`], records it and commits again. Gives the evidence's commit.
    #[track_caller]
    pub fn record(&self, id: &str, evidence: &str) -> String {
        let commit = self.write(RESULT, evidence).commit();
        self.run(&["record", id]);
        self.commit();
        commit
    }
}

pub fn finish(command: &mut Command) -> Run {
    let output = command.output().expect("a program that starts");
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}
