//! Links to entries, studies, commits and sources, with what their previews show.

use tera::Value;

use super::status::Status;
use crate::audit::model::{Audit, EntryIndex, Live, Read, RepoState, State, StudyIndex};
use crate::data::Reading;
use crate::expr::READS;
use crate::git::{CommitInfo, Excerpt, ObjectId, PinnedFile, split_at_short_ids};
use crate::site::address;
use crate::site::forge::Forge;
use crate::site::markup::shorten;
use crate::site::page::{Page, UP, list, view};

/// The bytes of a citation that its preview shows.
const PREVIEW: usize = 280;

/// The view of a status and its markup, each made once for all the pages that show them.
pub fn status_and_mark(page: &Page, status: Option<Status>) -> (Value, Value) {
    let Some(status) = status else { return (Value::none(), Value::none()) };
    page.writer.site.shared.statuses.get(&status, || {
        let view = Value::from_serializable(&status);
        let mark = Value::safe_string(&page.component("status", view.clone()));
        (view, mark)
    })
}

/// Its `html` is what the component `link` makes of it, which a long list need not call for each item.
fn link(page: &Page, title: &str, path: &str, status: Option<Status>) -> Value {
    let (href, mut html) = (page.href(path), String::with_capacity(256));
    push_link(page, title, &href, &status, &mut html);
    let (status, mark) = status_and_mark(page, status);
    view! { title, href, status, mark, html: Value::safe_string(&html) }
}

/// Appends the markup of a link.
pub fn push_link(page: &Page, title: &str, href: &str, status: &Option<Status>, out: &mut String) {
    let view = |texts: &[Value]| {
        let (status, mark) = status_and_mark(page, status.clone());
        view! { title: texts[0], href: texts[1], status, mark }
    };
    page.writer.site.shared.link_stencils.fill(page, status, &[title, href], view, out);
}

pub fn entry(page: &Page, ix: EntryIndex) -> Value {
    page.writer.site.shared.entry_links.get(page, ix, || {
        let entry = &page.audit.entries[ix];
        link(page, &entry.title, &address::entry(&entry.id), Status::of_entry(page.audit, entry))
    })
}

/// Just the markup of [`entry`].
pub fn entry_markup(page: &Page, ix: EntryIndex) -> Value {
    with_entry_markup(page, ix, Value::safe_string)
}

/// For built-in templates only, in which a link starts with its address.
fn with_entry_markup<T>(page: &Page, ix: EntryIndex, take: impl FnOnce(&str) -> T) -> T {
    let from_a_folder = page.writer.site.shared.entry_markup[ix].get_or_init(|| {
        let (entry, mut html) = (&page.audit.entries[ix], String::with_capacity(256));
        let (href, status) = ([UP, &address::entry(&entry.id)].concat(), Status::of_entry(page.audit, entry));
        push_link(page, &entry.title, &href, &status, &mut html);
        html.as_str().into()
    });
    if page.is_in_folder() { take(from_a_folder) } else { take(&from_a_folder.replacen(UP, "", 1)) }
}

/// A link to the entry before or after this page's.
pub fn neighbour(page: &Page, ix: EntryIndex) -> Value {
    if !page.has_built_in_templates() {
        return entry(page, ix);
    }
    let entry = &page.audit.entries[ix];
    view! { title: entry.title, href: page.href(&address::entry(&entry.id)) }
}

/// What the component `links` takes: their views, or its finished markup.
pub fn entries(page: &Page, entries: &[EntryIndex]) -> Value {
    if entries.is_empty() || !page.has_built_in_templates() {
        return list(entries, |ix| entry(page, *ix));
    }
    let (count, mut html) = (entries.len(), String::with_capacity(1_000));
    let view = |holes: &[Value]| list(holes, |html| view! { html });
    let fill = |n: usize, out: &mut String| with_entry_markup(page, entries[n], |html| *out += html);
    page.writer.site.shared.list_stencils.fill_with_markup(page, &count, count, view, fill, &mut html);
    Value::safe_string(&html)
}

