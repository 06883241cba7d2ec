//! Following cited lines from one commit to another, in the text where they were typed.

use std::ops::Range;
use std::sync::Arc;

use similar::DiffOp;

use crate::diff;
use crate::git::{Citation, Lines, ObjectId, PinnedFile, Repo};
use crate::memo::Memo;

/// A repository's pin, before and after.
pub struct Move<'a> {
    repo: &'a Repo,
    from: ObjectId,
    to: ObjectId,
    steps: Memo<String, Arc<[DiffOp]>>,
}

impl<'a> Move<'a> {
    pub fn new(repo: &'a Repo, from: ObjectId, to: ObjectId) -> Self {
        Self { repo, from, to, steps: Memo::default() }
    }

    /// Where the cited lines are now. A range whose text changed stays as it is, and makes the flag true.
    fn lines(&self, old: &PinnedFile, new: &PinnedFile, cited: &Lines) -> (Lines, bool) {
        let lines_of = |file| PinnedFile::source(file).map(|source| source.text.lines().collect()).unwrap_or_default();
        let (before, after): (Vec<&str>, Vec<&str>) = (lines_of(old), lines_of(new));
        let steps = self.steps.get(&old.path, || diff::steps(&before, &after).into());
        let start = |&(first, last): &(u32, u32)| {
            let range = first as usize - 1..last as usize;
            let passage = before.get(range.clone())?;
            let kept = steps.iter().find_map(|step| match *step {
                DiffOp::Equal { old_index, new_index, len }
                    if old_index <= range.start && range.end <= old_index + len =>
                {
                    Some(new_index + range.start - old_index)
                }
                _ => None,
            });
            // A block that jumped over other lines is no step of a diff. It is known if its text stands only once.
            let sole = |lines: &[&str]| {
                let mut places = lines.windows(passage.len()).enumerate().filter(|(_, window)| *window == passage);
                places.next().filter(|_| places.next().is_none()).map(|(place, _)| place)
            };
            kept.or_else(|| sole(&before).and(sole(&after))).map(|start| start as u32 + 1)
        };
        let starts: Vec<Option<u32>> = cited.0.iter().map(start).collect();
        let moved =
            |(range, start): (&(u32, u32), &Option<u32>)| start.map_or(*range, |at| (at, at + range.1 - range.0));
        (Lines(cited.0.iter().zip(&starts).map(moved).collect()), starts.contains(&None))
    }
}

/// Bytes of a text, and the line numbers to put in their place.
pub type Edit = (Range<usize>, String);

/// The edits that make a text's citations follow the move; and, by line, what became of each that moved or changed.
/// `bare` says where a `file` starts whose repository is named apart from it.
pub fn follow(text: &str, bare: &[usize], moved: &Move) -> (Vec<Edit>, Vec<(usize, String)>) {
    let (mut edits, mut notes, mut offset) = (Vec::new(), Vec::new(), 0);
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let here = bare.iter().filter_map(|at| at.checked_sub(offset)).filter(|at| *at < line.len());
        for (citation, place) in citations(line, here, moved) {
            let Ok(old) = moved.repo.file(moved.from, &citation.path) else { continue };
            let Ok(new) = moved.repo.file(moved.to, &citation.path) else {
                notes.push((number, format!("{citation} is gone")));
                continue;
            };
            if old.content.sha256_line_ends_aside() == new.content.sha256_line_ends_aside() {
                continue;
            }
            let (lines, changed) = moved.lines(&old, &new, &citation.lines);
            if lines != citation.lines {
                edits.push((offset + place.start..offset + place.end, lines.to_string()));
                notes.push((number, format!("{citation} moved to {lines}")));
            }
            if changed || lines.is_whole() {
                let (from, to) = (moved.from.short(), moved.to.short());
                notes.push((number, format!("{citation} changed: read it again (`git diff {from} {to}`)")));
            }
        }
        offset += line.len();
    }
    notes.dedup();
    (edits, notes)
}

/// The text with these edits. Of two that overlap, the first is made.
pub fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(place, _)| place.start);
    let (mut new_text, mut done) = (String::new(), 0);
    for (place, lines) in edits {
        if place.start >= done {
            new_text.extend([&text[done..place.start], &lines]);
            done = place.end;
        }
    }
    new_text + &text[done..]
}

/// What a text with escapes such as `\u00e9` stands for. TOML has them from JSON.
fn unescaped(text: &str) -> Option<String> {
    serde_json::from_str(&format!("\"{text}\"")).ok()
}

/// Each citation without `@REV` of a file that the old commit has, and where its line numbers are spelled.
fn citations(line: &str, bare: impl Iterator<Item = usize>, moved: &Move) -> Vec<(Citation, Range<usize>)> {
    const LONGEST: usize = 1024;
    let name = moved.repo.name.as_str();
    let is_inside_a_word = |at: usize| line[..at].ends_with(|c: char| c.is_alphanumeric() || "/\\._-".contains(c));
    let starts = line.match_indices(name).map(|(at, _)| at).filter(|at| !is_inside_a_word(*at));
    let read = |(start, prefix): (usize, &str)| {
        let rest = &line[start..line.floor_char_boundary(start + LONGEST)];
        let rest = &rest[..rest.find(['"', '`', '\n']).unwrap_or(rest.len())];
        let parse = |text: &str| {
            let citation = Citation::parse(&format!("{prefix}{text}"), |first| first == name)
                .ok()
                .filter(|cited| cited.repo == name)?;
            (citation.rev.is_some() || moved.repo.find(moved.from, &citation.path).is_some()).then_some(citation)
        };
        let parse = |text: &str| parse(text).or_else(|| parse(&unescaped(text)?));
        // It fills its string or code span, or else it ends where a word does.
        let ends = rest.match_indices([' ', '\'', ';', ')']).map(|(at, _)| at);
        let mut texts =
            std::iter::once(rest.len()).chain(ends).map(|end| rest[..end].trim_end_matches([',', '.', ' ']));
        let is_one = |text: &&str| !text.contains('@') || !text.contains([' ', '\'']);
        let (text, citation) = texts.find_map(|text| Some(text).filter(is_one).zip(parse(text)))?;
        let text = text.trim_end_matches('@');
        let numbers = text.rfind(':').filter(|_| !citation.lines.is_whole()).map_or(text.len(), |colon| colon + 1);
        citation.rev.is_none().then(|| (citation, start + numbers..start + text.len()))
    };
    let prefix = format!("{name}/");
    bare.map(|at| (at, prefix.as_str())).chain(starts.map(|at| (at, ""))).filter_map(read).collect()
}
