//! Stored timestamps. The tokens are those of tests/format-2-timestamps; tests/timestamps.py tries an authority.

use serde_json::{Value, json};

use super::format_1::{holds, stored_in};
use super::*;
use crate::harness::entry;

const TOKENS: &str = "ledger/timestamps";
const BOTH_ROOTS: &str = "[trust]\nauthorities = ['rsa.pem', 'ecdsa.pem']\n";

/// A new repository with the stored seal and amendment of `s`. Their tokens lie beside it, as `1.tsr` and `2.tsr`.
fn amended() -> Dir {
    let (stored, dir) = (stored_in("format-2-timestamps"), Dir::project(BOTH_ROOTS));
    [PLAN, ROWS, "rsa.pem", "ecdsa.pem"].iter().for_each(|path| _ = dir.write(path, stored.read(path)));
    dir.edit_rows(|rows| rows.truncate(2)).commit();
    let expected: Value = serde_json::from_str(&stored.read("expected.json")).unwrap();
    for stamp in expected["studies"][0]["timestamps"].as_array().unwrap() {
        dir.write(&format!("../{}.tsr", stamp["row"]), &stored.files("")[stamp["file"].as_str().unwrap()]);
    }
    dir
}

impl Dir {
    /// Imports and commits a row's token, and gives its path.
    fn stamp(&self, row: &str) -> String {
        let run = self.run(&["timestamp", "s", "--row", row, "--import", &format!("../{row}.tsr")]);
        self.commit();
        run.stdout.trim().to_owned()
    }

    fn bytes(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.path.join(path)).unwrap()
    }
}

/// Each timestamp's row and trust.
fn stamped(study: &Value) -> Value {
    study["timestamps"].as_array().unwrap().iter().map(|stamp| json!([stamp["row"], stamp["trust"]])).collect()
}

#[test]
fn a_stored_project_keeps_its_timestamps() {
    let dir = stored_in("format-2-timestamps");
    let report = dir.run(&["audit", "--json", "--strict"]).json();
    assert!(holds(&report, &serde_json::from_str(&dir.read("expected.json")).unwrap()), "{report:#}");
    assert_eq!(stamped(&report["studies"][0]), json!([[1, "project"], [2, "project"]]));
    assert_eq!(dir.remove(TOKENS).study("s")["disclosures"], json!(["timestamp-removed"]));
}

#[test]
fn a_token_is_for_the_newest_rule_unless_a_row_is_named() {
    let dir = amended();
    dir.ends(1, &["timestamp", "s", "--import", "../1.tsr"]).says("import it with `--row 1`");
    dir.ends(1, &["timestamp", "s", "--row", "3", "--import", "../1.tsr"]).says("has no row 3");
    assert!(!dir.has(TOKENS));
    for _ in 0..2 {
        dir.run(&["timestamp", "s", "--import", "../2.tsr"]).says("The rule in row 2 of s existed by 20");
    }
    assert_eq!(stamped(&dir.study("s")), json!([[2, "project"]]));
}

#[test]
fn only_a_named_web_address_is_asked() {
    let dir = amended();
    dir.ends(1, &["timestamp", "s"]).says("none is built in");
    for address in ["file:///tsa", "127.0.0.1", "ftp://lab:secret@127.0.0.1/", "http://127.0.0.1:se/cret@127.0.0.1/"] {
        let run = dir.ends(1, &["timestamp", "s", "--authority", address]);
        assert!(!run.says("not an http or https URL").stderr.contains("cret"));
    }
}

#[test]
fn a_request_replaces_only_a_request() {
    let dir = amended();
    (0..2).for_each(|_| _ = dir.run(&["timestamp", "s", "--request", "query.tsq"]).says("--row 2"));
    dir.ends(1, &["timestamp", "s", "--request", "query.tsq", "--import", "../2.tsr"]).says("nonce");
    dir.ends(1, &["timestamp", "s", "--request", "entries.toml"]).says("is not a request");
}

#[test]
fn sealing_and_amending_suggest_a_timestamp() {
    let dir = Dir::project("");
    dir.write(PLAN, plan(GAIN)).run(&["seal", "s"]).says("`encyclo timestamp s --authority URL`");
    dir.write("entries.toml", format!("{}[trust]\nauthority = 'http://127.0.0.1/'\n", entry("a", "")))
        .write(PLAN, plan(EASY));
    dir.run(&["amend", "s", "--reason", "Lower."]).says("`encyclo timestamp s`");
}

