//! The commands that append rows or timestamp them, and the locked project that they append to.

pub mod amend;
mod cautions;
pub mod correct;
pub mod decide;
pub mod record;
pub mod seal;
pub mod timestamp;
pub mod withdraw;

use super::{Context, Failure, commit_warnings};
use crate::compose::{self, Refusal};
use crate::git::{Digest, Repo};
use crate::ledger::{self, Body, Chain, Writer};
use crate::project::{ENTRIES, Lock};
use crate::workspace::{Place, Workspace, rev};

/// A project that no one else can append to, read after the last writer has left.
struct LockedProject<'a> {
    context: &'a Context,
    place: Place,
    writer: Writer,
    workspace: Workspace,
}

impl<'a> LockedProject<'a> {
    fn open(context: &'a Context) -> Result<Self, Failure> {
        let place = context.project()?;
        let writer = Writer::lock(&place.dir).map_err(Failure::io("lock", &place.dir))?;
        let (source, settings) = context.settings()?;
        let workspace = Workspace::with_tips(source, settings, |repo, spec| repo.current(rev(spec)).ok());
        Ok(Self { context, place, writer, workspace })
    }

    /// The project with the rows that have been appended since it was opened. What was read from git is kept.
    fn read_again(&self) -> Result<Workspace, Failure> {
        let (source, settings) = self.context.settings()?;
        let Workspace { repos, datasets, .. } = &self.workspace;
        Ok(Workspace { repos: repos.clone(), datasets: datasets.clone(), ..Workspace::new(source, settings) })
    }

    fn study(&self, id: &str) -> Result<usize, Failure> {
        let ledger = &self.workspace.ledger;
        Ok(ledger.index(id).ok_or_else(|| ledger.unknown(id))?)
    }

    /// Each named study, once.
    fn studies(&self, ids: &[String]) -> Result<Vec<usize>, Failure> {
        let mut met = std::collections::BTreeSet::new();
        ids.iter().filter(|id| met.insert(*id)).map(|id| self.study(id)).collect()
    }

    fn sealed(&self, id: &str) -> Result<(usize, &Chain), Failure> {
        let study = self.study(id)?;
        Ok((study, compose::sealed_chain(&self.workspace, study)?))
    }

    fn author(&self) -> String {
        self.context.author.map_or_else(|| compose::author(&self.workspace), str::to_owned)
    }

    /// Writes one row for each study, and prints their hashes.
    fn append(&self, rows: Vec<(usize, Body)>) -> Result<(), Failure> {
        let (ledger, author) = (&self.workspace.ledger, self.author());
        let line = |(study, body): (usize, Body)| {
            let (id, last) = (&ledger.ids[study], ledger.chains[study].links.last());
            (id.clone(), compose::line(&author, id, last.map(|link| link.hash), body))
        };
        self.write(&rows.into_iter().map(line).collect::<Vec<_>>())
    }

    fn write(&self, lines: &[(String, String)]) -> Result<(), Failure> {
        lines.iter().try_for_each(|(id, _)| self.check_rows_are_on_disk(id))?;
        self.writer.append(lines).map_err(Failure::io("write in", &self.place.dir.join(ledger::FOLDER)))?;
        let written = lines.iter().flat_map(|(id, _)| [ledger::rows_path(id), ledger::plan_path(id)]);
        commit_warnings::warn(self.context, &self.workspace.source, written);
        let mut newest = lines.iter().filter_map(|(_, lines)| lines.lines().last());
        newest.try_for_each(|line| self.context.print(Digest::of(line.as_bytes()).to_string()))
    }

    /// A row that is appended to a file that a sparse checkout left out would take the place of all before it.
    fn check_rows_are_on_disk(&self, id: &str) -> Result<(), Failure> {
        let Workspace { repos, source, .. } = &self.workspace;
        let path = format!("{}{}", source.prefix, ledger::rows_path(id));
        let is_left_out = |repo: &Repo| {
            repo.checkout.as_ref().is_some_and(|checkout| checkout.leaves_out(&path))
                && repo.head().is_some_and(|head| repo.find(head, &path).is_some())
        };
        if !repos.own().is_ok_and(is_left_out) {
            return Ok(());
        }
        let hint = format!("run `git sparse-checkout add {}{}` at the repository's top", source.prefix, ledger::FOLDER);
        Err(Failure::refused(format!("this sparse checkout leaves out the rows of `{id}`"), hint))
    }

    fn suggest_timestamp(&self, ids: &[&String]) {
        let ids = if ids.len() > 3 {
            "ID...".to_owned()
        } else {
            ids.iter().map(|id| id.as_str()).collect::<Vec<_>>().join(" ")
        };
        let flag = if self.workspace.settings.trust.authority.is_some() { "" } else { " --authority URL" };
        self.context.note(format!("For a date that does not rest on your word: `encyclo timestamp {ids}{flag}`."));
    }

    /// Says how to commit the rows, and what comes after that.
    fn next(&self, message: &str, then: &str) {
        let up = self.context.dir.strip_prefix(&self.place.dir).map_or(0, |below| below.iter().count());
        let names = [ledger::FOLDER].into_iter().chain(self.never_committed());
        let paths: Vec<String> = names.map(|name| format!("{}{name}", "../".repeat(up))).collect();
        self.context.note(format!("Next: git add {} && git commit -m \"{message}\"{then}", paths.join(" ")));
    }

    /// The files beside the ledger that a clone needs and HEAD lacks, as in a project that was just started.
    fn never_committed(&self) -> impl Iterator<Item = &'static str> {
        let Workspace { repos, source, .. } = &self.workspace;
        [ENTRIES, Lock::FILE, ".gitattributes", ".gitignore"].into_iter().filter(move |name| {
            let path = format!("{}{name}", source.prefix);
            let is_committed = |repo: &Repo| repo.head().is_some_and(|head| repo.find(head, &path).is_some());
            self.place.dir.join(name).is_file() && !repos.own().is_ok_and(is_committed)
        })
    }
}

/// What each study gives, unless any is refused. Then every refusal is reported, and nothing is written.
fn all_or_none<T>(outcomes: impl IntoIterator<Item = Result<T, Refusal>>) -> Result<Vec<T>, Failure> {
    let (mut done, mut refusals) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        match outcome {
            Ok(value) => done.push(value),
            Err(refusal) => refusals.push(Failure::from(refusal)),
        }
    }
    if refusals.is_empty() { Ok(done) } else { Err(Failure::Several(refusals)) }
}

/// For clap: a reason has to say something.
fn words(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is empty") } else { Ok(text.to_owned()) }
}

/// "a", or "3 studies", for a commit message.
fn named(ids: &[&String]) -> String {
    match ids {
        [id] => (*id).clone(),
        _ => format!("{} studies", ids.len()),
    }
}
