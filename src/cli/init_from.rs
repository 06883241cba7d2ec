//! `encyclo init --from`: settings for the records that a repository holds already.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Context, Failure};
use crate::finding::SourceFile;
use crate::git::{Checkout, ObjectId, Pattern, Repo};
use crate::project::settings::ClaimColumns;
use crate::records::claims;
use crate::records::notation::missing_macros;
use crate::records::standing::Vocabulary;
use crate::records::survey::{self, File, FoundBook, FoundLedger, FoundRegistry};
use crate::text::counted;

/// The text of `entries.toml` for a new project in `project`, which need not exist yet. Says what it found.
pub fn entries_toml(context: &Context, project: &Path, repo: &Path) -> Result<String, Failure> {
    let (repo, folder, head) = open(repo)?;
    let paths = repo.matches(head, &Pattern::below(""))?;
    let markdown = read(&repo, head, &paths, &["md", "markdown"]);
    let files: Vec<File> = markdown.iter().map(|(path, source)| (*path, source.text.as_str())).collect();
    let book = survey::book(&files);
    let in_book =
        |path: &str| book.as_ref().is_some_and(|book| !book.folder.is_empty() && path.starts_with(&book.folder));
    // A book's tables restate the ledger.
    let ledgers: Vec<_> = files
        .iter()
        .filter(|(path, _)| !in_book(path))
        .filter_map(|file| Some((survey::ledger(*file)?, file.1)))
        .collect();
    let shown = ledgers
        .iter()
        .map(|(_, text)| *text)
        .chain(files.iter().filter(|(path, _)| in_book(path)).map(|(_, text)| *text));
    let tex = read(&repo, head, &paths, &["tex", "sty"]);
    let defining: Vec<&str> = markdown.iter().chain(&tex).map(|(_, source)| source.text.as_str()).collect();

    let mut draft = Draft { repo: &repo.name, toml: String::new(), found: Vec::new() };
    draft.site(&relative(context.root.as_deref().unwrap_or(project), &folder));
    draft.macros(&shown.collect::<Vec<_>>(), &defining);
    draft.ledgers(&ledgers);
    draft.registries(&survey::registries(&files), &result_globs(&paths));
    book.iter().for_each(|book| draft.book(book));
    draft.toml += "\n# Each entry is a page. One that cites rows of a ledger looks like this:\n\
                   # [[entry]]\n# id = \"first-result\"\n# title = \"the first result\"\n# ledger = [\"THE-ROW'S-ID\"]\n";
    context.note(format!("In {} at {}:\n  {}", folder.display(), head.short(), draft.found.join("\n  ")));
    Ok(draft.toml)
}

/// The repository under the name that the project will give it, its folder and its HEAD.
fn open(typed: &Path) -> Result<(Repo, PathBuf, ObjectId), Failure> {
    let folder = typed.canonicalize().map_err(Failure::io("read", typed))?;
    let refuse = |problem: &str, hint| Failure::refused(format!("{} {problem}", folder.display()), hint);
    let checkout = Checkout::at(&folder).map_err(|why| refuse(&format!("cannot be read: {why}"), "clone it again"))?;
    let checkout =
        checkout.ok_or_else(|| refuse("is not the root of a git repository", "name the folder that holds `.git`"))?;
    let typed_name = folder.file_name().unwrap_or_default().to_string_lossy();
    let words = typed_name.trim_end_matches(".git").split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = words.map(|word| word.trim_matches('_')).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let repo = Repo::new(if name.is_empty() { "records" } else { &name }, Some(checkout), None, false);
    let head =
        repo.head().ok_or_else(|| refuse("has no commit", "records are read from commits, so commit them first"))?;
    Ok((repo, folder, head))
}

fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The text of each file of these kinds that can be read.
fn read<'a>(repo: &Repo, head: ObjectId, paths: &'a [String], extensions: &[&str]) -> Vec<(&'a str, Arc<SourceFile>)> {
    let wanted = paths.iter().filter(|path| extensions.contains(&extension(path).as_str()));
    wanted.filter_map(|path| Some((path.as_str(), repo.file(head, path).ok()?.source()?.clone()))).collect()
}

