//! Which files hold data about people, in the repositories that have `publish = "aggregates"`.

use rustc_hash::FxHashSet;

use super::Workspace;
use crate::data::FileFormat;
use crate::finding::{Code, Fault};
use crate::git::{Pattern, PinnedFile};
use crate::ledger::{Ledger, OneOrList};
use crate::project::entry::{DataSpec, EntrySpec};
use crate::project::settings::{Publish, Settings};

/// The endings of data files that no rule can read.
const OTHER_DATA: [&str; 4] = ["dat", "tab", "psv", "arff"];

/// The files whose lines are never published: those named as data is, and any other that is read as data.
#[derive(Debug, Default)]
pub struct DataFiles {
    repos: Vec<String>,
    /// By repository and path.
    recorded: FxHashSet<(String, String)>,
    planned: Vec<(String, Pattern)>,
}

impl DataFiles {
    pub fn of(workspace: &Workspace, entries: &[&EntrySpec]) -> Self {
        let repos = withholding(&workspace.settings);
        if repos.is_empty() {
            return Self::default();
        }
        let Ledger { chains, .. } = &workspace.ledger;
        let results = chains.iter().flat_map(|chain| chain.results());
        let pins = results.flat_map(|(_, recorded)| recorded.inputs.values()).flat_map(OneOrList::as_slice);
        let rules = chains.iter().flat_map(|chain| chain.rules());
        let inputs = rules.flat_map(|(_, sealed)| sealed.plan.inputs.values()).cloned();
        let data = entries.iter().flat_map(|entry| &entry.data).filter_map(|(_, data)| match data {
            DataSpec::File(typed, _) => workspace.repos.parse(typed).ok(),
            DataSpec::Study { .. } | DataSpec::Let { .. } => None,
        });
        let unusual = inputs.chain(data).filter(|cited| !is_named_as_data(&cited.path));
        Self {
            repos,
            recorded: pins.map(|pin| (pin.repo.clone(), pin.path.clone())).collect(),
            planned: unusual.filter_map(|cited| Some((cited.repo.clone(), Pattern::of(&cited).ok()?))).collect(),
        }
    }

    pub fn contains(&self, file: &PinnedFile) -> bool {
        let path = file.real_path();
        self.repos.contains(&file.repo)
            && (is_named_as_data(path)
                || self.recorded.contains(&(file.repo.clone(), path.to_owned()))
                || self.planned.iter().any(|(repo, pattern)| *repo == file.repo && pattern.matches(path)))
    }
}

fn is_named_as_data(path: &str) -> bool {
    FileFormat::of_path(path).is_some() || OTHER_DATA.contains(&super::datasets::ending(path).as_str())
}

/// The names of the repositories that publish only aggregates.
pub fn withholding(settings: &Settings) -> Vec<String> {
    let repos = settings.repos.iter().filter(|repo| repo.publish == Publish::Aggregates);
    repos.map(|repo| repo.name.value.clone()).collect()
}

impl Workspace {
    /// Refuses `what`, which would carry evidence files whole, if any repository publishes only aggregates.
    pub fn check_may_carry_files(&self, what: &str) -> Result<(), Fault> {
        if !self.datasets.withholds_any_rows() {
            return Ok(());
        }
        let message =
            format!("{what} carries the evidence files whole, and `publish = \"aggregates\"` withholds their rows");
        let hint = "publish the site alone; whoever may see the data can check it with `encyclo audit` in a clone";
        Err(Fault::new(Code::Config, message, hint))
    }
}
