//! Parquet.

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::file::metadata::{ColumnChunkMetaDataBuilder, ParquetMetaDataReader, ParquetMetaDataWriter};
use parquet::file::properties::{WriterProperties, WriterVersion};

use super::{read, refused};
use crate::data::fixtures::{Stored, joined, nested_parquet, pages_and_footer, parquet_file};
use crate::data::{Dataset, Edition, Kind, Reader};

const NESTED: &str = concat!(
    r#"{"x": 0.1, "id": "run-é", "runs": [{"seed": 1, "folds": [0.7, null]}, null, {"seed": 2, "folds": []}, "#,
    r#"{"seed": 3, "folds": null}]}, {"x": null, "id": "run-éa", "runs": []}, {"x": -2.5e-12, "id": "", "runs": null}"#
);

fn one_column(field: &str, values: Stored) -> Vec<u8> {
    parquet_file(&format!("required {field};"), &[(values, &[], &[])], 1, WriterProperties::default())
}

/// The cells of a column `x`, between spaces.
fn cells(field: &str, values: Stored) -> String {
    let rows = Dataset::parse("m.parquet", &one_column(field, values), 0).unwrap().value().items().unwrap();
    let cell =
        |row: &Kind| if let Kind::Object(row) = row { row.get("x").unwrap().to_string() } else { unreachable!() };
    rows.iter().map(|row| cell(row.kind())).collect::<Vec<_>>().join(" ")
}

/// A file of one column, with another number of rows and other facts about the column in its footer.
fn misdeclared(file: &[u8], rows: i64, edit: fn(ColumnChunkMetaDataBuilder) -> ColumnChunkMetaDataBuilder) -> Vec<u8> {
    let mut metadata =
        ParquetMetaDataReader::new().parse_and_finish(&Bytes::from(file.to_vec())).unwrap().into_builder();
    let group = metadata.take_row_groups().remove(0);
    let column = edit(group.column(0).clone().into_builder()).build().unwrap();
    let group = group.into_builder().set_num_rows(rows).set_column_metadata(vec![column]).build().unwrap();
    let mut file = pages_and_footer(file).0.to_vec();
    ParquetMetaDataWriter::new(&mut file, &metadata.add_row_group(group).build()).finish().unwrap();
    file
}

#[test]
fn every_compression_version_and_encoding_gives_the_same_rows() {
    let (gzip, zstd) = (Compression::GZIP(Default::default()), Compression::ZSTD(Default::default()));
    for compression in [Compression::UNCOMPRESSED, Compression::SNAPPY, gzip, zstd] {
        for version in [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0] {
            for encoding in [None, Some(Encoding::DELTA_BYTE_ARRAY), Some(Encoding::DELTA_LENGTH_BYTE_ARRAY)] {
                let properties = WriterProperties::builder()
                    .set_compression(compression)
                    .set_writer_version(version)
                    .set_dictionary_enabled(encoding.is_none())
                    .set_column_encoding("id".into(), encoding.unwrap_or(Encoding::PLAIN));
                assert_eq!(read("m.PARQUET", nested_parquet(2, properties.build())), format!("[{NESTED}, {NESTED}]"));
            }
        }
    }
    assert_eq!(read("m.parquet", nested_parquet(0, WriterProperties::default())), "[]");
}

#[test]
fn lists_of_older_writers_are_lists_across_pages_and_batches() {
    let fields = "repeated int32 a; required group b (LIST) { repeated int32 element; }
        required group c (LIST) { repeated group array { required int32 v; } }";
    let (definitions, repetitions) = ([1, 1, 0].repeat(1500), [0, 1, 0].repeat(1500));
    let column = (Stored::Int32([1, 2].repeat(1500)), &definitions[..], &repetitions[..]);
    let small_pages = WriterProperties::builder().set_data_page_row_count_limit(7).set_write_batch_size(5).build();
    let file = parquet_file(fields, &[column.clone(), column.clone(), column], 1, small_pages);
    let pair = r#"{"a": [1, 2], "b": [1, 2], "c": [{"v": 1}, {"v": 2}]}, {"a": [], "b": [], "c": []}"#;
    assert_eq!(read("m.parquet", file), format!("[{}]", [pair; 1500].join(", ")));
}

#[test]
fn numbers_are_exact_and_floats_are_their_own_shortest_decimals() {
    assert_eq!(cells("float x", Stored::Float(vec![0.1, 16777216.0, -0.0, f32::NAN])), "0.1 16777216 0 NaN");
    assert_eq!(
        cells("double x", Stored::Double(vec![0.1 + 0.2, 5e-324, f64::NEG_INFINITY])),
        "0.30000000000000004 5e-324 -Infinity"
    );
    let halves = [0x2e66u16, 0x7bff, 0x0001, 0x7c00].map(|bits| bits.to_le_bytes().to_vec());
    assert_eq!(cells("fixed_len_byte_array(2) x (FLOAT16)", Stored::Bytes(halves.into())), "0.1 65500 6e-8 Infinity");
    assert_eq!(cells("int64 x", Stored::Int64(vec![i64::MIN])), "-9223372036854775808");
    assert_eq!(cells("int64 x (INTEGER(64, false))", Stored::Int64(vec![-1])), "18446744073709551615");
    assert_eq!(cells("int32 x (UINT_32)", Stored::Int32(vec![-1])), "4294967295");
    assert_eq!(cells("int32 x (DECIMAL(9, 3))", Stored::Int32(vec![-1250])), "-1.25");
    let wide = [-5, 10i128.pow(30) + 1].map(|units| units.to_be_bytes().to_vec());
    let found = cells("fixed_len_byte_array(16) x (DECIMAL(38, 30))", Stored::Bytes(wide.into()));
    assert_eq!(found, "-5e-30 1.000000000000000000000000000001");
    assert_eq!(cells("boolean x", Stored::Bool(vec![true, false])), "true false");
}

