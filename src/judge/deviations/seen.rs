//! Whether a result could have been seen when a plan was amended, or a frozen document was edited.
//!
//! Any confirmatory result counts, retracted or not, and so does an unrecorded run. An exploratory one is only mentioned.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::model::Seen;
use crate::git::{Digest, ObjectId, PinnedFile, Repo, cited_path};
use crate::judge::FirstCommits;
use crate::judge::case::Case;
use crate::judge::model::{Timing, Unrecorded};
use crate::judge::results::JudgedResult;
use crate::judge::timing::COMPARED_VERSIONS;
use crate::memo::Memo;

/// The answer, and what it rests on.
pub type Answer = (Seen, String);

const INCOMPLETE: &str = "Too little of the history is at hand.";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Output {
    /// The evidence of the result in this row.
    Result(usize),
    Unrecorded,
    /// An earlier version of a result's file, which may be a part of the same run.
    Unfinished(usize),
}

impl Output {
    /// `timing` is that of the deviation against this output.
    fn answer(self, timing: Timing) -> Answer {
        let what = match self {
            Self::Result(line) => format!("evidence of row {line}"),
            Self::Unrecorded => "an unrecorded run".to_owned(),
            Self::Unfinished(line) => format!("an earlier version of the evidence of row {line}"),
        };
        match timing {
            Timing::Retrospective if matches!(self, Self::Unfinished(_)) => {
                (Seen::Unshown, format!("It follows {what}."))
            }
            Timing::Retrospective => (Seen::Yes, format!("It follows {what}.")),
            Timing::SameCommit => (Seen::Unshown, format!("It was committed together with {what}.")),
            Timing::Unordered => (Seen::Unshown, format!("History does not order it against {what}.")),
            Timing::Unknown => (Seen::Unshown, INCOMPLETE.to_owned()),
            Timing::Prospective => (Seen::No, "History puts it before the evidence.".to_owned()),
        }
    }
}

/// All the output that a study's authors could have seen.
pub struct Outputs<'c, 'a> {
    case: &'c Case<'a>,
    results: &'c [JudgedResult<'a>],
    unrecorded: &'c [Unrecorded],
    may_be_more: bool,
    first_commits: OnceCell<Vec<(Output, FirstCommits<'a>)>>,
    by_commit: Memo<(String, ObjectId), Answer>,
}

