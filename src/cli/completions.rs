//! `encyclo completions`: a script that teaches a shell the commands and their options.

use clap::CommandFactory;

use super::{Cli, Context, Outcome, Status};

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(encyclo completions bash)
  encyclo completions zsh > ~/.zfunc/_encyclo
  encyclo completions fish > ~/.config/fish/completions/encyclo.fish")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "encyclo", &mut script);
    context.print(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Status::Done)
}
