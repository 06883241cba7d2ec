//! A value leads to its own file, although another has the same content.

use crate::harness::{Dir, GOOD, entry, plan_with};

/// Which of the twins a page of the built site names, and how often.
fn mentions(dir: &Dir, page: &str) -> [usize; 2] {
    dir.run(&["build"]);
    let page = dir.read(&format!("site/{page}.html"));
    ["out/a.json", "out/b.json"].map(|name| page.matches(name).count())
}

/// Asserts that a page names each file as often when the two are alike as when they differ in a blank line.
#[track_caller]
fn twins_change_nothing(page: &str, make: impl Fn(&dyn Fn(&Dir)) -> Dir) {
    let [unlike, alike] = [format!("{GOOD}\n"), GOOD.to_owned()].map(|first| {
        mentions(&make(&|dir| _ = dir.write("out/a.json", &first).write("out/b.json", GOOD).commit()), page)
    });
    assert!(unlike[1] > 0);
    assert_eq!(alike, unlike);
}

#[test]
fn live_values_and_tables_lead_to_their_own_files() {
    let table = "[[entry.table]]\ntitle = 'Runs'\nrows = 'runs'\ncolumns = [{ title = 'Score', value = 'it.model' }]";
    for keys in [
        "data = { a = 'out/a.json', b = 'out/b.json' }\nexample = 'It scored `= b.model`.'",
        "data = { runs = 'out/*.json' }\nexample = 'It scored `= runs[1].model`.'",
        &format!("data = {{ runs = 'out/*.json' }}\n{table}"),
    ] {
        twins_change_nothing("entry/e", |commit_files| {
            let dir = Dir::project(&entry("e", keys));
            commit_files(&dir);
            dir
        });
    }
}

#[test]
fn a_working_leads_to_its_own_file() {
    twins_change_nothing("study/s", |commit_files| {
        let dir = Dir::project("");
        dir.seal("s", &plan_with("", "out/*.json", "r[1].model > 0.7"));
        commit_files(&dir);
        dir.run(&["record", "s"]);
        dir.commit();
        dir
    });
}
