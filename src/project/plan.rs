//! A study's plan, as typed in `ledger/ID.toml` and as a seal holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::data::{Edition, FileFormat, Reader};
use crate::git::Citation;
use crate::text::disturbs_line;

/// What a criterion's verdict counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Role {
    Claim,
    /// A miss voids the run.
    Validity,
    /// Shown and not counted.
    Report,
}

impl Role {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn word(self) -> &'static str {
        self.into()
    }
}

/// A plan by its meaning. Rows store this, so its serialised form is permanent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<String>,
    /// A link to an outside registry. It has no bearing on a verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub registration: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub documents: Vec<Citation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub each: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reported: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub need: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub need_subjects: Option<usize>,
    pub inputs: BTreeMap<String, Citation>,
    /// For the inputs that name one. Since format 2.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub formats: BTreeMap<String, FileFormat>,
    #[serde(rename = "let", skip_serializing_if = "BTreeMap::is_empty")]
    pub lets: BTreeMap<String, String>,
    pub criteria: Vec<Criterion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    pub test: String,
    pub role: Role,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fails_if: Option<String>,
}

/// A place in a plan, by which a fault found in its meaning is traced back to its text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Title,
    Claim,
    Registration,
    Document(usize),
    After(usize),
    Each,
    Label,
    Reported,
    Input(String),
    Let(String),
    Test(usize),
    FailsIf(usize),
}

/// Whether a page may link to this: an address on the web, with no user or password.
pub fn is_registration(url: &str) -> bool {
    let Some((scheme, rest)) = url.split_once("://") else { return false };
    let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
    ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
        && host.starts_with(char::is_alphanumeric)
        && !host.contains('@')
        && !url.contains(|c: char| c.is_whitespace() || disturbs_line(c) || "<>\"\\`".contains(c))
}

impl Plan {
    /// The inputs that need not exist when the plan is sealed: those without `@REV`.
    pub fn fresh_inputs(&self) -> impl Iterator<Item = (&String, &Citation)> {
        self.inputs.iter().filter(|(_, citation)| citation.rev.is_none())
    }

    pub fn reader(&self, input: &str, edition: Edition) -> Reader {
        Reader { format: self.formats.get(input).copied(), edition }
    }

    pub fn claim_count(&self) -> usize {
        self.criteria.iter().filter(|criterion| criterion.role == Role::Claim).count()
    }
}
