//! A repository made from nothing, for the example. Nothing else in encyclo commits.

use std::io;
use std::path::Path;

use git2::{IndexAddOption, Repository, RepositoryInitOptions, Signature};

/// A domain that is reserved for addresses that lead nowhere.
const EMAIL: &str = "example@encyclo.invalid";

pub struct NewRepository {
    repository: Repository,
    author: &'static str,
}

impl NewRepository {
    pub fn init(dir: &Path, author: &'static str) -> io::Result<Self> {
        attempt(|| {
            let mut options = RepositoryInitOptions::new();
            options.no_reinit(true).external_template(false).initial_head("main");
            let repository = Repository::init_opts(dir, &options)?;
            Ok(Self { repository, author })
        })
    }

    /// Commits every file, even one that the user's own settings ignore.
    pub fn commit_all(&self, subject: &str) -> io::Result<()> {
        attempt(|| {
            let mut index = self.repository.index()?;
            index.add_all(["*"], IndexAddOption::FORCE, None)?;
            index.write()?;
            let tree = self.repository.find_tree(index.write_tree()?)?;
            let parent = self.repository.head().and_then(|head| head.peel_to_commit()).ok();
            let author = Signature::now(self.author, EMAIL)?;
            let message = format!("{subject}\n");
            self.repository
                .commit(Some("HEAD"), &author, &author, &message, &tree, parent.as_ref().as_slice())
                .map(drop)
        })
    }
}

fn attempt<T>(work: impl FnOnce() -> Result<T, git2::Error>) -> io::Result<T> {
    work().map_err(|error| io::Error::other(error.message().to_owned()))
}
