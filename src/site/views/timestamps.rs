//! A study's outside timestamps.

use tera::Value;

use super::timeline::row_at;
use crate::audit::model::{Study, StudyRule};
use crate::site::page::{list, view};
use crate::trust::timestamp::{Timestamp, rfc_3339};

/// `rule` is the one that the page's verdict is about. `None` if the study has no timestamp.
pub fn of_study(study: &Study, rule: Option<&StudyRule>) -> Option<Value> {
    let line = rule.filter(|_| !study.timestamps.is_empty())?.line;
    let earliest = study.timestamps.iter().find(|timestamp| timestamp.row == line);
    Some(view! {
        rule: line,
        of_rule: earliest.map(|timestamp| one(study, timestamp)),
        all: list(&study.timestamps, |timestamp| one(study, timestamp)),
    })
}

fn one(study: &Study, timestamp: &Timestamp) -> Value {
    let Timestamp { row, time, file, witness } = timestamp;
    view! {
        row,
        kind: row_at(study, *row).map(|row| row.row.body.word()),
        is_rule: study.rule(*row).is_some(),
        later_rules: study.rules.iter().map(|rule| rule.line).filter(|line| line > row).collect::<Vec<_>>(),
        time: rfc_3339(*time),
        spelled_time: time.naive_utc().to_string(),
        file,
        authority: witness.authority,
        root: witness.root,
        fingerprint: witness.fingerprint,
    }
}
