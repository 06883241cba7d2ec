//! Whom each row is credited to. `tests/signatures.py` compares the check of one commit with git's.

use ssh_key::private::Ed25519Keypair;
use ssh_key::{HashAlg, LineEnding, PrivateKey};

use super::*;
use crate::harness::{GOOD, RESULT};

const ADA: u8 = 1;
const BO: u8 = 2;
const STRANGER: u8 = 3;

fn key(seed: u8) -> PrivateKey {
    Ed25519Keypair::from_seed(&[seed; 32]).into()
}

fn fingerprint(seed: u8) -> String {
    key(seed).fingerprint(HashAlg::Sha256).to_string()
}

fn list() -> String {
    let line = |name, seed| format!("{name} {}\n", key(seed).public_key().to_openssh().unwrap());
    line("ada@lab.example", ADA) + &line("<b>bo@lab.example", BO)
}

/// A project with signers, whose study `s` is sealed and not committed.
fn with_signers() -> Dir {
    let dir = Dir::project("[trust]\nsigners = 'keys/allowed'");
    dir.write("keys/allowed", list()).commit();
    dir.write(PLAN, plan(GAIN)).run(&["seal", "s"]);
    dir
}

impl Dir {
    /// Commits everything with the signature that `sign` makes of the commit.
    fn commit_with(&self, sign: impl FnOnce(&str) -> String) -> &Self {
        let payload = self.git(&["cat-file", "commit", &self.commit()]) + "\n";
        let header = format!("\ngpgsig {}\n\n", sign(&payload).trim_end().replace('\n', "\n "));
        self.write(".git/signed", payload.replacen("\n\n", &header, 1));
        self.git(&["update-ref", "HEAD", &self.git(&["hash-object", "-w", "-t", "commit", ".git/signed"])]);
        self
    }

    fn commit_as(&self, seed: u8) -> &Self {
        self.commit_with(|payload| signature(seed, payload))
    }

    fn add_note(&self) -> &Self {
        self.run(&["correct", "s", "--reason", "A note."]);
        self
    }

    /// Each row's signer, or else its status.
    fn credits(&self) -> Vec<String> {
        let rows = self.study("s")["signatures"].as_array().unwrap().clone();
        rows.iter().map(|row| row["signer"].as_str().or(row["status"].as_str()).unwrap().to_owned()).collect()
    }
}

fn signature(seed: u8, payload: &str) -> String {
    key(seed).sign("git", HashAlg::Sha512, payload.as_bytes()).unwrap().to_pem(LineEnding::LF).unwrap()
}

/// A pass whose seal and result Ada signed.
fn signed_pass() -> Dir {
    let dir = with_signers();
    dir.commit_as(ADA).write(RESULT, GOOD).commit();
    assert!(!dir.run(&["record", "s"]).stderr.contains("unsigned-row"));
    dir.commit_as(ADA);
    dir
}

#[test]
fn signed_rows_are_credited_on_the_page_and_in_a_proof() {
    let dir = signed_pass();
    dir.add_note().commit_as(BO).shows("s", "pass, prospective", &[]);
    assert_eq!(dir.study("s")["signatures"][0]["key"], fingerprint(ADA));
    dir.run(&["build", "--proof"]);
    dir.run(&["verify", "site"]);
    let page = dir.read("site/study/s.html");
    for words in ["Signed by <b>ada@lab.example", "&lt;b&gt;bo@", "the authors’ own list", &fingerprint(BO)] {
        assert!(page.contains(words), "{words}");
    }
    dir.run(&["vendor"]);
    assert_eq!(dir.remove(".git").credits(), ["ada@lab.example", "ada@lab.example", "<b>bo@lab.example"]);
}

#[test]
fn each_way_of_lacking_a_signer_is_told_apart_in_one_disclosure() {
    let dir = signed_pass();
    dir.add_note().commit();
    dir.add_note().commit_as(STRANGER);
    dir.add_note().commit_with(|_| signature(ADA, "another commit"));
    dir.add_note().commit_with(|_| "-----BEGIN PGP SIGNATURE-----\n\nAAAA\n-----END PGP SIGNATURE-----".into());
    assert_eq!(dir.add_note().credits()[2..], ["unsigned", "unlisted-key", "bad", "not-checked", "uncommitted"]);
    dir.shows("s", "pass, prospective", &["unsigned-row"]);
    assert_eq!(dir.messages("unsigned-row").lines().count(), 1);
    assert_eq!(dir.study("s")["clean"], false);
    assert!(dir.run(&["gate", "s", "--json"]).stdout.contains("unsigned-row"));
    dir.run(&["build"]);
    assert!(dir.read("site/study/s.html").contains("A signature (OpenPGP) is present, and is not checked"));
}

