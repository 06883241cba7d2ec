//! The hashes by which a repository could be found, and the labels that stand in their place.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use crate::audit::model::{Audit, Document, Study};
use crate::git::{Digest, ObjectId, PinnedFile, Repos};
use crate::ledger::{Body, OneOrList};

/// The fewest digits by which a commit is known in running text, and after the `@` of a citation.
const SHORT_ID: usize = 7;
const SHORTEST_REV: usize = 4;
/// The fewest digits by which any other hash is known.
const SHORT_HASH: usize = 8;
/// So many digits do not match a hash by chance, even if they read as a number.
const BEYOND_CHANCE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    /// `is_named` if the audit names it, as it does each commit that a citation does.
    Commit {
        number: usize,
        is_named: bool,
    },
    /// One that the pinned commits do not reach, and that only this clone may have.
    OtherCommit,
    /// The hash in the address of a source page.
    Source(usize),
    Withheld,
}

/// Each in lower-case hex, sorted.
#[derive(Debug)]
pub struct Hashes(Vec<(String, Label)>);

impl Hashes {
    pub fn of(audit: &Audit, repos: &Repos) -> Self {
        let numbered = commits_in_order(audit, repos).into_iter().zip(1..);
        let commit = |(id, number): (ObjectId, usize)| {
            (id.to_string(), Label::Commit { number, is_named: audit.commits.contains_key(&id) })
        };
        let mut known = Self::sorted(numbered.map(commit).collect());
        let mut files: Vec<&PinnedFile> = audit.all_uses().map(|used| &**used.file()).collect();
        files.sort_by_cached_key(|file| (&file.repo, &file.path, known.commit_number(file.commit)));
        let mut met = BTreeSet::new();
        files.retain(|file| met.insert(file.identity()));
        for (file, number) in files.into_iter().zip(1..) {
            known.0.push((file.identity().to_string(), Label::Source(number)));
            let digests = [file.content.sha256(), file.content.sha256_line_ends_aside()];
            known.add(digests, Label::Withheld);
            known.add([file.blob], Label::Withheld);
        }
        for repo in repos.present() {
            known.add(repo.history().blobs(), Label::Withheld);
            known.add(repo.checkout.iter().flat_map(|checkout| checkout.all_commits()), Label::OtherCommit);
        }
        audit.studies.iter().for_each(|study| known.add_rows(study));
        audit.records.documents.iter().for_each(|document| known.add_stated(document));
        Self::sorted(known.0)
    }

    /// Of several labels for one hash, the first in the order of [`Label`] is kept.
    fn sorted(mut hashes: Vec<(String, Label)>) -> Self {
        hashes.sort_unstable();
        hashes.dedup_by(|later, first| later.0 == first.0);
        Self(hashes)
    }

    fn add(&mut self, hashes: impl IntoIterator<Item = impl ToString>, label: Label) {
        self.0.extend(hashes.into_iter().map(|hash| (hash.to_string(), label)));
    }

    fn add_rows(&mut self, study: &Study) {
        for row in &study.rows {
            self.add([row.hash].into_iter().chain(row.row.prev), Label::Withheld);
            let pins = match &row.row.body {
                Body::Seal(sealed) | Body::Amend(sealed) => {
                    self.add(sealed.seen.iter().map(|seen| seen.sha256), Label::Withheld);
                    let commits = sealed.seen.iter().filter_map(|seen| seen.commit);
                    self.add(commits.chain(sealed.heads.values().copied()), Label::OtherCommit);
                    sealed.pins().collect()
                }
                Body::Result(recorded) => recorded.inputs.values().flat_map(OneOrList::as_slice).collect(),
                Body::Correction(corrected) => {
                    self.add(corrected.lost_rows.iter().map(|text| Digest::of(text.as_bytes())), Label::Withheld);
                    Vec::new()
                }
                Body::Decision(_) | Body::Withdrawal { .. } => Vec::new(),
            };
            self.add(pins.iter().flat_map(|pin| [pin.blob.to_string(), pin.sha256.to_string()]), Label::Withheld);
        }
    }

