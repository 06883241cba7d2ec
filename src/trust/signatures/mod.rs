//! Who signed a commit, by the project's list of signers. It answers as `git verify-commit` does, and runs no program.

mod line;
mod patterns;
mod signers;
#[cfg(test)]
mod tests;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ssh_key::encoding::{Decode, Decoder};
use ssh_key::public::KeyData;
use ssh_key::{Algorithm, HashAlg, PublicKey, SshSig};

pub use signers::Signers;

use crate::git::SignedCommit;

/// What git signs for, so that a signature of a file or a mail cannot pass for a commit's.
const NAMESPACE: &str = "git";
/// OpenSSH takes no smaller RSA key, and the library no larger one.
const RSA_BITS: std::ops::RangeInclusive<u32> = 1024..=8192;

/// What is known of who signed a row. Of several first commits, the one with the least status counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SignatureStatus {
    Bad,
    Unsigned,
    UnlistedKey,
    /// The list has the key, but not for git or not at the commit's date.
    KeyNotAllowed,
    NotChecked,
    SeveralSigners,
    Uncommitted,
    /// The history at hand does not show which commit came first.
    Unshown,
    Verified,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[derive(strum::Display, strum::IntoStaticStr)]
#[serde(into = "&str")]
#[strum(serialize_all = "kebab-case")]
pub enum SignatureFormat {
    #[strum(serialize = "SSH")]
    Ssh,
    #[strum(serialize = "SSH certificate")]
    SshCertificate,
    #[strum(serialize = "OpenPGP")]
    OpenPgp,
    #[strum(serialize = "X.509")]
    X509,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Signature {
    /// The name that the list gives the key. Only a verified signature has one.
    pub signer: Option<String>,
    pub status: SignatureStatus,
    pub format: Option<SignatureFormat>,
    /// The fingerprint of a key that is shown to have signed, whether it is listed or not.
    pub key: Option<String>,
}

impl Signature {
    pub fn absent(status: SignatureStatus) -> Self {
        Self { signer: None, status, format: None, key: None }
    }

    fn uncredited(status: SignatureStatus, format: SignatureFormat) -> Self {
        Self { format: Some(format), ..Self::absent(status) }
    }

    pub fn of(commit: &SignedCommit, signers: &Signers) -> Self {
        let armoured = String::from_utf8_lossy(&commit.signature);
        let format = match armoured.lines().next().map(str::trim_end) {
            None => return Self::absent(SignatureStatus::Unsigned),
            Some("-----BEGIN SSH SIGNATURE-----") => return Self::of_ssh(&armoured, commit, signers),
            Some("-----BEGIN PGP SIGNATURE-----" | "-----BEGIN PGP MESSAGE-----") => SignatureFormat::OpenPgp,
            Some("-----BEGIN SIGNED MESSAGE-----") => SignatureFormat::X509,
            Some(_) => SignatureFormat::Unknown,
        };
        Self::uncredited(SignatureStatus::NotChecked, format)
    }

    fn of_ssh(armoured: &str, commit: &SignedCommit, signers: &Signers) -> Self {
        let bad = Self::uncredited(SignatureStatus::Bad, SignatureFormat::Ssh);
        let Some(signature) = decode(armoured) else { return bad };
        let key = signature.public_key();
        if !can_check(&signature) {
            let format = if key.is_certificate() { SignatureFormat::SshCertificate } else { SignatureFormat::Ssh };
            return Self::uncredited(SignatureStatus::NotChecked, format);
        }
        if PublicKey::from(key.clone()).verify(NAMESPACE, &commit.payload, &signature).is_err() {
            return bad;
        }
        let signer = signers.name_of(key, commit.time);
        Self {
            status: signer.err().unwrap_or(SignatureStatus::Verified),
            signer: signer.ok().map(str::to_owned),
            format: Some(SignatureFormat::Ssh),
            key: Some(key.fingerprint(HashAlg::Sha256).to_string()),
        }
    }
}

/// Signing programs break their lines at different widths, and OpenSSH takes any.
fn decode(armoured: &str) -> Option<SshSig> {
    let (body, _) = armoured.split_once('\n')?.1.split_once("\n-----END SSH SIGNATURE-----")?;
    let bytes = STANDARD.decode(body.split_ascii_whitespace().collect::<String>()).ok()?;
    let mut decoder = Decoder::from_bytes(&bytes).ok()?;
    let signature = SshSig::decode(&mut decoder).ok()?;
    decoder.finish(signature).ok()
}

/// The library fails alike for a bad signature and for one that it cannot check, and only the first may be called bad.
fn can_check(signature: &SshSig) -> bool {
    match signature.public_key() {
        KeyData::Rsa(key) => {
            RSA_BITS.contains(&key.key_size()) && signature.algorithm() != Algorithm::Rsa { hash: None }
        }
        KeyData::Ed25519(_) | KeyData::Ecdsa(_) | KeyData::SkEd25519(_) | KeyData::SkEcdsaSha2NistP256(_) => true,
        _ => false,
    }
}
