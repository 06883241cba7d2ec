//! Where a value came from, so that a page can lead from a number to the line that holds it.

/// A scalar in a parsed file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The number that the caller gave the file. Two files with the same content have different ones.
    pub file: u32,
    /// Where the scalar starts in the file's decoded text.
    pub offset: u32,
}

/// A scalar as its file spells it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reading {
    /// Counted from 1.
    pub line: u32,
    pub offset: u32,
    /// The way to it from the file's root, such as `[0].trained_auroc`.
    pub key: String,
    pub text: String,
}

/// How an expression spells the step to a key: `.auroc`, or `["f1.5"]`.
pub fn key_step(key: &str) -> String {
    let plain = key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    if plain { format!(".{key}") } else { format!("[{}]", serde_json::Value::from(key)) }
}
