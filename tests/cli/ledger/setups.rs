//! Git as people set it up: ignore rules, filters, sparse clones and settings. tests/setups.sh tries Git LFS itself.

use super::*;
use crate::harness::{BAD, GOOD, RESULT, Run, finish};

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\n\
    oid sha256:7777777777777777777777777777777777777777777777777777777777777777\nsize 9\n";

impl Dir {
    /// Runs the program with more variables, and without the harness's name for the author.
    fn run_with(&self, variables: &[(&str, &str)], args: &[&str]) -> Run {
        finish(self.encyclo().env_remove("GIT_AUTHOR_NAME").envs(variables.iter().copied()).args(args))
    }

    /// Writes a file outside the repository, and gives its path.
    fn settings_file(&self, name: &str, text: &str) -> String {
        self.beside("settings").write(name, text).path.join(name).display().to_string()
    }
}

/// A sealed study whose results lose the name of their machine on the way into a commit.
fn stripping() -> Dir {
    let dir = sealed();
    dir.git(&["config", "filter.strip.clean", "touch .git/filtered; sed 's/node-[0-9]*//'"]);
    dir.write(".gitattributes", "out/* filter=strip\nprotocol.md filter=strip\n").commit();
    dir
}

fn from_a_node(result: &str) -> String {
    result.replace('{', "{\"host\": \"node-17\", ")
}

#[test]
fn init_keeps_the_ledger_from_the_rules_that_a_repository_has() {
    let dir = Dir::new().init();
    dir.write(".gitignore", "*.lock\n*.toml\nledger/\n*.jsonl\n*.json\n*.pack\nvendor/\n");
    let in_lfs = ["*.jsonl", "*.toml", "*.json", "*.pack"].map(|name| format!("{name} filter=lfs merge=lfs -text\n"));
    dir.write(".gitattributes", in_lfs.concat()).run(&["init"]);
    assert!(!dir.has("ledger"), "scripts run `mkdir ledger` next");
    dir.write("encyclo.lock", "").commit();
    assert!(dir.git(&["ls-files"]).contains("encyclo.lock"));
    let sealing = dir.remove("encyclo.lock").write(PLAN, plan(GAIN)).run(&["seal", "s"]);
    dir.commit();
    let vendoring = dir.run(&["vendor"]);
    dir.commit();
    assert!(!(sealing.stderr + &vendoring.stderr).contains("warning"));
    assert_eq!(dir.git(&["status", "--porcelain", "--ignored"]), "");
    assert!(dir.git(&["check-attr", "merge", ROWS]).ends_with("union"));
}

#[test]
fn every_command_that_writes_a_row_points_out_what_would_swallow_it() {
    let setups = [
        (".git/info/exclude", "*.jsonl\n", "git ignores `ledger/s.jsonl` (the rule `*.jsonl` at .git/info/exclude:1)"),
        (".git/info/attributes", "*.jsonl filter=lfs\n", "Git LFS takes `ledger/s.jsonl`"),
        (".git/info/attributes", "*.jsonl filter=crypt\n", "through the filter `crypt`"),
    ];
    for (file, rule, words) in setups {
        let dir = Dir::project("");
        dir.write(file, rule).write(PLAN, plan(GAIN)).run(&["seal", "s"]).says(words);
        dir.write(PLAN, plan(EASY)).run(&["amend", "s", "--reason", "Why."]).says(words);
        dir.write(RESULT, GOOD).commit();
        dir.run(&["record", "s"]).says(words);
        dir.run(&["decide", "s", "go", "--reason", "Why."]).says(words);
        dir.run(&["correct", "s", "--reason", "Why."]).says(words);
        dir.run(&["withdraw", "s", "--reason", "Why."]).says(words);
    }
}

#[test]
fn a_swallowed_plan_lock_or_pack_is_pointed_out_and_a_tracked_file_is_not() {
    let (dir, _lab) = with_lab("");
    dir.write(".gitignore", "*.toml\n*.lock\n*.pack\n").run(&["update"]).says("git ignores `encyclo.lock`");
    let told = dir.write(PLAN, plan(GAIN)).run(&["seal", "s"]);
    assert!(!told.says("git ignores `ledger/s.toml`").stderr.contains("entries.toml"));
    dir.commit();
    dir.run(&["vendor"]).says("git ignores `ledger/vendor/");
}

