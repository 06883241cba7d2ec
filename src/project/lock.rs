//! `encyclo.lock`: the commit at which each other repository is read.

use std::collections::BTreeMap;

use super::document::{Document, Table, Value};
use super::files::{Files, read_text};
use super::keys;
use crate::finding::{Code, Finding};
use crate::git::ObjectId;

const FORMAT: usize = 1;
const REWRITE: &str = "restore encyclo.lock from git, or delete it and run `encyclo build` to pin each repository anew";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lock {
    pub repos: BTreeMap<String, Locked>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Locked {
    pub commit: ObjectId,
    /// The `rev` that `[repos]` gave when the commit was chosen.
    pub rev: Option<String>,
}

impl Lock {
    pub const FILE: &str = "encyclo.lock";

    /// An absent lock is an empty one.
    pub fn read(files: &dyn Files) -> Result<Self, Finding> {
        let Some(source) = read_text(files, Self::FILE)? else { return Ok(Self::default()) };
        let damaged = |found: &Finding| Finding::new(Code::Config, &found.at, &found.message, REWRITE);
        let document = Document::parse(&source).map_err(|findings| damaged(&findings[0]))?;
        let root = document.root(&keys::LOCK);
        check_format(&root)?;
        let repos = root.pairs("repos").into_iter().filter_map(locked).collect();
        document.into_findings().first().map_or(Ok(Self { repos }), |finding| Err(damaged(finding)))
    }

    pub fn to_toml(&self) -> String {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let mut text = format!("# Written by encyclo. Commit it; `encyclo update` moves it.\nformat = {FORMAT}\n");
        for (name, locked) in &self.repos {
            let bare = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
            let key = if bare { name.clone() } else { quoted(name) };
            text += &format!("\n[repos.{key}]\ncommit = \"{}\"\n", locked.commit);
            text.extend(locked.rev.iter().map(|rev| format!("rev = {}\n", quoted(rev))));
        }
        text
    }
}

/// A newer format is the only fault reported, as its other keys cannot be judged.
fn check_format(root: &Table) -> Result<(), Finding> {
    let Some(value) = root.require("format") else { return Ok(()) };
    match value.whole_number() {
        Some(format) if format > FORMAT => {
            let message = format!("the lock has format {format}, which is newer than this release: upgrade encyclo");
            Err(Finding::new(Code::Config, &value.span(), message, "install the release that wrote it, or a later one"))
        }
        Some(0) => Err(Finding::new(Code::Config, &value.span(), "no lock has format 0", REWRITE)),
        _ => Ok(()),
    }
}

fn locked(value: Value) -> Option<(String, Locked)> {
    let table = value.table(&keys::LOCKED)?;
    let typed = table.require("commit")?;
    let hex = typed.text()?.value;
    let commit = ObjectId::parse(&hex).or_else(|| typed.refuse(format!("`{hex}` is not a full commit id"), REWRITE))?;
    Some((value.key().value, Locked { commit, rev: table.plain("rev") }))
}
