//! Commits and trees, read from their bytes. Parsing them here is what leaves grafts and replace refs out.

use std::cmp::Ordering;

use chrono::{DateTime, FixedOffset};

use super::{CommitInfo, ObjectId};

/// The part of a commit that gives history its shape.
pub struct Commit {
    pub tree: ObjectId,
    pub parents: Vec<ObjectId>,
}

impl Commit {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut lines = bytes.split(|byte| *byte == b'\n');
        let id = |line: &[u8], key: &[u8]| ObjectId::parse(std::str::from_utf8(line.strip_prefix(key)?).ok()?);
        let tree = id(lines.next()?, b"tree ")?;
        Some(Self { tree, parents: lines.map_while(|line| id(line, b"parent ")).collect() })
    }
}

/// What a commit says about itself. A field that is malformed is empty, or the epoch.
pub fn describe(id: ObjectId, bytes: &[u8]) -> CommitInfo {
    let text = String::from_utf8_lossy(bytes);
    let (head, message) = text.split_once("\n\n").unwrap_or((&text, ""));
    let field = |key: &str| head.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default();
    let when = field("committer ").rsplit_once("> ").map_or("", |(_, when)| when);
    CommitInfo {
        id,
        author: field("author ").split(" <").next().unwrap_or_default().to_owned(),
        date: DateTime::<FixedOffset>::parse_from_str(when, "%s %z").unwrap_or_default(),
        subject: message.trim_start().lines().next().unwrap_or_default().to_owned(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    File,
    Folder,
    Link,
    Submodule,
}

/// One name in a tree.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub name: &'a [u8],
    pub kind: Kind,
    id: &'a [u8],
}

impl Item<'_> {
    pub fn id(&self) -> ObjectId {
        ObjectId::from_bytes(self.id).expect("a tree is read with the length of a real id")
    }

    /// Whether the content is the same. A change of permissions is none.
    pub fn is_like(&self, other: &Self) -> bool {
        self.id == other.id && self.kind == other.kind
    }

    /// Git's order, in which a folder's name ends with a slash.
    pub fn order(&self, other: &Self) -> Ordering {
        let slash = |item: &Self| (item.kind == Kind::Folder).then_some(&b'/');
        self.name.iter().chain(slash(self)).cmp(other.name.iter().chain(slash(other)))
    }
}

/// The items of a tree that have not been read yet. It ends at a malformed one.
#[derive(Clone)]
pub struct Items<'a> {
    pub rest: &'a [u8],
    id_length: usize,
}

impl<'a> Items<'a> {
    /// `like` is any id of the same repository.
    pub fn new(tree: &'a [u8], like: ObjectId) -> Self {
        Self { rest: tree, id_length: like.as_bytes().len() }
    }

    /// Passes the items that two trees start with alike.
    pub fn skip_shared(&mut self, other: &mut Self) {
        const STRIDE: usize = 64;
        let strides = self.rest.chunks_exact(STRIDE).zip(other.rest.chunks_exact(STRIDE));
        let shared = &self.rest[..strides.take_while(|(a, b)| a == b).count() * STRIDE];
        let mut passed = 0;
        while let Some(end) = memchr::memchr(0, &shared[passed..]).map(|nul| passed + nul + 1 + self.id_length) {
            if end > shared.len() {
                break;
            }
            passed = end;
        }
        (self.rest, other.rest) = (&self.rest[passed..], &other.rest[passed..]);
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        let nul = memchr::memchr(0, self.rest)?;
        let space = self.rest[..nul].iter().position(|byte| *byte == b' ')?;
        let kind = match &self.rest[..space] {
            b"40000" | b"040000" => Kind::Folder,
            b"120000" => Kind::Link,
            b"160000" => Kind::Submodule,
            _ => Kind::File,
        };
        let end = nul + 1 + self.id_length;
        let item = Item { name: &self.rest[space + 1..nul], kind, id: self.rest.get(nul + 1..end)? };
        self.rest = &self.rest[end..];
        Some(item)
    }
}
