use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::pointer::{Holds, Pointer, parse_listing};
use super::{Md5, yaml};
use crate::git::ObjectId;

/// It reads as a number in YAML.
const HASH: &str = "00000000000000000000000000001e10";

fn lock(stage: &str, path: &str) -> String {
    format!("schema: '2.0'\nstages:\n  {stage}:\n    outs:\n    - path: {path}\n      md5: {HASH}\n")
}

fn paths(lock: &str, pipeline: &str) -> Vec<String> {
    let pointer = Pointer::parse("ml/dvc.lock", lock.as_bytes(), Some(pipeline.as_bytes()));
    assert!(!pointer.is_unreadable);
    pointer.outputs.into_iter().map(|output| output.path).collect()
}

#[test]
fn a_pointer_reads_the_same_with_a_byte_order_mark_and_crlf() {
    let text = format!("\u{feff}# A note\r\nwdir: ..\r\nouts:\r\n- md5: {HASH}\r\n  path: 'a b.csv'\r\n");
    let outputs = Pointer::parse("x/y/m.dvc", text.as_bytes(), None).outputs;
    assert_eq!((outputs[0].path.as_str(), outputs[0].holds), ("x/a b.csv", Holds::File(Md5::parse(HASH).unwrap())));
}

#[test]
fn the_pipeline_says_where_a_locks_outputs_are_and_which_are_cached() {
    assert_eq!(paths(&lock("fit", "m.json"), "stages: {fit: {wdir: ../out}}"), ["out/m.json"]);
    assert_eq!(paths(&lock("fit", "m.json"), "x: &x {wdir: a}\nstages: {fit: {<<: *x}}"), ["ml/a/m.json"]);
    assert_eq!(paths(&lock("fit@b", "m.json"), "stages: {fit: {do: {wdir: '${item}'}}}"), ["ml/b/m.json"]);
    assert!(paths(&lock("fit", "../../m.json"), "stages: {fit: {}}").is_empty());
    assert!(paths(&lock("gone", "m.json"), "stages: {fit: {}}").is_empty());
    assert!(paths(&lock("fit@1", "m1.json"), "stages: {fit: {metrics: ['m${item}.json': {cache: false}]}}").is_empty());
}

#[test]
fn an_unreadable_pointer_stands_for_what_it_mentions() {
    let text = format!("outs:\n<<<<<<< ours\n- md5: {HASH}\n=======\n- md5: 1\n>>>>>>> theirs\n  path: b.csv\n");
    let pointer = Pointer::parse("out/a.dvc", text.as_bytes(), None);
    assert!(pointer.is_unreadable);
    assert_eq!(pointer.outputs.iter().map(|output| &output.path).collect::<Vec<_>>(), ["out/a", "out/b.csv"]);
}

#[test]
fn aliases_cannot_blow_a_file_up() {
    let doubled = (1..60).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    assert_eq!(yaml::parse(format!("a0: &a0 x\n{}", doubled.collect::<String>()).as_bytes()), None);
}

#[test]
fn a_listing_stays_in_its_folder_and_names_each_file_once() {
    let file = |path: &str| format!(r#"{{"md5": "{HASH}", "relpath": "{path}"}}"#);
    assert!(parse_listing(format!("[{}]", file("a/b")).as_bytes()).unwrap().contains_key("a/b"));
    assert_eq!(parse_listing(format!("[{}]", file("../b")).as_bytes()), None);
    assert_eq!(parse_listing(format!("[{0}, {0}]", file("b")).as_bytes()), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_md5_stands_for_one_content_and_one_blob(text in "[ab\n]{0,20}", id in "[0-9a-f]{40}|[0-9a-f]{64}") {
        let (md5, like) = (Md5::of(text.as_bytes()), ObjectId::parse(&id).unwrap());
        prop_assert_eq!((Md5::in_blob(md5.blob(like)), Md5::in_blob(like)), (Some(md5), None));
        prop_assert_eq!(Md5::parse(&md5.to_string()), Some(md5));
        prop_assert_eq!(md5.checked(format!("{text}a").into()), None);
        prop_assert_eq!(md5.checked(text.replace('\n', "\r\n").into()), Some(text.into_bytes()));
    }

    #[test]
    fn no_damage_to_a_lock_leads_out_of_the_repository(at in 0..60_usize, noise in r"[-:./&*<\[\]{}a \n]{0,6}") {
        let mut text = lock("fit", "../a/m.json");
        text.insert_str(at, &noise);
        for output in Pointer::parse("ml/dvc.lock", text.as_bytes(), None).outputs {
            prop_assert!(output.path.split('/').all(|name| !["", ".", ".."].contains(&name)));
        }
    }
}
