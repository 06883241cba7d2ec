//! `encyclo gate --try`: a plan as it is typed, on the files as they are on disk. Nothing is written.

use std::collections::{BTreeMap, BTreeSet};

use super::working;
use crate::cli::{Context, Failure, Outcome, Status};
use crate::data::{Dataset, Reader, Value};
use crate::finding::{Code, Fault, Finding};
use crate::gate::Rule;
use crate::git::{Citation, Pattern, Repo, cited_path};
use crate::judge::plans;
use crate::ledger::{self, OneOrList};
use crate::project::plan::{Field, Plan};
use crate::project::{PlanFile, read_plan};
use crate::text::{did_you_mean, listed};
use crate::workspace::Workspace;

/// The most names in a message.
const NAMED: usize = 5;

/// `elsewhere` gives other files for some inputs.
pub fn run(context: &Context, workspace: &Workspace, study: usize, elsewhere: &[(String, String)]) -> Outcome {
    let id = &workspace.ledger.ids[study];
    let (file, plan, rule) = sound_plan(workspace, id)?;
    let sealed = workspace.ledger.chains[study].rules().next_back();
    let sealed = sealed.filter(|(_, sealed)| plans::differences(&sealed.plan, &plan).is_empty());
    let edition = sealed.map(|(link, _)| link.row.edition()).unwrap_or_default();
    let (mut values, mut sources, mut findings) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (name, citation) in citations(workspace, &plan, elsewhere)? {
        match read(workspace, &plan.inputs[&name], &citation, plan.reader(&name, edition)) {
            Ok((value, names)) => {
                sources.extend(names.iter().map(|source| format!("{name} = {source}")));
                values.insert(name, value);
            }
            Err(fault) => findings.push(fault.at(&file.span(&Field::Input(name)))),
        }
    }
    if !findings.is_empty() {
        return Err(findings.into());
    }
    let judgement = rule.judge(&values);
    let mut lines = vec![format!("{id}: trial, {}", judgement.verdict), plan.title.clone(), String::new()];
    lines.push("This is a trial on the working tree. Nothing is recorded, and it is no verdict of the study.\n".into());
    lines.extend(working(&judgement, Some(&plan)).into_iter().chain([String::new()]).chain(sources));
    context.print(lines.join("\n"))?;
    Ok(if judgement.verdict.is_pass() { Status::Done } else { Status::Unpassed })
}

fn sound_plan(workspace: &Workspace, id: &str) -> Result<(PlanFile, Plan, Rule), Failure> {
    let missing = || Failure::refused(format!("`{}` is missing", ledger::plan_path(id)), "restore it from git");
    let file = read_plan(&*workspace.source.files, id, &workspace.settings).ok_or_else(missing)?;
    let Some(plan) = file.plan.clone() else { return Err(file.findings.into()) };
    let faults: Vec<Finding> = plans::faults(workspace, &file, &plan);
    match Rule::compile(&plan) {
        Ok(rule) if faults.is_empty() => Ok((file, plan, rule)),
        _ => Err(faults.into()),
    }
}

fn citations(
    workspace: &Workspace,
    plan: &Plan,
    elsewhere: &[(String, String)],
) -> Result<BTreeMap<String, Citation>, Failure> {
    let mut citations = plan.inputs.clone();
    for (name, typed) in elsewhere {
        let hint = || did_you_mean(name, plan.inputs.keys().map(String::as_str)).unwrap_or_default();
        let unknown = || Failure::refused(format!("the plan has no input `{name}`"), hint());
        *citations.get_mut(name).ok_or_else(unknown)? = workspace.repos.parse(typed)?;
    }
    Ok(citations)
}

/// An input's value, and the names of its files. One with `@REV` is read from that commit.
fn read(
    workspace: &Workspace,
    planned: &Citation,
    citation: &Citation,
    reader: Reader,
) -> Result<(Value, Vec<String>), Fault> {
    let files = match citation.rev {
        Some(_) => workspace
            .repos
            .files(citation)?
            .iter()
            .map(|file| (file.path.clone(), file.content.bytes.clone()))
            .collect(),
        None => on_disk(workspace, citation)?,
    };
    let name = |path: &str| cited_path(&citation.repo, path);
    let place = citation.rev.as_ref().map_or(" (on disk)".to_owned(), |rev| format!("@{rev}"));
    let parse =
        |(path, bytes): &(String, Vec<u8>)| Ok((Dataset::read(&name(path), bytes, 0, reader)?.value(), path.clone()));
    let parsed = files.iter().map(parse).collect::<Result<Vec<_>, Fault>>()?;
    let value = match OneOrList::for_citation(if planned.is_glob() { planned } else { citation }, parsed) {
        OneOrList::One((value, _)) => value,
        // The brackets are part of the file's name.
        OneOrList::List(mut files) if matches!(&files[..], [(_, path)] if *path == planned.path) => files.remove(0).0,
        OneOrList::List(files) => {
            let (values, paths): (Vec<Value>, Vec<String>) = files.into_iter().unzip();
            Value::list_of_files(values, &paths)
        }
    };
    Ok((value, files.iter().map(|(path, _)| format!("{}{place}", name(path))).collect()))
}

fn on_disk(workspace: &Workspace, citation: &Citation) -> Result<Vec<(String, Vec<u8>)>, Fault> {
    let absent = |what: String, hint| Fault::new(Code::EvidenceMissing, what, hint);
    let repo = workspace.repos.get(&citation.repo)?;
    let checkout = repo.checkout.as_ref();
    let paths =
        checkout.map(|checkout| Ok::<_, Fault>(checkout.matches_on_disk(&Pattern::of(citation)?))).transpose()?;
    if let Some(paths) = &paths {
        check_none_is_absent(repo, citation, paths)?;
    }
    let Some((checkout, paths)) = checkout.zip(paths).filter(|(_, paths)| !paths.is_empty()) else {
        let hint = "write pilot data somewhere else than the planned place, and name it with `--input NAME=PATH`";
        return Err(absent(format!("no file on disk matches `{citation}`"), hint));
    };
    let read = |path: String| {
        let hint = "it must be a file of at most 256 MiB inside the repository";
        let bytes = checkout.as_committed(&path).ok_or_else(|| absent(format!("`{path}` cannot be read"), hint))?;
        Ok((path, bytes))
    };
    paths.into_iter().map(read).collect()
}

/// A trial on some of an input's files could pass where all of them would fail.
fn check_none_is_absent(repo: &Repo, citation: &Citation, on_disk: &[String]) -> Result<(), Fault> {
    let Ok(head) = repo.current(None) else { return Ok(()) };
    let (tracked, on_disk) = (repo.matches(head, &Pattern::of(citation)?)?, BTreeSet::from_iter(on_disk));
    let absent = tracked.iter().filter(|path| !on_disk.contains(path));
    let names: Vec<String> = absent.map(|path| format!("`{}`", cited_path(&citation.repo, path))).collect();
    if names.is_empty() {
        return Ok(());
    }
    Err(Fault::new(
        Code::EvidenceMissing,
        format!("the disk lacks {}, which git or DVC tracks for `{citation}`", listed(&names, NAMED)),
        "run `dvc checkout` or `git restore`, commit the removal, or name other files with `--input NAME=PATH`",
    ))
}
