//! Writes the settings for a repository's records as commented TOML.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::contents::Contents;
use crate::project::settings::ClaimColumns;
use crate::records::claims;
use crate::records::guess::plans::Plans;
use crate::records::guess::{globs, results};
use crate::records::notation::missing_macros;
use crate::records::standing::Vocabulary;
use crate::records::survey::{self, FoundBook, FoundLedger, FoundRegistry};
use crate::text::{counted, listed};

/// Text as a TOML string.
pub fn quoted(text: &str) -> String {
    if text.contains('\\') && !text.contains(|c: char| c == '\'' || c.is_control()) {
        format!("'{text}'")
    } else {
        // JSON's escapes are TOML's, but for this one character.
        serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    match items.into_iter().collect::<Vec<_>>() {
        items if items.len() > 2 => format!("[\n  {},\n]", items.join(",\n  ")),
        items => format!("[{}]", items.join(", ")),
    }
}

/// The settings so far, and the lines that tell the user what is in them.
pub struct Draft<'a> {
    repo: &'a str,
    pub toml: String,
    pub found: Vec<String>,
}

impl<'a> Draft<'a> {
    /// The settings for all the records in `contents`. `repo` is the name by which they cite the repository.
    pub fn of(repo: &'a str, contents: &Contents) -> Self {
        let mut draft = Self { repo, toml: String::new(), found: Vec::new() };
        draft.records(contents);
        draft
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.toml.extend([line.as_ref(), "\n"]);
    }

    fn cite(&self, path: &str) -> String {
        quoted(&format!("{}/{path}{}", self.repo, if path.contains('@') { "@" } else { "" }))
    }

    fn records(&mut self, contents: &Contents) {
        let files = contents.present(&["md", "markdown"]);
        let book = survey::book(&files);
        let in_book =
            |path: &str| book.as_ref().is_some_and(|book| !book.folder.is_empty() && path.starts_with(&book.folder));
        // A book's tables restate the ledger.
        let outside_book = files.par_iter().filter(|(path, _)| !in_book(path));
        let ledgers: Vec<_> = outside_book.filter_map(|file| Some((survey::ledger(*file)?, file.1))).collect();
        let chapters = files.iter().filter(|(path, _)| in_book(path)).map(|(_, text)| *text);
        let shown: Vec<&str> = ledgers.iter().map(|(_, text)| *text).chain(chapters).collect();
        let defining: Vec<&str> =
            files.iter().chain(&contents.present(&["tex", "sty"])).map(|(_, text)| *text).collect();
        self.macros(&shown, &defining);
        self.ledgers(&ledgers);
        self.plans(contents, contents.plans(in_book));
        book.iter().for_each(|book| self.book(book));
    }

    fn macros(&mut self, shown: &[&str], defining: &[&str]) {
        let macros = missing_macros(shown, defining);
        if macros.is_empty() {
            return;
        }
        self.line("\n# TeX commands that the records use. Fill in any that is commented out.\n[site.macros]");
        for (name, body) in &macros {
            self.line(body.as_ref().map_or(format!("# {name} = ''"), |body| format!("{name} = {}", quoted(body))));
        }
        let unknown: Vec<_> =
            macros.iter().filter(|(_, body)| body.is_none()).map(|(name, _)| format!("\\{name}")).collect();
        let to_do = if unknown.is_empty() {
            String::new()
        } else {
            format!("; define {} in [site.macros]", unknown.join(", "))
        };
        self.found.push(format!("{}{to_do}", counted(macros.len(), "TeX macro", "TeX macros")));
    }

