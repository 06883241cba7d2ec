//! Values for a paper: each entry's named values and each study's standing, as LaTeX, JSON or Quarto's YAML.

mod stored;
mod tables;
mod tex;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::views::status::Status;
use crate::audit::model::{Audit, Study, StudyRow};
use crate::finding::{Code, Finding};
use crate::git::ObjectId;
use crate::ledger::OneOrList;

/// The comment that starts a LaTeX or YAML file, and by which a later export knows it.
const WRITTEN_BY: &str = "Written by `encyclo export values`.";

#[derive(Clone, Copy, PartialEq)]
pub enum ValuesFormat {
    Json,
    Yaml,
    Tex,
}

/// JSON keeps the types. The other formats print [`Field::text`].
#[derive(Serialize)]
#[serde(untagged)]
enum Field {
    Text(Option<String>),
    Flag(bool),
    List(Vec<String>),
}

impl Field {
    fn texts_mut(&mut self) -> &mut [String] {
        match self {
            Self::Text(text) => text.as_mut_slice(),
            Self::List(items) => items,
            Self::Flag(_) => &mut [],
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Text(Some(text)) => text.clone(),
            Self::List(items) if !items.is_empty() => items.join(", "),
            Self::Text(None) | Self::List(_) => "none".into(),
            Self::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
        }
    }
}

/// By id, then by name.
type Group = BTreeMap<String, BTreeMap<String, Field>>;

#[derive(Serialize)]
struct Values {
    entry: Group,
    study: Group,
}

impl Values {
    /// The findings name each value that cannot be given.
    fn of(audit: &Audit) -> Result<Self, Vec<Finding>> {
        let (mut entries, mut findings, mut owners) = (Group::new(), Vec::new(), BTreeMap::new());
        for entry in &audit.entries {
            for value in &entry.values {
                let key = format!("entry.{}.{}", entry.id, value.name.value);
                if let Some(other) = owners.insert(key.clone(), &entry.id) {
                    let message =
                        format!("the entries `{other}` and `{}` both have a value with the key `{key}`", entry.id);
                    findings.push(Finding::new(Code::Config, &value.name.at, message, "rename one of the values"));
                }
                match &value.text {
                    Ok(text) => {
                        let fields = entries.entry(entry.id.clone()).or_default();
                        fields.insert(value.name.value.clone(), Field::Text(Some(text.clone())));
                    }
                    Err(faults) => findings.extend(faults.iter().cloned().map(|mut found| {
                        found.fault.message = format!("`{key}` cannot be exported: {}", found.message);
                        found
                    })),
                }
            }
        }
        let mut studies: Group = audit.studies.iter().map(|study| (study.id.clone(), standing(audit, study))).collect();
        for field in entries.values_mut().chain(studies.values_mut()).flat_map(BTreeMap::values_mut) {
            field.texts_mut().iter_mut().for_each(|text| *text = publishable(audit, text));
        }
        if findings.is_empty() { Ok(Self { entry: entries, study: studies }) } else { Err(findings) }
    }

    fn groups(&self) -> [(&'static str, &Group); 2] {
        [("entry", &self.entry), ("study", &self.study)]
    }

    /// Each value as text, by a key such as `entry.ID.NAME`.
    fn by_key(&self) -> impl Iterator<Item = (String, String)> {
        self.groups().into_iter().flat_map(|(kind, group)| {
            let fields = group.iter().flat_map(|(id, fields)| fields.iter().map(move |field| (id, field)));
            fields.map(move |(id, (name, field))| (format!("{kind}.{id}.{name}"), field.text()))
        })
    }
}

/// The commits are those of its rows and evidence, never the newest as such: committing the file must not outdate it.
fn standing(audit: &Audit, study: &Study) -> BTreeMap<String, Field> {
    let word = |word: Option<&str>| Field::Text(word.map(str::to_owned));
    let row = |line: usize| study.rows.iter().find(|row| row.line == line);
    let seal = study.rules.first().and_then(|seal| row(seal.line));
    let commits_of = |row: Option<&StudyRow>| row.map(|row| row.commits.clone()).unwrap_or_default();
    let inputs = study.headline().into_iter().flat_map(|result| result.inputs.values()).flat_map(OneOrList::as_slice);
    let evidence = unique(inputs.map(|evidence| evidence.pin.commit));
    let of_rows = study.rows.iter().flat_map(|row| row.commits.iter().copied());
    let all = unique(commits_of(seal).into_iter().chain(evidence.iter().copied()).chain(of_rows));
    let short = |ids: &[ObjectId]| {
        Field::Text(
            (!ids.is_empty()).then(|| ids.iter().map(|id| audit.commit_label(*id)).collect::<Vec<_>>().join(", ")),
        )
    };
    let fields = [
        ("verdict", word(Some(study.verdict.word()))),
        ("status", word(Some(&Status::of_study(study).text()))),
        ("state", word(Some(study.state.word()))),
        ("timing", word(study.timing().map(|timing| timing.word()))),
        ("clean", Field::Flag(study.is_clean())),
        ("disclosures", Field::List(study.disclosures().iter().map(Code::to_string).collect())),
        ("decision", word(study.decision.map(|decision| decision.word()))),
        ("seal", Field::Text(seal.map(|seal| seal.hash.to_string()))),
        ("seal_commit", short(&commits_of(seal))),
        ("evidence_commit", short(&evidence)),
        ("commits", Field::List(all.iter().map(ObjectId::to_string).collect())),
    ];
    fields.into_iter().map(|(name, field)| (name.to_owned(), field)).collect()
}

/// Without repeats, in the order of first mention.
fn unique(commits: impl Iterator<Item = ObjectId>) -> Vec<ObjectId> {
    let mut met = BTreeSet::new();
    commits.filter(|commit| met.insert(*commit)).collect()
}

/// Text without what a page would hide. It must pass here before it is escaped, which may split what is looked for.
fn publishable(audit: &Audit, text: &str) -> String {
    audit.published(&audit.settings.secrets.hide_in(text, &[])).into_owned()
}

/// Text as one line with single spaces, which is how LaTeX and Markdown would set it.
fn one_line(text: &str) -> String {
    let is_gap = |c: char| c.is_control() || matches!(c, ' ' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl ValuesFormat {
    /// The format that a file's ending names.
    pub fn of_ending(ending: &str) -> Option<Self> {
        match ending.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "yml" | "yaml" => Some(Self::Yaml),
            "tex" => Some(Self::Tex),
            _ => None,
        }
    }

    /// The text of the file.
    pub fn write(self, audit: &Audit) -> Result<String, Vec<Finding>> {
        let values = Values::of(audit)?;
        let mut text = match self {
            Self::Json => format!("{:#}\n", serde_json::json!(values)),
            Self::Yaml => yaml::file(&values),
            Self::Tex => {
                tex::file(values.by_key().map(|(key, text)| (key, tex::text(&text))).chain(tables::all(audit)))
            }
        };
        audit.publish(&mut text);
        Ok(text)
    }
}
