//! Files that the rule could have judged in the evidence's place: those in its folder, and hidden ones that fit its glob.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{claimed_files, publish};
use crate::data::{Reader, Value};
use crate::finding::{Code, Fault};
use crate::gate::Verdict;
use crate::git::{Change, OWN, PinnedFile, Repo, cited_path};
use crate::judge::case::Case;
use crate::judge::results::JudgedResult;
use crate::judge::values;
use crate::ledger::OneOrList;
use crate::text::{counted, folder_and_name, listed};
use crate::workspace::datasets::ending;

/// The most versions of neighbouring files that are judged for one study, newest first.
const VERSION_LIMIT: usize = 1000;
/// The most steps that judging them may take.
const STEP_LIMIT: u64 = 200_000_000;
/// A neighbour is read if it is no larger than this, or than a few times the evidence.
const SMALL: usize = 1 << 20;
const SIZE_FACTOR: usize = 4;
/// The most names in a message.
const NAMED: usize = 3;

#[derive(Default)]
struct Survey {
    /// The look-alikes, ordered so that the ones that do not pass come first.
    found: BTreeSet<(bool, String, Verdict)>,
    judged: usize,
    steps: u64,
    /// Versions that cannot be read, or are past the limits.
    missed: usize,
}

pub fn disclosures<'a>(case: &Case<'a>, pass: &JudgedResult) -> impl Iterator<Item = Fault> {
    let Survey { found, missed, .. } = survey(case, pass);
    let names: Vec<String> = found.iter().map(|(_, path, verdict)| format!("`{path}` ({verdict})")).collect();
    let alike = Fault::new(
        Code::LookAlike,
        format!(
            "beside the evidence of `{}`, history holds other data that its rule can judge: {}",
            case.id,
            listed(&names, NAMED)
        ),
        "it may be unrelated; record a run of this study with `--input`, and keep other work in other folders",
    );
    let unjudged = Fault::new(
        Code::NotJudged,
        format!(
            "beside the evidence of `{}`, {} not judged",
            case.id,
            counted(missed, "version of a data file was", "versions of data files were")
        ),
        "fetch what this clone lacks, or vendor again in a full clone; past 1,000 with the evidence's keys, none is judged",
    );
    (!names.is_empty()).then_some(alike).into_iter().chain((missed > 0).then_some(unjudged))
}

fn survey<'a>(case: &Case<'a>, pass: &JudgedResult) -> Survey {
    let mut by_folder: BTreeMap<(&str, &str, &str), Vec<&Arc<PinnedFile>>> = BTreeMap::new();
    for (input, file) in claimed_files(case, pass) {
        by_folder.entry((input, &file.repo, folder_and_name(&file.path).0)).or_default().push(file);
    }
    let (mut survey, mut inputs_met) = (Survey::default(), BTreeSet::new());
    for ((input, repo, folder), files) in by_folder {
        let Ok(repo) = case.workspace.repos.get(repo) else { continue };
        let (spare, mut place) = (unused_files(case, repo, folder), None);
        let reader = reader_of(case, pass, input);
        let hidden = if inputs_met.insert(input) { hidden_files(case, pass, input, repo) } else { Vec::new() };
        let hidden = hidden.iter().filter(|change| folder_and_name(change.path).0 != folder);
        let alike = spare
            .iter()
            .chain(hidden)
            .rev()
            .filter(|change| reader_for_neighbour(reader, &files[0].path, change.path).is_some());
        for change in alike.filter(|change| was_in_view(case, pass, repo, files[0], change)) {
            let place = place.get_or_insert_with(|| Place::new(case, pass, input, &files));
            if let Some(verdict) = place.verdict_of(repo, change, &mut survey) {
                publish(repo, change);
                survey.found.insert((verdict.is_pass(), cited_path(&repo.name, change.path), verdict));
            }
        }
    }
    survey
}

fn reader_of(case: &Case, pass: &JudgedResult, input: &str) -> Reader {
    let rule = &case.rules[pass.rule];
    rule.sealed.plan.reader(input, rule.link.row.edition())
}

/// A neighbour with the evidence's ending is read as the evidence is, and any other by its own. `None` if it is no data.
fn reader_for_neighbour(reader: Reader, evidence: &str, neighbour: &str) -> Option<Reader> {
    let ending = |path: &str| ending(path.rsplit('/').next().unwrap_or(path));
    let is_alike = !ending(evidence).is_empty() && ending(evidence) == ending(neighbour);
    let reader = Reader { format: reader.format.filter(|_| is_alike), ..reader }.settled_for(neighbour);
    reader.format.is_some().then_some(reader)
}

/// The keys of data; for a log, the words of its last line.
fn columns_of(value: &Value) -> Vec<String> {
    let Some(text) = value.as_str() else { return value.column_names() };
    let words = text.trim_end().lines().next_back().unwrap_or_default().split(|c: char| !c.is_alphabetic());
    words.filter(|word| word.len() > 1).map(str::to_owned).collect()
}

/// Every version of the files in a folder that no study uses, ancestors first.
fn unused_files<'a>(case: &Case<'a>, repo: &'a Repo, folder: &str) -> Arc<[Change<'a>]> {
    case.judge.look_alikes.unused_files.get(&(repo.name.clone(), folder.to_owned()), || {
        let history = repo.history();
        let is_spare = |path: &&str| !case.judge.owners().is_in_use(&repo.name, path);
        let changes = history.paths_in(folder).filter(is_spare).flat_map(|path| history.changes(path));
        let mut versions: Vec<Change> = changes.filter(|change| change.blob.is_some()).collect();
        versions.sort_by_cached_key(|change| history.position(change.commit));
        versions.into()
    })
}

