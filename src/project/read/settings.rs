//! Reads the tables of `entries.toml` that are not entries.

use super::ENTRIES;
use crate::credentials;
use crate::finding::{Code, Finding, Span, Typed};
use crate::git::OWN;
use crate::project::document::{Table, Value};
use crate::project::settings::{
    BookSpec, ClaimColumns, ClaimsSpec, Publish, RegistrySpec, RepoSpec, ResultsSpec, Settings, SiteSpec, TrustSpec,
};
use crate::project::{keys, names};

const UNTITLED: &str = "Encyclopedia";

/// The settings of a project that says nothing.
pub fn unread() -> Settings {
    let own = repo_at(Typed { value: OWN.into(), at: Span::of_name(ENTRIES) }, OWN);
    Settings {
        site: SiteSpec { title: UNTITLED.into(), ..SiteSpec::default() },
        repos: vec![own],
        ..Settings::default()
    }
}

pub fn read(root: &Table) -> Settings {
    Settings {
        claims: root.each("claims", &keys::CLAIMS, claims),
        registries: root.each("registry", &keys::REGISTRY, registry),
        results: root.table("results", &keys::RESULTS).as_ref().map(results),
        book: root.table("book", &keys::BOOK).map(|table| book(&table)),
        invariance: root.texts("invariance"),
        ..read_site_and_repos(root)
    }
}

pub fn read_site_and_repos(root: &Table) -> Settings {
    let mut settings = unread();
    settings.repos[0].name.at = root.span();
    if let Some(table) = root.table("site", &keys::SITE) {
        settings.site = site(&table);
        settings.repos[0].url = table.text("repo_url");
        settings.repos[0].publish = publish(&table);
    }
    settings.trust = root.table("trust", &keys::TRUST).as_ref().map(trust).unwrap_or_default();
    for value in root.pairs("repos") {
        match check_new_repo(&value.key(), &settings.repos) {
            Ok(()) => settings.repos.extend(repo(value)),
            Err(finding) => root.report(finding),
        }
    }
    settings
}

fn site(table: &Table) -> SiteSpec {
    let tex_macro = |value: Value| {
        let key = value.key();
        let name = key.strip_prefix('\\').unwrap_or(&key);
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphabetic()) {
            return value.refuse(format!("`{}` cannot name a TeX macro", key.value), "use ASCII letters alone");
        }
        Some((name.to_owned(), value.text()?))
    };
    SiteSpec {
        title: table.plain("title").unwrap_or_else(|| UNTITLED.into()),
        description: table.text("description"),
        base_url: table.get("base_url").and_then(base_url),
        authors: table.texts("authors").into_iter().map(|name| name.value).collect(),
        license: table.get("license").and_then(Value::filled_text).map(|license| license.value),
        bibliography: table.get("bibliography").and_then(Value::filled_text),
        macros: table.pairs("macros").into_iter().filter_map(tex_macro).collect(),
    }
}

fn base_url(value: Value) -> Option<String> {
    let text = value.text()?;
    // A proof has a mark in the place of a password, and must give the same pages.
    let bare = credentials::hide(text.trim()).replacen(&format!("://{}@", credentials::HIDDEN), "://", 1);
    let url = Some(bare.trim_end_matches('/')).filter(|_| !bare.is_empty())?;
    let on_the_web = ["http://", "https://"].iter().any(|scheme| url.to_ascii_lowercase().starts_with(scheme));
    if !on_the_web || url.contains(|c: char| c.is_whitespace() || c.is_control() || "?#<>\"\\".contains(c)) {
        let hint = "write the address of the site's folder, such as `https://example.org/lab/`";
        return value.refuse(format!("`{}` cannot be the site's address", text.value), hint);
    }
    Some(format!("{url}/"))
}

/// A misspelled value is an error, and withholds the most in a build that keeps going.
fn publish(table: &Table) -> Publish {
    let choices = [("lines", Publish::Lines), ("files", Publish::Files), ("aggregates", Publish::Aggregates)];
    table.get("publish").map_or(Publish::Lines, |value| value.choice(&choices).unwrap_or(Publish::Aggregates))
}

fn check_new_repo(name: &Typed, earlier: &[RepoSpec]) -> Result<(), Finding> {
    if matches!(name.as_str(), "include" | "invariance") {
        let message = format!("`{}` stands under [repos], where it would name a repository", name.value);
        return Err(Finding::new(Code::Config, &name.at, message, "move it above the first table header"));
    }
    names::check_repo_name(name)?;
    match earlier.iter().find(|repo| repo.name.eq_ignore_ascii_case(name)) {
        Some(repo) => {
            let message = format!("the names `{}` and `{}` differ only in letter case", repo.name.value, name.value);
            Err(Finding::new(Code::Config, &name.at, message, "rename one of the two repositories"))
        }
        None => Ok(()),
    }
}

fn repo_at(name: Typed, path: &str) -> RepoSpec {
    RepoSpec { name, path: path.replace('\\', "/"), url: None, rev: None, optional: false, publish: Publish::Lines }
}

fn repo(value: Value) -> Option<RepoSpec> {
    if !value.is_table() {
        return Some(repo_at(value.key(), &value.filled_text()?));
    }
    let table = value.table(&keys::REPO)?;
    Some(RepoSpec {
        url: table.text("url"),
        rev: table.text("rev"),
        optional: table.flag("optional").unwrap_or(false),
        publish: publish(&table),
        ..repo_at(value.key(), &table.required_text("path")?)
    })
}

fn claims(table: &Table) -> Option<ClaimsSpec> {
    let words = |key| Some(table.get(key)?.texts().into_iter().map(|word| word.value).collect());
    let columns = table.table("columns", &keys::CLAIM_COLUMNS).map(|columns| ClaimColumns {
        id: columns.plain("id"),
        claim: columns.plain("claim"),
        class: columns.plain("class"),
    });
    Some(ClaimsSpec {
        columns,
        supports: words("supports"),
        against: words("against"),
        file: table.required_text("file")?,
    })
}

fn registry(table: &Table) -> Option<RegistrySpec> {
    Some(RegistrySpec {
        results: table.texts("results"),
        id: table.text("id"),
        sealed_when: table.text("sealed_when"),
        amendments: table
            .pairs("amendments")
            .into_iter()
            .filter_map(|pair| Some((pair.key(), pair.filled_text()?)))
            .collect(),
        files: table.require("files")?.texts(),
    })
}

fn results(table: &Table) -> ResultsSpec {
    let pairs = table.pairs("pairs").into_iter().map(|pair| (pair.key(), pair.texts())).collect();
    ResultsSpec { files: table.texts("files"), exclude: table.texts("exclude"), pairs }
}

fn book(table: &Table) -> BookSpec {
    BookSpec {
        title: table.plain("title").unwrap_or_else(|| "The book".into()),
        chapters: table.texts("chapters"),
        glossary: table.text("glossary"),
        sources_heading: table.text("sources_heading"),
    }
}

fn trust(table: &Table) -> TrustSpec {
    let in_project = |path: Typed| Typed { value: path.replace('\\', "/").trim_start_matches("./").to_owned(), ..path };
    TrustSpec {
        authorities: table.texts("authorities").into_iter().map(in_project).collect(),
        authority: table.plain("authority"),
        signers: table.get("signers").and_then(Value::filled_text).map(in_project),
    }
}
