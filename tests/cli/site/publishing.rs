//! What of a repository the site publishes, and that users' text stays text.

use super::page::{Page, build, publishes};
use crate::harness::{Dir, GAIN, RESULT, entry, plan, plan_with};

const CITING: &str = "first_stated = '`notes.md:2,4`'\ndefinition = '`= m.shown`'\ndata = { m = 'm.json' }";

fn citing_project(settings: &str) -> Dir {
    let project = Dir::project(&format!("{settings}\n{}", entry("a", CITING)));
    project.write("notes.md", "walrus\nsecond line\nnarwhal\nfourth line\n").write("uncited.md", "beluga\n");
    project.write("m.json", "{\n\"shown\": 0.125, \"other\": \"manatee\"\n}").commit();
    project.seal("s", &plan(GAIN));
    project.record("s", r#"{"model": 0.81, "baseline": 0.6, "patient": "dugong"}"#);
    project.git(&["commit", "-q", "--allow-empty", "-m", "Mention the porpoise"]);
    build(&project);
    project
}

#[test]
fn only_cited_lines_and_values_that_were_read_are_published() {
    let project = citing_project("");
    let page = Page::of(&project, "entry/a.html");
    page.part("first-stated").follow(&project).shows("second line");
    page.part("definition").follow(&project).shows("shown = 0.125");
    assert!(publishes(&project, "fourth line"));
    for private in ["walrus", "narwhal", "beluga", "manatee", "dugong", "porpoise"] {
        assert!(!publishes(&project, private), "{private}");
    }
}

#[test]
fn publishing_files_shows_those_that_are_cited_and_no_other() {
    let project = citing_project("publish = 'files'");
    for public in ["walrus", "manatee", "dugong"] {
        assert!(publishes(&project, public), "{public}");
    }
    assert!(!publishes(&project, "beluga"));
}

#[test]
fn a_link_finds_its_line_in_a_file_of_many_pages() {
    let project = Dir::project(&format!("publish = 'files'\n{}", entry("a", "first_stated = '`big.txt:39999`'")));
    project.write("big.txt", (1..=40_000).map(|n| format!("\"line\" <{n}>\n")).collect::<String>()).commit();
    build(&project);
    Page::of(&project, "entry/a.html").part("first-stated").follow(&project).shows("<39999>");
    assert!(project.files("site/source").values().all(|bytes| bytes.len() < 1_000_000));
}

#[test]
fn the_forge_is_linked_at_the_commit_and_lines_and_a_stale_lock_is_not_mentioned() {
    let repos = "[repos]\nlab = { path = '../lab', url = 'https://me:token@example.org/o/lab.git' }\n\
                 odd = { path = '../lab', url = 'javascript:alert(1)' }\n";
    let project = Dir::project(&(repos.to_owned() + &entry("a", "evidence = ['lab/a b.txt:1-2', 'odd/a b.txt']")));
    let lab = project.beside("lab").init();
    let commit = lab.write("a b.txt", "one\ntwo\n").commit();
    build(&project);
    let before = project.files("site");
    assert!(publishes(&project, &format!("href=\"https://example.org/o/lab/blob/{commit}/a%20b.txt#L1-L2\"")));
    assert!(!publishes(&project, "me:token") && !publishes(&project, "javascript:"));
    lab.commit();
    project.run(&["build"]).says("pin-behind");
    assert!(project.files("site") == before);
}

#[test]
fn text_stays_text_in_every_kind_of_file() {
    const TEXT: &str = "</title></script><x-evil a=\"\" onclick=\"b\">&amp;{{ 6 * 7 }}";
    let keys = format!(
        "[[entry]]\nid = 'a'\ntitle = '{TEXT}'\nkind = '{TEXT}'\naliases = ['{TEXT}']\ndefinition = '{TEXT}'\n\
         studies = ['s']\nevidence = ['<x-evil>.txt:1']\nonline_page = 'javascript:alert(1)'\nwas = ['old']\n"
    );
    let project = Dir::project(&format!("base_url = 'https://example.org/'\n{keys}"));
    project
        .write("<x-evil>.txt", TEXT)
        .write("figures/a.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"><x-evil/></svg>");
    let plan = plan_with("each = 'r'\nlabel = 'it.name'", RESULT, "it.x > 0 and it.name != \"\"");
    project.seal("s", &plan.replace("\"The model gains\"", &format!("'{TEXT}'")));
    project.record("s", &serde_json::json!([{ "name": TEXT, "x": 1 }]).to_string());
    project.run(&["correct", "s", "--reason", TEXT]);
    build(&project);
    for (path, bytes) in project.files("site") {
        let text = String::from_utf8_lossy(&bytes);
        let is_markup = [".html", ".svg", ".xml"].iter().any(|ending| path.ends_with(ending));
        assert!(!is_markup || !text.contains("<x-evil") && !text.contains("href=\"javascript"), "{path}");
        assert!(!path.contains('<'), "{path}");
    }
    for path in ["entry/a.html", "study/s.html", "index.html", "kinds.html", "feed.xml"] {
        Page::of(&project, path).shows(TEXT);
    }
    assert!(Page::of(&project, "entry/a.html").attributes("src").iter().any(|src| src.starts_with("data:image/svg")));
}
