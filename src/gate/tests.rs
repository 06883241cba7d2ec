//! Tests of verdicts.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Verdict::{self, Fail, Inconclusive, Pass, Undecidable, Void};
use super::{Judgement, Rule, Trial, counting};
use crate::data::{Dataset, Value};
use crate::project::plan::{Field, Plan};

/// A plan with the inputs `m` and `old`, from its other keys and its criteria's.
fn plan(top: &str, criteria: &[&str]) -> Plan {
    let criterion = |(at, keys): (usize, &&str)| {
        let role = if keys.contains("role") { "" } else { "role = 'claim'" };
        format!("[[criteria]]\nid = 'c{at}'\n{role}\n{keys}\n")
    };
    let inputs = "inputs.m = { repo = '.', path = 'm.json' }\ninputs.old = { repo = '.', path = 'old.json' }";
    toml::from_str(&format!("{top}\n{inputs}\n{}", criteria.iter().enumerate().map(criterion).collect::<String>()))
        .unwrap()
}

fn judge(top: &str, criteria: &[&str], evidence: &str) -> Judgement {
    let inputs = BTreeMap::from([("m".to_owned(), Dataset::parse("m.json", evidence.as_bytes(), 0).unwrap().value())]);
    let rule = Rule::compile(&plan(top, criteria)).unwrap();
    let judgement = rule.judge(&inputs);
    assert_eq!(rule.verdict(&inputs), judgement.verdict);
    judgement
}

fn verdicts(judgement: &Judgement) -> Vec<Verdict> {
    judgement.subjects.iter().map(|subject| subject.verdict).collect()
}

const YES: &str = "test = 'True'";
const NO: &str = "test = 'False'";
const UNKNOWN: &str = "test = 'm.absent'";
const BETWEEN: &str = "test = 'False'\nfails_if = 'False'";

#[test]
fn criteria_make_a_verdict() {
    let with_role = |test: &str, role: &str| format!("{test}\nrole = '{role}'");
    for (expected, top, criteria) in [
        (Pass, "", &[YES, &with_role(NO, "report"), &with_role(YES, "validity")][..]),
        (Fail, "", &[UNKNOWN, BETWEEN, NO]),
        (Undecidable, "", &[YES, BETWEEN, UNKNOWN]),
        (Inconclusive, "", &[YES, BETWEEN]),
        (Void, "", &[NO, &with_role(UNKNOWN, "validity"), &with_role(NO, "validity")]),
        (Undecidable, "", &[NO, &with_role(UNKNOWN, "validity")]),
        (Undecidable, "", &[YES, &with_role(BETWEEN, "validity")]),
        (Pass, "need = 2", &[YES, NO, UNKNOWN, YES]),
        (Fail, "need = 2", &[YES, NO, NO]),
        (Undecidable, "need = 2", &[YES, NO, UNKNOWN]),
        (Fail, "", &["test = 'True'\nfails_if = 'True'"]),
        (Fail, "", &["test = 'm.absent'\nfails_if = 'True'"]),
        (Undecidable, "", &["test = 'True'\nfails_if = 'm.absent'"]),
        (Undecidable, "", &["test = '1'"]),
    ] {
        assert_eq!(judge(top, criteria, "{}").verdict, expected, "{top} {criteria:?}");
    }
}

#[test]
fn subjects_make_a_verdict() {
    for (expected, subjects, need) in [
        (Fail, &[Pass, Void, Fail][..], None),
        (Void, &[Undecidable, Void, Pass], None),
        (Undecidable, &[Inconclusive, Undecidable], None),
        (Inconclusive, &[Pass, Inconclusive], None),
        (Undecidable, &[], None),
        (Undecidable, &[], Some(1)),
        (Pass, &[Pass, Fail, Void, Pass], Some(2)),
        (Undecidable, &[Pass, Fail, Void], Some(2)),
        (Inconclusive, &[Pass, Fail, Inconclusive], Some(2)),
        (Fail, &[Pass, Fail, Fail], Some(2)),
        (Fail, &[Pass], Some(2)),
    ] {
        assert_eq!(counting::result(subjects, need), expected, "{subjects:?} {need:?}");
    }
}

