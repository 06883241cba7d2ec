//! The project's list of signers, in the format of OpenSSH's `allowed_signers`.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use ssh_key::public::KeyData;

use super::line::Line;
use super::patterns::list_matches;
use super::{NAMESPACE, SignatureStatus};
use crate::finding::{Code, Finding, SourceFile, Span};

/// Each name of a key is tried against each of its lines, for every commit.
const LINES_FOR_A_KEY: usize = 32;
/// A file of some other kind is at fault on every line.
const FAULTS_TOLD: usize = 10;

#[derive(Debug, Default)]
pub struct Signers(FxHashMap<KeyData, Vec<Line>>);

impl Signers {
    /// A line that is at fault allows nobody, and the others stand.
    pub fn parse(file: &Arc<SourceFile>) -> (Self, Vec<Finding>) {
        let (mut signers, mut findings) = (Self::default(), Vec::new());
        for (text, number) in file.text.split('\n').zip(1..) {
            let added = Line::parse(text).and_then(|line| line.map_or(Ok(()), |line| signers.add(line)));
            if let Some(why) = added.err().filter(|_| findings.len() < FAULTS_TOLD) {
                let message = format!("line {number} of `{}` is no signer: {why}", file.name);
                let hint = "write a name without spaces, then the content of the key's .pub file: \
                            `ada@example.org ssh-ed25519 AAAA...`";
                findings.push(Finding::new(Code::Config, &Span::of_line(file, number), message, hint));
            }
        }
        (signers, findings)
    }

    fn add(&mut self, line: Line) -> Result<(), String> {
        if line.options.is_authority {
            return Ok(());
        }
        let lines = self.0.entry(line.key.clone()).or_default();
        if lines.len() == LINES_FOR_A_KEY {
            return Err(format!("its key is past the limit of {LINES_FOR_A_KEY} lines"));
        }
        lines.push(line);
        Ok(())
    }

    /// As git does, this takes the names on the key's first line for that time, and gives the first that may use the
    /// key for git.
    pub(super) fn name_of(&self, key: &KeyData, time: Option<i64>) -> Result<&str, SignatureStatus> {
        let lines = self.0.get(key).ok_or(SignatureStatus::UnlistedKey)?;
        let current = || lines.iter().filter(|line| line.options.cover(time));
        let is_for_git =
            |line: &&Line| line.options.namespaces.as_ref().is_none_or(|list| list_matches(list, NAMESPACE));
        let names = current().take(1).flat_map(|line| line.principals.split(','));
        let mut names = names.filter(|name| !name.is_empty() && !name.starts_with('!'));
        let name = names.find(|name| current().filter(is_for_git).any(|line| list_matches(&line.principals, name)));
        name.ok_or(SignatureStatus::KeyNotAllowed)
    }
}
