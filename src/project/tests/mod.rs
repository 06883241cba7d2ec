//! Projects held in memory, read as they would be from disk.

mod entries;
mod folder;
mod plans;
mod schemas;

use super::Files;
use crate::finding::{self, Finding};

/// Paths and contents.
struct Held<'a>(&'a [(&'a str, &'a str)]);

impl Files for Held<'_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(self.0.iter().find(|(name, _)| *name == path).map(|(_, text)| text.as_bytes().to_vec()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let inside = |name: &&str| folder.is_empty() || name.starts_with(&format!("{folder}/"));
        let mut names: Vec<String> = self.0.iter().map(|(name, _)| *name).filter(inside).map(String::from).collect();
        names.sort();
        names
    }
}

/// The line of each finding and the text that it points at, in the order reported.
fn places(findings: &[Finding]) -> Vec<String> {
    let mut findings = findings.to_vec();
    finding::sort(&mut findings);
    findings
        .iter()
        .map(|found| format!("{} {}", found.at.line(), &found.at.file.text[found.at.range.clone()]))
        .collect()
}

fn hint_at(findings: &[Finding], line: usize) -> &str {
    &findings.iter().find(|finding| finding.at.line() == line).expect("a finding on that line").hint
}
