//! JSON, JSON Lines, CSV and TSV.

use crate::data::{Dataset, Kind, Origin, Value};

const JSON: [&str; 4] = [
    r#"{"a": 0.612, "b": [1, -2e-3, true, null], "c": {"d": "x\ty\u00e9\ud83d\ude00", "": []}}"#,
    "[NaN, Infinity, -Infinity, 123456789012345678901234567890.5E+10]",
    "{\"a\": 1, \"b\": \"x\"}\r\n\r\n{\"a\": 2, \"b\": \"y\"}\n",
    r#"{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7,"h":8,"i":[[{}]]}"#,
];

const TABLES: [&str; 5] = [
    "doc,x,y\n\"a, \"\"b\"\"\",0.25,\n007,-1e3,\"two\nlines\"\n",
    "sep=;\r\ndoc;x;;\r\na;0,25;;\r\n;;;\r\nb;1,250;;\r\n",
    "doc\tx\n\"open\t1\nshut\"\t2\n",
    ",x|y\n0, 1.5 |2\n",
    "x\n1\n\"\"\n",
];

const TOKENS: &str = r#"{ } [ ] , : ; | "" "a" \u \ud800 \udc00 \" - . e E 0.5 1,5 1.250 1e5000 1e-5001 0e99999999999999999999 NaN -Infinity null true sep=,"#;

/// The origins of the scalars in a value, and whether plain JSON could spell them all.
fn scalars(value: &Value, origins: &mut Vec<Origin>) -> bool {
    match value.kind() {
        Kind::List(list) => list.iter().filter(|item| !scalars(item, origins)).count() == 0,
        Kind::Object(object) => {
            let found = object.keys().iter().map(|key| object.get(key).unwrap());
            found.filter(|item| !scalars(item, origins)).count() == 0
        }
        _ => {
            origins.push(value.origin().unwrap());
            !matches!(value.kind(), Kind::NaN | Kind::Infinity { .. })
        }
    }
}

/// What is read can be found again in the file, and survives being written out. Gives whether it is plain JSON.
fn read(name: &str, bytes: &[u8]) -> Result<bool, String> {
    let written = |dataset: &Dataset| {
        let mut json = String::new();
        dataset.value().write_json(&mut json, usize::MAX).map(|()| json)
    };
    let dataset = Dataset::parse(name, bytes, 0).map_err(|fault| fault.message)?;
    let mut origins = Vec::new();
    let plain = scalars(&dataset.value(), &mut origins);
    let readings = dataset.readings(&origins);
    assert!(readings.windows(2).all(|pair| pair[0].line <= pair[1].line && pair[0].key != pair[1].key));
    if let Ok(json) = written(&dataset) {
        match Dataset::parse("again.json", json.as_bytes(), 0) {
            Ok(again) => assert_eq!(written(&again), Ok(json)),
            Err(fault) => assert!(fault.message.contains("limit of 4,300 digits"), "{}", fault.message),
        }
    }
    Ok(plain)
}

#[test]
fn json_is_accepted_exactly_when_another_library_accepts_it() {
    super::fuzz("JSON", &JSON, TOKENS, |bytes| {
        let ours = read("m.json", bytes);
        let theirs =
            crate::text::decode(bytes).map(|text| serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok());
        match &ours {
            Ok(plain) => assert_eq!(theirs, Some(*plain)),
            Err(why) => assert!(theirs != Some(true) || why.contains("duplicate") || why.contains("limit"), "{why}"),
        }
        [ours, read("m.jsonl", bytes)].map(|found| found.err().unwrap_or_default()).concat()
    });
}

#[test]
fn a_table_is_refused_or_each_cell_leads_back_to_its_place() {
    super::fuzz("tables", &TABLES, TOKENS, |bytes| {
        ["m.csv", "m.tsv"].map(|name| read(name, bytes).err().unwrap_or_default()).concat()
    });
}
