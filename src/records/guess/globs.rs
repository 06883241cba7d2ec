//! A few globs that stand for a chosen set of paths, so that settings stay short and take in files still to come.

use std::collections::{BTreeMap, BTreeSet};

use crate::text::folder_and_name;

/// A path as a glob that matches only itself.
pub fn literal(path: &str) -> String {
    path.chars().map(|c| if "*?[]{}".contains(c) { format!("[{c}]") } else { c.to_string() }).collect()
}

fn ending(path: &str) -> &str {
    folder_and_name(path).1.rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// Globs that match all of `chosen` and no other of `all`, folder by folder. Each comes with its paths.
pub fn by_folder<'a>(chosen: &BTreeSet<&'a str>, all: &[&'a str]) -> Vec<(String, Vec<&'a str>)> {
    let mut groups: BTreeMap<(&str, &str), [Vec<&str>; 2]> = BTreeMap::new();
    for path in all {
        let [inside, outside] = groups.entry((folder_and_name(path).0, ending(path))).or_default();
        if chosen.contains(path) { inside } else { outside }.push(*path);
    }
    let mut globs = Vec::new();
    for ((_, ending), [inside, outside]) in groups {
        let mut by_start: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for path in inside {
            by_start.entry(shortest_start(path, &outside)).or_default().push(path);
        }
        globs.extend(by_start.into_iter().map(|(start, paths)| match paths[..] {
            [path] => (literal(path), paths),
            _ => (format!("{}*.{}", literal(start), literal(ending)), paths),
        }));
    }
    globs
}

/// The folder, or the folder and the first words of the name, whichever first tells a path from the others.
fn shortest_start<'a>(path: &'a str, others: &[&str]) -> &'a str {
    let folder = folder_and_name(path).0.len();
    let word_ends = path[folder..].match_indices(['_', '-', ' ']).map(|(at, _)| folder + at + 1);
    let mut starts = std::iter::once(folder).chain(word_ends).map(|end| &path[..end]);
    starts.find(|start| !others.iter().any(|other| other.starts_with(start))).unwrap_or(path)
}

/// Globs over whole folders that match all of `chosen`, and the other paths that they match too.
pub fn with_exceptions<'a>(chosen: &BTreeSet<&'a str>, all: &[&'a str]) -> (Vec<String>, Vec<String>) {
    let mut by_ending: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    all.iter().for_each(|path| by_ending.entry(ending(path)).or_default().push(path));
    let (mut globs, mut exceptions) = (Vec::new(), Vec::new());
    for (ending, paths) in by_ending {
        let mut folders = vec![("", paths)];
        while let Some((folder, paths)) = folders.pop() {
            let (inside, outside): (Vec<&str>, Vec<&str>) = paths.iter().partition(|path| chosen.contains(*path));
            if inside.is_empty() {
                continue;
            }
            if !folder.is_empty() && 4 * outside.len() <= inside.len() {
                globs.push(format!("{}**/*.{}", literal(folder), literal(ending)));
                exceptions.extend(outside.into_iter().map(literal));
                continue;
            }
            let mut below: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
            for path in paths {
                match path[folder.len()..].find('/') {
                    Some(slash) => below.entry(&path[..=folder.len() + slash]).or_default().push(path),
                    None => globs.extend(chosen.contains(path).then(|| literal(path))),
                }
            }
            folders.extend(below);
        }
    }
    globs.sort();
    (globs, exceptions)
}
