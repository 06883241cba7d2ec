//! Redirects, the feed, the sitemap, badges and the one-file edition.

use super::page::{Page, assert_whole, build};
use crate::harness::{BAD, Dir, GAIN, entry, plan};

#[test]
fn a_former_id_leads_to_the_entry() {
    let project = Dir::project(&format!("base_url = 'https://example.org/x/'\n{}", entry("now", "was = ['then']")));
    build(&project);
    let page = Page::of(&project, "entry/then.html");
    assert!(page.attributes("content").contains(&"0; url=../entry/now.html"));
    assert!(page.attributes("href").contains(&"https://example.org/x/entry/now.html"));
    Page::of(&project, "sitemap.xml").shows("https://example.org/x/entry/now.html").lacks("then");
}

#[test]
fn the_feed_has_an_item_for_each_row_and_needs_an_address() {
    let project = Dir::project("");
    project.seal("s", &plan(GAIN));
    project.record("s", BAD);
    project.run(&["withdraw", "s", "--reason", "The rig was \u{1} < broken."]);
    build(&project);
    assert!(!project.has("site/feed.xml") && !project.has("site/sitemap.xml"));
    Page::of(&project, "study/s.svg").shows("withdrawn (fail)");

    project.write("entries.toml", project.read("entries.toml") + "base_url = 'https://example.org/x'\n");
    build(&project);
    let feed = Page::of(&project, "feed.xml");
    feed.shows("result (fail)").shows("The rig was \u{fffd} < broken.");
    let rows: Vec<&str> = feed
        .attributes("href")
        .into_iter()
        .filter_map(|href| href.split_once("/x/study/s.html#"))
        .map(|(_, row)| row)
        .collect();
    assert_eq!(rows, ["row-3", "row-2", "row-1"]);
}

#[test]
fn the_one_file_edition_holds_everything_and_links_inside_itself() {
    let keys = "definition = 'See [[index]] and `notes.md:1`.'\nstudies = ['s']\nequation = 'x^2'\nwas = ['old']";
    let project = Dir::project(&(entry("a", keys) + &entry("index", "")));
    project.write("notes.md", "cited words\nprivate words\n").seal("s", &plan(GAIN));
    project.record("s", BAD);
    project.run(&["export", "html", "--out", "one/all.html"]);
    assert_whole(&project, "one");
    let edition = Page { path: "all.html".into(), html: project.read("one/all.html") };
    assert_eq!(edition.part("entry/a:definition").attributes("href")[0], "#entry/index");
    edition.part("study/s:criteria").shows(GAIN);
    edition.shows("cited words").lacks("private words").shows("SIL Open Font License");
    assert!(edition.html.contains("url(\"data:font/woff2;base64,") && !edition.html.contains("<script"));
}

#[test]
fn the_site_is_the_same_on_any_number_of_threads() {
    let entries =
        (0..40).map(|n| entry(&format!("e{n}"), &format!("studies = ['s']\ndefinition = 'See [[e{}]].'", n / 2)));
    let project = Dir::project(&entries.collect::<String>());
    project.seal("s", &plan(GAIN));
    project.record("s", BAD);
    let built = ["1", "7"].map(|threads| {
        let status = project.encyclo().arg("build").env("RAYON_NUM_THREADS", threads).output().unwrap().status;
        assert!(status.success());
        project.files("site")
    });
    assert!(built[0] == built[1]);
}

#[test]
fn output_never_lands_on_the_project_or_its_repository() {
    let project = Dir::project("");
    project.write("ledger/s.toml", plan(GAIN)).run(&["seal", "s"]);
    let before = project.files("");
    for out in ["ledger/s.jsonl", "entries.toml", "templates/export.html", ".git/x.html"] {
        project.ends(1, &["export", "html", "--out", out]);
    }
    for out in ["templates", "new/../ledger/site", ".git/x"] {
        project.ends(1, &["build", "--out", out]).says("not for output");
    }
    assert!(project.files("") == before);
    for _ in 0..2 {
        project.run(&["export", "html", "--out", "edition"]);
    }
}
