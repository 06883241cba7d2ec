//! Seals and amendments: a plan, with what it freezes and what its writer could have seen.

use std::collections::{BTreeMap, BTreeSet};

use super::{Refusal, StageOrder, documents, no_plan, sealed_chain};
use crate::data::{Edition, Reader};
use crate::finding::{Code, Fault, Finding};
use crate::git::{Citation, Digest, Lines, OWN, ObjectId, Pattern, PinnedFile, Repo};
use crate::judge::{is_blank, plans, would_read_anew};
use crate::ledger::{Link, OneOrList, Pin, Pins, Sealed, Seen};
use crate::project::plan::{Field, Plan};
use crate::project::{PlanFile, read_plan};
use crate::workspace::Workspace;
use crate::workspace::datasets::Bound;

/// A draft's seal. Unless `admit_seen`, none of its fresh inputs may exist yet.
pub fn seal(workspace: &Workspace, study: usize, admit_seen: bool, order: &StageOrder) -> Result<Sealed, Refusal> {
    let (id, chain) = (&workspace.ledger.ids[study], &workspace.ledger.chains[study]);
    Refusal::on_errors(chain.findings.iter().cloned())?;
    if !chain.is_draft() {
        let hint = format!("to change its rule, edit the plan and run `encyclo amend {id} --reason ...`");
        return Err(Refusal::unfit(format!("`{id}` is sealed already"), hint));
    }
    let (file, mut sealed) = freeze(workspace, order, id)?;
    let mut findings = Vec::new();
    for (name, citation) in sealed.plan.fresh_inputs() {
        let place = file.span(&Field::Input(name.clone()));
        match present(workspace, name, citation) {
            Ok(seen) if !admit_seen && !seen.is_empty() => findings.push(exists(id, citation, &seen).at(&place)),
            Ok(seen) => sealed.seen.extend(seen),
            Err(fault) => findings.push(fault.at(&place)),
        }
        // Ancestry shows what the project's own history held before the seal; it cannot for another repository.
        if citation.repo != OWN {
            sealed.seen.extend(past(workspace, name, citation));
        }
    }
    if findings.is_empty() { Ok(without_repeats(sealed)) } else { Err(Refusal::Findings(findings)) }
}

/// The rule that a sealed study's edited plan makes.
pub fn amendment(workspace: &Workspace, study: usize, reason: &str) -> Result<Sealed, Refusal> {
    let (id, chain) = (&workspace.ledger.ids[study], sealed_chain(workspace, study)?);
    let (file, mut sealed) = freeze(workspace, &StageOrder::default(), id)?;
    let is_upgrade = |link: &Link| link.row.edition() == Edition::Format1 && would_read_anew(&sealed);
    if chain.rules().next_back().is_some_and(|(link, last)| !differs(workspace, last, &sealed) && !is_upgrade(link)) {
        if sealed.plan.registration.is_some() && chain.rules().all(|(_, rule)| rule.plan.registration.is_none()) {
            let message = format!("the plan of `{id}` has only gained a `registration`, which needs no amendment");
            return Err(Refusal::unfit(message, "commit the plan; its page shows the link as added after the seal"));
        }
        let message = format!("the plan of `{id}` is the one that was sealed last");
        return Err(Refusal::unfit(message, "edit the plan, or commit the change to its documents, and then amend"));
    }
    let mut seen = Vec::new();
    for (name, citation) in sealed.plan.fresh_inputs() {
        let refuse = |fault: Fault| Refusal::Findings(vec![fault.at(&file.span(&Field::Input(name.clone())))]);
        seen.extend(present(workspace, name, citation).map_err(refuse)?);
    }
    // Evidence does not become unseen by being moved, or by being deleted.
    let plans = chain.rules().map(|(_, rule)| &rule.plan).chain([&sealed.plan]);
    for (name, citation) in plans.flat_map(Plan::fresh_inputs).collect::<BTreeSet<_>>() {
        seen.extend(present(workspace, name, citation).unwrap_or_default());
        seen.extend(past(workspace, name, citation));
    }
    seen.extend(chain.rules().flat_map(|(_, rule)| rule.seen.iter().cloned()));
    (sealed.seen, sealed.reason) = (seen, Some(reason.to_owned()));
    Ok(without_repeats(sealed))
}

