//! Which findings are new and which are resolved. A finding stays the same one when its line or a commit's id changes.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::audit::model::Audit;
use crate::finding::{Code, Finding, Severity};
use crate::git::split_at_short_ids;
use crate::workspace::people::withholding;

const WITHHELD: &str = "the message is withheld, as it may quote rows that `publish = \"aggregates\"` now covers";

/// What a finding is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject<'a> {
    Study(&'a str),
    Entry(&'a str),
    File(&'a str),
}

/// All that tells one finding from another, without what an unrelated edit or a rebase would change.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity<'a> {
    subject: Subject<'a>,
    code: Code,
    severity: Severity,
    message: String,
}

/// Fingerprints are made from this text, so its form is permanent.
impl std::fmt::Display for Identity<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (kind, name) = match self.subject {
            Subject::Study(id) => ("study", id),
            Subject::Entry(id) => ("entry", id),
            Subject::File(name) => ("file", name),
        };
        write!(f, "{kind}\0{name}\0{}\0{}", self.code, self.message)
    }
}

/// Each finding of an audit, in order, with its identity. Two findings may have the same one.
pub fn identified(audit: &Audit) -> Vec<(Identity<'_>, &Finding)> {
    fn place(finding: &Finding) -> (&str, usize, &str) {
        (&finding.at.file.name, finding.at.range.start, &finding.message)
    }
    let of_entries = audit.entries.iter().map(|entry| (Subject::Entry(&entry.id), &entry.findings));
    let of_studies = audit.studies.iter().map(|study| (Subject::Study(&study.id), &study.findings));
    let subjects: BTreeMap<_, _> = (of_entries.chain(of_studies))
        .flat_map(|(subject, findings)| findings.iter().map(move |finding| (place(finding), subject)))
        .collect();
    let identify = |finding| {
        let subject = subjects.get(&place(finding)).copied().unwrap_or(Subject::File(&finding.at.file.name));
        let message = without_places(&finding.message);
        (Identity { subject, code: finding.code, severity: finding.severity, message }, finding)
    };
    audit.findings.iter().map(identify).collect()
}

/// A message without its commit ids and line numbers. What stands in backticks is a name, and is kept.
fn without_places(message: &str) -> String {
    let blanked = |words: &str| {
        let no_ids: String = split_at_short_ids(words).into_iter().filter(|(_, is_id)| !is_id).map(|it| it.0).collect();
        let after_line = no_ids.split("line ").map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
        after_line.collect::<Vec<_>>().join("line ")
    };
    let pieces = message.split('`').enumerate();
    pieces.map(|(at, piece)| if at % 2 == 0 { blanked(piece) } else { piece.to_owned() }).collect::<Vec<_>>().join("`")
}

#[derive(Default, Serialize)]
pub struct FindingChanges {
    pub new: Vec<Finding>,
    /// With their places on the earlier side.
    pub resolved: Vec<Finding>,
}

impl FindingChanges {
    /// `studies` gives the present id of each study that was renamed.
    pub fn between(old: &Audit, new: &Audit, studies: &BTreeMap<&str, &str>) -> Self {
        let was = new.entries.iter().flat_map(|entry| entry.was.iter().map(|was| (was.as_str(), entry.id.as_str())));
        let entries: BTreeMap<&str, &str> = was.collect();
        let (mut before, mut after) = (identified(old), identified(new));
        before.iter_mut().for_each(|(identity, _)| identity.rename(studies, &entries));
        // Of several alike, those on an unchanged line pair off first, so that the one left over is the one that was added.
        drop_pairs(&mut before, &mut after, |finding| {
            let file = &finding.at.file;
            &file.text[file.line_range(finding.at.line())]
        });
        drop_pairs(&mut before, &mut after, |_| "");

        // A disclosure that only reads differently now, as with a higher count, was not resolved.
        let topics: BTreeSet<_> = after.iter().map(|(identity, _)| (identity.subject, identity.code)).collect();
        before.retain(|(it, _)| it.severity != Severity::Disclosure || !topics.contains(&(it.subject, it.code)));

        let [mut resolved, added] =
            [before, after].map(|side| side.into_iter().map(|(_, finding)| finding.clone()).collect::<Vec<_>>());
        let withheld_before = withholding(&old.settings);
        if withholding(&new.settings).iter().any(|repo| !withheld_before.contains(repo)) {
            for finding in &mut resolved {
                (finding.fault.message, finding.fault.hint) = (WITHHELD.into(), String::new());
            }
        }
        Self { new: added, resolved }
    }
}

impl<'a> Identity<'a> {
    fn rename(&mut self, studies: &BTreeMap<&str, &'a str>, entries: &BTreeMap<&str, &'a str>) {
        let (id, renamed) = match &mut self.subject {
            Subject::Study(id) => (id, studies),
            Subject::Entry(id) => (id, entries),
            Subject::File(_) => return,
        };
        if let Some(&now) = renamed.get(*id) {
            self.message = self.message.replace(&format!("`{id}`"), &format!("`{now}`"));
            *id = now;
        }
    }
}

/// Takes from both sides, one for one, the findings that agree in identity and in `detail`.
fn drop_pairs<'a>(
    before: &mut Vec<(Identity<'a>, &'a Finding)>,
    after: &mut Vec<(Identity<'a>, &'a Finding)>,
    detail: fn(&Finding) -> &str,
) {
    let counts = |side: &[(Identity<'a>, &'a Finding)]| {
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        for (identity, finding) in side {
            *counts.entry((identity.clone(), detail(finding))).or_default() += 1;
        }
        counts
    };
    let (in_before, in_after) = (counts(before), counts(after));
    for (side, mut partners) in [(before, in_after), (after, in_before)] {
        side.retain(|(identity, finding)| {
            let left = partners.get_mut(&(identity.clone(), detail(finding))).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_none()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::without_places;

    #[test]
    fn commits_and_lines_do_not_count_but_names_and_rows_do() {
        let same = |a, b| without_places(a) == without_places(b);
        assert!(same("`a` is gone at 3c4cd0e, on line 7", "`a` is gone at 24364f3, on line 120"));
        assert!(!same("`defaced` is gone", "`effaced` is gone"));
        assert!(!same("row 2 of `s`", "row 3 of `s`"));
    }
}
