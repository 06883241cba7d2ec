//! A study's rows, in the order written.

use chrono::{DateTime, FixedOffset};
use tera::Value;

use super::status::Status;
use super::{links, records, rich};
use crate::audit::model::{Change, Evidence, Rewording, Study, StudyResult, StudyRow, StudyRule};
use crate::git::cited_path;
use crate::ledger::{Body, Pin, Sealed};
use crate::site::REPORT;
use crate::site::page::{Page, list, view};
use crate::site::pages::diff::WholeDiff;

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
    let result = study.result_at(row.line).map(|ix| {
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
        signature: row.signature,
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
    list(whole_rewordings(study, rule), |(own, whole)| {
        view! {
            before: links::cited(page, &own.before),
            after: links::cited(page, &own.after),
            diff: records::diff(whole.diff, whole.count),
            whole: whole.href(page),
        }
    })
}

/// Each change that an amendment made to frozen text, with the pages for a difference that is too long.
pub fn whole_rewordings<'a>(study: &Study, rule: &'a StudyRule) -> Vec<(&'a Rewording, WholeDiff<'a>)> {
    let count = 2 * study.rules.iter().map(|rule| rule.rewordings.len()).sum::<usize>();
    let stem = |number: usize| format!("study/{}~row-{}-edit-{number}", study.id, rule.line);
    let whole = |(own, number): (&'a Rewording, usize)| (own, WholeDiff { diff: &own.diff, count, stem: stem(number) });
    rule.rewordings.iter().zip(1..).map(whole).collect()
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
    let fixed = || sealed.fixed.values().flat_map(|pins| pins.as_slice());
    view! {
        more_fixed: fixed().count().saturating_sub(FILES),
        more_seen: sealed.seen.len().saturating_sub(FILES),
        documents: list(&sealed.documents, pin),
        fixed: list(fixed().take(FILES), pin),
        seen: list(sealed.seen.iter().take(FILES), |seen| cited_path(&seen.repo, &seen.path).into()),
    }
}

/// The files that a result read. If they are too many, those that cannot be read come first.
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
        let mut files: Vec<&Evidence> = files.as_slice().iter().collect();
        let more = files.len().saturating_sub(FILES);
        if more > 0 {
            files.sort_by_key(|evidence| evidence.file.is_some());
        }
        view! { name, more, files: list(files.into_iter().take(FILES), evidence), report: page.href(REPORT) }
    })
}
