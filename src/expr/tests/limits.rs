//! The limits on nesting, exponents, steps and draws.

use super::{data, evaluate, holds};
use crate::expr::{Binding, Evaluator, Expression, Purpose};

#[track_caller]
fn stops(source: &str, limit: &str) {
    let found = evaluate(source);
    assert!(found.limit.is_some_and(|it| it.contains("limit") && it.contains(limit)), "{source}");
    assert!(found.value.unknown_reason().is_some());
}

/// A test's thread has the 2 MiB of stack that a worker has.
#[test]
fn the_deepest_expressions_fit_the_stack() {
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("abs(", ")"),
        ("m.xs[", "]"),
        ("-", ""),
        ("not ", ""),
        ("1 ** ", ""),
        ("1 if False else ", ""),
        ("(False or True and 1 < 1 + 1 * ", ".x)"),
        ("all(False or True and 1 < 1 + 1 * ", ".x for x in [1])"),
        ("[1 for x in [1] if False or True and 1 < 1 + 1 * ", "[0]]"),
    ] {
        let nested = |depth: usize| format!("{}True{}", open.repeat(depth), close.repeat(depth));
        let deepest = Expression::parse(&nested(127)).expect(open);
        let scope = |_: &str| Some(Binding::evidence(data()));
        assert_eq!(Evaluator::new(&deepest.clone(), |_| false).test(&scope, Some(Purpose::Passing)).1, None);
        assert!(Expression::parse(&nested(129)).unwrap_err().fault.message.contains("limit of 128"), "{open}");
    }
    holds(&format!("{}True{}", "(".repeat(128), ")".repeat(128)));
}

#[test]
fn a_long_chain_is_not_nesting() {
    holds(&format!("0{} == 20000{}", " + 1".repeat(20_000), " and True".repeat(20_000)));
}

#[test]
fn computed_exponents_are_limited() {
    holds("10 ** 5000 == 1e5000 and 0.1 ** 5000 == 1e-5000 and 1e2500 * 1e2500 > 0");
    for source in ["10 ** 5001", "10 ** 10 ** 10", "1e5000 * 10", "1e-5000 / 10", "9e5000 + 9e5000", "round(1, 1e9)"] {
        stops(source, "±5,000");
    }
    stops("numbers('1e9999')", "±5,000");
    stops("True and 10 ** 5001 > 0 or True", "±5,000");
}

#[test]
fn a_mean_of_many_ratios_is_within_the_limit() {
    let hundred = format!("{:?}", Vec::from_iter(0..100));
    // Each sum has 10,000 long denominators, and all but two of the terms cancel between them.
    let sum = |offset: &str| format!("sum(1 / (1e15 + {offset} + 100 * a + b) for a in {hundred} for b in {hundred})");
    holds(&format!("{} - {} == 1 / 1e15 - 1 / (1e15 + 10000)", sum("0"), sum("1")));
}

#[test]
fn steps_and_draws_are_limited() {
    stops("1.0000001 ** 10000000", "steps");
    stops("bootstrap([1, 2], resamples=1e9)", "steps");
    stops("bootstrap([1, 2], resamples=1e10)", "draws");
    stops("binom_test(1, 2 ** 53, 0.5)", "steps");
}
