//! A study's rules, and how each stands to a set of evidence. Recording and auditing both decide here.

use std::sync::Arc;

use super::FirstCommits;
use super::model::{Basis, Timing};
use super::pins;
use crate::finding::{Code, Fault};
use crate::gate::{Judgement, Rule, Verdict};
use crate::git::{Digest, ObjectId, PinnedFile};
use crate::judge::RowHistory;
use crate::ledger::{Body, Chain, Link, OneOrList, Sealed};
use crate::workspace::Workspace;
use crate::workspace::datasets::{Bound, Datasets, Inputs};

pub struct Case<'a> {
    pub workspace: &'a Workspace,
    pub row_history: &'a RowHistory,
    pub id: &'a str,
    pub chain: &'a Chain,
    /// The seal, then each amendment.
    pub rules: Vec<SealedRule<'a>>,
}

/// A compiled rule and its fixed inputs, or why nothing can be judged by it.
type Ready = Result<(Rule, Inputs), Fault>;

pub struct SealedRule<'a> {
    pub link: &'a Link,
    pub sealed: &'a Sealed,
    pub ready: Ready,
    /// The first commits that hold its row.
    pub first_commits: FirstCommits<'a>,
}

/// A rule's verdict on some evidence.
pub struct Ruling {
    /// An index into the case's rules.
    pub rule: usize,
    pub judgement: Judgement,
    pub bound: Bound,
}

impl Ruling {
    /// The limit that judging ran into.
    pub fn limit(&self) -> Option<Fault> {
        let hint = "amend the plan so that the expression does less work";
        self.judgement.limit.as_ref().map(|limit| Fault::new(Code::Expression, limit, hint))
    }
}

/// Whether one of a rule's claims reads only inputs that are fixed.
pub fn claims_the_known(rule: &Rule, sealed: &Sealed) -> bool {
    rule.claim_inputs().iter().any(|read| read.iter().all(|name| sealed.fixed.contains_key(name)))
}

pub fn undecidable(why: &str) -> Judgement {
    Judgement { verdict: Verdict::Undecidable, subjects: Vec::new(), note: Some(why.to_owned()), limit: None }
}

impl<'a> Case<'a> {
    pub fn new(workspace: &'a Workspace, row_history: &'a RowHistory, study: usize) -> Self {
        let chain = &workspace.ledger.chains[study];
        let history = workspace.repos.own().ok().map(|repo| repo.history());
        let rule = |(link, sealed): (&'a Link, &'a Sealed)| {
            let first_commits = FirstCommits { history, commits: row_history.commits(link.hash).to_vec() };
            SealedRule { link, sealed, ready: prepare(workspace, sealed), first_commits }
        };
        Self {
            workspace,
            row_history,
            id: &workspace.ledger.ids[study],
            chain,
            rules: chain.rules().map(rule).collect(),
        }
    }

    pub fn rule_index(&self, hash: Digest) -> Option<usize> {
        self.rules.iter().position(|rule| rule.link.hash == hash)
    }

    /// Whether a commit of a file's repository counts for it: the pinned commit or the file's own reaches it.
    pub fn counts(&self, file: &PinnedFile, commit: ObjectId) -> bool {
        self.workspace.repos.get(&file.repo).is_ok_and(|repo| {
            let history = repo.history();
            history.reaches(commit) || history.leads_to(commit, file.commit) && history.position(commit).is_some()
        })
    }