    /// A preregistration may state its own hash, which results then quote.
    fn add_stated(&mut self, document: &Document) {
        let versions = document.text.iter().chain(document.amendments.iter().map(|amendment| &amendment.text));
        let texts = versions.filter_map(|excerpt| Some(&excerpt.file.source()?.text));
        let changed = document.edits.iter().flat_map(|edit| edit.diff.hunks.iter().flatten()).map(|line| &line.text);
        let stated = texts.chain(changed).flat_map(|text| text.split("sha256:").skip(1));
        self.add(stated.filter_map(|rest| Digest::parse(rest.trim_start().get(..64)?)), Label::Withheld);
    }

    fn starting_with<'a>(&'a self, digits: &'a str) -> impl Iterator<Item = Label> + 'a {
        let from_there = self.0[self.0.partition_point(|(hash, _)| hash.as_str() < digits)..].iter();
        from_there.take_while(move |(hash, _)| hash.starts_with(digits)).map(|(_, label)| *label)
    }

    pub fn commit_number(&self, id: ObjectId) -> Option<usize> {
        let id = id.to_string();
        let label = self.starting_with(&id).next();
        if let Some(Label::Commit { number, .. }) = label { Some(number) } else { None }
    }

    pub fn hide_in<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (mut hidden, mut copied) = (String::new(), 0);
        for run in hex_runs(text) {
            let (before, after) = (&text[..run.start], &text[run.end..]);
            let Some(label) = self.label(before, &text[run.clone()], after) else { continue };
            hidden.extend([&text[copied..run.start], &spelled(label, before, after)]);
            copied = run.end;
        }
        if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(hidden + &text[copied..]) }
    }

    /// A short id that [`Self::hide_in`] has left in a text, because it may as well be a measurement.
    pub fn doubtful_in<'a>(&self, hidden: &'a str) -> Option<&'a str> {
        let stands_alone = |run: &Range<usize>| !is_part_of_a_number(&hidden[..run.start], &hidden[run.end..]);
        let runs = hex_runs(hidden).filter(|run| run.len() >= SHORT_ID).filter(stands_alone);
        let is_commit = |digits: &&str| self.starting_with(digits).any(|label| matches!(label, Label::Commit { .. }));
        runs.map(|run| &hidden[run]).find(is_commit)
    }

    fn label(&self, before: &str, digits: &str, after: &str) -> Option<Label> {
        let is_rev = before.ends_with('@');
        if digits.len() < SHORT_ID && !is_rev {
            return None;
        }
        let fits = |label: &Label| match label {
            Label::Commit { is_named, .. } => digits.len() >= SHORT_ID || *is_named,
            Label::OtherCommit => digits.len() >= SHORT_ID,
            Label::Source(_) | Label::Withheld => digits.len() >= SHORT_HASH,
        };
        let label = self.starting_with(&digits.to_ascii_lowercase()).filter(fits).min()?;
        let may_be_measured = digits.len() < BEYOND_CHANCE && reads_as_number(digits);
        let is_called_a_commit = || !is_part_of_a_number(before, after) && (is_rev || introduces_a_commit(before));
        (!may_be_measured || is_called_a_commit()).then_some(label)
    }
}

/// Ancestors first, one repository after another, then those that rows pin and no history holds.
fn commits_in_order(audit: &Audit, repos: &Repos) -> Vec<ObjectId> {
    let histories = audit.repos.iter().filter_map(|repo| repos.get(&repo.name).ok()).map(|repo| repo.history());
    let reached = histories
        .flat_map(|history| history.commits_from(0).map(|(_, id, _)| id).filter(move |id| history.reaches(*id)));
    let mut met = BTreeSet::new();
    reached.chain(audit.commits.keys().copied()).filter(|id| met.insert(*id)).collect()
}

/// Such as `4071925` or `40719e5`.
pub fn reads_as_number(digits: &str) -> bool {
    digits.parse::<f64>().is_ok()
}

fn is_part_of_a_number(before: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    before.strip_suffix('.').is_some_and(|whole| whole.ends_with(is_digit))
        || after.strip_prefix('.').is_some_and(|fraction| fraction.starts_with(is_digit))
}

