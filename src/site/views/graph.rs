//! The small graph on an entry's page: what it rests on to the left, and what rests on it to the right.

use tera::Value;

use super::status::Status;
use crate::audit::model::{Entry, EntryIx};
use crate::site::address;
use crate::site::markup::shorten;
use crate::site::page::{Page, list, view};

const MOST_A_SIDE: usize = 8;
const ROW_HEIGHT: usize = 54;
const COLUMN_WIDTH: usize = 252;
const LABEL: usize = 26;

struct Node<'a> {
    title: &'a str,
    path: String,
    kind: &'a str,
    status: Option<Status>,
}

/// Nothing if the entry stands alone.
pub fn of(page: &Page, entry: &Entry) -> Value {
    let audit = page.audit;
    let of_entry = |ix: &EntryIx| node(page, &audit.entries[*ix]);
    let studies = entry.studies.iter().map(|ix| &audit.studies[*ix]).map(|study| Node {
        title: &study.plan.title,
        path: address::study(&study.id),
        kind: "study",
        status: Some(Status::of_study(study)),
    });
    let below: Vec<Node> = entry.depends_on.iter().map(of_entry).chain(studies).take(MOST_A_SIDE).collect();
    let above: Vec<Node> = entry.dependents.iter().take(MOST_A_SIDE).map(of_entry).collect();
    let height = below.len().max(above.len()) * ROW_HEIGHT;
    if height == 0 {
        return Value::none();
    }
    let centre = if below.is_empty() { 0 } else { COLUMN_WIDTH };
    let right = centre + if above.is_empty() { 0 } else { COLUMN_WIDTH };
    let column = |nodes: &[Node], x: usize| {
        let top = (height - nodes.len() * ROW_HEIGHT + ROW_HEIGHT) / 2;
        list(nodes.iter().enumerate(), |(n, node)| placed(page, node, x, top + n * ROW_HEIGHT))
    };
    view! {
        height,
        right,
        below: column(&below, 0),
        centre: placed(page, &node(page, entry), centre, height / 2),
        above: column(&above, right),
        more: entry.depends_on.len() + entry.studies.len() + entry.dependents.len() - below.len() - above.len(),
    }
}

fn node<'a>(page: &Page, entry: &'a Entry) -> Node<'a> {
    let status = Status::of_entry(page.audit, entry);
    Node { title: &entry.title, path: address::entry(&entry.id), kind: &entry.kind, status }
}

fn placed(page: &Page, node: &Node, x: usize, y: usize) -> Value {
    view! {
        x, y,
        href: page.href(&node.path),
        label: shorten(node.title, LABEL),
        shape: node.status.as_ref().map_or("none", |status| status.shape),
        note: node.status.as_ref().map_or_else(|| shorten(node.kind, LABEL), Status::text),
    }
}
