//! Files in the evidence's own folder that the rule could have judged in its place.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{claimed_files, glance, is_data, publish};
use crate::data::Value;
use crate::finding::{Code, Fault};
use crate::gate::Verdict;
use crate::git::{Change, OWN, PinnedFile, Repo, cited_path};
use crate::judge::case::Case;
use crate::judge::results::Scored;
use crate::judge::values;
use crate::ledger::OneOrList;
use crate::text::listed;

/// The most versions of neighbouring files that are looked at for one study, newest first.
const VERSION_LIMIT: usize = 1000;
/// The most steps that judging them may take.
const STEP_LIMIT: u64 = 200_000_000;
/// A neighbour is read if it is no larger than this, or than a few times the evidence.
const SMALL: usize = 1 << 20;
const SIZE_FACTOR: usize = 4;
/// The most names in a message.
const NAMED: usize = 3;

pub fn disclosure<'a>(case: &Case<'a>, pass: &Scored) -> Option<Fault> {
    let mut by_folder: BTreeMap<(&str, &str, &str), Vec<&Arc<PinnedFile>>> = BTreeMap::new();
    for (input, file) in claimed_files(case, pass) {
        by_folder.entry((input, &file.repo, folder_of(&file.path))).or_default().push(file);
    }
    let (mut found, mut looked_at, mut steps) = (BTreeSet::new(), 0, 0);
    for ((input, repo, folder), files) in by_folder {
        let Ok(repo) = case.workspace.repos.get(repo) else { continue };
        let (spare, mut place) = (spare_files(case, repo, folder), None);
        for change in spare.iter().rev().filter(|change| was_in_view(case, pass, repo, files[0], change)) {
            if looked_at == VERSION_LIMIT || steps > STEP_LIMIT {
                break;
            }
            looked_at += 1;
            let place = place.get_or_insert_with(|| Place::new(case, pass, input, &files));
            if let Some(verdict) = place.verdict_of(repo, change, &mut steps) {
                publish(repo, change);
                found.insert((verdict.is_pass(), cited_path(&repo.name, change.path), verdict));
            }
        }
    }
    let names: Vec<String> = found.iter().map(|(_, path, verdict)| format!("`{path}` ({verdict})")).collect();
    let message = format!(
        "beside the evidence of `{}`, history holds other data that its rule can judge: {}",
        case.id,
        listed(&names, NAMED)
    );
    let hint = "it may be unrelated; record a run of this study with `--input`, and keep other work in other folders";
    (!names.is_empty()).then(|| Fault::new(Code::LookAlike, message, hint))
}

/// With a slash at its end, or empty.
fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// Every version of the data files in a folder that no study uses, ancestors first.
fn spare_files<'a>(case: &Case<'a>, repo: &'a Repo, folder: &str) -> Arc<[Change<'a>]> {
    case.judge.look_alikes.spare_files.get(&(repo.name.clone(), folder.to_owned()), || {
        let history = repo.history();
        let is_spare = |path: &&str| is_data(path) && !case.judge.owners().is_in_use(&repo.name, path);
        let changes = history.paths_in(folder).filter(is_spare).flat_map(|path| history.changes(path));
        let mut versions: Vec<Change> = changes.filter(|change| change.blob.is_some()).collect();
        versions.sort_by_cached_key(|change| history.position(change.commit));
        versions.into()
    })
}

/// A file that was first committed after the result was on record was not among those to choose from.
fn was_in_view(case: &Case, pass: &Scored, repo: &Repo, evidence: &PinnedFile, change: &Change) -> bool {
    let history = repo.history();
    let recorded_at = if repo.name == OWN {
        case.row_history.commits(pass.link.hash)
    } else {
        std::slice::from_ref(&evidence.commit)
    };
    (history.reaches(change.commit) || history.leads_to(change.commit, evidence.commit))
        && !recorded_at.iter().any(|commit| history.precedes(*commit, change.commit))
}

/// The place of one input in a passing result, in which other files are tried.
struct Place<'c, 'a> {
    case: &'c Case<'a>,
    pass: &'c Scored<'c>,
    input: &'c str,
    /// The values of the input's files in this folder.
    own: Vec<Value>,
    columns: Vec<String>,
    most_bytes: usize,
}

impl<'c, 'a> Place<'c, 'a> {
    fn new(case: &'c Case<'a>, pass: &'c Scored, input: &'c str, files: &[&Arc<PinnedFile>]) -> Self {
        let own: Vec<Value> =
            files.iter().filter_map(|file| values::of_pinned(&case.workspace.datasets, file)).collect();
        let largest = files.iter().map(|file| file.content.bytes.len()).max().unwrap_or(0);
        let columns = own.first().map(Value::column_names).unwrap_or_default();
        Self { case, pass, input, own, columns, most_bytes: SMALL.max(SIZE_FACTOR * largest) }
    }

    /// The verdict with another file in this place, if it has a say in that and is not the evidence over again.
    fn verdict_of(&self, repo: &Repo, change: &Change, steps: &mut u64) -> Option<Verdict> {
        let other = glance(repo, change, self.most_bytes).filter(|other| !other.is_blank())?;
        let columns: BTreeSet<String> = other.column_names().into_iter().collect();
        let shared = self.columns.iter().filter(|column| columns.contains(*column)).count();
        if shared == 0 && !(self.columns.is_empty() && columns.is_empty()) {
            return None;
        }
        let mut judge = |value: Value| {
            let mut values = self.pass.bound.values.clone();
            values.insert(self.input.to_owned(), value);
            let trial = self.case.trial(self.pass.rule, &values);
            *steps += trial.steps;
            trial.verdict.filter(|verdict| verdict.is_answer())
        };
        let verdict = self.with(&other).into_iter().find_map(&mut judge)?;
        // A rule may pass whatever this file holds. Then only a file with all of the evidence's keys resembles it.
        let has_a_say = shared == self.columns.len()
            || self.with(&Value::unknown("it is left out")).into_iter().find_map(&mut judge) != Some(verdict);
        let is_this_run =
            !verdict.is_adverse() && self.own.iter().any(|own| other.is_part_of(own) || own.is_part_of(&other));
        (has_a_say && !is_this_run).then_some(verdict)
    }

    /// The input with another file in it. A glob gains it; or, where the number of files is fixed, gives up one for it.
    fn with(&self, other: &Value) -> Vec<Value> {
        let is_glob = matches!(self.pass.inputs.get(self.input), Some(OneOrList::List(_)));
        let Some(items) = self.pass.bound.values.get(self.input).and_then(|value| is_glob.then(|| value.items())?)
        else {
            return vec![other.clone()];
        };
        let first = |count: usize| Value::list(items[..count].iter().chain([other]).cloned().collect());
        vec![first(items.len()), first(items.len().saturating_sub(1))]
    }
}
