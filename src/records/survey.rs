//! Guesses, from a repository's files, which of them are ledgers and a book, and how its plans are numbered.

use std::collections::{BTreeMap, BTreeSet};

use super::guess::globs::{self, literal};
use super::guess::plans::is_opaque;
use super::lines::{lines, plain};
use super::standing::{Column, Vocabulary, standing};
use super::table::{Table, tables};
use super::{Standing, book};
use crate::text::folder_and_name;

/// A Markdown file's path and text.
pub type File<'a> = (&'a str, &'a str);

#[derive(Debug, Default, PartialEq)]
pub struct FoundLedger {
    pub path: String,
    /// The headers of the id, the claim and the class, if the defaults would not do.
    pub columns: Option<[String; 3]>,
}

#[derive(Debug, Default, PartialEq)]
pub struct FoundRegistry<'a> {
    /// Globs, and the paths that they stand for.
    pub files: Vec<String>,
    pub paths: Vec<&'a str>,
    /// A pattern for the ids, if most names hold one of their own.
    pub id: Option<String>,
    /// Whether its documents say in a status line if they are sealed.
    pub states_status: bool,
}

/// For `sealed_when`: the text has no status line that calls it a draft.
pub const NOT_A_DRAFT: &str = r"(?i)\A(?![\s\S]*^\W*status\W+(?:draft|unsealed))";

fn states_status(text: &str, statuses: &[&str]) -> bool {
    text.lines().any(|line| {
        let mut words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let mut next_is =
            |any: &[&str]| words.next().is_some_and(|word| any.iter().any(|one| word.eq_ignore_ascii_case(one)));
        next_is(&["status"]) && next_is(statuses)
    })
}

#[derive(Debug, Default, PartialEq)]
pub struct FoundBook {
    pub folder: String,
    pub title: Option<String>,
    /// Globs in the order of reading.
    pub chapters: Vec<String>,
    pub glossary: Option<String>,
    pub sources_heading: Option<String>,
}

fn by_folder<'a>(files: &[File<'a>]) -> BTreeMap<&'a str, Vec<File<'a>>> {
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (path, text) in files {
        let (folder, name) = folder_and_name(path);
        folders.entry(folder).or_default().push((name, *text));
    }
    folders
}

pub fn ledger((path, text): File) -> Option<FoundLedger> {
    let named = ["ledger", "claim", "prediction", "hypothes"].iter().any(|word| path.to_lowercase().contains(word));
    let found = tables(&lines(text)).tables;
    let column =
        |table: &Table, starts: &[&str]| table.column(|header| starts.iter().any(|start| header.starts_with(start)));
    let claim = |table: &Table| column(table, &["claim", "prediction", "hypothesis", "statement"]);
    let has_standing = |table: &Table, class: usize| {
        let column = Column::under(table.header.cell(class));
        table.rows.iter().any(|row| standing(row.cell(class), column, Vocabulary::default()) != Standing::None)
    };
    let classed =
        |table: &Table| column(table, &["class"]).is_some_and(|class| class > 1 && has_standing(table, class));
    let numbered = |table: &Table| claim(table).is_some() && table.column(|header| header == "id") == Some(0);
    if found.iter().any(|table| classed(table) && (named || numbered(table))) {
        return Some(FoundLedger { path: path.into(), ..FoundLedger::default() });
    }
    found.iter().filter(|_| named).find_map(|table| {
        let (claim, class) = (claim(table)?, column(table, &["class", "outcome", "status", "verdict", "result"])?);
        let id = (0..table.header.cells.len()).find(|id| ![claim, class].contains(id)).unwrap_or(claim);
        let columns = Some([id, claim, class].map(|column| plain(table.header.cell(column))));
        has_standing(table, class).then(|| FoundLedger { path: path.into(), columns })
    })
}

/// One registry for each series of numbered plans, and then those of all the others. `text` gives a plan's text.
pub fn registries<'a>(
    plans: &BTreeSet<&'a str>,
    all: &[&'a str],
    text: impl Fn(&str) -> &'a str,
) -> Vec<FoundRegistry<'a>> {
    let (mut found, mut others) =
        (Vec::new(), [false, true].map(|states_status| FoundRegistry { states_status, ..Default::default() }));
    let mut by_folder: BTreeMap<&str, FoundRegistry> = BTreeMap::new();
    for (glob, paths) in globs::by_folder(plans, all) {
        let registry = by_folder.entry(folder_and_name(paths[0]).0).or_default();
        registry.files.push(glob);
        registry.paths.extend(paths);
    }
    for FoundRegistry { files, paths, .. } in by_folder.into_values() {
        let says = |words| paths.iter().any(|path| states_status(text(path), words));
        // Where no plan is marked as sealed, "draft" is no stage on the way there, and the first version is all there is.
        let states_status = says(&["sealed", "frozen"]) && !paths.iter().any(|path| is_opaque(path));
        let names: Vec<&str> = paths.iter().map(|path| folder_and_name(path).1).collect();
        match id_pattern(&names).filter(|_| paths.len() > 1) {
            Some(id) => found.push(FoundRegistry { files, paths, id: Some(id), states_status }),
            None => {
                others[usize::from(states_status)].files.extend(files);
                others[usize::from(states_status)].paths.extend(paths);
            }
        }
    }
    found.extend(others.into_iter().filter(|registry| !registry.paths.is_empty()));
    found
}

