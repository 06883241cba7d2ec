//! What changed between two texts.

use std::ops::Range;

use similar::{Algorithm, DiffOp, DiffTag};

const CONTEXT: usize = 2;

/// The changed stretches between two texts, with a little context.
#[derive(Clone, Debug, Default)]
pub struct Diff {
    pub hunks: Vec<Vec<DiffLine>>,
    /// The new text is the old one and then more.
    pub appends_only: bool,
}

#[derive(Clone, Debug)]
pub struct DiffLine {
    /// `+`, `-` or a space.
    pub sign: char,
    /// In the old text for a removed line, otherwise in the new.
    pub number: usize,
    pub text: String,
}

/// The steps from one list of lines to another. No clock bounds the search, so they are the same on any machine.
pub fn steps(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    similar::capture_diff_slices(Algorithm::Patience, old, new)
}

impl Diff {
    /// Whether every old line stands as it was. Nothing is known of files that cannot be compared.
    pub fn only_adds(&self) -> bool {
        !self.hunks.is_empty() && self.hunks.iter().flatten().all(|line| line.sign != '-')
    }

    pub fn between(old: &str, new: &str) -> Self {
        Self::around(old, new, &[])
    }

    /// Only the changes to these lines of the old text, counted from 1, with no other line as context.
    /// No range at all is the whole text.
    pub fn around(old: &str, new: &str, ranges: &[(u32, u32)]) -> Self {
        let (old_lines, new_lines): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
        let is_wanted =
            |line: usize| ranges.is_empty() || ranges.iter().any(|(a, b)| (*a..=*b).contains(&(line as u32 + 1)));
        let mut hunks = Vec::new();
        for group in similar::group_diff_ops(steps(&old_lines, &new_lines), CONTEXT) {
            let mut hunk = Vec::new();
            for (tag, before, after) in group.iter().map(DiffOp::as_tag_tuple) {
                let line =
                    |sign, lines: &[&str], at: usize| DiffLine { sign, number: at + 1, text: lines[at].to_owned() };
                let wanted = |range: &Range<usize>| range.clone().filter(|at| is_wanted(*at));
                if tag == DiffTag::Equal {
                    hunk.extend(wanted(&before).map(|at| line(' ', &new_lines, at - before.start + after.start)));
                    continue;
                }
                hunk.extend(wanted(&before).map(|at| line('-', &old_lines, at)));
                let inside = is_wanted(before.start.saturating_sub(1)) && is_wanted(before.start);
                if inside || wanted(&before).next().is_some() {
                    hunk.extend(after.map(|at| line('+', &new_lines, at)));
                }
            }
            if hunk.iter().any(|line| line.sign != ' ') {
                hunks.push(hunk);
            }
        }
        Self { hunks, appends_only: new_lines.len() > old_lines.len() && new_lines.starts_with(&old_lines) }
    }
}
