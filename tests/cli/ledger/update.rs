//! Following cited lines when the lock moves.

use super::*;
use crate::harness::entry;

#[test]
fn moved_lines_are_followed_in_place_and_changed_ones_listed() {
    let keys = "# Keep this.\nevidence = ['lab/notes.md:1-2,5', \"lab\\\\notes.md:3\", 'lab/notes.md:4', 'lab/notes.md:2@main']\n\
        definition = 'See `lab/notes.md:5`, not mylab/notes.md:5.'";
    let (dir, lab) = with_lab(&entry("a", keys));
    let typed = format!("\u{feff}{}", dir.read("entries.toml").replace('\n', "\r\n"));
    dir.write("entries.toml", &typed).run(&["build"]);
    lab.write("notes.md", "new\nnewer\none\ntwo\nthree\nFOUR\nfive\n").commit();
    let listed = dir.run(&["update"]).stdout;
    let followed =
        typed.replace(":1-2,5", ":3-4,7").replace("`lab/notes.md:5", "`lab/notes.md:7").replace("md:3\"", "md:5\"");
    assert_eq!(dir.read("entries.toml"), followed);
    assert!(listed.contains("entries.toml:10: lab/notes.md:4 changed"), "{listed}");
    dir.run(&["update"]).says("Nothing has moved");
    assert_eq!(dir.read("entries.toml"), followed);
}

#[test]
fn a_block_that_jumped_is_followed_in_an_included_file_and_a_plan_is_left_alone() {
    let (dir, lab) = with_lab("");
    dir.write("entries.toml", format!("include = ['more.toml']\n{}", dir.read("entries.toml")));
    dir.write("more.toml", entry("a", "evidence = ['lab/notes.md:1']"));
    let plan = plan_with("documents = ['lab/notes.md:1']", "r.json", GAIN);
    dir.seal("s", &plan);
    dir.run(&["build"]);
    lab.write("notes.md", "two\nthree\nfour\nfive\none\n").commit();
    dir.run(&["update"]);
    assert!(dir.read("more.toml").contains("lab/notes.md:5"));
    assert_eq!(dir.read(PLAN), plan);
    dir.run(&["build", "--strict"]);
}

#[test]
fn a_file_beside_its_repo_and_a_name_with_an_escape_are_followed() {
    let keys = "evidence = [\"lab/n\\u006ftes.md:2\"]\nerrata = [{ repo = 'lab', file = 'notes.md:2-3', match = 't' }]";
    let (dir, lab) = with_lab(&entry("a", keys));
    dir.run(&["build"]);
    let typed = dir.read("entries.toml");
    lab.write("notes.md", format!("new\n{}", lab.read("notes.md"))).commit();
    dir.run(&["update"]);
    assert_eq!(dir.read("entries.toml"), typed.replace("md:2-3", "md:3-4").replace("md:2", "md:3"));
}

#[test]
fn update_is_the_way_out_when_the_locked_commit_is_gone() {
    let (dir, lab) = with_lab("");
    dir.run(&["build"]);
    lab.remove(".git").write("notes.md", "Anew.\n");
    lab.clone().init().commit();
    dir.ends(1, &["build"]).says("encyclo update");
    dir.ends(1, &["update", "lib"]).says("did you mean `lab`");
    assert!(dir.run(&["update"]).stdout.contains("cannot be followed"));
    dir.run(&["build", "--locked"]);
}
