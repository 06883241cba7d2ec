//! `encyclo eval`.

use super::{Context, Failure, Outcome};

/// Try an expression on ordinary files
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args) -> Outcome {
    Err(Failure::System("`eval` is not written yet".into()))
}
