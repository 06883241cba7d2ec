//! No row is lost to another writer, a kill or a disk that will take no more.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;

use super::*;
use crate::harness::{GOOD, finish};

#[test]
fn writers_at_once_make_one_chain() {
    let dir = sealed();
    std::thread::scope(|scope| {
        for writer in 0..12 {
            let dir = &dir;
            scope.spawn(move || dir.run(&["correct", "s", "--reason", &format!("Note {writer}.")]));
        }
    });
    let rows = dir.read(ROWS);
    let prev = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["prev"].to_string();
    assert_eq!(rows.lines().map(prev).collect::<std::collections::BTreeSet<_>>().len(), 13);
    dir.shows("s", "pending", &[]);
}

#[test]
fn the_lock_leaves_nothing_for_git_to_show() {
    let dir = sealed();
    dir.ends(1, &["correct", "absent", "--reason", "Refused."]);
    assert!(dir.has(".git/.encyclo-writer"));
    assert_eq!(dir.git(&["status", "--porcelain", "--ignored"]).trim(), "");
}

#[test]
fn the_lock_is_never_made_through_a_link() {
    let dir = sealed();
    let outside = dir.path.with_file_name("outside");
    std::os::unix::fs::symlink(&outside, dir.path.join(".encyclo-writer")).unwrap();
    dir.run(&["correct", "s", "--reason", "In a repository, the link is passed over."]);
    dir.remove(".git");
    dir.ends(2, &["correct", "s", "--reason", "Outside one, it is refused."]).says("is not an ordinary file");
    assert!(!outside.exists());
}

/// Where a writer puts the new rows before they take the place of the old.
const STAGED: &str = "ledger/.s.jsonl.new";

/// Kills a writer after a delay. Where that lands depends on the machine's load.
fn kill_after(dir: &Dir, reason: &str, delay: Duration) {
    let mut writer = dir.encyclo();
    writer.args(["correct", "s", "--reason", reason]).stdout(Stdio::null()).stderr(Stdio::null());
    let mut writer = writer.spawn().unwrap();
    std::thread::sleep(delay);
    writer.kill().and_then(|()| writer.wait()).unwrap();
}

/// Has the system kill a writer when its file reaches a size, which is in the middle of the write under any load.
fn kill_at_size(dir: &Dir, reason: &str, blocks: usize) {
    let script = format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" correct s --reason \"$1\"");
    let writer = dir.command("sh").args(["-c", &script, env!("CARGO_BIN_EXE_encyclo"), reason]).output().unwrap();
    assert!(writer.status.signal().is_some(), "the writer was not killed: {writer:?}");
}

#[test]
fn a_kill_at_any_moment_leaves_whole_rows() {
    let dir = sealed();
    let (reason, sealed_rows) = ("A long reason. ".repeat(4000), dir.read(ROWS));
    let mut torn_at = Vec::new();
    for blocks in [2, 3, 10, 25, 50] {
        kill_at_size(&dir, &reason, blocks);
        let torn = dir.read(STAGED);
        assert!(torn.starts_with(&sealed_rows) && !torn.ends_with('\n'), "the kill missed the write of the new row");
        assert_eq!(dir.read(ROWS), sealed_rows);
        torn_at.push(torn.len());
    }
    assert!(torn_at.is_sorted_by(|a, b| a < b), "each kill tears a write of its own: {torn_at:?}");
    for step in 0..30 {
        let before = dir.read(ROWS);
        kill_after(&dir, &reason, Duration::from_micros(700 * step));
        assert!(dir.read(ROWS).starts_with(&before) && dir.read(ROWS).ends_with("}\n"));
    }
    dir.run(&["correct", "s", "--reason", "After the storm."]);
    assert_eq!(dir.files("ledger").len(), 2);
    dir.shows("s", "pending", &[]);
}

#[test]
fn a_full_disk_changes_nothing() {
    let dir = sealed();
    let before = dir.files("ledger");
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" correct s --reason \"$1\"";
    let run = finish(dir.command("sh").args(["-c", script, env!("CARGO_BIN_EXE_encyclo"), &"x".repeat(9000)]));
    assert_eq!(run.says("cannot write").status, 2);
    assert_eq!(dir.files("ledger"), before);
}

#[test]
fn rows_that_are_read_only_are_left_alone() {
    let dir = sealed();
    let before = dir.files("ledger");
    std::fs::set_permissions(dir.path.join(ROWS), PermissionsExt::from_mode(0o444)).unwrap();
    dir.ends(2, &["withdraw", "s", "--reason", "Ended."]).says("cannot write");
    assert_eq!(dir.files("ledger"), before);
}

#[test]
fn a_torn_row_is_named_with_the_way_to_mend_it() {
    let dir = sealed();
    dir.record("s", GOOD);
    let whole = dir.read(ROWS);
    dir.write(ROWS, format!("{whole}{{\"format\":1,\"type\":\"deci"));
    dir.ends(1, &["build"]).says("ledger/s.jsonl:3").says("torn").says("delete this line");
    dir.commit();
    dir.write(ROWS, whole).shows("s", "pass, prospective", &[]);
}

#[test]
fn a_linked_ledger_is_not_written_through() {
    let dir = sealed();
    let outside = dir.beside("outside");
    outside.write("s.jsonl", dir.read(ROWS)).write("s.toml", dir.read(PLAN));
    let before = outside.files("");
    std::os::unix::fs::symlink(&outside.path, dir.remove("ledger").path.join("ledger")).unwrap();
    for args in [&["correct", "s", "--reason", "x"][..], &["correct", "s", "--lost-rows", "--reason", "x"], &["vendor"]]
    {
        assert_ne!(dir.try_run(args).status, 0);
    }
    assert_eq!(outside.files(""), before);
}
