//! Everything in `entries.toml` and the files beside it that is not an entry.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::credentials::Secrets;
use crate::finding::{SourceFile, Typed};

#[derive(Clone, Debug, Default)]
pub struct SiteSpec {
    pub title: String,
    pub description: Option<Typed>,
    /// An `http` or `https` address that ends with `/`.
    pub base_url: Option<String>,
    pub authors: Vec<String>,
    /// A licence's name or web address.
    pub license: Option<String>,
    /// The path of a BibTeX file.
    pub bibliography: Option<Typed>,
    /// TeX names, without their backslash, and their expansions.
    pub macros: Vec<(String, Typed)>,
}

/// The project's own repository, or one in `[repos]`.
#[derive(Clone, Debug)]
pub struct RepoSpec {
    pub name: Typed,
    pub path: String,
    pub url: Option<Typed>,
    pub rev: Option<Typed>,
    pub optional: bool,
    pub publish: Publish,
}

/// How much of a repository's files the site shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Publish {
    /// Counts and statistics of its data, and no row.
    Aggregates,
    /// The lines that are cited and the values that are read.
    #[default]
    Lines,
    /// All of each file that is cited or read.
    Files,
}

/// One `[[claims]]`.
#[derive(Clone, Debug)]
pub struct ClaimsSpec {
    pub file: Typed,
    pub columns: Option<ClaimColumns>,
    pub supports: Option<Vec<String>>,
    pub against: Option<Vec<String>>,
}

/// The headers of a claims table's columns.
#[derive(Clone, Debug, Default)]
pub struct ClaimColumns {
    pub id: Option<String>,
    pub claim: Option<String>,
    pub class: Option<String>,
}

/// One `[[registry]]`.
#[derive(Clone, Debug)]
pub struct RegistrySpec {
    pub files: Vec<Typed>,
    pub results: Vec<Typed>,
    pub id: Option<Typed>,
    pub sealed_when: Option<Typed>,
    /// Files that amend a document, each with that document.
    pub amendments: Vec<(Typed, Typed)>,
}

/// Result files that are paired with the registries' documents by guessing.
#[derive(Clone, Debug)]
pub struct ResultsSpec {
    pub files: Vec<Typed>,
    pub exclude: Vec<Typed>,
    /// Documents, each with globs for the results that are known to be its own.
    pub pairs: Vec<(Typed, Vec<Typed>)>,
}

#[derive(Clone, Debug)]
pub struct BookSpec {
    pub title: String,
    pub chapters: Vec<Typed>,
    pub glossary: Option<Typed>,
    pub sources_heading: Option<Typed>,
}

/// Whose word the authors take for times and names.
#[derive(Clone, Debug, Default)]
pub struct TrustSpec {
    /// The PEM files of time-stamping authorities.
    pub authorities: Vec<Typed>,
    /// The address that `encyclo timestamp` asks. It may hold a password.
    pub authority: Option<String>,
    /// The file of keys that may sign commits.
    pub signers: Option<Typed>,
}

/// The `[volume]` of an included file.
#[derive(Clone, Debug, Default)]
pub struct Volume {
    pub number: Option<String>,
    pub title: String,
    pub repo: Option<String>,
    pub standing: Option<Typed>,
}

/// A row of `tsk_map.toml`.
#[derive(Clone, Debug)]
pub struct ReadingRow {
    pub tsk: String,
    pub place: String,
    pub entries: Vec<Typed>,
    pub chapter: String,
}

/// An entry's SVG, which is a stranger's markup: show it as an image, never inline.
#[derive(Clone, Debug)]
pub struct Figure {
    pub svg: String,
    pub caption: Option<Typed>,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub site: SiteSpec,
    /// The project's own first.
    pub repos: Vec<RepoSpec>,
    /// The passwords and tokens in the addresses above, which nothing may publish.
    pub secrets: Secrets,
    pub claims: Vec<ClaimsSpec>,
    pub registries: Vec<RegistrySpec>,
    pub results: Option<ResultsSpec>,
    pub book: Option<BookSpec>,
    pub trust: TrustSpec,
    pub invariance: Vec<Typed>,
    pub volumes: Vec<Volume>,
    pub reading_map: Vec<ReadingRow>,
    /// The file that `site.bibliography` names.
    pub bibliography: Option<Arc<SourceFile>>,
    /// By entry id.
    pub figures: BTreeMap<String, Figure>,
    /// The files of `templates/`, by their path inside it.
    pub templates: BTreeMap<String, String>,
    /// The images and fonts of `templates/assets/`, by their path inside `templates/`.
    pub binary_assets: BTreeMap<String, Vec<u8>>,
}
