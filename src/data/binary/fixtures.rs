//! Writes Parquet files and workbooks for tests.

use std::io::{Cursor, Write};
use std::sync::Arc;

use parquet::column::writer::ColumnWriter;
use parquet::data_type::{ByteArray, Int96};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

/// The values that a column has, in its physical type.
#[derive(Clone)]
pub enum Stored {
    Bool(Vec<bool>),
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Int96(Vec<[u32; 3]>),
    Float(Vec<f32>),
    Double(Vec<f64>),
    Bytes(Vec<Vec<u8>>),
}

impl Stored {
    pub fn texts(texts: &[&str]) -> Self {
        Self::Bytes(texts.iter().map(|text| text.as_bytes().to_vec()).collect())
    }
}

/// Values, then definition and repetition levels, each empty if the column has none.
pub type Column<'a> = (Stored, &'a [i16], &'a [i16]);

/// A file that has the same row group `groups` times. `fields` is in Parquet's schema language.
pub fn parquet_file(fields: &str, columns: &[Column], groups: usize, properties: WriterProperties) -> Vec<u8> {
    let schema = Arc::new(parse_message_type(&format!("message m {{ {fields} }}")).unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties)).unwrap();
    for _ in 0..groups {
        let mut group = file.next_row_group().unwrap();
        for column in columns {
            let mut writer = group.next_column().unwrap().unwrap();
            write_column(writer.untyped(), column);
            writer.close().unwrap();
        }
        group.close().unwrap();
    }
    file.into_inner().unwrap()
}

fn write_column(writer: &mut ColumnWriter, (values, definitions, repetitions): &Column) {
    use ColumnWriter as To;
    let [def, rep] = [*definitions, *repetitions].map(|levels| Some(levels).filter(|levels| !levels.is_empty()));
    fn each<T: Clone, U>(values: &[T], convert: impl Fn(T) -> U) -> Vec<U> {
        values.iter().cloned().map(convert).collect()
    }
    let written = match (writer, values) {
        (To::BoolColumnWriter(to), Stored::Bool(values)) => to.write_batch(values, def, rep),
        (To::Int32ColumnWriter(to), Stored::Int32(values)) => to.write_batch(values, def, rep),
        (To::Int64ColumnWriter(to), Stored::Int64(values)) => to.write_batch(values, def, rep),
        (To::Int96ColumnWriter(to), Stored::Int96(values)) => {
            to.write_batch(&each(values, |words| Int96::from(words.to_vec())), def, rep)
        }
        (To::FloatColumnWriter(to), Stored::Float(values)) => to.write_batch(values, def, rep),
        (To::DoubleColumnWriter(to), Stored::Double(values)) => to.write_batch(values, def, rep),
        (To::ByteArrayColumnWriter(to), Stored::Bytes(values)) => {
            to.write_batch(&each(values, ByteArray::from), def, rep)
        }
        (To::FixedLenByteArrayColumnWriter(to), Stored::Bytes(values)) => {
            to.write_batch(&each(values, |bytes| ByteArray::from(bytes).into()), def, rep)
        }
        _ => panic!("the values are not of the column's type"),
    };
    written.unwrap();
}

/// Three rows with nulls, text, and lists of structs.
pub fn nested_parquet(groups: usize, properties: WriterProperties) -> Vec<u8> {
    let fields = "optional double x; required binary id (STRING);
        optional group runs (LIST) { repeated group list { optional group element {
            required int32 seed; optional group folds (LIST) { repeated group list { optional float element; } }
        } } }";
    let columns: [Column; 4] = [
        (Stored::Double(vec![0.1, -2.5e-12]), &[1, 0, 1], &[]),
        (Stored::texts(&["run-é", "run-éa", ""]), &[], &[]),
        (Stored::Int32(vec![1, 2, 3]), &[3, 2, 3, 3, 1, 0], &[0, 1, 1, 1, 0, 0]),
        (Stored::Float(vec![0.7]), &[6, 5, 2, 4, 3, 1, 0], &[0, 2, 1, 1, 1, 0, 0]),
    ];
    parquet_file(fields, &columns, groups, properties)
}

/// A Parquet file's pages, with the mark before them, and its footer.
pub fn pages_and_footer(file: &[u8]) -> (&[u8], &[u8]) {
    let (rest, size) = file[..file.len() - 4].split_last_chunk().unwrap();
    rest.split_at(rest.len() - u32::from_le_bytes(*size) as usize)
}

pub fn joined(pages: &[u8], footer: &[u8]) -> Vec<u8> {
    [pages, footer, &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat()
}

const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Styles 1 to 5 are a date, a date with a time, a time, a duration and two decimal places.
const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="21"/><xf numFmtId="46"/>
    <xf numFmtId="2"/></cellXfs></styleSheet>"#;

/// A workbook whose only sheet has this XML for its rows. Its shared strings are `x` and `y`.
pub fn workbook(rows: impl AsRef<[u8]>) -> Vec<u8> {
    workbook_with("", rows.as_ref())
}

/// `attributes` are those of the sheet in the workbook's list of sheets.
pub fn workbook_with(attributes: &str, rows: &[u8]) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        format!(r#"<Relationships><Relationship Id="r1" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>"#)
    };
    let book = format!(
        r#"<workbook xmlns:r="{RELATIONS}"><sheets><sheet name="First" sheetId="1" r:id="r1" {attributes}/></sheets></workbook>"#
    );
    let parts: [(&str, Vec<u8>); 6] = [
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml").into()),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml").into()),
        ("xl/workbook.xml", book.into()),
        ("xl/styles.xml", STYLES.into()),
        ("xl/sharedStrings.xml", "<sst><si><t>x</t></si><si><t>y</t></si></sst>".into()),
        ("xl/worksheets/sheet1.xml", [b"<worksheet><sheetData>", rows, b"</sheetData></worksheet>"].concat()),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(&content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
