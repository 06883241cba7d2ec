//! Which words of a changed passage are the changed ones.

use similar::{Algorithm, DiffTag};

use crate::diff::DiffLine;

/// Past this many words between the first change and the last, a passage is shown by its lines alone.
const WORD_LIMIT: usize = 4000;

/// A stretch of a line, and whether it is changed.
pub type LinePart<'a> = (&'a str, bool);

/// For each line of a hunk, its stretches. A line that has no counterpart on the other side has none.
pub fn stretches(hunk: &[DiffLine]) -> Vec<Vec<LinePart<'_>>> {
    let mut all = Vec::with_capacity(hunk.len());
    for passage in hunk.chunk_by(|a, b| (a.sign == ' ') == (b.sign == ' ')) {
        let side = |sign| {
            let lines = passage.iter().enumerate().filter(move |(_, line)| line.sign == sign);
            let words = lines.flat_map(|(at, line)| words(&line.text).map(move |word| (at, word)));
            words.unzip::<_, _, Vec<usize>, Vec<&str>>()
        };
        let ((old_lines, old), (new_lines, new)) = (side('-'), side('+'));
        let mut marked = vec![Vec::new(); passage.len()];
        if !old.is_empty() && !new.is_empty() && words_to_compare(&old, &new) <= WORD_LIMIT {
            for (tag, before, after) in
                similar::capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|op| op.as_tag_tuple())
            {
                let words = before.map(|at| (old_lines[at], old[at])).chain(after.map(|at| (new_lines[at], new[at])));
                words.for_each(|(line, word)| marked[line].push((word.len(), tag != DiffTag::Equal)));
            }
        }
        all.extend(passage.iter().zip(marked).map(|(line, words)| joined(&line.text, &words)));
    }
    all
}

/// How many words the two sides have, without those that both start or end with.
fn words_to_compare(old: &[&str], new: &[&str]) -> usize {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    old.len() + new.len() - 2 * (start + end)
}

/// Words and numbers, and each other character by itself.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let length = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()).max(first.len_utf8());
        let word;
        (word, rest) = rest.split_at(length);
        Some(word)
    })
}

/// `words` has the length of each word, and whether it is changed.
fn joined<'a>(text: &'a str, words: &[(usize, bool)]) -> Vec<LinePart<'a>> {
    let mut rest = text;
    let stretch = |alike: &[(usize, bool)]| {
        let stretch;
        (stretch, rest) = rest.split_at(alike.iter().map(|(length, _)| length).sum());
        (stretch, alike[0].1)
    };
    words.chunk_by(|a, b| a.1 == b.1).map(stretch).collect()
}
