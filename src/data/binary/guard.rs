//! Keeps a damaged or hostile file from ending the program or filling the memory.

use std::io::Read;
use std::panic::UnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Outcome, Unreadable};
use crate::data::Dataset;

/// The libraries that decode these formats panic on some damaged files. That is a refusal, and prints nothing.
pub fn catching_panics<T>(read: impl FnOnce() -> Outcome<T> + UnwindSafe) -> Outcome<T> {
    crate::panics::caught(read).unwrap_or_else(|| Err(Unreadable::damaged("its parts do not fit together")))
}

/// How much more of something a file may unpack to.
pub struct Allowance {
    left: AtomicU64,
    limit: &'static str,
}

impl Allowance {
    pub fn of_bytes() -> Self {
        Self { left: (Dataset::MAX_BYTES as u64).into(), limit: "256 MiB" }
    }

    pub fn of_values() -> Self {
        Self { left: 50_000_000.into(), limit: "50,000,000 values" }
    }

    pub fn spend(&self, amount: u64) -> Outcome<()> {
        // One thread reads a file. The counter is atomic only because a reader of pages must be `Send`.
        let left = self.left.load(Ordering::Relaxed).checked_sub(amount);
        let past = || Unreadable::too_large(format!("unpacked, it is past the limit of {}", self.limit));
        self.left.store(left.ok_or_else(past)?, Ordering::Relaxed);
        Ok(())
    }

    /// Copies from a decompressor, and stops at the limit whatever size the file has declared. Gives the real size.
    pub fn unpack(&self, from: impl Read, to: &mut impl std::io::Write) -> Outcome<u64> {
        let mut within_limit = from.take(self.left.load(Ordering::Relaxed) + 1);
        let size = std::io::copy(&mut within_limit, to).map_err(Unreadable::damaged)?;
        self.spend(size).map(|()| size)
    }
}
