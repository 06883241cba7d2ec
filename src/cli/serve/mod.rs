//! `encyclo serve`.

use super::{Context, Failure, Outcome};

/// Serve the site, and rebuild it on every change
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args) -> Outcome {
    Err(Failure::System("`serve` is not written yet".into()))
}
