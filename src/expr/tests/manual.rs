//! The manual says what the language does.

use super::outcome;
use crate::expr::functions::FUNCTIONS;

const MANUAL: &str = concat!(
    include_str!("../../../docs/expressions.md"),
    include_str!("../../../docs/statistics.md"),
    include_str!("../../../docs/inference.md")
);

#[test]
fn every_function_is_listed_as_it_is_called() {
    for function in FUNCTIONS {
        assert!(MANUAL.contains(&format!("`{}`", function.signature())), "{}", function.name);
    }
}

#[test]
fn each_example_has_the_value_shown() {
    let tables = MANUAL.split("| expression | value |\n|---|---|\n").skip(1);
    let rows: Vec<&str> = tables.flat_map(|table| table.lines().take_while(|line| !line.is_empty())).collect();
    assert!(rows.len() >= 20);
    for row in rows {
        let source = row.split('`').nth(1).unwrap();
        let value = outcome(source).map_or("unknown".to_owned(), |json| format!("`{json}`"));
        assert_eq!(format!("| `{source}` | {value} |"), row);
    }
}
