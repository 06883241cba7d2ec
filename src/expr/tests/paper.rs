//! Statistical tests in the working, as a paper prints them.

use crate::expr::{Binding, Compared, Evaluator, Expression, Interval, Purpose, Working};

const SEEDS: &str = "bootstrap([1, 2, 3, 4, 5])";

/// The working, and the steps of the value and of the working.
fn explained(source: &str) -> (Working, u64, u64) {
    let expression = Expression::parse(source).unwrap();
    let mut evaluator = Evaluator::new(&expression, |_| false);
    let working = evaluator.test(&|_| Some(Binding::evidence(super::data())), Some(Purpose::Passing)).0;
    (working, evaluator.steps(), evaluator.working_steps())
}

fn printed(source: &str) -> Vec<String> {
    let tests = explained(source).0.clauses.into_iter().map(|clause| clause.tests);
    tests.flat_map(|tests| tests.shown.into_iter().map(|test| test.text).chain(tests.more)).collect()
}

fn interval(source: &str) -> Option<Box<Interval>> {
    explained(source).0.clauses.remove(0).comparison.unwrap().interval
}

/// Student's data on sleep, as in R.
fn on_sleep(source: &str) -> String {
    let first = "[0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]";
    source.replace("XS", first).replace("YS", "[1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]")
}

#[test]
fn each_test_is_printed_as_in_a_paper() {
    let cases: &[(&str, &str)] = &[
        (
            "ttest(XS, YS).p",
            "Welch's t(17.8) = −1.86, p = .079, difference −1.58, 95% CI [−3.37, 0.21], d = −0.83, n = 10 and 10",
        ),
        (
            "ttest(XS, YS, paired=True).t",
            "Paired t(9) = −4.06, p = .0028, difference −1.58, 95% CI [−2.46, −0.70], d = −1.28, n = 10 pairs",
        ),
        (
            "ttest(XS, YS, equal_var=True).p",
            "Student's t(18) = −1.86, p = .079, difference −1.58, 95% CI [−3.36, 0.20], d = −0.83, n = 10 and 10",
        ),
        (
            "ttest(YS, mu=1, alternative='greater').low",
            "One-sample t(9) = 2.10, p = .033 (one-sided, greater; against 1), mean 2.33, 95% CI [1.17, ∞], d = 0.66, n = 10",
        ),
        (
            "tost(XS, YS, bounds=[-3, 3], paired=True).p",
            "Paired equivalence test (TOST): t(9) = 3.65, p = .0027 (bounds [−3, 3]), difference −1.58, 90% CI [−2.29, −0.87], d = −1.28, n = 10 pairs",
        ),
        ("anova([XS, YS]).p", "One-way ANOVA: F(1, 18) = 3.46, p = .079, η² = 0.16, n = 20 in 2 groups"),
        (
            "ols(YS, [XS]).p[1]",
            "Linear regression, predictor 1: t(8) = 3.71, p = .0060, coefficient 0.89, 95% CI [0.34, 1.44], R² = 0.63, n = 10",
        ),
        ("wilcoxon([1, 2, 3, 4, -5, 6]).p", "Wilcoxon signed-rank test: W = 5, p = .31, rank-biserial r = 0.52, n = 6"),
        (
            "mannwhitney([1, 2, 4], [3, 5, 6, 7]).p",
            "Mann–Whitney U test: U = 1, p = .11, rank-biserial r = −0.83, n = 3 and 4",
        ),
        ("permutation([1, 2, 3, 4, 5]).p", "Sign-flip permutation test: p = .062, mean 3.00, n = 5"),
        (
            "chisq([[10, 20, 30], [30, 20, 10]]).p",
            "Chi-squared test: χ²(2) = 20.00, p = 4.5e-5, Cramér's V = 0.41, n = 120",
        ),
        ("fisher([[8, 2], [1, 5]]).p", "Fisher's exact test: p = .035, odds ratio = 20.00, n = 16"),
        (
            "mcnemar([1, 1, 1, 0, 1], [0, 0, 0, 1, 1]).p",
            "McNemar's exact test: 3 only in the first, 1 only in the second, p = .62, n = 5 pairs",
        ),
        ("proportion(8, 10).low", "Wilson interval: k = 8, proportion 0.800, 95% CI [0.490, 0.943], n = 10"),
        (
            "delong([0, 0, 1, 1], [1, 3, 2, 4]).p",
            "DeLong's test: z = 0.71, p = .48 (against 0.5), AUROC 0.75, 95% CI [0.057, 1.44], n = 4",
        ),
    ];
    for (figure, line) in cases {
        assert_eq!(printed(&on_sleep(&format!("{figure} < 100"))), [*line], "{figure}");
    }
}

