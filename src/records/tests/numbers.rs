//! Typed numbers against their sources.

use proptest::prelude::*;

use crate::records::{NumberIndex, unsupported_by};

fn unsupported_numbers(typed: &str, sources: &[&str]) -> Vec<String> {
    unsupported_by(typed, &[&NumberIndex::new(sources)])
}

#[test]
fn honest_figures_are_supported() {
    for (typed, source) in [
        ("0.467, a margin of −0.046, in 4.3% of runs", r#"{"a": 0.4668, "b": -0.0463, "c": 0.04264}"#),
        ("4.3 % and 50%", "4.26, 0.5"),
        ("0.043", "4.3%"),
        ("0.12 or 0.13", "0.125"),
        ("1,234.5 and $12{,}345.6$", "1234.51 12345.6"),
        ("1234.5 and 234.5", "[1,234.5]"),
        ("0.41–0.47, 0.41-0.47, 0.41 - 0.47, -0.2–-0.1", "0.41 0.47 -0.2 -0.1"),
        ("4.3–5.1%", "0.043 0.051"),
        (r"1.2e-3, 1.2×10⁻³, $1.2\times10^{-3}$, 0.0012, 1e-3", "1.23E-03"),
        ("p = .05, 0.5 ± 0.02, -0.00", "0.05 0.5 0.02 0.001"),
        ("0.47", "from 0.41-0.47"),
        ("equation 0.12, version 0.9, Qwen-0.5B, lr_0.001, AUROC-0.991", "0.9912"),
        ("1.00", "0.996"),
        ("p < .001, $p \\le 0.05$, recall > 0.9", r#"{"p_value": [0.2, 0.00002], "recall": 0.97}"#),
        ("p < 0.05", "We found p < 0.05."),
        ("p > .05", "run,level\nfirst,0.31"),
        ("d = .45, 95% CI [–.12, .78], r = - .25", "0.451 -0.118 0.784 -0.251"),
        ("0,45, 0·45, 12,5% and 2·10⁻³", "0.451 0.125 0.002"),
        ("0,45", "score;0,451"),
        ("F(1,118.5) on [0,10], seeds 0,1 and 1,20,3", "118.5"),
        ("Llama-3.2-3B, v0.2, 1.2.3, section 8.6, §5.1, Table 2.1, 3e5f1a, 15 of 25, DOI 10.5281/zenodo.2", ""),
        ("`= m.a * 0.5 :.3f`, [x](a/0.5), [[gate-0.5]]", ""),
    ] {
        assert_eq!(unsupported_numbers(typed, &[source]), [""; 0], "{typed}");
    }
}

#[test]
fn other_figures_are_named_once() {
    for (typed, source, missing) in [
        ("0.476, again 0.476", "0.4668", "0.476"),
        ("0.466", "0.4668", "0.466"),
        ("0.046", "-0.0463", "0.046"),
        ("−0.046", "0.0463", "−0.046"),
        ("43%", "0.043", "43%"),
        ("4.3", "0.043", "4.3"),
        ("0.41–0.48", "0.41 0.47", "0.48"),
        ("1.2e-4", "0.0012", "1.2e-4"),
        (r"$\ge0.50$", "0.51", "0.50"),
        ("0.5", "10.5", "0.5"),
        ("p < 0.05", r#"{"p": 0.052, "alpha": 0.05, "d": 0.01}"#, "0.05"),
        ("p > .05", "0.047", ".05"),
        ("recall > 0.9", "0.87", "0.9"),
        ("r = –.25", "0.251", "–.25"),
        ("95% of runs", "0.5", "95%"),
        ("0,45", "0.54", "0,45"),
        ("0·45", "0.54", "0·45"),
        ("0.45", "0,45", "0.45"),
        ("F(1,118.5)", "1118.5", "118.5"),
        ("_0.98_", "", "0.98"),
        ("AUROC-0.991", "", "0.991"),
        ("final figure: 0.992", "", "0.992"),
        ("in the table 9.3%", "", "9.3%"),
        ("vs.0.98", "", "0.98"),
    ] {
        assert_eq!(unsupported_numbers(typed, &[source]), [missing], "{typed}");
    }
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn support_is_rounding(source in 0_u64..2_000_000, off in -2_i64..=2) {
        let thousandths = (source / 1000).saturating_add_signed(off);
        let typed = format!("{}.{:03}", thousandths / 1000, thousandths % 1000);
        let supported = unsupported_numbers(&typed, &[&format!("{source}e-6")]).is_empty();
        prop_assert_eq!(supported, source.abs_diff(thousandths * 1000) <= 500);
    }

    #[test]
    fn a_text_supports_itself(text in "[0-9.,eE%×^⁻³−–±a (){}-]{0,30}") {
        prop_assert_eq!(unsupported_numbers(&text, &[&text]), [""; 0]);
    }
}
