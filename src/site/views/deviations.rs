//! The table of a study's deviations.

use tera::Value;

use super::status::{Status, least_favourable};
use super::{links, rich};
use crate::audit::model::{Change, Deviation, DeviationKind, Effect, Study};
use crate::site::markup::shorten;
use crate::site::page::{Page, list, view};

/// The most rows on a page; the most changes in a row, and the most bytes of one side. The timeline has the rest.
const ROWS: usize = 100;
const CHANGES: usize = 12;
const TEXT: usize = 600;

pub fn table(page: &Page, study: &Study) -> Value {
    let all = &study.deviations.all;
    let shown = least_favourable(all.iter().collect(), ROWS, |deviation| status(study, deviation.without));
    view! {
        more: all.len() - shown.len(),
        rows: list(shown, |deviation| row(page, study, deviation)),
        may_be_more: study.deviations.may_be_more,
        is_draft: study.rules.is_empty(),
    }
}

/// `None` where there is no verdict to show.
pub fn status(study: &Study, effect: Effect) -> Option<Status> {
    match effect {
        Effect::Stands => Some(Status::of_study(study)),
        Effect::WouldBe(verdict) => Some(Status::hypothetical(verdict)),
        Effect::Unshown | Effect::DoesNotApply => None,
    }
}

fn row(page: &Page, study: &Study, deviation: &Deviation) -> Value {
    let effect = |effect| view! { status: status(study, effect), applies: effect != Effect::DoesNotApply };
    let side = |text: &Option<String>| text.as_ref().map(|text| links::pieces_with_commits(page, &shorten(text, TEXT)));
    let change = |Change { what, from, to }: &Change| view! { what, planned: side(from), done: side(to) };
    view! {
        kind: deviation.kind,
        line: deviation.line,
        is_edit: deviation.kind == DeviationKind::EditedDocument && !study.edits.is_empty(),
        changes: list(deviation.changes.iter().take(CHANGES), change),
        more_changes: deviation.changes.len().saturating_sub(CHANGES),
        seen: deviation.seen,
        seen_because: deviation.seen_because,
        reason: deviation.reason_line.map(|line| rich::optional(page, &study.texts(line).reason)),
        with: effect(deviation.with),
        without: effect(deviation.without),
        note: deviation.note,
    }
}