    /// The first commits that hold a file's content, under any path.
    pub fn first_commits(&self, file: &PinnedFile) -> FirstCommits<'a> {
        let history = self.workspace.repos.get(&file.repo).ok().map(|repo| repo.history());
        let births = history.map(|history| history.first_commits(file.spellings(), |commit| self.counts(file, commit)));
        FirstCommits { history, commits: births.unwrap_or_default() }
    }

    /// The files of those inputs that a rule expects to be fresh.
    pub fn fresh<'b>(&self, rule: usize, inputs: &'b Inputs) -> Vec<&'b Arc<PinnedFile>> {
        let fresh = self.rules[rule].sealed.plan.fresh_inputs();
        fresh.filter_map(|(name, _)| inputs.get(name)).flat_map(OneOrList::as_slice).collect()
    }

    /// Whether a rule's writer had this content: in a fresh input, in a result recorded before, or in a commit.
    fn saw(&self, rule: &SealedRule, file: &PinnedFile, births: &FirstCommits) -> bool {
        let recorded = |link: &Link| match &link.row.body {
            Body::Result(result) => {
                result.inputs.values().flat_map(OneOrList::as_slice).any(|pin| pin.blob == file.blob)
            }
            _ => false,
        };
        let seen = &rule.sealed.seen;
        let content = (!seen.is_empty()).then(|| file.content.sha256_line_ends_aside());
        seen.iter().any(|seen| Some(seen.sha256) == content)
            || self.chain.lineage(rule.link).any(recorded)
            || rule.sealed.heads.get(&file.repo).is_some_and(|head| births.any_within(*head))
    }

    fn file_timing(&self, rule: &SealedRule, file: &PinnedFile) -> (Timing, Basis) {
        let births = self.first_commits(file);
        let by_ancestry = match rule.first_commits.timing(&births) {
            Timing::Retrospective if self.row_history.uncertain => Timing::Unknown,
            timing => timing,
        };
        if by_ancestry == Timing::Retrospective || self.saw(rule, file, &births) {
            (Timing::Retrospective, Basis::Ancestry)
        } else if memchr::memmem::find(&file.content.bytes, rule.link.hash.to_string().as_bytes()).is_some() {
            (Timing::Prospective, Basis::Hash)
        } else {
            (by_ancestry, Basis::Ancestry)
        }
    }

    /// Whether one of a rule's claims reads nothing that was still to come.
    pub fn has_stale_claim(&self, rule: usize) -> bool {
        let SealedRule { sealed, ready, .. } = &self.rules[rule];
        ready.as_ref().is_ok_and(|(rule, _)| claims_the_known(rule, sealed))
    }

    /// How a rule stands to evidence. The basis is `hash` only if every file has that basis.
    pub fn timing(&self, rule: usize, inputs: &Inputs) -> (Timing, Option<Basis>) {
        let each = self.fresh(rule, inputs).into_iter().map(|file| self.file_timing(&self.rules[rule], file));
        match each.min().filter(|_| !self.has_stale_claim(rule)) {
            Some((Timing::Prospective, basis)) => (Timing::Prospective, Some(basis)),
            Some((timing, _)) => (timing, None),
            None => (Timing::Retrospective, None),
        }
    }

    /// The latest rule that is neither retrospective nor of the same commit, or else the seal.
    pub fn governing(&self, inputs: &Inputs) -> usize {
        let came_in_time = |rule: &usize| self.timing(*rule, inputs).0 > Timing::SameCommit;
        (1..self.rules.len()).rev().find(came_in_time).unwrap_or(0)
    }

    pub fn verdict(&self, rule: usize, inputs: &Inputs, datasets: &Datasets) -> Verdict {
        verdict(self.rules[rule].sealed, &self.rules[rule].ready, inputs, datasets)
    }

    /// The verdict under a rule that is not in the study's file.
    pub fn verdict_under(&self, sealed: &Sealed, inputs: &Inputs) -> Verdict {
        verdict(sealed, &prepare(self.workspace, sealed), inputs, &self.workspace.datasets)
    }

    /// The governing rule's verdict; or, if that is undecidable, the verdict of the first later rule that decides.
    pub fn decide(&self, governing: usize, inputs: &Inputs, datasets: &Datasets) -> Result<Ruling, Fault> {
        let judge = |rule: usize| {
            let (compiled, bound) = bind(self.rules[rule].sealed, &self.rules[rule].ready, inputs, datasets)?;
            Ok(Ruling { rule, judgement: compiled.judge(&bound.values), bound })
        };
        let decides = |ruling: &Ruling| ruling.judgement.verdict != Verdict::Undecidable;
        let first = judge(governing)?;
        if decides(&first) {
            return Ok(first);
        }
        Ok((governing + 1..self.rules.len()).flat_map(judge).find(decides).unwrap_or(first))
    }
}

fn prepare(workspace: &Workspace, sealed: &Sealed) -> Ready {
    let rule = Rule::compile(&sealed.plan).map_err(|mut faults| faults.swap_remove(0).fault)?;
    let mut fixed = Inputs::new();
    for (name, pinned) in &sealed.fixed {
        fixed.insert(name.clone(), pinned.try_map(|pin| pins::open(&workspace.repos, pin).map(|(file, _)| file))?);
    }
    Ok((rule, fixed))
}

/// A rule, with the evidence as its values. Its fixed inputs are its own, whatever a result pins.
fn bind<'r>(
    sealed: &Sealed,
    ready: &'r Ready,
    inputs: &Inputs,
    datasets: &Datasets,
) -> Result<(&'r Rule, Bound), Fault> {
    let (rule, fixed) = ready.as_ref().map_err(Fault::clone)?;
    let mut bound = Bound::default();
    for name in sealed.plan.inputs.keys() {
        if let Some(input) = fixed.get(name).or(inputs.get(name)) {
            bound.bind(datasets, name, input)?;
        }
    }
    Ok((rule, bound))
}

fn verdict(sealed: &Sealed, ready: &Ready, inputs: &Inputs, datasets: &Datasets) -> Verdict {
    bind(sealed, ready, inputs, datasets).map_or(Verdict::Undecidable, |(rule, bound)| rule.verdict(&bound.values))
}
