//! What an entry takes from a book and from other files.

use super::{between, lab_and_project, messages};
use crate::harness::{Dir, codes, entry};

const BOOK: &str = "[book]\ntitle = 'Nulls'\nchapters = ['lab/text/ch*.md']\nglossary = 'lab/text/terms.md'\n\
                    sources_heading = 'Origins'\n[[claims]]\nfile = 'lab/LEDGER.md'\n";

fn with_book(keys: &str) -> Dir {
    let (lab, project) = lab_and_project(&format!("{BOOK}{}", entry("a", keys)));
    lab.write("text/terms.md", "**null space.** A kernel.\n\n**null.** A score to beat.\n");
    lab.write(
        "text/ch02.md",
        "# Baselines\n\nEach Null\nmodel is scored.\n\n$$u \\tag{2.1}$$\n\nSo.\n\nThen.\n\n$$v \\tag{2.2}$$\n\n## Origins\n\n\
         | Section | Numbers | Source |\n|---|---|---|\n| 2.1 | null model 0.512 | `lab\\r.json` |\n| 2.2 | drift 0.31 | `lab/r.json` |\n",
    );
    lab.write("text/ch10.md", "# Kernels\n\nOnly a null space.\n")
        .write("r.json", r#"{"null": 0.5123, "runs": [{"seed": 77}]}"#);
    lab.write(
        "LEDGER.md",
        "| ID | Claim | Class |\n|---|---|---|\n| C-1 | Elsewhere. | [proved] |\n| C-2 | Lost. | [refuted] |\n",
    );
    lab.write("FIXES.md", "## Bar\n\nIt was lower.\n\n## Seed\n\nUnrelated.\n\n| Run | Score |\n|---|---|\n| r1 | 0.71 |\n| r2 | 0.93 |\n");
    lab.write("N.lean", "-- lemma hidden\ntheorem beats_null : True := sorry\n");
    lab.write("t.toml", "[[transformation]]\nid = 'r'\nfamily = 'rescaling'\n[[test]]\ntransformation = 'r'\nentries = ['a']\noutcome = 'failed'\nrecord = 'lab/FIXES.md:3'\n");
    lab.commit();
    project
}

fn page(project: &Dir) -> String {
    project.run(&["build"]);
    project.read("site/entry/a.html")
}

#[track_caller]
fn assert_shows(part: &str, present: &str, absent: &str) {
    assert!(part.contains(present) && !part.contains(absent), "{part}");
}

#[test]
fn the_book_fills_the_page() {
    let project = with_book(
        "glossary = 'null'\nequations = ['2.1']\nbook_records = ['lab/r.json']\nbook_terms = ['null(?! space)']",
    );
    let page = page(&project);
    assert_shows(between(&page, "definition", "equation"), "A score to beat.", "kernel");
    assert_shows(between(&page, "equation", "conditions"), "<mi>u</mi>", "<mi>v</mi>");
    assert_shows(between(&page, "measurements", "failures"), "0.512", "0.31");
    assert_shows(between(&page, "used-in", "related"), "Baselines", "Kernels");
    let report = project.report();
    assert_shows(&messages(&report, "number-unsupported"), "0.31", "0.512");
}

#[test]
fn strict_moves_what_is_off_topic_but_no_adverse_claim() {
    let keys = "equations = ['2.2']\nledger = ['C-1', 'C-2']\nbook_terms = ['null model']";
    let strict = page(&with_book(keys));
    assert!(strict.contains("Elsewhere.") && !between(&strict, "equation", "conditions").contains("<mi>v</mi>"));
    assert_shows(between(&strict, "ledger", "first-stated"), "Lost.", "Elsewhere.");
    let lax = page(&with_book(&format!("kind = 'result'\n{keys}")));
    assert!(between(&lax, "ledger", "first-stated").contains("Elsewhere."));
}

#[test]
fn other_files_are_quoted() {
    let project = with_book(
        "lean = 'lab:N.lean'\nerrata = [{ repo = 'lab', file = 'FIXES.md', match = 'Bar' }]\n\
         cells = [{ repo = 'lab', file = 'FIXES.md', match = '^\\| r2' }]\nresults = [{ repo = 'lab', file = 'r.json' }]",
    );
    project.write("entries.toml", format!("invariance = ['lab/*.toml']\n{}", project.read("entries.toml")));
    let page = page(&project);
    assert_shows(between(&page, "failures", "invariance"), "It was lower.", "Unrelated");
    assert_shows(between(&page, "measurements", "failures"), "0.93", "0.71");
    assert!(between(&page, "measurements", "failures").contains(">77<"));
    assert_shows(between(&page, "machine-checked", "used-in"), "beats_null", "hidden");
    assert_shows(between(&page, "invariance", "machine-checked"), "rescaling", "witness");
    assert_eq!(codes(&project.report()), [""; 0]);
}

#[test]
fn whatever_selects_nothing_is_named() {
    let project = with_book(
        "glossary = 'nul'\nequations = ['9.9']\nbook_records = ['gone.json']\nbook_terms = [\"\\bnull\"]\nledger = ['C-9']\n\
         errata = [{ repo = 'lab', file = 'FIXES.md', match = 'zebra' }]",
    );
    let report = project.report();
    assert_eq!((codes(&report), messages(&report, "match-none").lines().count()), (vec!["match-none"], 6));
    project.run(&["build"]).says("did you mean `null`?").says("backspace");
    let bookless = Dir::project(&entry("a", "glossary = 'null'\nequations = ['2.1']"));
    assert!(messages(&bookless.report(), "match-none").contains("[book]"));
}

#[test]
fn a_pattern_that_cannot_run_is_refused() {
    with_book("book_terms = ['(']").ends(1, &["audit"]).says("regular expression");
    let (lab, project) =
        lab_and_project(&entry("a", r"errata = [{ repo = 'lab', file = 'a.md', match = '^(a|aa)+\1(?<!a)' }]"));
    lab.write("a.md", format!("{}b\n", "a".repeat(60)).repeat(1000)).commit();
    project.ends(1, &["audit"]).says("limit");
}

#[test]
fn a_long_chapter_does_not_make_an_ordinary_pattern_run_away() {
    let project = with_book(r"book_terms = ['(?<![a-z])\w+(?=ing\b)']");
    let chapter = format!("# Long\n\n{}Testing.\n", "Some more of the same words as ever.\n\n".repeat(20_000));
    project.beside("lab").write("text/ch11.md", chapter).commit();
    assert_shows(between(&page(&project), "used-in", "related"), "Long", "Kernels");
}

#[test]
fn a_sources_row_is_not_checked_against_part_of_its_sources() {
    let project = with_book("book_records = ['r.json']");
    let rows = "| 3 | 0.11 | `lab/r.json`; a textbook |\n| 3 | 0.22 | `lab/r.json`, `lab/gone.json` |\n| 3 | 0.33 | lab\\r.json |\n";
    project
        .beside("lab")
        .write("text/ch02.md", format!("# B\n## Origins\n| S | N | R |\n|---|---|---|\n{rows}"))
        .commit();
    let report = project.report();
    assert_eq!(messages(&report, "number-unsupported"), "0.33 is in none of this measurement's sources");
    assert!(messages(&report, "citation-unresolved").contains("lab/gone.json"));
}
