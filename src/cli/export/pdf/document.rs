//! The little that is read from a browser's PDF: where its links lead.
//!
//! It knows the plain form that Chromium writes. Of any other it says nothing, and the contents then have no page numbers.

use std::collections::BTreeMap;

use memchr::memmem;

use crate::prose::percent_decoded;

pub struct Document<'a> {
    bytes: &'a [u8],
    /// Where each object starts, by its number.
    offsets: Vec<usize>,
    trailer: &'a str,
}

impl<'a> Document<'a> {
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let end = str::from_utf8(&bytes[memmem::rfind(bytes, b"startxref")?..]).ok()?;
        let table = str::from_utf8(bytes.get(end.split_whitespace().nth(1)?.parse::<usize>().ok()?..)?).ok()?;
        let (table, trailer) = table.strip_prefix("xref\n0 ")?.split_once("trailer")?;
        let offsets: Vec<usize> =
            table.lines().skip(1).map(|line| line.split(' ').next()?.parse().ok()).collect::<Option<_>>()?;
        Some(Self { bytes, offsets, trailer })
    }

    /// For each id that a link leads to, its page, counted from 1.
    pub fn pages_of_destinations(&self) -> Option<BTreeMap<String, usize>> {
        let catalogue = self.object(number_after(self.trailer, "/Root ")?)?;
        let pages = self.pages(number_after(catalogue, "/Pages ")?)?;
        let destinations = self.object(number_after(catalogue, "/Dests ")?)?.split_once("<<")?.1;
        let destination = |entry: &str| {
            let (name, place) = entry.trim_start().strip_prefix('/')?.split_once(" [")?;
            // A name escapes with `#` what an address has already escaped with `%`.
            Some((percent_decoded(&percent_decoded(&name.replace('#', "%"))), *pages.get(&number_after(place, "")?)?))
        };
        Some(destinations.lines().filter_map(destination).collect())
    }

    /// The page that each page's object is.
    fn pages(&self, root: usize) -> Option<BTreeMap<usize, usize>> {
        let (mut pages, mut stack) = (BTreeMap::new(), vec![root]);
        // A tree has no more nodes than the file has objects.
        for _ in &self.offsets {
            let Some(number) = stack.pop() else { return Some(pages) };
            match self.object(number)?.split_once("/Kids [") {
                Some((_, kids)) => {
                    let kids = kids.split_once(']')?.0.split_terminator('R').map(|kid| number_after(kid, ""));
                    stack.extend(kids.rev().collect::<Option<Vec<_>>>()?);
                }
                None => drop(pages.insert(number, pages.len() + 1)),
            }
        }
        None
    }

    fn object(&self, number: usize) -> Option<&'a str> {
        let rest = self.bytes.get(*self.offsets.get(number)?..)?;
        str::from_utf8(&rest[..memmem::find(rest, b"\nendobj")?]).ok()
    }
}

fn number_after(text: &str, key: &str) -> Option<usize> {
    text.split_once(key)?.1.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::accidents;
    use super::*;

    fn pdf() -> Vec<u8> {
        let objects = [
            "<</Title (/Dests 1 0 R)\n/CreationDate (D:20260105090000+00'00')\n/ModDate (D:20260105090000+00'00')>>",
            "<</Type /Page>>",
            "<</Type /Page>>",
            "<</Type /Page>>",
            "<</Type /Pages\n/Kids [4 0 R 2 0 R]>>",
            "<</Type /Pages\n/Kids [5 0 R 3 0 R]>>",
            "<</entry#2F#25C3#25A9:b [2 0 R /XYZ 6 792 0]\n/last [3 0 R /XYZ 6 792 0]>>",
            "<</Type /Catalog\n/Pages 6 0 R\n/Dests 7 0 R>>",
        ];
        let (mut text, mut table) = ("%PDF-1.4\n".to_owned(), "xref\n0 9\n0000000000 65535 f \n".to_owned());
        for (number, object) in (1..).zip(objects) {
            table += &format!("{:010} 00000 n \n", text.len());
            text += &format!("{number} 0 obj\n{object}\nendobj\n");
        }
        format!("{text}{table}trailer\n<</Root 8 0 R>>\nstartxref\n{}\n%%EOF\n", text.len()).into_bytes()
    }

    #[test]
    fn pages_are_counted_in_the_order_of_their_tree_and_dates_go_without_moving_anything() {
        let mut pdf = pdf();
        accidents::remove(&mut pdf);
        assert!(!String::from_utf8_lossy(&pdf).contains("2026"));
        let pages = Document::open(&pdf).unwrap().pages_of_destinations().unwrap();
        assert_eq!(pages, BTreeMap::from([("entry/é:b".into(), 2), ("last".into(), 3)]));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_damaged_file_gives_no_page_that_it_lacks(at in 0..pdf().len(), byte in prop::sample::select(&b"0256 R\n\xff"[..])) {
            let mut pdf = pdf();
            pdf[at] = byte;
            accidents::remove(&mut pdf);
            let pages = Document::open(&pdf).and_then(|document| document.pages_of_destinations());
            prop_assert!(pages.unwrap_or_default().values().all(|page| (1..=4).contains(page)));
        }
    }
}
