//! Evidence in every kind of repository and clone.

use sha2::{Digest, Sha256};

use super::*;
use crate::harness::{BAD, GOOD, RESULT};

#[test]
fn two_repositories_are_ordered_only_by_a_stamp() {
    for stamped in [false, true] {
        let (dir, lab) = with_lab("");
        let hash = dir.write(PLAN, plan_in_lab()).run(&["seal", "s"]).stdout;
        dir.commit();
        lab.write(
            "scores.json",
            GOOD.replace('{', &format!("{{\"seal\": \"{}\", ", if stamped { hash.trim() } else { "" })),
        )
        .commit();
        dir.run(&["record", "s"]);
        match stamped {
            true => dir.shows("s", "pass, prospective", &[]),
            false => dir.shows("s", "pass, unordered", &["not-prospective"]),
        }
    }
}

#[test]
fn a_seal_sees_what_another_repository_has_deleted() {
    let (dir, lab) = with_lab("");
    lab.write("scores.json", GOOD).commit();
    lab.remove("scores.json").commit();
    dir.seal("s", &plan_in_lab());
    lab.write("scores.json", GOOD).commit();
    dir.run(&["record", "s"]);
    dir.shows("s", "pass, retrospective", &["not-prospective"]);
}

#[test]
fn bare_repositories_and_worktrees_are_read() {
    let (dir, lab) = with_lab("");
    dir.seal("s", &plan_in_lab());
    lab.write("scores.json", BAD).commit();
    lab.clone_to("bare", &["--bare"]);
    lab.git(&["worktree", "add", "-q", "../tree"]);
    for place in ["bare", "tree"] {
        dir.git(&["checkout", "--", "."]);
        dir.write("entries.toml", dir.read("entries.toml").replace("../lab", &format!("../{place}")));
        dir.run(&["record", "s"]).says("fail");
    }
}

#[test]
fn a_repository_with_sha256_ids_works_alike() {
    let dir = Dir::new();
    dir.git(&["init", "-qb", "main", "--object-format=sha256"]);
    dir.write("entries.toml", "[site]\ntitle = 'Notes'\n").write(".gitignore", "site\n").seal("s", &plan(GAIN));
    assert_eq!(dir.record("s", GOOD).len(), 64);
    dir.shows("s", "pass, prospective", &[]);
    dir.run(&["build", "--proof"]);
    dir.run(&["verify", "site"]);
}

#[test]
fn a_clone_that_lacks_history_keeps_the_verdict_and_says_what_it_cannot_show() {
    let dir = sealed();
    dir.write("notes.md", "An early note.").commit();
    dir.write("notes.md", "A later note.").record("s", GOOD);
    dir.git(&["config", "uploadpack.allowFilter", "true"]);
    let shallow = dir.clone_to("shallow", &["--depth", "1"]);
    shallow.shows("s", "pass, unknown", &["commit-unreachable", "history-incomplete", "not-prospective"]);
    shallow.ends(1, &["audit", "--strict"]).says("--unshallow");
    dir.clone_to("partial", &["--filter=blob:none"]).shows(
        "s",
        "pass, unknown",
        &["history-incomplete", "not-prospective"],
    );
    shallow.git(&["fetch", "-q", "--unshallow"]);
    assert_eq!(shallow.report(), dir.report());
}

#[test]
fn a_large_file_is_read_from_the_lfs_store_or_refused_as_a_pointer() {
    let dir = sealed();
    let digest: String = Sha256::digest(GOOD).iter().map(|byte| format!("{byte:02x}")).collect();
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {}\n", GOOD.len());
    dir.write(RESULT, pointer).commit();
    dir.ends(1, &["record", "s"]).says("Git LFS pointer");
    dir.write(&format!(".git/lfs/objects/{}/{}/{digest}", &digest[..2], &digest[2..4]), GOOD);
    dir.write(RESULT, GOOD).run(&["record", "s"]);
    dir.shows("s", "pass, prospective", &[]);
    assert_eq!(dir.study("s")["results"][0]["inputs"]["r"]["sha256"], digest);
    dir.run(&["build", "--proof"]);
    dir.remove(".git").run(&["verify", "site"]);
}

#[test]
fn the_lock_holds_a_repository_until_it_is_updated() {
    let (dir, lab) = with_lab("");
    let first = lab.git(&["rev-parse", "HEAD"]);
    dir.run(&["audit"]);
    dir.ends(1, &["build", "--locked"]);
    assert!(!dir.has("encyclo.lock") && !dir.has("site"));
    dir.run(&["build"]);
    let site = dir.files("site");
    let second = lab.commit();
    dir.run(&["build", "--locked"]).says("pin-behind");
    assert!(dir.read("encyclo.lock").contains(&first) && dir.files("site") == site);
    dir.run(&["update", "lab"]);
    assert_eq!(dir.report()["repos"]["lab"]["commit"], second);
}

#[test]
fn citations_reach_nothing_outside_a_repository() {
    let dir = Dir::project("");
    dir.beside("private").write("secret.json", GOOD);
    std::os::unix::fs::symlink("../private/secret.json", dir.path.join("link.json")).unwrap();
    dir.write(PLAN, plan_with("", "../private/secret.json", GAIN))
        .ends(1, &["seal", "s"])
        .says("leaves its repository");
    dir.seal("s", &plan_with("", "link.json", GAIN));
    assert!(dir.read(ROWS).contains("\"seen\":[]"));
    dir.ends(1, &["record", "s"]).says("symbolic link");
}
