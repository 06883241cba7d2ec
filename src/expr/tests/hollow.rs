//! Which tests rest on no rows or drop items, and which only look as if they did.

use crate::data::Dataset;
use crate::expr::{Binding, Evaluator, Expression, Hollow};

const DATA: &str = r#"{
    "none": [], "also_none": [], "no_keys": {}, "xs": [1, 2, 3], "ys": [4, 5, 6], "short": [7, 8], "one": [1],
    "deep": {"a": 1, "none": [], "z": [[]]},
    "rows": [{"x": 1, "flags": [], "log": []}, {"x": 2, "flags": [3], "log": []}, {"x": 3, "flags": [], "log": []}]
}"#;

/// Of a test that holds.
#[track_caller]
fn hollow(source: &str) -> Option<Hollow> {
    let (expression, data) =
        (Expression::parse(source).unwrap(), Dataset::parse("m.json", DATA.as_bytes(), 0).unwrap());
    let (working, _) = Evaluator::new(&expression, |_| false).test(&|_| Some(Binding::evidence(data.value())), None);
    assert_eq!(working.truth, Some(true), "{source}");
    working.hollow
}

#[test]
fn a_value_from_no_rows_is_named() {
    for (before, part, after) in [
        ("", "count(r.bad for r in m.none)", " == 0"),
        ("", "count(r.bad for r in m.none if r.x > 0)", " == 0"),
        ("", "sum(m.none)", " < 1"),
        ("", "sum(values(m.no_keys))", " < 1"),
        ("", "sum(sorted(m.none + m.also_none))", " < 1"),
        ("", "sum(m.xs[3:])", " < 1"),
        ("", "count(k == 'a' for k in m.no_keys)", " == 0"),
        ("", "count(a > b for a, b in zip(m.one, m.one[1:]))", " == 0"),
        ("", "count(e.bad for r in m.rows for e in r.log)", " == 0"),
        ("", "sum([r for r in m.rows if r.x > 2][0].log)", " == 0"),
        ("", "len([r for r in m.none if r.bad])", " == 0"),
        ("", "[r for r in m.none if r.bad] == []", ""),
        ("", "m.none == m.also_none", ""),
        ("", "len(unique(m.none))", " == len(m.none)"),
        ("", "len(group(m.none, [r.who for r in m.none]))", " < 9"),
        ("", "count(len(g.items) > 1 for g in group(m.none, m.also_none))", " == 0"),
        ("all(", "sum(r.log)", " < 1 for g in group(m.rows, m.xs) for r in g.items)"),
        ("", "'bad' not in [r.status for r in m.none]", ""),
        ("not ", "1 in m.deep.none", ""),
        ("count(", "x in m.none", " for x in m.xs) == 0"),
        ("all(", "sum(r.log)", " < 1 for r in m.rows)"),
        ("all(", "sum(xs)", " < 9 for xs in [m.xs, m.deep.none])"),
        ("True and ", "sum(m.none)", " < 1 and True"),
        ("", "sum(m.none)", " < (1 if False or True else 0)"),
        ("False or ", "sum(m.none)", " < 1"),
    ] {
        let source = format!("{before}{part}{after}");
        assert_eq!(hollow(&source), Some(Hollow::NoRows { source: part.to_owned() }), "{source}");
    }
}

#[test]
fn a_zip_that_drops_items_is_named_with_its_lengths() {
    for (zip, shortest, longest) in [
        ("zip(m.short, m.xs)", 2, 3),
        ("zip(m.xs, m.ys, m.one)", 1, 3),
        ("zip(m.xs, m.short[1:])", 1, 3),
        ("zip(m.xs[::2], m.xs[1::2])", 1, 2),
        ("zip(m.xs, [m.ys[1:] for x in m.short])", 2, 3),
        ("zip([1], m.xs)", 1, 3),
    ] {
        let expected = Hollow::DroppedItems { source: zip.to_owned(), shortest, longest };
        assert_eq!(hollow(&format!("all(len(row) > 1 for row in {zip})")), Some(expected));
    }
}

#[test]
fn a_test_that_rests_on_rows_or_says_what_it_means_is_not_hollow() {
    for source in [
        "count(r.bad for r in m.rows if r.x > 9) == 0",
        "len([r for r in m.rows if r.x > 9]) == 0 and [r for r in m.rows if r.x > 9] == []",
        "sum(sorted([r.x for r in [r for r in m.rows if r.x > 9]])) == 0",
        "9 not in [x for x in m.xs if x > 5]",
        "all(sum(group) == 0 for group in [[x for x in m.xs if x > bar] for bar in m.ys])",
        "len(m.none) == 0 and m.none == [] and len(keys(m.no_keys)) == 0 and 'a' not in m.no_keys",
        "len(m.none) == 0 or count(e.bad for e in m.none) == 0",
        "sum(m.none) > 0 or m.xs[0] == 1",
        "all(sum(r.log) > 0 or r.x > 0 for r in m.rows)",
        "sum([x for x in m.none] + m.xs) == 6",
        "sum([]) == 0 and 1 not in []",
        "all(sum(r.flags) < 5 and 9 not in r.log and len(r.log) == 0 for r in m.rows)",
        "count(f > 5 for r in m.rows for f in r.flags) == 0",
        "all(a < b for a, b in zip(m.xs, m.ys))",
        "all(a < b for a, b in zip(m.xs, m.xs[1:]))",
        "all(a < b for a, b in zip(sorted(m.xs), sorted(m.xs)[1:]))",
        "all(a < b for a, b in zip([r.x for r in m.rows], [r.x for r in m.rows[1:]]))",
        "all(a < b < c for a, b, c in zip(m.xs, m.xs[1:], m.xs[2:]))",
        "all(a < b < c for a, b, c in zip(m.xs, m.xs[1:], m.short))",
        "all(a < b for a, b in zip(m.xs[:2], m.short))",
    ] {
        assert_eq!(hollow(source), None, "{source}");
    }
}
