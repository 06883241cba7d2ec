//! A study's rules, and their verdicts on a set of evidence. Recording and auditing both decide here.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::timing::{FirstCommitsMemo, InView, VersionsMemo};
use super::values::NamedFormats;
use super::{FirstCommits, Judge, RowHistory, pins};
use crate::data::{Edition, Value};
use crate::finding::{Code, Fault};
use crate::gate::{Judgement, Rule, Trial, Verdict};
use crate::git::{Digest, PinnedFile};
use crate::ledger::{Chain, Link, OneOrList, Row, Sealed};
use crate::workspace::Workspace;
use crate::workspace::datasets::{Bound, Inputs};

pub struct Case<'a> {
    pub judge: &'a Judge<'a>,
    pub workspace: &'a Workspace,
    pub row_history: &'a RowHistory,
    /// The study's place in the ledger.
    pub index: usize,
    pub id: &'a str,
    pub chain: &'a Chain,
    /// The seal, then each amendment.
    pub rules: Vec<SealedRule<'a>>,
    pub retracted: FxHashSet<Digest>,
    pub(super) formats: NamedFormats<'a>,
    pub(super) first_commits: FirstCommitsMemo,
}

/// A compiled rule and its fixed inputs, or why nothing can be judged by it.
pub type CompiledRule = Result<(Rule, Inputs), Fault>;

pub struct SealedRule<'a> {
    pub link: &'a Link,
    pub sealed: &'a Sealed,
    pub ready: CompiledRule,
    /// The first commits that hold its row.
    pub first_commits: FirstCommits<'a>,
    /// The inputs that its claims read.
    pub claimed: BTreeSet<String>,
    /// Whether the rule has a claim that reads no fresh input, and so was decided before it was sealed.
    pub has_stale_claim: bool,
    pub(super) in_view: OnceLock<InView<'a>>,
    pub(super) unshown_to_follow: VersionsMemo<'a>,
}

/// A rule's verdict on some evidence.
pub struct RuleVerdict {
    /// An index into the case's rules.
    pub rule: usize,
    pub judgement: Judgement,
    pub bound: Bound,
}

impl RuleVerdict {
    /// The limit that judging ran into.
    pub fn limit(&self) -> Option<Fault> {
        let hint = "amend the plan so that the expression does less work";
        self.judgement.limit.as_ref().map(|limit| Fault::new(Code::Expression, limit, hint))
    }
}

/// Whether one of a rule's claims reads only inputs that are fixed.
pub fn claims_only_fixed_inputs(rule: &Rule, sealed: &Sealed) -> bool {
    rule.claim_inputs().iter().any(|read| read.iter().all(|name| sealed.fixed.contains_key(name)))
}

pub fn undecidable(why: &str) -> Judgement {
    Judgement { verdict: Verdict::Undecidable, subjects: Vec::new(), note: Some(why.to_owned()), limit: None }
}

impl<'a> Case<'a> {
    pub(super) fn new(judge: &'a Judge<'a>, index: usize) -> Self {
        let (workspace, row_history) = (judge.workspace, &judge.row_history);
        let chain = &workspace.ledger.chains[index];
        let rule = |(link, sealed): (&'a Link, &'a Sealed)| {
            let ready = prepare(workspace, link.row.format, sealed);
            let compiled = ready.as_ref().ok().map(|(rule, _)| rule);
            SealedRule {
                link,
                sealed,
                first_commits: judge.first_commits_of(link),
                claimed: compiled.into_iter().flat_map(Rule::claim_inputs).flatten().collect(),
                has_stale_claim: compiled.is_some_and(|rule| claims_only_fixed_inputs(rule, sealed)),
                in_view: OnceLock::new(),
                unshown_to_follow: VersionsMemo::default(),
                ready,
            }
        };
        Self {
            judge,
            workspace,
            row_history,
            index,
            id: &workspace.ledger.ids[index],
            chain,
            rules: chain.rules().map(rule).collect(),
            retracted: chain.corrections().filter_map(|(_, corrected)| corrected.retract).collect(),
            formats: NamedFormats::of(chain),
            first_commits: FirstCommitsMemo::default(),
        }
    }

    pub fn rule_index(&self, hash: Digest) -> Option<usize> {
        self.rules.iter().position(|rule| rule.link.hash == hash)
    }

