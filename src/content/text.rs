//! Typed text with its links, citations and live values resolved.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::live::Data;
use super::model::{EntryIndex, Equation, Part, Rich, StudyIndex, Use};
use super::quoting::DeadLink;
use super::references::CitedKeys;
use crate::expr::{Expression, Format};
use crate::finding::{Code, Fault, Finding, Severity, Span, Typed};
use crate::git::{Citation, Excerpt, Lines, OWN, ObjectId};
use crate::memo::Memo;
use crate::project::entry::EntrySpec;
use crate::prose::{self, Bibliography, Labels, Piece, Prose, Typesetter};
use crate::records::NumberIndex;
use crate::records::pattern::{Case, Pattern};
use crate::text::suggest;
use crate::workspace::Workspace;
use crate::workspace::datasets::Bound;
use crate::workspace::people::DataFiles;

/// How the message about a link to no entry starts.
pub const NO_ENTRY: &str = "there is no entry";

/// What all texts of a project are resolved against.
pub struct Shared<'a> {
    pub workspace: &'a Workspace,
    pub typesetter: Typesetter,
    pub data_files: Arc<DataFiles>,
    pub cited_keys: CitedKeys,
    /// Ids, and former ids.
    ids: FxHashMap<Box<str>, EntryIndex>,
    /// Present ids, for suggestions.
    sorted_ids: BTreeMap<Box<str>, ()>,
    patterns: Memo<(String, Case), Result<Arc<Pattern>, Fault>>,
    /// Live values by their text, which entries about like studies share.
    pub live_values: Memo<String, Arc<(Expression, Format)>>,
    /// The numbers in some lines of a blob.
    pub numbers: Memo<(ObjectId, Lines), Arc<NumberIndex>>,
    /// A study's `let` that entries quote, or an input behind one. `None` if its evidence cannot be read.
    pub study_values: Memo<(StudyIndex, String), Option<Arc<Bound>>>,
}

impl<'a> Shared<'a> {
    /// `entries` are in the audit's order.
    pub fn new(workspace: &'a Workspace, entries: &[&EntrySpec]) -> (Self, Vec<Finding>) {
        let (mut typesetter, mut findings) = Typesetter::new(&workspace.settings.site.macros);
        if let Some((bibliography, faults)) = workspace.settings.bibliography.as_ref().map(Bibliography::read) {
            typesetter.bibliography = Some(bibliography);
            findings.extend(faults);
        }
        let former = entries
            .iter()
            .zip(0..)
            .flat_map(|(spec, entry)| spec.was.iter().map(move |id| (id.as_str().into(), entry)));
        let ids = former.chain(entries.iter().map(|spec| spec.id.as_str().into()).zip(0..)).collect();
        let sorted_ids = entries.iter().map(|spec| (spec.id.as_str().into(), ())).collect();
        let data_files = Arc::new(DataFiles::of(workspace, entries));
        let (cited_keys, patterns, live_values, numbers, study_values) = Default::default();
        let shared = Self {
            workspace,
            typesetter,
            data_files,
            cited_keys,
            ids,
            sorted_ids,
            patterns,
            live_values,
            numbers,
            study_values,
        };
        (shared, findings)
    }

    /// A regular expression, compiled once however many entries use it.
    pub fn pattern(&self, text: &str, case: Case) -> Result<Arc<Pattern>, Fault> {
        self.patterns.get(&(text.to_owned(), case), || Pattern::new(text, case).map(Arc::new))
    }

    /// The entry that has or had an id. The fault has the given code.
    pub fn entry(&self, id: &str, code: Code) -> Result<EntryIndex, Fault> {
        self.ids.get(id).copied().ok_or_else(|| {
            let hint = suggest(id, &self.sorted_ids)
                .unwrap_or_else(|| "add the entry, or list this id in another's `was`".into());
            Fault::new(code, format!("{NO_ENTRY} `{id}`"), hint)
        })
    }
}

/// Whose words a text is, which decides what counts as a fault in it.
#[derive(Clone, Copy)]
pub enum TextOrigin<'a> {
    /// Typed in the project's files, where any fault can be mended.
    Author,
    /// A plan's claim, which may speak of files and values that are still to come.
    Plan,
    /// Text in a row. Nobody can edit it, so nothing in it is a fault.
    Row,
    /// Text from a cited file. Its paths and relative links start from that file, and it has no live values.
    Quoted(&'a Excerpt),
}

