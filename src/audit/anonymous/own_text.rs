//! The authors' own words are published as they are. This finds the places where those give the authors away.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{Names, SHORTEST_ACCOUNT};
use super::{Anonymity, addresses};
use crate::audit::model::{Audit, Read, Study, Use};
use crate::diff::Diff;
use crate::finding::{self, Code, Finding, SourceFile, Span};
use crate::git::{Excerpt, Person, cited_path};
use crate::ledger::{self, Body};
use crate::project::assets::is_binary;
use crate::project::{ENTRIES, Lock};
use crate::workspace::Workspace;
use crate::workspace::manifest::VENDOR;

struct Search<'a> {
    anonymity: &'a Anonymity,
    names: Names,
    /// By file and by whom or what it gives away: the first place, its words, and every line that does.
    found: BTreeMap<(String, String), (Span, String, BTreeSet<usize>)>,
}

/// One warning for each file and author.
pub fn warnings(
    audit: &Audit,
    workspace: &Workspace,
    anonymity: &Anonymity,
    people: &BTreeSet<Person>,
) -> Vec<Finding> {
    let own_url = audit.repos.first().and_then(|repo| repo.url.as_deref());
    let owner = own_url.and_then(|url| addresses::host_and_path(url).1.first().copied());
    let names = Names::new(people, owner.filter(|owner| owner.len() >= SHORTEST_ACCOUNT).into_iter());
    let mut search = Search { anonymity, names, found: BTreeMap::new() };
    // The list of signers is read, and never published.
    let mut files = workspace.source.files_read();
    files.retain(|path, _| workspace.settings.trust.signers.as_ref().is_none_or(|list| list.value != *path));
    for (path, text) in files {
        search.in_project_file(audit, &path, text);
    }
    audit.studies.iter().for_each(|study| search.in_study(study));
    search.in_evidence(audit);
    search.in_labels(audit);
    search.in_registries(audit);
    search.in_messages(audit);
    let warning = |(at, words, lines): (Span, String, BTreeSet<usize>)| {
        let more =
            if lines.len() > 1 { format!(", here and on {}", more_lines(lines.len() - 1)) } else { String::new() };
        let hint = "your own text is published as it is: reword it, or cite other lines";
        Finding::new(Code::AuthorNamed, &at, words + &more, hint)
    };
    let mut warnings = search.found.into_values().map(warning).collect();
    finding::sort(&mut warnings);
    warnings
}

fn more_lines(count: usize) -> String {
    crate::text::counted(count, "more line", "more lines")
}

