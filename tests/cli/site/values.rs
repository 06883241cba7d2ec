//! `export values`.

use serde_json::{Value, json};

use crate::harness::{BAD, Dir, GAIN, GOOD, RESULT, entry, plan, plan_with};

const FILES: [&str; 3] = ["numbers.tex", "numbers.json", "_variables.yml"];
const DATA: &str = "data = { r = { study = 's', input = 'r' } }";

fn with_values(values: &str) -> String {
    entry("a", &format!("{DATA}\nvalues = {{ {values} }}"))
}

fn scored(entries: &str, evidence: &str) -> Dir {
    let dir = Dir::project(entries);
    dir.seal("s", &plan(GAIN));
    dir.record("s", evidence);
    dir
}

fn export(file: &str) -> [&str; 4] {
    ["export", "values", "--out", file]
}

fn check(file: &str) -> [&str; 5] {
    ["export", "values", "--out", file, "--check"]
}

#[test]
fn a_number_for_the_paper_that_changes_is_in_the_diff() {
    let dir = scored(&with_values("model = 'r.model :.1%'"), GOOD);
    dir.write("entries.toml", with_values("model = 'r.model + 0.1 :.1%'"));
    assert_eq!(dir.run(&["diff", "HEAD", "--json"]).json()["entries"][0]["parts"], json!(["values"]));
}

#[test]
fn a_pass_that_is_not_clean_is_told_in_every_format() {
    let dir = Dir::project(&with_values("model = 'r.model :.1%'"));
    dir.write(RESULT, GOOD).commit();
    dir.write("ledger/s.toml", plan(GAIN)).run(&["seal", "s", "--seen"]);
    dir.record("s", GOOD);
    for file in FILES {
        dir.run(&export(file));
        assert!(dir.read(file).contains("pass, retrospective"), "{file}");
    }
    let values: Value = serde_json::from_str(&dir.read("numbers.json")).unwrap();
    let study = &values["study"]["s"];
    assert_eq!(values["entry"], json!({ "a": { "model": "81.0%" } }));
    assert_eq!(
        json!([study["verdict"], study["clean"], study["disclosures"]]),
        json!(["pass", false, ["not-prospective"]])
    );
}

#[test]
fn the_check_names_what_differs_and_ignores_how_a_file_is_saved() {
    for file in FILES {
        let dir = Dir::project(&with_values("model = 'r.model', old = '1'"));
        dir.write("protocol.md", "One.\n").commit();
        dir.seal("s", &plan_with("documents = ['protocol.md']", RESULT, GAIN));
        dir.write("protocol.md", "Two.\n").record("s", BAD);
        dir.ends(1, &check(file)).says("does not exist");
        dir.run(&export(file));
        let saved = format!("\u{feff}{}", dir.read(file).replace('\n', "\r\n"));
        dir.write(file, &saved).commit();
        dir.run(&check(file));
        dir.write("entries.toml", dir.read("entries.toml").replace("'r.model', old", "'r.baseline', new"));
        let run = dir.ends(1, &check(file));
        run.says("stale: entry.a.model").says("missing: entry.a.new").says("left over: entry.a.old");
        assert!(!run.stderr.contains("study.s") && dir.read(file) == saved);
        dir.run(&export(file));
        dir.run(&check(file));
    }
}

#[test]
fn a_value_that_is_not_known_stops_the_export_and_not_the_build() {
    let dir = scored(&with_values("typo = 'r.modle', broken = '1 +', empty = 'r.none'"), "{\"none\": null}");
    dir.ends(1, &export("n.tex")).says("entry.a.typo").says("entry.a.broken").says("entry.a.empty");
    assert!(!dir.has("n.tex"));
    dir.run(&["build"]);
    let waiting = Dir::project(&with_values("model = 'r.model'"));
    waiting.seal("s", &plan(GAIN));
    waiting.ends(1, &export("n.json")).says("entry.a.model").says("no confirmatory result");
}

#[test]
fn two_values_cannot_share_a_key() {
    let dir = Dir::project(&(entry("a", "values = { 'b.c' = '1' }") + &entry("a.b", "values = { c = '2' }")));
    dir.ends(1, &export("n.tex")).says("entry.a.b.c");
}

#[test]
fn only_an_earlier_export_is_replaced() {
    let dir = scored(&with_values("model = 'r.model'"), GOOD);
    dir.run(&export("_variables.yml"));
    let extended = dir.read("_variables.yml") + "journal: Nature\n";
    let own =
        [("paper.tex", "\\documentclass{article}"), ("_variables.yml", &extended), ("own.json", "{}"), (RESULT, GOOD)];
    for (file, text) in own {
        let refusal = dir.write(file, text).ends(1, &export(file)).stderr;
        assert_eq!(dir.ends(1, &check(file)).stderr, refusal);
        assert_eq!(dir.read(file), text);
    }
    dir.remove(RESULT).ends(1, &export(RESULT)).says("is evidence");
    dir.ends(2, &export("entries.toml"));
    dir.ends(2, &["export", "html", "--out", "all.html", "--check"]);
}

#[test]
fn no_single_row_is_exported_under_aggregates() {
    let table = "[[entry.table]]\nrows = 'r'\ncolumns = [{ value = 'it.score' }]\n";
    let dir = Dir::project(&format!("publish = 'aggregates'\n{}{table}", with_values("one = 'r[0].score'")));
    dir.seal("s", &plan("len(r) > 1"));
    dir.record("s", "[{\"score\": 37.125}, {\"score\": 91.875}]");
    dir.ends(1, &export("n.tex")).says("entry.a.one").says("withheld");
    dir.write("entries.toml", dir.read("entries.toml").replace("r[0].score", "mean(x.score for x in r)"));
    dir.run(&export("n.tex"));
    assert!(dir.read("n.tex").contains("64.5") && !dir.read("n.tex").contains("37.1"));
}

