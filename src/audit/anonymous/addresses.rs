//! The addresses that lead to the authors: of their repositories, their site, their folders and their mail.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::credentials;
use crate::git::Person;
use crate::workspace::{Place, Workspace};

const WITHHELD: &str = "(address withheld)";
/// In the addresses of GitHub's API and of services such as Colab, Binder and Codecov.
const BEFORE_A_GITHUB_NAME: [&str; 4] = ["api.github.com/repos", "github", "gh", "ghcr.io"];

#[derive(Debug)]
pub struct Addresses(AhoCorasick);

impl Addresses {
    /// `exact` are withheld too, without the other addresses of their owner.
    pub fn of(
        workspace: &Workspace,
        place: &Place,
        people: &BTreeSet<Person>,
        exact: impl Iterator<Item = String>,
    ) -> Self {
        let checkouts = || workspace.repos.present().filter_map(|repo| repo.checkout.as_ref());
        let remotes: Vec<String> = checkouts().flat_map(|checkout| checkout.remote_urls()).collect();
        let mut known: Vec<String> =
            urls(workspace).chain(remotes.iter().map(String::as_str)).flat_map(forms).chain(exact).collect();
        let folders = checkouts().filter_map(|checkout| checkout.work_tree.as_ref()).chain([&place.dir]);
        let folders = folders.map(|folder| folder.to_string_lossy().into_owned());
        let folders = folders.chain(workspace.settings.repos.iter().map(|repo| repo.path.clone()));
        known.extend(folders.filter(|folder| is_distinctive(folder)).flat_map(|folder| folder_forms(&folder)));
        known.extend(people.iter().map(|person| person.email.clone()).filter(|email| email.contains('@')));
        Self::new(known)
    }

    fn new(known: Vec<String>) -> Self {
        let mut builder = AhoCorasick::builder();
        let finder = builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest).build(known);
        Self(finder.expect("far fewer addresses than the finder's limit"))
    }

    /// A link to such an address keeps its words and leads nowhere.
    pub fn hide_in<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (mut hidden, mut copied) = (String::new(), 0);
        for found in self.0.find_iter(text) {
            let whole = (found.start() >= copied)
                .then(|| whole_address(&text[copied..], found.start() - copied..found.end() - copied));
            let Some(whole) = whole.flatten() else { continue };
            let (before, after) = (&text[copied..copied + whole.start], &text[copied + whole.end..]);
            let link = ["\"", "\\\""].into_iter().find_map(|quote| {
                Some((before.strip_suffix(quote)?.strip_suffix(" href=")?, after.split_once(quote)?.1))
            });
            let (kept, mark, rest) = link.map_or((before, WITHHELD, after), |(kept, rest)| (kept, "", rest));
            hidden.extend([kept, mark]);
            copied = text.len() - rest.len();
        }
        if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(hidden + &text[copied..]) }
    }
}

/// Every address in the project that leads to its authors. Whatever is listed here is withheld wherever it stands.
pub fn urls(workspace: &Workspace) -> impl Iterator<Item = &str> {
    let repos = workspace.settings.repos.iter().filter_map(|repo| Some(repo.url.as_ref()?.as_str()));
    repos.chain(workspace.settings.site.base_url.as_deref())
}

/// The host of `https://host/a/b.git` or `git@host:a/b`, and the parts of its path.
pub fn host_and_path(url: &str) -> (&str, Vec<&str>) {
    let rest = url.trim().split_once("://").map_or(url.trim(), |(_, rest)| rest);
    let rest = &rest[credentials::user_length(rest).map_or(0, |length| length + 1)..];
    let rest = rest.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/').trim_end_matches(".git");
    let (host, path) = rest.split_once(['/', ':']).unwrap_or((rest, ""));
    let path = path.split_once('/').filter(|(port, _)| port.parse::<u16>().is_ok()).map_or(path, |(_, path)| path);
    (host.trim_start_matches("www."), path.split('/').filter(|part| !part.is_empty()).collect())
}

/// What to look for. A repository's owner is enough, since their other repositories name them as well.
fn forms(url: &str) -> Vec<String> {
    let (host, path) = host_and_path(url);
    let as_typed = url.split_once("://").map_or(url, |(_, rest)| rest).trim().trim_end_matches('/');
    let mut forms = Vec::from_iter(as_typed.contains(['/', '.']).then(|| as_typed.to_owned()));
    forms.retain(|form| form.chars().any(char::is_alphanumeric));
    if host.trim_matches('.').contains('.') {
        match path[..] {
            [] => forms.push(host.into()),
            [owner, ..] => forms.extend([format!("{host}/{owner}"), format!("{host}:{owner}")]),
        }
        if let ("github.com", [owner, ..]) = (host, &path[..]) {
            forms.extend([format!("raw.githubusercontent.com/{owner}"), format!("{owner}.github.io")]);
        }
        if let ("github.com", [owner, repo, ..]) = (host, &path[..]) {
            forms.extend(BEFORE_A_GITHUB_NAME.map(|before| format!("{before}/{owner}/{repo}")));
        }
    }
    forms
}