impl Search<'_> {
    fn note(&mut self, at: Span, subject: &str, words: String) {
        let (key, line) = ((at.file.name.clone(), subject.to_owned()), at.line());
        self.found.entry(key).or_insert_with(|| (at, words, BTreeSet::new())).2.insert(line);
    }

    fn in_text(&mut self, text: &str, at: impl Fn() -> Span) {
        if self.names.in_text(text).is_empty() {
            return;
        }
        // A name inside a repository's address goes with it. Whoever gives an email address may say more of themselves.
        let published = self.anonymity.hide_in(text);
        let emails = self.names.in_text(text).into_iter().filter(|(_, name)| name.contains('@'));
        let found: BTreeMap<&str, &str> = emails.chain(self.names.in_text(&published)).collect();
        for (bearer, name) in found.into_iter().map(|(a, b)| (a.to_owned(), b.to_owned())).collect::<Vec<_>>() {
            self.note(at().narrow(&name), &bearer, format!("`{name}` may give an author away"));
        }
    }

    /// Text that was typed into the project, where a number is seldom a measurement.
    fn in_typed_text(&mut self, text: &str, at: impl Fn() -> Span) {
        self.in_text(text, &at);
        if let Some(id) = self.anonymity.hashes.doubtful_in(&self.anonymity.hide_in(text)) {
            self.note(at().narrow(id), id, format!("`{id}` is published as a number, and is also the id of a commit"));
        }
    }

    fn in_path(&mut self, path: &str) {
        self.in_text(path, || Span::of_name(path));
    }

    fn in_project_file(&mut self, audit: &Audit, path: &str, text: String) {
        let is_code = path.starts_with("templates/") && [".css", ".js"].iter().any(|ending| path.ends_with(ending));
        let is_root = audit.settings.trust.authorities.iter().any(|file| file.value == path);
        if is_code || is_root || path.ends_with(".jsonl") || path == Lock::FILE || path.starts_with(VENDOR) {
            return;
        }
        if path.starts_with("templates/assets/") {
            self.in_path(path);
        }
        let file = SourceFile::new(path, if is_binary(path) { String::new() } else { text });
        let lines = (1..).zip(file.text.lines());
        let published: Vec<(usize, &str)> = match &audit.settings.bibliography {
            Some(bibliography) if bibliography.name == path => of_cited_records(audit, lines).collect(),
            _ if path.ends_with(".toml") => without_comments_and_authors(lines).collect(),
            _ => lines.collect(),
        };
        for (number, line) in published {
            let at = || Span::of_line(&file, number);
            if path.starts_with("templates/") {
                self.in_typed_text(&outside_template_tags(line), at);
            } else {
                self.in_typed_text(line, at);
            }
        }
    }

    fn in_study(&mut self, study: &Study) {
        self.in_text(&study.id, || Span::of_name(&ledger::plan_path(&study.id)));
        let rows_path = ledger::rows_path(&study.id);
        for row in &study.rows {
            let mut texts: Vec<String> = match &row.row.body {
                Body::Seal(sealed) | Body::Amend(sealed) => sealed.reason.iter().cloned().collect(),
                Body::Decision(decided) => decided.then.iter().chain([&decided.reason]).cloned().collect(),
                Body::Correction(corrected) => vec![corrected.reason.clone()],
                Body::Withdrawal { reason } => vec![reason.clone()],
                Body::Result(_) => Vec::new(),
            };
            // The present plan was searched in its file. Of earlier ones, pages also show what has changed.
            let changes = study.rule(row.line).into_iter().flat_map(|rule| &rule.changes);
            texts.extend(changes.filter_map(|change| change.from.clone()));
            texts.iter().for_each(|text| self.in_typed_text(text, || line_of(&rows_path, row.line, text)));
            let sealed = row.row.body.rule().into_iter();
            sealed.flat_map(|rule| &rule.seen).for_each(|seen| self.in_path(&cited_path(&seen.repo, &seen.path)));
        }
        study.unrecorded.iter().for_each(|state| self.in_path(&cited_path(&state.repo, &state.path)));
        for edit in &study.edits {
            edit.diff.iter().for_each(|diff| self.in_diff(&edit.frozen.file.name(), diff));
        }
        for rewording in study.rules.iter().flat_map(|rule| &rule.rewordings) {
            self.in_diff(&rewording.after.file.name(), &rewording.diff);
        }
    }

    fn in_diff(&mut self, name: &str, diff: &Diff) {
        for line in diff.hunks.iter().flatten() {
            self.in_text(&line.text, || line_of(name, line.number, &line.text));
        }
    }

    fn in_evidence(&mut self, audit: &Audit) {
        let (mut files, mut excerpts) = (BTreeSet::new(), BTreeSet::new());
        for used in audit.all_uses() {
            let file = used.file();
            let is_new = files.insert(file.identity());
            if is_new {
                self.in_path(&file.name());
            }
            if is_new && audit.repos.iter().any(|repo| repo.name == file.repo && repo.publish_files) {
                self.in_excerpt(&Excerpt { file: file.clone(), lines: Default::default() });
            }
            match used {
                Use::Cited(excerpt) if excerpts.insert((file.identity(), &excerpt.lines.0)) => self.in_excerpt(excerpt),
                Use::Value(Read { reading, .. }) => {
                    let text = format!("{}: {}", reading.key, reading.text);
                    self.in_text(&text, || line_of(&file.name(), reading.line as usize, &text));
                }
                Use::Cited(_) | Use::Named(_) => {}
            }
        }
    }

    /// Subjects and the rows of tables take their names from the data, where an author may be a rater or an annotator.
    fn in_labels(&mut self, audit: &Audit) {
        let mut reported: BTreeSet<String> = self.found.keys().map(|(_, bearer)| bearer.clone()).collect();
        let mut search = |label: &str, file: &str, what: &str| {
            let published = self.anonymity.hide_in(label);
            for (bearer, name) in self.names.in_text(&published) {
                if reported.insert(bearer.to_owned()) {
                    let words = format!("`{name}`, in the label of {what}, may give an author away");
                    self.found.insert((file.into(), bearer.into()), (Span::of_name(file), words, BTreeSet::new()));
                }
            }
        };
        for study in &audit.studies {
            let (plan, subjects) =
                (ledger::plan_path(&study.id), study.results.iter().flat_map(|result| &result.judgement.subjects));
            subjects.flat_map(|subject| &subject.label).for_each(|label| search(label, &plan, "a subject"));
        }
        for table in audit.entries.iter().flat_map(|entry| &entry.tables) {
            let what = format!("a row of the table \"{}\"", table.title);
            table.rows.iter().for_each(|row| search(&row.label, ENTRIES, &what));
        }
    }

    fn in_excerpt(&mut self, Excerpt { file, lines }: &Excerpt) {
        let Some(source) = file.source() else { return };
        let firsts = lines.0.iter().map(|(first, _)| *first as usize).chain([1]);
        for (passage, first) in file.passages(lines).unwrap_or_default().into_iter().zip(firsts) {
            for (number, line) in (first..).zip(passage.lines()) {
                self.in_text(line, || Span::of_line(source, number));
            }
        }
    }

    fn in_registries(&mut self, audit: &Audit) {
        audit.records.unclaimed_results.iter().for_each(|path| self.in_path(path));
        for document in &audit.records.documents {
            let name = cited_path(&document.repo, &document.path);
            self.in_text(&document.title, || Span::of_name(&name));
            document.edits.iter().for_each(|edit| self.in_diff(&name, &edit.diff));
            let former = document.renames.iter().map(|rename| &rename.from);
            let paths = former.chain(document.results.iter().map(|result| &result.path)).chain([&document.path]);
            paths.for_each(|path| self.in_path(&cited_path(&document.repo, path)));
        }
    }

    /// Findings quote the paths of files that nothing cites. They are searched last, for names not yet reported.
    fn in_messages(&mut self, audit: &Audit) {
        let reported: BTreeSet<String> = self.found.keys().map(|(_, bearer)| bearer.clone()).collect();
        for quoted in audit.findings.iter().flat_map(|finding| finding.message.split('`').skip(1).step_by(2)) {
            if self.names.in_text(quoted).keys().any(|bearer| !reported.contains(*bearer)) {
                self.in_text(quoted, || Span::of_name(if quoted.contains(['/', '.']) { quoted } else { ENTRIES }));
            }
        }
    }
}

