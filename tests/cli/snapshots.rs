//! What readers see, compared with the files of `tests/snapshots`. To write those anew:
//!
//!     ENCYCLO_UPDATE_SNAPSHOTS=1 cargo test --test cli snapshots

use std::fs;
use std::path::Path;

use crate::harness::{Dir, GAIN, GOOD, RESULT, plan_with};

const UPDATE: &str = "ENCYCLO_UPDATE_SNAPSHOTS";

/// Elements that stand on lines of their own, and those that are set apart within a line.
const BLOCKS: &str = "p div li dt dd tr h1 h2 h3 h4 summary figcaption pre nav title br label";
const CELLS: &str = "td th text option i";

/// The stored project has fixed rows and commits, so nothing in its pages needs a mask.
fn stored_project() -> Dir {
    let dir = Dir::new();
    let fixture = dir.inside(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1"));
    fixture.files("").iter().for_each(|(path, bytes)| _ = dir.write(path, bytes));
    dir
}

/// A page's own text, a block to a line.
fn visible_text(html: &str) -> String {
    let is_among = |names: &str, name: &str| names.split(' ').any(|own| own == name);
    let mut text = String::new();
    for (tag, after) in html.split('<').filter_map(|piece| piece.split_once('>')) {
        let name = tag.trim_start_matches('/').split([' ', '\n']).next().unwrap_or_default();
        if is_among(BLOCKS, name) {
            text.push('\n');
        } else if is_among(CELLS, name) {
            text.push(' ');
        }
        if tag.starts_with('/') || !is_among("script style annotation", name) {
            text += &after.replace('\n', " ");
        }
    }
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
    let text = entities.iter().fold(text, |text, (entity, plain)| text.replace(entity, plain));
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).map(|line| line + "\n").collect()
}

/// Hides the dates and hashes of a project that a test has made, since its rows hold the time.
fn masked(text: &str) -> String {
    let pieces = text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let mask = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let shape: String = word.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
        match word.len() {
            7 | 40 | 64 if word.chars().all(|c| c.is_ascii_hexdigit()) => piece.replacen(word, "HASH", 1),
            _ if shape == "0000-00-00" => piece.replacen(word, "DATE", 1),
            _ => piece.to_owned(),
        }
    };
    pieces.map(mask).collect()
}

/// Compares each text with the snapshot of its name, and reports all that differ.
fn assert_snapshots(snapshots: impl IntoIterator<Item = (&'static str, String)>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots");
    let mut differences = String::new();
    for (name, text) in snapshots {
        let (path, text) = (folder.join(format!("{name}.txt")), text.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
        if std::env::var_os(UPDATE).is_some() {
            fs::create_dir_all(&folder).and_then(|()| fs::write(&path, &text)).expect("a write");
        }
        let stored = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
        if stored != text {
            differences +=
                &similar::TextDiff::from_lines(&stored, &text).unified_diff().header(name, "now").to_string();
        }
    }
    assert!(differences.is_empty(), "{differences}\nIf this is meant, run these tests with {UPDATE}=1.");
}

/// The text of the first page whose path starts so, and whose text has these words.
fn page(project: &Dir, start: &str, words: &str) -> String {
    let pages =
        project.files("site").into_iter().filter(|(path, _)| path.starts_with(start) && path.ends_with(".html"));
    let mut texts = pages.map(|(_, html)| visible_text(&String::from_utf8_lossy(&html)));
    texts.find(|text| text.contains(words)).unwrap_or_else(|| panic!("no page at {start} has {words:?}"))
}

#[test]
fn the_pages_of_entries_and_studies() {
    let project = stored_project();
    project.run(&["build", "--locked"]);
    let pages = [
        ("page-front", "index.html", ""),
        ("page-entry", "entry/margin.html", ""),
        ("page-study", "study/margin.html", ""),
        ("page-study-of-subjects", "study/seeds.html", ""),
        ("page-ledger", "ledger.html", ""),
        ("page-findings", "findings.html", ""),
        ("page-provenance", "provenance.html", ""),
        ("page-commit", "commit/", "protocol.md"),
        ("page-source", "source/", "protocol.md"),
        ("page-list", "kinds.html", ""),
    ];
    assert_snapshots(pages.map(|(name, start, words)| (name, page(&project, start, words))));
}

#[test]
fn the_pages_of_registries_and_gates() {
    let project = Dir::project("[[registry]]\nfiles = 'plans/*.md'\nresults = 'runs/*.json'\nid = 'P-\\d+'\n");
    project.write("plans/P-1.md", "# Faster warm-up\n\nWe use ten seeds.\n").commit();
    project.write("runs/P-1.json", "{\"seeds\": 6}\n").commit();
    project.write("plans/P-1.md", "# Faster warm-up\n\nWe use six seeds.\n").commit();
    project.seal("pilot", &plan_with("", "out/pilot.json", GAIN));
    project.seal("main", &plan_with("after = ['pilot']", RESULT, GAIN));
    project.record("main", GOOD);
    project.run(&["build"]);
    let pages = [("page-registry", "registry.html"), ("page-document", "document/"), ("page-stages", "stages.html")];
    assert_snapshots(pages.map(|(name, start)| (name, masked(&page(&project, start, "")))));
}

/// A command as it is typed, what it prints, and its status.
fn transcript(project: &Dir, args: &[&str]) -> String {
    let run = project.try_run(args);
    format!("$ encyclo {}\n{}{}[status {}]\n", args.join(" "), run.stdout, run.stderr, run.status)
}

#[test]
fn the_output_of_commands_that_read() {
    let project = stored_project();
    let commands: [(_, &[&str]); 3] = [
        ("terminal-help", &["--help"]),
        ("terminal-audit", &["audit", "--locked"]),
        ("terminal-gate", &["gate", "margin"]),
    ];
    assert_snapshots(commands.map(|(name, args)| (name, transcript(&project, args))));
}

#[test]
fn the_output_of_a_study_from_seal_to_decision() {
    let project = Dir::project("");
    let mut text = transcript(project.write("ledger/s.toml", plan_with("", RESULT, GAIN)), &["seal", "s"]);
    project.commit();
    project.write(RESULT, GOOD).commit();
    for args in [&["record", "s"][..], &["decide", "s", "go", "--reason", "Agreed."], &["audit"]] {
        text += &transcript(&project, args);
        project.commit();
    }
    assert_snapshots([("terminal-study", masked(&text))]);
}
