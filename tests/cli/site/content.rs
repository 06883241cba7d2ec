//! What the pages of entries, studies and commits say.

use super::page::{Page, assert_whole, build};
use crate::harness::{BAD, Dir, GAIN, GOOD, RESULT, entry, plan, plan_with};

#[test]
fn an_empty_entry_has_every_section_in_order_and_each_says_none() {
    let project = Dir::project(&(entry("a", "") + &entry("b", "")));
    build(&project);
    let page = Page::of(&project, "entry/a.html");
    let sections = "definition equation conditions ledger first-stated measurements failures invariance \
                    machine-checked used-in related status";
    let sections: Vec<&str> = sections.split(' ').collect();
    assert_eq!(page.attributes("id").into_iter().filter(|id| sections.contains(id)).collect::<Vec<_>>(), sections);
    for section in sections {
        page.part(section).shows("none");
    }
    assert!(page.html.contains("<a rel=\"next\" href=\"../entry/b.html\">"));
    page.part("cite").shows(&project.git(&["rev-parse", "HEAD"]));
}

#[test]
fn a_study_sets_rule_value_distance_and_deciding_items_side_by_side() {
    let project = Dir::project("");
    project.seal("s", &(plan(GAIN) + "[[criterion]]\nid = 'runs'\ntest = 'all(x > 1 for x in r.runs)'\n"));
    project.record("s", r#"{"model": 0.62, "baseline": 0.6, "runs": [2, 0.25, 3]}"#);
    build(&project);
    let page = Page::of(&project, "study/s.html");
    page.part("criteria").shows(GAIN).shows("0.02 not ≥ 0.05").shows("short by 0.03").shows("runs[1]").shows("0.25");
    page.part("criteria").shows("0.02 against a bar of 0.05");
    page.part("verdict").shows("fail prospective").shows("not in what order they were done");
    Page::of(&project, "index.html").part("failed").shows("The model gains");
}

/// The working of one criterion for each test, on some evidence.
fn workings<const N: usize>(tests: [&str; N], evidence: &str) -> [Page; N] {
    let project = Dir::project("");
    let criterion = |(n, test)| format!("[[criterion]]\nid = 'c{n}'\ntest = '{test}'\n");
    project.seal("s", &(plan(tests[0]) + &tests.iter().enumerate().skip(1).map(criterion).collect::<String>()));
    project.record("s", evidence);
    build(&project);
    let page = Page::of(&project, "study/s.html");
    std::array::from_fn(|n| page.part(&format!("criterion-{}", n + 1)))
}

#[test]
fn a_comparison_is_printed_as_a_true_statement() {
    let cases = [
        ("r.x >= 1", "2 ≥ 1"),
        ("r.x <= 1", "2 not ≤ 1"),
        ("r.x > 2", "2 not > 2"),
        ("3 < r.x", "3 not < 2"),
        ("r.x == 3", "2 ≠ 3"),
        ("r.x != 2", "2 = 2"),
        ("r.x in [1]", "2 not in [1]"),
        ("r.x not in [2]", "2 in [2]"),
    ];
    for (working, (_, statement)) in workings(cases.map(|(test, _)| test), r#"{"x": 2}"#).iter().zip(cases) {
        working.shows(statement);
    }
}

#[test]
fn only_a_pass_folds_its_deciding_items_away_or_goes_without_a_plot() {
    let tests = ["all(x > 0 for x in r)", "all(x > 9 for x in r)", "r[0] == 1", "r[0] == 2"];
    let [all_pass, all_fail, equal, unequal] = workings(tests, "[1, 2, 3, 4, 5]");
    assert!(all_pass.html.contains("<summary>all:") && !all_fail.html.contains("<summary>all:"));
    all_pass.shows("r[4]");
    equal.lacks("against a bar");
    unequal.shows("1 against a bar of 2");
}

#[test]
fn a_verdict_that_is_neither_pass_nor_fail_is_explained_on_the_card() {
    let cases = [
        ("[[criterion]]\nid = 'sane'\nrole = 'validity'\ntest = 'r.model > 9'\n", BAD, "A validity criterion failed"),
        ("", "{}", "could not be applied in full"),
        ("fails_if = 'r.model < 0'\n", BAD, "between the bar for passing and the bar for failing"),
    ];
    for (more, evidence, meaning) in cases {
        let project = Dir::project("");
        project.seal("s", &(plan(GAIN) + more));
        project.record("s", evidence);
        build(&project);
        Page::of(&project, "study/s.html").part("verdict").shows(meaning);
    }
}

#[test]
fn the_criteria_that_were_missed_and_the_commit_are_named_wherever_a_study_is_summed_up() {
    let project = Dir::project(&entry("a", "studies = ['s']"));
    let more = "[[criterion]]\nid = 'sane'\nrole = 'validity'\ntest = 'r.model < 1'\n\
                [[criterion]]\nid = 'aside'\nrole = 'report'\ntest = 'r.model > 1'\n";
    project.seal("s", &(plan(GAIN) + more));
    let measured = format!("measured at {}", &project.record("s", BAD)[..7]);
    build(&project);
    for path in ["index.html", "ledger.html"] {
        Page::of(&project, path).shows(&format!("1 of 2 criteria met (not met: gain), {measured}"));
    }
    Page::of(&project, "entry/a.html").part("ledger").shows(&measured);
    let card = Page::of(&project, "study/s.html").part("verdict");
    card.shows("fail gain").shows("pass sane (validity)").lacks("aside");
    Page::of(&project, "study/s.html").part("criterion-1").shows(GAIN);
}

#[test]
fn a_criterion_is_summed_up_by_its_least_favourable_subject() {
    let project = Dir::project("");
    project.seal("s", &plan_with("each = 'r'\nneed_subjects = 2", RESULT, "it > 0"));
    project.record("s", "[1, -1, 1]");
    build(&project);
    Page::of(&project, "index.html").part("passed").shows("2 of 3 subjects passed (not met: gain)");
    Page::of(&project, "study/s.html").part("verdict").shows("fail gain").shows("2 of 3 subjects passed, and 2 must");
}

#[test]
fn a_verdict_names_its_attempt_wherever_it_is_shown() {
    let project = Dir::project(&entry("a", "studies = ['s']"));
    project.seal("s", &plan(GAIN));
    project.seal("t", &plan("r.model > 0"));
    project.record("s", "{}");
    let commit = project.record("s", GOOD);
    project.run(&["record", "t"]);
    project.record("s", BAD);
    build(&project);
    let commit = format!("commit/{commit}.html");
    for path in ["index.html", "ledger.html", "entry/a.html", "study/s.html", "study/t.html", &commit] {
        Page::of(&project, path).shows("pass, with disclosures attempt 2 of 3");
    }
    Page::of(&project, "study/s.svg").shows("pass, attempt 2 of 3");
    Page::of(&project, "study/s.html").part("verdict").shows("later-failure");
}

#[test]
fn a_study_shows_its_whole_history() {
    let project = Dir::project("");
    project.write("plan.md", "We expect a gain.\n").commit();
    let with_bar = |test| plan_with("documents = ['plan.md']", RESULT, test);
    project.seal("s", &with_bar(GAIN));
    let hidden = project.write(RESULT, r#"{"model": 0.5, "baseline": 0.6}"#).commit();
    project.record("s", BAD);
    project.write("ledger/s.toml", with_bar("r.model > r.baseline")).run(&["amend", "s", "--reason", "Too strict."]);
    project.run(&["decide", "s", "no-go", "--reason", "It fell short.", "--then", "Gather more data."]);
    project.write("plan.md", "We expect any gain.\n").commit();
    build(&project);
    let page = Page::of(&project, "study/s.html");
    page.part("row-3").shows("Too strict.").shows(&format!("− {GAIN}")).shows("+ r.model > r.baseline");
    page.part("row-4").shows("no-go").shows("Gather more data.").shows("Made on row 2");
    page.part("grid").shows("fail counts pass");
    page.part("unrecorded").shows(&format!("fail {RESULT} at {}", &hidden[..7]));
    page.part("edits").shows("− We expect a gain.").shows("+ We expect any gain.");
}

#[test]
fn gates_stand_in_sequence_with_their_decisions() {
    let project = Dir::project("");
    project.seal("z", &plan(GAIN).replace("The model gains", "First gate"));
    project.seal("a", &plan_with("after = ['z']", "later.json", GAIN));
    project.record("z", GOOD);
    project.run(&["decide", "z", "go", "--reason", "It cleared the bar."]);
    build(&project);
    for path in ["stages.html", "study/a.html", "index.html"] {
        Page::of(&project, path)
            .shows("First gate pass go")
            .shows("The model gains pending no decision after First gate");
    }
}

#[test]
fn a_failure_is_named_on_what_rests_on_it() {
    let project = Dir::project(&(entry("a", "studies = ['s']") + &entry("b", "depends_on = ['a']")));
    project.seal("s", &plan(GAIN));
    let commit = project.record("s", BAD);
    build(&project);
    assert_eq!(Page::of(&project, "entry/a.html").part("failures").follow(&project).path, "study/s.html");
    let page = Page::of(&project, "entry/b.html");
    page.part("failures").shows("About a");
    page.part("dependencies").shows("About afail").shows("rests on a failure");
    Page::of(&project, &format!("commit/{commit}.html")).shows("About a").shows("About b");
}

#[test]
fn a_table_has_intervals_a_plot_and_words_for_a_row_that_is_unknown() {
    let table = "data = { m = 'm.json' }\n[[entry.table]]\ntitle = 'Systems'\nrows = 'm'\nlabel = 'it.name'\n\
                 pending = 'running'\ncolumns = [{ title = 'F1', value = 'it.x', low = 'it.a', high = 'it.b', digits = 1 }]";
    let project = Dir::project(&entry("a", table));
    project.write("m.json", r#"[{"name": "small", "x": 41.26, "a": 40.01, "b": 42.5}, {"name": "large"}]"#).commit();
    build(&project);
    let measurements = Page::of(&project, "entry/a.html").part("measurements");
    measurements.shows("41.3 [40.0, 42.5]").shows("large running").shows("F1: small 41.3, from 40.0 to 42.5");
}

#[test]
fn footnotes_of_different_texts_stay_apart() {
    let project = Dir::project(&entry("a", "conditions = [\"A[^1]\\n\\n[^1]: x\", \"A[^1]\\n\\n[^1]: x\"]"));
    build(&project);
    assert_eq!(Page::of(&project, "entry/a.html").part("conditions").attributes("id").len(), 3);
}

#[test]
fn errors_are_shown_on_the_pages_when_the_build_keeps_going() {
    let project = Dir::project(&(entry("a", "definition = 'See [[nowhere]].'") + &entry("b", "")));
    project.ends(1, &["build", "--keep-going"]);
    assert_whole(&project, "site");
    Page::of(&project, "entry/a.html").shows("link-unknown").shows("entries.toml:");
    Page::of(&project, "entry/b.html").shows("built with 1 error").lacks("link-unknown");
}

#[test]
fn long_lists_are_paged_and_lose_nothing() {
    let long = "word ".repeat(200);
    let one = |n| format!("[[entry]]\nid = 'e{n}'\ntitle = '{long}{n}.'\nstudies = ['s']\ndepends_on = ['hub']\n");
    let project = Dir::project(&(entry("hub", "") + &(0..600).map(one).collect::<String>()));
    project.seal("s", &plan_with("each = 'r'\nlabel = 'it.name'", RESULT, "it.x > 0"));
    let subjects: Vec<String> =
        (0..3000).map(|n| format!("{{\"name\": \"subject-{n}.\", \"x\": {}}}", 2999 - n)).collect();
    project.record("s", &format!("[{}]", subjects.join(",\n")));
    build(&project);
    let files = project.files("site");
    assert!(files.iter().all(|(path, bytes)| !path.ends_with(".html") || bytes.len() < 1_000_000));
    let count = |stem: &str, words: &str| -> usize {
        let pages = files.iter().filter(|(path, _)| path.starts_with(stem));
        pages.map(|(_, bytes)| String::from_utf8_lossy(bytes).matches(words).count()).sum()
    };
    assert!(project.has("site/index~2.html"));
    assert_eq!(
        [count("index", &long), count("study/s~entries", &long), count("entry/hub~links", &long)],
        [600, 600, 1200]
    );
    assert_eq!(count("study/s~row-2", "class=\"outcome\""), 3000);
    Page::of(&project, "study/s.html").part("criteria").shows("subject-2999. fail");
}
