//! `encyclo init`.

use super::{Context, Failure, Outcome};

/// Start a project
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args) -> Outcome {
    Err(Failure::System("`init` is not written yet".into()))
}
