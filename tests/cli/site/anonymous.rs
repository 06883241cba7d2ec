//! `--anonymous` publishes nothing that names the authors or finds their repository, and changes no result.

use serde_json::Value;

use super::page::{Page, assert_whole};
use crate::harness::{BAD, Dir, GAIN, RESULT, entry, plan, plan_with};

const SETTINGS: &str = "authors = [\n'Imre Bilby',\n]\nbibliography = 'refs.bib'\n\
    base_url = 'https://quokka-lab.example.org/notes/'\n\
    repo_url = 'https://github.com/quokka-lab/atlas'\npublish = 'files'\n\
    [repos]\nlab = { path = '../wombat-records', url = 'git@example.org:wombat-group/records.git', publish = 'files' }\n\
    [[registry]]\nfiles = ['lab/prereg/*.md']\n";

/// Two repositories, with ids and addresses wherever authors put them.
fn project() -> Dir {
    let project = Dir::project(SETTINGS);
    project.write("refs.bib", "@misc{own,\n  author = {Bilby, Imre}, title = {Notes}, year = 2020\n}\n");
    let lab = project.beside("wombat-records").init();
    let drafted = lab.write("prereg/one.md", format!("# A plan\n\nhash: sha256:{}\n", "5ea1".repeat(16))).commit();
    lab.write("prereg/one.md", format!("# A plan\n\nChanged since {}.\n", &drafted[..9])).git(&["add", "-A"]);
    lab.git(&["commit", "-qm", "Numbat's secret message", "--author", "Ngozi Okafor <ngozi@example.org>"]);

    let first = project.write("protocol.md", "Score it once.\n").commit();
    project.git(&["checkout", "-qb", "side"]);
    let aside = project.write("aside.md", "Never merged.\n").commit();
    project.git(&["checkout", "-q", "main"]);
    project.seal("s", &plan_with("documents = ['protocol.md']", RESULT, GAIN));
    project.write("protocol.md", format!("Score it twice, as in commit {}.\n", &first[..7])).commit();
    project.record("s", &BAD.replace('}', &format!(", \"code\": \"{first}\", \"run\": \"c0ffee42\"}}")));
    project.run(&["decide", "s", "no-go", "--reason", &format!("See {}.", first[..16].to_uppercase())]);
    let words = format!(
        "Made by [the code](https://github.com/quokka-lab/atlas/tree/{first}) of commit {}, not {aside}. Run `= m.run`.",
        &first[..7]
    );
    let keys = format!(
        "studies = ['s']\ndefinition = '{words}'\ndata = {{ m = {{ study = 's', input = 'r' }} }}\nwas = ['old']\n\
         values = {{ code = 'm.code' }}\n\
         evidence = ['protocol.md:1@{}', 'lab/prereg/one.md', 'runs/{}.txt']",
        &first[..8],
        &first[..16]
    );
    project.write(&format!("runs/{}.txt", &first[..16]), "A log.\n");
    project.write("entries.toml", project.read("entries.toml") + &entry("a", &keys)).commit();
    project.run(&["update"]);
    project.commit();
    project
}

/// Names, addresses, and the start of the id of each object and the hash of each row and file, in lower case.
fn giveaways(project: &Dir) -> Vec<String> {
    let words = ["Researcher", "Okafor", "ngozi", "quokka", "wombat", "Numbat", "Bilby", "5ea15ea1"];
    let mut all: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
    for repo in [project.clone(), project.beside("wombat-records")] {
        let objects = repo.git(&["cat-file", "--batch-all-objects", "--batch-check=%(objectname)"]);
        all.extend(objects.lines().map(|id| id[..7].to_owned()));
    }
    let rows = project.read("ledger/s.jsonl");
    all.extend(rows.split('"').filter(|text| text.len() == 64).map(|hash| hash[..12].to_owned()));
    all
}

