//! Evidence that DVC tracks. The pointers and caches are written here as DVC writes them.

use md5::{Digest, Md5};

use super::proof::edit_manifest;
use super::*;
use crate::harness::{BAD, GOOD, RESULT};

const CACHE: &str = ".dvc/cache/files/md5";
const POINTER: &str = "out/scores.json.dvc";
const BETTER: &str = "{\"model\": 0.9, \"baseline\": 0.6}\n";
const EACH_GAINS: &str = "all(x.model - x.baseline >= 0.05 for x in r)";

fn md5(content: &str) -> String {
    Md5::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn object(cache: &str, hash: &str) -> String {
    format!("{cache}/{}/{}", &hash[..2], &hash[2..])
}

fn pointer(hash: &str, path: &str) -> String {
    format!("outs:\n- md5: {hash}\n  hash: md5\n  path: {path}\n")
}

/// A lock whose stage `fit` has one output, and reads a failing run.
fn lock(hash: &str, path: &str) -> String {
    let deps = format!("    deps:\n    - path: {path}\n      md5: {}\n", md5(BAD));
    format!("schema: '2.0'\nstages:\n  fit:\n    cmd: ./fit\n{deps}    outs:\n    - path: {path}\n      md5: {hash}\n")
}

fn with_dvc() -> Dir {
    let dir = Dir::project("");
    dir.write(".dvc/config", "").write(".dvc/.gitignore", "/cache\n").commit();
    dir
}

fn sealed_with(input: &str, test: &str) -> Dir {
    let dir = with_dvc();
    dir.seal("s", &plan_with("", input, test));
    dir
}

impl Dir {
    /// Puts content in the cache, and gives its hash.
    fn cache(&self, content: &str) -> String {
        self.write(&object(CACHE, &md5(content)), content);
        md5(content)
    }

    fn track(&self, content: &str) -> &Self {
        self.write(POINTER, pointer(&self.cache(content), "scores.json")).commit();
        self
    }

    /// Tracks the folder `runs`, and gives the place of its listing.
    fn track_runs(&self, files: &[(&str, &str)]) -> String {
        let listed =
            files.iter().map(|(path, content)| serde_json::json!({"md5": self.cache(content), "relpath": path}));
        let listing = serde_json::Value::from_iter(listed).to_string();
        let hash = md5(&listing) + ".dir";
        self.write(&object(CACHE, &hash), listing).write("runs.dvc", pointer(&hash, "runs")).commit();
        object(CACHE, &hash)
    }

    fn record_now(&self) -> &Self {
        self.commit_after(&["record", "s"])
    }
}

#[test]
fn a_tracked_file_is_an_input_by_its_own_path() {
    let dir = sealed_with(RESULT, GAIN);
    dir.track(GOOD).record_now().shows("s", "pass, prospective", &[]);
    assert!(dir.read(ROWS).contains(&format!("\"blob\":\"{}64766300\"", md5(GOOD))));
}

#[test]
fn an_earlier_pointer_is_an_unrecorded_run_even_without_its_object() {
    let dir = sealed_with(RESULT, GAIN);
    dir.track(BAD).track(GOOD).record_now().shows("s", "pass, prospective", &["unrecorded-result"]);
    assert_eq!(dir.study("s")["unrecorded"][0]["verdict"], "fail");
    dir.remove(&object(CACHE, &md5(BAD))).shows("s", "pass, prospective", &["unrecorded-result"]);
}

#[test]
fn a_missing_or_damaged_object_is_never_a_pass() {
    let (dir, stored) = (sealed_with(RESULT, GAIN), object(CACHE, &md5(GOOD)));
    dir.track(GOOD).write(&stored, BETTER).ends(1, &["record", "s"]).says("dvc fetch");
    dir.write(&stored, GOOD).record_now().remove(&stored).shows("s", "undecidable", &["evidence-missing"]);
}

#[test]
fn a_seal_sees_a_pointer_whose_object_is_not_here() {
    let dir = with_dvc();
    dir.track(GOOD).remove(CACHE).write(PLAN, plan(GAIN)).ends(1, &["seal", "s"]).says("exists already");
    dir.commit_after(&["seal", "s", "--seen"]).cache(GOOD);
    assert_eq!(dir.record_now().study("s")["timing"], "retrospective");
    assert_eq!(dir.messages("prior-look"), "");
}

#[test]
fn a_working_file_that_differs_from_its_pointer_is_not_recorded() {
    let dir = sealed_with(RESULT, GAIN);
    dir.track(GOOD).write(RESULT, BAD).ends(1, &["record", "s"]).says("dvc commit");
    dir.write(RESULT, GOOD).run(&["record", "s"]);
}

#[test]
fn content_is_as_old_as_its_first_commit_in_git_or_in_dvc() {
    let from_git = with_dvc();
    from_git.write("old/a.json", GOOD).commit();
    from_git.seal("s", &plan(GAIN));
    assert_eq!(from_git.track(GOOD).record_now().study("s")["timing"], "retrospective");

    let from_dvc = with_dvc();
    from_dvc.track_runs(&[("a.json", GOOD)]);
    from_dvc.seal("s", &plan(GAIN));
    from_dvc.record("s", GOOD);
    assert_eq!(from_dvc.study("s")["timing"], "retrospective");
}

#[test]
fn moving_recorded_evidence_into_dvc_is_no_new_run() {
    let dir = sealed_with(RESULT, GAIN);
    dir.record("s", GOOD);
    dir.remove(RESULT).track(GOOD).shows("s", "pass, prospective", &[]);
}

#[test]
fn a_glob_lists_a_tracked_folder_and_misses_no_earlier_listing() {
    let dir = sealed_with("runs/**/*.json", &format!("len(r) == 2 and {EACH_GAINS}"));
    let earlier = dir.track_runs(&[("1.json", GOOD), ("more/2.json", BAD)]);
    let now = dir.track_runs(&[("1.json", GOOD), ("more/2.json", BETTER), (".notes.json", "[0]")]);
    dir.record_now().shows("s", "pass, prospective", &["unrecorded-result"]);
    dir.remove(&earlier).shows("s", "pass, prospective", &["not-judged"]);
    dir.remove(&now).ends(1, &["record", "s"]).says("dvc fetch");
}

#[test]
fn a_gap_in_an_unrelated_folder_or_pointer_leaves_a_pass_clean() {
    let dir = sealed_with(RESULT, GAIN);
    dir.remove(&dir.track_runs(&[("1.json", BAD)])).write("other.dvc", "outs: [").track(GOOD);
    dir.record_now().shows("s", "pass, prospective", &[]);
}

#[test]
fn a_pointer_that_could_not_be_read_or_was_overruled_leaves_no_clean_pass() {
    let failing = lock(&md5(BAD), RESULT);
    for files in [
        &[(POINTER, "outs: [")][..],
        &[("dvc.lock", &format!("<<<<<<< ours\n{failing}"))],
        &[("dvc.lock", &failing), ("dvc.yaml", "stages: {other: {cmd: x}}")],
        &[("dvc.lock", &failing), ("dvc.yaml", "stages: {fit: {wdir: '${place}'}}")],
    ] {
        let dir = sealed_with(RESULT, GAIN);
        files.iter().fold(&dir, |dir, (path, text)| dir.write(path, text)).commit();
        files.iter().fold(&dir, |dir, (path, _)| dir.remove(path)).track(GOOD);
        dir.record_now().shows("s", "pass, prospective", &["not-judged"]);
    }
}

#[test]
fn two_pointers_that_disagree_are_refused() {
    let dir = sealed_with(RESULT, GAIN);
    dir.write("second.dvc", pointer(&dir.cache(BAD), RESULT)).track(GOOD);
    dir.ends(1, &["record", "s"]).says("more than one content");
}

#[test]
fn a_stage_in_another_folder_gives_its_outputs_and_not_what_it_reads() {
    let dir = sealed_with(RESULT, GAIN);
    dir.write("steps/dvc.yaml", "stages:\n  fit:\n    cmd: ./fit\n    wdir: ../out\n");
    dir.write("steps/dvc.lock", lock(&dir.cache(GOOD), "scores.json")).commit();
    dir.record_now().shows("s", "pass, prospective", &[]);
}

#[test]
fn an_output_that_is_not_cached_is_gits() {
    let dir = sealed_with(RESULT, GAIN);
    dir.write("dvc.yaml", "stages:\n  fit:\n    outs:\n    - out:\n        cache: false\n");
    dir.write("dvc.lock", lock(&(md5("a listing") + ".dir"), "out")).record("s", GOOD);
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn a_project_of_dvc_2_in_a_subfolder_with_its_cache_elsewhere() {
    let dir = sealed();
    dir.beside("shared cache").write(&object(".", &md5(GOOD)), GOOD.replace('\n', "\r\n"));
    dir.write("out/.dvc/config", "[core]\n    dir = x\n[cache]\n    dir = \"../../../shared cache\"\n");
    dir.write(POINTER, format!("outs:\n- md5: {}\n  path: scores.json\n", md5(GOOD))).commit();
    dir.record_now().shows("s", "pass, prospective", &[]);
}

#[test]
fn a_merge_of_pointers_outside_the_folder_is_a_state() {
    let dir = sealed_with("out/*.json", "len(r) != 2");
    let add = |name: &str, content| {
        dir.write(&format!("{name}.dvc"), pointer(&dir.cache(content), &format!("out/{name}.json"))).commit()
    };
    dir.git(&["checkout", "-qb", "side"]);
    add("a", GOOD);
    dir.git(&["checkout", "-q", "main"]);
    add("b", BAD);
    dir.git(&["merge", "-q", "--no-edit", "side"]);
    add("c", BETTER);
    dir.record_now().shows("s", "pass, prospective", &["unrecorded-result"]);
}

#[test]
fn proofs_and_vendored_objects_need_no_cache() {
    let dir = sealed_with("runs/*.json", EACH_GAINS);
    dir.track_runs(&[("1.json", BAD)]);
    dir.track_runs(&[("1.json", GOOD), ("private.txt", "Not for anyone.")]);
    dir.record_now().run(&["build", "--proof", "--out", "../public/site"]);
    dir.commit_after(&["vendor"]).remove(CACHE).shows("s", "pass, prospective", &["unrecorded-result"]);
    assert_eq!(dir.study("s")["unrecorded"][0]["verdict"], "fail");
    let public = dir.beside("public");
    public.run(&["verify", "--strict", "site"]);
    assert!(!public.read("site/proof/manifest.json").contains(&md5("Not for anyone.")));
    edit_manifest(&public, |manifest| {
        _ = manifest["repos"]["."]["dvc"].as_object_mut().unwrap().remove(&(md5(BAD) + "64766300"))
    });
    public.ends(1, &["verify", "site"]).says("lacks the object");
}

#[test]
fn a_proof_without_pointers_is_excused_only_if_it_is_of_another_release() {
    let dir = sealed_with(RESULT, GAIN);
    dir.write("data.dvc", pointer(&md5("data"), "data")).record("s", GOOD);
    dir.run(&["build", "--proof", "--out", "../public/site"]);
    let public = dir.beside("public");
    edit_manifest(&public, |manifest| _ = manifest["repos"]["."].as_object_mut().unwrap().remove("dvc"));
    public.ends(1, &["verify", "site"]).says("lacks the object");
    edit_manifest(&public, |manifest| manifest["release"] = "0.0.1".into());
    let run = public.try_run(&["verify", "site"]);
    let said = run.stdout + &run.stderr;
    assert!(run.status != 1 && said.contains("would also examine 1 object"), "{said}");
}

#[test]
fn a_file_in_both_git_and_dvc_is_clean_only_if_the_two_agree() {
    for (tracked, findings) in [(GOOD, &[][..]), (BAD, &["not-judged"])] {
        let dir = sealed_with(RESULT, GAIN);
        dir.write(RESULT, GOOD).track(tracked).record_now().shows("s", "pass, prospective", findings);
        dir.commit_after(&["vendor"]).remove(CACHE).shows("s", "pass, prospective", findings);
    }
}

#[test]
fn a_pointer_without_an_md5_is_not_passed_over() {
    let dir = sealed_with("runs/*.json", EACH_GAINS);
    dir.write("runs/1.json", GOOD).write("runs/2.json.dvc", "outs:\n- path: 2.json\n  hash: md5\n").commit();
    dir.ends(1, &["record", "s"]).says("gives no md5");
    dir.remove("runs/2.json.dvc").commit();
    dir.record_now();
    assert!(dir.messages("not-judged").contains("runs/2.json"));
}

#[test]
fn a_trial_needs_every_tracked_match_on_disk() {
    let dir = sealed_with("runs/*.json", EACH_GAINS);
    dir.track_runs(&[("1.json", GOOD), ("2.json", BAD)]);
    dir.write("runs/1.json", GOOD).ends(1, &["gate", "s", "--try"]).says("`runs/2.json`").says("dvc checkout");
    dir.write("runs/2.json", BAD).ends(3, &["gate", "s", "--try"]);
}
