//! The schemas for editors, and the reference page, keep up with the reader.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::project::keys::*;

const TYPED_BY_PEOPLE: &[&Keys] = &[
    &PROJECT,
    &SITE,
    &REPO,
    &CLAIMS,
    &CLAIM_COLUMNS,
    &REGISTRY,
    &RESULTS,
    &BOOK,
    &TRUST,
    &INCLUDED,
    &VOLUME,
    &ENTRY,
    &FIGURE,
    &STUDY_INPUT,
    &FILE_AND_FORMAT,
    &MEASUREMENT,
    &TABLE,
    &COLUMN,
    &SECTION,
    &SELECTION,
    &RESULT_FILE,
    &PLAN,
    &CRITERION,
];

fn doc(name: &str) -> String {
    std::fs::read_to_string(format!("{}/docs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The keys of each table that a schema describes, by its title.
fn collect(schema: &Value, tables: &mut BTreeMap<String, BTreeSet<String>>) {
    if let (Some(title), Some(properties)) = (schema["title"].as_str(), schema["properties"].as_object()) {
        assert_eq!(schema["additionalProperties"], false, "{title}");
        tables.insert(title.to_owned(), properties.keys().cloned().collect());
    }
    schema.as_object().into_iter().flatten().for_each(|(_, inner)| collect(inner, tables));
}

#[test]
fn the_schemas_list_exactly_the_keys_that_are_read() {
    let mut described = BTreeMap::new();
    for name in ["entries", "included", "plan"] {
        collect(&serde_json::from_str(&doc(&format!("schema/{name}.json"))).unwrap(), &mut described);
    }
    let read = TYPED_BY_PEOPLE.iter().map(|table| (table.name.into(), table.keys.iter().map(|&k| k.into()).collect()));
    assert_eq!(described, read.collect());
}

#[test]
fn the_reference_names_every_key() {
    let reference = doc("project.md");
    let words: BTreeSet<&str> = reference.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    for table in [&PROJECT, &SITE, &REPO, &ENTRY, &MEASUREMENT, &TABLE, &COLUMN, &SECTION, &PLAN, &CRITERION] {
        assert_eq!(table.keys.iter().find(|key| !words.contains(*key)), None, "{}", table.name);
    }
}