#[test]
fn a_damaged_or_swapped_token_is_an_error_until_it_is_restored() {
    let dir = amended();
    let [first, second] = ["1", "2"].map(|row| dir.stamp(row));
    let sound = dir.bytes(&first);
    let mut forged = sound.clone();
    *forged.last_mut().unwrap() ^= 1;
    for (bytes, why) in [(vec![], "damaged"), (forged, "does not verify"), (dir.bytes(&second), "something else")] {
        dir.write(&first, bytes).commit();
        dir.ends(1, &["audit"]).says("timestamp-invalid").says("row 1 of `s`").says(why);
        assert_eq!(stamped(&dir.study("s")), json!([[2, "project"]]));
    }
    dir.write(&first, sound).commit();
    dir.shows("s", "pending", &[]);
}

#[test]
fn a_removed_token_is_disclosed_here_and_in_a_proof() {
    let dir = amended();
    let token = dir.stamp("1");
    let holder = dir.git(&["rev-parse", "--short=7", "HEAD"]);
    dir.remove(&token).commit();
    assert_eq!(dir.study("s")["disclosures"], json!(["timestamp-removed"]));
    dir.run(&["build", "--proof"]).says(&format!("row 1 of `s`, which commit {holder} holds"));
    assert!(dir.run(&["verify", "--strict", "site"]).stdout.contains("timestamp-removed"));
    assert_eq!(stamped(&dir.run(&["audit", "--json", "--at", &holder]).json()["studies"][0]), json!([[1, "project"]]));
    dir.git(&["checkout", &holder, "--", TOKENS]);
    dir.shows("s", "pending", &[]);
}

#[test]
fn merges_squashes_renames_and_moves_lose_no_token() {
    let dir = amended();
    dir.git(&["switch", "-qc", "side"]);
    let token = dir.stamp("1");
    dir.git(&["switch", "-q", "main"]);
    dir.stamp("2");
    for how in ["--squash", "--no-edit"] {
        dir.git(&["merge", how, "side"]);
        dir.commit();
    }
    for (old, new) in [(&*token, "ledger/timestamps/seal.TSR"), (PLAN, "ledger/t.toml"), (ROWS, "ledger/t.jsonl")] {
        dir.git(&["mv", old, new]);
    }
    dir.write("wiki/.keep", "").git(&["mv", "ledger", "entries.toml", "rsa.pem", "ecdsa.pem", "wiki"]);
    dir.commit();
    let moved = dir.inside("wiki");
    moved.shows("t", "pending", &[]);
    assert_eq!(stamped(&moved.study("t")), json!([[1, "project"], [2, "project"]]));
}

#[test]
fn a_token_left_behind_in_a_move_is_disclosed() {
    for (has_plain_name, is_deleted) in [(false, true), (false, false), (true, true), (true, false)] {
        let dir = amended();
        if has_plain_name {
            dir.write("ledger/timestamps/seal.tsr", dir.bytes("../1.tsr")).commit();
        } else {
            dir.stamp("1");
        }
        if is_deleted {
            dir.remove(TOKENS);
        }
        dir.write("wiki/ledger/.keep", "").git(&["mv", "entries.toml", "rsa.pem", "ecdsa.pem", "wiki"]);
        dir.git(&["mv", PLAN, ROWS, "wiki/ledger"]);
        dir.commit();
        let moved = dir.inside("wiki");
        moved.shows("s", "pending", &["timestamp-removed"]);
        moved.run(&["build", "--proof"]);
        assert!(moved.run(&["verify", "--strict", "site"]).stdout.contains("timestamp-removed"));
    }
}

#[test]
fn the_tokens_of_another_project_in_the_repository_are_no_loss() {
    let dir = amended();
    dir.stamp("1");
    ["entries.toml", "rsa.pem", "ecdsa.pem", PLAN, ROWS]
        .iter()
        .for_each(|path| _ = dir.write(&format!("copy/{path}"), dir.read(path)));
    dir.write("other/entries.toml", "").commit();
    dir.inside("copy").shows("s", "pending", &[]);
    dir.write("ledger/timestamps/amendment.tsr", dir.bytes("../2.tsr")).commit();
    dir.remove(TOKENS).commit();
    assert!(codes(&dir.inside("other").report()).is_empty());
}

#[test]
fn a_token_on_another_row_does_not_satisfy_a_strict_reader() {
    let dir = amended();
    let verify = ["verify", "site", "--strict", "--trust", "rsa.pem", "--trust", "ecdsa.pem"];
    dir.stamp("1");
    dir.run(&["build", "--proof"]);
    dir.ends(1, &verify).says("the rule that governs `s`, in row 2, has no timestamp");
    dir.stamp("2");
    dir.run(&["build", "--proof"]);
    dir.run(&verify);
    dir.write("ledger/t.toml", plan(GAIN)).run(&["seal", "t"]);
    dir.write("ledger/draft.toml", plan(GAIN)).commit();
    dir.run(&["build", "--proof"]);
    dir.ends(1, &verify).says("the rule that governs `t`, in row 1, has no timestamp").says("has 1 caveat");
}

