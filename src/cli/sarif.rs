//! Findings as a SARIF 2.1.0 log, which code scanning services show beside the lines of a pull request.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::audit::Audited;
use crate::compare::findings::identified;
use crate::explanation::Explanation;
use crate::finding::{Code, Finding, Severity, Span};
use crate::git::{Digest, OWN};
use crate::project::ENTRIES;
use crate::workspace::Workspace;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// The usual name for the top of the repository that was scanned.
const OWN_ROOT: &str = "%SRCROOT%";

pub fn log(Audited { audit, workspace }: &Audited) -> String {
    let codes: BTreeSet<Code> = audit.findings.iter().map(|finding| finding.code).collect();
    let mut alike: BTreeMap<Digest, usize> = BTreeMap::new();
    let mut results = Vec::new();
    for (identity, finding) in identified(audit) {
        let digest = Digest::of(identity.to_string().as_bytes());
        let count = alike.entry(digest).and_modify(|count| *count += 1).or_insert(1);
        let (place, elsewhere) = locations(workspace, &finding.at);
        results.push(json!({
            "ruleId": finding.code,
            "ruleIndex": codes.range(..finding.code).count(),
            "level": level(finding.severity),
            "message": message(finding, elsewhere.is_some()),
            "locations": [place],
            "relatedLocations": elsewhere.as_slice(),
            "partialFingerprints": {"encycloFinding/v1": format!("{digest}:{count}")},
        }));
    }
    let rules: Vec<Value> = codes.into_iter().map(rule).collect();
    let driver = json!({"name": "encyclo", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules});
    let log =
        json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]});
    format!("{log:#}")
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Disclosure => "note",
    }
}

fn rule(code: Code) -> Value {
    let explanation = Explanation::of(code);
    let Explanation { meaning, example, way_out, .. } = explanation;
    json!({
        "id": code,
        "shortDescription": {"text": literal(explanation.summary())},
        "fullDescription": {"text": literal(meaning)},
        "help": {"text": literal(&format!("{meaning}\n\nExample: {example}\n\nWhat to do: {way_out}"))},
        "defaultConfiguration": {"level": level(code.severity())},
        "properties": {"tags": [code.severity()]},
    })
}

fn message(finding: &Finding, is_elsewhere: bool) -> Value {
    let place = if is_elsewhere { format!("{}:{}: ", finding.at.file.name, finding.at.line()) } else { String::new() };
    let hint = if finding.hint.is_empty() { String::new() } else { format!("\nHint: {}", finding.hint) };
    json!({"text": literal(&format!("{place}{}{hint}", finding.message))})
}

/// In a message of SARIF, `{0}` is a placeholder and `[words](address)` is a link.
fn literal(text: &str) -> String {
    let text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text }
}

/// A place in the project's repository, since a service can show no other. For a file of another repository that is
/// the line of `[repos]` that names it, and the true place comes second.
fn locations(workspace: &Workspace, at: &Span) -> (Value, Option<Value>) {
    let in_project = |name: &str, line| location(OWN_ROOT, &format!("{}{name}", workspace.source.prefix), line);
    match &at.file.cited {
        None => (in_project(&at.file.name, at.line()), None),
        Some((repo, path)) if repo == OWN => (location(OWN_ROOT, path, at.line()), None),
        Some((repo, path)) => {
            let line = workspace.spec(repo).map_or(1, |spec| spec.name.at.line());
            (in_project(ENTRIES, line), Some(location(repo, path, at.line())))
        }
    }
}

fn location(root: &str, path: &str, line: usize) -> Value {
    let file = json!({"uri": utf8_percent_encode(path, ENCODED).to_string(), "uriBaseId": root});
    json!({"physicalLocation": {"artifactLocation": file, "region": {"startLine": line}}})
}
