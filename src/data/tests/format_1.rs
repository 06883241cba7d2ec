//! What rules sealed in format 1 read. Each expected value is what the last release of that format gives: never edit one.

use crate::data::{Dataset, Edition, Reader};

fn outcome(name: &str, text: &str) -> String {
    let mut json = String::new();
    match Dataset::read(name, text.as_bytes(), 0, Reader { format: None, edition: Edition::Format1 }) {
        Ok(dataset) => dataset.value().write_json(&mut json, usize::MAX).map(|()| json).unwrap(),
        Err(fault) => format!("{}; {}", fault.message, fault.hint),
    }
}

#[test]
fn the_first_edition_reads_and_refuses_what_it_always_did() {
    for (name, text, expected) in [
        (
            "m.csv",
            "x,ok\nNA,True\n.25,TRUE\nNaN,false\n+1,NA\n1,\n",
            r#"[{"x": "NA", "ok": "True"}, {"x": ".25", "ok": "TRUE"}, {"x": "NaN", "ok": "false"}, {"x": "+1", "ok": "NA"}, {"x": 1, "ok": null}]"#,
        ),
        ("m.csv", "id\n007\n1e3\n12\nab\n", r#"[{"id": "007"}, {"id": 1000}, {"id": 12}, {"id": "ab"}]"#),
        ("m.csv", "# a note\nx\n1\n", r##"[{"# a note": "x"}, {"# a note": 1}]"##),
        ("m.csv", "# a,b\n0,0.5\n#1,2\n", r##"[{"# a": 0, "b": 0.5}, {"# a": "#1", "b": 2}]"##),
        ("m.csv", "x\n1\n\n2\n", r#"[{"x": 1}, {"x": 2}]"#),
        ("m.csv", "doc,x\na,1\n,\n\"\",\"\"\nb,2\n", r#"[{"doc": "a", "x": 1}, {"doc": "b", "x": 2}]"#),
        ("m.csv", "0,0.5\n1,2\n", r#"[{"0": 1, "0.5": 2}]"#),
        ("m.csv", "a;b\n0,25;,5\n", r#"[{"a": 0.25, "b": ",5"}]"#),
        ("m.tsv", "x\n\"a\nb\"\n", r#"[{"x": "a\nb"}]"#),
        ("m.tsv", "t\tx\n\"a\tb\nc\"\t1\n", r#"[{"t": "\"a", "x": "b"}, {"t": "c\"", "x": 1}]"#),
        ("m.yaml", "[1]", r#"[1]"#),
        (
            "m.csv",
            "x,y\n1,2\n,\n3,4\n",
            "`m.csv` cannot be read as CSV: on line 3, an empty row among numbers may be a blank row or missing values; \
             delete the row if it is blank; if it is data, add a column that names each row",
        ),
        (
            "m.csv",
            "id\nab\n1e5432\n",
            "`m.csv` cannot be read as CSV: on line 3, a number is past the limit of ±5,000 on a decimal exponent; \
             write a number with fewer digits; give an id such as `3e81234` a letter in front, to make it text",
        ),
        (
            "m.tsv",
            "\"a\"\t\"b\"\n\"r\"\t1\t2\n",
            "`m.tsv` cannot be read as TSV: on line 2, a row has 3 cells but the header names 2 columns; \
             remove any title above the header, write decimals with a point, and quote cells that hold the separator",
        ),
        (
            "m.json",
            "1\n2\n",
            "`m.json` cannot be read as JSON: on line 2, more follows the end of the value; \
             several values need a line each, in a file named `.jsonl`",
        ),
        (
            "m.yaml",
            "a: 1\n",
            "`m.yaml` cannot be read as JSON: on line 1, expected value; \
             evidence is read by the end of its name: `.json`, `.jsonl`, `.csv` or `.tsv`",
        ),
    ] {
        assert_eq!(outcome(name, text), expected, "{text:?}");
    }
}
