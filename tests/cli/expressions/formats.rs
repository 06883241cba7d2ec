//! Evidence in each text format, and the functions that go with it, from a seal to a verdict.

use serde_json::json;

use crate::harness::{Dir, codes, plan_with};

/// Seals a plan, commits files, records them, and gives the project.
fn recorded(plan: &str, files: &[(&str, &str)]) -> Dir {
    let project = Dir::project("");
    project.seal("s", plan);
    for (path, content) in files {
        project.write(path, content);
    }
    project.commit();
    project.run(&["record", "s"]);
    project.commit();
    project
}

#[test]
fn each_format_is_read_by_its_ending() {
    for (path, content, test) in [
        ("results/m.yaml", "new: 0.612\nold: 0.512\n", "r.new - r.old == 0.1"),
        ("results/m.toml", "new = 0.612\nold = 0.512\n", "r.new - r.old == 0.1"),
        ("results/m.csv", "x,ok\n.5,TRUE\nNA,FALSE\n", "[row.x for row in r if row.ok] == [0.5] and r[1].x is None"),
    ] {
        let study = recorded(&plan_with("", path, test), &[(path, content)]).study("s");
        assert_eq!((&study["verdict"], &study["timing"]), (&json!("pass"), &json!("prospective")), "{path}");
    }
}

#[test]
fn paths_are_in_step_with_a_globs_files() {
    let test = "[numbers(path)[0] for path in paths(r)] == [run.seed for run in r] == [2, 10]";
    let files = [("results/seed-10.json", r#"{"seed": 10}"#), ("results/seed-2.json", r#"{"seed": 2}"#)];
    let project = recorded(&plan_with("", "results/seed-*.json", test), &files);
    assert_eq!(project.study("s")["verdict"], "pass");
    assert_eq!(project.run(&["eval", "paths(m)", "m=results/*"]).json(), json!([files[1].0, files[0].0]));
    project.ends(3, &["eval", "paths(m[1:])", "m=results/*"]).says("a whole input that is a glob");
    project.ends(3, &["eval", "paths(m)", "m=results/seed-2.json"]);
}

#[test]
fn paths_hold_for_a_run_that_was_never_recorded() {
    let project = Dir::project("");
    project.seal("s", &plan_with("", "results/*.json", "r[index(paths(r), \"results/a.json\")].x > 0.5"));
    for content in [r#"{"x": 0.25}"#, r#"{"x": 0.75}"#] {
        project.write("results/a.json", content).commit();
    }
    project.run(&["record", "s"]);
    assert_eq!(project.study("s")["unrecorded"][0]["verdict"], "fail");
    assert!(codes(&project.report()).contains(&"unrecorded-result"));
}

#[test]
fn a_plan_may_use_a_functions_name_for_its_own() {
    let plan = "title = 'T'\n[inputs]\nlines = 'results/m.json'\n[let]\npaths = 'lines.n'\n\
                [[criterion]]\nid = 'c'\ntext = 'Enough.'\ntest = 'paths == 3'\n";
    assert_eq!(recorded(plan, &[("results/m.json", r#"{"n": 3}"#)]).study("s")["verdict"], "pass");
}

#[test]
fn a_plan_may_use_the_name_of_a_test_for_its_own() {
    let plan = "title = 'T'\n[inputs]\nunique = 'results/m.json'\n[let]\nf1 = 'unique.n'\ngroup = '[f1, 4]'\n\
                [[criterion]]\nid = 'c'\ntext = 'Enough.'\ntest = 'all(kappa >= f1 for kappa in group)'\n";
    assert_eq!(recorded(plan, &[("results/m.json", r#"{"n": 3}"#)]).study("s")["verdict"], "pass");
}

#[test]
fn a_strict_zip_is_unknown_for_lists_of_unequal_length() {
    let dir = Dir::new();
    assert_eq!(dir.run(&["eval", "zip([1], [2], [3], strict=True)"]).json(), json!([[1, 2, 3]]));
    assert_eq!(dir.run(&["eval", "zip([1, 2], [3], strict=False)"]).json(), json!([[1, 3]]));
    dir.ends(3, &["eval", "zip([1], [2], [], strict=True)"]).says("lists of 0 and 1 items");
    dir.ends(3, &["eval", "zip([1], True)"]).says("needs a list");
}