/// A glob for each kind of data file in each folder whose name says that it holds results.
fn result_globs(paths: &[String]) -> BTreeSet<String> {
    let glob = |path: &String| {
        let (folders, name) = path.rsplit_once('/')?;
        let (_, kind) =
            name.rsplit_once('.').filter(|_| ["json", "jsonl", "csv", "tsv"].contains(&extension(name).as_str()))?;
        let holds_results =
            |folder: &str| ["results", "result", "outputs", "out", "runs"].contains(&folder.to_lowercase().as_str());
        let depth = folders.split('/').position(holds_results)?;
        Some(format!(
            "{}/**/*.{kind}",
            survey::literal(&folders.split('/').take(depth + 1).collect::<Vec<_>>().join("/"))
        ))
    };
    paths.iter().filter_map(glob).collect()
}

/// The way from a folder, which need not exist, to one that does.
fn relative(from: &Path, to: &Path) -> String {
    let real = super::context::real_path(from);
    let shared = real.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = real.components().skip(shared).map(|_| "..".into());
    let steps: Vec<_> = up.chain(to.components().skip(shared).map(|part| part.as_os_str().to_string_lossy())).collect();
    if steps.is_empty() { ".".into() } else { steps.join("/") }
}

fn quoted(text: &str) -> String {
    if text.contains('\\') && !text.contains(|c: char| c == '\'' || c.is_control()) {
        format!("'{text}'")
    } else {
        // JSON's escapes are TOML's, but for this one character.
        serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

/// The file so far, and the lines that say what is in it.
struct Draft<'a> {
    repo: &'a str,
    toml: String,
    found: Vec<String>,
}

impl Draft<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.toml.extend([line.as_ref(), "\n"]);
    }

    fn cite(&self, path: &str) -> String {
        quoted(&format!("{}/{path}{}", self.repo, if path.contains('@') { "@" } else { "" }))
    }

    fn site(&mut self, path: &str) {
        self.line("# Written by `encyclo init --from`, from the names and headers that it found. Check each guess.");
        self.line(format!("\n[site]\ntitle = {}", quoted(&format!("An audit of {}", self.repo))));
        self.line("\n# Read at the commit in encyclo.lock; `encyclo update` moves it.");
        self.line(format!("[repos]\n{} = {}", self.repo, quoted(path)));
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
            for (key, words) in
                ledger.words.iter().flat_map(|(supports, against)| [("supports", supports), ("against", against)])
            {
                self.line(format!("{key} = {}", list(words.iter().map(|word| quoted(word)))));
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

    fn registries(&mut self, registries: &[FoundRegistry], results: &BTreeSet<String>) {
        if registries.is_empty() {
            self.found.push("no preregistrations".into());
        }
        for registry in registries {
            self.line("\n# Each document's seal, edits and results, from the whole history.");
            self.line(format!("[[registry]]\nfiles = {}", self.cite(&registry.files)));
            self.line(match results.is_empty() {
                true => format!("# results = {}", self.cite("results/*.json")),
                false => format!("results = {}", list(results.iter().map(|glob| self.cite(glob)))),
            });
            self.line(match &registry.id {
                Some(id) => format!("id = {}   # a result belongs to the document whose id it names", quoted(id)),
                None => "# id = 'P-\\d+'   # without it, a result belongs to the document whose file it names".into(),
            });
            if registry.states_status {
                self.line("# The seal is the first version whose status line does not say draft or unsealed.");
                self.line(format!("sealed_when = {}", quoted(survey::NOT_A_DRAFT)));
            } else {
                self.line("# sealed_when = \"STATUS: SEALED\"   # without it, a document's first version is its seal");
            }
            let documents = counted(registry.count, "preregistration", "preregistrations");
            self.found.push(format!("{documents} in {}", registry.files));
        }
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