/// The start of a name up to the end of its first numbers: `GO-P-2026-014` of `GO-P-2026-014-notes.md`.
fn leading_id(name: &str) -> Option<&str> {
    let first = name.find(|c: char| c.is_ascii_digit())?;
    let numbers = name[first..].split_inclusive(['-', '_', '.']);
    let numbers =
        numbers.take_while(|part| part.trim_end_matches(['-', '_', '.']).bytes().all(|byte| byte.is_ascii_digit()));
    let id = name[..first + numbers.map(str::len).sum::<usize>()].trim_end_matches(['-', '_', '.']);
    // A bare number or a date would be found in any result.
    (first > 0 && id.len() > first && id.is_ascii()).then_some(id)
}

/// The commonest shape of id, if most of the names have it and no two of them share one.
fn id_pattern(names: &[&str]) -> Option<String> {
    let runs = |id: &'_ str| {
        id.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(<[u8]>::to_vec).collect::<Vec<_>>()
    };
    let mut shapes: BTreeMap<Vec<u8>, Vec<&str>> = BTreeMap::new();
    for id in names.iter().filter_map(|name| leading_id(name)) {
        let shape = runs(id).iter().map(|run| if run[0].is_ascii_digit() { b'0' } else { run[0] }).collect();
        shapes.entry(shape).or_default().push(id);
    }
    let ids = shapes.into_values().max_by_key(Vec::len)?;
    if 2 * ids.len() <= names.len() || 10 * ids.iter().collect::<BTreeSet<_>>().len() < 9 * ids.len() {
        return None;
    }
    let all: Vec<_> = ids.iter().map(|id| runs(id)).collect();
    let piece = |(n, run): (usize, &Vec<u8>)| match run[0] {
        b'0'..=b'9' if run.len() > 1 && all.iter().all(|other| other[n].len() == run.len()) => {
            format!("\\d{{{}}}", run.len())
        }
        b'0'..=b'9' => "\\d+".into(),
        other => fancy_regex::escape(&char::from(other).to_string()).into_owned(),
    };
    Some(all[0].iter().enumerate().map(piece).collect())
}

/// The folder with the most chapters.
pub fn book(files: &[File]) -> Option<FoundBook> {
    let is_chapter = |name: &str| {
        let rest = ["chapter", "ch"].iter().find_map(|start| name.strip_prefix(start));
        rest.is_some_and(|rest| rest.trim_start_matches(['_', '-']).starts_with(|c: char| c.is_ascii_digit()))
    };
    let count = |files: &[File]| files.iter().filter(|(name, _)| is_chapter(name)).count();
    let (folder, files) =
        by_folder(files).into_iter().max_by_key(|(_, files)| count(files)).filter(|(_, files)| count(files) > 1)?;
    let starts = ["preface", "intro", "primer", "ch", "epilogue", "appendix"];
    let present =
        starts.iter().filter(|start| files.iter().any(|(name, _)| name.starts_with(**start) && name.ends_with(".md")));
    let first = files.iter().find(|(name, _)| is_chapter(name)).map(|(name, text)| book::chapter(name, text, None));
    let sources_heading = files.iter().flat_map(|(_, text)| tables(&lines(text)).tables).find_map(|table| {
        table.section.filter(|heading| table.header.cells.len() == 3 && heading.to_lowercase().starts_with("sources"))
    });
    Some(FoundBook {
        folder: folder.into(),
        title: first
            .filter(|chapter| chapter.number == "0")
            .and_then(|chapter| chapter.heading)
            .map(|(words, _)| plain(&words)),
        chapters: present.map(|start| format!("{}{start}*.md", literal(folder))).collect(),
        glossary: files
            .iter()
            .find(|(name, _)| name.to_lowercase().contains("glossary"))
            .map(|(name, _)| format!("{folder}{name}")),
        sources_heading,
    })
}
