//! One column of one row group, decoded a batch at a time.
//!
//! Each entry has two levels. Its *definition* says how many of the optional fields on the way to it are present, and
//! its *repetition* which list it continues. Only an entry that is fully defined has a value.

use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::file::metadata::ColumnChunkMetaData;

use super::pages::Pages;
use super::scalars::Leaf;
use super::uneven;
use crate::data::binary::Outcome;
use crate::data::binary::table::Scalar;

/// The values of a batch, of whichever physical type.
trait Values {
    /// Replaces the batch, and gives how many rows and how many entries the new one has.
    fn load(&mut self, rows: usize, definitions: &mut Vec<i16>, repetitions: &mut Vec<i16>) -> Outcome<(usize, usize)>;
    fn scalar(&self, index: usize, leaf: &Leaf) -> Outcome<Scalar<'_>>;
}

struct Batch<T: DataType> {
    reader: ColumnReaderImpl<T>,
    values: Vec<T::T>,
    convert: for<'a> fn(&Leaf, &'a T::T) -> Outcome<Scalar<'a>>,
}

impl<T: DataType> Values for Batch<T> {
    fn load(&mut self, rows: usize, definitions: &mut Vec<i16>, repetitions: &mut Vec<i16>) -> Outcome<(usize, usize)> {
        self.values.clear();
        let (rows, _, entries) =
            self.reader.read_records(rows, Some(definitions), Some(repetitions), &mut self.values)?;
        Ok((rows, entries))
    }

    fn scalar(&self, index: usize, leaf: &Leaf) -> Outcome<Scalar<'_>> {
        (self.convert)(leaf, self.values.get(index).ok_or_else(uneven)?)
    }
}

fn batch<T: DataType>(
    reader: ColumnReaderImpl<T>,
    convert: for<'a> fn(&Leaf, &'a T::T) -> Outcome<Scalar<'a>>,
) -> Box<dyn Values> {
    Box::new(Batch { reader, values: Vec::new(), convert })
}

pub struct Column<'a> {
    leaf: &'a Leaf,
    values: Box<dyn Values>,
    fully_defined: i16,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    next_entry: usize,
    next_value: usize,
}

impl<'a> Column<'a> {
    pub fn new(chunk: &ColumnChunkMetaData, leaf: &'a Leaf, pages: Pages) -> Self {
        let values = match get_column_reader(chunk.column_descr_ptr(), Box::new(pages)) {
            ColumnReader::BoolColumnReader(reader) => batch(reader, |_, truth| Ok(Scalar::Bool(*truth))),
            ColumnReader::Int32ColumnReader(reader) => batch(reader, |leaf, number| leaf.of_32_bits(*number)),
            ColumnReader::Int64ColumnReader(reader) => batch(reader, |leaf, number| leaf.of_64_bits(*number)),
            ColumnReader::Int96ColumnReader(reader) => batch(reader, |leaf, words| leaf.of_96_bits(words.data())),
            ColumnReader::FloatColumnReader(reader) => batch(reader, |_, float| Ok(Scalar::float(*float))),
            ColumnReader::DoubleColumnReader(reader) => batch(reader, |_, float| Ok(Scalar::float(*float))),
            ColumnReader::ByteArrayColumnReader(reader) => batch(reader, |leaf, bytes| leaf.of_bytes(bytes.data())),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                batch(reader, |leaf, bytes| leaf.of_bytes(bytes.data()))
            }
        };
        let (definitions, repetitions, next_entry, next_value) = Default::default();
        let fully_defined = chunk.column_descr().max_def_level();
        Self { leaf, values, fully_defined, definitions, repetitions, next_entry, next_value }
    }

    /// Decodes up to `rows` more rows once the last batch is used up, and gives how many there were.
    fn load_up_to(&mut self, rows: usize) -> Outcome<usize> {
        if self.next_entry < self.definitions.len() {
            return Err(uneven());
        }
        self.definitions.clear();
        self.repetitions.clear();
        let (rows, entries) = self.values.load(rows, &mut self.definitions, &mut self.repetitions)?;
        // A file leaves out levels that can only be 0.
        self.definitions.resize(entries, 0);
        self.repetitions.resize(entries, 0);
        (self.next_entry, self.next_value) = (0, 0);
        Ok(rows)
    }

    pub fn load(&mut self, rows: usize) -> Outcome<()> {
        if self.load_up_to(rows)? == rows { Ok(()) } else { Err(uneven()) }
    }

    /// Refuses a column that has more rows than its group admits.
    pub fn finish(&mut self) -> Outcome<()> {
        self.load_up_to(1)?;
        if self.definitions.is_empty() { Ok(()) } else { Err(uneven()) }
    }

    pub fn next_definition(&self) -> Outcome<i16> {
        self.definitions.get(self.next_entry).copied().ok_or_else(uneven)
    }

    pub fn next_repetition(&self) -> Option<i16> {
        self.repetitions.get(self.next_entry).copied()
    }

    /// Moves past the next entry, which must have these levels.
    pub fn advance(&mut self, definition: i16, repetition: i16) -> Outcome<()> {
        if self.next_definition()? != definition || self.next_repetition() != Some(repetition) {
            return Err(uneven());
        }
        self.next_entry += 1;
        Ok(())
    }

    /// The value of the next entry, which must have one.
    pub fn take(&mut self, repetition: i16) -> Outcome<Scalar<'_>> {
        self.advance(self.fully_defined, repetition)?;
        self.next_value += 1;
        self.values.scalar(self.next_value - 1, self.leaf)
    }
}
