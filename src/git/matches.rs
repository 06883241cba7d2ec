//! The files that a pattern stands for at one commit, and the links and submodules that a glob cannot look into.

use super::object::Kind;
use super::walk::{COMMIT_LIMIT, DEPTH_LIMIT};
use super::{Citation, ObjectId, Pattern, Repo, cited_path, dvc};
use crate::finding::{Code, Fault};
use crate::text::natural_order;

/// How many links in a row are followed to see whether they end at a file.
const LINK_LIMIT: usize = 8;

/// What a glob meets in the trees of a commit.
#[derive(Default)]
struct GlobMatches {
    paths: Vec<String>,
    /// Links and submodules where a folder could hold matches.
    closed: Vec<(String, Kind)>,
    has_sign_of_dvc: bool,
}

impl Repo {
    /// The files of a commit that match, in natural order. A file that has the pattern for its name is the only one.
    pub fn matches(&self, commit: ObjectId, pattern: &Pattern) -> Result<Vec<String>, Fault> {
        self.root(commit).ok_or_else(|| self.no_commit(&commit.to_string()))?;
        let is_a_name = self.look_up(commit, pattern.text(), Kind::File).is_some()
            || pattern.takes_dvc_files() && self.find_in_dvc(commit, pattern.text())?.is_some();
        if is_a_name || !pattern.is_glob() {
            return Ok(is_a_name.then(|| pattern.text().to_owned()).into_iter().collect());
        }
        let GlobMatches { mut paths, has_sign_of_dvc, .. } = self.search(commit, pattern)?;
        if has_sign_of_dvc && pattern.takes_dvc_files() {
            paths.extend(self.matches_in_dvc(commit, pattern)?);
        }
        paths.sort_by(|a, b| natural_order(a, b).then_with(|| a.cmp(b)));
        paths.dedup();
        Ok(paths)
    }

    fn search(&self, commit: ObjectId, pattern: &Pattern) -> Result<GlobMatches, Fault> {
        let mut folders = Vec::from_iter(self.root(commit).map(|root| (String::new(), root)));
        let (mut met, mut steps) = (GlobMatches::default(), 0);
        while let Some((folder, id)) = folders.pop() {
            let tree = self.items(id).ok_or_else(|| self.lacks(&folder))?;
            steps += tree.len();
            if steps > COMMIT_LIMIT || folder.matches('/').count() > DEPTH_LIMIT {
                return Err(self.past_limit());
            }
            for (name, (kind, id)) in tree.iter() {
                met.has_sign_of_dvc |= dvc::is_dvc_marker(name);
                let path = format!("{folder}{name}");
                let may_enter = || pattern.may_enter(&format!("{path}/"));
                match kind {
                    Kind::Folder if may_enter() => folders.push((format!("{path}/"), *id)),
                    Kind::File | Kind::Link if pattern.matches(&path) => met.paths.push(path),
                    Kind::Link | Kind::Submodule if may_enter() => met.closed.push((path, *kind)),
                    _ => {}
                }
            }
        }
        Ok(met)
    }

    /// Refuses a glob that would pass over a submodule, or over a link that may lead to a folder.
    pub fn check_reach(&self, commit: ObjectId, citation: &Citation) -> Result<(), Fault> {
        if !citation.is_glob() || self.find(commit, &citation.path).is_some() {
            return Ok(());
        }
        self.check_reach_of(commit, citation, &Pattern::of(citation)?)
    }

    /// As [`Self::check_reach`], for a glob that is read as this pattern.
    pub fn check_reach_of(&self, commit: ObjectId, citation: &Citation, pattern: &Pattern) -> Result<(), Fault> {
        let mut closed = self.search(commit, pattern)?.closed;
        closed.sort_by(|a, b| a.0.cmp(&b.0));
        let Some((path, kind)) = closed.iter().find(|(path, _)| !self.leads_to_a_file(commit, path)) else {
            return Ok(());
        };
        let (what, hint) = match kind {
            Kind::Submodule => {
                ("submodule", "declare the submodule in [repos] and cite it by that name, or narrow the glob")
            }
            _ => ("symbolic link", "commit the folder itself in its place, remove the link, or narrow the glob"),
        };
        let (path, at) = (cited_path(&self.name, path), commit.short());
        let message = format!("`{citation}` cannot look into the {what} `{path}` at {at}, which could hold matches");
        Err(Fault::new(Code::EvidenceMissing, message, hint))
    }

    fn leads_to_a_file(&self, commit: ObjectId, link: &str) -> bool {
        let target = |link: &String| {
            let target = self.link(commit, link).filter(|target| !target.starts_with('/'))?;
            dvc::joined(link, &format!("../{target}"))
        };
        let mut chain = std::iter::successors(Some(link.to_owned()), target).take(LINK_LIMIT);
        chain.any(|path| self.find(commit, &path).is_some())
    }

    /// Whether a commit has nothing for a citation: no file, and no link or submodule in the way.
    pub fn has_nothing_for(&self, commit: ObjectId, citation: &Citation) -> Result<bool, Fault> {
        let is_closed = |place| matches!(self.item(commit, place), Some((Kind::Link | Kind::Submodule, _)));
        self.check_reach(commit, citation)?;
        Ok(self.matches(commit, &Pattern::of(citation)?)?.is_empty()
            && !dvc::places_over(&citation.path).any(is_closed))
    }
}
