//! The shapes of a reply, from RFC 3161, RFC 5652 and RFC 5035.
//!
//! The types of `x509-tsp` and `cms` refuse fractions of a second and repeated certificates, and sort the signed
//! attributes before they encode them again. These keep such parts as they were sent.

use cms::content_info::ContentInfo;
use cms::signed_data::{EncapsulatedContentInfo, SignerIdentifier};
use der::asn1::{BitString, Int, ObjectIdentifier, OctetString};
use der::{Any, Sequence};
use x509_cert::ext::Extension;
use x509_cert::spki::AlgorithmIdentifierOwned;
use x509_tsp::{MessageImprint, TspVersion};

pub const SIGNED_DATA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.7.2");
pub const TST_INFO: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.16.1.4");
pub const CONTENT_TYPE: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.3");
pub const MESSAGE_DIGEST: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.4");
pub const SIGNING_CERTIFICATE: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.16.2.12");
pub const SIGNING_CERTIFICATE_V2: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.16.2.47");

#[derive(Sequence)]
pub struct Reply {
    pub status: Status,
    pub token: Option<ContentInfo>,
}

#[derive(Default, Sequence)]
pub struct Status {
    pub code: u8,
    pub texts: Option<Vec<String>>,
    pub failures: Option<BitString>,
}

#[derive(Sequence)]
pub struct SignedData {
    pub version: u8,
    pub digest_algorithms: Any,
    pub content: EncapsulatedContentInfo,
    #[asn1(context_specific = "0", tag_mode = "IMPLICIT", optional = "true")]
    pub certificates: Option<Vec<Any>>,
    #[asn1(context_specific = "1", tag_mode = "IMPLICIT", optional = "true")]
    pub revocations: Option<Vec<Any>>,
    pub signers: Any,
}

#[derive(Sequence)]
pub struct SignerInfo {
    pub version: u8,
    pub id: SignerIdentifier,
    pub digest_algorithm: AlgorithmIdentifierOwned,
    #[asn1(context_specific = "0", tag_mode = "IMPLICIT", optional = "true")]
    pub signed_attributes: Option<Vec<Attribute>>,
    pub signature_algorithm: AlgorithmIdentifierOwned,
    pub signature: OctetString,
    #[asn1(context_specific = "1", tag_mode = "IMPLICIT", optional = "true")]
    pub unsigned_attributes: Option<Vec<Any>>,
}

#[derive(Sequence)]
pub struct Attribute {
    pub kind: ObjectIdentifier,
    pub values: Any,
}

#[derive(Sequence)]
pub struct TstInfo {
    pub version: TspVersion,
    pub policy: Any,
    pub imprint: MessageImprint,
    pub serial_number: Int,
    pub time: Any,
    pub accuracy: Option<Vec<Any>>,
    pub ordering: Option<bool>,
    pub nonce: Option<Int>,
    #[asn1(context_specific = "0", tag_mode = "EXPLICIT", optional = "true")]
    pub authority: Option<Any>,
    #[asn1(context_specific = "1", tag_mode = "IMPLICIT", optional = "true")]
    pub extensions: Option<Vec<Extension>>,
}

/// Either version of the attribute. The signer's certificate is the first.
#[derive(Sequence)]
pub struct SigningCertificate {
    pub certificates: Vec<CertificateId>,
    pub policies: Option<Vec<Any>>,
}

#[derive(Sequence)]
pub struct CertificateId {
    /// Only in version 2.
    pub algorithm: Option<AlgorithmIdentifierOwned>,
    pub hash: OctetString,
    pub issuer_and_serial: Option<Vec<Any>>,
}
