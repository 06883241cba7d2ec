//! What can be found: entries, studies, claims, preregistrations and commits, in the words that their pages show.

use serde::Serialize;

use super::postings::Weight;
use super::terms::for_each_term;
use crate::audit::model::{Audit, Claim, Document, Entry, PinnedCommit, Rich, Study, Use};
use crate::finding::Code;
use crate::git::ObjectId;
use crate::site::address;
use crate::site::markup::shorten;
use crate::site::page::Writer;
use crate::site::pages::ledger;
use crate::site::views::rich;
use crate::site::views::status::Status;

/// The bytes of a record that are kept for previews and snippets. All of its text is indexed.
const SUMMARY: usize = 420;
const BODY: usize = 1_600;

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Entry(&'a Entry),
    Study(&'a Study),
    Claim(&'a Claim),
    Document(&'a Document),
    Commit(ObjectId, &'a PinnedCommit),
}

#[derive(Serialize)]
pub struct Record<'a> {
    pub address: &'a str,
    title: String,
    kind: &'a str,
    /// A status's classes and its words.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<(&'static str, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    disclosures: Vec<Code>,
    summary: String,
    body: String,
}

impl Record<'_> {
    fn with_status(self, status: Option<Status>) -> Self {
        let Some(status) = status else { return self };
        Self { status: Some((status.class, status.text())), disclosures: status.disclosures, ..self }
    }

    pub fn size(&self) -> usize {
        100 + self.title.len() + self.summary.len() + self.body.len()
    }
}

/// Everything, in order of address.
pub fn targets<'a>(writer: Writer<'a>) -> Vec<(String, Target<'a>)> {
    let audit = writer.audit;
    let mut all = Vec::new();
    all.extend(audit.entries.iter().map(|entry| (address::entry(&entry.id), Target::Entry(entry))));
    all.extend(audit.studies.iter().map(|study| (address::study(&study.id), Target::Study(study))));
    let claims = audit.records.claims.iter().enumerate();
    all.extend(claims.map(|(ix, claim)| (ledger::claim_address(writer, ix), Target::Claim(claim))));
    all.extend(audit.records.documents.iter().map(|own| (address::document(&own.slug), Target::Document(own))));
    let commit = |id: &ObjectId| address::part(&address::commit_stem(*id), 0);
    all.extend(audit.commits.iter().map(|(id, own)| (commit(id), Target::Commit(*id, own))));
    all.iter_mut().for_each(|(address, _)| audit.publish(address));
    all.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    all
}

/// Makes a target's record, and hands all its text to `index`.
pub fn read<'a>(
    audit: &Audit,
    address: &'a str,
    target: Target<'a>,
    mut index: impl FnMut(&str, Weight),
) -> Record<'a> {
    let (mut record, mut aliases) = match target {
        Target::Entry(own) => entry(audit, own),
        Target::Study(own) => study(audit, own),
        Target::Claim(own) => claim(audit, own),
        Target::Document(own) => document(own),
        Target::Commit(id, own) => {
            let date = own.info.as_ref().map(|info| info.date.date_naive().to_string());
            (plain(&audit.commit_label(id), "commit", date.unwrap_or_default()), id.to_string())
        }
    };
    [&mut record.title, &mut record.summary, &mut record.body, &mut aliases]
        .into_iter()
        .for_each(|text| audit.publish(text));
    let mut words = 0;
    for_each_term(&record.title, |_| words += 1);
    let title = match words {
        1 => Weight::WholeTitle,
        2 | 3 => Weight::ShortTitle,
        _ => Weight::LongTitle,
    };
    index(&record.title, title);
    index(&aliases, Weight::Alias);
    index(&record.summary, Weight::Summary);
    index(&record.body, Weight::Body);
    if record.summary.len() > SUMMARY {
        record.body.insert_str(0, &record.summary[record.summary.floor_char_boundary(SUMMARY - 40)..]);
    }
    let body = [shorten(&record.body, BODY), aliases].join(" · ");
    Record { address, title: shorten(&record.title, 200), summary: shorten(&record.summary, SUMMARY), body, ..record }
}

fn plain<'a>(title: &str, kind: &'a str, summary: String) -> Record<'a> {
    Record {
        address: "",
        title: title.into(),
        kind,
        status: None,
        disclosures: Vec::new(),
        summary,
        body: String::new(),
    }
}

fn words<'r>(audit: &Audit, texts: impl Iterator<Item = &'r Rich>) -> String {
    let mut words = String::with_capacity(BODY);
    texts.for_each(|text| rich::push_text(audit, text, &mut words));
    words
}

