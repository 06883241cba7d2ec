//! `encyclo eval`.

use serde_json::json;

use crate::harness::Dir;

#[test]
fn it_prints_json_and_needs_no_project() {
    let dir = Dir::new();
    dir.write("a=b/m.json", r#"{"x": 0.612, "name": "é\u001b"}"#).write("rows.csv", "x\n0.5\n0.012\n");
    let run = dir.run(&["eval", "[m.x - sum(r.x for r in rows), m.name]", "m=a=b/m.json", "rows=rows.csv"]);
    assert_eq!((run.json(), run.stderr.as_str()), (json!([0.1, "é\u{1b}"]), ""));
    assert_eq!(dir.run(&["-C", "a=b", "eval", "-m.x < -1", "m=m.json"]).stdout, "false\n");
}

#[test]
fn a_glob_is_a_list_in_natural_order() {
    let dir = Dir::new();
    dir.write("out/seed-10.json", "10").write("out/seed-2.json", "2").write("out/old/seed-1.json", "1");
    assert_eq!(dir.run(&["eval", "m", "m=./out/seed-*.json"]).json(), json!([2, 10]));
    assert_eq!(dir.run(&["eval", "m", "m=**/seed-*.json"]).json(), json!([1, 2, 10]));
    dir.ends(1, &["eval", "m", "m=seed-*.json"]).says("no file matches");
}

#[test]
fn an_unknown_value_has_status_3_and_its_reason() {
    let dir = Dir::new();
    dir.write("m.json", r#"{"auroc": 0.7}"#);
    assert_eq!(dir.ends(3, &["eval", "[1, m.aurco]", "m=m.json"]).says("did you mean `auroc`?").stdout, "");
}

#[test]
fn faults_are_refused() {
    let dir = Dir::new();
    dir.write("m.csv", "a,b\n1,2\n3\n");
    dir.ends(1, &["eval", "maen(xs)"]).says("^^^^").says("did you mean `mean`?").says("`xs` names nothing");
    dir.ends(1, &["eval", ""]).says("a value is expected");
    dir.ends(1, &["eval", "m", "m=m.csv"]).says("`m.csv`").says("line 3");
    dir.ends(1, &["eval", "m", "m=absent.json"]).says("cannot read `absent.json`");
    dir.ends(1, &["eval", "10 ** 10 ** 10"]).says("limit");
    dir.ends(2, &["eval", "m", "m.csv"]).says("m=results.json");
    dir.write("a.json", "1").ends(2, &["eval", "m", "m=a.json", "m=a.json"]).says("names two files");
}
