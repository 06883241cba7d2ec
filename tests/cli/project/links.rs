//! Symbolic links among a project's files, on disk and in a commit.

use std::os::unix::fs::symlink;

use crate::harness::{Dir, entry};

#[test]
fn a_commit_is_read_through_links_as_the_folder_is() {
    let top = Dir::new().init();
    let project = top.inside("book");
    project.write("entries.toml", "include = ['more/*.toml']").write("kept/a.toml", entry("a", ""));
    project.write("b.txt", entry("b", ""));
    top.write("c.toml", entry("c", ""));
    let link = |target: &str, name: &str| symlink(target, project.path.join(name)).expect("a link");
    link("kept", "more");
    link("../b.txt", "kept/b.toml");
    top.commit();
    let report = project.run(&["audit", "--json", "--at", "HEAD"]).json();
    assert_eq!((&report, report["entries"].as_array().map(Vec::len)), (&project.report(), Some(2)));

    link("../../c.toml", "kept/c.toml");
    link("d.toml", "kept/d.toml");
    top.commit();
    project.ends(1, &["audit", "--at", "HEAD"]).says("`more/c.toml` leads outside").says("more/d.toml");
}
