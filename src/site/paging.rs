//! Long lists, cut into pages by the bytes that their items will take.

use std::ops::Range;
use std::sync::OnceLock;

use tera::Value;

use super::page::{Page, Writer, Written, for_each, list, view};
use super::{address, search};

/// The estimated size of a page. It leaves room for text that grows when it is escaped.
const PAGE_BYTES: usize = 450_000;

pub struct Paging {
    stem: String,
    /// There is always one, even of an empty list.
    parts: Vec<Range<usize>>,
}

impl Paging {
    /// `sizes` estimates the markup of each item.
    pub fn new(stem: &str, sizes: impl IntoIterator<Item = usize>) -> Self {
        let (mut parts, mut part, mut filled) = (Vec::new(), 0..0, 0);
        for size in sizes {
            if filled > 0 && filled + size > PAGE_BYTES {
                parts.push(part.clone());
                (part.start, filled) = (part.end, 0);
            }
            part.end += 1;
            filled += size;
        }
        parts.push(part);
        Self { stem: stem.into(), parts }
    }

    /// The path of the page that holds an item.
    pub fn path_of(&self, item: usize) -> String {
        address::part(&self.stem, self.parts.partition_point(|part| part.end <= item).min(self.parts.len() - 1))
    }

    /// Writes each page. `view` gets its items and its pager.
    pub fn write(
        &self,
        writer: Writer,
        template: &str,
        view: impl Fn(&Page, Range<usize>, Value) -> Value + Sync,
    ) -> Written {
        let numbers: Vec<usize> = (0..self.parts.len()).collect();
        for_each(0..numbers.len(), |at| self.write_page(writer, template, &view, &numbers, at))
    }

    /// As `write`, for a list with a filter. Each page of several also becomes a shard, `search/STEM-N.js`,
    /// from which the filter on any of them reads the whole list.
    pub fn write_for_filter(
        &self,
        writer: Writer,
        template: &str,
        view: impl Fn(&Page, Range<usize>, Value) -> Value + Sync,
    ) -> Written {
        let count = self.parts.len();
        if count == 1 {
            return self.write(writer, template, view);
        }
        let numbers: Vec<usize> = (0..count).collect();
        for_each(0..count, |at| {
            let html = OnceLock::new();
            let keep_a_copy = |path: &str, bytes: &[u8]| {
                html.get_or_init(|| String::from_utf8_lossy(bytes).into_owned());
                (writer.sink)(path, bytes)
            };
            self.write_page(Writer { sink: &keep_a_copy, ..writer }, template, &view, &numbers, at)?;
            let data = serde_json::json!({ "count": count, "html": html.get() });
            search::write_shard(writer, &format!("{}-{}", self.stem, at + 1), &data).map(drop)
        })
    }

    fn write_page(
        &self,
        writer: Writer,
        template: &str,
        view: &impl Fn(&Page, Range<usize>, Value) -> Value,
        numbers: &[usize],
        at: usize,
    ) -> Written {
        let mut page = writer.page(address::part(&self.stem, at));
        if at > 0 {
            // A filter shows items of several pages together, and their footnotes must not share an id.
            page.scope = format!("p{at}");
        }
        let view = view(&page, self.parts[at].clone(), pager(&page, &self.stem, numbers, at));
        page.write(template, view)
    }
}

/// Links to the first, the last and the nearest of the `parts` that exist; nothing if there is only one.
pub fn pager(page: &Page, stem: &str, parts: &[usize], at: usize) -> Value {
    if parts.len() < 2 {
        return Value::none();
    }
    let mut shown: Vec<usize> = (at.saturating_sub(4)..parts.len().min(at + 5)).collect();
    shown.insert(0, 0);
    shown.push(parts.len() - 1);
    shown.dedup();
    let link = |n: usize| view! { number: n + 1, href: page.href(&address::part(stem, parts[n])), current: n == at };
    view! { number: at + 1, count: parts.len(), links: list(shown, link) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_fill_up_and_an_oversized_item_stands_alone() {
        let half = PAGE_BYTES / 2;
        let paging = Paging::new("ledger", [half, half, 1, PAGE_BYTES * 2, 1]);
        assert_eq!(paging.parts, [0..2, 2..3, 3..4, 4..5]);
        assert_eq!([1, 2].map(|item| paging.path_of(item)), ["ledger.html", "ledger~2.html"]);
        assert_eq!(Paging::new("ledger", []).path_of(0), "ledger.html");
    }
}
