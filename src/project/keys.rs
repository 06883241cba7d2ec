//! The keys that each kind of table takes. The schemas in `docs/schema` list the same.

/// One kind of table.
pub struct Keys {
    /// As messages call it.
    pub name: &'static str,
    pub keys: &'static [&'static str],
    /// The table whose keys land in this one when they are typed below its header.
    pub outer: Option<&'static Keys>,
}

const fn outermost(name: &'static str, keys: &'static [&'static str]) -> Keys {
    Keys { name, keys, outer: None }
}

const fn within(outer: &'static Keys, name: &'static str, keys: &'static [&'static str]) -> Keys {
    Keys { name, keys, outer: Some(outer) }
}

pub static PROJECT: Keys = outermost(
    "entries.toml",
    &["include", "invariance", "site", "repos", "claims", "registry", "results", "book", "trust", "entry"],
);
pub static SITE: Keys = within(
    &PROJECT,
    "[site]",
    &["title", "description", "base_url", "repo_url", "publish", "macros", "bibliography", "authors", "license"],
);
pub static REPO: Keys = within(&PROJECT, "a repository", &["path", "url", "rev", "optional", "publish"]);
pub static CLAIMS: Keys = within(&PROJECT, "[[claims]]", &["file", "columns", "supports", "against"]);
pub static CLAIM_COLUMNS: Keys = within(&CLAIMS, "`columns`", &["id", "claim", "class"]);
pub static REGISTRY: Keys = within(&PROJECT, "[[registry]]", &["files", "results", "id", "sealed_when", "amendments"]);
pub static RESULTS: Keys = within(&PROJECT, "[results]", &["files", "exclude", "pairs"]);
pub static BOOK: Keys = within(&PROJECT, "[book]", &["title", "chapters", "glossary", "sources_heading"]);
pub static TRUST: Keys = within(&PROJECT, "[trust]", &["authorities", "authority", "signers"]);

pub static INCLUDED: Keys = outermost("an included file", &["volume", "examples", "entry"]);
pub static VOLUME: Keys = outermost("[volume]", &["number", "title", "repo", "slug", "standing"]);

pub static ENTRY: Keys = within(
    &PROJECT,
    "[[entry]]",
    &[
        "id",
        "title",
        "kind",
        "definition",
        "example",
        "equation",
        "conditions",
        "studies",
        "evidence",
        "lean",
        "related",
        "depends_on",
        "aliases",
        "was",
        "known_as",
        "first_stated",
        "reviewed",
        "figure",
        "data",
        "values",
        "measurement",
        "table",
        "section",
        "ledger",
        "glossary",
        "equations",
        "book_records",
        "book_terms",
        "strict",
        "cells",
        "errata",
        "results",
        "standing",
        "online_page",
    ],
);
pub static FIGURE: Keys = within(&ENTRY, "`figure`", &["file", "caption"]);
pub static STUDY_INPUT: Keys = within(&ENTRY, "a study's input in `data`", &["study", "input", "let"]);
pub static FILE_AND_FORMAT: Keys = outermost("a file with its format", &["path", "format"]);
pub static MEASUREMENT: Keys = within(&ENTRY, "[[entry.measurement]]", &["where", "numbers", "source"]);
pub static TABLE: Keys =
    within(&ENTRY, "[[entry.table]]", &["title", "rows", "label", "columns", "exploratory", "pending", "note"]);
pub static COLUMN: Keys = within(&TABLE, "a column", &["title", "value", "low", "high", "digits"]);
pub static SECTION: Keys = within(&ENTRY, "[[entry.section]]", &["title", "body"]);
pub static SELECTION: Keys = within(&ENTRY, "an item of `cells` or `errata`", &["repo", "file", "match"]);
pub static RESULT_FILE: Keys = within(&ENTRY, "an item of `results`", &["repo", "file", "note"]);

pub static READING_MAP: Keys = outermost("tsk_map.toml", &["row"]);
pub static READING_ROW: Keys = outermost("[[row]]", &["tsk", "where", "entries", "chapter"]);

pub static PLAN: Keys = outermost(
    "a plan",
    &[
        "title",
        "claim",
        "registration",
        "documents",
        "after",
        "each",
        "label",
        "reported",
        "need",
        "need_subjects",
        "inputs",
        "let",
        "criterion",
    ],
);
pub static CRITERION: Keys = within(&PLAN, "[[criterion]]", &["id", "text", "test", "role", "fails_if"]);

pub static LOCK: Keys = outermost("encyclo.lock", &["format", "repos"]);
pub static LOCKED: Keys = outermost("a locked repository", &["commit", "rev"]);
