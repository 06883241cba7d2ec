//! Untidy ledgers.

use proptest::prelude::*;

use crate::project::settings::ClaimColumns;
use crate::records::Standing::{self, Against, Mixed, Supports};
use crate::records::claims::{Ledger, read, takes};
use crate::records::standing::{Column, Vocabulary, classes, standing};
use crate::records::table::cells;

const HEAD: &str = "| ID | Claim | Class |\n|---|---|---|\n";

fn ledger(body: &str) -> Ledger {
    read(&format!("{HEAD}{body}"), None, Vocabulary::default())
}

fn ids(ledger: &Ledger) -> Vec<&str> {
    ledger.rows.iter().map(|row| row.id.as_str()).collect()
}

#[test]
fn a_table_runs_until_other_text_or_a_header() {
    let found = ledger(&format!(
        "| **A-1** (old) | a | |\n\n<!-- | X | x | x | -->\n| [A-2](a.md) | b |\n| | | |\n\n{HEAD}| A-3 | c | d | e |\n\
         Text.\n\n| A-4 | a | b |\n\n```\n{HEAD}| A-5 | a | b |\n```\n\nID | Claim\n-|-\nA-6 | f\n"
    ));
    assert_eq!(ids(&found), ["A-1", "A-2", "A-3", "A-6"]);
    assert_eq!(found.rows.iter().map(|row| row.ragged).collect::<Vec<_>>(), [None, Some((2, 3)), Some((4, 3)), None]);
    assert_eq!(found.strays, [14]);
}

#[test]
fn neither_a_rule_nor_a_comment_nor_an_open_fence_hides_a_row() {
    let found = ledger(&format!(
        "| A | a | void |\n|---|---|---|\n\n| B | b | [refuted] |\n| -- | -- | -- |\n<!-- note --> | C | c | [void] |\n\
         D | d | [void] | more\n\nE | e | [void]\n| No. | Class | Claim |\n|--|--|--|\n| F | [void] | f |\n\n```\n\n{HEAD}| G | g | [void] |"
    ));
    assert_eq!(ids(&found), ["A", "B", "C", "D", "E", "F", "G"]);
    assert!(found.rows[1..].iter().all(|row| row.standing == Against));
}

#[test]
fn a_stray_pipe_does_not_push_a_refutation_out_of_sight() {
    let found = ledger("| A | P(a|b) was [proved] | [refuted] |\n| B | a|b | [refuted] |\n| C | a|b | [proved] |\n");
    assert_eq!(found.rows.iter().map(|row| row.standing).collect::<Vec<_>>(), [Mixed, Against, Supports]);
}

#[test]
fn a_wrapped_row_is_one_row() {
    let found = ledger("| A-1 | a long\nclaim | [refuted] |\n| A-2 | b | [proved]\nA-3 | c | [void] |\n");
    assert_eq!(ids(&found), ["A-1", "A-2", "A-3"]);
    assert_eq!((found.rows[0].text.as_str(), found.rows[0].standing), ("a long claim", Against));
}

#[test]
fn only_a_bare_pipe_splits() {
    for (row, expected) in [
        (r"| a \| b | `c|d` | $|e| < 1$ |", ["a | b", "`c|d`", "$|e| < 1$"]),
        (r"| \(|a|\) | ``b`|`` | [[c|d]] |", [r"\(|a|\)", "``b`|``", "[[c|d]]"]),
        ("| it`s | $5 | 6$ and it`s |", ["it`s", "$5", "6$ and it`s"]),
    ] {
        assert_eq!(cells(row, Some(3)), expected);
    }
}

#[test]
fn classes_are_tags_and_not_links() {
    let cell = r"**`[Refuted-as-sealed]`** \[void\] [json](a.json) [proved](a.md) [two words] [^1] [[id]] [void]";
    assert_eq!(classes(cell), ["refuted-as-sealed", "void", "proved"]);
}

