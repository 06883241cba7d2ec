//! The digests and signatures that a token may use.

use der::asn1::ObjectIdentifier;
use der::{Any, Tagged};
use p384::ecdsa::signature::hazmat::PrehashVerifier;
use ring::digest;
use rustls_pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm, alg_id};
use x509_cert::spki::AlgorithmIdentifierOwned;

pub const SHA_256: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.1");
const SHA_384: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.2");
const SHA_512: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.3");
const RSA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.1");

pub type Signature = &'static dyn SignatureVerificationAlgorithm;

fn has_no_parameters(id: &AlgorithmIdentifierOwned) -> bool {
    id.parameters.as_ref().is_none_or(|parameters| parameters.tag() == der::Tag::Null && parameters.is_null())
}

/// `None` for any digest but SHA-256, SHA-384 and SHA-512.
pub fn digest_named(id: &AlgorithmIdentifierOwned) -> Option<&'static digest::Algorithm> {
    let known = [(SHA_256, &digest::SHA256), (SHA_384, &digest::SHA384), (SHA_512, &digest::SHA512)];
    known.into_iter().find(|(oid, _)| *oid == id.oid && has_no_parameters(id)).map(|(_, algorithm)| algorithm)
}

pub fn all_signatures() -> Vec<Signature> {
    let with_sha_512: [Signature; 2] = [&EcdsaSha512::P256, &EcdsaSha512::P384];
    [webpki::ALL_VERIFICATION_ALGS, &with_sha_512].concat()
}

/// Those that a signer may mean, one for each kind of key. Most signers say only "RSA", and name the digest apart.
pub fn signatures_named(id: &AlgorithmIdentifierOwned, digest: &AlgorithmIdentifierOwned) -> Vec<Signature> {
    let named = match (id.oid == RSA && has_no_parameters(id), digest.oid) {
        (true, SHA_256) => alg_id::RSA_PKCS1_SHA256.to_vec(),
        (true, SHA_384) => alg_id::RSA_PKCS1_SHA384.to_vec(),
        (true, SHA_512) => alg_id::RSA_PKCS1_SHA512.to_vec(),
        _ => Any::encode_from(id).map(|id| id.value().to_vec()).unwrap_or_default(),
    };
    all_signatures().into_iter().filter(|known| *known.signature_alg_id() == *named).collect()
}

/// Some authorities sign so, and `ring` does not offer it.
#[derive(Debug)]
enum EcdsaSha512 {
    P256,
    P384,
}

impl SignatureVerificationAlgorithm for EcdsaSha512 {
    fn verify_signature(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        let digest = digest::digest(&digest::SHA512, message);
        let verified = match self {
            Self::P256 => p256::ecdsa::VerifyingKey::from_sec1_bytes(key)
                .and_then(|key| key.verify_prehash(digest.as_ref(), &p256::ecdsa::Signature::from_der(signature)?)),
            Self::P384 => p384::ecdsa::VerifyingKey::from_sec1_bytes(key)
                .and_then(|key| key.verify_prehash(digest.as_ref(), &p384::ecdsa::Signature::from_der(signature)?)),
        };
        verified.map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        match self {
            Self::P256 => alg_id::ECDSA_P256,
            Self::P384 => alg_id::ECDSA_P384,
        }
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_SHA512
    }
}