#[track_caller]
fn assert_anonymous(project: &Dir, folder: &str) {
    let giveaways = giveaways(project);
    for (path, bytes) in project.files(folder).iter().filter(|(path, _)| !path.ends_with(".woff2")) {
        let text = format!("{path}\n{}", String::from_utf8_lossy(bytes)).to_lowercase();
        let without_fonts: String = text.split(['(', ')']).filter(|part| !part.contains(";base64,")).collect();
        let found: Vec<&String> = giveaways.iter().filter(|word| without_fonts.contains(*word)).collect();
        assert!(found.is_empty(), "{path} has {found:?}");
    }
}

fn outcomes(project: &Dir) -> Vec<Value> {
    let report: Value = serde_json::from_str(&project.read("site/report.json")).unwrap();
    let study = &report["studies"][0];
    let findings = report["findings"].as_array().unwrap().iter().map(|finding| &finding["code"]);
    let of_study = ["verdict", "timing", "disclosures", "decision"].map(|key| &study[key]);
    of_study.into_iter().chain([&study["results"][0]["subjects"]]).chain(findings).cloned().collect()
}

#[test]
fn nothing_of_an_ordinary_site_is_left_and_no_outcome_changes() {
    let project = project();
    project.run(&["build", "--proof"]);
    let ordinary = outcomes(&project);
    project.write("site/CNAME", "example.net\n");
    project.run(&["build", "--anonymous", "--strict"]).says("also holds `CNAME`, which");
    assert_anonymous(&project, "site");
    assert_whole(&project, "site");
    assert_eq!(outcomes(&project), ordinary);
    assert!(!project.has("site/proof") && !project.has("site/feed.xml"));

    let page = Page::of(&project, "entry/a.html");
    page.shows("Anonymised for review").shows("Made by the code of commit 2, not withheld. Run c0ffee42.");
    let study = Page::of(&project, "study/s.html");
    study.part("row-1").shows("in the name of Author 1").shows("committed in commit 3");
    study.shows("out/scores.json at commit 5").shows("0.02").lacks("commit commit");
    Page::of(&project, "commit/5.html").shows("What rests on commit 5");

    project.remove("site/CNAME").run(&["build", "--anonymous", "--out", "../again"]);
    assert!(project.files("site") == project.files("../again"));
    project.ends(2, &["build", "--anonymous", "--proof"]);
    project.ends(2, &["export", "crate", "--anonymous", "--out", "all.zip"]).says("names the authors");

    project.write("entries.toml", project.read("entries.toml") + "known_as = 'See [@own].'\n");
    project.ends(1, &["build", "--anonymous", "--strict"]).says("refs.bib:2");
}

#[test]
fn exports_and_custom_templates_are_anonymous_too() {
    let project = project();
    let typed = format!("{} https://quokka-lab.example.org/notes/a", project.git(&["rev-parse", "HEAD~1"]));
    let footer =
        format!("{{% extends 'builtin/base.html' %}}{{% block footer %}}{typed} {{{{ site }}}}{{% endblock %}}");
    project.write("templates/base.html", footer).commit();
    project.run(&["build", "--anonymous"]);
    assert_anonymous(&project, "site");
    project.run(&["export", "html", "--anonymous", "--out", "paper/all.html"]);
    project.run(&["export", "html", "--anonymous", "--study", "s", "--out", "paper/s.html"]);
    for file in ["paper/values.tex", "paper/values.json", "paper/values.yml"] {
        project.run(&["export", "values", "--anonymous", "--out", file]);
        project.run(&["export", "values", "--anonymous", "--out", file, "--check"]);
    }
    let values: Value = serde_json::from_str(&project.read("paper/values.json")).unwrap();
    assert_eq!([&values["entry"]["a"]["code"], &values["study"]["s"]["seal_commit"]], ["commit 2", "commit 3"]);
    assert_anonymous(&project, "paper");
    assert_whole(&project, "paper");
    assert!(project.read("paper/all.html").contains("Anonymised for review"));
}

#[test]
fn the_writer_of_a_lost_row_is_not_named() {
    let project = Dir::project("");
    project.seal("s", &plan(GAIN));
    let sealed = project.read("ledger/s.jsonl");
    project.record("s", BAD);
    project.write("ledger/s.jsonl", sealed).commit();
    project.run(&["correct", "s", "--lost-rows", "--reason", "A bad merge."]);
    project.commit();
    project.run(&["build", "--anonymous"]);
    Page::of(&project, "study/s.html").shows("of s by Author 1,").lacks("Researcher");
}

