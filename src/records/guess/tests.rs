//! The guesses, on made-up repositories.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::pairing::{Pairer, Plan};
use super::{globs, plans, results};
use crate::git::{Citation, OWN, Pattern};

const DESIGN: &str = "Our hypothesis has one primary outcome. The sample size is 40.";

fn is_plan(path: &str, text: &str) -> bool {
    plans::may_be_plan(path) && plans::find(&[(path, text, false)]).plans.contains(path)
}

#[test]
fn plans_are_known_by_name_folder_title_and_content() {
    let by_title = format!("---\ntitle: \"Sleep and recall: analysis plan\"\n---\n{DESIGN}");
    let found = [
        ("Pre-Registration.docx", ""),
        ("docs/StatisticalAnalysisPlan.pdf", ""),
        ("PREREG_audit_of_three_judges.md", ""),
        ("trial/protocol.tex", DESIGN),
        ("02_preregistration/study1.Rmd", DESIGN),
        ("sleep.qmd", &by_title),
        ("design.md", "Written before any run.\n\n## Hypotheses\n"),
        ("prereg.yaml", "bar: 1"),
    ];
    assert_eq!(found.iter().find(|(path, text)| !is_plan(path, text)), None);
}

#[test]
fn files_about_plans_and_plans_of_software_are_none() {
    let others = [
        ("PROTOCOL.md", "# Frames\n\nEach starts with a length."),
        ("preregistration.md", "Sign up early, and choose a password."),
        ("prereg/README.md", DESIGN),
        ("prereg_template.md", DESIGN),
        ("PREREG_RESULTS.md", DESIGN),
        ("deviations_from_preregistration.md", DESIGN),
        ("prereg.seal.json", "{}"),
        ("tests/fixtures/prereg.md", DESIGN),
        ("essay.md", "# A preregistered study of sleep\n\nOur hypothesis held."),
    ];
    assert_eq!(others.iter().find(|(path, text)| is_plan(path, text)), None);
}

#[test]
fn a_rendered_copy_is_left_out_and_an_amendment_goes_to_its_plan() {
    let files =
        ["a/prereg.qmd", "a/prereg.pdf", "a/prereg_amendment_1.md", "b/prereg.md"].map(|path| (path, DESIGN, false));
    let found = plans::find(&files);
    assert_eq!(Vec::from_iter(found.plans), ["a/prereg.qmd", "b/prereg.md"]);
    assert_eq!(Vec::from_iter(found.amendments), [("a/prereg_amendment_1.md", "a/prereg.qmd")]);
}

#[test]
fn results_are_told_from_settings_and_fixtures() {
    let outputs = ["results/test/a.json", "study1/clean.csv", "runs/3/eval.yaml", "scores.json", "wave2.xlsx"];
    let others =
        ["package.json", "runs/3/config.json", "tests/results/a.json", ".github/ci.yml", "study/env.yml", "a.md"];
    assert_eq!((outputs.map(results::is_result), others.map(results::is_result)), ([true; 5], [false; 6]));
}

#[test]
fn the_first_kind_of_sign_that_fits_decides_a_pairing() {
    let plan = |path, ids: &[&'static str], text| Plan { path, ids: ids.to_vec(), text, is_deleted: false };
    let plans = [
        plan("a/docs/PREREGISTRATION.md", &[], "It writes `shared/table.csv`."),
        plan("b/PREREGISTRATION.md", &[], ""),
        plan("more/PREREG_word_order_2031_01_02.md", &["P-7"], ""),
        plan("more/PREREG_other.md", &[], ""),
    ];
    let cases = [
        ("x.json", "p-7", "2 id"),
        ("x.json", "b/PREREGISTRATION.md", "1 names-plan"),
        ("a/x.json", "see PREREGISTRATION.md", "0 names-plan"),
        ("x.json", "see PREREGISTRATION.md", ""),
        ("shared/table.csv", "", "0 named-in-plan"),
        ("more/word_order_result.json", "", "2 name"),
        ("b/out/1.csv", "", "1 folder"),
        ("more/1.csv", "", ""),
    ];
    let pairer = Pairer::new(&plans, cases.iter().map(|(path, ..)| *path));
    for (path, text, expected) in cases {
        let found: Vec<String> = pairer.pair(path, text).iter().map(|(plan, why)| format!("{plan} {why}")).collect();
        assert_eq!(found.join(", "), expected, "{path}: {text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn globs_stand_for_exactly_the_chosen_paths(files in prop::collection::btree_map(r"([ab\[]/){0,2}[ab](_[ab*]){0,2}\.(md|csv)", any::<bool>(), 0..24)) {
        let all: Vec<&str> = files.keys().map(String::as_str).collect();
        let chosen: BTreeSet<&str> = all.iter().copied().filter(|path| files[*path]).collect();
        let matched = |globs: Vec<String>| -> BTreeSet<&str> {
            let patterns: Vec<Pattern> = globs.iter().map(|glob| Pattern::of(&Citation::of(OWN, glob)).unwrap()).collect();
            all.iter().copied().filter(|path| patterns.iter().any(|pattern| pattern.matches(path))).collect()
        };
        prop_assert_eq!(&matched(globs::by_folder(&chosen, &all).into_iter().map(|(glob, _)| glob).collect()), &chosen);
        let (wide, exceptions) = globs::with_exceptions(&chosen, &all);
        prop_assert_eq!(&(&matched(wide) - &matched(exceptions)), &chosen);
    }
}

#[test]
fn names_that_mislead_are_settled_by_their_place_and_text() {
    assert!(is_plan("PREREG_peer_review.md", "# Preregistration\n") && is_plan("PREREGISTRATION", DESIGN));
    assert!(!is_plan("results/prereg_h1.json", "{}") && !is_plan("analysis_plan.md", "Refactor the frontend."));
    assert!(results::is_result("results/parameters.csv") && !results::is_result("data/vendored/tasks.json"));
    let found = plans::find(&[("PREREG.md", DESIGN, false), ("AMENDMENT_1.md", "Alpha is now 0.1.", false)]);
    assert_eq!(found.amendments.len(), 1);
}
