//! Where a commit, a file or some of its lines lie on a repository's forge.

use super::address::{PATH, encode, web};
use crate::git::ObjectId;

/// The endings of files that some forge renders, and so shows without numbered lines. A forge that does not render
/// one ignores the request for its source.
const RENDERED: &str = "adoc asc asciidoc creole csv geojson ipynb litcoffee livemd markdown md mdown mdwn mdx mediawiki \
    mermaid mkd mkdn mkdown mmd org pod pod6 qmd rdoc rest rmd ronn rst stl svg textile topojson tsv wiki";

/// How one kind of forge spells addresses.
struct Layout {
    /// What stands before the id of a commit, on the commit's page and on a file's.
    commit: &'static str,
    file: &'static str,
    /// What stands between the id and the file's path.
    before_path: &'static str,
    /// The query that asks for a rendered file's source.
    source: &'static str,
    first_line: &'static str,
    last_line: &'static str,
}

const GITHUB: Layout =
    Layout { commit: "commit", file: "blob", before_path: "", source: "?plain=1", first_line: "#L", last_line: "-L" };
const GITLAB: Layout = Layout { commit: "-/commit", file: "-/blob", last_line: "-", ..GITHUB };
const GITEA: Layout = Layout { file: "src/commit", source: "?display=source", ..GITHUB };
const SOURCEHUT: Layout =
    Layout { file: "tree", before_path: "item/", source: "?view-source", last_line: "-", ..GITHUB };
const BITBUCKET: Layout = Layout {
    commit: "commits",
    file: "src",
    before_path: "",
    source: "?fileviewer=file-view-default",
    first_line: "#lines-",
    last_line: ":",
};

/// A repository's web pages. A host that is not known by name is taken to spell addresses as GitHub does.
pub struct Forge {
    pub home: String,
    layout: &'static Layout,
}

impl Forge {
    pub fn at(url: &str) -> Option<Self> {
        let url = web(url)?;
        let home = url.split(['?', '#']).next()?.trim_end_matches('/').trim_end_matches(".git");
        let host = home.split('/').nth(2)?.to_ascii_lowercase();
        let is_named = |names: &[&str]| names.iter().any(|name| host.contains(name));
        let layout = if is_named(&["gitlab"]) {
            &GITLAB
        } else if is_named(&["bitbucket"]) {
            &BITBUCKET
        } else if is_named(&["codeberg", "gitea", "forgejo"]) {
            &GITEA
        } else if is_named(&["sourcehut"]) || host.ends_with(".sr.ht") {
            &SOURCEHUT
        } else {
            &GITHUB
        };
        Some(Self { home: home.into(), layout })
    }

    pub fn commit(&self, id: ObjectId) -> String {
        format!("{}/{}/{id}", self.home, self.layout.commit)
    }

    pub fn file(&self, commit: ObjectId, path: &str, lines: Option<(u32, u32)>) -> String {
        let Layout { file, before_path, source, first_line, last_line, .. } = self.layout;
        let address = format!("{}/{file}/{commit}/{before_path}{}", self.home, encode(path, PATH));
        let query = if is_rendered(path) { source } else { "" };
        match lines {
            Some((first, last)) if first == last => format!("{address}{query}{first_line}{first}"),
            Some((first, last)) => format!("{address}{query}{first_line}{first}{last_line}{last}"),
            None => address,
        }
    }
}

fn is_rendered(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| RENDERED.split(' ').any(|known| known.eq_ignore_ascii_case(ending)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The addresses of a commit, a whole file, one line of plain text and two lines of markup, after the home.
    fn addresses(url: &str) -> String {
        let (forge, id) = (Forge::at(url).unwrap(), ObjectId::parse(&"a".repeat(40)).unwrap());
        let files = [("a.md", None), ("a.py", Some((3, 3))), ("a.md", Some((3, 4)))];
        let files = files.map(|(path, lines)| forge.file(id, path, lines)).join(" ");
        format!("{} {files}", forge.commit(id)).replace(&format!("{url}/"), "").replace(&id.to_string(), "ID")
    }

    #[test]
    fn each_forge_spells_addresses_its_own_way() {
        let github = "commit/ID blob/ID/a.md blob/ID/a.py#L3 blob/ID/a.md?plain=1#L3-L4";
        let gitlab = "-/commit/ID -/blob/ID/a.md -/blob/ID/a.py#L3 -/blob/ID/a.md?plain=1#L3-4";
        let gitea = "commit/ID src/commit/ID/a.md src/commit/ID/a.py#L3 src/commit/ID/a.md?display=source#L3-L4";
        let bitbucket = "commits/ID src/ID/a.md src/ID/a.py#lines-3 src/ID/a.md?fileviewer=file-view-default#lines-3:4";
        let sourcehut = "commit/ID tree/ID/item/a.md tree/ID/item/a.py#L3 tree/ID/item/a.md?view-source#L3-4";
        for (url, expected) in [
            ("https://github.com/o/gitlab", github),
            ("https://example.org/o/r", github),
            ("https://GitLab.example.org/group/o/r", gitlab),
            ("https://codeberg.org/o/r", gitea),
            ("https://gitea.example.org/o/r", gitea),
            ("https://forgejo.example.org/o/r", gitea),
            ("https://bitbucket.org/o/r", bitbucket),
            ("https://git.sr.ht/~o/r", sourcehut),
        ] {
            assert_eq!(addresses(url), expected, "{url}");
        }
    }

    #[test]
    fn markup_and_tables_are_rendered_whatever_their_letter_case() {
        assert!(
            ["README.MD", "a.Rmd", "a.rst", "a.mediawiki", "a.mermaid", "a.csv", "a.ipynb"]
                .into_iter()
                .all(is_rendered)
        );
        assert!(!["md", "a.md/b", "a.json", "a."].into_iter().any(is_rendered));
    }

    #[test]
    fn the_home_is_the_bare_address_and_paths_are_encoded() {
        let forge = Forge::at("https://me:pw@github.com/o/r.git/?private_token=t#readme").unwrap();
        assert_eq!(forge.home, "https://github.com/o/r");
        assert!(forge.file(ObjectId::parse(&"a".repeat(40)).unwrap(), "a #?.md", None).ends_with("/a%20%23%3F.md"));
    }
}
