//! Who a commit names: its author, its committer, and those in trailers such as `Co-authored-by`.

use git2::ObjectType;

use super::{ObjectId, Repo};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Person {
    pub name: String,
    /// Empty if none is given.
    pub email: String,
}

impl Person {
    /// Reads `Name <email>` or a name alone. Whatever follows the address is ignored.
    pub fn parse(text: &str) -> Self {
        let (name, rest) = text.split_once('<').unwrap_or((text, ""));
        Self { name: name.trim().into(), email: rest.split('>').next().unwrap_or_default().trim().into() }
    }
}

impl Repo {
    pub fn people(&self, commit: ObjectId) -> Vec<Person> {
        self.store.read(commit, ObjectType::Commit, people_in).unwrap_or_default()
    }
}

fn people_in(commit: &[u8]) -> Vec<Person> {
    let text = String::from_utf8_lossy(commit);
    let (head, message) = text.split_once("\n\n").unwrap_or((&text, ""));
    let makers = head.lines().filter_map(|line| line.strip_prefix("author ").or(line.strip_prefix("committer ")));
    let trailers = message.lines().filter_map(|line| line.split_once("-by: ").or(line.split_once("-By: ")));
    let helpers = trailers.filter(|(key, person)| !key.contains(' ') && person.contains('<')).map(|(_, person)| person);
    makers.chain(helpers).map(Person::parse).collect()
}
