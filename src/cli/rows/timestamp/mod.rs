//! `encyclo timestamp`.

mod http;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{LockedProject, named};
use crate::cli::{Context, Failure, Outcome, Status, commit_warnings, terminal};
use crate::finding::Code;
use crate::judge::plans;
use crate::ledger::{self, Chain, Link, replace_file, replace_files};
use crate::project::assets::TOKENS;
use crate::trust::timestamp::{self, Authorities, Invalid, MOST_BYTES, Request, Timestamp, Token, rfc_3339};

/// Tokens are binary, whatever the attributes of the folders above say.
const ATTRIBUTES: &[u8] = b"*.tsr binary !filter !ident !working-tree-encoding\n";

/// Have an outside authority attest that a rule exists by now, and print the token's path
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  encyclo timestamp transfer --authority https://tsa.example.org/\n  \
    encyclo timestamp transfer --request query.tsq\n  \
    encyclo timestamp transfer --request query.tsq --import reply.tsr")]
pub struct Args {
    /// The studies whose newest rule gets a token
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
    /// The address of an RFC 3161 authority, in place of the one in [trust]
    #[arg(long, value_name = "URL", conflicts_with_all = ["request", "import"])]
    authority: Option<String>,
    /// The row to get a token for, in place of the newest rule
    #[arg(long, value_name = "N")]
    row: Option<usize>,
    /// Write the request here and send nothing; with --import, the request that the reply has to answer
    #[arg(long, value_name = "FILE")]
    request: Option<PathBuf>,
    /// Check and store a reply that you got yourself
    #[arg(long, value_name = "FILE")]
    import: Option<PathBuf>,
}

/// A row that is to get a token.
struct Target<'a> {
    study: usize,
    id: &'a String,
    chain: &'a Chain,
    link: &'a Link,
}

/// A reply that has passed every check.
struct Accepted {
    reply: Vec<u8>,
    timestamp: Timestamp,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let project = LockedProject::open(context)?;
    let targets = project.studies(&args.ids)?.into_iter().map(|study| Target::of(&project, study, args.row));
    let targets = targets.collect::<Result<Vec<_>, _>>()?;
    if targets.len() > 1 && (args.request.is_some() || args.import.is_some()) {
        return Err(Failure::System("a request or a reply is for one row, so name one study".into()));
    }
    targets.iter().for_each(|target| target.warn_of_edit(&project));
    if let (Some(path), None) = (&args.request, &args.import) {
        return write_request(context, &targets[0], path);
    }
    let (authorities, faults) = Authorities::of_project(&project.workspace);
    if !faults.is_empty() {
        return Err(faults.into());
    }
    let accepted = match &args.import {
        Some(path) => vec![import(context, &authorities, &targets[0], path, args.request.as_deref())?],
        None => ask(&project, &authorities, &targets, args.authority.as_deref())?,
    };
    store(&project, &accepted)?;
    for (target, Accepted { timestamp, .. }) in targets.iter().zip(&accepted) {
        context.print(&timestamp.file)?;
        let what = if target.link.row.body.rule().is_some() { "The rule in row" } else { "Row" };
        let (time, authority) = (rfc_3339(timestamp.time), &timestamp.witness.authority);
        context.note(format!("{what} {} of {} existed by {time}, says “{authority}”.", timestamp.row, target.id));
    }
    project.next(&format!("Timestamp {}", named(&targets.iter().map(|target| target.id).collect::<Vec<_>>())), "");
    Ok(Status::Done)
}

impl<'a> Target<'a> {
    fn of(project: &'a LockedProject, study: usize, row: Option<usize>) -> Result<Self, Failure> {
        let id = &project.workspace.ledger.ids[study];
        let (_, chain) = project.sealed(id)?;
        let link = match row {
            Some(row) => chain.links.iter().find(|link| link.line == row),
            None => chain.rules().next_back().map(|(link, _)| link),
        };
        let hint = format!("a row is a line of {}, counted from 1", ledger::rows_path(id));
        let link = link.ok_or_else(|| Failure::refused(format!("`{id}` has no row {}", row.unwrap_or(1)), hint))?;
        Ok(Self { study, id, chain, link })
    }

    /// Whoever edits a plan and then asks for a token may think that it covers the edit.
    fn warn_of_edit(&self, project: &LockedProject) {
        let (id, (_, findings)) = (self.id, plans::check(&project.workspace, self.study));
        if findings.iter().any(|finding| finding.code == Code::PlanEdited) {
            project.context.note(format!(
                "Warning: the plan of {id} differs from its newest rule, and a token covers only what is in a row. \
                 To date the edit, run `encyclo amend {id} --reason ...` and then timestamp again."
            ));
        }
    }

    fn request(&self) -> Result<Request, Failure> {
        Request::new(self.link.hash).ok_or_else(|| Failure::System("the system gives no random numbers".into()))
    }

