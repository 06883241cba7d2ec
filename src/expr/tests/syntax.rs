//! Faults in the text of an expression, and the formats of live values.

use super::{data, gives};
use crate::expr::{Expression, parse_live};

/// Each fault as the text under its caret, its message and its hint.
fn faults(source: &str, known: &[&str]) -> Vec<(String, String)> {
    let found = Expression::parse(source).map_or_else(|fault| vec![fault], |parsed| parsed.check_names(known));
    found
        .iter()
        .map(|it| (source[it.range.clone()].into(), format!("{}; {}", it.fault.message, it.fault.hint)))
        .collect()
}

#[test]
fn a_fault_points_at_its_place_and_says_what_to_write() {
    for (source, place, words) in [
        ("", "", "ends where a value is expected"),
        ("m.x >=", ">=", "ends where a value is expected"),
        ("m.x = 1", "=", "`==`"),
        ("m.x ≥ 1", "≥", "`>=`"),
        ("m.x > 1 && m.y", "&&", "`and`"),
        ("m.x > 5%", "%", "0.05"),
        ("m.x > 0,5", ",", "with a point"),
        ("m.x > 007", "007", "leading zeros"),
        ("m.x > 1__0", "1__0", "not a number"),
        ("m.5 > 1", ".5", "x[\"5\"]"),
        ("m.x is 1", "1", "only `None`"),
        ("m.keys()", "(", "only functions"),
        ("m.x == 'a", "'a", "closing quote"),
        ("m.x == true", "true", "`True`"),
        ("maen(m)", "maen", "did you mean `mean`?"),
        ("__import__('os')", "__import__", "no function"),
        ("lambda x: x", "x", "an operator or the end"),
        ("bootstrap(m, cluster=m)", "cluster", "did you mean `clusters`?"),
        ("quantile(m)", "quantile", "is not given `q`"),
        ("abs(1, 2)", "2", "too many"),
        ("abs(1, x=2)", "2", "twice"),
        ("[x for x in m] + [x]", "x", "names nothing"),
    ] {
        let found = faults(source, &["m"]);
        assert!(found.len() == 1 && found[0].0 == place && found[0].1.contains(words), "{source}: {found:?}");
    }
}

#[test]
fn every_unknown_name_is_reported_at_once() {
    let places: Vec<String> = faults("a + f(b)", &[]).into_iter().map(|(place, _)| place).collect();
    assert_eq!(places, ["a", "f", "b"]);
}

#[test]
fn own_names_hide_functions() {
    assert!(faults("mean + 1", &["mean"]).is_empty());
    assert!(faults("ttest.p < ols", &["ttest", "ols"]).is_empty());
    assert!(faults("mean([1])", &["mean"])[0].1.contains("cannot be called"));
    assert!(faults("[max(1, 2) for max in [1]]", &[])[0].1.contains("cannot be called"));
}

#[test]
fn layout_is_free() {
    gives(&[("1 +  # one\r\n  2", "3"), ("[1, 2,]", "[1, 2]"), ("(1,)", "[1]"), (r"'\u00e9\'#'", "\"é'#\"")]);
}

#[test]
fn live_values_are_formatted() {
    let show = |source: &str| {
        let (expression, format) = parse_live(source).map_err(|it| it.fault.message)?;
        format.show(&expression.evaluate(&[("m".to_owned(), data())].into()).value)
    };
    for (source, shown) in [
        ("m.a", "0.612"),
        ("2 / 3", "0.666667"),
        ("m.xs[1:] :.1f", "1.0, 4.0"),
        ("0.125:.2f", "0.12"),
        ("0.999 :.2f", "1.00"),
        ("0 :.2e", "0.00e+00"),
        ("0.0435 :.1%", "4.4%"),
        ("1234567.5 :,", "1,234,567.5"),
        ("0.000012345 :.3g", "1.23e-05"),
        ("'a:b'", "a:b"),
    ] {
        assert_eq!(show(source).as_deref(), Ok(shown));
    }
    for (source, words) in [("1 :.3x", "not a format"), ("m.text :.3f", "needs a number"), ("m.by", "….z")] {
        assert!(show(source).unwrap_err().contains(words), "{source}");
    }
}