/// Resolves the texts of one entry, study or record, and gathers what they draw on.
pub struct Resolver<'a> {
    pub shared: &'a Shared<'a>,
    pub data: Data,
    pub findings: Vec<Finding>,
    pub uses: Vec<Use>,
    pub links: Vec<EntryIndex>,
    /// The keys of the bibliography that are cited.
    pub references: Vec<String>,
    /// What is cited without `@REV`, and so can change after a review.
    pub moving: Vec<Excerpt>,
    /// The dead links in quoted text, kept so that they can be reported together.
    pub dead_links: Vec<DeadLink>,
    /// The size of the images shown so far.
    pub image_bytes: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Self {
        Self {
            shared,
            data: Data::default(),
            findings: Vec::new(),
            uses: Vec::new(),
            links: Vec::new(),
            references: Vec::new(),
            moving: Vec::new(),
            dead_links: Vec::new(),
            image_bytes: 0,
        }
    }

    /// The value of a step that may fail, with the failure noted.
    pub fn check<T>(&mut self, step: Result<T, Fault>, at: &Span) -> Option<T> {
        step.map_err(|fault| self.findings.push(fault.at(at))).ok()
    }

    /// Paragraphs that the author typed.
    pub fn prose(&mut self, text: &Typed) -> Rich {
        self.paragraphs(text, TextOrigin::Author)
    }

    /// As [`Self::prose`], without a paragraph around a single one.
    pub fn inline(&mut self, text: &Typed) -> Rich {
        self.resolve(self.shared.typesetter.inline(text), &text.at, TextOrigin::Author)
    }

    /// Paragraphs of any origin; a row's text is inline.
    pub fn paragraphs(&mut self, text: &Typed, origin: TextOrigin) -> Rich {
        let typesetter = &self.shared.typesetter;
        let parsed = if matches!(origin, TextOrigin::Row) { typesetter.inline(text) } else { typesetter.prose(text) };
        self.resolve(parsed, &text.at, origin)
    }

    /// `labels` are those of the equations beside it.
    pub fn equation(&mut self, tex: &Typed, labels: &Labels) -> Equation {
        let (resolved, faults) = labels.resolve(tex);
        self.findings.extend(faults.into_iter().map(|fault| fault.at(&tex.at)));
        let html = self.shared.typesetter.display(&resolved).unwrap_or_else(|problem| {
            self.findings.push(bad_math(&problem).at(&tex.at));
            prose::tex_as_code(tex)
        });
        Equation { html, tag: None, source: None }
    }

    /// An explicit citation, whose lines may be published. It is an error if it cannot be read.
    pub fn cite(&mut self, text: &Typed) -> Option<Excerpt> {
        let citation = self.check(self.shared.workspace.repos.parse(text), &text.at)?;
        let excerpt = self.check(self.shared.workspace.repos.excerpt(&citation), &text.at)?;
        self.note_citation(&citation, &excerpt);
        Some(excerpt)
    }

    pub fn note_citation(&mut self, citation: &Citation, excerpt: &Excerpt) {
        self.uses.push(Use::Cited(excerpt.clone()));
        if citation.rev.is_none() {
            self.moving.push(excerpt.clone());
        }
    }

    /// Fills the holes in parsed text that was typed at `at`.
    pub fn resolve(&mut self, prose: Prose, at: &Span, origin: TextOrigin) -> Rich {
        let mut parts: Vec<Part> = Vec::with_capacity(prose.pieces.len());
        for piece in prose.pieces {
            match (self.part(piece, at, origin), parts.last_mut()) {
                (Part::Html(html), Some(Part::Html(before))) => before.push_str(&html),
                (part, _) => parts.push(part),
            }
        }
        Rich { parts }
    }

    fn part(&mut self, piece: Piece, at: &Span, origin: TextOrigin) -> Part {
        let code = |text: &str| format!("<code>{}</code>", prose::escape(text));
        match (piece, origin) {
            (Piece::Html(html), _) => Part::Html(html),
            (Piece::Link { id, words }, _) => self.link(&id, words, at, origin),
            (Piece::Reference { key, typed }, _) => self.reference(key, typed, at, origin),
            (Piece::Code(text), _) => match self.code_citation(&text, at, origin) {
                Some(excerpt) => Part::Cite { inner: code(&text), excerpt },
                None => Part::Html(code(&text)),
            },
            (Piece::Live(text), TextOrigin::Quoted(_)) => Part::Html(code(&format!("= {text}"))),
            (Piece::Live(text), _) => match (self.live(&text, at), origin) {
                (Ok(live), TextOrigin::Author | TextOrigin::Plan) if live.is_withheld => {
                    self.findings.push(super::live::withheld(&format!("`{}`", live.expression), &at.narrow(&text)));
                    Part::Live(Box::new(live))
                }
                (Ok(live), _) => Part::Live(Box::new(live)),
                (Err(findings), TextOrigin::Author) => {
                    self.findings.extend(findings);
                    Part::Broken(format!("= {text}"))
                }
                (Err(_), _) => Part::Html(code(&format!("= {text}"))),
            },
            (Piece::Relative { address, inner }, TextOrigin::Quoted(source)) => {
                match self.beside(&address, source, at) {
                    Some(excerpt) => {
                        self.uses.push(Use::Cited(excerpt.clone()));
                        Part::Cite { inner, excerpt }
                    }
                    None => Part::Html(inner),
                }
            }
            (Piece::Relative { address, inner }, _) => self.typed_link(&address, inner, at, origin),
            (Piece::Image { address, inner }, _) => self.image(&address, inner, at, origin),
            (Piece::Flaw { typed, fault }, _) => {
                if !matches!(origin, TextOrigin::Row) {
                    self.findings.push(fault.at(&at.narrow(&typed)));
                }
                Part::Html(String::new())
            }
            (Piece::BadMath { tex, problem }, _) => {
                if !matches!(origin, TextOrigin::Row) {
                    self.findings.push(bad_math(&problem).at(&at.narrow(&tex)));
                }
                Part::Html(String::new())
            }
        }
    }

    fn link(&mut self, id: &str, words: Option<String>, at: &Span, origin: TextOrigin) -> Part {
        match self.shared.entry(id, Code::LinkUnknown) {
            Ok(entry) => {
                self.links.push(entry);
                Part::Entry { entry, words }
            }
            Err(fault) => {
                let typed = words.map_or_else(|| format!("[[{id}]]"), |words| format!("[[{id}|{words}]]"));
                if matches!(origin, TextOrigin::Row | TextOrigin::Quoted(_)) {
                    return Part::Html(prose::escape(&typed).into_owned());
                }
                self.findings.push(fault.at(&at.narrow(&typed)));
                Part::Broken(typed)
            }
        }
    }

    /// A code span is a link if it resolves. If it does not, it is a fault only if it looks meant as a citation.
    pub fn code_citation(&mut self, text: &str, at: &Span, origin: TextOrigin) -> Option<Excerpt> {
        let repos = &self.shared.workspace.repos;
        let mut citation =
            repos.parse(text).ok().filter(|citation| text.contains(['.', '/', '\\', ':']) && !citation.is_glob())?;
        // In quoted text a bare path is as likely to be a remark about some other place.
        let is_meant = looks_cited(&citation)
            && match origin {
                TextOrigin::Author => true,
                TextOrigin::Quoted(_) => citation.repo != OWN && repos.get(&citation.repo).is_ok(),
                TextOrigin::Plan | TextOrigin::Row => false,
            };
        if let TextOrigin::Quoted(source) = origin
            && citation.repo == OWN
        {
            citation.repo = source.file.repo.clone();
        }
        let exists = || repos.locate(&citation).is_ok_and(|(repo, commit)| repo.find(commit, &citation.path).is_some());
        if !is_meant && !exists() {
            return None;
        }
        match (repos.excerpt(&citation), origin) {
            (Ok(excerpt), TextOrigin::Quoted(_)) => {
                self.uses.push(Use::Cited(excerpt.clone()));
                return Some(excerpt);
            }
            (Ok(excerpt), _) => {
                self.note_citation(&citation, &excerpt);
                return Some(excerpt);
            }
            (Err(fault), TextOrigin::Quoted(_)) if is_meant => self.dead_link(text, fault, at),
            (Err(fault), _) if is_meant => self.findings.push(unresolved(fault).at(&at.narrow(text))),
            (Err(_), _) => {}
        }
        None
    }

    fn dead_link(&mut self, target: &str, fault: Fault, at: &Span) {
        self.dead_links.push(DeadLink { target: target.to_owned(), finding: unresolved(fault).at(&at.narrow(target)) });
    }

    /// The file that a relative link in `source` leads to, at the same commit.
    pub fn beside(&mut self, address: &str, source: &Excerpt, at: &Span) -> Option<Excerpt> {
        let path = joined(&source.file.path, address)?;
        let repo = self.shared.workspace.repos.get(&source.file.repo).ok()?;
        if path.is_empty() || repo.has_folder(source.file.commit, &path) {
            return None;
        }
        let file = repo.file(source.file.commit, &path).map_err(|fault| self.dead_link(address, fault, at)).ok()?;
        Some(Excerpt { file, lines: Default::default() })
    }
}