fn entry<'a>(audit: &Audit, entry: &'a Entry) -> (Record<'a>, String) {
    let single = [&entry.example, &entry.known_as, &entry.first_stated, &entry.caption].into_iter().flatten();
    let measurements = entry.measurements.iter().chain(&entry.imported.cited.measurements);
    let texts = single.chain(&entry.conditions).chain(entry.sections.iter().map(|section| &section.body));
    let texts = texts.chain(measurements.flat_map(|own| [&own.numbers, &own.place, &own.sources]));
    let mut body = words(audit, texts.chain(entry.imported.errata.iter().map(|erratum| &erratum.text)));
    let theorems = entry.imported.lean.iter().flat_map(|lean| &lean.theorems).map(|theorem| &theorem.name);
    let headings =
        entry.sections.iter().map(|section| &section.title).chain(entry.tables.iter().map(|table| &table.title));
    body.extend(headings.chain(theorems).flat_map(|name| [name, " "]));
    body += &words_of_tables(audit, entry);
    body += &cited_paths(&entry.uses);
    let names: Vec<&str> = entry.aliases.iter().chain(&entry.was).chain([&entry.id]).map(String::as_str).collect();
    let record = plain(&entry.title, &entry.kind, rich::text(audit, entry.definition.as_ref()));
    (Record { body, ..record }.with_status(Status::of_entry(audit, entry)), names.join(", "))
}

/// The headings, labels, cells and notes of an entry's computed, quoted and invariance tables.
fn words_of_tables(audit: &Audit, entry: &Entry) -> String {
    let mut all = String::new();
    for table in &entry.tables {
        let labels = table.columns.iter().chain(table.rows.iter().map(|row| &row.label));
        let values = table.rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.value.text.as_ref());
        all.extend(labels.chain(values).flat_map(|text| [text, " "]));
        all += &words(audit, table.note.iter());
    }
    for table in &entry.imported.tables {
        all.extend(table.title.iter().flat_map(|title| [title, " "]));
        all += &words(audit, table.note.iter().chain(&table.header).chain(table.rows.iter().flatten()));
    }
    for test in entry.imported.invariance.iter().flat_map(|(_, tests)| tests) {
        all.extend([&test.transformation, " "]);
        all += &words(audit, test.family.iter().chain(&test.claim).chain(test.fields.iter().map(|(_, text)| text)));
    }
    all
}

fn cited_paths(uses: &[Use]) -> String {
    let mut names: Vec<String> = uses.iter().map(|used| used.file().name()).collect();
    names.sort_unstable();
    names.dedup();
    names.iter().flat_map(|name| [name, " "]).collect()
}

fn document<'a>(document: &Document) -> (Record<'a>, String) {
    let former_paths = document.renames.iter().map(|rename| &rename.from);
    let body = former_paths.chain(document.results.iter().map(|result| &result.path)).flat_map(|path| [path, " "]);
    let record = plain(&document.title, "preregistration", document.path.clone());
    (Record { body: body.collect(), ..record }, document.id.clone().unwrap_or_default())
}

fn study<'a>(audit: &Audit, study: &Study) -> (Record<'a>, String) {
    let headline = study.headline();
    let unused_rule = study.rules.last().filter(|rule| headline.is_none_or(|result| result.rule != rule.line));
    let lines = headline.map(|result| result.line).into_iter().chain(unused_rule.map(|rule| rule.line));
    let criteria = lines.filter_map(|line| study.wording(line)).flat_map(|words| words.criteria.iter().flatten());
    let texts = study.rows.iter().map(|row| study.texts(row.line));
    let mut body = words(audit, criteria.chain(texts.flat_map(|row| row.reason.iter().chain(&row.then))));
    body.extend(study.plan.criteria.iter().flat_map(|criterion| [&criterion.id, ": ", &criterion.test, " "]));
    body += &cited_paths(&study.uses);
    let record = plain(study.judged_title(), "study", rich::text(audit, study.judged_claim.as_ref()));
    body.extend([&study.title, " ", study.plan.claim.as_deref().unwrap_or_default()]);
    (Record { body, ..record }.with_status(Some(Status::of_study(study))), study.id.clone())
}

fn claim<'a>(audit: &Audit, claim: &Claim) -> (Record<'a>, String) {
    let record = plain(&rich::text(audit, Some(&claim.name)), "claim, as stated", rich::text(audit, Some(&claim.text)));
    let body = words(audit, claim.cells.iter().map(|(_, cell)| cell));
    (Record { status: Some((claim.standing.word(), claim.standing.to_string())), body, ..record }, claim.id.clone())
}
