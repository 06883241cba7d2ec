//! Where a study's rules expect their fresh inputs, repository by repository.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::data::Reader;
use crate::git::{Citation, Repo};
use crate::judge::case::Case;
use crate::text::natural_order;

/// The fresh inputs that some rules have in common, as far as they lie in one repository.
pub struct Layout<'a> {
    /// Indexes into the case's rules, oldest first.
    pub rules: Vec<usize>,
    pub repo: &'a Repo,
    pub inputs: Vec<PlannedInput<'a>>,
    /// Every path that has ever belonged to one of the inputs, in the order in which a glob lists them.
    pub paths: Vec<&'a str>,
    pub path_index: FxHashMap<&'a str, usize>,
}

pub struct PlannedInput<'a> {
    pub name: &'a str,
    pub citation: &'a Citation,
    pub reader: Reader,
    /// In step with the layout's paths.
    pub has_path: Vec<bool>,
}

/// The layouts of every rule that a study has had, in the repositories that can be read.
pub fn layouts<'a>(case: &Case<'a>) -> Vec<Layout<'a>> {
    let mut rules_by_inputs: BTreeMap<Vec<(&String, &Citation, Reader)>, Vec<usize>> = BTreeMap::new();
    for (index, rule) in case.rules.iter().enumerate() {
        let (plan, edition) = (&rule.sealed.plan, rule.link.row.edition());
        let inputs = plan.fresh_inputs().map(|(name, citation)| (name, citation, plan.reader(name, edition)));
        rules_by_inputs.entry(inputs.collect()).or_default().push(index);
    }
    let mut layouts = Vec::new();
    for (inputs, rules) in rules_by_inputs {
        let repos: BTreeSet<&String> = inputs.iter().map(|(_, citation, _)| &citation.repo).collect();
        let present = repos.into_iter().filter_map(|name| case.workspace.repos.get(name).ok());
        layouts.extend(present.map(|repo| Layout::new(case, rules.clone(), repo, &inputs)));
    }
    layouts.sort_by_key(|layout| layout.rules[0]);
    layouts
}

/// A glob took hidden files in format 1, and goes on doing so for a study that recorded one then.
fn paths_of<'a>(case: &Case, repo: &'a Repo, citation: &Citation) -> BTreeSet<&'a str> {
    let mut paths = repo.paths_ever(citation);
    if case.rules[0].link.row.format == 1 {
        let hidden = repo.hidden_paths_ever(citation);
        let inputs = case.chain.results().flat_map(|(_, result)| result.inputs.values());
        if inputs.flat_map(|pins| pins.as_slice()).any(|pin| hidden.binary_search(&pin.path.as_str()).is_ok()) {
            paths.extend(hidden);
        }
    }
    paths
}

impl<'a> Layout<'a> {
    fn new(case: &Case, rules: Vec<usize>, repo: &'a Repo, inputs: &[(&'a String, &'a Citation, Reader)]) -> Self {
        let here = inputs.iter().filter(|(_, citation, _)| citation.repo == repo.name);
        let matched: Vec<_> =
            here.map(|(name, citation, reader)| (*name, *citation, *reader, paths_of(case, repo, citation))).collect();
        let mut paths: Vec<&str> = matched.iter().flat_map(|(.., paths)| paths).copied().collect();
        paths.sort_by(|a, b| natural_order(a, b).then(a.cmp(b)));
        paths.dedup();
        let input = |(name, citation, reader, own): (&'a String, _, _, BTreeSet<&str>)| PlannedInput {
            name,
            citation,
            reader,
            has_path: paths.iter().map(|path| own.contains(path)).collect(),
        };
        let inputs = matched.into_iter().map(input).collect();
        Self { rules, repo, inputs, path_index: paths.iter().copied().zip(0..).collect(), paths }
    }

    /// The first input that has a path, and so says how its versions are read.
    pub fn input_of(&self, path: usize) -> &PlannedInput<'a> {
        self.inputs.iter().find(|input| input.has_path[path]).expect("the paths are those of the inputs")
    }

    /// The layout's own rules that may judge evidence which `governing` governs: first the nearest to it, then
    /// the later ones, for when that cannot decide.
    pub fn rules_from(&self, governing: usize) -> &[usize] {
        &self.rules[self.rules.partition_point(|rule| *rule <= governing).saturating_sub(1)..]
    }
}
