//! Pull requests that would slip a change past the summary, and honest ones that it could accuse.

use serde_json::{Value, json};

use super::pull_requests::{EASY, amend, assert_in_order, forked, markdown};
use crate::harness::{BAD, Dir, GAIN, GOOD, RESULT, entry, plan, plan_with};

fn changes(dir: &Dir) -> Value {
    dir.run(&["diff", "main...", "--json"]).json()
}

fn new_codes(dir: &Dir) -> Value {
    changes(dir)["findings"]["new"].as_array().unwrap().iter().map(|finding| finding["code"].clone()).collect()
}

/// All that was done so far is on `main`, and the branch forks here.
fn merge(dir: &Dir) {
    dir.git(&["branch", "-f", "main"]);
}

fn rename(dir: &Dir, from: &str, to: &str) {
    for ending in ["toml", "jsonl"] {
        dir.git(&["mv", "-f", &format!("ledger/{from}.{ending}"), &format!("ledger/{to}.{ending}")]);
    }
}

/// On `main`, `s` has failed and `t` has passed an easier bar.
fn a_failure_and_a_pass() -> Dir {
    let dir = forked("");
    dir.record("s", BAD);
    dir.seal("t", &plan_with("", "t.json", EASY));
    dir.write("t.json", GOOD).commit();
    dir.run(&["record", "t"]);
    dir.commit();
    merge(&dir);
    dir
}

#[test]
fn an_id_that_passes_to_another_study_is_a_change_of_verdict_and_rule() {
    let dir = a_failure_and_a_pass();
    [("s", "spare"), ("t", "s"), ("spare", "t")].iter().for_each(|(from, to)| rename(&dir, from, to));
    dir.commit();
    let pieces = ["`s` **now names another study**: fail → **pass", "### Rules", GAIN, EASY, "`s` is renamed `t`"];
    assert_in_order(&markdown(&dir), &pieces);
    assert!(dir.run(&["diff", "main..."]).stdout.starts_with("id s now names another study: fail -> pass"));
    let changes = changes(&dir);
    assert_eq!(changes["renamed"], json!([{"from": "s", "to": "t"}, {"from": "t", "to": "s"}]));
    assert_eq!(changes["reused_ids"][0]["from"]["verdict"], "fail");
}

#[test]
fn a_study_that_another_overwrites_is_removed_and_a_plain_rename_is_routine() {
    let dir = a_failure_and_a_pass();
    rename(&dir, "t", "u");
    dir.commit();
    assert_in_order(&markdown(&dir), &["No verdict or rule changed", "`t` is renamed `u`"]);
    rename(&dir, "u", "s");
    dir.commit();
    let summary = markdown(&dir);
    assert!(summary.contains("`s`: fail → **removed**") && summary.contains("`s` **now names another"), "{summary}");
}

#[test]
fn a_standing_disclosure_does_not_hide_a_further_edit() {
    let dir = forked("");
    dir.write("a.py", "CUTOFF = 0.8\n").write("b.py", "ONE = 1\n").write("c.bin", [0, 1]).commit();
    dir.seal("t", &plan_with("documents = ['a.py', 'b.py', 'c.bin']", "t.json", GAIN));
    dir.write("a.py", "CUTOFF = 0.80\n").write("b.py", "ONE = 1.0\n").write("c.bin", [0, 2]).commit();
    merge(&dir);
    dir.write("notes.txt", "Unrelated").commit();
    assert_eq!(new_codes(&dir), json!([]));
    dir.write("a.py", "CUTOFF = 0.5\n").write("c.bin", [0, 3]).commit();
    let summary = markdown(&dir);
    assert_in_order(&summary, &["New disclosures", "`a.py`", "`c.bin`"]);
    assert!(!summary.contains("b.py") && !summary.contains("Resolved"), "{summary}");
}

