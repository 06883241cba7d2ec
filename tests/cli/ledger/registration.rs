//! A plan's link to an outside registry.

use serde_json::json;

use super::*;
use crate::harness::{GOOD, RESULT};

const LINK: &str = "https://registry.example/abc12?a=1&b=2";

fn registered(link: &str, test: &str) -> String {
    plan_with(&format!("registration = '{link}'"), RESULT, test)
}

fn page(dir: &Dir) -> String {
    dir.run(&["build"]);
    dir.read("site/study/s.html")
}

#[test]
fn a_link_in_the_seal_is_shown_as_such_and_cannot_be_changed_quietly() {
    let dir = Dir::project("");
    dir.seal("s", &registered(LINK, GAIN));
    let study = dir.study("s");
    assert_eq!((&study["registration"], &study["registration_row"]), (&json!(LINK), &json!(1)));
    let page = page(&dir);
    assert!(page.contains(&format!("href=\"{}\"", LINK.replace('&', "&amp;"))) && page.contains("The authors state"));
    assert!(page.contains("The link is in"));
    for edited in [plan(GAIN), registered("https://registry.example/other", GAIN)] {
        dir.write(PLAN, edited).shows("s", "pending", &["plan-edited"]);
        assert_eq!(dir.study("s")["registration"], LINK);
    }
    dir.commit_after(&["amend", "s", "--reason", "The wrong link."]);
    assert_eq!(dir.study("s")["registration_row"], 2);
}

#[test]
fn a_link_added_later_is_no_edit_and_is_said_to_be_late() {
    let dir = sealed();
    assert!(!dir.read(ROWS).contains("registration"));
    dir.record("s", GOOD);
    dir.write(PLAN, registered(LINK, GAIN)).commit();
    dir.shows("s", "pass, prospective", &[]);
    assert_eq!(dir.study("s")["registration_row"], json!(null));
    assert!(page(&dir).contains("added after the seal, and no row holds it"));
    let changes = dir.run(&["diff", "HEAD~1", "--json"]).json();
    assert_eq!(changes["rules"], json!([{"study": "s", "what": "registration", "from": null, "to": LINK}]));
    dir.ends(1, &["amend", "s", "--reason", "Registered."]).says("needs no amendment");
    dir.amend(&registered(LINK, EASY));
    assert!(page(&dir).contains("added after the seal, and is in"));
}

#[test]
fn only_a_web_address_is_linked() {
    let dir = Dir::project("");
    for link in [
        "javascript:alert(1)",
        "osf.io/abc12",
        "https://",
        "https://a b",
        "https://me:pw@osf.io/a",
        "https://a.example/\u{202e}oi.fso",
        "",
    ] {
        dir.write(PLAN, registered(link, GAIN)).ends(1, &["seal", "s"]).says("`registration`");
    }
    dir.write(PLAN, registered(LINK, GAIN)).run(&["seal", "s"]);
    dir.edit_rows(|rows| rows[0] = rows[0].replace("https:", "javascript:"));
    assert_eq!(dir.study("s")["registration"], json!(null));
}

#[test]
fn an_anonymous_site_has_no_link_past_or_present() {
    let dir = Dir::project(&crate::harness::entry("e", &format!("definition = 'See [it]({LINK}).'")));
    dir.seal("s", &registered(LINK, GAIN));
    dir.record("s", GOOD);
    dir.amend(&registered("https://registry.example/?id=other", GAIN));
    dir.commit();
    dir.run(&["build", "--anonymous"]);
    for (path, bytes) in dir.files("site") {
        assert!(!String::from_utf8_lossy(&bytes).contains("registry.example"), "{path}");
    }
}
