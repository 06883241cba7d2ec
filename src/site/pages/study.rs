//! A study's page and badge, and the pages for whatever is too long for it.

use std::collections::BTreeMap;

use tera::Value;

use super::diff::WholeDiff;
use super::lists::{self, Group};
use crate::audit::model::{Study, StudyIndex, StudyResult, Unrecorded};
use crate::audit::wording_before_amendment;
use crate::finding::Severity;
use crate::gate::Subject;
use crate::git::cited_path;
use crate::ledger::Body;
use crate::site::address;
use crate::site::page::{Page, Writer, Written, for_each, list, view};
use crate::site::paging::Paging;
use crate::site::views::status::{
    Status, least_favourable, least_favourable_entries, least_favourable_gates, least_favourable_studies, severity,
};
use crate::site::views::{self, bibtex, findings, links, records, references, rich, score, timeline, working};

/// The bytes of working that the page gives its headline, and all its other results together.
const WORKING: usize = 200_000;
/// How many entries, and how many studies for each shared file, the page names.
const LINKS: usize = 50;
const UNRECORDED: usize = 500;

pub fn write(writer: Writer, ix: StudyIndex) -> Written {
    let study = &writer.audit.studies[ix];
    let path = address::study(&study.id);
    for result in (0..study.results.len()).filter(|result| overflows(study, *result)) {
        write_result(writer, ix, result)?;
    }
    write_lists(writer, ix, &path)?;
    write_diffs(writer, study, &path)?;
    write_badge(writer, study)?;
    let page = writer.page(path);
    let study = view(&page, ix);
    let own_references = references::placed_by(&page, "study.html");
    page.write("study.html", view! { study, own_references })
}

/// The whole of each list that is cut short. `back` is the path of the study's page.
fn write_lists(writer: Writer, ix: StudyIndex, back: &str) -> Written {
    let (study, study_links) = (&writer.audit.studies[ix], &writer.audit.study_links[ix]);
    if study_links.entries.len() > LINKS {
        let groups = [Group::of_entries("Entries", &study_links.entries)];
        lists::write(writer, &entries_stem(study), &format!("Entries that show {}", study.title), back, &groups)?;
    }
    if study_links.after.len() > views::study::EARLIER_GATES || study_links.before.len() > LINKS {
        let groups = [
            Group::of_studies("Comes after", &study_links.after),
            Group::of_studies("Comes before", &study_links.before),
        ];
        lists::write(writer, &address::gates_stem(&study.id), &format!("Gates around {}", study.title), back, &groups)?;
    }
    Ok(())
}

fn write_diffs(writer: Writer, study: &Study, back: &str) -> Written {
    for (at, edit) in study.edits.iter().enumerate() {
        whole_diff(study, at).map_or(Ok(()), |whole| whole.write(writer, &edit.frozen.file.name(), back))?;
    }
    let mut rewordings = study.rules.iter().flat_map(|rule| timeline::whole_rewordings(study, rule));
    rewordings.try_for_each(|(rewording, whole)| whole.write(writer, &rewording.after.file.name(), back))
}

/// One list for each file that is shared too widely for each of its studies to name the others.
pub fn write_shared(writer: Writer) -> Written {
    let shared = writer.audit.study_links.iter().flat_map(|links| &links.shared);
    let wide: BTreeMap<&String, &[StudyIndex]> =
        shared.filter(|(_, all)| all.len() > LINKS).map(|(name, all)| (name, &**all)).collect();
    for_each(Vec::from_iter(wide), |(name, all)| {
        let (title, groups) = (format!("Studies that use {name}"), [Group::of_studies("Studies", all)]);
        lists::write(writer, &address::shared_stem(name), &title, "ledger.html", &groups)
    })
}

fn entries_stem(study: &Study) -> String {
    format!("study/{}~entries", study.id)
}

fn result_stem(study: &Study, result: usize) -> String {
    format!("study/{}~row-{}", study.id, study.results[result].line)
}

fn whole_diff(study: &Study, edit: usize) -> Option<WholeDiff<'_>> {
    let stem = format!("study/{}~edit-{}", study.id, edit + 1);
    Some(WholeDiff { diff: study.edits[edit].diff.as_ref()?, count: study.edits.len() * 2, stem })
}

fn write_badge(writer: Writer, study: &Study) -> Written {
    let status = Status::of_study(study);
    let width = |text: &str| text.chars().count() * 7 + 14;
    let text = status.text();
    let qualified = status.qualifier.is_some();
    let sign = if qualified { 21 } else { 14 };
    let (left, right) = (width(&study.id), width(&text) + sign);
    let badge =
        view! { id: study.id, shape: status.shape, disclosures: status.disclosures, qualified, left, right, text };
    writer.page(format!("study/{}.svg", study.id)).write("badge.svg", badge)
}

