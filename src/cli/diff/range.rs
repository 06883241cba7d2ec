//! The two sides of a comparison, from revisions as `git diff` takes them.

use crate::cli::{Context, Failure};
use crate::finding::Code;
use crate::git::{Checkout, OWN, ObjectId, Repo};
use crate::workspace::{Options, Source};

const UNSHALLOW: &str = "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`";

pub struct Range {
    pub from: String,
    /// `None` for the working tree.
    pub to: Option<String>,
    /// For `A...B`, never empty. The first is `from`.
    pub merge_bases: Vec<ObjectId>,
    /// False for a branch that adds the project.
    pub starts_with_project: bool,
}

impl Range {
    pub fn new(context: &Context, first: String, second: Option<String>) -> Result<Self, Failure> {
        let plain = |from, to| Self { from, to, merge_bases: Vec::new(), starts_with_project: true };
        let Some((left, rest)) = first.split_once("..") else { return Ok(plain(first, second)) };
        if let Some(second) = second {
            return Err(Failure::System(format!("`{first}` names both sides already; leave out `{second}`")));
        }
        let or_head = |rev: &str| if rev.is_empty() { "HEAD" } else { rev }.to_owned();
        match rest.strip_prefix('.') {
            Some(right) => Self::since_fork(context, &or_head(left), or_head(right)),
            None => Ok(plain(or_head(left), Some(or_head(rest)))),
        }
    }

    fn since_fork(context: &Context, base: &str, branch: String) -> Result<Self, Failure> {
        let place = context.project()?;
        let repo = Repo::new(OWN, Checkout::around(&place.dir).ok().flatten(), None, false);
        let (one, other) = (repo.resolve(base)?, repo.resolve(&branch)?);
        let merge_bases: Vec<_> = repo.checkout.iter().flat_map(|clone| clone.merge_bases(one, other)).collect();
        let Some(&fork) = merge_bases.first() else {
            return Err(if repo.checkout.as_ref().is_some_and(Checkout::is_shallow) {
                let message = format!("this shallow clone does not reach where `{branch}` forked from `{base}`");
                Failure::refused(message, UNSHALLOW)
            } else {
                let hint = format!("compare them as they are: `encyclo diff {base} {branch}`");
                Failure::refused(format!("`{base}` and `{branch}` have no common ancestor"), hint)
            });
        };
        let opened = Source::open(&place, &Options { at: Some(fork.to_string()), ..Options::default() });
        let starts_with_project = !opened.is_err_and(|fault| fault.code == Code::Config);
        Ok(Self { from: fork.to_string(), to: Some(branch), merge_bases, starts_with_project })
    }

    /// What a reader should know about the earlier side. They hold no users' text.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let several = (self.merge_bases.len() > 1).then(|| {
            let (count, used) = (self.merge_bases.len(), self.merge_bases[0].short());
            format!("There are {count} merge bases, and {used} is used, so some changes may not be the branch's own.")
        });
        let is_new = !self.starts_with_project;
        several.into_iter().chain(is_new.then(|| "The merge base has no project yet, so everything is new.".into()))
    }
}
