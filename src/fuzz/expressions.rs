//! Expressions: parsed, evaluated, formatted and explained.

use std::collections::BTreeMap;

use crate::data::Dataset;
use crate::expr::{Binding, Evaluator, ExprFault, Purpose, parse_live};

const DATA: &str = r#"{"a": 0.612, "nan": NaN, "inf": Infinity, "none": null, "t": "é −1.5e3 of 25", "e": [], "o": {},
    "xs": [3, 1, 0.25], "ps": [0, 0.5, 1], "by": {"z": 0.9, "a": 1e-30}, "rows": [{"x": 1, "g": "p"}, {"x": 0, "g": 2}]}"#;

const SEEDS: [&str; 26] = [
    "m.a - 0.512 >= 0.10",
    "0 < m.a * 2 <= 1 / 3 and not m.none is None or m.inf != 1",
    "m.xs[-1] if 'z' in m.by else m['by'].a ** -2 :+,.3f",
    "m.t[1:5:2] == \"a\\u00e9\" # note",
    "m.xs[::-1] + [1, 2] == sorted(m.ps, reverse=True)",
    "all(a < b for a, b in zip(m.xs, m.xs[1:]) if a > 0)",
    "any(all(r.x > x for r in m.rows) for x in values(m.by))",
    "count(m.by[k] >= x for k in m.by for x in m.ps) >= 2",
    "all([m.a > 0, m.nan < 1]) or any(k == 'z' for k in keys(m.by))",
    "count(a == c for (a, b), c in zip(zip(m.xs, m.ps), m.xs)) < len(m.t)",
    "round(m.a, 2) + abs(-1) * sign(m.a) :.2e",
    "sqrt(2) < exp(m.a) < log(7, 3) + log2(3) + log10(5) ** 0.3",
    "max(zip(m.xs, m.ps))[0] > min(m.a, 1)",
    "index(numbers(m.t), 25) not in m.ps",
    "sum(x / 7 for x in m.xs) / mean(m.ps) :.1%",
    "[median(m.xs), stdev([1, 2, 4]), quantile([1, 5, 2], 0.3)] :g",
    "pearson(m.xs, [1, 2, 4]) <= spearman([1, 1, 2], m.ps)",
    "auroc([0, 1, True], [1, 2, 2]) > 0.5",
    "ttest(m.xs, [1, 2, 4], 0.5, level=0.9).low < tost([1, 2, 4], bounds=[0, 3]).p",
    "anova([[1, 2], m.xs]).p < ols([1, 2, 4, 3], [[1, 2, 3, 5]], [1, 1, 2, 3]).p[1]",
    "holm([0.1, 0.2, 1]) == bh([0.1, 0.5, 0])",
    "binom_test(3, 10, 0.5, alternative='less') < 0.05",
    "binom_test(40, 9000, 0.004) < 0.05",
    "leaks([r.g for r in m.rows], ['a', 'b']) == 0",
    "bootstrap([1, 2, 0.5], [1, 1, 2], 9, 1, 0.9).low > 0",
    "bootstrap([x / 3 for x in m.xs], resamples=5, level=0.5).p < 1",
];

const TOKENS: &str = "( ) [ ] , . : = + - * / ** < <= == != in not is and or if else for m x None True False m.a m.nan \
    m.inf m.none m.t m.e m.o m.xs m.ps m.by m.rows m.absent [] [[]] '' '1' 0.5 2 1e-40 1e40 1e5000 1e-5000 1e308 5e-324 \
    (1/3) (1/3+1e-40) 9223372036854775807 (-9223372036854775808) 170141183460469231731687303715884105727 \
    (-170141183460469231731687303715884105728) 0.9999999999999999999999 all any count sum len min max zip sorted keys \
    values mean median stdev holm bh numbers round sqrt log exp bootstrap";

#[test]
fn any_text_is_refused_at_a_place_or_has_one_value_with_or_without_its_working() {
    let data = Dataset::parse("m.json", DATA.as_bytes(), 0).unwrap().value();
    super::fuzz("expressions", &SEEDS, TOKENS, |bytes| {
        let source = String::from_utf8_lossy(bytes);
        let refused = |ExprFault { range, fault }| {
            assert!(source.get(range).is_some() && !fault.hint.is_empty());
            fault.message
        };
        let (expression, format) = match parse_live(&source) {
            Ok(parsed) => parsed,
            Err(fault) => return refused(fault),
        };
        if let Some(message) = expression.check_names(&["m"]).into_iter().map(refused).min() {
            return message;
        }
        let evaluated = expression.evaluate(&BTreeMap::from([("m".to_owned(), data.clone())]));
        if let Some(limit) = evaluated.limit {
            assert!(limit.contains("limit") && evaluated.value.unknown_reason().is_some());
            return limit;
        }
        let scope = |_: &str| Some(Binding::evidence(data.clone()));
        let (working, limit) = Evaluator::new(&expression, |_| false).test(&scope, Some(Purpose::Passing));
        assert_eq!((working.truth, limit), (evaluated.value.as_bool(), None));
        assert_eq!(working.truth.is_none(), working.reason.is_some());
        format.show(&evaluated.value).map_or_else(|why| why, |_| working.reason.unwrap_or_default())
    });
}
