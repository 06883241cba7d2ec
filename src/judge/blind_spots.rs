//! The parts of history that could hide a failure behind a pass, and that cannot be searched.

use std::collections::BTreeSet;

use super::case::Case;
use super::model::Timing;
use super::results::JudgedResult;
use crate::finding::{Code, Fault, Finding};
use crate::git::{Citation, OWN, Repo};

pub fn disclosures(case: &Case, pass: &JudgedResult) -> Vec<Finding> {
    let planned = case.rules.iter().flat_map(|rule| rule.sealed.plan.fresh_inputs());
    let planned: BTreeSet<&Citation> = planned.map(|(_, citation)| citation).collect();
    let mut faults: Vec<Fault> = planned.iter().filter_map(|citation| out_of_reach(case, citation)).collect();
    // Any other timing is disclosed already, and says as much.
    if pass.shown.timing == Some(Timing::Prospective) {
        let repos: BTreeSet<&str> = planned.iter().map(|citation| citation.repo.as_str()).chain([OWN]).collect();
        faults.extend(repos.into_iter().filter_map(|name| incomplete(case, name)));
    }
    faults.extend(case.row_history.unreadable_beside(&case.workspace.ledger, case.id));
    faults.into_iter().map(|fault| fault.at(&case.chain.span(pass.link.line))).collect()
}

pub fn out_of_reach(case: &Case, input: &Citation) -> Option<Fault> {
    let (why, hint) = match case.workspace.repos.get(&input.repo) {
        Err(_) if input.repo == OWN => return None,
        Err(_) => (
            format!("{} cannot be read", Repo::title_of(&input.repo)),
            "keep each repository that a rule has named in [repos], under that name",
        ),
        Ok(repo) if repo.history().has_too_deep_folder && input.path.contains("**") => {
            ("a folder is nested past the limit".to_owned(), "name the evidence's folders without `**`")
        }
        Ok(repo) => repo.gap_in_dvc(input).map(|gap| (gap.why.clone(), gap.hint))?,
    };
    let message = format!("what `{input}`, an input of `{}`, has held was not judged: {why}", case.id);
    Some(Fault::new(Code::NotJudged, message, hint))
}

fn incomplete(case: &Case, name: &str) -> Option<Fault> {
    let is_incomplete = case.workspace.repos.get(name).map_or(name == OWN, |repo| !repo.history().is_complete());
    let message = format!(
        "the history of {} is incomplete, so other runs of `{}` could not be looked for",
        Repo::title_of(name),
        case.id
    );
    is_incomplete.then(|| Fault::new(Code::NotJudged, message, "fetch the full history, or use vendored objects"))
}
