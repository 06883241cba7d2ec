//! The pages for a difference that is too long for the page that shows it.

use crate::diff::{Diff, DiffLine};
use crate::site::address;
use crate::site::page::{Page, Writer, Written, list, view};
use crate::site::paging::Paging;
use crate::site::views::records;

/// A longer line goes on under the same number.
const LONGEST_LINE: usize = 20_000;

/// A diff on a page that shows `count` diffs, and the address of the pages that show it whole.
pub struct WholeDiff<'a> {
    pub diff: &'a Diff,
    pub count: usize,
    pub stem: String,
}

impl WholeDiff<'_> {
    /// Empty if it fits where it is shown.
    pub fn href(&self, page: &Page) -> String {
        if records::is_cut(self.diff, self.count) { page.href(&address::part(&self.stem, 0)) } else { String::new() }
    }

    /// `name` is the document's, and `back` the path of the page that shows the start of the diff.
    pub fn write(&self, writer: Writer, name: &str, back: &str) -> Written {
        if !records::is_cut(self.diff, self.count) {
            return Ok(());
        }
        let mut lines: Vec<(usize, DiffLine)> = Vec::new();
        for (number, hunk) in self.diff.hunks.iter().enumerate() {
            lines.extend(hunk.iter().flat_map(pieces).map(|piece| (number, piece)));
        }
        let paging = Paging::new(&self.stem, lines.iter().map(|(_, line)| records::diff_line_size(line)));
        paging.write(writer, "diff.html", |page, range, pager| {
            let hunks = list(lines[range].chunk_by(|a, b| a.0 == b.0), |hunk| {
                records::hunk(&hunk.iter().map(|(_, line)| line.clone()).collect::<Vec<_>>(), hunk.len())
            });
            view! { name, pager, back: page.href(back), diff: view! { hunks, more: 0, appends_only: false } }
        })
    }
}

fn pieces(line: &DiffLine) -> Vec<DiffLine> {
    let (mut rest, mut pieces) = (line.text.as_str(), Vec::new());
    while pieces.is_empty() || !rest.is_empty() {
        let (text, after) = rest.split_at(rest.floor_char_boundary(LONGEST_LINE));
        pieces.push(DiffLine { sign: line.sign, number: line.number, text: text.to_owned() });
        rest = after;
    }
    pieces
}