    fn accept(&self, reply: Vec<u8>, asked: Option<&Request>, authorities: &Authorities) -> Result<Accepted, Invalid> {
        let token = Token::parse(&reply)?;
        if token.row()? != self.link.hash {
            return Err(Invalid::OtherRow);
        }
        asked.map_or(Ok(()), |request| request.check_answer(&token))?;
        let (file, witness) = (timestamp::path_for(self.link.hash, &reply), authorities.witness(&token)?);
        Ok(Accepted { reply, timestamp: Timestamp { row: self.link.line, time: token.time, file, witness } })
    }

    fn refusal(&self, source: &str, invalid: &Invalid) -> Failure {
        let message = format!("the reply {source} for row {} of `{}` {invalid}", self.link.line, self.id);
        Failure::refused(message, invalid.hint().unwrap_or("nothing was stored"))
    }
}

fn ask(
    project: &LockedProject,
    authorities: &Authorities,
    targets: &[Target],
    typed: Option<&str>,
) -> Result<Vec<Accepted>, Failure> {
    let address = typed.or(project.workspace.settings.trust.authority.as_deref()).ok_or_else(|| {
        let hint = "give `--authority URL`, or set `authority` under `[trust]`; docs/timestamps.md names free ones";
        Failure::refused("no time-stamping authority is named, and none is built in", hint)
    })?;
    let authority = http::Authority::at(address)?;
    let _progress = terminal::progress("Asking the authority");
    let one = |target: &Target| {
        let request = target.request()?;
        let accepted = target.accept(authority.ask(&request)?, Some(&request), authorities);
        accepted.map_err(|invalid| target.refusal(&format!("from {}", authority.shown), &invalid))
    };
    targets.iter().map(one).collect()
}

fn write_request(context: &Context, target: &Target, typed: &Path) -> Outcome {
    let (path, shown) = (context.path(typed), typed.display());
    if path.exists() && !read(context, typed).is_ok_and(|old| old.is_empty() || Request::parse(&old).is_some()) {
        return Err(Failure::refused(format!("`{shown}` exists, and is not a request"), "name another file"));
    }
    replace_file(&path, &target.request()?.to_bytes()).map_err(Failure::io("write", typed))?;
    let (id, row) = (target.id, target.link.line);
    context.note(format!(
        "Wrote the request for row {row} of {id} to {shown}.\nNext: post it to an authority as \
         application/timestamp-query, then `encyclo timestamp {id} --row {row} --request {shown} --import REPLY`."
    ));
    Ok(Status::Done)
}

fn import(
    context: &Context,
    authorities: &Authorities,
    target: &Target,
    path: &Path,
    request: Option<&Path>,
) -> Result<Accepted, Failure> {
    let read_request = |path: &Path| {
        let hint = "name the file that `--request` wrote, or leave the flag out";
        let refuse = || Failure::refused(format!("`{}` is not an RFC 3161 request", path.display()), hint);
        Request::parse(&read(context, path)?).ok_or_else(refuse)
    };
    let (request, reply) = (request.map(read_request).transpose()?, timestamp::as_reply(read(context, path)?));
    let stamped = Token::parse(&reply).and_then(|token| token.row()).ok().and_then(|hash| target.chain.link(hash));
    if let Some(other) = stamped.map(|link| link.line).filter(|line| *line != target.link.line) {
        let (path, id, row) = (path.display(), target.id, target.link.line);
        let message = format!("`{path}` is for row {other} of `{id}`, and not for row {row}");
        return Err(Failure::refused(message, format!("import it with `--row {other}`")));
    }
    let accepted = target.accept(reply, request.as_ref(), authorities);
    accepted.map_err(|invalid| target.refusal(&format!("in `{}`", path.display()), &invalid))
}

/// A file that is over the limit is cut just past it.
fn read(context: &Context, typed: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let file = File::open(context.path(typed));
    file.and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(Failure::io("read", typed))?;
    Ok(bytes)
}

fn store(project: &LockedProject, accepted: &[Accepted]) -> Result<(), Failure> {
    let dir = &project.place.dir;
    if [ledger::FOLDER, TOKENS].iter().any(|path| dir.join(path).is_symlink()) {
        return Err(Failure::refused(format!("`{TOKENS}` is a symbolic link or lies behind one"), "make it a folder"));
    }
    let folder = dir.join(TOKENS);
    let attributes = Some((folder.join(".gitattributes"), ATTRIBUTES)).filter(|(path, _)| !path.exists());
    let tokens = accepted.iter().map(|own| (dir.join(&own.timestamp.file), &own.reply[..]));
    let written = fs::create_dir_all(&folder).and_then(|()| replace_files(attributes.into_iter().chain(tokens)));
    written.map_err(Failure::io("write in", &folder))?;
    commit_warnings::warn(
        project.context,
        &project.workspace.source,
        accepted.iter().map(|own| own.timestamp.file.clone()),
    );
    Ok(())
}
