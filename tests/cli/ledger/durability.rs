//! No row is lost to another writer, a kill or a disk that will take no more.

use std::os::unix::fs::PermissionsExt;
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
fn a_kill_at_any_moment_leaves_whole_rows() {
    let dir = sealed();
    let reason = "A long reason. ".repeat(4000);
    for step in 0..30 {
        let before = dir.read(ROWS);
        let mut writer = dir.encyclo();
        writer.args(["correct", "s", "--reason", &reason]).stdout(Stdio::null()).stderr(Stdio::null());
        let mut writer = writer.spawn().unwrap();
        std::thread::sleep(Duration::from_micros(700 * step));
        writer.kill().and_then(|()| writer.wait()).unwrap();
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
