//! The two kinds of hash: git's object ids, and SHA-256 digests of rows and evidence.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};

/// The id of a commit, tree or blob, in either of git's hash functions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId {
    bytes: [u8; 32],
    len: u8,
}

impl ObjectId {
    pub(super) fn from_bytes(raw: &[u8]) -> Option<Self> {
        let mut bytes = [0; 32];
        matches!(raw.len(), 20 | 32).then(|| {
            bytes[..raw.len()].copy_from_slice(raw);
            Self { bytes, len: raw.len() as u8 }
        })
    }

    /// Reads a full id.
    pub fn parse(hex: &str) -> Option<Self> {
        let bytes = from_hex(hex)?;
        Self::from_bytes(&bytes[..hex.len() / 2])
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }

    /// The first seven digits, as git shows them.
    pub fn short(&self) -> String {
        let digit = |at: usize| char::from(DIGITS[usize::from(self.as_bytes()[at / 2] >> (4 - at % 2 * 4) & 15)]);
        (0..SHORT).map(digit).collect()
    }

    /// The least id that starts with these digits.
    pub fn least_with(prefix: &str) -> Option<Self> {
        Self::parse(&format!("{prefix:0<40}"))
    }
}

/// The digits of a short id.
const SHORT: usize = 7;
const DIGITS: &[u8; 16] = b"0123456789abcdef";

/// A text in pieces, each with whether it is a word in the form of a short id.
pub fn split_at_short_ids(text: &str) -> Vec<(&str, bool)> {
    let is_short_id = |word: &str| word.len() == SHORT && word.bytes().all(|c| matches!(c, b'0'..=b'9' | b'a'..=b'f'));
    let (mut pieces, mut plain_from, mut word_from) = (Vec::new(), 0, 0);
    for (end, gap) in text.match_indices(|c: char| !c.is_alphanumeric()).chain([(text.len(), "")]) {
        if is_short_id(&text[word_from..end]) {
            pieces.extend([(&text[plain_from..word_from], false), (&text[word_from..end], true)]);
            plain_from = end;
        }
        word_from = end + gap.len();
    }
    pieces.push((&text[plain_from..], false));
    pieces
}

/// A SHA-256.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Stands in for the digest of content of which only the id is known.
    pub fn of_id(blob: ObjectId) -> Self {
        Self::of(blob.to_string().as_bytes())
    }

    /// The digest of content whatever its line ends: that of its LF spelling.
    pub fn line_ends_aside(bytes: &[u8]) -> Self {
        let (mut hasher, mut start) = (Sha256::new(), 0);
        for at in memchr::memmem::find_iter(bytes, b"\r\n") {
            hasher.update(&bytes[start..at]);
            start = at + 1;
        }
        hasher.update(&bytes[start..]);
        Self(hasher.finalize().into())
    }

    pub fn parse(hex: &str) -> Option<Self> {
        from_hex(hex).filter(|_| hex.len() == 64).map(Self)
    }

    pub fn from_bytes(raw: &[u8]) -> Option<Self> {
        raw.try_into().ok().map(Self)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl From<Sha256> for Digest {
    fn from(hasher: Sha256) -> Self {
        Self(hasher.finalize().into())
    }
}

fn from_hex(hex: &str) -> Option<[u8; 32]> {
    let mut bytes = [0; 32];
    if !hex.len().is_multiple_of(2) || hex.len() > 64 {
        return None;
    }
    for (n, digit) in hex.bytes().enumerate() {
        bytes[n / 2] = bytes[n / 2] << 4 | char::from(digit).to_digit(16)? as u8;
    }
    Some(bytes)
}

/// Both hashes are written, in every format, as lower-case hex.
macro_rules! written_in_hex {
    ($name:ident, $what:literal) => {
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut digits = [0; 64];
                for (pair, byte) in digits.chunks_exact_mut(2).zip(self.as_bytes()) {
                    pair.copy_from_slice(&[byte >> 4, byte & 15].map(|digit| DIGITS[usize::from(digit)]));
                }
                f.write_str(str::from_utf8(&digits[..2 * self.as_bytes().len()]).map_err(|_| fmt::Error)?)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let hex = String::deserialize(deserializer)?;
                Self::parse(&hex).ok_or_else(|| serde::de::Error::custom(format!("`{hex}` is not {}", $what)))
            }
        }
    };
}
written_in_hex!(ObjectId, "a full git object id");
written_in_hex!(Digest, "a SHA-256 in hex");
