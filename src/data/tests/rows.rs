//! No row is gained or lost: comments, empty rows, quotes between tabs and row names.

use proptest::prelude::*;

use super::{read, refused};
use crate::data::Dataset;

#[test]
fn comments_above_the_header_are_no_rows() {
    for text in [
        "# a note\nstep,loss\n0,0.5\n",
        "# seed 3, \"fast\n#\n\nstep,loss\n0,0.5\n",
        "# seed,rate\nstep,loss\n0,0.5\n",
        "# step,loss\n0,0.5\n",
        "# step, loss\n0,0.5\n",
        "# seed 3, rate 0.1\n# step,loss\n0,0.5\n",
        "# one, two\nstep;loss\n0;0,5\n",
    ] {
        assert_eq!(read("m.csv", text), r#"[{"step": 0, "loss": 0.5}]"#, "{text:?}");
    }
    assert_eq!(read("m.tsv", "# note\nloss\n0.5\n"), r#"[{"loss": 0.5}]"#);
    assert_eq!(read("m.tsv", "# loss\n0.5\n"), r#"[{"loss": 0.5}]"#);
}

#[test]
fn a_name_or_a_text_may_start_with_a_hash() {
    assert_eq!(read("m.csv", "#,x\n#a,b\n"), r##"[{"#": "#a", "x": "b"}]"##);
    assert_eq!(read("m.csv", "# of runs,x\n3,1\n"), r##"[{"# of runs": 3, "x": 1}]"##);
    assert_eq!(read("m.csv", "#id,x\na,1\n"), r##"[{"#id": "a", "x": 1}]"##);
    assert_eq!(read("m.csv", "x\n\"# a\"\n"), r##"[{"x": "# a"}]"##);
}

#[test]
fn a_line_that_may_or_may_not_be_a_row_is_refused() {
    for (text, words) in [
        ("x\n1\n# done\n", &["line 3", "comment"][..]),
        ("n,x\n1,2\n#3,4\n", &["line 3", "comment"]),
        ("n,x\n1,2\n#done\n", &["line 3", "comment"]),
        ("# a note\n0,0.5\n1,0.2\n", &["line 1", "comment or the header"]),
        ("# arm,state\na,done\nb,done\n", &["line 1", "comment or the header"]),
        ("0,0.5\n1,0.2\n", &["line 1", "looks like data"]),
        ("x\n1\n\n2\n", &["line 3", "`NA`"]),
        ("x\n\nlow\n", &["line 2", "empty row"]),
        ("doc,x\na,1\n,\nb,2\n", &["line 3", "empty row"]),
        ("doc,x\na,1\n\"\",\"\"\n", &["line 3", "empty row"]),
        ("\"doc\",\"x\"\n\"a\",0,5\n", &["line 2", "col.names = NA"]),
    ] {
        refused("m.csv", text, words);
    }
    refused("m.tsv", "text\n\"a\nb\"\n", &["line 2", "quote"]);
    refused("m.tsv", "text\tx\n\"a\tb\nc\"\t1\n", &["line 2", "quote"]);
}

#[test]
fn quotes_between_tabs_are_read_in_the_way_that_fits() {
    assert_eq!(read("m.tsv", "text\tx\n\"a\nb\tc\"\t1\n"), r#"[{"text": "a\nb\tc", "x": 1}]"#);
    assert_eq!(read("m.tsv", "x\n\"a\nb\"\n5\"\n"), r#"[{"x": "\"a"}, {"x": "b\""}, {"x": "5\""}]"#);
}

#[test]
fn row_names_without_a_heading_shift_no_column() {
    assert_eq!(read("m.tsv", "\"a\"\t\"b\"\n\"r1\"\t1\t2\n"), r#"[{"": "r1", "a": 1, "b": 2}]"#);
    refused("m.tsv", "a\tb\nr1\t1\t2\n", &["line 2", "col.names = NA"]);
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn a_written_table_keeps_its_number_of_rows_or_is_refused(
        rows in prop::collection::vec(prop::collection::vec("[ab#\"\t\n,]{0,4}", 3), 0..5),
        width in 1..4usize,
        separator in prop::sample::select(vec![",", "\t"]),
    ) {
        let quoted = |cell: &String| match cell.contains(['"', '\n']) || cell.contains(separator) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.clone(),
        };
        let line = |row: &Vec<String>| row[..width].iter().map(quoted).collect::<Vec<_>>().join(separator) + "\n";
        let [header, last] = [["x", "y", "z"], ["a", "a", "a"]].map(|row| row[..width].join(separator) + "\n");
        let text = format!("{header}{}{last}", rows.iter().map(line).collect::<String>());
        if let Ok(dataset) = Dataset::parse(if separator == "," { "m.csv" } else { "m.tsv" }, text.as_bytes(), 0) {
            prop_assert_eq!(dataset.value().items().unwrap().len(), rows.len() + 1, "{:?}", text);
        }
    }
}