fn bad_math(problem: &str) -> Fault {
    let hint = "it is shown as code; mend the TeX, or define the command under [site.macros]";
    Fault::new(Code::MathInvalid, format!("this formula cannot be typeset: {problem}"), hint)
}

pub fn unresolved(fault: Fault) -> Fault {
    Fault { code: Code::CitationUnresolved, severity: Severity::Warning, ..fault }
}

/// Whether text is more likely a citation than code: it has no spaces or operators, and names a repository,
/// or a file with an ending together with a folder, lines or a revision.
fn looks_cited(citation: &Citation) -> bool {
    let is_plain = citation.path.chars().all(|c| c.is_alphanumeric() || "._-/+".contains(c));
    let ending =
        citation.path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |(_, ending)| ending);
    let has_ending = (1..=5).contains(&ending.len()) && ending.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_placed =
        citation.repo != OWN || citation.path.contains('/') || !citation.lines.is_whole() || citation.rev.is_some();
    is_plain && is_placed && (has_ending || citation.repo != OWN && !citation.lines.is_whole())
}

/// The path that an address leads to from a file. `None` for a bare fragment. It may start with `..`, and so name nothing.
pub fn joined(from: &str, address: &str) -> Option<String> {
    let address = prose::percent_decoded(address.split(['#', '?']).next().filter(|path| !path.is_empty())?);
    let mut segments: Vec<&str> = if address.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    segments.pop();
    for segment in address.split('/').filter(|segment| !matches!(*segment, "" | ".")) {
        match segments.last() {
            Some(last) if segment == ".." && *last != ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}
