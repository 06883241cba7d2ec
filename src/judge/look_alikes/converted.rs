//! Files that held the evidence's numbers before its rule, under another path and in another form.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{claimed_files, publish};
use crate::data::{FileFormat, Reader};
use crate::finding::{Code, Fault};
use crate::git::{Change, OWN, PinnedFile, Repo, cited_path};
use crate::judge::case::Case;
use crate::judge::model::Timing;
use crate::judge::results::JudgedResult;
use crate::judge::values;
use crate::memo::Memo;
use crate::{ledger, threads};

/// The most versions of data files in one repository that are compared, newest first.
const VERSION_LIMIT: usize = 10_000;
/// The largest of them. For larger evidence, the files with the same name before the ending are compared too.
const SMALL: usize = 128 << 10;
const SIZE_FACTOR: usize = 8;
const NAMESAKE_LIMIT: usize = 20;

/// Versions by the marks of their numbers.
type ByNumbers<'a> = FxHashMap<u64, Vec<Change<'a>>>;

/// By repository.
pub type Indexes<'a> = Memo<String, Arc<OnceLock<ByNumbers<'a>>>>;

pub fn disclosure<'a>(case: &Case<'a>, pass: &JudgedResult) -> Option<Fault> {
    if pass.shown.timing == Some(Timing::Retrospective) {
        return None;
    }
    let own: FxHashSet<&str> = pass.files().map(|file| file.path.as_str()).collect();
    let (file, repo, earlier) = claimed_files(case, pass).into_iter().find_map(|(_, file)| {
        let repo = case.workspace.repos.get(&file.repo).ok()?;
        Some((file, repo, earlier_form(case, pass, &own, repo, file)?))
    })?;
    publish(repo, &earlier);
    let message = format!(
        "`{}` has the same numbers as `{}`, and was committed at {}, no later than the rule in row {} of `{}`",
        cited_path(&repo.name, earlier.path),
        file.name(),
        earlier.commit.short(),
        pass.shown.rule,
        case.id
    );
    let hint = "it may be unrelated; if it is the same run, the rule could have been written with the result in view";
    Some(Fault::new(Code::LookAlike, message, hint))
}

fn earlier_form<'a>(
    case: &Case<'a>,
    pass: &JudgedResult,
    own: &FxHashSet<&str>,
    repo: &'a Repo,
    file: &Arc<PinnedFile>,
) -> Option<Change<'a>> {
    let is_earlier = |change: &Change| {
        !own.contains(change.path)
            && change.blob != Some(file.blob)
            && case.rules[pass.rule].comes_after(repo.history(), change.commit)
    };
    let small = case.judge.look_alikes.by_numbers.get(&repo.name, Arc::default);
    let candidates = || versions(case, repo, is_data).filter(|version| !is_rows_or_plan(case, repo, version));
    let small = small.get_or_init(|| by_numbers(repo, candidates().take(VERSION_LIMIT), SMALL));
    let most_bytes = SIZE_FACTOR * file.content.bytes.len();
    let is_namesake = |path: &str| is_data(path) && stem(path) == stem(&file.path);
    let large = (most_bytes > SMALL).then(|| {
        by_numbers(repo, versions(case, repo, is_namesake).filter(is_earlier).take(NAMESAKE_LIMIT), most_bytes)
    });
    let indexes: Vec<&ByNumbers> = large.iter().chain([small]).filter(|index| !index.is_empty()).collect();
    if indexes.is_empty() {
        return None;
    }
    let marks = case.value_of(file)?.number_marks();
    let alike = marks.iter().flat_map(|mark| indexes.iter().filter_map(move |index| index.get(mark))).flatten();
    // Two studies can score the same by chance. It takes several fractions, and so both marks, to make that unlikely.
    let is_chance = |change: &Change| marks.len() < 2 && case.judge.owners().is_in_use(&repo.name, change.path);
    alike.copied().find(|change| is_earlier(change) && !is_chance(change))
}

fn is_data(path: &str) -> bool {
    FileFormat::of_path(path).is_some()
}

/// Whether the audit reads a version as a study's rows or its latest plan, and so would tell if it held anything else.
fn is_rows_or_plan(case: &Case, repo: &Repo, version: &Change) -> bool {
    let id = stem(version.path);
    let own = version.path.strip_prefix(&case.workspace.source.prefix);
    let Some(own) = own.filter(|_| repo.name == OWN && case.workspace.ledger.index(id).is_some()) else { return false };
    let is_latest = || repo.history().changes(version.path).last().is_some_and(|last| last.blob == version.blob);
    own == ledger::rows_path(id) || own == ledger::plan_path(id) && is_latest()
}

fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The versions of some paths that may be older than some rule of the project, newest first.
fn versions<'a, F: Fn(&str) -> bool>(
    case: &Case,
    repo: &'a Repo,
    is_wanted: F,
) -> impl Iterator<Item = Change<'a>> + use<'a, F> {
    let history = repo.history();
    let rules = case.workspace.ledger.chains.iter().flat_map(|chain| chain.rules());
    let ends = rules.flat_map(|(link, sealed)| case.row_history.commits(link.hash).iter().chain(sealed.heads.values()));
    let last = ends.filter_map(|commit| history.position(*commit)).max();
    let changes = history.paths().filter(|path| is_wanted(path)).flat_map(|path| history.changes(path));
    let mut changes: Vec<Change> = changes.filter(|change| history.position(change.commit) <= last).collect();
    changes.sort_by_cached_key(|change| history.position(change.commit));
    let mut met = FxHashSet::default();
    changes.retain(|change| change.blob.is_some_and(|blob| met.insert(blob)));
    changes.into_iter().rev()
}

/// Each mark's versions are oldest first.
fn by_numbers<'a>(repo: &Repo, versions: impl Iterator<Item = Change<'a>>, most_bytes: usize) -> ByNumbers<'a> {
    let marks_of = |change: &Change| {
        let bytes = repo.peek_within(change.blob?, most_bytes).ok()?;
        Some(values::parse(change.path, &bytes, Reader::default())?.number_marks())
    };
    let versions: Vec<Change> = versions.collect();
    let next = AtomicUsize::new(0);
    let shares = threads::on_each_core(|| {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|at| *at < versions.len());
        taken.filter_map(|at| Some((at, marks_of(&versions[at])?))).collect::<Vec<_>>()
    });
    let mut marked: Vec<_> = shares.into_iter().flatten().collect();
    marked.sort_unstable_by_key(|(at, _)| Reverse(*at));
    let mut index = ByNumbers::default();
    for (at, marks) in marked {
        marks.into_iter().for_each(|mark| index.entry(mark).or_default().push(versions[at]));
    }
    index
}
