//! `encyclo new`.

use super::{Context, Failure, Outcome};

/// Write a plan to fill in
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args) -> Outcome {
    Err(Failure::System("`new` is not written yet".into()))
}
