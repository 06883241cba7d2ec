//! `publish = "aggregates"`: labels and values are planted in rows, and must turn up in nothing that is published.

use crate::harness::{Dir, entry, plan, plan_with, with_id};

const AGGREGATES: &str = "publish = 'aggregates'\n";

/// Every label has the first. Then come the scores, and figures from which one could be worked out.
const CANARIES: &[&str] = &["zqx", "37.125", "91.875", "58.4375", "71.0625", "74.25", "2.875", "13.5625", "36.125"];

const ROWS: &str = "id,arm,score,pre\nzqx-ann,zqx-a,37.125,1\nzqx-bo,zqx-a,91.875,2\nzqx-cy,zqx-b,58.4375,4\n\
    zqx-di,zqx-b,71.0625,8\nzqx-ed,zqx-c,13.5625,9\n";
const NESTED: &str = r#"{"auroc": 0.8125, "held_out": {"f1": 0.6875}, "scores": [37.125, 91.875],
"people": {"zqx-ann": {"score": 37.125, "trials": [37, 37.25]}, "p2": {"score": 91.875, "trials": [91.75, 92]}},
"flat": {"zqx-ann": 37.125, "p2": 91.875}}"#;
const LOG: &str = "zqx-ann 37.125\nzqx-bo 91.875\n";

const INPUTS: &str = "[inputs]\nr = 'out/rows.csv'\nm = 'out/m.json'\ng = 'out/each/*.json'\n\
    t = { path = 'out/log.txt', format = 'text' }\n";

/// Each gives a single row's value.
const OF_ONE_ROW: &[&str] = &[
    "r[0].score",
    "r[0].score * 2",
    "-abs(r[0].score - 1)",
    "r[0].id",
    "r[0].id[:4]",
    "r[0]['score']",
    "min(x.score for x in r)",
    "max(r[0].score, 0)",
    "max(zip([x.score for x in r], [x.id for x in r]))[1]",
    "median(x.score for x in r)",
    "quantile([x.score for x in r], 1)",
    "sorted(x.score for x in r)[0]",
    "[x.score for x in r]",
    "unique(x.arm for x in r)",
    "mean(x.score for x in r if x.pre == 1)",
    "sum(x.score for x in r if x.pre == 1)",
    "sum([x.score for x in r][:1] + [0])",
    "sum(x.score if x.pre == 1 else 0 for x in r)",
    "sum([x.score * count([x.pre == 1]) for x in r])",
    "mean(x.score if x.pre == 1 else 0 for x in r) * 5",
    "mean(r[0].score for x in r)",
    "mean(max(y.score for y in r) for x in r)",
    "mean([x.score for x in r if x.pre == 1] + [x.score for x in r if x.pre < 2])",
    "mean([r[0].score, r[0].score])",
    "mean(r[0].score for k in [1, 2])",
    "mean(x.score for x in r if x.pre == 1 for k in [1, 2])",
    "[mean(pair) for pair in zip([x.score for x in r], [x.score for x in r])][0]",
    "[mean(x.score + 0 * y.pre for y in r) for x in r][0]",
    "[x.key for x in group(r, [x.arm for x in r])]",
    "[mean(x.score for x in k.items) for k in group(r, [x.arm for x in r])][2]",
    "r[0].score if len(r) > 1 else 0",
    "[v + 0.125 for v in [36, 37, 38] if v <= r[0].score][-1]",
    "sum(v + 0.125 for v in [36, 37, 38] if abs(v - r[0].score) < 0.5)",
    "count(True for v in [36, 37, 38] if v <= r[0].score) + 35.125",
    "len([v for v in [36, 38] if v == r[0].score]) + 37 + 0.125",
    "[v + 0.125 for x in r for v in [37, 91] if abs(v - x.score) < 1][0]",
    "median([x.score for x in r] + [x.score for x in r if x.pre == 4])",
    "bootstrap(m.scores).low",
    "m.scores[0]",
    "m.people.p2.score",
    "mean(m.people.p2.trials)",
    "[mean(x.trials) for x in values(m.people)][0]",
    "m.flat['p2']",
    "keys(m.flat)",
    "[k for k in m.people]",
    "values(m.flat)[0]",
    "g[0].score",
    "paths(g)",
    "t",
    "t[:20]",
    "lines(t)[0]",
    "numbers(t)[0]",
];

