//! A study's rows, in the order written.

use chrono::{DateTime, FixedOffset};
use tera::Value;

use super::status::Status;
use super::{links, records, rich};
use crate::audit::model::{Change, Evidence, Study, StudyResult, StudyRow, StudyRule};
use crate::git::cited_path;
use crate::ledger::{Body, Pin, Sealed};
use crate::site::page::{Page, list, view};

/// How many of an input's files are listed. The ledger's row and the report name them all.
const FILES: usize = 60;

/// When the writer's clock said that it was, if that can be read.
pub fn time(row: &StudyRow) -> Option<DateTime<FixedOffset>> {
    DateTime::parse_from_rfc3339(&row.row.at).ok()
}

pub fn date(row: &StudyRow) -> Option<chrono::NaiveDate> {
    time(row).map(|time| time.date_naive())
}

pub fn row_at(study: &Study, line: usize) -> Option<&StudyRow> {
    study.rows.iter().find(|row| row.line == line)
}

pub fn result_at(study: &Study, line: usize) -> Option<usize> {
    study.results.iter().position(|result| result.line == line)
}

pub fn decision_row(study: &Study) -> Option<&StudyRow> {
    study.rows.iter().rfind(|row| matches!(row.row.body, Body::Decision(_)))
}

/// Which row it is, and when and where it was written.
pub fn stamp(page: &Page, row: &StudyRow) -> Value {
    view! {
        line: row.line,
        kind: row.row.body.word(),
        date: date(row),
        commits: list(&row.commits, |id| links::commit(page, *id)),
    }
}

pub fn row(page: &Page, study: &Study, row: &StudyRow) -> Value {
    let rule = study.rule(row.line);
    let result = result_at(study, row.line).map(|ix| {
        let result = &study.results[ix];
        view! {
            status: Status::of_result(study, ix),
            exploratory: result.exploratory,
            retracted: result.retracted,
            headline: study.headline == Some(ix),
        }
    });
    view! {
        result,
        stamp: stamp(page, row),
        by: row.row.by,
        hash: row.hash,
        reason: rich::optional(page, &study.texts(row.line).reason),
        then: list(&study.texts(row.line).then, |text| rich::html(page, text)),
        concerns: row.concerns,
        lost: row.lost,
        decision: if let Body::Decision(decided) = &row.row.body { Some(decided.decision) } else { None },
        changes: rule.map(|rule| list(&rule.changes, |own| change(page, own))),
        rewordings: rule.map(|rule| rewordings(page, study, rule)),
        rule: row.row.body.rule().map(|sealed| pins(page, sealed)),
    }
}

fn change(page: &Page, Change { what, from, to }: &Change) -> Value {
    let pieces = |side: &Option<String>| side.as_ref().map(|text| links::pieces_with_commits(page, text));
    view! { what, from, to, from_pieces: pieces(from), to_pieces: pieces(to) }
}

fn rewordings(page: &Page, study: &Study, rule: &StudyRule) -> Value {
    let count: usize = study.rules.iter().map(|rule| rule.rewordings.len()).sum();
    list(&rule.rewordings, |own| {
        view! {
            before: links::cited(page, &own.before),
            after: links::cited(page, &own.after),
            diff: records::diff(&own.diff, count * 2),
        }
    })
}

/// Where the file that decides a result's timing first appears.
pub fn first_seen(page: &Page, result: &StudyResult) -> Option<Value> {
    let first = result.first_seen.as_ref()?;
    let commits = list(&first.commits, |id| links::commit(page, *id));
    Some(view! { name: cited_path(&first.repo, &first.path), commits })
}

/// What a seal or an amendment fixed, and what it had seen.
fn pins(page: &Page, sealed: &Sealed) -> Value {
    let pin = |pin: &Pin| view! { name: cited_path(&pin.repo, &pin.path), commit: links::commit(page, pin.commit) };
    view! {
        documents: list(&sealed.documents, pin),
        fixed: list(sealed.fixed.values().flat_map(|pins| pins.as_slice()).take(FILES), pin),
        seen: list(sealed.seen.iter().take(FILES), |seen| cited_path(&seen.repo, &seen.path).into()),
    }
}

/// The files that a result read.
pub fn inputs(page: &Page, result: &StudyResult) -> Value {
    let evidence = |Evidence { pin, file }: &Evidence| {
        view! {
            name: cited_path(&pin.repo, &pin.path),
            link: file.as_ref().map(|file| links::file(page, file)),
            commit: links::commit(page, pin.commit),
            read_at: file.as_ref().filter(|file| file.commit != pin.commit).map(|file| links::commit(page, file.commit)),
            sha256: pin.sha256,
        }
    };
    list(&result.inputs, |(name, files)| {
        let files = files.as_slice();
        view! { name, files: list(files.iter().take(FILES), evidence), more: files.len().saturating_sub(FILES) }
    })
}
