//! Parquet and workbooks. Each part is mutated apart and put back, or nearly every input would fail at the first check.

use parquet::basic::{Compression, Encoding};
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterVersion};

use crate::data::fixtures::{joined, nested_parquet, pages_and_footer, workbook};
use crate::data::{Dataset, Kind, Origin, Value};

const SHEETS: [&str; 2] = [
    r#"<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c></row><row r="2"><c r="A2"><v>0.5</v></c><c r="B2" s="2"><v>45352.5</v></c></row><row r="4"><c r="B4" t="e"><v>#N/A</v></c></row>"#,
    r#"<row><c t="inlineStr"><is><t>a</t></is></c></row><row><c t="b"><v>1</v></c></row><row><c s="4"><f t="shared" si="0" ref="A3:A4">A2</f><v>2</v></c></row>"#,
];

const SHEET_TOKENS: &str =
    "<row> </row> <c/> <v/> <f/> A1 C3 XFD1048576 ZZZZZZZ9 s b e d str 1e308 -0.5 NaN #REF! &amp; &#0;";
const PARQUET_TOKENS: &str = "\x01 \x02 \x03 \x04 \x06 \x08 \x0c \x0e \x15 \x16 \x18 \x19 \x1c \x7f";

fn origins(value: &Value, found: &mut Vec<Origin>) {
    match value.kind() {
        Kind::List(list) => list.iter().for_each(|item| origins(&item, found)),
        Kind::Object(object) => object.iter().for_each(|(_, item)| origins(&item, found)),
        _ => found.push(value.origin().unwrap()),
    }
}

/// Each value leads to a cell of its own, and a refusal names the format.
fn read(name: &str, bytes: &[u8]) -> String {
    match Dataset::parse(name, bytes, 0) {
        Ok(dataset) => {
            let mut found = Vec::new();
            origins(&dataset.value(), &mut found);
            let readings = dataset.readings(&found);
            assert!(readings.iter().all(|reading| reading.line > 0 && reading.column.is_some()));
            assert!(readings.windows(2).all(|pair| pair[0].line <= pair[1].line && pair[0].key != pair[1].key));
            String::new()
        }
        Err(fault) => {
            let (start, cause) = fault.message.split_once(": ").unwrap();
            assert!(start.ends_with("as Parquet") || start.ends_with("workbook"), "{start}");
            cause.to_owned()
        }
    }
}

fn parquet_files() -> [Vec<u8>; 3] {
    let bare = || WriterProperties::builder().set_statistics_enabled(EnabledStatistics::None);
    let deltas = bare().set_writer_version(WriterVersion::PARQUET_2_0).set_dictionary_enabled(false);
    let deltas = deltas.set_column_encoding("id".into(), Encoding::DELTA_BYTE_ARRAY);
    [bare(), deltas, bare().set_compression(Compression::SNAPPY)]
        .map(|properties| nested_parquet(1, properties.build()))
}

#[test]
fn parquet_with_a_damaged_footer_is_read_or_refused() {
    let [file, ..] = parquet_files();
    let (pages, footer) = pages_and_footer(&file);
    super::fuzz("Parquet footers", &[footer], PARQUET_TOKENS, |footer| read("m.parquet", &joined(pages, footer)));
}

#[test]
fn parquet_with_damaged_pages_is_read_or_refused() {
    for file in parquet_files() {
        let (pages, footer) = pages_and_footer(&file);
        super::fuzz("Parquet pages", &[pages], PARQUET_TOKENS, |pages| read("m.parquet", &joined(pages, footer)));
    }
}

#[test]
fn a_damaged_sheet_is_read_or_refused() {
    super::fuzz("sheets", &SHEETS, SHEET_TOKENS, |rows| read("m.xlsx", &workbook(rows)));
}

#[test]
fn a_damaged_archive_is_read_or_refused() {
    super::fuzz("workbooks", &SHEETS.map(workbook), "PK\x03\x04 PK\x01\x02 PK\x05\x06", |file| read("m.xlsx", file));
}
