//! The formats of evidence.

use crate::data::{Dataset, Edition, FileFormat, Kind, Origin, Reader, Value};

const JSON: [&str; 4] = [
    r#"{"a": 0.612, "b": [1, -2e-3, true, null], "c": {"d": "x\ty\u00e9\ud83d\ude00", "": []}}"#,
    "[NaN, Infinity, -Infinity, 123456789012345678901234567890.5E+10]",
    "{\"a\": 1, \"b\": \"x\"}\r\n\r\n{\"a\": 2, \"b\": \"y\"}\n",
    r#"{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7,"h":8,"i":[[{}]]}"#,
];

const TABLES: [&str; 8] = [
    "doc,x,y\n\"a, \"\"b\"\"\",0.25,\n007,-1e3,\"two\nlines\"\n",
    "sep=;\r\ndoc;x;;\r\na;0,25;;\r\n;;;\r\nb;1,250;;\r\n",
    "doc\tx\n\"open\t1\nshut\"\t2\n",
    ",x|y\n0, 1.5 |2\n",
    "x\n1\n\"\"\n",
    "# seed 1, fast\n# step,loss\n0,.5\n1,nan\n#2,NA\n",
    "\"ok\"\t\"x\"\n\"r1\"\tTRUE\t-Inf\n\"r2\"\tNA\tcrashed\n",
    "id,x\n1e5432,+1\nab12,N/A\n",
];

const YAML: [&str; 3] = [
    "# é\nbase: &b\n  lr: 1.0e-05\n  ok: true\nruns:\n- <<: *b\n  x: [.5, .nan, ~, 0x1f]\n- {'a b': \"\\u00e9\", c: *b}\n",
    "%YAML 1.2\n---\n? key\n: |\n  two\n  lines\nn: !!float 1\nblank:\n...\n",
    "- - &a 1\n  - >-\n    folded\n- !!str 2\n- *a\n",
];

const YAML_TOKENS: &str = "- : ? [ ] { } , &a *a &b *b << --- ... | > # ! !!int !!map %TAG .inf 0o7 1e5000 1e5001 null";

const TOML: [&str; 2] = [
    "x = 1e-05\nat = 2024-03-01T12:00:00Z\n[a.b]\n'f1.5' = [0xff, nan, {c.d = true}]\n[[r]]\nn = 1_0\n[a]\nz = -inf\n[[r]]\n",
    "text = \"\"\"\né\\u00e9\n\"\"\" # note\nday = 07:32:00\n",
];

const TOML_TOKENS: &str = "[ ] [[ ]] { } = . , # _ + - e 0x 0b1 inf nan true 1e5000 1e5001 2024-03-01 [a] [[r]]";

const TOKENS: &str = r#"{ } [ ] , : ; | "" "a" \u \ud800 \udc00 \" - . e E 0.5 1,5 1.250 1e5000 1e-5001 0e99999999999999999999 NaN -Infinity null true sep=, # NA TRUE"#;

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
    // An alias leads back up the file, and a TOML table may go on further down.
    let in_order = !name.ends_with("ml");
    assert!(readings.windows(2).all(|pair| (pair[0].line <= pair[1].line || !in_order) && pair[0].key != pair[1].key));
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
        let first = Reader { format: None, edition: Edition::Format1 };
        let both =
            |name| [read(name, bytes).err(), Dataset::read(name, bytes, 0, first).err().map(|fault| fault.message)];
        ["m.csv", "m.tsv"].into_iter().flat_map(both).flatten().collect()
    });
}

#[test]
fn yaml_is_refused_or_each_value_leads_back_to_its_place() {
    super::fuzz("YAML", &YAML, YAML_TOKENS, |bytes| {
        let as_text = Dataset::read("m.yaml", bytes, 0, Reader::of(Some(FileFormat::Text)));
        assert_eq!(as_text.is_ok(), crate::text::decode(bytes).is_some());
        read("m.yaml", bytes).err().unwrap_or_default()
    });
}

#[test]
fn toml_is_refused_or_each_value_leads_back_to_its_place() {
    super::fuzz("TOML", &TOML, TOML_TOKENS, |bytes| read("m.toml", bytes).err().unwrap_or_default());
}
