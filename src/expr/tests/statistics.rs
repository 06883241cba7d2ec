//! Properties of the statistics, the bootstrap's permanent stream, and its coverage.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::{gives, holds, outcome, unknown};
use crate::data::{Number, Value};
use crate::expr::Expression;
use crate::expr::statistics::Generator;

#[test]
fn rational_statistics_are_exact() {
    gives(&[
        ("holm([0.01, 0.04, 0.03, 0.005])", "[0.03, 0.06, 0.06, 0.02]"),
        ("bh([0.01, 0.04, 0.03, 0.005])", "[0.02, 0.04, 0.04, 0.02]"),
        ("binom_test(9, 10, 0.5) * 1024", "22"),
        ("[stdev([0.1, 0.2, 0.3]), pearson([1, 2, 3], [0.3, 0.2, 0.1])]", "[0.1, -1]"),
        ("auroc([True, False], [0, m.inf])", "0"),
        ("auroc([0, 1, 0], [1 / 3, 1 / 3 + 1e-40, 1 / 3 + 1e-40])", "0.75"),
        ("leaks(['a', 'a', 'a', 1, 1.0, '01', 2], ['x', 'y', 'z', 'x', 'y', 'z', 'x'])", "2"),
        ("leaks(zip([1, 1, 1], [1, 2, 2]), ['x', 'y', 'y'])", "0"),
    ]);
}

#[test]
fn a_statistic_without_a_meaning_is_unknown() {
    unknown(&[
        ("mean([])", "no items"),
        ("holm([])", "no items"),
        ("leaks([], [])", "no items"),
        ("bootstrap([])", "no items"),
        ("stdev([1])", "two items"),
        ("pearson([1, 2], [1, 2, 3])", "unequal length"),
        ("leaks([1, 2], ['x'])", "unequal length"),
        ("leaks([1, None], ['x', 'y'])", "null"),
        ("leaks([17, '17'], ['x', 'y'])", "both as text and as a number"),
        ("spearman([1, 1], [1, 2])", "does not vary"),
        ("auroc([1, 1], [0, 1])", "both a positive and a negative"),
        ("auroc([1, 2], [0, 1])", "labels that are 0, 1"),
        ("bh([0.5, 1.5])", "from 0 to 1"),
        ("quantile([1, 2], 50)", "from 0 to 1"),
        ("binom_test(3, 2, 0.5)", "k from 0 to n"),
        ("binom_test(1, 2, 0.5, 'two_sided')", "alternative"),
        ("bootstrap([1, 2], clusters=['a'])", "unequal length"),
        ("bootstrap([1, 2], clusters=['a', 'a'])", "two clusters"),
        ("bootstrap([1, 2], level=95)", "such as 0.95"),
        ("bootstrap([1, 2], seed=-1)", "seed"),
    ]);
}

/// Sealed verdicts rest on these values, so a change that moves one is wrong.
#[test]
fn the_bootstrap_stream_is_permanent() {
    let mut generator = Generator(0);
    assert_eq!([generator.next(), generator.next()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    let xs = "[0.31, -0.12, 0.44, 0.08, 0.27, -0.35, 0.19, 0.52, 0.03, 0.11]";
    gives(&[
        (&format!("bootstrap({xs})"), r#"{"estimate": 0.148, "low": -0.013, "high": 0.293, "p": 0.06796601699150424}"#),
        (
            &format!("bootstrap({xs}, [1, 1, 2, 3, 3, 3, 4, 5, 6, 6], 999, 7, 0.9)"),
            r#"{"estimate": 0.148, "low": 0.059166666666666666, "high": 0.2952142857142857, "p": 0.002}"#,
        ),
    ]);
}

#[test]
fn a_bootstrap_of_equal_values_is_that_value() {
    holds("values(bootstrap([1 / 3, 1 / 3, 1 / 3], resamples=99)) == [1 / 3, 1 / 3, 1 / 3, 0.02]");
    holds("values(bootstrap([0, 0])) == [0, 0, 0, 1]");
}

/// 50 clusters of 5 rows whose true mean is 0, with half of the variance between clusters.
#[test]
fn the_clustered_interval_covers_at_about_its_level_and_the_naive_one_does_not() {
    let covers = |clusters| {
        let call = format!("bootstrap(xs, {clusters}, resamples=1000, seed=seed)");
        Expression::parse(&format!("[b.low <= 0 <= b.high for b in [{call}]][0]")).unwrap()
    };
    let (clustered, naive, mut generator) = (covers("docs"), covers("None"), Generator(1));
    let mut bell = || (0..4).map(|_| generator.below(2001) as i128 - 1000).sum::<i128>();
    let docs = Value::list((0..250).map(|row| Number::from(row / 5).into()).collect());
    let (mut by_cluster, mut by_row) = (0, 0);
    for trial in 0..2000 {
        let effects: Vec<i128> = (0..50).map(|_| bell()).collect();
        let xs = Value::list((0..250).map(|row| Number::scaled(effects[row / 5] + bell(), -3).into()).collect());
        let names = [("xs", xs), ("docs", docs.clone()), ("seed", Number::from(trial).into())];
        let names = BTreeMap::from(names.map(|(name, value)| (name.to_owned(), value)));
        let covered = |interval: &Expression| usize::from(interval.evaluate(&names).value.as_bool().unwrap());
        by_cluster += covered(&clustered);
        by_row += if trial < 200 { covered(&naive) } else { 0 };
    }
    println!("covered: {by_cluster} of 2000 by cluster, {by_row} of 200 by row");
    assert!((1840..=1940).contains(&by_cluster) && by_row < 170);
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn auroc_is_the_share_of_pairs_won(
        positives in prop::collection::vec(-5..5, 1..12),
        negatives in prop::collection::vec(-5..5, 1..12),
    ) {
        let (p, n) = (format!("{positives:?}"), format!("{negatives:?}"));
        let pairs = format!("mean((sign(a - b) + 1) / 2 for a in {p} for b in {n})");
        holds(&format!("auroc([1 for x in {p}] + [0 for x in {n}], {p} + {n}) == {pairs}"));
    }

    #[test]
    fn a_bootstrap_ignores_the_order_of_rows_and_the_names_of_clusters(
        (rows, shuffled) in prop::collection::vec((-99..99, 0..6), 2..20)
            .prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle())),
    ) {
        let call = |rows: &[(i32, i32)], name: &str| {
            outcome(&format!("bootstrap([x / 7 for x, c in {rows:?}], [{name} for x, c in {rows:?}], 50)")).ok()
        };
        prop_assert_eq!(call(&rows, "c"), call(&shuffled, "'fedcba'[c]"));
    }
}
