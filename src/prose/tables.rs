//! Where the cells of Markdown tables end, which must be known before maths is lifted out of them.

use std::ops::Range;

/// The bars of each row that has just as many cells as its table has columns. None of them can be in a formula.
pub(super) fn cell_borders(text: &str) -> Vec<Range<usize>> {
    let (mut borders, mut columns) = (Vec::new(), None);
    if !text.contains('|') {
        return borders;
    }
    let (mut start, mut above) = (0, (0, ""));
    for line in text.split_inclusive('\n') {
        let row = content(line);
        if row.is_empty() {
            columns = None;
        } else if columns.is_some() {
            borders.extend(borders_of((start, line), columns));
        } else if row.contains('|') && row.contains('-') && row.chars().all(|c| "|-: \t".contains(c)) {
            columns = Some(count_cells(row));
            borders.extend(borders_of(above, columns));
        }
        above = (start, line);
        start += line.len();
    }
    borders
}

fn content(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>']).trim_end()
}

fn bars(line: &str) -> impl Iterator<Item = usize> {
    line.match_indices('|').map(|(at, _)| at).filter(|at| !line[..*at].ends_with('\\'))
}

fn count_cells(row: &str) -> usize {
    1 + bars(row).filter(|at| *at > 0 && at + 1 < row.len()).count()
}

fn borders_of((start, line): (usize, &str), columns: Option<usize>) -> impl Iterator<Item = Range<usize>> {
    let fits = columns == Some(count_cells(content(line)));
    bars(line).filter(move |_| fits).map(move |at| start + at..start + at + 1)
}
