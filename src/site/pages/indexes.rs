//! The indexes of entries by kind, chapter, volume and Lean file, and the reading map.

use std::collections::BTreeMap;

use tera::Value;

use super::lists::{self, Group, Item};
use crate::audit::model::Audit;
use crate::site::address;
use crate::site::page::{Page, Writer, Written, for_each, list, view};
use crate::site::views::links;
use crate::site::views::records::numbered;

struct Index {
    stem: &'static str,
    title: &'static str,
    exists: fn(&Audit) -> bool,
    groups: fn(&Audit) -> Vec<Group<'_>>,
}

const INDEXES: [Index; 5] = [
    Index { stem: "kinds", title: "By kind", exists: |audit| !audit.entries.is_empty(), groups: by_kind },
    Index {
        stem: "chapters",
        title: "By chapter",
        exists: |audit| !audit.records.chapters.is_empty(),
        groups: by_chapter,
    },
    Index {
        stem: "volumes",
        title: "By volume",
        exists: |audit| !audit.settings.volumes.is_empty(),
        groups: by_volume,
    },
    Index { stem: "lean", title: "By Lean file", exists: has_lean, groups: by_lean_file },
    Index {
        stem: "reading",
        title: "Reading map",
        exists: |audit| !audit.records.reading_map.is_empty(),
        groups: reading,
    },
];

fn existing(audit: &Audit) -> impl Iterator<Item = &'static Index> {
    INDEXES.iter().filter(|index| (index.exists)(audit))
}

pub fn write(writer: Writer) -> Written {
    for_each(existing(writer.audit).collect::<Vec<_>>(), |index| {
        let about = |page: &Page| view! { title: index.title, indexes: links(page) };
        lists::write_with(writer, index.stem, "list.html", &(index.groups)(writer.audit), about)
    })
}

/// Links to the indexes that the site has.
pub fn links(page: &Page) -> Value {
    list(existing(page.audit), |index| view! { title: index.title, href: page.href(&address::part(index.stem, 0)) })
}

fn by_kind(audit: &Audit) -> Vec<Group<'_>> {
    let mut kinds: BTreeMap<&str, Vec<Item>> = BTreeMap::new();
    for (ix, entry) in audit.entries.iter().enumerate() {
        kinds.entry(&entry.kind).or_default().push(Item::Entry(ix));
    }
    kinds.into_iter().map(|(kind, items)| Group::new(kind, items)).collect()
}

fn by_chapter(audit: &Audit) -> Vec<Group<'_>> {
    let chapters = audit.records.chapters.iter().map(|chapter| {
        let source = |page: &Page| Value::safe_string(&page.component("cite", links::cited(page, &chapter.source)));
        Group::new(numbered(&chapter.number, &chapter.title), []).with_note(source)
    });
    let mut groups: Vec<Group> = chapters.collect();
    for (ix, entry) in audit.entries.iter().enumerate() {
        entry.imported.used_in.iter().for_each(|chapter| groups[*chapter].items.push(Item::Entry(ix)));
    }
    groups
}

fn by_volume(audit: &Audit) -> Vec<Group<'_>> {
    let volumes = audit.settings.volumes.iter();
    let volumes = volumes.map(|volume| Group::new(numbered(volume.number.as_deref().unwrap_or(""), &volume.title), []));
    let mut groups: Vec<Group> = volumes.collect();
    let mut others = Group::new(audit.settings.book.as_ref().map_or("In no volume", |book| &book.title), []);
    for (ix, entry) in audit.entries.iter().enumerate() {
        entry.volume.map_or(&mut others, |volume| &mut groups[volume]).items.push(Item::Entry(ix));
    }
    groups.extend((!others.items.is_empty()).then_some(others));
    groups
}

fn has_lean(audit: &Audit) -> bool {
    audit.entries.iter().any(|entry| !entry.imported.lean.is_empty())
}

fn by_lean_file(audit: &Audit) -> Vec<Group<'_>> {
    let mut files: BTreeMap<String, Group> = BTreeMap::new();
    for (ix, entry) in audit.entries.iter().enumerate() {
        for file in entry.imported.lean.iter().map(|lean| &lean.source.file) {
            let source = |page: &Page| Value::safe_string(&page.component("cite", links::file(page, file)));
            let group = files.entry(file.name()).or_insert_with(|| Group::new(file.name(), []).with_note(source));
            group.items.push(Item::Entry(ix));
        }
    }
    files.into_values().collect()
}

fn reading(audit: &Audit) -> Vec<Group<'_>> {
    let steps = audit.records.reading_map.iter().map(|step| {
        let place = |page: &Page| {
            Value::safe_string(&page.component("reading_place", view! { place: step.place, chapter: step.chapter }))
        };
        Group::of_entries(&step.tsk, &step.entries).with_note(place)
    });
    steps.collect()
}
