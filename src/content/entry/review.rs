//! Whether what an entry cites has changed since it was reviewed.

use chrono::NaiveDate;

use crate::finding::{Code, Finding, Typed};
use crate::git::{CommitInfo, Excerpt, Repo, Repos};
use crate::judge::holds;

pub fn stale(repos: &Repos, reviewed: &Typed<NaiveDate>, cited: &[Excerpt]) -> Vec<Finding> {
    let finding = |excerpt: &Excerpt| {
        let changed = change_since(repos.get(&excerpt.file.repo).ok()?, excerpt, reviewed.value)?;
        let message = format!(
            "`{}` changed on {} (commit {}), after the review of {}",
            excerpt.file.name(),
            changed.date.date_naive(),
            changed.id.short(),
            reviewed.value
        );
        Some(Finding::new(
            Code::ReviewStale,
            &reviewed.at,
            message,
            "read the entry against its evidence, then set `reviewed`",
        ))
    };
    cited.iter().filter_map(finding).collect()
}

/// The commit that gave the cited text its present form, if that came after the date.
fn change_since(repo: &Repo, excerpt: &Excerpt, date: NaiveDate) -> Option<CommitInfo> {
    let history = repo.history();
    let is_late = |info: &CommitInfo| info.date.date_naive() > date;
    let changes = history.changes(&excerpt.file.path).rev();
    let mut since = None;
    for change in changes.filter(|change| history.leads_to(change.commit, excerpt.file.commit)) {
        let Some(blob) = change.blob else { break };
        // A version that cannot be read may be the same.
        if blob != excerpt.file.blob && !holds(&*repo.version(change.commit, change.path, blob).ok()?, excerpt) {
            return since.map(|(info, _)| info);
        }
        since = Some((repo.info(change.commit).filter(is_late)?, blob));
    }
    // The file came after the review, unless it came by a rename or the history is cut off before it.
    let (info, blob) = since.filter(|_| history.is_complete())?;
    let mut first_seen = history.first_commits(&[blob], |commit| history.reaches(commit)).into_iter();
    first_seen.all(|birth| repo.info(birth).as_ref().is_some_and(is_late)).then_some(info)
}
