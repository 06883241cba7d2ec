//! Timing on random commit graphs, against an oracle that asks git about every pair of commits.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;
use crate::harness::{GOOD, RESULT, finish};

/// A commit: which earlier ones are its parents, and what its tree holds.
#[derive(Clone, Debug)]
struct Node {
    parents: Vec<prop::sample::Index>,
    has_rule: bool,
    /// The evidence's path, if it has the evidence.
    evidence: Option<&'static str>,
}

fn node() -> impl Strategy<Value = Node> {
    let evidence = prop::option::weighted(0.2, prop::sample::select(&[RESULT, "copies/deep/old.txt"][..]));
    (prop::collection::vec(any::<prop::sample::Index>(), 1..3), prop::bool::weighted(0.3), evidence)
        .prop_map(|(parents, has_rule, evidence)| Node { parents, has_rule, evidence })
}

/// Makes the graph under an empty root and a tip that merges it all and holds everything. Gives each commit's id.
fn import(dir: &Dir, nodes: &[Node]) -> Vec<(String, Node)> {
    let root = Node { parents: Vec::new(), has_rule: false, evidence: None };
    let tip = Node { parents: Vec::new(), has_rule: true, evidence: Some(RESULT) };
    let nodes: Vec<Node> = [&[root], nodes, &[tip]].concat();
    let mut stream = String::new();
    for (at, node) in nodes.iter().enumerate() {
        let chosen = node.parents.iter().map(|parent| parent.index(at));
        let parents: BTreeSet<usize> = if at + 1 == nodes.len() { (0..at).collect() } else { chosen.collect() };
        // Dates run backwards, to show that they count for nothing.
        writeln!(
            stream,
            "commit refs/heads/n{at}\nmark :{}\ncommitter R <r@example.org> {} +0000\ndata 0",
            at + 1,
            9000 - at
        )
        .unwrap();
        for (nth, parent) in parents.iter().enumerate() {
            writeln!(stream, "{} :{}", if nth == 0 { "from" } else { "merge" }, parent + 1).unwrap();
        }
        stream += "deleteall\n";
        let project = ["entries.toml", PLAN].into_iter().chain(node.has_rule.then_some(ROWS));
        for (path, text) in
            project.map(|path| (path, dir.read(path))).chain(node.evidence.map(|path| (path, GOOD.into())))
        {
            writeln!(stream, "M 100644 inline {path}\ndata {}\n{text}", text.len()).unwrap();
        }
    }
    let stream = std::fs::File::open(dir.beside("import").write("stream", stream).path.join("stream")).unwrap();
    assert_eq!(finish(dir.command("git").args(["fast-import", "--quiet"]).stdin(stream)).status, 0);
    dir.git(&["checkout", "-qf", &format!("n{}", nodes.len() - 1)]);
    nodes.into_iter().enumerate().map(|(at, node)| (format!("n{at}"), node)).collect()
}

fn oracle(dir: &Dir, commits: &[(String, Node)]) -> &'static str {
    let before = |a: &String, b: &String| {
        a != b && finish(dir.command("git").args(["merge-base", "--is-ancestor", a, b])).status == 0
    };
    let holders =
        |holds: fn(&Node) -> bool| commits.iter().filter(|(_, node)| holds(node)).map(|(id, _)| id).collect::<Vec<_>>();
    let first = |ids: &[&String]| {
        ids.iter().filter(|id| !ids.iter().any(|other| before(other, id))).map(|id| (*id).clone()).collect::<Vec<_>>()
    };
    let with_rule = holders(|node| node.has_rule);
    let (rules, births) = (first(&with_rule), first(&holders(|node| node.evidence.is_some())));
    if births.iter().any(|birth| rules.iter().any(|rule| before(birth, rule))) {
        "retrospective"
    } else if births.iter().any(|birth| rules.contains(birth)) {
        "same-commit"
    } else if births.iter().all(|birth| with_rule.iter().any(|rule| before(rule, birth))) {
        "prospective"
    } else {
        "unordered"
    }
}

#[test]
fn timing_agrees_with_git_on_random_graphs() {
    let config = Config { cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let met = std::cell::RefCell::new(BTreeSet::new());
    let outcome = TestRunner::new(config).run(&prop::collection::vec(node(), 2..12), |nodes| {
        let dir = Dir::new().init();
        dir.write("entries.toml", "[site]\ntitle = 'Graphs'\n").write(PLAN, plan(GAIN)).run(&["seal", "s"]);
        let expected = oracle(&dir, &import(&dir, &nodes));
        dir.run(&["record", "s"]);
        prop_assert_eq!(&dir.study("s")["timing"], expected);
        met.borrow_mut().insert(expected);
        Ok(())
    });
    outcome.unwrap();
    assert_eq!(met.into_inner().len(), 4, "the graphs must reach every timing that a whole history can give");
}
