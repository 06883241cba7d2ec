//! Which plan a result belongs to. The first kind of sign that fits decides.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::plans::topic;
use super::{stem_and_ending, words};
use crate::data::FileFormat;
use crate::records::mentions::Names;
use crate::text::folder_and_name;

/// A file that names more plans than this is an index of them, and the result of none.
const MOST_PLANS: usize = 8;
/// Folders that hold a study's papers, whose data lie beside them.
const FOR_PAPERS: &[&str] =
    &["doc", "docs", "documents", "documentation", "plan", "plans", "protocol", "protocols", "osf", "prereg"];

/// Why a result is taken to belong to a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Pairing {
    Stated,
    Id,
    NamesPlan,
    NamedInPlan,
    Name,
    Folder,
    OnlyPlan,
}

impl Pairing {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The end of "paired because …".
    pub fn reason(self) -> &'static str {
        match self {
            Self::Stated => "the settings say so",
            Self::Id => "it has the plan's id",
            Self::NamesPlan => "it names the plan",
            Self::NamedInPlan => "the plan names it",
            Self::Name => "it is named like the plan",
            Self::Folder => "it is in the plan's folder",
            Self::OnlyPlan => "there is only one plan",
        }
    }
}

pub struct Plan<'a> {
    pub path: &'a str,
    pub ids: Vec<&'a str>,
    pub text: &'a str,
    pub is_deleted: bool,
}

pub struct Pairer<'a> {
    plans: &'a [Plan<'a>],
    homes: Vec<&'a str>,
    /// The ids, paths and names by which a result may call a plan, and what each stands for.
    names: Names,
    bearers: Vec<(usize, Pairing, Reach)>,
    /// The data files that plans mention, by their names.
    mentioned: FxHashMap<&'a str, Vec<(usize, &'a str)>>,
    /// How many results have each name.
    namesakes: FxHashMap<&'a str, usize>,
    by_topic: FxHashMap<Vec<String>, Vec<usize>>,
    /// The plans in each home. Deleted ones count only where no other is left.
    by_home: BTreeMap<&'a str, Vec<usize>>,
    /// Whether each plan's name says no more than that it is one.
    is_plain: Vec<bool>,
}

/// A name such as `PREREGISTRATION.md` means the nearest file of that name.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Anywhere,
    Nearest,
}

/// The folder of a plan's study.
fn study_folder(path: &str) -> &str {
    let mut folder = folder_and_name(path).0;
    while let (above, name) = folder_and_name(folder.trim_end_matches('/'))
        && words(name).last().is_some_and(|word| FOR_PAPERS.contains(&word.as_str()))
        && words(name).len() <= 2
    {
        folder = above;
    }
    folder
}

fn data_files_in(text: &str) -> BTreeSet<&str> {
    let tokens =
        text.split(|c: char| !(c.is_alphanumeric() || "._-/".contains(c))).map(|token| token.trim_end_matches('.'));
    tokens
        .filter(|token| FileFormat::of_path(token).is_some())
        .map(|token| token.trim_start_matches(['.', '/']))
        .collect()
}

