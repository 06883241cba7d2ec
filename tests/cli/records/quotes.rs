//! Files that an entry or a setting names outright, and what becomes of those that cannot be read.

use serde_json::json;

use super::{between, each, lab_and_project, messages};
use crate::harness::{Dir, codes, entry};

const ENVELOPE: &str = "[[transformation]]\nid = 'r'\nfamily = 'rescaling'\n\n\
    [[test]]\ntransformation = 'r'\nentries = ['a', 'gone']\noutcome = 'odd'\nclaim = 'third'\nrecord = 'see the notes'\n\n\
    [[test]]\ntransformation = 'r'\nentries = ['a']\noutcome = 'failed'\nclaim = 'second'\nrecord = 'lab/N.md:1,3'\n\n\
    [[test]]\ntransformation = 'r'\nentries = ['a']\noutcome = 'Proved'\nclaim = 'first'\nrevision = 'none'\n\n\
    [[test]]\ntransformation = 'r'\nentries = []\noutcome = 'failed'\nclaim = 'unlisted'\n";

fn with_envelopes(glob: &str) -> (Dir, Dir) {
    let (lab, project) = lab_and_project(&entry("a", ""));
    project.write("entries.toml", format!("invariance = ['{glob}']\n{}", project.read("entries.toml")));
    lab.write("N.md", "a\nb\nc\n").write("t.toml", ENVELOPE).commit();
    (lab, project)
}

#[test]
fn invariance_tests_are_grouped_by_outcome_and_their_records_linked() {
    let (_, project) = with_envelopes("lab/*.toml");
    project.run(&["build"]).says("no entry `gone`");
    let page = project.read("site/entry/a.html");
    let part = between(&page, "invariance", "machine-checked");
    let places = ["first", "second", "third"].map(|claim| part.find(&format!(">{claim}<")).expect("a claim"));
    assert!(places.is_sorted() && part.contains("N.md:1,3</code></a>") && !part.contains("unlisted"), "{part}");
}

#[test]
fn a_broken_file_stops_the_build_only_if_it_is_named_outright() {
    for (glob, status) in [("lab/*.toml", 0), ("lab/t.toml", 1)] {
        let (lab, project) = with_envelopes(glob);
        lab.write("t.toml", "[[test]]\nclaim = \n").commit();
        project.ends(status, &["build"]).says("evidence-invalid").says("lab/t.toml:2");
    }
    assert_eq!(codes(&with_envelopes("lab/none/*.toml").1.report()), ["match-none"]);
}

#[test]
fn a_named_file_that_cannot_be_read_is_an_error_at_its_key() {
    let keys = "lean = 'lab:X.lean'\nerrata = [{ repo = 'lab', file = 'X.md', match = 'a' }]\n\
                cells = [{ repo = 'lab', file = 'latin.md', match = 'a' }]\nresults = [{ repo = 'lab', file = 'r.json' }]";
    let (lab, project) = lab_and_project(&entry("a", keys));
    lab.write("latin.md", b"caf\xe9").write("r.json", "{").commit();
    let findings = &project.report()["findings"];
    assert_eq!(each(findings, "line"), json!([9, 10, 11, 12]));
    assert_eq!(each(findings, "severity"), json!(["error", "error", "error", "error"]));
}

#[test]
fn an_absent_optional_repository_is_one_warning() {
    let project = Dir::project(&format!(
        "[repos]\nlab = {{ path = '../lab', optional = true }}\n[[claims]]\nfile = 'lab/L.md'\n\
         [[registry]]\nfiles = 'lab/p/*'\n[book]\ntitle = 'B'\nchapters = ['lab/ch*.md']\nglossary = 'lab/g.md'\n{}",
        entry("a", "ledger = ['C-1']\nglossary = 'a'\nequations = ['1']\nbook_terms = ['a']\nlean = 'lab:A.lean'")
    ));
    project.run(&["build"]);
    assert_eq!(each(&project.report()["findings"], "code"), json!(["repo-missing"]));
}

#[test]
fn only_what_is_quoted_is_published() {
    let keys = "errata = [{ repo = 'lab', file = 'F.md', match = 'Bar' }, { repo = 'lab', file = 'F.md', match = '# B' }]\n\
                cells = [{ repo = 'lab', file = 'F.md', match = 'r2' }]";
    let (lab, project) = lab_and_project(&entry("a", keys));
    lab.write(
        "F.md",
        "## Bar\n\nIt was lower.\n\n## Seed\n\nPrivate.\n\n| Run |\n|---|\n| r1 Private |\n| r2 | spare |\n",
    );
    lab.commit();
    project.run(&["build", "--strict"]);
    let page = project.read("site/entry/a.html");
    assert!(page.matches("<p>It was lower.").count() == 1 && page.contains("spare"), "{page}");
    assert!(project.files("site").values().all(|bytes| !String::from_utf8_lossy(bytes).contains("Private")));
}

#[test]
fn a_claim_that_changed_after_the_review_makes_it_stale() {
    let keys = "ledger = ['C-1']\nreviewed = 2026-01-06";
    let (lab, project) = lab_and_project(&format!("[[claims]]\nfile = 'lab/L.md'\n{}", entry("a", keys)));
    let ledger = "| ID | Claim | Class |\n|---|---|---|\n| C-1 | a | [proved] |\n| C-2 | b | [predicted] |\n";
    lab.write("L.md", ledger).commit();
    for (class, stale) in [("predicted", false), ("proved", true)] {
        lab.write("L.md", ledger.replace(class, "refuted"));
        let mut commit = lab.command("git");
        assert!(
            commit
                .args(["commit", "-qam", "Later"])
                .env("GIT_COMMITTER_DATE", "2026-02-01T09:00:00Z")
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(messages(&project.report(), "review-stale").contains("lab/L.md"), stale);
    }
}
