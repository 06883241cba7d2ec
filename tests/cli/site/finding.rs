//! What a reviewer looks for is there: a page for every commit, what an amendment reworded, and words in search.

use std::collections::BTreeSet;

use serde_json::json;

use super::page::{Page, build};
use crate::harness::{BAD, Dir, GAIN, GOOD, RESULT, entry, plan, plan_with};

fn searched(project: &Dir) -> String {
    project.files("site/search").values().map(|bytes| String::from_utf8_lossy(bytes)).collect()
}

/// Asserts that a page prints these commits, and that each commit it prints is a link, is in search, and is known
/// to `audit --commit` for something in the list `key`.
#[track_caller]
fn assert_commits_are_findable(project: &Dir, path: &str, key: &str, expected: &[&str]) {
    let page = Page::of(project, path).part("content");
    let (history, search) = (project.git(&["rev-list", "--all", "--reflog"]), searched(project));
    let printed: BTreeSet<&str> = history.lines().filter(|id| page.text().contains(&id[..7])).collect();
    assert!(expected.iter().all(|id| printed.contains(id)), "{expected:?} in {}", page.text());
    // The BibTeX record is text to copy. It repeats the commit of the citation, where that is a link.
    let (before, record) = page.html.split_once("<details class=\"bibtex\">").unwrap_or((&page.html, ""));
    let html = [before, record.split_once("</details>").map_or("", |(_, after)| after)].concat();
    let outside_links = html.split("<a ").map(|piece| piece.split_once("</a>").map_or(piece, |(_, rest)| rest));
    let unlinked = Page { path: path.into(), html: outside_links.collect() };
    for id in printed {
        unlinked.lacks(&id[..7]);
        assert!(project.has(&format!("site/commit/{id}.html")) && search.contains(id), "{id}");
    }
    for id in expected {
        assert_ne!(project.run(&["audit", "--commit", &id[..7], "--json"]).json()[key], json!([]), "{id}");
    }
}

#[test]
fn every_commit_on_a_study_page_can_be_followed() {
    let project = Dir::project("");
    project.write("protocol.md", "Keep outliers.\n").commit();
    let sealed = project.seal("s", &plan_with("documents = ['protocol.md']", RESULT, GAIN));
    let unrecorded = project.write(RESULT, BAD).commit();
    project.write("protocol.md", "Drop outliers.\n").commit();
    let evidence = project.record("s", GOOD);
    let recorded = project.git(&["rev-parse", "HEAD"]);
    project.run(&["decide", "s", "go", "--reason", "It holds."]);
    let decided = project.commit();
    project.commit();
    build(&project);
    assert_commits_are_findable(
        &project,
        "study/s.html",
        "studies",
        &[&sealed, &unrecorded, &evidence, &recorded, &decided],
    );
    assert_commits_are_findable(&project, "findings.html", "studies", &[&unrecorded]);
}

#[test]
fn a_study_names_the_commit_that_makes_it_retrospective() {
    let project = Dir::project("");
    let pilot = project.write("pilot.json", GOOD).commit();
    project.remove("pilot.json").commit();
    project.seal("s", &plan(GAIN));
    project.record("s", GOOD);
    build(&project);
    Page::of(&project, "study/s.html").part("verdict").shows("retrospective").shows(&pilot[..7]);
    assert_commits_are_findable(&project, "study/s.html", "studies", &[&pilot]);
}

#[test]
fn a_pinned_commit_that_left_the_history_has_a_page_that_says_so() {
    let project = Dir::project("");
    let sealed = project.seal("s", &plan(GAIN));
    let squashed = project.record("s", GOOD);
    project.git(&["reset", "--soft", &sealed]);
    project.write("notes.md", "Squashed.\n").commit();
    build(&project);
    assert_commits_are_findable(&project, "study/s.html", "studies", &[&squashed]);
    Page::of(&project, &format!("commit/{squashed}.html")).shows("does not reach it").shows("The model gains");
}

#[test]
fn a_preregistration_is_reached_from_a_claim_and_leads_to_its_commits() {
    let registry = "[[registry]]\nfiles = 'plans/*.md'\nresults = 'out/*.json'\nid = 'P-\\d+'\n";
    let project = Dir::project(&format!("[[claims]]\nfile = 'claims.md'\n{registry}"));
    project
        .write("claims.md", "| Id | Claim | Class |\n|---|---|---|\n| C-1 | See [it](plans/P-1.md). | [predicted] |\n");
    let sealed = project.write("plans/P-1.md", "# Faster warm-up\n").commit();
    let result = project.write("out/P-1.json", GOOD).commit();
    project.commit();
    build(&project);
    let claim = Page::of(&project, "ledger.html").part("claim-1");
    let path = claim.attributes("href").into_iter().find(|href| href.starts_with("document/")).unwrap();
    assert_commits_are_findable(&project, path, "documents", &[&sealed, &result]);
}

#[test]
fn an_amendment_shows_the_frozen_lines_that_it_reworded_and_no_others() {
    let project = Dir::project("");
    project.write("protocol.md", "First secret.\nKeep outliers.\n").commit();
    project.seal("s", &plan_with("documents = ['protocol.md:2']", RESULT, GAIN));
    let edited = project.write("protocol.md", "Second secret.\nDrop outliers.\n").commit();
    project.run(&["amend", "s", "--reason", "They are typing errors."]);
    project.commit();
    build(&project);
    let row = Page::of(&project, "study/s.html").part("row-2");
    row.shows("2− Keep outliers.").shows("2+ Drop outliers.").lacks("secret");
    assert_commits_are_findable(&project, "study/s.html", "studies", &[&edited]);
}

#[test]
fn a_gate_shows_what_is_disclosed_about_it() {
    let project = Dir::project("");
    project.seal("pilot", &plan_with("", "out/pilot.json", GAIN));
    project.seal("s", &plan_with("after = ['pilot']", RESULT, GAIN));
    project.record("s", BAD);
    build(&project);
    Page::of(&project, "stages.html").shows("out-of-turn");
}

#[test]
fn search_has_tables_and_cited_paths() {
    let table = "[[entry.table]]\ntitle = 'Sites'\nrows = 'm.sites'\nlabel = 'it.name'\nnote = 'Rainfall aside.'\n\
                 columns = [{ title = 'Yield', value = 'it.tons' }]";
    let project = Dir::project(&entry("a", &format!("evidence = ['logbook.md']\ndata = {{ m = 'm.json' }}\n{table}")));
    project.write("logbook.md", "Notes.\n").write("m.json", r#"{"sites": [{"name": "Upland", "tons": 3}]}"#).commit();
    build(&project);
    for term in ["~upland!", "~rainfall!", "~yield!", "~logbook!"] {
        assert!(searched(&project).contains(term), "{term}");
    }
}

#[test]
fn the_entries_of_a_letter_stand_together() {
    let titles = ["2-norm", "Lag", "Łukasiewicz", "“Loss”", "Mode", "σ-field"];
    let entries = titles.iter().enumerate().map(|(n, title)| format!("[[entry]]\nid = 'e{n}'\ntitle = '{title}'\n"));
    let project = Dir::project(&entries.collect::<String>());
    build(&project);
    let front = Page::of(&project, "index.html");
    let order: Vec<&str> =
        front.attributes("href").into_iter().filter_map(|href| href.strip_prefix("entry/")).collect();
    assert_eq!(order, ["e0.html", "e5.html", "e1.html", "e3.html", "e2.html", "e4.html"]);
}