impl<'a> Pairer<'a> {
    pub fn new(plans: &'a [Plan<'a>], results: impl Iterator<Item = &'a str>) -> Self {
        let homes: Vec<&str> = plans.iter().map(|plan| study_folder(plan.path)).collect();
        let (mut called, mut by_home) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
        let (mut mentioned, mut by_topic) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        let mut is_plain = Vec::new();
        for (index, plan) in plans.iter().enumerate() {
            let (topic, stem) = (topic(plan.path), stem_and_ending(plan.path).0);
            called.extend(plan.ids.iter().map(|id| (*id, (index, Pairing::Id, Reach::Anywhere))));
            called.extend(plan.path.contains('/').then_some((plan.path, (index, Pairing::NamesPlan, Reach::Anywhere))));
            // A single ordinary word would be found in any text.
            let is_telling =
                !topic.is_empty() && (words(stem).len() > 1 || stem.contains(|c: char| c.is_ascii_digit()));
            called.push((
                if is_telling { stem } else { folder_and_name(plan.path).1 },
                (index, Pairing::NamesPlan, Reach::Nearest),
            ));
            for file in data_files_in(plan.text) {
                mentioned.entry(folder_and_name(file).1).or_default().push((index, file));
            }
            is_plain.push(topic.iter().all(|word| words(homes[index]).contains(word)));
            by_topic.entry(topic).or_default().push(index);
            by_home.entry(homes[index]).or_default().push(index);
        }
        for near in by_home.values_mut().filter(|near| near.iter().any(|plan| !plans[*plan].is_deleted)) {
            near.retain(|plan| !plans[*plan].is_deleted);
        }
        let mut namesakes = FxHashMap::default();
        results.for_each(|path| *namesakes.entry(folder_and_name(path).1).or_default() += 1);
        let (names, bearers): (Vec<&str>, Vec<_>) = called.into_iter().unzip();
        Self { plans, homes, names: Names::new(names), bearers, mentioned, namesakes, by_topic, by_home, is_plain }
    }

    /// The plans that a result belongs to.
    pub fn pair(&self, path: &str, text: &str) -> BTreeMap<usize, Pairing> {
        let named = self.named_by(path, text);
        if named.len() > MOST_PLANS {
            return BTreeMap::new();
        }
        let mut found = named;
        // A result may name another study's plan, as its baseline for one, and still be called after its own.
        self.named_like(path).into_iter().for_each(|plan| _ = found.entry(plan).or_insert(Pairing::Name));
        if found.is_empty() {
            found.extend(self.naming(path).into_iter().map(|plan| (plan, Pairing::NamedInPlan)));
        }
        let (near, pairing) = self.near(path);
        // Several files may make up one study's plan, and a result names only one of them.
        if found.is_empty() || found.keys().any(|plan| near.contains(plan)) {
            near.iter().for_each(|plan| _ = found.entry(*plan).or_insert(pairing));
        }
        found
    }

    /// The plans whose study folder is the closest one above `path`. If no such folder holds it, all of `plans`.
    fn nearest(&self, path: &str, mut plans: Vec<usize>) -> Vec<usize> {
        let closeness = |plan: &usize| path.starts_with(self.homes[*plan]).then_some(self.homes[*plan].len());
        let best = plans.iter().map(closeness).max().flatten();
        plans.retain(|plan| closeness(plan) == best);
        plans
    }

    fn named_by(&self, path: &str, text: &str) -> BTreeMap<usize, Pairing> {
        let bearers = self.names.within(path).into_iter().chain(self.names.within(text)).map(|name| self.bearers[name]);
        let (mut found, mut by_name) = (BTreeMap::new(), BTreeMap::<String, Vec<usize>>::new());
        for (plan, pairing, reach) in bearers {
            match reach {
                Reach::Anywhere => {
                    _ = found.entry(plan).and_modify(|best: &mut Pairing| *best = pairing.min(*best)).or_insert(pairing)
                }
                Reach::Nearest => {
                    by_name.entry(folder_and_name(self.plans[plan].path).1.to_lowercase()).or_default().push(plan)
                }
            }
        }
        for plans in by_name.into_values().map(|plans| BTreeSet::from_iter(self.nearest(path, plans))) {
            found.extend(
                plans
                    .first()
                    .filter(|plan| plans.len() == 1 && !found.contains_key(plan))
                    .map(|plan| (*plan, Pairing::NamesPlan)),
            );
        }
        found
    }

    /// The plans whose topic is the longest run of words that starts the name of the result or of one of its folders.
    fn named_like(&self, path: &str) -> Vec<usize> {
        let of_name = |name: &str| {
            let name = words(name);
            let is_telling = |topic: &[String]| {
                topic.len() > 1 || topic[0].len() > 3 || topic[0].contains(|c: char| c.is_ascii_digit())
            };
            let starts = (1..=name.len()).rev().map(|length| &name[..length]).filter(|start| is_telling(start));
            starts
                .filter_map(|start| self.by_topic.get(start))
                .map(|plans| self.nearest(path, plans.clone()))
                .find(|plans| plans.iter().all(|plan| path.starts_with(self.homes[*plan]) && !self.is_plain[*plan]))
        };
        path.rsplit('/').find_map(of_name).unwrap_or_default()
    }

    fn naming(&self, path: &str) -> Vec<usize> {
        let name = folder_and_name(path).1;
        let means_this = |(plan, written): &&(usize, &str)| {
            let ends_so = path.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
            ends_so
                && (self.namesakes.get(name) == Some(&1)
                    || path == *written
                    || path.starts_with(self.homes[*plan]) && !self.homes[*plan].is_empty())
        };
        let plans: BTreeSet<usize> =
            self.mentioned.get(name).into_iter().flatten().filter(means_this).map(|(plan, _)| *plan).collect();
        if plans.len() > MOST_PLANS { Vec::new() } else { plans.into_iter().collect() }
    }

    /// The plan of the nearest folder above a result that has just one; or the repository's only one.
    fn near(&self, path: &str) -> (&[usize], Pairing) {
        let is_one_plan =
            |plans: &&Vec<usize>| plans.len() == 1 || plans.len() <= 4 && plans.iter().all(|plan| self.is_plain[*plan]);
        if let (1, Some(plans)) = (self.by_home.len(), self.by_home.values().find(is_one_plan)) {
            return (plans, Pairing::OnlyPlan);
        }
        let mut folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]).chain([""]);
        (
            folders.find_map(|folder| self.by_home.get(folder)).filter(is_one_plan).map_or(&[], Vec::as_slice),
            Pairing::Folder,
        )
    }
}
