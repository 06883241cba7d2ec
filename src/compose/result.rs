//! Results: the evidence that a study's inputs hold now, pinned under the rule that governs it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Refusal, sealed_chain};
use crate::data::FileFormat;
use crate::finding::{Code, Fault, Finding};
use crate::git::{Citation, Lines, Pattern, cited_path};
use crate::judge::Judge;
use crate::judge::{Case, plans};
use crate::ledger::{Decision, Link, OneOrList, Pin, Recorded, Sealed};
use crate::project::plan::Field;
use crate::text::did_you_mean;
use crate::workspace::Workspace;
use crate::workspace::datasets::{Bound, Input, Inputs};

pub struct Request {
    pub exploratory: bool,
    /// Inputs to read from another place than the planned one.
    pub elsewhere: BTreeMap<String, Citation>,
}

/// What a study's fresh inputs hold, at the commits where new pins are made.
pub struct Evidence<'a> {
    workspace: &'a Workspace,
    study: usize,
    exploratory: bool,
    inputs: Inputs,
    /// Each input that cannot be recorded, and why.
    faults: Vec<(String, Fault)>,
    /// Whether some input has nothing committed yet.
    pub has_no_file_yet: bool,
}

impl<'a> Evidence<'a> {
    pub fn gather(workspace: &'a Workspace, study: usize, request: &Request) -> Result<Self, Refusal> {
        let chain = sealed_chain(workspace, study)?;
        let rules: Vec<&Sealed> = chain.rules().rev().map(|(_, sealed)| sealed).collect();
        let needed: BTreeMap<_, _> = rules.iter().take(1).flat_map(|rule| rule.plan.fresh_inputs()).collect();
        // An earlier rule may govern, so an input that only it names is pinned too, if it is there.
        let planned: BTreeMap<_, _> = rules.iter().rev().flat_map(|rule| rule.plan.fresh_inputs()).collect();
        if let Some(name) = request.elsewhere.keys().find(|name| !planned.contains_key(name)) {
            let hint = did_you_mean(name, planned.keys().map(|name| name.as_str()));
            let hint = hint.unwrap_or_else(|| "`--input` replaces an input of the plan that has no `@REV`".into());
            return Err(Refusal::unfit(format!("`{}` has no fresh input `{name}`", workspace.ledger.ids[study]), hint));
        }
        let exploratory = request.exploratory;
        let mut evidence =
            Self { workspace, study, exploratory, inputs: Inputs::new(), faults: Vec::new(), has_no_file_yet: false };
        for (name, citation) in planned {
            let asked = request.elsewhere.get(name);
            match evidence.read(citation, asked.unwrap_or(citation)) {
                Ok(input) => {
                    let fault = uncommitted(workspace, asked.unwrap_or(citation), &input);
                    evidence.faults.extend(fault.map(|fault| (name.clone(), fault)));
                    evidence.inputs.insert(name.clone(), input);
                }
                Err(fault) if needed.contains_key(name) || asked.is_some() => {
                    evidence.has_no_file_yet |= has_no_file_yet(workspace, asked.unwrap_or(citation));
                    evidence.faults.push((name.clone(), fault));
                }
                Err(_) => {}
            }
        }
        Ok(evidence)
    }

    fn read(&self, planned: &Citation, citation: &Citation) -> Result<Input, Fault> {
        let (repo, commit) = self.workspace.locate_now(citation)?;
        let files = repo.files(commit, citation).map_err(|fault| {
            let matches = repo.checkout.as_ref().zip(Pattern::of(citation).ok());
            let is_on_disk = matches.is_some_and(|(checkout, pattern)| !checkout.matches_on_disk(&pattern).is_empty());
            if is_on_disk && citation.rev.is_none() && has_no_file_yet(self.workspace, citation) {
                not_committed(&citation.to_string())
            } else {
                fault
            }
        })?;
        // The rule expects a list where the plan has a glob.
        let shape = if planned.is_glob() { planned } else { citation };
        // Format 1 read a file with brackets in its name as a list of one, and its rules were written for that.
        let newest = self.workspace.ledger.chains[self.study].rules().next_back();
        let is_format_1 = newest.is_some_and(|(link, _)| link.row.format == 1);
        Ok(if is_format_1 { OneOrList::for_citation(shape, files) } else { OneOrList::for_files(shape, files) })
    }

    /// The results that pin this very evidence.
    pub fn earlier(&self) -> impl Iterator<Item = (&Link, &Recorded)> {
        let is_same = |recorded: &Recorded| {
            self.inputs.iter().all(|(name, input)| {
                let now = input.as_slice().iter().map(|file| file.content.sha256());
                recorded.inputs.get(name).is_some_and(|pins| pins.as_slice().iter().map(|pin| pin.sha256).eq(now))
            })
        };
        self.workspace.ledger.chains[self.study].results().filter(move |(_, recorded)| is_same(recorded))
    }

