//! `encyclo init --example`: a project with a worked history, made by the same commands that a user runs.

mod synthetic;

use std::fs;
use std::path::Path;

use super::init::{create, start};
use super::{Context, Failure, Status, execute};
use crate::git::NewRepository;

const AUTHOR: &str = "encyclo example";
const BEATS_KEYWORDS: &str = include_str!("files/ledger/beats-keywords.toml");

/// `dir` must be missing or empty, since all that it holds is committed.
pub fn make(dir: &Path) -> Result<(), Failure> {
    if dir.read_dir().is_ok_and(|mut items| items.next().is_some()) {
        let message = format!("{} is not empty, and the example makes a repository of its own", dir.display());
        return Err(Failure::refused(message, "name a new folder: `encyclo init demo --example`"));
    }
    start(dir, include_str!("files/entries.toml"))?;
    let repo = NewRepository::init(dir, AUTHOR).map_err(Failure::io("make a repository in", dir))?;
    let story = ExampleProject {
        context: Context { quiet: true, author: Some(AUTHOR), ..Context::new(Some(dir.to_owned()), None)? },
        repo,
    };
    story.plan()?;
    story.check_splits()?;
    story.score()?;
    story.try_other_sources()
}

struct ExampleProject {
    context: Context,
    repo: NewRepository,
}

impl ExampleProject {
    fn plan(&self) -> Result<(), Failure> {
        self.add("docs/protocol.md", include_str!("files/docs/protocol.md"))?;
        self.add("ledger/clean-splits.toml", include_str!("files/ledger/clean-splits.toml"))?;
        self.add("ledger/beats-keywords.toml", BEATS_KEYWORDS)?;
        self.add("ledger/other-sources.toml", include_str!("files/ledger/other-sources.toml"))?;
        self.add("ledger/replication.toml", include_str!("files/ledger/replication.toml"))?;
        self.commit("Write the protocol and the plans")?;
        self.run(&["seal", "--all"], "Seal the plans")
    }

    fn check_splits(&self) -> Result<(), Failure> {
        self.add("results/synthetic-splits.csv", &synthetic::splits())?;
        self.commit("Split the synthetic messages by thread")?;
        self.run(&["record", "clean-splits"], "Record the splits")?;
        self.run(&["decide", "clean-splits", "go", "--reason", "No thread is in two splits."], "Go on to scoring")
    }

    fn score(&self) -> Result<(), Failure> {
        let plan = self.context.dir.join("ledger/beats-keywords.toml");
        let amended = [BEATS_KEYWORDS, include_str!("files/amendment.toml")].concat();
        fs::write(&plan, amended).map_err(Failure::io("write", &plan))?;
        let reason = "Messages of a thread resemble each other, so the lead needs an interval clustered by thread.";
        self.run(&["amend", "beats-keywords", "--reason", reason], "Amend the plan before scoring")?;
        self.add("results/synthetic-scores.csv", &synthetic::scores())?;
        self.commit("Score the synthetic test messages")?;
        self.run(&["record", "beats-keywords"], "Record the scores")?;
        let decision = ["decide", "beats-keywords", "go", "--reason", "Both claims hold."];
        let then = ["--then", "Try the filter on other sources.", "--then", "Repeat the test on next month's mail."];
        self.run(&[decision.as_slice(), &then].concat(), "Go on to other sources")
    }

    fn try_other_sources(&self) -> Result<(), Failure> {
        self.add("results/synthetic-sources.json", include_str!("files/sources.json"))?;
        self.commit("Add synthetic scores for other sources")?;
        self.run(&["record", "other-sources"], "Record the failure on chat")
    }

    fn add(&self, path: &str, text: &str) -> Result<(), Failure> {
        create(&self.context.dir.join(path), text)
    }

    fn commit(&self, subject: &str) -> Result<(), Failure> {
        self.repo.commit_all(subject).map_err(Failure::io("commit in", &self.context.dir))
    }

    /// Runs a command, and commits what it wrote.
    fn run(&self, words: &[&str], subject: &str) -> Result<(), Failure> {
        match execute(&self.context, words)? {
            Status::Done => self.commit(subject),
            _ => Err(Failure::System(format!("the example stopped at `encyclo {}`", words.join(" ")))),
        }
    }
}
