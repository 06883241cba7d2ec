//! No page says what is false, and whatever is cut short keeps the bad news.

use super::page::{Page, build};
use crate::harness::{BAD, Dir, GAIN, GOOD, RESULT, entry, plan, plan_with};

pub fn amend(project: &Dir, plan: &str) {
    project.write("ledger/s.toml", plan).run(&["amend", "s", "--reason", "Reworked."]);
    project.commit();
}

/// The text of each drawing on a page.
fn drawings(page: &Page) -> Vec<&str> {
    page.html.split("role=\"img\">").skip(1).filter_map(|rest| rest.split("</title>").next()).collect()
}

#[test]
fn a_verdict_is_listed_with_the_words_that_were_judged() {
    let project = Dir::project(&entry("a", "studies = ['s']"));
    project.seal("s", &plan_with("claim = 'A small gain.'", RESULT, GAIN));
    project.record("s", GOOD);
    amend(&project, &plan_with("claim = 'A vast gain.'", RESULT, GAIN).replace("model gains", "model triumphs"));
    build(&project);
    for path in ["index.html", "ledger.html", "entry/a.html"] {
        let page = Page::of(&project, path);
        page.shows("The model gains").shows("A small gain.").shows("later wording: The model triumphs. A vast gain.");
    }
}

#[test]
fn a_number_in_a_row_is_the_one_that_its_writer_saw() {
    let project = Dir::project("");
    project.seal("s", &plan(GAIN));
    project.record("s", BAD);
    project.run(&["decide", "s", "no-go", "--reason", "Only `= r.model`."]);
    project.run(&["correct", "s", "--reason", "The `= r.model` was a slip.", "--retract", "2"]);
    project.record("s", GOOD);
    project.run(&["decide", "s", "go", "--reason", "Now `= r.model`."]);
    build(&project);
    let page = Page::of(&project, "study/s.html");
    page.part("row-3").shows("Only 0.62.").shows("in the name of").shows("by its writer");
    page.part("row-4").shows("The 0.62 was a slip.");
    page.part("row-6").shows("Now 0.81.");
}

#[test]
fn a_crowded_plot_keeps_the_miss() {
    let project = Dir::project("");
    let test = "it > -9 and it > -8 and it > -7 and it > 0";
    project.seal("s", &plan_with("each = 'r'", RESULT, test));
    project.record("s", &format!("[{}-1]", "1, ".repeat(49)));
    build(&project);
    let page = Page::of(&project, "study/s.html");
    page.shows("-1 against a bar of 0.").shows("10 more not drawn").shows("1 more comparison not drawn");
}

