//! The t-tests, the analysis of variance and regression: reference values, edge cases and error rates.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::oracles::doubles;
use super::{gives, holds, unknown};
use crate::data::{Dataset, Number, Value};
use crate::expr::Expression;
use crate::expr::statistics::Generator;

fn evaluate_with(source: &str, names: &BTreeMap<String, Value>) -> Value {
    Expression::parse(source).expect(source).evaluate(names).value
}

/// `tests/oracles/means.py` wrote these. The calls on a million rows name their lists `x` and `y`.
fn agree_with_the_libraries(of_named_lists: bool, names: &BTreeMap<String, Value>) -> usize {
    let cases = include_str!("../../../tests/oracles/means.tsv").lines().filter_map(|line| line.split_once('\t'));
    let cases: Vec<_> =
        cases.filter(|(call, _)| (call.contains("(y") || call.contains("x,")) == of_named_lists).collect();
    for (call, expected) in &cases {
        let mut pair = BTreeMap::from([("found".to_owned(), evaluate_with(call, names))]);
        pair.insert("expected".to_owned(), Dataset::parse("m.json", expected.as_bytes(), 0).unwrap().value());
        assert_eq!(evaluate_with("keys(found) == keys(expected)", &pair).as_bool(), Some(true), "{call}");
        for key in evaluate_with("keys(found)", &pair).items().unwrap() {
            let key = key.as_str().unwrap();
            let [found, expected] = ["found", "expected"].map(|name| evaluate_with(&format!("{name}.{key}"), &pair));
            let [found, expected] = [found, expected].map(doubles);
            // The libraries add doubles, so where the exact result is zero theirs may be a rounding error.
            let noise = if key == "p" { 0.0 } else { 1e-11 };
            let agree = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= noise + 1e-9 * a.abs().min(b.abs());
            let is_same = found.len() == expected.len() && found.iter().zip(&expected).all(agree);
            assert!(is_same, "{call}.{key} is {found:?}, not {expected:?}");
        }
    }
    cases.len()
}

#[test]
fn random_cases_equal_scipy_and_statsmodels() {
    assert!(agree_with_the_libraries(false, &BTreeMap::new()) >= 600);
}

#[test]
fn a_million_rows_equal_scipy_and_statsmodels() {
    let list = |item: &dyn Fn(i128) -> Number| Value::list((0..1_000_000).map(|row| item(row).into()).collect());
    let scattered = |factor: i128| list(&|row| Number::scaled((row * row * factor + row) % 1_000_003, -3));
    let clusters = list(&|row| Number::scaled(row % 1009, 0));
    let names = [("x", scattered(7)), ("y", scattered(7919)), ("z", scattered(104_729)), ("g", clusters)];
    assert_eq!(agree_with_the_libraries(true, &names.map(|(name, list)| (name.to_owned(), list)).into()), 6);
}

#[test]
fn rational_values_are_exact() {
    holds("ttest([1, 2, 4]).estimate == 7 / 3 and ttest([5, 7, 9], [1, 2, 3]).df == 50 / 17");
    holds("values(ttest([0, 2], level=0.5)) == [1, 1, 1, 0.5, 0, 2, sqrt(0.5), 2]");
    holds("ttest([1 / 3, 1], mu=1 / 7).t == 11 / 7 and ttest([0.1, 0.2, 0.3]).d == 2");
    holds("values(anova([[1, 2, 3], [4, 5, 6], [7, 8, 9]])) == [27, [2, 6], 0.001, 0.9, 9]");
    holds("ols([1, 2, 4], [[0, 3, 6]]).coef == [5 / 6, 1 / 2] and ols([1, 2, 4], [[0, 3, 6]]).r2 == 27 / 28");
    holds("[ttest([-1, 1], alternative=a).p for a in ['two-sided', 'greater', 'less']] == [1, 0.5, 0.5]");
    holds("anova([[1, 3], [0, 4]]).p == 1 and ttest([1, 2], alternative='less', level=0.5).high == 1.5");
}

