//! The tutorial's commands, run as they are printed.

use std::path::Path;

use crate::harness::*;

#[test]
fn the_tutorial_ends_as_it_says() {
    let blocks = include_str!("../../../docs/tutorial.md").split("```sh\n").skip(1);
    let script: String = blocks.map(|block| block.split("```").next().unwrap()).collect();
    let programs = Path::new(env!("CARGO_BIN_EXE_encyclo")).parent().unwrap();
    let dir = Dir::new();
    dir.git(&["config", "--global", "user.name", "Researcher"]);
    let run = finish(dir.command("sh").arg("-ec").arg(format!("PATH=\"$0:$PATH\"\n{script}")).arg(programs));
    assert_eq!(run.status, 0, "{}", run.stderr);
    let study = dir.inside("notes").study("rerank");
    assert_eq!([&study["verdict"], &study["timing"]], ["pass", "prospective"]);
    assert!(dir.read("notes/site/entry/reranker.html").contains("64.7%"));
}