#[test]
fn each_subject_has_its_own_values() {
    let top =
        "each = 'm'\nlabel = 'it.id'\nreported = 'it.ok'\nlet = { a = 'abs(z) - mean(r.x for r in m)', z = 'it.x' }";
    let evidence = r#"[{"id": "p", "x": 3, "ok": false}, {"id": 7, "x": 1, "ok": 1}, {"x": 2}]"#;
    let found = judge(top, &["test = 'max(a, -9) >= 0'"], evidence);
    assert_eq!(verdicts(&found), [Pass, Fail, Pass]);
    let shown: Vec<_> = found.subjects.iter().map(|it| (it.label.as_deref().unwrap(), it.reported)).collect();
    assert_eq!(shown, [("p", Some(false)), ("7", None), ("item 3", None)]);
    assert_eq!(found.subjects[1].criteria[0].test.sides, Some((-1.0, 0.0)));
}

#[test]
fn without_subjects_nothing_is_decided() {
    for (evidence, words) in [("[]", "empty list"), ("{}", "values(…)"), ("1", "single value"), ("NaN", "NaN")] {
        let found = judge("each = 'm'", &[YES], evidence);
        assert!(found.verdict == Undecidable && found.note.unwrap().contains(words), "{evidence}");
    }
}

#[test]
fn a_limit_is_reported_and_never_passes() {
    let found = judge("let.big = '10 ** m'", &["test = 'big > 0'"], "6000");
    assert!(found.verdict == Undecidable && found.limit.unwrap().contains("limit"));
}

/// With a limit across `each` that has room for three subjects that go through ten items.
fn tightly_limited(top: &str, criteria: &[&str]) -> (Rule, BTreeMap<String, Value>) {
    let list = Dataset::parse("m.json", b"[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]", 0).unwrap().value();
    let rule = Rule::compile(&plan(&format!("each = 'm'\n{top}"), criteria)).unwrap();
    (Rule { max_steps_across_each: 100, ..rule }, BTreeMap::from([("m".to_owned(), list)]))
}

#[test]
fn subjects_past_the_limit_across_each_are_counted_and_never_pass() {
    let (holds, fails) = ("test = 'count(x > it for x in m) < 10'", "test = 'count(x > it for x in m) < 9'");
    let void = format!("{fails}\nrole = 'validity'");
    for (top, criteria, verdict, settled, without_limit) in [
        ("", &[holds][..], Undecidable, None, Pass),
        ("need_subjects = 4", &[holds], Undecidable, None, Pass),
        ("need_subjects = 3", &[holds], Pass, Some(Pass), Pass),
        ("", &[fails], Fail, Some(Fail), Fail),
        ("need_subjects = 9", &[fails], Undecidable, None, Pass),
        ("", &[&void, "test = 'it < 9'"], Void, None, Fail),
    ] {
        let (rule, inputs) = tightly_limited(top, criteria);
        let found = rule.judge(&inputs);
        assert_eq!((found.verdict, rule.verdict(&inputs), rule.trial(&inputs).verdict), (verdict, verdict, settled));
        assert_eq!(found.subjects.len(), 3);
        assert!([found.limit, found.note].iter().all(|it| it.as_ref().unwrap().contains("7 of 10 subjects were not")));
        let whole = rule.without_limit_across_each().judge(&inputs);
        assert_eq!((whole.verdict, whole.subjects.len(), whole.limit), (without_limit, 10, None));
    }
}

#[test]
fn what_is_only_shown_stops_at_the_limit_and_changes_no_verdict() {
    let (rule, inputs) =
        tightly_limited("label = 'count(x > it for x in m)'", &["test = 'True or count(x > it for x in m) > 0'"]);
    let found = rule.judge(&inputs);
    assert_eq!((found.verdict, found.subjects.len(), found.limit), (Pass, 10, None));
    let shown = |at: usize| (found.subjects[at].label.as_deref(), found.subjects[at].criteria[0].test.clauses.len());
    assert_eq!((shown(0), shown(9)), ((Some("9"), 2), (Some("item 10"), 0)));
}

