//! The built-in templates take shortcuts that a project with a template of its own does not. Both give the same pages.

use super::page::Page;
use crate::harness::{BAD, Dir, GAIN, GOOD, plan_with};

/// It is not used, and turns every shortcut off.
const OWN_TEMPLATE: &str = "templates/unused.html";

#[track_caller]
fn assert_same_with_an_own_template(project: &Dir, commands: &[&[&str]]) {
    let outputs = |folder: &str| {
        for (number, command) in commands.iter().enumerate() {
            let out = project.beside(folder).path.join(format!("{number}.html"));
            project.try_run(&[command, &["--out", out.to_str().expect("a plain path")][..]].concat());
        }
        project.beside(folder).files("")
    };
    let quick = outputs("quick");
    project.write(OWN_TEMPLATE, "{% component unused() %}{% endcomponent %}");
    let plain = outputs("plain");
    assert!(quick.len() > 10 && quick.keys().eq(plain.keys()), "{:?}", quick.keys());
    for (path, bytes) in &quick {
        assert_eq!(String::from_utf8_lossy(bytes), String::from_utf8_lossy(&plain[path]), "{path}");
    }
}

fn copy_of(folder: &str) -> Dir {
    let dir = Dir::new();
    let stored = dir.inside(&format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")));
    stored.files("").iter().for_each(|(path, bytes)| _ = dir.write(path, bytes));
    dir
}

/// More entries than the front page describes, and more shapes than get a stencil. Entries of one shape differ in
/// every text, and in the verdicts around them.
fn many_entries() -> Dir {
    let texts = ["Plain", "<b>\\\"a\\\" & 'b'</b>", "\\uFDD00\\uFDD0 {{ path }}", "none", "音楽 $x^2$", "."];
    let studies = ["", "'good'", "'bad'", "'late'", "'draft'", "'good', 'bad'", "'late', 'good'"];
    let entry = |n: usize| {
        let text = texts[n % texts.len()];
        let others = |count: usize| Vec::from_iter((1..=count).map(|k| format!("'e{}'", n + k))).join(", ");
        let (related, below) = if n < 440 { (others(n % 4), others(n / 7 % 12 / 4 * 5)) } else { Default::default() };
        let mut keys = format!("id = 'e{n}'\ntitle = \"{text} {n}\"\nstudies = [{}]\n", studies[n % 7]);
        keys += &format!("related = [{related}]\ndepends_on = [{below}]\nkind = '{}'\n", ["tool", "term"][n / 99 % 2]);
        let study = if n % 20 == 2 { "draft" } else { "good" };
        keys += &format!("data = {{ r = 'out/good.json', w = {{ study = '{study}', input = 'r' }} }}\n");
        let optional = [
            (2, format!("definition = \"{text} [[e{}]] [[e0|{n} <words>]] `= r.model + {n}` `= w.model`\"", n / 2)),
            (3, format!("conditions = [\"{text}\", '`notes.md:{}` is {n}']", n % 2 + 1)),
            (5, format!("evidence = ['notes.md:{}']\nequation = 'x_{{{n}}}'", n % 2 + 1)),
            (11, format!("aliases = [\"{text}\", 'other {n}']\nreviewed = 2030-01-0{}", n % 9 + 1)),
            (50, format!("was = ['old{n}']\nexample = 'As in [@work], and [[nowhere]].'")),
        ];
        keys.extend(optional.into_iter().filter(|(every, _)| n.is_multiple_of(*every)).map(|(_, keys)| keys + "\n"));
        format!("[[entry]]\n{keys}")
    };
    let entries: String = (0..460).map(entry).collect();
    let project = Dir::project("");
    project.write("notes.md", "<one> & \"two\"\n\n").write("out/late.json", GOOD.replace("81", "82")).commit();
    for id in ["good", "bad", "late"] {
        project.write(&format!("ledger/{id}.toml"), plan_with("", &format!("out/{id}.json"), GAIN));
        project.run(&[&["seal", id][..], if id == "late" { &["--seen"] } else { &[] }].concat());
    }
    project.commit();
    project.write("out/good.json", GOOD).write("out/bad.json", BAD).commit();
    project.run(&["record", "--all"]);
    let site = "[site]\ntitle = 'A <b> & c'\nbase_url = 'https://example.org/a/'\nbibliography = 'works.bib'\n";
    project.write("works.bib", "@misc{work, author = {Student}, year = 1908, title = {The probable error}}");
    project.write("ledger/draft.toml", plan_with("", "out/draft.json", GAIN));
    project.write("entries.toml", format!("{site}{entries}")).commit();
    project
}

#[test]
fn entries_of_many_shapes_with_any_text() {
    let project = many_entries();
    assert_same_with_an_own_template(&project, &[&["build", "--keep-going"]]);
    project.remove(OWN_TEMPLATE).try_run(&["build", "--keep-going"]);
    let page = |n: usize| Page::of(&project, &format!("entry/e{n}.html"));
    page(2).shows("2 <words> 2.81 pending");
    page(150).shows("Student").shows("Formerly old150");
}

#[test]
fn the_stored_projects() {
    for folder in ["format-1", "format-2", "format-2-inference", "format-2-signed", "format-2-timestamps"] {
        let commands: [&[&str]; 3] = [&["build"], &["build", "--anonymous"], &["export", "html"]];
        assert_same_with_an_own_template(&copy_of(&format!("tests/{folder}")), &commands);
    }
}

#[test]
fn an_own_template_gets_whole_views_where_the_built_in_ones_get_markup() {
    let project = many_entries();
    let template = "{{ entry.graph.centre.label }}; {{ entry.related[0].status.word }}; {{ entry.next.html }}";
    project.write("templates/entry.html", format!("{{% if entry.id == 'e1' %}}{template}{{% endif %}}"));
    project.try_run(&["build", "--keep-going"]);
    Page::of(&project, "entry/e1.html").shows("<b>\"a\" & 'b'</b> 1; fail; <b>");
}
