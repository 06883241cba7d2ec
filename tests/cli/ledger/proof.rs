//! Proofs and vendored objects: a claim stays checkable without its repositories.

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::*;
use crate::harness::{BAD, GAIN, GOOD, entry, plan};

const MANIFEST: &str = "site/proof/manifest.json";

/// A project whose study failed in `lab`, after a run that nobody recorded.
fn researched() -> (Dir, Dir) {
    let (dir, lab) = with_lab(&entry("a", "studies = ['s']\nevidence = ['lab/notes.md:2']"));
    dir.seal("s", &plan_in_lab());
    lab.write("scores.json", GOOD).write("private.txt", "Not for anyone.").commit();
    lab.write("scores.json", BAD).commit();
    dir.run(&["record", "s"]);
    dir.run(&["build"]);
    dir.commit();
    (dir, lab)
}

/// A folder with a proof site, and no project or repository anywhere.
fn published() -> Dir {
    let (dir, lab) = researched();
    dir.run(&["build", "--proof", "--out", "../public/site"]).says("carries whole cited files");
    let public = dir.beside("public");
    dir.remove("");
    lab.remove("");
    public
}

/// Changes a file, and its digest in the manifest.
pub fn forge(public: &Dir, path: &str, content: impl AsRef<[u8]>) {
    let digest: String = Sha256::digest(&content).iter().map(|byte| format!("{byte:02x}")).collect();
    edit_manifest(public.write(&format!("site/{path}"), content), |manifest| manifest["site"][path] = digest.into());
}

pub fn edit_manifest(public: &Dir, edit: impl FnOnce(&mut Value)) {
    let mut manifest = serde_json::from_str(&public.read(MANIFEST)).unwrap();
    edit(&mut manifest);
    public.write(MANIFEST, manifest.to_string());
}

#[test]
fn a_proof_verifies_with_every_repository_deleted() {
    let public = published();
    let report: Value = serde_json::from_str(&public.read("site/report.json")).unwrap();
    let commit = |name: &str| report["repos"][name]["commit"].as_str().unwrap().to_owned();
    let run = public.run(&["verify", "--strict", "site"]);
    let start = format!("{} .\n{} lab\nstudy s: fail, unordered; disclosures: ", commit("."), commit("lab"));
    assert!(run.stdout.starts_with(&start) && run.stdout.contains("unrecorded-result"), "{}", run.stdout);
}

#[test]
fn a_proof_is_a_git_pack_without_uncited_content() {
    let public = published().init();
    public.git(&["index-pack", "-o", ".git/objects/pack/pack-lab.idx", "site/proof/lab.pack"]);
    public.write(".git/objects/pack/pack-lab.pack", &public.files("site")["proof/lab.pack"]);
    let all = public.git(&["cat-file", "--batch-all-objects", "--batch"]);
    assert!(all.contains(GOOD.trim()) && all.contains("private.txt") && !all.contains("Not for anyone"));
}

#[test]
fn each_added_changed_or_removed_file_is_named() {
    let public = published();
    forge(&public, "study/s.html", public.read("site/study/s.html").replace("fail", "pass"));
    public.write("site/extra.html", "More.").remove("site/ledger.html");
    let run = public.ends(1, &["verify", "site"]);
    run.says("study/s.html: changed").says("extra.html: added").says("ledger.html: removed").says("3 differences");
    assert!(run.stdout.contains("study s: fail"), "{}", run.stdout);
}

#[test]
fn a_damaged_or_missing_pack_fails() {
    let public = published();
    let mut pack = public.files("site")["proof/lab.pack"].clone();
    pack[40] ^= 1;
    forge(&public, "proof/lab.pack", pack);
    public.ends(1, &["verify", "site"]).says("proof/lab.pack: cannot be used");
    public.remove("site/proof/lab.pack").ends(1, &["verify", "site"]).says("proof/lab.pack: removed");
    public.remove("site/proof").ends(1, &["verify", "site"]).says("--proof");
}