/// The bytes of the study's page that a result's working may take.
fn byte_budget(study: &Study, result: usize) -> usize {
    if study.headline == Some(result) { WORKING } else { WORKING / study.results.len() }
}

fn overflows(study: &Study, result: usize) -> bool {
    study.results[result].judgement.subjects.iter().map(working::size).sum::<usize>() > byte_budget(study, result)
}

/// Every subject of one result, in the evidence's order.
fn write_result(writer: Writer, ix: StudyIndex, result: usize) -> Written {
    let study = &writer.audit.studies[ix];
    let own = &study.results[result];
    let subjects: Vec<&Subject> = own.judgement.subjects.iter().collect();
    let paging = Paging::new(&result_stem(study, result), subjects.iter().copied().map(working::size));
    paging.write(writer, "result.html", |page, range, pager| {
        view! {
            pager,
            study: links::study(page, ix),
            title: study.wording(own.line).map_or(&study.title, |wording| &wording.title),
            line: own.line,
            tags: view! { headline: study.headline == Some(result), exploratory: own.exploratory, retracted: own.retracted },
            status: Status::of_result(study, result),
            working: working::measured(page, study, own, &subjects[range], false),
        }
    })
}

fn view(page: &Page, ix: StudyIndex) -> Value {
    let (study, study_links) = (&page.audit.studies[ix], &page.audit.study_links[ix]);
    let others = (0..study.results.len()).filter(|result| study.headline != Some(*result));
    let rule = study.governing_rule();
    let superseded = study.headline().is_some_and(|result| study.rules.last().is_some_and(|r| r.line != result.rule));
    let withdrawal = study.rows.iter().rfind(|row| matches!(row.row.body, Body::Withdrawal { .. }));
    let [after, before] =
        [&study_links.after, &study_links.before].map(|all| least_favourable_gates(page.audit, all, LINKS));
    let more_stages = study_links.after.len() + study_links.before.len() - after.len() - before.len();
    let gates = after.iter().chain([&ix]).chain(&before);
    let is_gate = study_links.after.len() + study_links.before.len() > 0;
    let versions =
        least_favourable(study.unrecorded.iter().collect(), UNRECORDED, |own| Some(Status::of_verdict(own.verdict)));
    view! {
        id: study.id,
        title: study.title,
        state: study.state,
        bibtex: bibtex::record(page, "study", &study.id, &study.title),
        verdict: study.verdict,
        status: Status::of_study(study),
        claim: rich::optional(page, &study.claim),
        judged_as: study.headline().and_then(|headline| judged_as(page, study, headline)),
        score: score::in_full(study),
        timing: views::study::timing(page, study.headline()),
        decision: views::study::decision(page, study),
        withdrawal: withdrawal.map(|row| view! { date: timeline::date(row), reason: rich::optional(page, &study.texts(row.line).reason) }),
        rule: rule.and_then(|rule| timeline::row_at(study, rule.line)).map(|row| timeline::stamp(page, row)),
        documents: list(rule.iter().flat_map(|rule| &rule.documents), |excerpt| {
            view! { source: links::cited(page, excerpt), commit: links::commit(page, excerpt.file.commit) }
        }),
        headline: study.headline.map(|headline| result(page, study, headline)),
        promised: (study.headline.is_none() || superseded).then(|| working::planned_criteria(page, study)),
        others: list(others, |other| result(page, study, other)),
        deviations: views::deviations::table(page, study),
        grid: grid(page, study),
        timeline: list(&study.rows, |row| timeline::row(page, study, row)),
        timestamps: views::timestamps::of_study(study, rule),
        has_signers: page.audit.settings.trust.signers.is_some(),
        registration: registration(study),
        unrecorded: list(versions, |version| unrecorded(page, version)),
        more_unrecorded: study.unrecorded.len().saturating_sub(UNRECORDED),
        edits: list(0..study.edits.len(), |at| edit(page, study, at)),
        shared: shared(page, ix),
        stages: is_gate.then(|| list(gates, |gate| views::study::stage(page, *gate))),
        more_stages,
        all_gates: (more_stages > 0).then(|| page.href(&address::part(&address::gates_stem(&study.id), 0))),
        entries: links::entries(page, &least_favourable_entries(page.audit, &study_links.entries, LINKS)),
        all_entries: (study_links.entries.len() > LINKS).then(|| page.href(&address::part(&entries_stem(study), 0))),
        errors: findings::of(page, &study.findings, Severity::Error),
        warnings: findings::of(page, &study.findings, Severity::Warning),
        disclosures: findings::of(page, &study.findings, Severity::Disclosure),
    }
}

