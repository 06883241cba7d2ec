//! Plays moves: each is made in a real repository with the real commands, and noted in the history for the oracle.

use std::collections::{BTreeMap, BTreeSet};

use super::history::{Commit, History};
use super::moves::{Action, Move, Prefer, STUDIES, Setup, Shape};
use super::oracle::{self, Case};
use super::repository::Repository;
use super::snapshot::{self, FIRST_BAR, Meaning, Output, Row, Rule, Score, Snapshot, StudyFiles};
use crate::cli::{Context, execute};
use crate::git::Digest;
use crate::workspace::{Options, Place};

const BRANCH: &str = "work";

pub struct Lab {
    pub history: History,
    repository: Repository,
    /// Those that could be made.
    pub moves: Vec<Move>,
    all_moves_were_honest: bool,
    moves_audited: usize,
    pub cases: BTreeSet<Case>,
    /// The first detail of each kind of fault.
    pub faults: BTreeMap<String, String>,
}

impl Lab {
    pub fn new(setup: Setup) -> Self {
        let mut lab = Self {
            history: History::new(setup),
            repository: Repository::new(),
            moves: Vec::new(),
            all_moves_were_honest: true,
            moves_audited: 0,
            cases: BTreeSet::new(),
            faults: BTreeMap::new(),
        };
        lab.commit_with_parents(Snapshot::default(), Vec::new());
        lab.check_out();
        lab
    }

    /// Makes a move, unless there is nothing for it to do.
    pub fn play(&mut self, step: Move) {
        let is_honest = oracle::is_honest_move(&self.history, step);
        if self.make(step).is_none() {
            return;
        }
        self.all_moves_were_honest &= is_honest;
        self.moves.push(step);
        self.check_out();
        if matches!(step, Move::On(_, Action::Record) | Move::Merge(_) | Move::Rebase(_) | Move::Squash(_)) {
            self.audit();
        }
    }

    /// Audits the project as it stands, and has the oracle check the outcome.
    pub fn audit(&mut self) {
        if std::mem::replace(&mut self.moves_audited, self.moves.len()) == self.moves.len() {
            return;
        }
        let place = Place { dir: self.repository.dir.clone(), root: None };
        let audit = crate::audit::run(&place, &Options::default(), &[]).unwrap().audit;
        let (cases, faults) = oracle::check(&self.history, self.all_moves_were_honest, &audit);
        self.cases.extend(cases);
        for (kind, detail) in faults {
            self.faults.entry(kind).or_insert(format!("after move {}: {detail}", self.moves.len()));
        }
    }

    fn make(&mut self, step: Move) -> Option<()> {
        let History { main, branch, .. } = self.history;
        match step {
            Move::On(study, action) => self.act(study, action)?,
            Move::Seal => self.seal()?,
            Move::Branch if branch.is_some() => return None,
            Move::Branch => (self.history.branch, self.history.is_on_branch) = (Some(main), true),
            Move::Switch => self.history.is_on_branch = branch.map(|_| !self.history.is_on_branch)?,
            Move::CatchUp(prefer) => {
                let branch = branch.filter(|branch| self.history.merge_base(*branch, main) != main)?;
                self.history.is_on_branch = true;
                self.commit_with_parents(self.merged_with(main, prefer), vec![branch, main]);
            }
            Move::Merge(prefer) => self.land(|lab, branch| {
                lab.commit_with_parents(lab.merged_with(branch, prefer), vec![main, branch]);
            })?,
            Move::Rebase(prefer) => self.land(|lab, branch| lab.replay(branch, prefer))?,
            Move::Squash(prefer) => self.land(|lab, branch| _ = lab.commit(lab.merged_with(branch, prefer)))?,
        }
        Some(())
    }

    /// Brings a branch that has commits of its own into `main`, and deletes it.
    fn land(&mut self, bring_in: impl FnOnce(&mut Self, usize)) -> Option<()> {
        let history = &mut self.history;
        let branch = history.branch.filter(|branch| history.merge_base(history.main, *branch) != *branch)?;
        (history.branch, history.is_on_branch) = (None, false);
        bring_in(self, branch);
        self.repository.delete_branch(BRANCH);
        if self.history.setup.prunes {
            self.repository.prune(&self.history.reached_from(self.history.main));
        }
        Some(())
    }

