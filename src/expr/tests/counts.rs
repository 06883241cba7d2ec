//! The tests of ranks, signs and counts: against other libraries, at their edges, and by how often they err.

use std::collections::BTreeMap;

use super::oracles::doubles;
use super::{evaluate, gives, holds, unknown};
use crate::data::{Dataset, Number, Value};
use crate::expr::Expression;
use crate::expr::statistics::Generator;

fn column(items: impl Iterator<Item = i64>) -> Value {
    Value::list(items.map(|item| Number::scaled(item.into(), 0).into()).collect())
}

fn named<const N: usize>(columns: [(&str, Value); N]) -> BTreeMap<String, Value> {
    columns.map(|(name, column)| (name.to_owned(), column)).into()
}

/// The columns of `million_rows` in `counts.py`.
fn million_rows() -> BTreeMap<String, Value> {
    let u = |row: i64| (row * row + 7919 * row) % 999_983;
    let v = |row: i64| (3 * row * row + 104_729 * row) % 1_000_003;
    let label = |row: i64| i64::from(u(row) % 100 < 40);
    let of = |formula: &dyn Fn(i64) -> i64| column((0..1_000_000).map(formula));
    named([
        ("row", column(0..5000)),
        ("label", of(&label)),
        ("guess", of(&|row| i64::from(v(row) % 1000 < 385))),
        ("x", of(&|row| (u(row) - 502_500 + 25_000 * label(row)).div_euclid(10))),
        ("y", of(&|row| v(row) - 507_000)),
    ])
}

