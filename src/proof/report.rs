//! Another release's `report.json`, against the one that this release computes from the same proof.
//!
//! Verdicts, pins and values are the same in every release, so a difference in them is a fault. What history is taken
//! to show is not: a difference there is only pointed out.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use crate::site::REPORT;
use crate::text::counted;

/// The parts of a report that are compared key by key.
const PARTS: [&str; 5] = ["repos", "entries", "studies", "claims", "documents"];
/// The keys that every release reports. Any other counts only if both reports have it.
const ALWAYS_THERE: &str = "commit id title kind page links backlinks state verdict timing decision results row \
    exploratory retracted rule basis document_timing under inputs repo path sha256 subjects label criteria left right \
    unrecorded claims classes standing file line sealed_in hash_at_seal hash_now edits deleted";
/// The keys whose values may differ between releases.
const READINGS: [&str; 8] =
    ["timing", "basis", "document_timing", "unrecorded", "clean", "disclosures", "tests", "more_tests"];
const MOST_REMARKS: usize = 20;

#[derive(Default)]
pub struct Comparison {
    pub faults: Vec<String>,
    pub remarks: Vec<String>,
}

struct Difference {
    /// Such as `studies/margin/timing`.
    place: String,
    is_reading: bool,
    published: String,
    recomputed: String,
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}` is {} there, and {} here", self.place, self.published, self.recomputed)
    }
}

pub fn compare(published: &[u8], recomputed: &str) -> Comparison {
    let [published, recomputed]: [Value; 2] =
        [published, recomputed.as_bytes()].map(|bytes| serde_json::from_slice(bytes).unwrap_or_default());
    let (mut faults, mut readings) = (Vec::new(), Vec::new());
    for part in PARTS {
        let mut found = Vec::new();
        collect(part, &published[part], &recomputed[part], &mut found);
        let first = found.iter().find(|difference| !difference.is_reading);
        faults.extend(
            first.map(|first| format!("{REPORT}: its `{part}` differ from those that the proof gives: {first}")),
        );
        readings.extend(found.iter().filter(|difference| difference.is_reading).map(Difference::to_string));
    }
    readings.extend(finding_differences(&published["findings"], &recomputed["findings"]));
    let more = readings.len().saturating_sub(MOST_REMARKS);
    readings.truncate(MOST_REMARKS);
    readings.extend((more > 0).then(|| counted(more, "more difference", "more differences")));
    let remark = |reading| format!("this release reads the history otherwise than {REPORT}: {reading}");
    Comparison { faults, remarks: readings.into_iter().map(remark).collect() }
}

fn collect(place: &str, published: &Value, recomputed: &Value, found: &mut Vec<Difference>) {
    match (published, recomputed) {
        _ if published == recomputed => {}
        (Value::Array(theirs), Value::Array(ours)) if theirs.len() == ours.len() => {
            for (index, (theirs, ours)) in theirs.iter().zip(ours).enumerate() {
                let name = ours["id"].as_str().map_or_else(|| index.to_string(), str::to_owned);
                collect(&format!("{place}/{name}"), theirs, ours, found);
            }
        }
        (Value::Object(theirs), Value::Object(ours)) => {
            // The keys of `repos` and `inputs` are the user's names, and all of them count.
            let has_names = ours.values().all(|value| value.is_object() || value.is_array());
            let keys: BTreeSet<&String> = theirs.keys().chain(ours.keys()).collect();
            for key in keys.into_iter().filter(|key| has_names || is_compared(key, theirs, ours)) {
                let (place, theirs, ours) = (format!("{place}/{key}"), &published[key], &recomputed[key]);
                if has_names || !READINGS.contains(&key.as_str()) {
                    collect(&place, theirs, ours, found);
                } else if theirs != ours {
                    found.push(difference(place, true, theirs, ours));
                }
            }
        }
        _ => found.push(difference(place.to_owned(), false, published, recomputed)),
    }
}

fn is_compared(key: &str, published: &Map<String, Value>, recomputed: &Map<String, Value>) -> bool {
    published.contains_key(key) && recomputed.contains_key(key) || ALWAYS_THERE.split(' ').any(|always| always == key)
}

fn difference(place: String, is_reading: bool, published: &Value, recomputed: &Value) -> Difference {
    let (published, mut recomputed) = (summary(published), summary(recomputed));
    if published == recomputed {
        recomputed = "another".into();
    }
    Difference { place, is_reading, published, recomputed }
}

fn summary(value: &Value) -> String {
    const LONGEST: usize = 100;
    match value {
        Value::Array(items) if items.iter().any(Value::is_object) => format!("a list of {}", items.len()),
        _ => value.to_string().chars().take(LONGEST).collect(),
    }
}

/// Findings are compared by code and file, since each release words and places them in its own way.
fn finding_differences(published: &Value, recomputed: &Value) -> Vec<String> {
    let mut counts: BTreeMap<(&str, &str), [usize; 2]> = BTreeMap::new();
    for (side, findings) in [published, recomputed].into_iter().enumerate() {
        for finding in findings.as_array().into_iter().flatten() {
            let [file, code] = ["file", "code"].map(|key| finding[key].as_str().unwrap_or_default());
            counts.entry((file, code)).or_default()[side] += 1;
        }
    }
    let differing = counts.into_iter().filter(|(_, [there, here])| there != here);
    differing
        .map(|((file, code), [there, here])| format!("{code} in `{file}`: {there} there, and {here} here"))
        .collect()
}