/// Every version of the files that an input's glob leaves out for being hidden, and that no study uses.
fn hidden_files<'a>(case: &Case<'a>, pass: &JudgedResult, input: &str, repo: &'a Repo) -> Vec<Change<'a>> {
    let planned = case.rules[pass.rule].sealed.plan.fresh_inputs().filter(|(name, _)| *name == input);
    let paths = planned.flat_map(|(_, citation)| repo.hidden_paths_ever(citation));
    let spare = paths.filter(|path| !case.judge.owners().is_in_use(&repo.name, path));
    spare.flat_map(|path| repo.history().changes(path)).filter(|change| change.blob.is_some()).collect()
}

/// A file that was first committed after the result was on record was not among those to choose from.
fn was_in_view(case: &Case, pass: &JudgedResult, repo: &Repo, evidence: &PinnedFile, change: &Change) -> bool {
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
    pass: &'c JudgedResult<'c>,
    input: &'c str,
    reader: Reader,
    /// The path of one of the input's files.
    path: String,
    /// The values of the input's files in this folder.
    own: Vec<Value>,
    columns: Vec<String>,
    most_bytes: usize,
}

impl<'c, 'a> Place<'c, 'a> {
    fn new(case: &'c Case<'a>, pass: &'c JudgedResult, input: &'c str, files: &[&Arc<PinnedFile>]) -> Self {
        let reader = reader_of(case, pass, input);
        let own: Vec<Value> =
            files.iter().filter_map(|file| values::of_pinned(&case.workspace.datasets, file, reader)).collect();
        let largest = files.iter().map(|file| file.content.bytes.len()).max().unwrap_or(0);
        let columns = own.first().map(columns_of).unwrap_or_default();
        Self {
            case,
            pass,
            input,
            reader,
            path: files[0].path.clone(),
            own,
            columns,
            most_bytes: SMALL.max(SIZE_FACTOR * largest),
        }
    }

    /// How many of the evidence's keys a file has; `None` if that shows it to be something else.
    fn shared_keys(&self, columns: &BTreeSet<String>) -> Option<usize> {
        let shared = self.columns.iter().filter(|column| columns.contains(*column)).count();
        (shared > 0 || self.columns.is_empty() && columns.is_empty()).then_some(shared)
    }

    /// The value of a file that shares keys with the evidence, and how many. No proof carries it for being read here.
    fn candidate(&self, repo: &Repo, change: &Change, survey: &mut Survey) -> Option<(Value, usize)> {
        let (blob, known) = (change.blob?, &self.case.judge.look_alikes.columns);
        let reader = reader_for_neighbour(self.reader, &self.path, change.path)?;
        if known.peek(&(blob, reader)).is_some_and(|columns| self.shared_keys(&columns).is_none()) {
            return None;
        }
        let bytes = repo.peek_for_search(blob, self.most_bytes).map_err(|_| survey.missed += 1).ok()??;
        let other = values::parse(change.path, &bytes, reader).filter(|other| !other.is_blank())?;
        let shared =
            self.shared_keys(&known.get(&(blob, reader), || Arc::new(columns_of(&other).into_iter().collect())))?;
        let has_room = survey.judged < VERSION_LIMIT && survey.steps < STEP_LIMIT;
        *(if has_room { &mut survey.judged } else { &mut survey.missed }) += 1;
        has_room.then_some((other, shared))
    }

    /// The verdict with another file in this place, if it has a say in that and is not the evidence over again.
    fn verdict_of(&self, repo: &Repo, change: &Change, survey: &mut Survey) -> Option<Verdict> {
        let (other, shared) = self.candidate(repo, change, survey)?;
        let mut judge = |value: Value| {
            let mut values = self.pass.bound.values.clone();
            values.insert(self.input.to_owned(), value);
            let trial = self.case.trial(self.pass.rule, &values);
            survey.steps += trial.steps;
            trial.verdict.filter(|verdict| verdict.is_answer())
        };
        let verdict = self.with(&other, change.path).into_iter().find_map(&mut judge)?;
        // A rule may pass whatever this file holds. Then only a file with all of the evidence's keys resembles it.
        let has_a_say = shared == self.columns.len()
            || self.with(&Value::unknown("it is left out"), change.path).into_iter().find_map(&mut judge)
                != Some(verdict);
        let is_this_run = !verdict.is_adverse()
            && self.own.iter().any(|own| values::is_stage_of(&other, own) || values::is_stage_of(own, &other));
        (has_a_say && !is_this_run).then_some(verdict)
    }

    /// The input with another file in it. A glob gains it; or, where the number of files is fixed, gives up one for it.
    fn with(&self, other: &Value, path: &str) -> Vec<Value> {
        let items = self.pass.bound.values.get(self.input).and_then(Value::items);
        let (Some(OneOrList::List(files)), Some(items)) = (self.pass.inputs.get(self.input), items) else {
            return vec![other.clone()];
        };
        let first = |count: usize| {
            let paths: Vec<&str> = files[..count].iter().map(|file| file.path.as_str()).chain([path]).collect();
            Value::list_of_files(items[..count].iter().chain([other]).cloned().collect(), &paths)
        };
        vec![first(items.len()), first(items.len().saturating_sub(1))]
    }
}
