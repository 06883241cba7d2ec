//! The tokens in a project's ledger, and which row each is for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::removed::{self, Removed};
use super::{Authorities, Certificate, Invalid, Timestamp, Token, row_in_name};
use crate::finding::{Code, Finding, Span};
use crate::git::Digest;
use crate::ledger::{Chain, Ledger};
use crate::project::assets::{TOKENS, is_token};
use crate::workspace::Workspace;

pub(super) struct Stored {
    pub path: String,
    pub token: Result<Token, Invalid>,
}

/// Every token of a project, read and not yet verified.
pub struct Timestamps {
    authorities: Authorities,
    about_authorities: Vec<Finding>,
    /// By the hash of their row. A token that cannot be read, and whose name gives no row, is under `None`.
    stored: FxHashMap<Option<Digest>, Vec<Stored>>,
    removed: FxHashMap<Digest, Vec<Removed>>,
}

/// The paths of the tokens, sorted.
pub fn paths(workspace: &Workspace) -> impl Iterator<Item = String> {
    workspace.source.files.list(TOKENS).into_iter().filter(|path| is_token(path))
}

impl Timestamps {
    /// `reader` are the certificates of `--trust`.
    pub fn read(workspace: &Workspace, reader: &[Certificate]) -> Self {
        let (authorities, about_authorities) = Authorities::of_project(workspace);
        let all: Vec<Stored> = paths(workspace).map(|path| Stored::read(workspace, path)).collect();
        let removed = removed::by_row(workspace, &all);
        let mut stored: FxHashMap<_, Vec<Stored>> = FxHashMap::default();
        all.into_iter().for_each(|own| stored.entry(own.row()).or_default().push(own));
        Self { authorities: Authorities { reader: reader.to_vec(), ..authorities }, about_authorities, stored, removed }
    }

    /// A study's sound tokens, by row and then by time, and the findings about its others.
    pub fn of_study(&self, id: &str, chain: &Chain) -> (Vec<Timestamp>, Vec<Finding>) {
        let (mut timestamps, mut findings, mut met) = (Vec::new(), Vec::new(), FxHashSet::default());
        for link in &chain.links {
            for stored in self.stored.get(&Some(link.hash)).into_iter().flatten() {
                match stored.verified(&self.authorities, link.hash, link.line) {
                    Ok((statement, timestamp)) => timestamps.extend(met.insert(statement).then_some(timestamp)),
                    Err(invalid) => {
                        findings.push(stored.finding(&format!(" for row {} of `{id}`", link.line), &invalid))
                    }
                }
            }
            let (row, removed) = (format!("row {} of `{id}`", link.line), self.removed.get(&link.hash));
            findings.extend(removed.into_iter().flatten().map(|own| own.fault(&row).at(&chain.span(link.line))));
        }
        timestamps.sort_by_key(|timestamp| (timestamp.row, timestamp.time));
        (timestamps, findings)
    }

    /// About the files of certificates, and the tokens that are for no study's row.
    pub fn other_findings(&self, ledger: &Ledger) -> Vec<Finding> {
        let mut findings = self.about_authorities.clone();
        if self.stored.is_empty() && self.removed.is_empty() {
            return findings;
        }
        let rows: FxHashSet<Digest> =
            ledger.chains.iter().flat_map(|chain| &chain.links).map(|link| link.hash).collect();
        let lost = ledger.chains.iter().flat_map(Chain::corrections).flat_map(|(_, corrected)| &corrected.lost_rows);
        let owned_up: FxHashSet<Digest> = lost.map(|text| Digest::of(text.as_bytes())).collect();
        for (row, all) in self.stored.iter().filter(|(row, _)| row.is_none_or(|row| !rows.contains(&row))) {
            for stored in all {
                // A correction keeps a lost row's text, and its token still dates that.
                let invalid = match *row {
                    Some(row) if owned_up.contains(&row) => stored.verified(&self.authorities, row, 0).err(),
                    _ => Some(stored.imprint().map_or_else(|invalid| invalid, Invalid::NoSuchRow)),
                };
                findings.extend(invalid.map(|invalid| stored.finding("", &invalid)));
            }
        }
        let strays = self.removed.iter().filter(|(row, _)| !rows.contains(row)).flat_map(|(_, removed)| removed);
        findings.extend(strays.map(|own| own.fault("a row that the ledger does not have").at(&Span::of_name(TOKENS))));
        findings
    }
}

impl Stored {
    fn read(workspace: &Workspace, path: String) -> Self {
        let bytes = workspace.source.files.read(&path).map_err(Invalid::Unreadable);
        Self { token: bytes.and_then(|bytes| Token::parse(&bytes.unwrap_or_default())), path }
    }

    fn imprint(&self) -> Result<Digest, Invalid> {
        self.token.as_ref().map_err(Invalid::clone)?.row()
    }

    /// The name comes first, so that a file that is damaged, or swapped for another row's, is held against its study.
    fn row(&self) -> Option<Digest> {
        row_in_name(&self.path).or_else(|| self.imprint().ok())
    }

    /// With the digest of what it states, by which a copy is known.
    fn verified(&self, authorities: &Authorities, hash: Digest, row: usize) -> Result<(Digest, Timestamp), Invalid> {
        let token = self.token.as_ref().map_err(Invalid::clone)?;
        if token.row()? != hash {
            return Err(Invalid::OtherRow);
        }
        let witness = authorities.witness(token)?;
        Ok((token.statement, Timestamp { row, time: token.time, file: self.path.clone(), witness }))
    }

    fn finding(&self, for_row: &str, invalid: &Invalid) -> Finding {
        let hint =
            invalid.hint().unwrap_or("restore the file from git, or remove it and run `encyclo timestamp` again");
        Finding::new(Code::TimestampInvalid, &Span::of_name(&self.path), format!("the token{for_row} {invalid}"), hint)
    }
}
