//! Whatever is cut short keeps the least favourable items, says so, and leads to the rest.

use super::page::{Page, build};
use super::truth::amend;
use crate::harness::{Dir, GAIN, GOOD, RESULT, entry, plan, plan_with};

/// A built project whose plans, `s0` and so on, all read one file.
fn scored(toml: &str, plans: impl Iterator<Item = String>) -> Dir {
    let project = Dir::project(toml);
    for (n, plan) in plans.enumerate() {
        project.write(&format!("ledger/s{n}.toml"), plan.replace("The model gains", &format!("Study {n}.")));
    }
    project.run(&["seal", "--all"]);
    project.commit();
    project.write(RESULT, GOOD).commit();
    project.run(&["record", "--all"]);
    project.commit();
    build(&project);
    project
}

/// The page that the link with these words leads to.
#[track_caller]
fn behind(project: &Dir, page: &Page, words: &str) -> Page {
    let (before, _) = page.html.split_once(&format!("\">{words}</a>")).expect("a link with these words");
    Page::of(project, &page.resolve(before.rsplit('"').next().unwrap()).0)
}

/// The source page of the only file that the site has one for.
fn source_page(project: &Dir) -> Page {
    let path = project.files("site").into_keys().find(|path| path.starts_with("source/") && !path.contains('~'));
    Page::of(project, &path.unwrap())
}

#[test]
fn the_last_of_many_gates_on_one_file_is_kept_if_it_failed() {
    let earlier: Vec<String> = (1..=55).map(|n| format!("s{n}")).collect();
    let last = plan_with(&format!("after = {earlier:?}"), RESULT, GAIN);
    let others = (1..=55).map(|n| plan(if n == 55 { "r.model > 1" } else { GAIN }));
    let project = scored("", [last].into_iter().chain(others));
    let study = Page::of(&project, "study/s0.html");
    study.part("shared").shows("Study 55. fail").shows("and 5 more, none less favourable");
    study.part("stages").shows("Study 55. fail").shows("Study 55.; and 43 more");
    behind(&project, &study.part("stages"), "5 more").shows("Study 54.");
    Page::of(&project, "index.html").part("stages").shows("Study 55. fail").shows("36 more, none less favourable");
    behind(&project, source_page(&project).shows("Study 55. fail"), "6 more").shows("Study 54.");
}

#[test]
fn the_front_page_keeps_a_void_run_among_many_undecided() {
    let void = plan(GAIN) + "[[criterion]]\nid = 'sound'\nrole = 'validity'\ntest = 'r.model > 1'\n";
    let inconclusive = plan("r.model > 1") + "fails_if = 'r.model < 0'\n";
    let project = scored("", std::iter::repeat_n(inconclusive, 21).chain([void]));
    Page::of(&project, "index.html").part("undecided").shows("Study 21.").shows("2 more in the ledger");
}

#[test]
fn a_claim_keeps_the_citing_entry_that_failed() {
    let citing =
        |n| entry(&format!("e{n:03}"), if n == 101 { "ledger = ['C-1']\nstudies = ['s']" } else { "ledger = ['C-1']" });
    let project = Dir::project(&format!("[[claims]]\nfile = 'c.md'\n{}", (1..=101).map(citing).collect::<String>()));
    project.write("c.md", "| id | claim | class |\n|-|-|-|\n| C-1 | It scales. | [predicted] |\n").commit();
    project.seal("s", &plan("r.model > 1"));
    project.record("s", GOOD);
    build(&project);
    Page::of(&project, "ledger.html").part("claim-1").shows("About e101 fail").shows("none less favourable");
}

#[test]
fn many_findings_of_one_code_do_not_hide_another() {
    let links: String = (0..45).map(|n| format!("`notes/gone{n}.md` ")).collect();
    let project = Dir::project(&entry("a", &format!("definition = '{links}'\nexample = '$\\nosuchcommand$'")));
    build(&project);
    let status = Page::of(&project, "entry/a.html").part("status");
    behind(&project, status.shows("math-invalid").shows("6 more"), "the findings page").shows("gone44");
}

#[test]
fn working_that_is_too_long_for_the_page_is_not_called_unmeasured() {
    let criteria: String = (0..200).map(|n| format!("[[criterion]]\nid = 'c{n}'\ntest = '{GAIN}'\n")).collect();
    let project = scored("", [plan(GAIN) + &criteria].into_iter());
    let criteria = Page::of(&project, "study/s0.html").part("criteria");
    behind(&project, criteria.lacks("not measured").lacks("are shown here"), "See it in full.").shows("0.81");
}

#[test]
fn every_value_on_a_crowded_line_can_be_reached() {
    let table =
        "data = { m = 'm.json' }\n[[entry.table]]\ntitle = 'T'\nrows = 'm'\ncolumns = [{ title = 'C', value = 'it' }]";
    let project = Dir::project(&entry("a", table));
    project.write("m.json", format!("{:?}", Vec::from_iter(10_000..12_010))).commit();
    build(&project);
    let values = behind(&project, &source_page(&project), "and 10 more values");
    values.shows("= 10000").shows("= 12009");
}

#[test]
fn the_whole_of_a_long_rewording_can_be_reached() {
    let text = |bar: &str| (1..=3000).map(|n| format!("Step {n} has a {bar} bar.\n")).collect::<String>();
    let (project, frozen) = (Dir::project(""), plan_with("documents = ['plan.md']", RESULT, GAIN));
    project.write("plan.md", text("high")).commit();
    project.seal("s", &frozen);
    project.write("plan.md", text("low")).commit();
    amend(&project, &frozen);
    build(&project);
    let start = behind(&project, &Page::of(&project, "study/s.html").part("row-2"), "See the whole difference.");
    behind(&project, &start, "2").shows("+ Step 3000 has a low bar.");
}

#[test]
fn a_seal_says_how_many_of_the_files_that_it_saw_are_not_listed() {
    let project = Dir::project("");
    (0..62).for_each(|n| _ = project.write(&format!("out/{n}.json"), format!("[{n}]")));
    project.commit();
    project.write("ledger/s.toml", plan_with("", "out/*.json", "len(r) > 1")).run(&["seal", "s", "--seen"]);
    build(&project);
    Page::of(&project, "study/s.html").part("row-1").shows("and 2 more that the row lists");
}
