//! Which findings are new and which are resolved. A finding stays the same one when its line or a commit's id changes.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::identities::Studies;
use crate::audit::model::{Audit, Study};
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

/// What tells the findings of one audit apart.
fn place(finding: &Finding) -> (&str, usize, &str) {
    (&finding.at.file.name, finding.at.range.start, &finding.message)
}

/// Each finding of an audit, in order, with its identity. Two findings may have the same one.
pub fn identified(audit: &Audit) -> Vec<(Identity<'_>, &Finding)> {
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
    by_pieces(message, blanked, str::to_owned)
}

/// A message with its words and its names, which stand in backticks, each rewritten.
fn by_pieces(message: &str, words: impl Fn(&str) -> String, name: impl Fn(&str) -> String) -> String {
    let pieces = message.split('`').enumerate();
    pieces.map(|(at, piece)| if at % 2 == 0 { words(piece) } else { name(piece) }).collect::<Vec<_>>().join("`")
}

#[derive(Default, Serialize)]
pub struct FindingChanges {
    pub new: Vec<Finding>,
    /// With their places on the earlier side.
    pub resolved: Vec<Finding>,
}

impl FindingChanges {
    /// The findings in `worsened` are new even if they read as they did.
    pub(super) fn between(old: &Audit, new: &Audit, studies: &Studies, worsened: &[&Finding]) -> Self {
        let (names, worsened) =
            (Names::new(new, studies), worsened.iter().copied().map(place).collect::<BTreeSet<_>>());
        let (mut before, mut after) = (identified(old), identified(new));
        before.iter_mut().for_each(|(identity, _)| names.update(identity));
        before.iter_mut().chain(&mut after).for_each(|(identity, _)| names.blank_renamed(identity));
        for (identity, _) in after.iter_mut().filter(|(_, finding)| worsened.contains(&place(finding))) {
            // Now it pairs with nothing.
            identity.message.clear();
        }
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

/// What the later side calls the studies, entries and rows of the earlier.
struct Names<'a> {
    studies: &'a BTreeMap<&'a str, &'a str>,
    entries: BTreeMap<&'a str, &'a str>,
    /// The old and the new ids of both.
    renamed_ids: BTreeSet<&'a str>,
    /// By a study's earlier id. A merge can put other rows before a row.
    rows: BTreeMap<&'a str, BTreeMap<usize, usize>>,
}

impl<'a> Names<'a> {
    fn new(new: &'a Audit, studies: &'a Studies) -> Self {
        let was = new.entries.iter().flat_map(|entry| entry.was.iter().map(|was| (was.as_str(), entry.id.as_str())));
        let lines = |[old, new]: [&'a Study; 2]| {
            let now: BTreeMap<_, _> = new.rows.iter().map(|row| (row.hash, row.line)).collect();
            (old.id.as_str(), old.rows.iter().filter_map(|row| Some((row.line, *now.get(&row.hash)?))).collect())
        };
        let entries: BTreeMap<_, _> = was.collect();
        let renamed_ids = studies.renamed.iter().chain(&entries).flat_map(|(old, new)| [*old, *new]).collect();
        Self { studies: &studies.renamed, entries, renamed_ids, rows: studies.lasting().map(lines).collect() }
    }

    fn update(&self, identity: &mut Identity<'a>) {
        let (rows, renamed, id) = match &mut identity.subject {
            Subject::Study(id) => (self.rows.get(id), self.studies, id),
            Subject::Entry(id) => (None, &self.entries, id),
            Subject::File(_) => return,
        };
        *id = renamed.get(id).unwrap_or(id);
        if let Some(rows) = rows {
            identity.message = by_pieces(&identity.message, |words| renumbered(words, rows), str::to_owned);
        }
    }

    /// A message does not say whether a name is a study's or, say, an input's. So old and new ids count as one name.
    fn blank_renamed(&self, identity: &mut Identity) {
        let name = |name: &str| if self.renamed_ids.contains(name) { "" } else { name }.to_owned();
        identity.message = by_pieces(&identity.message, str::to_owned, name);
    }
}

/// Words with the numbers in "row 2" and "rows 2, 3 and 5" replaced.
fn renumbered(words: &str, lines: &BTreeMap<usize, usize>) -> String {
    let mut is_a_row = false;
    let renumber = |word: &str| {
        let (digits, rest) = word.split_at(word.bytes().take_while(u8::is_ascii_digit).count());
        let line = digits.parse().ok().filter(|_| is_a_row).and_then(|line| lines.get(&line));
        is_a_row = matches!(word.trim_start_matches('('), "row" | "rows")
            || is_a_row && (word == "and" || !digits.is_empty() && matches!(rest, "" | ","));
        line.map_or_else(|| word.to_owned(), |line| format!("{line}{rest}"))
    };
    words.split(' ').map(renumber).collect::<Vec<_>>().join(" ")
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
    use super::{renumbered, without_places};

    #[test]
    fn only_the_numbers_of_rows_are_replaced() {
        let lines = [(2, 3), (3, 2)].into();
        assert_eq!(
            renumbered("2 of rows 1, 2 and 3 (fail; 2 times), row 3: 2", &lines),
            "2 of rows 1, 3 and 2 (fail; 2 times), row 2: 2"
        );
    }

    #[test]
    fn commits_and_lines_do_not_count_but_names_and_rows_do() {
        let same = |a, b| without_places(a) == without_places(b);
        assert!(same("`a` is gone at 3c4cd0e, on line 7", "`a` is gone at 24364f3, on line 120"));
        assert!(!same("`defaced` is gone", "`effaced` is gone"));
        assert!(!same("row 2 of `s`", "row 3 of `s`"));
    }
}
