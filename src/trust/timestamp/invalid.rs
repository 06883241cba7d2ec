//! Why a token is not accepted, in words.

use std::fmt;

use super::MOST_BYTES;
use crate::git::Digest;

/// It prints as the rest of a sentence that starts with the token's name.
#[derive(Clone, Debug, PartialEq)]
pub enum Invalid {
    Unreadable(String),
    TooLarge,
    Malformed,
    NotGranted(String),
    NotOneSigner,
    CriticalExtension,
    Algorithm,
    Altered,
    Signature,
    UnnamedSigner,
    NoCertificate,
    Purpose,
    Issuer,
    Expired,
    /// The fingerprint is known only if the root came with the token.
    UnknownRoot {
        authority: String,
        root: String,
        fingerprint: Option<Digest>,
    },
    Chain(String),
    Imprint,
    OtherRow,
    NoSuchRow(Digest),
    Nonce,
}

impl Invalid {
    /// What to do, where that does not depend on how the token came.
    pub fn hint(&self) -> Option<&'static str> {
        match self {
            Self::UnknownRoot { .. } => Some(
                "if you trust it, get the root's certificate from the authority itself, save it in the project as \
                 root.pem, and add it to entries.toml: `[trust]`, then `authorities = [\"root.pem\"]`",
            ),
            Self::NoCertificate => {
                Some("add the authority's own certificate to a file that `authorities` names under `[trust]`")
            }
            Self::NoSuchRow(_) => {
                Some("put the row back, or remove the token; a committed token's removal is disclosed")
            }
            _ => None,
        }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unreadable(why) => return write!(f, "cannot be checked: {why}"),
            Self::TooLarge => return write!(f, "is too large: the limit for a token is {} KiB", MOST_BYTES >> 10),
            Self::NotGranted(status) => return write!(f, "is a refusal by the authority, with {status}"),
            Self::Chain(why) => return write!(f, "has a chain of certificates that cannot be accepted ({why})"),
            Self::NoSuchRow(hash) => return write!(f, "is for a row that the ledger does not have, {hash}"),
            Self::UnknownRoot { authority, root, fingerprint } => {
                write!(f, "is signed by “{authority}”, and chains to no named root: it needs the root “{root}”")?;
                return match fingerprint {
                    Some(fingerprint) => write!(f, ", with the SHA-256 fingerprint {fingerprint}"),
                    None => f.write_str(", which did not come with it"),
                };
            }
            Self::Malformed => "is not an RFC 3161 reply, or is damaged",
            Self::NotOneSigner => "does not have exactly one signer, or is damaged",
            Self::CriticalExtension => "has a critical extension that is not understood",
            Self::Algorithm => {
                "uses an algorithm that is not accepted; those that are include RSA, P-256 and P-384 with SHA-256, \
                 SHA-384 or SHA-512"
            }
            Self::Altered => "was altered: its content is not what its signature covers",
            Self::Signature => "has a signature that does not verify",
            Self::UnnamedSigner => "does not name its certificate among its signed attributes",
            Self::NoCertificate => "does not come with the certificate that it names as its signer",
            Self::Purpose => "is signed with a certificate whose sole and critical purpose is not time-stamping",
            Self::Issuer => "has a chain in which a certificate was issued by one that may not issue it",
            Self::Expired => "rests on a certificate that had expired, or was not valid yet, at the token's time",
            Self::Imprint => "has an imprint that is not a SHA-256, as a row's hash is",
            Self::OtherRow => "is for something else: its imprint is not the hash of this row",
            Self::Nonce => "does not answer this request: its nonce is another",
        })
    }
}