#[test]
fn an_id_that_reads_as_a_number_is_withheld_and_an_equal_measurement_is_not() {
    let project = Dir::project("");
    project.write("protocol.md", "Score it once.\n").commit();
    let is_numeric = |id: &str| !id.starts_with('0') && id.bytes().all(|byte| byte.is_ascii_digit());
    let amended = (0..).map(|attempt| {
        project.git(&["commit", "-q", "--amend", "-m", &format!("Attempt {attempt}")]);
        project.git(&["rev-parse", "HEAD"])[..7].to_owned()
    });
    let id = amended.into_iter().find(|id| is_numeric(id)).unwrap();
    project.seal("s", &plan_with("documents = ['protocol.md']", RESULT, "r.count > 1"));
    project.write("protocol.md", "Score it twice.\n").commit();
    project.record("s", &format!("{{\"count\": {id}}}"));
    project.run(&["build", "--anonymous"]);
    Page::of(&project, "study/s.html").shows(&format!("{id} > 1"));
    Page::of(&project, "findings.html").shows("frozen at commit 2").lacks(&id);
    assert!(project.read("site/report.json").contains("frozen at commit 2"));
}

#[test]
fn a_name_in_the_authors_own_text_is_a_warning_that_no_page_shows() {
    let text = "# Ask Okafor.\ndefinition = 'Uprooted, as OKAFOR found.'\nevidence = ['notes.md:2', 'okafor_1.md']";
    let project = Dir::project(&entry("a", text));
    project
        .write("notes.md", "Okafor, uncited.\nWrite to ngozi@example.org.\n")
        .write("okafor_1.md", "Notes.\n")
        .commit();
    for author in ["Ngozi Okafor <ngozi@example.org>", "root <root@localhost>"] {
        project.git(&["commit", "-q", "--allow-empty", "-m", "Work", "--author", author]);
    }
    project.seal("s", &plan(GAIN));
    project.run(&["withdraw", "s", "--reason", "Ngozi Okafor left."]);
    let run = project.run(&["build", "--anonymous"]);
    run.says("entries.toml:8").says("on 1 more line").says("notes.md:2").says("okafor_1.md").says("s.jsonl:2");
    run.says("4 warnings");
    Page::of(&project, "findings.html").lacks("Okafor");
    project.ends(1, &["build", "--anonymous", "--strict"]).says("Nothing was written");
    project.run(&["export", "html", "--anonymous", "--out", "all.html"]).says("author-named");
    project.run(&["build", "--strict"]);
}

#[test]
fn a_name_in_a_label_is_a_warning_and_a_home_folder_is_withheld() {
    let table = "data = { t = 'raters.csv' }\n[[entry.table]]\ntitle = 'Raters'\nrows = 't'\nlabel = 'it.who'\n\
        columns = [{ title = 'Score', value = 'it.score' }]";
    let project = Dir::project(&entry("a", table));
    project.write("raters.csv", "who,score\nBilby,1\n/home/numbat/a,2\n").commit();
    for author in ["Ngozi Okafor <ngozi@example.org>", "Imre Bilby <imre@example.org>"] {
        project.git(&["commit", "-q", "--allow-empty", "-m", "Work", "--author", author]);
    }
    project.seal("s", &plan_with("each = 'r.runs'\nlabel = 'it.who'", RESULT, "it.score > 0"));
    project.record("s", r#"{"runs": [{"who": "Okafor", "score": 1}, {"who": "C:\\Users\\numbat\\a", "score": 1}]}"#);
    project.run(&["build", "--anonymous"]).says("`Okafor`").says("`Bilby`").says("2 warnings");
    Page::of(&project, "entry/a.html").shows("/home/withheld/a");
    for (path, bytes) in project.files("site") {
        assert!(!String::from_utf8_lossy(&bytes).contains("numbat"), "{path}");
    }
}
