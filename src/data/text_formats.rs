//! Hands a file's text to the reader of its format.

use super::dataset::Refusal;
use super::store::{Node, Tree};
use super::{Edition, FileFormat, format_1, json, table, toml, yaml};

/// Gives the text that the tree points into, the name of the format for a message, and the tree.
/// A file of no known format is tried as JSON.
pub fn read(
    mut text: String,
    format: Option<FileFormat>,
    edition: Edition,
) -> (String, &'static str, Result<Tree, Refusal>) {
    if !text.contains('\n') && text.contains('\r') {
        text = text.replace('\r', "\n");
    }
    if matches!(format, None | Some(FileFormat::Json | FileFormat::JsonLines)) {
        text = json::replace_lone_surrogates(text);
    }
    let (name, tree) = match (format, edition) {
        (Some(FileFormat::Csv), Edition::Format1) => ("CSV", format_1::read_csv(&text)),
        (Some(FileFormat::Tsv), Edition::Format1) => ("TSV", format_1::read_tsv(&text)),
        (Some(FileFormat::Csv), Edition::Current) => ("CSV", table::read_csv(&text)),
        (Some(FileFormat::Tsv), Edition::Current) => ("TSV", table::read_tsv(&text)),
        (Some(FileFormat::Yaml), _) => ("YAML", yaml::read(&text)),
        (Some(FileFormat::Toml), _) => ("TOML", toml::read(&text)),
        (Some(FileFormat::Text), _) => ("text", Ok(whole_text(&text))),
        (Some(FileFormat::JsonLines), _) => ("JSON Lines", json::read_lines(&text)),
        _ => {
            let advised = |refusal: Refusal| Refusal {
                hint: json_hint(&text, format, edition).unwrap_or(refusal.hint),
                ..refusal
            };
            ("JSON", json::read(&text).map_err(advised))
        }
    };
    (text, name, tree)
}

/// For text that is not JSON, if it may well be something else.
fn json_hint(text: &str, format: Option<FileFormat>, edition: Edition) -> Option<&'static str> {
    match (format, edition) {
        (None, Edition::Format1) => {
            Some("evidence is read by the end of its name: `.json`, `.jsonl`, `.csv` or `.tsv`")
        }
        (Some(_), Edition::Format1) => None,
        _ if !text.trim().is_empty() && json::read_lines(text).is_ok() => Some(
            "this is JSON Lines: name the file `.jsonl`, or give the input as `{ path = \"…\", format = \"jsonl\" }` \
             (for `eval`, `--format jsonl`)",
        ),
        (None, _) => Some(
            "the end of its name gives no format: give the input as `{ path = \"…\", format = \"…\" }` (for `eval`, \
             `--format`) with json, jsonl, csv, tsv, yaml, toml, parquet, xlsx or text",
        ),
        (Some(_), _) => None,
    }
}

/// It keeps its spelling, so that what is found in it leads to its own line.
fn whole_text(text: &str) -> Tree {
    let mut tree = Tree::default();
    let root = tree.spelled(Node::Text { at: 0, start: 0, len: text.len() as u32, escaped: false }, text.len(), false);
    tree.level(0).push(root);
    tree
}