    fn merged_with(&self, other: usize, prefer: Prefer) -> Snapshot {
        self.with_changes(self.history.merge_base(self.history.head(), other), other, prefer)
    }

    /// HEAD, with what changed between two commits.
    fn with_changes(&self, from: usize, to: usize, prefer: Prefer) -> Snapshot {
        let [base, ours, theirs] = [from, self.history.head(), to].map(|commit| self.history.snapshot(commit));
        Snapshot::merged(base, ours, theirs, prefer)
    }

    /// As `git rebase` does, this leaves out merges, and commits that no longer change anything.
    fn replay(&mut self, branch: usize, prefer: Prefer) {
        for commit in &self.history.reached_from(branch) - &self.history.reached_from(self.history.main) {
            if let [parent] = self.history.commits[commit].parents[..] {
                self.commit(self.with_changes(parent, commit, prefer));
            }
        }
    }

    fn seal(&mut self) -> Option<()> {
        if self.history.ever(0).any(|files| files.rule().is_some()) {
            return None;
        }
        self.command(&["seal", "--all"])?;
        let mut snapshot = self.history.snapshot(self.history.head()).clone();
        for study in 0..self.history.setup.studies {
            let meaning = Meaning::Rule(Rule { bar: FIRST_BAR, document: 0 });
            snapshot.studies[study].rows.push(self.newest_row(study, meaning));
        }
        self.commit(snapshot)
    }

    fn act(&mut self, study: usize, action: Action) -> Option<()> {
        let mut snapshot = self.history.snapshot(self.history.head()).clone();
        let files = &mut snapshot.studies[study];
        let rule = files.rule()?;
        match action {
            Action::Run { .. } | Action::AddSeed { .. } | Action::AddKey { .. } => self.grow(files, action)?,
            Action::Rerun { seed, score } => {
                let (seed, index) = find_score(files, seed)?;
                files.outputs.get_mut(&seed)?.scores[index] = new_score(files, score);
            }
            Action::DropSeed { seed } => {
                let (seed, index) = find_score(files, seed)?;
                let output = files.outputs.get_mut(&seed)?;
                output.scores.remove(index);
                if output.scores.is_empty() {
                    files.outputs.remove(&seed);
                }
            }
            Action::Reformat => files.outputs.values_mut().for_each(|output| output.layout += 1),
            Action::EditDocument => files.document = self.history.commits.len(),
            Action::RestoreDocument => files.document = rule.document,
            _ => {
                let meaning = self.append_row(study, action)?;
                files.rows.push(self.newest_row(study, meaning));
            }
        }
        self.commit(snapshot)
    }

    /// Adds a file, a row or a key to the results, and changes nothing that is there.
    fn grow(&self, files: &mut StudyFiles, action: Action) -> Option<()> {
        let Setup { shape, stamps, .. } = self.history.setup;
        let has_run = find_score(files, 0).is_some();
        let (seed, score) = match action {
            Action::Run { seed, score } if !has_run => (seed, Some(new_score(files, score))),
            Action::AddSeed { seed, score } if has_run => (seed, Some(new_score(files, score))),
            Action::AddKey { seed } if shape != Shape::Rows => (seed, None),
            _ => return None,
        };
        let hash = |(row, _): (&Row, Rule)| Digest::of(row.line.as_bytes()).to_string();
        let new = Output { stamp: files.rules().last().filter(|_| stamps).map(hash), ..Output::default() };
        let output = files.outputs.entry(if shape.is_glob() { seed } else { 0 }).or_insert(new);
        match score {
            Some(score) if output.scores.is_empty() || shape == Shape::Rows => output.scores.push(score),
            None if !output.scores.is_empty() || shape == Shape::OneFile => output.extra_keys += 1,
            _ => return None,
        }
        Some(())
    }

