//! What a repository can hold that is too much, refused under a cap on memory and on processor time.

use super::*;
use crate::harness::{RESULT, Run, finish};

fn capped(dir: &Dir, mib: usize, args: &[&str]) -> Run {
    let script = format!("ulimit -d {}; ulimit -t 60; exec \"$@\"", mib << 10);
    let mut command = dir.command("sh");
    finish(command.env("RAYON_NUM_THREADS", "2").args(["-c", &script, "sh", env!("CARGO_BIN_EXE_encyclo")]).args(args))
}

#[test]
fn evidence_past_the_limit_is_refused_without_being_read() {
    let dir = sealed();
    let file = std::fs::File::create(dir.write(RESULT, "").path.join(RESULT)).unwrap();
    file.set_len((256 << 20) + 1).unwrap();
    dir.commit();
    assert_eq!(capped(&dir, 128, &["record", "s"]).says("limit of 256 MiB").status, 1);
    assert_eq!(capped(&dir, 128, &["build"]).says("unrecorded-result").status, 0);
}

#[test]
fn a_few_trees_that_stand_for_billions_of_files_are_refused() {
    let dir = sealed();
    let mut item = format!("100644 blob {}", dir.git(&["rev-parse", "HEAD:entries.toml"]));
    for _ in 0..6 {
        dir.write("tree", (0..100).map(|name| format!("{item}\t{name}\n")).collect::<String>());
        let listing = std::fs::File::open(dir.path.join("tree")).unwrap();
        item = format!("040000 tree {}", finish(dir.command("git").arg("mktree").stdin(listing)).stdout.trim());
    }
    let commit = dir.git(&["commit-tree", &item["040000 tree ".len()..], "-p", "HEAD", "-m", "Many"]);
    dir.git(&["update-ref", "HEAD", &commit]);
    assert_eq!(capped(&dir, 1024, &["audit", "--strict"]).says("past the limit").status, 1);
}
