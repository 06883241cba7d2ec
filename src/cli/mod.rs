//! The command line: a file for each command, and the one place where outcomes become exit statuses.

mod completions;
mod context;
mod eval;
mod example;
mod failure;
mod fetch;
mod init;
mod init_from;
mod new;
mod serve;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use context::Context;
use failure::{Failure, Outcome, Status};

const EXAMPLES: &str = "\
Examples:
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
    Init(init::Args),
    New(new::Args),
    Eval(eval::Args),
    Serve(serve::Args),
    Fetch(fetch::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Init(args) => init::run(context, args),
            Self::New(args) => new::run(context, args),
            Self::Eval(args) => eval::run(context, args),
            Self::Serve(args) => serve::run(context, args),
            Self::Fetch(args) => fetch::run(context, args),
            Self::Completions(args) => completions::run(context, args),
        }
    }
}

/// Runs another command in this process, such as `["seal", "transfer"]`.
fn execute(context: &Context, words: &[&str]) -> Outcome {
    let cli = Cli::try_parse_from(["encyclo"].iter().chain(words));
    cli.map_err(|error| Failure::System(error.to_string()))?.command.run(context)
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let outcome = Context::new(cli.directory, cli.root).and_then(|context| cli.command.run(&context));
    ExitCode::from(outcome.unwrap_or_else(Failure::report) as u8)
}
