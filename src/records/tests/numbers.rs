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
        ("missed recall > 0.9", "recall = 0.87, bar = 0.90"),
        ("p > .05", "run,level\nfirst,0.31"),
        ("d = .45, 95% CI [–.12, .78], r = - .25", "0.451 -0.118 0.784 -0.251"),
        ("0,45, 0·45, 12,5% and 2·10⁻³", "0.451 0.125 0.002"),
        ("0,45", "score;0,451"),
        ("0.45", "n;score\n3;0,451"),
        ("−**0.45**, −0.2, $0.3$-$0.4$, **0.3**-**0.4**", "-0.45 & $-$0.2 & 0.3 & 0.4"),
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
        ("recall > 0.9", "recall = 0.87, precision = 0.92", "0.9"),
        ("r = –.25", "0.251", "–.25"),
        ("95% of runs", "0.5", "95%"),
        ("0,45", "0.54", "0,45"),
        ("0·45", "0.54", "0·45"),
        ("0.45", "0,45", "0.45"),
        ("0⋅45", "0.54", "0⋅45"),
        ("12,5 ms", "13.5", "12,5"),
        ("M = 23,45", "23.54", "23,45"),
        ("0.45", "x & $-$0.45", "0.45"),
        ("-**0.45**", "0.45", "-**0.45"),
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

#[test]
fn a_bound_is_held_against_the_value_however_it_is_typed() {
    for typed in [
        "p value < .05",
        "*p*-value < .05",
        "p's < .05",
        r"$\mathit{p}\,<\,.05$",
        r"$p_{\text{adj}} \leqslant .05$",
        "p &lt; .05",
        r"p \< .05",
        "p＜.05",
        "p below .05",
        "p less than .05",
        ".01 < p < .05",
        "p < 10^{-1}",
    ] {
        let is_supported = |p| unsupported_numbers(typed, &[&format!("alpha = 0.05, p = {p}")]).is_empty();
        assert_eq!([0.03, 0.12].map(is_supported), [true, false], "{typed}");
    }
    assert_eq!(unsupported_numbers("|r| < 0.2 (< 0.05)", &["0.24 0.052"]), ["0.2", "0.05"]);
    assert_eq!(unsupported_numbers("p_adj < .05", &["p = 0.01, padj = 0.08"]), [".05"]);
}

#[test]
fn a_bound_finds_its_value_in_tables_and_lists() {
    for source in [
        "d,p\n0.01,VALUE\n",
        "p,d\r\n\r\n0.3,0.01\r\nVALUE,0.01\r\n",
        "\"\",\"p.value\",\"alpha\"\n\"a, b\",VALUE,0.05\n",
        "d\tp value\n0.01\tVALUE",
        "a;b\n\nd;p\n0,01;VALUE",
        "Fits, by size:\n\n| d | *p* |\n|--:|--:|\n| 0.01 | **VALUE** |",
        "| name | value |\n|-|-|\n| d | 0.01 |\n| p | VALUE |",
        "# Fits, final\nd,p\n0.01,VALUE",
        "[\n\"p\",\n\"d\",\n{\"d\": [\n0.01,\n0.02], \"p\": VALUE}]",
        "d: 0.01\np:\n  - 0.4\n  - VALUE\n",
        r#"{"p": VALUE, "dropout_p": 0.0, "p_threshold": 0.01}"#,
    ] {
        let is_supported = |p| unsupported_numbers("p < .05", &[&source.replace("VALUE", p)]).is_empty();
        assert_eq!(["0.03", "0.052"].map(is_supported), [true, false], "{source}");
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
