//! `encyclo man`.

use crate::harness::Dir;

#[test]
fn every_command_has_a_page_with_examples_and_statuses() {
    let dir = Dir::new();
    dir.run(&["man", "--out", "man/man1"]);
    let help = dir.run(&["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert_eq!(dir.files("man").len(), commands.len() + 1);
    for name in commands {
        let page = dir.read(&format!("man/man1/encyclo-{name}.1"));
        assert!(page.contains(&format!(".SH SYNOPSIS\nencyclo {name} ")), "{page}");
        let (examples, statuses) = page.split_once(".SH EXAMPLES").unwrap().1.split_once("EXIT STATUS").unwrap();
        assert!(examples.contains(&format!("encyclo {name}")), "{page}");
        assert_eq!(statuses.contains("\\fB3\\fR"), ["gate", "eval"].contains(&name), "{page}");
        assert!(["0", "1", "2"].iter().all(|status| statuses.contains(&format!("\\fB{status}\\fR"))), "{page}");
        assert!(dir.read("man/man1/encyclo.1").contains(&format!("encyclo\\-{name}(1)")));
    }
}

#[test]
fn the_pages_are_the_same_each_time_and_other_files_stay() {
    let dir = Dir::new();
    dir.write("again/git.1", "theirs").write("again/encyclo.1", "stale");
    dir.run(&["man", "--out", "first"]);
    dir.run(&["man", "--out", "again"]);
    assert_eq!(dir.read("again/git.1"), "theirs");
    assert_eq!(dir.files("first"), dir.remove("again/git.1").files("again"));
    dir.ends(2, &["man", "--out", "first/encyclo.1"]).says("cannot create");
}