/// Whether a rule says anything new, or pins again what can no longer be read where it was pinned.
fn differs(workspace: &Workspace, last: &Sealed, new: &Sealed) -> bool {
    let is_gone = |pin: &Pin| !workspace.repos.get(&pin.repo).is_ok_and(|repo| repo.history().reaches(pin.commit));
    let moved = |(old, new): (&Pin, &Pin)| old.commit != new.commit && is_gone(old);
    !plans::changes(last, new).is_empty() || last.pins().zip(new.pins()).any(moved)
}

/// A sound plan, with its documents and fixed inputs pinned.
fn freeze(workspace: &Workspace, order: &StageOrder, id: &str) -> Result<(PlanFile, Sealed), Refusal> {
    if let Err(fault) = workspace.repos.own() {
        return Err(Refusal::unfit("the project is in no git repository, so a seal would show nothing", fault.hint));
    }
    let file = read_plan(&*workspace.source.files, id, &workspace.settings);
    let file = file.ok_or_else(|| Refusal::Findings(vec![no_plan(id)]))?;
    let Some(plan) = file.plan.clone() else { return Err(Refusal::Findings(file.findings)) };
    let mut findings: Vec<Finding> = file.findings.clone();
    findings.extend(plans::faults(workspace, &file, &plan));
    findings
        .extend(cycle(workspace, order, id, &plan).map(|(index, fault)| fault.at(&file.span(&Field::After(index)))));
    findings.retain(Finding::is_error);
    let (mut documents, mut document_sets, mut fixed) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (index, citation) in plan.documents.iter().enumerate() {
        match documents::freeze(workspace, citation) {
            Ok((pins, set)) => {
                documents.extend(pins);
                document_sets.extend(set);
            }
            Err(fault) => findings.push(fault.at(&file.span(&Field::Document(index)))),
        }
    }
    for (name, citation) in plan.inputs.iter().filter(|(_, citation)| citation.rev.is_some()) {
        match fixed_input(workspace, name, citation, plan.reader(name, Edition::Current)) {
            Ok(pins) => drop(fixed.insert(name.clone(), pins)),
            Err(fault) => findings.push(fault.at(&file.span(&Field::Input(name.clone())))),
        }
    }
    if !findings.is_empty() {
        return Err(Refusal::Findings(findings));
    }
    let head = |name: &String| Some((name.clone(), workspace.current(name).ok()?.1));
    let heads = workspace.repos.0.keys().filter_map(head).collect();
    Ok((file, Sealed { reason: None, plan, documents, document_sets, fixed, seen: Vec::new(), heads }))
}

/// The item of `after` through which a study would wait for itself.
fn cycle(workspace: &Workspace, order: &StageOrder, id: &str, plan: &Plan) -> Option<(usize, Fault)> {
    let (ledger, study) = (&workspace.ledger, workspace.ledger.index(id)?);
    let leads_back =
        |stage: &String| ledger.named(stage).is_some_and(|stage| order.leads_back(workspace, stage, study));
    let index = plan.after.iter().position(leads_back)?;
    let message = format!("`after` goes round in a cycle, from `{id}` through `{}`", plan.after[index]);
    Some((index, Fault::new(Code::Config, message, "remove one of its steps")))
}

fn fixed_input(workspace: &Workspace, name: &str, citation: &Citation, reader: Reader) -> Result<Pins, Fault> {
    let input = OneOrList::for_files(citation, workspace.repos.files(citation)?);
    Bound::default().bind(&workspace.datasets, name, &input, reader)?;
    Ok(input.map(|file| Pin::of(file, Lines::default())))
}

