//! What is sent to an authority: a row's hash, and a random number that the reply has to repeat.

use der::asn1::{Int, OctetString};
use der::{Any, Decode, Encode};
use ring::rand::{SystemRandom, generate};
use x509_cert::spki::AlgorithmIdentifier;
use x509_tsp::{MessageImprint, TimeStampReq, TspVersion};

use super::algorithms::SHA_256;
use super::{Invalid, Token};
use crate::git::Digest;

pub struct Request(TimeStampReq);

impl Request {
    /// `None` if the system gives no random numbers.
    pub fn new(row: Digest) -> Option<Self> {
        let mut nonce: [u8; 8] = generate(&SystemRandom::new()).ok()?.expose();
        // DER wants a positive number with no leading zero.
        nonce[0] = (nonce[0] & 0x3f) | 0x40;
        Some(Self(TimeStampReq {
            version: TspVersion::V1,
            message_imprint: MessageImprint {
                hash_algorithm: AlgorithmIdentifier { oid: SHA_256, parameters: Some(Any::null()) },
                hashed_message: OctetString::new(row.as_bytes()).ok()?,
            },
            req_policy: None,
            nonce: Some(Int::new(&nonce).ok()?),
            cert_req: true,
            extensions: None,
        }))
    }

    pub fn parse(bytes: &[u8]) -> Option<Self> {
        TimeStampReq::from_der(bytes).ok().map(Self)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_der().expect("a request is far below the limits of DER")
    }

    pub fn check_answer(&self, token: &Token) -> Result<(), Invalid> {
        if token.imprint.hashed_message != self.0.message_imprint.hashed_message {
            return Err(Invalid::OtherRow);
        }
        if token.nonce == self.0.nonce { Ok(()) } else { Err(Invalid::Nonce) }
    }
}