#[test]
fn no_refutation_is_support() {
    for (cell, is_target, expected) in [
        ("`[predicted]` ✅", false, Supports),
        ("[proved] (mission, non-negative, [notes](fail.md))", false, Supports),
        ("[refuted-as-sealed]", false, Against),
        ("[demonstrated] then [revised]", false, Mixed),
        ("[predicted] FAILED", false, Mixed),
        ("[predicted], since REFUTED", false, Mixed),
        ("[predicted], never refuted", false, Supports),
        ("[hoped]", false, Standing::None),
        ("[predicted] target → **MISS**", true, Against),
        ("[predicted] MISS → HIT", true, Mixed),
        ("[predicted] **Confirmed**", true, Supports),
        ("[predicted] not yet confirmed", true, Standing::None),
        ("[demonstrated] → FAILURE", false, Mixed),
        ("[demonstrated] without a failure", false, Supports),
        ("not [proved]", false, Standing::None),
        ("~~[proved]~~ <del>[predicted]</del>", false, Standing::None),
        ("~~[proved]~~ [refuted]", false, Against),
        ("~~[predicted]~~ raised to [proved]", false, Supports),
        ("[predicted] to be confirmed", true, Standing::None),
        ("[predicted] didn't pass, cannot pass, not a hit", true, Standing::None),
        ("[predicted] expected to pass", true, Standing::None),
        ("[predicted] likely or not, a hit", true, Supports),
        ("[predicted]", true, Standing::None),
    ] {
        assert_eq!(
            standing(cell, if is_target { Column::Target } else { Column::Class }, Vocabulary::default()),
            expected,
            "{cell}"
        );
    }
}

#[test]
fn a_ledger_may_have_its_own_words_and_columns() {
    let (supports, against) = (["confirmed".to_owned(), "✅".to_owned()], ["confirmed in part".to_owned()]);
    let own = Vocabulary { supports: Some(&supports), against: Some(&against) };
    for (cell, expected) in [
        ("**CONFIRMED**, once confirmed in part", Supports),
        ("~~confirmed~~, to be confirmed", Standing::None),
        ("ok✅", Supports),
        ("Confirmed in part", Against),
        ("unconfirmed, not confirmed, [refuted]", Standing::None),
    ] {
        assert_eq!(standing(cell, Column::Class, own), expected, "{cell}");
    }
    assert_eq!(standing("[refuted]", Column::Class, Vocabulary { against: None, ..own }), Against);
    let columns = ClaimColumns { id: Some("no.".into()), claim: Some("Says".into()), class: Some("Outcome".into()) };
    let found = read(
        &format!("{HEAD}| A | a | b |\n\n| Outcome | **No.** | SAYS |\n|-|-|-|\n| confirmed | P1 | p |"),
        Some(&columns),
        own,
    );
    assert_eq!((ids(&found), found.rows[0].standing), (vec!["P1"], Supports));
}

#[test]
fn a_prefix_does_not_run_into_a_digit() {
    assert!(takes("GO-1", "GO-1") && takes("GO-1", "GO-1b") && takes("GO-2 (neg", "GO-2 (neg. half)"));
    assert!(!takes("GO-1", "GO-10") && !takes("", "GO-1"));
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn no_row_is_lost(rows in prop::collection::vec(("[a-z`$|\\\\*é\\[\\]{} ]{0,20}", 0_usize..3), 1..8)) {
        let line = |(n, (cells, blanks)): (usize, &(String, usize))| format!("| R{n} | {cells}\n{}", "\n".repeat(*blanks));
        let found = ledger(&rows.iter().enumerate().map(line).collect::<String>());
        prop_assert_eq!(ids(&found), (0..rows.len()).map(|n| format!("R{n}")).collect::<Vec<_>>());
    }
}

#[test]
fn a_denial_or_a_reversal_in_plain_words_is_never_support() {
    let cells = [
        "NOT_SUPPORTED",
        "Could not be independently replicated",
        "Non-replicated",
        "Supported: no",
        "Confirmed in pilot; did not replicate",
        "Confirmed, later overturned",
        "Proved wrong",
        "Opposite confirmed",
        "Held out",
        "Not yet confirmed",
    ];
    let supports = |cell: &&&str| standing(cell, Column::Outcome, Vocabulary::default()) == Supports;
    assert_eq!(cells.iter().find(supports), None);
    assert!(supports(&&"Confirmed (p < 0.01)"));
}