#[test]
fn a_row_that_is_pending_on_the_site_is_pending_in_the_paper() {
    let table = "[[entry.table]]\ntitle = 'T'\nrows = 'r.rows'\ncolumns = [{ title = 'V', value = 'it.v', low = '7', high = '8' }]";
    let dir = scored(&entry("a", &format!("{DATA}\n{table}")), r#"{"rows": [{"v": 7.5}, {"v": null}]}"#);
    dir.run(&export("n.tex"));
    assert_eq!(["[7, 8]", "still running"].map(|words| dir.read("n.tex").matches(words).count()), [1, 1]);
}

fn quoting(definition: &str, value: &str) -> String {
    entry("a", &format!("data = {{ d = {{ study = 's', let = '{definition}' }} }}\nvalues = {{ v = '{value}' }}"))
}

fn exported(dir: &Dir) -> Value {
    dir.run(&export("n.json"));
    serde_json::from_str::<Value>(&dir.read("n.json")).unwrap()["entry"]["a"]["v"].clone()
}

#[test]
fn a_let_is_quoted_from_the_rule_that_gave_the_verdict() {
    let rule = |base: &str| format!("{}\n[let]\nbase = '{base}'\ngain = 'r.model - base'\n", plan("gain > 0.05"));
    let dir = Dir::project(&quoting("gain", "d :.2f"));
    dir.seal("s", &rule("r.baseline"));
    dir.ends(1, &export("n.json")).says("entry.a.v");
    dir.record("s", BAD);
    assert_eq!(exported(&dir), "0.02");
    dir.write("ledger/s.toml", rule("0")).run(&["amend", "s", "--reason", "Too late."]);
    dir.commit();
    assert_eq!(exported(&dir), "0.02");
    assert_eq!(dir.report()["entries"][0]["studies"], json!(["s"]));
    dir.write("entries.toml", quoting("gian", "d")).ends(1, &["audit"]).says("link-unknown").says("`gain`");
    dir.write("entries.toml", quoting("gain', input = 'r", "d")).ends(1, &["audit"]).says("cannot go together");
}

#[test]
fn a_let_that_cannot_be_quoted_says_why() {
    let lets = "[let]\nown = 'r.model - it'\nowl = 'r.model'\n";
    let rule = |test: &str| format!("each = '[0, 0.1]'\n{}\n{lets}", plan(test));
    let dir = Dir::project("");
    dir.seal("s", &rule("own > 0"));
    dir.record("s", GOOD);
    dir.write("ledger/s.toml", rule("own > late") + "late = 'r.baseline'\n").run(&["amend", "s", "--reason", "Late."]);
    dir.commit();
    for (name, why) in [("own", "for each subject"), ("owl", "does not use it"), ("late", "not in the sealed rule")] {
        dir.write("entries.toml", quoting(name, "d")).ends(1, &["audit"]).says(why);
    }
}

#[test]
fn a_quoted_let_names_every_file_that_it_read() {
    let dir = Dir::project(&entry("a", "data = { d = { study = 's', let = 'gain' } }\ndefinition = '`= d`'"));
    let pinned = dir.write("base.json", "{\"score\": 0.5}").commit();
    let rule = plan("gain > 0").replace("[inputs]\n", &format!("[inputs]\nbase = 'base.json@{pinned}'\n"));
    dir.seal("s", &format!("{rule}\n[let]\nown = 'r.model'\ngain = 'own - base.score'\n"));
    dir.record("s", GOOD);
    dir.run(&["build"]);
    let page = dir.read("site/entry/a.html");
    let link = page.split("<a class=\"live\"").nth(1).and_then(|rest| rest.split("</a>").next()).unwrap();
    assert!(["base.json", RESULT, "model: 0.81", "score: 0.5"].iter().all(|part| link.contains(part)), "{link}");
}

#[test]
fn a_let_that_is_one_row_is_withheld_under_aggregates() {
    let entries = |name, value| format!("[site]\npublish = 'aggregates'\n{}", quoting(name, value));
    let dir = Dir::project("");
    let lets = "[let]\nscores = '[x.score for x in r]'\nfirst = 'scores[0]'\n";
    dir.seal("s", &format!("{}\n{lets}", plan("first > 0")));
    dir.record("s", "[{\"score\": 37.125}, {\"score\": 91.875}]");
    for (name, value) in [("first", "d"), ("scores", "d[1]")] {
        dir.write("entries.toml", entries(name, value)).ends(1, &export("n.json")).says("withheld");
    }
    assert_eq!(exported(dir.write("entries.toml", entries("scores", "mean(d)"))), "64.5");
}

#[test]
fn a_row_that_two_lets_hold_is_still_one_row() {
    let data = "data = { every = { study = 's', let = 'scores' }, high = { study = 's', let = 'high' } }";
    let keys = format!("{data}\nvalues = {{ v = 'median(every + high)' }}");
    let dir = Dir::project(&format!("publish = 'aggregates'\n{}", entry("a", &keys)));
    let lets = "[let]\nscores = '[x.score for x in r]'\nhigh = '[x.score for x in r if x.score > 0]'\n";
    dir.seal("s", &format!("{}\n{lets}", plan("mean(scores) > 0 and len(high) > 0")));
    dir.record("s", "[{\"score\": 1.5}, {\"score\": 2.5}, {\"score\": 4.5}]");
    dir.ends(1, &export("n.json")).says("withheld");
}
