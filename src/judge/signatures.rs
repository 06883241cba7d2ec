//! Crediting each row to the key that signed the first commit that holds it.

use std::collections::BTreeMap;

use super::case::Case;
use super::model::StudyRow;
use crate::finding::{Code, Finding};
use crate::git::{ObjectId, Repo};
use crate::memo::Memo;
use crate::project::read_named;
use crate::text::listed;
use crate::trust::signatures::{Signature, SignatureStatus, Signers};
use crate::workspace::Workspace;

/// How many rows the disclosure names for each reason.
const NAMED: usize = 5;

pub struct Signatures {
    signers: Signers,
    /// About the file of signers.
    pub findings: Vec<Finding>,
    by_commit: Memo<ObjectId, Signature>,
    /// Rows have just been written, so it is no fault that they are not committed.
    pub awaits_commit: bool,
}

impl Signatures {
    /// `None` if the project names no signers.
    pub fn read(workspace: &Workspace) -> Option<Self> {
        let (signers, findings) = match read_named(&*workspace.source.files, workspace.settings.trust.signers.as_ref()?)
        {
            Ok(file) => Signers::parse(&file),
            Err(finding) => (Signers::default(), vec![finding]),
        };
        Some(Self { signers, findings, by_commit: Memo::default(), awaits_commit: false })
    }

    /// History does not say which of several first commits had the row from the other, so they have to agree.
    pub fn of_row(&self, case: &Case, first_commits: &[ObjectId]) -> Signature {
        let Ok(repo) = case.workspace.repos.own() else { return Signature::absent(SignatureStatus::Unshown) };
        if first_commits.is_empty() && !case.row_history.uncertain {
            return Signature::absent(SignatureStatus::Uncommitted);
        }
        if !repo.history().shows_order() || case.row_history.may_hide_earlier(repo.history(), case.index, first_commits)
        {
            return Signature::absent(SignatureStatus::Unshown);
        }
        let all: Vec<Signature> = first_commits.iter().map(|commit| self.of_commit(repo, *commit)).collect();
        match all.iter().min_by_key(|signature| signature.status) {
            None => Signature::absent(SignatureStatus::Uncommitted),
            Some(least) if least.signer.is_some() && all.iter().any(|other| other.signer != least.signer) => {
                Signature::absent(SignatureStatus::SeveralSigners)
            }
            Some(least) => least.clone(),
        }
    }

    fn of_commit(&self, repo: &Repo, commit: ObjectId) -> Signature {
        self.by_commit.get(&commit, || match repo.signed_commit(commit) {
            Some(signed) => Signature::of(&signed, &self.signers),
            None => Signature::absent(SignatureStatus::Unshown),
        })
    }

    /// One for all of a study's rows. It names no signer or key, so that an anonymous edition can show it.
    pub fn disclosure(&self, case: &Case, rows: &[StudyRow]) -> Option<Finding> {
        let mut by_reason: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for row in rows {
            if let Some(reason) = row.signature.as_ref().and_then(|signature| self.reason(signature.status)) {
                by_reason.entry(reason).or_default().push(row.line);
            }
        }
        let mut groups: Vec<_> = by_reason.into_iter().collect();
        groups.sort_by_key(|(_, lines)| lines[0]);
        let at = case.chain.span(groups.first()?.1[0]);
        let describe = |(reason, lines): &(&str, Vec<usize>)| {
            let numbers: Vec<String> = lines.iter().map(usize::to_string).collect();
            format!("{} {} ({reason})", if lines.len() == 1 { "row" } else { "rows" }, listed(&numbers, NAMED))
        };
        let rows = groups.iter().map(describe).collect::<Vec<_>>().join("; ");
        let message = format!("in `{}`, no listed signer is credited with {rows}", case.id);
        let hint = "commit rows with `git commit -S` and an SSH key that `[trust] signers` lists; \
                    a later signed commit does not count for an earlier row";
        Some(Finding::new(Code::UnsignedRow, &at, message, hint))
    }

    fn reason(&self, status: SignatureStatus) -> Option<&'static str> {
        Some(match status {
            SignatureStatus::Verified | SignatureStatus::Unshown => return None,
            SignatureStatus::Uncommitted if self.awaits_commit => return None,
            SignatureStatus::Uncommitted => "not committed yet",
            SignatureStatus::Bad => "first committed with a signature that does not verify",
            SignatureStatus::Unsigned => "first committed without a signature",
            SignatureStatus::UnlistedKey => "signed with a key that is not listed",
            SignatureStatus::KeyNotAllowed => "signed with a key that is not listed for git at that date",
            SignatureStatus::NotChecked => "signed in a way that is not checked",
            SignatureStatus::SeveralSigners => "first committed on parallel branches by different signers",
        })
    }
}