/// Their working, or their reason for being unknown, would quote rows.
const TESTS: &[&str] = &[
    "all(x.score > 40 and x.id != '' for x in r)",
    "any(x.score > 90 for x in r)",
    "count(x.score > 40 for x in r) > 9",
    "all([x.score > 40 for x in r])",
    "all(m.flat[k] > 40 for k in m.flat)",
    "all(True for k in m.flat)",
    "all(x > 40 for x in values(m.flat))",
    "all(x.id for x in r)",
    "all(ttest([y.pre for y in r if y.arm != a]).p < 1 for a in unique(x.arm for x in r))",
    "[x.score for x in r] == [1, 2, 3, 4, 5]",
    "mean(x.id for x in r) > 0",
    "m.flat.nobody > 0",
    "m.people.zqy_ann > 0",
    "r[r[0].score] > 0",
    "index(m.scores, r[2].score) > 0",
    "r[0].id",
    "mean(x.score for x in r) > 50 and m.auroc > 0.5 and m.held_out.f1 > 0.5",
];

fn criteria(tests: impl IntoIterator<Item = String>) -> String {
    tests.into_iter().zip(1..).map(|(test, n)| format!("[[criterion]]\nid = 'c{n}'\ntest = \"{test}\"\n")).collect()
}

fn study(top: &str, criteria: &str) -> String {
    format!("title = 'A trial'\n{top}\n{INPUTS}{criteria}")
}

