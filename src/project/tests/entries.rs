//! `entries.toml` and the files around it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Held, hint_at, places};
use crate::finding::Code;
use crate::project::{Project, read, read_settings};

fn project(text: &str) -> Project {
    read(&Held(&[("entries.toml", text)]))
}

fn entry(id: &str, body: &str) -> String {
    format!("[[entry]]\nid = '{id}'\ntitle = 'T'\n{body}\n")
}

fn ids(project: &Project) -> Vec<&str> {
    project.entries.iter().map(|entry| entry.id.as_str()).collect()
}

#[test]
fn every_fault_is_reported_at_its_place() {
    let found = project(
        "[site]\ninclude = ['x']\nbase_url = 'javascript:x'\n\
         [[entry]]\nid = 'a'\ndefintion = 'x'\nrelated = ['b', 7]\nreviewed = '01/02/2026'\ndata = { 'a-b' = 'x' }\n\
         [[entry.section]]\ntitle = 'S'\nbody = ''\nstudies = []\n",
    );
    let expected = [
        "2 include",
        "3 'javascript:x'",
        "4 [[entry]]",
        "6 defintion",
        "7 7",
        "8 '01/02/2026'",
        "9 'a-b'",
        "13 studies",
    ];
    assert_eq!(places(&found.findings), expected);
    assert_eq!(hint_at(&found.findings, 6), "did you mean `definition`?");
    assert!(hint_at(&found.findings, 13).contains("key of [[entry]]"));
    assert_eq!(ids(&found), ["a"]);
}

#[test]
fn no_two_pages_share_an_address() {
    let found = project(
        &[entry("a", "was = ['B', 'old', '../x']"), entry("A", ""), entry("b", "was = 'OLD'"), entry("-c", "")]
            .concat(),
    );
    assert_eq!(places(&found.findings), ["4 'B'", "4 '../x'", "6 'A'", "12 'OLD'", "14 '-c'"]);
    assert_eq!(ids(&found), ["a", "b"]);
    assert_eq!(found.entries[0].was.len(), 1);
}

