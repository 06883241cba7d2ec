//! What expressions mean. Seals hold expressions, so no value here may ever change.

use super::{gives, holds, outcome, unknown};
use crate::expr::functions::FUNCTIONS;

#[test]
fn numbers_are_exact() {
    gives(&[
        ("m.a - m.b >= 0.10", "true"),
        ("m.noisy <= 0.02", "false"),
        ("1 / 3 * 3", "1"),
        ("1 / 3", "0.3333333333333333"),
        ("[-2 ** 2, 2 ** -1, 2 ** 3 ** 2, 0 ** 0, (-1) ** 1e30]", "[-4, 0.5, 512, 1, 1]"),
        ("[round(2.675, 2), round(2.5), round(-3.5), round(1250, -2)]", "[2.68, 2, -4, 1200]"),
        ("[1_000, .5, 5., 1E-3]", "[1000, 0.5, 5, 0.001]"),
        ("[sqrt(0.0049), 0.0049 ** 0.5, log10(1000), log(8, 2), exp(0)]", "[0.07, 0.07, 3, 3, 1]"),
        ("[sqrt(2), log(1.3), 2 ** 0.3]", "[1.4142135623730951, 0.26236426446749106, 1.2311444133449163]"),
        ("[sign(-0.1), sign(0), abs(-2)]", "[-1, 0, 2]"),
    ]);
}

