//! Rows, verdicts and timing, and the commands that write and read them.

mod cheats;
mod clean;
mod commands;
mod durability;
mod dvc;
mod format_1;
mod formats;
mod frozen_code;
mod globs;
mod graphs;
mod hollow;
mod honest;
mod input_formats;
mod limits;
mod look_alikes;
mod parallel_amendments;
mod printed_tests;
mod proof;
mod proof_1;
mod proof_caveats;
mod refusals;
mod registration;
mod repositories;
mod setups;
mod signatures;
mod stages;
mod states;
mod timestamps;
mod trials;
mod unreadable;
mod update;

use crate::harness::{Dir, GAIN, codes, plan, plan_with, with_id};

const ROWS: &str = "ledger/s.jsonl";
const PLAN: &str = "ledger/s.toml";
/// A bar that even the failing evidence clears.
const EASY: &str = "r.model - r.baseline >= 0.01";

/// A project whose study `s` is sealed and committed.
fn sealed() -> Dir {
    let dir = Dir::project("");
    dir.seal("s", &plan(GAIN));
    dir
}

/// A project, and beside it the repository `lab`, which has one commit.
fn with_lab(entries: &str) -> (Dir, Dir) {
    let dir = Dir::project(&format!("[repos]\nlab = \"../lab\"\n{entries}"));
    let lab = dir.beside("lab").init();
    lab.write("notes.md", "one\ntwo\nthree\nfour\nfive\n").commit();
    (dir, lab)
}

fn plan_in_lab() -> String {
    plan_with("", "lab/scores.json", GAIN)
}

impl Dir {
    /// Asserts a study's verdict and timing, as "pass, prospective", and the codes of all the project's findings.
    #[track_caller]
    fn shows(&self, id: &str, standing: &str, findings: &[&str]) {
        let report = self.report();
        let study = with_id(&report["studies"], id);
        let words: Vec<&str> = [&study["verdict"], &study["timing"]].iter().filter_map(|word| word.as_str()).collect();
        assert_eq!((words.join(", ").as_str(), &codes(&report)[..]), (standing, findings), "{:#}", report["findings"]);
    }

    /// The messages of the project's findings with one code.
    fn messages(&self, code: &str) -> String {
        let report = self.report();
        let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == code);
        findings.map(|finding| finding["message"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
    }

    /// Runs the program and commits what it wrote.
    #[track_caller]
    fn commit_after(&self, args: &[&str]) -> &Self {
        self.run(args);
        self.commit();
        self
    }

    /// Edits the plan of `s` and amends it, without a commit. Gives the row's hash.
    #[track_caller]
    fn amend(&self, plan: &str) -> String {
        self.write(PLAN, plan).run(&["amend", "s", "--reason", "Second thoughts."]).stdout.trim().to_owned()
    }

    /// Rewrites the rows of `s`.
    fn edit_rows(&self, edit: impl FnOnce(&mut Vec<String>)) -> &Self {
        let mut rows = self.read(ROWS).lines().map(str::to_owned).collect();
        edit(&mut rows);
        self.write(ROWS, rows.join("\n") + "\n")
    }
}
