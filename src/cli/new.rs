//! `encyclo new`: a commented plan to fill in.

use super::init::create;
use super::{Context, Failure, Outcome, Status};
use crate::project;
use crate::workspace::{Options, Source};

const PLAN: &str = include_str!("starters/plan.toml");

/// Write a plan to fill in
#[derive(clap::Args)]
#[command(after_help = "Example:\n  encyclo new transfer    writes ledger/transfer.toml")]
pub struct Args {
    /// The study's id: ASCII letters, digits, `-`, `_` and `.`
    id: String,
}

pub fn run(context: &Context, Args { id }: Args) -> Outcome {
    let place = context.project()?;
    project::check_id(&id)?;
    let (plan, rows) = (format!("ledger/{id}.toml"), format!("ledger/{id}.jsonl"));
    let same = |path: &String| [&plan, &rows].iter().any(|name| name.eq_ignore_ascii_case(path));
    if let Some(taken) = Source::open(&place, &Options::default())?.files.list("ledger").into_iter().find(same) {
        let hint = "choose an id that differs by more than letter case; `encyclo amend` changes a sealed plan";
        return Err(Failure::refused(format!("`{taken}` exists already"), hint));
    }
    if place.dir.join("ledger").is_symlink() {
        return Err(Failure::refused("`ledger` is a symbolic link", "make it an ordinary folder of the project"));
    }
    create(&place.dir.join(&plan), &PLAN.replace("{id}", &id))?;
    context.note(format!("Wrote {plan}.\nNext: fill it in, then run `encyclo seal {id}`."));
    project::windows_note(&plan).into_iter().for_each(|note| context.note(note));
    Ok(Status::Done)
}