#[test]
fn a_trial_counts_every_step_and_draw() {
    let trial = |top: &str, test: &str| Rule::compile(&plan(top, &[test])).unwrap().trial(&BTreeMap::new());
    assert_eq!(trial("let.a = '1 + 1'", "test = 'a == 2'"), Trial { verdict: Some(Pass), steps: 7 });
    assert_eq!(trial("", UNKNOWN).verdict, Some(Undecidable));
    let drawn = trial("", "test = 'bootstrap([1, 2], resamples=1e10).low > 0'");
    assert!(drawn.verdict.is_none() && drawn.steps >= 100_000_000);
}

#[test]
fn every_fault_of_a_plan_is_found_at_once() {
    let top = "each = 'own'\nlet = { a = 'b', b = 'a', m = '1', own = 'it' }";
    let faults = Rule::compile(&plan(top, &["test = 'x > 0'\nfails_if = '1 +'"])).unwrap_err();
    let fields: Vec<Field> = faults.iter().map(|fault| fault.field.clone()).collect();
    assert_eq!(
        fields,
        [Field::Each, Field::Let("a".into()), Field::Let("m".into()), Field::Test(0), Field::FailsIf(0)]
    );
    assert!(faults[1].fault.message.contains("a → b → a"));
}

#[test]
fn a_claim_reads_inputs_through_let_and_each() {
    let criteria = ["test = 'a'", "test = 'old.x'", "test = '[m for m in [True]][0]'", "test = 'm.x'\nrole = 'report'"];
    let rule = Rule::compile(&plan("each = 'm'\nlet = { a = 'b', b = 'it.x' }", &criteria)).unwrap();
    let inputs: Vec<Vec<String>> = rule.claim_inputs().into_iter().map(Vec::from_iter).collect();
    assert_eq!(inputs, [&["m"][..], &["old"], &[]]);
}

/// The cross-corpus gate from scores: an encoder's AUROC must beat the better of two nulls by 0.10.
fn cross_corpus(rows: &[(bool, [i32; 3])], recalibrated: &str) -> (Verdict, Option<(f64, f64)>) {
    let auroc = |score: &str| format!("'auroc(labels, [{score} for label, (x, untrained, words) in m])'");
    let top = format!(
        "let = {{ labels = '[r[0] for r in m]', trained = {}, untrained = {}, words = {} }}",
        auroc(recalibrated),
        auroc("untrained"),
        auroc("words"),
    );
    let found =
        judge(&top, &["test = 'trained - max(untrained, words) >= 0.10'"], &serde_json::to_string(rows).unwrap());
    (found.verdict, found.subjects[0].criteria[0].test.sides)
}

/// Rows of a label and three noisy scores, of which the first is raised by `skill` for positives.
fn scores(skill: std::ops::Range<i32>) -> impl Strategy<Value = Vec<(bool, [i32; 3])>> {
    (skill, prop::collection::vec([0..100, 0..100, 0..100], 200)).prop_map(|(skill, noise)| {
        let row = |(at, [x, a, b]): (i32, [i32; 3])| (at % 2 == 1, [x + at % 2 * skill, a, b]);
        (0..).zip(noise).map(row).collect()
    })
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_strictly_increasing_recalibration_changes_neither_margin_nor_verdict(rows in scores(0..30)) {
        let plain = cross_corpus(&rows, "x");
        prop_assert!(plain.1.is_some());
        for recalibrated in ["x / 3 - 7", "(x - 50) ** 3", "1 / (1 + exp(-x / 20))", "1 + x * 1e-40"] {
            prop_assert_eq!(cross_corpus(&rows, recalibrated), plain);
        }
    }

    #[test]
    fn a_good_encoder_passes_and_its_reverse_fails(rows in scores(50..90)) {
        prop_assert_eq!((cross_corpus(&rows, "x").0, cross_corpus(&rows, "-x").0), (Pass, Fail));
    }
}
