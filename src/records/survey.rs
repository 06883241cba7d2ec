//! Guesses, from a repository's files, which of them are ledgers, preregistrations and a book.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::{lines, plain};
use super::standing::{Vocabulary, standing};
use super::table::{Table, tables};
use super::{SealCheck, Standing, book, registry};

/// A Markdown file's path and text.
pub type File<'a> = (&'a str, &'a str);

/// Words that ledgers without classes use for an outcome.
const FOR: &[&str] = &["confirmed", "supported", "replicated", "proved", "passed", "pass", "hit"];
const AGAINST: &[&str] = &[
    "not confirmed",
    "not supported",
    "falsified",
    "refuted",
    "rejected",
    "failed",
    "fail",
    "missed",
    "miss",
    "partial",
    "partially",
];

#[derive(Debug, Default, PartialEq)]
pub struct FoundLedger {
    pub path: String,
    /// The headers of the id, the claim and the class, if the defaults would not do.
    pub columns: Option<[String; 3]>,
    /// Words for and against, if it has no classes.
    pub words: Option<(Vec<String>, Vec<String>)>,
}

#[derive(Debug, Default, PartialEq)]
pub struct FoundRegistry {
    pub files: String,
    pub count: usize,
    /// A pattern for the ids, if most names hold one of their own.
    pub id: Option<String>,
    /// Whether its documents say in a status line if they are sealed.
    pub states_status: bool,
}

/// For `sealed_when`: the text has no status line that calls it a draft.
pub const NOT_A_DRAFT: &str = r"(?i)\A(?![\s\S]*^\W*status\W+(?:draft|unsealed))";

fn states_status(text: &str) -> bool {
    text.lines().any(|line| {
        let mut words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let mut next_is =
            |any: &[&str]| words.next().is_some_and(|word| any.iter().any(|one| word.eq_ignore_ascii_case(one)));
        next_is(&["status"]) && next_is(&["draft", "unsealed", "sealed", "frozen"])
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

/// A path's folder, with its last slash, and its name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn by_folder<'a>(files: &[File<'a>]) -> BTreeMap<&'a str, Vec<File<'a>>> {
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (path, text) in files {
        let (folder, name) = split(path);
        folders.entry(folder).or_default().push((name, *text));
    }
    folders
}

/// A path as a glob that matches only itself.
pub fn literal(path: &str) -> String {
    path.chars().map(|c| if "*?[]{}".contains(c) { format!("[{c}]") } else { c.to_string() }).collect()
}

pub fn ledger((path, text): File) -> Option<FoundLedger> {
    let named = ["ledger", "claim", "prediction", "hypothes"].iter().any(|word| path.to_lowercase().contains(word));
    let found = tables(&lines(text)).tables;
    let column =
        |table: &Table, starts: &[&str]| table.column(|header| starts.iter().any(|start| header.starts_with(start)));
    let claim = |table: &Table| column(table, &["claim", "prediction", "hypothesis", "statement"]);
    let has_standing = |table: &Table, class: usize, vocabulary| {
        table.rows.iter().any(|row| standing(row.cell(class), false, vocabulary) != Standing::None)
    };
    let classed = |table: &Table| {
        column(table, &["class"]).is_some_and(|class| class > 1 && has_standing(table, class, Vocabulary::default()))
    };
    let numbered = |table: &Table| claim(table).is_some() && table.column(|header| header == "id") == Some(0);
    if found.iter().any(|table| classed(table) && (named || numbered(table))) {
        return Some(FoundLedger { path: path.into(), ..FoundLedger::default() });
    }
    let [supports, against] =
        [FOR, AGAINST].map(|words| words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>());
    found.iter().filter(|_| named).find_map(|table| {
        let (claim, class) = (claim(table)?, column(table, &["class", "outcome", "status", "verdict", "result"])?);
        let id = (0..table.header.cells.len()).find(|id| ![claim, class].contains(id)).unwrap_or(claim);
        let tagged = has_standing(table, class, Vocabulary::default())
            && table.rows.iter().any(|row| row.cell(class).contains('['));
        let worded = has_standing(table, class, Vocabulary { supports: Some(&supports), against: Some(&against) });
        (tagged || worded).then(|| FoundLedger {
            path: path.into(),
            columns: Some([id, claim, class].map(|column| plain(table.header.cell(column)))),
            words: (!tagged).then(|| (supports.clone(), against.clone())),
        })
    })
}

/// Where the word for a preregistration ends in a name that holds it.
fn prereg_word_end(name: &str) -> Option<usize> {
    let name = name.to_ascii_lowercase();
    ["prereg", "pre-reg", "pre_reg"].iter().find_map(|word| Some(name.find(word)? + word.len()))
}

pub fn registries(files: &[File]) -> Vec<FoundRegistry> {
    let mut found = Vec::new();
    for (folder, files) in by_folder(files) {
        let name = split(folder.trim_end_matches('/')).1.to_lowercase();
        let sealed = files.iter().filter(|(_, text)| registry::check_seal(text.as_bytes()) != SealCheck::None).count();
        let whole = folder.split('/').any(|part| prereg_word_end(part).is_some())
            || ["registrations", "registry"].contains(&name.as_str())
            || 2 * sealed > files.len();
        let mut groups: BTreeMap<String, Vec<File>> = BTreeMap::new();
        for (name, text) in files {
            let start =
                if whole { Some(String::new()) } else { prereg_word_end(name).map(|end| literal(&name[..end])) };
            let extension = name.rsplit('.').next().unwrap_or_default();
            if let Some(start) = start {
                groups.entry(format!("{}{start}*.{extension}", literal(folder))).or_default().push((name, text));
            }
        }
        found.extend(groups.into_iter().map(|(files, group)| FoundRegistry {
            files,
            count: group.len(),
            id: id_pattern(&group.iter().map(|(name, _)| *name).collect::<Vec<_>>()),
            states_status: group.iter().any(|(_, text)| states_status(text)),
        }));
    }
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
