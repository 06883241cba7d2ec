//! What `inspect` found, in about a screen. It is all guesswork about a stranger's work, so it accuses no one.

use super::Args;
use crate::audit::model::{Audit, Document, Timing};
use crate::ledger;
use crate::project::ENTRIES;
use crate::records::Standing;
use crate::records::guess::pairing::Pairing;
use crate::text::{counted, folder_and_name, listed};
use crate::workspace::Workspace;

/// Up to this many plans are told in full. More get a line each, up to the second limit.
const IN_FULL: usize = 3;
const IN_A_LINE: usize = 12;
const NAMED: usize = 3;

const UNSHOWN: &str = "Git shows the order of commits, not of the work. A plan may have been registered elsewhere long before it\n\
    was committed; a result may have been seen before that; and a history can be rewritten.";

pub fn describe(audit: &Audit, workspace: &Workspace, args: &Args) -> String {
    let projects = projects(workspace);
    let (records, mut parts) = (&audit.records, vec![heading(audit, projects.is_some())]);
    let plans: Vec<&Document> = records.documents.iter().collect();
    let is_only_project = projects.is_some() && plans.is_empty();
    parts.extend(projects);
    if is_only_project {
        parts.push("No other file reads as a plan.".into());
    } else if plans.is_empty() {
        parts.push(
            "No file reads as a preregistration, an analysis plan, a study protocol or a registered report.".into(),
        );
    } else if plans.len() <= IN_FULL {
        parts.extend(plans.iter().map(|plan| in_full(plan)));
    } else {
        parts.extend([totals(&plans), table(&plans)]);
    }
    let is_shallow = workspace.repos.present().any(|repo| !repo.history().shows_order());
    let remarks = [
        is_shallow.then(|| {
            "This clone lacks part of the history, so earlier versions, edits and some order are unseen: `git fetch --unshallow`.".to_owned()
        }),
        imported(&plans),
        (!records.unclaimed_results.is_empty()).then(|| unclaimed(audit)),
        (!records.claims.is_empty()).then(|| claims(audit)),
    ];
    parts.extend(Some(remarks.into_iter().flatten().collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty()));
    parts.extend(
        (!plans.is_empty())
            .then(|| format!("Plans, results and their pairing are guessed from names and text.\n{UNSHOWN}")),
    );
    parts.extend((!is_only_project).then(|| next_steps(args, !plans.is_empty())));
    // A stranger's file names must not steer the terminal.
    parts.join("\n\n").replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// Says where the repository holds projects with a ledger, if it does. Only `audit` reads those.
pub fn projects(workspace: &Workspace) -> Option<String> {
    let mut folders = Vec::new();
    for repo in workspace.repos.present() {
        let Some(commit) = repo.pinned else { continue };
        for path in repo.history().paths() {
            let (folder, name) = folder_and_name(path);
            let has_ledger = || repo.has_folder(commit, &format!("{folder}{}", ledger::FOLDER));
            if name == ENTRIES && repo.find(commit, path).is_some() && has_ledger() {
                folders.push(if folder.is_empty() { "its top folder".into() } else { format!("`{folder}`") });
            }
        }
    }
    folders.sort();
    let folders = (!folders.is_empty()).then(|| listed(&folders, NAMED))?;
    Some(format!(
        "This repository keeps an encyclo ledger, which `inspect` does not read.\n\
         For the verdicts and timing of its studies, run `encyclo audit` in a clone, in {folders}."
    ))
}

fn heading(audit: &Audit, has_project: bool) -> String {
    let (repo, records) = (audit.repos.last(), &audit.records);
    let at = repo.and_then(|repo| Some(format!("{} at {}", repo.name, repo.commit?.short()))).unwrap_or_default();
    let mut paired: Vec<&str> =
        records.documents.iter().flat_map(|plan| &plan.results).map(|result| result.path.as_str()).collect();
    paired.sort_unstable();
    paired.dedup();
    let results = counted(paired.len() + records.unclaimed_results.len(), "result file", "result files");
    match records.documents.len() {
        0 if has_project => format!("{at}: an encyclo project"),
        0 => format!("{at}: no plan found"),
        plans => format!("{at}: {}, {results}", counted(plans, "plan", "plans")),
    }
}

fn with_timing(plan: &Document, timing: Timing) -> usize {
    plan.results.iter().filter(|result| result.timing == timing).count()
}

/// How many results came before a plan, with it, after it, and in no order that history shows.
fn order(plan: &Document) -> [usize; 4] {
    let [before, with, after] =
        [Timing::Retrospective, Timing::SameCommit, Timing::Prospective].map(|timing| with_timing(plan, timing));
    [before, with, after, plan.results.len() - before - with - after]
}

/// How many edits after the first result only added text, and how many changed it.
fn late_edits(plan: &Document) -> (usize, usize) {
    let late = || plan.edits.iter().filter(|edit| edit.follows_a_result);
    let added = late().filter(|edit| edit.diff.only_adds()).count();
    (added + plan.amendments.iter().filter(|amendment| amendment.follows_a_result).count(), late().count() - added)
}

fn first_committed(plan: &Document) -> String {
    plan.sealed_in.as_ref().map_or("a draft".into(), |seal| format!("{} {}", seal.date.date_naive(), seal.id.short()))
}

fn in_full(plan: &Document) -> String {
    let deleted =
        plan.deleted_in.as_ref().map(|commit| format!("; deleted in {}", commit.id.short())).unwrap_or_default();
    let mut lines = vec![plan.path.clone(), format!("  committed  {}{deleted}", first_committed(plan))];
    lines.extend(plan.drafted_in.as_ref().map(|draft| {
        format!(
            "             a draft from {} {}; versions marked as drafts do not count as the plan",
            draft.date.date_naive(),
            draft.id.short()
        )
    }));
    let phrases = [
        "committed before the plan, perhaps a pilot",
        "in the plan's own commit",
        "after the plan",
        "in no order that git shows",
    ];
    let counts = order(plan)
        .into_iter()
        .zip(phrases)
        .filter(|(count, _)| *count > 0)
        .map(|(count, words)| format!("{count} {words}"));
    let counts = Some(counts.collect::<Vec<_>>().join("; ")).filter(|counts| !counts.is_empty());
    lines.push(format!("  results    {}", counts.as_deref().unwrap_or("none found")));
    let redone = plan.results.iter().filter(|result| result.had_earlier_version).count();
    lines
        .extend((redone > 0).then(|| {
            format!("             {redone} of those after it had an earlier version, no later than the plan")
        }));
    let reasons = Pairing::ALL.iter().filter_map(|pairing| {
        let count = plan.results.iter().filter(|result| result.pairing == *pairing).count();
        (count > 0).then(|| format!("{count} as {}", pairing.reason()))
    });
    lines.extend(counts.map(|_| format!("  paired     {}", reasons.collect::<Vec<_>>().join("; "))));
    lines.push(format!("  edits      {}", edits(plan)));
    lines.join("\n")
}

fn edits(plan: &Document) -> String {
    let ((added, changed), all) = (late_edits(plan), plan.edits.len() + plan.amendments.len());
    let changed_words = if plan.edits.iter().all(|edit| edit.diff.hunks.is_empty()) {
        "replaced the file, which has no diff"
    } else {
        "changed text"
    };
    let late = [(added, "only added text"), (changed, changed_words)].into_iter().filter(|(count, _)| *count > 0);
    let late: Vec<String> = late.map(|(count, words)| format!("{count} {words}")).collect();
    let amendments = Some(plan.amendments.len())
        .filter(|count| *count > 0)
        .map(|count| format!(" ({} among them)", counted(count, "amendment", "amendments")));
    let amendments = amendments.unwrap_or_default();
    match all {
        0 => "none".into(),
        _ if plan.results.is_empty() => format!("{all}{amendments}"),
        _ if late.is_empty() => format!("{all}{amendments}, none after its first result"),
        _ => format!("{all}{amendments}; with or after its first result, {}", late.join(" and ")),
    }
}

fn totals(plans: &[&Document]) -> String {
    let count = |has: &dyn Fn(&Document) -> bool| plans.iter().filter(|plan| has(plan)).count();
    let rows = [
        (
            count(&|plan| !plan.results.is_empty() && order(plan)[2] == plan.results.len()),
            "with every result committed after the plan",
        ),
        (count(&|plan| order(plan)[0] > 0), "with a result committed before the plan, perhaps a pilot"),
        (count(&|plan| order(plan)[1] > 0), "with a result in the plan's own commit"),
        (count(&|plan| order(plan)[3] > 0), "with a result in no order that git shows"),
        (count(&|plan| plan.results.is_empty()), "with no result found"),
        (count(&|plan| late_edits(plan).1 > 0), "with text changed after the first result"),
        (count(&|plan| matches!(late_edits(plan), (1.., 0))), "with text only added after the first result"),
        (count(&|plan| plan.deleted_in.is_some()), "deleted since"),
    ];
    rows.iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, words)| format!("{count:>5} {words}"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// A table of the plans, led by the ones that most need a reviewer's attention.
fn table(plans: &[&Document]) -> String {
    let mut plans = plans.to_vec();
    plans.sort_by_key(|plan| {
        (late_edits(plan).1 == 0, order(plan)[0] == 0, late_edits(plan).0 == 0, plan.results.is_empty())
    });
    let mut lines = vec![format!(
        "{:<18}  {:>6} {:>5} {:>5}  {:<12}  plan",
        "committed", "before", "with", "after", "edited later"
    )];
    for plan in plans.iter().take(IN_A_LINE) {
        let [before, with, after, _] = order(plan);
        let edited = match late_edits(plan) {
            (0, 0) => "no",
            (_, 0) => "text added",
            _ => "text changed",
        };
        lines.push(format!(
            "{:<18}  {before:>6} {with:>5} {after:>5}  {edited:<12}  {}",
            first_committed(plan),
            plan.path
        ));
    }
    lines.extend(
        (plans.len() > IN_A_LINE)
            .then(|| format!("and {} more, which `--out` and `--json` list", plans.len() - IN_A_LINE)),
    );
    lines.join("\n")
}

fn imported(plans: &[&Document]) -> Option<String> {
    let mut with_results = plans.iter().filter(|plan| !plan.results.is_empty());
    let commit = with_results.clone().next()?.sealed_in.as_ref()?.id;
    let arrives_there = |plan: &&Document| {
        plan.sealed_in.as_ref().is_some_and(|seal| seal.id == commit) && order(plan)[1] == plan.results.len()
    };
    with_results.all(arrives_there).then(|| {
        format!(
            "Plans and results all arrive in one commit, {}, as when work is imported. So git shows no order.",
            commit.short()
        )
    })
}

fn unclaimed(audit: &Audit) -> String {
    let names = audit
        .records
        .unclaimed_results
        .iter()
        .map(|name| name.split_once('/').map_or(&name[..], |(_, path)| path).to_owned());
    format!("No plan claims {}.", listed(&names.collect::<Vec<_>>(), NAMED))
}

fn claims(audit: &Audit) -> String {
    let claims = &audit.records.claims;
    let words = [
        (Standing::Supports, "supported"),
        (Standing::Against, "against"),
        (Standing::Mixed, "mixed"),
        (Standing::None, "with no standing"),
    ];
    let counts =
        words.iter().map(|(standing, word)| (claims.iter().filter(|claim| claim.standing == *standing).count(), word));
    let counts: Vec<String> =
        counts.filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect();
    format!("Its ledgers state {}: {}.", counted(claims.len(), "claim", "claims"), counts.join(", "))
}

fn next_steps(args: &Args, has_plans: bool) -> String {
    let mut lines = vec!["Next:"];
    lines
        .extend((has_plans && args.out.is_none()).then_some("  See each plan's timeline and edits:   add `--out DIR`"));
    lines.push(
        "  Correct a guess:                      `encyclo init review --from CLONE`, and edit review/entries.toml",
    );
    lines.push("  Have a plan's verdict recomputed:     there, `encyclo new ID`; name the plan in `documents`, and write its rule");
    lines.join("\n")
}
