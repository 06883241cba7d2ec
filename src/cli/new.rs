//! `encyclo new`: a commented plan to fill in, or a complete one for a common design.

use super::init::create;
use super::{Context, Failure, Outcome, Status};
use crate::project;
use crate::workspace::{Options, Source};

const PLAN: &str = include_str!("starters/plan.toml");
/// The title in [`PLAN`].
pub const BLANK_TITLE: &str = "What this study sets out to show";

/// Write a plan to fill in
#[derive(clap::Args)]
#[command(after_help = "Examples:
  encyclo new transfer                    writes ledger/transfer.toml
  encyclo new recall --template paired    a complete plan with a paired t-test")]
pub struct Args {
    /// The study's id: ASCII letters, digits, `-`, `_` and `.`
    id: String,
    /// Start from a complete plan for a common design
    #[arg(long, value_name = "NAME")]
    template: Option<Template>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Template {
    /// Two independent groups, by Welch's t-test
    TwoGroups,
    /// The same participants twice, by the paired t-test
    Paired,
    /// Two groups within a margin, by two one-sided tests
    Equivalence,
    /// One coefficient of a linear regression
    Regression,
    /// A method against a baseline over training seeds
    Seeds,
    /// A classifier against null models, by DeLong's test
    Auroc,
}

impl Template {
    fn plan(self) -> &'static str {
        match self {
            Self::TwoGroups => include_str!("starters/plans/two-groups.toml"),
            Self::Paired => include_str!("starters/plans/paired.toml"),
            Self::Equivalence => include_str!("starters/plans/equivalence.toml"),
            Self::Regression => include_str!("starters/plans/regression.toml"),
            Self::Seeds => include_str!("starters/plans/seeds.toml"),
            Self::Auroc => include_str!("starters/plans/auroc.toml"),
        }
    }
}

pub fn run(context: &Context, Args { id, template }: Args) -> Outcome {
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
    create(&place.dir.join(&plan), &template.map_or(PLAN, Template::plan).replace("{id}", &id))?;
    let next = if template.is_some() { "change its words, columns and numbers to yours" } else { "fill it in" };
    context.note(format!("Wrote {plan}.\nNext: {next}, then run `encyclo seal {id}`."));
    project::windows_note(&plan).into_iter().for_each(|note| context.note(note));
    Ok(Status::Done)
}
