//! CSV and TSV, as programs and spreadsheets save them.

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{read, refused};

const ROWS: &str = r#"[{"doc": "a", "x": 0.25}, {"doc": "b", "x": -1.5}]"#;

#[test]
fn saved_forms_read_alike() {
    for text in [
        "doc,x\na,0.25\nb,-1.5",
        "\u{feff}doc,x\r\na,0.25\r\nb,-1.5\r\n",
        "doc,x\ra,0.25\rb,-1.5\r",
        "\n,\ndoc,x\n\na,0.25\n\nb,-1.5\n,\n\n",
        "doc, x\na, 2.5E-1\n b , -1.50 \n",
        "\"doc\",\"x\"\n\"a\",\"0.25\"\n\"b\",\"-1.5\"\n",
        "doc,x,,\na,0.25,,\nb,-1.5,,\n",
        "doc;x\na;0.25\nb;-1.5\n",
        "doc;x\na;0,25\nb;-1,5\n",
        "sep=;\ndoc;x\na;0,25\nb;-1,5\n",
        "doc\tx\na\t0.25\nb\t-1.5\n",
        "doc|x\na|0.25\nb|-1.5\n",
    ] {
        assert_eq!(read("m.CSV", text), ROWS, "{text:?}");
    }
    let utf16 = "\u{feff}doc\tx\r\na\t0.25\r\nb\t-1.5\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(read("m.tsv", utf16.collect::<Vec<u8>>()), ROWS);
}

#[test]
fn cells_keep_their_columns() {
    let found = read("m.csv", ",id,ok,x,y\n0,007,True,,\"1,5\"\n");
    assert_eq!(found, r#"[{"": 0, "id": "007", "ok": true, "x": null, "y": "1,5"}]"#);
    assert_eq!(read("m.csv", "x\n1\n\"\"\n"), r#"[{"x": 1}, {"x": null}]"#);
    assert_eq!(read("m.tsv", "a\tb\tc\n1,2\t1.200\t0.5\n"), r#"[{"a": "1,2", "b": 1.2, "c": 0.5}]"#);
    assert_eq!(read("m.csv", "a,b\n"), "[]");
    assert_eq!(read("m.csv", ",\na,b\r\r\n\n1,2\r\r\n,\n"), r#"[{"a": 1, "b": 2}]"#);
}

#[test]
fn a_quote_in_tab_separated_text_swallows_no_row() {
    let found = read("m.tsv", "text\tx\n\"open\t1\nshut\"\t2\n");
    assert_eq!(found, r#"[{"text": "\"open", "x": 1}, {"text": "shut\"", "x": 2}]"#);
}

#[test]
fn what_could_be_misread_is_refused_with_the_cause_and_the_fix() {
    for (text, words) in [
        ("Results\ndoc,x\na,1\n", &["line 2", "title"][..]),
        ("Results,\ndoc,x\na,1\n", &["line 2", "title"]),
        ("Results,\n,\ndoc,x\na,1\n", &["line 3", "title"]),
        ("Final results\nx\n1\n2\n", &["line 1", "title"]),
        ("```csv\nx\n1\n```\n", &["line 1", "title"]),
        ("n\n35\n1.200\n", &["line 3", "`1.200`", "thousands"]),
        ("Results\n\ndoc;x\na;1\n", &["title"]),
        ("Results,,May\ndoc,x,y\na,1,2\n", &["column 2 has no name", "title"]),
        ("Run,7\nDate,May\ndoc,x,y\na,1,2\n", &["line 3", "title"]),
        ("doc,x\na,1\nb\n", &["line 3", "1 cell but the header names 2"]),
        ("doc,x\na,1\nb,0,5\n", &["line 3", "3 cells", "decimals with a point"]),
        ("doc,x,x\na,1,2\n", &["`x` is a duplicate"]),
        ("doc,x\na,1\ndoc,x\nb,2\n", &["line 3", "header is repeated"]),
        ("doc,x\n\"a,1\nb,2\n", &["line 2", "quote"]),
        ("doc;x\na;1,250\n", &["line 2", "`1,250`", "thousands"]),
        ("doc;x\na;1.250\nb;0,5\n", &["line 3", "mix"]),
        ("doc;x, mean\na;0,25\nb;1,5\n", &["also at semicolons", "`sep=;`"]),
        ("doc,x\na,1e9999\n", &["limit"]),
        ("x,y\n1,2\n,\n3,4\n", &["line 3", "missing values"]),
        ("x,y\r1,2\r3,4\r\n", &["carriage return"]),
        ("", &["empty"]),
    ] {
        refused("m.csv", text, words);
    }
    refused("m.tsv", "x\tn\n0,91\t35\n0,5\t1.200\n", &["line 3", "`1.200`", "thousands"]);
    refused("m.tsv", "doc,x\na,1\n", &["look separated by ','", "`.csv`"]);
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn quoted_text_comes_back_whole(
        rows in prop::collection::vec(("[a-c,;|\"\n é]{1,6}", any::<i32>()), 0..6),
        separator in prop::sample::select(vec![',', ';', '\t', '|']),
    ) {
        let line = |(text, x): &(String, i32)| format!("\"{}\"{separator}{x}\r\n", text.replace('"', "\"\""));
        let table = format!("text{separator}x\r\n{}", rows.iter().map(line).collect::<String>());
        let expected: Json = rows.iter().map(|(text, x)| json!({ "text": text, "x": x })).collect();
        prop_assert_eq!(serde_json::from_str::<Json>(&read("m.csv", table)).unwrap(), expected);
    }
}