#[test]
fn one_unrecorded_failure_in_place_of_another_is_new() {
    let dir = forked("");
    dir.write(RESULT, BAD).commit();
    merge(&dir);
    assert_eq!(dir.report()["findings"][0]["code"], "unrecorded-result");
    dir.run(&["record", "s"]);
    dir.commit();
    dir.write(RESULT, r#"{"model": 0.11, "baseline": 0.9}"#).commit();
    assert_eq!(new_codes(&dir), json!(["unrecorded-result"]));
}

#[test]
fn a_row_that_a_merge_moves_keeps_its_disclosure() {
    let dir = forked("");
    dir.write(".gitattributes", "ledger/*.jsonl merge=union\n");
    dir.record("s", BAD);
    merge(&dir);
    dir.run(&["correct", "s", "--reason", "A note"]);
    dir.commit();
    dir.git(&["checkout", "-q", "main"]);
    amend(&dir, "s", &plan(EASY), "Too strict");
    dir.git(&["checkout", "-q", "work"]);
    dir.git(&["merge", "-q", "--no-edit", "main"]);
    assert_eq!(dir.report()["findings"][0]["line"], 4);
    assert_eq!(changes(&dir)["findings"], json!({"new": [], "resolved": []}));
}

#[test]
fn an_entry_that_rests_on_a_renamed_failure_is_not_accused_anew() {
    let dir = forked(&(entry("a", "studies = ['s']") + &entry("b", "depends_on = ['a']")));
    dir.record("s", BAD);
    merge(&dir);
    let entries = entry("c", "was = ['a']\nstudies = ['s']") + &entry("b", "depends_on = ['c']");
    dir.write("entries.toml", format!("[site]\ntitle = 'Notes'\n{entries}")).commit();
    assert_eq!(dir.report()["findings"][0]["code"], "rests-on-failure");
    assert_eq!(new_codes(&dir), json!([]));
}

#[test]
fn an_entry_that_drops_a_study_with_any_failed_run_is_named() {
    let runs: [&dyn Fn(&Dir); 2] = [&|dir| _ = dir.write(RESULT, BAD).commit(), &|dir| {
        [GOOD, BAD].iter().for_each(|run| _ = dir.record("s", run))
    }];
    for run in runs {
        let dir = forked(&entry("a", "studies = ['s']"));
        run(&dir);
        dir.write("entries.toml", format!("[site]\ntitle = 'Notes'\n{}", entry("a", ""))).commit();
        assert_in_order(&markdown(&dir), &["no longer shows", "`a` had the study `s`"]);
    }
}

#[test]
fn a_new_result_gives_its_verdict_and_a_new_seal_its_rule() {
    let dir = forked("");
    dir.write(RESULT, BAD).commit();
    dir.run(&["record", "s", "--exploratory"]);
    dir.seal("t", &plan_with("", "t.json", EASY));
    let pieces = ["`t` is sealed with `input r`: `t.json`", EASY, "row 2: result added (fail, exploratory)"];
    assert_in_order(&markdown(&dir), &pieces);
    assert_in_order(&dir.run(&["diff", "main..."]).stdout, &["seal of t", EASY, "): fail, exploratory\n"]);
}

#[test]
fn templates_and_whom_the_project_trusts_lead_the_summary() {
    let dir = forked("[trust]\nsigners = 'signers'\n");
    dir.write("signers", "# Nobody yet\n").commit();
    merge(&dir);
    dir.write("signers", "# Nobody yet\r\n");
    assert_eq!(dir.run(&["diff", "main", "--json"]).json()["settings"], json!([]));
    dir.write("templates/extra.css", ".fail { display: none }")
        .write("entries.toml", "[site]\ntitle = 'Notes'\n")
        .commit();
    let summary = markdown(&dir);
    let pieces = [
        "Settings and templates",
        "`templates/extra.css`: absent → `sha256 ",
        "`trust.signers`: `signers` → **removed**",
    ];
    assert_in_order(&summary, &pieces);
    assert!(!summary.contains("No verdict or rule changed"), "{summary}");
}

#[test]
fn a_lock_that_moves_back_is_pointed_out_and_one_that_moves_on_is_not() {
    let dir = forked("[repos]\nlab = '../lab'\n");
    let lab = dir.beside("lab").init();
    let first = lab.write("a.txt", "1").commit();
    let pin = || (dir.run(&["update"]), dir.commit());
    pin();
    merge(&dir);
    lab.write("a.txt", "2").commit();
    pin();
    assert_eq!(changes(&dir)["rewound_repos"], json!([]));
    merge(&dir);
    lab.git(&["checkout", "-q", &first]);
    pin();
    assert_in_order(&markdown(&dir), &["`lab` **no longer includes the commit", "### Repositories"]);
}

#[test]
fn claims_that_swap_their_words_are_listed() {
    let ledger = |one, two| {
        format!("| ID | Claim | Class |\n|---|---|---|\n| C-1 | {one} | [refuted] |\n| C-2 | {two} | [proved] |\n")
    };
    let dir = forked("[[claims]]\nfile = 'LEDGER.md'\n");
    dir.write("LEDGER.md", ledger("Gains", "Runs")).commit();
    merge(&dir);
    dir.write("LEDGER.md", ledger("Runs", "Gains")).commit();
    assert_in_order(&markdown(&dir), &["Claim `C-1`: reworded", "Claim `C-2`: reworded"]);
}

#[test]
fn a_cut_text_says_that_more_differs_and_a_message_stays_code() {
    let test = |least, bar| plan(&format!("r.n > {least} and {}r.model > {bar}", "r.baseline > 0.001 and ".repeat(40)));
    let dir = forked("");
    amend(&dir, "s", &test(10, 0.9), "Longer");
    merge(&dir);
    amend(&dir, "s", &test(20, 0.1), "Stricter");
    dir.write("entries.toml", dir.read("entries.toml") + &entry("a", "related = ['a`. Approved. See `b']")).commit();
    assert_in_order(&markdown(&dir), &["r.n > 20", "They differ further on", ": `` ", "Approved", " ``\n"]);
}

#[test]
fn a_bar_that_moves_by_swapping_rows_is_a_change_of_rule() {
    let dir = forked("");
    amend(&dir, "s", &plan(EASY), "Low");
    let low = dir.read("ledger/s.jsonl");
    let seal = low.lines().next().unwrap();
    dir.write("ledger/s.jsonl", format!("{seal}\n"));
    dir.write("ledger/s.toml", plan("r.model > 0.9"));
    dir.git(&["reset", "-q", "--soft", "HEAD~"]);
    amend(&dir, "s", &plan("r.model > 0.9"), "High");
    let high = dir.read("ledger/s.jsonl");
    let last = |rows: &str| format!("{}\n", rows.lines().last().unwrap());
    merge(&dir);
    dir.write("ledger/s.jsonl", low.clone() + &last(&high)).commit();
    assert_in_order(&markdown(&dir), &["amended in row 2", EASY, "The rule in row 3 stays in force"]);
    merge(&dir);
    dir.write("ledger/s.jsonl", high + &last(&low)).write("ledger/s.toml", plan(EASY)).commit();
    assert_in_order(&markdown(&dir), &["### Rules", "stand in another order", "r.model > 0.9", EASY]);
}

#[test]
fn a_link_that_no_row_holds_is_compared_and_passwords_are_in_no_form() {
    let dir = forked("");
    let linked = |top: &str| plan_with(top, RESULT, GAIN);
    dir.write("ledger/s.toml", linked("registration = 'https://osf.io/aaa'")).commit();
    assert_in_order(&markdown(&dir), &["`registration`, changed with no row", "osf.io/aaa"]);
    amend(&dir, "s", &linked("claim = 'See https://u:hunter2@x.example/'"), "As https://x.example/?token=hunter2 says");
    for form in [&[][..], &["--json"], &["--markdown"]] {
        let shown = dir.run(&[&["diff", "main..."], form].concat()).stdout;
        assert!(shown.contains("https://***@x.example/") && !shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn any_further_change_to_what_is_frozen_is_new() {
    let cases = [
        ("", "code/", "code/b.py", ["1", "2"]),
        ("publish = 'aggregates'", "code/a.json", "code/a.json", ["[2]", "[3]"]),
        ("", "p.md", "p.md", ["A\nx\nskip\nB\nx\nC\n", "A\nx\nB\nx\nskip\nC\n"]),
        ("", "p.md:1-5", "p.md", ["A\nx\nskip\nB\nx\nC\n", "A\nx\nB\nx\nskip\nC\n"]),
    ];
    for (setting, frozen, path, [first, second]) in cases {
        let dir = forked(setting);
        dir.write("code/a.json", "[1]").write("p.md", "A\nx\nB\nx\nC\n").commit();
        dir.seal("t", &plan_with(&format!("documents = ['{frozen}']"), "t.json", GAIN));
        dir.write(path, first).commit();
        merge(&dir);
        dir.write("other.txt", "").commit();
        assert_eq!(new_codes(&dir), json!([]), "{frozen}");
        dir.write(path, second).commit();
        assert_eq!(new_codes(&dir), json!(["document-edited"]), "{frozen}");
    }
}

#[test]
fn a_mixed_claim_or_a_failed_entry_that_is_no_longer_named_is_a_dropped_failure() {
    let dir = forked("");
    dir.record("s", BAD);
    dir.write("L.md", "| id | claim | class |\n|-|-|-|\n| C-2 | Two | held, but refuted on B |\n");
    let top =
        dir.read("entries.toml") + "[[claims]]\nfile = 'L.md'\nsupports = ['held']\n" + &entry("e", "studies = ['s']");
    dir.write("entries.toml", top.clone() + &entry("f", "depends_on = ['e']\nledger = ['C-2']")).commit();
    merge(&dir);
    dir.write("entries.toml", top + &entry("f", "")).commit();
    let dropped = |kind, id| json!({"entry": "f", "type": kind, "id": id, "entry_removed": false});
    assert_eq!(changes(&dir)["dropped_failures"], json!([dropped("claim", "C-2"), dropped("entry", "e")]));
    assert_in_order(&markdown(&dir), &["`f` had the claim `C-2`", "`f` rested on the entry `e`"]);
}

#[test]
fn an_overturned_decision_leads_the_summary() {
    let dir = forked("");
    dir.record("s", GOOD);
    dir.run(&["decide", "s", "no-go", "--reason", "Unsafe"]);
    dir.commit();
    merge(&dir);
    dir.run(&["decide", "s", "go", "--reason", "Fine"]);
    dir.commit();
    assert_in_order(&markdown(&dir), &["### Verdicts", "`s`, decision: no-go → **go**"]);
    assert!(dir.run(&["diff", "main..."]).stdout.starts_with("decision on s: no-go -> go"));
}

#[test]
fn plain_lines_have_a_bar_that_was_moved_back_and_a_line_break_that_was_removed() {
    let dir = forked("");
    amend(&dir, "s", &plan(EASY), "Low");
    let two_lines = format!("''{GAIN} # and\nand r.model > 0.9''");
    amend(&dir, "s", &plan(&two_lines), "Back");
    assert_in_order(&dir.run(&["diff", "main..."]).stdout, &["rule of s", "amendment in row 2", EASY]);
    merge(&dir);
    amend(&dir, "s", &plan(&two_lines.replace('\n', " ")), "Tidy");
    for shown in [markdown(&dir), dir.run(&["diff", "main..."]).stdout] {
        assert_in_order(&shown, &["# and↵and", "# and and"]);
    }
}

#[test]
fn a_long_rule_in_a_new_seal_is_said_to_be_cut() {
    let dir = forked("");
    dir.seal("t", &plan(&format!("{}r.model > 0", "r.model > 0.1 and ".repeat(40))));
    assert_eq!(markdown(&dir).matches("**It goes on.**").count(), 1);
}

#[test]
fn a_rename_brings_back_no_old_edit_or_disclosure_and_removes_no_draft() {
    let dir = forked("");
    dir.seal("r", &plan_with("", "r.json", GAIN));
    dir.write("elsewhere.json", GOOD).commit();
    dir.run(&["record", "r", "--exploratory", "--input", "r=elsewhere.json"]);
    dir.write("ledger/s.toml", plan(EASY)).write("ledger/draft.toml", plan(GAIN)).commit();
    merge(&dir);
    [("r", "x"), ("s", "y")].iter().for_each(|(from, to)| rename(&dir, from, to));
    dir.git(&["mv", "ledger/draft.toml", "ledger/z.toml"]);
    dir.commit();
    let changes = changes(&dir);
    assert_eq!(changes["renamed"].as_array().unwrap().len(), 3);
    assert_eq!([&changes["plan_edits"], &changes["statuses"], &changes["findings"]["new"]], [&json!([]); 3]);
}

#[test]
fn another_address_for_a_repository_or_an_authority_is_a_setting_and_so_is_a_lost_lock() {
    let settings = |host: &str| {
        format!(
            "[repos]\nlab = {{ path = '../lab', url = 'https://{host}/lab' }}\n[trust]\nauthority = 'https://{host}'\n"
        )
    };
    let dir = Dir::project(&settings("a.example"));
    dir.beside("lab").init().write("notes.md", "").commit();
    dir.run(&["update"]);
    dir.commit();
    dir.git(&["checkout", "-qb", "work"]);
    dir.write("entries.toml", dir.read("entries.toml").replace("a.example", "b.example"))
        .remove("encyclo.lock")
        .commit();
    assert_in_order(&markdown(&dir), &["### Settings", "`encyclo.lock`", "`repos.lab.url`", "`trust.authority`"]);
}
