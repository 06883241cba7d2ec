//! Every part of the site tells a clean pass from any other.

use super::page::{Page, build, publishes};
use crate::harness::{BAD, Dir, GAIN, GOOD, RESULT, entry, plan, plan_with};

/// A project whose entry `a` shows the study `s`, and whose entry `b` rests on `a`.
fn project() -> Dir {
    let entries = entry("a", "studies = ['s']") + &entry("b", "depends_on = ['a']");
    Dir::project(&format!("base_url = 'https://example.org/'\n{entries}"))
}

/// Each file that shows the verdict of `s`, whose evidence is in `commit`.
fn surfaces(project: &Dir, commit: &str) -> Vec<Page> {
    build(project);
    project.run(&["export", "html", "--out", "site/all.html"]);
    let commit = format!("commit/{commit}.html");
    let pages = ["index.html", "ledger.html", "entry/a.html", "entry/b.html", "study/s.html", "all.html", &commit];
    pages.into_iter().chain(["study/s.svg", "feed.xml"]).map(|path| Page::of(project, path)).collect()
}

#[test]
fn a_clean_pass_is_never_qualified() {
    let project = project();
    project.seal("s", &plan(GAIN));
    let commit = project.record("s", GOOD);
    // The one-file edition holds the legend, which shows both marks.
    for page in surfaces(&project, &commit).iter().filter(|page| page.path != "all.html") {
        page.shows("pass").lacks("with disclosures").lacks("✓*");
        assert!(!page.html.contains("qualified"), "{}", page.path);
    }
    Page::of(&project, "index.html").shows("1 passed, clean");
    Page::of(&project, "study/s.html").part("verdict").shows("A clean pass");
}

#[test]
fn a_pass_with_a_disclosure_has_its_own_words_and_shape_everywhere() {
    let project = project();
    project.seal("s", &plan(GAIN));
    project.write(RESULT, BAD).commit();
    let commit = project.record("s", GOOD);
    for page in surfaces(&project, &commit) {
        page.shows("pass, with disclosures");
        let has_shape = page.attributes("class").iter().any(|class| class.ends_with("pass qualified"));
        assert!(has_shape || !page.path.ends_with(".html"), "{}", page.path);
    }
    Page::of(&project, "study/s.svg").shows("✓*").shows("unrecorded-result");
    Page::of(&project, "index.html").shows("1 passed, with disclosures").lacks("clean");
    Page::of(&project, "study/s.html").lacks("clean");
    assert!(Page::of(&project, "feed.xml").attributes("term").contains(&"unrecorded-result"));
    assert!(publishes(&project, r#"["pass qualified","pass, with disclosures"],"disclosures":["unrecorded-result"]"#));
}

#[test]
fn a_retrospective_pass_says_so_everywhere() {
    let project = project();
    project.write(RESULT, GOOD).write("ledger/s.toml", plan(GAIN)).commit();
    project.run(&["seal", "s", "--seen"]);
    project.record("s", GOOD);
    let commit = project.study("s")["results"][0]["inputs"]["r"]["commit"].as_str().unwrap().to_owned();
    for page in surfaces(&project, &commit) {
        page.shows("pass, retrospective");
    }
}

#[test]
fn a_clean_pass_does_not_hide_another_on_the_same_entry() {
    let project = Dir::project(&entry("a", "studies = ['first', 's']"));
    project.seal("first", &plan_with("", "other/first.json", "r.x > 0"));
    project.write("other/first.json", "{\"x\": 1}").commit();
    project.run(&["record", "first"]);
    project.seal("s", &plan(GAIN));
    project.write(RESULT, BAD).commit();
    project.record("s", GOOD);
    build(&project);
    Page::of(&project, "entry/a.html").part("status").shows("pass, with disclosures");
    Page::of(&project, "index.html").shows("1 passed, clean").shows("1 passed, with disclosures");
}

#[test]
fn a_passing_rerun_of_a_failed_study_is_not_announced_as_its_verdict() {
    let project = project();
    project.seal("s", &plan(GAIN));
    project.record("s", BAD);
    project.record("s", GOOD);
    build(&project);
    Page::of(&project, "feed.xml").shows("pass, attempt 2 of 2, not the study's verdict");
}

#[test]
fn an_amended_title_does_not_stand_alone_over_an_old_pass() {
    let project = project();
    project.seal("s", &plan(GAIN));
    project.record("s", GOOD);
    project.write("ledger/s.toml", plan(GAIN).replace("The model gains", "The model always wins"));
    project.run(&["amend", "s", "--reason", "A better title."]);
    project.commit();
    build(&project);
    Page::of(&project, "study/s.html").part("verdict").shows("The model gains").shows("a later amendment");
    Page::of(&project, "entry/a.html").shows("The model gains pass, amended since");
    Page::of(&project, "feed.xml").shows("The model gains: result (pass");
}