pub fn study(page: &Page, ix: StudyIndex) -> Value {
    page.writer.site.shared.study_links.get(page, ix, || {
        let study = &page.audit.studies[ix];
        link(page, study.judged_title(), &address::study(&study.id), Some(Status::of_study(study)))
    })
}

pub fn studies<'a>(page: &Page, studies: impl IntoIterator<Item = &'a StudyIndex>) -> Value {
    list(studies, |ix| study(page, *ix))
}

pub fn document(page: &Page, document: usize) -> Value {
    let document = &page.audit.records.documents[document];
    link(page, &document.title, &address::document(&document.slug), None)
}

/// It has an address if it is among the audit's commits, as each that a page prints must be.
pub fn commit(page: &Page, id: ObjectId) -> Value {
    let make = || {
        let path = page.audit.commits.contains_key(&id).then(|| address::part(&address::commit_stem(id), 0));
        view! { short: page.audit.commit_label(id), href: path.map(|path| page.href(&path)) }
    };
    if page.is_in_folder() { page.writer.site.shared.commit_links.get(&id, make) } else { make() }
}

/// Plain text in pieces, of which those that are short ids have a link to their `commit`.
pub fn pieces_with_commits(page: &Page, text: &str) -> Vec<Value> {
    let pieces = split_at_short_ids(text);
    let named = |at: usize| pieces.get(at).filter(|(_, is_id)| *is_id).and_then(|(id, _)| page.audit.commit_named(id));
    let piece = |at: usize| {
        // A label has the word "commit" in it already.
        let precedes_label = page.audit.anonymity.is_some() && named(at + 1).is_some();
        let text = pieces[at].0.strip_suffix("commit ").filter(|_| precedes_label).unwrap_or(pieces[at].0);
        view! { text, code: false, commit: named(at).map(|id| commit(page, id)) }
    };
    (0..pieces.len()).map(piece).collect()
}

/// A commit with its date. Its author and message are the repository's own words, and as private as its files.
pub fn dated_commit(page: &Page, repo_name: &str, info: &CommitInfo) -> Value {
    let open = page.audit.proof || repo(page.audit, repo_name).is_some_and(|repo| repo.publish_files);
    view! {
        link: commit(page, info.id),
        date: info.date.date_naive(),
        author: open.then(|| shorten(&info.author, 100)),
        subject: open.then(|| shorten(&info.subject, 200)),
    }
}

pub fn repo<'a>(audit: &'a Audit, name: &str) -> Option<&'a RepoState> {
    audit.repos.iter().find(|repo| repo.name == name)
}

pub fn forge(audit: &Audit, name: &str) -> Option<Forge> {
    Forge::at(repo(audit, name)?.url.as_ref()?)
}

/// A link to a file's source page that shows none of its content.
pub fn file(page: &Page, file: &PinnedFile) -> Value {
    source(page, file, None, &file.name(), None)
}

/// A link to cited lines. With `inner`, which is markup, it reads as that and not as the citation.
pub fn citation(page: &Page, excerpt: &Excerpt, inner: Option<&str>) -> Value {
    let Excerpt { file, lines } = excerpt;
    let Some((first, _)) = lines.0.first() else {
        return source(page, file, None, &file.name(), inner);
    };
    let passage = file.passages(lines).ok().filter(|_| !page.audit.data_files.contains(file));
    let passage = passage.map(|passages| shorten(passages[0], PREVIEW));
    source(page, file, Some((*first, passage.unwrap_or_default())), &format!("{}:{lines}", file.name()), inner)
}

pub fn cited(page: &Page, excerpt: &Excerpt) -> Value {
    citation(page, excerpt, None)
}

/// A link to the line that holds a value, reading as its key.
pub fn read(page: &Page, read: &Read) -> Value {
    let Read { file, reading } = read;
    view! {
        key: reading.key,
        text: shorten(&reading.text, 60),
        href: page.href(&address::source(file, Some(reading.line))),
        place: place(page, file, &name_and_position(file, reading)),
    }
}

