//! Reads Parquet as a list of objects, putting rows together from its columns.

mod column;
mod footer;
mod pages;
mod scalars;
mod schema;
mod varint;

use std::sync::Arc;

use bytes::Bytes;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};

use self::column::Column;
use self::pages::{Pages, Unpacked};
use self::schema::{Field, Schema, Shape};
use super::guard::Allowance;
use super::table::{ROW, Scalar, Table};
use super::{Outcome, Unreadable};
use crate::data::origin::Grid;
use crate::data::store::Tree;

/// How many rows are decoded at a time.
const BATCH: usize = 1024;

impl From<ParquetError> for Unreadable {
    fn from(error: ParquetError) -> Self {
        match error {
            ParquetError::External(error) => match error.downcast::<pages::Refused>() {
                Ok(refused) => refused.0,
                Err(error) => Self::damaged(error),
            },
            ParquetError::General(detail) | ParquetError::EOF(detail) => Self::damaged(detail),
            error => Self::damaged(error),
        }
    }
}

fn uneven() -> Unreadable {
    Unreadable::damaged("its columns disagree about the rows")
}

pub fn read(bytes: &[u8]) -> Outcome<Tree> {
    let metadata = footer::read(bytes)?;
    let mut table = Table::new();
    let schema = Schema::of(metadata.file_metadata().schema(), &mut table)?;
    check_declared_sizes(&metadata)?;
    let (file, unpacked) = (Arc::new(Bytes::copy_from_slice(bytes)), Arc::new(Unpacked::new()));
    let mut rows = Rows { table, columns: Vec::new(), nesting: 0 };
    for group in metadata.row_groups().iter().filter(|group| group.num_rows() > 0) {
        rows.columns.clear();
        for (chunk, leaf) in group.columns().iter().zip(&schema.leaves) {
            rows.columns.push(Column::new(chunk, leaf, Pages::new(&file, chunk, &unpacked)?));
        }
        rows.add_group(group, &schema.row)?;
    }
    Ok(rows.table.finish(rows.nesting, Grid::Named))
}

/// Refuses at once what says that it is too large. What understates its size is stopped as it is unpacked.
fn check_declared_sizes(metadata: &ParquetMetaData) -> Outcome<()> {
    let size = |declared: i64| u64::try_from(declared).map_err(|_| Unreadable::damaged("a size is negative"));
    let (bytes, values, mut rows) = (Allowance::of_bytes(), Allowance::of_values(), 0);
    for group in metadata.row_groups() {
        values.spend(size(group.num_rows())?)?;
        rows += group.num_rows();
        for chunk in group.columns() {
            values.spend(size(chunk.num_values())?)?;
            bytes.spend(size(chunk.uncompressed_size())?)?;
            if group.num_rows() == 0 && chunk.num_values() > 0 {
                return Err(uneven());
            }
        }
    }
    if rows == metadata.file_metadata().num_rows() { Ok(()) } else { Err(uneven()) }
}

struct Rows<'a> {
    table: Table,
    /// The columns of the row group that is being read.
    columns: Vec<Column<'a>>,
    /// The greatest of any row so far.
    nesting: u8,
}

impl Rows<'_> {
    fn add_group(&mut self, group: &RowGroupMetaData, row: &Field) -> Outcome<()> {
        let mut left = group.num_rows() as usize;
        while left > 0 {
            let batch = left.min(BATCH);
            self.columns.iter_mut().try_for_each(|column| column.load(batch))?;
            for _ in 0..batch {
                self.nesting = self.nesting.max(self.add(row, ROW, 0)?);
            }
            left -= batch;
        }
        self.columns.iter_mut().try_for_each(Column::finish)
    }

    /// Adds the next value of a field, and gives its nesting. `repetition` is the level that its first entry in each
    /// column must have: 0 at the start of a row, and otherwise the depth among lists of the one that it continues.
    fn add(&mut self, field: &Field, depth: usize, repetition: i16) -> Outcome<u8> {
        if field.present_at > 0 && self.is_absent(field, field.present_at, repetition)? {
            return self.table.scalar(depth, Scalar::Null).map(|()| 0);
        }
        match &field.shape {
            Shape::Leaf => self.table.scalar(depth, self.columns[field.columns.start].take(repetition)?).map(|()| 0),
            Shape::Struct { keys, fields } => {
                let (object, mut inner) = (self.table.open(depth)?, 0);
                for field in fields {
                    inner = inner.max(self.add(field, depth + 1, repetition)?);
                }
                Ok(self.table.close_object(object, *keys, inner))
            }
            Shape::List { filled_at, repeats_at, item } => {
                let (list, mut inner) = (self.table.open(depth)?, 0);
                if !self.is_absent(field, *filled_at, repetition)? {
                    inner = self.add(item, depth + 1, repetition)?;
                    while self.columns[field.columns.start].next_repetition() == Some(*repeats_at) {
                        inner = inner.max(self.add(item, depth + 1, *repeats_at)?);
                    }
                }
                Ok(self.table.close_list(list, inner))
            }
        }
    }

    /// Whether the next entry is defined to less than `level`. If so, each of the field's columns moves past it.
    fn is_absent(&mut self, field: &Field, level: i16, repetition: i16) -> Outcome<bool> {
        let definition = self.columns[field.columns.start].next_definition()?;
        if definition < level {
            let columns = &mut self.columns[field.columns.clone()];
            columns.iter_mut().try_for_each(|column| column.advance(definition, repetition))?;
        }
        Ok(definition < level)
    }
}