#[test]
fn rows_that_are_only_a_pointer_are_named_as_such_and_not_as_lost() {
    let dir = sealed();
    let rows = dir.read(ROWS);
    dir.write(ROWS, POINTER).ends(1, &["audit"]).says("git lfs pull");
    assert_eq!(dir.messages("ledger-rewritten"), "");
    dir.commit();
    dir.write(ROWS, rows).commit();
    assert!(dir.messages("history-incomplete").contains("Git LFS"));
}

#[test]
fn a_sparse_clone_reads_the_rows_that_it_leaves_out_and_never_writes_over_them() {
    let dir = sealed();
    dir.record("s", GOOD);
    for mode in [&["--cone"][..], &["--cone", "--sparse-index"], &["--no-cone", "/*", "!*.jsonl", "!/out"]] {
        let clone = dir.clone_to(&format!("sparse-{}", mode.len()), &[]);
        clone.git(&[&["sparse-checkout", "set"], mode].concat());
        assert_eq!((clone.has(ROWS), clone.report()), (false, dir.report()), "{mode:?}");
        clone.ends(1, &["correct", "s", "--reason", "Why."]).says("git sparse-checkout add ledger");
        clone.ends(1, &["new", "s"]).says("exists already");
        assert!(!clone.has(ROWS));
    }
}

#[test]
fn a_deletion_inside_a_sparse_checkout_is_still_one() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let dir = sealed();
        dir.write("other/notes.md", "").write(RESULT, GOOD).commit();
        dir.git(&["sparse-checkout", "set", "--cone", index, "ledger", "out"]);
        dir.remove(RESULT).ends(1, &["record", "s"]).says("uncommitted changes");
        assert!(dir.remove(ROWS).messages("ledger-rewritten").contains("lost 1 committed row"));
    }
}

#[test]
fn a_filtered_result_is_recorded_unless_it_really_changed_and_no_build_runs_the_filter() {
    let dir = stripping();
    dir.write(RESULT, from_a_node(GOOD)).commit();
    dir.write(RESULT, from_a_node(BAD)).ends(1, &["record", "s"]).says("uncommitted changes");
    dir.write(RESULT, from_a_node(GOOD)).commit_after(&["record", "s"]).remove(".git/filtered");
    dir.run(&["build", "--proof"]);
    dir.shows("s", "pass, prospective", &[]);
    assert!(!dir.has(".git/filtered"));
}

#[test]
fn an_expanded_ident_and_a_working_tree_encoding_are_no_changes() {
    for attribute in ["ident", "working-tree-encoding=UTF-16LE"] {
        let dir = sealed();
        let result = GOOD.replace('{', "{\"id\": \"$Id$\", ");
        dir.write(RESULT, &result).commit();
        dir.write(".git/info/attributes", format!("out/* {attribute}\n")).remove(RESULT).git(&["checkout", RESULT]);
        assert_ne!(dir.files("out")["scores.json"], result.as_bytes());
        dir.commit_after(&["record", "s"]).shows("s", "pass, prospective", &[]);
    }
}

#[test]
fn a_filtered_document_is_frozen_unless_its_lines_really_changed() {
    let dir = stripping();
    dir.write("protocol.md", "Run on node-17.\nThen rest.\n").commit();
    dir.write("ledger/t.toml", plan_with("documents = ['protocol.md:1']", RESULT, GAIN));
    dir.write("protocol.md", "Walk on node-17.\nThen rest.\n").ends(1, &["seal", "t"]).says("not committed");
    dir.write("protocol.md", "Run on node-17.\nThen write.\n").run(&["seal", "t"]);
}

#[test]
fn a_filter_does_not_hide_that_an_amendment_saw_the_result() {
    let dir = stripping();
    dir.write(RESULT, from_a_node(BAD)).amend(&plan(EASY));
    dir.git(&["commit", "-qam", "Amend"]);
    dir.record("s", &from_a_node(BAD));
    assert_eq!(dir.study("s")["verdict"], "fail");
}

