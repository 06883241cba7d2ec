//! The pages of records that existed before the project: claims, the registry and the indexes.

use super::page::{Page, build};
use crate::harness::{Dir, entry};

#[test]
fn the_ledger_has_every_claim_in_full_over_as_many_pages_as_it_needs() {
    let project = Dir::project(&format!("[[claims]]\nfile = 'claims.md'\n{}", entry("a", "ledger = ['C-99']")));
    let row = |n| format!("| C-{n} | {}ends {n}. | [refuted] |\n", "long ".repeat(2200));
    project
        .write("claims.md", format!("| id | claim | class |\n|-|-|-|\n{}", (1..100).map(row).collect::<String>()))
        .commit();
    build(&project);
    let claim = Page::of(&project, "entry/a.html").part("failures").shows("ends 99.").follow(&project);
    assert_eq!(claim.path, "ledger~3.html");
    claim.shows("against").shows("as stated, not recomputed").shows("ends 99.").shows("Cited by About a");
}

#[test]
fn the_registry_shows_edits_deletions_and_missing_numbers() {
    let project = Dir::project("[[registry]]\nfiles = 'reg/*.md'\nresults = 'out/*.json'\nid = 'R-\\d+'\n");
    project.write("reg/R-01.md", "# Kept\nThe bar is high.\n").write("reg/R-03.md", "# Dropped\n").commit();
    project.write("out/R-01.json", "{}").commit();
    project.write("reg/R-01.md", "# Kept\nThe bar is low.\n").remove("reg/R-03.md").commit();
    build(&project);
    let registry = Page::of(&project, "registry.html");
    registry.shows("1 edited after the seal").shows("1 deleted").shows("missing from the sequence: 02");
    let document = registry.part("documents").follow(&project);
    document.part("edits").shows("− The bar is high.").shows("+ The bar is low.");
    document.part("results").shows("prospective out/R-01.json");
}

#[test]
fn entries_are_indexed_by_kind_chapter_volume_lean_file_and_reading_step() {
    let project = Dir::project("");
    let first = entry("a", "kind = 'tool'\nbook_terms = ['sieve']\nlean = 'Sieve.lean'");
    let settings = "include = ['two.toml']\n[site]\ntitle = 'T'\n[book]\ntitle = 'Book'\nchapters = ['ch*.md']\n";
    project.write("entries.toml", format!("{settings}{first}"));
    project.write("two.toml", format!("[volume]\nnumber = 2\ntitle = 'Sequel'\n{}", entry("b", "")));
    project.write("tsk_map.toml", "[[row]]\ntsk = 'Sorting'\nwhere = 'page 4'\nentries = ['b']\nchapter = '1'\n");
    project.write("ch01.md", "# Grain\n\nA sieve.\n").write("Sieve.lean", "theorem sifts : True := sorry\n").commit();
    build(&project);
    Page::of(&project, "kinds.html").shows("tool About a");
    Page::of(&project, "chapters.html").shows("1. Grain").shows("About a").lacks("About b");
    Page::of(&project, "volumes.html").shows("2. Sequel About b");
    Page::of(&project, "lean.html").shows("Sieve.lean About a");
    Page::of(&project, "reading.html").shows("Sorting page 4 · chapter 1 About b");
    Page::of(&project, "entry/a.html").part("machine-checked").shows("sifts sorry").shows("does not run Lean");
}