    /// The row. It is refused if an audit could not judge it.
    pub fn record<'j>(&self, judge: &'j Judge<'j>) -> Result<Recorded, Refusal> {
        let case = judge.case(self.study);
        self.check(&case)?;
        let governing = case.governing(&self.inputs);
        let rule = &case.rules[governing];
        let refuse = |fault: Fault| Refusal::Findings(vec![fault.at(&case.chain.span(rule.link.line))]);
        let ruling = case.decide(governing, &self.inputs).map_err(refuse)?;
        if let Some(fault) = ruling.limit() {
            return Err(refuse(fault));
        }
        let mut inputs = rule.sealed.fixed.clone();
        let pins = |input: &Input| input.map(|file| Pin::of(file, Lines::default()));
        inputs.extend(self.inputs.iter().map(|(name, input)| (name.clone(), pins(input))));
        let ledger = &self.workspace.ledger;
        let go = |id: &String| {
            let (link, decided) = ledger.chains[ledger.named(id)?].decisions().next_back()?;
            (decided.decision == Decision::Go).then(|| (id.clone(), link.hash))
        };
        let after = rule.sealed.plan.after.iter().filter_map(go).collect();
        Ok(Recorded { rule: rule.link.hash, exploratory: self.exploratory, inputs, after })
    }

    fn check(&self, case: &Case) -> Result<(), Refusal> {
        let (file, mut findings) = plans::check(self.workspace, self.study);
        findings.retain(Finding::is_error);
        let unparsed = self.inputs.iter().filter_map(|(name, input)| {
            let rule = case.rules.iter().rfind(|rule| rule.sealed.plan.inputs.contains_key(name))?;
            let reader = rule.sealed.plan.reader(name, rule.link.row.edition());
            let fault = Bound::default().bind(&self.workspace.datasets, name, input, reader).err()?;
            let upgrade = format!(
                "its rule was sealed in format 1; for today's formats, run `encyclo amend {} --reason ...`",
                case.id
            );
            let is_new_format = |file: &std::sync::Arc<crate::git::PinnedFile>| {
                reader.format_for(&file.path) != FileFormat::of_path(&file.path)
            };
            let is_outdated = reader.format.is_none() && input.as_slice().iter().any(is_new_format);
            Some((name.clone(), if is_outdated { Fault { hint: upgrade, ..fault } } else { fault }))
        });
        for (name, fault) in self.faults.iter().cloned().chain(unparsed) {
            findings.push(fault.at(&file.as_ref().map_or(case.chain.span(1), |file| file.span(&Field::Input(name)))));
        }
        if !findings.is_empty() {
            return Err(Refusal::Findings(findings));
        }
        let stands_for_this = |(link, recorded): &(&Link, &Recorded)| {
            recorded.exploratory == self.exploratory && !case.retracted.contains(&link.hash)
        };
        match self.earlier().find(stands_for_this) {
            Some((link, _)) => Err(Refusal::unfit(
                format!("row {} of `{}` records this very evidence already", link.line, case.id),
                format!("commit new results first; `encyclo gate {}` shows the verdict", case.id),
            )),
            None => Ok(()),
        }
    }
}

/// Whether a repository that can be read has no file for a citation yet.
fn has_no_file_yet(workspace: &Workspace, citation: &Citation) -> bool {
    match workspace.locate_now(citation).and_then(|(repo, commit)| repo.has_nothing_for(commit, citation)) {
        Ok(has_nothing) => has_nothing,
        Err(fault) => fault.code == Code::CommitMissing && workspace.repos.get(&citation.repo).is_ok(),
    }
}

fn not_committed(name: &str) -> Fault {
    let hint = "evidence is read from commits: commit it (with `git add -f` if git ignores it) or its DVC pointer, then record";
    Fault::new(Code::EvidenceMissing, format!("`{name}` is on disk and not committed"), hint)
}

/// How the working tree differs from the evidence, if it is meant to hold that commit.
fn uncommitted(workspace: &Workspace, citation: &Citation, input: &Input) -> Option<Fault> {
    let (repo, commit) = workspace.locate_now(citation).ok().filter(|_| citation.rev.is_none())?;
    let checkout = repo.working_copy(commit)?;
    let is_changed = |file: &&std::sync::Arc<crate::git::PinnedFile>| {
        checkout.edited(file).is_some() || !repo.is_in_dvc(file.blob) && checkout.should_hold(&file.path)
    };
    if let Some(file) = input.as_slice().iter().find(is_changed) {
        let message = format!("`{}` has uncommitted changes", file.name());
        let hint = match repo.is_in_dvc(file.blob) {
            true => "it differs from its DVC pointer: run `dvc commit` and commit the pointer, or `dvc checkout`",
            false => "commit them or undo them, then record",
        };
        return Some(Fault::new(Code::EvidenceMismatch, message, hint));
    }
    let committed: BTreeSet<&str> = input.as_slice().iter().map(|file| file.path.as_str()).collect();
    let on_disk = checkout.matches_on_disk(&Pattern::of(citation).ok()?);
    on_disk
        .iter()
        .find(|path| !committed.contains(path.as_str()))
        .map(|path| not_committed(&cited_path(&repo.name, path)))
}
