//! Pages that are lists of links under headings: the indexes, and whatever is too long for the page that it is about.

use std::ops::Range;

use tera::Value;

use crate::audit::model::{Audit, EntryIndex, StudyIndex};
use crate::git::{ObjectId, PinnedFile};
use crate::site::page::{Page, Writer, Written, list, view};
use crate::site::paging::Paging;
use crate::site::views::links;

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Entry(EntryIndex),
    /// With what it has to do with the page.
    Study(StudyIndex, &'a [&'static str]),
    Document(usize),
    File(&'a PinnedFile),
    Commit(ObjectId),
}

/// Makes the markup that stands under a heading.
type Note<'a> = Box<dyn Fn(&Page) -> Value + Sync + 'a>;

pub struct Group<'a> {
    pub heading: String,
    pub note: Option<Note<'a>>,
    pub items: Vec<Item<'a>>,
}

impl<'a> Group<'a> {
    pub fn new(heading: impl Into<String>, items: impl IntoIterator<Item = Item<'a>>) -> Self {
        Self { heading: heading.into(), note: None, items: items.into_iter().collect() }
    }

    pub fn of_entries(heading: impl Into<String>, entries: &[EntryIndex]) -> Self {
        Self::new(heading, entries.iter().copied().map(Item::Entry))
    }

    pub fn of_studies(heading: impl Into<String>, studies: &[StudyIndex]) -> Self {
        Self::new(heading, studies.iter().map(|study| Item::Study(*study, &[])))
    }

    pub fn with_note(self, note: impl Fn(&Page) -> Value + Sync + 'a) -> Self {
        Self { note: Some(Box::new(note)), ..self }
    }
}

/// Writes `groups` over as many pages as they need. `about` gives what stands above them.
pub fn write_with(
    writer: Writer,
    stem: &str,
    template: &str,
    groups: &[Group],
    about: impl Fn(&Page) -> Value + Sync,
) -> Written {
    // A group's first slot stands for its heading, so that an empty group is shown too.
    let slots = groups.iter().enumerate().flat_map(|(n, group)| (0..=group.items.len()).map(move |slot| (n, slot)));
    let slots: Vec<(usize, usize)> = slots.collect();
    let size = |(n, slot): &(usize, usize)| match slot.checked_sub(1) {
        Some(item) => size(writer.audit, groups[*n].items[item]),
        None => 800 + groups[*n].heading.len(),
    };
    Paging::new(stem, slots.iter().map(size)).write(writer, template, |page, range: Range<usize>, pager| {
        let groups = list(slots[range].chunk_by(|a, b| a.0 == b.0), |run| {
            let group = &groups[run[0].0];
            let items = run.iter().filter_map(|(_, slot)| slot.checked_sub(1));
            view! {
                heading: group.heading,
                count: group.items.len(),
                note: group.note.as_ref().map(|note| note(page)),
                items: list(items, |n| item(page, group.items[n])),
            }
        });
        view! { about: about(page), groups, pager }
    })
}

/// Writes a plain list. `back` is the path of the page that it belongs to.
pub fn write(writer: Writer, stem: &str, title: &str, back: &str, groups: &[Group]) -> Written {
    write_with(writer, stem, "list.html", groups, |page| view! { title, back: page.href(back) })
}

fn size(audit: &Audit, item: Item) -> usize {
    200 + match item {
        Item::Entry(ix) => audit.entries[ix].title.len() + audit.entries[ix].id.len(),
        Item::Study(ix, _) => audit.studies[ix].plan.title.len() + audit.studies[ix].id.len(),
        Item::Document(ix) => audit.records.documents[ix].title.len() + audit.records.documents[ix].slug.len(),
        Item::File(file) => 100 + file.path.len() * 2,
        Item::Commit(_) => 0,
    }
}

fn item(page: &Page, item: Item) -> Value {
    match item {
        Item::Entry(ix) if page.has_built_in_templates() => links::entry_markup(page, ix),
        Item::Entry(ix) => view! { link: links::entry(page, ix) },
        Item::Study(ix, roles) => view! { link: links::study(page, ix), roles },
        Item::Document(ix) => view! { link: links::document(page, ix) },
        Item::File(file) => view! { file: links::file(page, file) },
        Item::Commit(id) => view! { commit: links::commit(page, id) },
    }
}