    /// The files of those inputs that a rule expects to be fresh, each with its input's name.
    pub fn fresh<'b>(&self, rule: usize, inputs: &'b Inputs) -> Vec<(&'b str, &'b Arc<PinnedFile>)> {
        let fresh = self.rules[rule].sealed.plan.fresh_inputs().filter_map(|(name, _)| inputs.get_key_value(name));
        fresh.flat_map(|(name, input)| input.as_slice().iter().map(|file| (name.as_str(), file))).collect()
    }

    /// Whether the writer of one row had another before them. After a merge, a row's `prev` leads back
    /// along one side only, so the order of their commits is asked as well.
    pub fn writer_had_row(&self, writer: &Link, other: &Link) -> bool {
        let last_in_view = writer.row.prev.and_then(|prev| self.chain.link(prev));
        let (later, earlier) = (self.judge.first_commits_of(writer), self.judge.first_commits_of(other));
        last_in_view.is_some_and(|last| other.line <= last.line)
            && (later.commits.iter().all(|commit| earlier.any_within(*commit))
                || self.chain.lineage(writer).any(|link| link.hash == other.hash))
    }

    pub fn verdict(&self, rule: usize, inputs: &Inputs) -> Verdict {
        let SealedRule { link, sealed, ready, .. } = &self.rules[rule];
        self.verdict_as_read(sealed, ready, inputs, link.row.edition()).unwrap_or(Verdict::Undecidable)
    }

    /// The verdict under a rule that is not in the study's file. `None` if the row holds no rule.
    pub fn verdict_under(&self, row: &Row, inputs: &Inputs) -> Option<Verdict> {
        let (sealed, edition) = (row.body.rule()?, row.edition());
        let ready = prepare(self.workspace, row.format, sealed);
        Some(self.verdict_as_read(sealed, &ready, inputs, edition).unwrap_or(Verdict::Undecidable))
    }

    pub(super) fn verdict_as_read(
        &self,
        sealed: &Sealed,
        ready: &CompiledRule,
        inputs: &Inputs,
        edition: Edition,
    ) -> Result<Verdict, Fault> {
        self.bind(sealed, ready, inputs, edition).map(|(rule, bound)| rule.verdict(&bound.values))
    }

    /// What a rule would say if its fresh inputs had these values.
    pub fn trial(&self, rule: usize, fresh: &BTreeMap<String, Value>) -> Trial {
        let SealedRule { link, sealed, ready, .. } = &self.rules[rule];
        let Ok((rule, mut bound)) = self.bind(sealed, ready, &Inputs::new(), link.row.edition()) else {
            return Trial { verdict: Some(Verdict::Undecidable), steps: 0 };
        };
        let given = sealed.plan.fresh_inputs().filter_map(|(name, _)| Some((name.clone(), fresh.get(name)?.clone())));
        bound.values.extend(given);
        rule.trial(&bound.values)
    }

    /// The governing rule's verdict; or, if that is undecidable, the verdict of the first later rule that decides.
    pub fn decide(&self, governing: usize, inputs: &Inputs) -> Result<RuleVerdict, Fault> {
        let judge = |rule: usize| {
            let SealedRule { link, sealed, ready, .. } = &self.rules[rule];
            let (compiled, bound) = self.bind(sealed, ready, inputs, link.row.edition())?;
            Ok(RuleVerdict { rule, judgement: compiled.judge(&bound.values), bound })
        };
        let decides = |ruling: &RuleVerdict| ruling.judgement.verdict != Verdict::Undecidable;
        let first: Result<RuleVerdict, Fault> = judge(governing);
        // A rule that names the wrong format cannot decide either, and is mended in the same way.
        if first.as_ref().map_or_else(|fault| fault.code != Code::EvidenceInvalid, decides) {
            return first;
        }
        (governing + 1..self.rules.len()).flat_map(judge).find(decides).map_or(first, Ok)
    }

    /// A rule, with the evidence as its values. Its fixed inputs are its own, whatever a result pins.
    fn bind<'r>(
        &self,
        sealed: &Sealed,
        ready: &'r CompiledRule,
        inputs: &Inputs,
        edition: Edition,
    ) -> Result<(&'r Rule, Bound), Fault> {
        let (rule, fixed) = ready.as_ref().map_err(Fault::clone)?;
        let mut bound = Bound::default();
        for name in sealed.plan.inputs.keys() {
            if let Some(input) = fixed.get(name).or(inputs.get(name)) {
                bound.bind(&self.workspace.datasets, name, input, sealed.plan.reader(name, edition))?;
            }
        }
        Ok((rule, bound))
    }
}

fn prepare(workspace: &Workspace, format: u64, sealed: &Sealed) -> CompiledRule {
    let rule = Rule::compile(&sealed.plan).map_err(|mut faults| faults.swap_remove(0).fault)?;
    // Format 1 had no limit across `each`, and a sealed rule keeps its verdict.
    let rule = if format == 1 { rule.without_limit_across_each() } else { rule };
    let open = |pinned: &OneOrList<_>| pinned.try_map(|pin| pins::open(&workspace.repos, pin).map(|(file, _)| file));
    let fixed = sealed.fixed.iter().map(|(name, pinned)| Ok((name.clone(), open(pinned)?)));
    Ok((rule, fixed.collect::<Result<_, Fault>>()?))
}