    fn ledgers(&mut self, ledgers: &[(FoundLedger, &str)]) {
        if ledgers.is_empty() {
            self.found.push("no claims ledger".into());
        }
        for (ledger, text) in ledgers {
            self.line("\n# Each row of its tables is a claim, shown as stated.");
            self.line(format!("[[claims]]\nfile = {}", self.cite(&ledger.path)));
            if let Some([id, claim, class]) =
                ledger.columns.as_ref().map(|names| names.each_ref().map(|name| quoted(name)))
            {
                self.line(format!("columns = {{ id = {id}, claim = {claim}, class = {class} }}"));
            }
            let columns = ledger.columns.clone().map(|names| names.map(Some)).map(|[id, claim, class]| ClaimColumns {
                id,
                claim,
                class,
            });
            let rows = claims::read(text, columns.as_ref(), Vocabulary::default()).rows.len();
            self.found.push(format!("{} in {}", counted(rows, "claim", "claims"), ledger.path));
        }
    }

    fn plans<'c>(&mut self, contents: &'c Contents<'c>, Plans { plans, amendments }: Plans<'c>) {
        if plans.is_empty() {
            return self.found.push("no preregistrations".into());
        }
        // An amendment may match its plan's glob, since `amendments` takes it out again.
        let others: Vec<&str> = contents.paths.iter().copied().filter(|path| !amendments.contains_key(path)).collect();
        for registry in survey::registries(&plans, &others, |path| contents.text(path)) {
            self.registry(&registry, &amendments);
        }
        let is_result = |path: &&str| results::is_result(path) && !plans.contains(path);
        let (files, exclude) = globs::with_exceptions(&others.iter().copied().filter(is_result).collect(), &others);
        self.line(
            "\n# Each is paired with a plan by id, name or folder. To state a pairing, list the plan under `pairs`.",
        );
        self.line(format!("[results]\nfiles = {}", list(files.iter().map(|glob| self.cite(glob)))));
        self.line(format!("exclude = {}", list(exclude.iter().map(|glob| self.cite(glob)))));
        let example = plans.first().map(|plan| self.cite(plan)).unwrap_or_default();
        self.line(format!("# pairs = {{ {example} = [{}] }}", self.cite("results/main/*.json")));
        self.found.push(if files.is_empty() {
            "no results".into()
        } else {
            format!("results in {}", listed(&files, 3))
        });
    }

    fn registry(&mut self, registry: &FoundRegistry, amendments: &BTreeMap<&str, &str>) {
        self.line(
            "\n# Each plan's seal and edits, from the whole history. Add a plan that was missed; remove what is none.",
        );
        self.line(format!("[[registry]]\nfiles = {}", list(registry.files.iter().map(|glob| self.cite(glob)))));
        self.line(match &registry.id {
            Some(id) => format!("id = {}   # a result belongs to the plan whose id it names", quoted(id)),
            None => "# id = 'P-\\d+'   # if plans have ids in their paths, which results repeat".into(),
        });
        if registry.states_status {
            self.line("# The seal is the first version whose status line does not say draft or unsealed.");
            self.line(format!("sealed_when = {}", quoted(survey::NOT_A_DRAFT)));
        } else {
            self.line("# sealed_when = '^STATUS: SEALED'   # without it, a plan's first version is its seal");
        }
        let own: BTreeSet<&str> = registry.paths.iter().copied().collect();
        for (amendment, plan) in amendments.iter().filter(|(_, plan)| own.contains(*plan)) {
            self.line(format!("amendments.{} = {}", self.cite(amendment), self.cite(plan)));
        }
        let documents = counted(registry.paths.len(), "preregistration", "preregistrations");
        self.found.push(format!("{documents} in {}", listed(&registry.files, 3)));
    }

    fn book(&mut self, book: &FoundBook) {
        self.line("\n# Entries can take definitions, equations and sources from it.");
        self.line(format!("[book]\ntitle = {}", quoted(book.title.as_deref().unwrap_or(self.repo))));
        self.line(format!("chapters = {}", list(book.chapters.iter().map(|glob| self.cite(glob)))));
        if let Some(glossary) = &book.glossary {
            self.line(format!("glossary = {}", self.cite(glossary)));
        }
        if let Some(heading) = &book.sources_heading {
            self.line(format!("sources_heading = {}", quoted(heading)));
        }
        self.found.push(format!("a book in {}", book.chapters.join(", ")));
    }
}
