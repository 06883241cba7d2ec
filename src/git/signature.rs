//! A commit's signature, and the bytes that it signs.

use git2::{ObjectFormat, ObjectType};

use super::{ObjectId, Repo, object, store};

pub struct SignedCommit {
    /// With its armour. Empty if the commit is not signed.
    pub signature: Vec<u8>,
    /// The commit without its signatures.
    pub payload: Vec<u8>,
    /// The committer's date in seconds since 1970, unless it is malformed.
    pub time: Option<i64>,
}

impl SignedCommit {
    /// As git does, this takes the signature for the repository's own hash, and drops any for the other.
    fn parse(id: ObjectId, bytes: &[u8]) -> Self {
        let header: &[u8] = if store::format(id) == ObjectFormat::Sha256 { b"gpgsig-sha256 " } else { b"gpgsig " };
        let (mut signature, mut payload) = (Vec::new(), Vec::new());
        let (mut in_signature, mut in_other_signature) = (false, false);
        let mut lines = bytes.split_inclusive(|byte| *byte == b'\n').peekable();
        while let Some(line) = lines.next_if(|line| *line != b"\n") {
            let continued = line.strip_prefix(b" ");
            if continued.is_none() {
                in_signature = line.starts_with(header);
                in_other_signature = !in_signature && line.starts_with(b"gpgsig");
            }
            if in_signature {
                signature.extend(continued.unwrap_or_else(|| &line[header.len()..]));
            } else if !in_other_signature {
                payload.extend(line);
            }
        }
        payload.extend(lines.flatten());
        let time = Some(object::describe(id, &payload).date.timestamp()).filter(|time| *time > 0);
        Self { signature, payload, time }
    }
}

impl Repo {
    pub fn signed_commit(&self, commit: ObjectId) -> Option<SignedCommit> {
        self.store.read(commit, ObjectType::Commit, |bytes| SignedCommit::parse(commit, bytes)).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_header_for_the_repositorys_hash_is_its_signature() {
        let (head, message) = ("mergetag a\n gpgsig b\ncommitter C <c> 86400 +0900\n", "\ngpgsig in the message\n x\n");
        let bytes = format!("{head}gpgsig one\n \n 1\ngpgsig-sha256 two\n 2\n{message}");
        for (digits, signature) in [(40, "one\n\n1\n"), (64, "two\n2\n")] {
            let commit = SignedCommit::parse(ObjectId::parse(&"a".repeat(digits)).unwrap(), bytes.as_bytes());
            assert_eq!(commit.signature, signature.as_bytes());
            assert_eq!(commit.payload, format!("{head}{message}").as_bytes());
            assert_eq!(commit.time, Some(86400));
        }
    }
}
