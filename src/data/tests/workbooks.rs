//! Workbooks.

use super::{read, refused};
use crate::data::fixtures::{workbook, workbook_with};
use crate::data::{Dataset, Kind};

/// A sheet with a cell for each `ADDRESS=CONTENT`. Content is a number, text, or attributes and XML around a `>`.
fn sheet(cells: &[&str]) -> Vec<u8> {
    let cell = |cell: &&str| {
        let (address, content) = cell.split_once('=').unwrap();
        let rest = match content {
            _ if content.contains('>') => content.to_owned(),
            _ if content.parse::<f64>().is_ok() => format!("><v>{content}</v>"),
            _ => format!(r#"t="inlineStr"><is><t>{content}</t></is>"#),
        };
        format!(r#"<row><c r="{address}" {rest}</c></row>"#)
    };
    workbook(cells.iter().map(cell).collect::<String>())
}

fn only_cell(content: &str) -> String {
    let rows = Dataset::parse("m.xlsx", &sheet(&["A1=x", &format!("A2={content}")]), 0).unwrap().value();
    let Kind::Object(row) = rows.items().unwrap()[0].kind().clone() else { panic!("a row is an object") };
    row.get("x").unwrap().to_string()
}

#[test]
fn cells_keep_their_types() {
    let file = sheet(&["A1=t=\"s\"><v>1</v>", "B1=2024", "A2=0.10000000000000001", "B2=t=\"b\"><v>1</v>", "A3=NA"]);
    assert_eq!(read("m.xlsx", file), r#"[{"y": 0.1, "2024": true}, {"y": "NA", "2024": null}]"#);
    assert_eq!(only_cell("><f>1/4</f><v>0.25</v>"), "0.25");
    assert_eq!(only_cell(r#"s="5"><v>0.123456</v>"#), "0.123456");
    assert_eq!(only_cell(r#"t="e"><v>#N/A</v>"#), "null");
    assert_eq!(only_cell(r#"t="e"><v>#DIV/0!</v>"#), "NaN");
    refused("m.xlsx", sheet(&["A1=x", "A2=><f>1/4</f><v></v>"]), &["formula in A2", "never been calculated"]);
}

#[test]
fn dates_and_times_are_iso_text() {
    for (style, days, iso) in [
        (1, "45352", "2024-03-01"),
        (2, "45352", "2024-03-01T00:00:00"),
        (2, "45352.520833333336", "2024-03-01T12:30:00"),
        (2, "45352.99999999999", "2024-03-02T00:00:00"),
        (3, "0.75", "18:00:00"),
        (4, "1.5", "PT129600S"),
    ] {
        assert_eq!(only_cell(&format!(r#"s="{style}"><v>{days}</v>"#)), iso);
    }
    refused("m.xlsx", sheet(&["A1=x", r#"A2=s="1"><v>-3</v>"#]), &["A2", "out of range"]);
}

#[test]
fn an_empty_row_is_kept_or_refused() {
    assert_eq!(read("m.xlsx", sheet(&["A1=x", "A3=1", "A5=2"])), r#"[{"x": null}, {"x": 1}, {"x": null}, {"x": 2}]"#);
    refused("m.xlsx", sheet(&["A1=x", "A2=1", "A3="]), &["row 3 is empty"]);
    refused("m.xlsx", sheet(&["A1=x", "A2=1", r#"A3=t="inlineStr">"#]), &["row 3 is empty"]);
    assert_eq!(read("m.xlsx", sheet(&["A1=x", "A2=1", r#"F900=s="5">"#])), r#"[{"x": 1}]"#);
    assert_eq!(read("m.xlsx", sheet(&["A1=x"])), "[]");
}

#[test]
fn every_column_but_the_first_needs_its_own_name() {
    assert_eq!(read("m.xlsx", sheet(&["B1=x", "A2=0", "B2=5"])), r#"[{"": 0, "x": 5}]"#);
    refused("m.xlsx", sheet(&["A1=Title", "A2=x", "B2=y"]), &["B2", "no name", "title"]);
    refused("m.xlsx", sheet(&["A1=x", "C1=y"]), &["column B has no name"]);
    refused("m.xlsx", sheet(&["A1=x", "B1=x"]), &["`x` is a duplicate"]);
}

#[test]
fn a_missing_repeated_or_second_header_is_refused() {
    refused("m.xlsx", sheet(&["A1=0.5", "B1=7", "A2=0.1", "B2=2"]), &["looks like data"]);
    refused("m.xlsx", sheet(&["A1=NA", "B1=7", "A2=0.1", "B2=2"]), &["looks like data"]);
    refused("m.xlsx", sheet(&["A1=a", "B1=b", "A2=1", "B2=2", "A3=a", "B3=b"]), &["repeated in row 3"]);
    refused("m.xlsx", sheet(&["A1=x", "A2=1", "A3=x", "A4=2"]), &["repeated in row 3"]);
    refused("m.xlsx", sheet(&["B1=x", "B2=low", "A3=g", "A4=a", "B4=1.5"]), &["row 2", "second level"]);
    refused("m.xlsx", sheet(&["A1=time", "A2=ms", "A3=1.5"]), &["row 2", "units"]);
    assert_eq!(read("m.xlsx", sheet(&["B1=0", "A2=a", "B2=5"])), r#"[{"": "a", "0": 5}]"#);
}

#[test]
fn a_value_leads_to_its_cell() {
    let dataset = Dataset::parse("m.xlsx", &sheet(&["Z3=x", "AA3=y", "AA5=0.5"]), 0).unwrap();
    let Kind::Object(row) = dataset.value().items().unwrap()[1].kind().clone() else { panic!("a row is an object") };
    let reading = dataset.readings(&[row.get("y").unwrap().origin().unwrap()]).remove(0);
    assert_eq!((reading.line, reading.column.as_deref(), &*reading.key), (5, Some("AA"), "[1].y"));
}

#[test]
fn a_broken_file_is_refused_as_a_workbook() {
    let file = sheet(&["A1=x", "A2=1"]);
    refused("m.xlsx", &file[..file.len() / 2], &["workbook", "cut short"]);
    refused("m.xlsx", "x\n1\n", &["workbook", "not a zip archive"]);
    refused("m.xlsx", b"\xd0\xcf\x11\xe0", &["password", ".xls"]);
    refused("m.xlsx", workbook(""), &["`First`, is empty"]);
    refused("m.xlsx", workbook_with(r#"state="hidden""#, b""), &["`First`, is hidden"]);
    refused("m.xlsx", sheet(&["A1=x", "A2=1", "A2=2"]), &["A2 is out of place"]);
}

#[test]
fn a_far_cell_and_a_bomb_are_refused() {
    refused("m.xlsx", sheet(&["A1=x", "XFD1048576=1"]), &["XFD1048576", "limit"]);
    refused("m.xlsx", sheet(&["A1=x", "XFD2=1"]), &["XFD2", "no name"]);
    let names = (0..100).map(|column| format!(r#"<c t="str"><v>x{column}</v></c>"#)).collect::<String>();
    let sparse = (1..100).map(|step| format!(r#"<row r="{step}0000"><c><v>1</v></c></row>"#)).collect::<String>();
    refused("m.xlsx", workbook(format!("<row>{names}</row>{sparse}")), &["limit of 50,000,000 values"]);
    let mut bomb = workbook(vec![b' '; Dataset::MAX_BYTES]);
    refused("m.xlsx", &bomb, &["limit of 256 MiB"]);
    let last_entry = memchr::memmem::rfind(&bomb, b"PK\x01\x02").unwrap();
    bomb[last_entry + 24..][..4].copy_from_slice(&100u32.to_le_bytes());
    refused("m.xlsx", &bomb, &["workbook"]);
}
