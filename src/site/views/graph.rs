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
    note: Note,
}

/// What stands under a node's title.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Note {
    Status(Status),
    Kind(String),
}

/// All of a graph but the titles and addresses of its nodes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Those on the left, the entry's own, and those on the right.
    notes: Vec<Note>,
    on_left: usize,
    /// How many nodes are left out.
    more: usize,
}

/// Its view, or its finished markup. Nothing if the entry stands alone.
pub fn of(page: &Page, entry: &Entry) -> Value {
    let audit = page.audit;
    let linked = entry.depends_on.len() + entry.studies.len() + entry.dependents.len();
    if linked == 0 {
        return Value::none();
    }
    let of_entry = |ix: &EntryIndex| node(page, &audit.entries[*ix]);
    let studies = entry.studies.iter().map(|ix| &audit.studies[*ix]).map(|study| Node {
        title: study.judged_title(),
        path: address::study(&study.id),
        note: Note::Status(Status::of_study(study)),
    });
    let below: Vec<Node> = entry.depends_on.iter().map(of_entry).chain(studies).collect();
    let mut nodes = least_favourable(below, MOST_A_SIDE, |node| node.note.status().cloned());
    let on_left = nodes.len();
    nodes.push(node(page, entry));
    nodes.extend(least_favourable_entries(audit, &entry.dependents, MOST_A_SIDE).iter().map(of_entry));
    let texts: Vec<String> =
        nodes.iter().flat_map(|node| [shorten(node.title, LABEL), page.href(&node.path)]).collect();
    let more = linked + 1 - nodes.len();
    let shape = Shape { notes: nodes.into_iter().map(|node| node.note).collect(), on_left, more };
    if !page.has_built_in_templates() {
        return shape.view(&texts.into_iter().map(Value::from).collect::<Vec<_>>());
    }
    let (texts, mut html) = (Vec::from_iter(texts.iter().map(String::as_str)), String::with_capacity(1_000));
    page.writer.site.shared.graph_stencils.fill(page, &shape, &texts, |texts| shape.view(texts), &mut html);
    Value::safe_string(&html)
}

fn node<'a>(page: &Page, entry: &'a Entry) -> Node<'a> {
    let note =
        Status::of_entry(page.audit, entry).map_or_else(|| Note::Kind(shorten(&entry.kind, LABEL)), Note::Status);
    Node { title: &entry.title, path: address::entry(&entry.id), note }
}

impl Shape {
    /// `texts` has each node's label, then its address.
    fn view(&self, texts: &[Value]) -> Value {
        let lines = self.notes.iter().map(|note| note.lines().len()).max().unwrap_or(1);
        let row_height = ROW_HEIGHT + (lines - 1) * LINE_HEIGHT;
        let (below, above) = (0..self.on_left, self.on_left + 1..self.notes.len());
        let height = below.len().max(above.len()) * row_height;
        let centre = if below.is_empty() { 0 } else { COLUMN_WIDTH };
        let right = centre + if above.is_empty() { 0 } else { COLUMN_WIDTH };
        let placed = |node: usize, x: usize, y: usize| {
            let (note, lines) = (&self.notes[node], self.notes[node].lines());
            view! {
                x, y,
                growth: (lines.len() - 1) * LINE_HEIGHT,
                lines: list(lines.iter().enumerate(), |(n, text)| view! { text, drop: n * LINE_HEIGHT }),
                label: texts[2 * node],
                href: texts[2 * node + 1],
                shape: note.status().map_or("none", |status| status.shape),
                note: note.status().map_or_else(|| lines.concat(), Status::text),
                class: note.status().map_or("none", |status| status.class),
            }
        };
        let column = |nodes: std::ops::Range<usize>, x: usize| {
            let top = (height - nodes.len() * row_height + row_height) / 2;
            list(nodes.enumerate(), |(n, node)| placed(node, x, top + n * row_height))
        };
        view! {
            height,
            right,
            below: column(below, 0),
            centre: placed(self.on_left, centre, height / 2),
            above: column(above, right),
            more: self.more,
        }
    }
}

impl Note {
    fn status(&self) -> Option<&Status> {
        if let Self::Status(status) = self { Some(status) } else { None }
    }

    /// A status is never cut short, so it may take several lines.
    fn lines(&self) -> Vec<String> {
        let status = match self {
            Self::Status(status) => status,
            Self::Kind(kind) => return vec![kind.clone()],
        };
        let mut lines: Vec<String> = Vec::new();
        for phrase in status.phrases() {
            match lines.last_mut() {
                Some(line) if line.len() + 2 + phrase.len() <= NOTE => line.extend([", ", phrase]),
                _ => lines.push(phrase.into()),
            }
        }
        lines
    }
}
