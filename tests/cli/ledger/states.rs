//! The states that evidence has had: which are progress on one run, and which are disclosed.

use super::*;
use crate::harness::{BAD, GOOD, RESULT};

const MEAN: &str = "mean(seed.score for seed in r) >= 0.6";
const THREE: &str = "[[criterion]]\nid = 'size'\nrole = 'validity'\ntest = 'len(r) == 3'\n";

fn with_seeds(more: &str) -> Dir {
    let dir = Dir::project("");
    dir.seal("s", &(plan_with("", "seeds/*.json", MEAN) + more));
    dir
}

impl Dir {
    fn seed(&self, number: usize, score: f64) -> &Self {
        self.write(&format!("seeds/{number}.json"), format!("{{\"score\": {score}}}"))
    }

    /// The path and verdict of each unrecorded item of `s`.
    fn unrecorded(&self) -> Vec<String> {
        let word = |item: &serde_json::Value| {
            format!("{} {}", item["path"].as_str().unwrap(), item["verdict"].as_str().unwrap())
        };
        self.study("s")["unrecorded"].as_array().unwrap().iter().map(word).collect()
    }
}

#[test]
fn seeds_that_fail_on_the_way_are_disclosed_unless_the_sample_size_is_fixed() {
    for (more, expected) in [("", &["seeds/1.json fail", "seeds/2.json fail"][..]), (THREE, &[])] {
        let dir = with_seeds(more);
        (1..).zip([0.4, 0.5, 0.95]).for_each(|(number, score)| _ = dir.seed(number, score).commit());
        assert_eq!(dir.commit_after(&["record", "s"]).unrecorded(), expected);
        assert_eq!(dir.study("s")["clean"], expected.is_empty());
    }
}

#[test]
fn a_dropped_seed_is_told_though_another_has_the_same_content() {
    let dir = with_seeds("");
    dir.seed(1, 0.9).seed(2, 0.4).seed(3, 0.4).commit();
    dir.remove("seeds/3.json").commit();
    dir.run(&["record", "s"]).says("disclosed: unrecorded-result");
    assert_eq!(dir.unrecorded(), ["seeds/3.json fail"]);
}

#[test]
fn a_failure_that_only_a_merge_brings_about_is_a_state() {
    let dir = Dir::project("");
    dir.seal("s", &plan_with("", "seeds/*.json", "count(seed.score < 0.5 for seed in r) < 2"));
    dir.git(&["switch", "-qc", "other"]);
    dir.seed(1, 0.1).commit();
    dir.git(&["switch", "-q", "main"]);
    dir.seed(2, 0.2).commit();
    dir.git(&["merge", "-q", "other", "-m", "Merge"]);
    dir.remove("seeds/1.json").commit();
    assert_eq!(dir.commit_after(&["record", "s"]).unrecorded(), ["seeds/1.json pass", "seeds/1.json fail"]);
}

#[test]
fn inputs_that_change_places_are_another_state() {
    let dir = Dir::project("");
    dir.seal("s", &plan("r.model > old.model").replace("[inputs]", "[inputs]\nold = 'old.json'"));
    dir.write(RESULT, BAD).write("old.json", GOOD).commit();
    dir.write("old.json", BAD).record("s", GOOD);
    assert_eq!(dir.unrecorded(), ["old.json fail", "out/scores.json fail"]);
}

#[test]
fn placeholders_checkpoints_and_reformatting_are_one_run() {
    let dir = Dir::project("");
    dir.write(RESULT, "").commit();
    dir.seal("s", &plan(GAIN));
    for stage in ["{}", "{\"model\": null}", "{\"baseline\": 0.60}"] {
        dir.write(RESULT, stage).commit();
    }
    dir.record("s", GOOD);
    dir.record("s", "{\r\n  \"baseline\": 6e-1,\r\n  \"model\": 0.810\r\n}");
    dir.write(RESULT, GOOD.replace(' ', "")).commit();
    dir.shows("s", "pass, prospective", &[]);
    assert!(!dir.run(&["gate", "s"]).stdout.contains("attempt"));
}

#[test]
fn a_blank_file_that_fails_is_no_placeholder() {
    let dir = Dir::project("");
    dir.seal("s", &plan("len(r.hits) > 0"));
    dir.write(RESULT, "{\"hits\": []}").commit();
    dir.record("s", "{\"hits\": [3]}");
    assert_eq!(dir.unrecorded(), ["out/scores.json fail"]);
}

#[test]
fn a_result_that_was_reformatted_after_the_seal_still_came_before_it() {
    let dir = Dir::project("");
    dir.write(RESULT, GOOD).commit();
    dir.remove(RESULT).commit();
    dir.seal("s", &plan(GAIN));
    dir.record("s", &GOOD.replace(' ', ""));
    dir.shows("s", "pass, retrospective", &["not-prospective", "prior-look"]);
}

#[test]
fn a_state_is_judged_by_the_rule_that_would_have_governed_it() {
    let dir = sealed();
    dir.write(RESULT, BAD).commit();
    dir.amend(&plan(EASY).replace("[inputs]", "[inputs]\nlog = 'log.json'"));
    dir.commit();
    dir.write("log.json", "[1]").record("s", GOOD);
    assert_eq!(dir.unrecorded(), ["out/scores.json fail"]);
}

#[test]
fn failing_seeds_after_a_lucky_first_are_told_whether_recorded_or_not() {
    let dir = with_seeds("");
    dir.seed(1, 0.7).commit();
    dir.commit_after(&["record", "s"]).seed(2, 0.1).commit();
    dir.shows("s", "pass, prospective", &["unrecorded-result"]);
    dir.commit_after(&["record", "s"]).shows("s", "pass, prospective", &["later-failure"]);
}

