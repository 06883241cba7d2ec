//! The command line: a file for each command, and the one place where outcomes become exit statuses.

mod audit;
mod build;
mod checks;
mod commit_warnings;
mod completions;
mod context;
mod diff;
mod eval;
mod example;
mod explain;
mod export;
mod failure;
mod fetch;
mod gate;
mod init;
mod inspect;
mod man;
#[cfg(test)]
mod model_test;
mod new;
mod reader_roots;
mod rows;
mod sarif;
mod serve;
mod survey;
mod terminal;
mod update;
mod vendor;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};

use context::Context;
use failure::{Failure, Outcome, Status};
use rows::{amend, correct, decide, record, seal, timestamp, withdraw};

const EXAMPLES: &str = "\
Examples:
  encyclo inspect ../lab         whether any repository's plans came before its results
  encyclo init demo --example    a project with a worked history
  encyclo new transfer           a plan to fill in
  encyclo seal transfer          seal it, commit, then run the experiment
  encyclo record transfer        pin the committed results
  encyclo gate transfer          the verdict, with its working
  encyclo build                  audit everything and write site/

Exit status: 0 done; 1 an error in the project, or a refusal; 2 wrong usage, no project, or the system failed;
3 a verdict other than pass (gate), or an unknown value (eval).";

/// A preregistration ledger in git, and an encyclopedia whose verdicts are recomputed from pinned evidence.
#[derive(Parser)]
#[command(name = "encyclo", version, after_help = EXAMPLES)]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    directory: Option<PathBuf>,
    /// Look for the repositories of [repos] relative to DIR
    #[arg(long, value_name = "DIR", global = true)]
    root: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Inspect(inspect::Args),
    Init(init::Args),
    New(new::Args),
    Seal(seal::Args),
    Amend(amend::Args),
    Timestamp(timestamp::Args),
    Record(record::Args),
    Decide(decide::Args),
    Correct(correct::Args),
    Withdraw(withdraw::Args),
    Gate(gate::Args),
    Eval(eval::Args),
    Audit(audit::Args),
    Explain(explain::Args),
    Build(build::Args),
    Serve(serve::Args),
    Export(export::Args),
    Diff(diff::Args),
    Update(update::Args),
    Fetch(fetch::Args),
    Vendor(vendor::Args),
    Verify(verify::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Inspect(args) => inspect::run(context, args),
            Self::Init(args) => init::run(context, args),
            Self::New(args) => new::run(context, args),
            Self::Seal(args) => seal::run(context, args),
            Self::Amend(args) => amend::run(context, args),
            Self::Timestamp(args) => timestamp::run(context, args),
            Self::Record(args) => record::run(context, args),
            Self::Decide(args) => decide::run(context, args),
            Self::Correct(args) => correct::run(context, args),
            Self::Withdraw(args) => withdraw::run(context, args),
            Self::Gate(args) => gate::run(context, args),
            Self::Eval(args) => eval::run(context, args),
            Self::Audit(args) => audit::run(context, args),
            Self::Explain(args) => explain::run(context, args),
            Self::Build(args) => build::run(context, args),
            Self::Serve(args) => serve::run(context, args),
            Self::Export(args) => export::run(context, args),
            Self::Diff(args) => diff::run(context, args),
            Self::Update(args) => update::run(context, args),
            Self::Fetch(args) => fetch::run(context, args),
            Self::Vendor(args) => vendor::run(context, args),
            Self::Verify(args) => verify::run(context, args),
            Self::Completions(args) => completions::run(context, args),
            Self::Man(args) => man::run(context, args),
        }
    }
}

/// For clap: one of the words of an enum.
fn one_of<T: Copy + Send + Sync>(all: &'static [T], word: fn(T) -> &'static str) -> impl TypedValueParser<Value = T> {
    let named = move |typed: String| all.iter().copied().find(|each| word(*each) == typed).ok_or("no such word");
    PossibleValuesParser::new(all.iter().copied().map(word)).try_map(named)
}

/// Ends with an audit. The system takes its memory back far sooner than dropping it piece by piece would.
fn skip_drop(audited: crate::audit::Audited) {
    let crate::audit::Audited { audit, workspace } = audited;
    // Vendored objects are unpacked in a temporary folder, which only dropping removes.
    if workspace.repos.present().all(|repo| repo.packed().is_none()) {
        std::mem::forget((audit, workspace));
    }
}

/// Runs another command in this process, such as `["seal", "transfer"]`.
fn execute(context: &Context, words: &[&str]) -> Outcome {
    let cli = Cli::try_parse_from(["encyclo"].iter().chain(words));
    cli.map_err(|error| Failure::System(error.to_string()))?.command.run(context)
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    crate::allocator::keep_the_peak_low();
    let cli = Cli::parse();
    let outcome = Context::new(cli.directory, cli.root).and_then(|context| cli.command.run(&context));
    ExitCode::from(outcome.unwrap_or_else(Failure::report) as u8)
}