type Line<'a> = (usize, &'a str);

/// The setting `authors` is withheld, so the names in it need no warning.
fn without_comments_and_authors<'a>(lines: impl Iterator<Item = Line<'a>>) -> impl Iterator<Item = Line<'a>> {
    let (mut is_in_long_string, mut is_in_authors) = (false, false);
    lines.filter(move |(_, line)| {
        let key = line.split('=').next().unwrap_or_default().trim();
        if !is_in_long_string && (is_in_authors || matches!(key, "authors" | "site.authors")) {
            is_in_authors = !line.contains(']') && (is_in_authors || line.contains('['));
            return false;
        }
        let is_comment = !is_in_long_string && key.starts_with('#');
        let quotes = line.matches("\"\"\"").count() + line.matches("'''").count();
        is_in_long_string ^= !is_comment && quotes % 2 == 1;
        !is_comment
    })
}

/// A bibliography may hold any number of works that no page shows.
fn of_cited_records<'a>(audit: &Audit, lines: impl Iterator<Item = Line<'a>>) -> impl Iterator<Item = Line<'a>> {
    let mut is_cited = false;
    lines.filter(move |(_, line)| {
        if line.trim_start().starts_with('@') {
            let key = line.split(['{', '(', ',']).nth(1).unwrap_or_default().trim();
            is_cited = audit.references.keys().any(|cited| cited.eq_ignore_ascii_case(key));
        }
        is_cited
    })
}

/// A line of a file of which only that line is at hand.
fn line_of(name: &str, number: usize, text: &str) -> Span {
    let text = "\n".repeat(number.saturating_sub(1)) + &text.replace('\n', " ");
    Span::of_line(&SourceFile::new(name, text), number)
}

/// A template's variable, such as `root`, names nobody.
fn outside_template_tags(line: &str) -> String {
    line.split(['{']).map(|piece| piece.rsplit('}').next().unwrap_or_default()).collect::<Vec<_>>().join(" ")
}