impl<'c, 'a> Outputs<'c, 'a> {
    pub fn new(
        case: &'c Case<'a>,
        results: &'c [JudgedResult<'a>],
        unrecorded: &'c [Unrecorded],
        may_be_more: bool,
    ) -> Self {
        Self { case, results, unrecorded, may_be_more, first_commits: OnceCell::new(), by_commit: Memo::default() }
    }

    pub fn before_amendment(&self, amendment: usize) -> Answer {
        let (case, rule) = (self.case, &self.case.rules[amendment]);
        let timing = |result: &JudgedResult| {
            if case.writer_had_row(rule.link, result.link) {
                return Some(Timing::Retrospective);
            }
            case.timing_of_files(amendment, case.fresh(result.rule, &result.inputs)).filter(|_| result.is_readable())
        };
        let recorded = self.confirmatory().map(|result| match timing(result) {
            Some(timing) => Output::Result(result.link.line).answer(timing),
            None => unreadable(result),
        });
        let unrecorded = self.unrecorded_runs().map(|run| {
            let had_it = rule.sealed.heads.values().any(|head| run.any_within(*head));
            Output::Unrecorded.answer(if had_it { Timing::Retrospective } else { rule.first_commits.timing(&run) })
        });
        let answer = self.least(recorded.chain(unrecorded).chain(self.listed_as_seen(amendment)));
        self.with_pilot(answer, |pilot| timing(pilot) == Some(Timing::Retrospective))
    }

    /// Mentions an exploratory result that came first.
    fn with_pilot(&self, (seen, because): Answer, came_first: impl Fn(&JudgedResult) -> bool) -> Answer {
        let mut pilots = self.results.iter().filter(|result| result.shown.exploratory && seen != Seen::Yes);
        match pilots.find(|pilot| came_first(pilot)) {
            Some(pilot) => (seen, format!("{because} It follows the exploratory result in row {}.", pilot.link.line)),
            None => (seen, because),
        }
    }

    /// The edit is in one or more of these commits, oldest first.
    pub fn before_edit(&self, repo: &str, commits: &[ObjectId]) -> Answer {
        let answer = self.before_all(repo, commits);
        let Some(oldest) = commits.first() else { return answer };
        let (case, edit) = (self.case, self.at(repo, *oldest));
        self.with_pilot(answer, |pilot| {
            let fresh = case.fresh(pilot.rule, &pilot.inputs);
            let mut files = fresh.iter().filter(|(_, file)| !case.summary_of_file(file).is_blank);
            case.judge.first_commits_of(pilot.link).any_before(&edit)
                || files.any(|(_, file)| case.first_commits(file).any_before(&edit))
        })
    }

    /// An answer stands only if it holds for each of the commits.
    fn before_all(&self, repo: &str, commits: &[ObjectId]) -> Answer {
        let mut answers = commits.iter().map(|commit| self.before_commit(repo, *commit));
        let Some(first) = answers.next() else {
            return (Seen::Unshown, "History does not show which commit made the edit.".to_owned());
        };
        if answers.all(|other| other.0 == first.0) {
            return first;
        }
        (
            Seen::Unshown,
            "It changed more than once, and history does not put every change on one side of the evidence.".into(),
        )
    }

    fn before_commit(&self, repo: &str, commit: ObjectId) -> Answer {
        self.by_commit.get(&(repo.to_owned(), commit), || {
            let edit = self.at(repo, commit);
            let rows =
                self.confirmatory().filter(|result| self.case.judge.first_commits_of(result.link).any_before(&edit));
            let rows = rows.map(|result| Output::Result(result.link.line).answer(Timing::Retrospective));
            let unread = self.confirmatory().filter(|result| !result.is_readable()).map(unreadable);
            let outputs = self.first_commits.get_or_init(|| self.list());
            self.least(
                rows.chain(unread).chain(outputs.iter().map(|(output, first)| output.answer(edit.timing(first)))),
            )
        })
    }

    /// A history with a gap cannot show that nothing came before.
    fn least(&self, answers: impl Iterator<Item = Answer>) -> Answer {
        match answers.min_by_key(|(seen, _)| *seen) {
            None | Some((Seen::No, _)) if self.may_be_more => (Seen::Unshown, INCOMPLETE.to_owned()),
            None => (Seen::No, "History holds no confirmatory run.".to_owned()),
            Some(answer) => answer,
        }
    }

    /// The files that an amendment's row lists as existing, other than a pilot's and a fixed input's.
    /// A committed one that counts as a run is answered for elsewhere, so here it leaves only a doubt.
    fn listed_as_seen(&self, amendment: usize) -> Vec<Answer> {
        let listed = &self.case.rules[amendment].sealed.seen;
        let harmless = self.harmless_files().filter(|_| !listed.is_empty());
        let harmless: BTreeSet<Digest> = harmless.map(|file| file.content.sha256_line_ends_aside()).collect();
        let answer = |seen: &crate::ledger::Seen| {
            let name = cited_path(&seen.repo, &seen.path);
            match seen.commit {
                None => (Seen::Yes, format!("{name} held output that was not committed yet.")),
                Some(_) => (Seen::Unshown, format!("{name} had held other output already.")),
            }
        };
        listed.iter().filter(|seen| !harmless.contains(&seen.sha256)).map(answer).collect()
    }

    fn harmless_files(&self) -> impl Iterator<Item = &PinnedFile> {
        let pilots = self.results.iter().filter(|result| result.shown.exploratory).flat_map(JudgedResult::files);
        let baselines = self.case.rules[0].ready.iter().flat_map(|(_, fixed)| fixed.values());
        pilots.chain(baselines.flat_map(|files| files.as_slice())).map(|file| &**file)
    }

    /// Where each output first appears. Files that arrived together are listed once.
    fn list(&self) -> Vec<(Output, FirstCommits<'a>)> {
        let (case, mut found) = (self.case, BTreeMap::new());
        let harmless: BTreeSet<ObjectId> = self.harmless_files().map(|file| file.blob).collect();
        for result in self.confirmatory() {
            for (_, file) in case.fresh(result.rule, &result.inputs) {
                let (line, own) = (result.link.line, case.summary_of_file(file));
                let first = if own.is_blank { self.at(&file.repo, file.commit) } else { case.first_commits(file) };
                found.insert((Output::Result(line), &file.repo, first.commits.clone()), first);
                let Ok(repo) = case.workspace.repos.get(&file.repo) else { continue };
                let versions = repo.history().changes(&file.path).rev().filter(|change| {
                    repo.history().leads_to(change.commit, file.commit)
                        && change.blob.is_some_and(|blob| blob == file.blob || !harmless.contains(&blob))
                });
                for version in versions.take(COMPARED_VERSIONS) {
                    let summary = case.summary_of_change(repo, &version);
                    let is_same = summary.fingerprint.is_some() && summary.fingerprint == own.fingerprint;
                    if is_same || !summary.is_blank {
                        let output =
                            if is_same && !own.is_blank { Output::Result(line) } else { Output::Unfinished(line) };
                        found.insert((output, &file.repo, vec![version.commit]), self.at(&file.repo, version.commit));
                    }
                }
            }
        }
        let recorded = found.into_iter().map(|((output, ..), first)| (output, first));
        recorded.chain(self.unrecorded_runs().map(|run| (Output::Unrecorded, run))).collect()
    }

    fn confirmatory(&self) -> impl Iterator<Item = &'c JudgedResult<'a>> {
        self.results.iter().filter(|result| !result.shown.exploratory)
    }

    fn unrecorded_runs(&self) -> impl Iterator<Item = FirstCommits<'a>> {
        self.unrecorded.chunk_by(Unrecorded::is_of_the_same_state).map(|files| self.at(&files[0].repo, files[0].commit))
    }

    fn at(&self, repo: &str, commit: ObjectId) -> FirstCommits<'a> {
        FirstCommits { history: self.case.workspace.repos.get(repo).ok().map(Repo::history), commits: vec![commit] }
    }
}

fn unreadable(result: &JudgedResult) -> Answer {
    (Seen::Unshown, format!("The evidence of row {} cannot be read.", result.link.line))
}
