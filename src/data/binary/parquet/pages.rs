//! Unpacks a column's pages within the limits.
//!
//! The library would allocate whatever a page declares, and inflate gzip without end. So it is told that the pages are
//! not compressed, and they are decompressed and measured here before it decodes them.

use std::fmt;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, Type as Physical};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescPtr;

use super::varint::Cursor;
use crate::data::binary::guard::Allowance;
use crate::data::binary::{Outcome, Unreadable};

/// What all the pages of a file may still unpack to.
pub struct Unpacked {
    bytes: Allowance,
    values: Allowance,
}

impl Unpacked {
    pub fn new() -> Self {
        Self { bytes: Allowance::of_bytes(), values: Allowance::of_values() }
    }
}

/// Carries a refusal through the library.
#[derive(Debug)]
pub struct Refused(pub Unreadable);

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for Refused {}

pub struct Pages {
    stored: SerializedPageReader<Bytes>,
    compression: Compression,
    column: ColumnDescPtr,
    unpacked: Arc<Unpacked>,
}

impl Pages {
    pub fn new(file: &Arc<Bytes>, chunk: &ColumnChunkMetaData, unpacked: &Arc<Unpacked>) -> Outcome<Self> {
        if chunk.file_path().is_some_and(|path| !path.is_empty()) {
            return Err(Unreadable::new("its columns are kept in other files", "name those files with a glob"));
        }
        let as_stored = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        let stored = SerializedPageReader::new(file.clone(), &as_stored, 0, None)?;
        Ok(Self {
            stored,
            compression: chunk.compression(),
            column: chunk.column_descr_ptr(),
            unpacked: unpacked.clone(),
        })
    }

    /// The first `plain` bytes are not compressed.
    fn decompress(&self, page: &mut Bytes, plain: usize) -> Outcome<()> {
        let (start, packed) = page.split_at_checked(plain).ok_or_else(|| Unreadable::damaged("a page is too short"))?;
        let (allowance, mut bytes) = (&self.unpacked.bytes, start.to_vec());
        allowance.spend(plain as u64)?;
        match self.compression {
            _ if packed.is_empty() => return Ok(()),
            Compression::UNCOMPRESSED => return allowance.spend(packed.len() as u64),
            Compression::SNAPPY => {
                let len = snap::raw::decompress_len(packed).map_err(Unreadable::damaged)?;
                allowance.spend(len as u64)?;
                bytes.resize(plain + len, 0);
                snap::raw::Decoder::new().decompress(packed, &mut bytes[plain..]).map_err(Unreadable::damaged)?;
            }
            Compression::GZIP(_) => _ = allowance.unpack(flate2::bufread::MultiGzDecoder::new(packed), &mut bytes)?,
            Compression::ZSTD(_) => {
                allowance.unpack(zstd::Decoder::with_buffer(packed).map_err(Unreadable::damaged)?, &mut bytes)?;
            }
            other => {
                let name = other.to_string();
                let cause =
                    format!("its compression is {}, which is not supported", name.split('(').next().unwrap_or(&name));
                return Err(Unreadable::new(cause, "write it with snappy, zstd or gzip"));
            }
        }
        *page = bytes.into();
        Ok(())
    }

    fn unpack(&self, mut page: Page) -> Outcome<Page> {
        let count = u64::from(page.num_values());
        let levels_len = match &mut page {
            Page::DictionaryPage { buf, .. } => {
                self.decompress(buf, 0)?;
                return self.check_dictionary(count, buf.len()).map(|()| page);
            }
            Page::DataPage { buf, .. } => self.decompress(buf, 0).map(|()| None)?,
            Page::DataPageV2 { buf, is_compressed, def_levels_byte_len, rep_levels_byte_len, .. } => {
                let levels_len = *def_levels_byte_len as usize + *rep_levels_byte_len as usize;
                let plain = if *is_compressed { levels_len } else { buf.len() };
                self.decompress(buf, plain).map(|()| Some(levels_len))?
            }
        };
        self.unpacked.values.spend(count)?;
        if matches!(page.encoding(), Encoding::DELTA_LENGTH_BYTE_ARRAY | Encoding::DELTA_BYTE_ARRAY) {
            self.check_delta_lengths(&page, levels_len)?;
        }
        Ok(page)
    }

