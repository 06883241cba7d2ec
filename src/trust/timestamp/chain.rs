//! From a token's signer to a root that someone has named, at the token's own time.

use std::time::Duration;

use rustls_pki_types::{CertificateDer, TrustAnchor, UnixTime};
use webpki::{Cert, EndEntityCert, Error, KeyUsage, VerifiedPath};

use super::algorithms::all_signatures;
use super::certificate::{Certificate, TIME_STAMPING};
use super::token::Token;
use super::{Invalid, Trust};
use crate::finding::{Code, Fault, Finding, Typed};
use crate::workspace::Workspace;

/// The certificates that were named. The roots among them are trusted, and the rest only fill gaps in a chain.
#[derive(Default)]
pub struct Authorities {
    pub project: Vec<Certificate>,
    pub reader: Vec<Certificate>,
}

/// Who vouches for a token.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    /// The name in the signer's certificate. Like the root's, it is a stranger's text.
    pub authority: String,
    pub root: String,
    /// The SHA-256 of the root's certificate, in hex.
    pub fingerprint: String,
    pub trust: Trust,
}

impl Authorities {
    /// Those of `[trust]`, and the faults in their files.
    pub fn of_project(workspace: &Workspace) -> (Self, Vec<Finding>) {
        let read = |path: &Typed| {
            let refuse =
                |why| Fault::new(Code::Config, why, "name a file of the project, from the folder of entries.toml");
            let bytes = workspace.source.files.read(path).map_err(refuse)?;
            Certificate::all_in(path, &bytes.ok_or_else(|| refuse(format!("there is no file `{}`", path.value)))?)
        };
        let (mut project, mut findings) = (Vec::new(), Vec::new());
        for path in &workspace.settings.trust.authorities {
            match read(path) {
                Ok(certificates) => project.extend(certificates),
                Err(fault) => findings.push(fault.at(&path.at)),
            }
        }
        (Self { project, reader: Vec::new() }, findings)
    }

    /// Checks the token's signature and its chain. The reader's roots are tried first.
    pub fn witness(&self, token: &Token) -> Result<Witness, Invalid> {
        let named: Vec<&Certificate> = self.project.iter().chain(&self.reader).collect();
        let signer = token.signer(&named)?;
        let at_hand: Vec<&Certificate> = token.certificates.iter().chain(named).collect();
        let time = Duration::from_secs(token.time.timestamp().try_into().map_err(|_| Invalid::Expired)?);
        let witness = |certificates: &[Certificate], trust| {
            let root = root_of(signer, &at_hand, certificates, time)?;
            Ok(Witness {
                authority: signer.name(),
                root: root.name(),
                fingerprint: root.fingerprint().to_string(),
                trust,
            })
        };
        witness(&self.reader, Trust::Reader).or_else(|_: Invalid| witness(&self.project, Trust::Project))
    }
}

fn root_of<'a>(
    signer: &Certificate,
    at_hand: &[&Certificate],
    named: &'a [Certificate],
    time: Duration,
) -> Result<&'a Certificate, Invalid> {
    let roots = named.iter().filter(|certificate| certificate.is_root());
    if let Some(itself) = roots.clone().find(|root| root.der == signer.der) {
        return if itself.is_valid_at(time) { Ok(itself) } else { Err(Invalid::Expired) };
    }
    let (roots, anchors): (Vec<&Certificate>, Vec<TrustAnchor>) =
        roots.filter_map(|root| Some((root, webpki::anchor_from_trusted_cert(&root.der).ok()?))).unzip();
    // The library takes a root for only a name and a key, and reads no key usage, so the rest is checked here.
    let valid_root = |path: &VerifiedPath| {
        let may_certify = |(below, middle): (usize, &Cert)| {
            at_hand.iter().any(|own| own.der == middle.der() && own.may_certify(below))
        };
        if !path.intermediate_certificates().enumerate().all(may_certify) {
            return Err(Error::EndEntityUsedAsCa);
        }
        let below = path.intermediate_certificates().count();
        let same = roots.iter().zip(&anchors).filter(|(_, anchor)| *anchor == path.anchor());
        let mut current = same.map(|(root, _)| *root).filter(|root| root.is_valid_at(time)).peekable();
        current.peek().ok_or(Error::InvalidCertValidity)?;
        current.find(|root| root.may_certify(below)).ok_or(Error::EndEntityUsedAsCa)
    };
    let between: Vec<CertificateDer> =
        at_hand.iter().filter(|own| !own.is_root()).map(|own| CertificateDer::from(&own.der[..])).collect();
    let end = EndEntityCert::try_from(&signer.der).map_err(|error| Invalid::Chain(error.to_string()))?;
    let (now, usage) = (UnixTime::since_unix_epoch(time), KeyUsage::required_if_present(TIME_STAMPING.as_bytes()));
    let accept = |path: &VerifiedPath| valid_root(path).map(drop);
    let path = end.verify_for_usage(&all_signatures(), &anchors, &between, now, usage, None, Some(&accept));
    path.and_then(|path| valid_root(&path)).map_err(|error| match error {
        Error::CertExpired { .. } | Error::CertNotValidYet { .. } | Error::InvalidCertValidity => Invalid::Expired,
        Error::EndEntityUsedAsCa | Error::PathLenConstraintViolated => Invalid::Issuer,
        Error::RequiredEkuNotFoundContext(_) => Invalid::Purpose,
        Error::UnsupportedSignatureAlgorithmContext(_) => Invalid::Algorithm,
        // The last two come from a root that has the right name and another key.
        Error::UnknownIssuer
        | Error::InvalidSignatureForPublicKey
        | Error::UnsupportedSignatureAlgorithmForPublicKeyContext(_) => unknown_root(signer, at_hand, named),
        _ if signer.is_root() => unknown_root(signer, at_hand, named),
        other => Invalid::Chain(other.to_string()),
    })
}

/// Follows the issuers' names as far as the certificates at hand go.
fn unknown_root(signer: &Certificate, at_hand: &[&Certificate], named: &[Certificate]) -> Invalid {
    const LONGEST_CHAIN: usize = 10;
    let is_refuted = |other: &Certificate| other.is_root() && named.iter().any(|own| own.der == other.der);
    let mut top = signer;
    for _ in 0..LONGEST_CHAIN {
        let issuer = at_hand.iter().find(|other| !top.is_root() && top.names_as_issuer(other) && !is_refuted(other));
        top = issuer.copied().unwrap_or(top);
    }
    let fingerprint = top.is_root().then(|| top.fingerprint());
    Invalid::UnknownRoot { authority: signer.name(), root: top.issuer_name(), fingerprint }
}