#[test]
fn dates_and_times_are_iso_text() {
    assert_eq!(cells("int32 x (DATE)", Stored::Int32(vec![19_783, -1])), "2024-03-01 1969-12-31");
    assert_eq!(cells("int32 x (TIME(MILLIS, false))", Stored::Int32(vec![45_000_250])), "12:30:00.250");
    assert_eq!(cells("int64 x (TIMESTAMP(NANOS, false))", Stored::Int64(vec![-1])), "1969-12-31T23:59:59.999999999");
    assert_eq!(cells("int64 x (TIMESTAMP(MICROS, true))", Stored::Int64(vec![60_000_000])), "1970-01-01T00:01:00Z");
    assert_eq!(cells("int96 x", Stored::Int96(vec![[1_000_000_000, 0, 2_440_589]])), "1970-01-02T00:00:01");
    refused("m.parquet", one_column("int32 x (DATE)", Stored::Int32(vec![i32::MAX])), &["`x`", "out of range"]);
}

#[test]
fn other_types_are_refused_by_name() {
    let empty = |fields: &str| parquet_file(fields, &[], 0, WriterProperties::default());
    refused("m.parquet", empty("required group a { required binary b; }"), &["`a.b`", "Binary"]);
    refused("m.parquet", empty("required fixed_len_byte_array(16) id (UUID);"), &["`id`", "Uuid"]);
    let map = "optional group a (MAP) { repeated group key_value { required int32 key; optional int32 value; } }";
    refused("m.parquet", empty(map), &["`a`", "Map"]);
    refused("m.parquet", empty("required int32 a; required int64 a;"), &["`a` is a duplicate"]);
    let file = one_column("int32 x", Stored::Int32(vec![1]));
    refused(
        "m.parquet",
        misdeclared(&file, 1, |column| column.set_compression(Compression::LZ4_RAW)),
        &["LZ4_RAW", "zstd"],
    );
}

#[test]
fn a_broken_file_is_refused_as_parquet() {
    let file = one_column("int32 x", Stored::Int32(vec![1, 2, 3]));
    refused("m.parquet", &file[..file.len() - 1], &["as Parquet", "cut short"]);
    refused("m.parquet", "x\n1\n", &["as Parquet", "PAR1"]);
    for rows in [0, 2, 4] {
        refused("m.parquet", misdeclared(&file, rows, |column| column), &["disagree about the rows"]);
    }
    // The library panics on this one.
    let negative = misdeclared(&file, 3, |column| column.set_dictionary_page_offset(Some(-1)));
    refused("m.parquet", negative, &["damaged"]);
}

#[test]
fn declared_and_real_sizes_are_limited() {
    let file = one_column("int32 x", Stored::Int32(vec![1]));
    refused("m.parquet", misdeclared(&file, 1 << 40, |column| column), &["limit of 50,000,000 values"]);
    refused("m.parquet", misdeclared(&file, 1, |column| column.set_total_uncompressed_size(1 << 29)), &["256 MiB"]);
    let long = Stored::Bytes(vec![vec![b'a'; 1 << 20]; 257]);
    let plain = || WriterProperties::builder().set_dictionary_enabled(false);
    let zstd = plain().set_compression(Compression::ZSTD(Default::default()));
    let prefixes = plain().set_encoding(Encoding::DELTA_BYTE_ARRAY).set_data_page_size_limit(1 << 30);
    for properties in [zstd, prefixes, WriterProperties::builder().set_dictionary_page_size_limit(1 << 22)] {
        let file = parquet_file("required binary x (STRING);", &[(long.clone(), &[], &[])], 1, properties.build());
        refused("m.parquet", misdeclared(&file, 257, |column| column.set_total_uncompressed_size(9)), &["256 MiB"]);
    }
}

#[test]
fn a_schema_too_deep_for_the_stack_is_refused() {
    // The schema, as a list of 16,384 required groups named `a` that each have one child.
    let footer = [&b"\x29\xfc\x80\x80\x01"[..], &b"\x35\x00\x18\x01a\x15\x02\x00".repeat(1 << 14), b"\x00"].concat();
    refused("m.parquet", joined(b"PAR1", &footer), &["nested past the limit of 63"]);
}

#[test]
fn a_value_leads_to_its_row_and_column() {
    let dataset = Dataset::parse("m.parquet", &nested_parquet(2, WriterProperties::default()), 0).unwrap();
    let get = |value: &crate::data::Value, key| if let Kind::Object(it) = value.kind() { it.get(key) } else { None };
    let runs = get(&dataset.value().items().unwrap()[3], "runs").unwrap().items().unwrap();
    let reading = dataset.readings(&[get(&runs[2], "seed").unwrap().origin().unwrap()]).remove(0);
    assert_eq!((reading.line, reading.column.as_deref()), (4, Some("runs")));
    assert_eq!((&*reading.key, &*reading.text), ("[3].runs[2].seed", "2"));
}

#[test]
fn a_rule_of_format_1_still_cannot_read_it() {
    let (file, first) =
        (nested_parquet(1, WriterProperties::default()), Reader { format: None, edition: Edition::Format1 });
    assert!(Dataset::read("m.parquet", &file, 0, first).is_err());
}