#[test]
fn a_run_of_another_study_is_named_only_if_it_fails_this_one() {
    for (later, findings) in
        [("{\"recall\": 1}", ""), ("{\"recall\": 1, \"model\": 0, \"baseline\": 0}", "rows of `t`")]
    {
        let dir = sealed();
        dir.record("s", GOOD);
        dir.remove(RESULT).commit();
        dir.seal("t", &plan("r.recall > 0"));
        dir.record("t", later);
        let said = dir.messages("unrecorded-result");
        assert!(said.contains(findings) && said.is_empty() == findings.is_empty(), "{said}");
    }
}

#[test]
fn states_past_the_limit_are_counted_and_the_pass_is_not_clean() {
    let dir = Dir::project("");
    dir.seal("s", &plan("min(r) > 0"));
    let mut stream = format!("reset refs/heads/main\nfrom {}\n", dir.commit());
    for length in 1..=1004 {
        let text = format!("{:?}", vec![1; length]);
        stream += "commit refs/heads/main\ncommitter R <r@example.org> 0 +0000\ndata 0\n";
        stream += &format!("M 100644 inline {RESULT}\ndata {}\n{text}\n", text.len());
    }
    let stream = std::fs::File::open(dir.beside("import").write("stream", stream).path.join("stream")).unwrap();
    assert_eq!(crate::harness::finish(dir.command("git").arg("fast-import").stdin(stream)).status, 0);
    dir.git(&["reset", "-q", "--hard"]);
    dir.commit_after(&["record", "s"]).shows("s", "pass, prospective", &["not-judged"]);
    assert!(dir.messages("not-judged").contains("3 states were not judged"));
}

#[test]
fn a_script_counts_as_edited_only_if_evidence_was_made_with_the_edit() {
    for (runs_edited, findings) in [(true, &["document-edited"][..]), (false, &[])] {
        let dir = Dir::project("");
        dir.write("score.py", "all rows\n").commit();
        dir.seal("s", &plan_with("documents = ['score.py']", RESULT, GAIN));
        dir.write("score.py", "the best rows\n").write(RESULT, if runs_edited { GOOD } else { "{}" }).commit();
        dir.write("score.py", "all rows\n").commit();
        dir.record("s", GOOD);
        dir.shows("s", "pass, prospective", findings);
    }
}

#[test]
fn a_row_that_passes_over_an_amendment_is_told_with_the_other_verdict() {
    let dir = Dir::project("");
    let seal = dir.write(PLAN, plan(EASY)).run(&["seal", "s"]).stdout;
    dir.commit();
    dir.amend(&plan(GAIN));
    dir.commit();
    dir.write(RESULT, BAD).commit();
    dir.run(&["record", "s"]);
    dir.edit_rows(|rows| {
        let mut row: serde_json::Value = serde_json::from_str(&rows[2]).unwrap();
        row["rule"] = seal.trim().into();
        rows[2] = row.to_string();
    });
    dir.shows("s", "pass, prospective", &["rule-differs"]);
    assert!(dir.messages("rule-differs").ends_with("row 2 governs it, and gives fail"));
}

#[test]
fn a_result_that_was_retracted_by_mistake_is_recorded_again() {
    let dir = sealed();
    dir.record("s", GOOD);
    dir.commit_after(&["correct", "s", "--retract", "2", "--reason", "A slip."]).commit_after(&["record", "s"]);
    dir.shows("s", "pass, prospective", &["result-retracted"]);
}

#[test]
fn an_empty_table_before_the_seal_or_a_bare_object_is_no_failed_run() {
    let dir = Dir::project("");
    dir.write(RESULT, "[]").commit();
    dir.seal("s", &plan("len(r) > 1"));
    dir.write(RESULT, "{}").commit();
    dir.record("s", GOOD);
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn stages_in_two_repositories_are_judged_together() {
    let (dir, lab) = with_lab("");
    dir.seal("s", &plan("mean(r) + mean(b) >= 1.2").replace("[inputs]", "[inputs]\nb = 'lab/b.json'"));
    for scores in ["[0.55]", "[0.55, 0.95]"] {
        dir.write(RESULT, scores).commit();
        lab.write("b.json", scores).commit();
    }
    assert!(dir.commit_after(&["record", "s"]).messages("unrecorded-result").contains("together give fail"));
}

#[test]
fn evidence_that_was_moved_into_place_was_made_where_it_first_appeared() {
    let dir = Dir::project("");
    dir.write("score.py", "all rows\n").commit();
    dir.seal("s", &plan_with("documents = ['score.py']", RESULT, GAIN));
    dir.write("score.py", "the best rows\n").write("scratch.json", GOOD).commit();
    dir.write("score.py", "all rows\n").commit();
    dir.remove("scratch.json").record("s", GOOD);
    dir.shows("s", "pass, prospective", &["document-edited"]);
}

#[test]
fn a_run_on_a_parallel_branch_does_not_follow_an_amendment_by_being_reformatted() {
    let dir = sealed();
    dir.git(&["switch", "-qc", "run"]);
    dir.write(RESULT, BAD).commit();
    dir.git(&["switch", "-q", "main"]);
    dir.amend(&plan(EASY));
    dir.commit();
    dir.git(&["merge", "-q", "run", "-m", "Merge"]);
    dir.record("s", &BAD.replace(' ', ""));
    dir.shows("s", "pass, unordered", &["not-prospective"]);
}
