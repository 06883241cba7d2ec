//! Where each page lies in the site.
//!
//! These addresses are permanent. No id has a `~`, so whatever follows one cannot clash with an id.

use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::credentials;
use crate::git::{Digest, ObjectId, PinnedFile};

pub fn entry(id: &str) -> String {
    ["entry/", id, ".html"].concat()
}

pub fn study(id: &str) -> String {
    ["study/", id, ".html"].concat()
}

/// The list of the gates before and after a study.
pub fn gates_stem(id: &str) -> String {
    format!("study/{id}~gates")
}

pub fn document(slug: &str) -> String {
    ["document/", slug, ".html"].concat()
}

/// One of the pages of a list, counted from 0.
pub fn part(stem: &str, part: usize) -> String {
    let mut path = String::with_capacity(stem.len() + 16) + stem;
    end_part(&mut path, part);
    path
}

fn end_part(stem: &mut String, part: usize) {
    if part > 0 {
        let _ = write!(stem, "~{}", part + 1);
    }
    *stem += ".html";
}

pub fn commit_stem(id: ObjectId) -> String {
    format!("commit/{id}")
}

/// A source page stands for one content under one path, so its address outlives commits that leave the file alone.
pub fn source_stem(file: &PinnedFile) -> String {
    stem_for("source", &file.path, file.identity())
}

/// The list of the studies that use one input or document.
pub fn shared_stem(name: &str) -> String {
    stem_for("shared", name, Digest::of(name.as_bytes()))
}

/// A file name that is safe on every system, whatever `path` holds. `identity` tells like names apart.
fn stem_for(folder: &str, path: &str, identity: Digest) -> String {
    let name = path.rsplit('/').next().unwrap_or_default();
    let safe = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    // With room for what an address adds.
    let mut stem = String::with_capacity(128);
    let _ = write!(stem, "{folder}/{identity}");
    stem.truncate(folder.len() + 1 + 16);
    stem.push('-');
    let kept = &name[..name.char_indices().nth(48).map_or(name.len(), |(at, _)| at)];
    stem.extend(kept.trim_matches(|c: char| !c.is_ascii_alphanumeric()).chars().map(safe));
    stem
}

/// Which of a file's source pages holds a line. It depends on the file alone, so a link needs no index.
pub fn source_part(file: &PinnedFile, line: u32) -> usize {
    const BYTES_A_PART: usize = 120_000;
    const BYTES_A_LINE: usize = 16;
    let line = line as usize;
    if file.content.bytes.len() * 2 + line * BYTES_A_LINE < BYTES_A_PART {
        return 0;
    }
    file.source().map_or(0, |source| (source.line_range(line).start + line * BYTES_A_LINE) / BYTES_A_PART)
}

pub fn source(file: &PinnedFile, line: Option<u32>) -> String {
    let mut address = source_stem(file);
    end_part(&mut address, line.map_or(0, |line| source_part(file, line)));
    line.inspect(|line| _ = write!(address, "#L{line}"));
    address
}

/// An `http` or `https` address without any user name or password in it. `None` for anything else.
pub fn web(address: &str) -> Option<String> {
    let (scheme, rest) = address.trim().split_once("://")?;
    let rest = &rest[credentials::user_length(rest).map_or(0, |length| length + 1)..];
    let (host, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let scheme = scheme.to_ascii_lowercase();
    (matches!(scheme.as_str(), "http" | "https") && !host.is_empty())
        .then(|| format!("{scheme}://{host}{}", encode(path, WHOLE_URL)))
}

/// What a path escapes: all but unreserved characters and `/`.
pub const PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
/// What a DOI escapes in an address.
pub const DOI: &AsciiSet = &PATH.remove(b'(').remove(b')').remove(b':').remove(b';');
/// What an address without a query or fragment escapes. Its own escapes and punctuation stay.
pub const BASE_URL: &AsciiSet =
    &PATH.remove(b'%').remove(b':').remove(b'@').remove(b'&').remove(b'=').remove(b'+').remove(b',').remove(b';');
const WHOLE_URL: &AsciiSet = &BASE_URL.remove(b'?').remove(b'#');

pub fn encode(text: &str, escaped: &'static AsciiSet) -> String {
    utf8_percent_encode(text, escaped).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_addresses_are_linked_and_never_with_a_password() {
        assert_eq!(web("HTTPS://me:secret@example.org/a b").as_deref(), Some("https://example.org/a%20b"));
        for other in ["javascript://%0aalert(1)", "git@example.org:a/b", "file:///etc", "https://", "../book"] {
            assert_eq!(web(other), None, "{other}");
        }
    }

    #[test]
    fn each_kind_of_address_keeps_its_own_punctuation() {
        for (escaped, kept) in [(PATH, ""), (DOI, "():;"), (BASE_URL, "%:@&=+,;"), (WHOLE_URL, "%?#&=+:@,;")] {
            for c in '\0'..='\x7f' {
                let is_kept = c.is_ascii_alphanumeric() || "-._~/".contains(c) || kept.contains(c);
                let expected = if is_kept { c.to_string() } else { format!("%{:02X}", u32::from(c)) };
                assert_eq!(encode(&c.to_string(), escaped), expected);
            }
            assert_eq!(encode("é", escaped), "%C3%A9");
        }
    }

    #[test]
    fn any_path_gives_a_plain_file_name() {
        let stem = stem_for("source", "a/../<Ünï> \"x\".MD", Digest::of(b"identity"));
        assert!(stem.strip_prefix("source/").unwrap().bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-'));
    }
}
