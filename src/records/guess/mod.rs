//! Guesses about a repository that was written without encyclo: its plans, its results, and which belong together.

pub mod globs;
pub mod pairing;
pub mod plans;
pub mod results;

use crate::text::folder_and_name;

/// A file's name without its ending, and that ending in lower case.
fn stem_and_ending(path: &str) -> (&str, String) {
    let name = folder_and_name(path).1;
    name.rsplit_once('.').map_or((name, String::new()), |(stem, ending)| (stem, ending.to_lowercase()))
}

/// The words of a name or a title, in lower case. Every spelling of "pre-registration" becomes `prereg`.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    for (before, c) in std::iter::once(' ').chain(text.chars()).zip(text.chars()) {
        spaced.extend((before.is_lowercase() && c.is_uppercase()).then_some(' '));
        spaced.extend(c.to_lowercase());
    }
    let mut words: Vec<String> = Vec::new();
    for word in spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let is_split =
            word.starts_with("reg") && !word.starts_with("regr") && words.pop_if(|last| last == "pre").is_some();
        let word = if is_split { format!("pre{word}") } else { word.to_owned() };
        words.push(match word.strip_prefix("prereg") {
            Some(rest) if rest.starts_with("istered") => "preregistered".into(),
            Some(_) => "prereg".into(),
            None if word == "präregistrierung" || word == "prespecification" => "prereg".into(),
            None => word,
        });
    }
    words
}

fn has_any(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

/// Whether a folder holds other people's files, or a tool's.
fn is_third_party(folder: &str) -> bool {
    const FOREIGN: &[&str] = &[
        "node_modules",
        "vendor",
        "vendored",
        "locales",
        "third_party",
        "site-packages",
        "venv",
        "renv",
        "packrat",
        "_extensions",
        "_freeze",
    ];
    folder.starts_with('.') || FOREIGN.contains(&folder) || folder.ends_with("_cache")
}

/// Whether a folder holds tests of software, or files to copy from.
fn is_tests_or_templates(folder: &str) -> bool {
    const FOR_SHOW: &[&str] = &[
        "test",
        "tests",
        "testthat",
        "testdata",
        "fixture",
        "fixtures",
        "snapshots",
        "template",
        "templates",
        "example",
        "examples",
        "skills",
    ];
    matches!(&words(folder)[..], [word] if FOR_SHOW.contains(&word.as_str()))
        || has_any(&words(folder), &["fixtures", "templates"])
}

#[cfg(test)]
mod tests;