#[test]
fn a_token_is_said_not_to_cover_an_edit_that_no_row_holds() {
    let (dir, import) = (amended(), ["timestamp", "s", "--import", "../2.tsr"]);
    assert!(!dir.run(&import).stderr.contains("Warning"));
    dir.write(PLAN, plan(EASY)).run(&import).says("the plan of s differs from its newest rule");
}

#[test]
fn a_token_for_no_row_is_an_error_and_its_removal_is_disclosed() {
    let dir = Dir::project("");
    dir.write("ledger/timestamps/other.tsr", amended().bytes("../1.tsr")).commit();
    dir.ends(1, &["audit"]).says("for a row that the ledger does not have");
    dir.remove(TOKENS).commit();
    assert_eq!(codes(&dir.report()), ["timestamp-removed"]);
}

#[test]
fn trust_is_the_readers_only_for_the_roots_that_they_give() {
    let dir = amended();
    ["1", "2"].iter().for_each(|row| _ = dir.stamp(row));
    let audit = |flags: &[&str]| stamped(&dir.run(&[&["audit", "--json"], flags].concat()).json()["studies"][0]);
    let both = ["--trust", "rsa.pem", "--trust", "ecdsa.pem"];
    assert_eq!(audit(&both[..2]), json!([[1, "reader"], [2, "project"]]));
    dir.ends(1, &["audit", "--trust", "entries.toml"]).says("holds no certificate");

    dir.run(&["build", "--proof"]);
    let run = dir.run(&["verify", "site", "--trust", "rsa.pem"]);
    run.says("caveat: no timestamp of row 2 of `s` chains to a root that you gave").says("Verified, with 1 caveat");
    assert!(run.stdout.lines().any(|line| line.starts_with("timestamp s: row 1") && line.contains("trust: reader")));
    dir.run(&[&["verify", "site", "--strict"], &both[..]].concat());

    dir.write("entries.toml", "").ends(1, &["audit"]).says("chains to no named root");
    assert_eq!(audit(&both), json!([[1, "reader"], [2, "reader"]]));
    dir.write("entries.toml", BOTH_ROOTS).remove("rsa.pem").ends(1, &["audit"]).says("there is no file `rsa.pem`");
}

#[test]
fn a_page_does_not_lend_the_seals_time_to_an_amendment() {
    let dir = amended();
    dir.stamp("1");
    dir.run(&["build"]);
    let (page, stamp) = (dir.read("site/study/s.html"), &dir.study("s")["timestamps"][0]);
    let fingerprint = stamp["root_sha256"].as_str().unwrap();
    for words in ["has none of its own", "does not cover the amendment", "the project’s own choice", fingerprint] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains("This rule existed by"));
    dir.stamp("2");
    dir.run(&["build"]);
    assert!(dir.read("site/study/s.html").contains("This rule existed by"));
}

#[test]
fn git_keeps_a_token_as_it_is_and_an_ignored_one_is_pointed_out() {
    let dir = amended();
    dir.write(".gitattributes", "* text eol=crlf\n").stamp("1");
    let clone = dir.clone_to("clone", &["-c", "core.autocrlf=true"]);
    assert_eq!(stamped(&clone.study("s")), json!([[1, "project"]]));
    dir.write(".gitignore", "*.tsr\n").run(&["timestamp", "s", "--import", "../2.tsr"]).says("git ignores");
}

#[test]
fn an_anonymous_site_keeps_the_time_and_nothing_to_search_for() {
    let dir = amended();
    dir.stamp("2");
    let removed = dir.stamp("1");
    dir.remove(&removed).commit();
    let stamp = &dir.study("s")["timestamps"][0];
    let text = |key: &str| stamp[key].as_str().unwrap();
    dir.run(&["build", "--anonymous"]);
    assert!(dir.read("site/study/s.html").contains(text("time")));
    let digits = |path: &str| path.split(['/', '-', '.']).skip(2).take(2).map(str::to_owned).collect::<Vec<_>>();
    let secrets = [digits(text("file")), digits(&removed), vec![text("root_sha256").into(), "Notary".into()]].concat();
    for (path, bytes) in dir.files("site") {
        let page = String::from_utf8_lossy(&bytes);
        assert!(!secrets.iter().any(|secret| page.contains(secret)), "{path}");
    }
}