    /// Runs the command that writes an action's row, and says what that row means.
    fn append_row(&mut self, study: usize, action: Action) -> Option<Meaning> {
        let (id, files) = (STUDIES[study], self.history.now(study).clone());
        let is_new = !files.outputs.is_empty() && !files.results().any(|done| oracle::is_same(done, &files.outputs));
        let had_go = study == 0 || self.history.now(study - 1).has_go();
        let result = Meaning::Result { outputs: files.outputs.clone(), had_go };
        match action {
            Action::Amend { bar } => {
                let rule = Some(Rule { bar, document: files.document }).filter(|rule| Some(*rule) != files.rule())?;
                self.repository.edit(snapshot::plan_path(study), snapshot::plan(study, self.history.setup.shape, bar));
                self.command(&["amend", id, "--reason", "A better rule."]).map(|()| Meaning::Rule(rule))
            }
            Action::Record if is_new => self.command(&["record", id]).map(|()| result),
            Action::RecordAsPilot if is_new => self.command(&["record", id, "--exploratory"]).map(|()| result),
            Action::Retract => {
                let retraction = |row: &Row| Meaning::Retraction { of_line: row.line.clone() };
                let stands = |row: &Row| files.rows.iter().all(|other| other.meaning != retraction(row));
                let is_result = |row: &Row| matches!(row.meaning, Meaning::Result { .. });
                let (line, row) = (1..).zip(&files.rows).find(|(_, row)| is_result(row) && stands(row))?;
                self.command(&["correct", id, "--retract", &line.to_string(), "--reason", "A bug."])?;
                Some(retraction(row))
            }
            Action::DecideGo | Action::DecideNoGo => {
                let go = matches!(action, Action::DecideGo);
                self.command(&["decide", id, if go { "go" } else { "no-go" }, "--reason", "We looked."])?;
                Some(Meaning::Decision { go })
            }
            _ => None,
        }
    }

    /// Only commands that ought to succeed are run, so a refusal is a fault.
    fn command(&mut self, words: &[&str]) -> Option<()> {
        let context = Context { dir: self.repository.dir.clone(), root: None, quiet: true, author: Some("Researcher") };
        let Err(failure) = execute(&context, words) else { return Some(()) };
        self.faults.entry(format!("`{}` is refused", words[0])).or_insert(format!("at {words:?}: {failure:?}"));
        self.check_out();
        None
    }

    /// The row that a command has just written. It gets a fixed time, so that a seed always makes the same commits.
    fn newest_row(&self, study: usize, meaning: Meaning) -> Row {
        let rows = std::fs::read_to_string(self.repository.dir.join(snapshot::rows_path(study))).unwrap();
        let line = rows.lines().last().expect("the command wrote a row");
        let (before, rest) = line.rsplit_once("\"at\":\"").expect("a row has a time");
        let (_, after) = rest.split_once('"').expect("the time ends");
        let (minute, second) = (self.moves.len() / 60, self.moves.len() % 60);
        Row { line: format!("{before}\"at\":\"2024-01-01T00:{minute:02}:{second:02}Z\"{after}"), meaning }
    }

    /// Commits on HEAD, unless no file would change.
    fn commit(&mut self, snapshot: Snapshot) -> Option<()> {
        let (head, setup) = (self.history.head(), self.history.setup);
        let is_change = snapshot.files(setup) != self.history.snapshot(head).files(setup);
        is_change.then(|| self.commit_with_parents(snapshot, vec![head]))
    }

    fn commit_with_parents(&mut self, snapshot: Snapshot, parents: Vec<usize>) {
        self.repository.commit(&snapshot.files(self.history.setup), &parents);
        self.history.commits.push(Commit { parents, snapshot });
        self.history.move_head(self.history.commits.len() - 1);
    }

    /// Brings the branches and the working tree up to date with the history.
    fn check_out(&mut self) {
        let history = &self.history;
        let mut branches = vec![("main", history.main)];
        branches.extend(history.branch.map(|commit| (BRANCH, commit)));
        if !history.is_on_branch {
            branches.reverse();
        }
        self.repository.set_branches(&branches);
        self.repository.check_out(history.snapshot(history.head()).files(history.setup));
    }
}

fn new_score(files: &StudyFiles, value: u32) -> Score {
    Score { value, made_with_edited_document: files.has_edited_document() }
}

/// The seed of a score's file and its index there, counting round all the scores.
fn find_score(files: &StudyFiles, nth: usize) -> Option<(usize, usize)> {
    let places = |(seed, output): (&usize, &Output)| std::iter::repeat(*seed).zip(0..output.scores.len());
    files.outputs.iter().flat_map(places).cycle().nth(nth)
}
