//! What differs between two prints of one page. It is overwritten in place, so every object stays where the file's
//! table says it is.

use std::collections::BTreeSet;

use memchr::memmem;

pub fn remove(pdf: &mut [u8]) {
    remove_dates(pdf);
    renumber_nodes(pdf);
}

/// Spaces stand for the time of printing.
fn remove_dates(pdf: &mut [u8]) {
    let first_object = memmem::find(pdf, b"\nendobj").unwrap_or(0);
    let information = &mut pdf[..first_object];
    for key in ["\n/CreationDate (D:", "\n/ModDate (D:"] {
        let start = memmem::find(information, key.as_bytes());
        if let Some((start, length)) = start.and_then(|at| Some((at, memchr::memchr(b')', &information[at..])?))) {
            information[start + 1..=start + length].fill(b' ');
        }
    }
}

/// A table's headers are named by the browser's numbers for its nodes, which skip more or less as the page loads.
/// Each gets its rank instead, so that the sorted index of those names stays sorted.
fn renumber_nodes(pdf: &mut [u8]) {
    const KEYS: [&str; 4] = ["/ID ", "/Headers [", "/Limits [", "/Names ["];
    const OPENING: &[u8] = b"(node";
    const DIGITS: usize = 8;
    let names_nodes =
        |line: &[u8]| KEYS.iter().any(|key| line.strip_prefix(b"<<").unwrap_or(line).starts_with(key.as_bytes()));
    let mut numbers: Vec<&mut [u8]> = Vec::new();
    for mut rest in pdf.split_mut(|byte| *byte == b'\n').filter(|line| names_nodes(line)) {
        while let Some((number, after)) =
            memmem::find(rest, OPENING).and_then(|at| rest[at + OPENING.len()..].split_at_mut_checked(DIGITS))
        {
            numbers.extend(Some(number).filter(|number| number.iter().all(u8::is_ascii_digit)));
            rest = after;
        }
    }
    let ranked = Vec::from_iter(numbers.iter().map(|number| number.to_vec()).collect::<BTreeSet<_>>());
    for number in numbers {
        let rank = ranked.partition_point(|other| other[..] < *number);
        number.copy_from_slice(format!("{rank:0DIGITS$}").as_bytes());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn nodes_are_numbered_by_rank_and_a_title_that_looks_like_one_is_kept() {
        let print = |[a, b]: [u32; 2]| {
            format!(
                "<</Title (node00000407)>>\n/ID (node{b:08})>>\n/Headers [(node{b:08}) (node{a:08})]>>\n\
                 <</Limits [(node{a:08}) (node{b:08})]\n/Names [(node{a:08}) 7 0 R (node{b:08}) 8 0 R (node1"
            )
        };
        for numbers in [[398, 407], [407, 1200]] {
            let mut pdf = print(numbers).into_bytes();
            super::remove(&mut pdf);
            assert_eq!(String::from_utf8(pdf).unwrap(), print([0, 1]));
        }
    }
}
