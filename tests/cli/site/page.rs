//! A built page, read back: its text, its elements by id, and where its links lead.

use std::collections::{BTreeMap, BTreeSet};

use crate::harness::Dir;

/// A page, or one element of it.
pub struct Page {
    pub path: String,
    pub html: String,
}

impl Page {
    #[track_caller]
    pub fn of(project: &Dir, path: &str) -> Self {
        Self { path: path.into(), html: project.read(&format!("site/{path}")) }
    }

    /// What a reader sees, with each run of space as one.
    pub fn text(&self) -> String {
        let text: String = self.html.split('<').map(|run| run.split_once('>').map_or(run, |(_, text)| text)).collect();
        let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
        let text = entities.iter().fold(text, |text, (entity, plain)| text.replace(entity, plain));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn shows(&self, words: &str) -> &Self {
        assert!(self.text().contains(words), "{} lacks {words:?}:\n{}", self.path, self.text());
        self
    }

    #[track_caller]
    pub fn lacks(&self, words: &str) -> &Self {
        assert!(!self.text().contains(words), "{} shows {words:?}:\n{}", self.path, self.text());
        self
    }

    /// The element with an id.
    #[track_caller]
    pub fn part(&self, id: &str) -> Self {
        let at = self.html.find(&format!(" id=\"{id}\"")).unwrap_or_else(|| panic!("{} has no #{id}", self.path));
        let html = &self.html[self.html[..at].rfind('<').unwrap()..];
        let name = html[1..].split(' ').next().unwrap();
        let mut depth = 0;
        let end = html.match_indices('<').find(|(at, _)| {
            let tag = html[at + 1..].split([' ', '>']).next().unwrap();
            depth += i32::from(tag == name) - i32::from(tag.strip_prefix('/') == Some(name));
            depth == 0
        });
        Self { path: self.path.clone(), html: html[..end.unwrap().0].into() }
    }

    /// Each value of an attribute.
    pub fn attributes(&self, name: &str) -> Vec<&str> {
        let opening = format!(" {name}=\"");
        let tags = self.html.split('<').skip(1).filter_map(|run| run.split('>').next());
        tags.filter_map(|tag| tag.split_once(&opening)?.1.split('"').next()).collect()
    }

    /// The path and the anchor that an address on this page leads to.
    pub fn resolve<'a>(&self, address: &'a str) -> (String, &'a str) {
        let (path, anchor) = address.split_once('#').unwrap_or((address, ""));
        let path = match (self.path.split_once('/'), path.strip_prefix("../")) {
            _ if path.is_empty() => self.path.clone(),
            (Some(_), Some(from_root)) => from_root.into(),
            (Some((folder, _)), None) => format!("{folder}/{path}"),
            (None, _) => path.into(),
        };
        (path, anchor)
    }

    /// The page that the first link leads to, or the element if the link has an anchor.
    #[track_caller]
    pub fn follow(&self, project: &Dir) -> Self {
        let (path, anchor) = self.resolve(self.attributes("href")[0]);
        let page = Self::of(project, &path);
        if anchor.is_empty() { page } else { page.part(anchor) }
    }
}

/// Asserts that in a folder no id repeats, every link and anchor resolves, and nothing loads from elsewhere.
#[track_caller]
pub fn assert_whole(project: &Dir, folder: &str) {
    let files = project.files(folder);
    let read =
        |(path, bytes): (&String, &Vec<u8>)| Page { path: path.clone(), html: String::from_utf8_lossy(bytes).into() };
    let pages: Vec<Page> = files.iter().filter(|(path, _)| path.ends_with(".html")).map(read).collect();
    let ids: BTreeMap<&str, BTreeSet<&str>> =
        pages.iter().map(|page| (page.path.as_str(), page.attributes("id").into_iter().collect())).collect();
    assert!(!pages.is_empty());
    for page in &pages {
        assert_eq!(page.attributes("id").len(), ids[page.path.as_str()].len(), "an id repeats in {}", page.path);
        let links = page.attributes("href").into_iter().filter(|href| !href.starts_with("https://"));
        for address in links.chain(page.attributes("src")).filter(|address| !address.starts_with("data:")) {
            let (path, anchor) = page.resolve(address);
            assert!(files.contains_key(&path), "{}: {address} leads nowhere", page.path);
            assert!(anchor.is_empty() || ids[path.as_str()].contains(anchor), "{}: no anchor for {address}", page.path);
        }
    }
}

/// Builds, and checks that the site is whole.
#[track_caller]
pub fn build(project: &Dir) {
    project.run(&["build"]);
    assert_whole(project, "site");
}

/// Whether any file of the site has these bytes.
pub fn publishes(project: &Dir, words: &str) -> bool {
    project.files("site").values().any(|bytes| String::from_utf8_lossy(bytes).contains(words))
}
