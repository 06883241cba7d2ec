//! How an amendment changed the words of the frozen documents.

use std::collections::{BTreeMap, BTreeSet};

use super::model::Rewording;
use crate::diff::Diff;
use crate::git::{Excerpt, Lines, ObjectId};

/// Pairs the documents that changed by their paths. If one is left on each side, it was renamed or replaced.
pub fn between(before: &[Excerpt], after: &[Excerpt]) -> Vec<Rewording> {
    let mut dropped: BTreeMap<String, Vec<&Excerpt>> = BTreeMap::new();
    for old in missing_from(after, before).into_iter().rev() {
        dropped.entry(old.file.name()).or_default().push(old);
    }
    let (mut pairs, mut added) = (Vec::new(), Vec::new());
    for new in missing_from(before, after) {
        match dropped.get_mut(&new.file.name()).and_then(Vec::pop) {
            Some(old) => pairs.push((old, new)),
            None => added.push(new),
        }
    }
    if let ([old], [new]) = (&Vec::from_iter(dropped.into_values().flatten())[..], &added[..]) {
        pairs.push((*old, *new));
    }
    pairs.into_iter().filter_map(|(old, new)| rewording(old, new)).collect()
}

/// The `documents` that `others` lack, or freeze with other content.
fn missing_from<'a>(others: &[Excerpt], documents: &'a [Excerpt]) -> Vec<&'a Excerpt> {
    fn key(excerpt: &Excerpt) -> (String, ObjectId, &Lines) {
        (excerpt.file.name(), excerpt.file.blob, &excerpt.lines)
    }
    let others: BTreeSet<_> = others.iter().map(key).collect();
    documents.iter().filter(|document| !others.contains(&key(document))).collect()
}

/// Only the frozen lines are compared, because the rest of a file may be private.
fn rewording(before: &Excerpt, after: &Excerpt) -> Option<Rewording> {
    let text = |excerpt: &Excerpt| excerpt.file.passages(&excerpt.lines).ok().map(|passages| passages.join("\n"));
    let mut diff = Diff::between(&text(before)?, &text(after)?);
    let (old_numbers, new_numbers) = (line_numbers(before), line_numbers(after));
    for line in diff.hunks.iter_mut().flatten() {
        let numbers = if line.sign == '-' { &old_numbers } else { &new_numbers };
        line.number = numbers.get(line.number - 1).copied().unwrap_or(line.number);
    }
    (!diff.hunks.is_empty()).then(|| Rewording { before: before.clone(), after: after.clone(), diff })
}

/// Each frozen line's number in its file; none if the whole file is frozen.
fn line_numbers(excerpt: &Excerpt) -> Vec<usize> {
    excerpt.lines.0.iter().flat_map(|(first, last)| *first as usize..=*last as usize).collect()
}
