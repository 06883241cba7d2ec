//! The source cell of a book's sources table: which files it names, and whether it names anything else.

#[derive(Debug, PartialEq)]
pub struct SourceCell {
    /// The cell, with each bare path in backticks.
    pub markdown: String,
    /// How many files it names. `None` if it also names a commit, or a source that is not a file.
    pub files: Option<usize>,
}

impl SourceCell {
    pub fn read(cell: &str) -> Self {
        let (mut markdown, mut files, mut only_files, mut clause_has_file) = (String::new(), 0, true, false);
        for (part, is_code) in cell.split('`').zip([false, true].into_iter().cycle()) {
            if is_code {
                let names_file = is_path(part.trim());
                (files, clause_has_file) = (files + usize::from(names_file), clause_has_file || names_file);
                only_files &= !is_commit(part);
                markdown.extend(["`", part, "`"]);
                continue;
            }
            for spaced in part.split_inclusive(' ') {
                let word = spaced.trim_start_matches('(').trim_end_matches([' ', ',', ';', '.', ')']);
                let is_link = spaced.contains("](");
                let is_bare = !is_link && is_path(word) && !word.contains(['[', '*', '$']);
                markdown += &if is_bare { spaced.replacen(word, &format!("`{word}`"), 1) } else { spaced.to_owned() };
                (files, clause_has_file) =
                    (files + usize::from(is_bare || is_link), clause_has_file || is_bare || is_link);
                only_files &= !is_commit(word) && !word.contains("://");
                if spaced.trim_end().ends_with(';') {
                    only_files &= std::mem::take(&mut clause_has_file);
                }
            }
        }
        Self { markdown, files: (only_files && clause_has_file).then_some(files) }
    }
}

/// Whether text names a file by its ending, or a folder by its last slash.
fn is_path(text: &str) -> bool {
    let path = text.split([':', '@']).next().unwrap_or_default();
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_ending = ending.starts_with(|c: char| c.is_ascii_alphabetic()) && ending.chars().all(char::is_alphanumeric);
    let is_initial = ending.len() == 1 && !path.contains(['/', '\\']);
    (is_ending && !is_initial) || (path.len() > 1 && path.ends_with(['/', '\\']) && !text.contains("://"))
}

fn is_commit(word: &str) -> bool {
    word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}
