//! The short cut for one column, against the loops that it stands in for.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::expr::{Binding, Evaluator};

const PLAIN: &[&str] = &["0", "1", "1.0", "2.5", "-3", "1e60", "0.12345678901234567890123"];
const ODD: &[&str] =
    &["1.0000000001", "NaN", "Infinity", "null", "true", "false", "\"a\"", "\"ab\"", "\"1\"", "[1]", "{\"x\": 1}"];
const LITERALS: &[&str] = &["0", "1", "2.5", "1e60", "None", "True", "'a'", "'TRUE'", "'1'"];
const RELATIONS: &[&str] = &["==", "!=", "<", "<=", ">", ">=", "in", "not in"];

/// Mostly of one type, so that the short cut often holds to the last row.
fn cells() -> impl Strategy<Value = BoxedStrategy<&'static str>> {
    let mostly = |usual: &'static [&'static str]| prop_oneof![30 => select(usual), 1 => select(ODD)].boxed();
    select(vec![mostly(PLAIN), mostly(PLAIN), mostly(&ODD[6..9]), mostly(&ODD[3..6])])
}

/// A file's name and text. JSON's rows may lack a key, order their keys otherwise, or be no objects.
fn file() -> impl Strategy<Value = (&'static str, String)> {
    let rows = (cells(), cells()).prop_flat_map(|(x, y)| prop::collection::vec((x, y, 0..60), 1..14));
    (rows, any::<bool>()).prop_map(|(rows, is_json)| {
        if !is_json {
            let cell = |cell: &str| cell.replace("true", "TRUE").replace("null", "NA").replace(['"', '{'], "");
            let rows = rows.iter().map(|(x, y, shape)| format!("{},{},{shape}\n", cell(x), cell(y)));
            return ("m.csv", "x,y,z\n".to_owned() + &rows.collect::<String>());
        }
        let row = |(x, y, shape): &(&str, &str, i32)| match shape {
            0 => format!("{{\"x\": {x}}}"),
            1 => x.to_string(),
            2..20 => format!("{{\"y\": {y}, \"z\": 0, \"x\": {x}}}"),
            _ => format!("{{\"x\": {x}, \"y\": {y}}}"),
        };
        ("m.json", format!("[{}]", rows.iter().map(row).collect::<Vec<_>>().join(", ")))
    })
}

fn source() -> impl Strategy<Value = String> {
    let filter = (select(&["x", "y"][..]), select(RELATIONS), select(LITERALS));
    let filters =
        prop::collection::vec(filter.prop_map(|(key, is, literal)| format!(" if r.{key} {is} {literal}")), 0..3);
    let around =
        select(&["_", "len(_)", "mean(_)", "[m[0].x, _]", "[_ for other in m]", "ttest([1, 2, 4]).p < len(_)"][..]);
    (filters, around)
        .prop_map(|(filters, around)| around.replace('_', &format!("[r.x for r in m{}]", filters.concat())))
}

/// All that an evaluation leaves behind.
fn seen(source: &str, rows: &Value) -> String {
    let expression = Expression::parse(source).unwrap();
    let mut evaluator = Evaluator::new(&expression, |_| false);
    let Binding { value, trace, .. } = evaluator.value(&|_| Some(Binding::evidence(rows.clone())), false);
    let mut json = String::new();
    let written = value.write_json(&mut json, usize::MAX);
    let items = value.items().unwrap_or_default();
    let items: Vec<_> = items.iter().map(|item| (item.origin(), item.spelling())).collect();
    let trace = (trace.reads, trace.near_tie, trace.hollow, trace.lineage);
    format!("{json} {written:?} {items:?} {} {trace:?} {}", value.nesting(), evaluator.steps())
}

proptest! {
    #![proptest_config(Config { cases: 2000, ..seeded() })]

    /// Only rows that are still in their file take the short cut, so a copy of the list goes through the loops.
    #[test]
    fn a_column_has_the_value_trace_and_charge_of_its_loops((name, text) in file(), source in source()) {
        let Ok(dataset) = Dataset::parse(name, text.as_bytes(), 0) else { return Ok(()) };
        let copy = Value::list(dataset.value().items().unwrap());
        prop_assert_eq!(seen(&source, &dataset.value()), seen(&source, &copy));
    }
}

#[test]
fn a_column_can_be_used_like_any_list() {
    gives(&[
        ("[c.id for c in m.cells if c.x >= 0.9]", r#"["p", "r"]"#),
        ("[c.x for c in m.cells if c.id != 'p'][-1]", "0.9"),
        ("[c.x for c in m.cells][1:] + [c.id for c in m.cells if c.x > 1]", "[0.87, 0.9]"),
    ]);
    unknown(&[("[c.y for c in m.cells]", "`c.y` is missing"), ("[c.x for c in m.cells if c.id > 1]", "compares")]);
}
