//! Citing a bibliography, and the BibTeX of each page.

use super::page::{Page, assert_whole, build};
use crate::harness::{BAD, Dir, GAIN, codes, entry, plan};

const BIB: &str = "\
@article{student1908, author = {Student}, title = {The Probable Error of a Mean}, journal = {Biometrika},
  volume = 6, number = 1, pages = {1--25}, year = 1908, doi = {10.2307/2331554}}
@misc{second, author = {Lee, B.}, title = {Z <b>}, year = 2020, doi = {10.1002/(a)<b>#c?\\_d}}
@misc{first, author = {Lee, A.}, title = {Y}, year = 2020, url = {javascript:alert(1)}}
@misc{uncited, author = {Student}, title = {Another}, year = 1908}
";

fn citing(toml: &str) -> Dir {
    let project = Dir::project(&format!("bibliography = './refs.bib'\n{toml}"));
    project.write("refs.bib", BIB).commit();
    project
}

#[test]
fn a_citation_leads_to_the_list_on_its_page() {
    let keys = "definition = 'As [see @student1908, p. 3; @second] and Lee [-@first] say.'";
    let project = citing(&(entry("a", keys) + &entry("b", "")));
    build(&project);
    let page = Page::of(&project, "entry/a.html");
    page.part("definition").shows("see Student, 1908").shows("Lee, 2020b").shows("2020a").lacks("[");
    assert_eq!(page.part("definition").attributes("href"), ["#ref-student1908", "#ref-second", "#ref-first"]);
    let list = page.part("references");
    list.shows("Student (1908). The Probable Error of a Mean.").shows("6(1), 1–25.").shows("Z <b>").lacks("Another");
    assert_eq!(
        list.attributes("href"),
        ["https://doi.org/10.1002/(a)%3Cb%3E%23c%3F_d", "https://doi.org/10.2307/2331554"]
    );
    Page::of(&project, "entry/b.html").lacks("References");

    let clean = list.html;
    project.write("refs.bib", format!("\u{feff}{}", BIB.replace('\n', "\r\n")));
    build(&project);
    assert_eq!(Page::of(&project, "entry/a.html").part("references").html, clean);
}

#[test]
fn every_page_that_shows_a_citation_lists_its_work() {
    let entries = entry("a", "studies = ['s']") + &entry("b", "studies = ['s']");
    let project = citing(&format!("description = 'After [@first].'\n{entries}"));
    project.seal("s", &format!("claim = 'As in [@student1908].'\n{}", plan(GAIN)));
    project.record("s", BAD);
    project.run(&["withdraw", "s", "--reason", "See [@second], says [@someone]."]);
    project.commit();
    project.run(&["build", "--strict", "--proof"]);
    assert_whole(&project, "site");
    project.run(&["verify", "--strict", "site"]);
    for page in ["entry/a.html", "entry/b.html", "study/s.html"] {
        Page::of(&project, page).part("references").shows("Probable Error");
    }
    Page::of(&project, "study/s.html").shows("says [@someone].");
    Page::of(&project, "index.html").part("references").shows("Lee, A.");
    project.run(&["export", "html", "--out", "one/all.html"]);
    assert_whole(&project, "one");

    project.write(
        "templates/entry.html",
        "{% extends 'base.html' %}{% block main %}{{ entry.summaries[0] }}{% endblock %}",
    );
    project.run(&["build"]);
    Page::of(&project, "entry/a.html").part("references").shows("Probable Error");
}

#[test]
fn an_unknown_key_is_a_warning_with_its_place() {
    let project = citing(&entry("a", "definition = '''\n[@student1908]\n[@student190]'''"));
    let report = project.report();
    assert_eq!(codes(&report), ["reference-unknown"]);
    let line = project.read("entries.toml").lines().position(|line| line.starts_with("[@student190]")).unwrap() + 1;
    let finding = &report["findings"][0];
    assert_eq!((&finding["line"], &finding["hint"]), (&line.into(), &"did you mean `student1908`?".into()));

    project.write("ledger/s.toml", plan(GAIN) + "text = 'By [@nobody].'\n");
    project.run(&["build"]).says("ledger/s.toml").says("no work with the key `nobody`");
}

#[test]
fn without_a_bibliography_a_key_is_text() {
    let project = Dir::project(&entry("a", "definition = 'Ask [@someone].'"));
    project.run(&["build", "--strict"]);
    Page::of(&project, "entry/a.html").shows("Ask [@someone].");
}

#[test]
fn the_bibliography_is_a_file_of_the_project() {
    let project = citing(&entry("a", "definition = '[@student1908]'"));
    project.remove("refs.bib");
    project.ends(1, &["build"]).says("there is no file `refs.bib`");
    project.run(&["build", "--at", "HEAD"]);
    Page::of(&project, "entry/a.html").shows("Probable Error");
    project.write("entries.toml", project.read("entries.toml").replace("./refs", "../refs"));
    project.ends(1, &["build"]).says("outside the project");
}

#[test]
fn a_page_offers_its_own_bibtex() {
    let site = "base_url = 'https://example.org/x'\nauthors = ['Ada Byron', 'Food and Drug Lab']\n";
    let project = Dir::project(&format!("{site}[[entry]]\nid = 'a'\nkind = 'result'\ntitle = '5% of }} & \\b_c'\n"));
    project.seal("s", &plan(GAIN));
    build(&project);
    let (commit, year) = (project.git(&["rev-parse", "HEAD"]), project.git(&["log", "-1", "--format=%cs"]));
    Page::of(&project, "entry/a.html")
        .part("cite")
        .shows(r"@misc{entry:a, title = {{5\% of \textbraceright{} \& \textbackslash{}b\_c}},")
        .shows("author = {Ada Byron and {Food and Drug Lab}},")
        .shows(&format!("year = {{{}}}, note = {{Commit {}}},", &year[..4], commit.trim()))
        .shows("url = {https://example.org/x/entry/a.html} }");
    Page::of(&project, "study/s.html").part("cite").shows("@misc{study:s,");
}
