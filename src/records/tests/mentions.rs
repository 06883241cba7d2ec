//! Ids in results, and files in source cells.

use crate::records::mentions::Names;
use crate::records::source_cell::SourceCell;

#[test]
fn an_id_is_not_found_inside_another() {
    let names = Names::new(["P-1", "", "P-12", "p-1B", "Étude", "P-1"]);
    for (text, found) in [
        ("out/p-1_run.json", &[0, 5][..]),
        ("P-1v2", &[0, 5]),
        (r#""see\nP-12.""#, &[2]),
        ("P-1b", &[3]),
        ("ÉTUDE", &[4]),
        ("OP-1 P-123 P-10 études", &[]),
    ] {
        assert_eq!(Vec::from_iter(names.within(text)), found, "{text}");
    }
}

#[test]
fn a_source_cell_is_checked_only_if_it_names_nothing_but_files() {
    for (cell, files) in [
        (r"`lab\a.json`; `lab/b.md:3-4,9` rows C-2", Some(2)),
        ("[run](../a.json), key `auroc`", Some(1)),
        ("`a.json`; the textbook, chapter 5", None),
        ("the textbook; `a.json`", None),
        ("`a.json` at 1b3d105", None),
        ("`a.json` and https://example.org/b", None),
        ("computed here, e.g. 0.5", None),
    ] {
        assert_eq!(SourceCell::read(cell).files, files, "{cell}");
    }
    assert_eq!(SourceCell::read(r"see (lab\a.md:1-2,5), row 2").markdown, r"see (`lab\a.md:1-2,5`), row 2");
}
