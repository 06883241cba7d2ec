//! Reads a file of entries in pieces, on all cores, with the result that reading it whole would give.
//!
//! Pieces start at `[[entry]]` lines. A cut inside a string or a list leaves the piece before it
//! unfinished, so if every piece parses then every cut was at a real header. If one does not, or
//! sets anything but entries, the file is read whole.

use std::ops::Range;
use std::sync::Arc;

use memchr::memmem;
use rayon::prelude::*;

use super::entry;
use crate::finding::{Finding, SourceFile};
use crate::project::document::{Document, Table};
use crate::project::entry::EntrySpec;
use crate::project::keys::{self, Keys};
use crate::project::settings::RepoSpec;

/// Small enough that a piece's tokens stay in the processor's cache.
const PIECE_BYTES: usize = 16 << 10;
const HEADER: &str = "\n[[entry]]";

pub struct Parts<T> {
    /// What the file says besides its entries.
    pub head: T,
    pub entries: Vec<EntrySpec>,
    pub findings: Vec<Finding>,
}

/// Fails only if the file is not TOML. `read_head` also gives the repositories that entries may name.
pub fn read<T>(
    source: &Arc<SourceFile>,
    keys: &'static Keys,
    read_head: impl Fn(&Table) -> (Vec<RepoSpec>, T),
) -> Result<Parts<T>, Vec<Finding>> {
    let read_document = |document: Document| {
        let root = document.root(keys);
        let (repos, head) = read_head(&root);
        let entries = entries(&root, &repos);
        (repos, Parts { head, entries, findings: document.into_findings() })
    };
    let cuts = cuts(&source.text);
    let in_pieces = || {
        // The settings outlive the entries as typed, so they point into a copy that lets the rest of the text go.
        let end = *cuts.first()?;
        let top = SourceFile::new(&source.name, &source.text[..end]);
        let (repos, mut parts) = read_document(head(&top, end)?);
        let pieces = cuts.par_windows(2).with_max_len(1).map(|ends| piece(source, ends[0]..ends[1], &repos));
        let pieces = pieces.collect::<Option<Vec<_>>>()?;
        parts.entries.reserve_exact(pieces.iter().map(|piece| piece.entries.len()).sum());
        for piece in pieces {
            parts.entries.extend(piece.entries);
            parts.findings.extend(piece.findings);
        }
        Some(parts)
    };
    in_pieces().map_or_else(|| Document::parse(source).map(|whole| read_document(whole).1), Ok)
}

/// What stands before the first entry, if no later line can be a header of `[site]` or `[repos]`.
pub fn settings_part(source: &Arc<SourceFile>) -> Option<Document<'_>> {
    let first = next_header(&source.text, 0)?;
    let may_set = |line: &str| {
        let name = line.trim_start().strip_prefix('[').map(|name| name.trim_start_matches(['[', ' ', '\t']));
        name.is_some_and(|name| ["site", "repos", "trust", "\"", "'"].iter().any(|start| name.starts_with(start)))
    };
    if source.text[first..].lines().any(may_set) { None } else { head(source, first) }
}

fn next_header(text: &str, from: usize) -> Option<usize> {
    memmem::find(text.as_bytes().get(from..)?, HEADER.as_bytes()).map(|at| from + at + 1)
}

/// Where each piece starts, and where the last one ends.
fn cuts(text: &str) -> Vec<usize> {
    let starts = std::iter::successors(next_header(text, 0), |start| next_header(text, start + PIECE_BYTES));
    starts.chain([text.len()]).collect()
}

/// The stretch before `end`, if further `[[entry]]` headers may follow it.
fn head(source: &Arc<SourceFile>, end: usize) -> Option<Document<'_>> {
    let document = Document::parse_part(source, 0..end)?;
    let open_list = source.text.starts_with(&HEADER[1..]) || document.top_keys().all(|key| key != "entry");
    open_list.then_some(document)
}

fn piece(source: &Arc<SourceFile>, range: Range<usize>, repos: &[RepoSpec]) -> Option<Parts<()>> {
    let document = Document::parse_part(source, range).filter(|document| document.top_keys().eq(["entry"]))?;
    let entries = entries(&document.root(&keys::INCLUDED), repos);
    Some(Parts { head: (), entries, findings: document.into_findings() })
}

fn entries(root: &Table, repos: &[RepoSpec]) -> Vec<EntrySpec> {
    root.each("entry", &keys::ENTRY, |table| entry::read(table, repos))
}