/// Takes the file with this content out of the pack of `lab`. Gives its id.
pub fn withhold(public: &Dir, content: &str) -> String {
    let scratch = public.beside("unpacked").remove("").beside("unpacked").init();
    scratch.write(".git/objects/pack/pack-lab.pack", &public.files("site")["proof/lab.pack"]);
    scratch.git(&["index-pack", ".git/objects/pack/pack-lab.pack"]);
    let hidden = scratch.write("hidden", content).git(&["hash-object", "hidden"]);
    let objects = scratch.git(&["cat-file", "--batch-all-objects", "--batch-check=%(objectname)"]) + "\n";
    assert!(objects.contains(&hidden));
    scratch.write("objects", objects.replace(&format!("{hidden}\n"), ""));
    let list = std::fs::File::open(scratch.path.join("objects")).unwrap();
    let pack = scratch.command("git").args(["pack-objects", "--stdout"]).stdin(list).output().unwrap().stdout;
    forge(public, "proof/lab.pack", pack);
    hidden
}

#[test]
fn a_pack_without_an_object_fails() {
    let public = published();
    let hidden = withhold(&public, GOOD);
    public.ends(1, &["verify", "site"]).says(&format!("lacks the object {hidden}"));
}

#[test]
fn another_releases_site_is_checked_by_its_report() {
    let public = published();
    edit_manifest(&public, |manifest| manifest["release"] = "9.0.0".into());
    forge(&public, "index.html", "Another design.");
    forge(&public, "report.json", public.read("site/report.json").replace("history holds", "there is"));
    public.run(&["verify", "site"]).says("report.json only");
    forge(&public, "report.json", public.read("site/report.json").replace("\"fail\"", "\"pass\""));
    public.ends(1, &["verify", "site"]).says("report.json: its `studies` differ");
}

#[test]
fn another_releases_report_is_checked_for_imported_records_too() {
    let dir = Dir::project("[[claims]]\nfile = 'claims.md'\n[[registry]]\nfiles = 'prereg/*'");
    dir.write("claims.md", "| id | claim | class |\n|--|--|--|\n| A | a | [refuted] |\n");
    dir.write("prereg/a.md", "A plan.").commit();
    dir.run(&["build", "--proof"]);
    edit_manifest(&dir, |manifest| manifest["release"] = "9.0.0".into());
    let report = dir.read("site/report.json");
    for (truth, lie, part) in [("\"against\"", "\"supports\"", "`claims`"), ("\"none\"", "\"ok\"", "`documents`")] {
        forge(&dir, "report.json", report.replace(truth, lie));
        dir.ends(1, &["verify", "site"]).says(part);
    }
}

#[test]
fn a_crafted_proof_reaches_no_repository_of_this_machine() {
    let (dir, lab) = researched();
    dir.run(&["build", "--proof"]);
    edit_manifest(&dir, |manifest| {
        let entries =
            manifest["project"]["entries.toml"].as_str().unwrap().replace("../lab", lab.path.to_str().unwrap());
        manifest["project"]["entries.toml"] = entries.into();
        manifest["repos"].as_object_mut().unwrap().remove("lab");
        manifest["site"]["../entries.toml"] = manifest["site"]["index.html"].clone();
    });
    let run = dir.ends(1, &["verify", "site"]);
    assert!(!run.stdout.contains("lab"), "{}", run.stdout);
}

#[test]
fn vendored_objects_stand_in_for_every_repository() {
    let (dir, lab) = researched();
    dir.run(&["vendor"]);
    let (kept, studies) = (dir.files("ledger/vendor"), dir.report()["studies"].clone());
    dir.run(&["vendor"]);
    assert!(dir.files("ledger/vendor") == kept);
    dir.commit();
    lab.remove("");
    let shallow = dir.clone_to("shallow", &["--depth", "1"]);
    for copy in [&shallow, dir.remove(".git")] {
        copy.run(&["build", "--strict", "--proof"]);
        copy.run(&["verify", "site"]);
        assert_eq!(copy.report()["studies"], studies);
    }
    dir.run(&["vendor"]);
    assert!(dir.files("ledger/vendor") == kept);
}

#[test]
fn a_row_deleted_from_an_archive_is_missed() {
    let (dir, _lab) = researched();
    dir.run(&["vendor"]);
    dir.remove(".git").edit_rows(|rows| rows.truncate(1)).ends(1, &["build"]).says("ledger-rewritten");
}

#[test]
fn a_proof_has_the_first_format_only_if_the_first_release_can_read_its_studies() {
    let dir = Dir::project(&entry("a", ""));
    let format = || {
        dir.run(&["build", "--proof"]);
        serde_json::from_str::<Value>(&dir.read(MANIFEST)).unwrap()["format"].clone()
    };
    assert_eq!(format(), 1);
    dir.write("ledger/s.toml", plan(GAIN));
    assert_eq!(format(), 2);
    dir.run(&["seal", "s"]);
    assert_eq!(format(), 2);
}