#[test]
fn rounding_never_carries_a_bound_or_an_effect_across_a_bar() {
    // The interval is [-3.36548, 0.20548], and d is -0.83218.
    for (test, figure) in [
        ("T.high < 0.21", "0.205]"),
        ("T.high < 0.208", "0.205]"),
        ("T.high > 0.205", "0.21]"),
        ("T.low > -3.368", "[−3.365,"),
        ("all(t.low > -3.37 for t in [T])", "[−3.365,"),
        ("abs(T.d) > 0.83", "d = −0.832,"),
        ("ttest(XS, YS, mu=0.21).p < 0.05", "0.205]"),
    ] {
        let line = printed(&on_sleep(&test.replace('T', "ttest(XS, YS)"))).remove(0);
        assert!(line.contains(figure), "{test}: {line}");
    }
}

#[test]
fn a_binomial_test_is_printed_with_its_side() {
    assert_eq!(
        printed("binom_test(9, 10, 0.5, 'greater') < 0.05"),
        ["Exact binomial test: k = 9, p = .011 (one-sided, greater; against 0.5), proportion 0.90, n = 10"]
    );
}

#[test]
fn rounding_never_carries_p_onto_or_across_a_bar() {
    // The exact p is 0.021484375.
    for (test, p) in [
        ("P < 0.05", ".021"),
        ("P < 0.0212", ".0215"),
        ("P <= 0.021", ".0215"),
        ("P < 0.0215", ".021"),
        ("P < 0.021484", ".0215"),
        ("P == 0.021484375", ".021484375"),
        ("all(p < 0.0212 for p in [P])", ".0215"),
        ("all(P > 0.02 + k / 1000000 for k in KS)", ".0215"),
        ("all(count(k == k for k in KS) > 0 and p < 0.0212 for p in [P])", ".0215"),
    ] {
        let many = format!("{:?}", Vec::from_iter(1000..1100));
        let line = printed(&test.replace('P', "binom_test(9, 10, 0.5)").replace("KS", &many)).remove(0);
        assert!(line.contains(&format!("p = {p} ")), "{test}: {line}");
    }
    assert!(printed("binom_test(1, 1, 0.04996, 'greater') < 1")[0].contains("p = .04996 "));
    assert!(printed("binom_test(400, 400, 0.5) < 1")[0].contains("p = 7.7e-121 "));
}

#[test]
fn a_clause_prints_only_the_tests_that_it_reads() {
    let family = "[bootstrap([k, k + 1, k + 2]) for k in [10, 20, 30]]";
    for one in [format!("{family}[1].low > 0"), format!("[b.estimate for b in {family}][1] > 0")] {
        let lines = printed(&one);
        assert!(lines.len() == 1 && lines[0].contains("mean 21.00, 95% CI [20.00, 22.00]"), "{lines:?}");
    }
    assert_eq!(printed(&format!("holm([b.p for b in {family}])[0] < 0.05")).len(), 3);
    assert_eq!(printed(&format!("0 < {SEEDS}.low < 9 and m.a > 0")).len(), 1);
}

#[test]
fn many_tests_are_cut_short_with_a_count() {
    let many =
        |count: usize| printed(&format!("all(binom_test(k, 200, 0.5) < 2 for k in {:?})", Vec::from_iter(0..count)));
    assert_eq!(many(10)[6..], ["and 4 more tests"]);
    assert_eq!(many(200)[6..], ["and at least 194 more tests"]);
}

#[test]
fn the_working_computes_no_test_again() {
    for source in [format!("{SEEDS}.low > 0"), "all(bootstrap([x, 2, 3]).low > 0 for x in m.xs)".into()] {
        let (_, steps, working_steps) = explained(&source);
        assert!(steps > 16_000 && working_steps < 1_000, "{source}: {steps} and {working_steps}");
    }
}

#[test]
fn an_interval_is_drawn_only_for_a_figure_of_its_own_test() {
    assert!(matches!(interval("m.a < bootstrap(m.xs).low").unwrap().compared, Compared::Figure));
    assert!(matches!(interval(&format!("{SEEDS}.p < 0.05")).unwrap().compared, Compared::P { null } if null == [0.0]));
    assert!(interval(&format!("{SEEDS}.low * 2 > 0")).is_none());
    assert!(interval(&format!("holm([{SEEDS}.p])[0] < 0.05")).is_none());
}

#[test]
fn few_clusters_are_noticed_however_the_result_is_read() {
    for source in ["B.low > 0", "values(B)[1] > 0", "all(b.p < 1 for b in [B])", "len([1 for k in B if B[k] > 0]) > 0"]
    {
        assert_eq!(explained(&source.replace('B', SEEDS)).0.few_clusters.unwrap().count, 5, "{source}");
    }
    assert!(explained(&format!("True or {SEEDS}.low > 0")).0.few_clusters.is_none());
}
