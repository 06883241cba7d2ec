//! The working that explains a test.

use proptest::prelude::*;

use super::{DATA, data, evaluate};
use crate::data::{Dataset, Number};
use crate::expr::{Binding, Evaluator, Expression, Purpose, Working, sides};

fn working(source: &str) -> Working {
    let expression = Expression::parse(source).unwrap();
    Evaluator::new(&expression, |_| false).test(&|_| Some(Binding::evidence(data())), Some(Purpose::Passing)).0
}

fn comparisons(source: &str) -> Vec<String> {
    let comparisons = working(source).clauses.into_iter().filter_map(|clause| clause.comparison);
    comparisons.map(|it| format!("{} {} {}: {}", it.left, it.operator, it.right, it.distance.unwrap())).collect()
}

fn tally(source: &str) -> Vec<String> {
    let tally = working(source).clauses.remove(0).tallies.remove(0);
    [tally.summary].into_iter().chain(tally.items.iter().map(|it| format!("{}: {}", it.label, it.shown))).collect()
}

#[test]
fn each_comparison_shows_its_sides_and_the_distance_to_the_bar() {
    assert_eq!(comparisons("m.a - m.b >= 0.10"), ["0.1 >= 0.1: on the bar"]);
    assert_eq!(comparisons("0.7 <= m.a < 0.9"), ["0.7 <= 0.612: short by 0.088", "0.612 < 0.9: clears by 0.288"]);
    assert_eq!(comparisons("not m.a > 0.6"), ["0.612 <= 0.6: over by 0.012"]);
    assert_eq!(comparisons("m.noisy <= 0.02"), ["0.020000000000000018 <= 0.02: over by 1.8e-17"]);
    assert_eq!(comparisons("m.xs == [3, 2, 4]"), ["[3, 1, 4] == [3, 2, 4]: first difference at [1]: 1 against 2"]);
}

#[test]
fn sides_are_given_for_one_comparison_of_numbers() {
    assert_eq!(working("0.7 <= m.a").sides, Some((0.7, 0.612)));
    for source in ["0 < m.a < 1", "m.a > 0 and m.b > 0", "m.text == 'x'", "m.absent > 0"] {
        assert_eq!(working(source).sides, None, "{source}");
    }
}

#[test]
fn a_tally_names_the_items_that_decided() {
    assert_eq!(tally("all(c.x >= 0.9 for c in m.cells)"), ["all: 2 of 3 hold", "m.cells[1]: 0.87 >= 0.9"]);
    assert_eq!(tally("any(x < 0.8 for x in values(m.by))"), ["any: 1 of 2 holds", "m.by.a: 0.7 < 0.8"]);
    let doubted = ["count: 1 of 2 holds, 1 unknown", "m.nan > 0: `m.nan` is NaN"];
    assert_eq!(tally("count([m.a > 0, m.nan > 0]) >= 1"), doubted);
}

#[test]
fn a_near_tie_is_noticed_at_any_depth() {
    assert_eq!(working("any(x <= 0.02 for x in [m.noisy])").near_tie.unwrap(), "0.020000000000000018 <= 0.02");
    assert_eq!(working("m.a - m.b >= 0.1").near_tie, None);
}

#[test]
fn a_test_must_give_a_boolean() {
    let found = working("m.a");
    assert!(found.truth.is_none() && found.reason.unwrap().contains("the number 0.612"));
}

#[test]
fn a_value_leads_to_the_scalars_that_it_comes_from() {
    let dataset = Dataset::parse("m.json", DATA.as_bytes(), 0).unwrap();
    let keys = |source| dataset.readings(&evaluate(source).reads).into_iter().map(|it| it.key).collect::<Vec<_>>();
    assert_eq!(keys("m.a - m.b"), ["a", "b"]);
    assert_eq!(keys("[c.x for c in m.cells if c.id == 'q'][0]"), ["cells[1].x"]);
    assert_eq!(keys("max(m.xs)")[0], "xs[2]");
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn printed_sides_compare_as_the_exact_ones(top in any::<i32>(), bottom in 1usize..99, gap in -9i128..9, at in -60..3) {
        let a = Number::scaled(top.into(), -5).over(&bottom.into()).unwrap();
        let b = a.plus(&Number::scaled(gap, at));
        let (left, right) = sides::apart(&a, &b);
        prop_assert_eq!(Number::parse(&left).unwrap().cmp(&Number::parse(&right).unwrap()), a.cmp(&b));
    }
}
