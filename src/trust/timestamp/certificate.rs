//! Certificates, and the PEM files that hold them.

use std::time::Duration;

use cms::signed_data::SignerIdentifier;
use der::asn1::{BmpString, ObjectIdentifier};
use der::{Any, Decode, Tag, Tagged};
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use x509_cert::TbsCertificate;
use x509_cert::ext::pkix::{BasicConstraints, ExtendedKeyUsage, KeyUsage, SubjectKeyIdentifier};
use x509_cert::name::Name;

use crate::finding::{Code, Fault};
use crate::git::Digest;
use crate::text;

pub static TIME_STAMPING: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.3.8");
const COMMON_NAME: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.3");
const ORGANIZATION: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.10");
const LONGEST_TEXT: usize = 200;

#[derive(Clone, Debug)]
pub struct Certificate {
    pub(super) der: CertificateDer<'static>,
    fields: TbsCertificate,
}

impl Certificate {
    pub(super) fn parse(der: Vec<u8>) -> Option<Self> {
        Some(Self { fields: x509_cert::Certificate::from_der(&der).ok()?.tbs_certificate, der: der.into() })
    }

    /// Those of the PEM file `name`: at least one.
    pub fn all_in(name: &str, bytes: &[u8]) -> Result<Vec<Self>, Fault> {
        let refuse = |problem: &str, hint: &str| Fault::new(Code::Config, format!("`{name}` {problem}"), hint);
        if x509_cert::Certificate::from_der(bytes).is_ok() {
            let hint = "convert it: `openssl x509 -inform der -in FILE -out root.pem`";
            return Err(refuse("is a certificate in DER, and PEM is needed", hint));
        }
        // The words around a certificate may be in any encoding.
        let text = text::decode(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes));
        if text.contains("PRIVATE KEY-----") {
            return Err(refuse("holds a private key", "leave only certificates in it, since a proof publishes it"));
        }
        // Pasting indents lines, and `cat` joins files that do not end with a line break.
        let lines: String = text.lines().flat_map(|line| [line.trim().trim_start_matches('\u{feff}'), "\n"]).collect();
        let lines = lines.replace("----------BEGIN", "-----\n-----BEGIN");
        let all = CertificateDer::pem_slice_iter(lines.as_bytes()).map(|der| Self::parse(der.ok()?.to_vec()));
        match all.collect::<Option<Vec<Self>>>() {
            Some(all) if !all.is_empty() => Ok(all),
            Some(_) => Err(refuse("holds no certificate", "a PEM file has the line `-----BEGIN CERTIFICATE-----`")),
            None => Err(refuse("holds a certificate that cannot be read", "get the file again from the authority")),
        }
    }

    /// Whether it names itself as its issuer.
    pub fn is_root(&self) -> bool {
        self.fields.subject == self.fields.issuer
    }

    pub(super) fn fingerprint(&self) -> Digest {
        Digest::of(&self.der)
    }

    pub(super) fn name(&self) -> String {
        spelled(&self.fields.subject)
    }

    pub(super) fn issuer_name(&self) -> String {
        spelled(&self.fields.issuer)
    }

    pub(super) fn names_as_issuer(&self, other: &Self) -> bool {
        self.fields.issuer == other.fields.subject
    }

    /// `time` is counted from the start of 1970.
    pub(super) fn is_valid_at(&self, time: Duration) -> bool {
        let validity = &self.fields.validity;
        (validity.not_before.to_unix_duration()..=validity.not_after.to_unix_duration()).contains(&time)
    }

    pub(super) fn is_identified_by(&self, id: &SignerIdentifier) -> bool {
        match id {
            SignerIdentifier::IssuerAndSerialNumber(id) => {
                id.issuer == self.fields.issuer && id.serial_number == self.fields.serial_number
            }
            SignerIdentifier::SubjectKeyIdentifier(id) => {
                self.fields.get::<SubjectKeyIdentifier>().is_ok_and(|own| own.is_some_and(|(_, own)| own == *id))
            }
        }
    }

    /// Whether it may head a chain with `below` intermediates under it. Old roots have neither extension.
    pub(super) fn may_certify(&self, below: usize) -> bool {
        let is_authority = |(_, own): (bool, BasicConstraints)| {
            own.ca && own.path_len_constraint.is_none_or(|most| below <= usize::from(most))
        };
        let signs_certificates = |(_, usage): (bool, KeyUsage)| usage.key_cert_sign();
        self.fields.get().is_ok_and(|own| own.is_none_or(is_authority))
            && self.fields.get().is_ok_and(|usage| usage.is_none_or(signs_certificates))
    }

    /// RFC 3161 asks that time-stamping be its only purpose, and be marked as critical.
    pub(super) fn is_for_time_stamping(&self) -> bool {
        let is_sole = |(is_critical, usage): (bool, ExtendedKeyUsage)| is_critical && usage.0 == [TIME_STAMPING];
        let may_sign = |(_, usage): (bool, KeyUsage)| usage.digital_signature() || usage.non_repudiation();
        self.fields.get().is_ok_and(|usage| usage.is_some_and(is_sole))
            && self.fields.get().is_ok_and(|usage| usage.is_none_or(may_sign))
    }
}

/// The common name and the organisation, or else every part.
fn spelled(name: &Name) -> String {
    let parts = || name.0.iter().flat_map(|part| part.0.iter());
    let chief = [COMMON_NAME, ORGANIZATION].into_iter().flat_map(|oid| parts().filter(move |part| part.oid == oid));
    let mut texts: Vec<String> = chief.map(|part| text_of(&part.value)).collect();
    if texts.is_empty() {
        texts = parts().map(|part| text_of(&part.value)).collect();
    }
    texts.dedup();
    if texts.is_empty() { "no name".into() } else { one_line(&texts.join(", ")) }
}

fn text_of(value: &Any) -> String {
    match value.tag() {
        Tag::BmpString => value.decode_as::<BmpString>().map(|text| text.to_string()).unwrap_or_default(),
        Tag::TeletexString => value.value().iter().copied().map(char::from).collect(),
        _ => String::from_utf8_lossy(value.value()).into_owned(),
    }
}

/// A stranger's text, cut short, and with nothing that could start a line or reverse the words around it.
pub(super) fn one_line(text: &str) -> String {
    let shown = |c| if text::disturbs_line(c) { char::REPLACEMENT_CHARACTER } else { c };
    text.chars().take(LONGEST_TEXT).map(shown).collect()
}
