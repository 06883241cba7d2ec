//! `encyclo explain`.

use crate::harness::{Dir, entry};

#[test]
fn a_code_is_explained_with_no_project_however_it_is_typed() {
    let dir = Dir::new();
    let text = dir.run(&["explain", "plan-edited"]).stdout;
    for words in ["plan-edited: this error stops a build\n", "\nExample\n", "\nWay out\n", "`encyclo amend transfer"] {
        assert!(text.contains(words), "no {words:?} in:\n{text}");
    }
    for typed in ["PLAN_EDITED", "error[plan-edited]:"] {
        assert_eq!(dir.run(&["explain", typed]).stdout, text);
    }
}

#[test]
fn every_listed_code_is_explained_in_plain_text() {
    let dir = Dir::new();
    let list = dir.run(&["explain"]).stdout;
    let codes = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let codes: Vec<&str> = codes.filter(|code| !code.is_empty()).collect();
    assert!(codes.contains(&"config") && codes.contains(&"sequence-gap"), "{list}");
    for code in codes {
        let text = dir.run(&["explain", code]).stdout;
        assert!(!text.contains("**") && !text.contains(".md)"), "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    }
}

#[test]
fn a_wrong_code_gets_a_suggestion() {
    let dir = Dir::new();
    dir.ends(2, &["explain", "plan-editted"]).says("did you mean `plan-edited`?");
    dir.ends(2, &["explain", "timestamp"]).says("`timestamp-invalid` or `timestamp-removed`");
    dir.ends(2, &["explain", ""]).says("`encyclo explain` lists them all");
}

#[test]
fn findings_point_to_it_once() {
    let project = Dir::project(&(entry("a", "related = ['x']") + &entry("b", "related = ['y']")));
    let run = project.run(&["audit"]);
    assert_eq!(run.says("`encyclo explain related-unknown`").stderr.matches("encyclo explain").count(), 1);
    assert!(!Dir::project("").run(&["audit"]).stderr.contains("explain"));
}
