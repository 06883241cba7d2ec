//! Plans and the lock.

use super::{Held, hint_at, places};
use crate::git::ObjectId;
use crate::project::plan::Field;
use crate::project::{Lock, Locked, PlanFile, read_plan, read_settings};

const PLAN: &str = "title = 'T'\nclaim = '''\nTwo\nlines'''\n[inputs]\nm = 'lab/m.json'\n[let]\nbar = 0.10\n\
    [[criterion]]\nid = 'c'\ntest = 'm.x >= bar'\n";

fn plan(text: &str) -> PlanFile {
    let files = Held(&[("entries.toml", "[repos]\nlab = '../lab'"), ("ledger/s.toml", text)]);
    read_plan(&files, "s", &read_settings(&files).0).unwrap()
}

#[test]
fn a_plan_is_read_by_its_meaning() {
    let clean = plan(PLAN);
    let meaning = clean.plan.as_ref().unwrap();
    assert_eq!((meaning.inputs["m"].repo.as_str(), meaning.lets["bar"].as_str()), ("lab", "0.10"));
    assert_eq!(clean.span(&Field::Test(0)).line(), 11);
    let retyped = format!("\u{feff}# note\n{PLAN}role = 'Claim'").replace('\n', "\r\n").replace('\'', "\"");
    assert_eq!(plan(&retyped).plan, clean.plan);
}

#[test]
fn every_fault_of_structure_is_reported() {
    let found = plan(
        "title = 'T'\neach = 'm'\nneed = 3\n[inputs]\nm = 'm.json:3'\nit = 'x.json'\n[let]\nif = '1'\nneed_subjects = 2\n\
         [[criterion]]\nid = 'c'\ntest = 'True'\nrole = 'validty'\n[[criterion]]\nid = 'c'\n",
    );
    let expected =
        ["3 3", "5 'm.json:3'", "6 it", "8 if", "9 need_subjects", "13 'validty'", "14 [[criterion]]", "15 'c'"];
    assert_eq!(places(&found.findings), expected);
    assert_eq!(hint_at(&found.findings, 13), "did you mean `validity`?");
    assert_eq!(found.plan, None);
}

#[test]
fn a_rule_that_nothing_could_fail_is_refused() {
    for text in [format!("need = 0\n{PLAN}"), format!("need_subjects = 0\n{PLAN}"), format!("{PLAN}role = 'report'")] {
        assert_eq!(plan(&text).findings.len(), 1, "{text}");
    }
    assert_eq!(plan("").findings.len(), 3);
}

#[test]
fn the_lock_reads_what_it_wrote() {
    let commit = ObjectId::parse(&"ab".repeat(20)).unwrap();
    let repos = [("lab", None), ("v1.2", Some("a\"b\\c".to_owned())), ("本", None)];
    let lock = Lock { repos: repos.map(|(name, rev)| (name.to_owned(), Locked { commit, rev })).into() };
    assert_eq!(Lock::read(&Held(&[(Lock::FILE, &lock.to_toml())])).unwrap(), lock);
    assert_eq!(Lock::read(&Held(&[])).unwrap(), Lock::default());
}

#[test]
fn a_lock_that_cannot_be_trusted_is_refused() {
    let refusal = |text| Lock::read(&Held(&[(Lock::FILE, text)])).unwrap_err().fault.message;
    assert!(refusal("format = 2\nnovel = 1").contains("upgrade"));
    assert!(refusal("format = 1\n[repos.a]\ncommit = 'main'").contains("full commit id"));
    assert!(refusal("<<<<<<< ours").contains("not valid TOML"));
}