#[test]
fn tex_in_double_quotes_is_explained() {
    let found = project(&entry("a", r#"equation = "\mathrm{x}""#));
    assert!(!found.readable && hint_at(&found.findings, 4).contains("single quotes"));
    assert_eq!(found.settings.repos[0].name.value, ".");
}

#[test]
fn numbers_keep_their_spelling() {
    let found = project(&entry("a", "equations = [0.10, 'L.1', 4]"));
    let tags: Vec<_> = found.entries[0].imports.equations.iter().map(|tag| tag.as_str()).collect();
    assert_eq!(tags, ["0.10", "L.1", "4"]);
}

#[test]
fn a_selection_names_a_declared_repository() {
    let errata =
        "errata = [{ repo = 'lab', file = 'E.md', match = 'x' }, { repo = 'lba', file = 'E.md', match = 'x' }]";
    let found = project(&(entry("a", errata) + &entry("b", "") + "[repos]\nlab = '..\\lab'"));
    assert_eq!(found.entries[0].imports.errata[0].file.value, "lab/E.md");
    assert_eq!((found.findings[0].code, found.findings.len()), (Code::RepoMissing, 1));
    assert_eq!(found.settings.repos[1].path, "../lab");
}

#[test]
fn included_files_come_once_with_their_volumes_and_examples() {
    let found = read(&Held(&[
        ("entries.toml", &format!("include = ['more/v10.toml', '**/*.toml']\n{}", entry("a", ""))),
        ("more/v2.toml", &entry("b", "example = 'own'")),
        ("more/v10.toml", &format!("[volume]\nnumber = 10\n[examples]\nc = 'volume'\n{}", entry("c", ""))),
        ("more/.#v2.toml", "an editor's lock file"),
        ("ledger/s.toml", "title = 'a plan'"),
        ("examples.toml", "a = 'side'\nb = 'side'\nc = 'side'\nd = 'side'"),
        ("figures/a.svg", "<svg/>"),
        ("figures/captions.toml", "a = 'A caption'"),
        ("tsk_map.toml", "[[row]]\ntsk = 5.1\nentries = ['a']\nchapter = 5"),
        ("templates/entry.html", "\u{feff}mine\r\n"),
    ]));
    assert_eq!(places(&found.findings), ["4 d"]);
    let summary: Vec<_> =
        found.entries.iter().map(|e| (e.id.as_str(), e.example.as_ref().unwrap().as_str(), e.volume)).collect();
    assert_eq!(summary, [("a", "side", None), ("c", "volume", Some(0)), ("b", "own", None)]);
    assert_eq!(found.settings.figures["a"].caption.as_ref().unwrap().value, "A caption");
    assert_eq!(found.settings.reading_map[0].tsk, "5.1");
    assert_eq!(found.settings.templates["entry.html"], "mine\n");
}

#[test]
fn an_entry_may_name_its_figure() {
    let figure = |id, file| entry(id, &format!("figure = {{ file = '{file}', caption = 'Own' }}"));
    let text = [figure("a", r"art\a.svg"), figure("b", "art/b.svg"), figure("c", "art/c.pdf")].concat();
    let found = read(&Held(&[("entries.toml", &text), ("art/a.svg", "<svg/>"), ("figures/a.svg", "unused")]));
    let shown = &found.settings.figures["a"];
    assert_eq!((shown.svg.as_str(), shown.caption.as_ref().unwrap().as_str()), ("<svg/>", "Own"));
    assert_eq!(places(&found.findings), ["8 'art/b.svg'", "12 'art/c.pdf'"]);
    assert_eq!(hint_at(&found.findings, 8), "did you mean `art/a.svg`?");
}

#[test]
fn an_include_stays_inside_and_finds_something() {
    let found = project("include = ['../x.toml', '/etc/*', 'gone.toml', 'none/*.toml']");
    assert_eq!(places(&found.findings), ["1 '../x.toml'", "1 '/etc/*'", "1 'gone.toml'", "1 'none/*.toml'"]);
    assert_eq!(found.findings.iter().filter(|finding| finding.is_error()).count(), 3);
}

/// Stretches of TOML, some of which hide a header or change what the next one means.
fn stretch() -> impl Strategy<Value = String> {
    let long = format!("# {}\n", "x".repeat(17_000));
    let others = [
        "example = '''\n[[entry]]\nid = 'hidden'\n'''\n",
        "example = '''\n[repos]\n'''\n",
        "[[entry.section]]\ntitle = 'S'\nbody = 'B'\n",
        "[ repos ]\nlab = 'lab'\n",
        "[\"site\"]\ntitle = 'Late'\n",
        "[[ entry ]]\nid = 'spaced'\n",
        "entry = []\n",
        "typo = 1\n",
    ];
    prop_oneof![
        4 => (0..9u8).prop_map(|n| entry(&format!("e{n}"), "")),
        3 => Just(long),
        3 => prop::sample::select(others.to_vec()).prop_map(String::from),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn reading_in_pieces_is_reading_whole(stretches in prop::collection::vec(stretch(), 0..12)) {
        let text = stretches.concat();
        // The same document, with no line at which it can be cut.
        let uncut = text.replace("[[entry]]", "[[entry ]]");
        let outline = |project: &Project| {
            let entries: Vec<_> = project.entries.iter().map(|e| (e.id.value.clone(), e.id.at.line(), e.sections.len())).collect();
            let mut findings: Vec<_> = project.findings.iter().map(|f| (f.at.line(), f.message.clone())).collect();
            findings.sort();
            (project.readable, entries, findings, project.settings.repos.len(), project.settings.site.title.clone())
        };
        let pieces = project(&text);
        prop_assert_eq!(outline(&pieces), outline(&project(&uncut)));
        if pieces.readable {
            let (settings, _) = read_settings(&Held(&[("entries.toml", &text)]));
            prop_assert_eq!(settings.repos.len(), pieces.settings.repos.len());
            prop_assert_eq!(settings.site.title, pieces.settings.site.title);
        }
    }
}