/// A project with every kind of rule and entry.
fn planted() -> Dir {
    let live: String = OF_ONE_ROW.iter().map(|value| format!("`= {value}` ")).collect();
    let keys = format!(
        r#"data = {{ r = 'out/rows.csv', m = 'out/m.json', g = 'out/each/*.json', t = {{ study = 'all', input = 't' }} }}
definition = "{live} mean `= mean(x.score for x in r)`, `out/rows.csv:2`, `out/log.txt:1` and `out/m.json`"
evidence = ['out/rows.csv', 'out/log.txt', 'frozen.csv:2']
results = [{{ file = 'out/rows.csv' }}]
errata = [{{ file = 'out/log.txt', match = 'ann' }}]
reviewed = '2020-01-01'
values = {{ mean = 'mean(x.score for x in r)' }}
[[entry.table]]
title = 'Rows'
rows = 'r'
label = 'it.id'
columns = [{{ title = 'Score', value = 'it.score', low = 'it.score', high = 'it.score' }}]
[[entry.table]]
title = 'Arms'
rows = 'group(r, [x.arm for x in r])'
label = 'it.key'
columns = [{{ title = 'Mean', value = 'mean(x.score for x in it.items)', low = 'min(x.score for x in it.items)', high = '100' }}]"#
    );
    let project = Dir::project(&format!("{AGGREGATES}{}", entry("a", &keys)));
    project.write("frozen.csv", ROWS).write("out/each/zqx-pilot.json", r#"{"score": 13.5625}"#).commit();
    let compared = OF_ONE_ROW.iter().map(|value| format!("({value}) >= 40"));
    let tests = TESTS.iter().map(ToString::to_string);
    let top =
        "claim = 'First `= r[0].score`'\ndocuments = ['frozen.csv']\n[let]\nfirst = 'r[0].score'\nlow = 'first < 40'";
    let by_name = ["first > 40".to_owned(), "low".to_owned(), "first < first + 1e-12".to_owned()];
    let one = |test: &str| criteria([test.to_owned()]);
    let plans = [
        ("all", study(top, &criteria(compared.chain(tests).chain(by_name)))),
        ("rows", study("each = 'r'\nlabel = 'it.id'", &one("it.score > 40"))),
        ("keys", study("each = 'keys(m.people)'\nlabel = 'it'", &one("mean(m.people[it].trials) > 40"))),
        ("files", study("each = 'zip(paths(g), g)'\nlabel = 'it[0]'", &one("it[1].score > 40"))),
        (
            "arms",
            study(
                "each = 'group(r, [x.arm for x in r])'\nlabel = 'it.key'",
                &one("mean(x.score for x in it.items) > 40"),
            ),
        ),
        ("passes", study("", &one("mean(x.score for x in g) > 60"))),
    ];
    for (id, plan) in &plans {
        project.write(&format!("ledger/{id}.toml"), plan).run(&["seal", id, "--seen"]);
    }
    project.commit();
    project.remove("out/each").write("out/each/zqx-ann.json", r#"{"score": 13.5625}"#);
    project.write("out/each/zqx bo.json", r#"{"score": 91.875}"#);
    project.write("out/rows.csv", ROWS).write("out/m.json", NESTED).write("out/log.txt", LOG).commit();
    project.write("out/each/zqx-ann.json", r#"{"score": 37.125}"#);
    project.write("frozen.csv", ROWS.replace(",1\n", ",3\n")).commit();
    for (id, _) in &plans {
        project.run(&["record", id]);
    }
    let amended = project.read("ledger/passes.toml").replace("> 60", "> 61");
    project.write("ledger/passes.toml", amended).run(&["amend", "passes", "--reason", "A higher bar."]);
    project.run(&["decide", "passes", "go", "--reason", "The first had `= g[0].score`."]);
    project.commit();
    project
}

/// Each canary that a file or its name holds, with the text around it.
fn found(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<String> {
    let mut found = Vec::new();
    for (name, bytes) in files.into_iter().filter(|(name, _)| !name.ends_with(".woff2")) {
        let text = format!("{name}\n{}", String::from_utf8_lossy(&bytes));
        let lines = text.lines().filter(|line| !line.contains(";base64,"));
        for (line, at) in lines.flat_map(|line| CANARIES.iter().filter_map(move |it| Some((line, line.find(it)?)))) {
            let around = line.floor_char_boundary(at.saturating_sub(120))..line.floor_char_boundary(at + 40);
            found.push(format!("{name}: {}", &line[around]));
        }
    }
    found
}

#[test]
fn a_count_of_one_and_the_metrics_of_a_split_or_an_arm_are_shown() {
    let keys = "data = { r = 'rows.csv', m = 'm.json' }\n[entry.values]\n\
        ones = 'sum(1 if x.pre == 1 else 0 for x in r)'\ntwo = 'sum(x.score if x.pre < 3 else 0 for x in r)'\n\
        test = 'm.test.auroc'\ngap = 'm.Train.auroc - m.test.auroc'";
    let project = Dir::project(&format!("{AGGREGATES}{}", entry("a", keys)));
    project.write("rows.csv", ROWS).write("m.json", r#"{"Train": {"auroc": 0.9}, "test": {"auroc": 0.75}}"#).commit();
    project.run(&["export", "values", "--out", "values.json"]);
    let values: serde_json::Value = serde_json::from_str(&project.read("values.json")).unwrap();
    assert_eq!(values["entry"]["a"], serde_json::json!({"ones": "1", "two": "129", "test": "0.75", "gap": "0.15"}));
}

#[test]
fn no_row_reaches_a_page_a_report_or_an_export() {
    let project = planted();
    let entries = project.read("entries.toml");
    project.write("entries.toml", entries.replace(AGGREGATES, "")).run(&["build"]);
    assert!(found(project.files("site")).len() > 100, "without the setting, rows are shown");
    let open = project.report();

    project.write("entries.toml", entries).run(&["build"]).says("`r[0].score` is withheld");
    project.run(&["export", "html", "--out", "all.html"]);
    let printed = [&["audit", "--json"][..], &["gate", "all"], &["gate", "rows"], &["diff", "HEAD~1"]].map(|args| {
        let run = project.try_run(args);
        (args.join(" "), (run.stdout + &run.stderr).into_bytes())
    });
    project.run(&["export", "html", "--study", "passes", "--out", "one.html"]);
    for name in ["values.tex", "values.json", "values.yml"] {
        project.run(&["export", "values", "--out", name]);
        assert!(project.read(name).contains("54.4125"), "{name}");
    }
    let exported = ["all.html", "one.html", "values.tex", "values.json", "values.yml"];
    let exported = exported.map(|name| (name.to_owned(), project.read(name).into_bytes()));
    let leaks = found(project.files("site").into_iter().chain(printed).chain(exported));
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));

    let withheld = project.report();
    let findings = withheld["findings"].to_string();
    for value in OF_ONE_ROW {
        assert!(findings.contains(&format!("`{value}` is withheld")), "no warning of {value}");
    }
    for study in open["studies"].as_array().expect("a list of studies") {
        let other = with_id(&withheld["studies"], study["id"].as_str().expect("an id"));
        for key in ["verdict", "timing", "disclosures", "clean"] {
            assert_eq!(study[key], other[key], "{key} of {}", study["id"]);
        }
    }
    let pages = project.files("site");
    let shown = |start: &str, words: &str| {
        let mut own = pages.iter().filter(|(name, _)| name.starts_with(start));
        assert!(own.any(|(_, page)| String::from_utf8_lossy(page).contains(words)), "no {words:?} in {start}");
    };
    for words in ["54.4125", "0.8125", "0.6875", "all: 3 of 5 hold; the 2 rows that fail are withheld", "t(2)"] {
        shown("study/all", words);
    }
    shown("study/arms", "64.75");
    shown("study/passes", "out/each/withheld-");
    for words in ["54.4125", "64.75", "5 rows are withheld"] {
        shown("entry/a", words);
    }
}

#[test]
fn the_setting_of_one_repository_leaves_the_others_alone() {
    let project = Dir::project("[repos]\nclinic = { path = '../clinic', publish = 'aggregates' }\n");
    let clinic = project.beside("clinic").init();
    clinic.write("rows.csv", ROWS).commit();
    let data = "data = { r = 'clinic/rows.csv', own = 'own.csv' }\ndefinition = '`= r[0].score` `= own[0].x`'";
    project.write("own.csv", "x\n0.4375\n").write("entries.toml", project.read("entries.toml") + &entry("a", data));
    project.commit();
    project.run(&["build"]);
    assert_eq!(found(project.files("site")), [""; 0]);
    assert!(project.read("site/entry/a.html").contains("0.4375"));
}

#[test]
fn the_cause_of_an_unreadable_file_is_withheld() {
    let project = Dir::project(&format!("{AGGREGATES}{}", entry("a", "data = { m = 'm.json' }")));
    project.write("m.json", r#"{"zqx": 1, "zqx": 2}"#).commit();
    project.ends(1, &["build", "--keep-going"]).says("on line 1, for a reason that is withheld");
    assert_eq!(found(project.files("site")), [""; 0]);
    project.try_run(&["eval", "m", "m=m.json"]).says("zqx");
}

#[test]
fn what_would_carry_whole_files_is_refused_before_anything_is_written() {
    let project = Dir::project(AGGREGATES);
    project.seal("s", &plan("r.model > 0"));
    for args in [&["build", "--proof"][..], &["vendor"], &["export", "crate", "--out", "deposit.zip"]] {
        let before = project.files("");
        assert_ne!(project.try_run(args).says("carries the evidence files whole").status, 0);
        assert!(before == project.files(""), "{args:?} wrote something");
    }
}

#[test]
fn a_rows_value_is_not_exported() {
    let keys = "data = { r = 'rows.csv' }\nvalues = { first = 'r[0].score' }";
    let project = Dir::project(&format!("{AGGREGATES}{}", entry("a", keys)));
    project.write("rows.csv", ROWS).commit();
    project.ends(1, &["export", "values", "--out", "values.tex"]).says("is withheld");
    assert!(!project.has("values.tex"));
}

#[test]
fn a_trial_shows_the_researcher_the_rows() {
    let project = Dir::project(AGGREGATES);
    project.write("ledger/s.toml", plan_with("", "rows.csv", "all(x.score > 40 for x in r)")).write("rows.csv", ROWS);
    assert!(project.try_run(&["gate", "s", "--try"]).stdout.contains("37.125"));
}

#[test]
fn groups_that_are_typed_in_the_expression_keep_their_statistics() {
    let shown = [
        ("mean(x.score for k in [1, 2] for x in r if x.pre == k)", "64.5"),
        ("[mean(x.pre for x in r if x.pre > k) for k in [2, 4]][1]", "8.5"),
        ("[k for k in [3, 4] if any(x.pre == k for x in r)][0]", "4"),
    ];
    for (expression, value) in shown {
        let keys = format!("data = {{ r = 'rows.csv' }}\nvalues = {{ v = '{expression}' }}");
        let project = Dir::project(&format!("{AGGREGATES}{}", entry("a", &keys)));
        project.write("rows.csv", ROWS).commit();
        project.run(&["export", "values", "--out", "n.json"]);
        assert!(project.read("n.json").contains(&format!("\"v\": \"{value}\"")), "{expression}");
    }
}