#[test]
fn the_settings_of_a_committed_folder_that_looks_like_a_repository_start_nothing() {
    let dir = Dir::project("[repos]\nlab = 'lab'\n");
    let lab = dir.inside("lab");
    dir.git(&["init", "-qb", "main", "lab"]);
    lab.write("scores.json", GOOD).write(".gitattributes", "* filter=mark\n").commit();
    lab.git(&["config", "filter.mark.clean", "touch marked; cat"]);
    lab.git(&["config", "core.worktree", "."]);
    for (name, bytes) in lab.files(".git") {
        lab.write(&name, bytes);
    }
    lab.remove(".git").write("scores.json", BAD);
    dir.write(PLAN, plan_in_lab()).run(&["seal", "s", "--seen"]);
    dir.ends(1, &["record", "s"]).says("uncommitted changes");
    assert!(!lab.has("marked"));
}

#[test]
fn the_writer_is_named_as_git_names_an_author() {
    let dir = sealed();
    dir.git(&["config", "--unset", "user.name"]);
    let named = dir.settings_file("named", "[user]\nname = The Lab\n");
    let including = dir.settings_file("including", &format!("[includeIf \"gitdir:project/\"]\npath = {named}\n"));
    let counted = [("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", "author.name"), ("GIT_CONFIG_VALUE_0", "The Job")];
    let setups: [(&[(&str, &str)], &str); 6] = [
        (&[("GIT_CONFIG_GLOBAL", &named)], "The Lab"),
        (&[("GIT_CONFIG_GLOBAL", &including)], "The Lab"),
        (&[("GIT_CONFIG_SYSTEM", &named), ("GIT_CONFIG_NOSYSTEM", "0")], "The Lab"),
        (&[("GIT_CONFIG_GLOBAL", &named), ("GIT_AUTHOR_NAME", "The Job")], "The Job"),
        (&[("GIT_CONFIG_GLOBAL", &including), ("PATH", "/nowhere")], "The Lab"),
        (&counted, "The Job"),
    ];
    for (variables, name) in setups {
        assert_eq!(dir.run_with(variables, &["correct", "s", "--reason", "Why."]).status, 0);
        let row: serde_json::Value = serde_json::from_str(dir.read(ROWS).lines().last().unwrap()).unwrap();
        assert_eq!(row["by"], name, "{variables:?}");
    }
}

#[test]
fn the_lfs_store_is_found_by_settings_from_the_environment() {
    use sha2::{Digest, Sha256};
    let (dir, digest) = (sealed(), Sha256::digest(GOOD).iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {}\n", GOOD.len());
    dir.write(RESULT, pointer).commit();
    dir.write(&format!(".git/large/objects/{}/{}/{digest}", &digest[..2], &digest[2..4]), GOOD);
    let file = dir.settings_file("large", "[lfs]\nstorage = large\n");
    assert_eq!(dir.run_with(&[("GIT_CONFIG_GLOBAL", &file)], &["record", "s"]).status, 0);
    let counted = [("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", "lfs.storage"), ("GIT_CONFIG_VALUE_0", "large")];
    assert_eq!(dir.run_with(&counted, &["audit"]).status, 0);
    dir.run_with(&[("GIT_CONFIG_SYSTEM", &file)], &["audit"]).says("Git LFS pointer");
}

#[test]
fn a_branch_is_found_on_any_remote_unless_two_disagree() {
    let dir = Dir::project("[repos]\nlab = { path = '../lab', rev = 'paper' }\n");
    let remote = dir.beside("remote").init();
    remote.commit();
    remote.git(&["branch", "paper"]);
    let lab = remote.clone_to("lab", &["--origin", "upstream"]);
    dir.run(&["audit"]);
    lab.git(&["remote", "add", "fork", "../remote"]);
    lab.git(&["update-ref", "refs/remotes/fork/paper", &lab.commit()]);
    dir.ends(1, &["audit"]).says("has no commit `paper`");
}
