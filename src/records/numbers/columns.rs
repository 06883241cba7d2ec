//! The numbers in a source's tables, each with the header of its column.

use super::{Printed, printed};

const SEPARATORS: [char; 5] = ['\t', '|', ';', '&', ','];

struct Header<'a> {
    separator: char,
    names: Vec<&'a str>,
}

/// Calls `found` for each cell that holds one number and nothing else.
pub(super) fn for_each_number(source: &str, mut found: impl FnMut(&str, &Printed)) {
    let mut header: Option<Header> = None;
    // A blank line may be followed by more rows, or by another table.
    let mut is_after_blank = false;
    for line in source.lines() {
        if std::mem::replace(&mut is_after_blank, line.trim().is_empty())
            && let Some(next) = Header::of(line)
        {
            header = Some(next);
            continue;
        }
        let row = header.as_ref().map(|header| (header, cells(line, header.separator)));
        match row.filter(|(header, row)| header.names.len() == row.len()) {
            Some((header, row)) => {
                let numbers = header.names.iter().zip(row).filter_map(|(name, cell)| Some((name, only_number(cell)?)));
                numbers.for_each(|(name, number)| found(name, &number));
            }
            None => header = Header::of(line).or(header),
        }
    }
}

impl<'a> Header<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let separator = SEPARATORS.into_iter().find(|separator| line.contains(*separator))?;
        let names = cells(line, separator);
        // A comment and a line of JSON have commas too.
        let is_header = !line.starts_with("# ")
            && !line.contains("\":")
            && names.iter().filter(|name| !name.is_empty()).count() > 1
            && names.iter().all(|name| only_number(name).is_none());
        is_header.then_some(Self { separator, names })
    }
}

fn cells(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let is_border = |c: char| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    };
    line.split(is_border).map(|cell| cell.trim_matches(|c: char| c.is_whitespace() || "\"*$`\\".contains(c))).collect()
}

fn only_number(cell: &str) -> Option<Printed<'_>> {
    let number = printed(cell, true).next()?;
    (cell.trim_start_matches(['<', '>', ' ']) == number.text).then_some(number)
}
