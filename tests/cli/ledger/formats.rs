//! The format of each new row, and rows that a later release may have written.

use serde_json::{Value, json};

use super::*;
use crate::harness::{GOOD, RESULT};

#[test]
fn rules_are_written_as_format_2_and_other_rows_as_format_1() {
    let dir = sealed();
    dir.amend(&plan(EASY));
    dir.commit();
    dir.record("s", GOOD);
    dir.run(&["decide", "s", "go", "--reason", "It gains."]);
    dir.run(&["correct", "s", "--reason", "A note."]);
    dir.run(&["withdraw", "s", "--reason", "Ended."]);
    let format = |line| serde_json::from_str::<Value>(line).unwrap()["format"].as_u64().unwrap();
    assert_eq!(dir.read(ROWS).lines().map(format).collect::<Vec<_>>(), [2, 2, 1, 1, 1, 1]);
}

#[test]
fn an_unknown_key_in_any_part_of_a_rule_refuses_the_row() {
    let dir = Dir::project("");
    dir.write("protocol.md", "A protocol.").write("fixed/a.json", GOOD).write(RESULT, GOOD).commit();
    let inputs = "[inputs]\none = 'fixed/a.json@main'\nmany = 'fixed/*.json@main'";
    dir.write(PLAN, plan_with("documents = ['protocol.md']", RESULT, GAIN).replace("[inputs]", inputs));
    dir.run(&["seal", "s", "--seen"]);
    let seal: Value = serde_json::from_str(&dir.read(ROWS)).unwrap();
    let in_plan = ["/plan", "/plan/criteria/0", "/plan/inputs/r", "/plan/documents/0"];
    let parts = in_plan.into_iter().chain(["", "/documents/0", "/fixed/one", "/fixed/many/0", "/seen/0"]);
    for (part, format) in parts.flat_map(|part| [(part, 1), (part, 2)]) {
        let mut row = seal.clone();
        row["format"] = json!(format);
        row.pointer_mut(part).unwrap()["unless"] = json!("r.model < 0.9");
        let run = dir.write(ROWS, format!("{row}\n")).ends(1, &["audit"]);
        run.says("ledger/s.jsonl:1").says("the key `unless`").says("a later release may have written it");
    }
}

#[test]
fn an_amendment_that_cannot_be_read_leaves_no_pass() {
    let dir = sealed();
    dir.record("s", GOOD);
    dir.amend(&plan(EASY));
    dir.edit_rows(|rows| rows[2] = rows[2].replace("\"plan\":{", "\"plan\":{\"unless\":\"true\","));
    assert_ne!(dir.study("s")["verdict"], "pass");
}