#[test]
fn they_equal_the_reference_libraries() {
    let cases: Vec<_> =
        include_str!("../../../tests/oracles/counts.tsv").lines().filter_map(|line| line.split_once('\t')).collect();
    assert!(cases.len() >= 700);
    let (names, mut faults) = (million_rows(), Vec::new());
    for (source, expected) in cases {
        let found = doubles(Expression::parse(source).unwrap().evaluate(&names).value);
        let expected = doubles(Dataset::parse("expected.json", expected.as_bytes(), 0).unwrap().value());
        // Where the exact result is zero, the libraries' may be a rounding error.
        let agree = |(a, b): (&f64, &f64)| {
            a == b
                || a.is_nan() && b.is_nan()
                || (a - b).abs() <= if *a == 0.0 { 1e-15 } else { 1e-9 * a.abs().min(b.abs()) }
        };
        if found.len() != expected.len() || !found.iter().zip(&expected).all(agree) {
            faults.push(format!("{source:.150}: {found:?} for {expected:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn rational_results_are_exact() {
    for source in [
        "wilcoxon([1, 2, 3, 4, 5, 6]).p == 1 / 32 and wilcoxon([0, 1, 1, -2], 'less').p == 5 / 8",
        "mannwhitney([1, 2, 3], [4, 5, 6, 7]).p == 2 / 35 and mannwhitney([1, 4], [2, 3, 5]).r == -1 / 3",
        "permutation([1 / 3, 1 / 3, -2 / 3, 0.1], alternative='greater').p == 1 / 2",
        "chisq([[1, 2, 3], [3, 2, 2]]).statistic == 13 * (1 / 24 + 4 / 24 + 9 / 30 + 9 / 28 + 4 / 28 + 4 / 35 - 1)",
        "fisher([[3, 1], [1, 3]], 'greater').p == 17 / 70 and fisher([[1, 3], [3, 1]]).odds_ratio == 1 / 9",
        "mcnemar([True, True, True, False], [0, 0, 0, 0]).p == 1 / 4",
        "proportion(1, 3).estimate == 1 / 3 and proportion(0, 7).low == 0 and proportion(7, 7).high == 1",
        "proportion(1, 3, 'greater', 0.5).low == 1 / 3",
        "delong([0, 0, 0, 1, 1], [1, 3, 5, 2, 6]).estimate == 2 / 3",
        "kappa([1, 1, 0], [True, False, False]) == 2 / 5 and f1([1, 1, 0], [1, 0, 0]) == 2 / 3",
    ] {
        holds(source);
    }
}

#[test]
fn infinities_are_ranked() {
    holds("wilcoxon([1, -2, m.inf]) == wilcoxon([1, -2, 9])");
    holds("mannwhitney([1, m.inf], [2, 3, m.inf]) == mannwhitney([1, 9], [2, 3, 9])");
    holds("delong([0, 1, 0, 1], [1, 2, 3, m.inf]) == delong([0, 1, 0, 1], [1, 2, 3, 9])");
}

/// From 20,000 rows, the second model is ranked on a thread of its own.
#[test]
fn two_models_on_many_rows_differ_by_their_aurocs() {
    let row = |n: u64| format!("[{}, {}, {}]", n % 2, n * 7919 % 1000 + n % 2 * 90, n * 104_729 % 777 + n % 2 * 20);
    let rows = format!("[{}]", (0..20_000).map(row).collect::<Vec<_>>().join(","));
    let names = BTreeMap::from([("m".to_owned(), Dataset::parse("m.json", rows.as_bytes(), 0).unwrap().value())]);
    let [y, a, b] = [0, 1, 2].map(|at| format!("[r[{at}] for r in m]"));
    let value = |source: String| Expression::parse(&source).unwrap().evaluate(&names).value;
    let agrees = value(format!("delong({y}, {a}, {b}).estimate == auroc({y}, {a}) - auroc({y}, {b}) > 0"));
    assert_eq!(agrees.as_bool(), Some(true));
    // The first model's fault is the one that is named.
    let faulty = value(format!("delong({y}, {a}[1:], {b}[1:] + ['x'])"));
    assert!(faulty.unknown_reason().unwrap().contains("unequal length"));
    let faulty = value(format!("delong({y}, {a}, {b}[1:] + ['x'])"));
    assert!(faulty.unknown_reason().unwrap().contains("needs a number"));
}

#[test]
fn a_tail_beyond_doubles_is_tiny_but_not_zero() {
    let diagonal = format!("[[3e13 if a == b else 0 for a in {0:?}] for b in {0:?}]", Vec::from_iter(0..300));
    for test in ["chisq([[1e6, 0], [0, 1e6]])", "fisher([[1e6, 0], [0, 1e6]])", &format!("chisq({diagonal})")] {
        holds(&format!("0 < {test}.p < 1e-307"));
    }
}

#[test]
fn a_field_that_is_defined_stands_beside_one_that_is_not() {
    gives(&[
        ("[[d.estimate, d.se] for d in [delong([0, 0, 1, 1], [1, 2, 3, 4])]]", "[[1, 0]]"),
        ("fisher([[0, 5], [0, 7]]).p", "1"),
    ]);
    unknown(&[
        ("delong([0, 0, 1, 1], [1, 2, 3, 4]).low", "standard error of zero"),
        ("delong([0, 1, 0, 1], [1, 2, 3, 4], [2, 4, 6, 8]).p", "standard error of zero"),
        ("fisher([[0, 5], [0, 7]]).odds_ratio", "no odds ratio"),
    ]);
}

#[test]
fn a_test_without_a_meaning_is_unknown() {
    unknown(&[
        ("wilcoxon([])", "no items"),
        ("wilcoxon([0, 0])", "only zeros"),
        ("wilcoxon([1, None])", "null"),
        ("wilcoxon([1, True])", "a number"),
        ("mannwhitney([1], [])", "no items"),
        ("mannwhitney([1], ['2'])", "a number"),
        ("permutation([1, 2], ['a', 'a'])", "two clusters"),
        ("permutation([1, 2], ['a'])", "unequal length"),
        ("permutation([1, 2], resamples=0)", "2 resamples"),
        ("chisq([[1, 2]])", "two rows"),
        ("chisq([[], []])", "two columns"),
        ("chisq([[1, 2], [3]])", "unequal length"),
        ("chisq([[0, 0], [3, 4]])", "nothing in it"),
        ("chisq([[2 ** 53, 1], [1, 1]])", "at most 2⁵³"),
        ("fisher([[1.5, 2], [3, 4]])", "whole number"),
        ("fisher([[-1, 2], [3, 4]])", "a count"),
        ("fisher([[1, 2, 3], [3, 4, 5]])", "two rows and two columns"),
        ("fisher([[0, 0], [0, 0]])", "nothing in it"),
        ("mcnemar([1, 2], [0, 1])", "0, 1"),
        ("proportion(5, 4)", "k from 0 to n"),
        ("proportion(0, 0)", "at least 1"),
        ("proportion(1, 2, level=95)", "such as 0.95"),
        ("delong([0, 1, 1], [1, 2, 3])", "two negative"),
        ("delong([0, 0, 1, 1], [1, 2, 3, 4], [1])", "unequal length"),
        ("kappa(['a', 'a'], ['a', 'a'])", "only one label"),
        ("kappa(['yes', 'no'], [1, 0])", "only one list"),
        ("f1([0, 1], [0.2, 0.9], 'macro')", "a whole number"),
        ("f1([0, 0], [0, 0])", "no positive"),
        ("f1([0, 1], [0, 1], 'micro')", "average"),
        ("group([1, 2], ['a'])", "unequal length"),
        ("group([1, 2], ['a', None])", "null"),
        ("unique([17, '17'])", "both as text and as a number"),
    ]);
}

#[test]
fn a_null_in_a_file_does_not_choose_another_test() {
    for call in [
        "ttest(m.xs, LIST)",
        "tost(m.xs, LIST, [0, 9])",
        "ols(m.xs, [[1, 2, 4]], LIST)",
        "permutation(m.xs, LIST)",
        "delong([0, 1, 0, 1], [1, 2, 3, 4], LIST)",
    ] {
        holds(&format!("{}.n >= 3", call.replace("LIST", "None")));
        for null in ["m.none", "[x for x in [m.none]][0]"] {
            unknown(&[(&call.replace("LIST", null), "null")]);
        }
    }
}

#[test]
fn labels_that_differ_only_in_type_are_unknown() {
    for labels in ["[1, True, 2]", "[2, 1.5, '1.5']", "[False, 'FALSE', True]", "[['a', 17], ['b', 1], ['a', '17']]"] {
        for call in ["unique(KEYS)", "group(m.xs, KEYS)", "permutation(m.xs, KEYS)", "ols(m.xs, [], KEYS)"] {
            unknown(&[(&call.replace("KEYS", labels), "differ only in type")]);
        }
        holds(&format!("leaks({labels}, m.xs) == 0"));
    }
    unknown(&[
        ("kappa(['True', 'False', 'unsure'], [True, False, 'unsure'])", "differ only in type"),
        ("f1([['a', 1], ['b', 2]], [['a', '1'], ['b', 2]], 'macro')", "differ only in type"),
    ]);
    holds("len(unique(['7', '07', '7.0', 'true', 'True', '1e3', 1000, False, [7]])) == 9");
}

#[test]
fn an_interval_for_a_huge_count_holds_its_estimate() {
    holds("all(r.low <= r.estimate <= r.high for r in [proportion(2 ** 53 - k, 2 ** 53) for k in [1, 2, 3]])");
}

#[test]
fn work_past_a_limit_is_refused_before_it_starts() {
    let forty = format!("{:?}", Vec::from_iter(0..40));
    for (source, limit) in [
        (format!("permutation({forty}, resamples=1e30)"), "sign flips"),
        (format!("permutation({forty}, resamples=1e9)"), "sign flips"),
        ("fisher([[1e15, 1e15], [1e15, 1e15]])".to_owned(), "steps"),
    ] {
        assert!(evaluate(&source).limit.is_some_and(|found| found.contains(limit)), "{source}");
    }
}

/// Sealed verdicts rest on the default seed and number of resamples.
#[test]
fn the_defaults_of_a_permutation_test_are_permanent() {
    let xs = "[3, -1, 4, 1, -5, 9, 2, -6, 5, 3, 5, -8, 9, 7]";
    holds(&format!("permutation({xs}) == permutation({xs}, None, 9999, 0) != permutation({xs}, seed=1)"));
    holds("permutation([1, 2, 3], resamples=8).p == 1 / 4");
}

#[test]
fn groups_and_distinct_values_come_in_order_of_first_appearance() {
    gives(&[
        ("group([1, 2, 3], ['b', 'a', 'b'])", r#"[{"key": "b", "items": [1, 3]}, {"key": "a", "items": [2]}]"#),
        ("[g.key for g in group(m.cells, zip([1, 1, 1], ['x', 'y', 'x']))]", r#"[[1, "x"], [1, "y"]]"#),
        ("[unique([2, 1, 2.0, 4 / 2]), unique([]), group([], [])]", "[[2, 1], [], []]"),
    ]);
}

/// Each test meets 1,000 samples of 60 rows for which its null is true. A count has a standard error of 7.
#[test]
fn each_test_errs_at_about_its_level() {
    let two_by_two = "[[sum(a), 60 - sum(a)], [sum(b), 60 - sum(b)]]";
    // A test whose p-value takes few values errs less often than its level.
    let (near, under) = (30..=72, 12..=60);
    let tests = [
        ("wilcoxon(xs[:20]).p <= 0.05", &near),
        ("wilcoxon(xs).p <= 0.05", &near),
        ("mannwhitney(xs[:8], ys[:20]).p <= 0.05", &near),
        ("mannwhitney(xs, ys).p <= 0.05", &near),
        ("permutation(xs[:8]).p <= 0.05", &near),
        ("permutation(xs, resamples=99).p <= 0.05", &near),
        ("permutation(xs[:7] + xs[:7], ys[:7] + ys[:7]).p <= 0.05", &under),
        (&format!("chisq({two_by_two}).p <= 0.05"), &under),
        ("chisq([[sum(c), 30 - sum(c)] for c in [a[:30], a[30:], b[:30]]]).p <= 0.05", &near),
        (&format!("fisher({two_by_two}).p <= 0.05"), &under),
        ("mcnemar(a, b).p <= 0.05", &under),
        ("not proportion(sum(a), 60).low <= 0.4 <= proportion(sum(a), 60).high", &near),
        ("delong(a, xs).p <= 0.05", &near),
        ("delong(a, xs, ys).p <= 0.05", &near),
    ];
    let mut generator = Generator(15);
    let mut draw = |of: fn(&mut Generator) -> i64| column((0..60).map(|_| of(&mut generator)));
    let bell: fn(&mut Generator) -> i64 = |from| (0..4).map(|_| from.below(2_000_001) as i64 - 1_000_000).sum();
    let coin: fn(&mut Generator) -> i64 = |from| i64::from(from.below(5) < 2);
    let samples: Vec<_> = (0..1000)
        .map(|_| named([("xs", draw(bell)), ("ys", draw(bell)), ("a", draw(coin)), ("b", draw(coin))]))
        .collect();
    let mut faults = Vec::new();
    for (source, expected) in tests {
        let errs = Expression::parse(source).unwrap();
        let errors = samples.iter().filter(|sample| errs.evaluate(sample).value.as_bool().unwrap()).count();
        println!("{errors} of 1000: {source}");
        faults.extend((!expected.contains(&errors)).then_some(source));
    }
    assert!(faults.is_empty(), "{faults:?}");
}
