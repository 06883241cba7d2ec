//! The RO-Crate metadata that describes a site to an archive.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::page::{Writer, Written};
use super::views::rich;
use super::views::status::Status;
use super::{REPORT, address};
use crate::audit::model::{Audit, Study};
use crate::git::Digest;
use crate::project::assets::media_type;
use crate::workspace::manifest::{Manifest, PROOF};

pub const CRATE_METADATA: &str = "ro-crate-metadata.json";
const SPECIFICATION: &str = "https://w3id.org/ro/crate/1.1";

/// The digest and the size of each file, by its path.
pub type FileFacts = BTreeMap<String, (Digest, usize)>;

/// `files` are all but the proof's manifest. That lists this file's digest, so its own cannot stand here.
pub fn write(writer: Writer, files: &FileFacts) -> Written {
    let audit = writer.audit;
    let descriptor = json!({
        "@id": CRATE_METADATA, "@type": "CreativeWork", "about": link("./"), "conformsTo": link(SPECIFICATION),
    });
    let manifest = json!({
        "@id": Manifest::path(PROOF), "@type": "File", "name": Manifest::path(PROOF), "encodingFormat": "application/json",
        "description": "The commits that were read, the project's files, and the SHA-256 of the other files.",
    });
    let parts: Vec<Value> = files.iter().map(|(path, facts)| file(path, facts)).chain([manifest]).collect();
    let person = |(name, n)| json!({ "@id": format!("#author-{n}"), "@type": "Person", "name": name });
    let authors: Vec<Value> = audit.settings.site.authors.iter().zip(1_usize..).map(person).collect();
    let licence = licence(audit.settings.site.license.as_deref());
    let root = without_empty_values(json!({
        "@id": "./",
        "@type": "Dataset",
        "name": audit.settings.site.title,
        "description": description(audit),
        "datePublished": audit.commit_date().map(|date| date.to_rfc3339()),
        "version": audit.repos.first().and_then(|repo| repo.commit),
        "url": audit.settings.site.base_url,
        "license": link_to(&licence),
        "author": Value::from_iter(authors.iter().map(link_to)),
        "mentions": Value::from_iter(audit.studies.iter().map(|study| link(&study_id(study)))),
        "hasPart": Value::from_iter(parts.iter().map(link_to)),
    }));
    let studies = audit.studies.iter().flat_map(|own| study(audit, own));
    let graph = [descriptor, root, licence].into_iter().chain(authors).chain(studies).chain(parts);
    let context = json!([format!("{SPECIFICATION}/context"), { "sha256": "http://schema.org/sha256" }]);
    let document = Value::from_iter([("@context", context), ("@graph", Value::from_iter(graph))]);
    writer.file(CRATE_METADATA, format!("{document:#}\n").as_bytes())
}

/// The studies to which some metadata gives another verdict than the audit, or none.
pub fn misstated_verdicts<'a>(audit: &'a Audit, metadata: &[u8]) -> Vec<&'a Study> {
    let metadata: Value = serde_json::from_slice(metadata).unwrap_or_default();
    let mut stated: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
    for node in metadata["@graph"].as_array().into_iter().flatten() {
        stated.entry(node["@id"].as_str().unwrap_or_default()).or_default().push(&node["value"]);
    }
    let is_misstated = |study: &&Study| {
        let values = stated.get(property_id(study, "verdict").as_str());
        values.is_none_or(|values| values.iter().any(|value| **value != study.verdict.word()))
    };
    audit.studies.iter().map(|study| &**study).filter(is_misstated).collect()
}

fn link(id: &str) -> Value {
    json!({ "@id": id })
}

fn link_to(node: &Value) -> Value {
    json!({ "@id": node["@id"] })
}

fn without_empty_values(mut node: Value) -> Value {
    if let Some(fields) = node.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != "" && !value.as_array().is_some_and(Vec::is_empty));
    }
    node
}

fn description(audit: &Audit) -> String {
    let own = rich::text(audit, audit.description.as_ref());
    let about = "This is a site built by encyclo, with its proof. Open index.html to read it, or run `encyclo verify` on \
        its folder to compute every verdict again.";
    format!("{} {about}", own.trim()).trim_start().to_owned()
}

/// RO-Crate requires a licence, so a project without one says so.
fn licence(stated: Option<&str>) -> Value {
    let id = stated.and_then(address::web).unwrap_or_else(|| "#license".into());
    let (name, description) = match stated {
        Some(name) => (name, "The licence that the project states."),
        None => ("No licence is stated", "The project states no licence. Ask its authors before you reuse it."),
    };
    json!({ "@id": id, "@type": "CreativeWork", "name": name, "description": description })
}

fn file(path: &str, (digest, size): &(Digest, usize)) -> Value {
    let format = match path.rsplit('.').next() {
        Some("html") => "text/html",
        Some("json") => "application/json",
        Some("xml") => "application/xml",
        _ => media_type(path).unwrap_or("application/octet-stream"),
    };
    without_empty_values(json!({
        "@id": address::encode(path, address::PATH), "@type": "File", "name": path,
        "description": (path == REPORT).then_some("Every verdict, with its values and findings."),
        "encodingFormat": format, "contentSize": size.to_string(), "sha256": digest,
    }))
}

fn study_id(study: &Study) -> String {
    format!("#study/{}", address::encode(&study.id, address::PATH))
}

fn property_id(study: &Study, name: &str) -> String {
    format!("{}/{name}", study_id(study))
}

/// The study as a claim, in the words that its verdict is about, and then what the audit found.
fn study(audit: &Audit, study: &Study) -> Vec<Value> {
    let disclosures: Vec<&str> = study.disclosures().iter().map(|code| code.word()).collect();
    let properties = [
        ("verdict", Some(study.verdict.word().to_owned())),
        ("timing", study.timing().map(|timing| timing.word().to_owned())),
        ("disclosures", Some(if disclosures.is_empty() { "none".into() } else { disclosures.join(", ") })),
    ];
    let property = |(name, value): (&str, Option<String>)| {
        let value = value?;
        Some(json!({ "@id": property_id(study, name), "@type": "PropertyValue", "name": name, "value": value }))
    };
    let properties: Vec<Value> = properties.into_iter().filter_map(property).collect();
    let claim = without_empty_values(json!({
        "@id": study_id(study),
        "@type": "Claim",
        "identifier": study.id,
        "name": study.judged_title(),
        "text": rich::text(audit, study.judged_claim.as_ref()).trim(),
        "description": Status::of_study(study).text(),
        "creativeWorkStatus": study.state.word(),
        "subjectOf": link(&address::encode(&address::study(&study.id), address::PATH)),
        "additionalProperty": Value::from_iter(properties.iter().map(link_to)),
    }));
    [claim].into_iter().chain(properties).collect()
}
