//! The hash by which DVC names content, and the blob id that stands for it.

use std::fmt;

use md5::Digest as _;

use crate::git::ObjectId;

/// What follows the md5 in a blob id, as often as the id has room. Rows store such ids, so this is permanent.
const MARK: &[u8] = b"dvc\0";
/// DVC 2 hashes a file in pieces of this size, and so keeps a CRLF that lies across two.
const PIECE: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Md5([u8; 16]);

impl Md5 {
    pub fn of(bytes: &[u8]) -> Self {
        Self(md5::Md5::digest(bytes).into())
    }

    pub fn parse(hex: &str) -> Option<Self> {
        let is_hex = hex.len() == 32 && hex.bytes().all(|digit| digit.is_ascii_hexdigit());
        u128::from_str_radix(hex, 16).ok().filter(|_| is_hex).map(|number| Self(number.to_be_bytes()))
    }

    /// `like` is any id of the same repository.
    pub fn blob(self, like: ObjectId) -> ObjectId {
        let bytes: Vec<u8> = self.0.iter().chain(MARK.iter().cycle()).take(like.as_bytes().len()).copied().collect();
        ObjectId::from_bytes(&bytes).expect("it has the length of a real id")
    }

    /// The reverse of [`Self::blob`].
    pub fn in_blob(blob: ObjectId) -> Option<Self> {
        let (md5, rest) = blob.as_bytes().split_first_chunk()?;
        rest.chunks(MARK.len()).all(|chunk| chunk == MARK).then_some(Self(*md5))
    }

    /// The bytes that have this md5, if a stored object is those. DVC 2 hashes text as if its line ends were LF;
    /// such text is given with LF, so that one md5 always stands for the same bytes.
    pub fn checked(self, stored: Vec<u8>) -> Option<Vec<u8>> {
        if Self::of(&stored) == self {
            return Some(stored);
        }
        let mut plain = Vec::with_capacity(stored.len());
        for piece in stored.chunks(PIECE) {
            let mut start = 0;
            for at in memchr::memmem::find_iter(piece, b"\r\n") {
                plain.extend_from_slice(&piece[start..at]);
                start = at + 1;
            }
            plain.extend_from_slice(&piece[start..]);
        }
        (Self::of(&plain) == self).then_some(plain)
    }
}

impl fmt::Display for Md5 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}
