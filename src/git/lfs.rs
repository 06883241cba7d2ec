//! Git LFS pointers.

use super::Digest;

const VERSION: &str = "version https://git-lfs.github.com/spec/v1";

/// What a pointer says about the content that it stands for.
pub struct Pointer {
    pub sha256: Digest,
    pub size: u64,
}

pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    Pointer::parse(bytes).is_some()
}

impl Pointer {
    /// `None` for any other file.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let text =
            std::str::from_utf8(bytes.strip_prefix(VERSION.as_bytes()).filter(|rest| rest.len() < 1024)?).ok()?;
        let field = |key: &str| text.lines().find_map(|line| line.strip_prefix(key));
        Some(Self { sha256: Digest::parse(field("oid sha256:")?)?, size: field("size ")?.parse().ok()? })
    }

    /// As Git LFS commits it.
    pub fn text(&self) -> String {
        format!("{VERSION}\noid sha256:{}\nsize {}\n", self.sha256, self.size)
    }

    /// Its content's place in an LFS store.
    pub fn path(&self) -> String {
        let hex = self.sha256.to_string();
        format!("objects/{}/{}/{hex}", &hex[..2], &hex[2..4])
    }
}