#[test]
fn lists_objects_and_text() {
    gives(&[
        ("[m['f1.5'], m.in, m.xs[-1], m.xs[4 / 2], m.text[0], m.text[-5:]]", r#"[1, 2, 4, 4, "1", "seeds"]"#),
        ("[keys(m.by), values(m.by), [k for k in m.by]]", r#"[["z", "a"], [0.9, 0.7], ["z", "a"]]"#),
        ("[len(m.xs), len(m.by), len('é')]", "[3, 2, 1]"),
        ("zip(m.xs, m.xs[1:])", "[[3, 1], [1, 4]]"),
        ("[a + c for (a, b), c in zip(zip(m.xs, m.xs), m.xs) if a > 1 if b < 4]", "[6]"),
        ("[[m for m in m.xs[:x]] for x in (1, 2)]", "[[3], [3, 1]]"),
        ("[sorted(m.xs, reverse=True), sorted(['b', 'B', 'a'])]", r#"[[4, 3, 1], ["B", "a", "b"]]"#),
        ("max(zip([c.x for c in m.cells], [c.id for c in m.cells]))[1]", r#""p""#),
        ("[4 in m.xs, 5 not in m.xs, 'z' in m.by, 'seed' in m.text]", "[true, true, true, true]"),
        ("[m.xs == [3, 1, 4.0], m.xs == [3, 1], m.by == m.by, m.by == m.cells[0]]", "[true, false, true, false]"),
        ("[index(m.xs, 4), count(x > 1 for x in m.xs)]", "[2, 2]"),
        ("[len(m.gaps), len(m.gaps[1:]), m.gaps[0]]", "[2, 1, 1]"),
        ("[len([]), sum([]), count([])]", "[0, 0, 0]"),
        ("numbers(m.text)", "[15, 25]"),
        ("numbers('from -0.5 to −.25, seeds 3-7, p=1e-3, 007')", "[-0.5, -0.25, 3, 7, 0.001, 7]"),
    ]);
}

#[test]
fn what_is_not_known_says_why() {
    unknown(&[
        ("m.noisey > 0", "`m.noisey` is missing; did you mean `noisy`?"),
        ("m.by.other is None", r#"the keys there are "z", "a""#),
        ("m.xs[3]", "the length is 3"),
        ("m.cells.x", "pick an item"),
        ("m.nan != 1", "`m.nan` is NaN"),
        ("m.nan is not None", "NaN"),
        ("1 / (m.a - m.a)", "divides by zero"),
        ("0 ** -1", "divides by zero"),
        ("m.none + 1", "null"),
        ("m.none < 1", "null"),
        ("m.inf - 1", "Infinity"),
        ("m.yes + 1", "boolean"),
        ("sum([True])", "boolean"),
        ("m.yes == 1", "compares the boolean"),
        ("m.text != 1", "compares the text"),
        ("'1' not in m.xs", "compares"),
        ("'0,5' > 0", "with a decimal point"),
        ("'−1.5' + 1", "spelled like -1234.5"),
        ("all(['True'])", "compare it with `== \"True\"`"),
        ("'True' == False", "compares the text \"True\" with the boolean false; to get a boolean"),
        ("'0,5' > 0", "compares the text \"0,5\" with the number 0; a number"),
        ("'10' < '9'", "stored as text"),
        ("[1, 9] < [2, 0]", "two lists"),
        ("not 0", "must be True or False"),
        ("1 if m.xs else 2", "must be True or False"),
        ("[a for a, b in m.xs]", "unpack"),
        ("sqrt(-1)", "negative"),
        ("log(0)", "above zero"),
        ("exp(1000)", "no finite result"),
        ("index(m.xs, 7)", "does not find"),
        ("all([])", "no items"),
        ("any(x > 9 for x in m.xs if x > 9)", "no items"),
        ("max([])", "no items"),
    ]);
    holds("m.none is None and m.a is not None and m.a != None and m.inf > 1e5000 and max(m.inf, 1) == m.inf");
}

#[test]
fn logic_follows_kleene_in_every_order() {
    // In rising order of truth, so that `and` is a minimum and `or` a maximum.
    let truths = ["False", "m.absent", "True"];
    let rank = |source: String| outcome(&source).map_or(1, |json| if json == "true" { 2 } else { 0 });
    for (i, a) in truths.iter().enumerate() {
        assert_eq!(rank(format!("not {a}")), 2 - i);
        for (j, b) in truths.iter().enumerate() {
            for all in [format!("{a} and {b}"), format!("all([{a}, {b}])"), format!("all(x for x in [{a}, {b}])")] {
                assert_eq!(rank(all), i.min(j));
            }
            for any in [format!("{a} or {b}"), format!("any([{a}, {b}])"), format!("any(x for x in [{a}, {b}])")] {
                assert_eq!(rank(any), i.max(j));
            }
        }
    }
    gives(&[("m.absent < 2 < 1", "false"), ("1 if True else m.absent", "1")]);
}

#[test]
fn an_unknown_item_spreads_through_every_function() {
    for hole in ["m.nan", "m.absent"] {
        let xs = format!("[0, {hole}, 1]");
        let calls = FUNCTIONS.iter().filter_map(|function| match (function.name, function.parameters) {
            ("all" | "any" | "count", _) => None,
            (name, ["x" | "text" | "object", ..]) => Some(format!("{name}({hole})")),
            ("binom_test", _) => Some(format!("binom_test(1, 2, {hole})")),
            ("proportion", _) => Some(format!("proportion({hole}, 2)")),
            (name @ ("chisq" | "fisher"), _) => Some(format!("{name}([[1, 2], [3, {hole}]]).p")),
            (name @ ("mannwhitney" | "mcnemar" | "delong" | "kappa" | "f1" | "group"), _) => {
                Some(format!("{name}([0, 1, 1], {xs})"))
            }
            (name @ ("index" | "quantile"), _) => Some(format!("{name}({xs}, 0)")),
            (name, [_, "ys" | "scores" | "splits"]) => Some(format!("[{name}([0, 1, 1], {xs})]")),
            ("tost", _) => Some(format!("tost({xs}, bounds=[0, 1]).n")),
            ("anova", _) => Some(format!("anova([[1, 2], {xs}]).n")),
            ("ols", _) => Some(format!("ols([1, 2, 4], [{xs}]).n")),
            (name, _) => Some(format!("{name}({xs})")),
        });
        let others = [
            format!("count([True, {hole} > 0])"),
            format!("0 in {xs}"),
            format!("{xs} != [1, 1, 1]"),
            format!("{xs} != []"),
            format!("len(zip({xs}, {xs}))"),
            format!("len([x for x in {xs} if x > 0])"),
            format!("all(x >= 0 for x in {xs} if x >= 0)"),
        ];
        for source in calls.chain(others) {
            assert!(outcome(&source).is_err(), "{source}");
        }
    }
}