/// Sealed verdicts rest on these values, so a change that moves one is wrong.
#[test]
fn the_digits_are_permanent() {
    let (a, b) = ("[0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8]", "[1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6]");
    gives(&[(
        &format!(
            "[values(ttest({a}, {b})), tost({a}, {b}, [-2, 2], True).p, anova([{a}, {b}, [9]]).p, \
            values(ols({a}, [{b}], [1, 1, 2, 2, 3, 3, 4, 4]))]"
        ),
        "[[-1.225, -1.235665021158689, 13.986021026665323, 0.236936462231, -3.351474436476, 0.901474436476, \
        -0.6178325105793445, 16], 0.00842040486045, 0.00514527783245, [[-1.0500110078816434, 0.9085024877812514], \
        [0.47015846601332867, 0.09094376463831225], [-2.2333129865450005, 9.989717177361305], \
        [0.111652388716, 0.00213482442049], [-2.5462650809436433, 0.6190788400194513], \
        [0.4462430651803567, 1.1979261355430513], 0.8792688132834823, 3, 8]]",
    )]);
}

#[test]
fn neither_an_offset_nor_a_scale_costs_digits() {
    for change in ["x + 1e40", "x * 1e-400", "x * 1e400", "x / 7 - 1 / 3"] {
        let (a, b) = (format!("[{change} for x in [1, 2, 4, 9]]"), format!("[{change} for x in [0, 3, 1, 1]]"));
        for call in ["ttest(A, B).t", "ttest(A, B, paired=True).p", "anova([A, B]).p", "ols(A, [B], [1, 2, 3, 3]).p[1]"]
        {
            let plain = call.replace('A', "[1, 2, 4, 9]").replace('B', "[0, 3, 1, 1]");
            holds(&format!("{} == {plain}", call.replace('A', &a).replace('B', &b)));
        }
    }
}

#[test]
fn a_p_value_is_never_zero() {
    holds("ttest([1, 1, 1 + 1e-900]).p == 1e-1000 and 0 < ttest([1, 1, 1 + 1e-200]).p < 1e-400");
    holds("ttest([1, 1, 1 + 1e-900], alternative='less').p == 1");
}

#[test]
fn a_test_that_is_not_defined_is_unknown() {
    unknown(&[
        ("ttest([])", "no items"),
        ("ttest([1, 2], [])", "no items"),
        ("ttest([1])", "two items"),
        ("ttest([0.1, 0.1, 0.1])", "does not vary"),
        ("ttest([1, 2], [3])", "two items in each"),
        ("ttest([1], [3], equal_var=True)", "three items"),
        ("ttest([1, 1], [3, 3])", "neither varies"),
        ("ttest([0.3, 0.4], [0.1, 0.2], paired=True)", "difference does not vary"),
        ("ttest([1, 2], paired=True)", "to pair with"),
        ("ttest([1, 2, 3], [1, 2], paired=True)", "unequal length"),
        ("ttest([1, 2, None])", "null"),
        ("ttest([1, 2], m.gaps)", "NaN"),
        ("ttest([1, 2, m.inf])", "a number"),
        ("ttest([1, 2], 0.5)", "a list"),
        ("ttest([1, 2], [3, 5], paired=1)", "True or False"),
        ("ttest([1, 2], level=1)", "such as 0.95"),
        ("tost([1, 2], bounds=0.2)", "two numbers"),
        ("tost([1, 2], bounds=[1, 1])", "below its second"),
        ("anova([[1, 2]])", "two groups"),
        ("anova([[1, 2], []])", "empty group"),
        ("anova([1, 2])", "as each group"),
        ("anova([[1], [2], [3, 3]])", "none varies"),
        ("ols([1, 2, 4], [1, 2, 3])", "as each predictor"),
        ("ols([1, 2, 4], [[1, 2]])", "unequal length"),
        ("ols([1, 2], [[1, 3]])", "at least 3 rows"),
        ("ols([1, 1, 1], [[1, 2, 3]])", "outcome that does not vary"),
        ("ols([1, 2, 4], [[5, 5, 5]])", "does not vary, at index 0"),
        ("ols([1, 2, 4, 3], [[1, 2, 3, 4], [0.3, 0.4, 0.5, 0.6]])", "determine, at index 1"),
        ("ols([1, 2, 4], [[1, 2, 3]], ['a', 'a', 'a'])", "two clusters"),
        ("ols([1, 2, 4], [[1, 2, 3]], ['a', 'b'])", "unequal length"),
        ("ols([1, 2, 4], [[1, 2, 3]], ['a', 'b', None])", "null"),
    ]);
}

#[test]
fn a_coefficient_without_an_error_stands_but_has_no_test() {
    for fit in ["ols([1, 3, 5], [[0, 1, 2]])", "ols([0, 2, 1, 5], [[0, 0, 1, 1]], ['a', 'a', 'b', 'b'])"] {
        holds(&format!("{fit}.coef == [1, 2] and {fit}.se == [0, 0]"));
        for field in ["p[1]", "low[1]", "t[0]"] {
            unknown(&[(&format!("{fit}.{field}"), "standard error of zero")]);
        }
        unknown(&[(&format!("min({fit}.p)"), "standard error of zero")]);
    }
}