/// A path on Windows is also written with slashes, and in JSON or TOML with its backslashes doubled.
fn folder_forms(folder: &str) -> BTreeSet<String> {
    let folder = folder.trim_end_matches(['/', '\\']);
    BTreeSet::from([folder.to_owned(), folder.replace('\\', "/"), folder.replace('\\', r"\\")])
}

/// Whether a folder's path says more than a name that any project might use, such as `data` or `..`.
fn is_distinctive(folder: &str) -> bool {
    let names = folder.split(['/', '\\']).filter(|name| !matches!(*name, "" | "." | "..")).count();
    if folder.starts_with("../") { names >= 1 } else { names >= 2 && std::path::Path::new(folder).is_absolute() }
}

/// The address or path of which `found` is a part. `None` if the match is part of a longer name.
fn whole_address(text: &str, found: Range<usize>) -> Option<Range<usize>> {
    let (before, matched, after) = (&text[..found.start], &text[found.clone()], &text[found.end..]);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    // In JSON, a line may end just before.
    let before_escape = ["\\n", "\\t"].iter().find_map(|escape| before.strip_suffix(escape));
    if after.starts_with(is_in_name) || before.ends_with(is_in_name) && before_escape.is_none() {
        return None;
    }
    // The site's own links start with `../` too, and go on to a file's name.
    if matched.starts_with("../")
        && after.strip_prefix(['/', '.', '~']).is_some_and(|rest| rest.starts_with(is_in_name))
    {
        return None;
    }
    let is_before_host = |c: char| is_in_name(c) || ":/.@*+%".contains(c);
    let start = if before_escape.is_some() { found.start } else { before.trim_end_matches(is_before_host).len() };
    let start = start + usize::from(before[..start].ends_with('\\') && before[start..].starts_with(['n', 't']));
    let tail = after.split(|c: char| c.is_whitespace() || "\"'`<>()[]{}|\\,".contains(c)).next().unwrap_or_default();
    let entities = ["&quot;", "&#39;", "&lt;", "&gt;"].iter().filter_map(|entity| tail.find(entity));
    let tail = &tail[..entities.min().unwrap_or(tail.len())];
    Some(start..found.end + tail.trim_end_matches(['.', ':', ';', '!', '?']).len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hide(text: &str) -> String {
        let mut known = forms("https://me:pw@github.com/some-lab/atlas.git");
        known.extend(["../source".into(), "ada@example.org".into()]);
        Addresses::new(known).hide_in(text).replace(WITHHELD, "X")
    }

    #[test]
    fn an_address_goes_whole_however_it_is_written() {
        for (text, hidden) in [
            ("See https://GitHub.com/some-lab/other/blob/main/a.md#L1.", "See X."),
            ("https://mybinder.org/v2/gh/some-lab/atlas/HEAD https://api.github.com/repos/some-lab/atlas", "X X"),
            ("<a href=\"https://colab.research.google.com/github/some-lab/atlas/a.ipynb\">run</a>", "<a>run</a>"),
            ("git clone git@github.com:some-lab/atlas.git", "git clone X"),
            ("<a href=\"https://www.github.com/some-lab?a&amp;b\">code</a>", "<a>code</a>"),
            ("\"a\\nhttps://some-lab.github.io/x\\nada@example.org\"", "\"a\\nX\\nX\""),
            ("path = &quot;../source&quot;", "path = &quot;X&quot;"),
        ] {
            assert_eq!(hide(text), hidden);
        }
    }

    #[test]
    fn a_folder_on_windows_goes_however_it_is_written() {
        let addresses = Addresses::new(Vec::from_iter(folder_forms(r"C:\Users\ada\lab")));
        for text in [r"C:\Users\ada\lab", "c:/Users/ada/lab", r"C:\\Users\\ada\\lab"] {
            assert_eq!(addresses.hide_in(text), WITHHELD);
        }
    }

    #[test]
    fn other_addresses_stay() {
        for text in ["https://github.com/some-laboratory/a", "<a href=\"../source/1-a.html\">", "nada@example.org"] {
            assert_eq!(hide(text), text);
        }
    }
}
