//! `encyclo fetch`.

use super::{Context, Failure, Outcome};

/// Clone each missing repository
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: Args) -> Outcome {
    Err(Failure::System("`fetch` is not written yet".into()))
}