/// Each longest run of hex digits that is long enough to be a hash. Embedded fonts and images are passed over.
fn hex_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let end_of = move |from: usize, is_inside: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|byte| is_inside(byte)).count()
    };
    std::iter::from_fn(move || {
        while at < bytes.len() {
            let start = at;
            at = match &bytes[at..] {
                rest if rest.starts_with(b";base64,") => {
                    end_of(at + ";base64,".len(), |byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte))
                }
                // An escape in an address, such as `%2F`, is no part of what follows it.
                [b'%', b'2' | b'3' | b'4', digit, ..] if digit.is_ascii_hexdigit() => at + 3,
                [digit, ..] if digit.is_ascii_hexdigit() => end_of(at, u8::is_ascii_hexdigit),
                _ => at + 1,
            };
            if at - start >= SHORTEST_REV && bytes[start].is_ascii_hexdigit() {
                return Some(start..at);
            }
        }
        None
    })
}

/// The last few words of a text, in lower case, without the tags and spaces after them.
fn last_words(text: &str) -> String {
    let mut text = text[text.floor_char_boundary(text.len().saturating_sub(200))..].trim_end_matches([' ', '`']);
    while let Some((before, _)) = text.strip_suffix('>').and_then(|text| text.rsplit_once('<')) {
        text = before.trim_end_matches(' ');
    }
    text.to_ascii_lowercase()
}

fn introduces_a_commit(before: &str) -> bool {
    let words = last_words(before).replace("&quot;", "");
    let last = words.trim_end_matches(|c: char| !c.is_alphanumeric()).rsplit(|c: char| !c.is_alphanumeric()).next();
    let as_typed = before.strip_suffix("<code>").or(before.strip_suffix('`')).unwrap_or(before);
    matches!(last, Some("commit" | "rev" | "revision" | "sha")) && !words.ends_with([',', '.'])
        || [" at ", " in "].iter().any(|word| as_typed.ends_with(word))
}

/// A label that reads well in its place, and has no space where it may be part of an address.
fn spelled(label: Label, before: &str, after: &str) -> String {
    let is_in_address = before.ends_with(['/', '-', '_', '#', '=', '.'])
        || before.ends_with(|c: char| c.is_ascii_alphanumeric())
        || after.strip_prefix('.').unwrap_or(after).starts_with(|c: char| c.is_ascii_alphanumeric())
        || after.starts_with(['/', '-', '_', '~']);
    match label {
        Label::Commit { number, .. } if before.ends_with("commit/") => number.to_string(),
        Label::Commit { number, .. } if is_in_address => format!("commit-{number}"),
        Label::Commit { number, .. } if last_words(before).ends_with("commit") => number.to_string(),
        Label::Commit { number, .. } => format!("commit {number}"),
        Label::Source(number) => number.to_string(),
        Label::OtherCommit | Label::Withheld => "withheld".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hide(text: &str) -> String {
        let commit = |start: &str, number| (format!("{start:f<40}"), Label::Commit { number, is_named: true });
        let hashes = vec![commit("ab12cd34", 1), commit("4071925", 2), (format!("{:c<64}", "9"), Label::Withheld)];
        Hashes::sorted(hashes).hide_in(text).into_owned()
    }

    #[test]
    fn a_known_hash_becomes_a_label_that_fits_its_place() {
        for (text, hidden) in [
            ("at ab12cd3, AB12CD34F.", "at commit 1, commit 1."),
            ("commit <code>ab12cd3</code>", "commit <code>1</code>"),
            ("../commit/ab12cd34ff.html", "../commit/1.html"),
            ("runs/ab12cd3.json v1-2-gab12cd3 a%2Fab12cd3", "runs/commit-1.json v1-2-gcommit-1 a%2Fcommit-1"),
            ("a.md@ab12 a.md@4071925", "a.md@commit 1 a.md@commit 2"),
            ("commit 4071925, run at 4071925, 4071925f", "commit 2, run at commit 2, commit 2"),
            ("sha256:9ccccccccc", "sha256:withheld"),
        ] {
            assert_eq!(hide(text), hidden);
            assert_eq!(hide(hidden), hidden);
        }
    }

    #[test]
    fn numbers_and_other_hex_are_left_alone() {
        for text in [
            "4071925 0.4071925 at 4071925.5 at <a>4071925</a> 14071925",
            "ab12cd ab12cd35 fab12cd3 deadbeef",
            "data:font/woff2;base64,zzab12cd3zz",
        ] {
            assert_eq!(hide(text), text);
        }
    }
}
