//! Settings for the records that a repository holds already. `init --from` writes them, and `inspect` audits with them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Context, Failure};
use crate::finding::SourceFile;
use crate::git::{Change, Checkout, ObjectId, Repo};
use crate::paths::{canonical, real_path};
use crate::project::settings::ClaimColumns;
use crate::records::claims;
use crate::records::guess::plans::{self, Plans};
use crate::records::guess::{globs, results};
use crate::records::notation::missing_macros;
use crate::records::standing::Vocabulary;
use crate::records::survey::{self, File, FoundBook, FoundLedger, FoundRegistry};
use crate::text::{counted, listed};

/// The text of `entries.toml` for a new project in `project`, which need not exist yet. Says what it found.
pub fn entries_toml(context: &Context, project: &Path, repo: &Path) -> Result<String, Failure> {
    let survey = Survey::of(repo, None)?;
    context.note(format!(
        "In {} at {}:\n  {}",
        survey.folder.display(),
        survey.commit.short(),
        survey.found.join("\n  ")
    ));
    Ok(survey.settings(&relative(context.root.as_deref().unwrap_or(project), &survey.folder)))
}

pub struct Survey {
    /// Under the name that a project will give it, and pinned.
    pub repo: Repo,
    pub folder: PathBuf,
    commit: ObjectId,
    /// The settings that follow `[repos]`, and lines that say what is in them.
    records: String,
    found: Vec<String>,
}

impl Survey {
    pub fn of(folder: &Path, rev: Option<&str>) -> Result<Self, Failure> {
        let (mut repo, folder) = open(folder)?;
        let no_commit = || {
            Failure::refused(
                format!("{} has no commit", folder.display()),
                "records are read from commits, so commit them first",
            )
        };
        let commit = rev.map_or_else(|| repo.head().ok_or_else(no_commit), |rev| Ok(repo.resolve(rev)?))?;
        repo.pinned = Some(commit);
        let mut draft = Draft { repo: &repo.name, toml: String::new(), found: Vec::new() };
        draft.records(&Contents::of(&repo, commit));
        let Draft { toml: records, found, .. } = draft;
        Ok(Self { repo, folder, commit, records, found })
    }

    /// The text of `entries.toml`, with the repository at `path`.
    pub fn settings(&self, path: &str) -> String {
        let name = &self.repo.name;
        let repo = match self.repo.head() {
            Some(head) if head == self.commit => quoted(path),
            _ => format!("{{ path = {}, rev = \"{}\" }}", quoted(path), self.commit),
        };
        format!(
            "# Written by `encyclo init --from`, from the names and text that it found. Check each guess.\n\n\
             [site]\ntitle = {}\n\n\
             # Read at the commit in encyclo.lock; `encyclo update` moves it.\n[repos]\n{name} = {repo}\n{}\n\
             # Each entry is a page. One that cites rows of a ledger looks like this:\n\
             # [[entry]]\n# id = \"first-result\"\n# title = \"the first result\"\n# ledger = [\"THE-ROW'S-ID\"]\n",
            quoted(&format!("An audit of {name}")),
            self.records
        )
    }
}

fn open(typed: &Path) -> Result<(Repo, PathBuf), Failure> {
    let folder = canonical(typed).map_err(Failure::io("read", typed))?;
    let refuse = |problem: &str, hint| Failure::refused(format!("{} {problem}", folder.display()), hint);
    let checkout = Checkout::at(&folder).map_err(|why| refuse(&format!("cannot be read: {why}"), "clone it again"))?;
    let checkout =
        checkout.ok_or_else(|| refuse("is not the root of a git repository", "name the folder that holds `.git`"))?;
    let typed_name = folder.file_name().unwrap_or_default().to_string_lossy();
    let words = typed_name.trim_end_matches(".git").split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = words.map(|word| word.trim_matches('_')).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    Ok((Repo::new(if name.is_empty() { "records" } else { &name }, Some(checkout), None, false), folder))
}

/// What a repository holds and has held.
struct Contents<'a> {
    /// Every path that a citation can name.
    paths: Vec<&'a str>,
    /// Of those that may be plans or records, each as it is now, or else as it last was.
    texts: BTreeMap<&'a str, Text>,
}

struct Text {
    source: Option<Arc<SourceFile>>,
    is_deleted: bool,
}

impl<'a> Contents<'a> {
    fn of(repo: &'a Repo, commit: ObjectId) -> Self {
        let can_be_cited = |path: &&str| !path.contains(['\\', '\u{fffd}']) && path.trim() == *path;
        let paths: Vec<&str> = repo.history().paths().filter(can_be_cited).collect();
        let read = |path: &&'a str| {
            let now = repo.find(commit, path);
            let last = || repo.history().changes(path).rev().find_map(|change: Change| change.blob);
            let blob = now.or_else(last).filter(|_| !plans::is_opaque(path));
            let source = blob.and_then(|blob| repo.version(commit, path, blob).ok()?.source().cloned());
            (*path, Text { source, is_deleted: now.is_none() })
        };
        let wanted = paths
            .par_iter()
            .filter(|path| plans::may_be_plan(path) || has_ending(path, &["md", "markdown", "tex", "sty"]));
        Self { texts: wanted.map(read).collect(), paths }
    }

    fn text(&self, path: &str) -> &str {
        self.texts.get(path).and_then(|text| text.source.as_ref()).map_or("", |source| &source.text)
    }

    /// The text files with these endings that it holds now.
    fn present(&self, endings: &[&str]) -> Vec<File<'_>> {
        let present = self
            .texts
            .iter()
            .filter(|(path, text)| !text.is_deleted && text.source.is_some() && has_ending(path, endings));
        present.map(|(path, _)| (*path, self.text(path))).collect()
    }

    fn plans(&self, is_chapter: impl Fn(&str) -> bool) -> Plans<'a> {
        let candidates = self.texts.keys().filter(|path| plans::may_be_plan(path) && !is_chapter(path));
        let files: Vec<(&str, &str, bool)> =
            candidates.map(|path| (*path, self.text(path), self.texts[path].is_deleted)).collect();
        plans::find(&files)
    }
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| endings.iter().any(|wanted| ending.eq_ignore_ascii_case(wanted)))
}

/// The way from a folder, which need not exist, to one that does.
fn relative(from: &Path, to: &Path) -> String {
    let real = real_path(from);
    let shared = real.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    // No relative path leads to another drive.
    if shared == 0 {
        return to.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    }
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
    match items.into_iter().collect::<Vec<_>>() {
        items if items.len() > 2 => format!("[\n  {},\n]", items.join(",\n  ")),
        items => format!("[{}]", items.join(", ")),
    }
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