    /// The library makes room for all the entries at once.
    fn check_dictionary(&self, count: u64, len: usize) -> Outcome<()> {
        if count > len as u64 && self.column.physical_type() != Physical::BOOLEAN {
            return Err(Unreadable::damaged("a dictionary is shorter than it declares"));
        }
        self.unpacked.bytes.spend(count)
    }

    /// These encodings count their values once more, and in one of them each value repeats the start of the last.
    fn check_delta_lengths(&self, page: &Page, levels_len: Option<usize>) -> Outcome<()> {
        let (mut cursor, count) = (Cursor(page.buffer()), page.num_values().into());
        match levels_len {
            Some(len) => drop(cursor.take(len as u64)?),
            None => self.skip_levels(page, &mut cursor)?,
        }
        if cursor.0.is_empty() {
            return Ok(());
        }
        if page.encoding() == Encoding::DELTA_BYTE_ARRAY {
            self.unpacked.bytes.spend(sum_of_lengths(&mut cursor, count)?)?;
        }
        sum_of_lengths(&mut cursor, count).map(drop)
    }

    /// In a page of the first version, each kind of level that the column has comes after its size.
    fn skip_levels(&self, page: &Page, cursor: &mut Cursor) -> Outcome<()> {
        let Page::DataPage { rep_level_encoding, def_level_encoding, .. } = page else { return Ok(()) };
        let levels =
            [(self.column.max_rep_level(), rep_level_encoding), (self.column.max_def_level(), def_level_encoding)];
        for (_, encoding) in levels.into_iter().filter(|(most, _)| *most > 0) {
            if *encoding != Encoding::RLE {
                return Err(Unreadable::damaged("a page mixes old and new encodings"));
            }
            let size = cursor.take(4)?.iter().rev().fold(0, |size, byte| size << 8 | u64::from(*byte));
            cursor.take(size)?;
        }
        Ok(())
    }
}

/// Moves past at most `most` lengths in the encoding `DELTA_BINARY_PACKED`, and adds them up.
fn sum_of_lengths(cursor: &mut Cursor, most: u64) -> Outcome<u64> {
    let malformed = || Unreadable::damaged("the lengths in a page are malformed");
    let (block_len, parts, count) = (cursor.unsigned()?, cursor.unsigned()?, cursor.unsigned()?);
    let mut length = cursor.signed()? as u32;
    let part_len = block_len.checked_div(parts).filter(|len| (1..1 << 32).contains(len) && count <= most);
    let part_len = part_len.ok_or_else(malformed)?;
    let (mut sum, mut left) = (u64::from(length), count.saturating_sub(1));
    while left > 0 {
        let least_step = cursor.signed()? as u32;
        for width in cursor.take(parts)?.iter().take(left.div_ceil(part_len) as usize).map(|width| u64::from(*width)) {
            if width > 32 {
                return Err(malformed());
            }
            let (bits, used) = (cursor.take(part_len * width / 8)?, left.min(part_len));
            for bit in (0..used).map(|index| (index * width) as usize) {
                let window = bits.iter().skip(bit / 8).take(5).rev().fold(0, |all, byte| all << 8 | u64::from(*byte));
                let step = (window >> (bit % 8)) & ((1 << width) - 1);
                length = length.wrapping_add(least_step).wrapping_add(step as u32);
                sum += u64::from(length);
            }
            left -= used;
        }
    }
    Ok(sum)
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>, ParquetError> {
        // The library takes a page without values for the end of the column.
        let page = self.stored.find(|page| !matches!(page, Ok(page) if page.is_data_page() && page.num_values() == 0));
        let unpacked = page.transpose()?.map(|page| self.unpack(page)).transpose();
        unpacked.map_err(|unreadable| ParquetError::External(Box::new(Refused(unreadable))))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>, ParquetError> {
        self.stored.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<(), ParquetError> {
        self.stored.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = Result<Page, ParquetError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
