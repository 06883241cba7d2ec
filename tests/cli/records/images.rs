//! Images, relative links and titles in an entry's text.

use super::{lab_and_project, messages};
use crate::harness::{Dir, entry};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\xff";
const SHOWN_PNG: &str = "src=\"data:image/png;base64,iVBORw0KGgoA/w==\"";

#[test]
fn images_come_from_commits_and_a_proof_carries_them() {
    let keys = "definition = '![A *plot*](a%20b.png) ![Flow](lab/flow.svg@v1)'\n\
                figure = { file = 'a b.png', caption = 'Own words' }";
    let (lab, project) = lab_and_project(&entry("a", keys));
    lab.write("flow.svg", "<svg><script>alert(1)</script></svg>").commit();
    lab.git(&["tag", "v1"]);
    project.write("a b.png", PNG).commit();
    project.run(&["build"]);
    project.commit();
    project.write("a b.png", "not committed").run(&["build", "--proof"]);
    let page = project.read("site/entry/a.html");
    assert_eq!(page.matches(SHOWN_PNG).count(), 2);
    assert!(["alt=\"A plot\"", "<img src=\"data:image/svg+xml;", "Own words"].iter().all(|part| page.contains(part)));
    let pages = project.files("site");
    assert!(!pages.values().any(|bytes| String::from_utf8_lossy(bytes).contains("<script>alert")));
    project.run(&["verify", "site"]);
}

#[test]
fn an_image_is_known_by_its_content() {
    let kinds: [(&[u8], &str); 2] =
        [(b"\xff\xd8\xff\xe0", "jpeg;base64,/9j/4A=="), (b"RIFF\0\0\0\0WEBP", "webp;base64,UklGRgAAAABXRUJQ")];
    for (bytes, shown) in kinds {
        let project = Dir::project(&entry("a", "definition = '![Plot](a.png)'\nfigure = { file = 'a.png' }"));
        project.write("a.png", bytes).commit();
        project.run(&["build"]);
        assert_eq!(project.read("site/entry/a.html").matches(&format!("src=\"data:image/{shown}\"")).count(), 2);
    }
}

#[test]
fn an_svg_that_a_browser_cannot_draw_whole_is_named() {
    let project = Dir::project(&entry("a", "definition = '![a](bare.svg) ![b](linked.svg) ![c](whole.svg)'"));
    let with_picture = |address| format!("<svg xmlns='http://www.w3.org/2000/svg'><image href='{address}'/></svg>");
    project.write("bare.svg", "<svg/>").write("linked.svg", with_picture("scan.png"));
    project.write("whole.svg", with_picture("data:image/png;base64,AA==")).commit();
    let named = messages(&project.report(), "citation-unresolved");
    assert!(named.lines().count() == 2 && named.contains("no namespace") && named.contains("scan.png"), "{named}");
}

#[test]
fn a_link_leads_to_a_file_or_a_page_or_is_named() {
    let text = "[p](docs/p.md#L2) [self](a.html#failures) [up](#failures) \
                [x](gone.md) [y](#nowhere) [z](b.html) ![w](docs/p.md)";
    let project = Dir::project(&entry("a", &format!("definition = '{text}'")));
    project.write("docs/p.md", "Kept back.\nShuffle twice.\n").commit();
    project.run(&["build"]);
    let named = messages(&project.report(), "citation-unresolved");
    assert_eq!(named.lines().count(), 4, "{named}");
    assert!(["gone.md", "#nowhere", "b.html", "not a PNG"].iter().all(|part| named.contains(part)), "{named}");
    let site = String::from_utf8_lossy(&project.files("site").into_values().flatten().collect::<Vec<_>>()).into_owned();
    assert!(site.contains("Shuffle twice.") && !site.contains("Kept back."));
}

#[test]
fn a_link_out_of_the_entries_is_named_unless_the_site_has_such_a_page() {
    let link_to = |pages: &[String]| pages.iter().map(|page| format!("[x](../{page}) ")).collect::<String>();
    let project = Dir::new();
    project.run(&["init", "--example"]);
    project.run(&["build"]);
    let pages = project.files("site").into_keys().map(|path| path.trim_start_matches("site/").to_owned());
    let pages: Vec<String> = pages.filter(|path| path.ends_with(".html")).collect();
    assert!(pages.contains(&"ledger.html".into()), "{pages:?}");
    let text = link_to(&pages) + &link_to(&["legder.html".into(), "slides/talk.html".into()]);
    project.write("entries.toml", project.read("entries.toml") + "\n" + &entry("a", &format!("definition = '{text}'")));
    let named = messages(&project.report(), "citation-unresolved");
    assert!(named.lines().count() == 2 && named.contains("legder") && named.contains("talk"), "{named}");
}

#[test]
fn a_title_shows_its_formula_in_ordinary_characters() {
    let project = Dir::project("[[entry]]\nid = 'a'\ntitle = 'The $\\alpha$ rule'\n");
    project.run(&["build"]);
    assert!(project.read("site/index.html").contains("The α rule"));
}
