//! The integers of varying length that Parquet's footer and its delta encoding are written in.

use crate::data::binary::{Outcome, Unreadable};
use crate::data::packed::unzigzag;

/// The bytes that are still to be read.
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, count: u64) -> Outcome<&'a [u8]> {
        let taken = usize::try_from(count).ok().and_then(|count| self.0.split_off(..count));
        taken.ok_or_else(|| Unreadable::damaged("a part ends too soon"))
    }

    pub fn byte(&mut self) -> Outcome<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn unsigned(&mut self) -> Outcome<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Unreadable::damaged("an integer is too long"))
    }

    pub fn signed(&mut self) -> Outcome<i64> {
        self.unsigned().map(unzigzag)
    }
}