#[test]
fn no_later_or_parallel_commit_takes_over_a_row() {
    let dir = with_signers();
    let (base, rows) = (dir.git(&["rev-parse", "HEAD"]), dir.read(ROWS));
    dir.commit();
    dir.remove(ROWS).commit_as(ADA).write(ROWS, &rows).commit_as(ADA);
    assert_eq!(dir.credits(), ["unsigned"]);
    for (other, expected) in [(None, "unsigned"), (Some(BO), "several-signers"), (Some(ADA), "ada@lab.example")] {
        dir.git(&["checkout", "-qB", "side", &base]);
        dir.write(PLAN, plan(GAIN)).write(ROWS, &rows).write("side.txt", "");
        other.map_or_else(|| drop(dir.commit()), |seed| _ = dir.commit_as(seed));
        dir.git(&["checkout", "-qB", "main", &base]);
        dir.write(PLAN, plan(GAIN)).write(ROWS, &rows).commit_as(ADA);
        dir.git(&["merge", "-q", "--no-commit", "side"]);
        assert_eq!(dir.commit_as(ADA).credits(), [expected]);
    }
}

#[test]
fn a_renamed_study_keeps_its_signers() {
    let dir = signed_pass();
    dir.git(&["mv", PLAN, "ledger/t.toml"]);
    dir.git(&["mv", ROWS, "ledger/t.jsonl"]);
    assert_eq!(dir.commit_as(BO).study("t")["signatures"][0]["signer"], "ada@lab.example");
}

#[test]
fn a_shallow_clone_neither_credits_nor_accuses() {
    let dir = with_signers();
    dir.commit();
    let clone = dir.add_note().commit_as(ADA).clone_to("shallow", &["--depth", "1"]);
    assert_eq!(clone.credits(), ["unshown", "unshown"]);
    assert_eq!(codes(&clone.report()), ["history-incomplete"]);
}

#[test]
fn a_version_that_cannot_be_read_may_have_held_the_row_first() {
    let dir = with_signers();
    let rows = dir.read(ROWS);
    dir.write(ROWS, [rows.as_bytes(), b"\xff\n"].concat()).commit();
    assert_eq!(dir.write(ROWS, rows).commit_as(ADA).credits(), ["unshown"]);
}

#[test]
fn the_list_is_read_as_it_is_saved_and_at_the_revision_asked_for() {
    let dir = signed_pass();
    dir.write("keys/allowed", format!("\u{feff}{}", list().replace('\n', "\r\n\r\n")));
    assert_eq!(dir.credits(), ["ada@lab.example"; 2]);
    dir.write("keys/allowed", list() + "cy ssh-ed25519\n").ends(1, &["audit"]).says("keys/allowed:3");
    dir.remove("keys/allowed").ends(1, &["audit"]).says("there is no file `keys/allowed`");
    dir.run(&["audit", "--strict", "--at", "HEAD"]);
}

#[test]
fn without_signers_nothing_is_checked() {
    let dir = sealed();
    assert!(dir.add_note().commit_as(ADA).credits().is_empty());
    dir.shows("s", "pending", &[]);
}

#[test]
fn an_anonymous_site_has_no_principal_or_fingerprint() {
    let dir = signed_pass();
    dir.write("keys/allowed", list() + "# Kept by researcher@example.org\n").add_note().commit_as(STRANGER);
    assert!(!dir.run(&["build", "--anonymous"]).stderr.contains("author-named"));
    assert!(dir.read("site/study/s.html").contains("Signed by <b>Signer 1"));
    for (path, bytes) in dir.files("site") {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!["lab.example", "SHA256:", "keys/allowed"].iter().any(|secret| text.contains(secret)), "{path}");
    }
}
