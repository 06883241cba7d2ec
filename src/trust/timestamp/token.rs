//! One token: what it says, and whether its authority signed that.

use chrono::{DateTime, NaiveDateTime, Utc};
use cms::content_info::ContentInfo;
use der::asn1::{Int, ObjectIdentifier, OctetString};
use der::{Any, Decode, DecodeOwned, Encode, Tag, Tagged};
use ring::digest;
use webpki::EndEntityCert;
use x509_tsp::MessageImprint;

use super::algorithms::{digest_named, signatures_named};
use super::asn1::{self, Attribute, Reply, SignedData, SignerInfo, SigningCertificate, Status, TstInfo};
use super::certificate::{Certificate, one_line};
use super::{Invalid, MOST_BYTES};
use crate::git::Digest;

/// A token whose content is what its signed attributes describe. Who signed those is not checked yet.
pub struct Token {
    pub time: DateTime<Utc>,
    pub(super) imprint: MessageImprint,
    pub(super) nonce: Option<Int>,
    /// Of the signed attributes, which give the content and its signer. Copies that differ only in what is not signed
    /// have the same, and the same content from another signer does not.
    pub(super) statement: Digest,
    /// Those that came with it. None of them is trusted for that.
    pub(super) certificates: Vec<Certificate>,
    signer: SignerInfo,
}

impl From<der::Error> for Invalid {
    fn from(_: der::Error) -> Self {
        Self::Malformed
    }
}

/// A reply as it is, or a bare token inside the reply that grants it, which is what `openssl ts -verify` reads.
pub fn as_reply(bytes: Vec<u8>) -> Vec<u8> {
    let wrapped = ContentInfo::from_der(&bytes).map(|token| Reply { status: Status::default(), token: Some(token) });
    wrapped.and_then(|reply| reply.to_der()).unwrap_or(bytes)
}

impl Token {
    pub fn parse(reply: &[u8]) -> Result<Self, Invalid> {
        if reply.len() > MOST_BYTES {
            return Err(Invalid::TooLarge);
        }
        let signed = signed_data(Reply::from_der(reply)?)?;
        let content = signed.content.econtent.ok_or(Invalid::Malformed)?.decode_as::<OctetString>()?;
        let signer: SignerInfo = sole_member(&signed.signers).map_err(|_| Invalid::NotOneSigner)?;
        let algorithm = digest_named(&signer.digest_algorithm).ok_or(Invalid::Algorithm)?;
        let listed = Any::new(Tag::Sequence, signed.digest_algorithms.value())?.decode_as::<Vec<_>>()?;
        let is_listed =
            signed.digest_algorithms.tag() == Tag::Set && listed.iter().any(|id| digest_named(id) == Some(algorithm));
        if !is_listed || !matches!(signer.version, 1 | 3) {
            return Err(Invalid::Malformed);
        }
        let signed_digest: Option<OctetString> = attribute(&signer, asn1::MESSAGE_DIGEST)?;
        if attribute(&signer, asn1::CONTENT_TYPE)? != Some(asn1::TST_INFO)
            || signed_digest.is_none_or(|own| own.as_bytes() != digest::digest(algorithm, content.as_bytes()).as_ref())
        {
            return Err(Invalid::Altered);
        }
        let info = TstInfo::from_der(content.as_bytes())?;
        if info.extensions.iter().flatten().any(|extension| extension.critical) {
            return Err(Invalid::CriticalExtension);
        }
        // The other members of the set are attribute certificates, which no chain uses.
        let certificates = signed.certificates.iter().flatten().filter(|member| member.tag() == Tag::Sequence);
        Ok(Self {
            time: time(&info.time).ok_or(Invalid::Malformed)?,
            imprint: info.imprint,
            nonce: info.nonce,
            statement: Digest::of(&signed_message(&signer)?),
            certificates: certificates.filter_map(|member| Certificate::parse(member.to_der().ok()?)).collect(),
            signer,
        })
    }

    /// The hash of the row that it is for.
    pub fn row(&self) -> Result<Digest, Invalid> {
        let is_sha_256 = digest_named(&self.imprint.hash_algorithm) == Some(&digest::SHA256);
        Digest::from_bytes(self.imprint.hashed_message.as_bytes()).filter(|_| is_sha_256).ok_or(Invalid::Imprint)
    }