fn registration(study: &Study) -> Option<Value> {
    let (own, seal) = (study.registration.as_ref()?, study.rules.first().map(|rule| rule.line));
    Some(view! { url: own.url, row: own.row, is_draft: seal.is_none(), is_in_seal: seal.is_some() && own.row == seal })
}

/// The title and claim that a result's verdict is about, if an amendment has changed either since.
fn judged_as(page: &Page, study: &Study, result: &StudyResult) -> Option<Value> {
    let wording = wording_before_amendment(study, result).and(study.wording(result.line))?;
    Some(
        view! { title: wording.title, claim: rich::optional(page, &wording.claim), amendment: study.rules.last()?.line },
    )
}

fn result(page: &Page, study: &Study, ix: usize) -> Value {
    let result = &study.results[ix];
    let mut subjects: Vec<&Subject> = result.judgement.subjects.iter().collect();
    let all = overflows(study, ix).then(|| {
        subjects.sort_by_key(|subject| severity(subject.verdict));
        let mut used = 0;
        subjects.retain(|subject| {
            used += working::size(subject);
            used <= byte_budget(study, ix) / 4
        });
        page.href(&address::part(&result_stem(study, ix), 0))
    });
    let plots = study.headline.unwrap_or(study.results.len() - 1) == ix;
    let single = result.judgement.subjects.first().filter(|subject| subject.label.is_none());
    view! {
        all,
        stamp: timeline::row_at(study, result.line).map(|row| timeline::stamp(page, row)),
        judged_as: judged_as(page, study, result),
        line: result.line,
        is_headline: study.headline == Some(ix),
        status: Status::of_result(study, ix),
        exploratory: result.exploratory,
        retracted: result.retracted,
        rule: result.rule,
        governing: result.governing,
        timing: views::study::timing(page, Some(result)),
        basis: result.basis,
        first_seen: timeline::first_seen(page, result),
        note: result.judgement.note,
        limit: result.judgement.limit,
        reported: single.and_then(|subject| subject.reported),
        inputs: timeline::inputs(page, result),
        subjects: result.judgement.subjects.len(),
        working: (plots || !subjects.is_empty()).then(|| working::measured(page, study, result, &subjects, plots)),
    }
}

/// Each result under each rule; nothing if there is only one of each.
fn grid(page: &Page, study: &Study) -> Option<Value> {
    let row = |(ix, result): (usize, &StudyResult)| {
        let cells = list(&study.rules, |rule| {
            let verdict = result.under.iter().find(|(line, _)| *line == rule.line);
            view! { status: verdict.map(|(_, verdict)| Status::of_verdict(*verdict)), counts: rule.line == result.rule }
        });
        view! {
            cells,
            line: result.line,
            attempt: study.attempt(ix),
            headline: study.headline == Some(ix),
            exploratory: result.exploratory,
            retracted: result.retracted,
            timing: views::study::timing(page, Some(result)),
        }
    };
    (study.results.len() * study.rules.len() > 1).then(|| {
        let rules: Vec<usize> = study.rules.iter().map(|rule| rule.line).collect();
        view! { rules, results: list(study.results.iter().enumerate(), row) }
    })
}

fn unrecorded(page: &Page, version: &Unrecorded) -> Value {
    view! {
        name: cited_path(&version.repo, &version.path),
        commit: links::commit(page, version.commit),
        status: Status::of_verdict(version.verdict),
    }
}

fn edit(page: &Page, study: &Study, at: usize) -> Value {
    let (edit, whole) = (&study.edits[at], whole_diff(study, at));
    view! {
        frozen: links::cited(page, &edit.frozen),
        then: links::commit(page, edit.frozen.file.commit),
        now: links::commit(page, edit.now),
        diff: whole.as_ref().map(|whole| records::diff(whole.diff, whole.count)),
        whole: whole.as_ref().map(|whole| whole.href(page)),
    }
}

/// The other studies that use each of its files. Files that the same studies use, as a glob's do, stand together.
fn shared(page: &Page, ix: StudyIndex) -> Value {
    list(page.audit.study_links[ix].shared.chunk_by(|a, b| a.1 == b.1), |files| {
        let (name, all) = &files[0];
        // One more than is shown, since this study may be among them.
        let kept =
            page.writer.site.shared.users_of_file.get(name, || least_favourable_studies(page.audit, all, LINKS + 1));
        view! {
            name,
            more_files: files.len() - 1,
            studies: links::studies(page, kept.iter().filter(|other| **other != ix).take(LINKS)),
            more: (all.len() - 1).saturating_sub(LINKS),
            all: (all.len() > LINKS).then(|| page.href(&address::part(&address::shared_stem(name), 0))),
        }
    })
}
