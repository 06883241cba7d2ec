//! The small graph on an entry's page: what it rests on to the left, and what rests on it to the right.

use tera::Value;

use super::status::{Status, least_favourable, least_favourable_entries};
use crate::audit::model::{Entry, EntryIndex};
use crate::site::address;
use crate::site::markup::shorten;
use crate::site::page::{Page, list, view};

const MOST_A_SIDE: usize = 8;
/// The height of a row whose notes have one line, and what each further line adds.
const ROW_HEIGHT: usize = 54;
const LINE_HEIGHT: usize = 14;
const COLUMN_WIDTH: usize = 252;
const LABEL: usize = 26;
/// The bytes in one line of a node's note.
const NOTE: usize = 30;

struct Node<'a> {
    title: &'a str,
    path: String,
    status: Option<Status>,
    /// What stands under its title.
    lines: Vec<String>,
}

impl<'a> Node<'a> {
    fn new(title: &'a str, path: String, kind: &str, status: Option<Status>) -> Self {
        let lines = status.as_ref().map_or_else(|| vec![shorten(kind, LABEL)], note_lines);
        Self { title, path, status, lines }
    }
}

/// Nothing if the entry stands alone.
pub fn of(page: &Page, entry: &Entry) -> Value {
    let audit = page.audit;
    let of_entry = |ix: &EntryIndex| node(page, &audit.entries[*ix]);
    let studies = entry.studies.iter().map(|ix| &audit.studies[*ix]).map(|study| {
        Node::new(study.judged_title(), address::study(&study.id), "study", Some(Status::of_study(study)))
    });
    let below: Vec<Node> = entry.depends_on.iter().map(of_entry).chain(studies).collect();
    let below = least_favourable(below, MOST_A_SIDE, |node| node.status.clone());
    let above: Vec<Node> =
        least_favourable_entries(audit, &entry.dependents, MOST_A_SIDE).iter().map(of_entry).collect();
    let own = node(page, entry);
    let lines = below.iter().chain(&above).chain([&own]).map(|node| node.lines.len()).max().unwrap_or(1);
    let row_height = ROW_HEIGHT + (lines - 1) * LINE_HEIGHT;
    let height = below.len().max(above.len()) * row_height;
    if height == 0 {
        return Value::none();
    }
    let centre = if below.is_empty() { 0 } else { COLUMN_WIDTH };
    let right = centre + if above.is_empty() { 0 } else { COLUMN_WIDTH };
    let column = |nodes: &[Node], x: usize| {
        let top = (height - nodes.len() * row_height + row_height) / 2;
        list(nodes.iter().enumerate(), |(n, node)| placed(page, node, x, top + n * row_height))
    };
    view! {
        height,
        right,
        below: column(&below, 0),
        centre: placed(page, &own, centre, height / 2),
        above: column(&above, right),
        more: entry.depends_on.len() + entry.studies.len() + entry.dependents.len() - below.len() - above.len(),
    }
}

fn node<'a>(page: &Page, entry: &'a Entry) -> Node<'a> {
    Node::new(&entry.title, address::entry(&entry.id), &entry.kind, Status::of_entry(page.audit, entry))
}

/// A status is never cut short, so it may take several lines.
fn note_lines(status: &Status) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for phrase in status.phrases() {
        match lines.last_mut() {
            Some(line) if line.len() + 2 + phrase.len() <= NOTE => line.extend([", ", phrase]),
            _ => lines.push(phrase.into()),
        }
    }
    lines
}

fn placed(page: &Page, node: &Node, x: usize, y: usize) -> Value {
    view! {
        x, y,
        growth: (node.lines.len() - 1) * LINE_HEIGHT,
        lines: node.lines,
        href: page.href(&node.path),
        label: shorten(node.title, LABEL),
        class: node.status.as_ref().map_or("none", |status| status.class),
    }
}