/// A placeholder shows nothing, so it is not listed.
fn seen_in(name: &str, file: &PinnedFile) -> Option<Seen> {
    let (repo, path, sha256) = (file.repo.clone(), file.path.clone(), file.content.sha256_line_ends_aside());
    let seen = Seen { input: name.to_owned(), repo, path, sha256, commit: Some(file.commit) };
    (!is_blank(&file.path, &file.content.bytes, Reader::default())).then_some(seen)
}

/// A file that DVC tracks exists even if this machine's cache lacks it.
fn seen_by_pointer(name: &str, repo: &Repo, commit: ObjectId, path: &str) -> Option<Seen> {
    let sha256 = Digest::of_id(repo.find(commit, path).filter(|blob| repo.is_in_dvc(*blob))?);
    Some(Seen { input: name.to_owned(), repo: repo.name.clone(), path: path.to_owned(), sha256, commit: Some(commit) })
}

/// What a fresh input holds now: committed, then on disk.
fn present(workspace: &Workspace, name: &str, citation: &Citation) -> Result<Vec<Seen>, Fault> {
    let (repo, pattern) = (workspace.repos.get(&citation.repo)?, Pattern::of(citation)?);
    let current = workspace.current(&citation.repo).ok().map(|(_, commit)| commit);
    let mut seen = Vec::new();
    for commit in current.into_iter().chain(repo.head().filter(|head| Some(*head) != current)) {
        for path in repo.matches(commit, &pattern)? {
            match repo.file(commit, &path) {
                Ok(file) => seen.extend(seen_in(name, &file)),
                Err(fault) => seen.push(seen_by_pointer(name, repo, commit, &path).ok_or(fault)?),
            }
        }
    }
    let Some(checkout) = &repo.checkout else { return Ok(seen) };
    let committed: BTreeSet<_> = seen.iter().map(|seen| (seen.path.clone(), seen.sha256)).collect();
    for path in checkout.matches_on_disk(&pattern) {
        let Some(bytes) = checkout.on_disk(&path).filter(|bytes| !is_blank(&path, bytes, Reader::default())) else {
            continue;
        };
        let as_it_is = Digest::line_ends_aside(&bytes);
        // A result is later known by what its commit holds, which a clean filter or an encoding may change.
        let cleaned = if committed.contains(&(path.clone(), as_it_is)) { None } else { checkout.as_committed(&path) };
        for sha256 in cleaned.map(|bytes| Digest::line_ends_aside(&bytes)).into_iter().chain([as_it_is]) {
            seen.push(Seen {
                input: name.to_owned(),
                repo: repo.name.clone(),
                path: path.clone(),
                sha256,
                commit: None,
            });
        }
    }
    Ok(seen)
}

/// What a fresh input has held in its repository's history.
fn past(workspace: &Workspace, name: &str, citation: &Citation) -> Vec<Seen> {
    let Ok(repo) = workspace.repos.get(&citation.repo) else { return Vec::new() };
    let seen = |change: crate::git::Change| match repo.version(change.commit, change.path, change.blob?) {
        Ok(file) => seen_in(name, &file),
        Err(_) => seen_by_pointer(name, repo, change.commit, change.path),
    };
    repo.versions(citation).into_iter().filter_map(seen).collect()
}

fn exists(id: &str, citation: &Citation, seen: &[Seen]) -> Fault {
    let known = match seen[0].commit {
        Some(commit) => format!("cite it as `{citation}@{}`", commit.short()),
        None => format!("commit it and cite it as `{citation}@REV`"),
    };
    let hint = format!(
        "if it is a baseline known beforehand, fix it with @REV: {known}; if it is the result, \
         `encyclo seal {id} --seen` seals the plan and says that you could have seen it"
    );
    Fault::new(Code::Config, format!("`{citation}` exists already, so it is no result still to come"), hint)
}

/// Each content once for each path, by its first mention.
fn without_repeats(mut sealed: Sealed) -> Sealed {
    let mut met = BTreeSet::new();
    sealed.seen.retain(|seen| met.insert((seen.repo.clone(), seen.path.clone(), seen.sha256)));
    sealed
}
