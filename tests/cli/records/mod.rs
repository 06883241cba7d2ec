//! Records that existed before the project: ledgers, registries, a book, and `init --from`.

mod book;
mod claims;
mod entries;
mod images;
mod init_from;
mod inspect;
mod quotes;
mod registry;

use serde_json::Value;

use crate::harness::Dir;

/// A repository `lab`, and beside it a project that names it and goes on with `toml`.
fn lab_and_project(toml: &str) -> (Dir, Dir) {
    let project = Dir::project(&format!("[repos]\nlab = \"../lab\"\n{toml}"));
    (project.beside("lab").init(), project)
}

/// One field of each item of a JSON list.
fn each(items: &Value, field: &str) -> Value {
    items.as_array().expect("a list").iter().map(|item| item[field].clone()).collect()
}

/// The messages of the findings with a code, one to a line.
fn messages(report: &Value, code: &str) -> String {
    let findings = report["findings"].as_array().expect("a list of findings");
    let with_code = findings.iter().filter(|finding| finding["code"] == code);
    with_code.filter_map(|finding| finding["message"].as_str()).collect::<Vec<_>>().join("\n")
}

/// The part of a page from the element with one id to the element with another.
fn between<'a>(page: &'a str, id: &str, next: &str) -> &'a str {
    let start = page.find(&format!("id=\"{id}\"")).expect("the first id");
    &page[start..start + page[start..].find(&format!("id=\"{next}\"")).expect("the second id")]
}
