//! Folders and globs among a plan's documents.

use super::*;
use crate::harness::{GOOD, RESULT};

fn freezing(documents: &str) -> Dir {
    let dir = Dir::project("");
    dir.write("code/fit.R", "fit\n").write("code/.Rprofile", "options\n").write("code/notes.md", "notes\n");
    dir.write("code/a/__init__.py", "").write("code/b/__init__.py", "").commit();
    dir.seal("s", &plan_with(&format!("documents = [{documents}]"), RESULT, GAIN));
    dir
}

#[test]
fn every_change_to_a_folder_is_told_by_name() {
    type Change = fn(&Dir);
    let changes: [(&str, Change); 5] = [
        ("code/fit.R", |dir| _ = dir.write("code/fit.R", "best fit\n")),
        ("code/.Rprofile", |dir| _ = dir.write("code/.Rprofile", "seed\n")),
        ("code/c/trim.R", |dir| _ = dir.write("code/c/trim.R", "trim\n")),
        ("code/a/__init__.py", |dir| _ = dir.remove("code/a/__init__.py")),
        ("code/fit.R", |dir| _ = dir.git(&["mv", "code/fit.R", "fit.R"])),
    ];
    for (path, change) in changes {
        let dir = freezing("'code/'");
        change(&dir);
        dir.record("s", GOOD);
        dir.shows("s", "pass, prospective", &["document-edited"]);
        assert!(dir.messages("document-edited").contains(path), "{path}");
    }
}

#[test]
fn a_glob_freezes_only_what_it_matches() {
    let dir = freezing("'code/*.R', 'code/a'");
    dir.write("code/notes.md", "more\n").write("code/b/x.R", "x\n").write("code-notes.R", "x\n").record("s", GOOD);
    dir.shows("s", "pass, prospective", &[]);
    dir.run(&["build", "--proof"]);
    dir.run(&["verify", "site", "--strict"]);
}

#[test]
fn a_file_that_was_there_only_for_the_run_is_told() {
    let dir = freezing("'code'");
    dir.write("code/patch.R", "patch\n").write(RESULT, GOOD).commit();
    dir.remove("code/patch.R").record("s", GOOD);
    assert!(dir.messages("document-edited").contains("also held `code/patch.R` when the evidence was committed"));
}

#[test]
fn an_amendment_before_the_run_freezes_the_new_file() {
    let dir = freezing("'code'");
    dir.write("code/trim.R", "trim\n").commit();
    dir.run(&["amend", "s", "--reason", "One more step."]).says("code/trim.R");
    dir.commit();
    dir.record("s", GOOD);
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn a_set_that_is_empty_or_not_as_committed_is_refused() {
    let dir = freezing("'code'");
    let seal = |documents: &str| dir.write("ledger/t.toml", plan_with(documents, RESULT, GAIN)).ends(1, &["seal", "t"]);
    seal("documents = ['code/*.jl']").says("no file matches");
    seal("documents = ['code:1-2']").says("lines of several files");
    dir.write("code/fit.R", "unsaved\n");
    seal("documents = ['code']").says("`code/fit.R` has changes that are not committed");
}

#[test]
fn a_glob_freezes_and_watches_hidden_files() {
    for path in ["code/.Rprofile", "code/.config/seed"] {
        let dir = freezing("'code/**'");
        dir.write(path, "seed\n").record("s", GOOD);
        assert!(dir.messages("document-edited").contains(path), "{path}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_a_folder_is_refused_with_a_way_round_it() {
    let dir = freezing("'code'");
    std::os::unix::fs::symlink("fit.R", dir.path.join("code/latest")).unwrap();
    dir.write("ledger/t.toml", plan_with("documents = ['code']", RESULT, GAIN)).commit();
    dir.ends(1, &["seal", "t"]).says("symbolic link `code/latest`").says("single files");
}
