//! `encyclo completions`.

use super::{Context, Failure, Outcome};

/// Print completions for a shell
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args) -> Outcome {
    Err(Failure::System("`completions` is not written yet".into()))
}