#[test]
fn rounding_long_fractions_hides_no_dependence() {
    let rows = format!("{:?}", Vec::from_iter(1..400));
    let of = |item: &str| format!("[{} for k in {rows}]", item.replace('x', "(k * k / (1e9 + k))"));
    let (xs, shifted, other) = (of("x"), of("x + 1 / 3"), of("x * x"));
    holds(&format!("0 < abs(ttest({xs}).estimate - mean({xs})) < 1e-50"));
    holds(&format!("round(ols({other}, [{xs}]).r2 - pearson({xs}, {other}) ** 2, 14) == 0"));
    unknown(&[
        (&format!("ttest({xs}, {shifted}, paired=True)"), "does not vary"),
        (&format!("ols({other}, [{xs}, {}])", of("x / 7")), "all but determined"),
        (&format!("ols({xs}, [{0}], {0}).p[1]", of("1 if k < 99 else 0")), "standard error of zero"),
    ]);
}

/// Each rule is wrong when it holds. `a`, `b` and `c` are five bell-shaped values around zero, and `wide` is twelve with
/// three times the spread. `x` and `y` are unrelated, but each shares half of its variance within 30 clusters.
#[test]
fn each_test_errs_at_about_its_level() {
    const TRIALS: usize = 1000;
    let rules = [
        "ttest(a).p < 0.05",
        "ttest(a, wide).p < 0.05",
        "ttest(a, b, equal_var=True, alternative='less').high < 0",
        "ttest(a, b, paired=True).p < 0.05",
        "tost(a, wide, bounds=[0, 99999]).p < 0.05",
        "anova([a, b, c]).p < 0.05",
        "ols(a, [b, c]).p[1] < 0.05",
        "ols(y, [x], clusters).p[1] < 0.05",
    ];
    let (parsed, mut errors) = (rules.map(|rule| Expression::parse(rule).unwrap()), rules.map(|_| 0));
    let mut generator = Generator(15);
    let mut bell = || (0..12).map(|_| generator.below(2001) as i128 - 1000).sum::<i128>();
    let list = |items: Vec<i128>| Value::list(items.into_iter().map(|item| Number::scaled(item, 0).into()).collect());
    let mut names = BTreeMap::from([("clusters".to_owned(), list((0..90).map(|row| row / 3).collect()))]);
    for _ in 0..TRIALS {
        for (name, size, spread) in [("a", 5, 1), ("b", 5, 1), ("c", 5, 1), ("wide", 12, 3)] {
            names.insert(name.to_owned(), list((0..size).map(|_| spread * bell()).collect()));
        }
        for name in ["x", "y"] {
            let rows = (0..30).flat_map(|_| [bell(); 3].map(|shared| shared + bell()));
            names.insert(name.to_owned(), list(rows.collect()));
        }
        for (rule, count) in parsed.iter().zip(&mut errors) {
            *count += usize::from(rule.evaluate(&names).value.as_bool().unwrap());
        }
    }
    for (rule, count) in rules.iter().zip(errors) {
        println!("{rule}: {count} of {TRIALS}");
        // Three standard errors around 5%. Clustered errors are known to be a little too small.
        assert!((29..=if rule.contains("clusters") { 90 } else { 71 }).contains(&count), "{rule}: {count}");
    }
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn two_groups_get_one_p_value_from_all_three_tests(
        mut xs in prop::collection::vec(-9..9, 1..9),
        ys in prop::collection::vec(-9..9, 1..9),
    ) {
        xs.push(9);
        let dummy = format!("[1 for x in {xs:?}] + [0 for y in {ys:?}]");
        for side in ["two-sided", "greater", "less"] {
            let test = format!("ttest({xs:?}, {ys:?}, equal_var=True, alternative='{side}')");
            let fit = format!("ols({xs:?} + {ys:?}, [{dummy}], alternative='{side}')");
            holds(&format!("[{test}.p, {test}.low, {test}.high] == [{fit}.p[1], {fit}.low[1], {fit}.high[1]]"));
        }
        holds(&format!("anova([{xs:?}, {ys:?}]).p == ttest({ys:?}, {xs:?}, equal_var=True).p"));
    }
}
