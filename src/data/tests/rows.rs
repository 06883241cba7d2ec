//! No row is gained or lost: comments, empty rows, quotes between tabs and row names.

use proptest::prelude::*;

use super::{read, refused};
use crate::data::Dataset;

#[test]
fn comments_above_the_header_are_no_rows() {
    for text in [
        "# a note\nstep,loss\n0,0.5\n",
        "# seed 3, \"fast\n#\n\nstep,loss\n0,0.5\n",
        "# seed=3,rate=1\nstep,loss\n0,0.5\n",
        "# a note,\nstep,loss\n0,0.5\n",
        "# step,loss\n0,0.5\n",
        "# step, loss\n0,0.5\n",
        "# seed 3, rate 0.1\n# step,loss\n0,0.5\n",
        "# one, two\nstep;loss\n0;0,5\n",
    ] {
        assert_eq!(read("m.csv", text), r#"[{"step": 0, "loss": 0.5}]"#, "{text:?}");
    }
    assert_eq!(read("m.tsv", "# seed: 3\nloss\n0.5\n"), r#"[{"loss": 0.5}]"#);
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
fn a_comment_that_could_be_the_header_is_refused() {
    for text in [
        "# model,acc\nresnet,NA\nvit,0.9\n",
        "# model,acc\nresnet,crashed\nvit,0.9\n",
        "# model,acc\nresnet,\nvit,0.9\n",
        "# acc\nNA\n0.9\n",
        "# val acc\ncrashed\n0.9\n",
        "# share of the right answers\nNA\n0.9\n",
        "# model,ok,acc\nresnet,False,NA\nvit,True,0.9\n",
        "# model,2024\nresnet,crashed\nvit,0.9\n",
        "# model,acc\n# seed: 3\nresnet,crashed\nvit,0.9\n",
    ] {
        refused("m.csv", text, &["comment or the header"]);
    }
}

#[test]
fn a_first_row_of_values_is_no_header() {
    for text in ["1e-05,2e-05\n0.5,0.1\n", "nan\n0.5\n0.7\n", "1,2\n3,4\n", "NA,0.5\n1,2\n", "True\nFalse\n"] {
        refused("m.csv", text, &["line 1", "looks like data"]);
    }
    assert_eq!(read("m.csv", "\"1\"\n2\n"), r#"[{"1": 2}]"#);
    assert_eq!(read("m.csv", ",0\na,2\n"), r#"[{"": "a", "0": 2}]"#);
}

#[test]
fn the_header_of_a_joined_file_is_no_row() {
    for text in [
        "\u{feff}a,b\n1,2\n\u{feff}a,b\n3,4\n",
        "\u{feff}\"a\",\"b\"\n1,2\n\u{feff}\"a\",\"b\"\n3,4\n",
        "a,b\n1,2\nb,a\n3,4\n",
        "a,2024\nx,2\na,2024\ny,4\n",
        "x\n1\nx\n3\n",
    ] {
        refused("m.csv", text, &["line 3", "header is repeated"]);
    }
    assert_eq!(read("m.csv", "word\nword\n"), r#"[{"word": "word"}]"#);
}

#[test]
fn a_second_level_of_the_header_is_no_row() {
    for text in [
        ",x,y\n,mean,max\ng,,\na,1.5,2\nb,3.0,3\n",
        ",x,y\n,low,high\na,1.5,2\n",
        ",x,y\nside,low,high\ng,,\na,1.5,2\n",
        ",x,y\nseed,1,1\ng,,\na,1.5,2\n",
        "x,y\nmean,max\n1.5,2\n",
        "run,time,speed\n,[ms],m/s\na,1.5,2\n",
    ] {
        refused("m.csv", text, &["line 2", "second level"]);
    }
    for text in ["run,x\na,crashed\nb,1\n", ",x,y\na,1,2\nb,,\n", "unit,x\nms,1\ns,2\n", "size\nM\nL\n"] {
        assert_eq!(Dataset::parse("m.csv", text.as_bytes(), 0).unwrap().value().items().unwrap().len(), 2, "{text}");
    }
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