#[test]
fn tests_that_differ_never_share_a_plot() {
    let project = Dir::project("");
    project.seal("s", &plan(GAIN));
    project.record("s", BAD);
    amend(&project, &plan("r.seconds < 90"));
    project.record("s", r#"{"model": 0.5, "baseline": 0.6, "seconds": 77}"#);
    build(&project);
    let page = Page::of(&project, "study/s.html");
    let holding: Vec<_> = drawings(&page).iter().map(|text| (text.contains("0.02"), text.contains("77"))).collect();
    assert_eq!(holding, [(true, false), (false, true)]);
}

#[test]
fn a_fixed_input_is_the_bar_for_evidence_but_not_for_a_constant() {
    let project = Dir::project("");
    let commit = project.write("old.json", r#"{"best": 0.9}"#).commit();
    let inputs = format!("[inputs]\nold = 'old.json@{commit}'");
    let second = "[[criterion]]\nid = 'sane'\ntest = '0.5 < old.best'\n";
    project.seal("s", &(plan("old.best < r.model").replace("[inputs]", &inputs) + second));
    project.record("s", GOOD);
    build(&project);
    Page::of(&project, "study/s.html").shows("short by 0.09").shows("0.9 against a bar of 0.5");
}

#[test]
fn only_a_gap_in_a_table_reads_as_still_running() {
    let table = |value: &str| {
        format!(
            "data = {{ m = 'm.json' }}\n[[entry.table]]\ntitle = 'T'\nrows = 'm'\ncolumns = [{{ title = 'C', value = '{value}' }}]"
        )
    };
    let project = Dir::project(&(entry("a", &table("1 / it.x")) + &entry("b", &table("it.typo"))));
    project.write("m.json", r#"[{"x": 2}, {"x": NaN}, {"x": 0}, {}, {"x": null}]"#).commit();
    build(&project);
    let page = Page::of(&project, "entry/a.html");
    page.shows("2 unknown").shows("is NaN").shows("3 unknown").shows("4 still running 5 still running");
    Page::of(&project, "entry/b.html").lacks("still running").shows("In every row, `it.typo` is missing.");
}

#[test]
fn a_computed_value_leads_to_its_file_and_admits_to_more_reads() {
    let project = Dir::project(&entry("a", "data = { m = 'm.json' }\ndefinition = '`= m[1]` of `= sum(m)`'"));
    project.write("m.json", "[1,\n2, 3, 4, 5, 6, 7, 8, 9, 10]").commit();
    build(&project);
    let definition = Page::of(&project, "entry/a.html").part("definition");
    let anchors: Vec<&str> = definition.attributes("href").iter().map(|href| definition.resolve(href).1).collect();
    assert_eq!(anchors, ["L2", ""]);
    assert!(definition.attributes("data-preview")[1].ends_with("there may be more."));
}

#[test]
fn nothing_is_pending_on_a_withdrawn_study() {
    let project = Dir::project(&entry("a", "data = { r = { study = 's', input = 'r' } }\ndefinition = '`= r.model`'"));
    project.seal("s", &plan(GAIN));
    project.run(&["withdraw", "s", "--reason", "No funds."]);
    build(&project);
    Page::of(&project, "entry/a.html").part("definition").shows("withdrawn").lacks("pending");
}

#[test]
fn a_mixed_claim_outranks_a_pass() {
    let project =
        Dir::project(&format!("[[claims]]\nfile = 'c.md'\n{}", entry("a", "studies = ['s']\nledger = ['C-1']")));
    project
        .write("c.md", "| id | claim | class |\n|-|-|-|\n| C-1 | It scales. | [demonstrated], failed once |\n")
        .commit();
    project.seal("s", &plan(GAIN));
    project.record("s", GOOD);
    build(&project);
    Page::of(&project, "entry/a.html").part("status").shows("claim mixed");
}

#[test]
fn a_crowded_graph_keeps_the_failure() {
    let ids: Vec<String> = (0..10).map(|n| format!("e{n}")).collect();
    let below: String = ids.iter().map(|id| entry(id, if id == "e9" { "studies = ['s']" } else { "" })).collect();
    let project = Dir::project(&(entry("top", &format!("depends_on = {ids:?}")) + &below));
    project.seal("s", &plan(GAIN));
    project.record("s", BAD);
    build(&project);
    Page::of(&project, "entry/top.html").part("dependencies").shows("About e9fail").shows("2 more not drawn");
}

/// A built project whose frozen document was edited.
fn edited(text: impl Fn(&str) -> String) -> Dir {
    let project = Dir::project("");
    project.write("plan.md", text("high")).commit();
    project.seal("s", &plan_with("documents = ['plan.md']", RESULT, GAIN));
    project.write("plan.md", text("low")).commit();
    build(&project);
    project
}

#[test]
fn a_change_at_the_end_of_a_long_line_is_marked() {
    let project = edited(|bar| format!("{}{bar}\n", "and so on ".repeat(3000)));
    assert!(Page::of(&project, "study/s.html").html.contains("<mark>low</mark>"));
}

#[test]
fn the_whole_of_a_long_difference_can_be_reached() {
    let project = edited(|bar| (1..=3000).map(|n| format!("Step {n} has a {bar} bar.\n")).collect());
    let edits = Page::of(&project, "study/s.html").part("edits");
    edits.lacks("Step 3000 has a low bar.").shows("See the whole difference");
    assert!(edits.attributes("href").contains(&"../study/s~edit-1.html"));
    assert!(Page::of(&project, "study/s~edit-1.html").attributes("href").contains(&"../study/s~edit-1~2.html"));
    Page::of(&project, "study/s~edit-1~2.html").shows("+ Step 3000 has a low bar.");
}
