//! The title page and contents of the one-file edition, a study's supplement, and `export pdf` without a real browser.

use super::page::{Page, assert_whole};
use crate::harness::{BAD, Dir, GAIN, entry, plan, plan_with};

/// Two studies and an entry that have nothing to do with each other, but for one file that all three quote.
fn project() -> Dir {
    let project = Dir::project(&entry("elsewhere", "studies = ['second']\ndefinition = 'See `notes.md:3`.'"));
    project.write("notes.md", "frozen words\nprivate words\nquoted by the entry\n").commit();
    project.seal("first", &format!("documents = ['notes.md:1']\n{}", plan(GAIN)));
    project.record("first", BAD);
    project.write("ledger/first.toml", format!("documents = ['notes.md:1']\n{}", plan("r.model > 0.5")));
    project.run(&["amend", "first", "--reason", "The null was noisy."]);
    project.commit();
    project.seal("second", &plan_with("", "other.json", GAIN).replace("The model gains", "Unrelated work"));
    project
}

fn exported(project: &Dir, options: &[&str]) -> Page {
    project.run(&[&["export", "html", "--out", "one/file.html"], options].concat());
    assert_whole(project, "one");
    let html = project.read("one/file.html");
    Page { path: "file.html".into(), html: html.split_once("</style>").unwrap().1.into() }
}

#[test]
fn the_edition_opens_with_the_commit_read_and_its_contents() {
    let project = project();
    let edition = exported(&project, &[]);
    let opening = Page { html: edition.html.split_once("<main>").unwrap().0.into(), ..edition };
    opening.shows(project.git(&["rev-parse", "HEAD"]).trim()).shows("Contents");
    for id in ["#entry/elsewhere", "#study/first", "#study/second", "#provenance", "#part:source"] {
        assert!(opening.attributes("href").contains(&id), "{id}");
    }
}

#[test]
fn a_supplement_has_all_of_one_study_and_nothing_else() {
    let project = project();
    let supplement = exported(&project, &["--study", "first"]);
    supplement.shows("The null was noisy.").shows("frozen words").shows("A rule was amended after a result");
    supplement.part("provenance:timing").shows("The rule was committed before the evidence");
    for words in ["second", "Unrelated work", "elsewhere", "private words", "quoted by the entry", "other.json"] {
        assert!(!supplement.html.contains(words), "{words}");
    }
    assert!(supplement.attributes("href").contains(&"#study/first:timeline"));
}

#[test]
fn a_supplement_has_the_tables_that_read_its_evidence_alone() {
    let table = |title: &str, data: &str| {
        format!(
            "[[entry.table]]\ntitle = '{title}'\nrows = '[{data}]'\nlabel = '\"all\"'\ncolumns = [{{ title = 'Model', value = 'it.model' }}]\n"
        )
    };
    let keys = "studies = ['s']\ndata = { own = { study = 's', input = 'r' }, other = 'other.json' }\n";
    let project = Dir::project("");
    project.write("other.json", "{\"model\": 0.333}").seal("s", &plan(GAIN));
    project.record("s", BAD);
    let tables = table("Its own scores", "own") + &table("Other scores", "other");
    project.write("entries.toml", project.read("entries.toml") + &entry("a", &(keys.to_owned() + &tables)));
    let supplement = exported(&project, &["--study", "s"]);
    supplement.part("tables").shows("Its own scores").shows("0.62");
    supplement.lacks("Other scores").lacks("0.333").lacks("About a");
}

#[test]
fn a_table_that_also_counts_or_quotes_another_study_is_left_out() {
    let project = Dir::project("");
    for (id, input) in [("s", "results/r.json"), ("z", "results/z.json")] {
        project.seal(id, &format!("{}\n[let]\ngain = 'r.model - r.baseline'\n", plan_with("", input, "gain > 0")));
        project.write(input, BAD).commit();
        project.run(&["record", id]);
        project.commit();
    }
    let data =
        "data = { a = { study = 's', let = 'gain' }, b = { study = 'z', let = 'gain' }, c = 'results/z.json' }\n";
    let tables = [("Alone", "a"), ("Quoted", "a + b"), ("Counted", "a + len(c)")].map(|(title, value)| {
        format!(
            "[[entry.table]]\ntitle = '{title}'\nrows = '[1]'\ncolumns = [{{ title = 'Gain', value = '{value}' }}]\n"
        )
    });
    project.write("entries.toml", project.read("entries.toml") + &entry("a", &(data.to_owned() + &tables.concat())));
    exported(&project, &["--study", "s"]).shows("Alone").lacks("Quoted").lacks("Counted");
}

#[test]
fn an_unknown_study_and_a_misplaced_flag_write_nothing() {
    let project = project();
    project.ends(1, &["export", "html", "--study", "frist", "--out", "s.html"]).says("`first`");
    project.ends(2, &["export", "html", "--browser", "chromium", "--out", "s.html"]).says("export pdf");
    project.ends(2, &["export", "pdf", "--browser", "./absent", "--out", "s.pdf"]).says("not a program");
    project.ends(1, &["export", "html", "--out", "s.PDF"]).says("end its name with .html");
    assert!(!project.has("s.html"));
}

#[cfg(unix)]
mod stand_in_browsers {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn install(project: &Dir, name: &str, script: &str) {
        project.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(project.path.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// A script that writes this text where the PDF is asked for.
    fn writing(text: &str) -> String {
        format!("for own; do case $own in --print-to-pdf=*) printf %s '{text}' >\"${{own#*=}}\";; esac; done")
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn with_no_browser_but_the_projects_own_it_says_what_to_do() {
        let project = Dir::project("");
        install(&project, "bin/chromium", &writing("%PDF-1.4 %%EOF"));
        let mut command = project.encyclo();
        command.args(["export", "pdf", "--out", "all.pdf"]).env("PATH", format!("bin:{}/bin", project.path.display()));
        crate::harness::finish(&mut command).says("none was found").says("--browser").says("export html");
        assert!(!project.has("all.pdf"));
    }

    #[test]
    fn a_browser_that_fails_leaves_the_earlier_file() {
        let project = Dir::project("");
        project.write("all.pdf", "earlier");
        let crash = writing("%PDF-1.4 %%EOF") + "; echo out of memory >&2; exit 9";
        for (script, words) in
            [(crash, "out of memory"), ("true".into(), "no PDF"), (writing("%PDF-1.4 cut"), "no PDF")]
        {
            install(&project, "browser", &script);
            project.ends(2, &["export", "pdf", "--browser", "./browser", "--out", "all.pdf"]).says(words);
            assert_eq!(project.read("all.pdf"), "earlier");
        }
    }

    #[test]
    fn a_projects_template_reaches_the_browser_under_the_policy() {
        let project = Dir::project("");
        project.write("templates/export.html", "<META http-equiv=refresh content='0; url=other.html'>");
        let copy = format!("cp \"$own\" '{}/given'", project.path.display());
        install(&project, "browser", &format!("{}; {copy}", writing("%PDF-1.4 %%EOF")));
        project.run(&["export", "pdf", "--browser", "./browser", "--out", "all.pdf"]);
        let given = project.read("given");
        assert!(given.split_once("default-src 'none'").unwrap().1.contains("<link http-equiv=refresh"), "{given}");
        assert_eq!(project.read("all.pdf"), "%PDF-1.4 %%EOF");
    }
}