/// `m.json:4`, or for a file that is not text `m.xlsx, row 4, column B`.
fn name_and_position(file: &PinnedFile, reading: &Reading) -> String {
    match &reading.column {
        Some(column) => format!("{}, row {}, column {}", file.name(), reading.line, shorten(column, 60)),
        None => format!("{}:{}", file.name(), reading.line),
    }
}

/// A value that stands in a file leads to its line. A computed one stands on no line, so it leads to the file.
fn href_and_place(page: &Page, live: &Live) -> (Option<String>, Option<String>) {
    let first = live.reads.first();
    let target = match first.filter(|_| live.is_verbatim) {
        Some(Read { file, reading }) => {
            Some((address::source(file, Some(reading.line)), place(page, file, &name_and_position(file, reading))))
        }
        None => first.map(|read| &read.file).or(live.file.as_ref()).map(|file| {
            let part = first.map_or(0, |read| address::source_part(file, read.reading.line));
            (
                address::part(&address::source_stem(file), part),
                format!("computed from {}", place(page, file, &file.name())),
            )
        }),
    };
    let (source, place) = target.unzip();
    let waited = live.waits_for.map(|study| address::study(&page.audit.studies[study].id));
    (waited.or(source).map(|path| page.href(&path)), place)
}

pub fn live(page: &Page, live: &Live) -> Value {
    let (href, place) = href_and_place(page, live);
    live_view(
        page,
        live,
        [live.text.as_deref().into(), href.into(), place.into(), live_preview(live).into()].each_ref(),
    )
}

/// Appends the markup of a live value.
pub fn push_live(page: &Page, live: &Live, out: &mut String) {
    let (Some(text), false, (Some(href), Some(place))) = (&live.text, live.is_withheld, href_and_place(page, live))
    else {
        return *out += &page.component("live", self::live(page, live));
    };
    let view = |texts: &[Value]| live_view(page, live, std::array::from_fn(|n| &texts[n]));
    page.writer.site.shared.live_stencils.fill(page, &(), &[text, &href, &place, &live_preview(live)], view, out);
}

fn live_view(page: &Page, live: &Live, [text, href, place, preview]: [&Value; 4]) -> Value {
    view! {
        text, href, place, preview,
        known: live.text.is_some(),
        withheld: live.is_withheld,
        absent: word_for_absent(page.audit, live),
        why_unknown: live.why_unknown,
    }
}

/// The expression and what it read. A value from another file than the one that it leads to is given with its place.
fn live_preview(live: &Live) -> String {
    let mut preview = String::with_capacity(PREVIEW);
    preview.extend(["= ", live.expression.trim()]);
    for Read { file, reading } in &live.reads {
        preview.extend(["\n", &reading.key, ": ", &shorten(&reading.text, 60)]);
        if file.key() != live.reads[0].file.key() {
            preview += &format!(" ({})", name_and_position(file, reading));
        }
    }
    if live.reads.len() >= READS {
        preview += &format!("\nThese are the first {READS} values that it read; there may be more.");
    }
    preview
}

/// What stands in place of a value that a study has not given.
pub fn word_for_absent(audit: &Audit, live: &Live) -> &'static str {
    if live.is_withheld {
        return crate::expr::WITHHELD;
    }
    let is_withdrawn = live.waits_for.is_some_and(|study| audit.studies[study].state == State::Withdrawn);
    if is_withdrawn { "withdrawn" } else { "pending" }
}

fn source(page: &Page, file: &PinnedFile, start: Option<(u32, String)>, name: &str, inner: Option<&str>) -> Value {
    let (line, preview) = start.unzip();
    view! {
        name,
        inner: inner.map(Value::safe_string),
        href: page.href(&address::source(file, line)),
        place: place(page, file, name),
        preview,
    }
}

fn place(page: &Page, file: &PinnedFile, name: &str) -> String {
    [name, " at ", &page.audit.commit_label(file.commit)].concat()
}
