//! Rows that describe the columns and would be counted as data. Separated text and workbooks share these tests.

use super::columns::{is_number, is_word};

/// How many rows below the header are enough to tell what its columns hold.
pub const TOP_ROWS: usize = 20;
pub const NO_HEADER: &str = "the first row looks like data, not like a header";
pub const ONE_HEADER: &str = "keep only the first header when joining files";
pub const SECOND_HEADER: &str = "looks like units or a second level of the header";
pub const FLATTEN: &str =
    "give each column one name in one row, such as `time_ms` or `x_mean`; if the row is data, move it further down";

/// Units and summaries, in lower case. None of them is a likely note in place of a result.
const LABELS: &str = "% ° °c °f s sec seconds ms µs μs us ns min minutes h hr hours days years m km cm mm µm μm nm \
                      g kg mg l ml hz khz mhz ghz v mv w kw j kwh pa kpa mmhg bpm db bytes kb mb gb kib mib gib \
                      usd eur mean median max sum std sd sem var count";

/// Whether a row has the header's names, in any order. Numbers alone could be data.
pub fn repeats_header<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    row: impl Iterator<Item = &'a str> + Clone,
) -> bool {
    let first = row.clone().next();
    if !names.clone().any(|name| Some(name) == first) {
        return false;
    }
    let mut names: Vec<&str> = names.collect();
    let mut row: Vec<&str> = row.take(names.len()).collect();
    names.sort_unstable();
    row.sort_unstable();
    names == row && !names.iter().all(|name| is_number(name))
}

/// Whether the first of the top rows belongs to the header. Each row has a cell for each name.
pub fn continues_header(first_name: &str, top: &[Vec<&str>]) -> bool {
    let [first, below @ ..] = top else { return false };
    first_name.is_empty() && is_column_level(first, below) || is_row_of_labels(first, below)
}

/// Below an unnamed index, pandas writes a further level without a row name, or above a row with only the index's name.
fn is_column_level(first: &[&str], below: &[Vec<&str>]) -> bool {
    let [row_name, cells @ ..] = first else { return false };
    if row_name.is_empty() {
        return cells.iter().any(|cell| !cell.is_empty());
    }
    let names_index = |row: &Vec<&str>| is_word(row[0]) && row[1..].iter().all(|cell| cell.is_empty());
    let is_one_key = cells.len() > 1 && cells.iter().all(|cell| !cell.is_empty() && *cell == cells[0]);
    let are_words = (1..first.len()).all(|column| is_word_over_numbers(first, below, column));
    below.first().is_some_and(names_index) && (is_one_key || are_words)
}

/// A word such as `crashed` above numbers is a result, so only the usual spellings of units and summaries count.
fn is_row_of_labels(first: &[&str], below: &[Vec<&str>]) -> bool {
    let is_labelled = |column: usize| is_word_over_numbers(first, below, column) && is_label(first[column]);
    !first.iter().any(|cell| is_number(cell)) && (0..first.len()).any(is_labelled)
}

fn is_word_over_numbers(first: &[&str], below: &[Vec<&str>], column: usize) -> bool {
    is_word(first[column]) && below.iter().any(|row| is_number(row[column]))
}

fn is_label(word: &str) -> bool {
    let word = word.to_lowercase();
    let is_listed = |part: &str| LABELS.split(' ').any(|label| label == part);
    word.trim_matches(['(', ')', '[', ']']).split('/').any(is_listed)
}