    /// The certificate that signed it, from among its own and `others`.
    pub(super) fn signer<'a>(&'a self, others: &[&'a Certificate]) -> Result<&'a Certificate, Invalid> {
        let hashes = self.hashes_of_signer()?;
        let is_named = |certificate: &&Certificate| {
            certificate.is_identified_by(&self.signer.id)
                && hashes.iter().all(|(kind, hash)| digest::digest(kind, &certificate.der).as_ref() == hash.as_bytes())
        };
        let certificate = self.certificates.iter().chain(others.iter().copied()).find(is_named);
        let certificate = certificate.ok_or(Invalid::NoCertificate)?;
        self.check_signature(certificate)?;
        if certificate.is_for_time_stamping() { Ok(certificate) } else { Err(Invalid::Purpose) }
    }

    /// The hashes by which the signed attributes name the signer's certificate: at least one.
    fn hashes_of_signer(&self) -> Result<Vec<(&'static digest::Algorithm, OctetString)>, Invalid> {
        // SHA-1 only picks a certificate here. The signature and the chain do not rest on it.
        let versions = [
            (asn1::SIGNING_CERTIFICATE, &digest::SHA1_FOR_LEGACY_USE_ONLY),
            (asn1::SIGNING_CERTIFICATE_V2, &digest::SHA256),
        ];
        let mut hashes = Vec::new();
        for (kind, by_default) in versions {
            let Some(named) = attribute::<SigningCertificate>(&self.signer, kind)? else { continue };
            let first = named.certificates.into_iter().next().ok_or(Invalid::Malformed)?;
            let algorithm = first.algorithm.as_ref().map_or(Some(by_default), digest_named);
            hashes.push((algorithm.ok_or(Invalid::Algorithm)?, first.hash));
        }
        if hashes.is_empty() { Err(Invalid::UnnamedSigner) } else { Ok(hashes) }
    }

    fn check_signature(&self, certificate: &Certificate) -> Result<(), Invalid> {
        let SignerInfo { signature_algorithm, digest_algorithm, signature, .. } = &self.signer;
        let message = signed_message(&self.signer)?;
        let key = EndEntityCert::try_from(&certificate.der).map_err(|error| Invalid::Chain(error.to_string()))?;
        let mut fault = Invalid::Algorithm;
        for algorithm in signatures_named(signature_algorithm, digest_algorithm) {
            match key.verify_signature(algorithm, &message, signature.as_bytes()) {
                Ok(()) => return Ok(()),
                Err(webpki::Error::InvalidSignatureForPublicKey) => fault = Invalid::Signature,
                Err(_) => {}
            }
        }
        Err(fault)
    }
}

fn signed_data(Reply { status, token }: Reply) -> Result<SignedData, Invalid> {
    const GRANTED_WITH_CHANGES: u8 = 1;
    if status.code > GRANTED_WITH_CHANGES {
        let words = status.texts.map(|texts| format!(": {}", one_line(&texts.join(" ")))).unwrap_or_default();
        return Err(Invalid::NotGranted(format!("status {}{words}", status.code)));
    }
    let token = token.filter(|token| token.content_type == asn1::SIGNED_DATA).ok_or(Invalid::Malformed)?;
    let signed: SignedData = token.content.decode_as()?;
    let is_token = (3..=5).contains(&signed.version) && signed.content.econtent_type == asn1::TST_INFO;
    if is_token { Ok(signed) } else { Err(Invalid::Malformed) }
}

/// The bytes that the signature is of.
fn signed_message(signer: &SignerInfo) -> Result<Vec<u8>, Invalid> {
    let attributes = Any::encode_from(signer.signed_attributes.as_ref().ok_or(Invalid::Malformed)?)?;
    Ok(Any::new(Tag::Set, attributes.value())?.to_der()?)
}

fn sole_member<T: DecodeOwned>(set: &Any) -> der::Result<T> {
    set.tag().assert_eq(Tag::Set)?;
    T::from_der(set.value())
}

/// A signed attribute. It may be there only once, with one value.
fn attribute<T: DecodeOwned>(signer: &SignerInfo, kind: ObjectIdentifier) -> Result<Option<T>, Invalid> {
    let all = signer.signed_attributes.iter().flatten();
    match all.filter(|attribute| attribute.kind == kind).collect::<Vec<&Attribute>>()[..] {
        [] => Ok(None),
        [attribute] => Ok(Some(sole_member(&attribute.values)?)),
        _ => Err(Invalid::Malformed),
    }
}

fn time(value: &Any) -> Option<DateTime<Utc>> {
    let text = str::from_utf8(value.value()).ok().filter(|_| value.tag() == Tag::GeneralizedTime)?;
    Some(NaiveDateTime::parse_from_str(text, "%Y%m%d%H%M%S%.fZ").ok()?.and_utc())
}
