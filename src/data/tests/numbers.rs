//! The quick forms of a number agree with plain rationals.

use std::hash::{BuildHasher, RandomState};

use dashu_ratio::RBig;
use proptest::prelude::*;

use crate::data::{Misspelled, Number};

fn parse(text: &str) -> Number {
    Number::parse(text).unwrap()
}

/// Decimals of every size, those at the ends of 64 bits, and ratios whose digits never end.
fn number() -> impl Strategy<Value = Number> {
    let mantissa = prop_oneof![-20i128..20, any::<i64>().prop_map(i128::from), any::<i128>(), Just(i64::MIN.into())];
    let divisor = prop_oneof![3 => Just(1usize), 1 => 1usize..50];
    (mantissa, -45..45, divisor).prop_map(|(mantissa, exponent, divisor)| match Number::scaled(mantissa, exponent) {
        decimal if divisor == 1 => decimal,
        decimal => decimal.over(&divisor.into()).unwrap(),
    })
}

fn plain(number: &Number) -> RBig {
    (*number.ratio()).clone()
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn rounded_digits_are_spelled_plainly_and_read_back(number in number(), places in -25..25_i64) {
        let spelled = number.at_places(places).to_string();
        prop_assert_eq!(parse(&spelled), number.rounded(places), "{}", &spelled);
        let digits = spelled.split('e').next().unwrap();
        prop_assert!(!(digits.contains('.') && digits.ends_with('0')), "{}", &spelled);
    }

    #[test]
    fn arithmetic_is_that_of_rationals(a in number(), b in number()) {
        prop_assert_eq!(plain(&a.plus(&b)), plain(&a) + plain(&b));
        prop_assert_eq!(plain(&a.minus(&b)), plain(&a) - plain(&b));
        prop_assert_eq!(plain(&a.times(&b)), plain(&a) * plain(&b));
        prop_assert_eq!(a.over(&b).as_ref().map(plain), (!b.is_zero()).then(|| plain(&a) / plain(&b)));
        prop_assert_eq!(a.cmp(&b), plain(&a).cmp(&plain(&b)));
    }

    #[test]
    fn keys_never_contradict_the_order(a in number(), step in number()) {
        let b = a.plus(&step);
        let by_key = a.order_key().cmp(&b.order_key());
        prop_assert!(by_key == a.cmp(&b) || (by_key.is_eq() && a.order_key() & 1 == 1));
    }

    #[test]
    fn every_form_of_a_number_is_equal_and_hashes_alike(a in number(), b in number()) {
        let (again, hasher) = (a.plus(&b).minus(&b), RandomState::new());
        prop_assert_eq!(hasher.hash_one(&a), hasher.hash_one(&again));
        prop_assert_eq!(a, again);
    }

    #[test]
    fn a_decimal_reads_back_from_its_text(mantissa in any::<i128>(), cut in 0..127, exponent in -400..400) {
        let number = Number::scaled(mantissa >> cut, exponent);
        prop_assert_eq!(parse(&number.to_string()), number);
    }

    #[test]
    fn digits_are_read_exactly_at_every_length(whole in "[0-9]{0,21}", fraction in "[0-9]{1,21}") {
        let digits: dashu_int::IBig = format!("{whole}{fraction}").parse().unwrap();
        let expected = RBig::from_parts(digits, crate::data::ten_to(fraction.len() as u64));
        prop_assert_eq!(plain(&Number::parse_loosely(&format!("{whole}.{fraction}")).unwrap()), expected);
    }

    #[test]
    fn the_nearest_double_is_the_standard_one(text in "-?[1-9][0-9]{0,12}\\.[0-9]{1,14}e-?[0-3]?[0-9]{1,2}") {
        prop_assert_eq!(parse(&text).to_f64(), text.parse::<f64>().unwrap());
    }
}

#[test]
fn only_json_spellings_are_numbers() {
    for text in ["", "-", "007", "+1", ".5", "5.", "1e", "1e+", "1_0", "0x10", "1,5", "1 ", "NaN", "١", "--1"] {
        assert_eq!(Number::parse(text), Err(Misspelled::NotANumber), "{text}");
    }
    for (text, shown) in [("-0.0", "0"), ("1.50", "1.5"), ("2E+2", "200"), ("1e-7", "1e-7"), ("0e999999999", "0")] {
        assert_eq!(parse(text).to_string(), shown);
    }
}

#[test]
fn the_exponent_limit_is_on_the_value_not_the_spelling() {
    for text in ["1e5000", "9.99e5000", "1e-5000", "0.01e5002", "100e-5002"] {
        assert!(parse(text).is_within_limit(), "{text}");
    }
    for text in ["1e5001", "10e5000", "0.9e-5000", "1e99999999999999999999999", "1e-99999999999999999999999"] {
        assert_eq!(Number::parse(text), Err(Misspelled::Limit(Number::EXPONENT_LIMIT)), "{text}");
    }
}

#[test]
fn a_near_tie_is_under_one_part_in_a_billion() {
    for (a, b, near) in [
        ("0.020000000000000018", "0.02", true),
        ("1", "1.0", false),
        ("1", "0.999999999", false),
        ("1", "0.9999999991", true),
        ("-1", "-1.00000000000000000000000001", true),
        ("1e-30", "0", false),
    ] {
        assert_eq!((parse(a).is_near(&parse(b)), parse(b).is_near(&parse(a))), (near, near), "{a} and {b}");
    }
}

#[test]
fn no_other_character_passes_for_a_digit_in_any_place() {
    for other in ('\0'..='\u{7ff}').filter(|c| !c.is_ascii_digit() && !matches!(c, 'e' | 'E')) {
        for before in 0..18 {
            let text = format!("0.{}{other}{}", "9".repeat(before), "9".repeat(17 - before));
            assert_eq!(Number::parse_loosely(&text), Err(Misspelled::NotANumber), "{text}");
        }
    }
}
