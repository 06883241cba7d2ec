//! Two amendments from parallel branches, whose order a merge decides.

use super::*;
use crate::harness::{BAD, RESULT};

const STRICT: &str = "r.model > 0.9";
const DISCLOSED: &[&str] = &["rule-differs"];

/// The branches `strict` and `lax` each amend the seal. Gives the two hashes, with `lax` checked out.
fn amend_twice(dir: &Dir, plan: impl Fn(&str) -> String) -> [String; 2] {
    dir.write(".gitattributes", "*.jsonl merge=union\n").commit();
    let amend_on = |(branch, test)| {
        dir.git(&["switch", "-qc", branch, "main"]);
        let hash = dir.amend(&plan(test));
        dir.commit();
        hash
    };
    [("strict", STRICT), ("lax", EASY)].map(amend_on)
}

/// Merges without a commit, so that the other branch's rule is last.
fn merge_into(dir: &Dir, branch: &str, other: &str) {
    dir.git(&["switch", "-q", branch]);
    dir.git(&["merge", "-q", "--no-ff", "--no-commit", "-X", "theirs", other]);
}

fn after(steps: &str) -> Dir {
    let dir = sealed();
    amend_twice(&dir, plan);
    for step in steps.split(", ") {
        match step {
            "lax last" => merge_into(&dir, "strict", "lax"),
            "strict last" => merge_into(&dir, "lax", "strict"),
            "swap" => _ = dir.edit_rows(|rows| rows.swap(1, 2)).write(PLAN, plan(EASY)),
            "run" => _ = dir.write(RESULT, BAD),
            "add a key" => _ = dir.write(RESULT, BAD.replace('}', ", \"n\": 1}")),
            "amend" => _ = dir.amend(&plan("r.model > 0.1")),
            "commit" => _ = dir.commit(),
            _ => panic!("no step {step}"),
        }
    }
    dir.commit_after(&["record", "s"]);
    dir
}

#[test]
fn an_order_that_was_committed_before_the_run_is_no_disclosure() {
    after("strict last, commit, run, commit").shows("s", "fail, prospective", &[]);
    for steps in ["lax last, commit", "strict last, commit, swap, commit", "strict last, commit, amend, commit"] {
        after(&format!("{steps}, run, commit")).shows("s", "pass, prospective", &[]);
    }
}

#[test]
fn an_order_that_was_chosen_with_the_result_in_view_is_disclosed() {
    for steps in [
        "run, commit, lax last, commit",
        "lax last, run, commit",
        "strict last, commit, run, commit, swap",
        "strict last, commit, run, swap, commit",
        "strict last, commit, run, commit, swap, commit",
        "strict last, commit, run, commit, swap, commit, add a key, commit",
    ] {
        let dir = after(steps);
        dir.shows("s", "pass, prospective", DISCLOSED);
        assert!(dir.messages("rule-differs").contains("row 2 is from a parallel branch and gives fail"), "{steps}");
    }
}

#[test]
fn a_stale_branch_that_has_the_other_order_spoils_nothing() {
    let dir = sealed();
    amend_twice(&dir, plan);
    dir.git(&["branch", "stale"]);
    dir.git(&["branch", "old-strict", "strict"]);
    merge_into(&dir, "stale", "old-strict");
    dir.commit();
    merge_into(&dir, "strict", "lax");
    dir.commit();
    dir.record("s", BAD);
    dir.git(&["merge", "-q", "-s", "ours", "stale", "-m", "Merge"]);
    dir.shows("s", "pass, prospective", &[]);
}

#[test]
fn evidence_elsewhere_settles_the_order_by_holding_one_hash() {
    for (has_both, findings) in [(false, &[][..]), (true, DISCLOSED)] {
        let (dir, lab) = with_lab("");
        dir.seal("s", &plan_in_lab());
        let [strict, lax] = amend_twice(&dir, |test| plan_with("", "lab/scores.json", test));
        merge_into(&dir, "strict", "lax");
        dir.commit();
        let hashes = if has_both { lax + &strict } else { lax };
        lab.write("scores.json", BAD.replace('}', &format!(", \"rule\": \"{hashes}\"}}"))).commit();
        dir.commit_after(&["record", "s"]).shows("s", "pass, prospective", findings);
    }
}
